"""The rows below a header, while it is being decided which of them are observations."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Bools, Floats, Ints
from linreg_gui.data import arrow
from linreg_gui.data.dataset import Kind
from linreg_gui.data.read.cells import NO_ROWS, Cells
from linreg_gui.data.read.layout.first_rows import JUDGED_COLUMNS, Row, is_datum
from linreg_gui.data.read.layout.header import Layout
from linreg_gui.data.read.types.attempt import Context
from linreg_gui.data.read.types.kinds import typed
from linreg_gui.data.read.types.missing_marks import MISSING, OUT_OF_RANGE


@dataclass
class Body:
    columns: list[Cells]
    layout: Layout
    context: Context
    blank: Bools
    dropped: Bools  # so far, the blank rows included

    @cached_property
    def used(self) -> list[int]:
        return [
            at for at, cells in enumerate(self.columns[:JUDGED_COLUMNS]) if not cells.empty().all()
        ]

    @cached_property
    def numeric(self) -> list[int]:
        """Places in `used`, as in the result of `rows`."""
        flags = self.layout.numeric
        return [place for place, at in enumerate(self.used) if at < len(flags) and flags[at]]

    @cached_property
    def first_rows(self) -> list[Row]:
        """Some rows from the upper half, which show what the observations look like."""
        kept = np.flatnonzero(~self.blank[:1000])
        return self.rows(kept[: min(len(kept) // 2, 50)])

    def rows(self, rows: Ints) -> list[Row]:
        progress.check()
        cells = [self.columns[at].at(rows).to_pylist() for at in self.used]
        return [list(row) for row in zip(*cells, strict=True)]

    def values(self, row: Row) -> int:
        return sum(is_datum(row[place]) for place in self.numeric)

    def words(self, row: Row) -> int:
        cells = (row[place] for place in self.numeric if row[place] not in MISSING)
        return sum(not is_datum(cell) and not re.match(OUT_OF_RANGE, cell, re.I) for cell in cells)

    def numbers(self) -> Iterator[Floats]:
        for place in self.numeric[:8]:
            values = typed(
                "", self.columns[self.used[place]], self.context, Kind.NUMBER
            ).column.values
            yield np.where(np.isfinite(values) & ~self.dropped, values, np.nan)

    def called(self, pattern: str) -> Ints:
        """The rows that are still in the table, and have such a label."""
        texts = [at for n, at in enumerate(self.used) if n == 0 or n not in self.numeric]
        rows = np.unique(np.concatenate([self.columns[at].matching(pattern) for at in texts[:3]]))
        return np.asarray(rows[~self.dropped[rows]])

    def titles(self) -> Ints:
        """The rows that have a word in their first cell, and nothing in the next few."""
        if len(self.used) < 2 or not self.numeric:
            return NO_ROWS
        lone = ~self.dropped
        for place in [*(place for place in self.numeric[:4] if place), 1]:
            if lone.any():
                lone &= self.columns[self.used[place]].empty()
        rows = np.flatnonzero(lone)[:1000]
        worded = [bool(r[0]) and not is_datum(r[0]) and not any(r[1:]) for r in self.rows(rows)]
        return np.compress(worded, rows)

    def once(self, place: int, text: str) -> bool:
        """Whether no other cell of the column has this text."""
        cells = self.columns[self.used[place]]
        return int(cells.where(lambda texts: arrow.among(texts, [text])).sum()) <= 1
