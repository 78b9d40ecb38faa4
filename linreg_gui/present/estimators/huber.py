"""The presentation of Huber's robust fit."""

import numpy as np

from linreg_gui.advice.naming import row_names
from linreg_gui.present import format as show
from linreg_gui.present.estimators.least_squares import least_squares_script
from linreg_gui.present.estimators.presentation import Language, Presentation, ScriptPart
from linreg_gui.present.figure import Axis, Figure, Labels, Points, Rule
from linreg_gui.solvers.robust.huber import CUTOFF, Huber
from linreg_gui.stats.result import Fit
from linreg_gui.words import counted, row_list


def _remarks(fit: Fit) -> list[str]:
    found = fit.details_as(Huber)
    if lighter := int(np.count_nonzero(found.weights < 1)):
        rows = row_list(fit.problem.sample.rows[found.lightest(3)])
        done = f"gave less weight to {counted(lighter, 'row')} with a large residual"
        done += f", least of all to {rows}" if lighter > 3 else f" ({rows})"
    else:
        done = "found no large residual, so it equals least squares"
    remarks = [
        f"Huber's fit {done}. It has no standard errors or p-values: the usual ones do not hold "
        "for weights that were chosen from the residuals."
    ]
    if found.scale == 0 and lighter:
        remarks.append(
            "More than half of the rows lie exactly on the fit, so the rest are ignored."
        )
    if not found.converged:
        remarks.append(
            f"The weights had not settled after {found.iterations} rounds, so the estimates are "
            "approximate."
        )
    return remarks


def _weight_figure(fit: Fit) -> Figure:
    found = fit.details_as(Huber)
    rows, residuals = fit.problem.sample.rows, fit.weighted_residuals
    lightest = found.lightest(3)
    names = tuple(row_names(fit.problem.dataset, rows[lightest]))
    layers = (
        Rule(x=-CUTOFF * found.scale, slope=np.inf),
        Rule(x=CUTOFF * found.scale, slope=np.inf),
        Points(residuals, found.weights, rows),
        Labels(residuals[lightest], found.weights[lightest], names),
    )
    caption = (
        f"Rows within {show.brief(CUTOFF * found.scale)} of the fit count in full. Beyond the "
        "lines, a row's weight falls as its residual grows, so that its pull stays the same."
    )
    x_axis = Axis("Residual" if fit.problem.precisions is None else "Weighted residual")
    return Figure("Huber's weights", x_axis, Axis("Weight", range=(-0.04, 1.08)), layers, caption)


def huber_summary(fit: Fit) -> dict[str, object]:
    found = fit.details_as(Huber)
    return {
        "status": "converged" if found.converged else "limit",
        "iterations": found.iterations,
        "cutoff": CUTOFF,
        "scale": found.scale,
        "downweighted": int(np.count_nonzero(found.weights < 1)),
    }


def _script(fit: Fit, language: Language) -> ScriptPart:
    if fit.model.perfect:  # there is no scale to weigh the residuals by
        return least_squares_script()
    return ScriptPart("huber", ("import statsmodels.api as sm",), {"cutoff": CUTOFF})


HUBER = Presentation(
    settings=lambda spec: [],
    remarks=_remarks,
    caveat=lambda fit: "",
    figures=lambda fit: [_weight_figure(fit)],
    json=lambda fit: {"huber": huber_summary(fit)},
    script=_script,
)
