"""A descent against time: its cost, and its parameters."""

from collections.abc import Iterable
from dataclasses import replace
from enum import StrEnum

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.present import format as show
from linreg_gui.present.descent.lesson import Lesson, Track
from linreg_gui.present.descent.trails import Trails, against_time
from linreg_gui.present.figure import Axis, Figure, Layer, Line, Rule, Tone
from linreg_gui.solvers.descent.run import Status

_MAX_TRACES = 6
_MIN_STEPS = 4
_MAX_GROWTH = 20  # a linear axis follows a cost that runs away to this many times its start


class CostScale(StrEnum):
    LINEAR = "Cost: linear"
    LOG = "Cost: log"
    EXCESS = "Cost over best: log"


def points_in_view(track: Track) -> int:
    """Count the points that a linear axis should hold, which is not all if the run diverges."""
    if track.run.status is not Status.DIVERGED:
        return len(track.costs)
    return max(int(np.sum(np.maximum.accumulate(track.costs) <= _MAX_GROWTH * track.costs[0])), 2)


def _part_in_view(track: Track, x: Floats, y: Floats) -> Line:
    """Cut a path to what a linear view holds, so that one that diverges is seen to leave it."""
    count = points_in_view(track)
    x = x[: max(count, _MIN_STEPS + 1)]
    return Line(x, np.resize(y[:count], len(x)))


class CostCurve:
    def __init__(self, lesson: Lesson, scale: CostScale) -> None:
        self._lesson, self._scale = lesson, scale
        tracks, bowl = lesson.tracks, lesson.surface.quadratic
        heights = [each.excess if scale is CostScale.EXCESS else each.costs for each in tracks]
        paths = [
            against_time(lesson, track.clock, self._up(values))
            for track, values in zip(tracks, heights, strict=True)
        ]
        self._trails, self._times = Trails(lesson, paths), lesson.across(lesson.timeline)
        marks: list[Layer] = []
        if bowl is not None and scale is not CostScale.EXCESS:
            best = float(self._up(np.array(bowl.floor)))
            name = "" if lesson.racing else f"Best {show.brief(bowl.floor, 4)}"
            marks.append(Rule(y=best, colour=Tone.INK, name=name))
        title = "J − best J" if scale is CostScale.EXCESS else "Cost J"
        axes = lesson.time_axis, Axis(title, log=scale is not CostScale.LINEAR)
        framed = [self._framed(each, x, y) for each, (x, y, _) in zip(tracks, paths, strict=True)]
        self._still = with_fixed_frame(Figure("Cost", *axes, (*marks, *framed)))
        self._marks = marks

    def at(self, position: int, hidden: bool = False) -> Figure:
        """Draw the cost so far, with the least cost unless the optimum is `hidden`."""
        still = self._lesson.with_time_range(self._still, position)
        trails = self._trails.at(position, self._times[position], ahead=not hidden)
        return with_layers(still, *([] if hidden else self._marks), *trails)

    def _up(self, costs: Floats) -> Floats:
        if self._scale is CostScale.LINEAR:
            return costs
        return np.log10(np.maximum(costs, 1e-26 * self._lesson.surface.variance))

    def _framed(self, track: Track, x: Floats, y: Floats) -> Line:
        """Cut a path to what the view holds. In a race, one that diverges leaves the view."""
        if self._lesson.racing:
            return Line(
                x, np.minimum(y, y[0] + 1 if self._scale is not CostScale.LINEAR else 1.3 * y[0])
            )
        return _part_in_view(track, x, y) if self._scale is CostScale.LINEAR else Line(x, y)


class Traces:
    """The parameters of the first track: those in `wanted`, and then the first few."""

    def __init__(self, lesson: Lesson, wanted: Iterable[int]) -> None:
        track, optimum = lesson.tracks[0], lesson.surface.optimum
        first = range(min(lesson.width, _MAX_TRACES))
        shown = sorted(list(dict.fromkeys([*wanted, *first]))[:_MAX_TRACES])
        rows = np.array([lesson.units.row(index) for index in shown])
        paths = [against_time(lesson, track.clock, trace) for trace in track.traces(rows)]
        lines = [
            Line(path.x, path.y, colour, 1.5, name=lesson.symbol(shown[colour]))
            for colour, path in enumerate(paths)
        ]
        goals = (
            []
            if optimum is None
            else [Rule(y=float(row @ optimum), colour=k) for k, row in enumerate(rows)]
        )
        title = "Parameters"
        if len(shown) < lesson.width:
            title += f" ({len(shown)} of {lesson.width:,})"
        framed = [_part_in_view(track, x[stops], y[stops]) for x, y, stops in paths]
        figure = Figure(title, lesson.time_axis, Axis("θ"), (*goals, *framed))
        self._lesson, self._still = lesson, with_fixed_frame(figure)
        self._goals, self._lines = goals, lines
        self._times = lesson.across(lesson.timeline)

    def at(self, position: int, hidden: bool = False) -> Figure:
        """Draw the whole traces, or while the optimum is `hidden` only their past."""
        still, now = self._lesson.with_time_range(self._still, position), self._times[position]
        layers: list[Layer] = [*self._goals, *self._lines]
        if hidden:
            layers = [
                replace(line, y=np.where(line.x <= now, line.y, np.nan)) for line in self._lines
            ]
        return with_layers(still, *layers, Rule(x=now, slope=np.inf, colour=Tone.INK))


def with_fixed_frame(figure: Figure, *layers: Layer) -> Figure:
    """Put other layers in a figure's frame, which then holds still while they move."""
    x, y = figure.frame
    return replace(
        figure, x=replace(figure.x, range=x), y=replace(figure.y, range=y), layers=layers
    )


def with_layers(figure: Figure, *layers: Layer) -> Figure:
    return replace(figure, layers=(*figure.layers, *layers))
