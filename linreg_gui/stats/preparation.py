"""Turning a dataset and a spec into a Problem, or saying why they cannot be fitted."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

import numpy as np

from linreg_gui.arrays import Floats, Ints
from linreg_gui.data.dataset import Column, Dataset, Kind
from linreg_gui.errors import LinregError
from linreg_gui.model.codes import with_codes
from linreg_gui.model.design import Design, TooWide
from linreg_gui.model.formula.edits import absorbing, can_absorb
from linreg_gui.model.formula.expression import Expr, Name, label, quoted
from linreg_gui.model.formula.formula import Term
from linreg_gui.model.spec import CovarianceType, Method, ModelSpec
from linreg_gui.model.terms.evaluate import Evaluator
from linreg_gui.model.terms.variables import without_basis, without_factor
from linreg_gui.model.time_columns import time_columns
from linreg_gui.model.timeline import Timeline
from linreg_gui.solvers.matrix import Matrix
from linreg_gui.stats.groups import numbered
from linreg_gui.stats.magnitudes import require_workable_sizes
from linreg_gui.stats.problem import Problem, Unfittable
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
    counts = None if evaluator.counts is None else sample.used(evaluator.counts)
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
        effect: numbered(sample.used(evaluator.column(effect).values))
        for effect in spec.formula.absorbed
    }
    counts = None if evaluator.counts is None else sample.used(evaluator.counts)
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
    if spec.counts is None and numbered(sample.used(column.values))[1] > 0.75 * len(sample.rows):
        return []
    changed = spec.with_formula(absorbing(spec.formula, term[0])).replace(method=Method.NORMAL)
    return [(f"Absorb {label(without_factor(term[0]))}", changed)]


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
    y = sample.used(column.values)
    if y.min() == y.max():
        raise LinregError(
            f"{column.name} has the same value in every row used, so there is nothing to explain."
        )
    return y


def _weights(spec: ModelSpec, evaluator: Evaluator, sample: Sample) -> Floats | None:
    if (expr := spec.weight_expression) is None:
        return None
    weights = sample.used(evaluator.numbers(expr))
    if weights.min() < 0:
        rows = row_list(sample.rows[weights < 0])
        raise LinregError(f"Weights cannot be negative, and {label(expr)} is in {rows}.")
    return weights
