"""Wald's F test that some estimates are all 0."""

import numpy as np

from linreg_gui.arrays import Floats, Ints
from linreg_gui.model.spec import CovarianceType
from linreg_gui.solvers.factor import back_substitute, triangle
from linreg_gui.stats.result import Fit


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
    is_classical = fit.is_least_squares and fit.spec.errors is CovarianceType.CLASSICAL
    if errors is None or errors.withheld[own].any() or not (is_classical or errors.whiten):
        return None
    others = np.delete(np.arange(width), own)
    parts = np.zeros((width, len(others) + 1))
    parts[others, np.arange(len(others))], parts[own, -1] = 1, fit.model.estimates[own]
    white = errors.whiten(parts) if errors.whiten else fit.factor.r @ parts / fit.model.sigma
    return float(triangle(white)[-1, -1] ** 2 / len(own))
