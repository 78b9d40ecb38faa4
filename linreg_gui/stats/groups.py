"""Numbering the groups that a column puts rows in."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from linreg_gui.arrays import Ints, order_by
from linreg_gui.scratch import arrays as scratch

_SPARSE = 8  # whole numbers that span up to this many times the rows are counted and not sorted


def numbered(values: NDArray[Any]) -> tuple[Ints, int]:
    """Number the distinct values from 0, ascending, and count them. None may be missing."""
    low, high = values.min().item(), values.max().item()
    if high - low <= _SPARSE * len(values) and max(-low, high) < 2**53:
        codes = values.astype(np.intp)
        if values.dtype.kind != "f" or (codes == values).all():
            codes -= int(low)
            seen = np.zeros(int(high - low) + 1, bool)
            seen[codes] = True
            if seen.all():
                return codes, len(seen)
            return scratch.take(np.cumsum(seen) - 1, codes), int(np.count_nonzero(seen))
    distinct, codes = np.unique(values, return_inverse=True)
    return codes, len(distinct)


def is_nested(inner: Ints, outer: Ints) -> bool:
    """Whether all the rows of each inner group lie in one outer group."""
    if inner is outer:
        return True
    for rows in (slice(20_000), slice(None)):
        homes = np.zeros(int(inner[rows].max()) + 1, outer.dtype)
        homes[inner[rows]] = outer[rows]
        if not np.array_equal(scratch.take(homes, inner[rows]), outer[rows]):
            return False
    return True


def members(codes: Ints, count: int) -> list[Ints]:
    """List the positions that have each code from 0, ascending. A code of -1 is in no group."""
    order = order_by(codes)
    stops = np.cumsum(np.bincount(codes + 1, minlength=count + 1)).tolist()
    return [order[start:stop] for start, stop in pairwise(stops)]
