"""Dealing rows into folds, the same way for every model that uses the same rows."""

from dataclasses import dataclass

import numpy as np

from linreg_gui.arrays import Floats, Ints
from linreg_gui.stats.problem import Problem

FOLDS = 10
_HOLD_OUT_SHARE = 0.2
_EVEN_BY_CHANCE = 50_000  # with this many units, folds need no sorting to be of like size


@dataclass(frozen=True, eq=False)
class Folds:
    """Each fold is held out in turn. Then the first few are together, as the hold-out set."""

    of_row: Ints
    count: int
    seed: int
    grouped_by: str | None

    @property
    def hold_out(self) -> range:
        return range(max(1, round(self.count * _HOLD_OUT_SHARE)))

    @property
    def singly(self) -> list[range]:
        return [range(fold, fold + 1) for fold in range(self.count)]

    @property
    def splits(self) -> list[range]:
        return [*self.singly, self.hold_out]

    def positions(self, split: range) -> Ints:
        return np.flatnonzero((self.of_row >= split.start) & (self.of_row < split.stop))


def make_folds(problem: Problem, count: int = FOLDS) -> Folds:
    """A declared group stays whole. With few rows or groups, each is a fold of its own.

    Lots are drawn for the dataset's rows, so leaving some out moves few of the others.
    """
    spec, groups = problem.spec, problem.groups
    lots = problem.used(np.random.default_rng(spec.seed).random(problem.sample.total))
    if groups is None or not groups.any():
        count = min(count, problem.n)
        return Folds(_by_lot(lots, count), count, spec.seed, None)
    first_rows = np.full(groups.max() + 1, problem.n)
    np.minimum.at(first_rows, groups, np.arange(problem.n))
    count = min(count, len(first_rows))
    return Folds(_by_lot(lots[first_rows], count)[groups], count, spec.seed, spec.cluster)


def _by_lot(lots: Floats, count: int) -> Ints:
    if len(lots) >= _EVEN_BY_CHANCE:
        return (lots * count).astype(np.int32)
    folds = np.empty(len(lots), np.int32)
    folds[np.argsort(lots)] = np.arange(len(lots)) * count // len(lots)
    return folds
