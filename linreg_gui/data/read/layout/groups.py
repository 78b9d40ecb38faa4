"""Filling down the names of groups that are written on their first row only."""

import numpy as np

from linreg_gui.arrays import Ints
from linreg_gui.data import arrow
from linreg_gui.data.read.cells import Cells
from linreg_gui.data.read.layout.first_rows import is_datum
from linreg_gui.data.read.types.missing_marks import MISSING

_MAX_DEPTH = 3  # of groups within groups
_JUDGED = 200


def fill_groups(columns: list[Cells]) -> dict[int, Cells]:
    """Fill down those of the first columns that name groups, and give them by their places."""
    filled: dict[int, Cells] = {}
    outer = np.zeros(1, np.int64)
    for at, cells in enumerate(columns[:-1][:_MAX_DEPTH]):
        starts = np.flatnonzero(~cells.empty())
        if not _names_groups(cells, starts, nested=at > 0) or not np.isin(outer, starts).all():
            break
        sizes = np.diff(starts, append=len(cells))
        filled[at] = Cells(arrow.take(cells.at(starts), np.repeat(np.arange(len(starts)), sizes)))
        outer = starts
    return filled


def _names_groups(cells: Cells, starts: Ints, *, nested: bool) -> bool:
    """Whether the written cells head groups, and are not remarks or the few values measured."""
    if not 2 <= len(starts) <= len(cells) / 2:
        return False
    names = cells.at(starts[:_JUDGED]).to_pylist()
    sizes = np.diff(starts, append=len(cells))
    if not MISSING.isdisjoint(names) or (not nested and len(set(names)) < len(names)):
        return False
    if not any(map(is_datum, names)):
        return bool(sizes.max() <= 20 * np.median(sizes) and np.median(sizes) > 1)
    # Years or doses, each with as many rows.
    even = len(starts) > 2 and len(set(sizes[1:-1])) == 1 and sizes.max() == sizes[1]
    return even and not nested and all(name.isdecimal() for name in names)
