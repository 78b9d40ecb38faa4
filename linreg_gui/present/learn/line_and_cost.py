"""A line of the user's own: its squared residuals, its cost and its place on the cost map."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.present import format as show
from linreg_gui.present.descent.contours import Ellipse, outline
from linreg_gui.present.figure import (
    Axis,
    Colour,
    Figure,
    Layer,
    Line,
    Points,
    Range,
    Squares,
    Tone,
    segments,
)
from linreg_gui.present.learn.scatter import (
    TOO_FEW,
    Scatter,
    cost_line,
    hypothesis_text,
    sum_of_squares,
)
from linreg_gui.present.summary import Readout

PROMPT = "Drag the line until the squares are as small as you can make them. Then move a point."
_BEST = 2  # the best line's colour
_HANDLES = np.array([0.2, 0.8])  # as shares of the frame's width
_STEEPEST = 1.75  # on the map, in heights of the frame to a width
_RADII = 0.02 * 1.6 ** np.arange(9.0, -1, -1)  # of the contours, in heights of the frame
_MAX_TERMS = 8  # squares that are written out in the sum
_CLOSE = 1.02  # times the least cost


@dataclass(frozen=True, eq=False)
class Hypothesis:
    """The line h(x) = θ₀ + θ₁x among some points."""

    scatter: Scatter
    theta: Floats

    @staticmethod
    def starting(scatter: Scatter) -> Hypothesis:
        """Begin level and a little low, so that there is something to mend."""
        height = scatter.y_range[0] + 0.38 * scatter.height
        digits = 1 - int(np.log10(scatter.height) // 1)
        return Hypothesis(scatter, np.array([round(height, digits), 0]))

    def at(self, x: Floats) -> Floats:
        return np.asarray(self.theta[0] + self.theta[1] * x)

    @cached_property
    def residuals(self) -> Floats:
        return self.scatter.y - self.at(self.scatter.x)

    @property
    def rss(self) -> float:
        return sum_of_squares(self.residuals, self.scatter.height)

    @property
    def best(self) -> Hypothesis | None:
        return None if self.scatter.best is None else replace(self, theta=self.scatter.best)

    @property
    def handles(self) -> Points:
        x = self.scatter.x_range[0] + _HANDLES * self.scatter.width
        return Points(x, self.at(x), colour=Tone.MODEL, size=1.9)

    def turned(self, handle: int, y: float) -> Hypothesis:
        """Move one handle up or down, while the other stays."""
        x, heights = self.handles.x, self.handles.y
        heights[handle] = np.clip(y, *self.scatter.y_range)
        slope = (heights[1] - heights[0]) / (x[1] - x[0])
        return replace(self, theta=np.array([heights[0] - slope * x[0], slope]))

    def through(self, x: float, y: float) -> Hypothesis:
        """Slide the line, with its slope, to pass through a place."""
        slope, y = self.theta[1], np.clip(y, *self.scatter.y_range)
        return replace(self, theta=np.array([y - slope * x, slope]))

    def line(self, colour: Colour = Tone.MODEL, name: str = "", dashed: bool = False) -> Line:
        ends = np.array(self.scatter.x_range)
        return Line(ends, self.at(ends), colour, 2.5, dashed, name)

    def squares(self, colour: Colour = Tone.MODEL) -> list[Layer]:
        """Make the layers of the residuals, and of the square on each."""
        x, y = self.scatter.x, self.scatter.y
        fitted = self.at(x)
        layers: list[Layer] = [Squares(x, y, fitted, colour, rising=bool(self.theta[1] >= 0))]
        if len(x) <= 60:
            layers.append(Line(*segments(x, y, x, fitted), colour, 1.4))
        return layers


def data_figure(own: Hypothesis, revealed: bool) -> Figure:
    layers = own.squares()
    if revealed and own.best is not None:
        layers.append(own.best.line(colour=_BEST, dashed=True, name="Best line"))
    layers += [own.line(name="Your line"), own.scatter.points, own.handles]
    return own.scatter.figure("Squared residuals", *layers)


def map_ranges(scatter: Scatter) -> tuple[Range, Range]:
    """Give the ranges of θ₀ and θ₁. They depend on the points only to keep the best line in."""
    slope = _STEEPEST * scatter.height / scatter.width
    centre = np.array([np.mean(scatter.y_range), 0])
    halves = np.array([slope * abs(np.mean(scatter.x_range)) + 0.3 * scatter.height, slope])
    if scatter.best is not None:
        beyond = (np.abs(scatter.best - centre) / halves).max()
        halves *= 2 ** np.ceil(np.log2(max(beyond, 1)))
    low, high = (centre - halves).tolist(), (centre + halves).tolist()
    return (low[0], high[0]), (low[1], high[1])


def cost_map(own: Hypothesis, revealed: bool) -> Figure:
    """Draw J over θ₀ and θ₁. Until the best line is revealed, so are no contours below the own."""
    scatter, layers = own.scatter, list[Layer]()
    across, up = map_ranges(scatter)
    if (best := scatter.best) is not None:
        radius = float(_ellipse(scatter).radius(own.theta - best))
        shown = len(_RADII) if revealed else int(np.sum(_RADII * scatter.height > radius))
        ring = _ellipse(scatter).ring(best, radius, across)
        layers += [*_contours(scatter, shown), ring, outline([ring], Tone.MODEL, 1.5)]
        if revealed:
            layers.append(Points(best[:1], best[1:], colour=_BEST, crossed=True, name="Best line"))
    here = Points(own.theta[:1], own.theta[1:], colour=Tone.MODEL, size=1.9, name="Your line")
    axes = Axis("Intercept θ₀", range=across), Axis("Slope θ₁", range=up)
    return Figure("Cost map", *axes, (*layers, here), "Each ring joins lines of equal cost.")


def explanation(own: Hypothesis, revealed: bool) -> str:
    count, best = len(own.scatter), own.best
    if best is None:
        return TOO_FEW
    squares = own.residuals**2
    if count <= _MAX_TERMS:
        terms = [show.brief(square) if own.rss else "0" for square in squares]
    else:
        terms = [*(show.brief(square) if own.rss else "0" for square in squares[:3]), "…"]
    total, cost = show.brief(own.rss, 4), show.brief(own.rss / (2 * count), 4)
    text = f"J = ({' + '.join(terms)}) / 2m = {total} / {2 * count} = {cost}\n"
    if own.rss <= best.rss * (1 + 1e-9):
        return text + "This is the line of least squares: no other has a lower cost."
    if revealed:
        least = show.brief(best.rss / (2 * count), 4)
        return text + f"The best line is {hypothesis_text(best.theta)}, with J = {least}."
    if own.rss <= best.rss * _CLOSE:
        return text + "You are within 2% of the lowest cost."
    return text + "Every line inside the blue ring on the map costs less than yours."


def readout(own: Hypothesis) -> Readout:
    lines = [own.scatter.headline(), cost_line(own.rss, len(own.scatter))]
    return Readout(hypothesis_text(own.theta), lines)


@lru_cache(1)
def _ellipse(scatter: Scatter) -> Ellipse:
    return Ellipse.of_root(scatter.design / np.sqrt(len(scatter)))


@lru_cache(1)
def _contours(scatter: Scatter, count: int) -> tuple[Layer, ...]:
    """Make the outermost contours. The same layers in the next frame are not drawn anew."""
    assert scatter.best is not None
    view, radii = map_ranges(scatter)[0], _RADII[:count] * scatter.height
    rings = [_ellipse(scatter).ring(scatter.best, radius, view) for radius in radii]
    return *rings[5::2], outline(rings, Tone.GUIDE, 1)
