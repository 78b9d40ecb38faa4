"""Winning back the digits that an ill-conditioned design costs a plain factorisation."""

from dataclasses import replace
from math import fsum

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats
from linreg_gui.solvers.doubled import Pair, add, matmul, two_product
from linreg_gui.solvers.factor import Factor, back_substitute, upper_root
from linreg_gui.solvers.matrix import Matrix

_ROWS = 1024


def polish_root(matrix: Matrix, weights: Floats | None, factor: Factor) -> Factor:
    """Z root should be orthonormal. Form it exactly, factor it again, and divide that out."""
    cross = np.zeros((factor.rank, factor.rank))
    for span in matrix.spans(_ROWS):
        progress.report("Refining", span.start / matrix.height)
        turned = _combine(factor, _exact(factor.root.T), matrix.exact_block(span))[0]
        cross += (turned if weights is None else turned * weights[span]) @ turned.T
    correction = back_substitute(upper_root(cross), np.eye(factor.rank))
    first_line = np.array([original_units(_exact(each), matrix.shift)[0] for each in factor.root.T])
    return replace(factor, root=factor.root @ correction, first_line=first_line @ correction)


def refine(
    matrix: Matrix, y: Floats, weights: Floats | None, factor: Factor, start: Floats, mean: float
) -> tuple[Pair, float, float]:
    """Two corrections, with the residuals and Z'Wr both in doubled precision.

    Returns the coefficients, the residual sum of squares and the sum explained about `mean`.
    """
    coefficients = _exact(start[None, :])
    for _ in range(2):
        gradient, rss, explained = _exact(np.zeros((matrix.width, 1))), 0.0, 0.0
        for span in matrix.spans(_ROWS):
            progress.report("Refining", span.start / matrix.height)
            block = matrix.exact_block(span)
            fitted = _combine(factor, coefficients, block)
            residuals = add(_exact(y[None, span]), (-fitted[0], -fitted[1]))
            w = np.ones_like(residuals[0]) if weights is None else weights[None, span]
            high, low = two_product(residuals[0], w)
            gradient = add(gradient, matmul(block, (high.T, (low + residuals[1] * w).T)))
            rss += float(np.sum(high * residuals[0]))
            explained += float(np.sum(w * ((fitted[0] - mean) + fitted[1]) ** 2))
        step = factor.root @ (factor.root.T @ gradient[0])
        coefficients = add(coefficients, _exact(step.T))
    return (coefficients[0][0], coefficients[1][0]), rss, explained


def original_units(coefficients: Pair, shift: Floats) -> Floats:
    """Undo the shift without the cancellation that a far-off origin brings to the intercept."""
    high, low = coefficients
    estimates = high.copy()
    if shift.any():
        pieces = [high[:1], low[:1], *two_product(-shift, high), -shift * low]
        estimates[0] = fsum(np.concatenate(pieces))
    return estimates


def _exact(values: Floats) -> Pair:
    return values, np.zeros_like(values)


def _combine(factor: Factor, coefficients: Pair, block: Pair) -> Pair:
    """coefficients @ block, with the columns of Z scaled alike by powers of two."""
    scale = np.ldexp(1.0, np.frexp(np.linalg.norm(factor.r, axis=0))[1])
    return matmul(
        (coefficients[0] * scale, coefficients[1] * scale),
        (block[0] / scale[:, None], block[1] / scale[:, None]),
    )
