"""Ridge, the lasso and the elastic net of a Problem."""

from dataclasses import dataclass, replace

import numpy as np

from linreg_gui.solvers.penalised.path import degrees_of_freedom
from linreg_gui.stats.estimators.ols import fit_ols_estimates
from linreg_gui.stats.estimators.tuning import Tuning, grid, l1_ratio, losses, solve_at, tune
from linreg_gui.stats.problem import Problem, Unfittable
from linreg_gui.stats.result import Dropped, Fit, Model
from linreg_gui.stats.selection.folds import make_folds


@dataclass(frozen=True, eq=False)
class Penalised:
    """A penalised Fit's `details`."""

    penalty: float
    effective_df: float  # with the intercept; the Fit's rank is this, rounded
    tuning: Tuning | None  # none where the penalty was given


def fit_penalised(problem: Problem) -> Fit:
    """Fit at the spec's penalty, or at the one that cross-validation chooses."""
    spec, matrix, tuning = problem.spec, problem.matrix, None
    if spec.penalty == 0:
        return _unpenalised(problem)
    if spec.penalty is None:
        tuning, found, solution = tune(problem, make_folds(problem))
        penalty = float(tuning.penalties[tuning.best])
    else:
        found, penalty = losses(problem, None), spec.penalty
        solution = solve_at(problem, found.whole, grid(problem, found), penalty)
    df = matrix.intercept + degrees_of_freedom(
        found.whole, solution, penalty * (1 - l1_ratio(spec))
    )
    centred = found.centred(found.whole, solution)
    rss = problem.sum_of_squares(problem.y - matrix.times(centred))
    constant = np.setdiff1d(np.arange(int(matrix.intercept), matrix.width), found.scaling.columns)
    model = Model(
        spec,
        problem.design,
        matrix.to_original(centred),
        centred,
        matrix.shift,
        sigma=float(np.sqrt(rss / (problem.cases - df))) if round(df) < problem.cases else np.nan,
        covariance=None,
        dropped=tuple(Dropped(int(column), ()) for column in constant),
    )
    details = Penalised(penalty, df, tuning)
    return Fit(problem, model, rss, problem.tss - rss, round(df), details=details)


def tuning_of(fit: Fit) -> Tuning:
    """Give the path and its cross-validation, finding them if the fit did not need them."""
    return fit.details_as(Penalised).tuning or tune(fit.problem, make_folds(fit.problem))[0]


def _unpenalised(problem: Problem) -> Fit:
    if problem.design.width > problem.n:
        raise Unfittable(
            "With more coefficients than rows, a penalty of 0 leaves many equally good answers. "
            "Give a larger one, or let cross-validation choose it.",
            ("Choose it by cross-validation", problem.spec.replace(penalty=None)),
        )
    fit = fit_ols_estimates(problem)
    return replace(fit, ols_factor=None, details=Penalised(0.0, fit.rank, None))
