"""Tail areas and quantiles, from scipy.special, which loads in a third of scipy.stats' time."""

from types import ModuleType

import numpy as np
from numpy.typing import ArrayLike

from linreg_gui.arrays import Floats


def preload() -> None:
    """Import scipy.special ahead of need, so that its 0.3 s pass while a file is read."""
    _special()


def _special() -> ModuleType:
    from scipy import special

    return special


def t_p_value(t: ArrayLike, df: ArrayLike) -> Floats:
    """Find the two-sided p-value of t."""
    return np.asarray(2 * _special().stdtr(df, -np.abs(np.asarray(t, float))))


def t_critical(level: float, df: float) -> float:
    """Find a two-sided interval's half-width, in standard errors."""
    return -float(_special().stdtrit(df, (1 - level) / 2))


def t_criticals(level: float, dfs: Floats) -> Floats:
    """Find `t_critical` for each of several degrees of freedom, which are most often all alike."""
    if len(dfs) and (dfs == dfs[0]).all():
        return np.full(len(dfs), t_critical(level, dfs[0]))
    return np.asarray(-_special().stdtrit(dfs, (1 - level) / 2))


def f_p_value(f: float, df: float, df_residual: float) -> float:
    return float(_special().fdtrc(df, df_residual, f))


def chi2_p_value(statistic: float, df: float) -> float:
    return float(_special().chdtrc(df, statistic))


def normal_quantile(p: ArrayLike) -> Floats:
    quantiles: Floats = np.asanyarray(_special().ndtri(p))
    return quantiles


def beta_quantile(a: ArrayLike, b: ArrayLike, p: float) -> Floats:
    return np.asarray(_special().betaincinv(a, b, p))


def normal_tail(z: ArrayLike) -> Floats:
    """Find the normal distribution's area above each z."""
    return np.asarray(_special().ndtr(np.negative(z)))
