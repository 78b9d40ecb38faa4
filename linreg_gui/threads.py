"""Running long calls of Arrow and numpy on other threads, for speed and for a prompt cancel."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextvars import copy_context
from typing import Any, Generic, TypeVar, cast

from linreg_gui import progress

Item = TypeVar("Item")
Result = TypeVar("Result")
_THREADS = min(os.cpu_count() or 1, 8)


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Map in threads, taking only as many items ahead as keep them busy."""
    abandoned = threading.Event()

    def run(item: Item) -> Result:
        with progress.watching(progress.Watcher(cancelled=abandoned.is_set)):
            return work(item)

    pool = ThreadPoolExecutor(_THREADS)
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            try:
                pending.append(pool.submit(copy_context().run, run, item))
            except RuntimeError as error:  # there is no room for a new thread's stack
                raise MemoryError from error
            if len(pending) > _THREADS:
                yield _awaited(pending.popleft())
        while pending:
            yield _awaited(pending.popleft())
    finally:
        abandoned.set()
        pool.shutdown(wait=False, cancel_futures=True)


def in_background(work: Callable[[Item], Result], item: Item) -> Result:
    [result] = in_parallel(work, [item])
    return result


def together(*jobs: Callable[[], Any]) -> list[Any]:
    """Run unlike jobs at once, and return their results in order."""
    return list(in_parallel(lambda job: job(), jobs))


class computed_once(Generic[Result]):
    """A cached property that threads wait for only if they want it of the same object.

    Python 3.11's has one lock for the whole class, and later ones let each thread compute it.
    """

    def __init__(self, compute: Callable[[Any], Result]) -> None:
        self._compute, self.__doc__ = compute, compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> Result:
        if instance is None:
            return cast(Result, self)
        name, held = self._compute.__name__, vars(instance)
        with held.setdefault(f"_lock_of_{name}", threading.RLock()):
            if (value := held.get(name)) is None:
                value = held[name] = self._compute(instance)
        return cast(Result, value)


def _awaited(future: Future[Result]) -> Result:
    progress.check()
    while not wait([future], timeout=0.05).done:
        progress.check()
    return future.result()
