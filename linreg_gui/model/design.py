"""The columns of the design matrix: what was learned from the data, and how to apply it again."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from linreg_gui.arrays import Floats, Ints, Strip
from linreg_gui.data.dataset import GAP, Column, Kind
from linreg_gui.errors import LinregError
from linreg_gui.model.formula.expression import Call, Expr, Name, Number, columns_in, label, source
from linreg_gui.model.formula.formula import Formula, Term, term_name
from linreg_gui.model.spec import ModelSpec
from linreg_gui.model.terms.bases import MAX_DEGREE
from linreg_gui.model.terms.evaluate import Evaluator, as_category, literal_text
from linreg_gui.model.terms.variables import (
    columns_of,
    inputs_of,
    lags_in,
    learned_by,
    without_basis,
)
from linreg_gui.scratch import arrays as scratch

MAX_COEFFICIENTS = 50_000


class TooWide(LinregError):
    """A term that takes more coefficients than a model can have."""

    def __init__(self, message: str, term: Term) -> None:
        super().__init__(message)
        self.term = term


class Part(NamedTuple):
    """One factor of a design column: a number, or the indicator of a category's level."""

    variable: Expr
    level: str | None = None

    @property
    def name(self) -> str:
        return label(self.variable) + ("" if self.level is None else f"[{self.level}]")


class TermColumns(NamedTuple):
    term: Term
    choices: tuple[tuple[Part, ...], ...]  # for each variable, the parts that it contributes
    columns: range

    @property
    def name(self) -> str:
        return term_name(self.term)


@dataclass(frozen=True, eq=False)
class Design:
    formula: Formula
    levels: Mapping[str, tuple[str, ...]]  # by a category's source text; the reference is first
    learned: Mapping[str, float]  # means and the like that the formula refers to
    kinds: Mapping[str, Kind]  # of the columns that a prediction needs

    @staticmethod
    def learn(spec: ModelSpec, evaluator: Evaluator, rows: Ints) -> Design:
        """Learn the levels, means and knots. A level that none of the `rows` has is left out."""
        levels = {}
        for variable in spec.formula.variables:
            column = evaluator.column(without_basis(variable))
            if column.kind is Kind.CATEGORY:
                levels[source(variable)] = _levels(variable, column, rows, dict(spec.references))
            elif isinstance(variable, Call):
                for summary in learned_by(variable):
                    evaluator.summary(summary)
        inputs = formula_inputs(spec.formula)
        kinds = {name: evaluator.column(expr).kind for name, expr in inputs.items()}
        return Design(spec.formula, levels, dict(evaluator.learned), kinds)

    def levels_of(self, variable: Expr) -> tuple[str, ...] | None:
        return self.levels.get(source(variable)) if self.levels else None

    @cached_property
    def terms(self) -> tuple[TermColumns, ...]:
        """Lay out the terms' columns: main effects, then interactions by order, coded as in R.

        A category omits its reference level where the term without it is already in the model.
        With no intercept, the first category keeps every level instead.
        """
        laid: list[TermColumns] = []
        start = int(self.formula.intercept)
        has_baseline = self.formula.intercept
        holders: dict[Expr, list[set[Expr]]] = {}
        for term in sorted(self.formula.terms, key=len):
            choices = []
            for variable in term:
                levels = self.levels_of(variable)
                if levels is None:
                    choices.append(tuple(map(Part, columns_of(variable, self.learned))))
                    continue
                rest = [other for other in term if other != variable]
                covered = not rest or any(held >= {*rest} for held in holders.get(rest[0], []))
                shown = levels[1:] if covered and has_baseline else levels
                choices.append(tuple(Part(variable, level) for level in shown))
                has_baseline = True
            for variable in term:
                holders.setdefault(variable, []).append(set(term))
            stop = start + math.prod(map(len, choices))
            if stop > MAX_COEFFICIENTS:
                raise TooWide(
                    f"With {term_name(term)} the model has more than {MAX_COEFFICIENTS:,} "
                    "coefficients. A category takes one for each of its levels.",
                    term,
                )
            laid.append(TermColumns(term, tuple(choices), range(start, stop)))
            start = stop
        return tuple(laid)

    @property
    def width(self) -> int:
        return self.terms[-1].columns.stop if self.terms else int(self.formula.intercept)

    @cached_property
    def parts(self) -> tuple[tuple[Part, ...], ...]:
        """The factors of each column. The intercept has none."""
        products = (
            parts[::-1] for term in self.terms for parts in itertools.product(*term.choices[::-1])
        )
        return ((), *products) if self.formula.intercept else tuple(products)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The coefficients' names, all distinct."""
        names: dict[str, None] = {}
        for parts in self.parts:
            name = ":".join(part.name for part in parts) or "Intercept"
            while name in names:
                name += "′"
            names[name] = None
        return tuple(names)

    def codes(self, variable: Expr, evaluator: Evaluator) -> Ints:
        """Find each row's place in `levels_of(variable)`: GAP for a gap or a new level."""
        column = as_category(evaluator.column(variable))
        return scratch.take(_places(column, self.levels_of(variable) or ()), column.values)

    def strips(self, evaluator: Evaluator) -> list[Strip]:
        """Build the matrix's recipes. They are not valid in a row with a gap or a new level."""
        intercept = [Strip((), np.array([0]))] if self.formula.intercept else []
        return intercept + [strip for term in self.terms for strip in _strips(term, evaluator)]


def formula_inputs(formula: Formula) -> dict[str, Expr]:
    """Name what a prediction needs: columns, and then any row number, lags and changes."""
    found = dict.fromkeys(part for variable in formula.inputs for part in inputs_of(variable))
    lags = lags_in(formula.inputs)
    only_lagged = {name for lag in lags for name in columns_in(lag) if Name(name) not in found}
    columns = {name: Name(name) for name in formula.predictors if name not in only_lagged}
    return columns | {label(part): part for part in found if not isinstance(part, Name)}


def variable_values(variable: Expr, evaluator: Evaluator) -> Column:
    """Evaluate a variable, to see where it is undefined. For poly(x, k) or ns(x, k) that is x."""
    return evaluator.column(without_basis(variable))


def _levels(
    variable: Expr, column: Column, rows: Ints, references: Mapping[str, str]
) -> tuple[str, ...]:
    if without_basis(variable) != variable:
        raise LinregError(f"{column.name} is a category, so it has no powers and no curve.")
    codes = column.values if len(rows) == len(column) else column.values[rows]
    seen = np.zeros(column.level_count, bool)
    seen[codes] = True
    if np.count_nonzero(seen) > MAX_COEFFICIENTS:
        raise TooWide(
            f"{column.name} has {np.count_nonzero(seen):,} levels, and a model can have "
            f"{MAX_COEFFICIENTS:,} coefficients. Leave it out if it labels the rows, and "
            "absorb it if it groups them.",
            (variable,),
        )
    levels = list(itertools.compress(column.level_names(), seen))
    reference = references.get(label(variable))
    if reference is None and isinstance(variable, Call) and variable.function == "relevel":
        reference = literal_text(variable.arguments[1])
        if reference not in levels:
            raise LinregError(f"No row that is used has the level “{reference}”.")
    return tuple(sorted(levels, key=lambda level: level != reference))


def _factors(variable: Expr, evaluator: Evaluator) -> tuple[Floats, ...]:
    """Evaluate a number. A whole power stays a product, for the solver to form without rounding."""
    match variable:
        case Call("^", (base, Number(power))) if power in range(2, MAX_DEGREE + 1):
            if variable not in evaluator.assumed:
                return (evaluator.numbers(base),) * int(power)
    return (evaluator.numbers(variable),)


def _places(column: Column, levels: tuple[str | None, ...]) -> Ints:
    """Map the column's codes, the gap's included, to places in `levels`."""
    place = {level: index for index, level in enumerate(levels)}
    return np.array([*(place.get(name, GAP) for name in column.level_names()), GAP])


def _strips(term: TermColumns, evaluator: Evaluator) -> Iterator[Strip]:
    """Yield a strip for each product of the term's numbers. The first variable varies fastest."""
    if not term.columns:
        return
    if len(term.term) == len(term.columns) == 1 and (part := term.choices[0][0]).level is None:
        # The common case, and there may be tens of thousands.
        yield Strip(_factors(part.variable, evaluator), np.array([term.columns.start]))
        return
    codes: Ints | None = None
    offsets: Ints = np.array([term.columns.start])
    numeric, stride = [], 1
    for variable, parts in zip(term.term, term.choices, strict=True):
        if parts[0].level is None:
            numeric.append(
                [(_factors(p.variable, evaluator), k * stride) for k, p in enumerate(parts)]
            )
        else:
            column = as_category(evaluator.column(variable))
            places = _places(column, tuple(part.level for part in parts))
            codes, offsets = _cross(codes, offsets, column.values, places, stride)
        stride *= len(parts)
    for picks in itertools.product(*numeric):
        columns = np.where(offsets >= 0, offsets + sum(step for _, step in picks), GAP)
        yield Strip(tuple(factor for factors, _ in picks for factor in factors), columns, codes)


def _cross(
    codes: Ints | None, offsets: Ints, values: Ints, places: Ints, stride: int
) -> tuple[Ints, Ints]:
    """Cross the cells so far with one more category. The last offset is that of no cell."""
    if codes is None:
        return values, np.where(places >= 0, offsets[0] + places * stride, GAP)
    count = int(places.max(initial=GAP)) + 1
    live = offsets >= 0
    cell = np.where(live, np.cumsum(live) - 1, GAP).astype(np.int32)[codes]
    place = places.astype(np.int32)[values]
    crossed = offsets[live, None] + np.arange(count) * stride
    return np.where((cell >= 0) & (place >= 0), cell * count + place, GAP), np.append(crossed, GAP)
