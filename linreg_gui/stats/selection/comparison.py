"""Several fits side by side, ranked only by the measures on which they are alike."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Ints
from linreg_gui.errors import LinregError
from linreg_gui.model.formula.expression import columns_in, label
from linreg_gui.solvers.quantile.solver import check_loss
from linreg_gui.stats.estimators.table import ESTIMATORS
from linreg_gui.stats.inference.measures import Measures, measures
from linreg_gui.stats.inference.nested import NestedTest, nested_test
from linreg_gui.stats.prediction.predict import is_invertible
from linreg_gui.stats.problem import Problem
from linreg_gui.stats.result import Fit
from linreg_gui.stats.selection.folds import Folds, fold_setter, make_folds, same_cases
from linreg_gui.stats.selection.validation import Validation, cross_validate


@dataclass(frozen=True, eq=False)
class Entry:
    name: str
    fit: Fit
    measures: Measures
    folds: Folds
    cv_rmse: float  # NaN if there are too few rows or too many columns to find it
    holdout_rmse: float
    units: str  # of those two
    undetermined: bool  # by some of the training sets, which leaves it without a CV error
    cv_mae: float  # at a quantile q, an error above counts 2q times and one below 2(1 − q)


@dataclass(frozen=True, eq=False)
class Comparison:
    entries: tuple[Entry, ...]
    failures: Mapping[str, str]  # why, by the name of a model that could not be fitted
    nested: tuple[tuple[str, str, NestedTest], ...]  # the smaller's name comes first
    same_rows: bool
    same_response: bool  # on the same scale
    same_weights: bool
    refitted: bool = False  # on the common rows, since their own differ

    @property
    def same_units(self) -> bool:
        return len({entry.units for entry in self.entries}) == 1

    @property
    def quantiles(self) -> set[float]:
        """Those that the models predict. A mean counts as the middle one."""
        return {_quantile_of(entry.fit) for entry in self.entries}

    @property
    def by_absolute_error(self) -> bool:
        """Whether some model withstands outliers, which would decide a squared error."""
        resists = any(ESTIMATORS[entry.fit.spec.method].resists_outliers for entry in self.entries)
        return resists and self.same_response and self.same_weights

    @cached_property
    def best(self) -> dict[str, list[str]]:
        """The winners' names by each measure that can fairly rank all the models."""
        if len(self.entries) < 2 or not self.same_rows or len(self.quantiles) > 1:
            return {}
        losses = {}
        if self.by_absolute_error:
            losses["cv_mae"] = [_loss(entry, entry.cv_mae) for entry in self.entries]
        if self.same_units and self.quantiles == {0.5}:
            losses["cv_rmse"] = [_loss(entry, entry.cv_rmse) for entry in self.entries]
            losses["holdout_rmse"] = [_loss(entry, entry.holdout_rmse) for entry in self.entries]
        if self.same_response:
            losses["aic"] = [entry.measures.aic for entry in self.entries]
            losses["bic"] = [entry.measures.bic for entry in self.entries]
        return {
            key: [
                entry.name
                for entry, value in zip(self.entries, values, strict=True)
                if value <= min(values) + 1e-10 * abs(min(values))
            ]
            for key, values in losses.items()
            if np.isfinite(np.min(values))
        }


def compare(fits: Mapping[str, Fit], failures: Mapping[str, str]) -> Comparison:
    problems = [fit.problem for fit in fits.values()]
    same_rows = all(same_cases(problem, problems[0]) for problem in problems)
    same_response = all(_same_response(problem, problems[0]) for problem in problems)
    same_weights = all(_same_weights(problem, problems[0]) for problem in problems)
    entries: list[Entry] = []
    for name, fit in fits.items():
        progress.report(f"Cross-validating {name}", len(entries) / len(fits))
        folds = make_folds(fold_setter(fit.problem, problems))
        entries.append(_entry(name, fit, folds, same_response and same_weights))
    nested = [
        (small, large, test)
        for small, large in permutations(fits, 2)
        if (test := nested_change(fits[small], fits[large])) is not None
    ]
    return Comparison(
        tuple(entries), failures, tuple(nested), same_rows, same_response, same_weights
    )


def nested_change(small: Fit, large: Fit) -> NestedTest | None:
    """Test what one fit adds to another, if they are nested and share rows, response, weights."""
    tests = same_cases, _same_response, _same_weights
    is_alike = all(same(small.problem, large.problem) for same in tests)
    return nested_test(small, large) if is_alike else None


def uncommon_rows(fits: Sequence[Fit]) -> Ints:
    """Find the dataset's rows that some of the fits use, but not all."""
    uses = np.zeros(fits[0].problem.sample.total, np.int32)
    for fit in fits:
        uses[fit.problem.sample.rows] += 1
    return np.flatnonzero((uses > 0) & (uses < len(fits)))


def _loss(entry: Entry, error: float) -> float:
    """Rank last a model that the training rows do not determine, and still rank the others."""
    return np.inf if entry.undetermined and np.isnan(error) else error


def _entry(name: str, fit: Fit, folds: Folds, as_fitted: bool) -> Entry:
    """Score a model, on the fitted scale if all share it, or else in the column's own units."""
    found, response = fit.memo(_validation, folds), fit.spec.formula.response
    errors, units = (np.nan, np.nan), label(response)
    if not as_fitted and is_invertible(fit.model):
        units = columns_in(response)[0]
        if found is not None:
            errors = found.rmse_original, found.holdout_rmse_original
    elif found is not None:
        weights = None if as_fitted else fit.spec.weights
        units += "" if weights is None else f", weighted by {weights}"
        errors = found.rmse, found.holdout_rmse
    undetermined = found is not None and bool(np.isnan([found.rmse, found.holdout_rmse]).any())
    mae = np.nan if found is None else _absolute_error(fit, found)
    return Entry(name, fit, measures(fit), folds, *errors, units, undetermined, mae)


def _quantile_of(fit: Fit) -> float:
    return fit.spec.quantile if ESTIMATORS[fit.spec.method].fits_quantile else 0.5


def _absolute_error(fit: Fit, found: Validation) -> float:
    """Average the held-out errors' sizes, tilted as the fit's own quantile tilts them."""
    problem, folds = found.folds.arranged(fit.problem), found.folds
    scored = folds.positions(range(folds.origin, folds.count))
    weights = problem.weights_or_ones[scored]
    errors = (problem.y - found.predictions)[scored]
    return 2 * check_loss(errors, _quantile_of(fit), weights) / float(weights.sum())


def _validation(fit: Fit, folds: Folds) -> Validation | None:
    try:
        with progress.quietly():
            return cross_validate(fit.problem, folds)
    except LinregError:  # a descent on more columns than least squares can take
        return None


def _same_response(one: Problem, other: Problem) -> bool:
    """Compare the responses: by value on the same rows, as scale(y) varies with exclusions."""
    if same_cases(one, other):
        return np.array_equal(one.y, other.y)
    return one.spec.formula.response == other.spec.formula.response


def _same_weights(one: Problem, other: Problem) -> bool:
    return one.spec.weight_expression == other.spec.weight_expression
