"""The plots that show a multiple regression, as a list to choose from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import TypeVar

import numpy as np

from linreg_gui.arrays import Floats, Ints
from linreg_gui.model.formula.expression import Expr, label
from linreg_gui.present import format as show
from linreg_gui.present.effects.figures import effect_figure, interaction_figure
from linreg_gui.present.effects.notes import interval_note, whisker_note
from linreg_gui.present.effects.tables import means_table
from linreg_gui.present.figure import Axis, Band, Figure, Layer, Line, Points, Rule, Tone, segments
from linreg_gui.present.table import Table
from linreg_gui.stats.diagnostics.added_variable import added_variable
from linreg_gui.stats.estimators.ols import MAX_TO_FACTOR
from linreg_gui.stats.inference.coefficients import coefficients
from linreg_gui.stats.inference.distributions import t_criticals
from linreg_gui.stats.inference.lines import curve_columns
from linreg_gui.stats.inference.standardised import standardised, standardised_errors
from linreg_gui.stats.questions.predictors import estimated_terms, focus_of
from linreg_gui.stats.result import Fit

EFFECT, INTERACTION = "Effect", "Interaction"
ADDED_VARIABLE, COEFFICIENTS = "Added variable", "Coefficients"
UNSCALED = "In the data's units"
MAX_CHOICES = 40  # in a group
MAX_COEFFICIENTS = 12  # as many as can be named in a report's picture
MAX_MEANS_TABLES = 8

_Item = TypeVar("_Item")


@dataclass(frozen=True, eq=False)
class FigureChoice:
    group: str
    title: str
    build: Callable[[], Figure]  # may be slow
    cut: str = ""  # says so, if the group lists only some of what the model has


def effect_choices(
    fit: Fit, most: int = MAX_CHOICES, dots: int = MAX_COEFFICIENTS
) -> list[FigureChoice]:
    """List the plots by group, in the formula's order. `dots` limits the coefficient plots."""
    if not estimated_terms(fit.model):
        return []
    strengths = column_strengths(fit)
    singles, pairs = _foci(fit, strengths)
    foci, cut = _strongest(singles, most, "predictors")
    choices = [FigureChoice(EFFECT, label(x), partial(effect_figure, fit, x), cut) for x in foci]
    crossed, cut = _strongest(pairs, most, "interactions")
    choices += [
        FigureChoice(
            INTERACTION, f"{label(a)} by {label(b)}", partial(interaction_figure, fit, a, b), cut
        )
        for a, b in crossed
    ]
    plot = partial(_coefficient_figure, fit, strengths, dots)
    choices += _added_variable_choices(fit, strengths, most)
    if len(_slope_columns(fit)):
        choices.append(FigureChoice(COEFFICIENTS, UNSCALED, partial(plot, scaled=False)))
        choices.append(FigureChoice(COEFFICIENTS, "Standardised", partial(plot, scaled=True)))
    return choices


def means_tables(fit: Fit) -> list[Table]:
    """Tabulate the adjusted means of each category."""
    levels_of = fit.model.design.levels_of
    categories = [v for v in fit.spec.formula.variables if len(levels_of(v) or ()) > 1]
    return [means_table(fit, category) for category in categories[:MAX_MEANS_TABLES]]


def _slope_columns(fit: Fit) -> Ints:
    """List the columns whose estimates can be read one by one, which a smooth curve's cannot."""
    columns = coefficients(fit.model).columns
    is_curve = curve_columns(fit.model.design)[columns]
    return columns[(columns >= fit.spec.formula.intercept) & ~is_curve]


def column_strengths(fit: Fit) -> Floats:
    """Size each design column, to choose among too many: by |t|, if there is one."""
    model, matrix = fit.model, fit.problem.matrix
    if model.covariance is not None and not model.covariance.withheld.any():
        errors = model.covariance.std_errors
        return np.abs(model.estimates) / np.where(errors > 0, errors, np.inf)
    some = np.random.default_rng(0).choice(fit.n, min(fit.n, 128), replace=False)
    spreads = matrix.take(some).block(slice(0, len(some))).std(axis=1)
    # A level too rare to be among those rows is about as spread as if it were in one.
    return np.asarray(np.abs(model.estimates) * np.where(spreads > 0, spreads, len(some) ** -0.5))


def _strongest(strengths: dict[_Item, float], most: int, noun: str) -> tuple[list[_Item], str]:
    chosen = set(sorted(strengths, key=lambda item: -strengths[item])[:most])
    cut = f"Only the {most} strongest of {len(strengths):,} {noun} are shown."
    return [item for item in strengths if item in chosen], cut if len(strengths) > most else ""


def _foci(fit: Fit, strengths: Floats) -> tuple[dict[Expr, float], dict[tuple[Expr, Expr], float]]:
    """Find what can be plotted alone and in pairs, with the strength of its strongest column."""
    design, sizes = fit.model.design, strengths.tolist()
    singles: dict[Expr, float] = {}
    pairs: dict[tuple[Expr, Expr], float] = {}

    def across_first(focus: Expr) -> tuple[bool, int]:
        levels = design.levels_of(focus)
        return levels is not None, -len(levels or ())

    for term in estimated_terms(fit.model):
        strength = max(sizes[term.columns.start : term.columns.stop])
        foci = dict.fromkeys(focus_of(design, variable) for variable in term.term)
        for focus in foci:
            singles[focus] = max(singles.get(focus, 0), strength)
        for pair in combinations(sorted(foci, key=across_first), 2):
            pairs[pair] = max(pairs.get(pair, 0), strength)
    return singles, pairs


def _strongest_columns(
    columns: Sequence[int] | Ints, strengths: Floats, most: int
) -> tuple[list[int], str]:
    return _strongest({int(k): float(strengths[k]) for k in columns}, most, "coefficients")


def _added_variable_choices(fit: Fit, strengths: Floats, most: int) -> list[FigureChoice]:
    """List the added-variable plots. With more columns than rows there are none."""
    columns, design = _slope_columns(fit), fit.model.design
    can_factor = fit.is_least_squares or design.width <= min(fit.n - 1, MAX_TO_FACTOR)
    if design.width - len(fit.model.dropped) - design.formula.intercept < 2 or not can_factor:
        return []
    chosen, cut = _strongest_columns(columns, strengths, most)
    return [
        FigureChoice(ADDED_VARIABLE, design.names[k], partial(_added_variable_figure, fit, k), cut)
        for k in chosen
    ]


def _added_variable_figure(fit: Fit, column: int) -> Figure:
    name, response = fit.model.design.names[column], label(fit.spec.formula.response)
    found = coefficients(fit.model)
    at = int(np.searchsorted(found.columns, column))
    x, y = added_variable(fit, column) or (np.zeros(fit.n), fit.residuals)
    ends = np.array([x.min(), 0, x.max()])
    layers: list[Layer] = [Rule(), Points(x, y, fit.problem.sample.rows)]
    if np.isfinite(found.low[at]):
        low, high = np.sort(np.outer([found.low[at], found.high[at]], ends), axis=0)
        layers.append(Band(ends, low, high))
    return Figure(
        f"What {name} adds",
        Axis(f"{name}, given the other terms"),
        Axis(f"{response}, given the other terms"),
        (*layers, Line(ends, found.estimate[at] * ends)),
        f"The slope is the coefficient of {name}, {show.brief(found.estimate[at], 4)}. "
        f"Points far to the left or right have the most say in it. {interval_note(fit)}",
    )


def _coefficient_figure(fit: Fit, strengths: Floats, dots: int, *, scaled: bool) -> Figure:
    found, response = coefficients(fit.model), label(fit.spec.formula.response)
    columns, cut = _strongest_columns(_slope_columns(fit), strengths, dots)
    at = np.searchsorted(found.columns, columns[::-1])  # the first stands at the top
    estimate, low, high = found.estimate[at], found.low[at], found.high[at]
    if scaled:
        estimate = standardised(fit)[columns[::-1]]
    if scaled and fit.model.covariance is not None:
        errors = standardised_errors(fit)[columns[::-1]]
        half_width = t_criticals(fit.spec.level, found.df[at]) * errors
        low, high = estimate - half_width, estimate + half_width
    y = np.arange(len(at), dtype=float)
    layers = (
        Rule(slope=np.inf),
        Line(*segments(low, y, high, y), width=2.5),
        Points(estimate, y, colour=Tone.MODEL, size=1.2),
    )
    units = f"SDs of {response} for one SD more" if scaled else f"{response} for one unit more"
    notes = [
        "On one scale, so that sizes can be compared."
        if scaled
        else "Each is in its own units, so their sizes cannot be compared.",
        whisker_note(fit),
        cut,
    ]
    return Figure(
        "Standardised coefficients" if scaled else "Coefficients",
        Axis(f"Change in {units}"),
        Axis("Term", tuple(found.names[k] for k in at)),
        layers,
        " ".join(filter(None, notes)),
    )
