"""A series and its fit, drawn against time."""

import numpy as np

from linreg_gui.arrays import Floats, Ints
from linreg_gui.data.dataset import Column
from linreg_gui.model.formula.expression import Name, columns_in
from linreg_gui.model.terms.shifted import shifted, summed_back
from linreg_gui.model.terms.variables import logarithm
from linreg_gui.model.timeline import Timeline
from linreg_gui.present.figure import Axis, Colour, Figure, Layer, Line, Points, Tone
from linreg_gui.present.fit.figures import excluded_points, excluded_rows
from linreg_gui.present.log_axes import on_log_axes
from linreg_gui.present.titles import column_axis
from linreg_gui.stats.forecast.future import timeline_of
from linreg_gui.stats.prediction.own_units import in_own_units
from linreg_gui.stats.result import Fit

MAX_SERIES = 6  # of a panel, in one plot
_MAX_VERTICES = 4000
_MAX_DOTTED = 400  # rows, beyond which the dots are made small


def is_series(fit: Fit) -> bool:
    """Tell whether the rows have a time order, and at most one row for each time and group."""
    timeline = fit.problem.evaluator.timeline
    if timeline is None:
        return False
    return bool(np.diff(np.sort(fit.problem.used(timeline.places))).all())


def series_figure(fit: Fit) -> Figure:
    """Draw the response and its fitted values. A panel shows a few series, from low to high."""
    problem, timeline = fit.problem, timeline_of(fit.problem)
    observed, fitted = _own_units(fit)
    rows, times = problem.sample.rows, times_of(timeline)
    order = np.argsort(timeline.places[rows], kind="stable")
    shown, caption = chosen_series(timeline, rows[order], observed.values)
    lines: list[Layer] = []
    for colour, own in enumerate(shown):
        at = np.searchsorted(rows, own)
        if len(shown) == 1:
            lines.append(series_line(timeline, own, observed.values[own], Tone.DATA, 1, "Observed"))
            lines.append(series_line(timeline, own, fitted[at], Tone.MODEL, 2, "Fit"))
        else:
            lines.append(
                series_line(timeline, own, fitted[at], colour, 2, series_name(timeline, own[0]))
            )
    drawn = np.concatenate(shown)
    groups = np.repeat(np.arange(len(shown)), list(map(len, shown))) if shown[1:] else None
    size = 0.7 if len(drawn) <= _MAX_DOTTED else 0.4
    layers = [Points(times[drawn], observed.values[drawn], drawn, groups, size=size), *lines]
    if len(out := excluded_rows(fit)):
        layers.append(excluded_points(times[out], observed.values[out], out))
    if fit.spec.lagged:
        caption = f"Each fitted value uses the values observed before it. {caption}".strip()
    axes = time_axis(timeline), column_axis(observed)
    figure = Figure(f"{observed.name} over time", *axes, tuple(layers), caption, fit=fit)
    return on_log_axes(figure, y=has_logged_response(fit))


def has_logged_response(fit: Fit) -> bool:
    """Tell whether the response is the logarithm of a column, or the change in one."""
    parted = summed_back(shifted(fit.spec.formula.response, fit.model.design.learned))
    found = None if parted is None else logarithm(parted[0])
    return found is not None and isinstance(found[0], Name)


def times_of(timeline: Timeline) -> Floats:
    """Give each row's place along the time axis."""
    return timeline.periods + 1 if timeline.time is None else timeline.times


def time_axis(timeline: Timeline) -> Axis:
    if (time := timeline.time) is None:
        return Axis("Row" if timeline.group is None else f"Row within {timeline.group.name}")
    return column_axis(time, tuple(time.level_names()))


def series_name(timeline: Timeline, row: int) -> str:
    return "" if timeline.group is None else timeline.group.text(row)


def chosen_series(timeline: Timeline, rows: Ints, values: Floats) -> tuple[list[Ints], str]:
    """Part rows in sequence by their series, and pick a few across the range of their means.

    Groups that follow each other in time, as years do, are one series.
    """
    starts = np.flatnonzero(np.diff(timeline.groups[rows], prepend=-1))
    if timeline.group is None or len(starts) == 1:
        return [rows], ""
    if timeline.time is not None and len(np.unique(timeline.times[rows])) == len(rows):
        firsts, lasts = (timeline.times[rows[at]] for at in (starts, np.roll(starts, -1) - 1))
        if (np.sort(lasts)[:-1] < np.sort(firsts)[1:]).all():
            return [rows[np.argsort(timeline.times[rows])]], ""
    ends = np.append(starts[1:], len(rows))
    picks, caption = np.arange(len(starts)), f"Each colour is one {timeline.group.name}."
    if len(starts) > MAX_SERIES:
        means = np.add.reduceat(values[rows], starts) / (ends - starts)
        picks = np.argsort(means)[np.linspace(len(starts) - 1, 0, MAX_SERIES).round().astype(int)]
        caption = (
            f"These are {MAX_SERIES} of the {len(starts):,} series by {timeline.group.name}, "
            "from the highest to the lowest."
        )
    return [rows[starts[pick] : ends[pick]] for pick in picks], caption


def series_line(
    timeline: Timeline, rows: Ints, values: Floats, colour: Colour, width: float, name: str
) -> Line:
    """Join a series' values, with a break at each absent period. A long one keeps its extremes."""
    times = times_of(timeline)[rows]
    if len(rows) > _MAX_VERTICES:
        starts = np.linspace(0, len(rows), _MAX_VERTICES // 8, endpoint=False).astype(int)
        extremes = np.fmin.reduceat(values, starts), np.fmax.reduceat(values, starts)
        return Line(times[starts].repeat(2), np.ravel(extremes, "F"), colour, 1, name=name)
    breaks = np.flatnonzero(np.diff(timeline.periods[rows]) > 1) + 1
    if 4 * len(breaks) > len(rows):  # mostly gaps, which would leave little of the line
        breaks = breaks[:0]
    x, y = (np.insert(part, breaks, np.nan) for part in (times, values))
    return Line(x, y, colour, width if len(rows) <= _MAX_DOTTED else 1, name=name)


def _own_units(fit: Fit) -> tuple[Column, Floats]:
    """Give the response's column and the fitted values in its units, or else both as modelled."""
    problem, response = fit.problem, fit.spec.formula.response
    if (fitted := in_own_units(problem, fit.fitted, slice(None))) is None:
        return problem.evaluator.column(response), fit.fitted
    return problem.dataset[columns_in(response)[0]], fitted
