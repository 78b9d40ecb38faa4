"""Saving the project, its table and its model, without losing what is typed or what is on disk."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QWidget

from linreg_gui.data.read.options import AUTOMATIC
from linreg_gui.data.write.guard import ChangedOnDisk, Guard, Stamp, is_among, same_file
from linreg_gui.data.write.writer import TABLE_FORMATS, write_table
from linreg_gui.formats import dialog_kinds
from linreg_gui.project.editing.reread import as_saved
from linreg_gui.project.files import model_file, project_file
from linreg_gui.project.files.project_file import View
from linreg_gui.project.files.recovery import Home
from linreg_gui.project.project import Project
from linreg_gui.ui import preferences
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import Act
from linreg_gui.ui.widgets.expression_edit import ExpressionEdit
from linreg_gui.ui.widgets.pickers import Kinds, ask, pick_to_save


class Saver(QObject):
    def __init__(self, session: Session, window: QWidget, view: Callable[[], View]) -> None:
        super().__init__(window)
        self.path: Path | None = None  # of the project's file, where Save goes
        self._session, self._window, self._view = session, window, view
        self._stamps: dict[Path, Stamp] = {}
        self._leaving: Act | None = None

    @property
    def name(self) -> str:
        project = self._session.project
        return self.path.name if self.path else project.source.name if project else ""

    @property
    def home(self) -> Home | None:
        if self.path is None:
            return None
        return Home(self.path, self._stamps.get(self.path.resolve()))

    def move_to(self, home: Home | None) -> None:
        """Start on another project, which has this file or none."""
        self.path = None if home is None else home.path
        self._stamps = {home.path.resolve(): home.stamp} if home and home.stamp else {}

    def leave(self, then: Act) -> None:
        """Go on once the open work is saved or given up.

        Not at all if the user cancels, or if an edit or a save that was under way fails.
        """
        waiting, self._leaving = self._leaving is not None, then
        if not waiting:
            _finish_typing(self._window)
            self._session.after_edits_and_saves(self._ask_before_leaving)

    def save_project(self, then: Act | None = None, choosing: bool = False) -> None:
        _finish_typing(self._window)
        kinds = {"Linreg project": [project_file.SUFFIX]}
        path = self._pick("Save project", kinds) if choosing or self.path is None else self.path
        if path is not None:
            self._session.after_edits(partial(self._write_project, path, then))

    def save_table(self) -> None:
        _finish_typing(self._window)
        if (path := self._pick("Save table", dialog_kinds(TABLE_FORMATS))) is not None:
            self._session.after_edits(partial(self._write_table, path))

    def save_model(self) -> None:
        fit, project = self._session.fit, self._session.project
        path = self._pick("Save model", {"Linreg model": [model_file.SUFFIX]}, " model")
        if fit is not None and project is not None and path is not None:
            self._session.save(path, partial(model_file.save_model, fit, path, project.computed))

    def _pick(self, title: str, kinds: Kinds, ending: str = "") -> Path | None:
        return pick_to_save(self._window, title, Path(self.name).stem + ending, kinds)

    def _ask_before_leaving(self, succeeded: bool) -> None:
        then, self._leaving = self._leaving, None
        if then is None or not succeeded:
            return
        answer: str | None = "Don't save"
        if self._session.unsaved:
            answer = ask(self._window, f"Save your changes to “{self.name}”?", "Save", "Don't save")
        if answer == "Save":
            self.save_project(partial(self.leave, then))
        elif answer is not None:
            then()

    def _write_project(self, path: Path, then: Act | None, replacing: bool = False) -> None:
        session = self._session
        if (project := session.project) is None:
            return
        history, view_edits = session.history, session.view_edits

        def done() -> None:
            preferences.remember(path)
            if history is session.history:  # and not another project by now
                self.path = path
                session.mark_saved(project, view_edits)
            if then is not None:
                then()

        guard = Guard(list(project.source.files), self._stamps, keep_old=replacing)
        write = partial(project_file.save_project, project, self._view(), path)
        save_as = partial(self.save_project, then, choosing=True)
        retry = partial(self._write_project, path, then, replacing=True)
        session.save(path, write, done, guard, partial(self._failed, path, save_as, retry))

    def _write_table(self, path: Path, replacing: bool = False) -> None:
        if (project := self._session.project) is None:
            return
        source = project.source
        guard = Guard(stamps=self._stamps, keep_old=replacing)
        if is_among(path, source.files):
            guard.keep_old = True
        over_source = source.path is not None and same_file(path, source.path)
        if over_source and not replacing:
            guard.read_as = source.stamp
        write = partial(write_table, project.dataset, path)
        retry = partial(self._write_table, path, replacing=True)
        failed = partial(self._failed, path, self.save_table, retry)
        then = partial(self._rebase, project, path) if over_source else None
        self._session.save(path, write, then, guard, failed)

    def _rebase(self, written: Project, path: Path) -> None:
        """Have a reload read the source as it now is: a plain table, with the edits made."""
        project, done = self._session.project, len(written.steps)
        if project is None or project.source.path != written.source.path:
            return
        source = replace(project.source, asked=AUTOMATIC, stamp=self._stamps.get(path.resolve()))
        later = project.steps[done:] if project.steps[:done] == written.steps else ()
        rebased = replace(project, source=source, steps=as_saved(written).steps + later)
        self._session.edit("new start from the saved table", rebased)

    def _failed(self, path: Path, save_as: Act, overwrite: Act, error: Exception) -> None:
        if not isinstance(error, ChangedOnDisk):
            self._session.fail(error)
            return
        question = (
            f"{error} Another window or program may have written to it.\n\n"
            "Save yours under another name, or replace it and keep that version beside it."
        )
        answer = ask(self._window, question, "Save as…", "Replace")
        if answer == "Save as…":
            save_as()
        elif answer == "Replace":
            self._stamps.pop(path.resolve(), None)
            overwrite()
        else:
            self._session.tell(f"{path.name} was not saved.")


def _finish_typing(window: QWidget) -> None:
    """Enter whatever is being typed, as leaving its field would, and put the focus back."""
    field = window.focusWidget()
    if field is None or not field.isVisible():
        return
    if isinstance(field, ExpressionEdit):
        if field.document().isModified():
            field.submitted.emit()
        return
    field.clearFocus()
    back: QWidget | None = field
    while back is not None and not (
        back.isVisible() and back.focusPolicy() & Qt.FocusPolicy.TabFocus
    ):
        back = back.parentWidget()  # a cell's editor closes, and the grid takes the focus
    if back is not None:
        back.setFocus()
