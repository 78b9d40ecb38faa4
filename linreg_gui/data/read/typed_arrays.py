"""Columns that come with a type of their own, from Parquet, statistics files and data frames."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linreg_gui.arrays import Floats
from linreg_gui.data import arrow, store
from linreg_gui.data.dataset import GAP, Column, Kind, recoded
from linreg_gui.data.read.assemble import Source
from linreg_gui.data.read.cells import NO_TEXTS, Cells, TextColumn, trimmed
from linreg_gui.data.read.types.date_columns import zone_note

_A_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}
_MAX_VERSIONS = 10_000  # distinct texts, beyond which they are measurements


def source_of(name: str, array: pa.ChunkedArray) -> Source | None:
    """Convert an Arrow column. None if it holds lists, records or bytes."""
    kind = array.type
    if isinstance(kind, pa.BaseExtensionType):
        return source_of(name, array.cast(kind.storage_type))
    if pa.types.is_dictionary(kind):
        return _categorical(name, array)
    if pa.types.is_timestamp(kind) and kind.tz not in (None, "UTC", "+00:00"):
        return _local_times(name, array)
    if pa.types.is_date(kind) or pa.types.is_timestamp(kind):
        return Source(name, Column(name, Kind.DATE, store.days_of(array)))
    if pa.types.is_duration(kind) or pa.types.is_time(kind):
        ticks = arrow.to_floats(array.cast(pa.int32() if kind.bit_width == 32 else pa.int64()))
        return Source(name, Column(name, Kind.NUMBER, ticks / _A_SECOND[kind.unit], unit="s"))
    if pa.types.is_float32(kind) or pa.types.is_float16(kind):
        return Source(name, Cells(NO_TEXTS, arrow.by_chunks(_shortest_decimals, array)))
    if pa.types.is_floating(kind) or pa.types.is_integer(kind) or pa.types.is_null(kind):
        values = arrow.to_floats(array)
        if not (pa.types.is_integer(kind) and ((values >= 2**53) | (values <= -(2**53))).any()):
            return Source(name, Cells(NO_TEXTS, values))
    if _texts(array[:1]) is None:
        return None
    if pa.types.is_decimal(kind) and kind.scale > 0:  # by its digits, it is correctly rounded
        values = arrow.by_chunks(lambda part: arrow.to_floats(_texts(part)), array)
        return Source(name, Cells(NO_TEXTS, values))
    column = TextColumn(len(array))
    for chunk in array.chunks:
        if (texts := _texts(chunk)) is None:
            return None
        column.add(Cells(pc.coalesce(texts, arrow.string(""))))
    cells = column.finished()
    return Source(name, cells, kind=Kind.CATEGORY if _merge_as_numbers(cells) else None)


def _texts(array: pa.Array | pa.ChunkedArray) -> pa.Array | None:
    try:
        texts = arrow.whole(array.cast(pa.string()))
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
        return None
    return pc.utf8_upper(texts) if pa.types.is_boolean(array.type) else trimmed(texts)


def _categorical(name: str, array: pa.ChunkedArray) -> Source | None:
    kind = array.type
    if not kind.ordered:
        codes, spellings = arrow.encoded(array)
        if pa.types.is_string(spellings.type) or pa.types.is_large_string(spellings.type):
            texts = pa.concat_arrays(
                [pc.coalesce(_texts(spellings), arrow.string("")), arrow.blanks(1)]
            )
            return Source(name, Cells(texts, codes=codes % len(texts)), kind=Kind.CATEGORY)
        plain = source_of(name, array.cast(kind.value_type))
        return plain and replace(plain, kind=Kind.CATEGORY)
    encoded = arrow.whole(array.unify_dictionaries())
    if (spellings := _texts(encoded.dictionary)) is None:
        return None
    codes = arrow.to_numpy(encoded.indices.cast(pa.int32()), GAP)
    used = set(recoded(name, codes, spellings).level_names()) - {""}
    order = [level for level in dict.fromkeys(spellings.to_pylist()) if level in used]
    spellings = arrow.nulled(spellings, ~arrow.among(spellings, used))
    return Source(name, recoded(name, codes, spellings, order))


def _local_times(name: str, array: pa.ChunkedArray) -> Source:
    """Read the clock in the column's own time zone."""
    try:
        local = pc.local_timestamp(array)
    except pa.ArrowInvalid:  # Arrow has no table of zones on Windows, but pandas has
        local = pa.chunked_array([array.to_pandas().dt.tz_localize(None)])
    return Source(name, Column(name, Kind.DATE, store.days_of(local)), notes=(zone_note(name),))


def _shortest_decimals(array: pa.Array) -> Floats:
    """Widen 32-bit numbers to the decimals that they stand for, so that 0.3 stays 0.3."""
    return arrow.to_floats(array.cast(pa.float32()).cast(pa.string()))


def _merge_as_numbers(cells: Cells) -> bool:
    """Whether they are all numerals, of which some differ only as text, as 1.1 and 1.10 do."""
    spellings = cells.coded[1]
    if len(spellings) > min(_MAX_VERSIONS, len(cells) / 2):
        return False
    spellings = pc.unique(arrow.take(spellings, ~arrow.among(spellings, [""])))
    if not arrow.matches(spellings, r"^\d+(?:\.\d+)?$").all():
        return False
    # 1 and 1.0 are one number, typed in two ways.
    spellings = arrow.take(spellings, ~arrow.matches(spellings, r"\.0+$"))
    return len(np.unique(arrow.to_floats(spellings))) < len(spellings)
