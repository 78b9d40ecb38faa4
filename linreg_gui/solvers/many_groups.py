"""Least squares for many groups of rows at once, where a call for each would be mostly overhead."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from linreg_gui.arrays import Floats, Ints
from linreg_gui.solvers.matrix import Matrix

_BATCH_ROWS = 1 << 16
_MAX_INFLATION = 1e6  # up to here, cross-products keep about ten digits


class Solutions(NamedTuple):
    """Each array has a line for each group that was solved."""

    groups: Ints
    shift: Floats  # the group's own means, on which its columns are centred
    centred: Floats
    root: Floats  # root root' inverts Z'WZ
    rss: Floats
    explained: Floats


def solve_groups(
    matrix: Matrix, y: Floats, weights: Floats | None, groups: Sequence[Ints]
) -> Solutions:
    """Solve the groups whose cross-products keep their digits, and leave out the others."""
    sums = list(_cross_products(matrix, y, weights, groups))
    means, cross = (np.array(part) for part in zip(*sums, strict=True))
    with np.errstate(all="ignore"):
        lengths = np.sqrt(np.einsum("gii->gi", cross))
        scaled = cross / lengths[:, :, None] / lengths[:, None, :]
        sizes = np.abs(means) + np.abs(np.append(matrix.shift, 0))
        varies = (lengths > 1e-6 * sizes * lengths[:, :1]).all(axis=1)
    solved = np.flatnonzero(np.isfinite(scaled).all(axis=(1, 2)) & varies)
    solved = solved[np.linalg.eigvalsh(scaled[solved])[:, 0] > 1 / _MAX_INFLATION]
    r = np.linalg.cholesky(scaled[solved], upper=True) * lengths[solved, None, :]
    root, effects = np.linalg.inv(r[:, :-1, :-1]), r[:, :-1, -1]
    centred = np.einsum("gij,gj->gi", root, effects)
    centred[:, 0] += means[solved, -1]
    explained = np.sum(effects[:, int(matrix.intercept) :] ** 2, axis=1)
    shift = means[solved, :-1] + matrix.shift
    return Solutions(solved, shift, centred, root, r[:, -1, -1] ** 2, explained)


def _cross_products(
    matrix: Matrix, y: Floats, weights: Floats | None, groups: Sequence[Ints]
) -> Iterator[tuple[Floats, Floats]]:
    """Yield each group's means of [Z y], and its cross-products about them."""
    sizes = np.array([len(group) for group in groups])
    firsts = np.flatnonzero(np.diff(np.cumsum(sizes) // _BATCH_ROWS)) + 1
    for batch in np.split(np.arange(len(groups)), firsts):
        positions = np.concatenate([groups[at] for at in batch])
        block = np.vstack([matrix.take(positions).whole(), y[positions]])
        stops = np.cumsum(sizes[batch])
        starts, means = stops - sizes[batch], np.zeros((len(block), len(batch)))
        own = None if weights is None else weights[positions]
        if matrix.intercept:
            totals = np.add.reduceat(block if own is None else block * own, starts, axis=1)
            means[1:] = totals[1:] / totals[0]
            block -= np.repeat(means, sizes[batch], axis=1)
        if own is not None:
            block *= np.sqrt(own)
        for mean, start, stop in zip(means.T, starts.tolist(), stops.tolist(), strict=True):
            part = block[:, start:stop]
            yield mean, part @ part.T
