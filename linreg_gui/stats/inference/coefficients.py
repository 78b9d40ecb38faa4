"""Results per coefficient. NaN stands for what is undefined."""

from dataclasses import dataclass

import numpy as np

from linreg_gui.arrays import Floats, Ints
from linreg_gui.stats.inference.distributions import t_criticals, t_p_value
from linreg_gui.stats.result import Fit, Model


@dataclass(frozen=True, eq=False)
class Coefficients:
    columns: Ints  # of the design, without the dropped ones
    names: tuple[str, ...]
    estimate: Floats
    std_error: Floats
    t: Floats
    p: Floats
    low: Floats
    high: Floats
    df: Floats


def coefficients(model: Model) -> Coefficients:
    columns = np.arange(model.design.width)
    if model.dropped:
        columns = np.delete(columns, [each.column for each in model.dropped])
    if model.spec.formula.absorbed:  # the effects take the intercept's place
        columns = columns[1:]
    estimate = model.estimates[columns]
    error = df = t = p = half_width = np.full(len(columns), np.nan)
    if model.covariance is not None:
        error, df = model.covariance.std_errors[columns], model.covariance.dfs[columns]
        half_width = t_criticals(model.spec.level, df) * error
        if not model.perfect:
            t = estimate / np.where(error > 0, error, np.nan)
            p = t_p_value(t, df)
    names = tuple(model.design.names[column] for column in columns)
    return Coefficients(
        columns, names, estimate, error, t, p, estimate - half_width, estimate + half_width, df
    )


def partial_correlations(fit: Fit) -> Floats:
    """Give each design column's correlation with the response, once the others are removed."""
    effects = _unique_effects(fit)
    return effects / np.sqrt(effects**2 + fit.rss)


def semi_partial_correlations(fit: Fit) -> Floats:
    """Give the signed root of the R² that is lost with each design column."""
    return _unique_effects(fit) / float(np.sqrt(fit.tss))


def _unique_effects(fit: Fit) -> Floats:
    """Find the signed root of the sum of squares that each slope adds to all the other columns."""
    effects = np.full(fit.model.design.width, np.nan)
    if fit.testable:
        kept = fit.factor.kept[int(fit.problem.matrix.intercept) :]
        effects[kept] = fit.model.estimates[kept] / np.linalg.norm(fit.factor.root[kept], axis=1)
    return effects
