"""Dots and texts, whose size is in pixels however the plot is zoomed."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen, QTransform
from PySide6.QtWidgets import QApplication

from linreg_gui.arrays import Floats
from linreg_gui.present.figure import Labels
from linreg_gui.ui.plots.markers import Symbol

Places = tuple[Floats, Floats]
_GAP = 6


def small_font() -> QFont:
    """Make the plots' font, sized in pixels, which are the units of a plot's layout."""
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
        self._overhang: float = _GAP  # beyond the plot's edge
        self._pens = [QPen(colour, size, c=Qt.PenCapStyle.RoundCap) for colour, size in pens]

    def paint(self, painter: QPainter, *_: Any) -> None:
        to_pixels = painter.worldTransform()
        room = to_pixels.mapRect(self.boundingRect()) + QMarginsF(*[self._overhang] * 4)
        x, y = _in_pixels((self._x, self._y), to_pixels)
        shown = (x > room.left()) & (x < room.right()) & (y > room.top()) & (y < room.bottom())
        painter.resetTransform()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if shown.any():
            self._draw(painter, x[shown], y[shown])

    def _draw(self, painter: QPainter, x: Floats, y: Floats) -> None:
        for pen in self._pens:
            painter.setPen(pen)
            painter.drawPointsNp(x, y)  # type: ignore[arg-type]


class MarkersItem(DotsItem):
    """Points that have a shape in place of a dot."""

    def __init__(self, x: Floats, y: Floats, symbol: Symbol, whole: bool = False) -> None:
        """Make the item. With `whole`, a point on the plot's edge is not clipped."""
        super().__init__(x, y)
        self._symbol, self._whole = symbol, whole
        self._overhang = 0.01 if whole else _GAP

    def _draw(self, painter: QPainter, x: Floats, y: Floats) -> None:
        if self._whole:
            painter.setClipping(False)
        draw_markers(painter, self._symbol, map(QPointF, x.tolist(), y.tolist()))


def draw_markers(painter: QPainter, symbol: Symbol, points: Iterable[QPointF]) -> None:
    shape, size, colour, hollow = symbol
    painter.setPen(QPen(colour, min(size / 5, 1.1)) if hollow else QPen(Qt.PenStyle.NoPen))
    inside = Qt.GlobalColor.white if size > _GAP else Qt.GlobalColor.transparent  # in a crowd
    painter.setBrush(inside if hollow else colour)
    for point in points:
        if shape is None:
            painter.drawEllipse(point, size / 2, size / 2)
        else:
            painter.drawPolygon(shape.translated(point))


class StrokeItem(_Marks):
    """A polyline for print. pyqtgraph's need cosmetic pens, which few readers of SVG follow."""

    def __init__(self, places: Places, pens: Iterable[QPen], in_pieces: bool = False) -> None:
        super().__init__()
        self._places, self._pens, self._in_pieces = places, list(pens), in_pieces

    def paint(self, painter: QPainter, *_: Any) -> None:
        x, y = _in_pixels(self._places, painter.worldTransform())
        painter.resetTransform()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        ends = np.stack([x[:-1], y[:-1], x[1:], y[1:]], axis=1)
        ends = ends[np.isfinite(ends).all(axis=1)]
        for pen in map(QPen, self._pens):
            pen.setCosmetic(False)
            if self._in_pieces:
                pen.setCapStyle(Qt.PenCapStyle.RoundCap)
                painter.setPen(pen)
                painter.drawLines([QLineF(*piece) for piece in ends.tolist()])
            elif len(ends):
                painter.setPen(pen)
                painter.drawPath(pg.arrayToQPath(x, y, connect="finite"))


class SquaresItem(_Marks):
    """Squares on upright sides, each from a point to its `end` and then to the left or right."""

    def __init__(self, points: Places, ends: Floats, rising: bool, ink: QColor) -> None:
        super().__init__()
        self._points, self._ends, self._rising, self._ink = points, ends, rising, ink

    def paint(self, painter: QPainter, *_: Any) -> None:
        x, y = _in_pixels(self._points, painter.worldTransform())
        end = _in_pixels((self._points[0], self._ends), painter.worldTransform())[1]
        side = np.abs(end - y)
        left = np.where((y < end) == self._rising, x - side, x)
        boxes = np.stack([left, np.minimum(y, end), side, side], axis=1).round()
        fill, edge, crowd = QColor(self._ink), QColor(self._ink), max(len(x) / 12, 1)
        fill.setAlphaF(0.17 / crowd**0.75)
        edge.setAlphaF(0.7 / crowd**0.42)
        painter.resetTransform()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(QPen(edge, 0))
        painter.setBrush(fill)
        painter.drawRects([QRectF(*box) for box in boxes.tolist()])


class LabelsItem(_Marks):
    """Texts beside their points: inside the plot, off each other, and over the fewest `dots`."""

    def __init__(
        self, labels: Labels, places: Places, dots: Places, font: QFont, ink: QColor, halo: QColor
    ) -> None:
        super().__init__()
        self._labels, self._font, self._ink, self._halo = labels, font, ink, halo
        self._places, self._dots = places, dots

    def paint(self, painter: QPainter, *_: Any) -> None:
        to_pixels = painter.worldTransform()
        room, metrics = to_pixels.mapRect(self.boundingRect()), QFontMetricsF(self._font)
        x, y = _in_pixels(self._dots, to_pixels)

        def covered(box: QRectF) -> int:
            across = np.abs(x - box.center().x()) < box.width() / 2 + 3
            return int(
                np.count_nonzero(np.abs(y[across] - box.center().y()) < box.height() / 2 + 2)
            )

        painter.resetTransform()
        painter.setFont(self._font)
        painter.setPen(self._ink)
        taken: list[QRectF] = []
        points = map(QPointF, *_in_pixels(self._places, to_pixels))
        for point, text in zip(points, self._labels.texts, strict=True):
            box = QRectF(0, 0, metrics.horizontalAdvance(text) + 4, metrics.height())
            box.moveCenter(point)
            tries = [box] if self._labels.centred else _around(box)
            free = [
                t for t in tries if room.contains(t) and not any(map(t.intersects, taken[-12:]))
            ]
            if room.contains(point) and free:
                taken.append(min(free, key=covered) if len(free) > 1 else free[0])
                painter.fillRect(taken[-1], self._halo)
                painter.drawText(taken[-1], Qt.AlignmentFlag.AlignCenter, text)


def _around(box: QRectF) -> list[QRectF]:
    across, up = box.width() / 2 + _GAP, box.height() / 2 + _GAP
    sides = [(1, 0), (-1, 0), (0, -1), (0, 1), (0.9, -0.9), (-0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)]
    return [box.translated(x * across, y * up) for x, y in sides]


def _in_pixels(places: Places, to: QTransform) -> Places:
    return places[0] * to.m11() + to.dx(), places[1] * to.m22() + to.dy()
