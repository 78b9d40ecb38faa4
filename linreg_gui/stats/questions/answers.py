"""The answer to any matrix L: the estimates Lb, their intervals, and the test of them all.

L applies to the centred coefficients, as a row of the shifted design matrix does. NaN stands for
what the rows cannot tell, and for errors that are absent or withheld.
"""

from dataclasses import dataclass

import numpy as np

from linreg_gui.arrays import Bools, Floats
from linreg_gui.errors import LinregError
from linreg_gui.stats.estimators.ols import least_squares_factor
from linreg_gui.stats.inference.distributions import f_p_value, t_criticals, t_p_value
from linreg_gui.stats.inference.wald import wald_test
from linreg_gui.stats.result import Fit


@dataclass(frozen=True, eq=False)
class Answers:
    """An entry for each row of L. `t` and `p` test 0."""

    estimate: Floats
    std_error: Floats
    df: Floats
    t: Floats
    p: Floats
    low: Floats
    high: Floats
    undefined: Bools  # a transform has no value there, which is one reason for a NaN estimate


@dataclass(frozen=True)
class JointTest:
    f: float
    df: int
    df_residual: float
    p: float


def answer(fit: Fit, rows: Floats, offset: Floats | float = 0.0) -> Answers:
    """Estimate Lb + offset, under the fit's errors and at its level."""
    undefined = np.asarray(~np.isfinite(rows).all(axis=1))
    rows = np.where(undefined[:, None], 0, rows)
    known = ~undefined & estimable(fit, rows)
    return summarise(
        fit, rows, np.where(known, rows @ fit.model.centred + offset, np.nan), undefined
    )


def summarise(fit: Fit, rows: Floats, estimate: Floats, undefined: Bools) -> Answers:
    """Attach errors, tests and intervals to estimates of the rows, wherever they are not NaN."""
    model, covariance = fit.model, fit.model.covariance
    error = df = t = np.full(len(rows), np.nan)
    if covariance is not None:
        variances = covariance.variances(lambda root: np.sum((rows @ root) ** 2, axis=1))
        error = np.where(np.isnan(estimate), np.nan, np.sqrt(variances))
        df = covariance.df_of(rows)
        if not model.perfect:
            t = estimate / np.where(error > 0, error, np.nan)
    half_width = t_criticals(model.spec.level, df) * error
    low, high = estimate - half_width, estimate + half_width
    return Answers(estimate, error, df, t, t_p_value(t, df), low, high, undefined)


def centred_rows(fit: Fit, rows: Floats) -> Floats:
    """Turn combinations of the coefficients in the table into the L that `answer` takes."""
    return rows - rows[:, :1] * fit.model.shift


def joint_test(fit: Fit, rows: Floats, offset: Floats) -> JointTest:
    """Test that every Lb + offset is 0 by Wald's F. Rows that follow from others count once."""
    independent = _independent(rows, offset)
    return wald(fit, rows[independent], offset[independent])


def wald(fit: Fit, rows: Floats, offset: Floats) -> JointTest:
    """Make that test of rows that are known to be independent."""
    covariance = fit.model.covariance
    if covariance is None or fit.model.perfect:
        return JointTest(np.nan, len(rows), np.nan, np.nan)
    f, df = np.nan, covariance.df
    if np.isfinite(covariance.variances(lambda root: np.sum((rows @ root) ** 2, axis=1))).all():
        f = wald_test(rows @ fit.model.centred + offset, rows @ covariance.root, len(rows))
        f, df = covariance.joint_test(f, rows, len(rows))
    return JointTest(f, len(rows), df, f_p_value(f, len(rows), df))


def estimable(fit: Fit, rows: Floats, among: list[int] | None = None) -> Bools:
    """Mark the rows whose answer is the same whichever redundant columns are dropped.

    A mean over a combination of levels that no row has is not, nor is the slope of one of two
    columns that always move together. If `among` is given, only those columns count.
    """
    if not fit.model.dropped or (factor := least_squares_factor(fit)) is None:
        return np.ones(len(rows), bool)
    # On columns of one length, L must be orthogonal to every relation among the columns.
    lengths = np.linalg.norm(factor.r, axis=0)
    lengths = np.maximum(lengths, 1e-6 * np.abs(fit.model.shift) * lengths[0])
    lengths[lengths == 0] = 1
    relations = factor.relations()
    if among is not None:
        relations = relations[:, np.isin(factor.redundant, among)]
    sizes = np.linalg.norm(rows / lengths, axis=1)[:, None]
    sizes = sizes * np.linalg.norm(relations * lengths[:, None], axis=0)
    return np.asarray((np.abs(rows @ relations) <= 1e-8 * sizes).all(axis=1))


def _independent(rows: Floats, offset: Floats) -> list[int]:
    """Pick the rows that do not follow from those before them, and refuse a contradiction."""
    sizes = np.abs(rows).max(axis=0)
    scaled = rows[:, sizes > 0] / sizes[sizes > 0]
    kept: list[int] = []
    for at, row in enumerate(scaled):
        shares = np.linalg.lstsq(scaled[kept].T, row)[0]
        if np.linalg.norm(row - shares @ scaled[kept]) > 1e-12 * np.linalg.norm(row):
            kept.append(at)
        elif abs(offset[at] - shares @ offset[kept]) > 1e-9 * np.abs(offset).max():
            raise LinregError("These statements contradict one another, so they cannot all hold.")
    return kept
