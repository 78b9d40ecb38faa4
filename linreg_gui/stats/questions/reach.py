"""Solving for x: where the fit, or its one-sided confidence bound, reaches a value."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats
from linreg_gui.errors import LinregError
from linreg_gui.model.formula.expression import Expr
from linreg_gui.stats.inference.distributions import t_criticals
from linreg_gui.stats.prediction.response_scale import on_fitted_scale, reverses_order
from linreg_gui.stats.questions.answers import Answers
from linreg_gui.stats.questions.ask import means_at, number_focus, settings_at
from linreg_gui.stats.questions.crossings import crossings, grid_over
from linreg_gui.stats.questions.predictors import Settings, extent, foci, is_category, name_of
from linreg_gui.stats.questions.question import Bound, Reach
from linreg_gui.stats.result import Fit
from linreg_gui.words import few

REACH = 10  # the search goes this many times the data's range beyond them
MAX_GROUPS = 200


@dataclass(frozen=True, eq=False)
class Crossings:
    """An entry for each setting in `at`. NaN stands for a crossing that there is not."""

    along: Expr
    target: float  # on the fitted scale
    side: int  # there: -1 for the lower bound, 1 for the upper and 0 for the fit itself
    at: Settings
    places: tuple[str, ...]
    first: Floats  # going up from the least x of the rows
    below: Floats  # the nearest under that x; only of the fit, and only if no setting has a first
    low: Floats  # of the fit's crossing: where the confidence band around it leaves the target
    high: Floats
    start: Floats  # the curve's height at the least x

    @property
    def x(self) -> Floats:
        return np.where(np.isnan(self.first), self.below, self.first)


def reach(fit: Fit, question: Reach) -> Crossings:
    at, places = settings_at(fit, question.at)
    along, target, side = _along(fit, question, at), question.value, _SIDES[question.bound]
    if not np.isfinite(target):
        raise LinregError("The value to reach must be a number.")
    if len(places) > MAX_GROUPS:
        raise LinregError(f"That is {len(places):,} groups, and the limit is {MAX_GROUPS}.")
    if side and fit.model.covariance is None:
        raise LinregError("A bound needs standard errors, and this fit has none. Use the line.")
    if side and fit.spec.level <= 0.5:
        raise LinregError("A one-sided bound needs a confidence level above 50%.")
    if question.own_units:
        target = on_fitted_scale(fit.model, target)
        side = -side if reverses_order(fit.model) else side
    least, most = extent(fit, along)
    beyond = (most - least) * np.geomspace(1e-3, REACH, 150)
    upwards, downwards = np.append(grid_over(least, most), most + beyond), least - beyond[::-1]
    if least > 0:  # a logarithm has its crossings just above 0
        downwards = np.union1d(downwards, np.geomspace(1e-9 * least, least, 60)[:-1])
    downwards = np.append(downwards, least)

    def miss(group: int, x: Floats) -> Floats:
        progress.check()
        return bound_of(fit, curve_at(fit, along, at, group, x), side) - target

    def root(group: int, grid: Floats, which: int) -> float:
        if abs(miss(group, np.array([least]))[0]) <= 1e-12 * abs(target):
            return least
        roots = _true_roots(partial(miss, group), grid)
        return float(roots[which]) if len(roots) else np.nan

    groups, (below, low, high) = range(len(places)), np.full((3, len(places)), np.nan)
    first = np.array([root(group, upwards, 0) for group in groups])
    if not side and np.isnan(first).all():
        below = np.array([root(group, downwards, -1) for group in groups])
    for group, x in enumerate(np.fmin(first, below)):
        if not side and np.isfinite(x):
            curve = partial(curve_at, fit, along, at, group)
            low[group], high[group] = _interval(curve, target, x, np.union1d(downwards, upwards))
    start = np.array([miss(group, np.array([least]))[0] + target for group in groups])
    return Crossings(along, target, side, at, places, first, below, low, high, start)


def curve_at(fit: Fit, along: Expr, at: Settings, group: int, x: Floats) -> Answers:
    """Estimate the mean along x at one of the settings."""
    held = {focus: np.full(len(x), values[group]) for focus, values in at.items()}
    return means_at(fit, held | {along: x})


def bound_of(fit: Fit, found: Answers, side: int) -> Floats:
    """Give the one-sided bound on a side, at the fit's level, or for side 0 the estimates."""
    if not side:
        return found.estimate
    return found.estimate + side * t_criticals(2 * fit.spec.level - 1, found.df) * found.std_error


def solvable(fit: Fit) -> list[Expr]:
    """List the numbers that can be solved for."""
    return [x for x in foci(fit.model.design) if not is_category(fit.model.design, x)]


_SIDES = {None: 0, Bound.LOWER: -1, Bound.UPPER: 1}


def _along(fit: Fit, question: Reach, at: Settings) -> Expr:
    free = [focus for focus in solvable(fit) if focus not in at]
    if question.predictor:
        free = [number_focus(fit, question.predictor)]
    if not free or free[0] in at:
        raise LinregError("Solving for x needs a predictor that is a number and is not held.")
    if len(free) > 1:
        names = few([name_of(focus) for focus in free], 8)
        raise LinregError(f"Say which number to solve for, with --along or along=: {names}.")
    return free[0]


def _true_roots(curve: Callable[[Floats], Floats], grid: Floats) -> Floats:
    """Find the crossings, less the poles, at which 1/x changes sign without passing 0."""
    if not len(roots := crossings(curve, grid)):
        return roots
    after = np.searchsorted(grid, roots).clip(1, len(grid) - 1)
    sizes = np.abs(curve(np.concatenate([roots, grid[after - 1], grid[after]]))).reshape(3, -1)
    return np.asarray(roots[sizes[0] <= sizes[1:].max(axis=0)])


def _interval(
    curve: Callable[[Floats], Answers], target: float, x: float, grid: Floats
) -> tuple[float, float]:
    """Invert the confidence band about a crossing (Fieller). An end it lacks is infinite."""

    def outside(values: Floats) -> Floats:
        found = curve(values)
        return np.maximum(found.low - target, target - found.high)

    if not outside(np.array([x]))[0] < 0:
        return np.nan, np.nan
    ends = crossings(outside, np.union1d(grid, [x]))
    return ends[ends < x].max(initial=-np.inf), ends[ends >= x].min(initial=np.inf)
