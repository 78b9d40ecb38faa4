"""Sentences on which predictors matter most, and on how near a fit comes."""

from collections.abc import Iterator, Sequence

import numpy as np

from linreg_gui.arrays import quantile
from linreg_gui.model.formula.expression import label
from linreg_gui.model.formula.formula import term_columns
from linreg_gui.model.terms.variables import is_smooth, logarithm
from linreg_gui.present import format as show
from linreg_gui.present.fit.interpretations import interpretations
from linreg_gui.present.fit.phrases import change
from linreg_gui.stats.inference.coefficients import coefficients
from linreg_gui.stats.inference.importance import largest_standardised, losses_without
from linreg_gui.stats.result import Fit
from linreg_gui.words import listed

_MAX_DRIVERS = 3


def median_miss(fit: Fit) -> str:
    """Say how near half of the rows are. After a log, that is a share of the fitted value."""
    counts = fit.problem.counts
    if fit.model.perfect or fit.problem.precisions is not None:
        return ""
    if (log := logarithm(fit.spec.formula.response)) is not None:
        shares = np.abs(np.expm1((fit.residuals * log[1]).clip(max=700)))
        name, amount = label(log[0]), f"{show.brief(quantile(shares, 0.5, counts) * 100, 2)}%"
    else:
        miss = change(fit, quantile(np.abs(fit.residuals), 0.5, counts))
        name, amount = miss.name, miss.amount
    unit = "rows" if fit.spec.counts is None else "cases"
    return f"In half of the {unit}, {name} is within {amount} of the fitted value."


def drivers(fit: Fit) -> str:
    """Say which predictors matter most, or nothing if there is nothing to rank."""
    if len(fit.model.design.kinds) < 2:
        return ""
    losses = fit.memo(losses_without)
    if losses is None:
        names = list(largest_standardised(fit))[:_MAX_DRIVERS]
        whose = "The largest standardised coefficients belong to"
        return f"{whose} {listed(names)}{', in that order' if names[1:] else ''}." if names else ""
    if not losses:
        return ""
    (first, most), *others = ((n, show.brief(losses[n], 2)) for n in list(losses)[:_MAX_DRIVERS])
    said = f"{first} matters most: without it, R² would be {most} lower."
    rest = listed([f"{name} ({loss})" for name, loss in others])
    if others:
        said += f" Next {'come' if others[1:] else 'comes'} {rest}."
    return " ".join([said, *_effects(fit, list(losses)[:_MAX_DRIVERS])])


def _effects(fit: Fit, names: Sequence[str]) -> Iterator[str]:
    """Interpret the clearest coefficient of each predictor that has one term of its own."""
    found = coefficients(fit.model)  # which lack the intercept's column if effects are absorbed
    sentences = dict(zip(found.columns, fit.memo(interpretations), strict=True))
    clarity = dict(zip(found.columns, np.abs(found.t), strict=True))
    for name in names:
        terms = [block for block in fit.model.design.terms if name in term_columns(block.term)]
        if len(terms) == 1 and term_columns(terms[0].term) == (name,):
            own = terms[0].columns
            variable = terms[0].term[0]
            if len(own) == 1 or fit.model.design.levels_of(variable) or is_smooth(variable):
                yield sentences[max(own, key=clarity.__getitem__)]
