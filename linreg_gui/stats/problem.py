"""A dataset and a spec, made ready for any solver."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from linreg_gui.arrays import Floats, Ints
from linreg_gui.data.dataset import Column, Dataset, Kind
from linreg_gui.errors import LinregError
from linreg_gui.model.codes import with_codes
from linreg_gui.model.design import Design, TooWide, formula_inputs
from linreg_gui.model.formula.edits import absorbing, can_absorb
from linreg_gui.model.formula.expression import ROW, Expr, Name, label, quoted
from linreg_gui.model.formula.formula import Term
from linreg_gui.model.spec import CovarianceType, Method, ModelSpec
from linreg_gui.model.terms.evaluate import Evaluator
from linreg_gui.model.terms.variables import without_basis, without_factor
from linreg_gui.model.time_columns import time_columns
from linreg_gui.model.timeline import Timeline
from linreg_gui.scratch import arrays as scratch
from linreg_gui.solvers.matrix import Matrix
from linreg_gui.stats.absorbed import Absorbed, absorb
from linreg_gui.stats.groups import numbered
from linreg_gui.stats.magnitudes import require_workable_sizes
from linreg_gui.stats.sample import (
    ALONE,
    LeftOut,
    Sample,
    draw_sample,
    first_reasons,
    included_rows,
    require_rows,
    singletons,
)
from linreg_gui.words import few, row_list

MAX_COUNT = 10**12


class Unfittable(LinregError):
    """A model that cannot be fitted as asked, with nearby ones that can."""

    def __init__(self, message: str, *ways_out: tuple[str, ModelSpec]) -> None:
        super().__init__(message)
        self.ways_out = ways_out


@dataclass(frozen=True, eq=False)
class Problem:
    """What a solver is given. Its vectors, and a Fit's, have an entry for each row in use."""

    dataset: Dataset
    spec: ModelSpec
    omitted: tuple[LeftOut, ...]  # by the user
    evaluator: Evaluator
    sample: Sample
    design: Design
    matrix: Matrix
    y: Floats
    precisions: Floats | None  # the weight of each of a row's cases
    counts: Floats | None = None  # the cases that each row stands for
    absorbed: Absorbed | None = None  # then `matrix` has what the effects leave of the design

    @property
    def n(self) -> int:
        """The number of rows, which is the length of every vector. Inference goes by `cases`."""
        return len(self.y)

    @cached_property
    def cases(self) -> float:
        """The sample size: the sum of the counts, or else of the rows. An int if it is whole."""
        return self.n if self.counts is None else tidy_count(float(self.counts.sum()))

    @cached_property
    def weights(self) -> Floats | None:
        """Each row's weight in a sum of squares: its precision times its count."""
        if self.counts is None or self.precisions is None:
            return self.precisions if self.counts is None else self.counts
        return self.precisions * self.counts

    @property
    def root_weights(self) -> Floats | float:
        return 1.0 if self.weights is None else np.sqrt(self.weights)

    @property
    def target(self) -> Floats:
        """The response that goes with `matrix`: y, less any absorbed effects."""
        return self.y if self.absorbed is None else self.absorbed.y

    @property
    def raw_matrix(self) -> Matrix:
        """The design's columns as they are, with no effect absorbed."""
        return self.matrix if self.absorbed is None else self.absorbed.raw

    @property
    def absorbed_rank(self) -> int:
        """The coefficients that the absorbed effects stand for, beyond the intercept."""
        return 0 if self.absorbed is None else self.absorbed.hat.rank - 1

    def within(self, lines: Floats) -> Floats:
        """Take any absorbed effects out of a vector, or out of each line of an array."""
        return lines if self.absorbed is None else self.absorbed.absorber.within(lines)

    def absorbing(self, groupings: Mapping[Expr, tuple[Ints, int]]) -> Problem:
        """Absorb effects from a problem that has none, given each one's codes and their count."""
        if not groupings:
            return self
        absorbed = absorb(groupings, self.matrix, self.y, self.weights)
        return replace(self, matrix=absorbed.matrix, absorbed=absorbed)

    @property
    def log_precision(self) -> float:
        """The sum of the cases' log weights, which a likelihood needs."""
        if self.precisions is None:
            return 0.0
        return float(np.average(np.log(self.precisions), weights=self.counts) * self.cases)

    @property
    def shares(self) -> Floats:
        """Each row's share of the cases, for an average that the precisions do not weigh."""
        return (
            scratch.full(self.n, 1 / self.n)
            if self.counts is None
            else self.counts / self.counts.sum()
        )

    @cached_property
    def mean_row(self) -> Floats:
        """The mean of the design's columns over the cases, less the matrix's shift."""
        raw = self.raw_matrix
        return raw.transposed_times([self.shares])[:, 0] + (raw.shift - self.matrix.shift)

    def used(self, values: NDArray[Any]) -> NDArray[Any]:
        """A whole column's values on the rows in use."""
        return _used(values, self.sample)

    def input(self, name: str) -> Column:
        """One of the columns named in `design.kinds`."""
        return self.evaluator.column(self._inputs.get(name, Name(name)))

    @cached_property
    def _inputs(self) -> dict[str, Expr]:
        return {label(ROW): ROW} | formula_inputs(self.spec.formula)

    @cached_property
    def tss(self) -> float:
        """The sum of squares to explain: about the mean, or about 0 with no intercept."""
        mean = np.average(self.y, weights=self.weights) if self.matrix.intercept else 0.0
        return self.sum_of_squares(self.y - mean)

    def sum_of_squares(self, values: Floats) -> float:
        return float((values if self.weights is None else values * self.weights) @ values)

    @cached_property
    def sequence(self) -> Ints | None:
        """Positions in the declared order, or None for the order in which the rows stand."""
        if self.spec.order is None:
            return None
        return np.argsort(self.used(self.dataset[self.spec.order].values), kind="stable")

    @cached_property
    def groups(self) -> Ints | None:
        """Each row's declared group, numbered from 0 with none skipped."""
        return self.clusterings[0][0] if self.spec.clusters else None

    @cached_property
    def clusterings(self) -> list[tuple[Ints, int]]:
        """For each column of clusters, each row's cluster and the number of them."""
        known = {} if self.absorbed is None else self.absorbed.groupings
        return [
            known.get(Name(name)) or numbered(self.used(self.dataset[name].values))
            for name in self.spec.clusters
        ]


def prepare(
    dataset: Dataset,
    spec: ModelSpec,
    omitted: Sequence[LeftOut] = (),
    lagged: Mapping[Expr, Column] | None = None,
) -> Problem:
    """Choose the rows and build the design. Part of a series may bring its `lagged` values."""
    formula, dataset = spec.formula, with_codes(dataset, spec)
    evaluator = Evaluator(dataset, included_rows(len(dataset), omitted) if omitted else None)
    evaluator.assumed.update(lagged or {})
    evaluator.timeline = _timeline(spec, evaluator)
    if spec.counts is not None:
        evaluator.counts = _counts(spec, spec.counts, evaluator)
    sample = draw_sample(spec, evaluator, omitted)
    require_rows(sample)
    sample, groupings = _grouped(spec, evaluator, sample)
    if spec.order is not None:
        _require_ordered(dataset[spec.order])
    y = _response(spec, evaluator, sample)
    weights = _weights(spec, evaluator, sample)
    design = _design(spec, evaluator, sample)
    strips = design.strips(evaluator)
    require_workable_sizes(design, strips, sample.rows, y, weights)
    matrix = Matrix.centred(strips, design.width, sample.rows, formula.intercept)
    counts = None if evaluator.counts is None else _used(evaluator.counts, sample)
    problem = Problem(
        dataset, spec, tuple(omitted), evaluator, sample, design, matrix, y, weights, counts
    )
    _require_enough_cases(problem)
    return _with_effects(problem, groupings) if groupings else problem


def _grouped(
    spec: ModelSpec, evaluator: Evaluator, sample: Sample
) -> tuple[Sample, dict[Expr, tuple[Ints, int]]]:
    """Number the levels of each absorbed effect, and leave out the rows alone in theirs."""
    groupings = {
        effect: numbered(_used(evaluator.column(effect).values, sample))
        for effect in spec.formula.absorbed
    }
    counts = None if evaluator.counts is None else _used(evaluator.counts, sample)
    lone = singletons((codes for codes, _ in groupings.values()), counts)
    if not len(lone):
        return sample, groupings
    names = " or ".join(map(label, groupings))
    reason = LeftOut(f"{ALONE} {names}", sample.rows[lone])
    sample = first_reasons(sample.total, (*sample.left_out, reason))
    require_rows(sample)
    return sample, {key: numbered(np.delete(codes, lone)) for key, (codes, _) in groupings.items()}


def _with_effects(problem: Problem, groupings: Mapping[Expr, tuple[Ints, int]]) -> Problem:
    spec, problem = problem.spec, problem.absorbing(groupings)
    if problem.absorbed is not None and problem.absorbed.within_tss == 0:
        raise Unfittable(
            f"{label(spec.formula.response)} does not vary within the levels of "
            f"{few(list(map(label, groupings)))}, so absorbing them leaves nothing to explain.",
            ("Absorb nothing", spec.with_formula(spec.formula.with_absorbed(()))),
        )
    return problem


def _timeline(spec: ModelSpec, evaluator: Evaluator) -> Timeline | None:
    """Place the rows in time if they have an order, which lags and AR(1) errors must have."""
    dataset = evaluator.dataset
    if spec.is_sequence:
        time, group = (
            None if name is None else dataset[name] for name in (spec.order, spec.cluster)
        )
        return Timeline(len(dataset), time, group, evaluator.included)
    if not spec.needs_order:
        return None
    what = label(spec.lagged[0]) if spec.lagged else "A fit with AR(1) errors"
    raise Unfittable(
        f"{what} needs to know which row comes before which. Choose the time order "
        "(in a command, --order COLUMN or --in-order).",
        *((f"Order by {name}", spec.replace(order=name)) for name in time_columns(dataset)[:2]),
        ("Use the rows' own order", spec.replace(in_order=True)),
    )


def _design(spec: ModelSpec, evaluator: Evaluator, sample: Sample) -> Design:
    try:
        design = Design.learn(spec, evaluator, sample.rows)
        if design.width == 0:
            raise LinregError("With no intercept, the model needs a predictor.")
    except TooWide as error:
        ways_out = absorbing_term(spec, evaluator, sample, error.term)
        raise Unfittable(str(error), *ways_out) from error
    return design


def absorbing_term(
    spec: ModelSpec, evaluator: Evaluator, sample: Sample, term: Term
) -> list[tuple[str, ModelSpec]]:
    """Offer to absorb a term, if it is a category whose levels mostly have several rows."""
    if len(term) > 1 or not can_absorb(spec.formula) or without_basis(term[0]) != term[0]:
        return []
    column = evaluator.column(term[0])
    if column.kind is not Kind.CATEGORY:
        return []
    if spec.counts is None and numbered(_used(column.values, sample))[1] > 0.75 * len(sample.rows):
        return []
    changed = spec.with_formula(absorbing(spec.formula, term[0])).replace(method=Method.NORMAL)
    return [(f"Absorb {label(without_factor(term[0]))}", changed)]


def tidy_count(count: float) -> float:
    """Take the rounding error out of a sum of counts, and give a whole one as an int."""
    count = round(count, 9 - len(f"{count:.0f}") // 2)
    return int(count) if count == int(count) else count


def _counts(spec: ModelSpec, name: str, evaluator: Evaluator) -> Floats:
    """Read the counts of every row. One that is missing is NaN."""
    if spec.is_sequence:
        unordered = spec.replace(order=None, in_order=False)
        if unordered.is_sequence:
            unordered = unordered.replace(errors=CovarianceType.CLASSICAL)
        raise Unfittable(
            f"The cases that {name} counts have no order among themselves, so counts cannot go "
            "with a time order or with Newey-West errors.",
            ("Drop the order", unordered),
            ("Drop the counts", spec.replace(counts=None)),
        )
    counts = evaluator.numbers(Name(name))
    bad = (counts < 0) | (np.isfinite(counts) & (counts > MAX_COUNT))
    if len(rows := np.flatnonzero(bad if evaluator.included is None else bad & evaluator.included)):
        raise LinregError(
            f"A count lies between 0 and {MAX_COUNT:,}, and {name} does not in {row_list(rows)}."
        )
    return np.where(np.isfinite(counts), counts, np.nan)


def _require_enough_cases(problem: Problem) -> None:
    spec = problem.spec
    if spec.counts is not None and problem.cases < min(problem.n, problem.design.width + 1):
        raise Unfittable(
            f"The counts in {spec.counts} add up to only {problem.cases:,} cases, too few for this "
            "model. If they are shares or precisions, use them as weights.",
            ("Use them as weights", spec.replace(counts=None, weights=quoted(spec.counts))),
        )


def _used(values: NDArray[Any], sample: Sample) -> NDArray[Any]:
    return values if sample.is_whole else values[sample.rows]


def _require_ordered(column: Column) -> None:
    """Refuse a category whose levels do not say which row comes first.

    Alphabetical levels are in time order only if they differ in digits alone, as 09:30 and
    2024-W07 do. Any other order of levels was given by the file.
    """
    levels = column.level_names()[:10_000]
    alphabetical = levels == sorted(levels) and not column.value_labels
    if alphabetical and len({re.sub(r"\d", "0", level) for level in levels}) > 1:
        raise LinregError(
            f"{column.name} is a category, whose labels do not say which row comes first. Order "
            "the rows by a number or a date, or take them as they stand."
        )


def _response(spec: ModelSpec, evaluator: Evaluator, sample: Sample) -> Floats:
    column = evaluator.column(spec.formula.response)
    if column.kind is Kind.CATEGORY:
        raise LinregError(
            f"{column.name} is a category, and a linear regression needs a number as its response."
        )
    y = _used(column.values, sample)
    if y.min() == y.max():
        raise LinregError(
            f"{column.name} has the same value in every row used, so there is nothing to explain."
        )
    return y


def _weights(spec: ModelSpec, evaluator: Evaluator, sample: Sample) -> Floats | None:
    if (expr := spec.weight_expression) is None:
        return None
    weights = _used(evaluator.numbers(expr), sample)
    if weights.min() < 0:
        rows = row_list(sample.rows[weights < 0])
        raise LinregError(f"Weights cannot be negative, and {label(expr)} is in {rows}.")
    return weights
