"""The features as a descent sees them, and the way back to the data's units."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats, Ints
from linreg_gui.solvers.factor import Factor
from linreg_gui.solvers.matrix import Matrix, unshift


@dataclass(frozen=True, eq=False)
class Scaling:
    """The features are F = (Z[:, kept] − centre) / spread @ turn, and θ multiplies F."""

    kept: Ints
    centre: Floats  # all 0 without an intercept
    spread: Floats
    shift: Floats  # Z = X − shift, in every column
    turn: Floats | None = None  # symmetric; it decorrelates the features

    @staticmethod
    def raw(kept: Ints, shift: Floats) -> Scaling:
        return Scaling(kept, -shift[kept], np.ones(len(kept)), shift)

    def features(self, z: Floats, ones: Floats | float = 1.0) -> Floats:
        """Turn rows of Z into rows of F. In a factor of Z, `ones` is the intercept's column."""
        chosen = z if len(self.kept) == z.shape[1] else z[:, self.kept]
        seen = chosen - ones * self.centre
        seen /= self.spread
        return seen if self.turn is None else seen @ self.turn

    def to_centred(self, theta: Floats) -> Floats:
        """Turn θ into coefficients of Z, with 0 in a dropped column."""
        turned = theta if self.turn is None else self.turn @ theta
        centred = np.zeros(len(self.shift))
        centred[self.kept] = unshift(turned / self.spread, self.centre)
        return centred

    def to_original(self, theta: Floats) -> Floats:
        """Turn θ into coefficients of X. The origin moves once, so raw features are exact."""
        turned = theta if self.turn is None else self.turn @ theta
        estimates = np.zeros(len(self.shift))
        estimates[self.kept] = unshift(turned / self.spread, self.origin)
        return estimates

    def from_original(self, estimates: Floats) -> Floats:
        return self._seen(unshift(estimates[self.kept], -self.origin))

    def from_centred(self, centred: Floats) -> Floats:
        return self._seen(unshift(centred[self.kept], -self.centre))

    @property
    def origin(self) -> Floats:
        """The values of X at which the features are 0."""
        return self.centre + self.shift[self.kept]

    def _seen(self, moved: Floats) -> Floats:
        scaled = moved * self.spread
        return scaled if self.turn is None else np.linalg.solve(self.turn, scaled).astype(float)


def standardise_factor(factor: Factor, matrix: Matrix, total_weight: float) -> Scaling:
    """Scale each feature to mean square 1, and centre it if there is an intercept."""
    r = factor.r[:, factor.kept]
    centre = np.zeros(factor.rank)
    spread = np.linalg.norm(r[int(matrix.intercept) :], axis=0) / np.sqrt(total_weight)
    if matrix.intercept:
        centre[1:], spread[0] = r[0, 1:] / r[0, 0], 1
    return Scaling(factor.kept, centre, spread, matrix.shift)


def standardise_rows(matrix: Matrix, weights: Floats | None) -> Scaling:
    """Standardise from the rows themselves, leaving out the columns that never vary."""
    shares = (
        np.full(matrix.height, 1 / matrix.height) if weights is None else weights / weights.sum()
    )
    centre, squares = _moments(matrix, shares)
    if not matrix.intercept:
        centre[:] = 0
    spread = np.sqrt(np.maximum(squares - centre**2, 0))
    if matrix.intercept:
        centre[0], spread[0] = 0, 1
    kept = np.flatnonzero(spread > 1e-6 * np.abs(centre) + 1e-14 * np.abs(matrix.shift))
    return Scaling(kept, centre[kept], spread[kept], matrix.shift)


def _moments(matrix: Matrix, shares: Floats) -> tuple[Floats, Floats]:
    """Find the mean and mean square of each column of Z, without building any dummies."""
    moments = np.zeros((2, matrix.width))
    rows = slice(matrix.height) if matrix.rows is None else matrix.rows
    for strip in matrix.strips:
        progress.check()
        values = np.ones(matrix.height)
        for factor in strip.factors:
            values *= factor[rows]
        if strip.codes is None:
            values -= matrix.shift[strip.columns[0]]
            moments[:, strip.columns[0]] = shares @ values, shares @ values**2
            continue
        columns = strip.columns[strip.codes[rows]]
        for power, sums in enumerate(moments, 1):
            sums += np.bincount(columns + 1, shares * values**power, matrix.width + 1)[1:]
    return moments[0], moments[1]
