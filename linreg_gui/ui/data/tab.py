"""The Data tab: the grid and the views for exploring, under one row of tools."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, Slot
from PySide6.QtWidgets import QStackedLayout, QWidget

from linreg_gui.present.format import count
from linreg_gui.ui.commands import Command
from linreg_gui.ui.data import actions
from linreg_gui.ui.data.correlations_page import CorrelationsPage
from linreg_gui.ui.data.menus import column_menu, menu_of, results_menu
from linreg_gui.ui.data.model import Sort
from linreg_gui.ui.data.reshape_commands import reshape_commands, weights_command
from linreg_gui.ui.data.rows_page import RowsPage
from linreg_gui.ui.data.scatter_page import ScatterPage
from linreg_gui.ui.data.summary_page import SummaryPage
from linreg_gui.ui.data.viewer import Showing
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import (
    Act,
    Choice,
    column,
    keep_room,
    panel,
    pop_up_under,
    row,
    tool_button,
)
from linreg_gui.ui.widgets.controls import ElidedLabel
from linreg_gui.ui.widgets.segments import Segments

_ROWS = ("Rows", "The table itself, to sort, edit and filter")
_VIEWS = (
    ("Summary", "Each column's count, missing values, spread and shape", SummaryPage),
    ("Correlations", "How the columns of numbers go together", CorrelationsPage),
    ("Scatter plots", "The response against each column that might explain it", ScatterPage),
)


class DataTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self.rows = session, RowsPage(session)
        self._pages: dict[int, QWidget] = {0: self.rows}
        self._views = Segments([_ROWS, *(view[:2] for view in _VIEWS)], self._show_view)
        tip = "Which rows the grid shows. The fit stays as it is"
        self._showing = Choice("Rows to show", tip, self.rows.viewer.show_only)
        self._showing.setMinimumContentsLength(10)
        self._showing.offer(((showing.value, showing) for showing in Showing), Showing.ALL)
        self._size = ElidedLabel(role="small")
        self._more = tool_button("more", "More", "Rows, columns and the file", self._open_more)
        self._tools = panel(row(self._size, self._showing, *self._buttons(), self._more, spacing=4))
        self._stack = QStackedLayout()
        top = row(self._views, None, self._tools, margins=(6, 4, 8, 4))
        self.setLayout(column(top, self._stack, spacing=0))
        self._stack.addWidget(self.rows)  # only now, or it would show as a window of its own
        keep_room(self._tools)
        self.rows.viewer.shown.connect(self._show_size)
        self.rows.grid.menu_wanted.connect(self._open_context)
        self.rows.grid.headings.menu_wanted.connect(self._open_column)

    def commands(self) -> list[Command]:
        """List the tab's menu entries. Those of the Data menu bring their view to the front."""
        rows = self.rows
        listed = [*actions.cell_commands(rows), *actions.table_commands(rows)]
        listed += [*reshape_commands(rows.editor), *actions.row_commands(rows)]
        commands = [replace(entry, run=partial(self._in_view, 0, entry.run)) for entry in listed]
        commands.append(weights_command(rows.editor))
        for index, (text, tip, _) in enumerate(_VIEWS, 1):
            show, is_open = partial(self._in_view, index), lambda: self._session.project is not None
            commands.append(Command("Data", text, tip, show, enabled=is_open, section=5))
        return commands

    def view_state(self) -> dict[str, Any]:
        sort = self.rows.grid.cells.sorting
        return {"view": self._views.index} | (sort._asdict() if sort else {})

    def restore_view(self, view: dict[str, Any]) -> None:
        index, name = view.get("view"), view.get("name")
        self._show_view(index if type(index) is int and 0 <= index <= len(_VIEWS) else 0)
        if isinstance(name, str):
            self.rows.viewer.sort_by(Sort(name, view.get("descending") is True))

    def _buttons(self) -> list[QWidget]:
        rows = self.rows
        find, compute = lambda: rows.find_bar.open(), lambda: rows.compute_bar.open()
        self._results = tool_button(
            "plus", "Add results", "Add the fit's results as columns", self._open_results
        )
        return [
            tool_button("search", "Find", "Find a value", find),
            tool_button("filter", "Filter", "Fit only some of the rows", rows.filter_bar.open),
            tool_button("function", "Computed column", "Add a computed column", compute),
            self._results,
        ]

    def _in_view(self, index: int, act: Act | None = None) -> None:
        self._session.tab_wanted.emit("Data")
        self._show_view(index)
        if act is not None:
            act()

    def _show_view(self, index: int) -> None:
        if index not in self._pages:
            self._pages[index] = _VIEWS[index - 1][2](self._session)
            self._stack.addWidget(self._pages[index])
        self._views.show_index(index)
        self._stack.setCurrentWidget(self._pages[index])
        self._tools.setVisible(index == 0)

    @Slot()
    def _show_size(self) -> None:
        cells = self.rows.grid.cells
        total = len(cells.dataset)
        some = f"{count(cells.lines)} of " if cells.lines != total else ""
        self._size.setText(f"{some}{count(total)} × {count(len(cells.dataset.columns))}")
        self._size.setToolTip("Rows × columns")
        self._showing.show_value(self.rows.viewer.showing)

    def _open_more(self) -> None:
        reshapes = reshape_commands(self.rows.editor)
        groups = actions.table_commands(self.rows), reshapes, actions.row_commands(self.rows)
        pop_up_under(self._more, menu_of(self.rows, *groups))

    def _open_results(self) -> None:
        pop_up_under(self._results, results_menu(self.rows))

    @Slot(QPoint)
    def _open_context(self, point: QPoint) -> None:
        actions.context_menu(self.rows).popup(point)

    @Slot(int, QPoint)
    def _open_column(self, at: int, point: QPoint) -> None:
        column_menu(self.rows, at).popup(point)
