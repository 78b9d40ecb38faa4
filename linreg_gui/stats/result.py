"""What fitting gives: a Model, which has no rows, and the Fit that ties it to them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.data.dataset import Dataset
from linreg_gui.model.design import Design
from linreg_gui.model.spec import ModelSpec
from linreg_gui.solvers.factor import Factor
from linreg_gui.stats.problem import Problem

_FOR_EACH_ROW = ("fitted", "residuals", "weighted_residuals", "leverage")


@dataclass(frozen=True, eq=False)
class Covariance:
    """The covariance of the centred coefficients is root root'. Intervals use t with `df`."""

    root: Floats
    std_errors: Floats  # of the estimates in the data's units
    df: int


@dataclass(frozen=True, eq=False)
class Dropped:
    """A design column with no estimate."""

    column: int
    follows_from: tuple[int, ...]  # none, if it never varies


@dataclass(frozen=True, eq=False)
class Model:
    spec: ModelSpec
    design: Design
    estimates: Floats  # in the data's units; 0 in a dropped column
    centred: Floats  # of the columns less `shift`, which predict without cancellation
    shift: Floats
    sigma: float  # the typical error at weight 1; NaN with no residual degrees of freedom
    covariance: Covariance | None  # None for a fit that has no right to intervals
    dropped: tuple[Dropped, ...] = ()
    perfect: bool = False  # the residuals are no more than rounding


@dataclass(frozen=True, eq=False)
class Fit:
    problem: Problem
    model: Model
    rss: float
    explained: float  # with rss, it makes up the total sum of squares
    rank: int
    factor: Factor | None = None  # only where the estimates are those of least squares
    remarks: tuple[str, ...] = ()  # what the method has to tell the user
    details: object = None  # the method's own record, such as a descent's trace

    @property
    def spec(self) -> ModelSpec:
        return self.model.spec

    @property
    def n(self) -> int:
        return self.problem.n

    @property
    def df_residual(self) -> int:
        return self.n - self.rank

    @property
    def testable(self) -> bool:
        """Whether it is a least-squares fit with residuals that mean something."""
        return self.factor is not None and self.df_residual > 0 and not self.model.perfect

    def replace(self, **changes: Any) -> Fit:
        """A copy with the same estimates, which keeps what has been computed for the rows."""
        copy = replace(self, **changes)
        vars(copy).update(vars(self) | vars(copy))
        return copy

    def over(self, dataset: Dataset) -> Fit:
        """The same fit, for a dataset that differs only in columns that it does not use."""
        problem = self.problem
        if dataset is problem.dataset:
            return self
        evaluator = replace(problem.evaluator, dataset=dataset)
        return self.replace(problem=replace(problem, dataset=dataset, evaluator=evaluator))

    @property
    def row_results_held(self) -> list[str]:
        return [name for name in _FOR_EACH_ROW if name in vars(self)]

    def forget_rows(self) -> None:
        """Free what has been computed for the rows. It is computed again if it is wanted."""
        for name in _FOR_EACH_ROW:
            vars(self).pop(name, None)

    @cached_property
    def fitted(self) -> Floats:
        return self.problem.matrix.times(self.model.centred)

    @cached_property
    def residuals(self) -> Floats:
        return self.problem.y - self.fitted

    @cached_property
    def weighted_residuals(self) -> Floats:
        """Times the root of the weight, so that all should have the same spread."""
        weights = self.problem.weights
        return self.residuals if weights is None else self.residuals * np.sqrt(weights)

    @cached_property
    def leverage(self) -> Floats:
        """Exactly 1 for a row that alone decides a coefficient. Needs `factor`."""
        assert self.factor is not None
        leverage = self.problem.matrix.squared_norms(self.factor.root)
        if self.problem.weights is not None:
            leverage *= self.problem.weights
        leverage[leverage > 1 - 1e-10] = 1
        return leverage
