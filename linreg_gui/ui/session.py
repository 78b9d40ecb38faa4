"""The open project, its fit and the selected rows: what every pane shows and edits."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal

from linreg_gui.arrays import Bools, Ints
from linreg_gui.model.formula.formula import Formula
from linreg_gui.model.spec import ModelSpec
from linreg_gui.progress import Cancelled
from linreg_gui.project.cache import FitCache
from linreg_gui.project.history import History
from linreg_gui.project.project import Project
from linreg_gui.stats.result import Fit
from linreg_gui.ui.jobs import Jobs, Lane
from linreg_gui.ui.widgets.controls import Offer


class _Edit(NamedTuple):
    label: str
    change: Callable[[Project], Project]
    done: Callable[[], object] | None


class Session(QObject):
    opened = Signal()  # another project altogether; `changed` follows
    changed = Signal()  # the project, by an edit, undo or redo; `fit` is already in step
    fitted = Signal()  # `fit` or `failure`, also to None while the next fit runs
    iterated = Signal(object)  # a record from the running fit's solver
    selected = Signal()
    saved = Signal()  # `unsaved`, by other means than an edit
    told = Signal(str)  # passing news, for the status bar
    warned = Signal(str, object)  # a failure and its offers, which stay until dismissed
    tab_wanted = Signal(str)

    def __init__(self, jobs: Jobs, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs = jobs
        self.fits = FitCache()
        self.history: History | None = None
        self.fit: Fit | None = None  # never that of an earlier project
        self.failure: Exception | None = None  # a LinregError, or Cancelled
        self.selection: Bools = np.zeros(0, bool)  # over the dataset's rows; never written to
        self._saved: Project | None = None
        self._fitting: Project | None = None
        self._edits: deque[_Edit] = deque()
        self._saves: dict[Path, Lane] = {}
        self._fit_lane, self._edit_lane = Lane(jobs, self), Lane(jobs, self)
        self._fit_lane.iterated.connect(self.iterated)
        jobs.failed.connect(self.fail)

    @property
    def project(self) -> Project | None:
        return None if self.history is None else self.history.project

    @property
    def spec(self) -> ModelSpec | None:
        return None if self.project is None else self.project.spec

    @property
    def formula(self) -> Formula | None:
        return None if self.spec is None else self.spec.formula

    @property
    def unsaved(self) -> bool:
        return self.project is not self._saved

    @property
    def saving(self) -> bool:
        return any(lane.busy for lane in self._saves.values())

    def open(self, project: Project | None, unsaved: bool = False) -> None:
        self._edits.clear()
        self._edit_lane.cancel()
        self._fit_lane.cancel()
        self.fits = FitCache()
        self.history = None if project is None else History(project)
        self.fit = self.failure = self._fitting = None
        self._saved = None if unsaved else project
        self.selection = np.zeros(0 if project is None else len(project.dataset), bool)
        self.opened.emit()
        self._follow()
        self.selected.emit()

    def mark_saved(self, project: Project) -> None:
        self._saved = project
        self.saved.emit()

    def mark_unsaved(self) -> None:
        """For work that is saved with the view, and is not in the project."""
        self._saved = None
        self.saved.emit()

    def edit(self, label: str, project: Project, merge: bool = False) -> None:
        """One undoable step. The label completes “Undo …”. See `History.push` for `merge`."""
        if self.history is not None and project is not self.project:
            self.history.push(label, project, merge)
            self._follow()

    def set_spec(self, label: str, spec: ModelSpec | None, merge: bool = False) -> None:
        if self.project is not None and spec != self.spec:
            self.edit(label, replace(self.project, spec=spec), merge)

    def edit_in_worker(
        self,
        label: str,
        change: Callable[[Project], Project],
        done: Callable[[], object] | None = None,
    ) -> None:
        """For an edit that may be slow or fail. Edits queue up, and none is lost to a later one."""
        self._edits.append(_Edit(label, change, done))
        if len(self._edits) == 1:
            self._next_edit()

    def undo(self) -> None:
        if self.history is not None and (label := self.history.undo_label) is not None:
            self.history.undo()
            self.tell(f"Undone: {label}.")
            self._follow()

    def redo(self) -> None:
        if self.history is not None and (label := self.history.redo_label) is not None:
            self.history.redo()
            self.tell(f"Redone: {label}.")
            self._follow()

    def select(self, rows: Ints | Bools, adding: bool = False) -> None:
        selection = self.selection.copy() if adding else np.zeros_like(self.selection)
        if rows.dtype == bool:
            np.logical_or(selection, rows, out=selection)
        else:
            selection[rows] = True
        self.selection = selection
        self.selected.emit()

    def exclude_selected(self) -> None:
        self._mark_selected("exclude rows", Project.excluding)

    def include_selected(self) -> None:
        self._mark_selected("bring back rows", Project.including)

    def save(
        self, path: Path, write: Callable[[], str | None], then: Callable[[], object] | None = None
    ) -> None:
        """Write a file in a worker, and tell the news that `write` gives, or else the usual.

        Each file has its own lane, so that saving one never cancels another.
        """

        def done(news: str | None) -> None:
            self.tell(news or f"Saved {path.name}.")
            if then is not None:
                then()

        if path not in self._saves:
            self._saves[path] = Lane(self.jobs, self)
        self._saves[path].run(f"Saving {path.name}", write, done)

    def tell(self, text: str) -> None:
        self.told.emit(text)

    def fail(self, error: Exception, offers: Sequence[Offer] = ()) -> None:
        if isinstance(error, Cancelled):
            self.tell("Cancelled.")
        else:
            self.warned.emit(str(error), offers)

    def refit(self) -> None:
        """After the user has cancelled."""
        self._fitting = None
        self._follow()

    def _mark_selected(self, label: str, mark: Callable[[Project, Bools], Project]) -> None:
        """If an edit ahead in the queue adds or deletes rows, the selection means nothing."""
        rows = self.selection
        self.edit_in_worker(label, lambda p: mark(p, rows) if len(p.dataset) == len(rows) else p)

    def _follow(self) -> None:
        project, before = self.project, (self.fit, self.failure)
        resized = project is not None and len(project.dataset) != len(self.selection)
        if project is not None and resized:
            self.selection = np.zeros(len(project.dataset), bool)
        same = (
            project is not None and self._fitting is not None and project.key == self._fitting.key
        )
        self._fitting = project
        self.fit = None if project is None else self.fits.get(project)
        if not same or self.fit is not None:
            self.failure = None
            self._fit_lane.cancel()
            if project is not None and project.spec is not None and self.fit is None:
                self._fit_lane.run(
                    "Fitting", partial(self.fits.fit, project), self._arrive, self._miss
                )
        self.changed.emit()
        if not same or self.spec is None or before != (self.fit, self.failure):
            self.fitted.emit()
        if resized:
            self.selected.emit()

    def _arrive(self, fit: Fit) -> None:
        assert self.project is not None
        self.fit = fit.over(self.project.dataset)
        self.fitted.emit()

    def _miss(self, error: Exception) -> None:
        self.failure = error
        self.fitted.emit()

    def _next_edit(self) -> None:
        if not self._edits or (project := self.project) is None:
            self._edits.clear()
            return
        label, change, done = self._edits[0]

        def finish(changed: Project) -> None:
            if project is not self.project:  # it was edited meanwhile, so start from that
                self._next_edit()
                return
            self.edit(label, changed)
            self._edits.popleft()
            self._next_edit()
            if done is not None:
                done()

        def give_up(error: Exception) -> None:
            self._edits.popleft()
            self.fail(error)
            self._next_edit()

        self._edit_lane.run("Editing", partial(change, project), finish, give_up)
