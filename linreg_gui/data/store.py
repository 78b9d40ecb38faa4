"""A dataset as an Arrow table and as Parquet, exactly: level order, unread cells and labels too.

The table is an ordinary one to other programs. What they have no place for is in each field's
metadata.
"""

from collections.abc import Callable, Collection
from dataclasses import replace
from itertools import chain
from typing import Any, BinaryIO, TypeVar

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linreg_gui import progress
from linreg_gui.arrays import Floats
from linreg_gui.data import arrow, size_limits
from linreg_gui.data.dataset import Column, Dataset, Kind, Unread, ValueLabels, categories
from linreg_gui.data.origin import UNCHANGED, Origin
from linreg_gui.data.units import label_and_unit
from linreg_gui.errors import LinregError
from linreg_gui.scratch import arrays as scratch
from linreg_gui.scratch.files import mapped, scratch_file
from linreg_gui.threads import in_parallel

_KEY = b"linreg"
_A_DAY = {"s": 86_400, "ms": 86_400_000, "us": 86_400_000_000, "ns": 86_400_000_000_000}
_GROUP_ROWS = 1 << 20
_BATCH_ROWS = 1 << 17
_CELLS_A_READ = 1 << 22


class _Extras(msgspec.Struct, frozen=True, omit_defaults=True):
    kind: Kind
    label: str = ""
    levels: list[str] | None = None  # only where the rows and code-point order do not give them
    unread_rows: list[int] = []
    unread_texts: list[str] = []
    origin: Origin = UNCHANGED
    unit: str | None = None  # left out, the label may be a unit, as 1.0.0 saved it
    value_labels: ValueLabels = ()
    counts_cases: bool = False


def to_arrow(dataset: Dataset) -> pa.Table:
    fields, arrays = [], []
    for column in dataset.columns:
        progress.check()
        arrays.append(_array(column))
        metadata = {_KEY: msgspec.json.encode(_extras(column))}
        fields.append(pa.field(column.name, arrays[-1].type, metadata=metadata))
    return pa.Table.from_arrays(arrays, schema=pa.schema(fields))


def _array(column: Column) -> pa.Array:
    gaps = column.gaps()
    if column.levels is not None:
        codes = arrow.from_numpy(column.values.astype(np.int32, copy=False), gaps)
        return pa.DictionaryArray.from_arrays(codes, column.levels)
    if column.kind is Kind.DATE:
        days = np.where(gaps, 0, column.values)
        if (np.abs(days) < 1e6).all():
            if (days == np.rint(days)).all():
                return arrow.from_numpy(days.astype(np.int32), gaps).view(pa.date32())
            ticks = np.rint(days * _A_DAY["ms"]).astype(np.int64)
            if (ticks / _A_DAY["ms"] == days).all():
                return arrow.from_numpy(ticks, gaps).view(pa.timestamp("ms"))
    return arrow.from_numpy(column.values, gaps)


def _extras(column: Column) -> _Extras:
    levels = None
    if column.levels is not None:
        used = np.zeros(column.level_count + 1, bool)
        used[column.values] = True
        levels = None if is_sorted(column.levels) and used[:-1].all() else column.level_names()
    unread = column.unread
    rows, texts = (unread.rows.tolist(), unread.texts.to_pylist()) if unread else ([], [])
    return _Extras(
        column.kind,
        column.label,
        levels,
        rows,
        texts,
        column.origin,
        column.unit if column.unit or column.label else None,
        tuple((float(code), name) for code, name in column.value_labels),
        column.counts_cases,
    )


def is_sorted(levels: pa.Array) -> bool:
    return len(levels) < 2 or bool(arrow.to_numpy(pc.less(levels[:-1], levels[1:])).all())


def is_ours(field: pa.Field) -> bool:
    return _KEY in (field.metadata or {})


def counts_cases(field: pa.Field) -> bool:
    return b'"counts_cases"' in (field.metadata or {}).get(_KEY, b"")


def _checked(columns: list[Column]) -> Dataset:
    dataset = Dataset(tuple(columns))
    if len(dataset.names) < len(columns):
        raise LinregError("The saved table is damaged: two columns have the same name.")
    return dataset


def restored(field: pa.Field, array: pa.ChunkedArray) -> Column:
    try:
        array.validate(full=True)
        extras = msgspec.json.decode((field.metadata or {}).get(_KEY, b""), type=_Extras)
        if extras.kind is Kind.CATEGORY:
            column = categories(field.name, array, extras.levels)
        else:
            values = days_of(array) if pa.types.is_temporal(array.type) else arrow.to_floats(array)
            column = Column(field.name, extras.kind, values, None, _unread(extras, values))
        return _described(column, extras)
    except (msgspec.MsgspecError, pa.ArrowException, ValueError, OverflowError) as error:
        raise LinregError(f"The saved table is damaged, in column “{field.name}”.") from error


def _described(column: Column, extras: _Extras) -> Column:
    label, unit = (
        label_and_unit(extras.label) if extras.unit is None else (extras.label, extras.unit)
    )
    if any(len(set(part)) < len(part) for part in zip(*extras.value_labels, strict=True)):
        raise ValueError("a code or its label repeats")
    return replace(
        column,
        label=label,
        unit=unit,
        origin=extras.origin,
        value_labels=extras.value_labels,
        counts_cases=extras.counts_cases,
    )


def _unread(extras: _Extras, values: np.ndarray) -> Unread | None:
    rows = np.array(extras.unread_rows, np.int64)
    in_order = (np.diff(rows, prepend=-1, append=len(values)) > 0).all()
    if len(rows) != len(extras.unread_texts) or not in_order or not np.isnan(values[rows]).all():
        raise ValueError("the unread cells do not match the gaps")
    return Unread(rows, arrow.strings(extras.unread_texts)) if len(rows) else None


def days_of(array: pa.ChunkedArray) -> Floats:
    """Convert dates or timestamps to days since 1970."""
    kind = pa.timestamp("ms") if pa.types.is_date(array.type) else array.type

    def days(part: pa.Array) -> Floats:
        return arrow.to_floats(part.cast(kind).cast(pa.int64())) / _A_DAY[kind.unit]

    return arrow.by_chunks(days, array)


class _Cancellable:
    """A file that looks for a cancel at each write, as one row group of a wide table takes long."""

    closed = False

    def __init__(self, file: BinaryIO) -> None:
        self._file = file

    def write(self, data: bytes) -> int:
        progress.check()
        return self._file.write(data)


def write_parquet(dataset: Dataset, file: BinaryIO) -> None:
    import pyarrow.parquet as pq

    table = to_arrow(dataset)
    texts = [column.name for column in dataset.columns if column.kind is Kind.CATEGORY]
    # Row groups small enough to cancel between, yet not so small that a wide table is all metadata.
    step = min(_GROUP_ROWS, max(4096, _CELLS_A_READ // max(table.num_columns, 1)))
    with pq.ParquetWriter(_Cancellable(file), table.schema, use_dictionary=texts) as writer:
        for start in range(0, len(table), step):
            progress.report("Saving", start / len(table))
            writer.write_table(table.slice(start, step))


def read_parquet(file: pa.NativeFile) -> Dataset:
    """Read what `write_parquet` wrote, and refuse anything else."""
    try:
        return _checked(parquet_columns(file, restored))
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise LinregError("The saved table is damaged or cut short.") from error


def open_parquet(file: pa.NativeFile, metadata: Any = None) -> Any:
    """Open it with Spark's INT96 times in milliseconds, as nanoseconds wrap round after 2262."""
    import pyarrow.parquet as pq

    return pq.ParquetFile(
        file,
        metadata=metadata,
        pre_buffer=False,
        buffer_size=1 << 20,
        coerce_int96_timestamp_unit="ms",
    )


def read_columns(source: Any, places: list[int] | None = None) -> pa.Table:
    """Read some of an open Parquet file's stored columns. They are spooled if memory is short."""
    about = source.metadata
    places = list(range(about.num_columns)) if places is None else places
    if not scratch.lacks_room(about.num_rows, len(places)):
        return source.reader.read_all(places)
    batches = source.reader.iter_batches(_BATCH_ROWS, range(about.num_row_groups), places)
    first = next(batches)
    if first.schema.types == [pa.float64()]:  # it can go straight to where it will stay
        parts = (arrow.to_floats(batch[0]) for batch in chain([first], batches))
        values = scratch.joined(parts, about.num_rows)
        return pa.Table.from_arrays([arrow.from_numpy(values)], schema=first.schema)
    with scratch_file() as file:
        with pa.ipc.new_stream(file, first.schema) as writer:
            for batch in chain([first], batches):
                progress.check()
                writer.write(batch)
        return pa.ipc.open_stream(pa.py_buffer(mapped(file))).read_all()


def is_flat(schema: pa.Schema) -> bool:
    """Say whether each column can be read by itself. Lists and records span several stored ones."""
    return not any(pa.types.is_nested(field.type) for field in schema)


T = TypeVar("T")


def parquet_columns(
    file: pa.NativeFile,
    convert: Callable[[pa.Field, pa.ChunkedArray], T],
    most_rows: int | None = None,
    skipped: Collection[int] = (),
) -> list[T]:
    """Convert a few columns at a time, so that the table is never held twice.

    The `skipped` columns are left out, which needs a file that `is_flat`.
    """
    source = open_parquet(file)
    rows, width = source.metadata.num_rows, source.metadata.num_columns
    if most_rows is not None and rows > most_rows:
        top = pa.Table.from_batches([next(source.iter_batches(max(most_rows, 1)))])
        return [convert(*pair) for pair in zip(top.schema, top.columns, strict=True)]
    places = [at for at in range(width) if at not in skipped]
    step = max(1, _CELLS_A_READ // max(rows, 1)) if is_flat(source.schema_arrow) else width
    size_limits.check_table(rows, len(places), streamed=True)

    def read(start: int) -> list[T]:
        table = read_columns(open_parquet(file, source.metadata), places[start : start + step])
        return [convert(*pair) for pair in zip(table.schema, table.columns, strict=True)]

    columns: list[T] = []
    for some in in_parallel(read, range(0, len(places), step)):
        columns += some
        progress.report("Reading", len(columns) / len(places))
    return columns
