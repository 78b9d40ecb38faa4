"""What robust standard errors cannot see.

They judge the noise by the residuals of independent units: rows, or clusters. If one unit alone
decides a combination of the coefficients, the fit passes through it, and its residuals hold none
of that noise. Such combinations are the eigenvectors of the unit's block of the hat matrix that
have eigenvalue 1. Each function gives them as columns, in the basis `fit.factor.root`.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from operator import itemgetter

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Bools, Floats, Ints, order_by
from linreg_gui.solvers.absorb.absorber import Absorber
from linreg_gui.solvers.factor import triangle
from linreg_gui.stats.inference.sandwich import clusterings_of
from linreg_gui.stats.result import Fit

_NEARLY_ONE = 1 - 1e-8
_SAMPLED_ROWS = 4096
_ROUNDING = 1e-6  # of a combination's length


def no_directions(fit: Fit) -> Floats:
    """Give no direction, as errors that pool the noise of all the rows miss none."""
    return np.empty((fit.factor.rank, 0))


def decided_by_one_row(fit: Fit) -> Floats:
    """Find the directions that rest on a row of leverage 1."""
    if fit.problem.absorbed is not None:
        return _decided_by_one_group(fit, np.arange(fit.n))
    alone = fit.problem.matrix.take(np.flatnonzero((fit.row_leverage == 1) | (fit.leverage == 1)))
    directions = np.hstack(
        [no_directions(fit), *(fit.factor.root.T @ b for _, b in alone.blocks())]
    )
    return np.asarray(directions / np.linalg.norm(directions, axis=0))


def decided_by_one_cluster(fit: Fit) -> Floats:
    """Find the directions that rest on one cluster, of either column."""
    found = [_decided_by_one_group(fit, groups) for groups, _ in clusterings_of(fit)]
    both = np.hstack(found)
    if len(found) == 1 or not both.size:
        return both
    vectors, lengths, _ = np.linalg.svd(both, full_matrices=False)
    return np.asarray(vectors[:, lengths > _ROUNDING])


def _decided_by_one_group(fit: Fit, groups: Ints) -> Floats:
    """Find the directions that rest on the rows of a single group."""
    if (absorbed := fit.problem.absorbed) is not None:
        return _Search(fit, absorbed.absorber, groups).directions()
    if _either_half_decides_all(fit, groups):
        return no_directions(fit)
    # A block's eigenvalues add up to its leverages, so at most `rank` groups can have one of 1.
    suspects = np.flatnonzero(
        (np.bincount(groups, np.maximum(fit.row_leverage, fit.leverage)) > _NEARLY_ONE)[groups]
    )
    suspects = suspects[order_by(groups[suspects])]
    directions = [no_directions(fit)]
    for _, pieces in groupby(_hat_roots(fit, suspects, groups[suspects]), itemgetter(0)):
        root = np.empty((0, fit.rank))
        for _, piece in pieces:
            root = np.vstack([root, piece])
            if len(root) > fit.rank:
                root = triangle(root)
        values, vectors = np.linalg.eigh(root @ root.T)
        directions.append(root.T @ vectors[:, values > _NEARLY_ONE])
    return np.hstack(directions)


def depends_on(combinations: Floats, directions: Floats) -> Bools:
    """For each line of `combinations`, whether more than rounding of it lies along `directions`."""
    along = np.linalg.norm(combinations @ directions, axis=1)
    return np.asarray(along > _ROUNDING * np.linalg.norm(combinations, axis=1))


def _either_half_decides_all(fit: Fit, groups: Ints) -> bool:
    """Whether a few rows of the odd groups decide every coefficient, and so do a few of the even.

    Then no group is needed, which spares a long table the search.
    """
    some = np.random.default_rng(0).choice(
        len(groups), min(len(groups), _SAMPLED_ROWS), replace=False
    )
    matrix, weights = fit.problem.matrix, fit.problem.weights
    for parity in (0, 1):
        half = np.sort(some[groups[some] % 2 == parity])
        if len(half) < fit.rank or matrix.scattered:
            return False
        cross = matrix.take(half).cross_in(
            fit.factor.root, None if weights is None else weights[half]
        )
        if np.linalg.eigvalsh(cross)[0] <= 1 - _NEARLY_ONE:
            return False
    return True


def _hat_roots(fit: Fit, positions: Ints, groups: Ints) -> Iterator[tuple[int, Floats]]:
    """Yield each run of one group's rows as a few lines with the same cross-products in the basis.

    Only the columns that the run touches are factored, so many dummies cost little.
    """
    weights = fit.problem.weights
    for span, block in fit.problem.matrix.take(positions).blocks():
        if weights is not None:
            block *= np.sqrt(weights[positions[span]])
        starts = np.flatnonzero(np.diff(groups[span], prepend=-1)).tolist()
        for start, stop in pairwise([*starts, block.shape[1]]):
            progress.check()
            touched = np.flatnonzero(block[:, start:stop].any(axis=1))
            root = triangle(block[touched, start:stop].T) @ fit.factor.root[touched]
            yield int(groups[span][start]), root


@dataclass(frozen=True, eq=False)
class _Search:
    """The same search under absorbed effects, whose part of the hat matrix is not at hand.

    A direction rests on one group if the other rows, with the effects absorbed anew, leave it
    open. Leaving out more groups only opens more, so sets of groups can be cleared by halves.
    """

    fit: Fit
    absorber: Absorber
    groups: Ints

    def directions(self) -> Floats:
        slopes, found = np.eye(self.fit.factor.rank)[:, 1:], [no_directions(self.fit)]
        # A sample of the largest effect's levels, with rows enough for the others, clears most.
        sizes = self.absorber.sizes
        share = (_SAMPLED_ROWS + 8 * (sum(sizes[1:]) + len(slopes))) / self.fit.n
        some = np.flatnonzero(self.absorber.codes[0] < sizes[0] * share + 4)
        for parity in (0, 1):
            suspects = self._left_open(some[self.groups[some] % 2 != parity], slopes)
            if suspects.size:
                found += self._among(np.arange(parity, self.groups.max() + 1, 2), suspects)
        return np.hstack(found)

    def _among(self, members: Ints, suspects: Floats) -> Iterator[Floats]:
        others = np.flatnonzero(~np.isin(self.groups, members))
        if not (suspects := self._left_open(others, suspects)).size:
            return
        if len(members) == 1:
            yield suspects
            return
        for half in np.array_split(members, 2):
            yield from self._among(half, suspects)

    def _left_open(self, positions: Ints, directions: Floats) -> Floats:
        """Find the mixtures of the directions that these rows say nothing about."""
        if not len(positions) or not directions.size:
            return directions
        absorber, basis = self.absorber.take(positions), self.fit.factor.root @ directions
        reached = int(absorber.codes[0].max()) + 1  # a sample has only the first few levels
        absorber = replace(absorber, sizes=(reached, *absorber.sizes[1:]))
        blocks = self.fit.problem.matrix.take(positions).blocks()
        lines = absorber.within(np.hstack([basis.T @ block for _, block in blocks]))
        weighted = lines if absorber.weights is None else lines * absorber.weights
        values, vectors = np.linalg.eigh(weighted @ lines.T)
        return np.asarray(directions @ vectors[:, values < 1 - _NEARLY_ONE])
