"""Typed numbers like 12.535 and 12,535, whose mark may be a decimal one or group thousands."""

from dataclasses import dataclass

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.data.read.types.number_columns import MARK_NAMES
from linreg_gui.data.read.types.numerals import numeral
from linreg_gui.data.read.types.shapes import rough_form
from linreg_gui.words import quoted

ADVICE = "Write thousands with no mark (12535), or decimals with a fourth digit (12.5350)."


@dataclass(frozen=True)
class Sizes:
    """What a column's values are like, leaving aside their signs."""

    least: float
    most: float
    whole: bool
    fine: bool  # some have three decimals or more
    blanks: bool = False  # a new value may be far below them all, as a blank's reading is


def sizes_of(values: Floats) -> Sizes | None:
    sizes = np.abs(values[np.isfinite(values) & (values != 0)])
    if len(sizes) == 0:
        return None
    fractions = sizes % 1
    fine = np.abs(fractions - fractions.round(2)) > 1e-6
    return Sizes(float(sizes.min()), float(sizes.max()), not fractions.any(), bool(fine.any()))


def groups_thousands(small: Floats, mark: str, sizes: Sizes | None, decimal: str) -> bool | None:
    """Whether the mark groups thousands, or None if unclear. `small` is read as decimals.

    They were entered together, so the ones that can be settled speak for the rest.
    `decimal` is the mark that the table was written with, if that is known.
    """
    if mark == decimal:
        return False
    if decimal and sizes is not None:
        return _groups_as_in_table(np.abs(small), mark, sizes)
    if sizes is None or (mark == "." and sizes.fine):  # Linreg itself shows decimal points
        return False if mark == "." else None
    small = np.abs(small)
    below, far_below = small < sizes.least, small < sizes.least / 100
    # A column that has not reached the thousands is unlikely to, if the decimals suit it.
    reach = sizes.most * (10 if sizes.most >= 1000 else 2 * below)
    decimals = small * 1000 > reach
    thousands = ~decimals & (small * 1000 > sizes.least / 10)
    if sizes.whole:
        thousands &= far_below | (below & (small * 1000 <= sizes.most))
    else:
        thousands &= far_below & (mark == "," and not sizes.blanks)
    if mark == ",":
        decimals &= (small <= 3 * sizes.most) & (~below | (small * 10 > sizes.most))
    return None if decimals.any() == thousands.any() else bool(thousands.any())


def _groups_as_in_table(small: Floats, mark: str, sizes: Sizes) -> bool | None:
    """Judge a mark that the table puts between thousands. Linreg itself shows a point."""
    if (small * 1000 <= sizes.most * (10 if sizes.most >= 1000 else 2)).any():
        return None if mark == "." and sizes.fine else True
    return False if mark == "." and not sizes.whole else None


def doubt(text: str) -> str:
    """Say why the text was not read, if its mark could be read in two ways."""
    if (number := numeral(rough_form(text.strip()))) is None or not number.either_way:
        return ""
    mark = MARK_NAMES["," if "," in text else "."]
    return f"The {mark} in {quoted([text])} could mark decimals or thousands."
