"""Opening and saving. Work that is open is replaced only once the new work has been read."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QWidget

from linreg_gui.cli.options import add_model_options, with_model
from linreg_gui.data.edits import empty_table
from linreg_gui.data.read import reader
from linreg_gui.data.read.options import AUTOMATIC, ReadOptions
from linreg_gui.data.write.writer import TABLE_FORMATS, write_table
from linreg_gui.errors import LinregError
from linreg_gui.formats import dialog_kinds
from linreg_gui.project import model_file, project_file
from linreg_gui.project.opening import open_project
from linreg_gui.project.project import Project, Source
from linreg_gui.project.project_file import View
from linreg_gui.ui import preferences
from linreg_gui.ui.jobs import Lane
from linreg_gui.ui.session import Session
from linreg_gui.ui.startup.examples import Example
from linreg_gui.ui.widgets.clipboard import pasted_cells
from linreg_gui.ui.widgets.pickers import ask, pick_to_open, pick_to_save


class _Opened(NamedTuple):
    project: Project
    view: View
    home: Path | None = None  # the project file, where Save goes
    unsaved: bool = False
    mistake: LinregError | None = None  # in the model given on the command line


class Documents(QObject):
    shown = Signal(object)  # the view of a project that has just been opened
    model_opened = Signal(object, str)  # a SavedModel, and its file's name

    def __init__(self, session: Session, window: QWidget, view: Callable[[], View]) -> None:
        super().__init__(window)
        self.home: Path | None = None
        self._session, self._window, self._view = session, window, view
        self._lane = Lane(session.jobs, self)

    @property
    def name(self) -> str:
        project = self._session.project
        return self.home.name if self.home else project.source.name if project else ""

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

    def open(
        self, path: Path, options: ReadOptions = AUTOMATIC, model: Namespace | None = None
    ) -> None:
        """A table, a project or a model. `model` has the command line's options."""
        label, suffix = f"Reading {path.name}", path.suffix.lower()
        if suffix == model_file.SUFFIX:
            self._lane.run(
                label, partial(model_file.load_model, path), partial(self._show_model, path)
            )
            return

        def work() -> _Opened:
            project, view = open_project(path, options)
            opened = _Opened(
                project, view, path.absolute() if suffix == project_file.SUFFIX else None
            )
            try:
                return (
                    opened if model is None else opened._replace(project=with_model(project, model))
                )
            except LinregError as mistake:
                return opened._replace(mistake=mistake)

        def done(opened: _Opened) -> None:
            preferences.remember(path)
            self._offer(opened)

        self._lane.run(label, work, done, partial(self._unreadable, path))

    def open_example(self, example: Example) -> None:
        parser = ArgumentParser()
        add_model_options(parser)
        model = parser.parse_args(example.args, Namespace(formula=example.formula))

        def work() -> _Opened:
            project = Project.of(reader.read_table(example.path), example.title, None, AUTOMATIC)
            return _Opened(with_model(project, model), {})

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
            self.home = None
            self._session.open(None)

        self.leave(empty)

    def leave(self, then: Callable[[], object]) -> None:
        """Go on once the open work is saved or given up; not at all if the user cancels."""
        answer: str | None = "Don't save"
        if self._session.unsaved:
            answer = ask(self._window, f"Save your changes to “{self.name}”?", "Save", "Don't save")
        if answer == "Save":
            self.save(lambda: self.leave(then))
        elif answer is not None:
            then()

    def save(self, then: Callable[[], object] | None = None, choosing: bool = False) -> None:
        project, path, view = self._session.project, None if choosing else self.home, self._view()
        path = path or self._pick("Save project", "", {"Linreg project": [project_file.SUFFIX]})
        if project is None or path is None:
            return
        history = self._session.history

        def done() -> None:
            preferences.remember(path)
            if history is self._session.history:  # and not another project by now
                self.home = path
                self._session.mark_saved(project)
            if then is not None:
                then()

        self._session.save(path, partial(project_file.save_project, project, view, path), done)

    def save_table(self) -> None:
        project, path = (
            self._session.project,
            self._pick("Save table", "", dialog_kinds(TABLE_FORMATS)),
        )
        if project is None or path is None:
            return
        question = (
            f"“{path.name}” holds more than this table, such as other sheets, titles, formulas or "
            "notes. Saving over it loses them."
        )
        if project.source.holds_more and project.source.is_at(path):
            answer = ask(self._window, question, "Choose another name", "Overwrite")
            if answer != "Overwrite":
                if answer is not None:
                    self.save_table()
                return
        self._session.save(path, partial(write_table, project.dataset, path))

    def save_model(self) -> None:
        fit, project = self._session.fit, self._session.project
        path = self._pick("Save model", " model", {"Linreg model": [model_file.SUFFIX]})
        if fit is not None and project is not None and path is not None:
            self._session.save(path, partial(model_file.save_model, fit, path, project.computed))

    def _pick(self, title: str, ending: str, kinds: dict[str, list[str]]) -> Path | None:
        return pick_to_save(self._window, title, Path(self.name).stem + ending, kinds)

    def _offer(self, opened: _Opened) -> None:
        def show() -> None:
            self.home = opened.home
            self._session.open(opened.project, opened.unsaved)
            self.shown.emit(opened.view)
            if opened.mistake is not None:
                self._session.fail(opened.mistake)

        self.leave(show)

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
