"""The normal equation XᵀXθ = Xᵀy with its numbers, and the columns that make it singular."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from linreg_gui.arrays import Floats, Ints
from linreg_gui.data.dataset import dataset_of
from linreg_gui.errors import LinregError
from linreg_gui.model.design import Design, Part
from linreg_gui.model.formula.expression import Name, label
from linreg_gui.model.formula.formula import Formula
from linreg_gui.model.spec import ModelSpec
from linreg_gui.present.learn.scatter import Scatter, sum_of_squares, without_rounding
from linreg_gui.solvers.least_squares import least_squares
from linreg_gui.solvers.matrix import Matrix
from linreg_gui.stats.preparation import prepare
from linreg_gui.stats.problem import Problem
from linreg_gui.words import listed

MAX_COLUMNS = 7
MAX_ROWS = 100_000
SHOWN_ROWS = 6
ONES = "ones"


class Extra(StrEnum):
    """A column to add to X."""

    NONE = "As it is"
    DUMMY = "Add the last dummy"
    REDUNDANT = "Add a redundant column"


@dataclass(frozen=True, eq=False)
class Regression:
    """X, whose first column is ones, and y."""

    x: Floats
    y: Floats
    names: tuple[str, ...]
    response: str
    rows: Ints  # of the table
    dummies: range = range(0)  # the columns of the first category
    reference: str = ""  # the name of the dummy that they leave out
    note: str = ""  # how this differs from the user's model

    @staticmethod
    def of(problem: Problem) -> Regression:
        """Take as many of a model's terms as can be read, with an intercept and no weights."""
        formula = _narrowed(problem.design)
        notes = []
        if {*formula.terms} != {*problem.spec.formula.terms} or problem.spec.formula.absorbed:
            notes.append("only the terms that there is room for")
        if not problem.spec.formula.intercept:
            notes.append("an intercept")
        if problem.weights is not None:
            notes.append("no weights")
        if problem.n > MAX_ROWS:
            notes.append(f"a sample of {MAX_ROWS:,} rows")
        if notes:
            problem = prepare(problem.dataset, problem.spec.with_formula(formula), problem.omitted)
        design, count = problem.design, min(problem.n, MAX_ROWS)
        taken = np.linspace(0, problem.n - 1, count).round().astype(int)
        made = Regression(
            problem.matrix.take(taken).whole().T + problem.matrix.shift,
            problem.y[taken],
            (ONES, *design.names[1:]),
            label(formula.response),
            problem.sample.rows[taken],
            note=f"Unlike your model, this has {listed(notes)}." if notes else "",
        )
        for term in design.terms:
            if len(term.term) == 1 and term.columns and (levels := design.levels_of(term.term[0])):
                reference = Part(term.term[0], levels[0]).name
                return replace(made, dummies=term.columns, reference=reference)
        return made

    @staticmethod
    def of_points(scatter: Scatter) -> Regression:
        if not len(scatter):
            raise LinregError("There are no points. Draw some on the first page.")
        return Regression(scatter.design, scatter.y, (ONES, "x"), "y", np.arange(len(scatter)))

    @staticmethod
    def example() -> Regression:
        """Make six flats, in numbers small enough to check by hand."""
        flats = {
            "rent": [6, 8, 7, 13, 13, 17],
            "rooms": [1, 3, 2, 4, 3, 5],
            "town": ["A", "A", "B", "B", "C", "C"],
        }
        formula = Formula(Name("rent"), [(Name("rooms"),), (Name("town"),)])
        return Regression.of(prepare(dataset_of(flats), ModelSpec(formula)))

    def adding(self, extra: Extra) -> Regression:
        numeric = [k for k in range(1, len(self.names)) if k not in self.dummies] or [0]
        if extra is Extra.DUMMY and self.dummies:
            column, name = 1 - self.x[:, self.dummies].sum(axis=1), self.reference
        elif extra is Extra.REDUNDANT and len(numeric) > 1:
            column, name = self.x[:, numeric[:2]].sum(axis=1), "total"
        elif extra is Extra.REDUNDANT:
            column, name = 2 * self.x[:, numeric[0]], "doubled"
        else:
            return self
        return replace(self, x=np.column_stack([self.x, column]), names=(*self.names, name))


@dataclass(frozen=True, eq=False)
class NormalEquation:
    regression: Regression
    gram: Floats  # XᵀX
    moments: Floats  # Xᵀy
    theta: Floats  # a solution, which is the only one unless there is a relation
    rss: float
    relation: Floats | None  # b with Xb = 0, and exactly 0 in the columns that are not at fault

    @staticmethod
    def of(regression: Regression) -> NormalEquation:
        x, y = regression.x, regression.y
        matrix, relation = Matrix.of(x[:, 1:]), None
        solved = least_squares(matrix, y)
        if len(solved.factor.redundant):
            relation = matrix.to_original(solved.factor.relations()[:, -1])
            sizes = np.abs(relation) * np.linalg.norm(x, axis=0)
            relation = np.where(sizes >= 1e-8 * sizes.max(), relation, 0)
        rss = sum_of_squares(y - matrix.times(solved.centred), float(np.linalg.norm(y)))
        theta = without_rounding(solved.estimates, x, y)
        return NormalEquation(regression, x.T @ x, y @ x, theta, rss, relation)

    @property
    def at_fault(self) -> list[int]:
        return [] if self.relation is None else np.flatnonzero(self.relation).tolist()


def _narrowed(design: Design) -> Formula:
    """Keep the first terms that fit. One category goes first, so that its dummies are seen."""
    room, kept = MAX_COLUMNS - 1, set()
    small = (t for t in design.terms if design.levels_of(t.term[0]) and len(t.columns) < room)
    for term in [*list(small)[:1], *design.terms]:
        if term.term not in kept and len(term.columns) <= room:
            kept.add(term.term)
            room -= len(term.columns)
    return Formula(design.formula.response, [t for t in design.formula.terms if t in kept])
