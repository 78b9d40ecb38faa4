"""Reading a Parquet file, or a folder of them, as one table."""

from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pyarrow as pa

from linreg_gui import progress
from linreg_gui.data import arrow, size_limits, store
from linreg_gui.data.dataset import Column, Kind
from linreg_gui.data.read.assemble import Source, from_sources
from linreg_gui.data.read.options import Note, Reading, ReadOptions
from linreg_gui.data.read.parquet_folders import parts_in
from linreg_gui.data.read.typed_arrays import source_of
from linreg_gui.data.read.unneeded import stand_in, unneeded
from linreg_gui.data.write import guard
from linreg_gui.errors import LinregError
from linreg_gui.threads import in_background
from linreg_gui.words import counted, quoted

_NO_VALUE = "__HIVE_DEFAULT_PARTITION__"


def read_parquet(path: Path, options: ReadOptions, most_rows: int | None) -> Reading:
    notes = []
    if path.is_dir():
        parts = parts_in(path)
        guard.spare(*parts)
        found = _joined_columns(path, parts, most_rows)
        notes.append(Note(f"Read the folder's {counted(len(parts), 'Parquet file')} as one table."))
    else:
        try:
            with pa.OSFile(bytes(path)) as file:
                found = _columns(file, options, most_rows)
        except (pa.ArrowException, OSError, UnicodeError) as error:
            raise LinregError(_unreadable("The Parquet file", error)) from error
    sources = [source for source in found if isinstance(source, Source)]
    if skipped := [name for name in found if isinstance(name, str)]:
        if not sources:
            raise LinregError(
                f"All its columns hold lists, records or bytes: {quoted(skipped)}. Save it with "
                "one plain value in each cell."
            )
        notes.append(Note(f"Left out columns of lists, records or bytes: {quoted(skipped)}."))
    reading = from_sources(sources, options, ",")
    return replace(reading, notes=(*notes, *reading.notes))


def _columns(
    file: pa.NativeFile, options: ReadOptions, most_rows: int | None
) -> list[Source | str]:
    source = store.open_parquet(file)
    schema, rows = source.schema_arrow, source.metadata.num_rows
    spare = unneeded(schema.names, rows, options) if store.is_flat(schema) else set()
    skipped = {at for at in spare if not store.counts_cases(schema[at])}
    found = store.parquet_columns(file, _source, most_rows, skipped)
    for at in sorted(skipped):
        name = schema[at].name
        found.insert(at, Source(name, Column(name, Kind.NUMBER, stand_in(rows))))
    return found


def _unreadable(subject: str, error: Exception) -> str:
    if isinstance(error, pa.ArrowNotImplementedError):
        return f"{subject} uses a feature that Linreg cannot read ({str(error)[:100]})."
    return f"{subject} is damaged or cut short. Save it again."


def _source(field: pa.Field, array: pa.ChunkedArray) -> Source | str:
    """Convert a column, or return only its name if it holds no plain values."""
    if store.is_ours(field):
        try:
            column = store.restored(field, array)
            return Source(field.name, column, kind=column.kind)
        except LinregError:
            pass  # another program changed the rows and kept our metadata
    return source_of(field.name, array) or field.name


def _joined_columns(folder: Path, parts: list[Path], most_rows: int | None) -> list[Source | str]:
    """Stack the parts by their columns' names. One that a part lacks is gaps there."""
    tables, rows = [], 0
    for done, part in enumerate(parts):
        progress.report("Reading", done / len(parts))
        wanted = None if most_rows is None else most_rows - rows
        tables.append(in_background(partial(_part, folder=folder, most_rows=wanted), part))
        rows += len(tables[-1])
        size_limits.check_table(rows, tables[-1].num_columns, streamed=True)
        if most_rows is not None and rows >= most_rows:
            break
    shared = set.intersection(*(set(table.column_names) for table in tables))
    if 2 * len(shared) < max(table.num_columns for table in tables):
        raise LinregError("Its Parquet files have different columns. Choose one of the files.")
    try:
        whole = pa.concat_tables(_alike(tables), promote_options="permissive")
    except pa.ArrowException as error:
        raise LinregError(
            f"Its Parquet files disagree on a column's type ({str(error)[:150]}). Choose one file."
        ) from error
    return [_source(field.remove_metadata(), whole[field.name]) for field in whole.schema]


def _alike(tables: list[pa.Table]) -> list[pa.Table]:
    """Decode a category in the parts that have it encoded, if others have it plain."""
    plain = {f.name for table in tables for f in table.schema if not pa.types.is_dictionary(f.type)}

    def decoded(field: pa.Field) -> pa.Field:
        mixed = field.name in plain and pa.types.is_dictionary(field.type)
        return field.with_type(field.type.value_type) if mixed else field

    return [table.cast(pa.schema(map(decoded, table.schema))) for table in tables]


def _part(path: Path, folder: Path, most_rows: int | None) -> pa.Table:
    """Read one file, with a column for each folder above it that is named like region=east."""
    inside = path.relative_to(folder)
    try:
        with pa.OSFile(bytes(path)) as file:
            source = store.open_parquet(file)
            size_limits.check_table(
                source.metadata.num_rows, source.metadata.num_columns, streamed=True
            )
            if most_rows is None:
                table = store.read_columns(source)
            else:
                first = islice(source.iter_batches(max(most_rows, 1)), 1)
                table = pa.Table.from_batches(first, source.schema_arrow)
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise LinregError(_unreadable(f"Its part “{inside.as_posix()}”", error)) from error
    for step in inside.parent.parts:
        name, equals, value = map(unquote, step.partition("="))
        if equals and name not in table.column_names:
            texts = arrow.strings(["" if value == _NO_VALUE else value])
            table = table.append_column(name, arrow.take(texts, np.zeros(len(table), np.int32)))
    return table
