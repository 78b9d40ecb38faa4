"""The region that a fit's rows cover, kept without the rows, and the cases that lie outside it."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress

import msgspec
import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats
from linreg_gui.data.dataset import Column, Kind, ValueLabels
from linreg_gui.data.origin import UNCHANGED, Origin
from linreg_gui.model.design import MAX_COEFFICIENTS
from linreg_gui.model.formula.expression import Name
from linreg_gui.solvers.factor import Factor, by_cholesky, by_eigenvalues
from linreg_gui.stats.problem import Problem
from linreg_gui.stats.result import Fit

_MAX_NAMED = 12  # of the redundant columns; the rest are tested together
_MAX_FACTORED = 500  # columns, where the method has made no factor of its own


class Input(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A column as it was in the rows used."""

    name: str
    kind: Kind
    low: float = 0.0
    high: float = 0.0
    typical: float = 0.0  # about the median; for a category, the place of its commonest level
    whole: bool = False  # all its values are whole numbers
    levels: tuple[str, ...] = ()
    label: str = ""
    origin: Origin = UNCHANGED
    unit: str = ""  # which a new value may be typed with
    value_labels: ValueLabels = ()  # so that a new case may have either codes or labels

    @property
    def decimals(self) -> int:
        """The decimals that cross the range in a few hundred steps, or in whole ones."""
        span = min(self.high - self.low, 1e300)
        decimals = 2 - math.floor(math.log10(span)) if span > 0 else 17
        return min(decimals, 0) if self.whole else decimals

    def rounded(self, value: float) -> float:
        return min(max(round(value, self.decimals), self.low), self.high)


@dataclass(frozen=True, eq=False)
class Pattern:
    """A relation that held in every row, and so left some coefficients without an estimate."""

    name: str  # of those coefficients
    relation: Floats  # |z · relation| is at most 1 for a row z that follows it


@dataclass(frozen=True, eq=False)
class Hull:
    """The ellipsoid that just holds the rows: those z with ‖z root‖² up to `max_leverage`."""

    root: Floats
    max_leverage: float  # with each row counted at weight 1
    patterns: tuple[Pattern, ...] = ()


def input_of(column: Column, problem: Problem) -> Input:
    progress.check()
    return msgspec.structs.replace(
        _as_used(column, problem),
        label=column.label,
        origin=column.origin,
        unit=column.unit,
        value_labels=column.value_labels,
    )


def _as_used(column: Column, problem: Problem) -> Input:
    values = problem.used(column.values)
    if column.kind is Kind.CATEGORY:
        counts = np.bincount(values + 1, problem.counts, column.level_count + 1)[1:]
        if not 0 < np.count_nonzero(counts) <= MAX_COEFFICIENTS:
            return Input(column.name, column.kind)
        levels = tuple(compress(column.level_names(), counts))
        commonest = float(counts[counts > 0].argmax())
        return Input(column.name, column.kind, typical=commonest, levels=levels)
    known = slice(None) if column.complete else np.isfinite(values)
    values = values[known]
    if len(values) == 0:
        return Input(column.name, column.kind)
    some = np.sort(values[:: len(values) // 10_000 + 1])
    whole = bool((some == np.rint(some)).all() and (values == np.rint(values)).all())
    low, high, middle = float(values.min()), float(values.max()), float(some[len(some) // 2])
    if problem.counts is not None:
        order = np.argsort(values)
        ends = np.cumsum(problem.counts[known][order])
        middle = float(values[order[np.searchsorted(ends, ends[-1] / 2, "right")]])
    seen = Input(column.name, column.kind, low, high, middle, whole)
    # A value that several cases have may be a level, as in factor(x).
    repeated = problem.counts is not None or np.count_nonzero(some == middle) > 1
    is_level = repeated or Name(column.name) in problem.spec.formula.absorbed
    return seen if is_level else msgspec.structs.replace(seen, typical=seen.rounded(middle))


def hull_of(fit: Fit) -> Hull | None:
    """Find the rows' ellipsoid, unless a fit with no factor has too many columns to afford one."""
    factor = fit.factor if fit.is_least_squares else _factor(fit.problem)
    if factor is None:
        return None
    root = _compacted(factor.root, fit.problem)
    max_leverage = float(fit.problem.matrix.squared_norms(root).max())
    return Hull(root, max_leverage, tuple(_patterns(factor, fit.problem)))


def _compacted(root: Floats, problem: Problem) -> Floats:
    """Find a root with the same root root' but mostly zeros, if a category has many levels.

    No row has two of its dummies, so their block of X'WX is diagonal. The inverse is then a
    diagonal plus a matrix whose rank is the number of other columns.
    """
    if not problem.matrix.scattered:
        return np.ascontiguousarray(root)
    widest = max((strip.columns[strip.columns >= 0] for strip in problem.matrix.strips), key=len)
    others = np.setdiff1d(np.flatnonzero(root.any(axis=1)), widest)
    if 3 * len(others) > len(widest):
        return np.ascontiguousarray(root)
    progress.check()
    basis = np.linalg.qr(root[others].T).Q
    shared = root @ basis
    own = np.zeros((len(root), len(widest)))
    own[widest, np.arange(len(widest))] = np.linalg.norm(
        root[widest] - shared[widest] @ basis.T, axis=1
    )
    return np.hstack([shared, own])


def _factor(problem: Problem) -> Factor | None:
    matrix = problem.matrix
    if matrix.width > min(_MAX_FACTORED, problem.n - 1):
        return None
    cross = matrix.cross(problem.weights, [problem.y])
    factor = by_cholesky(cross, matrix.shift)
    sound = factor is not None and factor.inflation < 1e12
    return factor if sound else by_eigenvalues(cross, matrix.shift)


def _patterns(factor: Factor, problem: Problem) -> Iterator[Pattern]:
    if factor.rank == problem.matrix.width:
        return
    total = problem.n if problem.weights is None else problem.weights.sum()
    spreads = np.linalg.norm(factor.r, axis=0) / np.sqrt(total)
    relations = factor.relations()
    rounding = np.abs(relations.T) @ (1e-6 * spreads + 1e-12 * np.abs(problem.matrix.shift))
    if (noise := problem.matrix.noise) is not None:
        rounding += np.abs(relations.T) @ noise * (100 / np.sqrt(total))
    relations /= np.maximum(rounding, 1e-100)
    names = [problem.design.names[column] for column in factor.redundant]
    named = list(zip(names, relations.T, strict=True))[:_MAX_NAMED]
    if rest := len(names) - len(named):
        # A row that breaks any of the relations breaks a random mixture of them too.
        mixture = np.random.default_rng(0).uniform(1, 2, rest) / rest
        named.append(("a dropped column", relations[:, _MAX_NAMED:] @ mixture))
    for name, relation in named:
        yield Pattern(name, relation / max(1, 2 * np.abs(problem.matrix.times(relation)).max()))
