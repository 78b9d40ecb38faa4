"""Estimates in standard deviations, as if each variable were standardised before forming terms.

So x is read at the mean of the variables that it is multiplied by, and x² is the square of
standardised x. A category's indicators count as variables.
"""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats
from linreg_gui.model.design import Part
from linreg_gui.model.formula.expression import Expr
from linreg_gui.model.monomials import Monomial, about, key_of, monomial
from linreg_gui.model.terms.variables import inputs_of
from linreg_gui.stats.problem import Problem
from linreg_gui.stats.result import Fit

_MAX_EXPANSION = 4096  # monomials from one column


class _Rescaling(NamedTuple):
    """A linear map from estimates to standardised ones."""

    scales: Floats  # of each column
    carries: list[tuple[int, int, float]]  # first, a column gains a multiple of a higher one

    def applied(self, values: Floats) -> Floats:
        """Map an array that has a line for each column."""
        moved = values.copy()
        for lower, higher, multiple in self.carries:
            moved[lower] += multiple * values[higher]
        return np.asarray((moved.T * self.scales).T)


def standardised(fit: Fit) -> Floats:
    """Give each design column's change in SDs of the response, for one SD of its variables."""
    return fit.memo(_rescaling).applied(fit.model.estimates)


def standardised_errors(fit: Fit) -> Floats:
    """Give the standard errors of `standardised`, taking the means and SDs as known."""
    rescaling, covariance = fit.memo(_rescaling), fit.model.covariance
    if covariance is None:
        return np.full(fit.model.design.width, np.nan)
    if not rescaling.carries:
        return covariance.std_errors * rescaling.scales
    withheld = rescaling.applied(0 * covariance.std_errors)
    return np.asarray(np.linalg.norm(rescaling.applied(covariance.root), axis=1) + withheld)


def column_scales(fit: Fit) -> Floats:
    """Give each design column's SD over that of the response. The intercept's is NaN."""
    problem = fit.problem
    if fit.is_least_squares and problem.matrix.intercept and problem.absorbed is None:
        spreads, total = np.sum(fit.factor.r[1:] ** 2, axis=0), fit.explained + fit.rss
    else:
        weights = problem.weights_or_ones
        sums, squares = np.zeros((2, problem.matrix.width))
        for span, block in problem.raw_matrix.blocks():
            sums += block @ weights[span]
            squares += block**2 @ weights[span]
        spreads = np.maximum(squares - sums**2 / weights.sum(), 0)
        total = problem.sum_of_squares(problem.y - np.average(problem.y, weights=weights))
    scales: Floats = np.sqrt(spreads / total)
    scales[: int(problem.matrix.intercept)] = np.nan
    return scales


def _rescaling(fit: Fit) -> _Rescaling:
    problem, scales = fit.problem, column_scales(fit)
    dropped = {each.column for each in fit.model.dropped}
    columns = {
        column: monomial(parts)
        for column, parts in enumerate(problem.design.parts)
        if parts and column not in dropped
    }
    if all(powers.total() == 1 for powers in columns.values()):
        return _Rescaling(scales, [])
    places = {key_of(powers): column for column, powers in columns.items()}
    uses = Counter(name for powers in columns.values() for name in _inputs(powers))
    moments, carries = _Moments(problem), []
    response_sd = moments.of_values(problem.y)[1]
    for column, powers in columns.items():
        progress.check()
        if powers.total() == 1 or math.prod(k + 1 for k in powers.values()) > _MAX_EXPANSION:
            continue
        means = {part: moments.of(part)[0] for part in powers}
        lower = [(places.get(key_of(m)), multiple) for m, multiple in about(powers, means) if m]
        if any(place is None for place, _ in lower):
            # With no terms beneath it, a power or a product is a variable in its own right.
            has_levels = any(part.level is not None for part in powers)
            if has_levels or all(uses[name] == 1 for name in _inputs(powers)):
                continue
        carries += [(at, column, by) for at, by in lower if at is not None and at != column]
        scales[column] = math.prod(moments.of(part)[1] for part in powers.elements()) / response_sd
    return _Rescaling(scales, carries)


def _inputs(powers: Monomial) -> set[Expr]:
    return {name for part in powers for name in inputs_of(part.variable)}


class _Moments:
    """The weighted mean and sample SD of each factor of the design, on the rows used."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._known: dict[Part, tuple[float, float]] = {}

    def of(self, part: Part) -> tuple[float, float]:
        problem, variable = self._problem, part.variable
        if part not in self._known and part.level is None:
            self._known[part] = self.of_values(problem.used(problem.evaluator.numbers(variable)))
        elif part not in self._known:
            codes = problem.used(problem.design.codes(variable, problem.evaluator))
            sizes = np.bincount(codes, problem.weights)
            levels = problem.design.levels_of(variable) or ()
            for level, share in zip(levels, (sizes / sizes.sum()).tolist(), strict=True):
                self._known[Part(variable, level)] = share, self._sd(share * (1 - share))
        return self._known[part]

    def of_values(self, values: Floats) -> tuple[float, float]:
        mean = float(np.average(values, weights=self._problem.weights))
        return mean, self._sd(np.average((values - mean) ** 2, weights=self._problem.weights))

    def _sd(self, mean_square: float) -> float:
        return math.sqrt(mean_square * self._problem.cases / (self._problem.cases - 1))
