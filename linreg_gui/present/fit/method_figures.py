"""What a penalised or a robust fit did: its path and choice of penalty, or its weights."""

import numpy as np

from linreg_gui.advice.naming import row_names
from linreg_gui.model.spec import Method
from linreg_gui.present import format as show
from linreg_gui.present.figure import Axis, Band, Figure, Labels, Layer, Line, Points, Rule, Tone
from linreg_gui.solvers.robust.huber import CUTOFF, Huber
from linreg_gui.stats.estimators.penalised import Penalised, tuning_of
from linreg_gui.stats.estimators.tuning import Tuning
from linreg_gui.stats.result import Fit

_NAMED = 6  # paths with a colour of their own
_MAX_PATHS = 200
_PENALTY = Axis("Penalty", log=True)


def method_figures(fit: Fit) -> list[Figure]:
    """Run it in a worker: where the penalty was given, the path has yet to be found."""
    details = fit.details
    if isinstance(details, Huber):
        return [_weight_figure(fit, details)]
    if not isinstance(details, Penalised) or not fit.model.design.terms:
        return []
    tuning = tuning_of(fit)
    name = f"{'Chosen' if details.tuning else 'Given'}: {show.brief(details.penalty)}"
    used = []
    if details.penalty:
        used = [Rule(x=float(np.log10(details.penalty)), slope=np.inf, colour=Tone.INK, name=name)]
    return [_path_figure(fit, tuning, details.penalty, used), _error_figure(tuning, used)]


def _path_figure(fit: Fit, tuning: Tuning, penalty: float, used: list[Rule]) -> Figure:
    x, paths = np.log10(tuning.penalties), tuning.path.T
    there = paths[:, np.argmin(np.abs(tuning.penalties - penalty))]
    reach = np.abs(paths).max(axis=1, initial=0)
    order = np.lexsort((-reach, -np.abs(there)))[: np.count_nonzero(reach)]
    layers: list[Layer] = [Rule()]
    if len(rest := order[_NAMED:_MAX_PATHS]):
        y = np.column_stack([paths[rest], np.full(len(rest), np.nan)]).ravel()
        others = np.tile(np.append(x, np.nan), len(rest))
        layers.append(Line(others, y, Tone.GUIDE, width=1, name="Others"))
    for colour, index in enumerate(order[:_NAMED]):
        name = show.shortened(fit.model.design.names[tuning.columns[index]], 24)
        layers.append(Line(x, paths[index], colour, name=name))
    caption = "Each line is a coefficient. A larger penalty pulls them towards 0"
    caption += "." if fit.spec.method is Method.RIDGE else ", and drops the weakest first."
    if len(order) > _MAX_PATHS:
        caption += f" The {_MAX_PATHS} largest of {len(order):,} are drawn."
    y_axis = Axis("Estimate for one SD")
    return Figure("Coefficient path", _PENALTY, y_axis, (*layers, *used), caption)


def _error_figure(tuning: Tuning, used: list[Rule]) -> Figure:
    x, rmse, best = (
        np.log10(tuning.penalties),
        np.sqrt(tuning.mse),
        slice(tuning.best, tuning.best + 1),
    )
    low, high = np.sqrt(np.maximum(tuning.mse + np.outer([-1, 1], tuning.std_errors), 0))
    layers: tuple[Layer, ...] = (
        Band(x, low, high, name="± 1 standard error"),
        Line(x, rmse),
        Points(x[best], rmse[best], colour=Tone.MODEL, size=1.5),
        *used,
    )
    caption = (
        f"The error on held-out rows, over {tuning.folds} folds. It is least at a penalty of "
        f"{show.brief(tuning.penalties[tuning.best])}, and within one standard error of that up "
        f"to {show.brief(tuning.penalties[tuning.cautious])}."
    )
    y_axis = Axis("Held-out RMSE")
    return Figure("Choosing the penalty", _PENALTY, y_axis, layers, caption)


def _weight_figure(fit: Fit, found: Huber) -> Figure:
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
    x_axis = Axis("Residual" if fit.problem.weights is None else "Weighted residual")
    return Figure("Huber's weights", x_axis, Axis("Weight", range=(-0.04, 1.08)), layers, caption)
