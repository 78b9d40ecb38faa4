"""Huber's robust fit of a Problem."""

from dataclasses import replace

import numpy as np

from linreg_gui.solvers.robust.huber import Huber, huber
from linreg_gui.solvers.robust.reweighting import Basis
from linreg_gui.stats.estimators.ols import fit_ols_estimates
from linreg_gui.stats.problem import Problem
from linreg_gui.stats.result import Fit


def fit_huber(problem: Problem) -> Fit:
    """Fit by Huber's M-estimator, from least squares. The model's sigma is the robust scale."""
    start = fit_ols_estimates(problem)
    matrix, model = problem.matrix, start.model
    if model.perfect:
        found = Huber(model.centred, 0.0, np.ones(problem.n), 0, True)
    else:
        basis, counts = Basis.of(start.factor), problem.counts
        found = huber(matrix, problem.y, problem.precisions, basis, model.centred, counts=counts)
        estimates = matrix.to_original(found.centred)
        model = replace(model, estimates=estimates, centred=found.centred, sigma=found.scale)
    rss = problem.sum_of_squares(problem.y - matrix.times(found.centred))
    return Fit(problem, model, rss, problem.tss - rss, start.rank, details=found)
