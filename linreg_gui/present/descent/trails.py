"""The paths that runs leave in a plot."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from linreg_gui.arrays import Floats, Ints
from linreg_gui.present.descent.lesson import Lesson
from linreg_gui.present.figure import Figure, Labels, Layer, Line, Points, Range, Tone
from linreg_gui.solvers.descent.run import Status

_MAX_STAIRS = 50  # on a logarithmic axis, later ones are narrower than a pixel or two


class Path(NamedTuple):
    x: Floats
    y: Floats
    stops: Ints  # which of the corners are the run's points


class _DivergingHead(Points):
    """The head of a run that diverges."""


def straight(x: Floats, y: Floats) -> Path:
    return Path(x, y, np.arange(len(x)))


def against_time(lesson: Lesson, clock: Floats, y: Floats) -> Path:
    """Make a path against time. In a race it is stairs, since steps take unequal times."""
    x = lesson.across(clock)
    if not lesson.racing:
        return straight(x, y)
    before = np.arange(1, min(len(x), _MAX_STAIRS) if lesson.time_axis.log else len(x))
    return _with_corners(x, y, before, x[before], y[before - 1])


def _with_corners(x: Floats, y: Floats, before: Ints, across: Floats, up: Floats) -> Path:
    points = np.arange(len(x))
    stops = points + np.searchsorted(before, points, "right")
    return Path(np.insert(x, before, across), np.insert(y, before, up), stops)


class Trails:
    """Each track's path in some plane, as far as it has come, with a dot at its head."""

    def __init__(self, lesson: Lesson, paths: Sequence[Path], dotted: int = 0) -> None:
        """Mark the first `dotted` steps of a lone run one by one."""
        self._lesson, self._paths, self._dotted = lesson, paths, 0 if lesson.racing else dotted
        # A lone run shows faintly where it is going. A race keeps its ending to itself.
        hidden = lesson.racing or lesson.run.status is Status.DIVERGED
        self._ahead = [] if hidden else [Line(paths[0].x, paths[0].y, Tone.GUIDE, 1)]
        # A layer that is the same object as in the last frame is not drawn anew.
        self._trail = lru_cache(2 * len(paths))(self._make_trail)
        self._dots = lru_cache(1)(self._make_dots)

    def at(self, position: int, now: float = -np.inf, ahead: bool = True) -> list[Layer]:
        """Draw the paths so far. Against time, a run goes on level to `now` until its next step."""
        reached = self._lesson.reached[position].tolist()
        dots = [self._dots(min(reached[0], self._dotted))] if self._dotted else []
        trails = (self._trail(k, at, self._waiting(k, at, now)) for k, at in enumerate(reached))
        return [*(self._ahead if ahead else ()), *dots, *chain(*trails)]

    def _waiting(self, index: int, at: int, now: float) -> float | None:
        x, _, stops = self._paths[index]
        return now if x[stops[at]] < now and at + 1 < len(stops) else None

    def _make_trail(self, index: int, at: int, level_until: float | None) -> list[Layer]:
        track, (x, y, stops) = self._lesson.tracks[index], self._paths[index]
        x, y = x[: stops[at] + 1], y[: stops[at] + 1]
        if level_until is not None:
            x, y = np.append(x, level_until), np.append(y, y[-1])
        kind = _DivergingHead if track.run.status is Status.DIVERGED else Points
        head = kind(x[-1:], y[-1:], colour=track.colour, size=1.25)
        return [Line(x, y, track.colour, 1.6, name=track.name), head]

    def _make_dots(self, count: int) -> Points:
        x, y, stops = self._paths[0]
        colour = self._lesson.tracks[0].colour
        return Points(x[stops[:count]], y[stops[:count]], colour=colour, size=0.6)


def with_edge_marks(figure: Figure, view: tuple[Range, Range], is_map: bool) -> Figure:
    """Mark each run that has left the view at the edge, on the side where it is."""
    middle, half = np.mean(view, axis=1), np.ptp(view, axis=1) / 2
    marks: list[Layer] = []
    for head in (layer for layer in figure.layers if isinstance(layer, _DivergingHead)):
        offset = (np.array([head.x[0], head.y[0]]) - middle) / half
        if np.abs(offset).max() > 1:
            # With time across, the mark keeps its time. On a map, it keeps its direction.
            edge = offset / np.abs(offset).max() if is_map else offset
            x, y = (middle + half * edge.clip(-0.92, 0.92))[:, None]
            marks += [
                Points(x, y, colour=head.colour, size=1.25),
                Labels(x, y, ("out of view",), Tone.ALERT),
            ]
    return replace(figure, layers=(*figure.layers, *marks)) if marks else figure
