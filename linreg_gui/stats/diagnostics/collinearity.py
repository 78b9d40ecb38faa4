"""Generalised variance inflation factors (Fox and Monette, 1992)."""

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Ints
from linreg_gui.solvers.factor import Factor, triangle
from linreg_gui.stats.inference.anova import kept_columns
from linreg_gui.stats.result import Fit


def variance_inflation(fit: Fit) -> dict[str, float]:
    """Find each term's GVIF. There is none with a single term or no intercept."""
    terms = [(term, kept) for term, kept in kept_columns(fit) if len(kept)]
    if not fit.is_least_squares or len(terms) < 2 or not fit.spec.formula.intercept:
        return {}
    return {term.name: gvif(fit.factor, kept) for term, kept in terms}


def gvif(factor: Factor, columns: Ints) -> float:
    """Find det(covariance) × det(centred cross-products) of the columns, given an intercept.

    It is the same for the other columns as for these, so it is found from whichever are fewer.
    """
    progress.check()
    if 2 * len(columns) > factor.rank:
        columns = np.setdiff1d(factor.kept[1:], columns)
    log_root = 0.0
    for square_root in (factor.root[columns].T, factor.r[1:, columns]):
        log_root += np.log(np.abs(np.diag(triangle(square_root)))).sum()
    return float(np.exp(min(2 * log_root, 700)))
