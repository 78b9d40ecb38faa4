"""The data under a descent's current line, with the residuals that it is shrinking."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from linreg_gui.arrays import Floats, Ints
from linreg_gui.data.dataset import Column, Kind
from linreg_gui.model.formula.expression import label
from linreg_gui.model.monomials import monomial
from linreg_gui.present.descent.curves import with_fixed_frame, with_layers
from linreg_gui.present.descent.lesson import Lesson
from linreg_gui.present.figure import Axis, Figure, Layer, Line, Points, Rule, Tone, segments
from linreg_gui.present.fit.equation import MAX_TERMS, Extent
from linreg_gui.solvers.descent.run import Status
from linreg_gui.stats.problem import Problem

_MAX_ROWS = 400
_MAX_CELLS = 1_000_000
_MAX_GROUPS = 8


@dataclass(frozen=True, eq=False)
class Excerpt:
    """As many of a problem's rows as can be redrawn at every step."""

    block: Floats  # of Z, with one line for each column
    y: Floats
    rows: Ints  # of the dataset
    x: Floats | None  # the one numeric input, if there is just one
    x_axis: Axis | None
    groups: Ints | None  # the levels of the one category beside it
    extent: Extent  # of all the rows, for writing each step's equation

    @staticmethod
    def of(problem: Problem) -> Excerpt:
        count = min(problem.n, _MAX_ROWS, _MAX_CELLS // problem.design.width)
        positions = np.sort(np.random.default_rng(0).choice(problem.n, count, replace=False))
        rows, block = (
            problem.sample.rows[positions],
            problem.matrix.take(positions).block(slice(0, count)),
        )
        along, by = _inputs(problem)
        x = None if along is None else along.values[rows]
        axis = None if along is None else Axis(along.name, dates=along.kind is Kind.DATE)
        groups = None if by is None else by.values[rows]
        extent = Extent.of_rows(problem)
        for parts in problem.design.parts[:MAX_TERMS]:  # measured now, while in a worker
            extent.size(monomial(parts))
        return Excerpt(block, problem.y[positions], rows, x, axis, groups, extent)


class DataView:
    """The data and the line. With several inputs, the predictions take the place of x."""

    def __init__(self, lesson: Lesson, excerpt: Excerpt) -> None:
        self._lesson, self._excerpt = lesson, excerpt
        x, y, n = excerpt.x, excerpt.y, lesson.problem.n
        response = label(lesson.problem.spec.formula.response)
        title = "Data and line" if x is not None else "Data and predictions"
        if len(y) < n:
            title += f" ({len(y):,} of {n:,} rows)"
        # The view reaches towards the first lines and the last, but does not flatten the data.
        run = lesson.run
        ends = run.points[:3] if run.status is Status.DIVERGED else (*run.points[:3], run.last)
        lines = [self._fitted(point.theta) for point in ends]
        both = np.concatenate([y, *lines]).clip(y.min() - np.ptp(y), y.max() + np.ptp(y))
        frame = Points(both if x is None else np.resize(x, len(both)), both)
        figure = Figure(
            title, excerpt.x_axis or Axis(f"Predicted {response}"), Axis(response), (frame,)
        )
        diagonal = Rule(slope=1, colour=Tone.MODEL)
        still = diagonal if x is None else Points(x, y, excerpt.rows, excerpt.groups, size=0.8)
        self._still = with_fixed_frame(figure, still)

    def at(self, position: int, probe: Floats | None = None) -> Figure:
        point, excerpt = self._lesson.point(position), self._excerpt
        fitted, y = self._fitted(point.theta if probe is None else probe), excerpt.y
        x = fitted if excerpt.x is None else excerpt.x
        layers: list[Layer] = [Line(*segments(x, y, x, fitted), Tone.GUIDE, 1)]
        if excerpt.x is None:
            layers.append(Points(x, y, excerpt.rows, size=0.8))
        else:
            layers += self._lines(x, fitted)
        all_shown, some_used = (
            len(y) == self._lesson.problem.n,
            self._lesson.run.plan.steps_per_epoch > 1,
        )
        if probe is None and point.rows is not None and all_shown and some_used:
            colour = self._lesson.tracks[0].colour
            layers.append(Points(x[point.rows], y[point.rows], colour=colour, size=1.2))
        return with_layers(self._still, *layers)

    def _fitted(self, theta: Floats) -> Floats:
        return self._lesson.surface.scaling.to_centred(theta) @ self._excerpt.block

    def _lines(self, x: Floats, fitted: Floats) -> list[Line]:
        order, groups = np.argsort(x), self._excerpt.groups
        if groups is None:
            return [Line(x[order], fitted[order])]
        members = {int(group): order[groups[order] == group] for group in np.unique(groups)}
        return [Line(x[each], fitted[each], group) for group, each in members.items()]


def _inputs(problem: Problem) -> tuple[Column | None, Column | None]:
    """Find the numeric input and the category, if the model can be drawn as lines over them."""
    names = problem.design.kinds
    columns = [problem.input(name) for name in names] if len(names) <= 2 else []
    numeric = [each for each in columns if each.kind is not Kind.CATEGORY]
    by = next((each for each in columns if each.kind is Kind.CATEGORY), None)
    if len(numeric) != 1 or (by is not None and by.level_count > _MAX_GROUPS):
        return None, None
    return numeric[0], by
