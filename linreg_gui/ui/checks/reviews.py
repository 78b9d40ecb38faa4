"""One review for each fit, shared by the cards, the tab and the preview."""

from threading import Lock
from weakref import WeakKeyDictionary

from linreg_gui import progress
from linreg_gui.advice.finding import Finding
from linreg_gui.advice.review import review
from linreg_gui.stats.result import Fit

_reviews: WeakKeyDictionary[Fit, tuple[Finding, ...]] = WeakKeyDictionary()
_lock = Lock()


def reviewed(fit: Fit) -> tuple[Finding, ...]:
    """For a worker. It waits for another worker's review, and does not repeat it."""
    while not _lock.acquire(timeout=0.05):
        progress.check()
    try:
        if fit not in _reviews:
            _reviews[fit] = review(fit)
        return _reviews[fit]
    finally:
        _lock.release()
