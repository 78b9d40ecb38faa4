"""Passing arrays between numpy and Arrow by their buffers.

pyarrow's own conversions, and any of its functions given a Python scalar, import pandas. That takes
longer than reading and fitting a small table.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from linreg_gui.arrays import Bools, Floats, Ints
from linreg_gui.scratch import arrays as scratch


def whole(array: pa.Array | pa.ChunkedArray) -> pa.Array:
    if isinstance(array, pa.Array):
        return array
    if array.num_chunks == 0:
        return pa.nulls(0, array.type)
    return array.chunk(0) if array.num_chunks == 1 else pa.concat_arrays(array.chunks)


def _bits(buffer: pa.Buffer, array: pa.Array) -> Bools:
    skipped, start = divmod(array.offset, 8)
    packed = np.frombuffer(buffer, np.uint8, offset=skipped)
    return np.unpackbits(packed, count=start + len(array), bitorder="little")[start:].view(bool)


def to_numpy(source: pa.Array | pa.ChunkedArray, null: float = 0) -> NDArray[Any]:
    """View numbers or truth values, with `null` for each null. Do not write to the result."""
    array = whole(source)
    dtype = np.dtype({"double": "f8", "float": "f4"}.get(str(array.type), str(array.type)))
    if len(array) == 0:
        return np.empty(0, dtype)
    valid, data = array.buffers()
    if pa.types.is_boolean(array.type):
        values: NDArray[Any] = _bits(data, array)
    else:
        values = np.frombuffer(data, dtype, len(array), array.offset * dtype.itemsize)
    return np.where(_bits(valid, array), values, dtype.type(null)) if array.null_count else values


def _packed(bits: Bools) -> pa.Buffer:
    return pa.py_buffer(np.packbits(bits, bitorder="little"))


def from_numpy(values: NDArray[Any], nulls: Bools | None = None) -> pa.Array:
    valid = _packed(~nulls) if nulls is not None and nulls.any() else None
    data = _packed(values) if values.dtype == bool else pa.py_buffer(np.ascontiguousarray(values))
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [valid, data])


def from_bytes(offsets: Ints, data: bytes | NDArray[np.uint8]) -> pa.Array:
    """Make texts from UTF-8 bytes, the i-th running from offsets[i] to offsets[i + 1]."""
    buffers = [None, pa.py_buffer(offsets.astype(np.int32, copy=False)), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.string(), len(offsets) - 1, buffers)


def to_bytes(texts: pa.Array) -> tuple[Ints, NDArray[np.uint8]]:
    """Return the texts' offsets and bytes, as `from_bytes` takes them."""
    _, ends, data = texts.buffers()
    if len(texts) == 0 or data is None:
        return np.zeros(len(texts) + 1, np.int32), np.empty(0, np.uint8)
    offsets = np.frombuffer(ends, np.int32, len(texts) + 1, texts.offset * 4)
    return offsets - offsets[0], np.frombuffer(data, np.uint8)[offsets[0] : offsets[-1]]


def strings(texts: Sequence[str]) -> pa.Array:
    encoded = [text.encode(errors="replace") for text in texts]
    return from_bytes(np.cumsum([0, *map(len, encoded)]), b"".join(encoded))


def blanks(count: int) -> pa.Array:
    return from_bytes(np.zeros(count + 1, np.int32), b"")


def string(text: str) -> pa.Scalar:
    return strings([text])[0]


def take(array: pa.Array, places: Ints | Bools) -> pa.Array:
    chosen = from_numpy(places)
    return array.filter(chosen) if places.dtype == bool else array.take(chosen)


def to_floats(array: pa.Array | pa.ChunkedArray) -> Floats:
    """Convert numbers or plain numerals to floats, correctly rounded. A null becomes NaN."""
    return by_chunks(lambda part: to_numpy(part.cast(pa.float64(), safe=False), np.nan), array)


def by_chunks(convert: Callable[[pa.Array], Floats], array: pa.Array | pa.ChunkedArray) -> Floats:
    """Convert an array to numbers a chunk at a time, so that only the result is ever whole."""
    if isinstance(array, pa.Array) or array.num_chunks < 2:
        return scratch.marked(convert(whole(array)))
    return scratch.joined(map(convert, array.chunks), len(array))


def encoded(texts: pa.Array | pa.ChunkedArray) -> tuple[Ints, pa.Array]:
    """Encode values as places among spellings, which repeat from chunk to chunk. A null is -1."""
    codes, spellings, start, known = scratch.empty(len(texts), np.int32), [], 0, 0
    for chunk in [texts] if isinstance(texts, pa.Array) else texts.chunks or [whole(texts)]:
        found = pc.dictionary_encode(chunk)
        places = to_numpy(found.indices.cast(pa.int32()), -1)
        codes[start : start + len(chunk)] = np.where(places < 0, -1, places + known)
        spellings.append(found.dictionary)
        start, known = start + len(chunk), known + len(found.dictionary)
    return codes, pa.concat_arrays(spellings)


def scattered(texts: pa.Array, rows: Ints, wanted: Ints) -> pa.Array:
    """Pick the texts at `wanted` from those at the ascending `rows`, with null where none is."""
    if len(rows) == 0:
        return pa.nulls(len(wanted), texts.type)
    places = np.searchsorted(rows, wanted).clip(max=len(rows) - 1)
    return texts.take(from_numpy(places, rows[places] != wanted))


def among(texts: pa.Array, others: Iterable[str]) -> Bools:
    return to_numpy(pc.is_in(texts, strings(list(others))))


def matches(texts: pa.Array, pattern: str) -> Bools:
    """Whether the pattern is found in each text, in any letter case."""
    return to_numpy(pc.match_substring_regex(texts, pattern, ignore_case=True))


def nulled(texts: pa.Array, nulls: Bools) -> pa.Array:
    """Make these texts null, without copying the rest."""
    if not nulls.any():
        return texts
    valid = _packed(np.append(np.ones(texts.offset, bool), ~nulls & to_numpy(texts.is_valid())))
    buffers = [valid, *texts.buffers()[1:]]
    return pa.Array.from_buffers(pa.string(), len(texts), buffers, offset=texts.offset)
