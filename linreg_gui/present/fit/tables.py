"""The tables of one fit."""

from typing import Any

import numpy as np

from linreg_gui.advice.collinearity.vifs import vifs
from linreg_gui.data.dataset import Kind
from linreg_gui.model.formula.expression import label
from linreg_gui.model.formula.formula import term_name
from linreg_gui.present import format as show
from linreg_gui.present.effects.tables import TYPES, eta_field
from linreg_gui.present.estimators.table import PRESENTATIONS, own_r_squared
from linreg_gui.present.fit.curve_lines import with_curves_joined
from linreg_gui.present.fit.within import absorbed_note
from linreg_gui.present.standard_errors import errors_used, withheld_notice, withheld_reason
from linreg_gui.present.table import Field, Table, interval_fields, p_field, words
from linreg_gui.stats.diagnostics.influence import row_results
from linreg_gui.stats.diagnostics.lack_of_fit import lack_of_fit
from linreg_gui.stats.diagnostics.residual_tests import residual_tests
from linreg_gui.stats.inference.coefficients import coefficients, partial_correlations
from linreg_gui.stats.inference.distributions import f_p_value
from linreg_gui.stats.inference.measures import error_sizes, measures, within_r_squared
from linreg_gui.stats.inference.standardised import standardised
from linreg_gui.stats.questions.type_three import tests_of_type
from linreg_gui.stats.result import Fit, Model
from linreg_gui.words import listed

ROW_RESULTS = {
    "fitted": "Fitted",
    "residual": "Residual",
    "leverage": "Leverage",
    "std_residual": "Standardised residual",
    "student_residual": "Studentised residual",
    "cooks_d": "Cook's distance",
    "dffits": "DFFITS",
}
DATES_NOTE = "A date counts in days since 1970-01-01."
_TESTS = {
    "reset": ("Ramsey RESET", "no curve is missed"),
    "breusch_pagan": ("Breusch-Pagan", "the spread is equal"),
    "shapiro_wilk": ("Shapiro-Wilk", "the errors are normal"),
    "jarque_bera": ("Jarque-Bera", "the errors are normal"),
    "breusch_godfrey": ("Breusch-Godfrey", "neighbouring errors are unrelated"),
    "durbin_watson": ("Durbin-Watson", "neighbouring errors are unrelated (then it is near 2)"),
}


def coefficient_table(model: Model, fit: Fit | None = None) -> Table:
    """Tabulate the coefficients. With the fit, add what can be known only from the rows."""
    found = coefficients(model)
    fields = [
        words("Term", found.names),
        Field("Estimate", found.estimate, tip="The change in the response for one unit more."),
    ]
    notes = _reference_notes(model)
    if fit is not None and model.spec.formula.absorbed:
        notes.insert(0, absorbed_note(fit))
    if Kind.DATE in model.design.kinds.values():
        notes.append(DATES_NOTE)
    if model.covariance is not None and not model.perfect:
        fields += [
            Field("Std. error", found.std_error, tip="How much the estimate varies by chance."),
            *interval_fields(model.spec.level, found.low, found.high),
            Field("t", found.t, show.statistic, "The estimate over its standard error."),
            p_field(found.p),
        ]
        if model.covariance.own_dfs is not None:
            tip = "Satterthwaite's degrees of freedom: about how many clusters inform it, less one."
            fields.insert(-1, Field("df", found.df, lambda df: show.fixed(df, 1), tip))
        if fit is not None:
            notes.insert(0, f"{errors_used(fit)}.")
        notes += filter(None, [withheld_notice(model)])
    if fit is not None and model.design.terms:
        tip = "The change in SDs of the response for one SD more. Powers and products are of "
        tip += "standardised variables, so their terms are read at the means."
        fields.append(Field("Standardised", standardised(fit)[found.columns], _three_decimals, tip))
    if fit is not None and model.design.terms and fit.testable:
        tip = "The correlation with the response, once the other terms are taken out of both."
        partial = partial_correlations(fit)[found.columns]
        fields.append(Field("Partial r", partial, _three_decimals, tip))
    return with_curves_joined(Table("Coefficients", tuple(fields), " ".join(notes)), model, fit)


def term_table(fit: Fit, kind: int = 2) -> Table | None:
    tests = tests_of_type(fit, kind)
    if not tests:
        return None
    fields = (
        words("Term", [test.name for test in tests]),
        Field("df", [test.df for test in tests], show.count, "Degrees of freedom."),
        Field("Sum of squares", [test.sum_sq for test in tests], tip="What this term explains."),
        Field("F", [test.f for test in tests]),
        p_field([test.p for test in tests]),
        *([eta_field(fit, kind, [test.name for test in tests])] if fit.testable else []),
        *_vif_fields(fit, [test.name for test in tests]),
    )
    note = TYPES[kind]
    if kind == 3 and fit.model.dropped:
        note += " A term has no test if that rests on a combination of levels that no row has."
    if fit.model.covariance is not None and fit.model.covariance.withheld.any():
        note += f" A term has no test if one of its coefficients {withheld_reason(fit.spec)}."
    return Table(f"Type {'I' * kind} tests", fields, f"{note} {errors_used(fit)}.")


def _vif_fields(fit: Fit, names: list[str]) -> list[Field]:
    """Give each term its predictor's VIF, as the Collinearity check has it."""
    if not fit.is_least_squares:  # a VIF describes the variances of least squares
        return []
    found = {term_name(term): own.vif for own in vifs(fit) for term in own.terms}
    tip = (
        "How many times the other predictors inflate this one's variance: 1 if they are unrelated. "
        "Overlap with its own powers and interactions is harmless, and is not counted."
    )
    values = [found.get(name, "") for name in names]
    return [Field("VIF", values, show.statistic, tip)] if found else []


def anova_table(fit: Fit) -> Table | None:
    df, rest = measures(fit).df_model, fit.df_residual
    if not fit.testable or df == 0:
        return None
    sources = {"Model": (df, fit.explained_within)}
    if levels := fit.problem.absorbed_rank:
        effects = levels, fit.explained - fit.explained_within
        sources = {"Absorbed effects": effects, "Predictors, after those": sources["Model"]}
    lines: list[tuple[Any, ...]] = []
    for name, (own, sum_sq) in sources.items():
        f = sum_sq / own / fit.model.sigma**2
        lines.append((name, own, sum_sq, sum_sq / own, f, f_p_value(f, own, rest)))
    lines += [("Residual", rest, fit.rss, fit.rss / rest, "", ""), *_lack_of_fit_lines(fit)]
    lines.append(("Total", df + levels + rest, fit.explained + fit.rss, "", "", ""))
    names, dfs, squares, means, fs, ps = zip(*lines, strict=True)
    fields = (
        words("Source", names),
        Field("df", dfs, show.count, "Degrees of freedom."),
        Field("Sum of squares", squares),
        Field("Mean square", means),
        Field("F", fs),
        p_field(ps),
    )
    about = "its mean" if fit.spec.formula.intercept else "0, as there is no intercept"
    note = f"Squares of {label(fit.spec.formula.response)} about {about}. This F is classical."
    if "Pure error" in names:
        note += " Lack of fit and pure error split the residual, by rows with the same predictors."
    return Table("Analysis of variance", fields, note)


def _lack_of_fit_lines(fit: Fit) -> list[tuple[Any, ...]]:
    """Split the residual into lack of fit and pure error, if there are replicates."""
    if (test := fit.memo(lack_of_fit)) is None:
        return []
    return [
        ("Lack of fit", test.df, test.sum_sq, test.sum_sq / test.df, test.f, test.p),
        ("Pure error", test.df_pure, test.pure_sum_sq, test.pure_sum_sq / test.df_pure, "", ""),
    ]


def measure_table(fit: Fit) -> Table:
    found, sizes = measures(fit), error_sizes(fit)
    within = within_r_squared(fit) if fit.spec.formula.absorbed else np.nan
    about = "variance" if fit.spec.formula.intercept else "squares about 0 (no intercept)"
    lines = [
        *filter(None, [own_r_squared(fit)]),
        ("Within R²", within, "The share that is explained of what the absorbed effects leave"),
        ("R²", found.r_squared, f"The share of the {about} that is explained"),
        ("Adjusted R²", found.adj_r_squared, "R², allowing for the number of coefficients"),
        ("Predicted R²", sizes.predicted_r_squared, "R² when each row is predicted without it"),
        ("Residual SD", found.sigma, PRESENTATIONS[fit.spec.method].sigma),
        ("RMSE", sizes.rmse, "The root of the mean squared residual"),
        ("MAE", sizes.mae, "The mean size of a residual"),
        ("Cost J", found.cost, "RSS / 2m"),
        ("PRESS", sizes.press, "The sum of squared errors when each row is predicted without it"),
        ("AIC", found.aic, "Lower is better, among models of the same rows and response"),
        ("BIC", found.bic, "As AIC, but harder on extra coefficients"),
    ]
    names, values, meanings = zip(*(line for line in lines if np.isfinite(line[1])), strict=True)
    value = Field("Value", values, lambda value: show.number(value, 5))
    note = "All are weighted, and the residual SD is that of a row of weight 1."
    fields = words("Measure", names), value, words("Meaning", meanings)
    return Table("Fit measures", fields, "" if fit.problem.precisions is None else note)


def residual_test_table(fit: Fit) -> Table | None:
    found = residual_tests(fit)
    keys = [key for key in _TESTS if key in found]
    if not keys:
        return None
    fields = (
        words("Test", [_TESTS[key][0] for key in keys]),
        Field("Statistic", [found[key].statistic for key in keys]),
        p_field([found[key].p for key in keys]),
        words("A small p casts doubt on this", [_TESTS[key][1] for key in keys]),
    )
    note = "With many rows these flag faults too small to matter. The verdicts also weigh the size."
    return Table("Residual tests", fields, note)


def row_table(fit: Fit) -> Table:
    rows = fit.problem.sample.rows
    fields = (Field(ROW_RESULTS[key], values) for key, values in row_results(fit).items())
    return Table("Rows", (Field("Row", rows.astype(float) + 1, show.count), *fields), rows=rows)


def estimate_tables(fit: Fit) -> list[Table]:
    """Give any table of the estimator's own, which asks its question, and the coefficients."""
    return [*PRESENTATIONS[fit.spec.method].tables(fit), coefficient_table(fit.model, fit)]


def fit_tables(fit: Fit, kind: int = 2) -> list[Table]:
    tables = (term_table(fit, kind), anova_table(fit), measure_table(fit), residual_test_table(fit))
    return [*estimate_tables(fit), *(table for table in tables if table is not None)]


def _reference_notes(model: Model) -> list[str]:
    baselines = [
        f"{label(variable)} = {levels[0]}"
        for term in model.design.terms
        for variable, parts in zip(term.term, term.choices, strict=True)
        if (levels := model.design.levels_of(variable)) and 0 < len(parts) < len(levels)
    ]
    distinct = list(dict.fromkeys(baselines))[:8]
    return [f"Levels are compared with {listed(distinct)}."] if distinct else []


def _three_decimals(value: float) -> str:
    return show.fixed(value, 3) if abs(value) < 1e3 else show.number(value)
