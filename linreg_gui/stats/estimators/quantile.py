"""Quantile regression of a Problem, with the standard errors of Hendricks and Koenker (1992)."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats, Ints, quantile
from linreg_gui.solvers.quantile.solver import check_loss, quantile_regression
from linreg_gui.solvers.robust.dense import Dense, typical_size
from linreg_gui.solvers.robust.reweighting import Basis
from linreg_gui.stats.estimators.in_memory import in_memory, require_narrow
from linreg_gui.stats.estimators.ols import fit_ols_estimates
from linreg_gui.stats.estimators.own_errors import (
    asks_for_clusters,
    covariance_in,
    refitted,
    split_directions,
)
from linreg_gui.stats.estimators.refits import refits_by
from linreg_gui.stats.inference.sandwich import clusters_of
from linreg_gui.stats.inference.withheld import decided_by_one_cluster
from linreg_gui.stats.problem import Problem
from linreg_gui.stats.result import Covariance, Fit
from linreg_gui.stats.selection.folds import Folds

_MIN_DISTANCE = 2.0**-26
_GRIDS = [np.arange(1, parts) / parts for parts in (20, 10, 4)]
_MAX_PROCESS_WORK = 3e9  # quantiles × rows × columns², for all but the coarsest grid
_FEW_BEYOND = 3  # cases for each coefficient, on the thinner side of a quantile


@dataclass(frozen=True, eq=False)
class Quantile:
    loss: float
    bandwidth: float
    crossed: int  # rows at which the fits a bandwidth either side meet or cross


@dataclass(frozen=True, eq=False)
class Process:
    """The estimates and their standard errors across the quantiles: a line for each."""

    quantiles: Floats
    estimates: Floats
    std_errors: Floats
    least_squares: Floats


def fit_quantile(problem: Problem) -> Fit:
    """Fit the spec's quantile exactly. The model's sigma is the residuals' scaled MAD."""
    require_narrow(problem, "A quantile regression")
    start, share = fit_ols_estimates(problem), problem.spec.quantile
    if start.model.perfect:
        return refitted(start, start.model.centred, 0.0, None, Quantile(0.0, np.nan, 0))
    progress.report("Fitting the quantile")
    data = in_memory(problem, start.factor.root)
    found = quantile_regression(data, share)
    residuals = data.residuals(found)
    middle = quantile(residuals, 0.5, problem.counts)
    sigma = quantile(np.abs(residuals - middle), 0.5, problem.counts) / 0.6745
    progress.report("Estimating standard errors")
    densities = _densities(data, share, found)
    crossed = int(np.count_nonzero(densities == 0))
    loss = check_loss(residuals, share, data.counts)
    details = Quantile(loss, bandwidth(share, data.cases), crossed)
    errors = _covariance(start, data, share, found, densities)
    centred, lengths = start.factor.root @ found, np.linalg.norm(start.factor.r, axis=0)
    # With ties a slope is often exactly 0, which rounding would show as 1e-17.
    centred[np.abs(centred) * lengths < 1e-14 * typical_size(data.y) * data.cases**0.5] = 0
    return refitted(start, centred, sigma, errors, details)


def bandwidth(share: float, cases: float) -> float:
    """Find Hall and Sheather's bandwidth, halved until it fits between 0 and 1."""
    normal = NormalDist()
    z = normal.inv_cdf(share)
    width = (normal.inv_cdf(0.975) ** 2 * 1.5 * normal.pdf(z) ** 2 / (2 * z**2 + 1)) / cases
    width **= 1 / 3
    while not width < share < 1 - width:
        width /= 2
    return float(width)


def _densities(data: Dense, share: float, found: Floats) -> Floats:
    """Estimate each row's density at the quantile, from the distance between the fits beside it."""
    width = bandwidth(share, data.cases)
    low, high = (quantile_regression(data, share + side * width, found) for side in (-1, 1))
    distances = (high - low) @ data.x
    rounding = 1e-12 * typical_size(data.y)
    distances[distances <= rounding] = 0
    distances -= min(_MIN_DISTANCE, 1e-4 * typical_size(distances))  # in case of tiny units
    return np.divide(2 * width, distances, out=np.zeros(data.height), where=distances > 0)


def _covariance(
    start: Fit, data: Dense, share: float, found: Floats, densities: Floats
) -> Covariance | None:
    """Estimate the sandwich. There is none if ties leave the fits either side the same."""
    if not densities.any():
        return None
    hessian = data.cross(densities)
    decided, unseen = split_directions(hessian)
    meat = np.eye(data.width)
    if unseen.size:  # the rows of a level that has no density say nothing of the other terms
        meat = data.cross((np.abs(unseen.T @ data.x).max(axis=0) < 1e-6 * data.lengths) * 1.0)
    bread = decided @ np.linalg.solve(decided.T @ hessian @ decided, decided.T)
    meat, df = share * (1 - share) * meat, start.df_residual
    if asks_for_clusters(start.spec):
        groups, count = clusters_of(start)
        meat, df = _clustered_meat(data, share, found, groups) * count / (count - 1), count - 1
        unseen = np.column_stack([unseen, decided_by_one_cluster(start)])
    sigma = 1 / typical_size(densities)
    errors = covariance_in(start, start.factor.root, bread @ meat @ bread, unseen, sigma)
    return replace(errors, df=df)


def _clustered_meat(data: Dense, share: float, found: Floats, groups: Ints) -> Floats:
    """Sum the scores within each cluster, as Parente and Santos Silva (2016) do."""
    scores = (share - (data.residuals(found) <= 0)) * data.counts
    sums = np.array([np.bincount(groups, column * scores) for column in data.x])
    return np.asarray(sums @ sums.T)


def quantile_refits(problem: Problem, folds: Folds) -> Iterator[Floats]:
    start = fit_ols_estimates(problem)
    whole = in_memory(problem, start.factor.root)

    def refit(positions: Ints, basis: Basis) -> Floats:
        return start.factor.root @ quantile_regression(whole.take(positions), problem.spec.quantile)

    return refits_by(start, folds, refit)


def pseudo_r_squared(fit: Fit) -> float:
    """Find Koenker and Machado's R¹: the share of a constant's loss that the predictors remove."""
    problem, share = fit.problem, fit.spec.quantile
    data = in_memory(problem, np.empty((problem.design.width, 0)))
    residuals = data.y
    if problem.matrix.intercept:
        roots = np.ones(fit.n) if problem.precisions is None else np.sqrt(problem.precisions)
        constant = replace(data, x=roots[None] / np.sqrt(roots**2 @ data.counts))
        residuals = constant.residuals(quantile_regression(constant, share))
    return max(1 - fit.details_as(Quantile).loss / check_loss(residuals, share, data.counts), 0.0)


def is_thin(fit: Fit, share: float) -> bool:
    """Whether so few cases lie beyond the quantile that its fit is little but their edge."""
    return min(share, 1 - share) * fit.cases < _FEW_BEYOND * fit.rank


def quantile_process(fit: Fit) -> Process:
    """Fit a grid of quantiles: the finest that is affordable, less its ends if rows are few."""
    start = fit_ols_estimates(fit.problem)
    data = in_memory(fit.problem, start.factor.root)
    affordable = (grid for grid in _GRIDS if len(grid) * fit.n * fit.rank**2 < _MAX_PROCESS_WORK)
    grid = next(affordable, _GRIDS[-1])
    grid = grid[[abs(share - 0.5) < 0.26 or not is_thin(fit, share) for share in grid]]
    shares = np.union1d(grid, fit.spec.quantile)
    estimates, std_errors = np.full((2, len(shares), fit.model.design.width), np.nan)
    for place, share in enumerate(shares.tolist()):
        progress.report("Fitting each quantile", place / len(shares))
        found = quantile_regression(data, share)
        estimates[place] = fit.problem.matrix.to_original(start.factor.root @ found)
        if errors := _covariance(start, data, share, found, _densities(data, share, found)):
            std_errors[place] = errors.std_errors
    return Process(shares, estimates, std_errors, start.model.estimates)
