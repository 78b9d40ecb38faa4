"""The points that a lesson plays with: drawn by hand, or copied from the user's table."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.data.dataset import Kind
from linreg_gui.model.design import Design
from linreg_gui.model.formula.expression import Name, label
from linreg_gui.present import format as show
from linreg_gui.present.figure import Axis, Figure, Layer, Points, Range
from linreg_gui.present.summary import Headline
from linreg_gui.present.titles import variable_title
from linreg_gui.solvers.least_squares import least_squares
from linreg_gui.solvers.matrix import Matrix
from linreg_gui.stats.problem import Problem

MAX_POINTS = 200  # taken from a table
MAX_PREDICTORS = 30
TOO_FEW = "Click in the plot to add points. A line takes two, at different x."
_MARGIN = 0.12  # of the points' range, on each side


@dataclass(frozen=True, eq=False)
class Scatter:
    """Points in a frame that holds still while they are edited."""

    x: Floats
    y: Floats
    x_range: Range = (0, 10)
    y_range: Range = (0, 10.5)
    x_title: str = "x"
    y_title: str = "y"
    table_rows: int = 0  # how many the points were drawn from, if they are only some

    def __len__(self) -> int:
        return len(self.x)

    @property
    def width(self) -> float:
        return self.x_range[1] - self.x_range[0]

    @property
    def height(self) -> float:
        return self.y_range[1] - self.y_range[0]

    @property
    def points(self) -> Points:
        return Points(self.x, self.y, size=1.15 if len(self) <= 60 else 0.85)

    @cached_property
    def best(self) -> Floats | None:
        """The intercept and slope of least squares, or None if the points do not decide them."""
        if len(self) < 2 or np.ptp(self.x) < 1e-6 * self.width:
            return None
        estimates = least_squares(Matrix.of(self.x[:, None]), self.y).estimates
        return without_rounding(estimates, self.design, self.y)

    @property
    def design(self) -> Floats:
        return np.column_stack([np.ones(len(self)), self.x])

    def figure(self, title: str, *layers: Layer) -> Figure:
        across, up = Axis(self.x_title, range=self.x_range), Axis(self.y_title, range=self.y_range)
        return Figure(title, across, up, layers)

    def headline(self) -> Headline:
        if not self.table_rows:
            return Headline("Points (m)", f"{len(self):,}", "The number of points.")
        meaning = "A random sample of the table's rows."
        return Headline("Points (m)", f"{len(self):,} of {self.table_rows:,} rows", meaning)

    def adding(self, x: float, y: float) -> Scatter:
        grown = replace(self, x=np.append(self.x, x), y=np.append(self.y, y))
        return grown.moving(len(self), x, y)

    def moving(self, index: int, x: float, y: float) -> Scatter:
        """Move a point, but not out of the frame."""
        across, up = self.x.copy(), self.y.copy()
        across[index], up[index] = np.clip(x, *self.x_range), np.clip(y, *self.y_range)
        return replace(self, x=across, y=up)

    def removing(self, index: int | slice) -> Scatter:
        return replace(self, x=np.delete(self.x, index), y=np.delete(self.y, index))


def first_points() -> Scatter:
    """Give the points that stand on the board before any is drawn."""
    return Scatter(np.arange(1.5, 9, 1), np.array([2.0, 3.8, 2.9, 5.4, 4.4, 6.9, 5.8, 8.0]))


def numeric_columns(design: Design) -> list[int]:
    """List the design's columns that can be a lesson's x: those that are not dummies."""
    numeric = (
        index
        for index, parts in enumerate(design.parts)
        if parts and all(part.level is None for part in parts)
    )
    return [index for index, _ in zip(numeric, range(MAX_PREDICTORS), strict=False)]


def from_table(problem: Problem, column: int) -> Scatter:
    """Copy the response and one design column, on a random sample of the rows if they are many."""
    count, matrix = min(problem.n, MAX_POINTS), problem.raw_matrix
    positions = np.sort(np.random.default_rng(0).choice(problem.n, count, replace=False))
    x = matrix.take(positions).block(slice(0, count))[column] + matrix.shift[column]
    y, dataset = problem.y[positions], problem.dataset
    title, variable = problem.design.names[column], problem.design.parts[column][0].variable
    if title == label(variable):
        title = variable_title(variable, dataset)
    origin = _origin(x)
    if isinstance(variable, Name) and problem.design.kinds.get(variable.name) is Kind.DATE:
        origin = math.floor(origin)
        title += f", in days from {np.datetime64(origin, 'D')}"
    elif origin:
        title += f" {signed(-origin, 12)}"
    x, response = x - origin, variable_title(problem.spec.formula.response, dataset)
    rows = problem.n if count < problem.n else 0
    return Scatter(x, y, range_around(x), range_around(y), title, response, rows)


def range_around(values: Floats, share: float = _MARGIN) -> Range:
    """Give the range of some values, with a share of it added on each side."""
    low, high = float(values.min()), float(values.max())
    margin = share * (high - low) or abs(high) * share or 1
    return low - margin, high + margin


def signed(value: float, digits: int = 4) -> str:
    """Write a number as a term that is added: “+ 2” or “− 2”."""
    return f"{show.MINUS if value < 0 else '+'} {show.brief(abs(value), digits)}"


def hypothesis_text(theta: Floats) -> str:
    return f"h(x) = {show.brief(theta[0], 4)} {signed(theta[1])} x"


def cost_line(sum_of_squares: float, count: int, name: str = "Cost J") -> Headline:
    value = show.number(sum_of_squares / (2 * count)) if count else show.DASH
    return Headline(name, value, "J is the sum of the squared residuals, over 2m.")


def sum_of_squares(residuals: Floats, scale: float) -> float:
    """Add up the squares, counting as 0 what is only rounding in numbers of that scale."""
    total = float(residuals @ residuals)
    return total if total > (1e-12 * scale) ** 2 else 0.0


def without_rounding(theta: Floats, x: Floats, y: Floats) -> Floats:
    """Set to 0 each coefficient whose whole effect is within the rounding of y."""
    return np.where(np.abs(theta) * np.linalg.norm(x, axis=0) > 1e-13 * np.linalg.norm(y), theta, 0)


def _origin(x: Floats) -> float:
    """Choose a round origin for an x that lies far from 0, as years do. θ₀ is then in sight."""
    spread = float(np.ptp(x))
    if not 0 < 3 * spread < abs(x.mean()):
        return 0
    unit = math.pow(10, math.floor(math.log10(spread)))
    return math.floor(float(x.min()) / unit) * unit
