"""The rows as a descent sees them, and runs of updates over them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats, Ints
from linreg_gui.solvers.descent_scaling import Scaling
from linreg_gui.solvers.matrix import Matrix

_CACHED_CELLS = 1 << 16  # so many numbers stay in the processor's cache between two uses
_ALWAYS_HELD_BYTES = 64 << 20
_GROUP = 48  # single-row updates solved for at once


@dataclass(frozen=True, eq=False)
class Lines:
    """Each line is √w [f y], so that with θ extended by −1 its product is √w (h − y)."""

    matrix: Matrix
    y: Floats
    weights: Floats | None
    scaling: Scaling

    @property
    def width(self) -> int:
        return len(self.scaling.kept)

    @property
    def piece(self) -> int:
        """How many lines to work on at a time."""
        return max(_CACHED_CELLS // (self.width + 1), 8)

    def take(self, positions: Ints) -> Floats:
        if self._held is not None:
            return self._held.take(positions, axis=0)
        out = np.empty((len(positions), self.width + 1))
        self._fill(out, self.matrix.take(positions).block(slice(0, len(positions))), positions)
        return out

    def pieces(self) -> Iterator[Floats]:
        for span in self.matrix.spans(self.piece):
            held = self._held
            yield self.take(np.arange(span.start, span.stop)) if held is None else held[span]

    def gradient(self, theta: Floats, positions: Ints) -> Floats:
        """F'W(Fθ − y)/m over some m rows."""
        total, extended = np.zeros(self.width + 1), np.append(theta, -1)
        for start in range(0, len(positions), self.piece):
            progress.check()
            lines = self.take(positions[start : start + self.piece])
            total += (lines @ extended) @ lines
        return total[:-1] / len(positions)

    def measure(self, theta: Floats) -> tuple[float, Floats]:
        """The cost and its gradient, in one pass over all the rows."""
        if self._held is None:
            return self._measure_unbuilt(theta)
        squares, total, extended = 0.0, np.zeros(self.width + 1), np.append(theta, -1)
        for lines in self.pieces():
            errors = lines @ extended
            squares += errors @ errors
            total += errors @ lines
        return float(squares) / (2 * len(self.y)), total[:-1] / len(self.y)

    def squared_lengths(self) -> tuple[float, float]:
        """The largest w‖f‖² of a row, and the mean that counts each row by its own."""
        parts = [np.einsum("ij,ij->i", each[:, :-1], each[:, :-1]) for each in self.pieces()]
        lengths = np.concatenate(parts)
        largest = float(lengths.max())
        return largest, float(np.average(lengths, weights=lengths / largest))

    @cached_property
    def _held(self) -> Floats | None:
        """All the lines, if there is room: a row drawn at random is then one read of memory."""
        shape = len(self.y), self.width + 1
        size = 8 * shape[0] * shape[1]
        if size > _ALWAYS_HELD_BYTES:
            import psutil

            if self.matrix.scattered or size > psutil.virtual_memory().available / 2:
                return None
        held = np.empty(shape)
        for span, block in self.matrix.blocks():
            progress.report("Laying out the rows", span.start / shape[0])
            self._fill(held[span], block, span)
        return held

    def _fill(self, out: Floats, block: Floats, positions: Ints | slice) -> None:
        out[:, :-1], out[:, -1] = self.scaling.features(block.T), self.y[positions]
        if self.weights is not None:
            out *= np.sqrt(self.weights[positions])[:, None]

    def _measure_unbuilt(self, theta: Floats) -> tuple[float, Floats]:
        errors = self.matrix.times(self.scaling.to_centred(theta)) - self.y
        shares = (errors if self.weights is None else errors * self.weights) / len(errors)
        sums = self.matrix.transposed_times([shares]).T
        return float(shares @ errors) / 2, self.scaling.features(sums, shares.sum())[0]


def update_in_turn(lines: Floats, theta: Floats, rate: float, size: int) -> tuple[Floats, Floats]:
    """θ := θ − rate F'(Fθ − y)/size, for each `size` lines in turn.

    Returns the last θ, and the sum of the θ that the steps started from.
    """
    extended, count = np.append(theta, -1), len(lines) // size
    moves = lines * (rate / size)
    moves[:, -1] = 0
    if size == 1 and count > 2 and len(theta) < 400:
        errors = _errors_in_groups(lines, moves, extended)
    else:
        errors = _errors_by_batch(lines, moves, extended, size)
    later_steps = np.arange(count - 1.0, -1, -1).repeat(size)
    return extended[:-1], count * theta - ((errors * later_steps) @ moves)[:-1]


def _errors_by_batch(lines: Floats, moves: Floats, extended: Floats, size: int) -> Floats:
    """The plain loop. It updates `extended`, and returns the errors that the steps met."""
    shape, errors = (-1, size, len(extended)), np.empty((len(lines) // size, size))
    for batch, move, met in zip(lines.reshape(shape), moves.reshape(shape), errors, strict=True):
        extended -= batch.dot(extended, met).dot(move)
    return errors.ravel()


def _errors_in_groups(lines: Floats, moves: Floats, extended: Floats) -> Floats:
    """The same for single rows, with no loop over them.

    The errors e that a group of rows meets in turn solve (I + rate L) e = Fθ − y, where L is
    the strict lower triangle of FF'.
    """
    from scipy.linalg.blas import dtrsv

    errors, whole = np.empty(len(lines)), len(lines) - len(lines) % _GROUP
    for span, size in (slice(whole), _GROUP), (slice(whole, None), len(lines) - whole):
        if not len(errors[span]):
            continue
        groups = lines[span].reshape(-1, size, len(extended))
        steps = moves[span].reshape(groups.shape)
        products = (groups @ np.ascontiguousarray(steps.mT)).mT  # BLAS reads by columns
        met = errors[span].reshape(-1, size)
        for group, step, product, each in zip(groups, steps, products, met, strict=True):
            group.dot(extended, each)
            dtrsv(product, each, 1, 0, 0, 1, 1, 1)  # upper, transposed, unit diagonal, in place
            extended -= each.dot(step)
    return errors
