"""A model's predictions for any table that has its predictors."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from linreg_gui.arrays import Floats, Ints
from linreg_gui.data.dataset import GAP, Dataset, Kind, numbers
from linreg_gui.model.formula.expression import Name, columns_in, label
from linreg_gui.model.terms.evaluate import Evaluator, as_category
from linreg_gui.model.terms.inverse import invert
from linreg_gui.model.terms.variables import inputs_of
from linreg_gui.solvers.matrix import Matrix
from linreg_gui.stats.estimators.table import ESTIMATORS
from linreg_gui.stats.inference.distributions import t_critical
from linreg_gui.stats.result import Model
from linreg_gui.stats.sample import LeftOut, first_reasons, undefined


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

    @cached_property
    def variance(self) -> Floats:
        """The variance of each predicted mean, or NaN if it is withheld. Needs a covariance."""
        assert self.model.covariance is not None
        return self.model.covariance.variances(self.matrix.squared_norms)


def cases_of(model: Model, dataset: Dataset) -> Cases:
    """Put a table in the model's terms. Its columns must have the kinds in `design.kinds`."""
    evaluator = Evaluator(dataset, None, dict(model.design.learned))
    sample = first_reasons(len(dataset), _unpredictable(model, evaluator))
    strips, intercept = tuple(model.design.strips(evaluator)), model.spec.formula.intercept
    picked = sample.rows if sample.left_out else None
    matrix = Matrix(strips, len(sample.rows), model.shift, intercept, picked)
    return Cases(model, evaluator, sample.rows, matrix, sample.left_out)


def predict(model: Model, dataset: Dataset) -> Prediction:
    """Predict each row, with intervals, on the scale of the formula's left side."""
    return predict_cases(model, cases_of(model, dataset))


def predict_cases(model: Model, cases: Cases) -> Prediction:
    fit, mean_half_width, case_half_width = np.full((3, len(cases.evaluator.dataset)), np.nan)
    rows = slice(None) if len(cases.rows) == len(fit) else cases.rows
    fit[rows] = cases.matrix.times(model.centred)
    overflowed = cases.rows[~np.isfinite(fit[rows])]
    fit[overflowed] = np.nan
    if (errors := model.covariance) is not None:
        critical = t_critical(model.spec.level, errors.df)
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
    response, learned = model.spec.formula.response, model.design.learned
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


def _unpredictable(model: Model, evaluator: Evaluator) -> Iterator[LeftOut]:
    variables = model.spec.formula.variables
    yield from undefined(variables, evaluator)
    for variable in variables:
        if model.design.levels_of(variable) is not None:
            column = as_category(evaluator.column(variable))
            rows = np.flatnonzero((model.design.codes(variable, evaluator) == GAP) & ~column.gaps())
            codes = column.values[rows]
            for code in np.unique(codes)[:20]:
                alike = rows[codes == code]
                level = column.text(int(alike[0]))
                yield LeftOut(f"the model has not seen “{level}” in {label(variable)}", alike)
            yield LeftOut(f"the model has not seen this level of {label(variable)}", rows)
