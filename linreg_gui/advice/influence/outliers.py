"""Rows whose residuals are too large to be chance."""

import numpy as np

from linreg_gui.advice.case import Case
from linreg_gui.arrays import Ints
from linreg_gui.stats.inference.distributions import t_critical


def find_outliers(case: Case, level: float) -> Ints:
    """Positions, worst first, by Bonferroni's bound on the studentised residuals."""
    df = case.fit.df_residual
    t = t_critical(1 - level / case.fit.n, df - 1)
    limit = t * np.sqrt(df / (df - 1 + t * t))  # the same, as a standardised residual
    found = np.flatnonzero((case.z > limit) | (case.z < -limit))
    return found[np.argsort(-np.abs(case.z[found]))]
