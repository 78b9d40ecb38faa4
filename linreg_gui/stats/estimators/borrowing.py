"""A long table's cross-products, read off those of a fit in memory that has all the same columns.

So unticking a predictor, or ticking it again, needs no pass over the rows.
"""

from collections.abc import Hashable
from threading import Lock
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from linreg_gui.arrays import Floats, Ints
from linreg_gui.solvers.least_squares import cross_products
from linreg_gui.solvers.matrix import Matrix
from linreg_gui.stats.problem import Problem

_MIN_ROWS = 100_000
_MAX_COLUMNS = 600


class _Summed(NamedTuple):
    y: Floats
    weights: Floats | None
    places: dict[Hashable, int]
    cross: Floats


_summed: WeakKeyDictionary[Matrix, _Summed] = WeakKeyDictionary()
_lock = Lock()


def cross_products_of(problem: Problem) -> Floats:
    matrix, y, weights = problem.matrix, problem.y, problem.weights
    if problem.n < _MIN_ROWS or matrix.width > _MAX_COLUMNS:
        return cross_products(matrix, y, weights)
    columns = _identities(matrix)
    with _lock:
        lenders = list(_summed.items())
    for other, summed in lenders:
        if (
            other.intercept == matrix.intercept
            and all(each in summed.places for each in columns)
            and _same(other.rows, matrix.rows)
            and _same(summed.y, y)
            and _same(summed.weights, weights)
        ):
            places = [*(summed.places[each] for each in columns), other.width]
            cross = summed.cross[np.ix_(places, places)]
            break
    else:
        cross = cross_products(matrix, y, weights)
    with _lock:
        _summed[matrix] = _Summed(y, weights, {each: at for at, each in enumerate(columns)}, cross)
    return cross


def _identities(matrix: Matrix) -> list[Hashable]:
    """What each column is made of. A matrix keeps its arrays alive, and they never change."""
    parts: list[list[Hashable]] = [[shift] for shift in matrix.shift.tolist()]
    for strip in matrix.strips:
        arrays = (id(strip.codes), *sorted(map(id, strip.factors)))
        for code in np.flatnonzero(strip.columns >= 0).tolist():
            parts[strip.columns[code]].append((code, arrays))
    return [tuple(each) for each in parts]


def _same(first: Floats | Ints | None, second: Floats | Ints | None) -> bool:
    if first is None or second is None:
        return first is second
    return first is second or np.array_equal(first, second)
