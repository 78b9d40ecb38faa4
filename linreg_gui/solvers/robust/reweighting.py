"""Least squares on the same columns again, with other weights or fewer rows.

The work is done in a basis that makes the columns orthonormal on all the rows. There the
cross-products stay near the identity, however ill-conditioned the design is.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.solvers.factor import Factor
from linreg_gui.solvers.matrix import Matrix

_PLAIN_INFLATION = 1e3  # up to here, changing basis after summing loses nothing that matters


@dataclass(frozen=True, eq=False)
class Basis:
    vectors: Floats  # columns × directions
    inflation: float

    @staticmethod
    def of(factor: Factor) -> "Basis":
        return Basis(factor.root, factor.inflation)

    @cached_property
    def plain(self) -> bool:
        return self.inflation <= _PLAIN_INFLATION

    def equations(self, matrix: Matrix, weights: Floats | None, y: Floats) -> tuple[Floats, Floats]:
        """Both sides of the normal equation for `y`, in this basis."""
        if self.plain or matrix.scattered:
            cross = matrix.cross(weights, [y])
            turned = self.vectors.T @ cross[:-1]
            return turned[:, :-1] @ self.vectors, turned[:, -1]
        right = matrix.transposed_times([y if weights is None else y * weights])[:, 0]
        return matrix.cross_in(self.vectors, weights), self.vectors.T @ right

    def split(self, cross: Floats, scattered: bool) -> tuple[Floats, Floats]:
        """The directions that some rows' cross-products decide, and those that they leave open."""
        noise = 1e-11 + 1e-14 * self.inflation * scattered
        try:
            np.linalg.cholesky(cross - noise * np.eye(len(cross)))
        except np.linalg.LinAlgError:
            values, directions = np.linalg.eigh(cross)
            return directions[:, values > noise], directions[:, values <= noise]
        return np.eye(len(cross)), np.empty((len(cross), 0))
