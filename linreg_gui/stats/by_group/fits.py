"""Fitting one model to each group of rows. A group that fails spoils no other."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Ints
from linreg_gui.data.dataset import Column, Dataset, numbers
from linreg_gui.errors import LinregError
from linreg_gui.model.formula.expression import ROW, columns_in, label
from linreg_gui.model.formula.formula import Formula
from linreg_gui.model.spec import CovarianceType, Method, ModelSpec
from linreg_gui.model.terms.evaluate import as_category
from linreg_gui.scratch import arrays as scratch
from linreg_gui.solvers.many_groups import solve_groups
from linreg_gui.stats.fit import solve
from linreg_gui.stats.groups import members
from linreg_gui.stats.preparation import prepare
from linreg_gui.stats.problem import Problem, tidy_count
from linreg_gui.stats.result import Covariance, Fit, Model
from linreg_gui.stats.sample import LeftOut, included_rows

MAX_GROUPS = 20_000
_FEW = 40  # up to this many groups are fitted one by one, and keep their fits
_MAX_BATCH_WIDTH = 48
_NAMES_ROWS = re.compile(r"\brows? \d")


@dataclass(frozen=True, eq=False)
class GroupFit:
    """One group's estimates, or why it has none. `Groups.fit_of` gives all of its fit."""

    group: str | None  # the level; None for all the rows
    rows: Ints  # of the table, with those that the model leaves out
    model: Model | None = None
    cases: float = np.nan
    rank: int = 0
    rss: float = np.nan
    r_squared: float = np.nan
    failure: str = ""
    kept: Fit | None = None


@dataclass(frozen=True, eq=False)
class Groups:
    """The fits of one response to each level of the column `by`, or else to all the rows."""

    dataset: Dataset
    spec: ModelSpec  # of each group, so without the terms of `by`
    omitted: tuple[LeftOut, ...]
    by: str | None

    @cached_property
    def fits(self) -> tuple[GroupFit, ...]:
        """Fit the levels in order. One whose rows are all filtered out or excluded is skipped."""
        if self.by is None:
            return (self._summary(None, scratch.arange(len(self.dataset)), keep=True),)
        names, wanted = self.column.level_names(), self._wanted_levels()
        at_once = self._fit_at_once() if len(wanted) > _FEW else {}
        fits = []
        for done, code in enumerate(wanted):
            if code not in at_once:
                progress.report("Fitting each group", done / len(wanted))
                at_once[code] = self._summary(names[code], self._rows[code], len(wanted) <= _FEW)
            fits.append(at_once[code])
        return tuple(fits)

    @cached_property
    def column(self) -> Column:
        """The column `by`, as a category."""
        assert self.by is not None
        return as_category(self.dataset[self.by])

    @cached_property
    def pooled(self) -> Problem:
        """The same model for the rows of all the groups together."""
        return prepare(self.dataset, self.spec, self.leaving_out(()))

    @cached_property
    def is_plain(self) -> bool:
        """Whether it is classical least squares, on columns that every group builds alike."""
        spec = self.spec
        is_classical = spec.method is Method.NORMAL and spec.errors is CovarianceType.CLASSICAL
        if not is_classical or spec.formula.absorbed or spec.lagged:
            return False
        try:
            return not self.pooled.evaluator.learned
        except LinregError:  # each group will say why, if the fault is its own
            return False

    def leaving_out(self, fits: Sequence[GroupFit]) -> tuple[LeftOut, ...]:
        """List the user's omissions, the rows that have no group, and those of some groups."""
        rows = np.concatenate([np.flatnonzero(self.column.gaps()), *(fit.rows for fit in fits)])
        return (*self.omitted, LeftOut("in no group", rows)) if len(rows) else self.omitted

    def fit_of(self, found: GroupFit) -> Fit:
        """Give a group's whole fit. Its table has only `found.rows`."""
        return found.kept or self._fit(found.rows)

    @cached_property
    def _rows(self) -> list[Ints]:
        return members(self.column.values, self.column.level_count)

    @cached_property
    def _reasons(self) -> Ints:
        """For each row, the place of its first reason among `omitted`, or -1."""
        reasons = scratch.full(len(self.dataset), -1, np.int8)
        for place, left_out in reversed(list(enumerate(self.omitted))):
            reasons[left_out.rows] = place
        return reasons

    def _wanted_levels(self) -> list[int]:
        if self.by in columns_in(self.spec.formula.response):
            raise LinregError(f"{self.by} is the response, so it cannot also form the groups.")
        codes = self.column.values
        if self.omitted:
            codes = codes[included_rows(len(codes), self.omitted)]
        wanted: list[int] = np.flatnonzero(np.bincount(codes + 1)[1:]).tolist()
        if not wanted:
            raise LinregError(f"No row in use has a value of {self.by}, so there are no groups.")
        if len(wanted) > MAX_GROUPS:
            raise LinregError(
                f"{self.by} has {len(wanted):,} different values, and there can be up to "
                f"{MAX_GROUPS:,} groups. Choose a column whose values repeat."
            )
        return wanted

    def _fit(self, rows: Ints) -> Fit:
        response = self.spec.formula.response
        if (response,) in self.spec.formula.terms:
            raise LinregError(f"{label(response)} is a predictor, so it cannot predict itself.")
        with progress.quietly():
            if len(rows) == len(self.dataset):
                return solve(prepare(self.dataset, self.spec, self.omitted))
            table = Dataset(tuple(column.at(rows) for column in self.dataset.columns))
            omitted = [
                replace(left_out, rows=np.flatnonzero(self._reasons[rows] == place))
                for place, left_out in enumerate(self.omitted)
            ]
            return solve(prepare(table, self.spec, omitted, {ROW: numbers(label(ROW), rows + 1)}))

    def _summary(self, group: str | None, rows: Ints, keep: bool) -> GroupFit:
        try:
            fit = self._fit(rows)
        except LinregError as error:
            return GroupFit(group, rows, failure=self._failure(error, rows))
        figures = fit.cases, fit.rank, fit.rss, fit.explained / fit.tss
        return GroupFit(group, rows, fit.model, *figures, kept=fit if keep else None)

    def _failure(self, error: LinregError, rows: Ints) -> str:
        """Word a group's failure. One that names rows is met again, for the table's numbers."""
        if len(rows) == 1:
            return "It has one row: too few to fit."
        if _NAMES_ROWS.search(str(error)):
            others = LeftOut("in another group", np.delete(np.arange(len(self.dataset)), rows))
            try:
                solve(prepare(self.dataset, self.spec, (others, *self.omitted)))
            except LinregError as again:
                return str(again)
        return str(error)

    def _fit_at_once(self) -> dict[int, GroupFit]:
        """Fit together the groups that need no special care, and return them by their codes."""
        if not self.is_plain or (problem := self.pooled).design.width > _MAX_BATCH_WIDTH:
            return {}
        names, width = self.column.level_names(), problem.design.width
        positions = self._rows
        if not problem.sample.is_whole:
            positions = members(problem.used(self.column.values), len(names))
        codes = [code for code, own in enumerate(positions) if len(own) > width]
        if not codes:
            return {}
        found = solve_groups(
            problem.matrix, problem.y, problem.weights, [positions[code] for code in codes]
        )
        estimates, root = found.centred.copy(), found.root.copy()
        estimates[:, 0] -= np.vecdot(found.shift, found.centred)
        root[:, 0] -= np.einsum("gi,gij->gj", found.shift, found.root)
        lengths, fits = np.linalg.norm(root, axis=2), {}
        shares = (found.explained / (found.explained + found.rss)).tolist()
        for at, (place, rss) in enumerate(zip(found.groups, found.rss.tolist(), strict=True)):
            own = positions[code := codes[place]]
            cases = len(own) if problem.counts is None else tidy_count(problem.counts[own].sum())
            if (df := cases - width) > 0:
                sigma = (rss / df) ** 0.5
                errors = Covariance(found.root[at] * sigma, lengths[at] * sigma, df)
                parts = estimates[at], found.centred[at], found.shift[at], sigma, errors
                model = Model(self.spec, problem.design, *parts)
                figures = cases, width, rss, shares[at]
                fits[code] = GroupFit(names[code], self._rows[code], model, *figures)
        return fits


def within_group(formula: Formula, by: str) -> Formula:
    """Take a column out of a formula, as it is constant in each of its groups: x:g becomes x."""
    terms = [tuple(part for part in term if columns_in(part) != (by,)) for term in formula.terms]
    absorbed = [effect for effect in formula.absorbed if columns_in(effect) != (by,)]
    intercept = formula.intercept or () in terms
    return Formula(formula.response, filter(None, terms), intercept, absorbed)
