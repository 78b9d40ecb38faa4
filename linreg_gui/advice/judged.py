"""The least-squares fit by which the checks judge a fit of any method."""

from __future__ import annotations

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Ints
from linreg_gui.errors import LinregError
from linreg_gui.model.spec import Method
from linreg_gui.solvers.robust.mm import MM
from linreg_gui.stats.counts import repeated
from linreg_gui.stats.estimators.ar1 import Autoregressive
from linreg_gui.stats.estimators.ols import fit_ols_estimates
from linreg_gui.stats.preparation import prepare
from linreg_gui.stats.problem import Problem
from linreg_gui.stats.result import Fit
from linreg_gui.stats.sample import LeftOut

_MAX_COEFFICIENTS = 3000
_MAX_WORK = 1e11  # rows × columns², a few seconds


class Unjudgeable(LinregError):
    """There is no least-squares fit to check."""


def judged(fit: Fit) -> Fit:
    """Fit the same model by least squares with a row for each case, as the checks need."""
    if len(set_aside(fit)):
        return fit.memo(_bulk_fit)
    return by_least_squares(fit) if fit.problem.counts is None else fit.memo(_repeated_fit)


def set_aside(fit: Fit) -> Ints:
    """List the rows that an MM fit all but ignores, and that the checks therefore leave out."""
    if not isinstance(fit.details, MM):
        return np.empty(0, int)
    return fit.problem.sample.rows[fit.details.set_aside]


def _bulk_fit(fit: Fit) -> Fit:
    whole, outliers = fit.problem, LeftOut("set aside by the MM fit", set_aside(fit))
    try:
        with progress.quietly():
            problem = prepare(whole.dataset, whole.spec, (*whole.omitted, outliers))
            return fit_ols_estimates(repeated(problem))
    except LinregError as error:
        raise Unjudgeable(f"The rows that the MM fit keeps cannot be checked. {error}") from error


def by_least_squares(fit: Fit) -> Fit:
    """Return the least-squares fit of the same problem: under AR(1), of its transformed rows."""
    if isinstance(fit.details, Autoregressive):
        return fit.details.transformed
    return fit if fit.spec.method is Method.NORMAL else fit.memo(_least_squares_fit)


def _repeated_fit(fit: Fit) -> Fit:
    problem = repeated(fit.problem)
    if fit.spec.method is not Method.NORMAL:
        _require_judgeable(fit.problem)
    with progress.quietly():
        return fit_ols_estimates(problem)


def _least_squares_fit(fit: Fit) -> Fit:
    _require_judgeable(fit.problem)
    with progress.quietly():
        return fit_ols_estimates(fit.problem)


def _require_judgeable(problem: Problem) -> None:
    width, n = problem.design.width, problem.n
    if width > n:
        raise Unjudgeable(
            f"The checks need more rows than coefficients, and here are {n:,} for {width:,}."
        )
    if width > _MAX_COEFFICIENTS or (n * width**2 > _MAX_WORK and not problem.matrix.scattered):
        raise Unjudgeable(
            f"The checks need the exact fit, which is too slow with {width:,} coefficients."
        )
