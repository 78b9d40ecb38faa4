"""The presentation of Deming regression, and of how well its two instruments agree."""

from dataclasses import asdict

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.model.formula.expression import Name, label
from linreg_gui.present import format as show
from linreg_gui.present.estimators.least_squares import least_squares_script
from linreg_gui.present.estimators.presentation import Language, Measure, Presentation, ScriptPart
from linreg_gui.present.figure import Axis, Band, Figure, Layer, Line, Points, Rule, Tone
from linreg_gui.present.table import Field, Table, interval_fields, words
from linreg_gui.stats.estimators.deming import Deming
from linreg_gui.stats.inference.agreement import LIMITS, agreement, readings_of
from linreg_gui.stats.result import Fit


def _names(fit: Fit) -> tuple[str, str]:
    return fit.model.design.names[1], label(fit.spec.formula.response)


def _remarks(fit: Fit) -> list[str]:
    found, (x, y), alpha = fit.memo(agreement), _names(fit), 1 - fit.spec.level
    limits = " to ".join(show.brief(end.estimate) for end in (found.lower_limit, found.upper_limit))
    differences = (
        f"{y} − {x} averages {show.brief(found.bias.estimate)}, with 95% limits of agreement "
        f"from {limits}."
    )
    if np.isnan(found.slope.p):
        return [differences]
    if found.slope.p < alpha:
        verdict = f"The slope differs from 1 ({show.p_statement(found.slope.p)})."
    elif found.intercept.p < alpha:
        verdict = f"The intercept differs from 0 ({show.p_statement(found.intercept.p)})."
    elif found.identity_p < alpha:
        verdict = f"The line differs from identity ({show.p_statement(found.identity_p)})."
    else:
        verdict = "Slope 1 and intercept 0 both fit the data."
    return [f"{verdict} {differences}"]


def _table(fit: Fit) -> Table:
    found, (x, y) = fit.memo(agreement), _names(fit)
    lines = {
        "Slope, against 1": found.slope,
        "Intercept, against 0": found.intercept,
        "Bias, against 0": found.bias,
        "Lower limit of agreement": found.lower_limit,
        "Upper limit of agreement": found.upper_limit,
    }
    values = lines.values()
    fields = (
        words("Measure", list(lines)),
        Field("Estimate", [line.estimate for line in values]),
        Field("Std. error", [line.std_error for line in values]),
        *interval_fields(
            fit.spec.level, [line.ci_low for line in values], [line.ci_high for line in values]
        ),
        Field(
            "p",
            [line.p if np.isfinite(line.p) else "" for line in values],
            show.p_value,
            "How often two instruments that agree would differ this much by chance.",
        ),
    )
    note = f"The bias is the mean of {y} − {x}, and the limits lie {LIMITS} SDs either side."
    if np.isfinite(found.identity_p):
        note = f"Slope 1 and intercept 0 together: {show.p_statement(found.identity_p)}. {note}"
    return Table("Agreement", fields, note)


def _bland_altman(fit: Fit) -> Figure:
    found, (x_name, y_name), (x, y) = fit.memo(agreement), _names(fit), readings_of(fit)
    means = (x + y) / 2
    ends = np.array([means.min(), means.max()])
    ends += np.ptp(ends) * np.array([-0.03, 0.03])
    low, high, bias = found.lower_limit.estimate, found.upper_limit.estimate, found.bias.estimate
    bands = (
        Band(ends, np.full(2, line.ci_low), np.full(2, line.ci_high), colour, faint=True)
        for line, colour in (
            (found.bias, Tone.MODEL),
            (found.lower_limit, Tone.GUIDE),
            (found.upper_limit, Tone.GUIDE),
        )
    )
    limits = f"Limits: {show.brief(low)} to {show.brief(high)}"
    layers: tuple[Layer, ...] = (
        *bands,
        Rule(),
        Line(ends, np.full(2, bias), name=f"Bias: {show.brief(bias)}"),
        Line(
            np.array([*ends, np.nan, *ends]),
            np.array([low, low, np.nan, high, high]),
            Tone.INK,
            width=1.2,
            dashed=True,
            name=limits,
        ),
        Points(means, y - x, fit.problem.sample.rows),
    )
    caption = (
        f"About 95% of differences lie within the limits of agreement. Shading shows "
        f"{show.level(fit.spec.level)} CIs. If the points fan out, compare logarithms."
    )
    axes = Axis(f"Mean of {y_name} and {x_name}"), Axis(f"{y_name} − {x_name}")
    return Figure("Bland-Altman plot", *axes, layers, caption)


def _identity(fit: Fit, grid: Floats) -> list[Layer]:
    """Draw y = x, unless only one of the two is transformed."""
    formula = fit.spec.formula
    (x,), y = formula.variables, formula.response
    if isinstance(y, Name) != isinstance(x, Name):
        return []
    return [Line(grid, grid, Tone.INK, width=1.2, dashed=True, name="Identity", framed=False)]


def _correlation(fit: Fit) -> Measure:
    meaning = "How closely the two follow a line, which does not show that they agree"
    return Measure("Correlation r", fit.details_as(Deming).correlation, meaning)


def _script(fit: Fit, language: Language) -> ScriptPart:
    if fit.model.perfect:
        return least_squares_script()
    return ScriptPart("deming", ("from scipy import stats",), {"limits": LIMITS})


DEMING = Presentation(
    settings=lambda spec: [f"error ratio {show.brief(spec.error_ratio)}"],
    remarks=_remarks,
    caveat=lambda fit: "",
    figures=lambda fit: [_bland_altman(fit)],
    json=lambda fit: {"deming": {"error_ratio": fit.spec.error_ratio, **asdict(agreement(fit))}},
    script=_script,
    group="Agreement",
    tables=lambda fit: [_table(fit)],
    guides=_identity,
    r_squared=_correlation,
)
