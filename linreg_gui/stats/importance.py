"""Which predictors matter most, each taken with all of its terms."""

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Ints
from linreg_gui.model.formula import term_columns
from linreg_gui.stats.anova import wald_test
from linreg_gui.stats.coefficients import standardised
from linreg_gui.stats.distributions import f_p_value
from linreg_gui.stats.result import Fit

_MOST_COLUMNS = 500  # the time grows with the cube


def losses_without(fit: Fit) -> dict[str, float] | None:
    """The fall in R² without each predictor that passes its test, largest first.

    None unless it is a least-squares fit in which no column could stand in for another.
    """
    model, factor, errors = fit.model, fit.factor, fit.model.uncertainty
    if factor is None or errors is None or not fit.testable:
        return None
    if model.dropped or model.design.width > _MOST_COLUMNS:
        return None
    losses = {}
    for name, own in _columns_by_predictor(fit).items():
        progress.check()
        estimates, df = model.estimates[own], len(own)
        f = wald_test(estimates, errors.root[own], df)
        if not f_p_value(f, df, errors.df) >= 1 - fit.spec.level:
            losses[name] = wald_test(estimates, factor.root[own], df) * df / fit.problem.tss
    return _ranked(losses)


def largest_standardised(fit: Fit) -> dict[str, float]:
    """The size of each predictor's largest standardised coefficient, largest first."""
    sizes = np.abs(standardised(fit))
    return _ranked({name: sizes[own].max() for name, own in _columns_by_predictor(fit).items()})


def _columns_by_predictor(fit: Fit) -> dict[str, Ints]:
    columns: dict[str, list[int]] = {}
    for each in fit.model.design.terms:
        for name in term_columns(each.term):
            columns.setdefault(name, []).extend(each.columns)
    return {name: np.array(own) for name, own in columns.items() if own}


def _ranked(sizes: dict[str, float]) -> dict[str, float]:
    names = (name for name, size in sizes.items() if size > 0)
    return {name: float(sizes[name]) for name in sorted(names, key=lambda name: -sizes[name])}
