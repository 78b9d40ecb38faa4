"""A design matrix that exists only a block of rows at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial, reduce
from itertools import pairwise, starmap
from typing import TypeVar

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Bools, Floats, Ints, Rows, Strip
from linreg_gui.errors import LinregError
from linreg_gui.scratch import arrays as scratch
from linreg_gui.solvers.doubled import Pair, two_product, two_sum
from linreg_gui.threads import in_parallel

T = TypeVar("T")
BLOCK_ROWS = 4096
_ALL = slice(None)
_PARTS = 8
_MANY_LEVELS = 48  # above this, a category's dummies are summed by index and not built
_MOSTLY_DUMMIES = 500


@dataclass(frozen=True, eq=False)
class Matrix:
    """Z = X − shift, where the shift is near each column's mean, so that few digits cancel.

    Only a matrix with an intercept, which is column 0, is shifted. Blocks are transposed: one
    line per column of Z, which is 0 if no strip names it. Vectors run over the rows in use, as
    picked by `rows`.
    """

    strips: tuple[Strip, ...]
    height: int
    shift: Floats
    intercept: bool
    rows: Ints | None = None
    shifted: bool = False  # the strips hold Z itself
    noise: Floats | None = None  # the length of each column's error, where it is more than rounding

    @staticmethod
    def centred(strips: Sequence[Strip], width: int, rows: Ints, intercept: bool) -> Matrix:
        whole = len(rows) == 0 or rows[-1] == len(rows) - 1  # rows ascend
        shift = np.zeros(width)
        if intercept and len(rows):
            some = rows[:: -(-len(rows) // 512)]
            for strip in strips:
                if strip.factors and strip.codes is None:
                    shift[strip.columns[0]] = _values(strip, some, len(some)).sum() / len(some)
        return Matrix(tuple(strips), len(rows), shift, intercept, None if whole else rows)

    @staticmethod
    def of(x: Floats, intercept: bool = True) -> Matrix:
        """Make a matrix of an array's columns, after a column of ones if there is an intercept."""
        factors = [()] * intercept + [(np.ascontiguousarray(column),) for column in x.T]
        strips = [Strip(factor, np.array([at])) for at, factor in enumerate(factors)]
        return Matrix.centred(strips, len(strips), np.arange(len(x)), intercept)

    @property
    def width(self) -> int:
        return len(self.shift)

    @property
    def scattered(self) -> bool:
        """Whether a category has so many levels that whole blocks are mostly zeros."""
        return bool(self._wide)

    @property
    def dummies(self) -> range | None:
        """The columns of a category that has hundreds of them, and most of the matrix's."""
        for strip in self._wide:
            own = strip.columns[strip.columns >= 0]
            if (
                len(own) >= max(_MOSTLY_DUMMIES, 0.9 * self.width)
                and np.ptp(own) < len(own) < self.width
            ):
                return range(int(own.min()), int(own.max()) + 1)
        return None

    def take(self, positions: Ints) -> Matrix:
        """Pick some of the rows, in the order given, and keep the shift."""
        rows = positions if self.rows is None else self.rows[positions]
        return replace(self, height=len(rows), rows=rows)

    def to_original(self, coefficients: Floats) -> Floats:
        """Turn coefficients of Z (along the first axis) into coefficients of X."""
        return unshift(coefficients, self.shift)

    def to_centred(self, coefficients: Floats) -> Floats:
        return unshift(coefficients, -self.shift)

    def spans(self, size: int = BLOCK_ROWS, part: slice = _ALL) -> Iterator[slice]:
        first, stop, _ = part.indices(self.height)
        for start in range(first, stop, size):
            progress.check()
            yield slice(start, min(start + size, stop))

    def block(self, span: slice) -> Floats:
        out = np.zeros((self.width, len(range(self.height)[span])))
        self._fill(self.strips, np.arange(self.width), span, out)
        return out

    def whole(self) -> Floats:
        """Build every row, as one block."""
        out = scratch.full((self.width, self.height), 0)
        for span in self.spans(8 * BLOCK_ROWS):
            self._fill(self.strips, np.arange(self.width), span, out[:, span])
        return out

    def blocks(self, part: slice = _ALL) -> Iterator[tuple[slice, Floats]]:
        size = BLOCK_ROWS if self.width <= 512 else BLOCK_ROWS // 4
        return ((span, self.block(span)) for span in self.spans(size, part))

    def in_parts(self, work: Callable[[slice], T], heavy: bool = False) -> Iterator[T]:
        """Run `work` over all the rows, on several threads if it outweighs filling blocks.

        The parts do not depend on the number of cores, so neither does the rounding.
        """
        light = len(self._narrow) < 48 and not (heavy and self.height > 25 * BLOCK_ROWS)
        if self.height < 4 * BLOCK_ROWS or light or self.width > 2000:
            return iter([work(_ALL)])
        edges = np.linspace(0, self.height, _PARTS + 1).astype(int).tolist()
        return in_parallel(work, starmap(slice, pairwise(edges)))

    def exact_block(self, span: slice) -> Pair:
        """Form a block, with what rounding took from its powers, products and shift."""
        rows = self._rows(span)
        high, low = np.zeros((2, self.width, span.stop - span.start))
        for strip in self.strips:
            value, error = strip.factors[0][rows] if strip.factors else np.ones(1), np.zeros(1)
            for factor in strip.factors[1:]:
                value, lost = two_product(value, factor[rows])
                error = error * factor[rows] + lost
            if strip.codes is None:
                high[strip.columns[0]], low[strip.columns[0]] = value, error
            else:
                index = strip.columns[strip.codes[rows]]
                at = np.flatnonzero(index >= 0)
                for part, values in ((high, value), (low, error)):
                    part[index[at], at] = values[at] if len(values) > 1 else values
        high, lost = two_sum(high, -self._offsets[:, None])
        return two_sum(high, low + lost)

    def times(self, coefficients: Floats) -> Floats:
        """Compute Z b."""
        out = scratch.empty(self.height)
        narrow = coefficients[self._narrow]
        for span, block in self._narrow_blocks():
            np.matmul(narrow, block, out=out[span])
            for index, value in self._scatter(span):
                out[span] += coefficients[index] * value
        return out

    def transposed_times(self, vectors: Sequence[Floats] | Floats, part: slice = _ALL) -> Floats:
        """Compute Z'v, with one column for each vector. The vectors may be of a `part` alone."""
        out, first = np.zeros((self.width, len(vectors))), part.start or 0
        for span, block in self._narrow_blocks(part=part):
            parts = np.stack([vector[span.start - first : span.stop - first] for vector in vectors])
            out[self._narrow] += block @ parts.T
            for index, value in self._scatter(span):
                out += _sums_by(index, parts * value, self.width).T
        return out

    def cross(self, weights: Floats | None = None, beside: Sequence[Floats] = ()) -> Floats:
        """Compute A'WA, where A is Z with the vectors `beside` it as further columns."""
        return reduce(np.add, self.in_parts(partial(self._cross, weights, beside)))

    def _cross(self, weights: Floats | None, beside: Sequence[Floats], part: slice) -> Floats:
        size = self.width + len(beside)
        built = np.concatenate([self._narrow, np.arange(self.width, size)])
        total, inner = np.zeros((size, size)), np.zeros((len(built), len(built)))
        side = np.zeros((len(built), size))
        for span, block in self._narrow_blocks(beside, part):
            scatter = self._scatter(span)
            if weights is not None:
                root = np.sqrt(weights[span])
                block *= root
                scatter = [(index, value * root) for index, value in scatter]
            inner += block @ block.T
            for index, value in scatter:
                side += _sums_by(index, block * value, size)
                for other, its_value in scatter:
                    np.add.at(total.reshape(-1), index * size + other, value * its_value)
        total[built] += side
        total[:, built] += side.T
        total[np.ix_(built, built)] += inner
        return total

    def cross_in(self, basis: Floats, weights: Floats | None) -> Floats:
        """Compute (ZB)'W(ZB). Changing basis first keeps the digits that `cross` would lose."""
        if self.scattered:
            return basis.T @ self.cross(weights) @ basis

        def work(part: slice) -> Floats:
            total = np.zeros((basis.shape[1],) * 2)
            for span, block in self.blocks(part):
                turned = basis.T @ block
                if weights is not None:
                    turned *= np.sqrt(weights[span])
                total += turned @ turned.T
            return total

        return reduce(np.add, self.in_parts(work, heavy=True))

    def squared_norms(self, basis: Floats) -> Floats:
        """Compute ‖z B‖² for each row z."""
        out = scratch.empty(self.height)

        def work(part: slice) -> Floats:
            for span, block in self.blocks(part):
                turned = basis.T @ block
                np.einsum("ij,ij->j", turned, turned, out=out[span])
            return out

        if not self.scattered or self.height < self.width:
            return list(self.in_parts(work, heavy=True))[-1]
        return self.quadratic_forms(basis @ basis.T)

    def quadratic_forms(self, form: Floats) -> Floats:
        """z F z' for each row z, where F is symmetric with no eigenvalue below 0."""
        out = scratch.empty(self.height)
        side = np.ascontiguousarray(form[:, self._narrow])
        inner = side[self._narrow]
        for span, block in self._narrow_blocks():
            scatter = self._scatter(span)
            out[span] = np.einsum("ij,ij->j", inner @ block, block)
            for index, value in scatter:
                out[span] += 2 * value * np.einsum("ji,ij->j", side[index], block)
                for other, its_value in scatter:
                    out[span] += form[index, other] * value * its_value
        np.maximum(out, 0, out=out)
        return out

    def group_sums(self, multipliers: Floats, groups: Ints, count: int) -> Floats:
        """Sum multiplier × row within each group, to one line per group."""
        sums = np.zeros((self.width, count))
        for span, block in self._narrow_blocks():
            block *= multipliers[span]
            for column, values in zip(self._narrow, block, strict=True):
                np.add.at(sums[column], groups[span], values)
            for index, value in self._scatter(span):
                np.add.at(sums.reshape(-1), index * count + groups[span], value * multipliers[span])
        return sums.T

    @cached_property
    def _offsets(self) -> Floats:
        return np.zeros(self.width) if self.shifted else self.shift

    @cached_property
    def _wide(self) -> list[Strip]:
        return [strip for strip in self.strips if _is_wide(strip)]

    @cached_property
    def _narrow(self) -> Ints:
        """The columns that are built even where the matrix is scattered."""
        built: Bools = np.ones(self.width, bool)
        for strip in self._wide:
            built[strip.columns[strip.columns >= 0]] = False
        return np.flatnonzero(built)

    def _rows(self, span: slice) -> Rows:
        return slice(*span.indices(self.height)) if self.rows is None else self.rows[span]

    def _narrow_blocks(
        self, beside: Sequence[Floats] = (), part: slice = _ALL
    ) -> Iterator[tuple[slice, Floats]]:
        """Yield blocks of the narrow columns. Each is overwritten by the next."""
        strips = [strip for strip in self.strips if not _is_wide(strip)]
        built = len(self._narrow)
        line_of = np.zeros(self.width, int)
        line_of[self._narrow] = np.arange(built)
        size = min(max(2**19 // max(built, 1), BLOCK_ROWS // 4), 4 * BLOCK_ROWS)  # about 4 MB
        # The padding keeps the lines from all falling in the same sets of the cache.
        buffer = np.zeros((built + len(beside), min(size, self.height) + 8))
        for span in self.spans(size, part):
            block = buffer[:, : span.stop - span.start]
            self._fill(strips, line_of, span, block)
            for line, vector in enumerate(beside, built):
                block[line] = vector[span]
            yield span, block

    def _fill(self, strips: Sequence[Strip], line_of: Ints, span: slice, out: Floats) -> None:
        rows, count = self._rows(span), out.shape[1]
        for strip in strips:
            if strip.codes is None:
                column = strip.columns[0]
                offset = self._offsets[column]
                np.subtract(_values(strip, rows, count), offset, out[line_of[column]])
                continue
            codes = strip.codes[rows]
            value = _values(strip, rows, count) if strip.factors else None
            for code in np.flatnonzero(strip.columns >= 0).tolist():
                line = out[line_of[strip.columns[code]]]
                line[:] = codes == code
                if value is not None:
                    line *= value

    def _scatter(self, span: slice) -> list[tuple[Ints, Floats]]:
        """Find for each wide strip the column and the value of each row's one entry."""
        rows, entries = self._rows(span), []
        for strip in self._wide:
            assert strip.codes is not None
            index = strip.columns[strip.codes[rows]].astype(np.int64)
            entries.append((np.maximum(index, 0), _values(strip, rows, len(index)) * (index >= 0)))
        return entries


def unshift(coefficients: Floats, shift: Floats) -> Floats:
    """Move the origin back by `shift`, which changes the intercept alone."""
    moved = coefficients.copy()
    if shift.any():
        moved[0] -= shift @ coefficients
    return moved


def _is_wide(strip: Strip) -> bool:
    return len(strip.columns) > _MANY_LEVELS


def _values(strip: Strip, rows: Rows, count: int) -> Floats:
    if not strip.factors:
        return np.ones(count)
    values = strip.factors[0][rows]
    for factor in strip.factors[1:]:
        values = values * factor[rows]
    return values


def _sums_by(index: Ints, lines: Floats, size: int) -> Floats:
    return np.array([np.bincount(index, line, size) for line in lines], float).reshape(-1, size)


def require_summable(sums: Floats) -> None:
    if not np.abs(sums).max() < 1e290:
        raise LinregError(
            "Some values are too large to be squared and summed. Use larger units, or a logarithm."
        )
