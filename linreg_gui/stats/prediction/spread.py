"""How a weighted fit's spread runs along its fitted values, for cases whose weight is not given."""

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.stats.result import Spread

_MAX_KNOTS = 30
_MIN_POOLED = 10  # rows to a knot, where the weights do not follow the fitted values
_STEADY = 0.8  # a rank correlation between the two, above which they do


def spread_along(fitted: Floats, weights: Floats, shares: Floats) -> Spread:
    """Average the cases' variances in slices of the fitted values. Equal values stay together."""
    order = np.argsort(fitted)
    fitted, variances, shares = fitted[order], 1 / weights[order], shares[order]
    spread = _sliced(fitted, variances, shares, min(len(fitted), _MAX_KNOTS))
    if len(spread.fitted) > 1 and np.ptp(spread.sd) > 0:
        ranks = np.argsort(np.argsort(spread.sd))
        if abs(np.corrcoef(ranks, np.arange(len(ranks)))[0, 1]) < _STEADY:
            return _sliced(
                fitted, variances, shares, min(max(len(fitted) // _MIN_POOLED, 1), _MAX_KNOTS)
            )
    return spread


def _sliced(fitted: Floats, variances: Floats, shares: Floats, count: int) -> Spread:
    starts = np.unique(np.searchsorted(fitted, fitted[np.arange(count) * len(fitted) // count]))
    sizes = np.add.reduceat(shares, starts)
    centres, means = (
        np.add.reduceat(values * shares, starts) / sizes for values in (fitted, variances)
    )
    return Spread(tuple(np.sort(centres).tolist()), tuple(np.sqrt(means).tolist()))
