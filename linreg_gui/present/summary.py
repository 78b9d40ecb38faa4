"""A fit's headline figures."""

import math
from typing import NamedTuple

import numpy as np

from linreg_gui.model.formula.expression import Name, label
from linreg_gui.model.methods import Method
from linreg_gui.model.terms.variables import logarithm
from linreg_gui.present import format as show
from linreg_gui.present.estimators.table import PRESENTATIONS, own_r_squared
from linreg_gui.present.fit.within import absorbed_names, absorbed_note
from linreg_gui.stats.estimators.table import ESTIMATORS
from linreg_gui.stats.inference.measures import measures, within_r_squared
from linreg_gui.stats.result import Fit


class Headline(NamedTuple):
    name: str
    value: str
    meaning: str
    gloss: str = ""  # a few words to stand beside the name
    minor: bool = False  # among the first to go where room is short


class Readout(NamedTuple):
    """What the header shows of a lesson's present state, in place of the model's fit."""

    equation: str
    headlines: list[Headline]


def headlines(fit: Fit) -> list[Headline]:
    found, response = measures(fit), label(fit.spec.formula.response)
    share = show.explained(found.r_squared)
    if fit.spec.formula.intercept:
        meaning = f"The model explains {share} of the variance in {response}."
        r_squared = "R²", meaning, f"explains {share} of the variance"
    else:
        meaning = f"With no intercept, this is the share ({share}) of the squares of {response} "
        meaning += "that is explained. It is higher than an ordinary R²."
        r_squared = "R² about 0", meaning, "no intercept"
    lines = [
        _sample_size(fit),
        Headline(r_squared[0], show.fraction(found.r_squared), *r_squared[1:]),
        Headline(
            "Adjusted R²",
            show.fraction(found.adj_r_squared),
            "R², less what this many predictors would explain by chance.",
            minor=True,
        ),
        _residual_sd(fit, found.sigma),
    ]
    if fit.spec.formula.absorbed:
        within, names = within_r_squared(fit), absorbed_names(fit.spec.formula)
        meaning = f"The predictors explain {show.explained(within)} of the variance in {response} "
        meaning += f"within {names}. {absorbed_note(fit)}"
        lines[1:3] = (
            Headline("Within R²", show.fraction(within), meaning),
            lines[1]._replace(gloss="with the effects", minor=True),
        )
    if own := own_r_squared(fit):  # the figures that go by squares would be those of the wild rows
        lines[1:] = Headline(own.name, show.fraction(own.value), f"{own.meaning}."), lines[3]
    if np.isfinite(found.f_statistic) and fit.model.covariance is not None:
        value = f"{show.number(found.f_statistic)} ({show.p_statement(found.f_p_value)})"
        name = f"F({found.df_model}, {show.brief(found.f_df_residual, 3).replace(',', '')})"
        lines.append(
            Headline(
                name,
                value,
                f"Tests that no predictor matters: {show.exact_p(found.f_p_value)}.",
                minor=True,
            )
        )
    return lines


def cost_headline(fit: Fit) -> Headline:
    value = "0" if fit.model.perfect else show.number(measures(fit).cost)
    return Headline(
        "Cost J", value, "J = RSS / 2m: half the mean squared residual over the m rows."
    )


def short_name(method: Method) -> str:
    """Name a method without the aside that it has in a list."""
    return ESTIMATORS[method].name.partition(" (")[0]


def _sample_size(fit: Fit) -> Headline:
    total = fit.problem.sample.total
    rows = f"{fit.n:,} of {total:,}" if fit.n < total else f"{total:,}"
    if fit.spec.counts is None:
        return Headline("Rows", rows, "The rows in the fit.")
    meaning = f"The sum of {fit.spec.counts} over the rows used, which are {rows}."
    return Headline("Cases", f"{fit.cases:,}", meaning, f"in {fit.n:,} rows")


def _residual_sd(fit: Fit, sigma: float) -> Headline:
    response, weighted = fit.spec.formula.response, fit.problem.precisions is not None
    value = "0" if fit.model.perfect else show.number(sigma)
    meaning = f"{PRESENTATIONS[fit.spec.method].sigma}, in the units of {label(response)}"
    meaning += ", for a row of weight 1." if weighted else "."
    log = None if weighted or fit.model.perfect else logarithm(response)
    if log is not None and isinstance(log[0], Name) and (step := sigma * log[1]) < 10:
        above, below = (show.brief(abs(math.expm1(way)) * 100, 2) for way in (step, -step))
        value += f", or a factor of {show.brief(math.exp(step), 3 if step > 0.02 else 5)}"
        meaning += f" That is {above}% above the fit or {below}% below it."
    return Headline("Residual SD", value, meaning, "at weight 1" if weighted else "")
