"""A smooth line through a cloud of any size: local straight lines, fitted to bins of the points."""

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats

_BINS = 256
_STEPS = 60
_BLOCK = 65_536


def smooth(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Fit a loess with tricube weights, passing over NaN. A few distinct x get their means."""
    xs, ys, counts = _binned(x, y)
    if len(xs) <= 4:
        return xs, ys
    total = counts.sum()
    span = 0.8 if total <= 200 else max(0.8 * (200 / total) ** 0.2, 0.2)
    # Half of the steps follow the points, and half are even, for the sake of a long thin tail.
    steps = np.linspace(0, len(xs) - 1, _STEPS // 2).astype(int)
    even = xs.searchsorted(np.linspace(xs[0], xs[-1], _STEPS // 2)).clip(max=len(xs) - 1)
    grid = xs[np.union1d(steps, even)]  # in a gap between points, a local line could go anywhere
    offsets = (xs - grid[:, None]) / (xs[-1] - xs[0])
    distances = np.abs(offsets)
    nearest = np.argsort(distances, axis=1)
    enough = (np.cumsum(counts[nearest], axis=1) < span * total).sum(axis=1).clip(3, len(xs) - 1)
    lines = np.arange(len(grid))
    bandwidth = 1.001 * distances[lines, nearest[lines, enough]]
    weights = counts * (1 - np.minimum(distances / bandwidth[:, None], 1) ** 3) ** 3
    weights /= weights.sum(axis=1, keepdims=True)
    centre = np.vecdot(weights, offsets)
    apart = offsets - centre[:, None]
    slopes = (weights * apart) @ ys / (np.vecdot(weights, apart**2) + 1e-9 * bandwidth**2)
    return grid, weights @ ys - slopes * centre


def _binned(x: Floats, y: Floats) -> tuple[Floats, Floats, Floats]:
    """Give the mean x, mean y and count of bins that hold about as many points each."""
    sample = np.sort(x[:: len(x) // 4096 + 1])
    edges = np.unique(sample[:: len(sample) // _BINS + 1])
    sums = np.zeros((3, len(edges) + 1))
    for start in range(0, len(x), _BLOCK):
        progress.check()
        across, up = x[start : start + _BLOCK], y[start : start + _BLOCK]
        known = ~np.isnan(up)
        bins = np.searchsorted(edges, across[known], "right")
        for line, values in zip(sums, (None, across[known] - edges[0], up[known]), strict=True):
            line += np.bincount(bins, values, len(line))
    counts, xs, ys = sums[:, sums[0] > 0]
    return xs / counts + edges[0], ys / counts, counts
