"""Plots of the rows that pull on the fit, and of the predictors that are collinear."""

import numpy as np

from linreg_gui.advice.case import Case
from linreg_gui.advice.collinearity.check import TOLERANCE as VIF_TOLERANCE
from linreg_gui.advice.collinearity.vifs import Vif
from linreg_gui.advice.influence.influential_rows import COOK_TOLERANCE, influential_rows
from linreg_gui.arrays import Floats
from linreg_gui.present.checks.residuals import Residuals
from linreg_gui.present.figure import Axis, Figure, Layer, Line, Points, Rule, Tone, segments
from linreg_gui.stats.diagnostics.influence import influence

_NAMED = 3
_MAX_STEMS = 600
_MAX_PREDICTORS = 7


def leverage_figure(residuals: Residuals) -> Figure:
    """Plot residuals against leverage. A row of leverage 1 has none, and is drawn at 0."""
    fit = residuals.fit
    x, y = fit.leverage, np.nan_to_num(residuals.case.z)
    named = np.append(np.flatnonzero(x == 1)[:2], influential_rows(fit).positions[:_NAMED])
    right, limit = 1.08 * float(x.max()), 1.25 * max(float(np.abs(y).max()), 2.5)
    h = np.linspace(right / 200, min(right, 1), 200)
    contours = []
    for distance, dashed in ((COOK_TOLERANCE, True), (1.0, False)):
        z = np.sqrt(distance * fit.rank * (1 - h) / h)
        if z.min() < limit:
            z = np.minimum(z, 2 * limit)
            both = np.concatenate([h, [np.nan], h]), np.concatenate([z, [np.nan], -z])
            name = f"Cook's D {distance:g}"
            contours.append(Line(*both, Tone.ALERT, 1.2, dashed, name, framed=False))
    caption = "If healthy: no point beyond Cook's contours, at the upper or lower right."
    if not contours:
        caption = "If healthy: no point beyond Cook's contours. Here they are too far out to show."
    return Figure(
        "Residuals against leverage",
        Axis("Leverage: how unusual the predictors are", range=(0, right)),
        Axis("Standardised residual", range=(-limit, limit)),
        (Rule(), *contours, residuals.cloud(x, y), residuals.labels(x, y, named)),
        caption,
    )


def cook_figure(residuals: Residuals) -> Figure:
    fit = residuals.fit
    x, y = (residuals.rows + 1).astype(float), influence(fit).cooks_d
    layers: list[Layer] = [Rule()]
    if fit.n <= _MAX_STEMS:
        layers.append(Line(*segments(x, np.zeros(fit.n), x, y), Tone.GUIDE, width=1))
    if np.nanmax(y) > COOK_TOLERANCE / 10:
        layers.append(Rule(y=COOK_TOLERANCE, colour=Tone.ALERT, name="Tolerance"))
    layers += [
        residuals.cloud(x, y),
        residuals.labels(x, y, influential_rows(fit).positions[:_NAMED]),
    ]
    note = f"If healthy: no row towers over the others, or reaches {COOK_TOLERANCE:g}."
    if np.isnan(y).any():
        note += " A row of leverage 1 has no distance, and is not shown."
    return Figure(
        "Each row's pull on the fit",
        Axis("Row"),
        Axis("Cook's distance"),
        tuple(layers),
        note,
    )


def inflation_figure(found: list[Vif]) -> Figure:
    shown = found[:_MAX_PREDICTORS][::-1]
    x, y = np.log10([each.vif for each in shown]), np.arange(len(shown), dtype=float)
    limit = float(np.log10(VIF_TOLERANCE))
    return Figure(
        "Variance inflation",
        Axis("VIF", log=True, range=(-0.05, 1.08 * max(float(x.max()), limit))),
        Axis("Predictor", tuple(each.name for each in shown)),
        (
            Rule(x=limit, slope=np.inf, colour=Tone.ALERT, name="Tolerance"),
            Line(*segments(np.zeros(len(y)), y, x, y), Tone.GUIDE),
            Points(x, y, colour=Tone.MODEL, size=1.5),
        ),
        "If healthy: every predictor near 1, where it has nothing in common with the others.",
    )


def pair_figure(case: Case, top: Vif) -> Figure | None:
    """Plot the worst predictor against its closest partner, if both are numbers."""
    by_name = {each.name: each for each in case.numbers}
    pair = [by_name[name] for name in (*top.partners[:1], top.name) if name in by_name]
    if len(pair) < 2:
        return None
    values: list[Floats] = [each.at() for each in pair]
    x, y = (Axis(each.name, dates=each.is_date) for each in pair)
    return Figure(
        f"{y.title} against {x.title}",
        x,
        y,
        (Points(values[0], values[1], case.problem.sample.rows),),
        "If healthy: a broad cloud. Along a narrow line, the two cannot be told apart.",
    )
