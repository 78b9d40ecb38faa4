"""The plots and tables of a fit that there are to choose from."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from linreg_gui.present.effects import choices as effects
from linreg_gui.present.effects.choices import FigureChoice
from linreg_gui.present.estimators.table import PRESENTATIONS, drawn
from linreg_gui.present.fit.figures import fit_figure, observed_against_predicted
from linreg_gui.present.fit.interpretations import interpretation_fields
from linreg_gui.present.fit.series import is_series, series_figure
from linreg_gui.present.fit.tables import (
    anova_table,
    estimate_tables,
    measure_table,
    term_table,
)
from linreg_gui.present.table import Table
from linreg_gui.stats.estimators.table import ESTIMATORS
from linreg_gui.stats.result import Fit

FIGURE_GROUPS = {
    "Overview": "The data and the fit",
    effects.ADDED_VARIABLE: "What a predictor adds once the others are accounted for",
    effects.COEFFICIENTS: "The coefficients with their intervals",
    "Method": "What the method did, such as a penalty's path or a robust fit's weights",
    "Quantiles": "How each coefficient changes from the low quantiles to the high",
    "Agreement": "The differences between the two instruments (Bland-Altman)",
}


class TableChoice(NamedTuple):
    name: str
    tip: str
    build: Callable[[Fit], Sequence[Table | None]]
    absent: str = ""  # why there may be nothing to show


def _in_words(fit: Fit) -> list[Table]:
    return [Table("Coefficients in words", interpretation_fields(fit))]


def _term_tables(fit: Fit) -> list[Table | None]:
    return [term_table(fit, kind) for kind in (2, 3)]


_UNTESTED = "This needs a least-squares fit with a predictor and some scatter left over."
_NO_TERMS = "This needs a fit with a predictor, standard errors and some scatter left over."
TABLE_VIEWS = (
    TableChoice("Estimates", "The coefficients", estimate_tables),
    TableChoice("In words", "What each coefficient says", _in_words),
    TableChoice("Terms", "A test of each term, of type II or III", _term_tables, _NO_TERMS),
    TableChoice("ANOVA", "The analysis of variance", lambda fit: [anova_table(fit)], _UNTESTED),
    TableChoice("Measures", "R², AIC, PRESS and more", lambda fit: [measure_table(fit)]),
)


def figure_choices(fit: Fit, dots: int = effects.MAX_COEFFICIENTS) -> list[FigureChoice]:
    choices = [FigureChoice("Overview", "Data and fit", partial(fit_figure, fit))]
    if is_series(fit):
        choices.insert(0, FigureChoice("Overview", "Over time", partial(series_figure, fit)))
    if 0 < len(fit.model.design.kinds) <= 2 or fit.spec.formula.absorbed:
        plot = partial(observed_against_predicted, fit)
        choices.append(FigureChoice("Overview", "Observed, predicted", plot))
    choices += (c for c in effects.effect_choices(fit, dots=dots) if c.group in FIGURE_GROUPS)
    if len(fit.spec.formula.terms) > 1:  # their units differ, so the standardised come first
        choices.sort(key=lambda choice: choice.title == effects.UNSCALED)
    if not ESTIMATORS[fit.spec.method].descends:  # a descent has a tab of its own
        own = PRESENTATIONS[fit.spec.method]
        choices += [
            FigureChoice(own.group, figure.title, partial(drawn, figure))
            for figure in own.figures(fit)
        ]
    return choices
