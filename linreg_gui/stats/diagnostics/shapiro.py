"""The Shapiro-Wilk test, by Royston's approximations (Applied Statistics 44, 1995)."""

import numpy as np
from numpy.polynomial.polynomial import polyval

from linreg_gui.arrays import Floats
from linreg_gui.stats.inference.distributions import normal_quantile, normal_tail

MAX_ROWS = 5000
_LAST = (0, 0.221157, -0.147981, -2.071190, 4.434685, -2.706056)
_LAST_BUT_ONE = (0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633)


def shapiro_wilk(values: Floats) -> tuple[float, float]:
    """Find W and its p-value, for 3 to MAX_ROWS values that are not all the same."""
    n, centred = len(values), np.sort(values) - values.mean()
    w = min(float((_weights(n) @ centred) ** 2 / (centred @ centred)), 1 - 1e-16)
    if n == 3:
        return w, max(float(6 / np.pi * np.arcsin(np.sqrt(w)) - 2), 0)
    y = np.log1p(-w)
    if n <= 11:
        ceiling = 0.459 * n - 2.273
        if y >= ceiling:
            return w, 0.0
        y = -np.log(ceiling - y)
        mean = polyval(n, (0.544, -0.39978, 0.025054, -6.714e-4))
        log_sd = polyval(n, (1.3822, -0.77857, 0.062767, -0.0020322))
    else:
        mean = polyval(np.log(n), (-1.5861, -0.31082, -0.083751, 0.0038915))
        log_sd = polyval(np.log(n), (-0.4803, -0.082676, 0.0030302))
    return w, float(normal_tail((y - mean) / np.exp(log_sd)))


def _weights(n: int) -> Floats:
    if n == 3:
        return np.array([-(0.5**0.5), 0, 0.5**0.5])
    scores = normal_quantile((np.arange(1, n + 1) - 0.375) / (n + 0.25))
    corrections = [polyval(n**-0.5, c) for c in ((_LAST_BUT_ONE, _LAST) if n > 5 else (_LAST,))]
    k = len(corrections)
    ends = scores[-k:] / np.linalg.norm(scores) + corrections
    middle = scores[k:-k] * np.sqrt(1 - 2 * ends @ ends) / np.linalg.norm(scores[k:-k])
    return np.concatenate([-ends[::-1], middle, ends])
