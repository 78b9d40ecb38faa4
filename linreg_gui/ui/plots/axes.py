"""A plot's axis, with ticks and a title that are cut to their room."""

from html import escape
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QTextOption

from linreg_gui.present.figure import Axis
from linreg_gui.present.ticks import Ticks
from linreg_gui.ui.plots.items import Painter
from linreg_gui.ui.widgets.basic import fitted_name

RIGHT_MARGIN = 14
_OVERHANG = 200  # pixels; pyqtgraph drops a tick's text if it passes the item's bounds


class AxisItem(pg.AxisItem):  # type: ignore[misc]
    def __init__(self, side: str, box: pg.ViewBox) -> None:
        super().__init__(side, linkView=box)
        self._shown: dict[str, object] = {}
        self.enableAutoSIPrefix(False)
        self.setZValue(-1000)
        self.label.document().setDefaultTextOption(QTextOption(Qt.AlignmentFlag.AlignHCenter))
        self.setStyle(tickAlpha=255, tickTextOffset=5)
        self.setStyle(autoExpandTextSpace=False, autoReduceTextSpace=False)

    def restyle(self, painter: Painter) -> None:
        self.setPen(painter.theme.border, width=painter.ratio)
        self.setTickPen(painter.theme.grid, width=painter.ratio)
        self.setTextPen(painter.theme.muted)
        self.setTickFont(painter.font)
        self.label.setFont(painter.font)
        if self.orientation == "bottom":
            self.setHeight(2 * QFontMetrics(painter.font).height() + 4)
        self._shown.clear()

    def show_ticks(
        self, painter: Painter, axis: Axis, ticks: Ticks, widest: int, length: int
    ) -> None:
        """Set the ticks. `widest` is a tick's room, and `length` the title's."""
        metrics, upright = QFontMetrics(painter.font), self.orientation == "left"
        places = painter.place([value for value, _ in ticks], int(upright)).tolist()
        texts = [fitted_name(text, metrics, widest) for _, text in ticks]
        title = axis.title + (" (log scale)" if axis.log else "")
        folds = upright and widest > 5 * metrics.height()  # a narrow plot cannot spare the room
        lines = _folded(title, metrics, length) if folds else [title]
        lines = [fitted_name(line, metrics, length) for line in lines]
        if self._shown.get("ticks") != (places, texts, len(lines)):
            self._shown["ticks"] = places, texts, len(lines)
            self.setTicks([list(zip(places, texts, strict=True))])
            if upright:
                widest = max(map(metrics.horizontalAdvance, texts), default=0)
                self.setWidth(widest + len(lines) * metrics.height() + 14)
        if self._shown.get("title") != lines:
            self._shown["title"] = lines
            self.label.setTextWidth(max(map(metrics.horizontalAdvance, lines)) + 20)
            self.setLabel("<br>".join(map(escape, lines)), color=painter.theme.muted)
            self.resizeEvent(None)  # which centres it

    def boundingRect(self) -> QRectF:
        bounds: QRectF = super().boundingRect()
        return bounds.adjusted(-_OVERHANG, -_OVERHANG, _OVERHANG, _OVERHANG)

    def generateDrawSpecs(self, painter: QPainter) -> Any:
        """Move in a text at the right end, so that the plot's edge does not cut it."""
        specs = super().generateDrawSpecs(painter)
        for box, *_ in specs[2] if specs and self.orientation == "bottom" else ():
            box.moveRight(min(box.right(), self.width() + RIGHT_MARGIN - 1))
        return specs


def _folded(title: str, metrics: QFontMetrics, length: int) -> list[str]:
    """Break a text that one line will not hold, at the space nearest its middle."""
    spaces = [at for at, letter in enumerate(title) if letter == " "]
    if not spaces or metrics.horizontalAdvance(title) <= length:
        return [title]
    at = min(spaces, key=lambda at: abs(2 * at - len(title)))
    return [title[:at], title[at + 1 :]]
