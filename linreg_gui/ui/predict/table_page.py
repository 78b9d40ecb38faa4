"""Many cases at once: a file, a pasted block, or the open table's rows with a blank response."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QEvent, Qt, Slot
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent, QKeySequence

from linreg_gui.data.read.options import Note, Reading, ReadOptions
from linreg_gui.data.read.reader import SUFFIXES
from linreg_gui.data.write.guard import spare
from linreg_gui.data.write.writer import TABLE_FORMATS, write_table
from linreg_gui.formats import dialog_kinds
from linreg_gui.present.predict.batch import Batch, Predicted, predicted_batch, predicted_blanks
from linreg_gui.present.predict.new_cases import MissingColumns, lag_needs
from linreg_gui.present.predict.scored import exported_dataset
from linreg_gui.stats.prediction.scoring import Scored
from linreg_gui.ui.jobs import Lane
from linreg_gui.ui.predict.page import Page, Subject
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.banners import Banners
from linreg_gui.ui.widgets.basic import Choice, button, column, panel, row, scrolling
from linreg_gui.ui.widgets.clipboard import pasted_cells
from linreg_gui.ui.widgets.controls import Banner, Offer
from linreg_gui.ui.widgets.drops import accept_file
from linreg_gui.ui.widgets.keyboard import claim_keys
from linreg_gui.ui.widgets.pickers import pick_to_open, pick_to_save
from linreg_gui.ui.widgets.tables import TableCard
from linreg_gui.words import counted, quoted

_MAX_NOTES = 3


class TablePage(Page[Predicted | None]):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Predicting")
        self.scored: Scored | None = None
        self._pasting = Lane(session.jobs, self)
        self.batch: Batch | None = None  # none for the open table's blank rows
        self.open_button = button(
            "Open a file…", "Predict every row of a file", self._pick, icon="open"
        )
        self.paste_button = button(
            "Paste", "Predict a copied block, with its names", self._paste, icon="paste"
        )
        tip = "Predict the rows of the open table whose response is blank"
        self.blank_button = button("Blank responses", tip, partial(self._use, None), icon="table")
        tip = "Predict another sheet of the workbook that was fitted"
        self.other_button = button("Other sheet", tip, self._open_fitted)
        self.sheet = Choice("Sheet", "The workbook's sheet to predict", self._pick_sheet)
        self.sheet.setMinimumContentsLength(14)
        self.export_button = button(
            "Export…", "Save the table with its predictions", self._export, "primary", "save"
        )
        self.card = TableCard(session)
        self.accuracy, self.cautions, self.doubt = Banner(), Banner(), Banner()
        self._lay_out()
        self.setAcceptDrops(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        session.changed.connect(self._table_changed)

    def job(self, subject: Subject) -> Callable[[], Predicted | None]:
        self.blank_button.setVisible(subject.fit is not None)
        project = None if subject.fit is None else self.session.project
        fitted = project.source if project else None
        book = str(fitted.path) if fitted and fitted.path and fitted.sheets[1:] else None
        self.other_button.setVisible(bool(book) and (self.batch is None or self.batch.path != book))
        if self.batch is not None:
            return partial(predicted_batch, subject.saved, self.batch, fitted)
        return lambda: (
            predicted_blanks(subject.saved, project.dataset, subject.fit) if project else None
        )

    def present(self, result: Predicted | None) -> None:
        if result is None:
            self.say(self._invitation())
            return
        self.scored, reading = result.scored, result.reading
        self.export_button.setEnabled(True)
        self.card.show_table(result.table)
        self.accuracy.say(result.accuracy)
        self.cautions.say("\n".join(result.cautions), "caution")
        if self.batch is not None:  # the same sheet from now on, and in the report
            options = replace(self.batch.options, sheet=reading.options.sheet)
            self.batch = replace(self.batch, options=options)
        self._offer_sheets(reading)
        self._show_notes(result.notes)

    def explain(self, error: Exception) -> None:
        if self.batch is not None and self.batch.waiting:
            allow = partial(self._use, replace(self.batch, waiting=False))
            self.say(str(error), [("Read it", allow)])
            return
        super().explain(error)
        if isinstance(error, MissingColumns):
            self._offer_sheets(error.reading)

    def event(self, event: QEvent) -> bool:
        acts = {QKeySequence.StandardKey.Paste: self._paste}
        return claim_keys(event, acts) or super().event(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        accept_file(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        accept_file(event)

    def dropEvent(self, event: QDropEvent) -> None:
        if (path := accept_file(event)) is not None:
            self._open(path)

    def _lay_out(self) -> None:
        shown = column(Banners(self.doubt, self.cautions), self.accuracy, self.card)
        shown.setStretch(3, 1)
        self.body.setLayout(column(scrolling(panel(shown))))
        sources = (
            self.open_button,
            self.paste_button,
            self.blank_button,
            self.other_button,
            self.sheet,
        )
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
        names = quoted((seen.name for seen in self.subject.saved.predictors), 6)
        text = "Open, drop or paste a table to predict each of its rows."
        if names:
            text += f" Its columns, in any order, must include {names}."
        if needs := lag_needs(self.subject.saved):
            text += f"\n{needs} To go on from the last row, use Forecast."
        if self.subject.fit is not None:
            text += "\nNo row of the open table has a blank response."
        return text

    def _offer_sheets(self, reading: Reading) -> None:
        self.sheet.offer(zip(reading.sheets, reading.sheets, strict=True), reading.options.sheet)
        self.sheet.setVisible(len(reading.sheets) > 1)

    def _show_notes(self, notes: list[Note]) -> None:
        """Show what the reader decided, and offer the other way for the first that has one."""
        shown, offers = notes[:_MAX_NOTES], []
        note = next((said for said in shown if said.other), None)
        if note is not None and note.other is not None and self.batch is not None:
            # The kinds are the present model's, and the batch outlasts it.
            options = replace(note.other, kinds=(), sheet=self.batch.options.sheet)
            other = replace(self.batch, options=options)
            if other != self.batch:
                offers.append((note.other_label, partial(self._use, other)))
        text = "\n".join(said.text for said in shown)
        if len(notes) > len(shown):
            text += f" The like was decided {counted(len(notes) - len(shown), 'more time')}."
        self.doubt.say(text, "caution" if note and note.ambiguous else "note", offers)

    def _use(self, batch: Batch | None) -> None:
        if batch != self.batch and self.subject and self.subject.fit:
            self.session.mark_unsaved()
        self.batch = batch
        self.say("Predicting…")
        self.refresh()

    def _pick(self) -> None:
        if (path := pick_to_open(self, "Predict a table", {"Tables": SUFFIXES})) is not None:
            self._open(path)

    def _open(self, path: Path) -> None:
        self._use(Batch(str(path.absolute())))

    def _open_fitted(self) -> None:
        if (project := self.session.project) is not None:
            self._use(Batch(str(project.source.path)).restored())

    def _paste(self) -> None:
        self._pasting.run(
            "Reading", pasted_cells() or str, lambda text: self._use(Batch(pasted=text))
        )

    def _pick_sheet(self, sheet: str) -> None:
        if self.batch is not None:
            self._use(replace(self.batch, options=ReadOptions(sheet=sheet)))

    def _export(self) -> None:
        if (scored := self.scored) is None or self.stale:
            self.session.tell("The predictions are still being made.")
        elif path := pick_to_save(
            self, "Export predictions", "predictions", dialog_kinds(TABLE_FORMATS)
        ):
            spared = self.batch.source.files if self.batch else ()
            self.session.save(path, partial(_write, scored, path, spared))

    def _forget(self) -> None:
        self.batch = None
        super()._forget()

    @Slot()
    def _table_changed(self) -> None:
        """Refresh after an edit, which may change the rows to export though the fit stays."""
        if self.batch is None and self.subject and self.subject.fit and self.session.fit:
            self.refresh()


def _write(scored: Scored, path: Path, spared: Sequence[Path]) -> str:
    spare(*spared)
    write_table(exported_dataset(scored), path)
    return f"Saved {counted(len(scored.dataset), 'row')} to {path.name}."
