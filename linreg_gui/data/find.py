"""Finding a text among the cells."""

import re

import numpy as np
import pyarrow.compute as pc

from linreg_gui import progress
from linreg_gui.arrays import Ints
from linreg_gui.data import arrow
from linreg_gui.data.dataset import Column, Dataset
from linreg_gui.data.spelling import cell_texts

_CELLS_A_BLOCK = 400_000


def find_next(
    dataset: Dataset,
    text: str,
    after: tuple[int, int] | None = None,
    order: Ints | None = None,
    backwards: bool = False,
) -> tuple[int, int] | None:
    """Find the row and column of the next cell that contains `text`, in any letter case.

    The search runs along the rows and wraps round. With `order`, rows are places in it.
    """
    rows = np.arange(len(dataset)) if order is None else order
    width = len(dataset.columns)
    if not text or not len(rows) or not width:
        return None
    direction = -1 if backwards else 1
    row, column = after or ((0, 0) if backwards else (len(rows) - 1, width - 1))
    step = max(64, _CELLS_A_BLOCK // width)
    # The first row comes twice: for the cells after the current one, and at last for the others.
    for start in range(0, len(rows) + 1, step):
        progress.report("Searching", start / (len(rows) + 1))
        places = (row + direction * np.arange(start, min(start + step, len(rows) + 1))) % len(rows)
        found = np.stack([_contains(c, rows[places], text) for c in dataset.columns], axis=1)
        if start == 0:
            found[0, direction * np.arange(width) <= direction * column] = False
        if found.any():
            hit, across = divmod(int(found[:, ::direction].argmax()), width)
            return int(places[hit]), width - 1 - across if backwards else across
    return None


def _contains(column: Column, rows: Ints, text: str) -> np.ndarray:
    could_be_number = re.fullmatch(r"[-+0-9.e: ]+|-?inf?", text, re.IGNORECASE)
    if column.levels is None and column.unread is None and not could_be_number:
        return np.zeros(len(rows), bool)
    return arrow.to_numpy(pc.match_substring(cell_texts(column, rows), text, ignore_case=True))
