"""Tukey's bisquare loss, and the scale of residuals that it defines."""

import numpy as np

from linreg_gui.arrays import Floats

S_CUTOFF = 1.54764  # in scales: half of the rows may be outliers, and the scale is a normal SD
M_CUTOFF = 4.685061  # 95% as efficient as least squares when the errors are normal
_MAX_STEPS = 200
_LONGEST_STEP = 0.5  # in the logarithm of the scale


def closeness(residuals: Floats, cutoff: Floats | float) -> Floats:
    """Find 1 − min(1, (e / cutoff)²). The weight is its square, and the loss 1 less its cube."""
    with np.errstate(over="ignore"):
        shares = residuals / cutoff
        shares *= shares
    np.minimum(shares, 1, out=shares)
    return np.subtract(1, shares, out=shares)


def curvature(close: Floats) -> Floats:
    """Find ψ′, the derivative of a residual times its weight, from its closeness."""
    return close * (5 * close - 4)


def m_scales(
    residuals: Floats,
    counts: Floats,
    loss: float,
    guesses: Floats | None = None,
    tolerance: float = 1e-7,
) -> Floats:
    """Find, for each line of residuals, the scale at which their losses add up to `loss`.

    It is 0 if too few of them differ from 0. Newton's method leaves an error of about the square
    of `tolerance`.
    """
    if loss <= 0:
        return np.zeros(len(residuals))
    is_exact = (residuals != 0) @ counts <= loss
    if guesses is None:
        sizes, middle = np.abs(residuals), int(residuals.shape[1] * (1 - loss / counts.sum()))
        guesses = np.partition(sizes, middle)[:, middle] / 0.6745
        guesses = np.where(guesses > 0, guesses, sizes.mean(axis=1))
    scales, room = np.where(is_exact, 0, guesses), counts.sum() - loss
    moving = np.flatnonzero(scales > 0)
    for _ in range(_MAX_STEPS):
        if not len(moving):
            break
        lines = residuals if len(moving) == len(residuals) else residuals[moving]
        close = closeness(lines, S_CUTOFF * scales[moving, None])
        weights = close * close
        squares, cubes = weights @ counts, (weights * close) @ counts
        steps = (room - cubes) / np.maximum(6 * (squares - cubes), 1e-100)
        scales[moving] *= np.exp(steps.clip(-_LONGEST_STEP, _LONGEST_STEP))
        moving = moving[np.abs(steps) > tolerance]
    return scales
