"""Opening and closing. Work that is open is replaced only once the new work has been read."""

from argparse import Namespace
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QWidget

from linreg_gui.cli.applying import with_model
from linreg_gui.cli.options import add_model_options
from linreg_gui.cli.parser import Parser
from linreg_gui.data.edits import empty_table
from linreg_gui.data.read import reader
from linreg_gui.data.read.options import AUTOMATIC, ReadOptions
from linreg_gui.data.write.guard import stamp_of
from linreg_gui.errors import LinregError
from linreg_gui.project.files import model_file, project_file
from linreg_gui.project.files.opening import open_project
from linreg_gui.project.files.project_file import View
from linreg_gui.project.files.recovery import Home
from linreg_gui.project.project import Project, Source
from linreg_gui.ui import preferences
from linreg_gui.ui.jobs import Lane
from linreg_gui.ui.session import Session
from linreg_gui.ui.startup.examples import Example
from linreg_gui.ui.widgets.clipboard import pasted_cells
from linreg_gui.ui.widgets.pickers import pick_folder, pick_to_open
from linreg_gui.ui.window.saving import Saver


class _Opened(NamedTuple):
    project: Project
    view: View
    home: Home | None = None
    unsaved: bool = False
    mistake: LinregError | None = None  # in the model given on the command line


class Documents(QObject):
    shown = Signal(object)  # the view of a project that has just been opened
    model_opened = Signal(object, str)  # a SavedModel, and its file's name

    def __init__(self, session: Session, window: QWidget, saver: Saver) -> None:
        super().__init__(window)
        self._session, self._window, self._saver = session, window, saver
        self._lane = Lane(session.jobs, self)

    def browse(self) -> None:
        kinds = {
            "Tables, projects and models": [
                *reader.SUFFIXES,
                project_file.SUFFIX,
                model_file.SUFFIX,
            ]
        }
        if (path := pick_to_open(self._window, "Open", kinds)) is not None:
            self.open(path)

    def browse_folders(self) -> None:
        if (path := pick_folder(self._window, "Open a folder of Parquet files")) is not None:
            self.open(path)

    def open(
        self, path: Path, options: ReadOptions = AUTOMATIC, model: Namespace | None = None
    ) -> None:
        """Open a table, a project or a model. `model` has the command line's options."""
        label, suffix = f"Reading {path.name}", path.suffix.lower()
        if suffix == model_file.SUFFIX:
            self._lane.run(
                label, partial(model_file.load_model, path), partial(self._show_model, path)
            )
            return

        def work() -> _Opened:
            home = Home(path.absolute(), stamp_of(path)) if suffix == project_file.SUFFIX else None
            project, view = open_project(path, options)
            opened = _Opened(project, view, home)
            try:
                return (
                    opened
                    if model is None
                    else opened._replace(project=with_model(project, model, several=True))
                )
            except LinregError as mistake:
                return opened._replace(mistake=mistake)

        def done(opened: _Opened) -> None:
            preferences.remember(path)
            self._offer(opened)

        self._lane.run(label, work, done, partial(self._unreadable, path))

    def open_example(self, example: Example) -> None:
        parser = Parser()
        add_model_options(parser)
        model = parser.parse_args(example.args, Namespace(formula=example.formula))

        def work() -> _Opened:
            project = Project.of(reader.read_table(example.path), example.title, None, AUTOMATIC)
            return _Opened(with_model(project, model, several=True), {})

        self._lane.run("Reading", work, self._offer)

    def paste(self) -> None:
        content = QApplication.clipboard().mimeData()
        if content is not None and content.hasUrls() and content.urls()[0].isLocalFile():
            self.open(Path(content.urls()[0].toLocalFile()))
        elif QApplication.clipboard().text().strip() and (cells := pasted_cells()):
            self._lane.run("Reading", cells, self.open_text)
        else:
            self._session.fail(LinregError("There is nothing to paste. Copy some cells first."))

    def open_text(self, text: str) -> None:
        def work() -> _Opened:
            project = Project.of(reader.read_text(text), "Pasted table", None, AUTOMATIC)
            project = replace(project, source=replace(project.source, pasted=text))
            return _Opened(project, {}, unsaved=True)

        self._lane.run("Reading", work, self._offer)

    def new_table(self) -> None:
        self._offer(_Opened(Project(empty_table(rows=1, columns=2), Source("New table")), {}))

    def close(self) -> None:
        def empty() -> None:
            self._saver.move_to(None)
            self._session.open(None)

        self._saver.leave(empty)

    def _offer(self, opened: _Opened) -> None:
        def show() -> None:
            self._saver.move_to(opened.home)
            self._session.open(opened.project, opened.unsaved)
            self.shown.emit(opened.view)
            if opened.mistake is not None:
                self._session.fail(opened.mistake)

        self._saver.leave(show)

    def _show_model(self, path: Path, saved: object) -> None:
        preferences.remember(path)
        self.model_opened.emit(saved, path.name)

    def _unreadable(self, path: Path, error: Exception) -> None:
        def read_otherwise() -> None:
            from linreg_gui.ui.data.import_dialog import choose_reading

            if (options := choose_reading(self._session, self._window, path)) is not None:
                self.open(path, options)

        adjustable = path.is_file() and path.suffix.lower() in reader.TEXT_SUFFIXES
        self._session.fail(error, [("Read it another way…", read_otherwise)] if adjustable else [])
