"""Deming's line, for an x and a y that both have errors."""

import numpy as np

from linreg_gui.arrays import Floats


def deming(x: Floats, y: Floats, ratio: float, weights: Floats) -> Floats:
    """Find the intercept and the slope. `ratio` is the variance of y's error over that of x's.

    They are not finite if the line is upright, or if no direction is better than another.
    """
    return _without(x, y, ratio, weights, np.zeros(1), slice(1))[:, 0]


def jackknife(x: Floats, y: Floats, ratio: float, weights: Floats, removed: Floats) -> Floats:
    """Fit the line without `removed` of each row's weight in turn: intercepts, then slopes."""
    return _without(x, y, ratio, weights, removed, slice(None))


def _without(
    x: Floats, y: Floats, ratio: float, weights: Floats, removed: Floats, rows: slice
) -> Floats:
    total = weights.sum()
    mean_x, mean_y = weights @ x / total, weights @ y / total
    x, y = x - mean_x, y - mean_y
    with np.errstate(divide="ignore", invalid="ignore"):
        odds = removed / (total - removed)
        xx, yy, xy = (
            weights @ products - total * odds * products[rows] for products in (x * x, y * y, x * y)
        )
        xy[np.abs(xy) <= 1e-14 * np.sqrt((weights @ x**2) * (weights @ y**2))] = 0
        difference = yy - ratio * xx
        root = np.hypot(difference, 2 * np.sqrt(ratio) * xy)
        # Each form is the other's equal, and is used where it has no cancellation.
        slopes = np.where(
            difference > 0, (difference + root) / (2 * xy), 2 * ratio * xy / (root - difference)
        )
        return np.stack([mean_y - odds * y[rows] - slopes * (mean_x - odds * x[rows]), slopes])
