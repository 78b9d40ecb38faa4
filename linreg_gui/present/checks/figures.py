"""Residuals against the fitted values, a predictor, or their order."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from linreg_gui.advice.independence.correlation import autocorrelations
from linreg_gui.arrays import Floats, Ints
from linreg_gui.data.dataset import Kind
from linreg_gui.model.formula.expression import ROW, Expr, Name, call, label
from linreg_gui.present.checks.influence import leverage_figure
from linreg_gui.present.checks.residuals import Residuals
from linreg_gui.present.checks.shape import quantile_figure
from linreg_gui.present.checks.smoother import smooth
from linreg_gui.present.figure import Axis, Band, Bars, Figure, Layer, Line, Rule, Tone, segments
from linreg_gui.present.fit.figures import excluded_points
from linreg_gui.present.rows import nudges
from linreg_gui.present.titles import variable_title
from linreg_gui.stats.result import Fit

_MAX_NAMED_LEVELS = 30
_MAX_JOINED = 600
_MAX_LAGS = 30
_MIN_SMOOTHED = 8  # with fewer rows a smooth line only joins the dots, and looks like a curve


@dataclass(frozen=True, eq=False)
class _Across:
    """A horizontal axis, with the places on it of the rows in use and of the excluded ones."""

    name: str
    axis: Axis
    used: Floats
    excluded: Floats
    codes: Ints | None = None  # of the rows in use, for a category


def report_figures(fit: Fit) -> list[Figure]:
    """Draw the four classic plots and those of any declared order, unless the fit is perfect."""
    residuals = Residuals.of(fit)
    if residuals is None:
        return []
    figures = overview_figures(residuals)
    if fit.spec.is_sequence:
        figures += [order_figure(residuals), autocorrelation_figure(residuals)]
    return figures


def overview_figures(residuals: Residuals) -> list[Figure]:
    makers: list[Callable[[Residuals], Figure]] = [residual_figure, quantile_figure, spread_figure]
    if residuals.has_influence:
        makers.append(leverage_figure)
    return [make(residuals) for make in makers]


def residual_figure(residuals: Residuals, against: Expr | None = None) -> Figure:
    """Plot the residuals against the fitted values, or a predictor."""
    across = _across(residuals, against)
    caption = "If healthy: a level band around zero. A bend in it is a missed curve."
    if across.codes is not None:
        caption = "If healthy: every group is centred on zero, and about as tall as the others."
    return _residual_plot(residuals, across, f"Residuals against {across.name}", caption)


def split_figure(residuals: Residuals, against: Expr | None, by: Expr) -> Figure:
    """Plot the residuals, with a line for each level of `by` or for each half of it."""
    across, split = _across(residuals, against), _across(residuals, by)
    groups, names = split.codes, split.axis.categories
    if groups is None or not names:
        middle = np.median(split.used)
        high = split.used > middle if middle < split.used.max() else split.used == middle
        groups, names = high.astype(int), (f"Low {split.name}", f"High {split.name}")
    y, lines = residuals.fit.weighted_residuals, []
    for group in np.flatnonzero(np.bincount(groups)).tolist():
        at = groups == group
        codes = None if across.codes is None else across.codes[at]
        line = _middle(replace(across, used=across.used[at], codes=codes), y[at])
        lines.append(replace(line, colour=group, name=names[group]))
    title = f"Residuals against {across.name}, by {split.name}"
    caption = "If healthy: every line is level. Lines that slope apart are a missed interaction."
    cloud = replace(residuals.cloud(across.used, y), groups=groups)
    return _residual_plot(residuals, across, title, caption, [cloud, *lines])


def spread_figure(residuals: Residuals, against: Expr | None = None) -> Figure:
    across, y = _across(residuals, against), np.sqrt(np.abs(residuals.case.z))
    return Figure(
        "Scale-location" + ("" if against is None else f", by {across.name}"),
        across.axis,
        Axis("√|std. residual|"),
        (residuals.cloud(across.used, y), _middle(across, y), residuals.labels(across.used, y)),
        "If healthy: a level band. If it climbs or falls, so does the spread of the errors.",
    )


def order_figure(residuals: Residuals) -> Figure:
    problem = residuals.fit.problem
    order = problem.spec.order
    across = _across(residuals, ROW if order is None else Name(order))
    joined: list[Layer] = []
    if problem.n <= _MAX_JOINED and across.codes is None and problem.groups is None:
        path = slice(None) if problem.sequence is None else problem.sequence
        y = residuals.fit.weighted_residuals
        joined.append(Line(across.used[path], y[path], Tone.GUIDE, width=1))
    title = "Residuals in " + ("the table's order" if order is None else f"order of {order}")
    caption = "If healthy: no pattern. Waves or long runs on one side mean neighbours are alike."
    return _residual_plot(residuals, across, title, caption, joined + _smoothed(residuals, across))


def group_figure(residuals: Residuals, name: str) -> Figure:
    across = _across(residuals, call("factor", Name(name)), name)
    caption = "If healthy: each group straddles zero. One wholly above or below shares an error."
    return _residual_plot(residuals, across, f"Residuals by {name}", caption)


def autocorrelation_figure(residuals: Residuals) -> Figure:
    n = residuals.fit.n
    found = autocorrelations(residuals.case, max(min(n // 4, _MAX_LAGS), 1))
    lags, by_chance = np.arange(1.0, len(found) + 1), np.full(2, 1.96 / np.sqrt(n))
    limit = min(max(1.15 * np.abs(found).max(), 1.5 * by_chance[0], 0.25), 1.05)
    return Figure(
        "Autocorrelation",
        Axis("Rows apart (lag)"),
        Axis("Correlation", range=(-limit, limit)),
        (
            Band(np.array([0.4, len(found) + 0.6]), -by_chance, by_chance, name="95% by chance"),
            Bars(lags - 0.3, lags + 0.3, found),
            Rule(),
        ),
        "If healthy: short bars, nearly all in the band. Tall first bars are serial correlation.",
    )


def _residual_plot(
    residuals: Residuals,
    across: _Across,
    title: str,
    caption: str,
    drawn: list[Layer] | None = None,
) -> Figure:
    x, y = across.used, residuals.fit.weighted_residuals
    layers = [Rule(), *(drawn or _smoothed(residuals, across))]
    if (out := residuals.excluded) is not None:
        layers.append(excluded_points(across.excluded, out.residuals, out.rows))
    layers.append(residuals.labels(x, y))
    return Figure(title, across.axis, Axis(residuals.title), tuple(layers), caption)


def _smoothed(residuals: Residuals, across: _Across) -> list[Layer]:
    y = residuals.fit.weighted_residuals
    return [residuals.cloud(across.used, y), _middle(across, y)]


def _middle(across: _Across, y: Floats) -> Line:
    """Draw the smooth line, or for a category a dash at each level's mean."""
    if across.codes is None:
        if len(y) < _MIN_SMOOTHED:
            return Line(np.empty(0), np.empty(0))
        return Line(*smooth(across.used, y))
    known = ~np.isnan(y)
    counts = np.bincount(across.codes[known])
    at = np.flatnonzero(counts)
    means = np.bincount(across.codes[known], y[known])[at] / counts[at]
    x = at.astype(float)
    return Line(*segments(x - 0.35, means, x + 0.35, means))


def _across(residuals: Residuals, against: Expr | None, name: str = "") -> _Across:
    problem, out = residuals.fit.problem, residuals.excluded
    if against is None:
        title = f"Fitted {variable_title(problem.spec.formula.response, problem.dataset)}"
        beside = np.empty(0) if out is None else out.fitted
        return _Across("fitted values", Axis(title), residuals.fit.fitted, beside)
    column, gone = problem.evaluator.column(against), np.empty(0, int) if out is None else out.rows
    title = name or ("Row" if against == ROW else variable_title(against, problem.dataset))
    name = name or ("Row" if against == ROW else label(against))
    if column.kind is not Kind.CATEGORY:
        axis = Axis(title, dates=column.kind is Kind.DATE)
        return _Across(name, axis, problem.used(column.values), column.values[gone])
    present = np.flatnonzero(np.bincount(problem.used(column.values)))
    place = np.full(column.level_count + 1, np.nan)
    place[present] = np.arange(len(present))
    axis = Axis(f"{title} ({len(present):,} levels, in order)")
    if len(present) <= _MAX_NAMED_LEVELS and column.levels is not None:
        axis = Axis(title, tuple(column.levels[k].as_py() for k in present.tolist()))
    used = place[problem.used(column.values)]
    nudged = used + 0.4 * nudges(residuals.rows), place[column.values[gone]] + 0.4 * nudges(gone)
    return _Across(name, axis, *nudged, used.astype(int))
