"""Filling each gap with the value above it."""

import numpy as np

from linreg_gui.data.dataset import Column
from linreg_gui.data.reshape.stack import rows_of


def filled_down(column: Column) -> Column:
    """Give each empty cell the nearest cell above it that is not. An unread cell is not empty."""
    rows = np.arange(len(column))
    sources = np.where(column.gaps(), 0, rows)
    if column.unread:
        sources[column.unread.rows] = column.unread.rows
    return rows_of(column, np.maximum.accumulate(sources))
