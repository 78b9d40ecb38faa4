"""Effect plots, adjusted means and interaction plots. A focus is what stands on an axis."""

import numpy as np

from linreg_gui.arrays import Floats, Ints
from linreg_gui.data.dataset import Kind, date_text
from linreg_gui.model.formula.expression import Expr, label
from linreg_gui.model.terms.inverse import is_linear
from linreg_gui.present import format as show
from linreg_gui.present.data.titles import variable_title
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
from linreg_gui.present.fit.phrases import logarithm
from linreg_gui.present.standard_errors import errors_used, withheld_intervals
from linreg_gui.present.table import Field, Table, words
from linreg_gui.stats.prediction.predict import Prediction, in_original_units
from linreg_gui.stats.questions.answers import Answers
from linreg_gui.stats.questions.ask import means_at
from linreg_gui.stats.questions.predictors import Values, observed
from linreg_gui.stats.result import Fit

MAX_LEVELS = 20  # along an axis
MAX_LINES = 6
MAX_TABLED = 500
_STEPS = 150
_PARTIAL = "Points are partial residuals: the fit plus each row's residual."
_UNKNOWN = "What rests on a combination that no row has is left out."


def effect_figure(fit: Fit, focus: Expr) -> Figure:
    if fit.model.design.levels_of(focus) is not None:
        return _means_figure(fit, focus)
    x = observed(fit, focus).astype(float)
    grid = _grid(x)
    found = means_at(fit, {focus: grid})
    points = Points(x, _along(x, grid, found) + fit.residuals, fit.problem.sample.rows)
    layers = (points, *_curve(grid, found, Tone.MODEL))
    notes = [f"The line is the fit{_averaged(fit, 1)}.", _PARTIAL]
    return _figure(fit, f"Effect of {label(focus)}", _axis(fit, focus), layers, notes, [found])


def interaction_figure(fit: Fit, across: Expr, by: Expr) -> Figure:
    """Plot one predictor's effect at values of another. If `across` is a category, so is `by`."""
    values, names, groups, cut = _slices(fit, by)
    by_level = fit.model.design.levels_of(across) is not None
    draw = _profiles if by_level else _slopes
    axis, layers, effects, note = draw(fit, across, by, values, names, groups)
    notes = [
        f"Each line is the fit at one value of {label(by)}{_averaged(fit, 2)}.",
        f"Where the lines are not parallel, the effect of {label(across)} depends on it.",
        note,
        cut,
    ]
    return _figure(fit, f"{label(across)} by {label(by)}", axis, layers, notes, effects)


def means_table(fit: Fit, focus: Expr) -> Table:
    places, names, cut = _commonest(fit, focus, MAX_TABLED)
    found, response = means_at(fit, {focus: places}), fit.spec.formula.response
    level, has_standard_errors = show.level(fit.spec.level), fit.model.covariance is not None
    fields = [
        words(label(focus), names),
        Field("Rows", np.bincount(observed(fit, focus))[places].astype(float), show.count),
        Field(
            "Adjusted mean", found.estimate, tip="The mean prediction if every row had this level."
        ),
    ]
    if has_standard_errors:
        fields += [
            Field("Std. error", found.std_error),
            Field(f"{level} from", found.low),
            Field("to", found.high),
        ]
    ends = (found.low, found.high)
    if (
        original := in_original_units(fit.model, Prediction(found.estimate, *ends, *ends))
    ) is not None:
        tip = "The adjusted mean, turned back into the response's own units."
        fields.append(Field("Mean" if is_linear(response) else "Median", original.fit, tip=tip))
    notes = [
        f"Of {label(response)}{_averaged(fit, 1)}.",
        f"{errors_used(fit)}." if has_standard_errors else "",
        withheld_intervals(fit.model),
        cut,
    ]
    notes.append(_UNKNOWN * bool(np.isnan(found.estimate).any()))
    return Table(f"Adjusted means by {label(focus)}", tuple(fields), " ".join(filter(None, notes)))


def interval_note(fit: Fit) -> str:
    if fit.model.covariance is None:
        return "This fit has no intervals."
    said = f"Intervals: {show.level(fit.spec.level)} confidence. {errors_used(fit)}."
    return f"{said} {withheld_intervals(fit.model)}".rstrip()


def _means_figure(fit: Fit, focus: Expr) -> Figure:
    places, names, cut = _commonest(fit, focus, MAX_LEVELS)
    found, at = means_at(fit, {focus: places}), _places_among(fit, focus, places)
    shown = np.flatnonzero(at >= 0)
    x = at[shown] + np.random.default_rng(0).uniform(-0.25, 0.25, len(shown))
    y = found.estimate[at[shown]] + fit.residuals[shown]
    layers = (
        Points(x, y, fit.problem.sample.rows[shown], colour=Tone.GUIDE, size=0.8),
        *_whiskers(np.arange(len(places), dtype=float), found, Tone.MODEL, 0.1),
    )
    notes = [f"Each large dot is the mean for a level{_averaged(fit, 1)}.", _PARTIAL, cut]
    axis = Axis(_title(fit, focus), tuple(map(show.shortened, names)))
    return _figure(fit, f"Adjusted means by {label(focus)}", axis, layers, notes, [found])


def _slopes(
    fit: Fit, across: Expr, by: Expr, values: Values, names: list[str], groups: Ints
) -> tuple[Axis, tuple[Layer, ...], list[Answers], str]:
    """Plot a line for each value of `by`, across the range of its own rows."""
    x, y = observed(fit, across).astype(float), np.full(fit.n, np.nan)
    curves: list[Layer] = []
    effects = []
    for group, name in enumerate(names):
        members = np.flatnonzero(groups == group)
        grid = _grid(x[members])
        effects.append(means_at(fit, {across: grid, by: np.full(len(grid), values[group])}))
        y[members] = _along(x[members], grid, effects[-1]) + fit.residuals[members]
        curves += _curve(grid, effects[-1], group, name)
    shown = np.flatnonzero(groups >= 0)
    points = Points(x[shown], y[shown], fit.problem.sample.rows[shown], groups[shown], size=0.8)
    note = f"Each point is a row's residual, added to the line nearest its {label(by)}."
    if fit.model.design.levels_of(by) is not None:
        note = _PARTIAL
    return _axis(fit, across), (points, *curves), effects, note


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
    return Axis(_title(fit, across), tuple(map(show.shortened, ticks))), tuple(layers), effects, cut


def _slices(fit: Fit, by: Expr) -> tuple[Values, list[str], Ints, str]:
    """Choose the lines: their values, their names, each row's line, and what was cut."""
    if fit.model.design.levels_of(by) is not None:
        places, levels, cut = _commonest(fit, by, MAX_LINES)
        names = [f"{label(by)} = {level}" for level in levels]
        return places, names, _places_among(fit, by, places), cut
    z = observed(fit, by).astype(float)
    values = np.unique(np.quantile(z, [0.1, 0.5, 0.9], method="nearest"))
    if len(values) == 1:
        values = np.unique([z.min(), z.max()])
    text = date_text if _axis(fit, by).dates else lambda value: show.brief(value, 4)
    nearest = np.searchsorted((values[1:] + values[:-1]) / 2, z)
    return values, [f"{label(by)} = {text(value)}" for value in values], nearest, ""


def _commonest(fit: Fit, focus: Expr, most: int) -> tuple[Ints, tuple[str, ...], str]:
    """Choose levels to show: their places, their names, and a sentence if some are left out."""
    levels = fit.model.design.levels_of(focus) or ()
    places = np.sort(np.argsort(-np.bincount(observed(fit, focus)), kind="stable")[:most])
    cut = f"Only the {most} commonest of the {len(levels):,} levels of {label(focus)} are shown."
    return places, tuple(levels[place] for place in places), cut * (len(levels) > most)


def _places_among(fit: Fit, focus: Expr, places: Ints) -> Ints:
    """Find each row's level in `places`, or -1."""
    table = np.full(len(fit.model.design.levels_of(focus) or ()), -1)
    table[places] = np.arange(len(places))
    return np.asarray(table[observed(fit, focus)])


def _grid(x: Floats) -> Floats:
    """Make a grid of even steps, with some rows' own values for where the rows crowd."""
    return np.union1d(np.linspace(x.min(), x.max(), _STEPS), x[:: -(-len(x) // _STEPS)])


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


def _axis(fit: Fit, focus: Expr) -> Axis:
    return Axis(_title(fit, focus), dates=fit.model.design.kinds.get(label(focus)) is Kind.DATE)


def _averaged(fit: Fit, shown: int) -> str:
    more = len(fit.model.design.kinds) > shown
    return ", averaged over the other predictors" if more else ""


def _figure(
    fit: Fit, title: str, x: Axis, layers: tuple[Layer, ...], notes: list[str], found: list[Answers]
) -> Figure:
    response = fit.spec.formula.response
    y = Axis(_title(fit, response), dates=fit.problem.evaluator.column(response).kind is Kind.DATE)
    if (log := logarithm(response)) is not None:
        y = Axis(_title(fit, log[0]), log=True, base=float(np.exp(log[1])))
        notes = [*notes, "In these units, a mean of logarithms is a typical (median) value."]
    known = np.isfinite(np.concatenate([line.estimate for line in found]))
    if not known.any():
        why = "These rows cannot tell this effect from that of another term."
        middle = np.array([(len(x.categories) - 1) / 2 if x.categories else 0.5])
        words_only = (Labels(middle, np.array([0.5]), (why,), centred=True),)
        return Figure(title, Axis(x.title, x.categories), Axis(y.title), words_only, _UNKNOWN)
    notes = [*notes, interval_note(fit), _UNKNOWN * (not known.all())]
    return Figure(title, x, y, layers, " ".join(filter(None, notes)))
