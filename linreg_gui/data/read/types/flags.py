"""Flags after numbers, such as the “p” (provisional) of 2620 p, or the stars of 0.31**."""

import re
from dataclasses import replace
from functools import lru_cache

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.data.read.types.numerals import KNOWN_UNIT, numeral
from linreg_gui.data.read.types.shapes import Shape

_LETTERS = r"[A-Za-z]{1,3}(?:, ?[A-Za-z]{1,3})*"
_FLAGGED = re.compile(
    r"(?P<number>.*[0-9%])(?P<space>\s*)"
    rf"(?P<flag>[*†‡§#]{{1,4}}|[ᵃᵇᶜᵈᵉᵖʳ]+|\({_LETTERS}\)|\[{_LETTERS}\]|[a-z]{{1,3}}|[A-Z]|est\.)"
)
_USUAL = re.compile("[bcdefnprsu]{1,3}|[EFPR]")  # of statistical offices
_MIN_DISTINCT = 7  # numbers; fewer, with letters after them, are codes such as stage 2a


@lru_cache(maxsize=8192)
def flagged(form: str) -> re.Match[str] | None:
    found = _FLAGGED.fullmatch(form) if len(form) < 60 else None
    return found if found and numeral(found["number"]) else None


def is_plainly_flagged(form: str) -> bool:
    """Whether it is a number with a flag, even without the rest of its column to go by."""
    if not (found := flagged(form)):
        return False
    return not found["flag"].isalpha() or bool(found["space"] and _USUAL.fullmatch(found["flag"]))


def without_flags(shapes: list[Shape], others: Floats) -> tuple[list[Shape], list[str]]:
    """Take the flags out of a column's forms, and return them too.

    `others` are the column's cells that were numbers already. Letters may also be units, or parts
    of codes, so they count as flags only among measurements of which some have none.
    """
    found = {id(shape): match for shape in shapes if (match := flagged(shape.form))}
    if not found:
        return shapes, []
    numeric = [shape for shape in shapes if id(shape) in found or _is_bare(shape)]
    bare = len(others) + sum(len(shape.places) for shape in numeric if id(shape) not in found)
    total = len(others) + sum(len(shape.places) for shape in numeric)
    distinct = {row.tobytes() for shape in numeric for row in shape.digits[:100]}
    measured = len(distinct) + len(np.unique(others[:1000])) >= _MIN_DISTINCT
    letters = {match["flag"] for match in found.values() if match["flag"].isalpha()}
    # The s and d of a statistical office stand among other flags; alone they may be units.
    has_units = any(KNOWN_UNIT.fullmatch(flag) and not _USUAL.fullmatch(flag) for flag in letters)
    has_units = has_units or letters == {"s"} or "k" in letters

    def is_flag(match: re.Match[str]) -> bool:
        flag = match["flag"]
        if not (flag.isascii() and flag.isalpha()):
            return measured or bare > 0
        if has_units or not measured:
            return False
        if match["space"]:
            usual = _USUAL.fullmatch(flag)
            return (bare > 0 or len(letters) > 1) if usual else len(flag) == 1 and 2 * bare > total
        fine = "." in match["number"] or "," in match["number"]  # unlike the house number 12b
        return 2 * bare > total and (flag in ("e", "p", "r", "E", "P") or (fine and not flag[1:]))

    found = {key: match for key, match in found.items() if is_flag(match)}
    plain = [
        replace(shape, form=found[id(shape)]["number"]) if id(shape) in found else shape
        for shape in shapes
    ]
    return plain, sorted({match["flag"] for match in found.values()})


def _is_bare(shape: Shape) -> bool:
    number = numeral(shape.form)
    return number is not None and number.unit in ("", "%")
