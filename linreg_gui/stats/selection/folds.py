"""Dividing rows into folds, the same way for every model that uses the same rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from linreg_gui.arrays import Floats, Ints, order_by
from linreg_gui.scratch import arrays as scratch
from linreg_gui.stats.counts import shared_out
from linreg_gui.stats.problem import Problem

FOLDS = 10
_HOLD_OUT_SHARE = 0.2
_EVEN_BY_CHANCE = 50_000  # with this many units, folds need no sorting to be of like size
_MIN_PERIODS = 4  # fewer, such as before and after, are not a series to forecast


@dataclass(frozen=True, eq=False)
class Folds:
    """The rows' folds. A split is the range of folds that one refit leaves out.

    Random folds are each predicted from all the others. The folds of a series are in time order,
    and each from the `origin` on is predicted from the earlier ones alone.
    """

    of_row: Ints
    count: int
    seed: int
    grouped_by: str | None
    origin: int = 0  # the first fold that is predicted
    # With counts, a row's cases fall in several folds. Then `of_row` is for these parts of rows.
    parts: tuple[Ints, Floats] | None = None  # each one's position, and its count

    def arranged(self, problem: Problem) -> Problem:
        """Return the problem with a row for each entry of `of_row`."""
        return problem if self.parts is None else shared_out(problem, *self.parts)

    def __eq__(self, other: object) -> bool:
        """Folds are equal if they hold out the same rows, so that a validation can be reused."""
        if not isinstance(other, Folds):
            return NotImplemented
        return self.origin == other.origin and np.array_equal(self.of_row, other.of_row)

    def __hash__(self) -> int:
        return hash((self.origin, len(self.of_row)))

    @property
    def rolling(self) -> bool:
        return self.origin > 0

    @property
    def scored(self) -> list[range]:
        """The folds that are predicted, one by one."""
        return [range(fold, fold + 1) for fold in range(self.origin, self.count)]

    @property
    def hold_out(self) -> range:
        """About a fifth of the folds: in a series, the last."""
        size = max(1, round(self.count * _HOLD_OUT_SHARE))
        return range(self.count - size, self.count) if self.rolling else range(size)

    @property
    def splits(self) -> list[range]:
        """One for each of the `scored` folds, and then the hold-out set."""
        left_out = (range(f.start, self.count) if self.rolling else f for f in self.scored)
        return [*left_out, self.hold_out]

    def predicted(self, index: int) -> range:
        """The folds that the refit without `splits[index]` has to predict."""
        return [*self.scored, self.hold_out][index]

    def positions(self, split: range) -> Ints:
        return np.flatnonzero((self.of_row >= split.start) & (self.of_row < split.stop))


def make_folds(problem: Problem, count: int = FOLDS) -> Folds:
    """Cut a series into stretches of time, and assign other rows at random.

    A declared group stays whole, unless the groups run side by side through time, as in a panel.
    With few rows, groups or periods, each is a fold of its own.
    """
    spec, groups = problem.spec, problem.groups
    if groups is not None and not groups.any():
        groups = None
    if spec.is_sequence:
        periods, whole = _periods(problem, groups)
        if (total := int(periods.max()) + 1) >= _MIN_PERIODS:
            count = min(count, total)
            of_row = (periods * count // total).astype(np.int32)
            return Folds(of_row, count, spec.seed, spec.cluster if whole else None, -(-count // 2))
    # Lots are drawn for the dataset's rows, so leaving some out moves few of the others.
    lots = problem.used(
        np.random.default_rng(spec.seed).random(out=scratch.empty(problem.sample.total))
    )
    if groups is None and problem.counts is not None:
        return _folds_of_cases(problem.counts, min(count, max(int(problem.cases), 2)), spec.seed)
    if groups is None:
        count = min(count, len(lots))
        return Folds(_by_lot(lots, count), count, spec.seed, None)
    first_rows = _group_minima(scratch.arange(len(groups)), groups)
    count = min(count, len(first_rows))
    return Folds(
        scratch.take(_by_lot(lots[first_rows], count), groups), count, spec.seed, spec.cluster
    )


def fold_setter(problem: Problem, rivals: Sequence[Problem]) -> Problem:
    """Choose whose folds models of the same rows share: a time order counts most, then groups."""
    alike = [rival for rival in rivals if same_cases(rival, problem)]
    return min(alike, key=lambda rival: (not rival.spec.is_sequence, rival.spec.cluster is None))


def same_cases(one: Problem, other: Problem) -> bool:
    """Whether two problems have the same rows, counted alike."""
    same_rows = np.array_equal(one.sample.rows, other.sample.rows)
    return same_rows and one.spec.counts == other.spec.counts


def _folds_of_cases(counts: Floats, count: int, seed: int) -> Folds:
    """Assign single cases at random, in time and memory that do not depend on their number."""
    random, cases = np.random.default_rng(seed), np.ceil(counts).astype(np.int64)
    if cases.sum() < _EVEN_BY_CHANCE:
        rows = np.repeat(np.arange(len(counts)), cases)
        cells = rows * count + _by_lot(random.random(len(rows)), count)
        sizes = np.bincount(cells, minlength=len(counts) * count).reshape(-1, count)
    else:
        sizes = random.multinomial(cases, np.full(count, 1 / count))
    positions, folds = np.nonzero(sizes)
    shares = sizes[positions, folds] * (counts / cases)[positions]  # of a count that is not whole
    return Folds(folds.astype(np.int32), count, seed, None, parts=(positions, shares))


def _periods(problem: Problem, groups: Ints | None) -> tuple[Ints, bool]:
    """Number each row's period from 0, and say whether the periods are whole groups."""
    if problem.spec.order is None:
        return np.arange(len(problem.y)) if groups is None else _places_within(groups), False
    times = problem.used(problem.dataset[problem.spec.order].values)
    periods = np.unique(times, return_inverse=True)[1]
    if groups is not None:
        starts, ends = _group_minima(periods, groups), -_group_minima(-periods, groups)
        by_start = np.argsort(starts)
        if len(starts) >= _MIN_PERIODS and (ends[by_start][:-1] < starts[by_start][1:]).all():
            return np.argsort(by_start)[groups], True
    return periods, False


def _places_within(groups: Ints) -> Ints:
    order, sizes = order_by(groups), np.bincount(groups)
    places = np.empty(len(groups), np.int64)
    places[order] = np.arange(len(groups)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return places


def _group_minima(values: Ints, groups: Ints) -> Ints:
    minima = np.full(groups.max() + 1, values.max())
    np.minimum.at(minima, groups, values)
    return minima


def _by_lot(lots: Floats, count: int) -> Ints:
    if len(lots) >= _EVEN_BY_CHANCE:
        return (lots * count).astype(np.int32)
    folds = np.empty(len(lots), np.int32)
    folds[np.argsort(lots)] = np.arange(len(lots)) * count // len(lots)
    return folds
