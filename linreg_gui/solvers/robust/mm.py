"""Yohai's MM-estimate: a bisquare fit that starts from the S-estimate and keeps its scale."""

from dataclasses import dataclass

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats, Ints
from linreg_gui.solvers.factor import triangle
from linreg_gui.solvers.robust.bisquare import M_CUTOFF, closeness
from linreg_gui.solvers.robust.dense import Dense, typical_size
from linreg_gui.solvers.robust.reweighting import Reweighted
from linreg_gui.solvers.robust.s_estimate import SUBSETS, irls, s_estimate

LITTLE_WEIGHT = 0.1  # that of a residual of nearly 4 scales


@dataclass(frozen=True, eq=False)
class MM(Reweighted):
    s_coefficients: Floats

    @property
    def set_aside(self) -> Ints:
        """The positions of the rows that have next to no weight."""
        return np.flatnonzero(self.weights < LITTLE_WEIGHT)


def mm(
    x: Floats,
    y: Floats,
    counts: Floats | None = None,
    *,
    subsets: int = SUBSETS,
    seed: int = 0,
    tolerance: float = 1e-10,
) -> MM:
    """Fit `y` on `x`, which has a line for each column of the design, the constant too.

    Multiply both by the roots of any weights first. Columns may be redundant, but there must be
    more cases than the rank. For a quick look, 50 subsets and a tolerance of 1e-4 will do.
    """
    given = Dense(x, y, np.ones(len(y)) if counts is None else counts)
    basis = bulk_basis(given)
    data = Dense(basis.T @ x, y, given.counts)
    start = found = s_estimate(data, subsets, seed, tolerance)
    if start.scale:
        progress.report("Reweighting")
        found = irls(data, start.coefficients, M_CUTOFF, start.scale, tolerance)
        weights = closeness(data.residuals(found.coefficients), M_CUTOFF * start.scale) ** 2
    else:
        weights = (data.residuals(start.coefficients) == 0).astype(float)
    return MM(
        basis @ found.coefficients,
        start.scale,
        weights,
        found.iterations,
        start.converged and found.converged,
        basis @ start.coefficients,
    )


def bulk_basis(data: Dense) -> Floats:
    """Find a basis in which the columns are orthonormal once far-out rows are drawn in.

    In that of least squares, one extreme value would shrink the rest of its column to rounding.
    """
    scaling = _robust_scaling(data)
    r = np.empty((0, data.width))
    for span in data.spans():
        block = scaling.T @ data.x[:, span]
        block /= np.maximum(np.abs(block).max(axis=0) / 10, 1)
        r = triangle(np.vstack([r, block.T]))
    _, sizes, directions = np.linalg.svd(r, full_matrices=False)
    kept = sizes > 1e-13 * sizes[0]
    return np.asarray(scaling @ directions[kept].T / sizes[kept])


def _robust_scaling(data: Dense) -> Floats:
    """Give the basis that centres each column on its median and divides it by its typical size.

    Multiples of the first column do the centring, as that is the constant if there is one.
    """
    scaling, first = np.eye(data.width), data.x[0]
    some = slice(None, None, data.height // 4096 + 1)
    if first.all():
        scaling[0, 1:] = -np.median(data.x[1:, some] / first[some], axis=1)
    for column, line in enumerate(data.x):
        rest = line + scaling[0, column] * first if column else line
        scaling[:, column] /= typical_size(rest * (np.abs(rest) > 1e-14 * np.abs(line)))
    return scaling
