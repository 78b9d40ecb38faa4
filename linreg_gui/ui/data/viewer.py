"""Keeps the grid in step with the session: its table, order, marks and selection."""

from collections.abc import Hashable
from enum import Enum
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal, Slot

from linreg_gui import progress
from linreg_gui.arrays import Bools, Ints
from linreg_gui.data.dataset import Dataset
from linreg_gui.data.find import find_next
from linreg_gui.present.data.cells import Marks, arranged, marks_of
from linreg_gui.project.project import Project
from linreg_gui.ui.data.grid import Grid
from linreg_gui.ui.data.model import NO_MARKS, Sort
from linreg_gui.ui.jobs import Lane
from linreg_gui.ui.session import Session


class Showing(Enum):
    ALL = "All rows"
    SELECTED = "Selected rows"
    USED = "Rows in use"
    LEFT_OUT = "Rows left out"


class _Survey(NamedTuple):
    marks: Marks
    order: Ints | None
    missing: dict[int, int]


class Viewer(QObject):
    """Sorts, searches and marks the grid's rows, but only while the grid is in view."""

    shown = Signal()  # what the grid shows has changed

    def __init__(self, session: Session, grid: Grid) -> None:
        super().__init__(grid)
        self._session, self._grid, self._cells = session, grid, grid.cells
        self.showing = Showing.ALL
        self._chosen: Bools = np.zeros(0, bool)  # stays put while the user clicks among its rows
        self._choices = 0
        self._marked: Hashable = None  # what the marks, and the order, were found for
        self._ordered: Hashable = None
        self._seen: Bools | None = None  # the selection that the grid has been scrolled to
        self._unsorted: Sort | None = None  # the sort before the last click on a heading
        self._lane, self._seeking = Lane(session.jobs, self), Lane(session.jobs, self)
        session.opened.connect(self._forget)
        session.changed.connect(self.refresh)
        session.selected.connect(self._follow_selection)

    def sort_by(self, sort: Sort | None) -> None:
        self._unsorted, self._cells.sorting = self._cells.sorting, sort
        self._ordered = None
        self.refresh()

    def cycle_sort(self, at: int) -> None:
        """Sort upwards, then downwards, then as in the file."""
        name = self._cells.dataset.names[at]
        following = {Sort(name, False): Sort(name, True), Sort(name, True): None}
        now = self._cells.sorting
        self.sort_by(following.get(now, Sort(name, False)) if now else Sort(name, False))

    def take_back_sort(self) -> None:
        self.sort_by(self._unsorted)

    def show_only(self, showing: Showing) -> None:
        self.showing, self._chosen = showing, self._session.selection
        self._choices += 1
        self.refresh()

    def find(self, text: str, backwards: bool = False) -> None:
        dataset, order, (line, at) = self._cells.dataset, self._cells.order, self._grid.place
        started = self._grid.currentIndex().isValid() and line < self._cells.lines
        after = (line, min(at, len(dataset.columns) - 1)) if started else None

        def done(found: tuple[int, int] | None) -> None:
            if found is None:
                self._session.tell(f"No cell contains “{text}”.")
            elif dataset is self._cells.dataset and order is self._cells.order:
                self._grid.go_to(*found)
                row, name = self._cells.row_at(found[0]), dataset.names[found[1]]
                self._session.tell(f"Found in row {row + 1} of “{name}”.")

        self._seeking.run(
            "Searching", lambda: find_next(dataset, text, after, order, backwards), done
        )

    def reveal(self, rows: Ints, name: str | None) -> None:
        """Select some rows, and put the cursor in a column."""
        if self.showing is not Showing.ALL:
            self.show_only(Showing.ALL)
        if name in self._cells.dataset:
            at = self._cells.dataset.names.index(name)
            self._grid.go_to(max(self._grid.rowAt(0), 0), at, select=False)
        if len(rows):
            self._session.select(rows)
        self._grid.setFocus()

    @Slot()
    def refresh(self) -> None:
        self._lane.cancel()
        project, cells = self._session.project, self._cells
        if project is None or not self._grid.isVisible():
            return
        dataset, before = project.dataset, len(cells.dataset)
        if cells.sorting and cells.sorting.name not in dataset:
            cells.sorting = None
        if self.showing is Showing.SELECTED and len(self._chosen) != len(dataset):
            self.showing = Showing.ALL
        key = self._order_key(project)
        if len(dataset) != before and not cells.pending:
            cells.marks = NO_MARKS
        if cells.sorting is None and self.showing is Showing.ALL:
            self._show(project, None, key)
        elif cells.pending and cells.order is not None and self._ordered and len(dataset) >= before:
            # As in a spreadsheet, rows do not jump about under the hands of someone typing.
            added = np.arange(before, len(dataset))
            self._show(project, np.append(cells.order, added) if len(added) else cells.order, key)
        elif len(dataset) == before:
            self._show(project, cells.order, self._ordered)
        self._survey(project, key)

    def _order_key(self, project: Project) -> Hashable:
        sort, by_marks = self._cells.sorting, self.showing in (Showing.USED, Showing.LEFT_OUT)
        token = sort and (project.dataset[sort.name].token, sort.descending)
        return token, self._choices, len(project.dataset), project.key if by_marks else None

    def _survey(self, project: Project, key: Hashable) -> None:
        cells, showing, chosen = self._cells, self.showing, self._chosen
        dataset, sort, order = project.dataset, cells.sorting, cells.order
        reorder = key != self._ordered
        marked = project.key, len(dataset)
        known = cells.marks if marked == self._marked and cells.marks is not NO_MARKS else None

        def work() -> _Survey:
            marks, missing = known or marks_of(project), {}
            for column in dataset.columns:
                progress.check()
                missing[column.token] = column.gap_count
            if not reorder:
                return _Survey(marks, order, missing)
            shown = None if showing is Showing.ALL else chosen
            if showing in (Showing.USED, Showing.LEFT_OUT):
                shown = (marks.codes == 0) == (showing is Showing.USED)
            by, descending = (dataset[sort.name], sort.descending) if sort else (None, False)
            return _Survey(marks, arranged(by, descending, shown), missing)

        def done(survey: _Survey) -> None:
            counted = survey.missing.keys() != cells.missing.keys() and any(survey.missing.values())
            cells.marks, cells.missing, self._marked = survey.marks, survey.missing, marked
            self._show(project, survey.order, key, counted)

        self._lane.run("Sorting" if reorder and sort else "", work, done, self._failed)

    def _failed(self, error: Exception) -> None:
        self._session.fail(error)
        if self._cells.sorting is not None:
            self.sort_by(None)

    def _show(
        self, project: Project, order: Ints | None, key: Hashable, measure: bool = False
    ) -> None:
        grid, cells, dataset = self._grid, self._cells, project.dataset
        typing = bool(cells.pending) and (order is None) == (cells.order is None)
        moved = (order is not cells.order or len(dataset) != len(cells.dataset)) and not typing
        recast = dataset.names != cells.dataset.names and not typing
        if moved or recast:
            grid.finish_editing()
            grid.unmark()
        measure = measure or dataset is not cells.dataset or order is not cells.order
        had_cursor, place = grid.currentIndex().isValid(), grid.place
        cells.computed, cells.spare = dict(project.computed), self.showing is Showing.ALL
        cells.show(dataset, order)
        self._ordered = key
        if measure:
            grid.measure()
        if had_cursor and not grid.currentIndex().isValid():
            grid.put_cursor(*place)
        grid.redraw()
        self.shown.emit()
        if self._seen is not self._session.selection and key == self._order_key(project):
            self._scroll_to_selection()

    @Slot()
    def _follow_selection(self) -> None:
        if self._grid.selecting:
            self._seen = self._session.selection
            self._seeking.cancel()
            return
        self._grid.unmark()
        if self.showing is Showing.SELECTED:
            self.show_only(Showing.SELECTED if self._session.selected_count else Showing.ALL)
        elif self._grid.isVisible() and not self._lane.busy:
            self._scroll_to_selection()

    def _scroll_to_selection(self) -> None:
        selection = self._seen = self._session.selection
        order = self._cells.order
        if len(selection) != len(self._cells.dataset) or not selection.any():
            return

        def first_line() -> int | None:
            lines = selection if order is None else selection[order]
            return int(lines.argmax()) if lines.any() else None

        def done(line: int | None) -> None:
            if line is not None and order is self._cells.order:
                self._grid.go_to(line, self._grid.place[1], select=False)

        if order is None:
            done(first_line())
        else:
            self._seeking.run("", first_line, done)

    @Slot()
    def _forget(self) -> None:
        cells = self._cells
        self._seeking.cancel()
        self.showing, self._marked, self._ordered = Showing.ALL, None, None
        cells.sorting, cells.marks, cells.spare = None, NO_MARKS, False
        cells.pending.clear()
        cells.show(Dataset(()), None)
        self._grid.forget()
