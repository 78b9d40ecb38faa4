"""The small triangular factor of [Z y], from which every least-squares result follows."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats, Ints
from linreg_gui.solvers.bordered import Bordered, upper_root_in_order
from linreg_gui.solvers.matrix import BLOCK_ROWS, Matrix
from linreg_gui.threads import in_background


@dataclass(frozen=True, eq=False)
class Factor:
    """With weights W: Z'WZ = r'r and Z'Wy = r'effects, and the least-squares fit leaves `rss`."""

    r: Floats  # rank × columns; triangular in the kept columns
    effects: Floats
    rss: float
    root: Floats  # columns × rank; root root' inverts Z'WZ, and is 0 in a redundant column
    kept: Ints
    first_line: Floats  # of the root for X and not Z; the other lines are the same
    bordered: Bordered | None = None  # another root of Z'WZ, if Z is mostly one category's dummies

    @property
    def original_root(self) -> Floats:
        return np.vstack([self.first_line, self.root[1:]])

    @property
    def rank(self) -> int:
        return len(self.kept)

    @property
    def redundant(self) -> Ints:
        return np.setdiff1d(np.arange(len(self.root)), self.kept)

    @cached_property
    def inflation(self) -> float:
        """The largest variance inflation: cross-products lose about its logarithm in digits."""
        lengths = np.einsum("ij,ij->j", self.r, self.r)
        return float((lengths * np.einsum("ij,ij->i", self.root, self.root)).max(initial=1))

    def relations(self) -> Floats:
        """Find for each redundant column the b with Z b = 0 and 1 in that column."""
        redundant = self.redundant
        relations = -self.root @ self.r[:, redundant]
        relations[redundant, np.arange(len(redundant))] = 1
        return relations


@dataclass(frozen=True, eq=False)
class LeastSquares:
    factor: Factor
    centred: Floats  # coefficients of Z; 0 in a redundant column
    estimates: Floats  # the same, of X
    explained: float  # the sum of squares about the mean, or about 0 without an intercept

    @property
    def rss(self) -> float:
        return self.factor.rss


def by_cholesky(cross: Floats, shift: Floats, dummies: range | None = None) -> Factor | None:
    """Factor the cross-products of [Z y]. None if they are singular to working precision."""
    width = len(cross) - 1
    square, bordered = cross[:width, :width], None
    try:
        r = upper_root(square) if dummies is None else upper_root_in_order(square, dummies)
    except np.linalg.LinAlgError:
        return None
    progress.check()
    if dummies is not None and (found := Bordered.root_of(square, dummies)).inverse is not None:
        bordered, root = found, found.solved(r.T)
        for line in range(width):  # what lies under the diagonal is rounding
            root[line, :line] = 0
    else:
        root = inverted(r)
    effects = root.T @ cross[:width, width]
    rss = max(cross[width, width] - effects @ effects, 0)
    return Factor(r, effects, float(rss), root, np.arange(width), root[0] - shift @ root, bordered)


def by_second_pass(first: Factor, matrix: Matrix, weights: Floats | None) -> Factor:
    """Refine a factor to a QR's accuracy (CholeskyQR2). Its effects still need a correction.

    Z root should be orthonormal. It nearly is, so its cross-products lose no digits.
    """
    correction = upper_root(matrix.cross_in(first.root, weights))
    undone = inverted(correction)
    r, root = correction @ first.r, first.root @ undone
    return replace(
        first,
        r=r,
        effects=first.effects @ undone,
        root=root,
        first_line=root[0] - matrix.shift @ root,
    )


def by_eigenvalues(cross: Floats, shift: Floats) -> Factor:
    """Factor cross-products that may be singular, judging the rank by half the digits."""
    lengths = np.sqrt(np.diag(cross))
    lengths[lengths == 0] = 1
    values, vectors = np.linalg.eigh(cross / np.outer(lengths, lengths))
    square_root = np.sqrt(np.maximum(values, 0))[:, None] * vectors.T * lengths
    square_root[:, np.diag(cross) == 0] = 0
    return _keep_in_order(square_root, shift, precision=2e-7)


def by_householder(matrix: Matrix, y: Floats, weights: Floats | None) -> Factor:
    """Factor the rows themselves, by a QR of each block stacked under the factor so far."""
    r = np.empty((0, matrix.width + 1))
    # numpy holds the GIL throughout the QR of up to 500 columns, so wide blocks are kept short.
    for span in matrix.spans(
        BLOCK_ROWS if matrix.width <= 128 else max(BLOCK_ROWS // 4, matrix.width)
    ):
        progress.report("Factorising", span.start / matrix.height)
        block = matrix.block(span)
        stack = np.empty((matrix.width + 1, len(r) + block.shape[1]))
        stack[:, : len(r)] = r.T
        stack[:-1, len(r) :] = block
        stack[-1, len(r) :] = y[span]
        if weights is not None:
            stack[:, len(r) :] *= np.sqrt(weights[span])
        r = triangle(stack.T)
    return _keep_in_order(r, matrix.shift, precision=2e-13, known=matrix.noise)


def upper_root(cross: Floats) -> Floats:
    """Find the upper triangular r with r'r = cross."""
    return np.asarray(np.linalg.cholesky(cross, upper=True), float)


def triangle(columns: Floats) -> Floats:
    """Find the R of the columns' QR factorisation."""
    factorise = partial(np.linalg.qr, mode="r")
    slow = columns.shape[1] > 500  # too slow for a cancel to wait for it
    return np.asarray(in_background(factorise, columns) if slow else factorise(columns), float)


def back_substitute(r: Floats, right: Floats) -> Floats:
    """Solve r x = right for an upper triangular r, by halves so that large ones run as products."""
    half = len(r) // 2
    if half < 64:
        return np.linalg.solve(r, right).astype(np.float64, copy=False)
    progress.check()
    lower = back_substitute(r[half:, half:], right[half:])
    upper = back_substitute(r[:half, :half], right[:half] - r[:half, half:] @ lower)
    return np.concatenate([upper, lower])


def inverted(r: Floats) -> Floats:
    """Invert an upper triangular r, by halves."""
    half = len(r) // 2
    if half < 64:
        return back_substitute(r, np.eye(len(r)))
    inverse = np.zeros_like(r)
    inverse[:half, :half] = inverted(r[:half, :half])
    inverse[half:, half:] = lower = inverted(r[half:, half:])
    inverse[:half, half:] = back_substitute(r[:half, :half], -r[:half, half:] @ lower)
    return inverse


def _keep_in_order(
    square_root: Floats, shift: Floats, precision: float, known: Floats | None = None
) -> Factor:
    """Keep each column that adds more to those before it than rounding could have.

    Going in formula order makes the later of two redundant columns the one that goes. The
    rounding is that of the factorisation, and that of data saved to 15 digits before the shift.
    """
    columns, y = np.ascontiguousarray(square_root[:, :-1].T), square_root[:, -1]
    width = len(columns)
    lengths = np.linalg.norm(columns, axis=1)
    noise = precision * lengths + 1e-14 * np.abs(shift) * lengths[:1]
    if known is not None:  # an error that the columns came with
        noise += known
    basis, root = np.zeros_like(columns), np.zeros((width, width))
    kept: list[int] = []
    for index, column in enumerate(columns):
        progress.check()
        rank = len(kept)
        along = basis[:rank] @ column
        rest = column - along @ basis[:rank]
        rest -= (basis[:rank] @ rest) @ basis[:rank]
        relation = -along @ root[:rank]
        relation[index] = 1
        length = np.linalg.norm(rest)
        if length > np.abs(relation) @ noise:
            basis[rank], root[rank] = rest / length, relation / length
            kept.append(index)
    basis = basis[: len(kept)]
    effects = basis @ y
    rss = float(np.sum((y - effects @ basis) ** 2))
    root = root[: len(kept)].T.copy()
    return Factor(
        basis @ columns.T, effects, rss, root, np.array(kept, int), root[0] - shift @ root
    )
