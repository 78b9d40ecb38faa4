"""The presentation of a fit with AR(1) errors."""

import numpy as np

from linreg_gui.present import format as show
from linreg_gui.present.estimators.presentation import Presentation, ScriptPart
from linreg_gui.present.figure import Axis, Figure, Points, Rule, Tone
from linreg_gui.stats.estimators.ar1 import Autoregressive
from linreg_gui.stats.result import Fit

_NEAR_ONE = 0.95


def _remarks(fit: Fit) -> list[str]:
    found, rho = fit.details_as(Autoregressive), fit.model.rho
    remarks = [
        f"Each error carries on rho = {rho:.3f} times the one before. The residual SD is that of "
        "what is new in each period, and the checks judge that part."
    ]
    if rho > _NEAR_ONE:
        remarks.append(
            "With rho so near 1 the errors hardly die away, and intervals may be too narrow. "
            "Consider modelling the change of the response."
        )
    if not found.converged:
        remarks.append(
            f"Rho had not settled after {found.rounds:,} rounds, so the estimates are approximate."
        )
    return remarks


def _for_paper(fit: Fit) -> str:
    found = f"The lag-1 autocorrelation of the errors was {show.fixed(fit.model.rho, 2)}."
    return " ".join([found, *_remarks(fit)[1:]])


def _carry_figure(fit: Fit) -> Figure:
    previous, errors = fit.details_as(Autoregressive).previous, fit.weighted_residuals
    linked = np.flatnonzero(previous >= 0)
    layers = (
        Points(errors[previous[linked]], errors[linked], fit.problem.sample.rows[linked]),
        Rule(slope=fit.model.rho, colour=Tone.MODEL, name=f"rho = {show.brief(fit.model.rho)}"),
    )
    caption = "The slope is the share of each error that is still there one period later."
    axes = Axis("Residual of the period before"), Axis("Residual")
    return Figure("Each error against the one before", *axes, layers, caption)


AR1 = Presentation(
    settings=lambda spec: [],
    remarks=_remarks,
    for_paper=_for_paper,
    caveat=lambda fit: "",
    figures=lambda fit: [_carry_figure(fit)],
    json=lambda fit: {"rho": fit.model.rho},
    script=lambda fit, language: ScriptPart("ar1", ("import statsmodels.api as sm",)),
)
