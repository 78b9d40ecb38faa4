"""Which rows a model uses, and why the others are out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from linreg_gui import progress
from linreg_gui.arrays import Bools, Floats, Ints
from linreg_gui.data.dataset import Column, Kind
from linreg_gui.errors import LinregError
from linreg_gui.model.design import variable_values
from linreg_gui.model.formula.expression import Call, Expr, Name, columns_in, label
from linreg_gui.model.spec import ModelSpec
from linreg_gui.model.terms.evaluate import Evaluator
from linreg_gui.model.terms.variables import functions_in, inputs_of, looks_back
from linreg_gui.scratch import arrays as scratch

ALONE = "no other row has the same"  # opens the reason for which singletons are left out


@dataclass(frozen=True, eq=False)
class LeftOut:
    reason: str  # completes “3 rows left out: …”
    rows: Ints


@dataclass(frozen=True, eq=False)
class Sample:
    rows: Ints  # ascending
    total: int
    left_out: tuple[LeftOut, ...]  # each row under the first reason that it meets
    repeats: bool = False  # a row with a count is listed for each of its cases, or parts of them

    @property
    def is_whole(self) -> bool:
        """Whether it lists every row of the table just once."""
        return not (self.left_out or self.repeats)

    def used(self, values: NDArray[Any]) -> NDArray[Any]:
        """Pick a whole column's values on the rows in use."""
        return values if self.is_whole else values[self.rows]


def included_rows(total: int, omitted: Sequence[LeftOut]) -> Bools:
    included = scratch.full(total, True, bool)
    for left_out in omitted:
        included[left_out.rows] = False
    return included


def draw_sample(spec: ModelSpec, evaluator: Evaluator, omitted: Sequence[LeftOut]) -> Sample:
    return first_reasons(len(evaluator.dataset), chain(omitted, _unusable(spec, evaluator)))


def first_reasons(total: int, reasons: Iterable[LeftOut]) -> Sample:
    usable = scratch.full(total, True, bool)
    left_out = []
    for cause in reasons:
        rows = cause.rows[usable[cause.rows]]
        if len(rows):
            usable[rows] = False
            left_out.append(LeftOut(cause.reason, rows))
    return Sample(np.flatnonzero(usable) if left_out else _every_row(total), total, tuple(left_out))


@lru_cache(maxsize=2)
def _every_row(total: int) -> Ints:
    """Number the rows once for all of a table's fits: fresh memory costs as much as a fit."""
    rows = scratch.arange(total)
    rows.flags.writeable = False
    return rows


def undefined(variables: Sequence[Expr], evaluator: Evaluator) -> Iterator[LeftOut]:
    """Yield the rows on which a variable has no value, by cause. A row may come more than once."""
    for variable in variables:
        progress.check()
        column = variable_values(variable, evaluator)
        if column.complete:
            continue
        bad = column.gaps() if column.kind is Kind.CATEGORY else ~np.isfinite(column.values)
        for part in inputs_of(variable):
            if isinstance(part, Name):
                yield from _faults(evaluator.dataset[part.name], bad)
            elif looks_back(part):
                yield from _unreached(part, evaluator, bad)
        if not isinstance(variable, Name):
            yield LeftOut(f"{label(variable)} {_domain(variable)}", np.flatnonzero(bad))


def _faults(column: Column, among: Bools) -> Iterator[LeftOut]:
    if column.unread is not None:
        rows = column.unread.rows[among[column.unread.rows]]
        yield LeftOut(f"{column.name} is not a {column.kind}", rows)
    yield LeftOut(f"{column.name} is missing", np.flatnonzero(among & column.gaps()))
    if column.kind is not Kind.CATEGORY:
        yield LeftOut(f"{column.name} is infinite", np.flatnonzero(among & np.isinf(column.values)))


def _unreached(lag: Expr, evaluator: Evaluator, among: Bools) -> Iterator[LeftOut]:
    gaps = evaluator.column(lag).gaps()
    if evaluator.timeline is None:
        yield LeftOut(f"{label(lag)} is missing", np.flatnonzero(among & gaps))
        return
    if isinstance(lag, Call) and lag.function == "diff":
        for name in columns_in(lag):
            yield from _faults(evaluator.dataset[name], among & gaps)
    yield LeftOut(f"{label(lag)} has no earlier value", np.flatnonzero(among & gaps))


def _domain(variable: Expr) -> str:
    needs = list(
        dict.fromkeys(record.needs for _, record in functions_in(variable) if record.needs)
    )
    return f"needs {needs[0]}" if len(needs) == 1 else "is undefined"


def _unusable(spec: ModelSpec, evaluator: Evaluator) -> Iterator[LeftOut]:
    structure = [
        Name(name) for name in (*spec.clusters, spec.order, spec.counts) if name is not None
    ]
    yield from undefined([spec.formula.response, *spec.formula.inputs, *structure], evaluator)
    if spec.counts is not None:
        yield LeftOut("the count is 0", np.flatnonzero(evaluator.numbers(Name(spec.counts)) == 0))
    if (expr := spec.weight_expression) is not None:
        lacking = np.flatnonzero(~np.isfinite(evaluator.numbers(expr)))
        for column in (evaluator.dataset[name] for name in columns_in(expr)):
            if column.kind is Kind.NUMBER:
                reason = f"the weight {label(expr)} cannot be worked out where {column.name} is 0"
                yield LeftOut(reason, lacking[column.values[lacking] == 0])
        yield from undefined([expr], evaluator)
        yield LeftOut("the weight is 0", np.flatnonzero(evaluator.numbers(expr) == 0))


def singletons(groupings: Iterable[Ints], counts: Floats | None = None) -> Ints:
    """Find the positions of rows alone in a level, and of those that their going leaves alone."""
    groupings = list(groupings)
    sizes = [np.bincount(codes) for codes in groupings]
    if not any((size == 1).any() for size in sizes):
        return np.empty(0, int)
    # A level's sum of positions is, once it has one row left, that row's position.
    everyone = np.arange(len(groupings[0]), dtype=float)
    sums = [np.bincount(codes, everyone) for codes in groupings]
    touched, found = [np.arange(len(size)) for size in sizes], []
    while True:
        progress.check()
        lone = [s[at[size[at] == 1]] for s, size, at in zip(sums, sizes, touched, strict=True)]
        positions = np.unique(np.concatenate(lone)).astype(int)
        if counts is not None:
            positions = positions[counts[positions] <= 1]
        found.append(positions)
        if not len(positions):
            return np.sort(np.concatenate(found))
        touched = [codes[positions] for codes in groupings]
        for size, total, levels in zip(sizes, sums, touched, strict=True):
            np.subtract.at(size, levels, 1)
            np.subtract.at(total, levels, positions)


def require_rows(sample: Sample) -> None:
    if len(sample.rows) > 1:
        return
    if not sample.left_out:
        raise LinregError(
            f"The table has {'one row' if sample.total else 'no rows'}: too few to fit."
        )
    causes = "; ".join(f"{out.reason} in {len(out.rows):,}" for out in sample.left_out[:4])
    raise LinregError(f"Too few rows are left to fit. Of {sample.total:,} rows, {causes}.")
