"""Transposing a table: each row becomes a column."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linreg_gui import progress
from linreg_gui.data import arrow, size_limits
from linreg_gui.data.dataset import Column, Dataset, Kind, numbers
from linreg_gui.data.read.cells import Cells
from linreg_gui.data.read.layout.header import distinct_names
from linreg_gui.data.read.options import ReadOptions
from linreg_gui.data.read.types.attempt import Context
from linreg_gui.data.read.types.kinds import typed
from linreg_gui.data.reshape.headings import Series, read_headings
from linreg_gui.data.spelling import cell_texts, guarded
from linreg_gui.errors import LinregError

MAX_TRANSPOSED_ROWS = 10_000
_BYTES_A_TEXT = 48


def transpose(dataset: Dataset, naming: str | None) -> Dataset:
    """Turn rows into columns, named by the cells of `naming`. The old headings come first."""
    if len(dataset) > MAX_TRANSPOSED_ROWS:
        raise LinregError(
            f"That would make {len(dataset):,} columns, and transposing makes up to "
            f"{MAX_TRANSPOSED_ROWS:,}."
        )
    old = [column for column in dataset.columns if column.name != naming]
    if not old or not len(dataset):
        raise LinregError("There is nothing to transpose but the names.")
    size_limits.check_table(len(old), 2 * len(dataset))
    headings = read_headings([column.name for column in old])
    key = "name" if headings.series is Series.GROUPS else headings.column.name
    wishes = [dataset[naming].text(row) if naming else "" for row in range(len(dataset))]
    wishes = [" ".join(wish.split()) or f"row{row}" for row, wish in enumerate(wishes, 1)]
    *names, key = distinct_names([*wishes, key])
    return Dataset((replace(headings.column, name=key), *_rows_as_columns(old, names)))


def _rows_as_columns(old: Sequence[Column], names: Sequence[str]) -> Iterator[Column]:
    if all(column.kind is Kind.NUMBER and not column.unread for column in old):
        matrix = np.stack([column.values for column in old], axis=1)
        yield from map(numbers, names, matrix)
        return
    size_limits.check_memory(_BYTES_A_TEXT * len(old) * len(names))
    rows, pieces = np.arange(len(names)), []
    for column in old:
        progress.check()
        pieces.append(pc.coalesce(cell_texts(column, rows, guarded), arrow.string("")))
    texts = pa.concat_arrays(pieces)
    for row, name in enumerate(names):
        progress.check()
        cells = Cells(arrow.take(texts, np.arange(row, len(texts), len(names))))
        # Cells that were read as numbers are written with a point. Others are as the file had them.
        has_numbers = any(c.kind is Kind.NUMBER and not np.isnan(c.values[row]) for c in old)
        context = Context(ReadOptions(decimal="." if has_numbers else None))
        yield typed(name, cells, context).column
