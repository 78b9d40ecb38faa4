"""A list of names, each with a tick box."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QListView, QWidget

from linreg_gui.ui.widgets.basic import button, column, described, row, text_label, with_role
from linreg_gui.ui.widgets.item_views import TOP, Index, Role


class _Names(QAbstractListModel):
    def __init__(self, names: Sequence[str], ticked: Iterable[str], parent: QWidget) -> None:
        super().__init__(parent)
        self.names, self.ticked = names, set(ticked)
        self.labels: Mapping[str, str] = {}
        self._line = QSize(0, parent.fontMetrics().height() + 8)

    def rowCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else len(self.names)

    def data(self, index: Index, role: int = 0) -> Any:
        name = self.names[index.row()]
        if role == Role.SizeHintRole:
            return self._line
        if role == Role.CheckStateRole:
            return Qt.CheckState.Checked if name in self.ticked else Qt.CheckState.Unchecked
        label = self.labels.get(name, "")
        text = name if label in ("", name) else f"{name}: {label}"
        return text if role == Role.DisplayRole else None


class TickList(QListView):
    """A click anywhere on a line, or Space, turns its tick. With Shift, a whole run follows."""

    changed = Signal()

    def __init__(
        self,
        name: str,
        tip: str,
        names: Iterable[str],
        ticked: Iterable[str],
        labels: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__()
        self._model, self._last = _Names(list(names), ticked, self), 0
        self._model.labels = labels or {}
        with_role(described(self, name, tip), "card").setUniformItemSizes(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setModel(self._model)

    @property
    def ticked(self) -> list[str]:
        return [name for name in self._model.names if name in self._model.ticked]

    def offer(self, names: Sequence[str]) -> None:
        """List other names. Those that were listed before keep their ticks."""
        self._model.beginResetModel()
        self._model.names, self._last = names, 0
        self._model.ticked.intersection_update(names)
        self._model.endResetModel()

    def tick_all(self, ticked: bool) -> None:
        self._set(self._model.names, ticked)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self._turn(self.indexAt(event.position().toPoint()), event.modifiers())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._turn(self.currentIndex(), event.modifiers())
        else:
            super().keyPressEvent(event)

    def _turn(self, index: QModelIndex, held: Qt.KeyboardModifier) -> None:
        if not index.isValid():
            return
        names, at = self._model.names, index.row()
        first, last = sorted((self._last if held & Qt.KeyboardModifier.ShiftModifier else at, at))
        self._last = at
        self._set(names[first : last + 1], names[at] not in self._model.ticked)

    def _set(self, names: Sequence[str], ticked: bool) -> None:
        if ticked:
            self._model.ticked.update(names)
        else:
            self._model.ticked.difference_update(names)
        self.viewport().update()
        self.changed.emit()


class ColumnTicks(QWidget):
    """A list of columns to tick, under its title and the links All and None."""

    def __init__(self, title: str, names: Sequence[str], ticked: Iterable[str]) -> None:
        super().__init__()
        self._list = TickList(title, "Shift and a click ticks a run of columns", names, ticked)
        self.changed = self._list.changed
        every = button("All", "Tick every column", lambda: self._list.tick_all(True), "link")
        none = button("None", "Untick every column", lambda: self._list.tick_all(False), "link")
        top = row(text_label(title, "heading"), None, every, none, spacing=2)
        self.setLayout(column(top, self._list, spacing=4))
        self.setFocusProxy(self._list)

    @property
    def ticked(self) -> list[str]:
        return self._list.ticked
