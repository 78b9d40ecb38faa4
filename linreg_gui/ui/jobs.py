"""Work off the GUI thread. Each job has a QThread, and a Lane keeps only its newest job."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from threading import Event
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QThread, Signal, Slot
from shiboken6 import isValid

from linreg_gui.errors import LinregError
from linreg_gui.progress import Cancelled, Watcher, watching

T = TypeVar("T")


@dataclass(frozen=True)
class Job:
    label: str
    work: Callable[[], Any]  # runs in the worker, so it may touch no widget
    done: Callable[[Any], object]
    failed: Callable[[Exception], object]  # is given a LinregError, or Cancelled by the user


class Worker(QThread):
    iterated = Signal(object)

    def __init__(self, lane: Lane, job: Job) -> None:
        super().__init__()
        self.lane, self.job = lane, job
        self.unwanted = Event()
        self.began = time.monotonic()
        self.status: tuple[str, float | None] = job.label, None
        self.result: Any = None
        self.error: BaseException | None = None

    def run(self) -> None:
        try:
            with watching(Watcher(self.unwanted.is_set, self._report, self.iterated.emit)):
                self.result = self.job.work()
        except BaseException as error:  # a panic in a Rust library is no Exception
            self.error = error

    def _report(self, label: str, fraction: float | None) -> None:
        self.status = label, fraction


class Jobs(QObject):
    """Every running worker. It must outlive them: call `stop` before it goes."""

    started = Signal()
    failed = Signal(object)  # for a job that has no `failed` of its own

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._workers: list[Worker] = []
        self._stopped = False

    @property
    def idle(self) -> bool:
        return not self._workers

    @property
    def shown(self) -> list[Worker]:
        """The jobs that the user may be waiting for, the oldest first."""
        return [
            worker for worker in self._workers if worker.job.label and not worker.unwanted.is_set()
        ]

    def cancel(self) -> None:
        """Cancel the jobs that are shown, and tell their owners."""
        for worker in self.shown:
            worker.lane.cancel()
            if isValid(worker.lane):
                worker.job.failed(Cancelled())

    def stop(self) -> None:
        self._stopped = True
        for worker in self._workers:
            worker.lane.cancel()
        for worker in self._workers:
            worker.wait()

    def start(self, lane: Lane, job: Job) -> Worker | None:
        if self._stopped:
            return None
        worker = Worker(lane, job)
        worker.iterated.connect(self._iterated)
        worker.finished.connect(self._finished)
        self._workers.append(worker)
        worker.start()
        self.started.emit()
        return worker

    @Slot(object)
    def _iterated(self, record: object) -> None:
        worker = self.sender()
        if isinstance(worker, Worker) and not worker.unwanted.is_set() and isValid(worker.lane):
            worker.lane.iterated.emit(record)

    @Slot()
    def _finished(self) -> None:
        worker = self.sender()
        assert isinstance(worker, Worker)
        worker.wait()
        self._workers.remove(worker)
        if isValid(worker.lane):
            worker.lane.finish(worker)


class Lane(QObject):
    """One job at a time. A new one cancels the last, whose result is then never delivered.

    It lives as long as its parent. A job without a label is not shown, and Cancel spares it.
    """

    iterated = Signal(object)  # each record that the job passes to `progress.iterate`

    def __init__(self, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs = jobs
        self._worker: Worker | None = None
        self._next: Job | None = None

    @property
    def busy(self) -> bool:
        return self._next is not None or not (
            self._worker is None or self._worker.unwanted.is_set()
        )

    def run(
        self,
        label: str,
        work: Callable[[], T],
        done: Callable[[T], object],
        failed: Callable[[Exception], object] | None = None,
    ) -> None:
        self.cancel()
        job = Job(label, work, done, failed or self._jobs.failed.emit)
        if self._worker is None:
            self._worker = self._jobs.start(self, job)
        else:
            self._next = job

    def cancel(self) -> None:
        self._next = None
        if self._worker is not None:
            self._worker.unwanted.set()

    def finish(self, worker: Worker) -> None:
        waiting, self._next = self._next, None
        self._worker = None if waiting is None else self._jobs.start(self, waiting)
        error, worker.error = worker.error, None
        if worker.unwanted.is_set():
            return
        if error is None:
            worker.job.done(worker.result)
        elif isinstance(error, LinregError):
            worker.job.failed(error.with_traceback(None))
        elif isinstance(error, MemoryError):
            worker.job.failed(LinregError("There is not enough memory for this."))
        else:
            worker.job.failed(LinregError("This failed through a fault in Linreg."))
            sys.excepthook(type(error), error, error.__traceback__)
