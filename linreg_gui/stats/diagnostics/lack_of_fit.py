"""The test of a fit against a mean for each value of its one predictor."""

from dataclasses import dataclass

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats
from linreg_gui.stats.inference.distributions import f_p_value
from linreg_gui.stats.result import Fit


@dataclass(frozen=True)
class LackOfFit:
    f: float
    df: int
    df_pure: float
    p: float


def lack_of_fit(fit: Fit, x: Floats) -> LackOfFit | None:
    """Test the scatter of the replicates' means about the fit against that within each set."""
    progress.check()
    values, groups = np.unique(x, return_inverse=True)
    df, df_pure = len(values) - fit.rank, fit.cases - len(values)
    if not fit.testable or fit.problem.absorbed is not None or df < 1 or df_pure < 1:
        return None
    weights = np.ones(fit.n) if fit.problem.weights is None else fit.problem.weights
    totals = np.bincount(groups, weights)
    means = np.bincount(groups, weights * fit.residuals) / totals
    pure = float(weights @ (fit.residuals - means[groups]) ** 2)
    if pure <= 1e-20 * fit.rss:  # the replicates are copies, and say nothing about the noise
        return None
    f = float(totals @ means**2) / df / (pure / df_pure)
    return LackOfFit(f, df, df_pure, f_p_value(f, df, df_pure))
