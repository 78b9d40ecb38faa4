"""Dots and texts, whose size is in pixels however the plot is zoomed."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen
from PySide6.QtWidgets import QApplication

from linreg_gui.arrays import Floats
from linreg_gui.present.figure import Labels

_GAP = 6


def small_font() -> QFont:
    """In pixels, so that an exported plot is laid out as on the screen."""
    font = QApplication.font()
    font.setPixelSize(
        round(font.pointSizeF() * QApplication.primaryScreen().logicalDotsPerInch() / 78)
    )
    return font


class _Marks(pg.GraphicsObject):  # type: ignore[misc]
    def boundingRect(self) -> QRectF:
        return self.viewRect() or QRectF()

    def viewTransformChanged(self) -> None:
        super().viewTransformChanged()
        self.prepareGeometryChange()


class DotsItem(_Marks):
    """Dots all alike, once with each pen. pyqtgraph's scatter spends 4 µs a point on styles."""

    def __init__(self, x: Floats, y: Floats, *pens: tuple[QColor, float]) -> None:
        super().__init__()
        self._x, self._y = x, y
        self._pens = [QPen(colour, size, c=Qt.PenCapStyle.RoundCap) for colour, size in pens]

    def paint(self, painter: QPainter, *_: Any) -> None:
        to_pixels = painter.worldTransform()
        room = to_pixels.mapRect(self.boundingRect()).adjusted(-_GAP, -_GAP, _GAP, _GAP)
        x, y = (
            self._x * to_pixels.m11() + to_pixels.dx(),
            self._y * to_pixels.m22() + to_pixels.dy(),
        )
        shown = (x > room.left()) & (x < room.right()) & (y > room.top()) & (y < room.bottom())
        painter.resetTransform()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for pen in self._pens if shown.any() else ():
            painter.setPen(pen)
            painter.drawPointsNp(x[shown], y[shown])  # type: ignore[arg-type]


class LabelsItem(_Marks):
    """Texts beside their points, kept inside the plot and off each other."""

    def __init__(
        self, labels: Labels, x: Floats, y: Floats, font: QFont, ink: QColor, halo: QColor
    ) -> None:
        super().__init__()
        self._labels, self._font, self._ink, self._halo = labels, font, ink, halo
        self._places = [QPointF(*place) for place in zip(x.tolist(), y.tolist(), strict=True)]

    def paint(self, painter: QPainter, *_: Any) -> None:
        to_pixels = painter.worldTransform()
        room, font = to_pixels.mapRect(self.boundingRect()), self._font
        metrics = QFontMetricsF(font)
        painter.resetTransform()
        painter.setFont(font)
        painter.setPen(self._ink)
        taken: list[QRectF] = []
        for place, text in zip(self._places, self._labels.texts, strict=True):
            point = to_pixels.map(place)
            box = QRectF(0, 0, metrics.horizontalAdvance(text) + 4, metrics.height())
            box.moveCenter(point)
            across, up = box.width() / 2 + _GAP, box.height() / 2 + _GAP
            moves = [(across, 0), (-across, 0), (0, -up), (0, up), (across, up), (-across, up)]
            tries = [box] if self._labels.centred else [box.translated(*move) for move in moves]
            free = (
                t for t in tries if room.contains(t) and not any(map(t.intersects, taken[-12:]))
            )
            if room.contains(point) and (found := next(free, None)) is not None:
                taken.append(found)
                painter.fillRect(found, self._halo)
                painter.drawText(found, Qt.AlignmentFlag.AlignCenter, text)
