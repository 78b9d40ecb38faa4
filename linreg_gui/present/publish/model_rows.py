"""The lower part of a table of models: how each was fitted, and how well."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from linreg_gui.model.formula.expression import label
from linreg_gui.model.methods import CovarianceType, Method
from linreg_gui.present import format as show
from linreg_gui.present.estimators.table import PRESENTATIONS, r_squared_of
from linreg_gui.present.publish.names import Names
from linreg_gui.present.publish.numbers import bounded, degrees, rounded, stars
from linreg_gui.present.standard_errors import errors_used
from linreg_gui.present.summary import short_name
from linreg_gui.project.publishing import Convention, TableStyle
from linreg_gui.stats.estimators.table import ESTIMATORS
from linreg_gui.stats.inference.measures import measures, within_r_squared
from linreg_gui.stats.result import Fit
from linreg_gui.stats.selection.comparison import nested_change

Rows = dict[str, list[str]]  # by label, a text for each model
R_SQUARED_CHANGE = "ΔR²"


def yes_or_no(is_so: bool) -> str:
    return "Yes" if is_so else "No"


def setting_rows(fits: Sequence[Fit], names: Names) -> Rows:
    rows: Rows = {}
    for effect in dict.fromkeys(each for fit in fits for each in fit.spec.formula.absorbed):
        absorbs = (effect in fit.spec.formula.absorbed for fit in fits)
        rows[f"Fixed effects: {names.variable(effect)}"] = list(map(yes_or_no, absorbs))
    if any(fit.spec.method is not Method.NORMAL for fit in fits):
        rows["Method"] = list(map(_method, fits))
    weights = [fit.spec.weight_expression for fit in fits]
    if any(each is not None for each in weights):
        rows["Weights"] = ["None" if each is None else label(each) for each in weights]
    if any(fit.model.covariance is not None for fit in fits):
        rows["Standard errors"] = list(map(_errors, fits))
    return rows


def measure_rows(fits: Sequence[Fit], style: TableStyle) -> Rows:
    """Give N and each estimator's own measure of fit. A row that no model has is left out."""

    def share(value: float) -> str:
        return bounded(show.fraction(value), style) if np.isfinite(value) else ""

    def each(measure: Callable[[Fit], float], applies: Callable[[Fit], bool]) -> list[str]:
        return [share(measure(fit)) if applies(fit) else "" for fit in fits]

    is_apa = style.convention is Convention.APA
    rows = {"N" if is_apa else "Observations": [show.count(fit.cases) for fit in fits]}
    for at, own in enumerate(map(r_squared_of, fits)):
        rows.setdefault(own.name, [""] * len(fits))[at] = share(own.value)
    rows["Adjusted R²"] = each(lambda f: measures(f).adj_r_squared, lambda f: f.is_least_squares)
    rows["Within R²"] = each(within_r_squared, lambda fit: bool(fit.spec.formula.absorbed))
    changes = [None, *(_change(*pair) for pair in pairwise(fits))]
    rows[R_SQUARED_CHANGE] = [
        "" if change is None else share(change[0]) + stars(change[1], style) for change in changes
    ]
    if is_apa:
        tests = [measures(fit) for fit in fits]
        rows["F"] = [
            rounded(test.f_statistic, 2) + stars(test.f_p_value, style)
            if np.isfinite(test.f_p_value)
            else ""
            for test in tests
        ]
        rows["df"] = [
            f"{test.df_model}, {degrees(test.f_df_residual)}" if f else ""
            for test, f in zip(tests, rows["F"], strict=True)
        ]
    return {name: texts for name, texts in rows.items() if any(texts)}


def _change(before: Fit, fit: Fit) -> tuple[float, float] | None:
    """Give the rise in R² and its p, if least squares has only added terms on the same rows."""
    if not fit.is_least_squares or before.spec.formula.intercept != fit.spec.formula.intercept:
        return None
    test = nested_change(before, fit)
    return None if test is None else (test.r_squared_change, test.p)


def _method(fit: Fit) -> str:
    if fit.spec.method is Method.NORMAL:
        return "OLS" if fit.spec.weights is None else "WLS"
    settings = PRESENTATIONS[fit.spec.method].settings(fit.spec)
    return ", ".join([short_name(fit.spec.method), *settings])


def _errors(fit: Fit) -> str:
    if fit.model.covariance is None:
        return "None"
    is_own = ESTIMATORS[fit.spec.method].own_errors is not None
    if fit.spec.errors is CovarianceType.BOOTSTRAP and not is_own:
        return "Bootstrap"
    return errors_used(fit).replace(" standard errors", "", 1)
