"""The normal equation Z'WZ b = Z'Wy, solved by the cheapest factorisation that is accurate."""

from dataclasses import replace

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.solvers.factor import (
    Factor,
    LeastSquares,
    by_cholesky,
    by_eigenvalues,
    by_householder,
)
from linreg_gui.solvers.matrix import Matrix, require_summable
from linreg_gui.solvers.refine import refine

# Work is rows × columns². Small problems get every digit, whatever their condition.
_FREE_WORK = 3e6
_CHEAP_CELLS = 1e6  # up to here, whatever needs a QR is refined as well
_DENSE_WORK = 2e10  # above this, a scattered matrix is never built
_CROSS_PRODUCT_INFLATION = 1e3  # cross-products keep about 13 digits up to here
_PLAIN_QR_INFLATION = 1e6  # and a plain QR up to here


def least_squares(matrix: Matrix, y: Floats, weights: Floats | None = None) -> LeastSquares:
    mean = float(np.average(y, weights=weights)) if matrix.intercept else 0.0
    small = matrix.height * max(matrix.width, 8) ** 2 <= _FREE_WORK
    factor, from_rows = _factorise(matrix, y - mean, weights, small)
    centred = factor.root @ factor.effects
    explained = float(np.sum(factor.effects[int(matrix.intercept) :] ** 2))
    if matrix.intercept:
        centred[0] += mean
        factor = replace(factor, effects=factor.effects + mean * factor.r[:, 0])
    cheap = small or matrix.height * matrix.width <= _CHEAP_CELLS
    if from_rows and (cheap or factor.inflation > _PLAIN_QR_INFLATION):
        return refine(matrix, y, weights, factor, centred, mean)
    closeness = explained / max(factor.rss, np.finfo(float).tiny * (1 + explained))
    if not from_rows and max(factor.inflation, closeness) > _CROSS_PRODUCT_INFLATION:
        factor, centred = _correct(matrix, y, weights, factor, centred)
    return LeastSquares(factor, centred, matrix.to_original(centred), explained)


def _factorise(
    matrix: Matrix, y: Floats, weights: Floats | None, small: bool
) -> tuple[Factor, bool]:
    """The factor, and whether it came from the rows and not from their cross-products."""
    with np.errstate(over="ignore", invalid="ignore"):
        cross = matrix.cross(weights, [y])
    require_summable(cross)
    sparse_only = matrix.scattered and matrix.height * matrix.width**2 > _DENSE_WORK
    factor = None if small else by_cholesky(cross, matrix.shift)
    limit = 1e8 if sparse_only else _CROSS_PRODUCT_INFLATION
    # A spread lost in the rounding of the values themselves is for the careful route to judge.
    distinct = np.sqrt(np.diag(cross)[:-1] / cross[0, 0].clip(1e-300)) >= 1e-10 * abs(matrix.shift)
    if factor is not None and factor.inflation <= limit and distinct.all():
        return factor, False
    if sparse_only:
        return by_eigenvalues(cross, matrix.shift), False
    return by_householder(matrix, y, weights), True


def _correct(
    matrix: Matrix, y: Floats, weights: Floats | None, factor: Factor, centred: Floats
) -> tuple[Factor, Floats]:
    """One plain correction, which also gives a close fit its residual sum without cancellation."""
    residuals = y - matrix.times(centred)
    weighted = residuals if weights is None else weights * residuals
    missed = factor.root.T @ matrix.transposed_times([weighted])[:, 0]
    rss = max(float(weighted @ residuals - missed @ missed), 0.0)
    return replace(factor, rss=rss), centred + factor.root @ missed
