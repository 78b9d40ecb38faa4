"""Cross-products that are diagonal but for a few columns, as one category's many dummies give.

Factoring them takes time in proportion to the cells of the result, and not to the cube of its side.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_STEP = 128


@dataclass(frozen=True, eq=False)
class Bordered:
    """A square matrix whose line for each dummy holds nothing but its diagonal entry."""

    dummies: range
    diagonal: Floats
    side: Floats  # the other lines, in the dummies' columns
    corner: Floats  # and in their own

    @staticmethod
    def root_of(cross: Floats, dummies: range) -> Bordered:
        """Find L with L L' = cross, by eliminating the dummies first. It may be singular."""
        others, own = np.delete(np.arange(len(cross)), dummies), slice(dummies.start, dummies.stop)
        diagonal = np.sqrt(np.diag(cross)[own])
        side = cross[others, own] / np.where(diagonal > 0, diagonal, np.inf)
        lengths = np.sqrt(np.diag(cross)[others]).clip(1e-150)
        left = (cross[np.ix_(others, others)] - side @ side.T) / lengths / lengths[:, None]
        values, vectors = np.linalg.eigh(left)
        corner = lengths[:, None] * vectors * np.sqrt(np.where(values > 1e-13, values, 0))
        return Bordered(dummies, diagonal, side, corner)

    @cached_property
    def inverse(self) -> Bordered | None:
        """Its inverse, which has the same form, or None if it is singular."""
        if not self.diagonal.all() or not self.corner.any(axis=0).all():
            return None
        corner = np.asarray(np.linalg.inv(self.corner), float)
        side = -corner @ self.side / self.diagonal
        return Bordered(self.dummies, 1 / self.diagonal, side, corner)

    @cached_property
    def sparse(self) -> csr_array:
        from scipy.sparse import csr_array

        size, dummies = len(self.dummies) + len(self.corner), np.array(self.dummies)
        others = np.delete(np.arange(size), dummies)
        rows = np.append(dummies, others.repeat(size))
        columns = np.append(dummies, np.tile(np.append(dummies, others), len(others)))
        values = np.append(self.diagonal, np.hstack([self.side, self.corner]))
        return csr_array((values, (rows, columns)), (size, size))

    def solved(self, right: Floats | csr_array) -> Floats:
        """Multiply by the inverse of L L'."""
        assert self.inverse is not None
        progress.check()
        half = self.inverse.sparse @ right
        progress.check()
        return np.asarray(
            self.inverse.sparse.T @ (half if isinstance(half, np.ndarray) else half.toarray())
        )


def upper_root_in_order(cross: Floats, dummies: range) -> Floats:
    """Find the upper triangular r with r'r = cross, keeping the columns in their order.

    What the earlier columns leave of the dummies' block is always a diagonal less U' P U, where U
    has r's lines for the columns before the dummies. Only the small P changes from step to step.
    """
    first, last, r = dummies.start, dummies.stop, np.zeros(cross.shape)
    r[:first, :first] = np.linalg.cholesky(cross[:first, :first], upper=True)
    r[:first, first:] = np.linalg.solve(r[:first, :first].T, cross[:first, first:])
    u, p = r[:first], np.eye(first)
    for start in range(first, last, _STEP):
        progress.check()
        own = slice(start, stop := min(start + _STEP, last))
        shared = u[:, own].T @ p
        r[own, own] = np.linalg.cholesky(cross[own, own] - shared @ u[:, own], upper=True)
        shared[:] = np.linalg.solve(r[own, own].T, shared)
        r[own, stop:last] = -shared @ u[:, stop:last]
        p += shared.T @ shared
        after = cross[own, last:] - r[:start, own].T @ r[:start, last:]
        r[own, last:] = np.linalg.solve(r[own, own].T, after)
    left = cross[last:, last:] - r[:last, last:].T @ r[:last, last:]
    r[last:, last:] = np.linalg.cholesky(left, upper=True)
    return r
