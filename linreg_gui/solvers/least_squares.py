"""The normal equation Z'WZ b = Z'Wy, solved by the cheapest factorisation that is accurate."""

from dataclasses import replace
from enum import Enum, auto

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.solvers.factor import (
    Factor,
    LeastSquares,
    by_cholesky,
    by_eigenvalues,
    by_householder,
    by_second_pass,
)
from linreg_gui.solvers.matrix import Matrix, require_summable
from linreg_gui.solvers.refine import refine

# Work is rows × columns². Small problems get every digit, whatever their condition.
_FREE_WORK = 3e6
_CHEAP_CELLS = 1e6  # up to here, whatever needs a QR is refined as well
_DENSE_WORK = 2e10  # above this, a scattered matrix is never built
_CROSS_PRODUCT_INFLATION = 1e3  # cross-products keep about 13 digits up to here
_PLAIN_QR_INFLATION = 1e6  # and a plain QR up to here
_SECOND_PASS_INFLATION = 1e11  # up to here, cross-products are near enough to start from


class _Route(Enum):
    CROSS_PRODUCTS = auto()
    SECOND_PASS = auto()
    HOUSEHOLDER = auto()


def cross_products(matrix: Matrix, y: Floats, weights: Floats | None) -> Floats:
    """Sum the cross-products of Z, with the centred response as a last column."""
    with np.errstate(over="ignore", invalid="ignore"):
        cross = matrix.cross(weights, [y - _mean(matrix, y, weights)])
    require_summable(cross)
    return cross


def least_squares(matrix: Matrix, y: Floats, weights: Floats | None = None) -> LeastSquares:
    """Minimise the weighted sum of squared residuals."""
    mean = _mean(matrix, y, weights)
    cross = cross_products(matrix, y, weights)
    small = matrix.height * max(matrix.width, 8) ** 2 <= _FREE_WORK
    cheap = small or matrix.height * matrix.width <= _CHEAP_CELLS
    factor, route = _factorise(matrix, y, weights, cross, small, cheap)
    centred, slopes = factor.root @ factor.effects, slice(int(matrix.intercept), None)
    centred[0] += mean
    explained = float(np.sum(factor.effects[slopes] ** 2))
    closeness = explained / max(factor.rss, np.finfo(float).tiny * (1 + explained))
    doubtful = max(factor.inflation, closeness) > _CROSS_PRODUCT_INFLATION
    if route is not _Route.HOUSEHOLDER and doubtful:
        factor, centred = _correct(matrix, y, weights, factor, centred)
        explained = float(np.sum(factor.effects[slopes] ** 2))
    factor = replace(factor, effects=factor.effects + mean * factor.r[:, 0])
    if route is not _Route.CROSS_PRODUCTS and (cheap or factor.inflation > _PLAIN_QR_INFLATION):
        return refine(matrix, y, weights, factor, centred, mean)
    return LeastSquares(factor, centred, matrix.to_original(centred), explained)


def _mean(matrix: Matrix, y: Floats, weights: Floats | None) -> float:
    return float(np.average(y, weights=weights)) if matrix.intercept else 0.0


def _factorise(
    matrix: Matrix, y: Floats, weights: Floats | None, cross: Floats, small: bool, cheap: bool
) -> tuple[Factor, _Route]:
    sparse_only = matrix.scattered and matrix.height * matrix.width**2 > _DENSE_WORK
    factor = (
        None if small else by_cholesky(cross, matrix.shift, matrix.dummies if sparse_only else None)
    )
    limit = 1e8 if sparse_only else _CROSS_PRODUCT_INFLATION
    # A spread lost in the rounding of the values themselves is for the careful route to judge.
    distinct = np.sqrt(np.diag(cross)[:-1]) >= 1e-10 * abs(matrix.shift) * np.sqrt(cross[0, 0])
    if factor is not None and matrix.noise is not None:
        distinct &= matrix.noise @ np.abs(factor.root) < 0.01
    if factor is not None and distinct.all():
        if factor.inflation <= limit:
            return factor, _Route.CROSS_PRODUCTS
        if factor.inflation <= _SECOND_PASS_INFLATION and not (cheap or matrix.scattered):
            return by_second_pass(factor, matrix, weights), _Route.SECOND_PASS
    if sparse_only:
        return by_eigenvalues(cross, matrix.shift), _Route.CROSS_PRODUCTS
    return by_householder(matrix, y - _mean(matrix, y, weights), weights), _Route.HOUSEHOLDER


def _correct(
    matrix: Matrix, y: Floats, weights: Floats | None, factor: Factor, centred: Floats
) -> tuple[Factor, Floats]:
    """Make one plain correction, which also gives a close fit its RSS without cancellation."""
    residuals = y - matrix.times(centred)
    weighted = residuals if weights is None else weights * residuals
    missed = factor.root.T @ matrix.transposed_times([weighted])[:, 0]
    rss = max(float(weighted @ residuals - missed @ missed), 0.0)
    return replace(factor, effects=factor.effects + missed, rss=rss), centred + factor.root @ missed
