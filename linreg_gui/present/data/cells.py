"""How a table's own cells and rows are shown: their digits, their order, and which are left out."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from linreg_gui.arrays import Bools, Ints
from linreg_gui.data.dataset import GAP, Column, Kind
from linreg_gui.errors import LinregError
from linreg_gui.model.terms.evaluate import Evaluator
from linreg_gui.present.format import MINUS, clipped
from linreg_gui.project.project import Project
from linreg_gui.stats.sample import LeftOut, draw_sample, first_reasons, included_rows

_SAMPLE = 100
_MAX_DECIMALS = 8


class Digits(NamedTuple):
    """One number of decimals for a column, so that its points line up."""

    decimals: int
    exact: bool  # they are all the decimals that its values seem to have


def digits_of(column: Column) -> Digits:
    sample = column.values[:: len(column) // _SAMPLE + 1]
    sample = np.abs(sample[np.isfinite(sample) & (sample != 0)])
    sample = sample[sample < 1e15]
    if column.kind is not Kind.NUMBER or not len(sample):
        return Digits(0, True)
    size = math.floor(math.log10(np.median(sample)))
    for decimals in range(min(_MAX_DECIMALS, max(7 - size, 3)) + 1):
        if (sample.round(decimals) == sample).all():
            return Digits(decimals, True)
    return Digits(min(max(4 - size, 1), _MAX_DECIMALS), False)


def cell_text(column: Column, row: int, digits: Digits) -> str:
    """Write a cell for the grid, empty for a gap. `Column.text` has every digit."""
    value = float(column.values[row])
    if column.kind is not Kind.NUMBER or not math.isfinite(value):
        return clipped(column.text(row)[:400], 200)
    text = f"{value + 0.0:.{digits.decimals}f}"
    enough = not digits.exact and abs(value) >= 10.0 ** (1 - digits.decimals)
    if abs(value) < 1e15 and (enough or float(text) == value):
        return text.replace("-", MINUS)
    return f"{value:.{10 if digits.exact else 4}g}".replace("-", MINUS)


def arranged(column: Column | None, descending: bool, shown: Bools | None) -> Ints | None:
    """Sort the shown rows by a column, stably and with gaps last. None stands for all rows."""
    rows = None if shown is None else np.flatnonzero(shown)
    if column is None:
        return rows
    keys = column.values if rows is None else column.values[rows]
    if column.kind is Kind.CATEGORY:
        last = column.level_count
        keys = np.where(keys == GAP, last, last - 1 - keys if descending else keys)
        keys = keys.astype(np.min_scalar_type(last))  # small integers sort in linear time
    elif descending:
        keys = -keys
    order = np.argsort(keys, kind="stable")
    return order if rows is None else rows[order]


@dataclass(frozen=True, eq=False)
class Marks:
    """Why each row is out of the fit."""

    reasons: tuple[str, ...]  # the first is empty, for the rows that are in
    codes: Ints  # into `reasons`, for each row
    count: int  # of the rows that are out

    def reason(self, row: int) -> str:
        return self.reasons[self.codes[row]] if row < len(self.codes) else ""


def marks_of(project: Project) -> Marks:
    """Find why rows are left out. It needs no fit, so it works while one runs or has failed."""
    left_out = _left_out(project)
    codes = np.zeros(len(project.dataset), np.min_scalar_type(len(left_out)))
    for code, group in enumerate(left_out, 1):
        codes[group.rows] = code
    reasons = ("", *(group.reason for group in left_out))
    return Marks(reasons, codes, sum(len(group.rows) for group in left_out))


def _left_out(project: Project) -> Sequence[LeftOut]:
    total = len(project.dataset)
    omitted: Sequence[LeftOut] = ()
    try:
        omitted = project.omitted
        if project.spec is not None:
            evaluator = Evaluator(project.dataset, included_rows(total, omitted))
            return draw_sample(project.spec, evaluator, omitted).left_out
    except LinregError:
        pass  # the fit reports it
    return first_reasons(total, omitted).left_out if omitted else ()
