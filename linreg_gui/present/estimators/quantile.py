"""The presentation of a quantile regression."""

from functools import partial

import numpy as np

from linreg_gui.model.formula.expression import label
from linreg_gui.present import format as show
from linreg_gui.present.centre import centre_of, quantile_name
from linreg_gui.present.estimators.least_squares import least_squares_script
from linreg_gui.present.estimators.presentation import (
    Deferred,
    Language,
    Measure,
    Presentation,
    ScriptPart,
)
from linreg_gui.present.figure import Axis, Band, Figure, Layer, Line, Points, Rule, Tone
from linreg_gui.stats.estimators.own_errors import asks_for_clusters
from linreg_gui.stats.estimators.quantile import (
    Quantile,
    is_thin,
    pseudo_r_squared,
    quantile_process,
)
from linreg_gui.stats.inference.coefficients import coefficients
from linreg_gui.stats.inference.distributions import t_critical
from linreg_gui.stats.inference.lines import curve_columns
from linreg_gui.stats.result import Fit

_MANY_CROSSED = 0.1  # of the rows


def _remarks(fit: Fit) -> list[str]:
    share, found = fit.spec.quantile, fit.details_as(Quantile)
    remarks = [
        f"This is the {centre_of(fit.model)} of {label(fit.spec.formula.response)}, not its mean: "
        f"about {share * 100:g}% of cases lie below the fit."
    ]
    if fit.model.perfect:
        return remarks
    if found.crossed == fit.n:
        remarks.append(
            "So many rows are tied on the fit that nearby quantiles give the same one, and there "
            "are no standard errors."
        )
    elif share != 0.5 and is_thin(fit, share):
        beyond = show.brief(min(share, 1 - share) * fit.cases, 2)
        remarks.append(
            f"With only about {beyond} of them {'above' if share > 0.5 else 'below'} it, the "
            "estimates and their intervals are rough."
        )
    elif found.crossed > _MANY_CROSSED * fit.n:
        remarks.append(
            f"The fits to nearby quantiles meet or cross at {found.crossed:,} rows, so the "
            "standard errors are rough."
        )
    return remarks


def _figures(fit: Fit) -> list[Deferred]:
    """Offer a plot for each coefficient that can be read alone, with the intercept last."""
    if fit.model.perfect:
        return []
    design, columns = fit.model.design, coefficients(fit.model).columns
    columns = np.roll(columns[~curve_columns(design)[columns]], -int(design.formula.intercept))
    titles = {column: f"{design.names[column]} by quantile" for column in columns.tolist()}
    return [
        Deferred(title, partial(_process_figure, fit, column, title))
        for column, title in titles.items()
    ]


def _process_figure(fit: Fit, column: int, title: str) -> Figure:
    process = fit.memo(quantile_process)
    shares, estimates = process.quantiles, process.estimates[:, column]
    half_widths = t_critical(fit.spec.level, fit.df_residual) * process.std_errors[:, column]
    known, chosen = np.isfinite(half_widths), shares == fit.spec.quantile
    layers: list[Layer] = [
        Rule(y=float(process.least_squares[column]), name="Least squares"),
        Line(shares, estimates, name="Estimate"),
        Points(shares[chosen], estimates[chosen], colour=Tone.INK, size=1.5, name="This fit"),
    ]
    if known.any():
        ends = (estimates - half_widths)[known], (estimates + half_widths)[known]
        layers.insert(0, Band(shares[known], *ends, name=f"{show.level(fit.spec.level)} CI"))
    caption = "A level line means the same effect on low and high responses. A sloping one means "
    caption += "that the spread changes too."
    if column == 0 and fit.spec.formula.intercept:
        caption = "The quantiles of the response where every other term is 0."
    return Figure(title, Axis("Quantile", range=(0, 1)), Axis("Estimate"), tuple(layers), caption)


def _r_squared(fit: Fit) -> Measure:
    meaning = f"The share of the loss at the {centre_of(fit.model)} that the predictors remove"
    return Measure("Pseudo R²", fit.memo(pseudo_r_squared), f"{meaning} (Koenker and Machado)")


def _summary(fit: Fit) -> dict[str, object]:
    found = fit.details_as(Quantile)
    return {
        "quantile": fit.spec.quantile,
        "loss": found.loss,
        "bandwidth": found.bandwidth,
        "pseudo_r_squared": fit.memo(pseudo_r_squared),
    }


def _script(fit: Fit, language: Language) -> ScriptPart:
    if fit.model.perfect:
        return least_squares_script()
    values = {
        "bandwidth": repr(fit.details_as(Quantile).bandwidth),
        "is_clustered": asks_for_clusters(fit.spec),
    }
    return ScriptPart("quantile", ("from scipy import optimize, stats",), values)


QUANTILE = Presentation(
    settings=lambda spec: [quantile_name(spec.quantile)],
    remarks=_remarks,
    for_paper=lambda fit: " ".join(said) if (said := _remarks(fit))[1:] else "",
    caveat=lambda fit: "",
    figures=_figures,
    json=lambda fit: {"quantile": _summary(fit)},
    script=_script,
    group="Quantiles",
    r_squared=_r_squared,
    sigma="A robust standard deviation of the residuals, from their median absolute deviation",
    intervals="One quantile gives no prediction interval. For a range that holds 90% of cases, "
    "fit the quantiles 0.05 and 0.95.",
)
