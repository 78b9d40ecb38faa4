"""A figure's layers as pyqtgraph items.

Items are placed in units of the figure's frame, from 0 to 1, and not in the data's. Qt's painting
and its SVG output both lose precision far from the origin, as with timestamps.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen
from PySide6.QtWidgets import QGraphicsPathItem

from linreg_gui.arrays import Floats, Ints
from linreg_gui.present.density import Density, is_dense
from linreg_gui.present.figure import (
    Band,
    Bars,
    Colour,
    Figure,
    Labels,
    Layer,
    Line,
    Points,
    Range,
    Rule,
    Shading,
    Squares,
    Tone,
)
from linreg_gui.project.figure_style import DEFAULT_STYLE, FigureStyle, Marker
from linreg_gui.ui.plots.markers import Symbol, cap, symbol
from linreg_gui.ui.plots.marks import DotsItem, LabelsItem, MarkersItem, SquaresItem, StrokeItem
from linreg_gui.ui.theme import Theme, faded

_FAR = 1e3  # frames; whatever lies beyond is brought in to here
_CROWD = 500  # points
_MAX_MARKERS = 2000  # more are too small for a shape to show, and slow to draw
_DASHES = ((), (5, 2), (1.2, 1.5), (5, 1.5, 1.2, 1.5), (9, 2))  # of groups, in grey
_SHARP = 400  # pixels across an image, so that a viewer's smoothing cannot blur a heat map
_ON_PAPER = 0.8  # the size of dots and lines, against that on screen


@dataclass(frozen=True)
class Painter:
    theme: Theme
    figure: Figure
    font: QFont
    ratio: float = 1  # device pixels to a pixel; Qt does not scale a plot's pens by it
    magnified: float = 1
    paper: FigureStyle | None = None  # none on screen

    @property
    def frame(self) -> tuple[Range, Range]:
        return self.figure.frame

    def band_alpha(self, band: Band) -> float:
        return self.theme.wash * (0.45 if band.faint else 1)

    def place(self, values: Any, axis: int) -> Floats:
        low, high = self.frame[axis]
        with np.errstate(over="ignore", invalid="ignore"):
            return np.asarray(
                np.clip((np.asarray(values, float) - low) / (high - low), -_FAR, _FAR)
            )

    def value(self, place: float, axis: int) -> float:
        low, high = self.frame[axis]
        return low + place * (high - low)

    def colour(self, colour: Colour, alpha: float = 1) -> QColor:
        theme = self.theme
        if not isinstance(colour, Tone):
            return faded(theme.groups[colour % len(theme.groups)], alpha)
        codes = (theme.data, theme.accent, theme.faint, theme.bad, theme.text)
        return faded(dict(zip(Tone, codes, strict=True))[colour], alpha)

    def items(self, layer: Layer) -> list[Any]:
        match layer:
            case Points():
                return self.dots(layer, np.arange(len(layer.x)))
            case Line():
                return [self._line(layer), *self._caps(layer)]
            case Band():
                return [self._band(layer)]
            case Bars():
                return [self._bars(layer)]
            case Squares():
                points, ink = (self.place(layer.x, 0), self.place(layer.y, 1)), layer.colour
                ends = self.place(layer.fitted, 1)
                return [SquaresItem(points, ends, layer.rising, self.colour(ink))]
            case Rule():
                return self._rule(layer)
            case Labels():
                return [self._labels(layer)]
            case Shading():
                values = np.nan_to_num(layer.values)
                colours = [self.colour(4), self.colour(Tone.MODEL)]
                if self.paper and self.paper.greyscale:  # light enough for black numbers
                    colours = [self.colour(Tone.GUIDE)] * 2
                strength = np.clip(np.abs(values), 0, 1) * 0.75
                return [self._image(colours, (values > 0).astype(int), strength, layer.x, layer.y)]

    def dots(self, points: Points, which: Ints, chosen: bool = False) -> list[Any]:
        count = len(points.x)
        size = 8.0 if count <= 60 else 7 if count <= 300 else 5 if count <= 1000 else 4
        size *= points.size * self.magnified
        alpha = 1 if points.size > 1 else 0.8 if count <= 300 else 0.55
        if self.paper:
            size *= self.paper.marker_size * (_ON_PAPER if count <= 60 else 0.9 * _ON_PAPER)
            alpha = 1 if count <= 60 or self.paper.hollow else alpha
        which = which[np.isfinite(points.x[which]) & np.isfinite(points.y[which])]
        x, y = self.place(points.x[which], 0), self.place(points.y[which], 1)
        colour = QColor(self.theme.highlight) if chosen else self.colour(points.colour, alpha)
        if points.colour is Tone.DATA and count > _CROWD and not chosen:
            colour = faded(self.theme.crowd, alpha)
        if points.crossed:
            size += 6 if chosen else 3
            return [pg.ScatterPlotItem(x, y, symbol="x", size=size, pen=None, brush=colour)]
        if chosen:
            return [DotsItem(x, y, (QColor(self.theme.surface), size + 4), (colour, size + 2))]
        if points.groups is None and isinstance(points.colour, Tone):
            if self.paper:
                own = self.marker(points.colour, size)._replace(colour=colour)
                return [MarkersItem(x, y, own, whole=True)]
            return [DotsItem(x, y, (colour, size))]
        groups = np.full(len(x), points.colour) if points.groups is None else points.groups[which]
        groups = groups % len(self.theme.groups)
        items: list[DotsItem] = []
        for group in np.unique(groups).tolist():
            places, ink = (x[groups == group], y[groups == group]), self.colour(group, alpha)
            if len(x) <= _MAX_MARKERS or self.paper:
                own = self.marker(group, size)._replace(colour=ink)
                items.append(MarkersItem(*places, own, whole=self.paper is not None))
            else:
                items.append(DotsItem(*places, (ink, size)))
        return items

    def marker(self, colour: Colour, size: float) -> Symbol:
        """Make the marker of a group, or else the style's. In grey, every other group's is open."""
        style, group = self.paper or DEFAULT_STYLE, 0 if isinstance(colour, Tone) else colour
        hollow = style.hollow != (style.greyscale and group % 2 == 1)
        return symbol(group + list(Marker).index(style.marker), size, self.colour(colour), hollow)

    def dashes(self, colour: Colour, dashed: bool) -> Sequence[float]:
        """Give a line's dashes and gaps. In grey, they tell the groups apart."""
        if dashed:
            return 4, 3
        if isinstance(colour, Tone) or not (self.paper and self.paper.greyscale):
            return ()
        return _DASHES[colour % len(_DASHES)]

    def cloud(self, points: Points, density: Density, chosen: bool = False) -> list[Any]:
        """Draw binned points as an image, shaded by the logarithm of each cell's count."""
        counts = density.counts
        share = np.log(np.maximum(counts, 1), dtype=np.float32) / np.log(max(counts.max(), 4))
        strength = np.where(counts > 0, (0.55 if chosen else 0.22) + 0.75 * share, 0).clip(max=1)
        colours = [QColor(self.theme.highlight) if chosen else self.colour(points.colour)]
        if points.colour is Tone.DATA and not chosen:
            colours = [QColor(self.theme.crowd)]
        index = np.zeros(counts.shape, int)
        if points.groups is not None and not chosen:
            colours = [self.colour(group) for group in range(len(self.theme.groups))]
            index = points.groups[density.member] % len(colours)
        image = self._image(colours, index, strength, density.x, density.y)
        return [image, *self.dots(points, density.lone, chosen)]

    def _pen(self, colour: Colour, width: float, dashes: Sequence[float] = ()) -> QPen:
        width *= _ON_PAPER if self.paper else self.ratio * self.magnified
        pen: QPen = pg.mkPen(self.colour(colour), width=width)
        if dashes:
            pen.setDashPattern(list(dashes))
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        return pen

    def has_marker(self, colour: Colour) -> bool:
        """Tell whether this is the colour of a group whose points are drawn."""
        return not isinstance(colour, Tone) and any(
            layer.groups is not None or layer.colour == colour for layer in self._points()
        )

    def _points(self) -> list[Points]:
        return [layer for layer in self.figure.layers if isinstance(layer, Points)]

    def _outline(self, colour: Colour, width: float) -> QPen | None:
        """Make a pen in the background's colour, to set a line off from a crowd of points."""
        if colour is Tone.GUIDE or sum(len(layer.x) for layer in self._points()) <= _CROWD:
            return None
        pen = self._pen(colour, width + 2.5)
        pen.setColor(faded(self.theme.surface, 0.85))
        return pen

    def _labels(self, labels: Labels) -> Any:
        dots = [] if labels.centred else [layer for layer in self._points() if not is_dense(layer)]
        own = self.place(labels.x, 0), self.place(labels.y, 1)
        x = self.place(np.concatenate([[], *(layer.x for layer in dots)]), 0)
        y = self.place(np.concatenate([[], *(layer.y for layer in dots)]), 1)
        halo = faded(self.theme.surface, 0 if labels.centred else 0.7)
        return LabelsItem(labels, own, (x, y), self.font, self.colour(labels.colour), halo)

    def _line(self, line: Line) -> Any:
        x, y = self.place(line.x, 0), self.place(line.y, 1)
        dashes = (
            () if line.is_segments and not line.dashed else self.dashes(line.colour, line.dashed)
        )
        pen = self._pen(line.colour, line.width, dashes)
        outline = self._outline(line.colour, line.width) if line.width >= 1.5 else None
        in_pieces = len(x) > 300 and not dashes  # Qt takes seconds over one long, jagged path
        if self.paper:
            return StrokeItem((x, y), filter(None, (outline, pen)), in_pieces)
        item = pg.PlotCurveItem(x, y, pen=pen, connect="finite", antialias=True)
        if outline is not None:
            item.setShadowPen(outline)
        item.setSegmentedLineMode("on" if in_pieces else "off")
        return item

    def _caps(self, line: Line) -> list[Any]:
        if not line.capped:
            return []
        upright = np.array_equal(line.x[::3], line.x[1::3], equal_nan=True)
        stroke = cap(8, line.width * _ON_PAPER, self.colour(line.colour), level=upright)
        return [MarkersItem(self.place(line.x[1::3], 0), self.place(line.y[1::3], 1), stroke)]

    def _band(self, band: Band) -> Any:
        known = np.isfinite(band.x) & np.isfinite(band.low) & np.isfinite(band.high)
        x = self.place(np.concatenate([band.x[known], band.x[known][::-1]]), 0)
        y = self.place(np.concatenate([band.low[known], band.high[known][::-1]]), 1)
        item = _SmoothPath(pg.arrayToQPath(x, y))
        item.setPen(Qt.PenStyle.NoPen)
        item.setBrush(self.colour(band.colour, self.band_alpha(band)))
        return item

    def _bars(self, bars: Bars) -> Any:
        gap = (bars.right - bars.left) * (0.04 if len(bars.height) < 80 else 0)
        return pg.BarGraphItem(
            x0=self.place(bars.left + gap, 0),
            x1=self.place(bars.right - gap, 0),
            y0=self.place(np.zeros(len(bars.height)), 1),
            y1=self.place(bars.height, 1),
            brush=self.colour(bars.colour, 0.55),
            pen=pg.mkPen(None),
        )

    def _rule(self, rule: Rule) -> list[Any]:
        (left, right), (bottom, top) = self.frame
        slope = rule.slope * (right - left) / (top - bottom)
        x, y = (rule.x - left) / (right - left), (rule.y - bottom) / (top - bottom)
        at = (x, 0.5) if np.isinf(slope) else (0.5, y + slope * (0.5 - x))
        outline = self._outline(rule.colour, 1.8)
        pen = self._pen(
            rule.colour, 1.2 if outline is None else 1.8, self.dashes(rule.colour, True)
        )
        through, angle = np.clip(at, -_FAR, _FAR), np.degrees(np.arctan(slope))
        pens = [stroke for stroke in (outline, pen) if stroke is not None]
        if self.paper:  # which is never panned, so a line can end just beyond the frame
            along = np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
            nearest = through + along * ((0.5 - through) @ along)
            ends = nearest + np.outer([-4, 4], along)
            return [StrokeItem((ends[:, 0], ends[:, 1]), pens)]
        return [pg.InfiniteLine(through, angle, stroke) for stroke in pens]

    def _image(self, colours: list[QColor], index: Ints, alpha: Any, x: Range, y: Range) -> Any:
        table = np.array([colour.getRgb() for colour in colours], np.uint8)
        pixels = table[index.T]
        pixels[..., 3] = alpha.T * 255
        if self.paper and (times := _SHARP // max(pixels.shape[:2])) > 1:
            pixels = pixels.repeat(times, axis=0).repeat(times, axis=1)
        item = pg.ImageItem(np.ascontiguousarray(pixels), axisOrder="row-major", levels=None)
        (left, right), (bottom, top) = self.place(x, 0), self.place(y, 1)
        item.setRect(QRectF(QPointF(left, bottom), QPointF(right, top)))
        return item


class _SmoothPath(QGraphicsPathItem):
    def paint(self, painter: QPainter, *arguments: Any, **named: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillPath(self.path(), self.brush())
