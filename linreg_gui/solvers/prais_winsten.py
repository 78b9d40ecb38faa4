"""The autocorrelation of a regression's errors, found together with its coefficients."""

from dataclasses import dataclass

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats, Ints
from linreg_gui.solvers.matrix import Matrix

MAX_RHO = 0.99999
_MAX_ROUNDS = 5000
_TOLERANCE = 1e-12


@dataclass(frozen=True, eq=False)
class Moments:
    """Cross-products of the rows [Z B, e], where B is a basis and e some fit's residuals.

    They add over rows, and give the fit at any rho with no further pass.
    """

    first: Floats  # of the rows with no previous one
    own: Floats  # of the others
    previous: Floats  # of their previous rows
    mixed: Floats  # of the two

    def transformed(self, rho: float) -> Floats:
        mixed = self.mixed + self.mixed.T
        return (1 - rho**2) * self.first + self.own - rho * mixed + rho**2 * self.previous


@dataclass(frozen=True, eq=False)
class PraisWinsten:
    rho: float
    correction: Floats  # to the coefficients that left e, in the basis
    rounds: int
    converged: bool


def moments(
    matrix: Matrix, basis: Floats, residuals: Floats, roots: Floats, rows: Ints, previous: Ints
) -> Moments:
    """Sum over `rows`. `previous` has -1 for none, and `roots` are those of the weights."""

    def block(positions: Ints) -> Floats:
        turned = basis.T @ matrix.take(positions).block(slice(None))
        return np.vstack([turned, residuals[positions]]) * roots[positions]

    first, own, earlier, mixed = np.zeros((4, *(basis.shape[1] + 1,) * 2))
    for span in matrix.take(rows).spans():
        at = rows[span]
        linked = previous[at] >= 0
        alone, now, before = block(at[~linked]), block(at[linked]), block(previous[at[linked]])
        first += alone @ alone.T
        own += now @ now.T
        earlier += before @ before.T
        mixed += now @ before.T
    return Moments(first, own, earlier, mixed)


def prais_winsten(sums: Moments) -> PraisWinsten:
    """From least squares, estimate rho from the residuals and refit, until it settles."""
    rho = 0.0
    for rounds in range(1, _MAX_ROUNDS + 1):
        progress.check()
        cross = sums.transformed(rho)
        correction = np.linalg.solve(cross[:-1, :-1], cross[:-1, -1]).astype(float)
        errors = np.append(-correction, 1)
        size = errors @ sums.previous @ errors
        ratio = errors @ sums.mixed @ errors / size if size > 0 else 0.0
        last, rho = rho, float(np.clip(ratio, -MAX_RHO, MAX_RHO))
        if abs(rho - last) <= _TOLERANCE:
            return PraisWinsten(rho, correction, rounds, True)
    return PraisWinsten(rho, correction, _MAX_ROUNDS, False)
