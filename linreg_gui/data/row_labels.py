"""The one rule for whether a column labels the rows, as names and IDs do."""

import re

import numpy as np

from linreg_gui.arrays import Ints
from linreg_gui.data.dataset import Column, Dataset, Kind

_ID_WORDS = re.compile(r"(?i:(^|[\W_])(id|no|nr|index|key|row)\.?$|^id[\W_]|^unnamed)|[a-z]I[dD]$")
_MIN_LEVELS = 5
_MAX_SAMPLED = 10_000


def labels_rows(column: Column, rows: Ints | None = None) -> bool:
    """Whether it has under two rows to a value, and is text or whole numbers headed like an ID.

    Give `rows` to judge text by those alone.
    """
    if column.kind is Kind.CATEGORY:
        levels, count = column.level_count, len(column)
        if rows is not None:
            levels = int(np.count_nonzero(np.bincount(column.values[rows] + 1)[1:]))
            count = len(rows)
        return levels >= _MIN_LEVELS and 2 * levels > count
    if column.kind is not Kind.NUMBER or not _ID_WORDS.search(column.name):
        return False
    some = column.values[:_MAX_SAMPLED]
    some = some[np.isfinite(some)]
    return bool((some % 1 == 0).all() and 2 * len(np.unique(some)) > len(some))


def label_column(dataset: Dataset) -> Column | None:
    """Choose the column to call rows by: the text that tells most of them apart, or else an ID."""
    labels = (column for column in dataset.columns if labels_rows(column))
    return max(labels, key=lambda column: column.level_count, default=None)


def caption_column(dataset: Dataset) -> Column | None:
    """Choose the column to list beside rows: their labels, or else a first column of text."""
    first = dataset.columns[0]
    return label_column(dataset) or (first if first.kind is Kind.CATEGORY else None)


def counts_rows(column: Column) -> bool:
    """Whether it runs 0, 1, 2, … or 1, 2, 3, …, which a dose or a time may do as well."""
    values = column.values
    if column.kind is not Kind.NUMBER or len(values) == 0 or values[0] not in (0, 1):
        return False
    return bool(values[-1] - values[0] == len(values) - 1 and (np.diff(values) == 1).all())
