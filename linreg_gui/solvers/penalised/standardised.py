"""Standardising the columns for a penalty, and the loss of each training set."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats, Ints
from linreg_gui.solvers.matrix import Matrix, require_summable
from linreg_gui.solvers.penalised.loss import CrossLoss, Loss, RowLoss


@dataclass(frozen=True, eq=False)
class Scaling:
    """How standardised coefficients become those of a Matrix."""

    columns: Ints  # the penalised ones: all but the intercept and any that are constant
    scales: Floats  # their population SDs
    y_mean: float
    width: int
    intercept: bool

    def centred(self, offset: float, coefficients: Floats) -> Floats:
        centred = np.zeros(self.width)
        centred[self.columns] = coefficients / self.scales
        if self.intercept:
            centred[0] = self.y_mean + offset
        return centred


@dataclass(frozen=True, eq=False)
class Standardised:
    """All the rows, and what is left of them without each split. All share one scaling."""

    scaling: Scaling
    whole: Loss
    training: tuple[Loss, ...]
    axes: Floats | None = None  # where the losses are in rotated columns, each of those as a line

    def unrotated(self, path: Floats) -> Floats:
        return path if self.axes is None else path @ self.axes

    def centred(self, loss: Loss, coefficients: Floats) -> Floats:
        """One of its losses' solutions, as coefficients of the matrix."""
        return self.scaling.centred(
            float(offsets(loss, coefficients)), self.unrotated(coefficients)
        )

    def rotated(self) -> Standardised:
        """Rotate a wide design onto its principal axes, which are no more than its rows.

        A ridge penalty does not notice a rotation, so it can be solved in this smaller space.
        """
        if not isinstance(self.whole, RowLoss):
            return self
        columns, y = self.whole.lines[:-1], self.whole.lines[-1]
        values, vectors = np.linalg.eigh(columns.T @ columns)
        kept = values > 1e-14 * values.max()
        sizes, vectors = np.sqrt(values[kept, None]), vectors[:, kept].T
        lines = np.vstack([sizes * vectors, y])
        whole, *training = (
            RowLoss.of(lines, loss.shares * loss.weight, self.scaling.intercept)
            for loss in (self.whole, *self.training)
            if isinstance(loss, RowLoss)
        )
        return Standardised(self.scaling, whole, tuple(training), (vectors / sizes) @ columns.T)


def offsets(loss: Loss, path: Floats) -> Floats:
    """The intercept that goes with each line of coefficients."""
    intercepts: Floats = loss.centre[-1] - path @ loss.centre[:-1]
    return intercepts


def standardise(
    matrix: Matrix,
    y: Floats,
    weights: Floats | None,
    folds: Sequence[Ints],
    splits: Sequence[range],
) -> Standardised:
    """`folds` share out the rows, and each split names those of them that it holds out."""
    mean = float(np.average(y, weights=weights)) if matrix.intercept else 0.0
    route = _from_rows if matrix.width > matrix.height else _from_cross_products
    with np.errstate(over="ignore", invalid="ignore"):
        return route(matrix, y - mean, mean, weights, folds, splits)


def _from_cross_products(
    matrix: Matrix,
    y: Floats,
    mean: float,
    weights: Floats | None,
    folds: Sequence[Ints],
    splits: Sequence[range],
) -> Standardised:
    parts = list(_fold_crosses(matrix, y, weights, folds))
    total = sum(parts[1:], parts[0])
    require_summable(total)
    ones = matrix.width + 1
    moments = total[ones, : matrix.width], np.diag(total)[: matrix.width]
    scaling = _scaling(matrix, mean, *(sums / total[ones, ones] for sums in moments))
    picked = np.array([ones, *scaling.columns, matrix.width])
    scales = np.array([1, *scaling.scales, 1])

    def loss(sums: Floats) -> CrossLoss:
        progress.check()
        return CrossLoss.of(sums[picked][:, picked] / scales / scales[:, None], matrix.intercept)

    training = (loss(total - sum(parts[fold] for fold in split)) for split in splits)
    return Standardised(scaling, loss(total), tuple(training))


def _fold_crosses(
    matrix: Matrix, y: Floats, weights: Floats | None, folds: Sequence[Ints]
) -> Iterator[Floats]:
    """Of [Z y 1]."""
    for held in folds:
        own = None if weights is None else weights[held]
        yield matrix.take(held).cross(own, [y[held], np.ones(len(held))])


def _from_rows(
    matrix: Matrix,
    y: Floats,
    mean: float,
    weights: Floats | None,
    folds: Sequence[Ints],
    splits: Sequence[range],
) -> Standardised:
    weights = np.ones(len(y)) if weights is None else weights
    lines, shares = np.empty((matrix.width + 1, len(y))), weights / weights.sum()
    for span in matrix.spans(max(64, 4_000_000 // matrix.width)):
        lines[:-1, span] = matrix.block(span)
    lines[-1] = y
    squares = np.einsum("ij,ij,j->i", lines, lines, shares)
    require_summable(squares)
    scaling = _scaling(matrix, mean, lines[:-1] @ shares, squares[:-1])
    lines = lines[np.append(scaling.columns, matrix.width)]
    lines[:-1] /= scaling.scales[:, None]
    training = []
    for split in splits:
        progress.check()
        own = weights.copy()
        own[np.concatenate([folds[fold] for fold in split])] = 0
        training.append(RowLoss.of(lines, own, matrix.intercept))
    return Standardised(scaling, RowLoss.of(lines, weights, matrix.intercept), tuple(training))


def _scaling(matrix: Matrix, y_mean: float, means: Floats, squares: Floats) -> Scaling:
    """Choose each column's scale. With no intercept, a constant one is scaled by its size."""
    variances = squares - means**2
    varies = variances > 1e-13 * squares + (1e-14 * matrix.shift) ** 2
    scales = np.sqrt(np.where(varies, variances, 0 if matrix.intercept else squares))
    columns = np.flatnonzero(scales)
    return Scaling(columns, scales[columns], y_mean, matrix.width, matrix.intercept)
