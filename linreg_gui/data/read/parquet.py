"""Reading a Parquet file."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linreg_gui.data import arrow, store
from linreg_gui.data.dataset import Column, Kind
from linreg_gui.data.read.assemble import Source, from_sources
from linreg_gui.data.read.cells import NO_TEXTS, Cells, trimmed
from linreg_gui.data.read.options import Note, Reading, ReadOptions
from linreg_gui.errors import LinregError
from linreg_gui.words import quoted


def read_parquet(path: Path, options: ReadOptions, most_rows: int | None) -> Reading:
    try:
        with pa.OSFile(bytes(path)) as file:
            found = store.parquet_columns(file, _source, most_rows)
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise LinregError("The Parquet file is damaged or cut short. Save it again.") from error
    reading = from_sources([s for s in found if isinstance(s, Source)], options, ",")
    notes = reading.notes
    if skipped := [name for name in found if isinstance(name, str)]:
        notes = (Note(f"Left out columns of lists, records or bytes: {quoted(skipped)}."), *notes)
    ours = all(isinstance(source, Source) and source.kind for source in found)
    return replace(reading, notes=notes, holds_more=not ours)


def _source(field: pa.Field, array: pa.ChunkedArray) -> Source | str:
    """The column, or only its name if it holds no plain values."""
    if store.is_ours(field):
        try:
            column = store.restored(field, array)
            return Source(field.name, column, kind=column.kind)
        except LinregError:
            pass  # another program changed the rows and kept our metadata
    return source_of(field.name, array) or field.name


def source_of(name: str, array: pa.ChunkedArray) -> Source | None:
    kind = array.type
    if pa.types.is_dictionary(kind) and not pa.types.is_string(kind.value_type):
        plain = source_of(name, array.cast(kind.value_type))
        return plain and replace(plain, kind=Kind.CATEGORY)
    if pa.types.is_date(kind) or pa.types.is_timestamp(kind):
        return Source(name, Column(name, Kind.DATE, store.days_of(array)))
    if pa.types.is_duration(kind):
        ticks = arrow.to_floats(array.cast(pa.int64()))
        seconds = ticks / 1000 ** ["s", "ms", "us", "ns"].index(kind.unit)
        return Source(name, Cells(NO_TEXTS, seconds), unit="s")
    if pa.types.is_floating(kind) or pa.types.is_integer(kind) or pa.types.is_null(kind):
        values = arrow.to_floats(array)
        if not (pa.types.is_integer(kind) and (np.abs(values) >= 2**53).any()):
            return Source(name, Cells(NO_TEXTS, values))
    try:  # decimals too: by way of their digits, they are correctly rounded
        texts = arrow.whole(array.cast(pa.string()))
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
        return None
    if pa.types.is_decimal(kind) and kind.scale > 0:
        return Source(name, Cells(NO_TEXTS, arrow.to_floats(texts)))
    texts = pc.utf8_upper(texts) if pa.types.is_boolean(kind) else trimmed(texts)
    cells = Cells(pc.coalesce(texts, arrow.string("")))
    return Source(name, cells, kind=Kind.CATEGORY if pa.types.is_dictionary(kind) else None)
