"""The spread of the estimates over seeded resamples of the rows."""

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats, Ints
from linreg_gui.errors import LinregError
from linreg_gui.model.spec import CovarianceType
from linreg_gui.stats.inference.sandwich import scores_of
from linreg_gui.stats.problem import Unfittable
from linreg_gui.stats.result import Fit

RESAMPLES = 2000
MAX_WIDTH = 300
_MAX_PACKETS = 2000
_MAX_NUMBERS = 3e7


def bootstrap_spread(fit: Fit) -> Floats:
    """Find the covariance of the refitted coefficients, in the columns' orthonormal basis.

    A long table is first split at random into packets, which are resampled whole. They are as
    independent as the rows are, and each refit then costs the same at any length.
    """
    basis, scores, rank = fit.factor.root, scores_of(fit), fit.factor.rank
    if fit.problem.absorbed is not None:
        raise Unfittable(
            "The bootstrap resamples single rows, which would break up the absorbed levels.",
            ("Use HC1 errors", fit.spec.replace(errors=CovarianceType.HC1)),
        )
    if rank > MAX_WIDTH:
        raise LinregError(
            f"The bootstrap takes up to {MAX_WIDTH} coefficients. Use HC3 errors, which guard "
            "against the same things."
        )
    random = np.random.default_rng(fit.spec.seed)
    order, counts = random.permutation(fit.n), fit.problem.counts
    by_case = counts is not None and fit.n == _packet_count(fit)
    if counts is not None and not by_case:
        scores = scores / np.sqrt(counts)  # a row's cases are drawn apart, and so partly cancel
    crosses, sums = _packets(fit, basis, scores, order)
    count, batch = len(sums), max(4, min(250, 400_000 // rank**2))
    shifts = []
    for done in range(0, RESAMPLES, batch):
        progress.report("Resampling", done / RESAMPLES)
        size = min(batch, RESAMPLES - done)
        if counts is not None and by_case:
            draws = (
                random.multinomial(round(fit.cases), fit.problem.shares[order], size)
                / counts[order]
            )
        else:
            draws = random.multinomial(count, np.full(count, 1 / count), size).astype(float)
        cross = (draws @ crosses).reshape(size, rank, rank)
        solvable = np.linalg.eigvalsh(cross)[:, 0] > 1e-9  # a resample can miss a rare level
        shifts.append(np.linalg.solve(cross[solvable], (draws @ sums)[solvable, :, None])[..., 0])
    found = np.concatenate(shifts)
    if len(found) < RESAMPLES / 4:
        raise LinregError(
            "Most resamples cannot be fitted, because some coefficient rests on very few rows. "
            "Merge rare levels, or use HC3 errors."
        )
    return np.atleast_2d(np.cov(found, rowvar=False))


def _packet_count(fit: Fit) -> int:
    return int(min(fit.n, _MAX_PACKETS, _MAX_NUMBERS // fit.factor.rank**2))


def _packets(fit: Fit, basis: Floats, scores: Floats, order: Ints) -> tuple[Floats, Floats]:
    """Sum each packet's cross-products, flattened, and its scores."""
    rank, weights = basis.shape[1], fit.problem.weights
    count = _packet_count(fit)
    edges = np.linspace(0, fit.n, count + 1).astype(int)
    crosses, sums = np.zeros((count, rank, rank)), np.zeros((count, rank))
    for span, block in fit.problem.matrix.take(order).blocks():
        progress.report("Preparing to resample", span.start / fit.n)
        turned, positions = basis.T @ block, order[span]
        weighted = turned if weights is None else turned * weights[positions]
        first = int(np.searchsorted(edges, span.start, "right")) - 1
        for packet in range(first, int(np.searchsorted(edges, span.stop))):
            part = slice(max(edges[packet] - span.start, 0), edges[packet + 1] - span.start)
            crosses[packet] += weighted[:, part] @ turned[:, part].T
            sums[packet] += turned[:, part] @ scores[positions[part]]
    return crosses.reshape(count, -1), sums
