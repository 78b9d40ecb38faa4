"""Each row's place in time, within its group, by which a lag finds an earlier row."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Bools, Floats, Ints
from linreg_gui.data.dataset import GAP, Column, Kind
from linreg_gui.errors import LinregError
from linreg_gui.model.clock import Clock, clock_of
from linreg_gui.scratch import arrays as scratch
from linreg_gui.words import row_list

MAX_LAG = 100_000


class RepeatedTime(LinregError):
    """Two rows of one group have the same time."""


@dataclass(frozen=True, eq=False)
class Timeline:
    """A period is a step of a regular series, and otherwise a row of the group.

    A row that is not `included` keeps its place, and is never found.
    """

    length: int
    time: Column | None  # None for the order in which the rows stand
    group: Column | None = None
    included: Bools | None = None
    given_clock: Clock | None = None  # a model's, for new rows

    @cached_property
    def times(self) -> Floats:
        """Each row's time, or else its number."""
        return scratch.arange(self.length) + 1.0 if self.time is None else _numbers(self.time)

    @cached_property
    def clock(self) -> Clock:
        are_dates = self.time is not None and self.time.kind is Kind.DATE
        return self.given_clock or clock_of(self.times, are_dates)

    @cached_property
    def groups(self) -> Floats:
        """Each row's group, as a whole number from 0, or NaN."""
        if self.group is None:
            return scratch.full(self.length, 0)
        values = _numbers(self.group)
        return np.where(np.isnan(values), np.nan, np.unique(values, return_inverse=True)[1])

    @property
    def counts_steps(self) -> bool:
        """Whether a period is a step of time, so that an absent one leaves a gap."""
        return self.time is not None and self.clock.regular

    @cached_property
    def periods(self) -> Floats:
        """Each row's period within its group, or NaN if it has no place."""
        if self.counts_steps:
            return self.clock.periods(self.times) + 0 * self.groups
        placed = np.flatnonzero(np.isfinite(self.times + self.groups))
        rows = placed[np.lexsort((self.times[placed], self.groups[placed]))]
        opens = np.diff(self.groups[rows], prepend=-1) > 0
        counted = np.cumsum(opens | (np.diff(self.times[rows], prepend=np.nan) != 0))
        periods = scratch.full(self.length, np.nan)
        periods[rows] = counted - np.maximum.accumulate(np.where(opens, counted, 0))
        return periods

    @cached_property
    def spacing(self) -> float:
        """A count of periods that no group spans, even with the longest lag."""
        span = np.abs(self.periods[np.isfinite(self.periods)]).max(initial=0)
        return float(10 ** np.ceil(np.log10(2 * span + MAX_LAG + 1)))

    @cached_property
    def places(self) -> Floats:
        """One number for each row's group and period."""
        return self.periods + self.groups * self.spacing

    @cached_property
    def sequence(self) -> Ints:
        """The included rows that have a place, group by group and in time order."""
        placed = np.isfinite(self.places)
        rows = np.flatnonzero(placed if self.included is None else placed & self.included)
        progress.check()
        rows = rows[np.argsort(self.places[rows], kind="stable")]
        if len(repeats := np.flatnonzero(np.diff(self.places[rows]) == 0)):
            raise RepeatedTime(self._repeated(rows[repeats[0] : repeats[0] + 2]))
        return rows

    def earlier(self, periods: int) -> Ints:
        """Find for each row the one so many periods before it, or -1."""
        return self.find(self.places - periods)

    def find(self, places: Floats) -> Ints:
        """Find the row at each place, or -1."""
        if not len(rows := self.sequence):
            return np.full(len(places), -1)
        progress.check()
        found = rows[np.minimum(np.searchsorted(self._in_sequence, places), len(rows) - 1)]
        return np.where(self.places[found] == places, found, -1)

    @cached_property
    def _in_sequence(self) -> Floats:
        return self.places[self.sequence]

    def _repeated(self, rows: Ints) -> str:
        assert self.time is not None
        row = int(rows[0])
        within = "" if self.group is None else f" for {self.group.name} {self.group.text(row)}"
        return (
            f"A series has one row for each time, but {self.time.name} is {self.time.text(row)}"
            f"{within} in {row_list(rows)}. If the table holds several series, cluster by the "
            "column that tells them apart. Otherwise order it by a finer time."
        )


def taken(column: Column, rows: Ints) -> Column:
    """Pick rows of a column, with a gap for each -1."""
    gap = GAP if column.kind is Kind.CATEGORY else np.nan
    values = np.where(rows < 0, gap, column.values[rows]).astype(column.values.dtype)
    return replace(column, values=values, unread=None)


def _numbers(column: Column) -> Floats:
    return np.where(column.gaps() | np.isinf(column.values), np.nan, column.values)
