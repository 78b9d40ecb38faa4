"""A plot's title and legend, above it so that they never hide a point."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen

from linreg_gui.present.figure import Band, Figure, Line, Points, Rule
from linreg_gui.present.format import shortened
from linreg_gui.ui.plots.items import Painter
from linreg_gui.ui.plots.markers import marker
from linreg_gui.ui.widgets.basic import fitted_name
from linreg_gui.ui.widgets.item_views import LEFT

Named = Points | Line | Band | Rule
_SWATCH, _BETWEEN, _MAX_LINES = 20, 12, 3


class Heading(pg.GraphicsWidget):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self._title = ""
        self._entries: list[tuple[Named, str, QRectF]] = []
        self._colours: Painter | None = None

    def arrange(
        self, figure: Figure, colours: Painter, width: float, corner: float, pinned: float
    ) -> None:
        """Place the legend after the title if it fits there, clear of the top right corner."""
        named = {
            layer.name: layer for layer in figure.layers if isinstance(layer, Named) and layer.name
        }
        texts = [shortened(name, 32) for name in named]
        small, bold = QFontMetricsF(colours.font), QFontMetricsF(_title_font(colours.font))
        widths = [_SWATCH + small.horizontalAdvance(text) + _BETWEEN for text in texts]
        self._title = fitted_name(figure.title, bold, width - pinned)
        line = bold.height() + 3
        x, y = bold.horizontalAdvance(self._title) + 18 if self._title else 0, 0.0
        if x + sum(widths) > width - corner - pinned and self._title and named:
            x, y = 0, line
        self._entries, self._colours = [], colours
        for layer, text, needed in zip(named.values(), texts, widths, strict=True):
            if x + needed - _BETWEEN > width and x > 0:
                if y >= line * (_MAX_LINES - 1):
                    break
                x, y = 0, y + line
            self._entries.append((layer, text, QRectF(x, y, needed, line)))
            x += needed
        self.setFixedHeight(y + line + 3 if self._title or named else 2)
        self.update()

    def paint(self, painter: QPainter, *_: Any) -> None:
        if (colours := self._colours) is None:
            return
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(_title_font(colours.font))
        painter.setPen(QColor(colours.theme.text))
        line = QFontMetricsF(painter.font()).height() + 3
        painter.drawText(QRectF(0, 0, self.width(), line), LEFT, self._title)
        painter.setFont(colours.font)
        for layer, text, box in self._entries:
            _swatch(painter, layer, colours, QPointF(box.left() + 8, box.center().y()))
            painter.setPen(QColor(colours.theme.muted))
            painter.drawText(box.adjusted(_SWATCH, 0, 0, 0), LEFT, text)


def _title_font(small: QFont) -> QFont:
    font = QFont(small)
    font.setPixelSize(small.pixelSize() + 1)
    font.setWeight(QFont.Weight.DemiBold)
    return font


def _swatch(painter: QPainter, layer: Named, colours: Painter, at: QPointF) -> None:
    colour = colours.colour(layer.colour)
    if isinstance(layer, Band):
        fill = colours.colour(layer.colour, colours.band_alpha(layer) * 1.45)
        painter.fillRect(QRectF(at.x() - 7, at.y() - 5, 14, 10), fill)
    elif isinstance(layer, Points) and layer.crossed:
        painter.setPen(QPen(colour, 1.8))
        for arm in (QPointF(3, 3), QPointF(3, -3)):
            painter.drawLine(at - arm, at + arm)
    elif isinstance(layer, Points):
        _marker(painter, layer, colour, at)
    else:
        pen = QPen(colour, 2, c=Qt.PenCapStyle.FlatCap)
        if isinstance(layer, Rule) or layer.dashed:
            pen.setDashPattern([2, 1.5])
        painter.setPen(pen)
        painter.drawLine(at - QPointF(8, 0), at + QPointF(8, 0))
        if colours.has_marker(layer.colour):
            _marker(painter, layer, colour, at)


def _marker(painter: QPainter, layer: Named, colour: QColor, at: QPointF) -> None:
    group = layer.colour if isinstance(layer.colour, int) else 0
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawPolygon(marker(group, 8).translated(at))
