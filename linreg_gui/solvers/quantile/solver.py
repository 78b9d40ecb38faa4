"""A quantile regression on any number of rows, by the preprocessing of Portnoy and Koenker (1997).

A fit to a sample shows that most rows lie well above the answer or well below it. Each of those
two groups is summed into one row. If none of them changes sides, the small problem's answer is
exactly that of the whole.
"""

import numpy as np

from linreg_gui.arrays import Bools, Floats
from linreg_gui.solvers.quantile.simplex import simplex
from linreg_gui.solvers.robust.dense import Dense, generator, near_quantile

_FEW_ROWS = 3000


def quantile_regression(data: Dense, quantile: float, start: Floats | None = None) -> Floats:
    """Minimise Σ count × e × (quantile − [e < 0]). The columns should be about orthonormal.

    `start` is a fit to a nearby quantile, if there is one.
    """
    size = int(data.width**0.5 * data.height ** (2 / 3))
    if data.height <= max(_FEW_ROWS, 3 * size):
        return simplex(data, quantile, near_quantile(data, quantile, 8) if start is None else start)
    if start is None:
        sample = data.sample(size, generator())
        if 2 * sample.height > data.height:
            return simplex(data, quantile, near_quantile(data, quantile, 8))
        start = quantile_regression(sample, quantile)
    residuals = data.residuals(start)
    distances = np.abs(residuals) / data.lengths
    is_near = np.zeros(data.height, bool)
    while 2 * size < data.height:
        is_near |= distances <= np.partition(distances, size)[size]
        for _ in range(3):
            found = simplex(_summed(data, residuals, is_near), quantile, start)
            crossed = (data.residuals(found) * np.sign(residuals) < 0) & ~is_near
            if not crossed.any():
                return found
            if np.count_nonzero(crossed) > size / 4:
                break
            is_near |= crossed
            start = found
        size *= 2
    return simplex(data, quantile, start)


def _summed(data: Dense, residuals: Floats, is_near: Bools) -> Dense:
    """Keep the near rows, with one more for the mean of the rest on each side."""
    near = data.take(np.flatnonzero(is_near))
    x, y, counts = [near.x], [near.y], [near.counts]
    for is_on_side in (residuals > 0, residuals < 0):
        shares = data.counts * (is_on_side & ~is_near)
        if total := shares.sum():
            x.append((data.x @ shares)[:, None] / total)
            y.append(np.array([data.y @ shares / total]))
            counts.append(np.array([total]))
    return Dense(np.hstack(x), np.concatenate(y), np.concatenate(counts))


def check_loss(residuals: Floats, quantile: float, counts: Floats) -> float:
    """Sum what a quantile regression makes least."""
    return float((residuals * (quantile - (residuals < 0))) @ counts)
