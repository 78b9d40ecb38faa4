"""Measures of a whole fit. NaN stands for what is undefined."""

from dataclasses import dataclass

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.model.spec import CovarianceType
from linreg_gui.scratch import arrays as scratch
from linreg_gui.stats.inference.distributions import f_p_value
from linreg_gui.stats.inference.wald import wald_test, wide_wald_test
from linreg_gui.stats.result import Fit


@dataclass(frozen=True)
class Measures:
    """The measures of fit that need no pass over the rows."""

    cost: float
    r_squared: float  # against 0 and not the mean, if there is no intercept
    adj_r_squared: float
    sigma: float
    f_statistic: float  # under the chosen standard errors
    f_p_value: float
    df_model: int  # without any absorbed levels, which F does not test
    f_df_residual: float
    aic: float
    bic: float


@dataclass(frozen=True)
class ErrorSizes:
    """The sizes of the residuals, which need a pass over the rows."""

    mae: float
    rmse: float
    press: float
    predicted_r_squared: float


def measures(fit: Fit) -> Measures:
    n, df, intercept = fit.cases, fit.df_residual, int(fit.spec.formula.intercept)
    total = fit.tss
    df_model = fit.rank - fit.problem.absorbed_rank - intercept
    f, f_df = _overall_test(fit, df_model)
    deviance = _deviance(fit)
    return Measures(
        cost=fit.rss / (2 * n),
        r_squared=fit.explained / total,
        adj_r_squared=1 - fit.rss / total * (n - intercept) / df if df > 0 else np.nan,
        sigma=fit.model.sigma,
        f_statistic=f,
        f_p_value=f_p_value(f, df_model, f_df) if np.isfinite(f_df) else np.nan,
        df_model=df_model,
        f_df_residual=f_df,
        aic=deviance + 2 * (fit.rank + 1),
        bic=deviance + float(np.log(n)) * (fit.rank + 1),
    )


def within_r_squared(fit: Fit) -> float:
    """Find the share that the terms explain of what any absorbed effects leave."""
    return fit.explained_within / (fit.explained_within + fit.rss)


def rmse(fit: Fit) -> float:
    weights = fit.problem.weights
    return float(np.sqrt(fit.rss / (fit.n if weights is None else weights.sum())))


def error_sizes(fit: Fit) -> ErrorSizes:
    weights = fit.problem.weights
    can_leave_out = fit.is_least_squares and fit.leverage.max() < 1

    def sums(span: slice) -> Floats:
        errors = np.asarray(fit.residuals[span])
        weighted = errors if weights is None else errors * weights[span]
        press = (weighted / (1 - fit.leverage[span]) ** 2) @ errors if can_leave_out else np.nan
        return np.array([np.abs(weighted).sum(), press])

    absolute, press = scratch.summed(sums, fit.n).tolist()
    return ErrorSizes(
        mae=absolute / float(fit.n if weights is None else weights.sum()),
        rmse=rmse(fit),
        press=press,
        predicted_r_squared=1 - press / fit.tss,
    )


def _overall_test(fit: Fit, df: int) -> tuple[float, float]:
    errors = fit.model.covariance
    if df == 0 or errors is None or not fit.testable:
        return np.nan, np.nan
    if fit.spec.errors is CovarianceType.CLASSICAL:
        return fit.explained_within / df / fit.model.sigma**2, errors.df
    slopes = fit.factor.kept[-df:]
    if errors.withheld[slopes].any():
        return np.nan, np.nan
    f = wide_wald_test(fit, slopes) if errors.whiten else None
    if f is None:
        f = wald_test(fit.model.estimates[slopes], errors.root[slopes], df)
    return errors.joint_test(f, slopes, df)


def _deviance(fit: Fit) -> float:
    """Find minus twice the normal log-likelihood."""
    if not fit.testable:
        return np.nan
    n = fit.cases
    return float(n * (np.log(2 * np.pi * fit.rss / n) + 1) - fit.problem.log_precision)
