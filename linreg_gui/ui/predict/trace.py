"""A slider drawn as a small plot. It paints itself, as a drag redraws dozens in each frame."""

from os.path import commonprefix

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFontMetricsF,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QWheelEvent,
)
from PySide6.QtWidgets import QSizePolicy, QSlider

from linreg_gui.arrays import Floats
from linreg_gui.present.figure import Band, Figure, Layer, Line, Points, Tone
from linreg_gui.present.ticks import Ticks, ticks
from linreg_gui.ui.plots.marks import small_font
from linreg_gui.ui.theme import colour, look
from linreg_gui.ui.widgets.basic import add_action, fitted_name, passing_menu

_TONES = {Tone.MODEL: "accent", Tone.GUIDE: "faint", Tone.INK: "text"}
_EDGE = 6  # pixels at each side, for the marker


class Trace(QSlider):
    """The keys move it as any slider. The mouse emits `picked`, with a place on the figure's x."""

    picked = Signal(float)
    enlarge_wanted = Signal(object)  # its figure

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.figure: Figure | None = None
        self.has_scale = True  # the vertical one, which only the first trace of a row needs
        self._is_current, self._area = True, QRectF()
        self._dragged: tuple[QRectF, Figure] | None = None
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.SizeHorCursor)

    def show_figure(self, figure: Figure | None) -> None:
        """Draw a figure. With none, the last one stays, dimmed, so that it can still be dragged."""
        self.figure, self._is_current = figure or self.figure, figure is not None
        self.update()

    def pixel_of(self, x: float) -> QPointF:
        across, _ = self._pixels(np.array([x]), np.zeros(1))
        return QPointF(across[0], self._area.center().y())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() is Qt.MouseButton.LeftButton and self.figure and self._area.width() > 0:
            self._dragged = self._area, self.figure  # so the scale cannot shift under the pointer
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragged is not None:
            area, (low, high) = self._dragged[0], self._dragged[1].frame[0]
            share = min(max((event.position().x() - area.left()) / area.width(), 0), 1)
            self.picked.emit(low * (1 - share) + high * share)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._dragged = None

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if (figure := self.figure) is not None:
            menu = passing_menu(self)
            add_action(menu, "Enlarge, to copy or save", lambda: self.enlarge_wanted.emit(figure))
            menu.popup(event.globalPos())

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # the wheel scrolls the page

    def paintEvent(self, event: QPaintEvent) -> None:
        if (figure := self.figure) is None:
            return
        font = small_font()
        metrics, (across, up) = QFontMetricsF(font), figure.frame
        line = metrics.height()
        levels = ticks(figure.y, *up, max(int(self.height() / (3.5 * line)), 3))
        widest = max((metrics.horizontalAdvance(text) for _, text in levels), default=0)
        left = _EDGE + (max(widest + 2, 1.8 * line) if self.has_scale else 0)
        self._area = area = QRectF(left, 2, self.width() - left - _EDGE, self.height() - line - 5)
        with QPainter(self) as painter:
            painter.setFont(font)
            painter.setOpacity(1 if self._is_current else 0.35)
            self._draw_scale(painter, levels)
            self._draw_ticks(painter, ticks(figure.x, *across, int(area.width() / (3.5 * line))))
            painter.setPen(colour("accent" if self.hasFocus() else "border"))
            painter.drawRect(area)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setClipRect(area.adjusted(-_EDGE, 0, _EDGE, 0))
            for layer in figure.layers:
                self._draw(painter, layer)

    def _pixels(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        assert self.figure is not None
        area, ((left, right), (bottom, top)) = self._area, self.figure.frame
        with np.errstate(all="ignore"):
            up = np.clip((y - bottom) / (top - bottom), -9, 9)
            across = (x - left) / (right - left)
        return area.left() + across * area.width(), area.bottom() - up * area.height()

    def _draw_scale(self, painter: QPainter, levels: Ticks) -> None:
        area, line = self._area, painter.fontMetrics().height()
        _, heights = self._pixels(np.zeros(1), np.array([level for level, _ in levels]))
        for y, (_, text) in zip(heights, levels, strict=True):
            painter.setPen(colour("grid"))
            painter.drawLine(QLineF(area.left(), y, area.right(), y))
            if self.has_scale:
                painter.setPen(colour("muted"))
                place = QRectF(0, max(y - line / 2, -2), area.left() - _EDGE, line)
                painter.drawText(place, Qt.AlignmentFlag.AlignRight, text)

    def _draw_ticks(self, painter: QPainter, marks: Ticks) -> None:
        """Name the places along x, less any that would run into the last."""
        assert self.figure is not None
        area, metrics, free = self._area, painter.fontMetrics(), 0.0
        room = max(area.width() / max(len(marks), 1) - 5, 2 * metrics.height())
        painter.setPen(colour("muted"))
        places, _ = self._pixels(np.array([at for at, _ in marks]), np.zeros(1))
        texts = [text for _, text in marks]
        if self.figure.x.categories and max(map(metrics.horizontalAdvance, texts)) > room:
            shared = commonprefix(texts).rfind(" ") + 1  # noqa: RUF071 (words, not paths)
            texts = [fitted_name(text[shared:], metrics, room) for text in texts]
        for x, text in zip(places, texts, strict=True):
            width = metrics.horizontalAdvance(text)
            if (start := min(max(x - width / 2, 0), self.width() - width)) >= free:
                painter.drawText(QPointF(start, area.bottom() + 2 + metrics.ascent()), text)
                free = start + width + 4

    def _draw(self, painter: QPainter, layer: Layer) -> None:
        if isinstance(layer, Band):
            known = np.isfinite(layer.low) & np.isfinite(layer.high)
            x, low, high = layer.x[known], layer.low[known], layer.high[known]
            outline = self._pixels(np.append(x, x[::-1]), np.append(low, high[::-1]))
            wash = look().theme.wash * (0.45 if layer.faint else 1)
            painter.fillPath(pg.arrayToQPath(*outline), colour("accent", wash))
        elif isinstance(layer, Line | Points) and isinstance(layer.colour, Tone):
            ink, (x, y) = colour(_TONES[layer.colour]), self._pixels(layer.x, layer.y)
            if isinstance(layer, Line):
                painter.strokePath(pg.arrayToQPath(x, y, "finite"), QPen(ink, layer.width))
                return
            for point in map(QPointF, x[np.isfinite(y)], y[np.isfinite(y)]):
                if layer.colour is Tone.INK:
                    painter.setPen(QPen(colour("faint"), 1, Qt.PenStyle.DashLine))
                    area = self._area
                    painter.drawLine(QLineF(point.x(), area.top(), point.x(), area.bottom()))
                painter.setPen(colour("surface"))
                painter.setBrush(ink)
                painter.drawEllipse(point, 2.8 * layer.size, 2.8 * layer.size)
