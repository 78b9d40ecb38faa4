"""The grid in which a forecast's other predictors are typed or pasted."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QEvent, Qt, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QHeaderView, QTableView

from linreg_gui.data.dataset import Column, matching_name
from linreg_gui.ui.widgets.basic import described
from linreg_gui.ui.widgets.clipboard import pasted_cells
from linreg_gui.ui.widgets.item_views import TOP, Index, Role
from linreg_gui.ui.widgets.keyboard import claim_keys

_TEXT = int(Role.DisplayRole), int(Role.EditRole)


class FutureValues(QAbstractTableModel):
    """A row for each period. A cell shows what was typed, or else what the table has."""

    edited = Signal()

    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.typed: dict[str, dict[str, str]] = {}
        self.periods: list[str] = []
        self.columns: list[Column] = []

    def show(self, periods: list[str], columns: list[Column]) -> None:
        if (periods, [c.name for c in columns]) == (self.periods, [c.name for c in self.columns]):
            self.columns = columns  # so that the current cell, and any editor, stay
            return
        self.beginResetModel()
        self.periods, self.columns = periods, columns
        self.endResetModel()

    def write(self, cells: dict[tuple[int, int], str]) -> None:
        """Set cells by row and column. Those beyond the grid are dropped."""
        for (row, place), text in cells.items():
            if row < len(self.periods) and place < len(self.columns):
                texts = self.typed.setdefault(self.columns[place].name, {})
                texts[self.periods[row]] = text.strip()
        self.edited.emit()

    def rowCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else len(self.periods)

    def columnCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def data(self, index: Index, role: int = _TEXT[0]) -> Any:
        if role not in _TEXT:
            return None
        column, period = self.columns[index.column()], self.periods[index.row()]
        return self.typed.get(column.name, {}).get(period) or column.text(index.row())

    def setData(self, index: Index, value: Any, role: int = _TEXT[1]) -> bool:
        self.write({(index.row(), index.column()): str(value)})
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _TEXT[0]) -> Any:
        across = orientation is Qt.Orientation.Horizontal
        names = [column.name for column in self.columns] if across else self.periods
        return names[section] if role == _TEXT[0] and section < len(names) else None


class FutureGrid(QTableView):
    def __init__(self) -> None:
        super().__init__()
        self.values = FutureValues(self)
        self.setModel(self.values)
        self.setTabKeyNavigation(False)
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        described(self, "Future values", "Type each period's value, or paste a block of them")
        self.values.edited.connect(self.viewport().update)

    def event(self, event: QEvent) -> bool:
        keys = QKeySequence.StandardKey
        acts = {keys.Paste: self.paste, keys.Delete: self._clear}
        return claim_keys(event, acts) or super().event(event)

    def paste(self) -> None:
        """Paste at the current cell. A block with names in its first line goes by those."""
        text = (pasted_cells() or str)()
        top, left = max(self.currentIndex().row(), 0), max(self.currentIndex().column(), 0)
        lines = [line.split("\t") for line in text.splitlines()[: len(self.values.periods) + 1]]
        if not lines:
            return
        names = [column.name for column in self.values.columns]
        headings = [matching_name(cell.strip(), names) for cell in lines[0]]
        if places := {at: names.index(name) for at, name in enumerate(headings) if name in names}:
            lines = lines[1:]
        elif len(lines) == 1 == len(lines[0]) and (chosen := self.selectedIndexes()):
            self.values.write({(index.row(), index.column()): lines[0][0] for index in chosen})
            return
        else:
            places = {at: left + at for at in range(len(names))}
        self.values.write(
            {
                (top + row, places[at]): cell
                for row, line in enumerate(lines)
                for at, cell in enumerate(line)
                if at in places
            }
        )

    def _clear(self) -> None:
        self.values.write({(index.row(), index.column()): "" for index in self.selectedIndexes()})
