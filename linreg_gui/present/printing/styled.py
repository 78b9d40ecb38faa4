"""A figure with the user's style applied, ready to be painted. All of it is safe in a worker."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from linreg_gui.present import format as show
from linreg_gui.present.density import Density, densities
from linreg_gui.present.figure import Band, Figure, Labels, Layer, Line, Points, Range, Size
from linreg_gui.present.fit.equation import Extent, equation
from linreg_gui.present.printing.replicates import with_means
from linreg_gui.present.printing.scales import can_turn, limited, own_units, rescaled, turned
from linreg_gui.present.summary import headlines
from linreg_gui.project.figure_style import (
    FigureStyle,
    Legend,
    PlotKey,
    PlotStyle,
    Preset,
)
from linreg_gui.stats.result import Fit

TEXT_PIXELS = 12  # a printed figure is laid out in pixels of such a size that its text has these
MM_PER_INCH = 25.4
_LETTER = 0.55 * TEXT_PIXELS
_MAX_TERMS = 8  # of an equation; a longer one gives way to the formula
_OTHER_LINES, _SMALLEST = 7, 8  # for titles, legend and ticks; and in points
_LONG_NAME = 55  # letters, which need two lines on a slide
_MAX_TURNED, _MAX_JOINED = 60, 12  # categories


@dataclass(frozen=True, eq=False)
class Styled:
    figure: Figure  # whose titles are complete
    style: FigureStyle
    legend: Legend
    notes: tuple[str, ...]  # to be written on the plot
    densities: Mapping[Points, Density]
    grows: bool  # taller, if its names need the room

    @property
    def pixels_per_inch(self) -> int:
        return _pixels_per_inch(self.style)

    @property
    def size(self) -> Size:
        return _size(self.style)


def plot_key(figure: Figure) -> PlotKey:
    return figure.title, figure.x.title, figure.y.title


def styled(figure: Figure, style: FigureStyle) -> Styled:
    """Apply a style, and bin the points that are too many to draw."""
    plot = style.of_plot(plot_key(figure))
    notes = () if figure.fit is None else _notes(plot, figure.fit)
    figure = scaled(figure, plot)
    figure = limited(limited(figure, 0, plot.x), 1, plot.y)
    x, y = (
        replace(axis, title=own.title or axis.full_title)
        for axis, own in ((figure.x, plot.x), (figure.y, plot.y))
    )
    title = (plot.title or figure.title) if plot.titled else ""
    figure = replace(figure, title=title, x=x, y=y)
    width, height = _size(style)
    if _reads_better_turned(figure, width):
        figure = turned(figure)
    if style.preset is Preset.SLIDE and style.font_size is None:
        style = _with_room_for(figure.y.categories, style)
    dense = densities(figure, figure.frame, (width * 3 // 2, height * 3 // 2))
    grows = style.height is None and style.preset is not Preset.SLIDE
    return Styled(figure, style, plot.legend, notes, dense, grows)


def scaled(figure: Figure, plot: PlotStyle) -> Figure:
    """Give a figure the layers and the scales of its style, and as yet its own ranges."""
    if plot.means is not None:
        figure = with_means(figure, plot.means, plot.points)
    if not (plot.points and plot.bands):
        figure = replace(figure, layers=tuple(_kept(figure, plot)))
    return rescaled(rescaled(figure, 0, plot.x.log), 1, plot.y.log)


def zoomed(
    style: FigureStyle, figure: Figure, view: tuple[Range, Range]
) -> tuple[Figure, FigureStyle]:
    """Hold a figure and its style to the ranges that are in view."""
    plot = style.of_plot(plot_key(figure))
    x, y = (
        own.replace(
            low=float(own_units(axis, np.array(low))), high=float(own_units(axis, np.array(high)))
        )
        for axis, own, (low, high) in zip((figure.x, figure.y), (plot.x, plot.y), view, strict=True)
    )
    held = replace(figure, x=replace(figure.x, range=view[0]), y=replace(figure.y, range=view[1]))
    return held, style.with_plot(plot.replace(x=x, y=y))


def has_rows(layer: Layer) -> bool:
    return isinstance(layer, Points) and layer.rows is not None


def _kept(figure: Figure, plot: PlotStyle) -> list[Layer]:
    def is_hidden(layer: Layer) -> bool:
        if isinstance(layer, Band):
            return not plot.bands
        names_a_point = isinstance(layer, Labels) and not layer.centred
        return not plot.points and (has_rows(layer) or names_a_point)

    return [layer for layer in figure.layers if not is_hidden(layer)]


def _notes(plot: PlotStyle, fit: Fit) -> tuple[str, ...]:
    notes, measures = [], []
    if plot.equation:
        written = equation(fit.model, Extent.of_rows(fit.problem), _MAX_TERMS, "\N{NBSP}")
        notes.append(fit.spec.formula.text if written.curves else written.line)
    if plot.r_squared:
        r_squared = headlines(fit)[1]
        measures.append(f"{r_squared.name} = {r_squared.value}")
    if plot.n:
        measures.append(f"n = {show.count(fit.problem.cases)}")
    if measures:
        notes.append(", ".join(text.replace(" ", "\N{NBSP}") for text in measures))
    return tuple(notes)


def _reads_better_turned(figure: Figure, width: int) -> bool:
    """Tell whether the names along x have no room, even on three lines."""
    names = figure.x.categories
    if not 0 < len(names) <= _MAX_TURNED or figure.y.categories or not can_turn(figure):
        return False
    lines = (layer for layer in figure.layers if isinstance(layer, Line))
    if len(names) > _MAX_JOINED and any(np.isfinite(line.x).all() for line in lines):
        return False  # a series, which reads from left to right
    letters = (width - 5 * TEXT_PIXELS) / len(names) / _LETTER - 1
    words = (word for name in names for word in name.split())
    return max(map(len, words), default=0) > letters or max(map(len, names)) > 2.4 * letters


def _with_room_for(names: tuple[str, ...], style: FigureStyle) -> FigureStyle:
    """Make the text small enough for names down a page that cannot grow."""
    each = 2.3 if any(len(name) > _LONG_NAME for name in names) else 1
    lines = 1.2 * (each * len(names) + _OTHER_LINES)
    fitting = math.floor(style.page.height / MM_PER_INCH * 72 / lines)
    return style.replace(font_size=min(max(fitting, _SMALLEST), style.page.font_size))


def _pixels_per_inch(style: FigureStyle) -> int:
    """Round it down, since a PDF's is whole and text must not come out smaller than was asked."""
    return math.floor(72 * TEXT_PIXELS / style.page.font_size)


def _size(style: FigureStyle) -> Size:
    page, per_mm = style.page, _pixels_per_inch(style) / MM_PER_INCH
    return round(page.width * per_mm), round(page.height * per_mm)
