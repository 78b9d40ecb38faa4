"""The contrasts that sum up one predictor, whatever terms it enters by."""

from typing import NamedTuple

import numpy as np

from linreg_gui.arrays import Floats, quantile
from linreg_gui.model.formula.expression import Expr
from linreg_gui.model.terms.variables import inputs_of, without_basis
from linreg_gui.stats.questions.answers import JointTest, estimable, wald
from linreg_gui.stats.questions.predictors import (
    Values,
    extent,
    focus_of,
    is_category,
    observed,
    usual_values,
)
from linreg_gui.stats.questions.rows import mean_rows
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
    x, (variable, *others) = observed(fit, focus), variables_of(fit, focus)
    if not others and without_basis(variable) == variable:
        heights = observed(fit, variable)
        ends = [heights.argmin(), heights.argmax()]
        if inputs_of(variable) == inputs_of(focus) and np.ptp(heights):
            return Contrasts(focus, x[ends], variable, float(np.ptp(heights)))
    quartiles = [quantile(x, share, fit.problem.counts) for share in (0.25, 0.75)]
    return Contrasts(focus, np.array(quartiles if np.ptp(quartiles) else extent(fit, focus)))


def variables_of(fit: Fit, focus: Expr) -> list[Expr]:
    """List the formula's variables that move with a focus."""
    design = fit.model.design
    return [v for v in design.formula.variables if focus in (focus_of(design, v), *inputs_of(v))]


def contrast_rows(fit: Fit, contrasts: Contrasts) -> Floats:
    """Give L, with the other predictors as they are."""
    rows = mean_rows(fit, {contrasts.focus: contrasts.values})
    return np.asarray((rows[1:] - rows[0]) / contrasts.unit)


def contrast_rows_at(fit: Fit, contrasts: Contrasts, partner: Expr, at: Values) -> Floats:
    """Give an L for each value of another predictor."""
    count = len(contrasts.values)
    settings = {contrasts.focus: np.tile(contrasts.values, len(at)), partner: np.repeat(at, count)}
    rows = mean_rows(fit, settings).reshape(len(at), count, -1)
    return np.asarray((rows[:, 1:] - rows[:, :1]) / contrasts.unit)


def term_rows(fit: Fit, focus: Expr) -> Floats:
    """Give the L that picks out every coefficient that involves a focus."""
    design, own = fit.model.design, set(variables_of(fit, focus))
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
