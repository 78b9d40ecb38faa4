"""The squared error of some of the rows, as a quadratic in the standardised coefficients.

A tall table is reduced to cross-products. One with more columns than rows is kept as it is.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from linreg_gui.arrays import Bools, Floats, Ints

_DAMPING = 1e-12  # keeps redundant columns solvable; further steps take its bias out again


class Loss(Protocol):
    """Half the weighted mean squared error is b'Gb / 2 − pull'b, plus a constant."""

    @property
    def centre(self) -> Floats:
        """The means of the columns and then of y; all 0 if there is no intercept."""

    @property
    def weight(self) -> float:
        """The total weight of the rows."""

    @property
    def pull(self) -> Floats: ...

    def times(self, active: Ints, coefficients: Floats) -> Floats:
        """G b, where b is 0 outside the active columns."""

    def gram(self, active: Ints) -> Floats:
        """G among the active columns."""

    def eigenvalues(self, active: Ints) -> Floats:
        """The eigenvalues of G among the active columns, perhaps without some that are 0."""

    def solve(self, active: Ints, ridge: float, right: Floats) -> Floats:
        """(G + ridge I)⁻¹ right, among the active columns."""

    def squared_errors(self, offsets: Floats, path: Floats) -> Floats:
        """The weighted sum over the rows, for each line of `path` and its intercept."""


@dataclass(frozen=True, eq=False)
class CrossLoss:
    cross: Floats  # mean products of the columns and y, about `centre`
    centre: Floats
    weight: float

    @staticmethod
    def of(sums: Floats, intercept: bool) -> CrossLoss:
        """Build the loss from the sums of products of [1, columns, y]."""
        weight = float(sums[0, 0])
        centre = sums[0, 1:] / weight * intercept
        return CrossLoss(sums[1:, 1:] / weight - np.outer(centre, centre), centre, weight)

    @property
    def pull(self) -> Floats:
        return self.cross[-1, :-1]

    def times(self, active: Ints, coefficients: Floats) -> Floats:
        return _combination(self.cross, active, coefficients)[:-1]

    def gram(self, active: Ints) -> Floats:
        return self.cross[active][:, active]

    def eigenvalues(self, active: Ints) -> Floats:
        return np.asarray(np.linalg.eigvalsh(self.gram(active)), float)

    def solve(self, active: Ints, ridge: float, right: Floats) -> Floats:
        return _damped_solve(self.gram(active), ridge, right)

    def squared_errors(self, offsets: Floats, path: Floats) -> Floats:
        contrasts = np.column_stack([-path, np.ones(len(path))])
        spread = np.einsum("ij,ij->i", contrasts @ self.cross, contrasts)
        errors: Floats = self.weight * (spread + (contrasts @ self.centre - offsets) ** 2)
        return errors


@dataclass(frozen=True, eq=False)
class RowLoss:
    lines: Floats  # the columns and then y, one to a line; shared by all the folds
    shares: Floats  # of each row in `weight`; 0 for one that is held out
    centre: Floats
    weight: float
    pull: Floats

    @staticmethod
    def of(lines: Floats, weights: Floats, intercept: bool) -> RowLoss:
        shares = weights / weights.sum()
        centre = lines @ shares * intercept
        pull = lines[:-1] @ (shares * (lines[-1] - centre[-1]))
        return RowLoss(lines, shares, centre, float(weights.sum()), pull)

    def times(self, active: Ints, coefficients: Floats) -> Floats:
        return self.lines[:-1] @ (self.shares * self._fitted(active, coefficients))

    def gram(self, active: Ints) -> Floats:
        root = self._root(active)
        return root @ root.T

    def eigenvalues(self, active: Ints) -> Floats:
        root = self._root(active)
        return np.asarray(
            np.linalg.eigvalsh(root @ root.T if len(root) < len(root.T) else root.T @ root), float
        )

    def solve(self, active: Ints, ridge: float, right: Floats) -> Floats:
        if len(active) <= len(self.shares) or ridge == 0:
            return _damped_solve(self.gram(active), ridge, right)
        # Woodbury's identity: a system of the size of the rows.
        kernel, roots = self._kernel(active), np.sqrt(self.shares)
        ridge = max(ridge, _DAMPING * np.trace(kernel))
        dual = roots * _damped_solve(kernel, ridge, roots * self._fitted(active, right))
        back: Floats = (self.lines @ dual - self.centre * dual.sum())[active]
        return (right - back) / ridge

    def squared_errors(self, offsets: Floats, path: Floats) -> Floats:
        residuals = self.lines[-1] - offsets[:, None] - path @ self.lines[:-1]
        errors: Floats = self.weight * residuals**2 @ self.shares
        return errors

    def _fitted(self, active: Ints, coefficients: Floats) -> Floats:
        return _combination(self.lines, active, coefficients) - coefficients @ self.centre[active]

    def _kernel(self, active: Ints) -> Floats:
        """Update the rows' Gram matrix for the few columns that came or went since last time."""
        (included, kernel), wanted = self._last_kernel, np.zeros(len(self.lines), bool)
        wanted[active] = True
        come, gone = (
            self._root(np.flatnonzero(at)) for at in (wanted > included, wanted < included)
        )
        kernel += come.T @ come - gone.T @ gone
        included[:] = wanted
        return kernel.copy()

    @cached_property
    def _last_kernel(self) -> tuple[Bools, Floats]:
        return np.zeros(len(self.lines), bool), np.zeros((len(self.shares),) * 2)

    def _root(self, active: Ints) -> Floats:
        root: Floats = (self.lines[active] - self.centre[active, None]) * np.sqrt(self.shares)
        return root


def _combination(lines: Floats, active: Ints, coefficients: Floats) -> Floats:
    """Form a linear combination of some lines, picking them out only if they are few."""
    if 3 * len(active) < len(lines):
        return coefficients @ lines[active]
    return np.bincount(active, coefficients, len(lines)) @ lines


def _damped_solve(gram: Floats, ridge: float, right: Floats) -> Floats:
    diagonal = np.einsum("ii->i", gram)
    diagonal += np.maximum(ridge, _DAMPING * np.maximum(diagonal, 1))
    return np.linalg.solve(gram, right).astype(np.float64, copy=False)
