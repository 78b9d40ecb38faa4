"""The rows as a descent sees them, and runs of updates over them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats, Ints
from linreg_gui.solvers.descent.scaling import Scaling
from linreg_gui.solvers.matrix import Matrix

_CACHED_CELLS = 1 << 14  # so many numbers stay in the processor's cache between two uses
_MAX_LINES = 750  # not a power of two, at which columns crowd the same sets of the cache
_ALWAYS_HELD_BYTES = 256 << 20


@dataclass(frozen=True, eq=False)
class Lines:
    """The weighted rows √w [f y], whose product with θ extended by −1 is √w (h − y)."""

    matrix: Matrix
    y: Floats
    weights: Floats | None
    scaling: Scaling

    @property
    def width(self) -> int:
        return len(self.scaling.kept)

    @cached_property
    def piece(self) -> int:
        """How many lines to work on at a time. Building them has a cost for each column."""
        return max(
            min(_CACHED_CELLS // (self.width + 1), _MAX_LINES), 250 if self._held is None else 8
        )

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
        """Compute F'W(Fθ − y)/m over some m rows."""
        total, extended = np.zeros(self.width + 1), np.append(theta, -1)
        for start in range(0, len(positions), self.piece):
            progress.check()
            lines = self.take(positions[start : start + self.piece])
            total += lines.dot(extended).dot(lines)
        return total[:-1] / len(positions)

    def measure(self, theta: Floats) -> tuple[float, Floats]:
        """Find the cost and its gradient, in one pass over all the rows."""
        if self._held is None:
            return self._measure_unbuilt(theta)
        squares, total, extended = 0.0, np.zeros(self.width + 1), np.append(theta, -1)
        for lines in self.pieces():
            progress.check()
            errors = lines.dot(extended)  # `@` would keep the GIL, as its result is so short
            squares += errors @ errors
            total += errors.dot(lines)
        return float(squares) / (2 * len(self.y)), total[:-1] / len(self.y)

    def squared_lengths(self) -> tuple[float, float]:
        """Find the largest w‖f‖² of a row, and the mean that counts each row by its own."""
        parts = [np.einsum("ij,ij->i", rows[:, :-1], rows[:, :-1]) for rows in self.pieces()]
        lengths = np.concatenate(parts)
        largest = float(lengths.max())
        return largest, float(np.average(lengths, weights=lengths / largest))

    @cached_property
    def _held(self) -> Floats | None:
        """Build all the lines, if there is room, so that a random row is one read of memory."""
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

    Returns the last θ, and each row's error at its turn, times the rate over the size.
    """
    if size == 1:
        return _one_by_one(lines[:, :-1], lines[:, -1], theta, rate)
    return _batch_by_batch(lines.reshape(len(lines) // size, size, -1), theta, rate / size)


def sum_of_starts(lines: Floats, theta: Floats, scaled_errors: Floats, size: int) -> Floats:
    """Sum the θ that those steps started from."""
    count = len(lines) // size
    later_steps = np.arange(count - 1.0, -1, -1).repeat(size)
    return count * theta - ((scaled_errors * later_steps) @ lines)[:-1]


def _batch_by_batch(batches: Floats, theta: Floats, rate: float) -> tuple[Floats, Floats]:
    extended, errors = np.append(theta, -1), np.empty(batches.shape[:2])
    for batch, met in zip(batches, errors, strict=True):
        extended -= rate * batch.dot(extended, met).dot(batch)
        extended[-1] = -1
    return extended[:-1], rate * errors.ravel()


def _one_by_one(features: Floats, y: Floats, theta: Floats, rate: float) -> tuple[Floats, Floats]:
    """Take steps on single rows, with LAPACK running the loop.

    For each row i in turn, dormrz does c := c − τ v v'c, where v is 1 at i and ends with the
    row f. With c = [−y, θ], v'c is that row's error f'θ − y, so with the rate as τ this is the
    update θ := θ − τ f (f'θ − y) itself. It also takes τ times that error from c[i].
    """
    from scipy.linalg.lapack import dormrz

    state, rows = np.concatenate([-y, theta])[:, None], len(y)
    vectors = np.empty((rows, len(state)), order="F")  # only the last columns are ever read
    vectors[:, rows:] = features
    state = dormrz(vectors, np.full(rows, rate), state, "L", "T", 1, 1)[0]
    return state[rows:, 0].copy(), -y - state[:rows, 0]
