"""Which predictors matter most, each taken with all of its terms."""

from itertools import takewhile

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Ints
from linreg_gui.model.formula.formula import term_columns
from linreg_gui.stats.inference.standardised import standardised
from linreg_gui.stats.inference.wald import joint_p_value, wald_test
from linreg_gui.stats.result import Fit

_MAX_COLUMNS = 500  # the time grows with the cube


def losses_without(fit: Fit) -> dict[str, float] | None:
    """Give the fall in R² without each predictor, from the largest until one fails its test.

    None unless it is a least-squares fit in which no column could stand in for another, and
    each has its standard error.
    """
    model, errors = fit.model, fit.model.covariance
    if errors is None or not fit.testable:
        return None
    if model.dropped or errors.withheld.any() or model.design.width > _MAX_COLUMNS:
        return None
    columns = _columns_by_predictor(fit)

    def loss(own: Ints) -> float:
        progress.check()
        sum_sq = wald_test(model.estimates[own], fit.factor.root[own], len(own)) * len(own)
        return sum_sq / fit.problem.tss

    def passes(name: str) -> bool:
        progress.check()
        return joint_p_value(model, columns[name]) < 1 - fit.spec.level

    losses = _ranked({name: loss(own) for name, own in columns.items()})
    return {name: losses[name] for name in takewhile(passes, losses)}


def largest_standardised(fit: Fit) -> dict[str, float]:
    """Rank the predictors by the size of their largest standardised coefficient."""
    sizes = np.abs(standardised(fit))
    return _ranked({name: sizes[own].max() for name, own in _columns_by_predictor(fit).items()})


def _columns_by_predictor(fit: Fit) -> dict[str, Ints]:
    columns: dict[str, list[int]] = {}
    for term in fit.model.design.terms:
        for name in term_columns(term.term):
            columns.setdefault(name, []).extend(term.columns)
    return {name: np.array(own) for name, own in columns.items() if own}


def _ranked(sizes: dict[str, float]) -> dict[str, float]:
    names = (name for name, size in sizes.items() if size > 0)
    return {name: float(sizes[name]) for name in sorted(names, key=lambda name: -sizes[name])}
