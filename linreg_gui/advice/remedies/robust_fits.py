"""Offering Huber's fit or the MM fit, and measuring what each would change."""

import numpy as np

from linreg_gui import progress
from linreg_gui.advice.case import Case
from linreg_gui.advice.finding import Remedy
from linreg_gui.advice.remedies.trials import Trials
from linreg_gui.advice.rivals.outliers import brief_mm
from linreg_gui.arrays import Floats
from linreg_gui.errors import LinregError
from linreg_gui.model.spec import Method
from linreg_gui.solvers.robust.huber import CUTOFF
from linreg_gui.stats.estimators.table import ESTIMATORS
from linreg_gui.stats.fit import solve
from linreg_gui.stats.result import Fit

_LABELS = {Method.MM: "Use a robust (MM) fit", Method.HUBER: "Use Huber's fit"}
_MAX_TRIED_COLUMNS = 100


def robust_remedy(case: Case, method: Method) -> Remedy | None:
    """Offer a robust method, unless it would cost the user something that they chose."""
    spec, errors = case.spec, ESTIMATORS[method].own_errors
    if not ESTIMATORS[spec.method].least_squares and spec.method is not Method.HUBER:
        return None
    if spec.method is method or spec.formula.absorbed or errors is None:
        return None
    if case.problem.design.width > _MAX_TRIED_COLUMNS or not errors.serve_for(spec):
        return None
    return Remedy(_LABELS[method], spec.replace(method=method))


def robust_estimates(trials: Trials, method: Method) -> Floats | None:
    """Fit by a robust method on the rows that the trials see. An MM fit is searched briefly."""
    before = trials.before
    if method is not Method.MM or not before.fit.testable:
        fit = _solved(trials, method)
        return None if fit is None else fit.model.estimates
    problem, factor, sigma = before.problem, before.fit.factor, before.fit.model.sigma
    x = factor.root.T @ problem.matrix.whole() * problem.root_weights
    found = brief_mm(x, before.fit.weighted_residuals / sigma)
    return before.fit.model.estimates + factor.original_root @ found.coefficients * sigma


def huber_gain(trials: Trials) -> float:
    """Find the variance of least-squares estimates over that of Huber's: σ² (E ψ′)² / E ψ²."""
    if (fit := _solved(trials, Method.HUBER)) is None:
        return 0.0
    if fit.model.sigma == 0:  # most rows lie exactly on it
        return np.inf
    limit, residuals = CUTOFF * fit.model.sigma, fit.weighted_residuals
    pulled = residuals.clip(-limit, limit)
    variance = pulled @ pulled / fit.df_residual / np.mean(np.abs(residuals) <= limit) ** 2
    return float(trials.before.fit.model.sigma**2 / variance)


def _solved(trials: Trials, method: Method) -> Fit | None:
    if trials.case.problem.design.width > _MAX_TRIED_COLUMNS:
        return None
    try:
        with progress.quietly():
            return solve(trials.problem(trials.case.spec.replace(method=method)))
    except LinregError:
        return None
