"""Texts beside points, kept inside the plot and off each other."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter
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


class LabelsItem(pg.GraphicsObject):  # type: ignore[misc]
    def __init__(self, labels: Labels, x: Floats, y: Floats, ink: QColor, halo: QColor) -> None:
        super().__init__()
        self._labels, self._ink, self._halo = labels, ink, halo
        self._places = [QPointF(*place) for place in zip(x.tolist(), y.tolist(), strict=True)]

    def boundingRect(self) -> QRectF:
        return self.viewRect() or QRectF()

    def viewTransformChanged(self) -> None:
        super().viewTransformChanged()
        self.prepareGeometryChange()

    def paint(self, painter: QPainter, *_: Any) -> None:
        to_pixels = painter.worldTransform()
        room, font = to_pixels.mapRect(self.boundingRect()), small_font()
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
