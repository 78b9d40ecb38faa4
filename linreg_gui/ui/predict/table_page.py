"""Many cases at once: a file, a pasted block, or the open table's rows with a blank response."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QEvent, Qt, Slot
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication

from linreg_gui.arrays import Ints
from linreg_gui.data.dataset import Dataset
from linreg_gui.data.read import SUFFIXES, read_table, read_text
from linreg_gui.data.reading import AUTOMATIC, Reading, ReadOptions
from linreg_gui.data.write import write_table
from linreg_gui.present.scored import scored_dataset, scored_table
from linreg_gui.present.scored_notices import (
    accuracy_notice,
    interval_notice,
    row_notices,
    scale_notice,
)
from linreg_gui.present.table import Table
from linreg_gui.project.project import Source, spare
from linreg_gui.stats.new_cases import MissingColumns, read_cases, unanswered
from linreg_gui.stats.saved_model import SavedModel
from linreg_gui.stats.scoring import Scored, score
from linreg_gui.ui.controls import Banner, Offer
from linreg_gui.ui.pickers import pick_to_open, pick_to_save
from linreg_gui.ui.predict.page import Page, Subject
from linreg_gui.ui.session import Session
from linreg_gui.ui.tables import TableCard
from linreg_gui.ui.widgets import Choice, button, column, row
from linreg_gui.words import counted, quoted

_MOST_NOTICES = 3
_EXPORTS = {"CSV": [".csv"], "Excel workbook": [".xlsx"], "TSV": [".tsv"], "Parquet": [".parquet"]}


@dataclass(frozen=True)
class _Source:
    origin: Source
    read: Callable[[ReadOptions], Reading]
    options: ReadOptions = AUTOMATIC


class _Result(NamedTuple):
    reading: Reading
    scored: Scored
    table: Table
    accuracy: str
    cautions: list[str]


class TablePage(Page[_Result | None]):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Predicting")
        self.scored: Scored | None = None
        self._source: _Source | None = None  # none for the open table's blank rows
        self.open_button = button(
            "Open a file…", "Predict every row of a file", self._pick, icon="open"
        )
        self.paste_button = button(
            "Paste", "Predict a copied block, with its names", self._paste, icon="paste"
        )
        tip = "Predict the rows of the open table whose response is blank"
        self.blank_button = button("Blank responses", tip, partial(self._use, None), icon="table")
        self.sheet = Choice("Sheet", "The workbook's sheet to predict", self._pick_sheet)
        self.export_button = button(
            "Export…", "Save the table with its predictions", self._export, "primary", "save"
        )
        self.card = TableCard(session)
        self.accuracy, self.cautions, self.doubt = Banner(), Banner(), Banner()
        self._lay_out()
        self.setAcceptDrops(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        session.changed.connect(self._table_changed)

    def job(self, subject: Subject) -> Callable[[], _Result | None]:
        self.blank_button.setVisible(subject.fit is not None)
        if self._source is not None:
            return partial(_score_source, subject.saved, self._source)
        project = None if subject.fit is None else self.session.project
        return partial(_score_blanks, subject.saved, None if project is None else project.dataset)

    def present(self, result: _Result | None) -> None:
        if result is None:
            self.say(self._invitation())
            return
        self.scored, reading = result.scored, result.reading
        self.export_button.setEnabled(True)
        self.card.show_table(result.table)
        self.accuracy.say(result.accuracy)
        more = ["Each row's note gives its reasons."] * (len(result.cautions) > _MOST_NOTICES)
        self.cautions.say("\n".join(result.cautions[:_MOST_NOTICES] + more), "caution")
        self.sheet.offer(zip(reading.sheets, reading.sheets, strict=True), reading.options.sheet)
        self.sheet.setVisible(len(reading.sheets) > 1)
        self._show_doubt(reading)

    def explain(self, error: Exception) -> None:
        super().explain(error)
        if isinstance(error, MissingColumns):
            sheets = error.reading.sheets
            self.sheet.offer(zip(sheets, sheets, strict=True), error.reading.options.sheet)
            self.sheet.setVisible(len(sheets) > 1)

    def event(self, event: QEvent) -> bool:
        """Here, the keys for Paste are this page's and not the window's."""
        keys = (QEvent.Type.ShortcutOverride, QEvent.Type.KeyPress)
        if (
            isinstance(event, QKeyEvent)
            and event.type() in keys
            and event.matches(QKeySequence.StandardKey.Paste)
        ):
            event.accept()
            if event.type() == QEvent.Type.KeyPress:
                self._paste()
            return True
        return super().event(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()[:1]))

    def dropEvent(self, event: QDropEvent) -> None:
        self._open(Path(event.mimeData().urls()[0].toLocalFile()))

    def _lay_out(self) -> None:
        shown = column(self.doubt, self.accuracy, self.cautions, self.card)
        shown.setStretch(3, 1)
        self.body.setLayout(shown)
        sources = self.open_button, self.paste_button, self.blank_button, self.sheet
        layout = column(row(*sources, None, self.export_button), self.content, spacing=8)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.say("")

    def say(self, text: str, offers: Sequence[Offer] = (), failed: bool = False) -> None:
        self.scored = None
        self.export_button.setEnabled(False)
        self.sheet.hide()
        super().say(text, offers, failed)

    def _invitation(self) -> str:
        assert self.subject is not None
        names = quoted((each.name for each in self.subject.saved.predictors), 6)
        text = "Open, drop or paste a table to predict each of its rows."
        text += f" Its columns, in any order, must include {names}." * bool(names)
        return text + "\nNo row of the open table has a blank response." * bool(self.subject.fit)

    def _show_doubt(self, reading: Reading) -> None:
        """The first choice of the reader's that the table did not settle, with the other way."""
        note = next((note for note in reading.notes if note.ambiguous), None)
        offers = []
        if note is not None and note.other is not None and self._source is not None:
            other = replace(self._source, options=note.other)
            offers.append((note.other_label, partial(self._use, other)))
        self.doubt.say("" if note is None else note.text, "caution", offers)

    def _use(self, source: _Source | None) -> None:
        self._source = source
        self.say("Predicting…")
        self.refresh()

    def _pick(self) -> None:
        if (path := pick_to_open(self, "Predict a table", {"Tables": SUFFIXES})) is not None:
            self._open(path)

    def _open(self, path: Path) -> None:
        self._use(_Source(Source(path.name, path), partial(read_table, path)))

    def _paste(self) -> None:
        read = partial(read_text, QApplication.clipboard().text())
        self._use(_Source(Source("the pasted block"), read))

    def _pick_sheet(self, sheet: str) -> None:
        if self._source is not None:
            self._use(replace(self._source, options=ReadOptions(sheet=sheet)))

    def _export(self) -> None:
        if (scored := self.scored) is None or self.stale:
            self.session.tell("The predictions are still being made.")
        elif path := pick_to_save(self, "Export predictions", "predictions", _EXPORTS):
            project, source = self.session.project, self._source
            spared = [*([project.source] if project else []), *([source.origin] if source else [])]
            self.session.save(path, partial(_write, scored, path, spared))

    @Slot()
    def _forget(self) -> None:
        self._source = None
        super()._forget()

    @Slot()
    def _table_changed(self) -> None:
        """An edit that leaves the fit alone may still change the rows to be exported."""
        if self._source is None and self.subject and self.subject.fit and self.session.fit:
            self.refresh()


def _write(scored: Scored, path: Path, spared: list[Source]) -> str:
    spare(path, *spared)
    write_table(scored_dataset(scored), path)
    return f"Saved {counted(len(scored.dataset), 'row')} to {path.name}."


def _score_source(saved: SavedModel, source: _Source) -> _Result:
    return _result(saved, read_cases(saved, source.read, source.options), source.origin.name, None)


def _score_blanks(saved: SavedModel, dataset: Dataset | None) -> _Result | None:
    if dataset is None:
        return None
    cases, rows = unanswered(dataset, saved)
    return _result(saved, Reading(cases), "the open table", rows) if len(rows) else None


def _result(saved: SavedModel, reading: Reading, name: str, rows: Ints | None) -> _Result:
    scored = score(saved, reading.dataset)
    table = scored_table(scored, rows)
    title = f"{table.title}, for {counted(len(table), 'row')} of {name}"
    note = " ".join(filter(None, [table.note, interval_notice(scored), scale_notice(saved)]))
    table = replace(table, title=title, note=note)
    return _Result(reading, scored, table, accuracy_notice(scored), row_notices(scored, rows))
