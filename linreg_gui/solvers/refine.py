"""Winning back the digits that an ill-conditioned design costs a plain factorisation."""

from dataclasses import replace
from functools import reduce
from math import fsum
from typing import NamedTuple

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats
from linreg_gui.solvers.doubled import Pair, add, matmul, two_product
from linreg_gui.solvers.factor import Factor, LeastSquares, inverted, upper_root
from linreg_gui.solvers.matrix import BLOCK_ROWS, Matrix

_CELLS = 50_000  # in a block; the many passes over it should find it in the cache


class _Sums(NamedTuple):
    gradient: Pair  # Z'Wr, as a column
    rss: float
    explained: float
    cross: Floats  # of Z times the basis

    def plus(self, other: "_Sums") -> "_Sums":
        return _Sums(
            add(self.gradient, other.gradient),
            self.rss + other.rss,
            self.explained + other.explained,
            self.cross + other.cross,
        )


def refine(
    matrix: Matrix, y: Floats, weights: Floats | None, factor: Factor, start: Floats, mean: float
) -> LeastSquares:
    """Correct the coefficients, with the residuals and Z'Wr both in doubled precision.

    The first pass also forms Z root exactly. That should be orthonormal, so factorising it again
    and dividing the result out corrects the root, and with it the standard errors.
    """
    coefficients, basis = _exact(start), factor.root
    for _ in range(2):
        sums = _sum_exactly(matrix, y, weights, factor, coefficients, basis, mean)
        if basis.size:
            factor, basis = _polished(factor, sums.cross, matrix.shift), basis[:, :0]
        missed = factor.root.T @ sums.gradient[0][:, 0]
        coefficients = add(coefficients, _exact(factor.root @ missed))
        # A correction leaves about √inflation × 2⁻⁵³ of itself. Here the next would be rounding.
        if missed @ missed * factor.inflation < 1e-12 * sums.rss:
            break
    rss = max(sums.rss - float(missed @ missed), 0.0)
    estimates = _original_units(coefficients, matrix.shift)
    fitted = factor.effects - mean * factor.r[:, 0]  # about the mean, in the orthonormal basis
    explained = sums.explained + 2 * float(missed @ fitted)
    return LeastSquares(replace(factor, rss=rss), coefficients[0], estimates, explained)


def _sum_exactly(
    matrix: Matrix,
    y: Floats,
    weights: Floats | None,
    factor: Factor,
    coefficients: Pair,
    basis: Floats,
    mean: float,
) -> _Sums:
    # The columns of Z are scaled alike, by powers of two.
    scale = np.ldexp(1.0, np.frexp(np.linalg.norm(factor.r, axis=0))[1])
    high, low = np.vstack([coefficients[0], basis.T]), np.vstack([coefficients[1], 0 * basis.T])

    def over(span: slice) -> _Sums:
        block = matrix.exact_block(span)
        scaled = block[0] / scale[:, None], block[1] / scale[:, None]
        product = matmul((high * scale, low * scale), scaled)
        fitted, turned = (product[0][0], product[1][0]), product[0][1:]
        residuals = add(_exact(y[span]), (-fitted[0], -fitted[1]))
        w = np.ones_like(y[span]) if weights is None else weights[span]
        weighted, lost = two_product(residuals[0], w)
        lost += residuals[1] * w
        return _Sums(
            matmul(block, (weighted[:, None], lost[:, None])),
            float(weighted @ residuals[0]),
            float(w @ ((fitted[0] - mean) + fitted[1]) ** 2),
            turned * w @ turned.T,
        )

    def over_part(part: slice) -> _Sums:
        rows = min(max(_CELLS // matrix.width, BLOCK_ROWS // 4), BLOCK_ROWS)
        return reduce(_Sums.plus, map(over, matrix.spans(rows, part)))

    progress.report("Refining")
    return reduce(_Sums.plus, matrix.in_parts(over_part, heavy=True))


def _polished(factor: Factor, cross: Floats, shift: Floats) -> Factor:
    correction = inverted(upper_root(cross))
    first_line = np.array([_original_units(_exact(axis), shift)[0] for axis in factor.root.T])
    return replace(factor, root=factor.root @ correction, first_line=first_line @ correction)


def _original_units(coefficients: Pair, shift: Floats) -> Floats:
    """Undo the shift without the cancellation that a far-off origin brings to the intercept."""
    high, low = coefficients
    estimates = high.copy()
    if shift.any():
        pieces = [high[:1], low[:1], *two_product(-shift, high), -shift * low]
        estimates[0] = fsum(np.concatenate(pieces))
    return estimates


def _exact(values: Floats) -> Pair:
    return values, np.zeros_like(values)
