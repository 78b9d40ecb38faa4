"""The picture of a fit: the data with its line, or the observed against the predicted."""

from dataclasses import replace
from functools import partial

import numpy as np

from linreg_gui.arrays import Floats, Ints
from linreg_gui.data import arrow
from linreg_gui.data.dataset import Column, Dataset, Kind, numbers
from linreg_gui.model.formula.expression import columns_in
from linreg_gui.model.terms.evaluate import as_category
from linreg_gui.model.terms.variables import logarithm
from linreg_gui.present import format as show
from linreg_gui.present.centre import is_quantile, original_centre
from linreg_gui.present.estimators.table import PRESENTATIONS
from linreg_gui.present.figure import Axis, Band, Figure, Layer, Line, Points, Rule, Tone, segments
from linreg_gui.present.fit.within import within_figure
from linreg_gui.present.log_axes import curve_grid, is_logged, on_log_axes
from linreg_gui.present.rows import nudges
from linreg_gui.present.titles import column_axis, variable_title
from linreg_gui.project.project import EXCLUDED
from linreg_gui.stats.prediction.predict import (
    Prediction,
    in_original_units,
    is_invertible,
    predict,
)
from linreg_gui.stats.result import Fit

_MAX_GROUPS = 8
_STEPS = 120


def fit_figure(fit: Fit) -> Figure:
    design = fit.model.design
    if design.formula.absorbed:
        return within_figure(fit) if fit.factor.rank > 1 else observed_against_predicted(fit)
    grouping = {
        name
        for variable in design.formula.variables
        if design.levels_of(variable) is not None
        for name in columns_in(variable)
    }
    numeric = [name for name, kind in design.kinds.items() if kind is not Kind.CATEGORY]
    numeric = [name for name in numeric if name not in grouping]
    others = [fit.problem.input(name) for name in design.kinds if name not in numeric]
    group = as_category(others[0]) if len(others) == 1 and len(numeric) < 2 else None
    if len(numeric) == 1 and not others:
        return _along(fit, fit.problem.input(numeric[0]), None)
    if len(numeric) == 1 and group is not None and group.level_count <= _MAX_GROUPS:
        return _along(fit, fit.problem.input(numeric[0]), others[0])
    if not numeric and group is not None and group.level_count <= 40:
        return _by_level(fit, others[0])
    if not design.kinds:
        return _along(fit, numbers("Row", np.arange(1, len(fit.problem.dataset) + 1)), None)
    return observed_against_predicted(fit)


def observed_against_predicted(fit: Fit) -> Figure:
    problem = fit.problem
    inner, log_of_base = logarithm(fit.spec.formula.response) or (fit.spec.formula.response, 0)
    response = variable_title(inner, problem.dataset)
    axis = partial(Axis, log=True, base=float(np.exp(log_of_base))) if log_of_base else Axis
    layers: list[Layer] = [Points(fit.fitted, problem.y, problem.sample.rows)]
    if len(rows := excluded_rows(fit)):
        inputs = tuple(problem.input(name).at(rows) for name in fit.model.design.kinds)
        predicted = predict(fit.model, Dataset(inputs or (numbers("", rows),))).fit
        observed = problem.evaluator.numbers(fit.spec.formula.response)[rows]
        layers.append(excluded_points(predicted, observed, rows))
    return Figure(
        "Observed against predicted",
        axis(f"Predicted {response}"),
        axis(f"Observed {response}"),
        (*layers, Rule(slope=1, colour=Tone.MODEL, name="Perfect prediction")),
        fit=fit,
    )


def excluded_rows(fit: Fit) -> Ints:
    found = (out.rows for out in fit.problem.sample.left_out if out.reason == EXCLUDED)
    return next(found, np.empty(0, int))


def excluded_points(x: Floats, y: Floats, rows: Ints) -> Points:
    return Points(x, y, rows, colour=Tone.ALERT, crossed=True, name=f"Excluded ({len(rows):,})")


def _response(fit: Fit) -> Column:
    """Give the response in its own units, where the predictions can be turned back into them."""
    response = fit.spec.formula.response
    if is_invertible(fit.model):
        return fit.problem.dataset[columns_in(response)[0]]
    return fit.problem.evaluator.column(response)


def _predicted(fit: Fit, *columns: Column) -> Prediction:
    prediction = predict(fit.model, Dataset(columns))
    return in_original_units(fit.model, prediction) or prediction


def _line_name(fit: Fit) -> str:
    return original_centre(fit.model).capitalize() if is_quantile(fit.model) else "Fit"


def _along(fit: Fit, x: Column, by: Column | None) -> Figure:
    problem, y = fit.problem, _response(fit)
    across, rows, level = problem.used(x.values), problem.sample.rows, show.level(fit.spec.level)
    log_x = is_logged(fit.spec.formula, x.name)
    under: list[Layer] = []
    over: list[Layer] = []
    if by is None:
        groups, grid = None, curve_grid(across.min(), across.max(), _STEPS, log_x)
        line = _predicted(fit, replace(x, values=grid, unread=None))
        bands = (
            Band(grid, line.pi_low, line.pi_high, faint=True, name=f"{level} of new cases"),
            Band(grid, line.ci_low, line.ci_high, name=f"{level} CI"),
        )
        under += [band for band in bands if np.isfinite(band.low).any()]
        over += PRESENTATIONS[fit.spec.method].guides(fit, grid)
        over.append(Line(grid, line.fit, name=_line_name(fit)))
    else:
        named = as_category(by)
        groups = problem.used(named.values)
        for group in np.flatnonzero(np.bincount(groups)).tolist():
            members = np.flatnonzero(groups == group)
            grid = curve_grid(across[members].min(), across[members].max(), _STEPS, log_x)
            sample = np.full(len(grid), rows[members[0]])
            line = _predicted(fit, replace(x, values=grid, unread=None), by.at(sample))
            under.append(Band(grid, line.ci_low, line.ci_high, group, faint=named.level_count > 4))
            over.append(Line(grid, line.fit, group, name=named.text(int(sample[0]))))
    points = [Points(across, problem.used(y.values), rows, groups)]
    if len(out := excluded_rows(fit)):
        points.append(excluded_points(x.values[out], y.values[out], out))
    title = f"{y.name} against {x.name}" + ("" if by is None else f", by {by.name}")
    title = title if fit.model.design.kinds else f"{y.name} and its {original_centre(fit.model)}"
    figure = Figure(title, column_axis(x), column_axis(y), (*under, *points, *over), fit=fit)
    return _framed(on_log_axes(figure, log_x, is_logged(fit.spec.formula, y.name)))


def _framed(banded: Figure) -> Figure:
    """Choose the limits. A band may stretch them, but not until the data shrink to a stripe."""
    figure = replace(
        banded, layers=tuple(layer for layer in banded.layers if not isinstance(layer, Band))
    )
    (low, high), (lowest, highest) = figure.frame[1], banded.frame[1]
    room = (high - low) / 2
    limits = max(lowest, low - room), min(highest, high + room)
    return replace(
        banded, x=replace(banded.x, range=banded.frame[0]), y=replace(banded.y, range=limits)
    )


def _by_level(fit: Fit, by: Column) -> Figure:
    problem, y, named = fit.problem, _response(fit), as_category(by)
    codes, rows = problem.used(named.values), problem.sample.rows
    example = np.full(named.level_count, -1)
    example[codes] = rows
    present = np.flatnonzero(example >= 0)
    place = np.full(named.level_count + 1, np.nan)
    place[present] = at = np.arange(len(present), dtype=float)
    means = _predicted(fit, by.at(example[present]))

    def spread(rows: Ints) -> Floats:
        return np.asarray(place[named.values[rows]] + nudges(rows) * 0.4)

    layers: list[Layer] = [
        Points(spread(rows), problem.used(y.values), rows),
        Line(*segments(at - 0.3, means.fit, at + 0.3, means.fit), width=2.5, name="Fit"),
    ]
    if np.isfinite(means.ci_low).any():
        name = f"{show.level(fit.spec.level)} CI"
        layers.append(Line(*segments(at, means.ci_low, at, means.ci_high), Tone.INK, name=name))
    if len(out := excluded_rows(fit)):
        layers.append(excluded_points(spread(out), y.values[out], out))
    levels = tuple(arrow.take(named.levels, present).to_pylist())
    axes = column_axis(by, levels), column_axis(y)
    figure = Figure(f"{y.name} by {by.name}", *axes, tuple(layers), fit=fit)
    return on_log_axes(figure, y=is_logged(fit.spec.formula, y.name))
