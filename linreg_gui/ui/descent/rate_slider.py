"""A slider for the learning rate, over the ranges in which this data descends well or badly."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QSlider

from linreg_gui.present.format import brief
from linreg_gui.stats.estimators.descent.plan import two_digits
from linreg_gui.ui.theme import colour
from linreg_gui.ui.widgets.basic import described

_NAME = "Learning rate slider"
_ZONES = (("too slow", "warn"), ("good", "good"), ("overshoots", "warn"), ("diverges", "bad"))
_EDGES = (0, 48, 92, 152, 200)  # the slider's values at which the zones begin and end
_KNOB = 7


class RateSlider(QSlider):
    """A slider in four zones, each with a fixed share of the length and a log scale within."""

    def __init__(self, act: Callable[[float], object]) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._logs = np.arange(float(len(_EDGES)))
        self.setRange(_EDGES[0], _EDGES[-1])
        self.setSingleStep(4)
        self.setPageStep(20)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        described(self, _NAME, "How far each step goes")
        self.valueChanged.connect(lambda value: act(self._rate(value)))

    def show_rate(self, rate: float, slow: float, swinging: float, limit: float) -> None:
        """Show a rate, among those at which a run stops crawling, overshoots and diverges."""
        if self.isSliderDown():
            return
        self._logs = np.log([slow / 1000, slow, swinging, limit, 3 * limit])
        tip = (
            f"Here, rates below {brief(slow, 2)} crawl. Those above {brief(swinging)} overshoot "
            "the bottom but still arrive, which is the quickest way along a narrow valley. "
            f"Those above {brief(limit)} diverge."
        )
        described(self, _NAME, tip)
        if self._rate(self.value()) != rate:
            with QSignalBlocker(self):
                self.setValue(round(np.interp(np.log(rate), self._logs, _EDGES)))
        self.update()

    def sizeHint(self) -> QSize:
        line = QFontMetrics(self._font()).height()
        return QSize(13 * line, line + 2 * _KNOB + 2)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(True)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            share = (event.position().x() - self._across(0)) / (
                self._across(self.maximum()) - self._across(0)
            )
            self.setValue(round(share * self.maximum()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def paintEvent(self, event: QPaintEvent) -> None:
        middle, enabled = _KNOB + 1, self.isEnabled()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(self._font())
            for (word, tone), low, high in zip(_ZONES, _EDGES, _EDGES[1:], strict=False):
                left, width = self._across(low), self._across(high) - self._across(low)
                shade = tone if enabled else "faint"
                painter.fillRect(QRectF(left, middle - 2, width - 2, 5), colour(shade, 0.55))
                painter.setPen(colour(shade))
                below = QRectF(
                    left - _KNOB, 2 * _KNOB, width + 2 * _KNOB, self.height() - 2 * _KNOB
                )
                if painter.fontMetrics().horizontalAdvance(word) <= below.width():
                    painter.drawText(below, Qt.AlignmentFlag.AlignCenter, word)
            painter.setPen(QPen(colour("text" if self.hasFocus() else "surface"), 1.5))
            painter.setBrush(colour("accent" if enabled else "outline"))
            painter.drawEllipse(QPointF(self._across(self.value()), middle), _KNOB, _KNOB)

    def _font(self) -> QFont:
        font = self.font()
        font.setPointSizeF(0.92 * font.pointSizeF())
        return font

    def _rate(self, value: int) -> float:
        return two_digits(float(np.exp(np.interp(value, _EDGES, self._logs))))

    def _across(self, value: int) -> float:
        return _KNOB + 1 + (self.width() - 2 * _KNOB - 2) * value / self.maximum()
