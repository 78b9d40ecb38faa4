"""The values that a user gives for the predictors of a forecast: typed, or in a table."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Annotated

import msgspec
import numpy as np

from linreg_gui.data.dataset import Column, Kind, numbers
from linreg_gui.data.read.options import Reading, ReadOptions
from linreg_gui.errors import LinregError
from linreg_gui.model.timeline import taken
from linreg_gui.present.predict.new_cases import read_cases
from linreg_gui.present.predict.typed_cases import typed_column
from linreg_gui.stats.forecast.future import (
    MAX_STEPS,
    Future,
    history_of,
    timeline_of,
)
from linreg_gui.stats.prediction.saved_model import saved_model
from linreg_gui.stats.prediction.scope import input_of
from linreg_gui.stats.result import Fit
from linreg_gui.words import quoted

Typed = Mapping[str, Mapping[str, str]]  # by column, and then by the name of the period


class Outlook(msgspec.Struct, frozen=True, omit_defaults=True):
    """What was asked of the Forecast page. It is kept with the project."""

    steps: Annotated[int, msgspec.Meta(ge=1, le=MAX_STEPS)] | None = None  # none for the usual
    values: dict[str, dict[str, str]] = msgspec.field(default_factory=dict)


def usual_steps(fit: Fit) -> int:
    """Choose how far to look: one round of the seasons, or else a fifth of a short series."""
    timeline = timeline_of(fit.problem)
    cycle = timeline.clock.rhythm[1]
    return cycle if cycle > 2 else int(np.clip(np.nanmax(timeline.periods) // 5, 1, 10))


def when_column(fit: Fit, future: Future) -> Column:
    time = timeline_of(fit.problem).time
    return numbers("Row", future.times) if time is None else future.columns[time.name]


def series_column(fit: Fit, future: Future) -> Column | None:
    """Give the column that tells a panel's series apart."""
    return None if fit.spec.cluster is None else future.columns[fit.spec.cluster]


def period_names(fit: Fit, future: Future) -> list[str]:
    """Name each row by its time, after its series in a panel."""
    return _names(series_column(fit, future), when_column(fit, future))


def with_typed(fit: Fit, future: Future, typed: Typed) -> Future:
    """Take in the typed values. One that cannot be read is refused, by its place."""
    names, columns = period_names(fit, future) if typed else [], []
    for name in future.asked.keys() & typed.keys():
        texts = [typed[name].get(period, "") for period in names]
        column = typed_column(input_of(history_of(fit.problem, name), fit.problem), texts)
        if column.unread is not None and len(column.unread.rows):
            at = int(column.unread.rows[0])
            raise LinregError(
                f"{quoted([texts[at]])} is not a {column.kind}, for {name} in {names[at]}."
            )
        columns.append(column)
    return future.given(columns)


def last_values(fit: Fit, future: Future, name: str) -> list[str]:
    """Write, for each row, the last value that a predictor had in its series."""
    timeline, column = timeline_of(fit.problem), history_of(fit.problem, name)
    rows = timeline.sequence[~column.gaps()[timeline.sequence]]
    lasts = rows[np.maximum(np.searchsorted(timeline.places[rows], future.places) - 1, 0)]
    return [column.text(int(row)) for row in lasts]


def with_table(
    fit: Fit, future: Future, read: Callable[[ReadOptions], Reading], options: ReadOptions
) -> Future:
    """Take in a table's values: by its times if it has them, and otherwise row by row."""
    problem, when, series = fit.problem, when_column(fit, future), series_column(fit, future)
    wanted = [name for name in future.columns if name in problem.dataset]
    inputs = tuple(input_of(problem.dataset[name], problem) for name in wanted)
    bare = replace(saved_model(fit), predictors=(), responses=(), weighting=inputs, lagged=())
    table = read_cases(bare, read, options).dataset
    if series is not None and series.name not in table and np.ptp(series.values):
        raise LinregError(f"The future values need a column {series.name}, to tell them apart.")
    if series is not None and series.name not in table:
        series = None
    theirs = None if series is None else table[series.name]
    if when.name in table and fit.spec.order is not None:
        keys, given = _names(series, when), _names(theirs, table[when.name])
    else:
        keys = _names(series, numbers("", future.horizons))
        given = _names(theirs, numbers("", _counted(theirs, len(table))))
    row_of = {key: row for row, key in enumerate(given)}
    if len(row_of) < len(given):
        raise LinregError("The future values have more than one row for the same period.")
    rows = np.array([row_of.get(key, -1) for key in keys])
    if not (rows >= 0).any():
        raise LinregError(f"The future values have no row for {keys[0]} or the periods after it.")
    names = set(wanted) - {fit.spec.order, fit.spec.cluster}
    return future.given(taken(table[name], rows) for name in names if name in table)


def _counted(series: Column | None, length: int) -> list[int]:
    seen: dict[object, int] = {}
    counts = []
    for key in [None] * length if series is None else series.values.tolist():
        seen[key] = seen.get(key, 0) + 1
        counts.append(seen[key])
    return counts


def _names(series: Column | None, when: Column) -> list[str]:
    if when.kind is Kind.NUMBER and np.nanmax(when.values % 1, initial=0) and when.values[0] > 1000:
        when = replace(when, values=when.values.round(3))  # years, however they were rounded
    named = f"{series.name} " if series is not None and series.levels is None else ""
    times = map(when.text, range(len(when)))
    return [
        time if series is None else f"{named}{series.text(at)}, {time}"
        for at, time in enumerate(times)
    ]
