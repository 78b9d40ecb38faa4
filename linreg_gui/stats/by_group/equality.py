"""Tests of whether the groups share their slopes, and their whole lines."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from linreg_gui.errors import LinregError
from linreg_gui.model.formula.expression import Name, call
from linreg_gui.model.spec import CovarianceType, Method
from linreg_gui.solvers.factor import triangle
from linreg_gui.solvers.matrix import unshift
from linreg_gui.stats.by_group.fits import GroupFit, Groups
from linreg_gui.stats.estimators.ols import fit_ols_estimates
from linreg_gui.stats.estimators.table import ESTIMATORS
from linreg_gui.stats.fit import fit
from linreg_gui.stats.groups import is_nested, numbered
from linreg_gui.stats.inference.covariance import COVARIANCES
from linreg_gui.stats.inference.distributions import f_p_value
from linreg_gui.stats.inference.nested import nested_test
from linreg_gui.stats.preparation import prepare
from linreg_gui.stats.result import Model
from linreg_gui.threads import together

_MAX_JOINT_WIDTH = 400  # of the one model that has a line for each group


class FTest(NamedTuple):
    f: float
    df: int
    df_residual: float
    p: float


@dataclass(frozen=True)
class Equality:
    """The tests, over the groups that were fitted. None is a test that cannot be made."""

    slopes: FTest | None = None
    lines: FTest | None = None
    separate: bool = False  # made from the groups' own covariances, and not from one model
    obstacle: str = ""  # the message of whatever stopped them


def equality(groups: Groups) -> Equality:
    fitted = [found for found in groups.fits if found.model is not None]
    models = [found.model for found in fitted if found.model is not None]
    failed = [found for found in groups.fits if found.model is None]
    spec = groups.spec
    try:
        if len(fitted) < 2:
            raise LinregError("They need two groups that can be fitted.")
        if ESTIMATORS[spec.method].penalised:
            raise LinregError("A penalised fit has no standard errors.")
        if groups.is_plain:
            return _by_sums_of_squares(groups, fitted, failed)
        is_series = spec.needs_order or spec.errors is CovarianceType.HAC
        is_wide = sum(found.rank for found in fitted) > _MAX_JOINT_WIDTH
        if is_series or is_wide or spec.formula.absorbed or spec.method is Method.DEMING:
            return _by_own_covariances(groups, models)
        return _in_one_model(groups, failed)
    except LinregError as error:
        return Equality(obstacle=str(error))


def _f_test(f: float, df: int, df_residual: float) -> FTest | None:
    is_made = df > 0 and np.isfinite(f)
    return FTest(f, df, df_residual, f_p_value(f, df, df_residual)) if is_made else None


def _by_sums_of_squares(
    groups: Groups, fitted: Sequence[GroupFit], failed: Sequence[GroupFit]
) -> Equality:
    """Make the classical tests. The one model's RSS is the sum of the groups'."""
    pooled = groups.pooled
    if failed:
        pooled = prepare(groups.dataset, groups.spec, groups.leaving_out(failed))
    rss, rank = sum(found.rss for found in fitted), sum(found.rank for found in fitted)
    df_residual = pooled.cases - rank
    if all(found.model and found.model.perfect for found in fitted):
        raise LinregError("Every group is fitted perfectly, so there is no scatter to judge by.")

    def against(own_intercepts: bool) -> FTest | None:
        problem = pooled
        if own_intercepts and pooled.matrix.intercept:
            levels = numbered(pooled.used(groups.column.values))
            problem = pooled.absorbing({Name(groups.column.name): levels})
        small = fit_ols_estimates(problem)
        df = rank - small.rank
        return _f_test(max(small.rss - rss, 0) / max(df, 1) / (rss / df_residual), df, df_residual)

    return Equality(*together(partial(against, True), partial(against, False)))


def _in_one_model(groups: Groups, failed: Sequence[GroupFit]) -> Equality:
    """Test y ~ terms * group against y ~ terms + group, and against y ~ terms."""
    spec, group = groups.spec, call("factor", Name(groups.column.name))
    if ESTIMATORS[spec.method].descends:  # a descent is judged by the fit that it approaches
        spec = spec.replace(method=Method.NORMAL)
    same = spec.formula
    parallel = same.adding((group,)) if same.intercept else same
    free = parallel.adding(*((*term, group) for term in same.terms))
    large, *smaller = (
        fit(groups.dataset, spec.with_formula(formula), groups.leaving_out(failed))
        for formula in (free, parallel, same)
    )
    tests = (nested_test(small, large) for small in smaller)
    slopes, lines = (_f_test(t.f, t.df, t.df_residual) if t else None for t in tests)
    return Equality(slopes, lines)


def _by_own_covariances(groups: Groups, models: Sequence[Model]) -> Equality:
    """Make Wald tests that take the groups' estimates to be independent of one another."""
    spec, design = groups.spec, models[0].design
    if "cluster" in COVARIANCES[spec.errors].needs:
        pooled = groups.pooled
        codes = pooled.used(groups.column.values)
        if not all(is_nested(clusters, codes) for clusters, _ in pooled.clusterings):
            raise LinregError("Some clusters span groups, so the groups' fits are not independent.")
    roots, df_residual = [], 0.0
    for model in models:
        if model.dropped or (model.design.names, model.design.learned) != (
            design.names,
            design.learned,
        ):
            raise LinregError("The groups do not all have the same coefficients.")
        if model.covariance is None or model.perfect or model.covariance.withheld.any():
            raise LinregError("Some groups have no standard errors.")
        roots.append(unshift(model.covariance.root, model.shift))
        df_residual += model.covariance.df

    def from_column(first: int) -> FTest | None:
        """Find how far the estimates lie from their common value, in their own errors."""
        width, whitened = design.width - first, []
        for model, root in zip(models, roots, strict=True):
            lower = triangle(root[first:].T).T
            if (np.abs(np.diag(lower)) <= 1e-10 * np.linalg.norm(lower, axis=1)).any():
                return None
            both = np.column_stack([np.eye(width), model.estimates[first:]])
            whitened.append(np.linalg.solve(lower, both))
        df = width * (len(models) - 1)
        distance = triangle(np.vstack(whitened))[-1, -1]
        return _f_test(float(distance**2 / df), df, df_residual)

    first = int(spec.formula.intercept)
    slopes = from_column(first) if design.width > first else None
    return Equality(slopes, None if spec.formula.absorbed else from_column(0), separate=True)
