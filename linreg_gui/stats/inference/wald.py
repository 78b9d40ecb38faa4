"""Wald's F test that some estimates are all 0."""

import numpy as np

from linreg_gui.arrays import Floats, Ints
from linreg_gui.solvers.factor import back_substitute, triangle
from linreg_gui.stats.inference.distributions import f_p_value
from linreg_gui.stats.result import Fit, Model


def wald_test(estimates: Floats, root: Floats, df: int) -> float:
    """Find the Wald F for the last `df` estimates being 0, given that those before them are.

    NaN if their covariance, root root', is singular, as it is with too few clusters.
    """
    r = triangle(root.T)
    if (np.abs(np.diag(r)) <= 1e-12 * np.linalg.norm(root, axis=1)).any():
        return np.nan
    return float(np.sum(back_substitute(r.T[::-1, ::-1], estimates[::-1])[:df] ** 2) / df)


def wide_wald_test(fit: Fit, own: Ints) -> float | None:
    """Test most of the columns at once, by what of their part the few others cannot take up.

    It gives None unless the covariance's root can be undone quickly.
    """
    errors, width = fit.model.covariance, fit.model.design.width
    if errors is None or errors.withheld[own].any() or not (fit.is_classical or errors.whiten):
        return None
    others = np.delete(np.arange(width), own)
    parts = np.zeros((width, len(others) + 1))
    parts[others, np.arange(len(others))], parts[own, -1] = 1, fit.model.estimates[own]
    white = errors.whiten(parts) if errors.whiten else fit.factor.r @ parts / fit.model.sigma
    return float(triangle(white)[-1, -1] ** 2 / len(own))


def joint_p_value(model: Model, columns: Ints) -> float:
    """Test that some design columns' estimates are all 0. NaN if one lacks a standard error."""
    errors, count = model.covariance, len(columns)
    if errors is None or model.perfect or not count or not (errors.std_errors[columns] > 0).all():
        return np.nan
    f = wald_test(model.estimates[columns], errors.root[columns], count)
    f, df = errors.joint_test(f, columns, count)
    return f_p_value(f, count, df)
