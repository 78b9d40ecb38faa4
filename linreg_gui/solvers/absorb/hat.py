"""The rank and the hat matrix of the dummies that an Absorber stands for."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats, Ints, order_by
from linreg_gui.scratch import arrays as scratch
from linreg_gui.solvers.absorb.absorber import Absorber, reciprocal
from linreg_gui.solvers.factor import inverted
from linreg_gui.threads import computed_once, in_background, in_parallel

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MAX_MINOR_LEVELS = 4000  # of all but the largest effect; the work grows with the cube
_BLOCK_CELLS = 2**18
_GATHER_COST = 8  # of fetching one entry, in steps of a whole product


@dataclass(frozen=True, eq=False)
class Hat:
    """A row's hat value is its weight times (1 / its largest effect's total + ‖its loadings‖²)."""

    absorber: Absorber

    @property
    def is_exact(self) -> bool:
        """Whether the Schur complement is small enough to factor."""
        return sum(self.absorber.sizes[1:]) <= MAX_MINOR_LEVELS

    @computed_once
    def rank(self) -> int:
        """Count the independent dummies.

        Two effects lose one for each set of levels that rows connect. Three can lose more, which
        only the factor shows: without it, the count is an upper bound.
        """
        sizes, codes = self.absorber.sizes, self.absorber.codes
        if len(sizes) > 2 and self.is_exact:
            return sizes[0] + int(self._root.shape[1])
        lost = sorted(
            _connected_sets(codes[more], codes[fewer], sizes[more], sizes[fewer])
            for more, fewer in combinations(range(len(sizes)), 2)
        )
        return sum(sizes) - sum(lost[-2:])

    @computed_once
    def loadings(self) -> Floats:
        """A line for each level. A row's loadings are the sum of those of its levels."""
        absorber = self.absorber
        if len(absorber.sizes) == 1:
            return np.empty((absorber.sizes[0], 0))
        major = absorber.table @ self._root * absorber.inverse_totals[:, None]
        return np.vstack([-major, self._root])

    @property
    def loadings_width(self) -> int:
        return self.rank - self.absorber.sizes[0]

    @computed_once
    def variances(self) -> Floats:
        """Each row's hat value over its weight. Unless `is_exact`, it is an approximation."""
        absorber = self.absorber
        own: Floats = scratch.take(absorber.inverse_totals, absorber.codes[0])
        if len(absorber.sizes) == 1:
            return own
        return own + (self._squared_loadings() if self.is_exact else self._shared_out(own))

    @computed_once
    def _root(self) -> Floats:
        """R, where R R' is a generalised inverse of the Schur complement. It has full rank."""
        from scipy.linalg.lapack import dpstrf

        absorber = self.absorber
        table, live = absorber.table, absorber.schur_diagonal > 0
        shares = table.copy()
        shares.data *= absorber.inverse_totals.repeat(np.diff(table.indptr))
        taken = table.T.tocsr() @ shares
        scale = np.sqrt(reciprocal(absorber.totals[absorber.sizes[0] :])) * live
        schur = (absorber.minor_table.toarray() - taken.toarray()) * scale * scale[:, None]
        if np.diag(schur).max() <= 1e-10:
            return np.empty((len(schur), 0))
        factor, pivots, rank, _ = in_background(lambda s: dpstrf(s, tol=1e-10), schur)
        root = np.zeros((len(schur), rank))
        root[pivots[:rank] - 1] = inverted(np.triu(factor[:rank, :rank]))
        return np.asarray(root * scale[:, None])

    def _squared_loadings(self) -> Floats:
        """Expand the square, so that only a few levels of the largest effect are held at once."""
        absorber, inverse = self.absorber, self._root @ self._root.T
        major, minors, table = absorber.codes[0], absorber.minor_codes, absorber.table
        out = np.zeros(len(major))
        for first in minors:
            for second in minors:
                out += np.diag(inverse)[first] if first is second else inverse[first, second]
        step = max(_BLOCK_CELLS // len(inverse), absorber.sizes[0] // 2**15 + 1)
        blocks = major // step
        by_block = np.split(order_by(blocks), np.cumsum(np.bincount(blocks))[:-1])

        def add(block: int) -> None:
            rows, span = by_block[block], slice(block * step, (block + 1) * step)
            places, scale = major[rows] - span.start, absorber.inverse_totals[span]
            columns = [codes[rows] for codes in minors]
            crossed = _entries_of_product(table[span], inverse, places, columns) * scale[places]
            weighted = crossed if absorber.weights is None else crossed * absorber.weights[rows]
            out[rows] += (np.bincount(places, weighted, len(scale)) * scale)[places] - 2 * crossed

        for _ in in_parallel(add, range(len(by_block))):
            progress.check()
        return np.maximum(out, 0)

    def _shared_out(self, own: Floats) -> Floats:
        """Give the smaller effects' rank to the rows, as the diagonal of the Schur system would."""
        absorber = self.absorber
        weights = 1.0 if absorber.weights is None else absorber.weights
        inverse, free = reciprocal(absorber.schur_diagonal), np.maximum(1 - own * weights, 0)
        odds = free * sum(inverse[codes] for codes in absorber.minor_codes) * weights
        shares = free * odds / (1 + odds)
        scale = self.loadings_width / max(shares.sum(), 1e-300)
        return np.asarray(np.minimum(shares * scale, 0.9 * free) / weights)


def _entries_of_product(left: csr_array, right: Floats, rows: Ints, columns: list[Ints]) -> Floats:
    """Add up some entries of each row of `left @ right`, where `right` is symmetric."""
    counts = np.diff(left.indptr)
    longest = int(counts.max())
    if _GATHER_COST * longest * len(rows) * len(columns) > left.nnz * len(right):
        product = left @ right
        return np.asarray(np.sum([product[rows, own] for own in columns], axis=0))
    held = np.arange(longest) < counts[:, None]
    places, values = np.zeros(held.shape, np.intp), np.zeros(held.shape)
    places[held], values[held] = left.indices, left.data
    places, values = places.take(rows, axis=0), values.take(rows, axis=0)
    picked = (right.take(places + own[:, None] * len(right)) for own in columns)
    return np.asarray(np.sum([np.vecdot(entries, values) for entries in picked], axis=0))


def _connected_sets(first: Ints, second: Ints, first_size: int, second_size: int) -> int:
    """Count the sets of levels that rows link, by tying each first level to one second level."""
    anchors, labels = np.zeros(first_size, np.int32), np.arange(second_size, dtype=np.int32)
    anchors[first] = second
    # A sample nearly always links everything, and then the other rows need no look.
    for rows in (slice(None, None, max(len(first) // (40 * second_size), 1)), slice(None)):
        left, right = labels[anchors[first[rows]]], labels[second[rows]]
        while (apart := left != right).any():
            progress.check()
            left, right = left[apart], right[apart]
            np.minimum.at(labels, np.maximum(left, right), np.minimum(left, right))
            while not np.array_equal(labels, above := labels[labels]):
                labels = above
            left, right = labels[left], labels[right]
        if not labels.any():
            break
    return int(np.count_nonzero(labels == np.arange(second_size)))
