"""A least-squares fit under review, with what several checks need from it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from linreg_gui.arrays import Floats, Ints
from linreg_gui.data.dataset import Kind
from linreg_gui.model.formula.expression import Expr, label
from linreg_gui.model.spec import CovarianceType, ModelSpec
from linreg_gui.model.terms.variables import base_of
from linreg_gui.scratch import arrays as scratch
from linreg_gui.stats.diagnostics.influence import standardised_residuals
from linreg_gui.stats.estimators.table import ESTIMATORS
from linreg_gui.stats.memo import Memoised
from linreg_gui.stats.problem import Problem
from linreg_gui.stats.result import Fit

_SOME = 4096


@dataclass(frozen=True, eq=False)
class Variable:
    """A number that the residuals are held against: a predictor, or the fitted values."""

    expr: Expr | None  # None for the fitted values
    values: Floats
    rows: Ints | None  # where `values` is a whole column of which only these rows are in use
    degree: int  # the highest power of it in the model
    sample: Floats  # of a few thousand values at most, sorted
    is_date: bool = False

    @property
    def name(self) -> str:
        return "the fitted values" if self.expr is None else label(self.expr)

    def at(self, positions: slice | Ints = slice(None)) -> Floats:
        return self.values[positions if self.rows is None else self.rows[positions]]

    def quantile(self, share: float) -> float:
        return float(self.sample[round(share * (len(self.sample) - 1))])

    @cached_property
    def ends(self) -> tuple[float, float]:
        values = self.at()
        return float(values.min()), float(values.max())

    @cached_property
    def distinct(self) -> int:
        """How many values the sample has."""
        return 1 + int(np.count_nonzero(self.sample[1:] != self.sample[:-1]))


@dataclass(frozen=True, eq=False)
class Case(Memoised):
    """A least-squares fit, with the residuals and variables that the checks share."""

    fit: Fit

    @property
    def problem(self) -> Problem:
        return self.fit.problem

    @property
    def spec(self) -> ModelSpec:
        return self.fit.spec

    @property
    def has_standard_errors(self) -> bool:
        """Whether the user's method gives standard errors, for a choice of them to matter."""
        return bool(ESTIMATORS[self.spec.method].covariances)

    @property
    def errors(self) -> CovarianceType:
        return self.spec.errors if self.has_standard_errors else CovarianceType.CLASSICAL

    @cached_property
    def z(self) -> Floats:
        """Standardised residuals. NaN for a row of leverage 1, which has none."""
        return scratch.by_blocks(partial(standardised_residuals, self.fit), self.fit.n)

    @cached_property
    def some(self) -> Ints:
        """A seeded few thousand positions, for quantiles and scales."""
        if self.fit.n <= _SOME:
            return np.arange(self.fit.n)
        return np.sort(np.random.default_rng(0).choice(self.fit.n, _SOME, replace=False))

    @cached_property
    def fitted(self) -> Variable:
        values = self.fit.fitted
        return Variable(None, values, None, 1, np.sort(values[self.some]))

    @cached_property
    def numbers(self) -> tuple[Variable, ...]:
        """The numeric predictors. x, x^2 and poly(x, 3) are all the one variable x."""
        degrees: dict[Expr, int] = {}
        for variable in self.spec.formula.variables:
            if self.problem.design.levels_of(variable) is None:
                base, degree = base_of(variable)
                degrees[base] = max(degree, degrees.get(base, 0))
        return tuple(self._variable(base, degree) for base, degree in degrees.items())

    @cached_property
    def categories(self) -> Mapping[Expr, tuple[str, ...]]:
        design = self.problem.design
        found = ((expr, design.levels_of(expr)) for expr in self.spec.formula.variables)
        return {variable: levels for variable, levels in found if levels is not None}

    @cached_property
    def batches(self) -> Ints | None:
        """Sets of rows that are nearly independent of each other: groups, or runs of a sequence."""
        problem = self.problem
        if problem.groups is not None or not self.spec.is_sequence:
            return problem.groups
        batches = scratch.empty(problem.n, np.int32)
        order = slice(None) if problem.sequence is None else problem.sequence
        batches[order] = scratch.arange(problem.n) // max(int(np.sqrt(problem.n) / 2), 1)
        return batches

    @property
    def predictors(self) -> tuple[Expr, ...]:
        return (*(x.expr for x in self.numbers if x.expr is not None), *self.categories)

    def codes(self, category: Expr) -> Ints:
        return self.problem.used(self.problem.design.codes(category, self.problem.evaluator))

    def _variable(self, expr: Expr, degree: int) -> Variable:
        column, sample = self.problem.evaluator.column(expr), self.problem.sample
        rows = None if sample.is_whole else sample.rows
        some = np.sort(column.values[self.some if rows is None else rows[self.some]])
        return Variable(expr, column.values, rows, degree, some, column.kind is Kind.DATE)
