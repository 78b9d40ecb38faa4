"""X, y, XᵀX, θ and Xᵀy painted as matrices, with a cell that the pointer or the arrows choose."""

from dataclasses import dataclass
from itertools import accumulate

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QFocusEvent,
    QFont,
    QFontMetricsF,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import QWidget

from linreg_gui.present.format import shortened
from linreg_gui.present.learn.matrices import Cell, Matrices
from linreg_gui.ui.theme import colour, faded, look
from linreg_gui.ui.widgets.basic import described
from linreg_gui.ui.widgets.item_views import RIGHT
from linreg_gui.ui.widgets.keyboard import ARROWS

_MAX_NAME = 22  # characters
_MAX_ZOOM = 1.55
_CENTRE = Qt.AlignmentFlag.AlignCenter


@dataclass(frozen=True)
class _Grid:
    """Where the cells are at the widget's own font. It is all scaled to fit when painted."""

    lefts: list[float]
    widths: list[float]
    tops: list[float]
    line: float  # the height of a row

    @staticmethod
    def of(matrices: Matrices, metrics: QFontMetricsF) -> "_Grid":
        line, measure, count = 1.28 * metrics.height(), metrics.horizontalAdvance, matrices.width
        headings = [*matrices.names, "", matrices.equation.regression.response]
        widths = [max(0.92 * measure(_short(name)), 2 * line) for name in headings]
        for (_, column), text in matrices.texts.items():
            widths[column] = max(widths[column], measure(text))
        widths = [width + 0.8 * line for width in widths]
        names = max(measure(_short(name)) for name in (*matrices.row_names, matrices.more))
        steps = [width + 1.5 * line * (k >= count - 1) for k, width in enumerate(widths[:-1])]
        lefts = list(accumulate(steps, initial=names + 0.8 * line))
        above = matrices.data_rows
        lower = above + 3.9 + bool(matrices.more)
        tops = [*(2 + row for row in range(above)), *(lower + row for row in range(count))]
        return _Grid(lefts, widths, [top * line for top in tops], line)

    def box(self, cell: Cell) -> QRectF:
        return QRectF(self.lefts[cell[1]], self.tops[cell[0]], self.widths[cell[1]], self.line)

    @property
    def corner(self) -> QPointF:
        return self.box((-1, -1)).bottomRight() + QPointF(self.line, 0.2 * self.line)


class MatrixView(QWidget):
    pointed = Signal()

    def __init__(self) -> None:
        super().__init__(mouseTracking=True, focusPolicy=Qt.FocusPolicy.StrongFocus)
        self.matrices: Matrices | None = None
        self.cell: Cell | None = None
        described(self, "Matrices", "Point at a number, or go to it with the arrows")
        self.setToolTip("")

    def show_matrices(self, matrices: Matrices | None) -> None:
        self.matrices, self.cell = matrices, None
        self.update()

    def centre_of(self, cell: Cell) -> QPointF:
        grid, zoom, offset = self._placed()
        return grid.box(cell).center() * zoom + offset

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.matrices is not None:
            grid, zoom, offset = self._placed()
            at = (event.position() - offset) / zoom
            self._point(next((c for c in self.matrices.texts if grid.box(c).contains(at)), None))

    def leaveEvent(self, event: QEvent) -> None:
        self._point(None)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if self.matrices is not None and self.cell is None:
            self._point((self.matrices.data_rows, 0))

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._point(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.matrices is None or (arrow := ARROWS.get(Qt.Key(event.key()))) is None:
            event.ignore()
            return
        row, column = self.cell or (self.matrices.data_rows, 0)
        ahead = ((row - arrow[1] * far, column + arrow[0] * far) for far in (1, 2))
        self._point(next((cell for cell in ahead if cell in self.matrices.texts), (row, column)))

    def paintEvent(self, event: QPaintEvent) -> None:
        if (matrices := self.matrices) is None:
            return
        grid, zoom, offset = self._placed()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(offset)
            painter.scale(zoom, zoom)
            self._paint_lights(painter, matrices, grid)
            painter.setFont(self._font())
            painter.setPen(colour("text"))
            for cell, text in matrices.texts.items():
                painter.drawText(_inside(grid.box(cell)), RIGHT, text)
            self._paint_names(painter, matrices, grid)
            self._paint_brackets(painter, matrices, grid)

    def _point(self, cell: Cell | None) -> None:
        if cell != self.cell:
            self.cell = cell
            self.update()
            self.pointed.emit()

    def _font(self, size: float = 1) -> QFont:
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * size)
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        return font

    def _placed(self) -> tuple[_Grid, float, QPointF]:
        assert self.matrices is not None
        grid = _Grid.of(self.matrices, QFontMetricsF(self._font()))
        zoom = min(self.width() / grid.corner.x(), self.height() / grid.corner.y(), _MAX_ZOOM)
        return grid, zoom, (QPointF(self.width(), self.height()) - grid.corner * zoom) / 2

    def _paint_lights(self, painter: QPainter, matrices: Matrices, grid: _Grid) -> None:
        at_fault = matrices.equation.at_fault
        lights = {cell: colour("bad", 0.14) for cell in matrices.texts if cell[1] in at_fault}
        if self.cell is not None:
            origin = matrices.origin(self.cell)
            lights |= dict.fromkeys(origin.second, faded(look().theme.groups[1], 0.3))
            lights |= dict.fromkeys(origin.first, colour("accent", 0.24))
        painter.setPen(Qt.PenStyle.NoPen)
        for cell, light in lights.items():
            painter.setBrush(light)
            painter.drawRoundedRect(grid.box(cell).adjusted(2, 0.5, -2, -0.5), 3, 3)
        if self.cell is not None:
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.setPen(QPen(colour("accent"), 1.6))
            painter.drawRoundedRect(grid.box(self.cell).adjusted(2, 0.5, -2, -0.5), 3, 3)

    def _paint_names(self, painter: QPainter, matrices: Matrices, grid: _Grid) -> None:
        at_fault, width, above = matrices.equation.at_fault, matrices.width, matrices.data_rows
        painter.setFont(self._font(0.9))
        headings = [*matrices.names, "", matrices.equation.regression.response]
        for column, name in enumerate(headings):
            painter.setPen(colour("bad" if column in at_fault else "muted"))
            box = grid.box((0, column)).translated(0, -grid.line)
            painter.drawText(_inside(box), RIGHT, _short(name))
        for row, name in enumerate(matrices.row_names):
            painter.setPen(colour("bad" if row - above in at_fault else "muted"))
            box = QRectF(0, grid.tops[row], grid.lefts[0], grid.line)
            painter.drawText(_inside(box), RIGHT, _short(name))
        if matrices.more:
            painter.setPen(colour("muted"))
            box = QRectF(0, grid.tops[above - 1] + grid.line, grid.lefts[0], grid.line)
            painter.drawText(_inside(box), RIGHT, matrices.more)
            for column in (*range(width), width + 1):
                box = grid.box((above - 1, column)).translated(0, grid.line)
                painter.drawText(_inside(box), RIGHT, "⋮")

    def _paint_brackets(self, painter: QPainter, matrices: Matrices, grid: _Grid) -> None:
        width, above, line = matrices.width, matrices.data_rows, grid.line
        font = self._font(1.15)
        font.setWeight(QFont.Weight.DemiBold)
        painter.setFont(font)
        square = "XᵀX is singular" if matrices.equation.at_fault else "XᵀX"
        for title, first, last, sign in (
            ("X", (0, 0), (above - 1, width - 1), ""),
            ("y", (0, -1), (above - 1, -1), ""),
            (square, (above, 0), (-1, width - 1), ""),
            ("θ", (above, width), (-1, width), "×"),
            ("Xᵀy", (above, -1), (-1, -1), "="),
        ):
            box, is_data = grid.box(first).united(grid.box(last)), first[0] == 0
            box.adjust(-1, -2, 1, 2 + line * (is_data and bool(matrices.more)))
            painter.setPen(QPen(colour("muted"), 1.3))
            for x, serif in (box.left(), 5), (box.right(), -5):
                top, bottom = QPointF(x, box.top()), QPointF(x, box.bottom())
                painter.drawPolyline(
                    [top + QPointF(serif, 0), top, bottom, bottom + QPointF(serif, 0)]
                )
            painter.setPen(colour("bad" if "singular" in title else "text"))
            heading = QRectF(
                box.left(), box.top() - line * (1.85 if is_data else 1.05), box.width(), line
            )
            painter.drawText(heading.adjusted(-line, 0, line, 0), _CENTRE, title)
            painter.drawText(
                QRectF(box.left() - 1.5 * line, box.top(), 1.5 * line, box.height()), _CENTRE, sign
            )


def _short(name: str) -> str:
    return shortened(name, _MAX_NAME)


def _inside(box: QRectF) -> QRectF:
    return box.adjusted(0, 0, -0.4 * box.height(), 0)
