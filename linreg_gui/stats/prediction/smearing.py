"""The mean of a response that was fitted as its logarithm, by Duan's smearing."""

import math

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.model.formula.expression import Call, Expr, Number
from linreg_gui.model.terms.inverse import is_linear
from linreg_gui.model.terms.variables import spelled_out
from linreg_gui.stats.estimators.table import ESTIMATORS
from linreg_gui.stats.result import Fit

_BASES = {"log": math.e, "log1p": math.e, "log2": 2.0, "log10": 10.0}


def log_rate(response: Expr) -> float | None:
    """Return the natural log of the base, if the response is a logarithm of its column."""
    match spelled_out(response):
        case Call("log", (inner, Number(base))) if is_linear(inner) and base > 0 and base != 1:
            return math.log(base)
        case Call(function, (inner,)) if function in _BASES and is_linear(inner):
            return math.log(_BASES[function])
    return None


def log_mean_exp(errors: Floats, shares: Floats | None, rate: float) -> float:
    """Find the one error that, turned back, equals the mean of all these turned back."""
    powers = rate * errors
    top = powers.max()
    return float(top + np.log(np.average(np.exp(powers - top), weights=shares))) / rate


def can_smear(fit: Fit) -> bool:
    """Tell whether the residuals stand for a new case's error about its centre."""
    return fit.model.sigma > 0 and not ESTIMATORS[fit.spec.method].fits_quantile


def smearing(fit: Fit) -> float | None:
    """Find what turns a logged prediction into that of the mean, for a case of weight 1.

    Under weights it is found at the rows' mean variance, and goes in proportion to the variance.
    """
    problem = fit.problem
    if (rate := log_rate(fit.spec.formula.response)) is None or not can_smear(fit):
        return None
    variance = (
        1.0 if problem.precisions is None else float(problem.shares @ (1 / problem.precisions))
    )
    return log_mean_exp(fit.weighted_residuals * variance**0.5, problem.shares, rate) / variance
