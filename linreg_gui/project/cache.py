"""Recent fits by their project's key, so that undo and comparison need not fit again."""

from collections.abc import Hashable
from threading import Lock

from linreg_gui.project.project import Project
from linreg_gui.stats.result import Fit

MAX_FITS = 32
MAX_BYTES = 256 << 20  # of all but the newest fit, which is kept whatever its size


class FitCache:
    """The recent fits, with whatever `Fit.memo` has kept. Safe to use from any thread."""

    def __init__(self) -> None:
        self._fits: dict[Hashable, Fit] = {}
        self._lock = Lock()

    def get(self, project: Project) -> Fit | None:
        with self._lock:
            found = self._fits.pop(project.key, None)
            if found is not None:
                found = self._fits[project.key] = found.over(project.dataset)
                self._make_room()
            return found

    def fit(self, project: Project) -> Fit:
        found = self.get(project) or project.fit()
        with self._lock:
            self._fits[project.key] = found
            self._make_room()
        return found

    def _make_room(self) -> None:
        """Free older fits' results for each row, and only then the fits, which cost more."""
        *older, _ = self._fits.items()
        held = sum(_size(fit) for _, fit in older)
        for _, fit in older:
            if held > MAX_BYTES:
                held -= _size(fit)
                fit.forget_rows()
                held += _size(fit)
        for key, fit in older:
            if held > MAX_BYTES or len(self._fits) > MAX_FITS:
                held -= _size(fit)
                del self._fits[key]


def _size(fit: Fit) -> int:
    """Estimate a fit's bytes: its vectors over the rows, and about three square matrices."""
    problem, square = fit.problem, fit.factor.root.nbytes if fit.is_least_squares else 0
    vectors = 2 + (problem.weights is not None) + len(fit.row_results_held)
    return vectors * problem.y.nbytes + 3 * square
