"""A small plot for each fit, on shared axes."""

from collections.abc import Sequence
from dataclasses import replace

from linreg_gui.present.by_group.lines import Line as FitLine
from linreg_gui.present.figure import Axis, Band, Figure, Layer, Line, Points, Range, Rule
from linreg_gui.present.fit.figures import fit_figure


def small_figures(lines: Sequence[FitLine]) -> list[Figure]:
    """Plot fitted lines. Axes that show the same thing share a range, so two responses do not."""
    figures = [_figure(line) for line in lines]
    across = _shared([(figure.x, figure.frame[0]) for figure in figures])
    up = _shared([(figure.y, figure.frame[1]) for figure in figures])
    return [replace(f, x=x, y=y) for f, x, y in zip(figures, across, up, strict=True)]


def with_one_caption(figures: Sequence[Figure]) -> tuple[list[Figure], str]:
    """Move the axes' titles into one caption, which leaves small plots more room."""
    across, up = {figure.x.title for figure in figures}, {figure.y.title for figure in figures}
    if len(across) != 1:
        return list(figures), ""
    caption = f"{up.pop() if len(up) == 1 else 'Each response'} against {across.pop()}"
    bare = [replace(f, x=replace(f.x, title=""), y=replace(f.y, title="")) for f in figures]
    return bare, caption


def _figure(line: FitLine) -> Figure:
    figure = fit_figure(line.fit())
    layers = tuple(_plain(layer, line) for layer in figure.layers if not _is_outer(layer))
    return replace(figure, title=line.title, layers=layers, caption="")


def _is_outer(layer: Layer) -> bool:
    """Whether it is the band for new cases, which a small plot has no room to explain."""
    return isinstance(layer, Band) and layer.faint and not isinstance(layer.colour, int)


def _plain(layer: Layer, line: FitLine) -> Layer:
    """Keep only a category's levels in the legend, and number rows as the whole table does."""
    if isinstance(layer, Points) and layer.rows is not None:
        return replace(layer, rows=line.found.rows[layer.rows], name="", size=0.8 * layer.size)
    if isinstance(layer, Line | Band | Rule) and not isinstance(layer.colour, int):
        return replace(layer, name="")
    return layer


def _shared(axes: Sequence[tuple[Axis, Range]]) -> list[Axis]:
    ranges: dict[Axis, Range] = {}
    for axis, (low, high) in axes:
        least, most = ranges.get(key := replace(axis, range=None), (low, high))
        ranges[key] = min(least, low), max(most, high)
    return [replace(axis, range=ranges[replace(axis, range=None)]) for axis, _ in axes]
