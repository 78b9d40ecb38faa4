"""Huber's M-estimate, by iteratively reweighted least squares."""

from dataclasses import dataclass

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats, quantile
from linreg_gui.solvers.matrix import Matrix
from linreg_gui.solvers.robust.reweighting import Basis, Reweighted

CUTOFF = 1.345  # in scales; 95% as efficient as least squares when the errors are normal
MAX_ITERATIONS = 500
_NORMAL_MAD = 0.6745


@dataclass(frozen=True, eq=False)
class Huber(Reweighted):
    pass


def huber(
    matrix: Matrix,
    y: Floats,
    weights: Floats | None,
    basis: Basis,
    start: Floats,
    tolerance: float = 1e-10,
    counts: Floats | None = None,
) -> Huber:
    """Reweight until a step moves the fitted values by less than `tolerance` scales.

    `weights` are those of one case, and `counts` the cases that each row stands for.
    """
    cases, repeats = (len(y), 1.0) if counts is None else (counts.sum(), counts)
    roots = 1.0 if weights is None else np.sqrt(weights)
    tolerance = max(tolerance, 1e-15 * basis.inflation**0.5)  # no step is surer than that
    rounding = 1e-14 * float(np.median(np.abs(y * roots)) or np.mean(np.abs(y * roots)))
    centred, residuals = start, y - matrix.times(start)
    iteration, converged, solve = 0, False, basis.solver(matrix)
    while True:
        progress.report(f"Reweighting, round {iteration + 1}")
        sizes = np.abs(residuals * roots)
        scale = quantile(sizes, 0.5, counts) / _NORMAL_MAD
        if scale <= rounding:
            return Huber(centred, 0.0, (sizes <= 1e3 * rounding).astype(float), iteration, True)
        robust_weights = CUTOFF * scale / np.maximum(sizes, CUTOFF * scale)
        if converged or iteration == MAX_ITERATIONS:
            return Huber(centred, scale, robust_weights, iteration, converged)
        change = solve(robust_weights * roots**2 * repeats, residuals)
        centred, rise = centred + change, matrix.times(change)
        moved = float(np.sqrt(np.sum((rise * roots / scale) ** 2 * repeats) / cases))
        # Near the end residuals are updated, since forming them anew would stir their rounding.
        residuals = residuals - rise if moved < 1e-3 else y - matrix.times(centred)
        iteration, converged = iteration + 1, moved <= tolerance
