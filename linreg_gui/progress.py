"""Progress and cancelling for long work.

Whoever starts a job installs a `Watcher` for its thread. The work calls `check`, `report` or
`iterate` at least every 100 ms or so, and any of them raises `Cancelled` once it is unwanted.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace


class Cancelled(Exception):
    """The job's result is no longer wanted."""


@dataclass(frozen=True)
class Watcher:
    cancelled: Callable[[], bool] = lambda: False
    on_report: Callable[[str, float | None], None] = lambda label, fraction: None
    on_iteration: Callable[[object], None] = lambda record: None


_NOBODY = Watcher()
_watcher = ContextVar("watcher", default=_NOBODY)


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def quietly() -> Iterator[None]:
    """Run an inner step that can be cancelled, but whose own progress would only confuse."""
    with watching(replace(_NOBODY, cancelled=_watcher.get().cancelled)):
        yield


def check() -> None:
    if _watcher.get().cancelled():
        raise Cancelled


def report(label: str, fraction: float | None = None) -> None:
    check()
    _watcher.get().on_report(label, fraction)


def iterate(record: object) -> None:
    """Announce one iteration of a solver. The record must not change afterwards."""
    check()
    _watcher.get().on_iteration(record)
