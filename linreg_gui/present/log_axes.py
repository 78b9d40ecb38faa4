"""Log axes, on which a logged variable keeps its own units and a power law is a straight line."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.model.formula.expression import Expr, Name, columns_in
from linreg_gui.model.formula.formula import Formula
from linreg_gui.model.terms.variables import base_of, logarithm
from linreg_gui.present.figure import Axis, Band, Figure, Labels, Layer, Line, Points, Rule


def is_logged(formula: Formula, name: str) -> bool:
    """Tell whether the model uses a column, and only through its logarithm."""
    uses = [use for use in (formula.response, *formula.variables) if name in columns_in(use)]
    return bool(uses) and all(_is_log_of(base_of(use)[0], name) for use in uses)


def _is_log_of(variable: Expr, name: str) -> bool:
    found = logarithm(variable)
    return found is not None and found[0] == Name(name)


def curve_grid(low: float, high: float, count: int, log: bool = False) -> Floats:
    """Make a grid on which a curve looks smooth, also if the figure editor logs its axis."""
    if log:
        return np.geomspace(low, high, count)
    even = np.linspace(low, high, count)
    return np.union1d(even, np.geomspace(low, high, count)) if 0 < 10 * low < high else even


def on_log_axes(figure: Figure, x: bool = False, y: bool = False) -> Figure:
    """Move a figure, made in its variables' own units, to log axes.

    What is not above 0 is left out. Bars, shadings and sloping rules have no place there.
    """
    if not x and not y:
        return figure
    across, up = partial(_placed, x), partial(_placed, y)
    layers = tuple(mapped(layer, across, up) for layer in figure.layers)
    return replace(figure, x=_axis(figure.x, x), y=_axis(figure.y, y), layers=layers)


def _axis(axis: Axis, log: bool) -> Axis:
    if not log:
        return axis
    limits = np.log10(axis.range).tolist() if axis.range and axis.range[0] > 0 else None
    return replace(axis, log=True, base=10, range=limits and (limits[0], limits[1]))


def _placed(log: bool, values: Floats) -> Floats:
    return np.log10(np.where(values > 0, values, np.nan)) if log else values


def mapped(
    layer: Layer, across: Callable[[Floats], Floats], up: Callable[[Floats], Floats]
) -> Layer:
    """Move a layer by a function of x and one of y."""
    match layer:
        case Points() | Line() | Labels():
            return replace(layer, x=across(layer.x), y=up(layer.y))
        case Band():
            return replace(layer, x=across(layer.x), low=up(layer.low), high=up(layer.high))
        case Rule(slope=0):
            return replace(layer, y=float(up(np.array(layer.y))))
        case Rule(slope=np.inf):
            return replace(layer, x=float(across(np.array(layer.x))))
    raise ValueError(f"This {type(layer).__name__} cannot be drawn on a log axis.")
