"""The meat of each sandwich covariance.

It is formed in the basis in which the columns are orthonormal, `fit.factor.root`, where the bread
is the identity and nothing is ill-conditioned.
"""

from collections.abc import Callable
from operator import itemgetter

import numpy as np

from linreg_gui.arrays import Floats, Ints
from linreg_gui.errors import LinregError
from linreg_gui.model.spec import CovarianceType
from linreg_gui.solvers.absorb.hat import MAX_MINOR_LEVELS
from linreg_gui.solvers.bordered import Bordered
from linreg_gui.stats.groups import numbered
from linreg_gui.stats.problem import Unfittable
from linreg_gui.stats.result import Fit


def scores_of(fit: Fit) -> Floats:
    """Multiply each row's residual by its weight, for the sum of its cases' scores."""
    weights = fit.problem.weights
    return fit.residuals if weights is None else fit.residuals * weights


def squared_scores(fit: Fit) -> Floats:
    """Sum the squared scores of each row's cases."""
    squares, counts = scores_of(fit) ** 2, fit.problem.counts
    return squares if counts is None else squares / counts


def hc1_squares(fit: Fit) -> Floats:
    return squared_scores(fit) * (fit.cases / fit.df_residual)


def leverage_adjusted_squares(fit: Fit, power: int) -> Floats:
    """Divide each squared score by (1 − leverage) to a power: 1 for HC2, and 2 for HC3."""
    require_exact_leverage(fit)
    # A row of leverage 1 has no residual, and so says nothing about its own spread.
    free = np.where(fit.leverage < 1, 1 - fit.leverage, np.inf)
    return np.asarray(squared_scores(fit) / free**power)


def meat_of_rows(squares: Callable[[Fit], Floats], fit: Fit) -> Floats | Bordered:
    """Sum the rows' squared scores. Of many dummies, give a root in the design's own basis."""
    matrix, bordered = fit.problem.matrix, fit.factor.bordered
    if bordered is None:
        return matrix.cross_in(fit.factor.root, squares(fit))
    return Bordered.root_of(matrix.cross(squares(fit)), bordered.dummies)


def require_exact_leverage(fit: Fit) -> None:
    if (absorbed := fit.problem.absorbed) is not None and not absorbed.hat.is_exact:
        plain = CovarianceType.CLUSTER if fit.spec.clusters else CovarianceType.HC1
        raise Unfittable(
            "These errors need exact leverages, which are found only while the absorbed effects "
            f"other than the largest have up to {MAX_MINOR_LEVELS:,} levels.",
            (
                f"Use {'clustered' if fit.spec.clusters else 'HC1'} errors",
                fit.spec.replace(errors=plain),
            ),
        )


def clusterings_of(fit: Fit) -> list[tuple[Ints, int]]:
    """For each column of clusters, give each row's cluster and the number of them."""
    if not fit.spec.clusters:
        raise LinregError("Clustered errors need the column that groups the rows (--cluster).")
    for name, (_, count) in zip(fit.spec.clusters, fit.problem.clusterings, strict=True):
        if count < 2:
            raise LinregError(f"Clustered errors need two groups or more; {name} has one.")
    return fit.problem.clusterings


def clusters_of(fit: Fit) -> tuple[Ints, int]:
    """Give the clustering with the fewest clusters, which sets the degrees of freedom."""
    return min(clusterings_of(fit), key=itemgetter(1))


def clustered_meat(fit: Fit) -> Floats:
    """Sum the scores within each cluster, with the CR1 correction.

    With two columns of clusters, the sums within their pairs are counted twice, so are taken off.
    """
    clusterings, scores = clusterings_of(fit), scores_of(fit)

    def within(groups: Ints, count: int) -> Floats:
        sums = fit.problem.matrix.group_sums(scores, groups, count) @ fit.factor.root
        return sums.T @ sums

    meat = within(*clusterings[0])
    if len(clusterings) == 2:
        (first, _), (second, size) = clusterings
        meat += within(second, size) - within(*numbered(first * size + second))
    _, count = clusters_of(fit)
    return meat * (count / (count - 1) * (fit.cases - 1) / (fit.cases - clustered_rank(fit)))


def clustered_rank(fit: Fit) -> int:
    """Count the coefficients for CR1: absorbed levels that lie within clusters cost nothing."""
    if (absorbed := fit.problem.absorbed) is None:
        return fit.rank
    return fit.rank - absorbed.rank_nested_in([groups for groups, _ in clusterings_of(fit)])


def lags_used(fit: Fit) -> int:
    """Give the spec's number of lags, or else Newey and West's rule of thumb, 4 (n/100)^(2/9)."""
    return int(4 * (fit.n / 100) ** (2 / 9)) if fit.spec.lags is None else fit.spec.lags


def newey_west_meat(fit: Fit) -> Floats:
    """Sum the scores over a moving window, which gives Bartlett's weights in one pass."""
    basis, scores = fit.factor.root, scores_of(fit)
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
    return (meat + closing @ closing.T) / (lags + 1) * fit.n / fit.df_residual
