"""Changes to a dataset. Each returns a new one, which shares the columns that it left alone."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import count as counting

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linreg_gui import progress
from linreg_gui.arrays import Ints
from linreg_gui.data import arrow, size_limits, store
from linreg_gui.data.dataset import GAP, Column, Dataset, Kind, Unread, recoded
from linreg_gui.data.read.cells import PADDING, Cells, trimmed
from linreg_gui.data.read.types.attempt import Context
from linreg_gui.data.read.types.category_columns import tidied
from linreg_gui.data.read.types.kinds import converted
from linreg_gui.data.value_labels import renamed_labels, reordered_labels
from linreg_gui.errors import LinregError
from linreg_gui.threads import in_background

RowNumbers = Ints | Sequence[int]


def empty_column(name: str, length: int) -> Column:
    return Column(name, Kind.NUMBER, np.full(length, np.nan))


def empty_table(rows: int = 20, columns: int = 3) -> Dataset:
    return Dataset(tuple(empty_column(f"column{at + 1}", rows) for at in range(columns)))


def free_name(dataset: Dataset, stem: str) -> str:
    """Return `stem`, or else the first of stem_2, stem_3, ... that no column has."""
    names = (stem if number == 1 else f"{stem}_{number}" for number in counting(1))
    return next(name for name in names if name not in dataset)


def add_column(dataset: Dataset, column: Column, at: int | None = None) -> Dataset:
    _check_column(dataset, column, None)
    at = len(dataset.columns) if at is None else at
    return Dataset((*dataset.columns[:at], column, *dataset.columns[at:]))


def replace_column(dataset: Dataset, name: str, column: Column) -> Dataset:
    old = dataset[name]
    _check_column(dataset, column, name)
    return Dataset(tuple(column if other is old else other for other in dataset.columns))


def _check_column(dataset: Dataset, column: Column, replaced: str | None) -> None:
    if not column.name:
        raise LinregError("A column needs a name.")
    if column.name != replaced and column.name in dataset:
        raise LinregError(f"There is already a column named “{column.name}”. Choose another name.")
    if dataset.columns and len(column) != len(dataset):
        raise LinregError(f"“{column.name}” has {len(column):,} rows, the table {len(dataset):,}.")


def delete_columns(dataset: Dataset, names: Iterable[str]) -> Dataset:
    gone = {dataset[name].name for name in names}
    if len(gone) == len(dataset.columns):
        raise LinregError("A table needs at least one column.")
    return Dataset(tuple(column for column in dataset.columns if column.name not in gone))


def rename_column(dataset: Dataset, old: str, new: str) -> Dataset:
    new = " ".join(new.strip(PADDING).splitlines())
    if new == old:
        return dataset
    renamed = replace(dataset[old], name=new, origin=dataset[old].origin.renaming(old))
    return replace_column(dataset, old, renamed)


def change_kind(dataset: Dataset, name: str, kind: Kind) -> Dataset:
    """Convert a column. Cells that do not fit keep their text, so changing back recovers them."""
    if dataset[name].kind is kind:
        return dataset
    context = Context(separator=",")
    column = in_background(lambda old: converted(old, kind, context).column, dataset[name])
    return replace_column(dataset, name, column)


def rename_levels(dataset: Dataset, name: str, new_names: Mapping[str, str]) -> Dataset:
    """Rename levels. Those with one name are merged, and an empty name makes a gap."""
    column = _category(dataset, name)
    new = tidied(trimmed(arrow.strings(list(new_names.values()))))
    places = pc.index_in(column.levels, arrow.strings(list(new_names)))
    spellings = pc.coalesce(new.take(places), column.levels)
    moves = dict(zip(new_names, new.to_pylist(), strict=True))
    origin, labels = (
        column.origin.renaming_levels(moves),
        renamed_labels(column.value_labels, moves),
    )
    column = replace(column, origin=origin, value_labels=labels)
    return replace_column(dataset, name, relevelled(column, column.values, spellings))


def reorder_levels(dataset: Dataset, name: str, order: Sequence[str]) -> Dataset:
    """Put the levels in this order. Any that it does not name follow, as they stood."""
    column = _category(dataset, name)
    places = {level: place for place, level in enumerate(order)}
    levels = sorted(column.level_names(), key=lambda level: places.get(level, len(order)))
    if levels == column.level_names():
        return dataset
    moved = recoded(name, column.values, column.levels, levels).described_as(column)
    labels = reordered_labels(column.value_labels, levels)
    return replace_column(dataset, name, replace(moved, value_labels=labels))


def describe_column(dataset: Dataset, name: str, label: str, unit: str) -> Dataset:
    """Set a column's variable label and unit."""
    column, label, unit = dataset[name], " ".join(label.split()), " ".join(unit.split())
    if (label, unit) == (column.label, column.unit):
        return dataset
    return replace_column(dataset, name, replace(column, label=label, unit=unit))


def _category(dataset: Dataset, name: str) -> Column:
    if dataset[name].levels is None:
        raise LinregError(f"“{name}” is not a category, so it has no levels.")
    return dataset[name]


def relevelled(column: Column, codes: Ints, spellings: pa.Array) -> Column:
    """Give a category new cells, and drop its unused levels. Sorted levels stay sorted."""
    assert column.levels is not None
    spellings = arrow.nulled(spellings, Cells(spellings).empty())
    new = recoded(column.name, codes, spellings)
    if column.value_labels or not store.is_sorted(column.levels):
        labels = arrow.strings([label for _, label in column.value_labels])
        listed = pa.concat_arrays([labels, spellings])
        order = pc.unique(listed.filter(pc.is_in(listed, new.levels)))
        new = recoded(column.name, codes, spellings, order.to_pylist())
    return new.described_as(column)


def insert_rows(dataset: Dataset, at: int, count: int = 1) -> Dataset:
    """Insert empty rows before row `at`."""
    size_limits.check_table(len(dataset) + count, len(dataset.columns))
    at = min(max(at, 0), len(dataset))
    columns = []
    for column in dataset.columns:
        progress.check()
        gaps = np.full(count, GAP if column.kind is Kind.CATEGORY else np.nan, column.values.dtype)
        values = np.concatenate([column.values[:at], gaps, column.values[at:]])
        unread = column.unread
        if unread:
            unread = Unread(unread.rows + count * (unread.rows >= at), unread.texts)
        columns.append(replace(column, values=values, unread=unread))
    return Dataset(tuple(columns))


def delete_rows(dataset: Dataset, rows: RowNumbers) -> Dataset:
    keep = np.ones(len(dataset), bool)
    keep[np.asarray(rows, np.int64)] = False
    if keep.all():
        return dataset
    dropped = np.flatnonzero(~keep)
    columns = []
    for column in dataset.columns:
        progress.check()
        if column.levels is not None:
            columns.append(relevelled(column, column.values[keep], column.levels))
            continue
        unread = column.unread and unread_where(column.unread, keep[column.unread.rows])
        if unread:
            unread = Unread(unread.rows - np.searchsorted(dropped, unread.rows), unread.texts)
        columns.append(replace(column, values=column.values[keep], unread=unread))
    return Dataset(tuple(columns))


def unread_where(unread: Unread, keep: np.ndarray) -> Unread | None:
    return Unread(unread.rows[keep], arrow.take(unread.texts, keep)) if keep.any() else None
