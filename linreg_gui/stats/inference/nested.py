"""The F test between two fits, where one is a special case of the other."""

from dataclasses import dataclass

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.model.spec import CovarianceType
from linreg_gui.solvers.absorb.absorber import NOISE
from linreg_gui.stats.estimators.ols import fit_ols_estimates
from linreg_gui.stats.estimators.table import ESTIMATORS
from linreg_gui.stats.inference.distributions import f_p_value
from linreg_gui.stats.inference.wald import wald_test
from linreg_gui.stats.inference.withheld import depends_on
from linreg_gui.stats.result import Fit


@dataclass(frozen=True)
class NestedTest:
    df: int
    df_residual: float
    sum_sq: float  # that the larger model explains beyond the smaller
    r_squared_change: float  # that, as a share of the larger one's total
    f: float  # under the larger model's standard errors
    p: float
    errors: CovarianceType


def nested_test(small: Fit, large: Fit) -> NestedTest | None:
    """Test two fits of the same rows, response and weights, or give None if not nested."""
    if ESTIMATORS[large.spec.method].own_errors:
        return _wald_test(small, large)
    df, errors = large.rank - small.rank, large.model.covariance
    if df <= 0 or not small.testable or not large.is_least_squares or not _within(small, large):
        return None
    # The difference of the fits, since that of the two sums of squares may be mostly rounding.
    gain = large.problem.sum_of_squares(large.fitted - small.fitted)
    f, df_residual = np.nan, large.df_residual
    if errors is not None and large.testable:
        f, df_residual = gain / df / large.model.sigma**2, errors.df
        if large.spec.errors is not CovarianceType.CLASSICAL:
            if small.problem.absorbed_rank != large.problem.absorbed_rank:
                return None  # robust errors cannot test the absorbed levels
            beyond = _directions_beyond(small, large)
            f = wald_test(beyond @ large.factor.effects, beyond @ large.factor.r @ errors.root, df)
            if errors.unseen is not None:
                unseen = large.factor.r @ errors.unseen / large.model.sigma
                f = np.nan if depends_on(beyond, unseen).any() else f
            f, df_residual = errors.joint_test(f, beyond @ large.factor.r, df)
    p = f_p_value(f, df, df_residual)
    return NestedTest(df, df_residual, gain, gain / large.problem.tss, f, p, large.spec.errors)


def _wald_test(small: Fit, large: Fit) -> NestedTest | None:
    """Test what the larger adds by its own standard errors, if both estimate the same thing."""
    df, errors = large.rank - small.rank, large.model.covariance
    settings = ("method", *ESTIMATORS[large.spec.method].options)
    is_alike = all(getattr(small.spec, name) == getattr(large.spec, name) for name in settings)
    if df <= 0 or errors is None or not is_alike:
        return None
    inner, outer = fit_ols_estimates(small.problem), fit_ols_estimates(large.problem)
    if not _within(inner, outer):
        return None
    beyond = _directions_beyond(inner, outer)
    added = beyond @ outer.factor.r
    f = wald_test(added @ large.model.centred, added @ errors.root, df)
    if errors.unseen is not None:
        unseen = outer.factor.r @ errors.unseen
        f = np.nan if depends_on(beyond, unseen / np.linalg.norm(unseen, axis=0)).any() else f
    p = f_p_value(f, df, errors.df)
    return NestedTest(df, errors.df, np.nan, np.nan, f, p, large.spec.errors)


def _within(small: Fit, large: Fit) -> bool:
    """Whether the larger fits a random mix of the smaller's columns exactly.

    That also finds x within poly(x, 2) or factor(x), which the formulas alone would not show.
    """
    problem, root = large.problem, large.factor.root
    mix = small.factor.root @ np.random.default_rng(0).normal(size=small.factor.rank)
    probe = small.problem.matrix.times(mix)
    if (absorbed := small.problem.absorbed) is not None:
        effects = np.random.default_rng(1).normal(size=(absorbed.absorber.starts[-1], 1))
        absorbed.absorber.subtract(effects * probe.std(), probe[None])
    left = problem.within(probe)
    for _ in range(2):
        weighted = left if problem.weights is None else left * problem.weights
        along = problem.matrix.transposed_times([weighted])[:, 0] @ root
        left = left - problem.matrix.times(root @ along)
    rounding = 1e-20 + 1e-29 * max(small.factor.inflation, large.factor.inflation)
    if problem.absorbed is not None or absorbed is not None:
        rounding += NOISE**2
    return problem.sum_of_squares(left) <= rounding * problem.sum_of_squares(probe)


def _directions_beyond(small: Fit, large: Fit) -> Floats:
    """Find the directions of the larger fit's basis at right angles to the smaller's columns."""
    weights, overlap = large.problem.weights, np.zeros((large.factor.rank, small.factor.rank))
    for span, block in large.problem.matrix.blocks():
        turned = large.factor.root.T @ (block if weights is None else block * weights[span])
        overlap += turned @ (small.problem.matrix.block(span).T @ small.factor.root)
    return np.asarray(np.linalg.svd(overlap)[0][:, small.factor.rank :].T, float)
