"""Deming regression of a Problem, with jackknife standard errors."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.model.methods import Method
from linreg_gui.solvers.deming import deming, jackknife
from linreg_gui.stats.estimators.ols import fit_ols_estimates
from linreg_gui.stats.estimators.own_errors import covariance_in, refitted
from linreg_gui.stats.problem import Problem, Unfittable
from linreg_gui.stats.result import Covariance, Fit
from linreg_gui.stats.selection.folds import Folds


@dataclass(frozen=True, eq=False)
class Deming:
    correlation: float


def fit_deming(problem: Problem) -> Fit:
    """Fit Deming's line. The model's sigma is the SD of the vertical residuals."""
    x, weights = _predictor(problem), problem.weights_or_ones
    start = fit_ols_estimates(problem)
    centred = deming(x, problem.y, problem.spec.error_ratio, weights)
    if start.rank < 2 or not np.isfinite(centred).all():
        raise _refusal(
            problem,
            "Deming regression finds no line here: the two columns do not vary together at all.",
        )
    strength = np.sqrt(start.explained / (start.explained + start.rss))
    details = Deming(float(np.sign(centred[1]) * strength))
    if start.model.perfect:
        return refitted(start, start.model.centred, 0.0, None, details)
    sigma = np.sqrt(problem.sum_of_squares(problem.y - centred[0] - centred[1] * x))
    sigma /= np.sqrt(start.df_residual)
    return refitted(start, centred, float(sigma), _covariance(start, x, weights), details)


def _covariance(start: Fit, x: Floats, weights: Floats) -> Covariance | None:
    """Leave out each case in turn. There is no covariance if the line rests on one of them."""
    problem = start.problem
    counts = np.ones(problem.n) if problem.counts is None else problem.counts
    parts = np.minimum(counts, 1)  # of a case: a row that is less than one is left out whole
    lines = jackknife(x, problem.y, problem.spec.error_ratio, weights, weights / counts * parts)
    if not np.isfinite(lines).all():
        return None
    lines -= np.average(lines, 1, counts / parts)[:, None]
    lines = start.factor.r @ lines
    covariance = (lines * counts / parts**2) @ lines.T * (1 - 1 / start.cases)
    return covariance_in(start, start.factor.root, covariance, np.empty((2, 0)), 0.0)


def deming_refits(problem: Problem, folds: Folds) -> Iterator[Floats]:
    x = _predictor(problem)
    for split in folds.splits:
        weights = problem.weights_or_ones.copy()
        weights[folds.positions(split)] = 0
        centred = deming(x, problem.y, problem.spec.error_ratio, weights)
        yield centred if np.isfinite(centred).all() else np.full(2, np.nan)


def _predictor(problem: Problem) -> Floats:
    """Give the one predictor, less its shift, and refuse any other kind of model."""
    design = problem.design
    has_levels = any(map(design.levels_of, problem.spec.formula.variables))
    if design.width != 2 or not problem.matrix.intercept or has_levels:
        raise _refusal(
            problem,
            "Deming regression compares two measurements of the same thing, so it takes one "
            "numeric predictor and an intercept.",
        )
    return problem.matrix.times(np.array([0.0, 1.0]))


def _refusal(problem: Problem, message: str) -> Unfittable:
    return Unfittable(message, ("Use least squares", problem.spec.replace(method=Method.NORMAL)))
