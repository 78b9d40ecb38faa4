"""Minimising Loss + L (R ‖b‖₁ + (1 − R) ‖b‖₂² / 2) along a falling sequence of penalties L."""

from collections.abc import Iterator

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats, Ints
from linreg_gui.solvers.penalised.loss import Loss

_BATCH = 8  # penalties at a time, between which a caller may stop
_GRID = 80
_MAX_ROUNDS = 2000
_NOISE = 1e-14  # of an eigenvalue, relative to the largest


def path(loss: Loss, penalties: Floats, l1_ratio: float) -> Iterator[Floats]:
    """Yield the solutions for the penalties in batches, each started from the one before."""
    if l1_ratio == 0:
        yield _ridge_path(loss, penalties)
        return
    coefficients, pull = np.zeros(len(loss.pull)), loss.pull
    for first in range(0, len(penalties), _BATCH):
        batch = []
        for penalty in penalties[first : first + _BATCH]:
            l1, l2 = penalty * l1_ratio, penalty * (1 - l1_ratio)
            coefficients, pull = _minimise(loss, coefficients.copy(), pull, l1, l2)
            batch.append(coefficients)
        yield np.array(batch)


def _minimise(loss: Loss, b: Floats, pull: Floats, l1: float, l2: float) -> tuple[Floats, Floats]:
    """Minimise by an active set: once the signs are right, a linear system gives the rest.

    `pull` is minus the gradient of the loss at b. It is returned again for the new b.
    """
    slack = 1e-9 * l1 + 1e-14 * np.abs(loss.pull).max(initial=0)
    for _ in range(_MAX_ROUNDS):
        progress.check()
        signs = np.sign(np.where(b != 0, b, pull))
        slope = pull - l2 * b - l1 * signs
        held = np.flatnonzero(b)
        entering = np.flatnonzero((b == 0) & (np.abs(pull) > l1 + slack))
        floor = slack + 1e-15 * np.abs(b) @ (1 + np.abs(loss.centre[:-1]))
        if not len(entering) and not (np.abs(slope[held]) > floor).any():
            break
        # Letting all in at once would mostly add columns that have to leave again.
        entering = entering[np.argsort(-np.abs(pull[entering]))[: 4 + len(held) // 4]]
        active = np.concatenate([held, entering])
        moved = _descend(loss, active, b[active], signs[active], slope[active], l2)
        gain = slope[active] @ (moved - b[active])
        b[active] = moved
        pull = loss.pull - loss.times(active, moved)
        if gain <= 1e-22 * abs(loss.pull @ b) and np.array_equal(np.flatnonzero(b), held):
            break  # all that is left is rounding
    return b, pull


def _descend(
    loss: Loss, active: Ints, b: Floats, signs: Floats, slope: Floats, l2: float
) -> Floats:
    """Newton steps, each going on without the coefficients that the last brought to 0."""
    free = np.arange(len(active))
    while len(free):
        progress.check()
        step = loss.solve(active[free], l2, slope)
        crossing = np.flatnonzero((b[free] + step) * signs[free] < 0)
        if not len(crossing):
            b[free] += step
            break
        reach = -b[free[crossing]] / step[crossing]
        first = reach.min()
        stopped = crossing[reach <= first * (1 + 1e-12)]
        move, after = first * step, (1 - first) * slope
        if len(stopped) < len(crossing):  # try stopping them all at once, and keep the better
            clipped = step.copy()
            clipped[crossing] = -b[free[crossing]]
            left = slope - loss.times(active[free], clipped)[active[free]] - l2 * clipped
            if (slope + left) @ clipped > (slope + after) @ move:
                move, after, stopped = clipped, left, crossing
        b[free] += move
        b[free[stopped]] = 0
        free, slope = np.delete(free, stopped), np.delete(after, stopped)
    return b


def _ridge_path(loss: Loss, penalties: Floats) -> Floats:
    """Solve ridge at every penalty from one eigendecomposition."""
    progress.check()
    values, vectors = np.linalg.eigh(loss.gram(np.arange(len(loss.pull))))
    kept = values > _NOISE * values.max(initial=0)
    along = (loss.pull @ vectors) * kept / (np.where(kept, values, 1) + penalties[:, None])
    solutions: Floats = along @ vectors.T
    return solutions


def degrees_of_freedom(loss: Loss, coefficients: Floats, l2: float) -> float:
    """The trace of the hat matrix on the columns in use: for the lasso, their rank."""
    values = loss.eigenvalues(np.flatnonzero(coefficients))
    values = values[values > 100 * _NOISE * values.max(initial=0)]
    return float(np.sum(values / (values + l2)))


def penalty_grid(loss: Loss, l1_ratio: float, wide: bool) -> Floats:
    """List penalties from one that shrinks nearly all to 0 to one that hardly matters."""
    if l1_ratio == 0:
        largest = loss.eigenvalues(np.arange(len(loss.pull))).max(initial=1)
        return np.geomspace(100 * largest, (1e-6 if wide else 1e-7) * largest, _GRID)
    depth, strongest = 1e-3 if wide else 1e-5, np.abs(loss.pull).max(initial=0) or 1
    top = strongest / max(l1_ratio, 1e-3)
    # The L1 part is in the response's units and the L2 part has none, so either may fade last.
    bottom = min(depth * top, 10 * depth / (1 - l1_ratio) if l1_ratio < 1 else np.inf)
    return np.geomspace(top, bottom, _GRID)
