"""The covariance of least-squares estimates, under each choice of standard errors.

Robust ones are sandwiches. The meat is formed in the basis in which the columns are orthonormal,
where the bread is the identity and nothing is ill-conditioned.
"""

from contextlib import suppress

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats
from linreg_gui.errors import LinregError
from linreg_gui.model.spec import CovarianceType
from linreg_gui.solvers.factor import upper_root
from linreg_gui.stats.inference.bootstrap import bootstrap_spread
from linreg_gui.stats.result import Covariance, Fit
from linreg_gui.threads import in_background


def estimate_covariance(fit: Fit, errors: CovarianceType | None = None) -> Covariance:
    """By the spec's choice, unless `errors` names another."""
    assert fit.factor is not None
    errors, basis, df = errors or fit.spec.errors, fit.factor.root, fit.df_residual
    if errors is CovarianceType.CLASSICAL:
        lengths = np.linalg.norm(fit.factor.original_root, axis=1)
        return Covariance(basis * fit.model.sigma, lengths * fit.model.sigma, df)
    progress.report("Estimating standard errors")
    weights = fit.problem.weights
    scores = fit.residuals if weights is None else fit.residuals * weights
    if errors is CovarianceType.CLUSTER:
        meat, df = _clustered(fit, basis, scores)
    elif errors is CovarianceType.HAC:
        meat = _newey_west(fit, basis, scores) * fit.n / df
    elif errors is CovarianceType.BOOTSTRAP:
        meat = bootstrap_spread(fit, basis, scores)
    else:
        meat = fit.problem.matrix.cross_in(basis, scores**2 * _inflation(fit, errors))
    root = _square_root(meat)
    return Covariance(basis @ root, np.linalg.norm(fit.factor.original_root @ root, axis=1), df)


def lags_used(fit: Fit) -> int:
    """Left open, Newey and West's rule of thumb: 4 (n/100)^(2/9)."""
    return int(4 * (fit.n / 100) ** (2 / 9)) if fit.spec.lags is None else fit.spec.lags


def _square_root(meat: Floats) -> Floats:
    """By Cholesky, which is ten times quicker, unless it may be singular."""
    with suppress(np.linalg.LinAlgError):
        root = upper_root(meat).T
        if np.diag(root).min() ** 2 > 1e-8 * np.diag(meat).max():
            return root
    values, vectors = in_background(np.linalg.eigh, meat)
    return np.asarray(vectors * np.sqrt(np.where(values > 1e-15 * values[-1], values, 0)))


def _inflation(fit: Fit, errors: CovarianceType) -> Floats | float:
    if errors in (CovarianceType.HC0, CovarianceType.HC1):
        return fit.n / fit.df_residual if errors is CovarianceType.HC1 else 1.0
    # A row of leverage 1 has no residual, and so says nothing about its own spread.
    free = np.where(fit.leverage < 1, 1 - fit.leverage, np.inf)
    return 1 / free if errors is CovarianceType.HC2 else 1 / free**2


def _clustered(fit: Fit, basis: Floats, scores: Floats) -> tuple[Floats, int]:
    groups = fit.problem.groups
    if groups is None:
        raise LinregError("Clustered errors need the column that groups the rows (--cluster).")
    count = int(groups.max()) + 1
    if count < 2:
        raise LinregError(f"Clustered errors need two groups or more; {fit.spec.cluster} has one.")
    sums = fit.problem.matrix.group_sums(scores, groups, count) @ basis
    return sums.T @ sums * (count / (count - 1) * (fit.n - 1) / fit.df_residual), count - 1


def _newey_west(fit: Fit, basis: Floats, scores: Floats) -> Floats:
    """Bartlett's weights are those of sums over a moving window, so one pass serves any lag."""
    lags, matrix, order = lags_used(fit), fit.problem.matrix, fit.problem.sequence
    if lags >= fit.n:
        raise LinregError(f"{lags:,} lags are too many for {fit.n:,} rows.")
    if order is not None:
        matrix, scores = matrix.take(order), scores[order]
    rank = basis.shape[1]
    meat, recent = np.zeros((rank, rank)), np.zeros((rank, lags + 1))
    for span, block in matrix.blocks():
        totals = recent[:, -1:] + np.cumsum(basis.T @ block * scores[span], axis=1)
        totals = np.hstack([recent, totals])
        windows = totals[:, lags + 1 :] - totals[:, : -(lags + 1)]
        meat += windows @ windows.T
        recent = totals[:, -(lags + 1) :]
    closing = recent[:, -1:] - recent[:, :-1]
    return (meat + closing @ closing.T) / (lags + 1)
