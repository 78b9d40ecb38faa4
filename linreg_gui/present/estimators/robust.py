"""The presentation of the fits that give less weight to large residuals: Huber's and MM."""

import numpy as np

from linreg_gui.advice.naming import row_names
from linreg_gui.present import format as show
from linreg_gui.present.estimators.least_squares import least_squares_script
from linreg_gui.present.estimators.presentation import Language, Measure, Presentation, ScriptPart
from linreg_gui.present.figure import Axis, Figure, Labels, Points, Rule
from linreg_gui.solvers.robust.bisquare import M_CUTOFF, S_CUTOFF
from linreg_gui.solvers.robust.huber import CUTOFF
from linreg_gui.solvers.robust.mm import LITTLE_WEIGHT, MM
from linreg_gui.solvers.robust.reweighting import Reweighted
from linreg_gui.stats.estimators.robust import huber_r_squared, mm_r_squared
from linreg_gui.stats.result import Fit
from linreg_gui.words import counted, row_list


def _huber_remarks(fit: Fit) -> list[str]:
    found = fit.details_as(Reweighted)
    if lighter := int(np.count_nonzero(found.weights < 1)):
        rows = row_list(fit.problem.sample.rows[found.lightest(3)])
        done = f"gave less weight to {counted(lighter, 'row')} with a large residual"
        done += f", least of all to {rows}" if lighter > 3 else f" ({rows})"
    else:
        done = "found no large residual, so it equals least squares"
    return [f"Huber's fit {done}.", *_troubles(found)]


def _mm_remarks(fit: Fit) -> list[str]:
    found = fit.details_as(MM)
    rows = fit.problem.sample.rows[found.set_aside]
    done = "found no row far from the rest"
    if len(rows):
        done = f"sets aside {counted(len(rows), 'row')} far from the rest ({row_list(rows)})"
    return [f"The MM fit {done}.", *_troubles(found)]


def _troubles(found: Reweighted) -> list[str]:
    remarks = []
    if found.scale == 0 and found.weights.min() < 1:
        remarks.append(
            "More than half of the rows lie exactly on the fit, so the rest are ignored, and "
            "there is no scatter to give standard errors."
        )
    if not found.converged:
        remarks.append(
            f"The weights had not settled after {found.iterations} rounds, so the estimates are "
            "approximate."
        )
    return remarks


def _weight_figure(fit: Fit, title: str, limit: float, caption: str) -> Figure:
    found = fit.details_as(Reweighted)
    rows, residuals = fit.problem.sample.rows, fit.weighted_residuals
    lightest = found.lightest(3)
    names = tuple(row_names(fit.problem.dataset, rows[lightest]))
    layers = (
        Rule(x=-limit, slope=np.inf),
        Rule(x=limit, slope=np.inf),
        Points(residuals, found.weights, rows),
        Labels(residuals[lightest], found.weights[lightest], names),
    )
    x_axis = Axis("Residual" if fit.problem.precisions is None else "Weighted residual")
    return Figure(title, x_axis, Axis("Weight", range=(-0.04, 1.08)), layers, caption)


def _huber_figure(fit: Fit) -> Figure:
    limit = CUTOFF * fit.model.sigma
    caption = (
        f"Rows within {show.brief(limit)} of the fit count in full. Beyond the lines, a row's "
        "weight falls as its residual grows, so that its pull stays the same."
    )
    return _weight_figure(fit, "Huber's weights", limit, caption)


def _mm_figure(fit: Fit) -> Figure:
    limit = M_CUTOFF * fit.model.sigma
    caption = (
        "A row's weight falls as its residual grows. Beyond the lines, which are "
        f"{show.brief(limit)} from the fit, it has none."
    )
    return _weight_figure(fit, "Weights of the MM fit", limit, caption)


def _r_squared(fit: Fit) -> Measure:
    value = fit.memo(mm_r_squared if isinstance(fit.details, MM) else huber_r_squared)
    return Measure(
        "Robust R²", value, "The share of the variance explained, with wild rows held back"
    )


def _summary(fit: Fit, cutoff: float, light: float) -> dict[str, object]:
    found = fit.details_as(Reweighted)
    return {
        "status": "converged" if found.converged else "limit",
        "iterations": found.iterations,
        "cutoff": cutoff,
        "scale": found.scale,
        "downweighted": int(np.count_nonzero(found.weights < light)),
        "robust_r_squared": _r_squared(fit).value,
    }


def huber_summary(fit: Fit) -> dict[str, object]:
    return _summary(fit, CUTOFF, 1)


def _huber_script(fit: Fit, language: Language) -> ScriptPart:
    if fit.model.perfect:  # there is no scale to weigh the residuals by
        return least_squares_script()
    imports = "import statsmodels.api as sm", "from scipy import stats"
    return ScriptPart("huber", imports, {"cutoff": CUTOFF})


def _mm_script(fit: Fit, language: Language) -> ScriptPart:
    if fit.model.perfect:
        return least_squares_script()
    start = np.zeros(fit.model.design.width)
    kept = np.setdiff1d(np.arange(len(start)), [dropped.column for dropped in fit.model.dropped])
    start[kept] = fit.details_as(MM).s_coefficients
    values = {
        "s_cutoff": S_CUTOFF,
        "m_cutoff": M_CUTOFF,
        "start": ", ".join(map(repr, fit.problem.matrix.to_original(start)[kept].tolist())),
        "is_exact": fit.model.sigma == 0,
    }
    return ScriptPart("mm", ("from scipy import optimize, stats",), values)


_SIGMA = "A robust standard deviation of the residuals, which wild rows do not inflate"
_WILD = "The prediction interval is for a case like most of the rows, and not for a wild one."
HUBER = Presentation(
    settings=lambda spec: [],
    remarks=_huber_remarks,
    caveat=lambda fit: "",
    figures=lambda fit: [_huber_figure(fit)],
    json=lambda fit: {"huber": huber_summary(fit)},
    script=_huber_script,
    r_squared=_r_squared,
    sigma=_SIGMA,
    intervals=_WILD,
)
MM_FIT = Presentation(
    settings=lambda spec: [],
    remarks=_mm_remarks,
    caveat=lambda fit: "",
    figures=lambda fit: [_mm_figure(fit)],
    json=lambda fit: {"mm": _summary(fit, M_CUTOFF, LITTLE_WEIGHT)},
    script=_mm_script,
    r_squared=_r_squared,
    sigma=_SIGMA,
    intervals=_WILD,
)
