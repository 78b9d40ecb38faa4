"""The Prais-Winsten fit of a Problem, whose errors each carry on a share of the one before."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats, Ints, Strip
from linreg_gui.data import size_limits
from linreg_gui.model.formula.expression import call
from linreg_gui.model.spec import Method
from linreg_gui.solvers.matrix import Matrix
from linreg_gui.solvers.prais_winsten import MAX_RHO, Moments, moments, prais_winsten
from linreg_gui.stats.estimators.ols import fit_ols, fit_ols_estimates
from linreg_gui.stats.problem import Problem, Unfittable
from linreg_gui.stats.result import Fit
from linreg_gui.stats.selection.folds import Folds

_MIN_PAIRS = 3


@dataclass(frozen=True, eq=False)
class Autoregressive:
    transformed: Fit  # by least squares; its weighted residuals are what is new in each error
    previous: Ints  # for each row in use, the position of its previous period, or -1
    rounds: int
    converged: bool


def fit_ar1(problem: Problem) -> Fit:
    """Fit with AR(1) errors. Sigma and the covariance are those of the transformed rows."""
    spec, previous = problem.spec, _previous_positions(problem)
    plain = ("Use least squares", spec.replace(method=Method.NORMAL))
    if np.count_nonzero(previous >= 0) < _MIN_PAIRS:
        raise Unfittable(
            f"AR(1) errors need at least {_MIN_PAIRS} rows whose previous period is also used.",
            plain,
        )
    start = fit_ols_estimates(problem)
    found = prais_winsten(_moments(start, np.arange(problem.n), previous))
    rho = 0.0 if start.model.perfect else found.rho
    if abs(rho) >= MAX_RHO:
        change = spec.formula.with_response(call("diff", spec.formula.response))
        raise Unfittable(
            "The errors do not die away (rho reaches 1), so they are not AR(1). Model the change "
            "of the response from one period to the next.",
            ("Model the change", spec.with_formula(change)),
            plain,
        )
    transformed = fit_ols(_transformed(problem, previous, rho))
    model = replace(transformed.model, rho=rho)
    rss = problem.sum_of_squares(problem.y - problem.matrix.times(model.centred))
    details = Autoregressive(transformed, previous, found.rounds, found.converged)
    return Fit(problem, model, rss, problem.tss - rss, transformed.rank, details=details)


def ar1_refits(problem: Problem, folds: Folds) -> Iterator[Floats]:
    """Estimate rho and the coefficients anew without each split."""
    start, previous = fit_ols_estimates(problem), _previous_positions(problem)
    for split in folds.splits:
        kept = np.ones(problem.n, bool)
        kept[folds.positions(split)] = False
        sums = _moments(start, np.flatnonzero(kept), np.where(kept[previous], previous, -1))
        if np.linalg.eigvalsh(sums.transformed(0)[:-1, :-1])[0] < 1e-10:
            yield np.full(problem.matrix.width, np.nan)
        else:
            yield start.model.centred + start.factor.root @ prais_winsten(sums).correction


def _previous_positions(problem: Problem) -> Ints:
    """Find for each row in use the position of its previous period, or -1 if that is not used."""
    timeline, rows = problem.evaluator.timeline, problem.sample.rows
    assert timeline is not None
    positions = np.full(problem.sample.total + 1, -1)
    positions[rows] = np.arange(len(rows))
    return positions[timeline.earlier(1)[rows]]


def _moments(start: Fit, rows: Ints, previous: Ints) -> Moments:
    problem = start.problem
    roots = np.sqrt(problem.weights_or_ones)
    return moments(problem.matrix, start.factor.root, start.residuals, roots, rows, previous)


def _transformed(problem: Problem, previous: Ints, rho: float) -> Problem:
    """Take rho times the previous row from each, and express that as a weighted problem.

    Each row is divided by its transformed constant, whose square becomes its weight. The intercept
    is then a column of ones again, as every check of a least-squares fit expects.
    """
    matrix, roots, linked = problem.matrix, np.sqrt(problem.weights_or_ones), previous >= 0
    size_limits.check_memory(8 * matrix.height * matrix.width)
    carried = np.where(linked, rho * roots[previous], 0)
    constant = np.where(linked, roots - carried, roots * np.sqrt(1 - rho**2))
    constant = np.where(np.abs(constant) < 1e-9 * roots, 1e-9 * roots, constant)
    share, before = carried / constant, np.maximum(previous, 0)
    columns, earlier = np.empty((matrix.width, matrix.height)), matrix.take(before)
    for span, block in matrix.blocks():
        progress.report("Transforming the rows", span.start / matrix.height)
        columns[:, span] = block + share[span] * (block - earlier.block(span))
    columns += matrix.shift[:, None]
    strips = tuple(
        Strip(() if matrix.intercept and at == 0 else (column,), np.array([at]))
        for at, column in enumerate(columns)
    )
    return replace(
        problem,
        matrix=Matrix(strips, matrix.height, matrix.shift, matrix.intercept),
        y=problem.y + share * (problem.y - problem.y[before]),
        precisions=constant**2,
    )
