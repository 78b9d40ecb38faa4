"""The array types that pass between packages."""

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
