"""Effect plots, adjusted means and interaction plots. A focus is what stands on an axis."""

from dataclasses import replace

import numpy as np

from linreg_gui.arrays import Floats, Ints
from linreg_gui.data.dataset import Kind
from linreg_gui.model.formula.expression import Expr, label
from linreg_gui.model.terms.variables import logarithm, without_factor
from linreg_gui.present import format as show
from linreg_gui.present.centre import centre_of, original_centre
from linreg_gui.present.effects.notes import averaged, interval_note, value_names
from linreg_gui.present.figure import (
    Axis,
    Band,
    Colour,
    Figure,
    Labels,
    Layer,
    Line,
    Points,
    Tone,
    segments,
)
from linreg_gui.present.log_axes import curve_grid, is_logged, on_log_axes
from linreg_gui.present.printing.scales import turned
from linreg_gui.present.titles import column_label, variable_title
from linreg_gui.scratch import arrays as scratch
from linreg_gui.stats.questions.answers import Answers
from linreg_gui.stats.questions.ask import means_at
from linreg_gui.stats.questions.predictors import (
    Values,
    commonest,
    is_category,
    is_date,
    name_of,
    observed,
    usual_values,
)
from linreg_gui.stats.result import Fit

MAX_LEVELS = 20  # along an axis
MAX_LINES = 6
_STEPS = 150
_LETTERS_ACROSS = 80
_MAX_SHORT_TITLE = 24  # characters
PARTIAL_RESIDUALS = "Points are partial residuals: the fit plus each row's residual."
_UNKNOWN = "What rests on a combination that no row has is left out."


def effect_figure(fit: Fit, focus: Expr) -> Figure:
    if fit.model.design.levels_of(focus) is not None:
        return _means_figure(fit, focus)
    x = observed(fit, focus).astype(float)
    grid = _grid(fit, focus, x)
    found = means_at(fit, {focus: grid})
    points = Points(x, _along(x, grid, found) + fit.residuals, fit.problem.sample.rows)
    layers = (points, *_curve(grid, found, Tone.MODEL))
    notes = [f"The line is the fit{averaged(fit, 1)}.", PARTIAL_RESIDUALS]
    axis = _number_axis(fit, focus, x)
    figure = _figure(fit, f"Effect of {label(focus)}", axis, layers, notes, [found])
    return on_its_scale(fit, focus, figure)


def interaction_figure(fit: Fit, across: Expr, by: Expr, at: Values | None = None) -> Figure:
    """Plot one predictor's effect at values of another: these, or else its usual ones."""
    values, names, groups, cut = _slices(fit, by, usual_values(fit, by) if at is None else at)
    by_level = fit.model.design.levels_of(across) is not None
    draw = _profiles if by_level else _slopes
    axis, layers, effects, note = draw(fit, across, by, values, names, groups)
    notes = [
        f"Each line is the fit at one value of {label(by)}{averaged(fit, 2)}.",
        f"Where the lines are not parallel, the effect of {label(across)} depends on it.",
        note,
        cut,
    ]
    figure = _figure(
        fit, f"{short_title(fit, across)} by {short_title(fit, by)}", axis, layers, notes, effects
    )
    return _readable(figure) if by_level else on_its_scale(fit, across, figure)


def focus_axis(fit: Fit, focus: Expr) -> Axis:
    title = variable_title(without_factor(focus), fit.problem.dataset)
    return Axis(title, dates=is_date(fit.model.design, focus))


def short_title(fit: Fit, focus: Expr) -> str:
    """Name a predictor in a title or a legend: by its label, if that is short."""
    name, dataset = name_of(focus), fit.problem.dataset
    title = column_label(dataset[name]) if name in dataset else name
    return title if len(title) <= _MAX_SHORT_TITLE else name


def on_its_scale(fit: Fit, focus: Expr, figure: Figure) -> Figure:
    """Put a figure on a log x axis if the model takes its focus only through a logarithm."""
    return on_log_axes(figure, x=is_logged(fit.spec.formula, label(focus)))


def _number_axis(fit: Fit, focus: Expr, x: Floats) -> Axis:
    """Make a number's axis. That of a dummy has a tick for each of its two values, and no more."""
    axis = focus_axis(fit, focus)
    return replace(axis, categories=("0", "1")) if ((x == 0) | (x == 1)).all() else axis


def _means_figure(fit: Fit, focus: Expr) -> Figure:
    places, names, cut = _commonest(fit, focus, MAX_LEVELS)
    found, at = means_at(fit, {focus: places}), _places_among(fit, focus, places)
    shown, centre = np.flatnonzero(at >= 0), centre_of(fit.model)
    x = at[shown] + (np.random.default_rng(0).random(out=scratch.empty(len(shown))) - 0.5) / 2
    y = found.estimate[at[shown]] + fit.residuals[shown]
    layers = (
        Points(x, y, fit.problem.sample.rows[shown], colour=Tone.GUIDE, size=0.8),
        *_whiskers(np.arange(len(places), dtype=float), found, Tone.MODEL, 0.1),
    )
    notes = [
        f"Each large dot is the {centre} for a level{averaged(fit, 1)}.",
        PARTIAL_RESIDUALS,
        cut,
    ]
    axis = Axis(_title(fit, focus), names)
    title = f"Adjusted {centre}s by {name_of(focus)}"
    return _readable(_figure(fit, title, axis, layers, notes, [found]))


def _readable(figure: Figure) -> Figure:
    """Turn a plot of levels on its side if their names would not fit along the bottom."""
    names = figure.x.categories
    if len(names) * max(map(len, names)) <= _LETTERS_ACROSS:
        return figure
    return turned(figure)


def _slopes(
    fit: Fit, across: Expr, by: Expr, values: Values, names: list[str], groups: Ints
) -> tuple[Axis, tuple[Layer, ...], list[Answers], str]:
    """Plot a line for each value of `by`. That of a level spans only its own rows."""
    x, y = observed(fit, across).astype(float), np.full(fit.n, np.nan)
    curves: list[Layer] = []
    effects = []
    for group, name in enumerate(names):
        members = np.flatnonzero(groups == group)
        grid = _grid(fit, across, x[members] if is_category(fit.model.design, by) else x)
        effects.append(means_at(fit, {across: grid, by: np.full(len(grid), values[group])}))
        y[members] = _along(x[members], grid, effects[-1]) + fit.residuals[members]
        curves += _curve(grid, effects[-1], group, name)
    shown = np.flatnonzero(groups >= 0)
    points = Points(x[shown], y[shown], fit.problem.sample.rows[shown], groups[shown], size=0.8)
    note = f"Each point is a row's residual, added to the line nearest its {label(by)}."
    if fit.model.design.levels_of(by) is not None:
        note = PARTIAL_RESIDUALS
    return _number_axis(fit, across, x), (points, *curves), effects, note


def _profiles(
    fit: Fit, across: Expr, by: Expr, values: Values, names: list[str], groups: Ints
) -> tuple[Axis, tuple[Layer, ...], list[Answers], str]:
    places, ticks, cut = _commonest(fit, across, MAX_LEVELS)
    layers: list[Layer] = []
    effects = []
    for group, name in enumerate(names):
        effects.append(means_at(fit, {across: places, by: np.full(len(places), values[group])}))
        x = np.arange(len(places), dtype=np.float64) + 0.06 * (group - (len(names) - 1) / 2)
        layers += [
            Line(x, effects[-1].estimate, group, name=name),
            *_whiskers(x, effects[-1], group, 0.02),
        ]
    return Axis(_title(fit, across), ticks), tuple(layers), effects, cut


def _slices(fit: Fit, by: Expr, at: Values) -> tuple[Values, list[str], Ints, str]:
    """Choose the lines: their values, their names, each row's line, and what was cut."""
    design, values, cut = fit.model.design, np.unique(at), ""
    if len(values) > MAX_LINES and len(values) == len(design.levels_of(by) or ()):
        values, _, cut = _commonest(fit, by, MAX_LINES)
    elif len(values) > MAX_LINES:
        values, cut = values[:MAX_LINES], f"Only the first {MAX_LINES} values are shown."
    names = [f"{short_title(fit, by)} = {text}" for text in value_names(fit, by, values)]
    if is_category(design, by):
        return values, names, _places_among(fit, by, values), cut
    return values, names, np.searchsorted((values[1:] + values[:-1]) / 2, observed(fit, by)), cut


def _commonest(fit: Fit, focus: Expr, most: int) -> tuple[Ints, tuple[str, ...], str]:
    """Choose levels to show: their places, their names, and a sentence if some are left out."""
    levels, places = fit.model.design.levels_of(focus) or (), commonest(fit, focus, most)[0]
    cut = f"Only the {most} commonest of the {len(levels):,} levels of {label(focus)} are shown."
    names = show.abridged([levels[place] for place in places])
    return places, tuple(names), cut if len(levels) > most else ""


def _places_among(fit: Fit, focus: Expr, places: Ints) -> Ints:
    """Find each row's level in `places`, or -1."""
    table = np.full(len(fit.model.design.levels_of(focus) or ()), -1)
    table[places] = np.arange(len(places))
    return scratch.take(table, observed(fit, focus))


def _grid(fit: Fit, focus: Expr, x: Floats) -> Floats:
    """Make a grid of even steps, with some rows' own values for where the rows crowd."""
    steps = curve_grid(x.min(), x.max(), _STEPS, is_logged(fit.spec.formula, label(focus)))
    return np.union1d(steps, x[:: -(-len(x) // _STEPS)])


def _along(x: Floats, grid: Floats, found: Answers) -> Floats:
    known = np.isfinite(found.estimate)
    return np.interp(x, grid[known], found.estimate[known]) if known.any() else x * np.nan


def _curve(grid: Floats, found: Answers, colour: Colour, name: str = "") -> list[Layer]:
    known = np.isfinite(found.low)
    band = [Band(grid[known], found.low[known], found.high[known], colour)] if known.any() else []
    return [*band, Line(grid, found.estimate, colour, name=name)]


def _whiskers(x: Floats, found: Answers, colour: Colour, cap: float) -> list[Layer]:
    known = np.isfinite(found.estimate)
    ends, at = np.append(found.low, found.high), np.tile(x, 2)
    return [
        Line(*segments(x, found.low, x, found.high), colour),
        Line(*segments(at - cap, ends, at + cap, ends), colour),
        Points(x[known], found.estimate[known], colour=colour, size=1.3),
    ]


def _title(fit: Fit, variable: Expr) -> str:
    return variable_title(variable, fit.problem.dataset)


def _figure(
    fit: Fit, title: str, x: Axis, layers: tuple[Layer, ...], notes: list[str], found: list[Answers]
) -> Figure:
    response = fit.spec.formula.response
    y = Axis(_title(fit, response), dates=fit.problem.evaluator.column(response).kind is Kind.DATE)
    if (log := logarithm(response)) is not None:
        y = Axis(_title(fit, log[0]), log=True, base=float(np.exp(log[1])))
        notes = [
            *notes,
            f"In these units, the fit is a typical value (the {original_centre(fit.model)}).",
        ]
    known = np.isfinite(np.concatenate([line.estimate for line in found]))
    if not known.any():
        why = "These rows cannot tell this effect from that of another term."
        middle = np.array([(len(x.categories) - 1) / 2 if x.categories else 0.5])
        words_only = (Labels(middle, np.array([0.5]), (why,), centred=True),)
        return Figure(title, Axis(x.title, x.categories), Axis(y.title), words_only, _UNKNOWN)
    notes = [*notes, interval_note(fit), "" if known.all() else _UNKNOWN]
    return Figure(title, x, y, layers, " ".join(filter(None, notes)), fit=fit)
