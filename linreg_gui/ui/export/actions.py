"""The commands that export a fit: reports, scripts and the spreadsheet formula."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial
from pathlib import Path

import msgspec
from PySide6.QtCore import QObject, Signal, Slot
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QWidget

from linreg_gui import progress
from linreg_gui.export.report.answers import Asked
from linreg_gui.formats import dialog_kinds
from linreg_gui.project.by_group import is_split
from linreg_gui.project.project import Project
from linreg_gui.stats.result import Fit
from linreg_gui.ui.commands import Command
from linreg_gui.ui.jobs import Lane
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.clipboard import decimal_mark
from linreg_gui.ui.widgets.pickers import Kinds, pick_to_save

_SECTION = 3
Save = Callable[[Project, Fit, Path], str | None]  # as `Session.save` takes it


def commands(
    session: Session,
    parent: QWidget,
    typed: Callable[[], object],
    name: Callable[[], str],
) -> list[Command]:
    """List the export commands.

    `typed` gives the state of the Predict tab, whose answers a report includes.
    `name` gives that of the project's file, or else of its table.
    """
    exporter = _Exporter(session, parent, name)
    command = partial(Command, enabled=lambda: session.fit is not None, section=_SECTION)

    def scripting(ending: str) -> None:
        from linreg_gui.export.scripts.save import SCRIPT_FORMATS

        exporter.save("analysis", dialog_kinds(SCRIPT_FORMATS, ending), _script)

    def reporting(what: str, ending: str) -> None:
        from linreg_gui.ui.export.saving import REPORT_FORMATS

        save = partial(exporter.report, typed(), name())
        exporter.save(what, dialog_kinds(REPORT_FORMATS, ending), save)

    def choosing() -> None:
        from linreg_gui.ui.export.report_dialog import ReportDialog

        asked = msgspec.convert(typed(), Asked)
        ReportDialog(parent, session, asked, partial(reporting, "report", ".pdf")).open()

    return [
        command(
            "File",
            "Save report…",
            "Save the finding, tables, plots and checks as a PDF, Word document or web page.",
            partial(reporting, "report", ".pdf"),
            keys="Ctrl+P",
        ),
        command(
            "File",
            "Report options…",
            "Choose the report's length, sections, title and subject, or copy its paragraph.",
            choosing,
            keys="Ctrl+Shift+P",
        ),
        command(
            "File",
            "Export results to Excel…",
            "Save every result at full precision in one workbook, with a sheet that predicts.",
            partial(reporting, "results", ".xlsx"),
        ),
        command(
            "File",
            "Export R script…",
            "Save an R script that repeats this analysis.",
            partial(scripting, ".R"),
        ),
        command(
            "File",
            "Export Python script…",
            "Save a Python script that repeats this analysis.",
            partial(scripting, ".py"),
        ),
        command(
            "Model",
            "Copy as spreadsheet formula",
            "Copy the prediction as a formula, to paste beside the table in Excel or LibreOffice.",
            exporter.copy_formula,
        ),
    ]


class _Exporter(QObject):
    _wanted = Signal(object, object)

    def __init__(self, session: Session, parent: QWidget, name: Callable[[], str]) -> None:
        super().__init__(parent)
        self._session, self._window, self._name = session, parent, name
        self._copying = Lane(session.jobs, self)
        self._wanted.connect(self._draw)

    def save(self, what: str, kinds: Kinds, save: Save) -> None:
        project, fit = self._session.project, self._session.fit
        if project is None or fit is None:
            return
        stem = f"{Path(self._name()).stem} {what}"
        if (path := pick_to_save(self._window, f"Save the {what}", stem, kinds)) is None:
            return
        self._session.save(path, partial(save, project, fit, path))

    def report(self, typed: object, name: str, project: Project, fit: Fit, path: Path) -> None:
        from linreg_gui.ui.export.saving import save_report

        asked = msgspec.convert(typed, Asked)
        save_report(project, fit, path, asked, self._session.fits.fit, self._on_gui_thread, name)

    def copy_formula(self) -> None:
        def done(found: tuple[str, str]) -> None:
            QGuiApplication.clipboard().setText(found[0])
            self._session.tell(found[1])

        if (fit := self._session.fit) is not None:
            self._copying.run("Writing the formula", partial(_formula, fit, decimal_mark()), done)

    def _on_gui_thread(self, draw: Callable[[], QImage]) -> QImage:
        """Draw on the GUI thread. The wait can be cancelled, as a closing window waits for us."""
        answer: Future[QImage] = Future()
        self._wanted.emit(draw, answer)
        while not wait([answer], timeout=0.05).done:
            progress.check()
        return answer.result()

    @Slot(object, object)
    def _draw(self, draw: Callable[[], QImage], answer: Future[QImage]) -> None:
        try:
            answer.set_result(draw())
        except Exception as error:
            answer.set_exception(error)


def _script(project: Project, fit: Fit, path: Path) -> str:
    from linreg_gui.export.scripts.save import save_script

    table = save_script(project, fit, path)
    news = f"Saved {path.name}{'' if table is None else f', and its table as {table.name}'}."
    return f"{news} It repeats the present fit, and not each one." if is_split(project) else news


def _formula(fit: Fit, decimal: str) -> tuple[str, str]:
    from linreg_gui.export.excel import spreadsheet
    from linreg_gui.words import few

    cells = spreadsheet.table_cells(fit)
    inputs = few([f"{name} from {cell}" for name, cell in cells.items()]) or "no cell"
    news = f"Copied the formula for {spreadsheet.predicted(fit)}. It reads {inputs}."
    return spreadsheet.formula(fit, cells, decimal), f"{news} Paste it in row 2."
