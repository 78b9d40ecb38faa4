"""The open project, its fit and the selected rows: what every pane shows and edits."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal

from linreg_gui.arrays import Bools, Ints
from linreg_gui.data.write.guard import Guard, guarding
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


class _Waiter(NamedTuple):
    for_saves: bool  # as well as for edits
    then: Callable[[bool], object]
    failures: int  # how many there had been when it began to wait


class Session(QObject):
    opened = Signal()  # another project altogether; `changed` follows
    changed = Signal()  # the project, by an edit, undo or redo; `fit` is already in step
    fitted = Signal()  # `fit` or `failure`, also to None while the next fit runs
    iterated = Signal(object)  # a record from the running fit's solver
    selected = Signal()
    saved = Signal()  # `unsaved`, by other means than an edit
    told = Signal(str)  # passing news, for the status bar
    warned = Signal(str, object)  # a failure and its offers, which stay until dismissed
    noted = Signal(str)  # news that stays until dismissed
    tab_wanted = Signal(str)

    def __init__(self, jobs: Jobs, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs = jobs
        self.fits = FitCache()
        self.history: History | None = None
        self.fit: Fit | None = None  # never that of an earlier project
        self.failure: Exception | None = None  # a LinregError, or Cancelled
        self.selection: Bools = np.zeros(0, bool)  # over the dataset's rows; never written to
        self.selected_count = 0
        self.view_edits = 0  # counts the changes to work that is saved with the view
        self._saved: tuple[Project | None, int] | None = None, 0
        self._waiters: list[_Waiter] = []
        self._failures = 0  # of edits and saves
        self._fitting: Project | None = None
        self._edits: deque[_Edit] = deque()
        self._saves: dict[Path, Lane] = {}
        self._fit_lane, self._edit_lane = Lane(jobs, self), Lane(jobs, self)
        self._selecting = Lane(jobs, self)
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
        return self._saved != (self.project, self.view_edits)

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
        self._saved = None if unsaved else (project, self.view_edits)
        self._clear_selection()
        self.opened.emit()
        self._follow()
        self.selected.emit()
        self._release_waiters(failed=True)

    def mark_saved(self, project: Project, view_edits: int | None = None) -> None:
        """Note what is now on disk. `view_edits` is the count when the save began."""
        self._saved = project, self.view_edits if view_edits is None else view_edits
        self.saved.emit()

    def mark_unsaved(self) -> None:
        """Note a change to work that is saved with the view, and is not in the project."""
        self.view_edits += 1
        self.saved.emit()

    def edit(self, label: str, project: Project, merge: bool = False) -> None:
        """Make one undoable step, whose label completes “Undo …”. `History.push` has `merge`."""
        if self.history is not None and project is not self.project:
            self.history.push(label, project, merge)
            self._follow()

    def set_spec(self, label: str, spec: ModelSpec | None, merge: bool = False) -> None:
        if self.project is not None and spec != self.spec:
            self.edit(label, self.project.with_spec(spec), merge)

    def edit_in_worker(
        self,
        label: str,
        change: Callable[[Project], Project],
        done: Callable[[], object] | None = None,
    ) -> None:
        """Queue an edit that may be slow or fail. None is lost to a later one."""
        self._edits.append(_Edit(label, change, done))
        if len(self._edits) == 1:
            self._next_edit()

    def after_edits(self, then: Callable[[], object]) -> None:
        """Go on once no edit is queued, unless another project has been opened by then."""
        history = self.history
        self._wait(False, lambda _: then() if history is self.history else None)

    def after_edits_and_saves(self, then: Callable[[bool], object]) -> None:
        """Go on once nothing is being edited or saved. `then` is told if all of it succeeded."""
        self._wait(True, then)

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
        self._set_selection(_selection_with(self.selection, rows, adding))

    def select_in_worker(self, find: Callable[[], Ints | Bools], adding: bool = False) -> None:
        """Select the rows that `find` gives, unless the selection has changed by then."""
        before = self.selection

        def done(selection: Bools) -> None:
            if before is self.selection:
                self._set_selection(selection)

        self._selecting.run("", lambda: _selection_with(before, find(), adding), done)

    def exclude_selected(self) -> None:
        self._mark_selected("exclude rows", Project.excluding)

    def include_selected(self) -> None:
        self._mark_selected("bring back rows", Project.including)

    def save(
        self,
        path: Path,
        write: Callable[[], str | None],
        then: Callable[[], object] | None = None,
        guard: Guard | None = None,
        failed: Callable[[Exception], object] | None = None,
    ) -> None:
        """Write a file in a worker, and tell the news that `write` gives, or else the usual.

        The usual guard spares the project's source. Each file has its own lane, so that saving one
        never cancels another.
        """
        guard = guard or Guard([] if self.project is None else list(self.project.source.files))

        def work() -> str | None:
            with guarding(guard):
                return write()

        def done(news: str | None) -> None:
            self.tell(news or f"Saved {path.name}.")
            if (old := guard.old_copy) is not None:
                self.noted.emit(f"Saved “{path.name}”. The old file is beside it, as “{old.name}”.")
            if then is not None:
                then()
            self._release_waiters()

        def give_up(error: Exception) -> None:
            self._release_waiters(failed=True)
            (failed or self.fail)(error)

        if path not in self._saves:
            self._saves[path] = Lane(self.jobs, self)
        self._saves[path].run(f"Saving {path.name}", work, done, give_up)

    def tell(self, text: str) -> None:
        self.told.emit(text)

    def fail(self, error: Exception, offers: Sequence[Offer] = ()) -> None:
        if isinstance(error, Cancelled):
            self.tell("Cancelled.")
        else:
            self.warned.emit(str(error), offers)

    def refit(self) -> None:
        """Fit again, after the user has cancelled."""
        self._fitting = None
        self._follow()

    def _wait(self, for_saves: bool, then: Callable[[bool], object]) -> None:
        self._waiters.append(_Waiter(for_saves, then, self._failures))
        self._release_waiters()

    def _release_waiters(self, failed: bool = False) -> None:
        self._failures += failed
        while not self._edits:
            ready = (waiter for waiter in self._waiters if not (waiter.for_saves and self.saving))
            if (waiter := next(ready, None)) is None:
                return
            self._waiters.remove(waiter)
            waiter.then(waiter.failures == self._failures)

    def _set_selection(self, selection: Bools) -> None:
        self.selection, self.selected_count = selection, int(np.count_nonzero(selection))
        self.selected.emit()

    def _clear_selection(self) -> None:
        """Size the selection for the present table, without a signal."""
        rows = 0 if self.project is None else len(self.project.dataset)
        self.selection, self.selected_count = np.zeros(rows, bool), 0

    def _mark_selected(self, label: str, mark: Callable[[Project, Bools], Project]) -> None:
        """Mark the selected rows, unless an edit ahead in the queue adds or deletes rows."""
        rows = self.selection
        self.edit_in_worker(label, lambda p: mark(p, rows) if len(p.dataset) == len(rows) else p)

    def _follow(self) -> None:
        project, before = self.project, (self.fit, self.failure)
        resized = project is not None and len(project.dataset) != len(self.selection)
        if resized:
            self._clear_selection()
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
            self._release_waiters()

        def give_up(error: Exception) -> None:
            self._edits.popleft()
            self.fail(error)
            self._next_edit()
            self._release_waiters(failed=True)

        self._edit_lane.run("Editing", partial(change, project), finish, give_up)


def _selection_with(before: Bools, rows: Ints | Bools, adding: bool) -> Bools:
    """Make a new selection. A view that is out of date may name rows that have since gone."""
    selection = before.copy() if adding else np.zeros(len(before), bool)
    if rows.dtype != bool:
        selection[rows[rows < len(selection)]] = True
    elif len(rows) == len(selection):
        np.logical_or(selection, rows, out=selection)
    return selection
