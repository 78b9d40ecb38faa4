"""Which settings a figure has a use for, and what Linreg chooses where they are left empty."""

from typing import NamedTuple

import numpy as np

from linreg_gui.data.dataset import date_text
from linreg_gui.present import format as show
from linreg_gui.present.figure import Axis, Band, Figure, Line, Points, Rule, Tone
from linreg_gui.present.printing.replicates import has_replicates
from linreg_gui.present.printing.scales import asked_range, log_obstacle, own_units
from linreg_gui.present.printing.styled import has_rows, plot_key, scaled
from linreg_gui.project.figure_style import FigureStyle

GROUP_COLOURS = 8


class AxisOptions(NamedTuple):
    axis: Axis  # on the scale that the style gives it
    ends: tuple[str, str]
    log_obstacle: str


class Options(NamedTuple):
    title: str
    x: AxisOptions
    y: AxisOptions
    legend: bool
    points: bool
    bands: bool
    replicates: bool
    notes: bool
    caution: str  # about a setting that could not be followed, or that hides data


def options(figure: Figure, style: FigureStyle) -> Options:
    plot = style.of_plot(plot_key(figure))
    drawn, layers = scaled(figure, plot), figure.layers
    axes, cautions = [], []
    outside = [np.zeros(len(each.x), bool) for each in drawn.layers if isinstance(each, Points)]
    for at, (axis, own) in enumerate(((drawn.x, plot.x), (drawn.y, plot.y))):
        low, high = own_units(axis, np.array(drawn.frame[at])).tolist()
        text = date_text if axis.dates else show.brief
        ends = (text(round(low)), text(round(high))) if axis.dates else (text(low), text(high))
        axes.append(AxisOptions(axis, ends, log_obstacle(figure, at)))
        if own.log not in (None, axis.log):
            cautions.append(axes[-1].log_obstacle)
        if (span := asked_range(drawn, at, own)) is None:
            above = ", and above 0" if axis.log else ""
            cautions.append(f"The {'XY'[at]} range must run from low to high{above}.")
            continue
        points = (layer for layer in drawn.layers if isinstance(layer, Points))
        for marks, layer in zip(outside, points, strict=True):
            values = (layer.x, layer.y)[at]
            marks |= (values < span[0]) | (values > span[1])
    if count := sum(map(np.count_nonzero, outside)):
        cautions.append(f"The ranges leave out {count:,} of the points.")
    return Options(
        figure.title,
        axes[0],
        axes[1],
        legend=any(getattr(layer, "name", "") for layer in drawn.layers),
        points=any(map(has_rows, layers)),
        bands=any(isinstance(layer, Band) for layer in layers),
        replicates=has_replicates(figure),
        notes=figure.fit is not None,
        caution=" ".join(cautions),
    )


def colour_roles(figure: Figure) -> dict[str, str]:
    """Name the colours in a figure that a style can set, by their keys in it."""
    roles: dict[str, str] = {}
    for layer in figure.layers:
        colour = getattr(layer, "colour", None)
        if isinstance(colour, int):
            name = layer.name if isinstance(layer, Points | Line | Band | Rule) else ""
            key = str(colour % GROUP_COLOURS)
            roles[key] = name or roles.get(key, f"Group {int(key) + 1}")
        elif colour is Tone.MODEL:
            roles["line"] = "Line"
        elif colour is Tone.DATA and getattr(layer, "groups", None) is None:
            roles["points"] = "Points"
    return roles
