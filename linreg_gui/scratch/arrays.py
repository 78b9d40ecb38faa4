"""Long arrays, which go to a scratch file when memory is short.

Such an array is `Mapped`, and whatever numpy computes from it is placed by the same rule. So code
that makes its long arrays with `empty` and `full` serves a table of any size.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from linreg_gui import progress
from linreg_gui.memory import spare_memory

MIN_SIZE = 1 << 17  # entries; a shorter array always stays in memory
_BLOCK = 1 << 18
_WORKING_VECTORS = 12  # that a fit and its checks may hold at once


def lacks_room(length: int, count: int = 1) -> bool:
    """Say whether `count` vectors of this length would leave too little memory to work on them."""
    return length >= MIN_SIZE and 8 * length * (count + _WORKING_VECTORS) > spare_memory()


def empty(shape: int | tuple[int, ...], dtype: DTypeLike = float, among: int = 1) -> NDArray[Any]:
    """Make an array. It may be one `among` several that are made before any is filled."""
    sides = (shape,) if isinstance(shape, int | np.integer) else shape
    size, length = math.prod(sides), max(sides, default=1)
    if not size or not lacks_room(length, among * size // length) or np.dtype(dtype).hasobject:
        return np.empty(shape, dtype)
    from linreg_gui.scratch.files import mapped, scratch_file

    with scratch_file(size * np.dtype(dtype).itemsize) as file:
        return np.frombuffer(mapped(file), dtype).reshape(shape).view(Mapped)


def full(shape: int | tuple[int, ...], value: float, dtype: DTypeLike = float) -> NDArray[Any]:
    out = empty(shape, dtype)
    out.fill(value)
    return out


def arange(length: int) -> NDArray[Any]:
    return by_blocks(lambda span: np.arange(span.start, span.stop), length)


def take(values: NDArray[Any], places: NDArray[Any]) -> NDArray[Any]:
    """Compute `values[places]`, where the places are many and the values may be few."""
    return by_blocks(lambda span: _plain(values)[_plain(places)[span]], len(places))


def by_blocks(compute: Callable[[slice], NDArray[Any]], length: int) -> NDArray[Any]:
    """Join what is computed for each span of the rows, or for all at once if there is room."""
    if not lacks_room(length):
        return compute(slice(0, length))
    sample = compute(slice(0, 1))
    out = empty((length, *sample.shape[1:]), sample.dtype)
    for span in spans(length):
        out[span] = compute(span)
    return out


def summed(compute: Callable[[slice], Any], length: int) -> Any:
    """Add up what is computed for each span of the rows."""
    return sum(map(compute, spans(length)))


def joined(parts: Iterable[NDArray[Any]], length: int) -> NDArray[Any]:
    """Join runs of numbers as they come, so that only the result is ever whole."""
    out, end = empty(length), 0
    for part in parts:
        progress.check()
        out[end : end + len(part)] = part
        end += len(part)
    return out[:end]


def spans(length: int, least: int = 0) -> Iterator[slice]:
    size = max(_BLOCK, least)
    for start in range(0, length, size):
        progress.check()
        yield slice(start, min(start + size, length))


def kept(values: NDArray[Any]) -> NDArray[Any]:
    """Move an array out of memory, if memory is short."""
    if isinstance(values, Mapped) or not lacks_room(max(values.shape, default=1)):
        return values
    out = empty(values.shape, values.dtype)
    out[...] = values
    return out


def marked(values: NDArray[Any]) -> NDArray[Any]:
    """Have what is computed from an array go to scratch files, if memory is short."""
    return values.view(Mapped) if lacks_room(len(values)) else values


class Mapped(np.ndarray[Any, Any]):
    """An array in a scratch file. Short parts of it and short results are plain arrays."""

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **how: Any) -> Any:
        given, inputs, how = how.get("out"), _plain(inputs), _plain(how)
        if given is None and method == "__call__" and not ufunc.signature and "where" not in how:
            shape = np.broadcast_shapes(*map(np.shape, inputs))
            samples = ufunc(*(x[:0] if np.ndim(x) == len(shape) else x for x in inputs), **how)
            samples = samples if ufunc.nout > 1 else (samples,)
            given = tuple(empty(shape, sample.dtype) for sample in samples)
        if given is None:
            return _placed(getattr(ufunc, method)(*inputs, **how))
        getattr(ufunc, method)(*inputs, **how | {"out": _plain(given)})
        return given if len(given) > 1 else given[0]

    def __array_function__(self, function: Any, types: Any, args: Any, how: Any) -> Any:
        if function in _IN_SCRATCH and (found := _IN_SCRATCH[function](*args, **how)) is not None:
            return found
        if function in _BUILT_ON_UFUNCS:
            return _placed(super().__array_function__(function, types, args, how))
        result = function(*_plain(args), **_plain(how))
        return _placed(result) if how.get("out") is None else how["out"]

    def __getitem__(self, key: Any) -> Any:
        values = _plain(self)
        if isinstance(key, np.ndarray) and key.ndim == 1:
            return take(values, _flatnonzero(key) if key.dtype == bool else key)
        part = values[_plain(key)]
        is_long = isinstance(part, np.ndarray) and part.size >= MIN_SIZE
        return part.view(Mapped) if is_long else part

    def astype(self, dtype: Any, *args: Any, copy: bool = True, **how: Any) -> Any:  # type: ignore[override]
        if not copy and self.dtype == dtype:
            return self
        if np.dtype(dtype).kind not in "biuf":
            return _plain(self).astype(dtype, *args, **how)
        out = empty(self.shape, dtype)
        np.copyto(_plain(out), _plain(self), "unsafe")
        return out

    def copy(self, order: Any = "C") -> Any:
        return self.astype(self.dtype)

    def flatten(self, order: Any = "C") -> Any:
        return self.copy().reshape(-1)


def _plain(value: Any) -> Any:
    """View each mapped array among a function's arguments as an ordinary one."""
    if type(value) in (tuple, list):
        return type(value)(map(_plain, value))
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    return value.view(np.ndarray) if isinstance(value, Mapped) else value


def _placed(result: Any) -> Any:
    """Move a function's long results out of memory, and mark those that are views."""
    if type(result) in (tuple, list):
        return type(result)(map(_placed, result))
    if not isinstance(result, np.ndarray) or result.size < MIN_SIZE:
        return _plain(result)
    return kept(result) if result.base is None else result.view(Mapped)


def _where(*parts: Any) -> NDArray[Any] | None:
    if len(parts) < 3:
        return None
    whole = np.broadcast_arrays(*_plain(parts))

    def compute(span: slice) -> NDArray[Any]:
        pairs = zip(parts, whole, strict=True)
        return np.where(*(wide[span] if np.ndim(part) else part for part, wide in pairs))

    return by_blocks(compute, len(whole[0]))


def _elementwise(function: Any, values: NDArray[Any], *args: Any, **how: Any) -> NDArray[Any]:
    args, how = _plain(args), _plain(how)
    return by_blocks(lambda span: function(_plain(values)[span], *args, **how), len(values))


def _flatnonzero(values: NDArray[Any]) -> NDArray[Any]:
    values = _plain(values).reshape(-1)
    out, end = empty(int(np.count_nonzero(values)), np.intp), 0
    for span in spans(len(values)):
        found = np.flatnonzero(values[span])
        out[end : end + len(found)] = found + span.start
        end += len(found)
    return out


def _concatenate(parts: Any, axis: int | None = 0, **how: Any) -> NDArray[Any] | None:
    parts = [np.asarray(part) for part in parts]
    if how or axis != 0:
        return None
    out = empty((sum(map(len, parts)), *parts[0].shape[1:]), np.result_type(*parts))
    np.concatenate(parts, out=_plain(out))
    return out


def _bincount(codes: NDArray[Any], weights: Any = None, minlength: int = 0) -> NDArray[Any]:
    """Count by blocks, as numpy would first copy all the codes to a wider type."""
    size = max(minlength, int(codes.max()) + 1)
    total = np.zeros(size, np.intp if weights is None else float)
    for span in spans(len(codes), 4 * size):
        some = None if weights is None else _plain(weights)[span]
        total += np.bincount(_plain(codes)[span], some, size)
    return total


# These would make their result, or a copy of their argument, in memory. None declines a call.
_IN_SCRATCH: dict[Any, Callable[..., NDArray[Any] | None]] = {
    np.where: _where,
    np.flatnonzero: _flatnonzero,
    np.concatenate: _concatenate,
    np.bincount: _bincount,
    **{each: partial(_elementwise, each) for each in (np.interp, np.isin, np.nan_to_num)},
}
# These work through the methods above, when given the mapped array itself.
_BUILT_ON_UFUNCS = {
    *(np.append, np.average, np.clip, np.diff, np.median, np.partition, np.quantile, np.round),
    *(np.sort, np.stack, np.std, np.unique, np.var, np.vstack),
}
