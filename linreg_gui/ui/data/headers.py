"""The grid's column headings and row numbers."""

from PySide6.QtCore import QPoint, QSize, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QLineEdit

from linreg_gui.ui.data import painting
from linreg_gui.ui.data.model import GridModel
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import described

_GRIP = 4  # pixels from a heading's edge within which a drag resizes it


class _NameEdit(QLineEdit):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.setModified(False)
            self.editingFinished.emit()
        else:
            super().keyPressEvent(event)
        event.accept()


class Headings(QHeaderView):
    tapped = Signal(int)
    double_tapped = Signal(int)  # `tapped` came first
    menu_wanted = Signal(int, QPoint)
    renamed = Signal(str, str)

    def __init__(self, model: GridModel) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._model, self._pressed, self._naming = model, -1, ""
        self._box = described(_NameEdit(self), "Column name", "Type a name, then press Enter")
        self._box.hide()
        self._box.editingFinished.connect(self._finish_naming)
        self.setAccessibleName("Column headings")
        self.setMinimumSectionSize(36)

    def start_naming(self, at: int) -> None:
        if (column := self._model.column_at(at)) is not None:
            self._naming, height = column.name, self._box.sizeHint().height()
            self._box.setGeometry(self.sectionViewportPosition(at), 1, self.sectionSize(at), height)
            self._box.setText(column.name)
            self._box.selectAll()
            self._box.show()
            self._box.setFocus()

    def foot(self, at: int) -> QPoint:
        return self.mapToGlobal(QPoint(max(self.sectionViewportPosition(at), 0), self.height()))

    def sizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height() * 2 + 10)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painting.paint_headings(painter, self._model, painting.sections(self), self.rect())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self._under(event)
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        at, self._pressed = self._pressed, -1
        if at < 0 or at != self._under(event):
            return
        to_edge = self.sectionViewportPosition(at) + self.sectionSize(at) - event.position().x()
        if to_edge < self.fontMetrics().height() + 10 or self._model.column_at(at) is None:
            self.menu_wanted.emit(at, self.foot(at))
        else:
            self.tapped.emit(at)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if (at := self._under(event)) >= 0:
            self.double_tapped.emit(at)
        else:
            self.sectionHandleDoubleClicked.emit(self.logicalIndexAt(int(event.position().x()) - 8))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if (at := self.logicalIndexAt(event.pos())) >= 0:
            self.menu_wanted.emit(at, event.globalPos())

    def _under(self, event: QMouseEvent) -> int:
        """Return the heading under a left click, or -1 on the edge between two."""
        x = int(event.position().x())
        at = self.logicalIndexAt(x + _GRIP)
        inside = at == self.logicalIndexAt(max(x - _GRIP, 0))
        return at if inside and event.button() is Qt.MouseButton.LeftButton else -1

    def _finish_naming(self) -> None:
        old, self._naming = self._naming, ""
        if old and self._box.isModified():
            self.renamed.emit(old, self._box.text())
        if self._box.hasFocus() and (grid := self.parentWidget()) is not None:
            grid.setFocus()
        self._box.hide()


class RowNumbers(QHeaderView):
    pressed_at = Signal(int, object)  # a line, and the keyboard's modifiers
    dragged_to = Signal(int)
    menu_wanted = Signal(QPoint)

    def __init__(self, model: GridModel, session: Session) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self._model, self._session = model, session
        self.setAccessibleName("Row numbers")
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setMinimumSectionSize(1)

    def sizeHint(self) -> QSize:
        metrics, digits = self.fontMetrics(), max(len(str(self._model.expected_rows + 50)), 3)
        return QSize(metrics.horizontalAdvance("0" * digits) + metrics.height() + 16, 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        lines, selection = painting.sections(self), self._session.selection
        with QPainter(self.viewport()) as painter:
            painting.paint_row_numbers(painter, self._model, lines, self.rect(), selection)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        line = self.logicalIndexAt(event.position().toPoint())
        row, selection = self._model.row_at(max(line, 0)), self._session.selection
        chosen = row < len(selection) and selection[row]
        if line >= 0 and (event.button() is Qt.MouseButton.LeftButton or not chosen):
            self.pressed_at.emit(line, event.modifiers())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu_wanted.emit(event.globalPos())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        line = self.logicalIndexAt(event.position().toPoint())
        if line >= 0 and event.buttons() & Qt.MouseButton.LeftButton:
            self.dragged_to.emit(line)
