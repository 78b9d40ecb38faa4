"""One descent, or a race of several, laid out along one timeline that every view follows."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from linreg_gui.arrays import Floats, Ints
from linreg_gui.present.descent.units import Units
from linreg_gui.present.figure import Axis, Figure
from linreg_gui.solvers.descent.run import CostSurface, Point, Run
from linreg_gui.stats.estimators.descent.race import MODES
from linreg_gui.stats.problem import Problem
from linreg_gui.words import subscript

_FOUND = 0.01  # the share by which a cost may be above the least, and count as the optimum
_LONG = 300  # steps; a longer run would hide its start on a linear axis
_FIRST_HORIZON = 20  # steps
_ORIGIN = 0.6  # the share of a step at which step 0 stands on a logarithmic axis
_COLOURS = (4, 2, 3, 6)  # of the runs; all stand out against the map's blue
_MODE_COLOURS = dict(zip(MODES.values(), _COLOURS, strict=False))


@dataclass(frozen=True, eq=False)
class Track:
    """A run's points as arrays."""

    name: str
    colour: int
    run: Run
    clock: Floats  # steps, or epochs in a race
    costs: Floats
    excess: Floats

    def traces(self, rows: Floats) -> Floats:
        """Follow some shown parameters through the run, given their rows from `Units.row`."""
        return np.array([rows @ point.theta for point in self.run.points]).T


@dataclass(frozen=True, eq=False)
class Lesson:
    """Runs on one timeline, on which a position is an index. The first is followed in detail."""

    problem: Problem
    tracks: tuple[Track, ...]
    standardised: bool = False  # θ is shown as the descent sees it, and not in the data's units

    @staticmethod
    def of(problem: Problem, runs: Mapping[str, Run]) -> Lesson:
        tracks = []
        for (name, run), colour in zip(runs.items(), _COLOURS, strict=False):
            steps, costs, excess = np.array([(p.step, p.cost, p.excess) for p in run.points]).T
            clock = steps / run.plan.steps_per_epoch if len(runs) > 1 else steps
            tracks.append(Track(name, _MODE_COLOURS.get(name, colour), run, clock, costs, excess))
        return Lesson(problem, tuple(tracks))

    @property
    def run(self) -> Run:
        return self.tracks[0].run

    @property
    def surface(self) -> CostSurface:
        return self.run.surface

    @cached_property
    def units(self) -> Units:
        return Units(self.surface.scaling, self.standardised)

    @property
    def least_cost(self) -> float:
        """The optimum's cost, which for a very wide model is estimated."""
        return (
            self.run.last.cost - self.run.last.excess
            if self.surface.quadratic is None
            else self.surface.quadratic.floor
        )

    def is_optimal(self, cost: float) -> bool:
        """Tell whether a cost is so near the least that the optimum counts as found."""
        return cost - self.least_cost <= _FOUND * max(
            self.least_cost, _FOUND * self.surface.variance
        )

    @property
    def racing(self) -> bool:
        return len(self.tracks) > 1

    @property
    def width(self) -> int:
        return len(self.surface.scaling.kept)

    @cached_property
    def timeline(self) -> Floats:
        clocks = [track.clock for track in self.tracks]
        return np.unique(np.concatenate(clocks)) if self.racing else clocks[0]

    @cached_property
    def reached(self) -> Ints:
        """The point that each track has reached at each position, as [position, track]."""
        if not self.racing:
            return np.arange(len(self.timeline))[:, None]
        places = [np.searchsorted(each.clock, self.timeline, "right") for each in self.tracks]
        return np.stack(places, axis=1) - 1

    def point(self, position: int) -> Point:
        return self.run.points[int(self.reached[position, 0])]

    def symbol(self, index: int) -> str:
        """Name a parameter. θ₀ is the intercept, so a model without one begins with θ₁."""
        return "θ" + subscript(index + (not self.problem.matrix.intercept))

    def name(self, index: int) -> str:
        column = self.surface.scaling.kept[index]
        return f"{self.symbol(index)} {self.problem.design.names[column]}"

    @cached_property
    def time_axis(self) -> Axis:
        log = bool(self.timeline[-1] > _LONG * self._first_step)
        return Axis("Epoch" if self.racing else "Step", log=log)

    def across(self, clock: Floats) -> Floats:
        """Place those times on the `time_axis`."""
        if not self.time_axis.log:
            return clock
        return np.log10(np.maximum(clock, _ORIGIN * self._first_step))

    def with_time_range(self, figure: Figure, position: int) -> Figure:
        """Set the time axis, which doubles as the run goes on so that the first steps have room.

        A frame that stops where a run leaves the view is widened once the run is past it.
        """
        first, now, last = self.across(self.timeline[[0, position, -1]]).tolist()
        if now > figure.frame[0][1]:
            margin = 0.06 * (last - first)
            return replace(figure, x=replace(figure.x, range=(first - margin, last + margin)))
        needed = 1.1 * self.timeline[position] / (_FIRST_HORIZON * self._first_step)
        end = _FIRST_HORIZON * self._first_step * 2 ** np.ceil(np.log2(max(needed, 1)))
        if figure.x.log or end >= figure.frame[0][1]:
            return figure
        return replace(figure, x=replace(figure.x, range=(-0.04 * end, end)))

    @property
    def _first_step(self) -> float:
        return float(self.timeline[1]) if len(self.timeline) > 1 else 1.0
