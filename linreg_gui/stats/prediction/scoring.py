"""A table's predictions, with the reasons to doubt them and their errors where these are known."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Bools, Floats, Ints
from linreg_gui.data import arrow
from linreg_gui.data.dataset import Column, Dataset
from linreg_gui.model.formula.expression import Name, label
from linreg_gui.model.terms.inverse import invert
from linreg_gui.model.terms.variables import inputs_of
from linreg_gui.stats.prediction.levels import summed
from linreg_gui.stats.prediction.predict import (
    Cases,
    Prediction,
    case_weights,
    cases_of,
    in_original_units,
    predict_cases,
)
from linreg_gui.stats.prediction.saved_model import SavedModel
from linreg_gui.stats.prediction.scope import Input
from linreg_gui.stats.problem import tidy_count


class Cause(Enum):
    """Why a prediction is an extrapolation."""

    OUT_OF_RANGE = auto()
    NEW_LEVEL = auto()
    DROPPED_COLUMN = auto()
    LEVERAGE = auto()


@dataclass(frozen=True, eq=False)
class Extrapolation:
    cause: Cause
    name: str  # of the predictor or the dropped column, if one is the cause
    rows: Ints


@dataclass(frozen=True, eq=False)
class Scored:
    saved: SavedModel
    dataset: Dataset
    cases: Cases
    prediction: Prediction  # on the scale of the formula's left side
    original: Prediction | None  # in the response's own units, if it was transformed
    extrapolations: tuple[Extrapolation, ...]  # their rows may overlap
    observed: Floats | None  # on the scale of `shown`, if the table has the response
    mean: Floats | None = None  # of a logged response, whose prediction is its median

    @property
    def shown(self) -> Prediction:
        return self.original or self.prediction

    @property
    def errors(self) -> Floats | None:
        """Observed less predicted."""
        return None if self.observed is None else self.observed - self.shown.fit

    @property
    def extrapolated(self) -> Bools:
        marks = np.zeros(len(self.dataset), bool)
        for extrapolation in self.extrapolations:
            marks[extrapolation.rows] = True
        return marks


@dataclass(frozen=True)
class Accuracy:
    count: float  # of rows, or counted cases, with both a prediction and the response
    rmse: float
    mae: float
    bias: float  # the mean of observed less predicted
    covered: float  # the share inside their prediction interval; NaN if none has one


def score(saved: SavedModel, dataset: Dataset) -> Scored:
    progress.report("Predicting")
    cases = cases_of(saved.model, dataset)
    with np.errstate(over="ignore", invalid="ignore"):
        prediction = predict_cases(saved.model, cases)
        original = in_original_units(saved.model, prediction)
        mean = _smeared(saved, dataset, prediction.fit)
        found = _extrapolations(saved, cases, ~np.isnan((original or prediction).fit))
        extrapolations = tuple(group for group in found if len(group.rows))
    observed = _observed(saved, cases, original is not None)
    return Scored(saved, dataset, cases, prediction, original, extrapolations, observed, mean)


def _smeared(saved: SavedModel, dataset: Dataset, fit: Floats) -> Floats | None:
    if saved.smearing is None:
        return None
    model = saved.model
    smeared = fit + saved.smearing / case_weights(model, dataset, fit)
    return invert(model.spec.formula.response, smeared, model.design.learned)


def accuracy(scored: Scored) -> Accuracy | None:
    """Measure the errors on the rows that have the response, by their counts if they have any."""
    errors, shown, counts = scored.errors, scored.shown, _counts(scored)
    if errors is None or scored.observed is None:
        return None
    if not (known := np.isfinite(errors) & np.isfinite(counts) & (counts > 0)).any():
        return None
    bounded = known & ~np.isnan(shown.pi_low)
    inside = known & (shown.pi_low <= scored.observed) & (scored.observed <= shown.pi_high)
    errors, cases = errors[known], counts[known]
    with np.errstate(all="ignore"):
        covered = float(counts[inside].sum() / counts[bounded].sum())
        mse, mae, bias = (
            float(np.average(part, weights=cases)) for part in (errors**2, np.abs(errors), errors)
        )
    return Accuracy(tidy_count(float(cases.sum())), mse**0.5, mae, bias, covered)


def _counts(scored: Scored) -> Floats:
    name, dataset = scored.saved.model.spec.counts, scored.dataset
    if name is None or name not in dataset or not dataset[name].is_numeric:
        return np.ones(len(dataset))
    return np.asarray(dataset[name].as_numbers().values)


def contributions(scored: Scored) -> tuple[Floats, Floats]:
    """Find what each term adds to the first row: in all, and beyond the average row."""
    model = scored.saved.model
    row = scored.cases.matrix.block(slice(0, 1))[:, 0]
    if model.levels is not None and scored.cases.places is not None:
        row[1:] += summed(model.levels.effects, [at[:1] for at in scored.cases.places])[0, 1:]
    whole = (row + model.shift) * model.estimates
    beyond = (row - scored.saved.means) * model.centred
    sizes = [int(model.spec.formula.intercept), *(len(term.columns) for term in model.design.terms)]
    terms = np.repeat(np.arange(len(sizes)), sizes)
    adds, over = (
        np.bincount(terms, parts, len(sizes)).astype(float)[1:] for parts in (whole, beyond)
    )
    return adds, over


def _observed(saved: SavedModel, cases: Cases, own_units: bool) -> Floats | None:
    response = saved.model.spec.formula.response
    if not all(label(part) in cases.evaluator.dataset for part in inputs_of(response)):
        return None
    return cases.evaluator.numbers(Name(saved.responses[0].name) if own_units else response)


def _extrapolations(saved: SavedModel, cases: Cases, predicted: Bools) -> Iterator[Extrapolation]:
    ordinary = predicted.copy()
    rows: Ints
    for seen in saved.predictors:
        progress.check()
        rows = np.flatnonzero(_outside(cases.evaluator.dataset[seen.name], seen) & predicted)
        if len(rows):
            ordinary[rows] = False
            cause = Cause.NEW_LEVEL if seen.levels else Cause.OUT_OF_RANGE
            yield Extrapolation(cause, seen.name, rows)
    if (hull := saved.hull) is None:
        return
    for pattern in hull.patterns:
        rows = cases.rows[np.abs(cases.matrix.times(pattern.relation)) > 1]
        yield Extrapolation(Cause.DROPPED_COLUMN, pattern.name, rows[predicted[rows]])
    known = saved.classical and saved.model.levels is None and saved.model.sigma**2 > 1e-250
    leverage = (
        cases.variance / saved.model.sigma**2 if known else cases.matrix.squared_norms(hull.root)
    )
    rows = cases.rows[leverage > hull.max_leverage * (1 + 1e-6)]
    yield Extrapolation(Cause.LEVERAGE, "", rows[ordinary[rows]])


def _outside(column: Column, seen: Input) -> Bools:
    if column.levels is None:
        return (column.values < seen.low) | (column.values > seen.high)
    # A new level gets this far only in the likes of kind == "a".
    new = ~arrow.among(column.levels, seen.levels) & bool(seen.levels)
    outside: Bools = np.append(new, False)[column.values]
    return outside
