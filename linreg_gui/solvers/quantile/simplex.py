"""The simplex method for a quantile regression, with the long steps of Barrodale and Roberts.

A vertex is a fit through as many rows as it has coefficients. Each step lets go of one of them,
and follows that edge past other rows for as long as the loss falls. Ties are broken as if the
response had a random nudge too small to matter, so that the walk cannot circle.
"""

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats, Ints
from linreg_gui.errors import LinregError
from linreg_gui.solvers.robust.dense import Dense, generator

_FLAT = 1e-9  # a smaller slope, or a smaller move of a row, is rounding


def simplex(data: Dense, quantile: float, start: Floats) -> Floats:
    """Walk from `start` to the best vertex. The columns should be about orthonormal.

    A direction that no row decides is left as it is in `start`.
    """
    x, counts, width = data.x, data.counts, data.width
    coefficients, residuals = start.copy(), data.residuals(start)
    nudges = generator().standard_normal(data.height)
    edges = np.eye(width)  # each line raises the fit by 1 at one held row, and at no other
    held = np.full(width, -1)
    unplaced = list(range(width))
    for _ in range(1000 * (width + 10)):
        progress.check()
        is_above = np.where(residuals == 0, nudges, residuals) > 0
        subgradients = (quantile - 1 + is_above) * counts
        subgradients[held[held >= 0]] = 0
        gains = edges @ (x @ subgradients)
        own = np.where(held >= 0, counts[held], 0)
        falls = np.maximum(gains - (1 - quantile) * own, -gains - quantile * own)
        norms = np.linalg.norm(edges, axis=1)
        if unplaced:
            edge = unplaced.pop()
        else:
            is_open = (held >= 0) & (falls > _FLAT * (own + np.abs(gains)))
            if not is_open.any():
                return _through_held(data, coefficients, edges, held)
            edge = int(np.argmax(is_open * falls / norms))
        moves = edges[edge] @ x
        moves[np.abs(moves) <= _FLAT * norms[edge] * data.lengths] = 0
        side = 1.0 if gains[edge] >= 0 else -1.0
        ahead = np.where(is_above, side, -side) * moves > 0
        if held[edge] < 0 and not ahead.any():  # level ground: the nearest row lies behind
            side, ahead = -side, moves != 0
        ahead[held[held >= 0]] = False
        if not len(rows := np.flatnonzero(ahead)):
            continue
        along = side * moves[rows]
        rises = np.abs(along) * counts[rows]
        row = rows[_stop(residuals[rows] / along, nudges[rows] / along, rises, falls[edge])]
        distance = residuals[row] / moves[row]
        nudges -= nudges[row] / moves[row] * moves
        if distance:
            coefficients += distance * edges[edge]
            residuals -= distance * moves
            residuals[np.abs(residuals) <= data.rounding] = 0
        residuals[row] = nudges[row] = 0
        pivot = edges[edge] / moves[row]
        edges -= np.outer(edges @ x[:, row], pivot)
        edges[edge], held[edge] = pivot, row
    raise LinregError("The quantile fit did not settle. Try it with fewer or simpler terms.")


def _stop(distances: Floats, nudges: Floats, rises: Floats, fall: float) -> int:
    """Find the row at which the loss stops falling, as each one passed adds its rise."""
    count = 64
    while True:
        limit = np.partition(distances, count)[count] if count < len(distances) else np.inf
        near = np.flatnonzero(distances <= limit)
        if rises[near].sum() >= fall or len(near) == len(distances):
            break
        count *= 16
    near = near[np.lexsort((nudges[near], distances[near]))]
    return int(near[np.searchsorted(np.cumsum(rises[near[:-1]]), fall)])


def _through_held(data: Dense, coefficients: Floats, edges: Floats, held: Ints) -> Floats:
    """Take out the rounding that the steps have gathered."""
    rows, edges = held[held >= 0], edges[held >= 0]
    for _ in range(2):
        coefficients = coefficients + (data.y[rows] - coefficients @ data.x[:, rows]) @ edges
    return coefficients
