"""Whether two instruments agree: the tests of a line against identity, and Bland and Altman's."""

from dataclasses import dataclass

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.stats.inference.distributions import f_p_value, t_critical, t_p_value
from linreg_gui.stats.inference.wald import wald_test
from linreg_gui.stats.result import Fit

LIMITS = 1.96  # in SDs: they hold 95% of normal differences


@dataclass(frozen=True)
class Estimate:
    """A value with its interval, and its test against what agreement would make it."""

    estimate: float
    std_error: float
    ci_low: float
    ci_high: float
    t: float
    p: float


@dataclass(frozen=True)
class Agreement:
    intercept: Estimate  # against 0
    slope: Estimate  # against 1
    identity_f: float  # of both at once
    identity_p: float
    bias: Estimate  # the mean of y − x, against 0
    sd: float  # of y − x
    lower_limit: Estimate
    upper_limit: Estimate


def readings_of(fit: Fit) -> tuple[Floats, Floats]:
    """Give the x and the y of a straight line."""
    matrix = fit.problem.matrix
    return matrix.times(matrix.to_centred(np.array([0.0, 1.0]))), fit.problem.y


def agreement(fit: Fit) -> Agreement:
    """Compare a straight line's two columns. Every case counts the same in their differences."""
    model, errors, n = fit.model, fit.model.covariance, fit.cases

    def estimated(value: float, error: float, df: float, null: float = np.nan) -> Estimate:
        half_width = t_critical(fit.spec.level, df) * error
        t = (value - null) / error if error > 0 else np.nan
        ends = float(value - half_width), float(value + half_width)
        return Estimate(float(value), float(error), *ends, float(t), float(t_p_value(t, df)))

    f, std_errors = np.nan, np.full(2, np.nan)
    if errors is not None:
        identity = fit.problem.matrix.to_centred(np.array([0.0, 1.0]))
        f, std_errors = wald_test(model.centred - identity, errors.root, 2), errors.std_errors
    x, y = readings_of(fit)
    bias = float(fit.problem.shares @ (y - x))
    sd = float(np.sqrt(fit.problem.shares @ (y - x - bias) ** 2 * n / (n - 1)))
    limit_error = sd * np.sqrt(1 / n + LIMITS**2 / (2 * (n - 1)))
    return Agreement(
        estimated(model.estimates[0], std_errors[0], fit.df_residual, 0),
        estimated(model.estimates[1], std_errors[1], fit.df_residual, 1),
        f,
        f_p_value(f, 2, fit.df_residual),
        estimated(bias, sd / np.sqrt(n), n - 1, 0),
        sd,
        estimated(bias - LIMITS * sd, limit_error, n - 1),
        estimated(bias + LIMITS * sd, limit_error, n - 1),
    )
