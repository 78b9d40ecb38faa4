"""Fitting by gradient descent."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from linreg_gui import progress
from linreg_gui.model.spec import Method, ModelSpec
from linreg_gui.solvers.descent.run import Run, Status
from linreg_gui.solvers.descent.solver import descend
from linreg_gui.stats.estimators.descent.divergence import divergence
from linreg_gui.stats.estimators.descent.plan import make_plan, survey
from linreg_gui.stats.estimators.ols import MAX_EXACT_WIDTH, fit_ols_estimates, require_enough_rows
from linreg_gui.stats.inference.covariance import estimate_covariance
from linreg_gui.stats.problem import Problem, Unfittable
from linreg_gui.stats.result import Dropped, Fit, Model


class Underway(NamedTuple):
    """A descent's progress so far, in whole, so that a view can join at any time."""

    problem: Problem
    run: Run


class Diverged(Unfittable):
    """The error for a descent that diverged. It holds the run, which can still be shown."""

    def __init__(self, problem: Problem, run: Run) -> None:
        message, mends = divergence(run, problem.spec)
        super().__init__(message, *mends)
        self.problem, self.run = problem, run


def fit_by_descent(problem: Problem) -> Fit:
    """Fit by gradient descent. A run that converges gets the inference of least squares."""
    spec = problem.spec
    if spec.counts is not None and spec.method is not Method.BATCH:
        raise Unfittable(
            f"This descent takes a few cases at a time, and a row holds as many as {spec.counts} "
            "says. Batch descent takes the counts as they are.",
            ("Use batch descent", spec.replace(method=Method.BATCH)),
        )
    exact = yardstick(problem)
    run = run_descent(problem, problem.spec, exact)
    if run.status is Status.DIVERGED:
        raise Diverged(problem, run)
    fit = _from_run(problem, run, exact)
    if exact is None or run.status is not Status.CONVERGED:
        return fit
    errors = estimate_covariance(exact) if exact.df_residual else None
    model = replace(fit.model, covariance=errors, perfect=exact.model.perfect)
    return replace(fit, model=model, ols_factor=exact.factor)


def yardstick(problem: Problem) -> Fit | None:
    """Fit by the normal equation, if that is affordable, to measure a descent against."""
    require_enough_rows(problem)
    return fit_ols_estimates(problem) if problem.design.width <= MAX_EXACT_WIDTH else None


def run_descent(problem: Problem, spec: ModelSpec, exact: Fit | None) -> Run:
    """Descend on the problem with the method, settings and seed of `spec`."""
    surface, lines = survey(problem, spec, exact)
    plan = make_plan(surface, lines, spec)
    return descend(surface, plan, lines, lambda run: progress.iterate(Underway(problem, run)))


def _from_run(problem: Problem, run: Run, exact: Fit | None) -> Fit:
    scaling, theta = run.surface.scaling, run.last.theta
    rss, rank = 2 * problem.cases * run.last.cost, len(scaling.kept)
    if exact is None:
        constant = np.setdiff1d(np.arange(problem.design.width), scaling.kept)
        dropped = tuple(Dropped(int(column), ()) for column in constant)
        explained = problem.tss - rss
    else:
        dropped = exact.model.dropped
        explained = exact.explained - 2 * problem.cases * run.last.excess
    model = Model(
        problem.spec,
        problem.design,
        scaling.to_original(theta),
        scaling.to_centred(theta),
        scaling.shift,
        sigma=float(np.sqrt(rss / (problem.cases - rank))) if problem.cases > rank else np.nan,
        covariance=None,
        dropped=dropped,
    )
    return Fit(problem, model, rss, explained, rank, details=run)
