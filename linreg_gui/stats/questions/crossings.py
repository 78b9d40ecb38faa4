"""Where a curve that is cheap to evaluate at many points at once crosses 0."""

from collections.abc import Callable

import numpy as np

from linreg_gui.arrays import Floats

_PARTS, _ROUNDS = 24, 5


def grid_over(low: float, high: float, steps: int = 200) -> Floats:
    """Make even steps and, over a wide positive range, even ratios too."""
    grid = np.linspace(low, high, steps)
    return np.union1d(grid, np.geomspace(low, high, steps)) if 0 < 20 * low < high else grid


def crossings(curve: Callable[[Floats], Floats], grid: Floats) -> Floats:
    """Find one root in each step of an ascending grid over which the curve changes sign."""
    heights = curve(grid)
    roots = []
    for at in _changes(heights):
        x, y = grid[at : at + 2], heights[at : at + 2]
        for _ in range(_ROUNDS):
            finer = np.linspace(x[0], x[1], _PARTS + 1)
            values = np.concatenate([y[:1], curve(finer[1:-1]), y[1:]])
            if not len(places := _changes(values)):
                break
            x, y = finer[places[0] : places[0] + 2], values[places[0] : places[0] + 2]
        roots.append(x[0] + (x[1] - x[0]) * y[0] / (y[0] - y[1]))
    return np.array(roots, float)


def _changes(heights: Floats) -> list[int]:
    changes = ((heights[:-1] > 0) != (heights[1:] > 0)) & np.isfinite(np.diff(heights))
    return [int(at) for at in np.flatnonzero(changes)]
