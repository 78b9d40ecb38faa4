"""A fit with absorbed effects, in words and as a picture of what happens within their levels."""

import numpy as np

from linreg_gui.model.formula.expression import label
from linreg_gui.model.formula.formula import Formula
from linreg_gui.present import format as show
from linreg_gui.present.figure import Axis, Band, Figure, Layer, Line, Points, Rule, Tone
from linreg_gui.stats.inference.coefficients import coefficients
from linreg_gui.stats.result import Fit
from linreg_gui.words import listed


def absorbed_names(formula: Formula) -> str:
    return listed([label(effect) for effect in formula.absorbed])


def absorbed_note(fit: Fit) -> str:
    """Name the absorbed effects with their counts of levels. Empty if there are none."""
    if (absorbed := fit.problem.absorbed) is None:
        return ""
    counts = absorbed.level_counts(fit.spec.formula.absorbed)
    sized = [f"{name} ({show.count(count)} levels)" for name, count in counts.items()]
    return f"The effects of {listed(sized)} are absorbed."


def within_figure(fit: Fit) -> Figure:
    """Plot what the effects leave of the response: against the one predictor, or the prediction."""
    problem, found, names = fit.problem, coefficients(fit.model), absorbed_names(fit.spec.formula)
    response, rows = label(fit.spec.formula.response), problem.sample.rows
    y = problem.target - fit.model.centred[0]
    upright = Axis(f"{response}, within {names}")
    note = f"Each value is less what {names} alone would predict."
    if len(found.columns) != 1:
        return Figure(
            f"Observed against predicted, within {names}",
            Axis(f"Predicted {response}, within {names}"),
            upright,
            (
                Points(y - fit.residuals, y, rows),
                Rule(slope=1, colour=Tone.MODEL, name="Perfect prediction"),
            ),
            note,
        )
    x = problem.matrix.times(np.eye(problem.matrix.width)[found.columns[0]])
    ends = np.array([x.min(), 0, x.max()])
    layers: list[Layer] = [Points(x, y, rows), Line(ends, found.estimate[0] * ends, name="Fit")]
    if np.isfinite(found.low[0]):
        low, high = np.sort(np.outer([found.low[0], found.high[0]], ends), axis=0)
        layers.insert(0, Band(ends, low, high, name=f"{show.level(fit.spec.level)} confidence"))
    title = f"{response} against {found.names[0]}, within {names}"
    return Figure(title, Axis(f"{found.names[0]}, within {names}"), upright, tuple(layers), note)
