"""The fast path: columns whose first rows are plain numbers are converted as they are read.

Any cell of theirs that is not a plain number is set aside as text, so nothing is lost if the first
rows mislead, and only those cells pay for a closer look.
"""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linreg_gui import progress
from linreg_gui.arrays import Bools
from linreg_gui.data import arrow
from linreg_gui.data.read.cells import NO_TEXTS, Cells, trimmed
from linreg_gui.data.read.layout.first_rows import Row
from linreg_gui.data.read.types.missing_marks import MISSING
from linreg_gui.data.read.unneeded import stand_in

_WHOLE = r"-?[1-9][0-9]{0,14}|0"  # neither a code with leading zeros nor too long to hold
_NUMBER = {m: rf"[-+]?(?:[0-9]+[{m}]?[0-9]*|[{m}][0-9]+)(?:[eE][-+]?[0-9]+)?" for m in ".,"}
_PROOF = {  # a number in which the mark cannot be a thousands separator
    m: re.compile(rf"(?![-+]?[1-9][0-9]{{0,2}}[{m}][0-9]{{3}}$)(?=.*[{m}][0-9]){_NUMBER[m]}")
    for m in ".,"
}
_MARKS = arrow.strings(list(MISSING))


@dataclass(frozen=True)
class Plan:
    numbers: bool
    decimal: str = ""  # none: whole numbers only
    marked: bool = False  # it has marks such as NA, which Arrow's parser would stumble over
    skipped: bool = False  # its numbers are not needed


TEXT = Plan(numbers=False)


def plans(rows: list[Row], width: int, spelled: set[int], decimal: str | None) -> list[Plan]:
    """From the first rows. The columns in `spelled` are to stay text."""
    columns = list(zip(*rows, strict=True)) if rows else [()] * width
    return [TEXT if at in spelled else _plan(cells, decimal) for at, cells in enumerate(columns)]


def _plan(cells: tuple[str, ...], decimal: str | None) -> Plan:
    progress.check()
    written = [cell for cell in cells if cell not in MISSING]
    marked = len(written) + cells.count("") < len(cells)
    for mark in decimal or ".,":
        if any(map(_PROOF[mark].fullmatch, written)) and _mostly(_NUMBER[mark], written):
            return Plan(True, mark, marked)
    return Plan(True, "", marked) if written and _mostly(_WHOLE, written) else TEXT


def _mostly(pattern: str, texts: list[str]) -> bool:
    some = texts[:: len(texts) // 100 + 1]
    return 10 * sum(map(bool, map(re.compile(pattern).fullmatch, some))) >= 9 * len(some)


def split(arrays: list[pa.Array], plans: list[Plan]) -> list[Cells]:
    """One block's columns, each as its plan says."""
    cells = []
    for at, array in enumerate(arrays):
        progress.check()
        plan = plans[at] if at < len(plans) else TEXT
        if plan.skipped:
            cells.append(Cells(NO_TEXTS, stand_in(len(array))))
        else:
            cells.append(_numbers(array, plan) if plan.numbers else _texts(array))
    return cells


def _texts(texts: pa.Array) -> Cells:
    codes, spellings = Cells(texts).coded
    return Cells(trimmed(spellings), codes=codes)


def _numbers(texts: pa.Array, plan: Plan) -> Cells:
    offsets, data = arrow.to_bytes(texts)
    if (data <= ord(" ")).any() or (data > 127).any():
        texts = trimmed(texts)
        offsets, data = arrow.to_bytes(texts)
    empty = offsets[1:] == offsets[:-1]
    if empty.all():
        return Cells(NO_TEXTS, np.full(len(texts), np.nan))
    aside = arrow.to_numpy(pc.is_in(texts, _MARKS)) if plan.marked else empty
    if not plan.decimal:
        aside = ~_is_whole(offsets, data)
    elif plan.decimal == ",":  # swapped, so that a point now fails
        data = data ^ (np.uint8(2) * ((data == ord(",")) | (data == ord("."))))
    written = arrow.from_bytes(offsets, data)
    try:
        values = arrow.to_floats(arrow.nulled(written, aside))
    except pa.ArrowInvalid:
        aside = ~arrow.to_numpy(pc.match_substring_regex(written, f"^{_NUMBER['.']}$"))
        values = arrow.to_floats(arrow.nulled(written, aside))
    rows = np.flatnonzero(np.isnan(values) & ~empty)
    return Cells(arrow.take(texts, rows) if len(rows) else NO_TEXTS, values, rows)


def _is_whole(offsets: np.ndarray, data: np.ndarray) -> Bools:
    """What `_WHOLE` matches, several times faster than a regular expression."""
    last = len(data) - 1
    signed = data[offsets[:-1].clip(max=last)] == ord("-")
    digits = np.diff(offsets) - signed
    leading = data[(offsets[:-1] + signed).clip(max=last)]
    whole: Bools = (digits > 0) & (digits < 16) & ((leading != ord("0")) | (digits == 1))
    strange = np.flatnonzero(data - np.uint8(ord("0")) > 9)
    cell = np.searchsorted(offsets, strange, side="right") - 1
    whole[cell[~(signed[cell] & (offsets[cell] == strange))]] = False
    return whole
