"""Trying Huber's fit as a remedy."""

import numpy as np

from linreg_gui import progress
from linreg_gui.advice.remedies.trials import Trials
from linreg_gui.errors import LinregError
from linreg_gui.model.spec import Method
from linreg_gui.solvers.robust.huber import CUTOFF
from linreg_gui.stats.estimators.table import ESTIMATORS
from linreg_gui.stats.fit import solve
from linreg_gui.stats.result import Fit

HUBER_LABEL = "Use Huber's fit"
_MAX_COEFFICIENTS = 100


def try_huber(trials: Trials) -> Fit | None:
    """None where it could not stand in for the user's method, or would be slow to try."""
    case = trials.case
    if ESTIMATORS[case.spec.method].penalised or case.problem.design.width > _MAX_COEFFICIENTS:
        return None
    try:
        with progress.quietly():
            return solve(trials.problem(case.spec.replace(method=Method.HUBER)))
    except LinregError:
        return None


def huber_gain(trials: Trials) -> float:
    """The variance of least-squares estimates over that of Huber's: σ² / (E ψ² / (E ψ′)²)."""
    fit = try_huber(trials)
    if fit is None:
        return 0.0
    if fit.model.sigma == 0:  # most rows lie exactly on it
        return np.inf
    limit, residuals = CUTOFF * fit.model.sigma, fit.weighted_residuals
    pulled = residuals.clip(-limit, limit)
    variance = pulled @ pulled / fit.df_residual / np.mean(np.abs(residuals) <= limit) ** 2
    return float(trials.before.fit.model.sigma**2 / variance)
