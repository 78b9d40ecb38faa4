"""The periods that a forecast is for, and what is known of the predictors in them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linreg_gui import progress
from linreg_gui.arrays import Floats, Ints
from linreg_gui.data.dataset import Column, Dataset, Kind, numbers
from linreg_gui.errors import LinregError
from linreg_gui.model.design import formula_inputs
from linreg_gui.model.formula.expression import ROW, Name, columns_in, label
from linreg_gui.model.terms.evaluate import Evaluator, recode
from linreg_gui.model.terms.shifted import Shift, shifted, shifts_in
from linreg_gui.model.time_columns import time_columns
from linreg_gui.model.timeline import Timeline, taken
from linreg_gui.stats.prediction.raw_inputs import Computed, definitions_of
from linreg_gui.stats.problem import Problem, Unfittable
from linreg_gui.stats.result import Fit

MAX_STEPS = 1000
MAX_ROWS = 100_000
_CYCLES = (1, 2, 4, 5, 7, 12, 24, 52)  # periods, after which a calendar's column repeats
_SAMPLED_ROWS = 200  # rows, on which most columns are seen to follow no pattern


@dataclass(frozen=True, eq=False)
class Future:
    """Rows to forecast, series by series and in time order."""

    places: Floats  # on the fit's timeline
    horizons: Ints  # periods since the last one whose response is known
    times: Floats
    columns: Mapping[str, Column]  # the predictors, with gaps where they are not known
    asked: Mapping[str, int]  # those that the user must give, and up to which horizon
    continued: tuple[str, ...] = ()  # those that carry on a pattern of their own
    ended: int = 0  # series of a panel that stop before the others, and are not forecast

    def __len__(self) -> int:
        return len(self.places)

    def lacking(self) -> list[str]:
        """Name the predictors that still have a gap where a value is needed."""
        return [
            name
            for name, last in self.asked.items()
            if self.columns[name].gaps()[self.horizons <= last].any()
        ]

    def given(self, columns: Iterable[Column]) -> Future:
        """Take values for some predictors, a row for each period. A gap changes nothing."""
        known = dict(self.columns)
        for column in columns:
            known[column.name] = _filled(column, known[column.name])
        return replace(self, columns=known)


def timeline_of(problem: Problem) -> Timeline:
    if (timeline := problem.evaluator.timeline) is None:
        spec, names = problem.spec, time_columns(problem.dataset)[:2]
        raise Unfittable(
            "A forecast carries a series on, so it needs the time order of the rows.",
            *((f"Order by {name}", spec.replace(order=name)) for name in names),
            ("Use the rows' own order", spec.replace(in_order=True)),
        )
    return timeline


def shifts_of(problem: Problem) -> list[Shift]:
    """List the columns, at each of their lags, that one period's forecast reads."""
    formula, learned = problem.spec.formula, problem.design.learned
    right = (shifts_in(shifted(expr, learned)) for expr in formula_inputs(formula).values())
    left = (shift for shift in shifts_in(shifted(formula.response, learned)) if shift.periods)
    return list(dict.fromkeys([*(shift for some in right for shift in some), *left]))


def history_of(problem: Problem, name: str) -> Column:
    return problem.evaluator.column(ROW if name == label(ROW) else Name(name))


def future_of(fit: Fit, steps: int, computed: Computed = ()) -> Future:
    """Lay out the periods after the last known response, with all that the table says of them."""
    problem, spec, timeline = fit.problem, fit.spec, timeline_of(fit.problem)
    if timeline.time is not None and timeline.time.kind is Kind.CATEGORY:
        raise LinregError(
            f"{timeline.time.name} is a category, so the times that come next are not known. Order "
            "by a date or a number, or take the rows as they stand."
        )
    origins, ended = _origins(problem, timeline)
    if not 1 <= steps <= (most := max(min(MAX_STEPS, MAX_ROWS // len(origins)), 1)):
        raise LinregError(f"A forecast of this table is for 1 to {most:,} periods.")
    origins, horizons = origins.repeat(steps), np.tile(np.arange(1, steps + 1), len(origins))
    places = timeline.places[origins] + horizons
    rows = timeline.find(places)  # the table may go on, with blank responses
    times = _times(timeline, origins, rows, steps)
    known = (
        {}
        if timeline.time is None
        else {timeline.time.name: replace(timeline.time, values=times, unread=None)}
    )
    if timeline.group is not None:
        known[timeline.group.name] = timeline.group.at(origins)
    calendar = Evaluator(Dataset((numbers("", times), *known.values())))
    for name, expr in definitions_of(fit.model, problem, computed).items():
        if name not in known and {shift.column for shift in shifts_in(expr)} <= known.keys():
            known[name] = replace(calendar.column(expr), name=name)
    responses, asked, continued = columns_in(spec.formula.response), dict[str, int](), []
    for name, periods in sorted(shifts_of(problem), key=lambda shift: shift.periods):
        if name in known or name in responses:
            continue
        known[name] = taken(history := history_of(problem, name), rows)
        if (pattern := _continued(history, timeline, places, horizons)) is not None:
            continued += [name] if known[name].gap_count and name != label(ROW) else []
            known[name] = _filled(known[name], pattern)
        elif periods < steps:
            asked[name] = steps - periods
    for name in {*spec.columns} - {*known, *responses}:  # as for the weights
        known[name] = taken(problem.dataset[name], rows)
    return Future(places, horizons, times, known, asked, tuple(continued), ended)


def _filled(column: Column, fallback: Column) -> Column:
    """Fill a column's gaps from another of the same kind and length."""
    if column.levels is None or fallback.levels is None:
        return replace(fallback, values=np.where(column.gaps(), fallback.values, column.values))
    both = [levels.cast(pa.string()) for levels in (fallback.levels, column.levels)]
    levels = pc.unique(pa.concat_arrays(both))
    codes = np.where(column.gaps(), fallback.values, recode(column, levels))
    return replace(fallback, values=codes.astype(np.int32), levels=levels)


def either(first: Column, first_rows: Ints, second: Column, second_rows: Ints) -> Column:
    """Pick each row from the first column, or from the second where its place there is -1."""
    return _filled(
        taken(first, first_rows), taken(second, np.where(first_rows < 0, second_rows, -1))
    )


def _origins(problem: Problem, timeline: Timeline) -> tuple[Ints, int]:
    """Find the last answered row of each series that reaches the end, and count the others."""
    rows = timeline.sequence
    for name in columns_in(problem.spec.formula.response):
        rows = rows[~problem.dataset[name].gaps()[rows]]
    lasts = rows[np.diff(timeline.groups[rows], append=np.inf) > 0]
    if timeline.time is None:
        return lasts, 0
    current = timeline.times[lasts] == timeline.times[lasts].max()
    return lasts[current], int(np.count_nonzero(~current))


def _times(timeline: Timeline, origins: Ints, rows: Ints, steps: int) -> Floats:
    """Go on by the clock's step, from any trailing rows' own times. Rows as they stand count on."""
    if timeline.time is None:
        return timeline.periods[origins] + np.tile(np.arange(2.0, steps + 2), len(rows) // steps)
    ahead = timeline.clock.after(float(timeline.times[origins[0]]), steps)
    times = np.where(rows < 0, np.tile(ahead, len(rows) // steps), timeline.times[rows])
    if not timeline.clock.regular:
        for line, own in zip(times.reshape(-1, steps), rows.reshape(-1, steps), strict=True):
            if (given := int(np.argmax(own < 0))) > 0:
                line[given:] = timeline.clock.after(line[given - 1], steps - given)
    return times


def _continued(column: Column, timeline: Timeline, places: Floats, horizons: Ints) -> Column | None:
    """Carry on a column that repeats exactly, or rises by the same amount in every cycle.

    A month, a year, a count of the periods and a trait of a panel's series all do.
    """
    rows = timeline.sequence[~column.gaps()[timeline.sequence]]
    for cycle in _CYCLES:
        progress.check()
        if _rise(column, timeline, rows[-_SAMPLED_ROWS:], cycle) is None:
            continue
        if (rise := _rise(column, timeline, rows, cycle)) is not None:
            rounds = -(-horizons // cycle)
            before = taken(column, timeline.find(places - rounds * cycle))
            return replace(before, values=before.values + rounds * rise) if rise else before
    return None


def _rise(column: Column, timeline: Timeline, rows: Ints, cycle: int) -> float | None:
    before = taken(column, timeline.find(timeline.places[rows] - cycle))
    rises = (column.values[rows] - before.values)[~before.gaps()]
    if len(rises) < max(cycle, 6) or not np.ptp(rises) <= 1e-9 * abs(rises[0]):
        return None
    return None if column.kind is Kind.CATEGORY and rises[0] else float(rises[0])
