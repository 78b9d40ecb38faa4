"""Adding or removing groups of columns one at a time, without going back to the rows.

Both work on a square root of the cross-products, by projections, so they keep a QR's digits.
"""

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats, Ints
from linreg_gui.solvers.factor import Factor

_NEW = 1e-7  # the share of a column's length that must be new for it to count, as in R's lm

Change = tuple[float, int]  # of the residual sum of squares, and of the rank


class Growing:
    """The state of a forward selection: the model's columns are projected out of the rest."""

    def __init__(self, lines: Floats, y: Floats, independent: bool) -> None:
        """One line for each column. If all are `independent`, however little one adds is real."""
        self._min_length = 1e-13 if independent else _NEW
        lengths = np.linalg.norm(lines, axis=1, keepdims=True)
        self._lines, self._y = lines / np.where(lengths > 0, lengths, 1), y
        self.rank = 0
        self._singles = self._each_alone()

    @property
    def rss(self) -> float:
        return float(self._y @ self._y)

    def change(self, columns: Ints) -> Change:
        if len(columns) == 1:
            return self._singles[int(columns[0])]
        basis = _orthonormal(self._lines[columns], self._min_length)
        along = basis @ self._y
        return -float(along @ along), len(basis)

    def take(self, columns: Ints) -> None:
        basis = _orthonormal(self._lines[columns], self._min_length)
        self._lines, self._y = _without(self._lines, basis), _without(self._y, basis)
        self.rank += len(basis)
        self._singles = self._each_alone()

    def _each_alone(self) -> list[Change]:
        squares = np.einsum("ij,ij->i", self._lines, self._lines)
        new = squares > self._min_length**2
        falls = (self._lines @ self._y) ** 2 / np.where(new, squares, np.inf)
        return list(zip((-falls).tolist(), new.astype(int).tolist(), strict=True))


class Shrinking:
    """The state of a backward selection, with coefficients root @ effects plus any `relations`."""

    def __init__(self, factor: Factor) -> None:
        lengths = np.linalg.norm(factor.r, axis=0)
        lengths[lengths == 0] = 1
        self._root, self._effects = factor.root * lengths[:, None], factor.effects
        self._relations = np.linalg.qr(factor.relations() * lengths[:, None])[0]
        self.rss, self.rank = factor.rss, factor.rank

    def change(self, columns: Ints) -> Change:
        basis = self._lost(columns)
        along = basis @ self._effects
        return float(along @ along), -len(basis)

    def take(self, columns: Ints) -> None:
        rise, fall = self.change(columns)
        self._root = _without(self._root, self._lost(columns))
        self.rss, self.rank = self.rss + rise, self.rank + fall
        if self._relations.size:  # redundant columns take over what they can
            left, sizes, right = np.linalg.svd(self._relations[columns])
            used = np.count_nonzero(sizes > _NEW)
            amounts = right[:used].T / sizes[:used] @ left[:, :used].T @ self._root[columns]
            self._root = self._root - self._relations @ amounts
            self._relations = self._relations @ right[used:].T

    def _lost(self, columns: Ints) -> Floats:
        """The directions of the fit that no other column could supply."""
        own = self._root[columns]
        if self._relations.size:
            left, sizes, _ = np.linalg.svd(self._relations[columns])
            own = left[:, np.count_nonzero(sizes > _NEW) :].T @ own
        return _orthonormal(own, 0)


def _orthonormal(lines: Floats, min_length: float) -> Floats:
    if len(lines) <= 1:
        length = np.linalg.norm(lines)
        return lines / length if length > min_length else lines[:0]
    _, sizes, basis = np.linalg.svd(lines, full_matrices=False)
    return np.asarray(basis[sizes > min_length], float)


def _without(lines: Floats, basis: Floats) -> Floats:
    """Project the basis out of the lines, twice, since once leaves rounding along it."""
    for _ in range(2):
        progress.check()
        lines = lines - (lines @ basis.T) @ basis
    return lines
