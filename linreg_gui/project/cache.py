"""Recent fits by their project's key, so that undo and comparison need not fit again."""

from collections.abc import Hashable
from threading import Lock

from linreg_gui.project.project import Project
from linreg_gui.stats.result import Fit

MOST_FITS = 32
MOST_BYTES = 256 << 20


class FitCache:
    """Safe to use from any thread. The newest fit is kept whatever its size."""

    def __init__(self) -> None:
        self._fits: dict[Hashable, Fit] = {}
        self._lock = Lock()

    def get(self, project: Project) -> Fit | None:
        with self._lock:
            found = self._fits.pop(project.key, None)
            if found is not None:
                found = self._fits[project.key] = found.over(project.dataset)
            return found

    def fit(self, project: Project) -> Fit:
        found = self.get(project) or project.fit()
        with self._lock:
            self._fits[project.key] = found
            while len(self._fits) > 1 and self._too_much():
                del self._fits[next(iter(self._fits))]
        return found

    def _too_much(self) -> bool:
        return len(self._fits) > MOST_FITS or sum(map(_size, self._fits.values())) > MOST_BYTES


def _size(fit: Fit) -> int:
    """About six vectors over the rows, and three square matrices."""
    square = 0 if fit.factor is None else fit.factor.root.nbytes
    return 6 * fit.problem.y.nbytes + 3 * square
