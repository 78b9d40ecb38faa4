"""Changing a finished figure's axes: to and from log scales, their ranges, and turning it."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.present.figure import (
    Axis,
    Band,
    Figure,
    Labels,
    Layer,
    Line,
    Points,
    Range,
    Rule,
)
from linreg_gui.present.log_axes import mapped
from linreg_gui.project.figure_style import AxisStyle

_VERTICES = 200  # that a line needs to bend smoothly
_MAX_EXPONENT = 300


def log_obstacle(figure: Figure, at: int) -> str:
    """Say why axis 0 (x) or 1 (y) cannot change its scale, or nothing if it can."""
    axis = (figure.x, figure.y)[at]
    if axis.categories or axis.dates:
        return "Only an axis of numbers can have a log scale."
    if not all(isinstance(layer, Points | Line | Band | Rule | Labels) for layer in figure.layers):
        return "Bars and shading cannot change their scale."
    if axis.log:
        fits = np.abs(figure.frame[at]).max() * np.log10(axis.base) < _MAX_EXPONENT
        return "" if fits else "These values are too large for a linear scale."
    drawn = (layer for layer in figure.layers if isinstance(layer, Points))
    if figure.frame[at][1] <= 0 or any(((each.x, each.y)[at] <= 0).any() for each in drawn):
        return "A log scale would leave out the points at or below 0."
    return ""


def rescaled(figure: Figure, at: int, log: bool | None) -> Figure:
    """Put axis 0 (x) or 1 (y) on a log or a linear scale, if it can be."""
    axis = (figure.x, figure.y)[at]
    if log is None or log == axis.log or log_obstacle(figure, at):
        return figure
    new = replace(axis, log=log, base=10, range=None)

    def move(values: Floats) -> Floats:
        return placed(new, own_units(axis, values))

    moves: list[Callable[[Floats], Floats]] = [np.asarray, np.asarray]
    moves[at] = move
    layers = tuple(mapped(_pliable(layer, figure), *moves) for layer in figure.layers)
    # A band that nears 0 would stretch a log axis until the data were a stripe.
    framing = tuple(layer for layer in layers if not (log and isinstance(layer, Band)))
    frame = replace(_with_axis(figure, at, new), layers=framing).frame
    moved = _with_axis(figure, at, replace(new, range=frame[at]))
    if log:
        layers = tuple(_floored(layer, frame[1][0]) if at else layer for layer in layers)
    return replace(moved, layers=layers, equal_scales=False)


def limited(figure: Figure, at: int, style: AxisStyle) -> Figure:
    """Give axis 0 (x) or 1 (y) the ends that are asked for, unless they cross."""
    axis = (figure.x, figure.y)[at]
    ends = asked_range(figure, at, style)
    if axis.categories or ends is None or ends == figure.frame[at]:
        return figure
    return replace(_with_axis(figure, at, replace(axis, range=ends)), equal_scales=False)


def asked_range(figure: Figure, at: int, style: AxisStyle) -> Range | None:
    """Work out an axis's range from the ends asked for. None if they make none."""
    axis, (low, high) = (figure.x, figure.y)[at], figure.frame[at]
    if style.low is not None:
        low = float(placed(axis, np.array(style.low)))
    if style.high is not None:
        high = float(placed(axis, np.array(style.high)))
    return (low, high) if 1e-12 * max(abs(low), abs(high)) < high - low < np.inf else None


def own_units(axis: Axis, places: Floats) -> Floats:
    with np.errstate(over="ignore"):
        return np.asarray(np.power(float(axis.base), places)) if axis.log else places


def placed(axis: Axis, values: Floats) -> Floats:
    """Find where values lie along an axis. On a log axis, what is not above 0 is NaN."""
    if not axis.log:
        return values
    return np.asarray(np.log10(np.where(values > 0, values, np.nan)) / np.log10(axis.base))


def can_turn(figure: Figure) -> bool:
    return all(isinstance(layer, Points | Line | Rule | Labels) for layer in figure.layers)


def turned(figure: Figure) -> Figure:
    """Lay a plot of categories on its side, with the first at the top."""
    last = len(figure.x.categories) - 1

    def turn(layer: Layer) -> Layer:
        if isinstance(layer, Rule):
            slope = -1 / layer.slope if layer.slope else np.inf
            return replace(layer, x=layer.y, y=last - layer.x, slope=slope)
        assert isinstance(layer, Points | Line | Labels)
        return replace(layer, x=layer.y, y=last - layer.x)

    left, right = figure.frame[0]
    down = replace(
        figure.x, categories=figure.x.categories[::-1], range=(last - right, last - left)
    )
    return replace(figure, x=figure.y, y=down, layers=tuple(map(turn, figure.layers)))


def _with_axis(figure: Figure, at: int, axis: Axis) -> Figure:
    return replace(figure, y=axis) if at else replace(figure, x=axis)


def _floored(layer: Layer, bottom: float) -> Layer:
    """Run a band off the foot of a log axis where its lower edge is not above 0."""
    if not isinstance(layer, Band):
        return layer
    return replace(layer, low=np.where(np.isnan(layer.low), bottom - 10, layer.low))


def _pliable(layer: Layer, figure: Figure) -> Layer:
    """Give a straight line enough vertices to bend with the scale."""
    if isinstance(layer, Rule) and 0 < abs(layer.slope) < np.inf:
        x = np.linspace(*figure.frame[0], 10 * _VERTICES)
        y = layer.y + layer.slope * (x - layer.x)
        return Line(x, y, layer.colour, 1.2, dashed=True, name=layer.name, framed=False)
    if isinstance(layer, Line) and len(layer.x) == 2:
        x, y = (np.linspace(ends[0], ends[1], _VERTICES) for ends in (layer.x, layer.y))
        return replace(layer, x=x, y=y)
    return layer
