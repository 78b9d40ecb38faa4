"""A regression held whole in memory, for solvers that pass over its rows many times."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats, Ints

_BLOCK_CELLS = 2**17
_ROUNDING = 1e-13  # of the response: a smaller residual is 0


@dataclass(frozen=True, eq=False)
class Dense:
    x: Floats  # a line for each column of the design
    y: Floats
    counts: Floats  # the cases that each row stands for

    @property
    def width(self) -> int:
        return len(self.x)

    @property
    def height(self) -> int:
        return len(self.y)

    @cached_property
    def cases(self) -> float:
        return float(self.counts.sum())

    @cached_property
    def lengths(self) -> Floats:
        """The length of each row, or 1 for a row of zeros."""
        lengths = np.sqrt(np.einsum("ij,ij->j", self.x, self.x))
        return np.where(lengths > 0, lengths, 1.0)

    @cached_property
    def rounding(self) -> Floats:
        """For each row, the size below which its residual is no more than rounding."""
        sizes = np.abs(self.y)
        return _ROUNDING * (sizes + typical_size(sizes))

    def take(self, positions: Ints) -> Dense:
        return Dense(self.x[:, positions], self.y[positions], self.counts[positions])

    def sample(self, size: int, random: np.random.Generator) -> Dense:
        """Draw about `size` rows, and some for every rare level, each counting for those left out.

        The columns must be about orthonormal, so that rare rows are long.
        """
        leverage = np.minimum(self.lengths, 1) ** 2
        leverage *= max(self.width / leverage.sum(), 1)
        chances = np.maximum(size * self.counts / self.cases, 8 * leverage).clip(max=1)
        drawn = np.flatnonzero(random.random(self.height) < chances)
        return Dense(self.x[:, drawn], self.y[drawn], self.counts[drawn] / chances[drawn])

    def spans(self) -> Iterator[slice]:
        size = max(_BLOCK_CELLS // self.width, 1024)
        for start in range(0, self.height, size):
            progress.check()
            yield slice(start, start + size)

    def residuals(self, coefficients: Floats) -> Floats:
        """Find the residuals of one fit, or of a line of fits. Rounding is set to exactly 0."""
        residuals: Floats = self.y - coefficients @ self.x
        residuals[np.abs(residuals) <= self.rounding] = 0
        return residuals

    def cross(self, weights: Floats) -> Floats:
        """Sum weight × count × x x′, for one vector of weights or for each line of them."""
        total, weights = np.zeros((*weights.shape[:-1], *(self.width,) * 2)), weights * self.counts
        for span in self.spans():
            total += (self.x[:, span] * weights[..., None, span]) @ self.x[:, span].T
        return total

    def sums(self, multipliers: Floats) -> Floats:
        """Sum multiplier × count × x."""
        return (multipliers * self.counts) @ self.x.T

    def step(self, weights: Floats, residuals: Floats) -> Floats:
        """Fit the residuals by weighted least squares. What no weighted row decides stays put."""
        cross = self.cross(weights)
        ridge = 1e-12 * np.trace(cross, axis1=-2, axis2=-1)[..., None, None] + 1e-200
        right = self.sums(weights * residuals)[..., None]
        return np.asarray(np.linalg.solve(cross + ridge * np.eye(self.width), right)[..., 0], float)


def generator(seed: int = 0) -> np.random.Generator:
    """Start random numbers that are not those of a table simulated with the same seed."""
    return np.random.default_rng([seed, 2**31 - 1])


def typical_size(values: Floats) -> float:
    """Find the median size of the values that are not 0, from a few thousand of them."""
    sizes = np.abs(values[:: len(values) // 4096 + 1])
    if not sizes.any():
        sizes = np.abs(values)
    return float(np.median(sizes[sizes > 0])) if sizes.any() else 1.0


def near_quantile(
    data: Dense, quantile: float, rounds: int, weights: Floats | float = 1.0
) -> Floats:
    """Approach a quantile regression by reweighting, as a start for another solver."""
    coefficients, residuals = np.zeros(data.width), data.y
    floor = typical_size(data.y)
    for _ in range(rounds):
        sides = np.where(residuals > 0, quantile, 1 - quantile)
        coefficients += data.step(weights * sides / np.maximum(np.abs(residuals), floor), residuals)
        residuals = data.residuals(coefficients)
        floor = 0.05 * typical_size(residuals)
    return coefficients
