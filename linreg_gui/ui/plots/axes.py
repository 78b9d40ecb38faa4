"""A plot's axis: its line, ticks, grid and title."""

import math
from typing import Any, NamedTuple

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen

from linreg_gui.ui.plots.items import Painter
from linreg_gui.ui.plots.text import balanced, bold, extent, fitted_names, lines_needed

RIGHT_MARGIN = 14
EVERYWHERE = QRectF(-8000, -8000, 16000, 16000)  # the bounds of an item that paints beyond itself
_TICK, _GAP = 4, 3
_SLANT = math.sqrt(0.5)
_ALIGN = Qt.AlignmentFlag


class Marking(NamedTuple):
    """What an axis shows. Places are shares of its length."""

    places: list[float]
    texts: list[str]
    title: str = ""
    angle: int = 0  # of the texts, in degrees
    minor: tuple[float, ...] = ()
    grid: bool = False


class AxisItem(pg.GraphicsWidget):  # type: ignore[misc]
    def __init__(self, upright: bool, box: pg.ViewBox, painter: Painter) -> None:
        super().__init__()
        self.upright, self._box = upright, box
        self.setZValue(-1000)
        self.restyle(painter)

    def restyle(self, painter: Painter) -> None:
        self._painter, self.marking = painter, Marking([], [])
        self._metrics = QFontMetricsF(painter.font)
        self._title_font: QFont = bold(painter.font) if painter.paper else painter.font
        self._offset = _GAP + (_TICK if painter.paper else 1)
        self._resize()

    def fitted_title(self, title: str, length: float, max_lines: int) -> str:
        return balanced(title, QFontMetricsF(self._title_font), length, max_lines)

    def mark(self, marking: Marking) -> None:
        if marking != self.marking:
            self.marking = marking
            self._resize()

    def boundingRect(self) -> QRectF:
        return EVERYWHERE

    def paint(self, painter: QPainter, *_: Any) -> None:
        plot = self.mapRectFromScene(self._box.mapRectToScene(self._box.rect()))
        self._paint_lines(painter, plot)
        painter.setPen(QColor(self._painter.theme.muted))
        painter.setFont(self._painter.font)
        for place, text in zip(self.marking.places, self.marking.texts, strict=True):
            self._paint_text(painter, self._point(plot, place), text, plot)
        painter.setFont(self._title_font)
        width, height = extent([self.marking.title], QFontMetricsF(self._title_font))
        if self.upright:
            painter.translate(height / 2, plot.center().y())
            painter.rotate(-90)
        else:
            centre = min(plot.center().x(), plot.right() + RIGHT_MARGIN - 2 - width / 2)
            painter.translate(centre, self.height() - height / 2)
        painter.drawText(EVERYWHERE, _ALIGN.AlignCenter, self.marking.title)

    def _resize(self) -> None:
        width, height = extent(self.marking.texts, self._metrics)
        _, title = extent([self.marking.title], QFontMetricsF(self._title_font))
        if self.upright:
            self.setFixedWidth(math.ceil(self._offset + width + (title + 6 if title else 0)))
        else:
            angle = math.radians(self.marking.angle)
            depth = max(width * math.sin(angle) + height * math.cos(angle), self._metrics.height())
            self.setFixedHeight(math.ceil(self._offset + depth + (title + 1 if title else 0)))
        self.update()

    def _point(self, plot: QRectF, place: float) -> QPointF:
        if self.upright:
            return QPointF(plot.left(), plot.bottom() - place * plot.height())
        return QPointF(plot.left() + place * plot.width(), plot.bottom())

    def _paint_lines(self, painter: QPainter, plot: QRectF) -> None:
        theme, marking, paper = self._painter.theme, self.marking, self._painter.paper
        outwards = QPointF(-1, 0) if self.upright else QPointF(0, 1)
        across = -outwards * (plot.width() if self.upright else plot.height())
        points = [self._point(plot, place) for place in marking.places]
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, paper is not None)
        if marking.grid:
            painter.setPen(QPen(QColor(theme.grid), 0.75 if paper else 1))
            painter.drawLines([QLineF(point, point + across) for point in points])
        painter.setPen(QPen(QColor(theme.border), 1.1 if paper else 1))
        painter.drawLine(self._point(plot, 0), self._point(plot, 1))
        if paper:
            minor = (self._point(plot, place) for place in marking.minor)
            painter.drawLines([QLineF(point, point + outwards * _TICK) for point in points])
            painter.setPen(QPen(QColor(theme.border), 0.75))
            painter.drawLines([QLineF(point, point + outwards * _TICK / 2) for point in minor])

    def _paint_text(self, painter: QPainter, at: QPointF, text: str, plot: QRectF) -> None:
        width, height = extent([text], self._metrics)
        before = QRectF(-width - 1, -height / 2, width + 1, height)
        flags = _ALIGN.AlignRight | _ALIGN.AlignVCenter | Qt.TextFlag.TextDontClip
        if self.upright:
            painter.drawText(before.translated(at.x() - self._offset, at.y()), flags, text)
        elif self.marking.angle:
            painter.save()
            drop = height / 2 * math.cos(math.radians(self.marking.angle))
            painter.translate(at.x(), at.y() + self._offset + drop)
            painter.rotate(-self.marking.angle)
            painter.drawText(before, flags, text)
            painter.restore()
        else:  # the last is moved in, so that the figure's edge does not cut it
            left = min(at.x() - width / 2, plot.right() + RIGHT_MARGIN - 1 - width)
            box = QRectF(left, at.y() + self._offset - 1, width, height)
            painter.drawText(box, _ALIGN.AlignCenter | Qt.TextFlag.TextDontClip, text)


def names_across(
    names: list[str], metrics: QFontMetricsF, slot: float, depth: float, before: float
) -> tuple[list[str], int]:
    """Fit names under a plot: level and wrapped, or else slanting or upright. Gives the angle.

    Each has `slot` across and `depth` down, and the first has `before` to its left.
    """
    line = metrics.height()
    max_lines = int(min(max(depth // line, 1), 4))
    if lines_needed(names, metrics, slot - 6) <= max_lines or slot - 6 > depth * 1.4:
        return fitted_names(names, metrics, slot - 6, max_lines), 0
    room = [min(depth, before + at * slot) / _SLANT - line for at in range(len(names))]
    whole = all(metrics.horizontalAdvance(n) <= r for n, r in zip(names, room, strict=True))
    if whole and slot * _SLANT >= 0.9 * line:
        return fitted_names(names, metrics, max(room), 1), 45
    return fitted_names(names, metrics, depth, max(int(slot / line), 1)), 90
