"""A `present.table.Table` on the screen, with copying."""

import math
from collections.abc import Callable, Iterable
from functools import partial

import numpy as np
from PySide6.QtCore import (
    QEvent,
    QRect,
    QSize,
    Qt,
    Slot,
)
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QApplication, QHeaderView, QMenu, QSizePolicy, QTableView, QWidget

from linreg_gui.export import table_text
from linreg_gui.present.table import Field, Table
from linreg_gui.ui.jobs import Lane
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets import clipboard
from linreg_gui.ui.widgets.basic import (
    Act,
    add_action,
    column,
    passing_menu,
    pop_up_under,
    row,
    show_or_hide,
    text_label,
    tool_button,
)
from linreg_gui.ui.widgets.controls import ElidedLabel
from linreg_gui.ui.widgets.table_model import TableModel, own_heading
from linreg_gui.ui.widgets.table_painting import MARGIN, Headings, OnThePoint

_MAX_WRAPPED = 200  # lines
_MIN_NAME_LINES = 11  # the width to which a column of names may shrink, in heights of a line
_GAP = 12  # pixels added to each column before a last one of words takes the rest
_BAR = {True: Qt.ScrollBarPolicy.ScrollBarAlwaysOn, False: Qt.ScrollBarPolicy.ScrollBarAlwaysOff}


def _narrowed(table: Table, widths: list[int], excess: int, least: int) -> list[int]:
    """Take the excess from the columns of long names, so that the numbers stay in view."""
    slack = [0 if f.style else max(w - least, 0) for f, w in zip(table.fields, widths, strict=True)]
    share = min(excess / max(sum(slack), 1), 1)
    return [width - math.ceil(share * part) for width, part in zip(widths, slack, strict=True)]


def _for_clipboard(table: Table, write: Callable[[Table], str] | None, decimal: str) -> Act:
    """Write a table out, and return what puts it on the clipboard."""
    cells = len(table) * len(table.fields)
    clipboard.require_room(cells, "Export")
    if write is not None:
        text = write(table)
        return lambda: QApplication.clipboard().setText(text)
    own = table_text.as_tsv(table, ".").encode()
    local = own if decimal == "." else table_text.as_tsv(table, decimal).encode()
    html = table_text.as_html(table) if cells <= clipboard.MAX_AS_TABLE else ""
    return partial(clipboard.copy_cells, local, own, html)


class TableView(QTableView):
    """A table of results. With `whole`, it is as tall as its lines, up to that many.

    Where the table's lines are rows of the dataset, selecting lines selects those rows.

    A scroll bar takes width, so it would come and go for ever if less width could mean less
    height. Here it never does, and the table only hints at its height: its layout resizes it.
    """

    def __init__(self, session: Session, whole: int = 0) -> None:
        super().__init__()
        self._session, self._whole = session, whole
        self._model, self._copying = TableModel(self), Lane(session.jobs, self)
        self._widths: list[int] = []
        self._height = 0
        if whole:
            self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._numbers, self._headings = OnThePoint(self), Headings()
        self.setHorizontalHeader(self._headings)
        self.setItemDelegate(self._numbers)
        self.setModel(self._model)
        self.setShowGrid(False)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # names often differ at their ends
        self.setProperty("role", "results")
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setAccessibleName("Table")
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSectionsClickable(False)
        self.selectionModel().selectionChanged.connect(self._select_rows)

    @property
    def table(self) -> Table | None:
        return self._model.table

    @property
    def whole_height(self) -> int:
        """Find the height at which every line is in view."""
        height = self.horizontalHeader().sizeHint().height() + self.verticalHeader().length() + 2
        is_too_wide = self.horizontalHeader().length() > self.width()
        return height + (self.horizontalScrollBar().sizeHint().height() if is_too_wide else 0)

    def show_table(self, table: Table) -> None:
        self._widths = []
        self._model.beginResetModel()
        self._model.table = table
        self._model.endResetModel()
        self.setAccessibleName(table.title)
        self.setWordWrap(table.fields[-1].style is None)
        if self._whole:
            self.setVerticalScrollBarPolicy(_BAR[len(table) > self._whole])
        self._measure()

    def set_whole(self, lines: int) -> None:
        """Change how many lines it grows to, and keep the selection."""
        if lines != self._whole:
            self._whole = lines
            if self.table is not None:
                self.setVerticalScrollBarPolicy(_BAR[len(self.table) > lines])
                self._measure()

    def follow_values(self) -> None:
        """Show cells that have been filled in since, and keep the place and the selection."""
        self._measure()
        self.viewport().update()

    def copy_menu(self) -> QMenu:
        menu = passing_menu(self)
        add_action(menu, "Copy table (for Word or Excel)", self.copy)
        add_action(menu, "Copy as Markdown", partial(self.copy, table_text.as_markdown))
        add_action(menu, "Copy as LaTeX", partial(self.copy, table_text.as_latex))
        return menu

    def copy(self, write: Callable[[Table], str] | None = None) -> None:
        """Copy the table as the text that `write` gives, or else as cells."""
        if (table := self.table) is None:
            return

        def done(fill_clipboard: Act) -> None:
            fill_clipboard()
            self._session.tell(f"Copied “{table.title}”.")

        work = partial(_for_clipboard, table, write, clipboard.decimal_mark())
        self._copying.run("Copying", work, done)

    def sizeHint(self) -> QSize:
        usual = super().sizeHint()
        return QSize(usual.width(), self._height) if self._whole else usual

    def minimumSizeHint(self) -> QSize:
        return super().minimumSizeHint().boundedTo(self.sizeHint())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.copy_menu().popup(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._measure()

    def _measure(self) -> None:
        """Measure the columns from a few lines. Qt would ask Python seven times for each cell."""
        if (table := self.table) is None:
            return
        metrics, lines = self.fontMetrics(), range(0, len(table), len(table) // 40 + 1)
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(1)  # a change of it undoes any wrapping
        self.verticalHeader().setDefaultSectionSize(metrics.height() + 7)
        self._widths, self._headings.pairs, tails = [], {}, []

        def widest(texts: Iterable[str]) -> int:
            longest = sorted(texts, key=len)[-4:]
            return max((metrics.horizontalAdvance(text[:200]) for text in longest), default=0)

        for at, field in enumerate(table.fields):
            cells = [(field.text(line), field.tail(line)) for line in lines]
            tails.append(widest(tail for _, tail in cells))
            filled = widest(text.removesuffix(tail) for text, tail in cells) + tails[-1]
            if field.pair and at + 1 < len(table.fields):
                self._headings.pairs[at] = field.pair, filled
            needed = max(filled, widest([own_heading(table, at)]))
            most = metrics.height() * (80 if field is table.fields[-1] else 22)
            self._widths.append(min(needed, most) + 2 * MARGIN + (1 if field.style else 6))
        self._numbers.table, self._numbers.tails = table, tuple(tails)
        self._share_width()

    def _share_width(self) -> None:
        """Share out the spare width. A last column of words takes it all, or wraps."""
        if (table := self.table) is None or len(self._widths) != len(table.fields):
            return
        room, line = self.viewport().width(), self.fontMetrics().height()
        spare, wordy = room - sum(self._widths), table.fields[-1].style is None
        extra = max(min(spare // len(self._widths), _GAP if wordy else 3 * line), 0)
        widths = [width + extra for width in self._widths]
        if spare < 0 and not wordy:
            widths = _narrowed(table, widths, -spare, _MIN_NAME_LINES * line)
        wraps = wordy and len(table) <= _MAX_WRAPPED
        # A free table wraps only words that are in view, whether or not its own bar is.
        rest = self.width() - self.verticalScrollBar().sizeHint().width() - sum(self._widths[:-1])
        narrows = wraps and (self._whole or rest >= 10 * line)
        if wordy:
            least = min(self._widths[-1], 10 * line) if narrows else self._widths[-1]
            widths[-1] = max(room - sum(widths[:-1]), least)
        for index, width in enumerate(widths):
            self.setColumnWidth(index, width)
        if wraps:  # to a width that, unlike the column's own, never shrinks as the table grows
            surely = self._widths[-1] + max(spare - _GAP * len(widths), 0)
            self._wrap(table.fields[-1], min(widths[-1], surely))
        if self._whole:
            self._hint_height(min(len(table), self._whole), sum(widths) > room)

    def _hint_height(self, lines: int, too_wide: bool) -> None:
        height = self.horizontalHeader().sizeHint().height() + 2
        height += sum(map(self.rowHeight, range(lines)))
        if too_wide:
            height += self.horizontalScrollBar().sizeHint().height()
        if height != self._height:
            self._height = height
            self.updateGeometry()
        if self.horizontalScrollBarPolicy() != _BAR[too_wide]:
            self.setHorizontalScrollBarPolicy(_BAR[too_wide])

    def _wrap(self, field: Field, width: int) -> None:
        room, metrics = QRect(0, 0, width - 18, 0), self.fontMetrics()
        for at in range(len(field.values)):
            needed = metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, field.text(at)[:600])
            self.setRowHeight(at, max(needed.height(), metrics.height()) + 7)

    @Slot()
    def _select_rows(self) -> None:
        if self.table is not None and self.table.rows is not None:
            selection = self.selectionModel().selection()
            spans = map(selection.at, range(selection.count()))
            picked = [self.table.rows[span.top() : span.bottom() + 1] for span in spans]
            self._session.select(np.concatenate([np.empty(0, int), *picked]))


class TableCard(QWidget):
    """A table under its title and a copy button, and over its note."""

    def __init__(self, session: Session, whole: int = 0) -> None:
        super().__init__()
        self.view = TableView(session, whole)
        self._title, self._note = ElidedLabel(role="heading"), text_label(role="small", wrap=True)
        top = row(self._title, None, copy_button(self.view))
        self.setLayout(column(top, self.view, self._note, spacing=2))

    def show_table(self, table: Table) -> None:
        self._title.setText(table.title)
        show_or_hide(self._note, table.note)
        self.view.show_table(table)


def copy_button(view: TableView) -> QWidget:
    made = tool_button("copy", "Copy table", "Copy this table")
    made.clicked.connect(lambda: pop_up_under(made, view.copy_menu()))
    return made
