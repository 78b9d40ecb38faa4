"""Keeping unsaved work on disk, and offering it back after a crash.

Each window writes to a folder of its own, and holds the lock beside it. A folder whose lock can be
taken was left by a window that is no longer running.
"""

import secrets
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from threading import Event

from PySide6.QtCore import QLockFile, QObject, QTimer, Slot

from linreg_gui import progress
from linreg_gui.errors import LinregError
from linreg_gui.project.files.project_file import View, decode_state
from linreg_gui.project.files.recovery import Draft, Home, latest_state, read_draft, split_home
from linreg_gui.project.project import Project
from linreg_gui.ui.jobs import Lane
from linreg_gui.ui.session import Session

DELAY = 2000  # ms from a change to its saving
_PREFIX = "work-"


@dataclass(frozen=True)
class Recoverable:
    name: str  # of the project's file, or else of its table
    time: float  # of its last save, in seconds since 1970
    path: Path  # of its folder

    def discard(self) -> None:
        if (claim := _Claim(self.path)).held:
            claim.remove()


class _Claim:
    """A lock that gives the sole use of a folder, if it is `held`."""

    def __init__(self, folder: Path) -> None:
        self.draft = Draft(folder)
        self._removed = Event()
        self._lock = QLockFile(f"{folder}.lock")
        self._lock.setStaleLockTime(0)  # stale only once its process is gone, however old it is
        self.held = self._lock.tryLock(0)

    def write(self, project: Project, view: View, home: Home | None) -> None:
        try:
            with progress.quietly():
                self.draft.write(project, view, home)
        except OSError as error:
            raise LinregError(f"{error.strerror or error}.") from error
        finally:
            if self._removed.is_set():  # while this was writing
                shutil.rmtree(self.draft.folder, ignore_errors=True)

    def release(self) -> None:
        self._lock.unlock()

    def remove(self) -> None:
        self._removed.set()
        shutil.rmtree(self.draft.folder, ignore_errors=True)
        self.release()


def recoverable(folder: Path) -> list[Recoverable]:
    """List the work that crashes have left, the newest first."""
    found = []
    for path in filter(Path.is_dir, folder.glob(f"{_PREFIX}*")):
        if not (claim := _Claim(path)).held:
            continue
        if (state := latest_state(path)) is None:  # it crashed during its first write
            claim.remove()
            continue
        with suppress(LinregError, OSError):  # a newer Linreg's work is left for that to find
            saved = decode_state(state.read_bytes())
            _, home = split_home(saved.view)
            name = saved.source.name if home is None else home.path.name
            found.append(Recoverable(name, state.stat().st_mtime, path))
        claim.release()
    return sorted(found, key=lambda work: work.time, reverse=True)


class Autosave(QObject):
    """Copies the session's unsaved work to disk. Call `clear` when the window closes for good."""

    def __init__(
        self,
        session: Session,
        folder: Path,
        view: Callable[[], View] = dict,
        home: Callable[[], Home | None] = lambda: None,
    ) -> None:
        super().__init__(session)
        self._session, self._folder, self._view, self._home = session, folder, view, home
        self._claim: _Claim | None = None
        self._recovered: _Claim | None = None  # kept until its work is safe somewhere else
        self._warned = False
        self._lane, self._recovery_lane = Lane(session.jobs, self), Lane(session.jobs, self)
        self._timer = QTimer(self, singleShot=True, interval=DELAY)
        self._timer.timeout.connect(self._save)
        session.opened.connect(self.clear)
        session.opened.connect(self._recovery_lane.cancel)
        session.changed.connect(self._follow)
        session.saved.connect(self._follow)

    @Slot()
    def clear(self) -> None:
        self._timer.stop()
        self._lane.cancel()
        if self._claim is not None:
            self._claim.remove()
        self._claim = None
        self._drop_recovered()

    def recover(self, work: Recoverable, done: Callable[[View, Home | None], object]) -> None:
        """Open it in the session, as unsaved work. `done` is given its view and its file."""
        if not (claim := _Claim(work.path)).held:
            self._session.fail(LinregError("Another window has recovered that work."))
            return

        def opened(found: tuple[Project, View]) -> None:
            self._session.open(found[0], unsaved=True)
            self._recovered = claim
            done(*split_home(found[1]))

        def failed(error: Exception) -> None:
            claim.release()
            self._session.fail(error)

        self._recovery_lane.run("Recovering", partial(read_draft, work.path), opened, failed)

    @Slot()
    def _follow(self) -> None:
        if not self._session.unsaved:
            self.clear()
        elif not self._timer.isActive():  # not restarted, or steady editing would put it off
            self._timer.start()

    @Slot()
    def _save(self) -> None:
        if self._lane.busy:
            self._timer.start()
        elif (project := self._session.project) is not None:
            try:
                self._claim = self._claim or self._new_claim()
            except OSError as error:
                self._failed(LinregError(f"{error.strerror or error}."))
                return
            write = partial(self._claim.write, project, self._view(), self._home())
            self._lane.run("", write, lambda _: self._drop_recovered(), self._failed)

    def _new_claim(self) -> _Claim:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        claim = _Claim(self._folder / f"{_PREFIX}{secrets.token_hex(8)}")
        claim.draft.folder.mkdir(mode=0o700)
        return claim

    def _drop_recovered(self) -> None:
        if self._recovered is not None:
            self._recovered.remove()
        self._recovered = None

    def _failed(self, error: Exception) -> None:
        if not self._warned:
            self._session.fail(LinregError(f"Autosave is not working, so save your work. {error}"))
        self._warned = True
