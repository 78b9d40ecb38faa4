"""The studentised range distribution, by quadrature. SciPy's takes 10 ms or more for one value."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.stats.inference.distributions import normal_tail, t_criticals

_STEP, _WIDEST = 0.025, 24.0  # of the table of ranges; beyond it, two pairs never both exceed one
_ROOT_2 = np.sqrt(2)


def range_tail(q: Floats, means: int, df: Floats) -> Floats:
    """Find the chance that the range of so many normal means, over its estimated SD, exceeds q.

    It is the range's own tail at q s, averaged over the estimate s by the trapezoid rule in log s.
    """
    known = np.isfinite(q) & (df > 0)
    tail = np.full(len(q), np.nan)
    if not known.any():
        return tail
    q, df = q[known, None], np.minimum(df[known, None], 1e8)
    sd = 1 / np.sqrt(2 * df)
    first, last = -9 * sd - 20 / df, 9 * sd + np.minimum(1.5, 25 / df)
    nodes = int(np.max((last - first) / np.minimum(sd / 1.5, 0.06))) + 2
    around = first + (last - first) * np.linspace(0, 1, nodes)
    log_s = around - np.log1p(q**2 / 2 / df) / 2  # a far tail comes from a small s

    def density(at: Floats) -> Floats:
        return np.asarray(np.exp(df * (at - np.expm1(2 * at) / 2)))

    total = np.sum(density(log_s) * _normal_range_tail(means)(q * np.exp(log_s)), axis=1)
    tail[known] = np.minimum(total / density(around).sum(axis=1), 1)
    return tail


def range_quantile(level: float, means: int, df: Floats) -> Floats:
    """Find the q below which that range stays with probability `level`, by the secant method."""
    distinct, places = np.unique(df, return_inverse=True)
    pairs = means * (means - 1) / 2
    before, q = (_ROOT_2 * t_criticals(1 - (1 - level) / c, distinct) for c in (1, pairs))

    def excess(at: Floats) -> Floats:
        return np.asarray(np.log(range_tail(at, means, distinct) / (1 - level)))

    least, earlier = before, excess(before)
    for _ in range(40):
        now = excess(q)
        if not (moving := (np.abs(now) > 1e-11) & (now != earlier)).any():
            break
        step = now * np.log(q / before) / np.where(moving, now - earlier, np.inf)
        before, earlier, q = q, now, np.maximum(q * np.exp(-step), least)
    return np.asarray(q[places])


@lru_cache(16)
def _normal_range_tail(means: int) -> Callable[[Floats], Floats]:
    """Tabulate the tail of the range of standard normals, as a multiple of one pair's tail."""
    w = np.arange(0, _WIDEST + 3.5 * _STEP, _STEP)
    z = np.arange(-7, 7.01, 0.125) + w[:, None] / 2  # the largest of them
    below = normal_tail(-z)
    share = np.minimum(normal_tail(w[:, None] - z) / below, 1 - 1e-16)
    some_far_below = -np.expm1((means - 1) * np.log1p(-share))
    largest = means * np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi) * below ** (means - 1)
    table = np.log(0.125 * np.sum(largest * some_far_below, axis=1) / _pair_tail(w))

    def tail(at: Floats) -> Floats:
        place = np.minimum(at, _WIDEST) / _STEP
        start = np.maximum(place.astype(int) - 1, 0)
        t = place - start
        a, b, c, d = (table[start + k] for k in range(4))  # the cubic through these four
        cubic = a + t * (
            b - a + (t - 1) / 2 * (c - 2 * b + a + (t - 2) / 3 * (d - 3 * (c - b) - a))
        )
        return np.asarray(np.exp(cubic) * _pair_tail(at))

    return tail


def _pair_tail(w: Floats) -> Floats:
    return 2 * normal_tail(w / _ROOT_2)
