"""What fitting gives: a Model, which has no rows, and the Fit that ties it to them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import Field, dataclass, replace
from typing import Any, ClassVar, Protocol, TypeVar

import numpy as np

from linreg_gui.arrays import Bools, Floats, Ints
from linreg_gui.data.dataset import Dataset
from linreg_gui.model.codes import with_codes
from linreg_gui.model.design import Design
from linreg_gui.model.spec import CovarianceType, ModelSpec
from linreg_gui.solvers.factor import Factor
from linreg_gui.stats.inference.satterthwaite import Satterthwaite
from linreg_gui.stats.memo import Memoised
from linreg_gui.stats.prediction.levels import Levels
from linreg_gui.stats.problem import Problem, tidy_count
from linreg_gui.threads import computed_once

_FOR_EACH_ROW = ("fitted", "residuals", "weighted_residuals", "leverage")
_MAX_UNSEEN = 0.05  # of a variance; lacking this much, a 95% interval still covers 94.4%


class Details(Protocol):
    """An estimator's own results, such as a descent's trace: a dataclass that its record names."""

    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]


D = TypeVar("D", bound=Details)


@dataclass(frozen=True, eq=False)
class Covariance:
    """The covariance of the centred coefficients is root root'. Intervals use t with `df`.

    Under CR2 each contrast has degrees of freedom of its own, which `df_of` gives, and `df` is
    the fewest that a coefficient has.
    """

    root: Floats
    std_errors: Floats  # of the estimates in the data's units; NaN where one is withheld
    df: float
    unseen: Floats | None = None  # a root of what robust errors lack: see `inference.withheld`
    own_dfs: Floats | None = None  # of each estimate in the data's units, under CR2
    satterthwaite: Satterthwaite | None = None
    mended: bool = False  # negative eigenvalues, which two-way clustering can give, were set to 0
    whiten: Callable[[Floats], Floats] | None = None  # solves by the root, where that is quick

    @property
    def dfs(self) -> Floats:
        """The degrees of freedom of each design column's estimate."""
        return np.full(len(self.root), float(self.df)) if self.own_dfs is None else self.own_dfs

    def df_of(self, contrasts: Floats) -> Floats:
        """Find the degrees of freedom of each line of L b, where b is the centred coefficients."""
        if self.satterthwaite is None:
            return np.full(len(contrasts), float(self.df))
        return self.satterthwaite.df(contrasts @ self.satterthwaite.root)

    def joint_test(self, f: float, contrasts: Floats | Ints, count: int) -> tuple[float, float]:
        """Turn a Wald F into the statistic to test and its denominator's degrees of freedom.

        It is for the last `count` of the contrasts, given the others. They are lines of L, or
        the places of single coefficients. Only CR2 changes F, and gives NaN for too few clusters.
        """
        if self.satterthwaite is None:
            return f, self.df
        root = self.satterthwaite.root
        lines = root[contrasts.astype(int)] if contrasts.ndim == 1 else contrasts @ root
        eta = self.satterthwaite.joint_df(np.linalg.qr(lines.T).Q[:, -count:])
        df = eta - count + 1
        return (f * df / eta, df) if df > 0 else (np.nan, np.nan)

    @property
    def withheld(self) -> Bools:
        """For each design column, whether the data cannot give its standard error."""
        return np.isnan(self.std_errors)

    def variances(self, squared_norms: Callable[[Floats], Floats]) -> Floats:
        """Find the variance of each line of L b, given the function that maps R to ‖L R‖².

        It is NaN where too much of it is unseen. A mean over many rows is thus kept, though each
        of them has a small share in it.
        """
        # The order in memory decides the order of sums, and so the last digit.
        seen = squared_norms(np.ascontiguousarray(self.root))
        if self.unseen is None:
            return seen
        return np.where(squared_norms(self.unseen) > _MAX_UNSEEN * seen, np.nan, seen)


@dataclass(frozen=True, eq=False)
class Dropped:
    """A design column with no estimate."""

    column: int
    follows_from: tuple[int, ...]  # none, if it never varies


@dataclass(frozen=True)
class Spread:
    """One over the root of the weight, at some fitted values. Between them it runs straight."""

    fitted: tuple[float, ...]  # ascending
    sd: tuple[float, ...]

    def weights_at(self, fitted: Floats) -> Floats:
        return np.interp(fitted, self.fitted, self.sd) ** -2.0


@dataclass(frozen=True, eq=False)
class Model:
    """The estimates and their covariance: all that predicting needs."""

    spec: ModelSpec
    design: Design
    estimates: Floats  # in the data's units; 0 in a dropped column
    centred: Floats  # of the columns less `shift`, which predict without cancellation
    shift: Floats
    sigma: float  # the residual SD at weight 1; NaN with no residual degrees of freedom
    covariance: Covariance | None  # None if the fit has no standard errors
    dropped: tuple[Dropped, ...] = ()
    perfect: bool = False  # the residuals are no more than rounding
    spread: Spread | None = None  # kept for predicting, if the weights have columns of their own
    rho: float = 0.0  # the share of each error that carries on; sigma is then of the new part
    levels: Levels | None = None  # of the absorbed effects


@dataclass(frozen=True, eq=False)
class Fit(Memoised):
    """A Model with the rows that it was fitted to. Results for each row are found on demand."""

    problem: Problem
    model: Model
    rss: float
    explained: float  # with rss, it makes up the total sum of squares
    rank: int  # with the levels of any absorbed effects
    ols_factor: Factor | None = None  # given only with the estimates of least squares
    details: Details | None = None  # read through `details_as`

    @property
    def spec(self) -> ModelSpec:
        return self.model.spec

    @property
    def n(self) -> int:
        return self.problem.n

    @property
    def cases(self) -> float:
        return self.problem.cases

    @property
    def df_residual(self) -> float:
        """An int, unless the counts add up to a fraction."""
        return tidy_count(self.cases - self.rank)

    @property
    def explained_within(self) -> float:
        """The sum of squares that the terms explain, beyond any absorbed effects."""
        if self.problem.absorbed is None:
            return self.explained
        return float(np.sum(self.factor.effects[1:] ** 2))

    @property
    def tss(self) -> float:
        """The total sum of squares, which the RSS dwarfs if a robust fit misses a row by far."""
        return self.explained + self.rss if self.explained >= 0 else self.problem.tss

    @property
    def is_least_squares(self) -> bool:
        """Whether the estimates are those of least squares, so that its theory holds for them."""
        return self.ols_factor is not None

    @property
    def factor(self) -> Factor:
        """The triangular factor of a least-squares fit."""
        if self.ols_factor is None:
            raise TypeError(f"This {self.spec.method} fit is not least squares.")
        return self.ols_factor

    def details_as(self, kind: type[D]) -> D:
        """Return the estimator's own results, which must be of this kind."""
        if not isinstance(self.details, kind):
            raise TypeError(f"This {self.spec.method} fit has no {kind.__name__}.")
        return self.details

    @property
    def testable(self) -> bool:
        """Whether it is a least-squares fit with residuals that mean something."""
        return self.is_least_squares and self.df_residual > 0 and not self.model.perfect

    @property
    def is_classical(self) -> bool:
        """Whether it is least squares with classical errors, whose tests are sums of squares."""
        return self.is_least_squares and self.spec.errors is CovarianceType.CLASSICAL

    def replace(self, **changes: Any) -> Fit:
        """Copy it with the same estimates, keeping what has been computed for the rows."""
        copy = replace(self, **changes)
        vars(copy).update(vars(self) | vars(copy))
        return copy

    def with_covariance(self, covariance: Covariance | None) -> Fit:
        return self.replace(model=replace(self.model, covariance=covariance))

    def over(self, dataset: Dataset) -> Fit:
        """Move the fit to a dataset that differs only in columns that it does not use."""
        problem = self.problem
        if dataset is problem.dataset:
            return self
        dataset = with_codes(dataset, problem.spec)
        evaluator = replace(problem.evaluator, dataset=dataset)
        return self.replace(problem=replace(problem, dataset=dataset, evaluator=evaluator))

    @property
    def row_results_held(self) -> list[str]:
        return [name for name in _FOR_EACH_ROW if name in vars(self)]

    def forget_rows(self) -> None:
        """Free what has been computed for the rows. It is computed again if it is wanted."""
        for name in _FOR_EACH_ROW:
            vars(self).pop(name, None)

    @computed_once
    def fitted(self) -> Floats:
        if self.problem.absorbed is not None:
            return self.problem.y - self.residuals
        return self.problem.matrix.times(self.model.centred)

    @computed_once
    def residuals(self) -> Floats:
        if self.problem.absorbed is not None:
            return self.problem.target - self.problem.matrix.times(self.model.centred)
        return self.problem.y - self.fitted

    @computed_once
    def weighted_residuals(self) -> Floats:
        """The residuals times the root of the weight, which should all have one spread."""
        weights = self.problem.precisions
        return self.residuals if weights is None else self.residuals * np.sqrt(weights)

    @computed_once
    def leverage(self) -> Floats:
        """The hat value of one case of each row: exactly 1 if it alone decides a coefficient."""
        if (bordered := self.factor.bordered) is not None:
            inverse = bordered.solved(np.eye(self.factor.rank))
            leverage = self.problem.matrix.quadratic_forms(inverse)
        elif (absorbed := self.problem.absorbed) is None:
            leverage = self.problem.matrix.squared_norms(self.factor.root)
        else:
            leverage = self.problem.matrix.squared_norms(self.factor.root[:, 1:])
            leverage += absorbed.hat.variances
        if self.problem.precisions is not None:
            leverage *= self.problem.precisions
        leverage[leverage > 1 - 1e-10] = 1
        return leverage

    @property
    def row_leverage(self) -> Floats:
        """The hat values of all a row's cases together."""
        if (counts := self.problem.counts) is None:
            return self.leverage
        return np.where(self.leverage * counts > 1 - 1e-10, 1.0, self.leverage * counts)
