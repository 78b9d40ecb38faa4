"""Leaving unread the columns of a long file that a command does not name."""

import re

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.data.read.layout.header import distinct_names
from linreg_gui.data.read.options import ReadOptions

MIN_ROWS = 100_000  # a shorter table is read whole, which takes no time
_EVERY_COLUMN = re.compile(r"(?<![\w.])\.(?![\w.])|\\")  # a formula's dot, or a name with escapes


def unneeded(names: list[str], rows: int, options: ReadOptions) -> set[int]:
    """Find the places of the columns that are named nowhere in `options.only_for`."""
    if options.only_for is None or rows < MIN_ROWS or _EVERY_COLUMN.search(options.only_for):
        return set()
    words = options.only_for.casefold()
    return {
        at
        for at, name in enumerate(distinct_names(names))
        if not re.search(rf"(?<!\w){re.escape(name.casefold())}(?!\w)", words) and "`" not in name
    }


def stand_in(rows: int) -> Floats:
    """Make a column of gaps that takes no memory, so that an unread column keeps its name."""
    return np.broadcast_to(np.nan, rows)
