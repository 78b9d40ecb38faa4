"""A model's forecasts, period after period, with each one fed into the lags of the next."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats, Ints
from linreg_gui.data.dataset import Column, Dataset, numbers
from linreg_gui.errors import LinregError
from linreg_gui.model.formula.expression import Expr, columns_in, label
from linreg_gui.model.terms.evaluate import Evaluator
from linreg_gui.model.terms.inverse import RESULT, inverse_of, invert
from linreg_gui.model.terms.shifted import Shift, shifted, summed_back
from linreg_gui.model.timeline import taken
from linreg_gui.stats.forecast.future import (
    Future,
    either,
    history_of,
    shifts_of,
    timeline_of,
)
from linreg_gui.stats.prediction.predict import Cases, case_weights, cases_of
from linreg_gui.stats.prediction.saved_model import saved_model
from linreg_gui.stats.prediction.spread import spread_along
from linreg_gui.stats.problem import Problem
from linreg_gui.stats.result import Fit, Model

Lagged = dict[Shift, Column]


@dataclass(frozen=True, eq=False)
class Step:
    """The forecasts of some periods, given their lags."""

    cases: Cases
    left: Floats  # on the scale of the formula's left side
    level: Floats  # with any change summed back: log(y), for diff(log(y))
    weights: Floats


@dataclass(frozen=True, eq=False)
class Paths:
    """A fit carried over the rows of a Future. Earlier rows are read from `history`."""

    fit: Fit
    history: Problem
    future: Future

    @cached_property
    def model(self) -> Model:
        fit, problem = self.fit, self.fit.problem
        if fit.model.levels is not None:  # which completes the variances of absorbed levels
            return saved_model(fit).model
        if problem.precisions is None:
            return fit.model
        spread = spread_along(fit.fitted, problem.precisions, problem.shares)
        return replace(fit.model, spread=spread)

    @cached_property
    def response(self) -> str:
        return columns_in(self.model.spec.formula.response)[0]

    @cached_property
    def undoing(self) -> tuple[Expr, Expr] | None:
        """The response's level and its formula, if they lead back to one column."""
        response = self.model.spec.formula.response
        found = summed_back(shifted(response, self.model.design.learned))
        is_sound = found and len(columns_in(response)) == 1 and inverse_of(found[0], {})
        return found if is_sound else None

    @cached_property
    def fed(self) -> dict[Shift, Ints]:
        """For each lag of the response, the place in the Future that it comes from, or -1."""
        response = self.model.spec.formula.response
        shifts = [shift for shift in self._shifts if shift.column in columns_in(response)]
        if unlagged := [shift.column for shift in shifts if not shift.periods]:
            raise LinregError(
                f"A predictor uses {unlagged[0]} of the same period, which is not known in "
                "advance. Use its lag."
            )
        found = {shift: self._within(shift.periods) for shift in shifts}
        if self.undoing is None and any((places >= 0).any() for places in found.values()):
            raise LinregError(
                f"{label(response)} cannot be turned back into one column, so its forecasts cannot "
                "be fed into its lags. Add it as a computed column, and model that."
            )
        return found

    @cached_property
    def anchors(self) -> tuple[Ints, Floats]:
        """For each row, the position of its series' last fitted row and the periods since.

        They are infinite for a series that has none.
        """
        timeline, places = timeline_of(self.history), self.future.places
        fitted = timeline.places[self.fit.problem.sample.rows]
        order = np.argsort(fitted)
        last = order[np.maximum(np.searchsorted(fitted[order], places) - 1, 0)]
        since = places - fitted[last]
        return last, np.where((since > 0) & (since < timeline.spacing / 2), since, np.inf)

    @cached_property
    def carried(self) -> Floats:
        """The share of its series' last error that is still there in each row."""
        since = self.anchors[1]
        return np.where(np.isinf(since), 0, self.model.rho ** np.where(np.isinf(since), 1, since))

    @cached_property
    def lagged(self) -> Lagged:
        """Every column that the forecasts read, with the response's lags filled in."""
        lagged = {shift: self._column(shift) for shift in self._shifts}
        if not any((places >= 0).any() for places in self.fed.values()):
            return lagged
        own, horizons = np.full(len(self.future), np.nan), self.future.horizons
        order, shortest = np.argsort(horizons, kind="stable"), min(s.periods for s in self.fed)
        # Periods that are nearer together than the shortest lag do not need each other.
        ends = np.flatnonzero(np.diff((horizons[order] - 1) // shortest)) + 1
        for done, at in enumerate(np.split(order, ends)):
            progress.report("Forecasting", done / (len(ends) + 1))
            for shift, places in self.fed.items():
                fed = at[places[at] >= 0]
                lagged[shift].values[fed] = own[places[fed]]
            own[at] = self.own_units(self.step(lagged, at).level)
        return lagged

    @cached_property
    def forecasts(self) -> Step:
        return self.step(self.lagged)

    def step(self, lagged: Lagged, at: Ints | None = None, error: float | Floats = 0.0) -> Step:
        """Forecast some rows, or all, from the given lags and with an error added."""
        at = np.arange(len(self.future)) if at is None else at
        model, learned = self.model, self.model.design.learned
        columns = [replace(column.at(at), name=shift.name) for shift, column in lagged.items()]
        earlier = Evaluator(Dataset((numbers(RESULT.name, at), *columns)))
        inputs = {name: column.at(at) for name, column in self.future.columns.items()}
        for lag in model.spec.lagged:
            if label(lag) in model.design.kinds:
                inputs[label(lag)] = replace(earlier.column(shifted(lag, learned)), name=label(lag))
        dataset = Dataset((numbers("", at), *inputs.values()))
        cases, left = cases_of(model, dataset), np.full(len(at), np.nan)
        left[cases.rows] = cases.means
        weights = case_weights(model, dataset, left)
        if model.rho:
            last = self.fit.weighted_residuals[self.anchors[0][at]]
            left += self.carried[at] * last / np.sqrt(weights)
        left += error
        if self.undoing is None:
            return Step(cases, left, left, weights)
        summing = Evaluator(Dataset((numbers(RESULT.name, left), *columns)))
        return Step(cases, left, summing.numbers(self.undoing[1]), weights)

    def own_units(self, levels: Floats) -> Floats:
        """Turn levels into the response's column, or leave them if that cannot be done."""
        found = None if self.undoing is None else invert(self.undoing[0], levels, {})
        return levels if found is None else found

    @cached_property
    def _shifts(self) -> list[Shift]:
        return shifts_of(self.fit.problem)

    def _within(self, periods: int) -> Ints:
        """Find for each row the row of the Future that is so many periods before it, or -1."""
        places = self.future.places
        found = np.minimum(np.searchsorted(places, places - periods), len(places) - 1)
        inside = (places[found] == places - periods) & (periods < self.future.horizons)
        return np.where(inside, found, -1)

    def _column(self, shift: Shift) -> Column:
        past = history_of(self.history, shift.column)
        rows = timeline_of(self.history).find(self.future.places - shift.periods)
        if shift in self.fed:
            return taken(past, rows)
        return either(self.future.columns[shift.column], self._within(shift.periods), past, rows)
