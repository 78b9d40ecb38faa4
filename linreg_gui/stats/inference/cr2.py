"""Clustered errors with Bell and McCaffrey's correction, CR2.

A cluster's block of the hat matrix is U U', where U has the cluster's rows in an orthonormal basis
of the whole design. The correction is found from the smaller of U U' and U'U.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats, Ints, order_by
from linreg_gui.data import size_limits
from linreg_gui.model.spec import CovarianceType, Method, ModelSpec
from linreg_gui.stats.groups import is_nested, numbered
from linreg_gui.stats.inference.sandwich import clusters_of, require_exact_leverage
from linreg_gui.stats.inference.satterthwaite import Satterthwaite
from linreg_gui.stats.problem import Problem, Unfittable
from linreg_gui.stats.result import Fit

_MAX_CELLS = 5e7  # clusters × the hat matrix's width × coefficients
_MAX_WORK = 5e10
_QUICK_CELLS, _QUICK_WORK = 5e6, 3e8  # about a third of a second
_MANY_CLUSTERS = 1000  # the correction then changes nothing, unless a few hold all the leverage
_BATCH_CELLS = 2**19
_SINGULAR = 1e-8


class Corrected(NamedTuple):
    meat: Floats
    satterthwaite: Satterthwaite


def cr2(fit: Fit) -> Corrected:
    """Correct each cluster's residuals for its leverage, and sum their scores."""
    groups, count = clusters_of(fit)
    rank, sizes = fit.factor.rank, np.bincount(groups)
    dummies = _dummies_needed(fit.problem, groups)
    absorbed = fit.problem.absorbed
    width = rank + dummies + (0 if absorbed is None else absorbed.hat.loadings_width)
    _require_affordable(fit, sizes, width)
    own, shared = np.empty((count, rank, rank)), np.empty((count, width, rank))
    sums, residuals = np.empty((count, rank)), fit.residuals * fit.problem.root_weights
    for clusters, positions in _batches(groups, sizes, width):
        whole = _hat_root(fit, positions.ravel(), dummies).reshape(*positions.shape, width)
        adjusted = _adjusted(whole, rank)
        sums[clusters] = np.einsum("gij,gi->gj", adjusted, residuals[positions])
        shared[clusters] = taken = whole.mT @ adjusted
        own[clusters] = adjusted.mT @ adjusted - taken.mT @ taken
    return Corrected(sums.T @ sums, Satterthwaite(fit.factor.root, own, shared, fit.df_residual))


def best_clustered(problem: Problem, spec: ModelSpec | None = None) -> CovarianceType:
    """Choose CR2 where it is quick, and else plain clustered errors. `spec` names the clusters."""
    spec = spec or problem.spec
    if len(spec.clusters) != 1 or spec.method is Method.AR1:
        return CovarianceType.CLUSTER
    groups, count = numbered(problem.used(problem.dataset[spec.clusters[0]].values))
    width = rank = problem.design.width
    if (absorbed := problem.absorbed) is not None:
        if not absorbed.hat.is_exact:
            return CovarianceType.CLUSTER
        width += _dummies_needed(problem, groups) + absorbed.hat.loadings_width
    work = _work(np.bincount(groups), width)
    is_quick = count * width * rank <= _QUICK_CELLS and work <= _QUICK_WORK
    return CovarianceType.CR2 if is_quick and count < _MANY_CLUSTERS else CovarianceType.CLUSTER


def _work(sizes: Ints, width: int) -> float:
    return float(sizes.astype(float) @ np.minimum(sizes, width)) * width


def _dummies_needed(problem: Problem, groups: Ints) -> int:
    """Count the largest effect's levels, unless each lies in one cluster and so alters nothing."""
    if (absorbed := problem.absorbed) is None:
        return 0
    return 0 if is_nested(absorbed.absorber.codes[0], groups) else absorbed.absorber.sizes[0]


def _require_affordable(fit: Fit, sizes: Ints, width: int) -> None:
    spec = fit.spec
    plain = "Use clustered errors", spec.replace(errors=CovarianceType.CLUSTER)
    if spec.second_cluster is not None:
        raise Unfittable(
            "CR2 errors take one column of clusters. Plain clustered errors can take two.",
            plain,
            (f"Cluster by {spec.cluster} alone", spec.replace(second_cluster=None)),
        )
    require_exact_leverage(fit)
    if len(sizes) * width * fit.factor.rank > _MAX_CELLS or _work(sizes, width) > _MAX_WORK:
        raise Unfittable(
            f"CR2 errors would take too long for {len(sizes):,} clusters and {fit.rank:,} "
            "coefficients. With many clusters of like size, plain clustered errors do as well.",
            plain,
        )
    size_limits.check_memory(24 * int(sizes.max()) * width)


def _batches(groups: Ints, sizes: Ints, width: int) -> Iterator[tuple[Ints, Ints]]:
    """Yield some clusters of one size at a time, with a line of positions for each."""
    order, starts = order_by(groups), np.cumsum(sizes) - sizes
    for size in np.unique(sizes).tolist():
        alike, step = np.flatnonzero(sizes == size), _BATCH_CELLS // (size * width) + 1
        for first in range(0, len(alike), step):
            progress.check()
            clusters = alike[first : first + step]
            yield clusters, order[starts[clusters, None] + np.arange(size)]


def _hat_root(fit: Fit, positions: Ints, dummies: int) -> Floats:
    """Give some rows of U. The design's own columns come first."""
    problem = fit.problem
    parts = [np.vstack([b.T @ fit.factor.root for _, b in problem.matrix.take(positions).blocks()])]
    if (absorbed := problem.absorbed) is not None:
        parts[0][:, 0] = 0  # the intercept is among the effects
        absorber, loadings = absorbed.absorber, absorbed.hat.loadings
        levels = zip(absorber.codes, absorber.starts, strict=False)
        parts.append(np.sum([loadings[codes[positions] + start] for codes, start in levels], 0))
        if dummies:
            major, block = absorber.codes[0][positions], np.zeros((len(positions), dummies))
            block[np.arange(len(major)), major] = np.sqrt(absorber.inverse_totals[major])
            parts.append(block)
    whole = np.hstack(parts)
    return whole if problem.weights is None else whole * np.sqrt(problem.weights[positions, None])


def _adjusted(whole: Floats, rank: int) -> Floats:
    """Multiply each cluster's rows of the design by (I − U U')^(−1/2), with 0 where singular."""
    design, is_short = whole[..., :rank], whole.shape[1] <= whole.shape[2]
    values, vectors = np.linalg.eigh(whole @ whole.mT if is_short else whole.mT @ whole)
    free = np.sqrt(np.where(values < 1 - _SINGULAR, 1 - values, np.inf))[..., None]
    if is_short:
        return np.asarray(vectors @ (vectors.mT @ design / free))
    gains = np.where(np.isinf(free), -1, 1 / (free * (1 + free)))  # (1 / free − 1) / values
    return np.asarray(design + whole @ (vectors @ (gains * (vectors.mT @ (whole.mT @ design)))))
