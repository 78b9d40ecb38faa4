"""The contrasts that sum up one predictor, whatever terms it enters by."""

from typing import NamedTuple

import numpy as np

from linreg_gui.arrays import Floats, quantile
from linreg_gui.model.formula.expression import Expr
from linreg_gui.model.terms.variables import inputs_of, without_basis
from linreg_gui.stats.questions.answers import JointTest, estimable, wald
from linreg_gui.stats.questions.predictors import (
    Settings,
    Values,
    estimated_terms,
    extent,
    focus_of,
    is_category,
    observed,
    usual_values,
)
from linreg_gui.stats.questions.rows import mean_rows, slope_rows
from linreg_gui.stats.result import Fit

MAX_CONTRASTS = 400


class Contrasts(NamedTuple):
    """The mean prediction at each later value of a focus, less that at the first, over `unit`."""

    focus: Expr
    values: Values
    variable: Expr | None = None  # for a number that enters by this one variable…
    unit: float = 1  # …how far that moves between the values, so that the contrast is its slope


def contrasts_of(fit: Fit, focus: Expr) -> Contrasts:
    """Choose each level against the reference, a number's slope, or a curve between quartiles."""
    if is_category(fit.model.design, focus):
        return Contrasts(focus, usual_values(fit, focus))
    x, (variable, *others) = observed(fit, focus), _variables_of(fit, focus)
    if not others and without_basis(variable) == variable:
        heights = observed(fit, variable)
        ends = [heights.argmin(), heights.argmax()]
        if inputs_of(variable) == inputs_of(focus) and np.ptp(heights):
            return Contrasts(focus, x[ends], variable, float(np.ptp(heights)))
    quartiles = [quantile(x, share, fit.problem.counts) for share in (0.25, 0.75)]
    return Contrasts(focus, np.array(quartiles if np.ptp(quartiles) else extent(fit, focus)))


def _variables_of(fit: Fit, focus: Expr) -> list[Expr]:
    """List the numbers that move with a focus. One that was dropped counts only if it is alone."""
    design = fit.model.design
    numbers = (v for v in design.formula.variables if not is_category(design, v))
    moving = [v for v in numbers if focus in (focus_of(design, v), *inputs_of(v))]
    estimated = {variable for term in estimated_terms(fit.model) for variable in term.term}
    return [variable for variable in moving if variable in estimated] or moving


def contrast_rows(fit: Fit, contrasts: Contrasts, at: Settings | None = None) -> Floats:
    """Give an L for each setting of other predictors. Those that are not set stay as they are."""
    at, (focus, values, variable, unit) = at or {}, contrasts
    if variable == focus:
        return slope_rows(fit, focus, at)[:, None]
    count = max(map(len, at.values()), default=1)
    settings = {other: np.repeat(own, len(values)) for other, own in at.items()}
    rows = mean_rows(fit, settings | {focus: np.tile(values, count)})
    rows = rows.reshape(count, len(values), -1)
    differences = (rows[:, 1:] - rows[:, :1]) / unit
    if not is_category(fit.model.design, focus):  # a category made from it, as months(t), stays put
        differences *= term_rows(fit, focus).any(axis=0)
    return np.asarray(differences)


def term_rows(fit: Fit, focus: Expr) -> Floats:
    """Give the L that picks out every coefficient that involves a number."""
    design, own = fit.model.design, set(_variables_of(fit, focus))
    columns = [k for term in design.terms if own.intersection(term.term) for k in term.columns]
    rows = np.zeros((len(columns), design.width))
    rows[np.arange(len(columns)), columns] = 1
    return rows


def all_zero(fit: Fit, rows: Floats) -> JointTest | None:
    """Test that independent contrasts are all 0. None if the fit cannot say."""
    if not len(rows) or not np.isfinite(rows).all() or not estimable(fit, rows).all():
        return None
    test = wald(fit, rows, np.zeros(len(rows)))
    return test if np.isfinite(test.p) else None
