"""A model's predictions for any table that has its predictors."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from linreg_gui.arrays import Floats, Ints, Strip
from linreg_gui.data.dataset import GAP, Column, Dataset, Kind, numbers
from linreg_gui.model.formula.expression import Expr, Name, columns_in, label
from linreg_gui.model.terms.evaluate import Evaluator, as_category
from linreg_gui.model.terms.inverse import invert
from linreg_gui.model.terms.record import Learned
from linreg_gui.model.terms.variables import inputs_of
from linreg_gui.solvers.matrix import Matrix
from linreg_gui.stats.estimators.table import ESTIMATORS
from linreg_gui.stats.inference.distributions import t_critical, t_criticals
from linreg_gui.stats.prediction.levels import Levels, summed
from linreg_gui.stats.result import Model
from linreg_gui.stats.sample import LeftOut, first_reasons, undefined
from linreg_gui.words import listed


@dataclass(frozen=True, eq=False)
class Prediction:
    """Predictions and their intervals: one entry for each row, NaN where there is none."""

    fit: Floats
    ci_low: Floats  # for the mean of such cases
    ci_high: Floats
    pi_low: Floats  # for a single case
    pi_high: Floats
    refused: tuple[LeftOut, ...] = ()


@dataclass(frozen=True, eq=False)
class Cases:
    """A table in a model's terms. The matrix has the rows that can be predicted."""

    model: Model
    evaluator: Evaluator
    rows: Ints
    matrix: Matrix
    refused: tuple[LeftOut, ...]
    # With absorbed effects: the lines of the rows' levels. The matrix has what those leave.
    places: list[Ints] | None = None

    @cached_property
    def means(self) -> Floats:
        """The predicted mean of each row that can be predicted."""
        means, levels = self.matrix.times(self.model.centred), self.model.levels
        if levels is not None and self.places is not None:
            means += summed(levels.effects[:, 0], self.places)
        return means

    @cached_property
    def critical(self) -> Floats | float:
        """The half-width of each interval, in standard errors. Needs a covariance."""
        errors, level = self.model.covariance, self.model.spec.level
        assert errors is not None
        if errors.satterthwaite is None or not len(self.rows):
            return t_critical(level, errors.df)
        dfs = [errors.df_of(block.T) for _, block in self.matrix.blocks()]
        return t_criticals(level, np.concatenate(dfs))

    @cached_property
    def variance(self) -> Floats:
        """The variance of each predicted mean, or NaN if it is withheld. Needs a covariance."""
        errors, levels = self.model.covariance, self.model.levels
        assert errors is not None
        if levels is None or self.places is None:
            return errors.variances(self.matrix.squared_norms)
        if levels.own is None or levels.loadings is None:
            return np.full(len(self.rows), np.nan)
        of_levels = summed(levels.own, self.places)
        for span in self.matrix.spans():
            loadings = summed(levels.loadings, [at[span] for at in self.places])
            of_levels[span] += np.vecdot(loadings, loadings)
        of_slopes = self.matrix.squared_norms(errors.root) - errors.root[0] @ errors.root[0]
        return np.asarray(of_slopes + of_levels * self.model.sigma**2)


def cases_of(model: Model, dataset: Dataset) -> Cases:
    """Put a table in the model's terms. Its columns must have the kinds in `design.kinds`."""
    evaluator = Evaluator(dataset, None, dict(model.design.learned))
    places = [] if model.levels is None else model.levels.places(evaluator)
    sample = first_reasons(len(dataset), _unpredictable(model, evaluator, places))
    strips, intercept = tuple(model.design.strips(evaluator)), model.spec.formula.intercept
    picked = sample.rows if sample.left_out else None
    matrix = Matrix(strips, len(sample.rows), model.shift, intercept, picked)
    if model.levels is None:
        return Cases(model, evaluator, sample.rows, matrix, sample.left_out)
    places = [at[sample.rows] for at in places]
    within = _within(matrix, model.levels, places)
    return Cases(model, evaluator, sample.rows, within, sample.left_out, places)


def _within(matrix: Matrix, levels: Levels, places: list[Ints]) -> Matrix:
    """Take from each column of new cases what their levels account for."""
    lines = replace(matrix, shift=np.zeros(matrix.width)).whole()  # it would not shift a dummy
    strips = [Strip((), np.array([0]))]
    for column in range(1, matrix.width):
        lines[column] -= matrix.shift[column] + summed(levels.effects[:, column], places)
        strips.append(Strip((lines[column],), np.array([column])))
    return Matrix(tuple(strips), matrix.height, matrix.shift, True, shifted=True)


def predict(model: Model, dataset: Dataset) -> Prediction:
    """Predict each row, with intervals, on the scale of the formula's left side."""
    return predict_cases(model, cases_of(model, dataset))


def predict_cases(model: Model, cases: Cases) -> Prediction:
    fit, mean_half_width, case_half_width = np.full((3, len(cases.evaluator.dataset)), np.nan)
    rows = slice(None) if len(cases.rows) == len(fit) else cases.rows
    fit[rows] = cases.means
    overflowed = cases.rows[~np.isfinite(fit[rows])]
    fit[overflowed] = np.nan
    if model.covariance is not None:
        critical = cases.critical
        noise = (
            model.sigma**2
            / (1 - model.rho**2)
            / case_weights(model, cases.evaluator.dataset, fit)[rows]
        )
        mean_half_width[rows] = critical * np.sqrt(cases.variance)
        if not ESTIMATORS[model.spec.method].fits_quantile:  # one says nothing of the others
            case_half_width[rows] = critical * np.sqrt(cases.variance + noise)
    refused = cases.refused
    if len(overflowed):
        refused += (LeftOut("the result is too large", overflowed),)
    confidence = fit - mean_half_width, fit + mean_half_width
    return Prediction(fit, *confidence, fit - case_half_width, fit + case_half_width, refused)


def is_invertible(model: Model) -> bool:
    """Whether predictions can be given in the response column's own units."""
    return invert(model.spec.formula.response, np.ones(1), model.design.learned) is not None


def in_original_units(model: Model, prediction: Prediction) -> Prediction | None:
    """Undo the response's transform. It gives None if there is none, or it has no inverse."""
    return turned_back(model.spec.formula.response, prediction, model.design.learned)


def turned_back(response: Expr, prediction: Prediction, learned: Learned) -> Prediction | None:
    """Turn predictions of an expression into those of the column under it."""
    fit = None if isinstance(response, Name) else invert(response, prediction.fit, learned)
    if fit is None:
        return None
    bounds = []
    for ends in ((prediction.ci_low, prediction.ci_high), (prediction.pi_low, prediction.pi_high)):
        both = invert(response, np.stack(ends), learned)
        assert both is not None
        # An interval across a pole, as 0 is for a reciprocal, has no finite counterpart.
        holds = (both.min(axis=0) <= fit) & (fit <= both.max(axis=0))
        bounds += list(np.where(holds, np.sort(both, axis=0), np.nan))
    ci_low, ci_high, pi_low, pi_high = bounds
    return replace(
        prediction, fit=fit, ci_low=ci_low, ci_high=ci_high, pi_low=pi_low, pi_high=pi_high
    )


def case_weights(model: Model, dataset: Dataset, fit: Floats) -> Floats:
    """Find each case's weight: its own, or else that of fitted rows with a like prediction.

    It is NaN where there is neither, or where its own is not above 0.
    """
    weights = given_weights(model, dataset, fit)
    if model.spread is not None:
        weights = np.where(np.isnan(weights), model.spread.weights_at(fit), weights)
    return np.where((weights > 0) & np.isfinite(weights), weights, np.nan)


def given_weights(model: Model, dataset: Dataset, fit: Floats) -> Floats:
    """Evaluate the weights on new cases. It gives NaN where a column for them is missing.

    In a weight such as 1/y^2, the value expected, `fit`, stands in for the response.
    """
    expr, response = model.spec.weight_expression, model.spec.formula.response
    if expr is None:
        return np.ones(len(dataset))
    outcomes, learned = columns_in(response), model.design.learned
    columns = [column for column in dataset.columns if column.name not in outcomes]
    if outcomes[0] in columns_in(expr) and (own := invert(response, fit, learned)) is not None:
        columns.append(numbers(outcomes[0], own))
    known = Dataset((numbers("", fit), *columns))
    if not all(label(part) in known for part in inputs_of(expr)):
        return np.full(len(dataset), np.nan)
    column = Evaluator(known, None, dict(learned)).column(expr)
    return np.full(len(dataset), np.nan) if column.kind is Kind.CATEGORY else column.values


def _unpredictable(model: Model, evaluator: Evaluator, places: list[Ints]) -> Iterator[LeftOut]:
    formula, levels = model.spec.formula, model.levels
    yield from undefined(formula.inputs, evaluator)
    for variable in formula.variables:
        if model.design.levels_of(variable) is not None:
            column = as_category(evaluator.column(variable))
            yield from _new_levels(variable, column, model.design.codes(variable, evaluator))
    if levels is None:
        return
    for effect, at in zip(levels.seen, places, strict=True):
        yield from _new_levels(effect, evaluator.column(effect), at)
    if levels.links is not None:
        names = listed(list(map(label, formula.absorbed)))
        rows = np.flatnonzero(np.abs(summed(levels.links, places)) > 1e-5)
        yield LeftOut(f"no rows link these levels of {names}", rows)


def _new_levels(variable: Expr, column: Column, places: Ints) -> Iterator[LeftOut]:
    rows = np.flatnonzero((places == GAP) & ~column.gaps())
    codes = column.values[rows]
    for code in np.unique(codes)[:20]:
        alike = rows[codes == code]
        level = column.text(int(alike[0]))
        yield LeftOut(f"the model has not seen “{level}” in {label(variable)}", alike)
    yield LeftOut(f"the model has not seen this level of {label(variable)}", rows)
