"""Ridge, the lasso and the elastic net of a Problem."""

from dataclasses import dataclass, replace

import numpy as np

from linreg_gui.model.spec import Method
from linreg_gui.solvers.penalised.path import degrees_of_freedom
from linreg_gui.stats.estimators.ols import fit_ols_estimates
from linreg_gui.stats.estimators.tuning import Tuning, grid, l1_ratio, losses, solve_at, tune
from linreg_gui.stats.problem import Problem, Unfittable
from linreg_gui.stats.result import Dropped, Fit, Model
from linreg_gui.stats.selection.folds import make_folds
from linreg_gui.words import few


@dataclass(frozen=True, eq=False)
class Penalised:
    """A penalised Fit's `details`."""

    penalty: float
    effective_df: float  # with the intercept; the Fit's rank is this, rounded
    tuning: Tuning | None  # none where the penalty was given


def fit_penalised(problem: Problem) -> Fit:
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
        sigma=float(np.sqrt(rss / (problem.n - df))) if round(df) < problem.n else np.nan,
        covariance=None,
        dropped=tuple(Dropped(int(column), ()) for column in constant),
    )
    details = Penalised(penalty, df, tuning)
    return Fit(
        problem, model, rss, problem.tss - rss, round(df), None, _remarks(model, details), details
    )


def tuning_of(fit: Fit) -> Tuning:
    """The path and its cross-validation, found now if the fit did not need them."""
    assert isinstance(fit.details, Penalised)
    return fit.details.tuning or tune(fit.problem, make_folds(fit.problem))[0]


def penalty_summary(fit: Fit) -> dict[str, object]:
    details = fit.details
    assert isinstance(details, Penalised)
    summary: dict[str, object] = {
        "penalty": details.penalty,
        "l1_ratio": l1_ratio(fit.spec),
        "chosen_by": "user" if details.tuning is None else "cross-validation",
        "effective_df": details.effective_df,
        "nonzero": _slopes_in_use(fit.model),
    }
    if (tuning := details.tuning) is not None:
        summary |= {
            "folds": tuning.folds,
            "seed": fit.spec.seed,
            "cv_rmse": float(np.sqrt(tuning.mse[tuning.best])),
            "penalty_1se": float(tuning.penalties[tuning.cautious]),
        }
    return summary


def _unpenalised(problem: Problem) -> Fit:
    if problem.design.width > problem.n:
        raise Unfittable(
            "With more coefficients than rows, a penalty of 0 leaves many equally good answers. "
            "Give a larger one, or let cross-validation choose it.",
            ("Choose it by cross-validation", problem.spec.replace(penalty=None)),
        )
    fit = fit_ols_estimates(problem)
    remark = (
        "With a penalty of 0 these are the least-squares estimates. For their standard errors and "
        "p-values, use the normal equation."
    )
    return replace(fit, factor=None, remarks=(remark,), details=Penalised(0.0, fit.rank, None))


def _slopes_in_use(model: Model) -> int:
    return int(np.count_nonzero(model.estimates[int(model.spec.formula.intercept) :]))


def _remarks(model: Model, details: Penalised) -> tuple[str, ...]:
    spec, tuning = model.spec, details.tuning
    how = "as given"
    if tuning is not None:
        how = f"chosen by {tuning.folds}-fold cross-validation with seed {spec.seed}"
    said = f"The penalty is {details.penalty:.4g}, {how}."
    slopes = model.design.width - spec.formula.intercept - len(model.dropped)
    if spec.method is not Method.RIDGE and slopes:
        others = [0] * spec.formula.intercept + [each.column for each in model.dropped]
        zeros = np.setdiff1d(np.flatnonzero(model.estimates == 0), others)
        names = few([model.design.names[column] for column in zeros[:4]], total=len(zeros))
        some = f"{len(zeros):,} of {slopes:,} slopes: {names}"
        said += f" It drops {some if len(zeros) else 'no slope'}."
    remarks = [
        f"{said} A penalty pulls estimates towards 0 on purpose, so standard errors and p-values "
        "would mislead, and none is shown."
    ]
    if tuning is not None and tuning.best == 0 and slopes:
        remarks.append("On held-out rows, the predictors did no better than a model without them.")
    return tuple(remarks)
