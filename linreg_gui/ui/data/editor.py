"""Turns gestures in the grid into edits of the project."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice, repeat

import numpy as np
import pyarrow.compute as pc
from PySide6.QtCore import QObject, Signal, Slot

from linreg_gui.arrays import Bools, Ints
from linreg_gui.data.dataset import Dataset, Kind
from linreg_gui.data.entry import split_block
from linreg_gui.data.read.options import AUTOMATIC
from linreg_gui.data.read.types import decimal_marks
from linreg_gui.data.write.writer import range_text
from linreg_gui.errors import LinregError
from linreg_gui.export.table_text import range_html
from linreg_gui.project.editing import edits
from linreg_gui.project.editing.losses import losses
from linreg_gui.project.editing.reread import reread
from linreg_gui.project.project import Project
from linreg_gui.project.results import add_results
from linreg_gui.ui.commands import Keys
from linreg_gui.ui.data.grid import Grid, spans_of
from linreg_gui.ui.jobs import Lane
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets import clipboard
from linreg_gui.ui.widgets.basic import Act
from linreg_gui.words import counted

Change = Callable[[Project], Project]


class Editor(QObject):
    lost = Signal(str)  # what of the model, filter or exclusions an edit has taken with it

    def __init__(self, session: Session, grid: Grid) -> None:
        super().__init__(grid)
        self.session, self.grid, self._cells = session, grid, grid.cells
        self._lane = Lane(session.jobs, self)
        grid.cells.entered.connect(self._enter)
        grid.key_used.connect(self._use_key)
        grid.headings.renamed.connect(self._rename)
        session.warned.connect(self._drop_pending)
        session.told.connect(self._drop_pending)

    def apply(self, label: str, change: Change, done: Act | None = None) -> None:
        self.grid.finish_editing()
        self.session.edit_in_worker(label, change, done)

    def apply_reporting(self, label: str, change: Change, done: Act | None = None) -> None:
        """Make an edit, and tell whatever it has cost the user beyond what was asked for."""
        found: list[str] = []

        def reporting(project: Project) -> Project:
            changed = change(project)
            found[:] = losses(project, changed)
            return changed

        def finish() -> None:
            self.lost.emit(" ".join(found))
            if done is not None:
                done()

        self.apply(label, reporting, finish)

    def copy(self, header: bool = False, then: Act | None = None) -> None:
        dataset, rows, names = self._cells.dataset, self._selected_rows(), self.marked_names()
        mark = clipboard.decimal_mark()

        def work() -> tuple[Act, int]:
            chosen = rows()
            clipboard.require_room(len(chosen) * len(names), "Save table as")
            write = partial(range_text, dataset, chosen, names, header=header)
            own, html = write().encode(), ""
            text = own if mark == "." else write(decimal=mark).encode()
            if len(chosen) * len(names) <= clipboard.MAX_AS_TABLE:
                html = range_html([dataset[name] for name in names], chosen, header=header)
            return partial(clipboard.copy_cells, text, own, html), len(chosen)

        def done(copied: tuple[Act, int]) -> None:
            copied[0]()
            self.session.tell(
                f"Copied {counted(copied[1], 'row')} of {counted(len(names), 'column')}."
            )
            if then is not None and dataset is self._cells.dataset:
                then()

        if names and self.session.selected_count and len(self.session.selection) == len(dataset):
            self._lane.run("Copying", work, done)

    def cut(self) -> None:
        self.copy(then=self._clearing("cut cells"))

    def clear(self) -> None:
        if self.marked_names() and self.session.selected_count:
            self._clearing("clear cells")()

    def paste(self) -> None:
        """Paste from the selection's first cell on. A single value fills the selection."""
        if (pasted := clipboard.pasted_cells()) is None:
            self.session.tell("The clipboard holds no text.")
            return
        cells, spans, selected = self._cells, spans_of(self.grid), self._selected_rows()
        line, at = min((span[:2] for span in spans), default=self.grid.place)
        marked = self.grid.marked_columns() if spans and self.session.selected_count else []
        order, first, below = cells.order, cells.row_at(line), line >= cells.lines

        def change(project: Project) -> Project:
            text = pasted()
            head = list(islice(split_block(text), 2))
            if len(head) == len(head[0]) == 1 and marked:
                return _filled(project, selected(), marked, head[0][0])
            if len(head) > 1 and (line, at) == (0, 0) and _is_empty(project):
                source = replace(project.source, pasted=text)
                return reread(replace(project, source=source, steps=()), AUTOMATIC)
            rows = (
                first + np.arange(max(map(text.count, "\n\r")) + 1)
                if order is None or below
                else order[line:]
            )
            return edits.paste(project, rows, at, split_block(text))

        self._apply_to_rows("paste", change)

    def insert_rows(self, below: bool = False) -> None:
        row = min(self._cells.row_at(self.grid.place[0]) + below, len(self._cells.dataset))
        self._apply_to_rows("insert row", lambda project: edits.insert_rows(project, row))

    def delete_rows(self) -> None:
        rows, before = self._selected_rows(), len(self._cells.dataset)

        def done() -> None:
            gone = before - len(self.session.selection)
            self.session.tell(f"Deleted {counted(gone, 'row')}. Undo brings them back.")

        self._apply_to_rows("delete rows", lambda project: edits.delete_rows(project, rows()), done)

    def add_column(self, at: int | None = None) -> None:
        """Add an empty column, and ask for its name."""
        place = len(self._cells.dataset.columns) if at is None else at

        def done() -> None:
            self.grid.go_to(max(self.grid.rowAt(0), 0), place, select=False)
            self.grid.headings.start_naming(place)

        self.apply("add column", partial(edits.add_empty_column, at=at), done)

    def delete_columns(self, names: Sequence[str]) -> None:
        self.apply_reporting("delete columns", partial(edits.delete_columns, names=names))

    def add_results(self, keys: Sequence[str]) -> None:
        fits = self.session.fits
        self.apply(
            "add the fit's results",
            lambda project: add_results(project, fits.fit(project), keys),
            self.show_last_column,
        )

    def show_last_column(self) -> None:
        last = len(self._cells.dataset.columns) - 1
        self.grid.go_to(max(self.grid.rowAt(0), 0), last, select=False)

    def marked_names(self) -> list[str]:
        return [self._cells.dataset.names[at] for at in self.grid.marked_columns()]

    def _selected_rows(self) -> Callable[[], Ints]:
        """Return a job that lists the selected rows which the grid shows, in its order."""
        return partial(_in_order, self.session.selection, self._cells.order)

    def _clearing(self, label: str) -> Act:
        rows, names = self._selected_rows(), self.marked_names()
        return partial(
            self._apply_to_rows, label, lambda project: edits.clear_cells(project, rows(), names)
        )

    def _apply_to_rows(self, label: str, change: Change, done: Act | None = None) -> None:
        """Make an edit by row numbers, unless rows have come or gone since the user saw them."""
        lengths = range(len(self._cells.dataset), self._cells.expected_rows + 1)
        doubts: list[str] = []

        def checked(project: Project) -> Project:
            if len(project.dataset) not in lengths:
                raise LinregError("Rows came or went meanwhile, so that was not done. Try again.")
            changed = change(project)
            doubts[:] = islice(_new_doubts(project.dataset, changed.dataset), 1)
            return changed

        def finish() -> None:
            if done is not None:
                done()
            for doubt in doubts:
                self.session.tell(f"{doubt} {decimal_marks.ADVICE}")

        self.session.edit_in_worker(label, checked, finish)

    @Slot(int, int, str)
    def _enter(self, line: int, at: int, text: str) -> None:
        cells, row = self._cells, self._cells.row_at(line)

        def done() -> None:
            if cells.pending.get((row, at)) == text:
                del cells.pending[row, at]
            self.grid.redraw()

        cells.pending[row, at] = text
        cells.reshape()
        self._apply_to_rows(
            "edit cell",
            lambda project: edits.set_cells(project, np.array([row]), at, [[text]]),
            done,
        )

    def _drop_pending(self, *_: object) -> None:
        """Forget typed cells on any news, which is all that a failed or cancelled edit sends."""
        if self._cells.pending:
            self._cells.pending.clear()
            self.grid.redraw()

    @Slot(object)
    def _use_key(self, key: Keys) -> None:
        {Keys.Copy: self.copy, Keys.Cut: self.cut, Keys.Paste: self.paste}.get(key, self.clear)()

    @Slot(str, str)
    def _rename(self, old: str, new: str) -> None:
        self.apply_reporting("rename column", partial(edits.rename_column, old=old, new=new))


def _is_empty(project: Project) -> bool:
    blank = (
        edits.is_unnamed(column) and edits.is_blank(column) for column in project.dataset.columns
    )
    return project.source.path is None and all(blank)


def _new_doubts(old: Dataset, new: Dataset) -> Iterator[str]:
    """Say why numbers that were just entered could not be read."""
    for column in new.columns:
        before = old[column.name].unread if column.name in old else None
        if column.kind is Kind.NUMBER and column.unread and column.unread is not before:
            texts = column.unread.texts
            fresh = texts.filter(pc.invert(pc.is_in(texts, before.texts))) if before else texts
            yield from filter(None, map(decimal_marks.doubt, fresh[:20].to_pylist()))


def _filled(project: Project, rows: Ints, columns: Sequence[int], text: str) -> Project:
    for run in np.split(columns, np.flatnonzero(np.diff(columns) > 1) + 1):
        project = edits.set_cells(project, rows, int(run[0]), repeat([text] * len(run), len(rows)))
    return project


def _in_order(selection: Bools, order: Ints | None) -> Ints:
    return np.flatnonzero(selection) if order is None else order[selection[order]]
