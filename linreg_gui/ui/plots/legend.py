"""Blocks of text and swatches: a plot's title, legend and notes."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen

from linreg_gui.present.figure import Band, Line, Points, Rule
from linreg_gui.ui.plots.items import Painter
from linreg_gui.ui.plots.marks import draw_markers
from linreg_gui.ui.plots.text import extent, fitted_names

Named = Points | Line | Band | Rule
SWATCH, BETWEEN = 24, 12


class Entry(NamedTuple):
    text: str
    box: QRectF
    layer: Named | None = None  # whose swatch comes first
    title_font: QFont | None = None
    align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft


class Block(pg.GraphicsWidget):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.entries: Sequence[Entry] = ()
        self._painter: Painter | None = None

    def write(self, entries: Sequence[Entry], painter: Painter) -> None:
        self.entries, self._painter = entries, painter
        self.update()

    def paint(self, painter: QPainter, *_: Any) -> None:
        if (colours := self._painter) is None:
            return
        if colours.paper:  # Qt's SVG writer would go on using the plot's clip
            painter.setClipRect(self.rect())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for text, box, layer, title_font, align in self.entries:
            if layer is not None:
                _swatch(painter, layer, colours, QPointF(box.left() + 10, box.center().y()))
            painter.setFont(title_font or colours.font)
            painter.setPen(QColor(colours.theme.text if title_font else colours.theme.muted))
            flags = align | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip
            painter.drawText(box.adjusted(SWATCH if layer else 0, 0, 0, 0), flags, text)


def legend_entries(painter: Painter, width: float, max_lines: int) -> list[Entry]:
    """Make an entry, at the origin, for each name in the figure."""
    layers = painter.figure.layers
    named = {layer.name: layer for layer in layers if isinstance(layer, Named) and layer.name}
    metrics = QFontMetricsF(painter.font)
    texts = fitted_names(list(named), metrics, width - SWATCH, max_lines)
    return [
        Entry(text, QRectF(0, 0, *extent([text], metrics)).adjusted(0, 0, SWATCH, 1), layer)
        for text, layer in zip(texts, named.values(), strict=True)
    ]


def flowed(entries: Sequence[Entry], width: float, left: float = 0) -> list[Entry]:
    """Set entries side by side, from `left` on the first line. With no width they are stacked."""
    placed, x, top, bottom = [], left, 0.0, 0.0
    for entry in entries:
        if x + entry.box.width() > width and x > 0:
            x, top = 0, bottom
        placed.append(entry._replace(box=QRectF(QPointF(x, top), entry.box.size())))
        x, bottom = x + entry.box.width() + BETWEEN, max(bottom, top + entry.box.height())
    return placed


def moved(entries: Sequence[Entry], x: float, y: float) -> list[Entry]:
    return [entry._replace(box=entry.box.translated(x, y)) for entry in entries]


def bounds(entries: Sequence[Entry]) -> QRectF:
    whole = QRectF()
    for entry in entries:
        whole = whole.united(entry.box)
    return whole


def _swatch(painter: QPainter, layer: Named, colours: Painter, at: QPointF) -> None:
    colour = colours.colour(layer.colour)
    if isinstance(layer, Band):
        fill = colours.colour(layer.colour, colours.band_alpha(layer) * 1.45)
        painter.fillRect(QRectF(at.x() - 9, at.y() - 5, 18, 10), fill)
        return
    if isinstance(layer, Points) and layer.crossed:
        painter.setPen(QPen(colour, 1.8))
        for arm in (QPointF(3, 3), QPointF(3, -3)):
            painter.drawLine(at - arm, at + arm)
        return
    if not isinstance(layer, Points):
        width = min(layer.width, 2) if isinstance(layer, Line) else 1.5
        pen = QPen(colour, width, c=Qt.PenCapStyle.FlatCap)
        if dashes := colours.dashes(layer.colour, isinstance(layer, Rule) or layer.dashed):
            pen.setDashPattern([length * 0.6 for length in dashes])
        painter.setPen(pen)
        is_upright = isinstance(layer, Line) and layer.is_segments and layer.x[0] == layer.x[1]
        arm = QPointF(0, 6) if is_upright else QPointF(10, 0)
        painter.drawLine(at - arm, at + arm)
    if isinstance(layer, Points) or colours.has_marker(layer.colour):
        draw_markers(painter, colours.marker(layer.colour, 7), [at])
