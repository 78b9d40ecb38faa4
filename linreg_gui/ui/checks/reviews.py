"""One review for each fit, shared by the cards, the tab and the preview."""

from threading import Lock

from linreg_gui import progress
from linreg_gui.advice.finding import Finding
from linreg_gui.advice.review import review
from linreg_gui.stats.result import Fit

_lock = Lock()


def reviewed(fit: Fit) -> tuple[Finding, ...]:
    """For a worker. It waits for another worker's review, and does not repeat it."""
    while not _lock.acquire(timeout=0.05):
        progress.check()
    try:
        return fit.memo(review)
    finally:
        _lock.release()
