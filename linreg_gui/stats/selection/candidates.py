"""The terms that a selection chooses among, and which of them rest on which."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import combinations

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Bools
from linreg_gui.data.dataset import Column, Kind
from linreg_gui.data.row_labels import counts_rows, labels_rows
from linreg_gui.errors import LinregError
from linreg_gui.model.formula.expression import Call, Expr, Name, Number, call, columns_in
from linreg_gui.model.formula.formula import Term
from linreg_gui.model.terms.variables import basis_of
from linreg_gui.stats.problem import Problem

MAX_PAIRED = 40  # terms whose squares and interactions can be tried
_MAX_LEVELS = 200
_MIN_ROWS_KEPT = 0.75


class Among(StrEnum):
    MODEL = "model"  # its own terms
    TABLE = "table"  # and the other columns
    PAIRS = "pairs"  # and the squares and two-way interactions of all those


@dataclass(frozen=True)
class Candidates:
    terms: tuple[Term, ...]
    skipped: tuple[tuple[str, str], ...]  # (column, why: completes “it …”)


def candidates(problem: Problem, among: Among, derived: Collection[str]) -> Candidates:
    """List the terms to try. `derived` names columns that hold the response in another form."""
    formula = problem.spec.formula
    own = (problem.dataset[name] for name in formula.predictors)
    rows = problem.sample.rows
    skipped = {column.name: "labels the rows" for column in own if labels_rows(column, rows)}
    skipped |= {
        name: "would give the response away" for name in formula.predictors if name in derived
    }
    terms = [part for term in formula.without_columns(skipped).terms for part in _margins(term)]
    if among is not Among.MODEL:
        others = dict(_other_columns(problem, derived))
        terms += [(Name(name),) for name in problem.dataset.names if others.get(name) == ""]
        skipped |= {name: fault for name, fault in others.items() if fault}
    if among is Among.PAIRS:
        terms += _pairs(problem, [term[0] for term in dict.fromkeys(terms) if len(term) == 1])
    return Candidates(formula.with_terms(terms).terms, tuple(skipped.items()))


def prerequisites(terms: Sequence[Term]) -> list[set[int]]:
    """Find the terms that divide each: a and b for a:b, and x and x^2 for x^3."""
    powers = [sum(map(_powers, term), Counter[Expr]()) for term in terms]
    holders: dict[Expr, list[int]] = {}
    for index, own in enumerate(powers):
        for base in own:
            holders.setdefault(base, []).append(index)
    progress.check()
    return [
        {other for base in own for other in holders[base] if powers[other] < own} for own in powers
    ]


def _powers(variable: Expr) -> Counter[Expr]:
    match variable:
        case Call("^", (base, Number(power))) if power > 1 and power == int(power):
            return Counter({factor: count * int(power) for factor, count in _powers(base).items()})
        case Call("*", (left, right)):
            return _powers(left) + _powers(right)
    return Counter([variable] if columns_in(variable) or isinstance(variable, Call) else [])


def _margins(term: Term) -> Iterator[Term]:
    for size in range(1, len(term) + 1):
        yield from combinations(term, size)


def _pairs(problem: Problem, variables: list[Expr]) -> list[Term]:
    variables = [variable for variable in variables if _powers(variable).total() == 1]
    if len(variables) > MAX_PAIRED:
        raise LinregError(
            f"{len(variables):,} predictors have too many pairs to try; the limit is "
            f"{MAX_PAIRED}. Choose among the predictors themselves first."
        )
    squares: list[Term] = [
        (call("^", variable, Number(2)),)
        for variable in variables
        if basis_of(variable) is None and problem.evaluator.column(variable).kind is Kind.NUMBER
    ]
    distinct = (pair for pair in combinations(variables, 2) if len({*map(columns_in, pair)}) == 2)
    return [*squares, *distinct]


def _other_columns(problem: Problem, derived: Collection[str]) -> Iterator[tuple[str, str]]:
    """Yield each unused column and its fault, or "". The fullest go first, as they cost no rows."""
    taken = set(problem.spec.replace(order=None).columns)
    columns = [column for column in problem.dataset.columns if column.name not in taken]
    complete = np.ones(problem.n, bool)
    for column in sorted(columns, key=lambda column: column.gap_count):
        progress.check()
        present = _present(problem, column)
        left = complete & present
        if column.name in derived:
            yield column.name, "would give the response away"
        elif labels_rows(column, problem.sample.rows) or counts_rows(column):
            yield column.name, "labels the rows"
        elif np.count_nonzero(left) < _MIN_ROWS_KEPT * problem.n:
            yield column.name, "is missing in too many rows"
        elif column.kind is Kind.CATEGORY and _level_count(problem, column) > _MAX_LEVELS:
            yield column.name, "has too many levels"
        else:
            complete = left
            yield column.name, ""


def _present(problem: Problem, column: Column) -> Bools:
    values = problem.used(column.values)
    return values >= 0 if column.kind is Kind.CATEGORY else np.isfinite(values)


def _level_count(problem: Problem, column: Column) -> int:
    return int(np.count_nonzero(np.bincount(problem.used(column.values) + 1)[1:]))
