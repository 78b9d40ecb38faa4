"""Tail areas and quantiles, from scipy.special, which loads in a third of scipy.stats' time."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from linreg_gui.arrays import Floats


def t_p_value(t: ArrayLike, df: float) -> Floats:
    """Two-sided."""
    return np.asarray(2 * special.stdtr(df, -np.abs(np.asarray(t, float))))


def t_critical(level: float, df: float) -> float:
    """The multiple of a standard error that a two-sided interval reaches."""
    return -float(special.stdtrit(df, (1 - level) / 2))


def f_p_value(f: float, df: float, df_residual: float) -> float:
    return float(special.fdtrc(df, df_residual, f))


def chi2_p_value(statistic: float, df: float) -> float:
    return float(special.chdtrc(df, statistic))


def normal_quantile(p: ArrayLike) -> Floats:
    return np.asarray(special.ndtri(np.asarray(p, float)))


def normal_tail(z: float) -> float:
    """The area above z."""
    return float(special.ndtr(-z))
