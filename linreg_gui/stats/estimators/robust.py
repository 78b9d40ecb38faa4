"""The fits that give less weight to large residuals: Huber's and the MM fit."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats, Ints
from linreg_gui.solvers.robust.bisquare import M_CUTOFF, S_CUTOFF, closeness, curvature
from linreg_gui.solvers.robust.dense import Dense, typical_size
from linreg_gui.solvers.robust.huber import Huber, huber
from linreg_gui.solvers.robust.mm import MM, bulk_basis, mm
from linreg_gui.solvers.robust.reweighting import Basis, Reweighted
from linreg_gui.stats.estimators.in_memory import in_memory, kept_basis, require_narrow
from linreg_gui.stats.estimators.ols import fit_ols_estimates
from linreg_gui.stats.estimators.own_errors import covariance_in, refitted, split_directions
from linreg_gui.stats.estimators.refits import refits_by
from linreg_gui.stats.problem import Problem
from linreg_gui.stats.result import Covariance, Fit
from linreg_gui.stats.selection.folds import Folds

_REFIT_TOLERANCE = 1e-4  # in scales: far less than the chance in the choice of folds
_REFIT_SUBSETS = 100
# Under normal errors, these make each robust R² that of least squares.
_CLIPPED_VARIANCE = 0.710165  # of a standard normal value, held within Huber's cutoff
_BISQUARE_CORRECTION = 1.207617  # the mean weight over the mean of ψ′


def fit_huber(problem: Problem) -> Fit:
    """Fit by Huber's M-estimator, from least squares. The model's sigma is the robust scale."""
    start = fit_ols_estimates(problem)
    centred = start.model.centred
    if start.model.perfect:
        return refitted(start, centred, 0.0, None, Huber(centred, 0.0, np.ones(problem.n), 0, True))
    basis, counts = Basis.of(start.factor), problem.counts
    found = huber(problem.matrix, problem.y, problem.precisions, basis, centred, counts=counts)
    errors = _huber_covariance(start, found) if found.scale else None
    return refitted(start, found.coefficients, found.scale, errors, found)


def _huber_covariance(start: Fit, found: Huber) -> Covariance:
    """Scale the covariance of least squares by Huber's factor, as MASS::rlm does."""
    problem, factor, cases = start.problem, start.factor, start.cases
    roots = 1.0 if problem.precisions is None else np.sqrt(problem.precisions)
    psi = (problem.y - problem.matrix.times(found.coefficients)) * roots * found.weights
    inside = problem.shares @ (found.weights == 1)
    kappa = 1 + start.rank * (1 - inside) / ((cases - 1) * inside)
    sigma = kappa / inside * np.sqrt(problem.shares @ psi**2 * cases / start.df_residual)
    variances = np.einsum("ij,ij->i", factor.root, factor.root)
    variances[0] = factor.first_line @ factor.first_line
    return Covariance(factor.root * sigma, np.sqrt(variances) * sigma, start.df_residual)


def fit_mm(problem: Problem) -> Fit:
    """Fit by the MM-estimator. The model's sigma is the scale of the S-estimate."""
    require_narrow(problem, "An MM fit")
    start = fit_ols_estimates(problem)
    if start.model.perfect:
        centred = start.model.centred
        exact = MM(centred, 0.0, np.ones(problem.n), 0, True, centred)
        return refitted(start, centred, 0.0, None, exact)
    columns = kept_basis(start)
    data = in_memory(problem, columns)
    found = mm(data.x, data.y, data.counts, seed=problem.spec.seed)
    errors = _mm_covariance(start, data, found) if found.scale else None
    return refitted(start, columns @ found.coefficients, found.scale, errors, found)


def _mm_covariance(start: Fit, given: Dense, found: MM) -> Covariance:
    """Estimate the sandwich of Croux, Dhaene and Hoorelbeke (2003), as robustbase::lmrob does."""
    basis, scale = bulk_basis(given), found.scale
    data = Dense(basis.T @ given.x, given.y, given.counts)
    u, first = (given.residuals(fit) / scale for fit in (found.coefficients, found.s_coefficients))
    close, first_close = closeness(u, M_CUTOFF), closeness(first, S_CUTOFF)
    psi, slopes, losses = u * close**2, curvature(close), 1 - first_close**3
    decided, _ = split_directions(data.cross(close**2))
    bread = scale * decided @ np.linalg.pinv(decided.T @ data.cross(slopes) @ decided) @ decided.T
    steepness = np.average(6 * (1 - first_close) * first_close**2, weights=data.counts)
    a, d = bread @ data.sums(slopes * u) / steepness, bread @ data.sums(psi * losses)
    spread = np.average(losses**2 - 0.25, weights=data.counts)
    for_scale = (np.outer(a, d) + np.outer(d, a) - spread * np.outer(a, a)) / data.cases
    covariance = bread @ data.cross(psi**2) @ bread - for_scale
    _, unseen = split_directions(data.cross((np.abs(psi) > 1e-7).astype(float)))
    return covariance_in(start, kept_basis(start) @ basis, covariance, unseen, scale)


def huber_refits(problem: Problem, folds: Folds) -> Iterator[Floats]:
    start = fit_ols_estimates(problem)

    def refit(positions: Ints, basis: Basis, centred: Floats) -> Floats:
        weights, counts = (
            None if values is None else values[positions]
            for values in (problem.precisions, problem.counts)
        )
        matrix, y = problem.matrix.take(positions), problem.y[positions]
        return huber(matrix, y, weights, basis, centred, _REFIT_TOLERANCE, counts).coefficients

    with progress.quietly():
        whole = refit(np.arange(problem.n), Basis.of(start.factor), start.model.centred)
    return refits_by(start, folds, lambda positions, basis: refit(positions, basis, whole))


def mm_refits(problem: Problem, folds: Folds) -> Iterator[Floats]:
    start = fit_ols_estimates(problem)
    columns = kept_basis(start)
    whole = in_memory(problem, columns)
    quick_mm = partial(
        mm, subsets=_REFIT_SUBSETS, seed=problem.spec.seed, tolerance=_REFIT_TOLERANCE
    )

    def refit(positions: Ints, basis: Basis) -> Floats:
        data = whole.take(positions)
        return columns @ quick_mm(data.x, data.y, data.counts).coefficients

    return refits_by(start, folds, refit)


def huber_r_squared(fit: Fit) -> float:
    """Find the fitted values' share of the variance, with residuals held within the cutoff."""
    robust_weights = fit.details_as(Huber).weights
    explained = _weighted_squares(fit, fit.fitted) / float(fit.problem.shares @ robust_weights)
    left = fit.problem.sum_of_squares(fit.residuals * robust_weights) / _CLIPPED_VARIANCE
    return _share(fit, explained, left)


def mm_r_squared(fit: Fit) -> float:
    """Find the R² of Renaud and Victoria-Feser (2010), as robustbase::lmrob does."""
    left = fit.problem.sum_of_squares(fit.residuals * np.sqrt(fit.details_as(MM).weights))
    explained = _weighted_squares(fit, fit.problem.y) - left
    return _share(fit, explained, left * _BISQUARE_CORRECTION)


def _weighted_squares(fit: Fit, values: Floats) -> float:
    """Sum the squares about the mean, or about 0 with no intercept, at the robust weights."""
    problem, robust_weights = fit.problem, fit.details_as(Reweighted).weights
    weights = robust_weights if problem.weights is None else robust_weights * problem.weights
    middle = np.average(values, weights=weights) if problem.matrix.intercept else 0.0
    return float(weights @ (values - middle) ** 2)


def _share(fit: Fit, explained: float, left: float) -> float:
    """Give the share that is explained, or NaN if the rows that count all have one response."""
    rounding = 1e-24 * fit.problem.sum_of_squares(np.full(fit.n, typical_size(fit.problem.y)))
    return (
        max(float(explained / (explained + left)), 0.0) if explained + left > rounding else np.nan
    )
