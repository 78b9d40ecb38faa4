"""Regressing columns on the dummies of up to three categories.

The category with most levels is eliminated by its means. What is left for the others is a small
system, the Schur complement, which conjugate gradients solve on the sparse table of counts.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations
from typing import TYPE_CHECKING

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats, Ints
from linreg_gui.errors import LinregError
from linreg_gui.scratch import arrays as scratch

if TYPE_CHECKING:
    from scipy.sparse import csr_array

NOISE = 1e-8  # of a column's length: less than this, left after absorbing, counts as nothing
_TOLERANCE = 1e-11
_MAX_STEPS = 20_000
_BLOCK_ROWS = 32_768


@dataclass(frozen=True, eq=False)
class Absorber:
    """The rows' levels in each effect. A level may have no row, and then has no effect.

    The levels of all the effects are numbered in one run, with the largest effect's first.
    """

    codes: tuple[Ints, ...]  # for each effect, each row's place among its levels
    sizes: tuple[int, ...]  # the largest first, for speed
    weights: Floats | None

    def take(self, positions: Ints) -> Absorber:
        weights = None if self.weights is None else self.weights[positions]
        return Absorber(tuple(codes[positions] for codes in self.codes), self.sizes, weights)

    @cached_property
    def starts(self) -> list[int]:
        """Where each effect's levels begin in the run, and where the last one's end."""
        return [0, *np.cumsum(self.sizes).tolist()]

    @cached_property
    def totals(self) -> Floats:
        """Each level's sum of weights."""
        return self._sums(self.weights)

    @cached_property
    def inverse_totals(self) -> Floats:
        """One over the totals of the largest effect."""
        return reciprocal(self.totals[: self.sizes[0]])

    @cached_property
    def minor_codes(self) -> list[Ints]:
        """The codes of the smaller effects, with their levels numbered in one run from 0."""
        offsets = (start - self.sizes[0] for start in self.starts[1:])
        pairs = zip(self.codes[1:], offsets, strict=False)
        return [codes + offset if offset else codes for codes, offset in pairs]

    @cached_property
    def table(self) -> csr_array:
        """The weight that each level of the largest effect shares with each of the others."""
        return self._crossed([(self.codes[0], codes) for codes in self.minor_codes], self.sizes[0])

    @cached_property
    def minor_table(self) -> csr_array:
        """The same among the levels of the smaller effects."""
        from scipy.sparse import diags_array

        own = diags_array(self.totals[self.sizes[0] :], format="csr")
        pairs = list(permutations(self.minor_codes, 2))
        return own + self._crossed(pairs, own.shape[0]) if pairs else own

    @cached_property
    def schur_diagonal(self) -> Floats:
        """Each smaller level's sum of squares within the largest effect: 0 if it is nested."""
        totals = self.totals[self.sizes[0] :]
        left = totals - self.table.power(2).T @ self.inverse_totals
        return np.where(left > 1e-12 * totals, left, 0)

    def effects(self, lines: Sequence[Floats] | Floats) -> Floats:
        """Regress each line on the dummies. The result has a row for each level."""
        sums, squares = np.empty((self.starts[-1], len(lines))), np.empty(len(lines))
        for at, line in enumerate(lines):
            progress.check()
            weighted = line if self.weights is None else line * self.weights
            sums[:, at], squares[at] = self._sums(weighted), weighted @ line
        major, minor = np.split(sums, [self.sizes[0]])
        means = major * self.inverse_totals[:, None]
        if len(self.sizes) == 1:
            return means
        left = np.maximum(squares - np.einsum("ij,ij->j", means, major), 1e-6 * squares)
        minor = self._conjugate_gradients(minor - self.table.T @ means, _TOLERANCE**2 * left)
        return np.vstack([means - self.table @ minor * self.inverse_totals[:, None], minor])

    def subtract(self, effects: Floats, lines: Floats) -> None:
        """Take from each line, in place, the sum of its effects at each row's levels."""
        by_line, buffer = np.ascontiguousarray(effects.T), np.empty(_BLOCK_ROWS)
        for line, own in zip(lines, by_line, strict=True):
            progress.check()
            for start in range(0, len(line), _BLOCK_ROWS):
                span = slice(start, start + _BLOCK_ROWS)
                part = line[span]
                for codes, first in zip(self.codes, self.starts, strict=False):
                    part -= own[first:].take(codes[span], out=buffer[: len(part)], mode="clip")

    def within(self, lines: Floats) -> Floats:
        """Return what the effects leave of each line, or of a single vector."""
        left = scratch.empty(np.atleast_2d(lines).shape)
        left[:] = lines
        self.subtract(self.effects(left), left)
        return left.reshape(np.shape(lines))

    def centred(self, effects: Floats) -> tuple[Floats, Floats]:
        """Shift each effect to a mean of 0 over the rows. Also return the constant taken out."""
        shifted, constant = effects.copy(), np.zeros(effects.shape[1])
        for start, stop in zip(self.starts, self.starts[1:], strict=False):
            totals = self.totals[start:stop]
            mean = totals @ effects[start:stop] / totals.sum()
            shifted[start:stop] -= np.outer(totals > 0, mean)
            constant += mean
        return shifted, constant

    def _sums(self, values: Floats | None) -> Floats:
        pairs = zip(self.codes, self.sizes, strict=True)
        return np.concatenate([np.bincount(c, values, size) for c, size in pairs], dtype=float)

    def _crossed(self, pairs: list[tuple[Ints, Ints]], height: int) -> csr_array:
        from scipy.sparse import csr_array

        rows, columns = (np.concatenate(side, dtype=np.int32) for side in zip(*pairs, strict=True))
        values = np.ones(len(rows)) if self.weights is None else np.tile(self.weights, len(pairs))
        return csr_array((values, (rows, columns)), (height, sum(self.sizes[1:])))

    def _conjugate_gradients(self, right: Floats, small: Floats) -> Floats:
        """Solve the Schur complement for all the columns at once, each until its own is small."""
        scale, table = reciprocal(self.schur_diagonal)[:, None], self.table
        solution, residual = np.zeros_like(right), right
        direction = residual * scale
        size = np.einsum("ij,ij->j", residual, direction)
        for _ in range(_MAX_STEPS):
            progress.check()
            if not (going := size > small).any():
                return solution
            means = table @ direction
            means *= self.inverse_totals[:, None]
            image = self.minor_table @ direction - table.T @ means
            step = going * size * reciprocal(np.einsum("ij,ij->j", direction, image))
            solution += step * direction
            residual = residual - step * image
            scaled, before = residual * scale, size
            size = np.einsum("ij,ij->j", residual, scaled) * (step > 0)
            direction = scaled + size * reciprocal(before) * direction
        raise LinregError(
            "The absorbed effects could not be told apart: too few rows link their levels. "
            "Absorb fewer of them."
        )


def reciprocal(values: Floats) -> Floats:
    """Give one over each value that is above 0, and 0 for the others."""
    return np.divide(1, values, out=np.zeros(values.shape), where=values > 0)
