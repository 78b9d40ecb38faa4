"""The least-squares fit of a Problem."""

import numpy as np

from linreg_gui import progress
from linreg_gui.errors import LinregError
from linreg_gui.model.formula.edits import without_term
from linreg_gui.model.spec import Method, ModelSpec
from linreg_gui.solvers.factor import Factor
from linreg_gui.solvers.least_squares import least_squares
from linreg_gui.stats.inference.covariance import estimate_covariance
from linreg_gui.stats.prediction.levels import Levels
from linreg_gui.stats.preparation import absorbing_term
from linreg_gui.stats.problem import Problem, Unfittable
from linreg_gui.stats.result import Dropped, Fit, Model

MAX_TO_FACTOR = 2500  # columns, where the method itself made no least-squares factor

MAX_EXACT_WIDTH = 10_000  # the factor grows with the square of this, and its time with the cube


def fit_ols(problem: Problem) -> Fit:
    """Fit by least squares and attach the chosen covariance."""
    fit = fit_ols_estimates(problem)
    return fit.with_covariance(estimate_covariance(fit) if fit.df_residual else None)


def fit_ols_estimates(problem: Problem) -> Fit:
    """Fit by least squares, whichever method the spec names, with no standard errors."""
    require_enough_rows(problem)
    _require_affordable(problem)
    progress.report("Fitting")
    solved = least_squares(problem.matrix, problem.target, problem.weights)
    factor, rank = solved.factor, solved.factor.rank + problem.absorbed_rank
    df, explained = problem.cases - rank, solved.explained
    if factor.rank == 0:
        raise LinregError("Every predictor is 0 in the rows used, and there is no intercept.")
    rounding = 1e-29 * (factor.effects @ factor.effects) + 1e-25 * solved.explained
    if problem.absorbed is not None:
        explained = max(problem.tss - solved.rss, 0)
        rounding += 1e-19 * problem.absorbed.within_tss + 1e-25 * explained
    model = Model(
        problem.spec,
        problem.design,
        solved.estimates,
        solved.centred,
        problem.matrix.shift,
        sigma=float(np.sqrt(solved.rss / df)) if df else np.nan,
        covariance=None,
        dropped=_dropped(factor, problem.matrix.intercept),
        perfect=bool(df == 0 or solved.rss <= rounding),
        levels=_levels(problem),
    )
    return Fit(problem, model, solved.rss, explained, rank, factor)


def _levels(problem: Problem) -> Levels | None:
    if (absorbed := problem.absorbed) is None:
        return None
    seen = {}
    for effect, (codes, size) in absorbed.groupings.items():
        examples = np.empty(size, np.intp)
        examples[codes] = problem.sample.rows
        seen[effect] = problem.evaluator.column(effect).at(examples)
    return Levels(seen, absorbed.effects)


def require_enough_rows(problem: Problem) -> None:
    width, spec = problem.design.width, problem.spec
    if width > problem.n:
        raise _too_wide(
            problem,
            f"This model has {width:,} coefficients and only {problem.n:,} rows to find them from, "
            "so many different answers would fit perfectly. Use fewer predictors, or a penalised "
            "method (ridge or lasso), which prefers small coefficients.",
            ("Use ridge", spec.replace(method=Method.RIDGE)),
            ("Use the lasso", spec.replace(method=Method.LASSO)),
        )


def _require_affordable(problem: Problem) -> None:
    if problem.design.width > MAX_EXACT_WIDTH:
        raise _too_wide(
            problem,
            f"With {problem.design.width:,} coefficients the normal equation would take too much "
            f"time and memory; its limit is {MAX_EXACT_WIDTH:,}. Use gradient descent "
            "(the batch method).",
            ("Use gradient descent", problem.spec.replace(method=Method.BATCH)),
        )


def _too_wide(problem: Problem, message: str, *ways_out: tuple[str, ModelSpec]) -> Unfittable:
    """Build the refusal, naming any term that takes most of the width, as IDs often do."""
    widest, spec = max(problem.design.terms, key=lambda term: len(term.columns)), problem.spec
    if len(widest.columns) < max(problem.design.width / 2, 3):
        return Unfittable(message, *ways_out)
    without = spec.with_formula(without_term(spec.formula, widest.term))
    blame = f" {widest.name} alone takes {len(widest.columns):,} of them."
    first, _, rest = message.partition(". ")
    ways_out = (f"Leave out {widest.name}", without), *ways_out
    if absorbing := absorbing_term(spec, problem.evaluator, problem.sample, widest.term):
        blame += " Absorbing it allows for its levels without a coefficient for each."
        ways_out = *absorbing, *ways_out
    return Unfittable(f"{first}.{blame} {rest}", *ways_out)


def _dropped(factor: Factor, intercept: bool) -> tuple[Dropped, ...]:
    spreads = np.linalg.norm(factor.r[int(intercept) :], axis=0)
    dropped = []
    for column, relation in zip(factor.redundant, factor.relations().T, strict=True):
        shares = np.abs(relation) * spreads
        varies = spreads[column] > 1e-9 * np.linalg.norm(factor.r[:, column])
        others = np.flatnonzero((shares > 1e-6 * spreads[column]) & varies)
        dropped.append(Dropped(int(column), tuple(int(k) for k in others if k != column)))
    return tuple(dropped)


def least_squares_factor(fit: Fit) -> Factor | None:
    """Return the design's triangular factor, whatever the method. None if it is too wide."""
    return fit.factor if fit.is_least_squares else fit.memo(_factor_afresh)


def _factor_afresh(fit: Fit) -> Factor | None:
    if fit.model.design.width > min(fit.n - 1, MAX_TO_FACTOR):
        return None
    return fit_ols_estimates(fit.problem).factor
