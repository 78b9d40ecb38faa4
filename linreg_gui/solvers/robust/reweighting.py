"""Least squares on the same columns again, with other weights or fewer rows.

The work is done in a basis that makes the columns orthonormal on all the rows. There the
cross-products stay near the identity, however ill-conditioned the design is.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from linreg_gui.arrays import Floats, Ints
from linreg_gui.solvers.factor import Factor
from linreg_gui.solvers.matrix import Matrix
from linreg_gui.solvers.robust.by_level import ByLevel

_PLAIN_INFLATION = 1e3  # up to here, changing basis after summing loses nothing that matters


@dataclass(frozen=True, eq=False)
class Reweighted:
    """A fit that gives less weight to rows with large residuals."""

    coefficients: Floats  # of the columns that the solver was given
    scale: float  # 0 if more than half of the rows lie exactly on the fit
    weights: Floats  # from 0 to 1, apart from any that the rows were given
    iterations: int
    converged: bool

    def lightest(self, count: int) -> Ints:
        """Find the positions of up to that many of the least weights below 1, ascending."""
        least = np.argpartition(self.weights, min(count, len(self.weights) - 1))[:count]
        return np.sort(least[self.weights[least] < 1])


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
        """Form both sides of the normal equation for `y`, in this basis."""
        if self.plain or matrix.scattered:
            cross = matrix.cross(weights, [y])
            turned = self.vectors.T @ cross[:-1]
            return turned[:, :-1] @ self.vectors, turned[:, -1]
        right = matrix.transposed_times([y if weights is None else y * weights])[:, 0]
        return matrix.cross_in(self.vectors, weights), self.vectors.T @ right

    def solver(self, matrix: Matrix) -> Callable[[Floats, Floats], Floats]:
        """Give the function that maps weights and a response to least-squares coefficients."""
        if matrix.scattered:
            return partial(
                ByLevel.of(matrix, np.einsum("ij,ij->i", self.vectors, self.vectors) > 0).solve,
                width=matrix.width,
            )

        def solve(weights: Floats, y: Floats) -> Floats:
            cross, right = self.equations(matrix, weights, y)
            cross[np.diag_indices_from(cross)] += 1e-14  # a level's rows may all weigh 0
            return self.vectors @ np.linalg.solve(cross, right)

        return solve

    def split(self, cross: Floats, scattered: bool) -> tuple[Floats, Floats]:
        """Find the directions that some rows' cross-products decide, and those left open."""
        noise = 1e-11 + 1e-14 * self.inflation * scattered
        try:
            np.linalg.cholesky(cross - noise * np.eye(len(cross)))
        except np.linalg.LinAlgError:
            values, directions = np.linalg.eigh(cross)
            return directions[:, values > noise], directions[:, values <= noise]
        return np.eye(len(cross)), np.empty((len(cross), 0))
