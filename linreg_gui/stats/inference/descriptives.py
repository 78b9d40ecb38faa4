"""Means, standard deviations and correlations of some variables, on the rows of a fit."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats
from linreg_gui.stats.inference.distributions import t_p_value
from linreg_gui.stats.result import Fit

_BLOCK = 32_768  # rows


class Descriptives(NamedTuple):
    means: Floats
    sds: Floats
    r: Floats  # Pearson's; NaN for a variable that never varies
    p: Floats  # of each r, for independent cases


def describe(fit: Fit, variables: Sequence[Floats]) -> Descriptives:
    """Describe variables that have a value for each row used. Counts weigh, and weights do not."""
    counts = fit.problem.counts
    means = np.array([np.average(values.astype(float), weights=counts) for values in variables])
    varies = np.array([values.min() < values.max() for values in variables])
    products = np.zeros((len(variables), len(variables)))
    for start in range(0, fit.n, _BLOCK):
        progress.check()
        span = slice(start, start + _BLOCK)
        block = np.array([values[span] for values in variables], float) - means[:, None]
        products += (block if counts is None else block * counts[span]) @ block.T
    with np.errstate(all="ignore"):
        lengths = np.where(varies, np.sqrt(np.diag(products)), np.nan)
        r = np.clip(products / np.outer(lengths, lengths), -1, 1)
        t = r * np.sqrt((fit.cases - 2) / (1 - r**2))
        sds = np.where(varies, lengths, 0) / np.sqrt(fit.cases - 1)
    p = t_p_value(t.ravel(), np.full(t.size, fit.cases - 2.0)).reshape(t.shape)
    return Descriptives(means, sds, r, p)
