"""A list of columns to tick, for the dialogs that reshape a table."""

from collections.abc import Iterable, Sequence
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QListView, QWidget

from linreg_gui.ui.widgets.basic import button, column, described, row, text_label, with_role
from linreg_gui.ui.widgets.item_views import TOP, Index, Role


class _Names(QAbstractListModel):
    def __init__(self, names: Sequence[str], parent: QWidget) -> None:
        super().__init__(parent)
        self.names, self.ticked = names, set[str]()
        self._line = QSize(0, parent.fontMetrics().height() + 8)

    def rowCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else len(self.names)

    def data(self, index: Index, role: int = 0) -> Any:
        name = self.names[index.row()]
        if role == Role.SizeHintRole:
            return self._line
        if role == Role.CheckStateRole:
            return Qt.CheckState.Checked if name in self.ticked else Qt.CheckState.Unchecked
        return name if role == Role.DisplayRole else None


class _List(QListView):
    """A click anywhere on a line, or Space, turns its tick. With Shift, a whole run follows."""

    turned = Signal(QModelIndex, bool)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if (index := self.indexAt(event.position().toPoint())).isValid():
            self.turned.emit(index, bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.currentIndex().isValid():
            shifted = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            self.turned.emit(self.currentIndex(), shifted)
        else:
            super().keyPressEvent(event)


class ColumnTicks(QWidget):
    changed = Signal()  # by the user

    def __init__(self, title: str, names: Sequence[str], ticked: Iterable[str]) -> None:
        super().__init__()
        self._model, self._last = _Names(names, self), 0
        self._model.ticked = set(ticked)
        self._view = described(_List(), title, "Shift and a click ticks a run of columns")
        with_role(self._view, "card").setUniformItemSizes(True)
        self._view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._view.setModel(self._model)
        self._view.turned.connect(self._turn)
        every = button("All", "Tick every column", lambda: self._set(names, True), "link")
        none = button("None", "Untick every column", lambda: self._set(names, False), "link")
        top = row(text_label(title, "heading"), None, every, none, spacing=2)
        self.setLayout(column(top, self._view, spacing=4))
        self.setFocusProxy(self._view)

    @property
    def ticked(self) -> list[str]:
        return [name for name in self._model.names if name in self._model.ticked]

    def _turn(self, index: QModelIndex, as_run: bool) -> None:
        names, at = self._model.names, index.row()
        first, last = sorted((self._last if as_run else at, at))
        self._last = at
        self._set(names[first : last + 1], names[at] not in self._model.ticked)

    def _set(self, names: Sequence[str], ticked: bool) -> None:
        if ticked:
            self._model.ticked.update(names)
        else:
            self._model.ticked.difference_update(names)
        self._view.viewport().update()
        self.changed.emit()
