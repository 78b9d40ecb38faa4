"""Fitting a candidate remedy, to see whether it helps before it is offered."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from linreg_gui import progress
from linreg_gui.advice.case import Case
from linreg_gui.advice.finding import Remedy
from linreg_gui.advice.judged import by_least_squares
from linreg_gui.arrays import Floats, Ints
from linreg_gui.data.dataset import Column, Dataset, numbers
from linreg_gui.errors import LinregError
from linreg_gui.model.formula.expression import ROW, Expr, label
from linreg_gui.model.spec import CovarianceType, Method, ModelSpec
from linreg_gui.solvers.absorb.absorber import Absorber
from linreg_gui.stats.counts import repeated
from linreg_gui.stats.estimators.ar1 import fit_ar1
from linreg_gui.stats.estimators.ols import fit_ols_estimates
from linreg_gui.stats.inference.covariance import estimate_covariance
from linreg_gui.stats.memo import Memoised
from linreg_gui.stats.preparation import prepare
from linreg_gui.stats.problem import Problem
from linreg_gui.stats.sample import LeftOut, singletons

MAX_ROWS = 20_000
_NO_ROWS = np.empty(0, int)
_RUN = 50  # a sample of a sequence is made of runs, so that neighbours stay neighbours
_MAX_WORK = 2e10  # rows × columns² for all the trials of one review


@dataclass(frozen=True, eq=False)
class Trials(Memoised):
    """The trial fits of one review. Of a very long table, they see a seeded sample."""

    case: Case
    _tried: dict[ModelSpec, Case | None] = field(default_factory=dict)

    @cached_property
    def before(self) -> Case:
        """The model as it stands, on the rows that the trials see."""
        return (self._rows is not None and self.fit(self.case.spec)) or self.case

    def each(self, remedies: Iterable[Remedy]) -> Iterator[tuple[Remedy, Case]]:
        """Yield the remedies that can be fitted, with their fits."""
        for remedy in remedies:
            if (after := self.fit(remedy.spec)) is not None:
                yield remedy, after

    def fit(self, spec: ModelSpec) -> Case | None:
        if spec not in self._tried:
            width = self.case.problem.design.width
            spent = len(self._tried) * min(self.case.fit.n, MAX_ROWS) * width**2
            if len(self._tried) >= 3 and spent > _MAX_WORK:
                return None
            self._tried[spec] = self._fit(spec)
        return self._tried[spec]

    @property
    def is_sampled(self) -> bool:
        return self._rows is not None

    def without(self, rows: Ints, spec: ModelSpec | None = None) -> Case | None:
        """Fit a model, by default the present one, without some rows of the dataset."""
        return self._fit(spec or self.case.spec, rows)

    def problem(self, spec: ModelSpec, without: Ints = _NO_ROWS) -> Problem:
        whole = self.case.problem
        if self._rows is None:
            more = [LeftOut("on trial", without)] if len(without) else []
            return repeated(prepare(whole.dataset, spec, (*whole.omitted, *more)))
        rows = self._rows[~np.isin(self._rows, without)]
        columns = (whole.dataset[name].at(rows) for name in spec.columns)
        some = Dataset((*columns, numbers(label(ROW), rows + 1)))  # with a row for each case
        lagged: dict[Expr, Column] = {
            lag: whole.evaluator.column(lag).at(rows) for lag in spec.lagged
        }
        return replace(prepare(some, spec.replace(counts=None), lagged=lagged), spec=spec)

    def se_ratio(self, errors: CovarianceType) -> Floats | None:
        """Divide each standard error by the classical one. None if they cannot be had."""
        # Resampling or dropping rows would shrink the groups, and so hide what they do.
        fit = (
            self.case if errors in (CovarianceType.CLUSTER, CovarianceType.HAC) else self.before
        ).fit
        if not fit.testable:
            return None
        try:
            with progress.quietly():
                robust = estimate_covariance(fit, errors).std_errors
        except LinregError:
            return None
        classical = estimate_covariance(fit, CovarianceType.CLASSICAL).std_errors
        ratios = robust / np.where(classical > 0, classical, np.nan)
        return None if np.isnan(ratios).all() else ratios

    def changes(self, errors: CovarianceType) -> bool:
        """Tell whether these standard errors can be had, and differ from the classical ones."""
        ratios = self.se_ratio(errors)
        return ratios is not None and bool(np.nanmax(np.abs(ratios - 1)) > 0.01)

    @cached_property
    def _rows(self) -> Ints | None:
        problem = self.case.problem
        if problem.n <= MAX_ROWS:
            return None
        if problem.absorbed is not None:
            return _whole_levels(problem, problem.absorbed.absorber)
        if problem.groups is not None and (count := problem.clusterings[0][1]) > problem.n / 200:
            is_drawn = np.random.default_rng(0).random(count) < MAX_ROWS / problem.n
            return problem.sample.rows[is_drawn[problem.groups]]  # small groups are taken whole
        run = _RUN if problem.spec.is_sequence else 1
        starts = np.random.default_rng(0).choice(problem.n // run, MAX_ROWS // run, replace=False)
        places = (starts[:, None] * run + np.arange(run)).ravel()
        order = problem.sequence
        return problem.sample.rows[np.sort(places if order is None else order[places])]

    def _fit(self, spec: ModelSpec, without: Ints = _NO_ROWS) -> Case | None:
        try:
            with progress.quietly():
                problem = self.problem(spec, without)
                is_ar1 = spec.method is Method.AR1
                fit = by_least_squares(fit_ar1(problem)) if is_ar1 else fit_ols_estimates(problem)
        except LinregError:
            return None
        used = self.case.problem.sample.rows
        removed = np.count_nonzero(np.isin(used, without)) if len(without) else 0
        expected = self.case.fit.n if self._rows is None else len(self._rows)
        if spec.formula.absorbed:  # a row that goes may leave another alone in each of its levels
            removed *= 1 + len(spec.formula.absorbed)
        old = self.case.spec  # lags lose the first rows, and absorbing loses the lone ones
        may_lose = (spec.lagged, spec.formula.absorbed) != (old.lagged, old.formula.absorbed)
        keeps_rows = fit.n >= (expected / 2 if may_lose else expected - removed)
        return Case(fit) if keeps_rows and fit.df_residual > 1 else None


def _whole_levels(problem: Problem, absorber: Absorber) -> Ints | None:
    """Sample the largest effect's levels whole, as single rows would be alone in theirs.

    The sample has several rows for each level of the other effects, or there is none.
    """
    share = max(MAX_ROWS, 10 * sum(absorber.sizes[1:])) / problem.n
    if share > 0.5:
        return None
    random = np.random.default_rng(0)
    if absorber.sizes[0] * share < _RUN:  # few levels, so each keeps many rows
        some = np.flatnonzero(random.random(problem.n) < share)
    else:
        some = np.flatnonzero((random.random(absorber.sizes[0]) < share)[absorber.codes[0]])
    return problem.sample.rows[np.delete(some, singletons(c[some] for c in absorber.codes))]


def reshapes(before: ModelSpec, after: ModelSpec) -> bool:
    """Tell whether the formula or the weights change, and so the residuals that are judged."""
    return (before.formula, before.weights) != (after.formula, after.weights)
