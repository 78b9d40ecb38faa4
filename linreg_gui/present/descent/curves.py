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
_SHOWN_GROWTH = 20  # a linear axis follows a cost that runs away to this many times its start


class CostScale(StrEnum):
    LINEAR = "Cost: linear"
    LOG = "Cost: log"
    EXCESS = "Cost over best: log"


def in_sight(track: Track) -> int:
    """How many of its points a linear axis should hold: not all, if it diverges."""
    if track.run.status is not Status.DIVERGED:
        return len(track.costs)
    return max(int(np.sum(np.maximum.accumulate(track.costs) <= _SHOWN_GROWTH * track.costs[0])), 2)


def _held(track: Track, x: Floats, y: Floats) -> Line:
    """What a linear view holds of a path: one that runs away is seen to leave it."""
    count = in_sight(track)
    x = x[: max(count, _MIN_STEPS + 1)]
    return Line(x, np.resize(y[:count], len(x)))


class CostCurve:
    def __init__(self, lesson: Lesson, scale: CostScale) -> None:
        self._lesson, self._scale = lesson, scale
        tracks, bowl = lesson.tracks, lesson.surface.bowl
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
        self._still = pinned(Figure("Cost", *axes, (*marks, *framed)), *marks)

    def at(self, position: int) -> Figure:
        still = self._lesson.horizon(self._still, position)
        return adding(still, *self._trails.at(position, self._times[position]))

    def _up(self, costs: Floats) -> Floats:
        if self._scale is CostScale.LINEAR:
            return costs
        return np.log10(np.maximum(costs, 1e-26 * self._lesson.surface.variance))

    def _framed(self, track: Track, x: Floats, y: Floats) -> Line:
        """What the view holds of a path. In a race, one that runs away leaves the view."""
        if self._lesson.racing:
            return Line(
                x, np.minimum(y, y[0] + 1 if self._scale is not CostScale.LINEAR else 1.3 * y[0])
            )
        return _held(track, x, y) if self._scale is CostScale.LINEAR else Line(x, y)


class Traces:
    """The parameters of the first track: those in `wanted`, and then the first few."""

    def __init__(self, lesson: Lesson, wanted: Iterable[int]) -> None:
        track, optimum = lesson.tracks[0], lesson.surface.optimum
        first = range(min(lesson.width, _MAX_TRACES))
        shown = sorted(list(dict.fromkeys([*wanted, *first]))[:_MAX_TRACES])
        paths = [against_time(lesson, track.clock, track.parameter(index)) for index in shown]
        lines = [
            Line(path.x, path.y, colour, 1.5, name=lesson.symbol(shown[colour]))
            for colour, path in enumerate(paths)
        ]
        goals = (
            [] if optimum is None else [Rule(y=optimum[k], colour=c) for c, k in enumerate(shown)]
        )
        title = "Parameters" + f" ({len(shown)} of {lesson.width:,})" * (len(shown) < lesson.width)
        framed = [_held(track, x[stops], y[stops]) for x, y, stops in paths]
        figure = Figure(title, lesson.time_axis, Axis("θ"), (*goals, *framed))
        self._lesson, self._still = lesson, pinned(figure, *goals, *lines)
        self._times = lesson.across(lesson.timeline)

    def at(self, position: int) -> Figure:
        still = self._lesson.horizon(self._still, position)
        return adding(still, Rule(x=self._times[position], slope=np.inf, colour=Tone.INK))


def pinned(figure: Figure, *layers: Layer) -> Figure:
    """The figure's frame round other layers, so that it holds still while they move."""
    x, y = figure.frame
    return replace(
        figure, x=replace(figure.x, range=x), y=replace(figure.y, range=y), layers=layers
    )


def adding(figure: Figure, *layers: Layer) -> Figure:
    return replace(figure, layers=(*figure.layers, *layers))
