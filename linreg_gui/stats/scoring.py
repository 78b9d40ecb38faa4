"""A table's predictions, with the reasons to doubt them and their errors where these are known."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Bools, Floats
from linreg_gui.data import arrow
from linreg_gui.data.dataset import Column, Dataset, Kind, date_text, number_text
from linreg_gui.model.expression import Name, columns_in
from linreg_gui.stats.predict import Cases, Prediction, cases_of, in_original_units, predict_cases
from linreg_gui.stats.sample import LeftOut
from linreg_gui.stats.saved_model import SavedModel
from linreg_gui.stats.scope import Hull, Input


@dataclass(frozen=True, eq=False)
class Scored:
    saved: SavedModel
    dataset: Dataset
    cases: Cases
    prediction: Prediction  # on the scale of the formula's left side
    original: Prediction | None  # in the response's own units, if it was transformed
    doubts: tuple[LeftOut, ...]  # rows whose prediction is an extrapolation; they may overlap
    observed: Floats | None  # on the scale of `shown`, if the table has the response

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
        for each in self.doubts:
            marks[each.rows] = True
        return marks


@dataclass(frozen=True)
class Accuracy:
    count: int  # of rows with both a prediction and the response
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
        doubts = tuple(each for each in _doubts(saved, cases) if len(each.rows))
    observed = _observed(saved, cases, original is not None)
    return Scored(saved, dataset, cases, prediction, original, doubts, observed)


def accuracy(scored: Scored) -> Accuracy | None:
    errors, shown = scored.errors, scored.shown
    if errors is None or scored.observed is None or not (known := np.isfinite(errors)).any():
        return None
    bounded = known & ~np.isnan(shown.pi_low)
    inside = (shown.pi_low <= scored.observed) & (scored.observed <= shown.pi_high)
    errors = errors[known]
    with np.errstate(all="ignore"):
        rmse, covered = np.sqrt(np.mean(errors**2)), inside.sum() / bounded.sum()
        mae, bias = np.abs(errors).mean(), errors.mean()
    return Accuracy(len(errors), float(rmse), float(mae), float(bias), float(covered))


def contributions(scored: Scored) -> tuple[Floats, Floats]:
    """What each term adds to the first row: in all, and beyond its share of the average row."""
    model = scored.saved.model
    row = scored.cases.matrix.block(slice(0, 1))[:, 0]
    whole, beyond = (
        (row + model.shift) * model.estimates,
        (row - scored.saved.means) * model.centred,
    )
    spans = [slice(term.columns.start, term.columns.stop) for term in model.design.terms]
    return np.array([whole[s].sum() for s in spans]), np.array([beyond[s].sum() for s in spans])


def range_text(seen: Input) -> str:
    ends = (seen.low, seen.high)
    if seen.kind is Kind.DATE:
        return " to ".join(map(date_text, ends))
    close = seen.high - seen.low < 1e-3 * abs(seen.high)
    return " to ".join(number_text(end if close else float(f"{end:.7g}")) for end in ends)


def _observed(saved: SavedModel, cases: Cases, own_units: bool) -> Floats | None:
    response = saved.model.spec.formula.response
    if not all(name in cases.evaluator.dataset for name in columns_in(response)):
        return None
    return cases.evaluator.numbers(Name(saved.responses[0].name) if own_units else response)


def _doubts(saved: SavedModel, cases: Cases) -> Iterator[LeftOut]:
    dataset = cases.evaluator.dataset
    predicted = np.zeros(len(dataset), bool)
    predicted[cases.rows] = True
    ordinary = predicted.copy()
    for seen in saved.predictors:
        progress.check()
        outside, reason = _outside(dataset[seen.name], seen)
        rows = np.flatnonzero(outside & predicted)
        ordinary[rows] = False
        yield LeftOut(reason, rows)
    if saved.hull is not None:
        yield from _beyond(saved.hull, cases, ordinary[cases.rows])


def _outside(column: Column, seen: Input) -> tuple[Bools, str]:
    if column.levels is not None:  # a new level gets this far only in the likes of kind == "a"
        new = ~arrow.among(column.levels, seen.levels) & bool(seen.levels)
        return np.append(new, False)[column.values], f"{seen.name} has a level that the fit lacked"
    outside = (column.values < seen.low) | (column.values > seen.high)
    return outside, f"{seen.name} is outside the range fitted, {range_text(seen)}"


def _beyond(hull: Hull, cases: Cases, ordinary: Bools) -> Iterator[LeftOut]:
    for pattern in hull.patterns:
        broken = np.abs(cases.matrix.times(pattern.relation)) > 1
        reason = f"it depends on {pattern.name}, whose own effect the fitted rows do not show"
        yield LeftOut(reason, cases.rows[broken])
    far = cases.matrix.squared_norms(hull.root) > hull.reach * (1 + 1e-6)
    reason = "each value is in range, but no fitted row has so unusual a combination"
    yield LeftOut(reason, cases.rows[far & ordinary])
