"""The grid of cells: its selection, its keys and its sizes.

Qt's selection holds only the rectangles that were marked here. The selected rows are the session's,
and are painted from its array, so that a scattered selection costs nothing.
"""

from collections.abc import Hashable

import numpy as np
from PySide6.QtCore import (
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QObject,
    QPoint,
    QRect,
    Qt,
    Signal,
    Slot,
)
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from linreg_gui.arrays import Bools
from linreg_gui.ui.commands import Keys
from linreg_gui.ui.data import painting
from linreg_gui.ui.data.headers import Headings, RowNumbers
from linreg_gui.ui.data.model import GridModel
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import described
from linreg_gui.ui.widgets.item_views import Index
from linreg_gui.ui.widgets.keyboard import ENTER

Select = QItemSelectionModel.SelectionFlag
Hint = QAbstractItemDelegate.EndEditHint
Held = Qt.KeyboardModifier
_TAB = (Qt.Key.Key_Tab, Qt.Key.Key_Backtab)
_ARROWS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Left, Qt.Key.Key_Right)
_CLIPBOARD_KEYS = (Keys.Copy, Keys.Cut, Keys.Paste, Keys.Delete, Keys.SelectAll)
_MEASURED = 40  # columns; the rest of a wide table share one width


def spans_of(view: QTableView) -> list[tuple[int, int, int, int]]:
    """List the top, left, bottom and right of each marked rectangle."""
    selection = view.selectionModel().selection()
    ranges = map(selection.at, range(selection.count()))
    return [(span.top(), span.left(), span.bottom(), span.right()) for span in ranges]


class _CellEdit(QLineEdit):
    """Passes Enter and the up and down keys to the grid, which enters the text and moves on."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (*ENTER, Qt.Key.Key_Up, Qt.Key.Key_Down):
            event.ignore()
        else:
            super().keyPressEvent(event)


class _Delegate(QStyledItemDelegate):
    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        return described(_CellEdit(parent), "Cell", "Enter keeps the text, and Escape drops it")

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        """Leave Enter and Tab to the grid."""
        moving = isinstance(event, QKeyEvent) and event.key() in ENTER + _TAB
        return not moving and super().eventFilter(editor, event)


class Grid(QTableView):
    key_used = Signal(object)  # the standard key for copy, cut, paste or delete
    menu_wanted = Signal(QPoint)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.cells = GridModel(self)
        self.headings, self.numbers = Headings(self.cells), RowNumbers(self.cells, session)
        self.selecting = False  # the session's new selection was made here
        self._base: Bools | None = None  # a selection made elsewhere, to which Ctrl-clicks add
        self._quiet = False
        self._home: int | None = None  # the column in which a run of Tabs began
        self._anchor = 0
        self._widths: dict[str, int] = {}  # those that the user has set
        self._sized: tuple[str, ...] = ()
        self._measured: dict[Hashable, int] = {}
        self.setHorizontalHeader(self.headings)
        self.setVerticalHeader(self.numbers)
        self.setModel(self.cells)
        self.setItemDelegate(_Delegate(self))
        self.setAccessibleName("Data grid")
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.numbers.pressed_at.connect(self._press_number)
        self.numbers.dragged_to.connect(lambda line: self._mark_lines(line, Select.SelectCurrent))
        self.numbers.menu_wanted.connect(self.menu_wanted)
        self.headings.sectionResized.connect(self._remember_width)
        self.selectionModel().selectionChanged.connect(self._select_rows)
        self.pressed.connect(self._end_run)

    @property
    def place(self) -> tuple[int, int]:
        """The line and column of the cursor."""
        index = self.currentIndex()
        return max(index.row(), 0), max(index.column(), 0)

    def marked_columns(self) -> list[int]:
        """List the marked columns: all of them, if whole rows were selected elsewhere."""
        width = len(self.cells.dataset.columns)
        marked = {at for _, left, _, right in spans_of(self) for at in range(left, right + 1)}
        return sorted(at for at in marked or range(width) if at < width)

    def put_cursor(self, line: int, at: int, how: Select = Select.NoUpdate) -> None:
        """Move the cursor to a cell, without scrolling to it."""
        lines, columns = self.cells.shape
        index = self.cells.index(max(min(line, lines - 1), 0), max(min(at, columns - 1), 0))
        self.setAutoScroll(False)
        self.selectionModel().setCurrentIndex(index, how)
        self.setAutoScroll(True)

    def go_to(self, line: int, at: int, select: bool = True) -> None:
        self._base = None if select else self._base
        self.put_cursor(line, at, Select.ClearAndSelect if select else Select.NoUpdate)
        self.scrollTo(self.currentIndex())

    def mark(self, top: int, left: int, bottom: int, right: int, how: Select) -> None:
        self._base = None if how & Select.Clear else self._base
        corners = self.cells.index(top, left), self.cells.index(bottom, right)
        self.selectionModel().select(QItemSelection(*corners), how)

    def unmark(self) -> None:
        """Drop the rectangles, but not the session's selection."""
        self._quiet = True
        self.clearSelection()
        self._quiet, self._base = False, self._session.selection
        self.redraw()

    def redraw(self) -> None:
        for view in (self, self.headings, self.numbers):
            view.viewport().update()

    def measure(self, afresh: bool = False) -> None:
        """Set the sizes. Qt holds positions in 32 bits, so the tallest tables get lower lines."""
        unit, names = self.fontMetrics().height(), self.cells.dataset.names
        height = min(unit + 8, (2**31 - 1) // (self.cells.shape[0] + 1000))
        if height != self.numbers.defaultSectionSize():
            self.numbers.setDefaultSectionSize(height)
        self._quiet = True
        if afresh or names != self._sized:
            self.headings.setDefaultSectionSize(unit * 8)
        self._sized, known = names, {} if afresh else self._measured
        widths: dict[Hashable, int] = {}
        for at in range(min(self.cells.shape[1], _MEASURED)):
            column = self.cells.column_at(at)
            key = None if column is None else (column.token, self.cells.facts(column))
            widths[key] = known.get(key) or painting.column_width(self.cells, at, self.font())
            self.setColumnWidth(at, widths[key])
        self._measured = widths
        for name, width in self._widths.items():
            if name in self.cells.dataset:
                self.setColumnWidth(names.index(name), width)
        self._quiet = False
        self.updateGeometries()
        self.redraw()

    def forget(self) -> None:
        self._widths.clear()
        self.reset()
        self.scrollToTop()
        self.horizontalScrollBar().setValue(0)

    def sizeHintForColumn(self, column: int) -> int:
        return painting.column_width(self.cells, column, self.font())

    def selectAll(self) -> None:
        if self.cells.lines:
            right = len(self.cells.dataset.columns) - 1
            self.mark(0, 0, self.cells.lines - 1, right, Select.ClearAndSelect)

    def paintEvent(self, event: QPaintEvent) -> None:
        lines, columns = painting.sections(self.numbers), painting.sections(self.headings)
        ranges = [self._rectangle(*span) for span in spans_of(self)]
        with QPainter(self.viewport()) as painter:
            painting.paint_cells(
                painter, self.cells, lines, columns, self._session.selection, ranges
            )
            if self.currentIndex().isValid():
                painting.paint_cursor(
                    painter, self.visualRect(self.currentIndex()), self.hasFocus()
                )

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange and self.isVisible():
            self.measure(afresh=True)

    def event(self, event: QEvent) -> bool:
        offered = event.type() == QEvent.Type.ShortcutOverride
        if offered and isinstance(event, QKeyEvent) and any(map(event.matches, _CLIPBOARD_KEYS)):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, held, (line, at) = event.key(), event.modifiers(), self.place
        standard = next(filter(event.matches, _CLIPBOARD_KEYS), None)
        if key in ENTER + _TAB + _ARROWS:
            self.finish_editing()
        if standard is Keys.SelectAll:
            self.selectAll()
        elif standard is not None or key == Qt.Key.Key_Backspace:
            self.key_used.emit(standard or Keys.Delete)
        elif key in ENTER:
            home, self._home = self._home, None
            self.go_to(
                line + (-1 if held & Held.ShiftModifier else 1), at if home is None else home
            )
        elif key in _TAB and held & Held.ControlModifier:
            QWidget.focusNextPrevChild(self, key == Qt.Key.Key_Tab)
        elif key == Qt.Key.Key_Space and held & Held.ShiftModifier:
            self._press_number(line, Held.NoModifier)
        elif key == Qt.Key.Key_Escape:
            self._session.select(np.zeros(0, int))
        else:
            if key in _ARROWS:
                self._end_run()
            super().keyPressEvent(event)

    def moveCursor(
        self, action: QTableView.CursorAction, modifiers: Qt.KeyboardModifier
    ) -> QModelIndex:
        """Move to the table's edge on Ctrl and an arrow. On Tab, note where Enter returns to."""
        moves, (line, at) = QTableView.CursorAction, self.place
        if action is moves.MoveNext and self._home is None:
            self._home = at
        bottom, right = max(self.cells.lines - 1, 0), len(self.cells.dataset.columns) - 1
        edges = {
            moves.MoveUp: (0, at),
            moves.MoveDown: (bottom, at),
            moves.MoveLeft: (line, 0),
            moves.MoveRight: (line, right),
            moves.MoveEnd: (bottom, right),
        }
        if modifiers & Held.ControlModifier and action in edges:
            return self.cells.index(*edges[action])
        return super().moveCursor(action, modifiers)

    def selectionCommand(self, index: Index, event: QEvent | None = None) -> Select:
        how = super().selectionCommand(index, event)
        if isinstance(event, QKeyEvent) and how == Select.NoUpdate:
            return Select.ClearAndSelect
        if how & Select.Clear:
            self._base = None
        return how

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu_wanted.emit(event.globalPos())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Leave the selection as it is on a right click inside it, for the menu to act on."""
        index, selection = self.indexAt(event.position().toPoint()), self._session.selection
        row = self.cells.row_at(index.row()) if index.isValid() else len(selection)
        if event.button() is Qt.MouseButton.RightButton and row < len(selection) and selection[row]:
            self.go_to(index.row(), index.column(), select=False)
        else:
            super().mousePressEvent(event)

    def finish_editing(self) -> None:
        for editor in self.viewport().findChildren(_CellEdit):
            if editor.isVisible():
                self.commitData(editor)
                self.closeEditor(editor, Hint.NoHint)

    def _rectangle(self, top: int, left: int, bottom: int, right: int) -> QRect:
        x, y = self.columnViewportPosition(right), self.rowViewportPosition(bottom)
        start = QPoint(self.columnViewportPosition(left), max(self.rowViewportPosition(top), -1))
        end = QPoint(x + self.columnWidth(right), min(y, self.height()) + self.rowHeight(bottom))
        return QRect(start, end - QPoint(1, 1)) if end.y() > 0 else QRect()

    def _press_number(self, line: int, held: Qt.KeyboardModifier) -> None:
        self.setFocus()
        if not held & Held.ShiftModifier:
            self._anchor = line
            self.go_to(line, max(self.columnAt(0), 0), select=False)
        self._mark_lines(
            line, Select.Toggle if held & Held.ControlModifier else Select.ClearAndSelect
        )

    def _mark_lines(self, line: int, how: Select) -> None:
        top, bottom = sorted((min(self._anchor, self.cells.shape[0] - 1), line))
        self.mark(top, 0, bottom, len(self.cells.dataset.columns) - 1, how)

    @Slot()
    def _select_rows(self) -> None:
        if self._quiet or len(self._session.selection) != len(self.cells.dataset):
            return
        marked, order = np.zeros(len(self.cells.dataset), bool), self.cells.order
        for top, _, bottom, _ in spans_of(self):
            whole = order is None or (top == 0 and bottom + 1 >= len(marked))
            marked[slice(top, bottom + 1) if whole else self.cells.rows_at(top, bottom + 1)] = True
        if self._base is not None and len(self._base) == len(marked):
            marked ^= self._base
        self.selecting = True
        self._session.select(marked)
        self.selecting = False
        self.redraw()

    @Slot()
    def _end_run(self) -> None:
        self._home = None

    def _remember_width(self, at: int, _: int, width: int) -> None:
        if not self._quiet and (column := self.cells.column_at(at)) is not None:
            self._widths[column.name] = width
