"""From a question to its matrix L and its answers."""

import math
from dataclasses import dataclass
from itertools import product

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.errors import LinregError
from linreg_gui.model.formula.expression import Expr
from linreg_gui.model.formula.statements import parse_statements
from linreg_gui.stats.questions.adjust import adjusted
from linreg_gui.stats.questions.answers import (
    Answers,
    JointTest,
    answer,
    centred_rows,
    joint_test,
    summarise,
)
from linreg_gui.stats.questions.crossings import crossings, grid_over
from linreg_gui.stats.questions.predictors import (
    Settings,
    extent,
    find_focus,
    is_category,
    name_of,
    read_values,
    usual_values,
    value_text,
)
from linreg_gui.stats.questions.question import At, Hypothesis, Means, Pairs, Regions, Slope
from linreg_gui.stats.questions.rows import mean_rows, slope_rows
from linreg_gui.stats.result import Fit

MAX_ANSWERS = 20_000
_MAX_CELLS = 30_000_000  # of L


@dataclass(frozen=True, eq=False)
class Reply:
    """Answers in sets of equal size: one set for each setting of the predictors in `at`."""

    subjects: tuple[str, ...]  # of one set's answers: levels, pairs, a slope or statements
    answers: Answers
    at: Settings
    places: tuple[str, ...] = ("",)  # each setting in words: “sex = F, age = 30”
    joint: JointTest | None = None

    @property
    def labels(self) -> list[str]:
        return [f"{s} at {place}" if place else s for place in self.places for s in self.subjects]


@dataclass(frozen=True, eq=False)
class SlopeCurve:
    """One predictor's slope along the range of another."""

    grid: Floats
    slopes: Answers
    bounds: Floats  # ascending; there an end of the interval is 0


def settings_at(fit: Fit, at: tuple[At, ...]) -> tuple[Settings, tuple[str, ...]]:
    """Cross the values of some predictors, the first slowest, and put each setting in words."""
    design, chosen = fit.model.design, {}
    for item in at:
        if (focus := find_focus(design, item.predictor)) in chosen:
            raise LinregError(f"{name_of(focus)} is given twice. List its values once: x=10,20.")
        typed = item.values
        chosen[focus] = read_values(design, focus, typed) if typed else usual_values(fit, focus)
    _require_few(fit, math.prod(map(len, chosen.values())))
    grids = np.meshgrid(*chosen.values(), indexing="ij")
    words = (
        [f"{name_of(focus)} = {value_text(design, focus, value)}" for value in values]
        for focus, values in chosen.items()
    )
    settings = {focus: grid.ravel() for focus, grid in zip(chosen, grids, strict=True)}
    return settings, tuple(map(", ".join, product(*words)))


def means_at(fit: Fit, settings: Settings) -> Answers:
    """Estimate the mean prediction at each setting, with the other predictors as they are."""
    return answer(fit, mean_rows(fit, settings))


def means(fit: Fit, question: Means) -> Reply:
    """Estimate the adjusted mean of each level."""
    at, places = settings_at(fit, question.at)
    levels, rows = _level_rows(fit, question.predictor, at, len(places))
    return Reply(levels, answer(fit, rows), at, places)


def pairs(fit: Fit, question: Pairs) -> Reply:
    """Estimate each later level's mean less each earlier one's. Each setting is a family."""
    at, places = settings_at(fit, question.at)
    levels, rows = _level_rows(fit, question.predictor, at, len(places))
    if len(levels) < 2:
        raise LinregError(
            f"{question.predictor} has one level in the rows used, so it has no pair."
        )
    _require_few(fit, len(places) * len(levels) * (len(levels) - 1) / 2)
    earlier, later = np.triu_indices(len(levels), 1)
    sets = rows.reshape(len(places), len(levels), -1)
    found = answer(fit, (sets[:, later] - sets[:, earlier]).reshape(-1, rows.shape[1]))
    names = tuple(f"{levels[b]} − {levels[a]}" for a, b in zip(earlier, later, strict=True))
    return Reply(names, adjusted(found, question.adjust, len(levels), fit.spec.level), at, places)


def slope(fit: Fit, question: Slope) -> Reply:
    """Estimate the mean slope of the prediction along a number."""
    focus, (at, places) = number_focus(fit, question.predictor), settings_at(fit, question.at)
    return Reply(
        (f"Slope of {name_of(focus)}",), answer(fit, slope_rows(fit, focus, at)), at, places
    )


def regions(fit: Fit, question: Regions) -> SlopeCurve:
    """Follow a slope along another number. For a category of two levels it is their difference."""
    design, along = fit.model.design, number_focus(fit, question.along)
    focus = find_focus(design, question.predictor)
    if len(design.levels_of(focus) or ()) != 2:
        focus = number_focus(fit, question.predictor)

    def slopes(values: Floats) -> Answers:
        if not is_category(design, focus):
            return answer(fit, slope_rows(fit, focus, {along: values}))
        first, second = (
            mean_rows(fit, {along: values, focus: np.full(len(values), place)}) for place in (0, 1)
        )
        return answer(fit, second - first)

    grid = grid_over(*extent(fit, along))
    ends = crossings(lambda x: slopes(x).low, grid), crossings(lambda x: slopes(x).high, grid)
    bounds = np.sort(np.concatenate(ends))
    grid = np.union1d(grid, bounds)
    return SlopeCurve(grid, slopes(grid), bounds)


def hypothesis(fit: Fit, question: Hypothesis) -> Reply:
    """Estimate each statement's left side less its right, and test several together."""
    found = parse_statements(question.text, fit.model.design.names)
    if fit.spec.formula.absorbed and found.rows[:, 0].any():
        raise LinregError("The absorbed effects take the intercept's place, so it has no test.")
    rows = centred_rows(fit, found.rows)
    absent = found.rows[:, [dropped.column for dropped in fit.model.dropped]].any(axis=1)
    estimates = np.where(absent, np.nan, found.rows @ fit.model.estimates + found.offsets)
    answers, joint = summarise(fit, rows, estimates, np.zeros(len(rows), bool)), None
    if len(rows) > 1:
        joint = joint_test(fit, rows, found.offsets)
        if absent.any():
            joint = JointTest(np.nan, joint.df, joint.df_residual, np.nan)
    return Reply(found.texts, answers, {}, joint=joint)


def _level_rows(fit: Fit, name: str, at: Settings, sets: int) -> tuple[tuple[str, ...], Floats]:
    focus = find_focus(fit.model.design, name, category=True)
    if (levels := fit.model.design.levels_of(focus)) is None:
        raise LinregError(
            f"{name} is a number in this model, so it has a slope and no levels. To compare its "
            f"values, enter it as a category: factor({name})."
        )
    if any(name_of(other) == name_of(focus) for other in at):
        raise LinregError(f"The levels of {name} cannot be compared while it is held at one.")
    _require_few(fit, sets * len(levels))
    settings = {other: values.repeat(len(levels)) for other, values in at.items()}
    return levels, mean_rows(fit, settings | {focus: np.tile(np.arange(len(levels)), sets)})


def number_focus(fit: Fit, name: str) -> Expr:
    focus = find_focus(fit.model.design, name)
    if is_category(fit.model.design, focus):
        raise LinregError(
            f"{name} is a category in this model, and a number is needed here. A category has "
            "means and differences between its levels."
        )
    return focus


def _require_few(fit: Fit, count: float) -> None:
    most = min(MAX_ANSWERS, _MAX_CELLS // fit.model.design.width)
    if count > most:
        raise LinregError(
            f"This question has {count:,.0f} answers, and the limit for this model is {most:,}. "
            "Merge some levels, or ask at fewer values."
        )
