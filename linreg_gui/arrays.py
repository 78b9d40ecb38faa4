"""The array types that pass between packages, and some ways of ranking values."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Rows = slice | Ints


class Strip(NamedTuple):
    """Columns of a design matrix, described without building them.

    A row's value is the product of `factors` at that row, or 1 if there are none. It stands in
    column `columns[codes[row]]`, and nowhere if that is -1. Without codes it is in `columns[0]`.
    """

    factors: tuple[Floats, ...]
    columns: Ints
    codes: Ints | None = None


def order_by(codes: Ints) -> Ints:
    """Sort stably by whole codes, in their narrowest type: numpy sorts 16 bits in linear time."""
    low, high = int(codes.min(initial=0)), int(codes.max(initial=0))
    narrowest = np.min_scalar_type(min(low, -high - 1) if low < 0 else high)
    return np.argsort(codes.astype(narrowest, copy=False), kind="stable")


def quantile(values: Floats, share: float, counts: Floats | None = None) -> float:
    """Find R's default quantile, as if each value were repeated as often as its count."""
    if counts is None:
        return float(np.quantile(values, share))
    order = np.argsort(values)
    ends = np.cumsum(counts[order])
    below, part = divmod(share * max(ends[-1] - 1, 0), 1)
    places = np.searchsorted(ends, [below, below + 1], "right").clip(max=len(ends) - 1)
    low, high = values[order[places]]
    return float(low + part * (high - low))


def largest(values: Floats, count: int) -> Ints:
    """Find the positions of the `count` largest values, in no order. NaN is the largest."""
    # What falls short of a sample's largest cannot be among them.
    sample = values[:: max(len(values) // (100 * count), 1)]
    near = np.flatnonzero(~(values < np.partition(sample, -count)[-count]))
    return near[np.argpartition(values[near], -count)[-count:]]
