"""The S-estimate: the fit whose residuals have the least bisquare scale."""

import math
from typing import NamedTuple

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats
from linreg_gui.solvers.robust.bisquare import S_CUTOFF, closeness, curvature, m_scales
from linreg_gui.solvers.robust.dense import Dense, generator, near_quantile, typical_size

SUBSETS = 500
MAX_ITERATIONS = 500
_FINALISTS = 5
_SEARCHED_ROWS = 1000  # a longer table is searched on a sample of this many
_MAX_CELLS = 3e6  # rows × columns² for each subset: beyond this, fewer are drawn
_BATCH_CELLS = 2**19
_NEAR = 0.02  # in scales: after a step this short, Newton's method takes over


class Iterated(NamedTuple):
    coefficients: Floats
    scale: float
    iterations: int
    converged: bool


def s_estimate(data: Dense, subsets: int, seed: int, tolerance: float) -> Iterated:
    """Search by the fast-S algorithm of Salibián-Barrera and Yohai (2006).

    Among many dummies, every random subset has some outlier. So the search also starts from near
    the median regression, both as it is and with far-out rows held back.
    """
    random, size = generator(seed), max(_SEARCHED_ROWS, 10 * data.width)
    searched = data.sample(size, random) if data.height > 2 * size else data
    nearness = np.minimum(typical_size(searched.lengths) / searched.lengths, 1) ** 4
    starts = _best_subsets(searched, subsets, random)
    starts += [near_quantile(searched, 0.5, 12, weights) for weights in (1.0, nearness)]
    rough = [irls(searched, start, S_CUTOFF, None, max(tolerance, 1e-3)) for start in starts]
    rough.sort(key=lambda found: found.scale)
    apart = 0.02 if searched is data else 0.5  # in scales: nearer fits end as one
    finalists = rough[:1]
    for found in rough[1:]:
        differences = [(found.coefficients - kept.coefficients) @ searched.x for kept in finalists]
        is_new = all(
            np.abs(difference).max() > 4 * apart * found.scale for difference in differences
        )
        if is_new and found.scale < (1 + apart) * rough[0].scale:
            finalists.append(found)
    ended = (irls(data, found.coefficients, S_CUTOFF, None, tolerance) for found in finalists)
    return min(ended, key=lambda found: found.scale)


def irls(
    data: Dense, start: Floats, cutoff: float, scale: float | None, tolerance: float
) -> Iterated:
    """Reweight by the bisquare until a step is under `tolerance` scales.

    With no `scale` given it is estimated anew at each step, and so made least.
    """

    def evaluate(coefficients: Floats, guess: Floats | None) -> tuple[Floats, float, Floats, float]:
        """Give the residuals, their scale, their closeness, and what is being made least."""
        residuals = data.residuals(coefficients)
        own = scale or float(m_scales(residuals[None], data.counts, _loss(data), guess)[0])
        close = closeness(residuals, cutoff * own) if own else np.zeros(0)
        cost = data.cases - (close * close * close) @ data.counts if scale else own
        return residuals, own, close, float(cost)

    coefficients, moved = start, np.inf
    residuals, own, close, cost = evaluate(start, None)
    floor = float(data.rounding.min()) / 100
    for iteration in range(MAX_ITERATIONS):
        if own == 0 or moved <= max(tolerance, floor / own):
            return Iterated(coefficients, own, iteration, True)
        weights, guess = close * close, np.array([own])
        slope = data.sums(weights * residuals)
        step = _newton_step(data.cross(curvature(close)), slope) if moved < _NEAR else None
        after = None if step is None else evaluate(coefficients + step, guess)
        if step is None or after is None or after[-1] > cost * (1 + 1e-12):
            step = data.step(weights, residuals)
            after = evaluate(coefficients + step, guess)
        moved = float(np.sqrt(abs(step @ slope) / data.cases)) / own
        coefficients, (residuals, own, close, cost) = coefficients + step, after
    return Iterated(coefficients, own, MAX_ITERATIONS, False)


def _newton_step(hessian: Floats, slope: Floats) -> Floats | None:
    """Step to the bottom of the local quadratic, if it has one."""
    hessian += 1e-12 * np.trace(hessian) * np.eye(len(hessian))
    try:
        np.linalg.cholesky(hessian)
    except np.linalg.LinAlgError:
        return None
    return np.asarray(np.linalg.solve(hessian, slope), float)


def _loss(data: Dense) -> float:
    return (data.cases - data.width) / 2


def _best_subsets(data: Dense, subsets: int, random: np.random.Generator) -> list[Floats]:
    """Fit random subsets exactly, reweight each twice, and keep those of the least scale."""
    subsets = math.ceil(subsets * min(_MAX_CELLS / data.height / data.width**2, 1))
    batch = max(_BATCH_CELLS // (data.height * data.width), 1)
    fits, scales = [], []
    for done in range(0, subsets, batch):
        progress.report("Searching for the bulk of the rows", done / subsets)
        coefficients = _exact_fits(data, min(batch, subsets - done), random)
        residuals = data.residuals(coefficients)
        scale = m_scales(residuals, data.counts, _loss(data), tolerance=np.inf)
        for tolerance in (np.inf, 0.02):
            close = closeness(residuals, S_CUTOFF * np.maximum(scale, 1e-200)[:, None])
            coefficients += data.step(close * close, residuals)
            residuals = data.residuals(coefficients)
            guesses = np.where(scale > 0, scale, data.rounding.max())
            scale = m_scales(residuals, data.counts, _loss(data), guesses, tolerance)
        fits.append(coefficients)
        scales.append(scale)
    if not fits:
        return []
    best = np.argsort(np.concatenate(scales))[: min(_FINALISTS, subsets // 20 + 1)]
    return list(np.concatenate(fits)[best])


def _exact_fits(data: Dense, count: int, random: np.random.Generator) -> Floats:
    """Pass fits through random rows, each row drawn from those that add to the ones before it.

    A subset drawn all at once would nearly always lack some rare level, and be singular.
    """
    keys = data.counts / random.exponential(size=(count, data.height))
    unit_rows, every = data.x / data.lengths, np.arange(count)
    coefficients = np.zeros((count, data.width))
    free = np.tile(np.eye(data.width), (count, 1, 1))  # directions that leave the drawn rows fitted
    for _ in range(data.width):
        progress.check()
        direction, free = free[:, 0], free[:, 1:]
        direction = direction / np.linalg.norm(direction, axis=1, keepdims=True)
        is_moved = np.abs(direction @ unit_rows) > 1e-7
        drawn = (keys * is_moved).argmax(axis=1)
        rows = data.x[:, drawn].T
        direction /= np.where(is_moved[every, drawn], (rows * direction).sum(1), np.inf)[:, None]
        coefficients += direction * (data.y[drawn] - (rows * coefficients).sum(1))[:, None]
        free = free - (free @ rows[..., None]) * direction[:, None]
    return coefficients
