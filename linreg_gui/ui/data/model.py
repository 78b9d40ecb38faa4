"""The grid's model: a dataset, the order of its rows, and spare cells to type into."""

from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QObject, Qt, Signal

from linreg_gui.arrays import Ints
from linreg_gui.data.dataset import Column, Dataset, Kind
from linreg_gui.data.read.types import decimal_marks
from linreg_gui.present.data.cells import Digits, Marks, cell_text, digits_of
from linreg_gui.present.data.variables import codes_text, other_form
from linreg_gui.present.format import clipped
from linreg_gui.ui.widgets.basic import tip_text
from linreg_gui.ui.widgets.item_views import TOP, Index, Role
from linreg_gui.words import counted

_DISPLAY, _EDIT, _TIP = map(int, (Role.DisplayRole, Role.EditRole, Role.ToolTipRole))
_SPOKEN = int(Role.AccessibleDescriptionRole)
_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable
_MIN_LINES = 30
_MAX_REMEMBERED = 1000
NO_MARKS = Marks(("",), np.zeros(0, np.uint8), 0)


class State(Enum):
    VALUE = auto()
    MISSING = auto()
    UNREAD = auto()
    SPARE = auto()


class Sort(NamedTuple):
    name: str
    descending: bool


class GridModel(QAbstractTableModel):
    """A line is a place on the screen, and a row is a place in the dataset."""

    entered = Signal(int, int, str)  # a line, a column, and what was typed there

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.dataset = Dataset(())
        self.order: Ints | None = None  # the row on each line, unless they are all as they stand
        self.sorting: Sort | None = None
        self.marks = NO_MARKS
        self.missing: dict[int, int] = {}  # by token, once the worker has counted them
        self.computed: dict[str, str] = {}
        self.pending: dict[tuple[int, int], str] = {}  # typed at (row, column), and on its way
        self.spare = False  # whether empty lines and an empty column follow the table
        self.shape = 0, 0
        self.advice = "Click to sort, double-click to rename, right-click for more."
        self._digits: dict[int, Digits] = {}

    @property
    def lines(self) -> int:
        """The number of lines that show a row."""
        return len(self.dataset if self.order is None else self.order)

    @property
    def expected_rows(self) -> int:
        """How many rows there will be, once all that was typed has been entered."""
        return max([len(self.dataset), *(row + 1 for row, _ in self.pending)])

    def row_at(self, line: int) -> int:
        if line >= self.lines:
            return len(self.dataset) + line - self.lines
        return line if self.order is None else int(self.order[line])

    def rows_at(self, start: int, stop: int) -> Ints:
        stop = min(stop, self.lines)
        return np.arange(start, stop) if self.order is None else self.order[start:stop]

    def column_at(self, at: int) -> Column | None:
        return self.dataset.columns[at] if 0 <= at < len(self.dataset.columns) else None

    def show(self, dataset: Dataset, order: Ints | None) -> None:
        if len(self._digits) > _MAX_REMEMBERED:
            self._digits.clear()
        self.dataset, self.order = dataset, order
        self.reshape()

    def reshape(self) -> None:
        """Resize the grid. Growth leaves an open editor alone, so typing is not interrupted."""
        width = max([len(self.dataset.columns), *(at + 1 for _, at in self.pending)])
        lines = self.lines + self.expected_rows - len(self.dataset)
        lines, columns = max(lines + 1, _MIN_LINES) if self.spare else lines, width + self.spare
        if lines < self.shape[0] or columns < self.shape[1] or not all(self.shape):
            self.beginResetModel()
            self.shape = lines, columns
            self.endResetModel()
        if lines > self.shape[0]:
            self.beginInsertRows(TOP, self.shape[0], lines - 1)
            self.shape = lines, self.shape[1]
            self.endInsertRows()
        if columns > self.shape[1]:
            self.beginInsertColumns(TOP, self.shape[1], columns - 1)
            self.shape = lines, columns
            self.endInsertColumns()

    def cell(self, row: int, at: int) -> tuple[str, State]:
        if (row, at) in self.pending:
            return self.pending[row, at], State.VALUE
        if (column := self.column_at(at)) is None or row >= len(column):
            return "", State.SPARE
        if column.token not in self._digits:
            self._digits[column.token] = digits_of(column)
        text = cell_text(column, row, self._digits[column.token])
        if not text:
            return text, State.MISSING
        unread = column.unread is not None and np.isnan(column.values[row])
        return text, State.UNREAD if unread else State.VALUE

    def full_text(self, row: int, at: int) -> str:
        column = self.column_at(at)
        return self.pending.get(
            (row, at), column.text(row) if column is not None and row < len(column) else ""
        )

    def row_tip(self, row: int) -> str:
        reason = clipped(self.marks.reason(row), 200)
        return reason and f"Row {row + 1} is left out of the fit: {reason}."

    def facts(self, column: Column) -> str:
        """Write a heading's second line."""
        missing = self.missing.get(column.token, 0)
        kind = counted(column.level_count, "level")
        kind = kind if column.kind is Kind.CATEGORY else str(column.kind)
        kind = clipped(column.unit, 16) if column.unit and column.kind is Kind.NUMBER else kind
        kind = "computed" if column.name in self.computed else kind
        if missing and missing == len(column) and not column.unread:
            return "empty"
        return f"{kind} · {missing:,} missing" if missing else kind

    def rowCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else self.shape[0]

    def columnCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else self.shape[1]

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _FLAGS

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _EDIT, _TIP, _SPOKEN) or not index.isValid():
            return None
        row, at = self.row_at(index.row()), index.column()
        if role in (_TIP, _SPOKEN):
            return tip_text(self._tip(row, at)) if role == _TIP else self._tip(row, at)
        return self.cell(row, at)[0] if role == _DISPLAY else self.full_text(row, at)

    def setData(self, index: Index, value: Any, role: int = _EDIT) -> bool:
        if value != self.data(index, _EDIT):
            self.entered.emit(index.row(), index.column(), value)
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _TIP):
            return None
        if orientation is Qt.Orientation.Vertical:
            row = self.row_at(section)
            return str(row + 1) if role == _DISPLAY else tip_text(self.row_tip(row))
        if (column := self.column_at(section)) is None:
            return "New column" if role == _DISPLAY else "Add a column"
        return column.name if role == _DISPLAY else tip_text(self._column_tip(column))

    def _tip(self, row: int, at: int) -> str:
        (text, state), column = self.cell(row, at), self.column_at(at)
        about = self.full_text(row, at)[:1000]
        if column is not None and state is State.UNREAD:
            about = f"“{text}” could not be read as a {column.kind}, so it counts as missing."
            if column.kind is Kind.NUMBER and (doubt := decimal_marks.doubt(text)):
                about += f" {doubt} {decimal_marks.ADVICE}"
        elif state is State.MISSING:
            about = "Missing: this cell has no value."
        elif column is not None and row < len(column) and (other := other_form(column, row)):
            about += f"\n{other}"
        return "\n".join(filter(None, [about, self.row_tip(row)]))

    def _column_tip(self, column: Column) -> str:
        unread = len(column.unread.rows) if column.unread else 0
        lines = [
            column.name,
            column.label,
            codes_text(column),
            f"= {self.computed[column.name]}" if column.name in self.computed else "",
            self.facts(column) + (f", of which {unread:,} could not be read" if unread else ""),
            self.advice,
        ]
        return "\n".join(line[:300] for line in lines if line)
