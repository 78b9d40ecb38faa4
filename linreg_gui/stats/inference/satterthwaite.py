"""The degrees of freedom of any contrast under CR2 errors, and of any set of contrasts."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats

_BLOCK_CELLS = 2**20
_MAX_SIDE = 3000  # of the matrix that a joint test needs


@dataclass(frozen=True, eq=False)
class Satterthwaite:
    """How the clusters' terms in an estimated variance would vary, were the errors normal.

    For a contrast c in the basis `root`, the terms of clusters g and h have the covariance
    c' own[g] c if they are one, and otherwise −(shared[g] c) · (shared[h] c).
    """

    root: Floats  # design columns × rank
    own: Floats  # clusters × rank × rank
    shared: Floats  # clusters × the hat matrix's width × rank
    most: float  # the residual degrees of freedom

    @property
    def size(self) -> int:
        return self.own.size + self.shared.size

    def df(self, contrasts: Floats) -> Floats:
        """Find the degrees of freedom of each line, which is given in the basis."""
        lengths = np.linalg.norm(contrasts, axis=1, keepdims=True)
        units, found = contrasts / np.where(lengths > 0, lengths, 1), np.empty(len(contrasts))
        step = _BLOCK_CELLS * len(self.own[0]) // self.size + 1
        for start in range(0, len(units), step):
            progress.check()
            some = units[start : start + step]
            own = np.einsum("gij,ji->jg", self.own @ some.T, some)
            shared = np.ascontiguousarray(np.moveaxis(self.shared @ some.T, 2, 0))
            alike = np.einsum("jgk,jgk->jg", shared, shared)
            found[start : start + step] = (own**2 - alike**2).sum(axis=1) + _gram_squares(shared)
        return 1 / np.maximum(found, 1 / self.most)

    def joint_df(self, contrasts: Floats) -> float:
        """Find η of the approximate Hotelling T² test (Pustejovsky and Tipton, 2018).

        The contrasts are orthonormal columns in the basis. NaN if there are too many to test.
        """
        count, shared = contrasts.shape[1], self.shared @ contrasts
        if min(shared.shape[:2]) * count > _MAX_SIDE:
            return np.nan
        tall = shared if len(shared) > shared.shape[1] else shared.transpose(1, 0, 2)
        flat = tall.reshape(len(tall), -1)
        gram = (flat.T @ flat).reshape(-1, count, tall.shape[1], count)
        total = np.einsum("aibj,ajbi->", gram, gram)
        total += _gram_squares(shared.reshape(1, len(shared), -1))[0]
        total += _spread(contrasts.T @ self.own @ contrasts) - _spread(shared.mT @ shared)
        return float(1 / max(total / (count * (count + 1)), 1 / (self.most + count - 1)))


def _gram_squares(stack: Floats) -> Floats:
    """Sum the squares of A A' for each A, by the smaller of A A' and A'A."""
    grams = stack @ stack.mT if stack.shape[1] < stack.shape[2] else stack.mT @ stack
    return np.asarray(np.einsum("jab,jab->j", grams, grams))


def _spread(blocks: Floats) -> float:
    return float(np.sum(blocks**2) + np.sum(np.trace(blocks, axis1=1, axis2=2) ** 2))
