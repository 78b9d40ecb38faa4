"""A column as the file gave it, before its kind is known."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linreg_gui.arrays import Bools, Floats, Ints
from linreg_gui.data import arrow
from linreg_gui.data.spelling import number_texts
from linreg_gui.scratch import arrays as scratch

PADDING = " \t\r\n\0\x0b\x0c\x1a\xa0\u2002\u2003\u2007\u2009\u200b\u200e\u200f\u202f\u3000\ufeff"
_SAMPLE = 4096
NO_TEXTS = arrow.strings([])
NO_ROWS = np.empty(0, np.int64)


@dataclass(frozen=True, eq=False)
class Cells:
    """Either a text for every row, or numbers, with the texts of the other cells at `rows`."""

    spellings: pa.Array  # trimmed, and never null
    numbers: Floats | None = None
    rows: Ints = field(default_factory=lambda: NO_ROWS)
    decimal: str = ""  # the mark that `numbers` were written with, where that was plain to see
    codes: Ints | None = None  # each text's place among the spellings, if they are not one each

    def __len__(self) -> int:
        if self.numbers is not None:
            return len(self.numbers)
        return len(self.spellings if self.codes is None else self.codes)

    @property
    def texts(self) -> pa.Array:
        return self.spellings if self.codes is None else arrow.take(self.spellings, self.codes)

    def texts_at(self, places: Ints) -> pa.Array:
        return arrow.take(self.spellings, places if self.codes is None else self.codes[places])

    def text_rows(self, chosen: Bools) -> Ints:
        """Return the rows of the chosen texts."""
        return np.flatnonzero(chosen) if self.numbers is None else self.rows[chosen]

    @cached_property
    def coded(self) -> tuple[Ints, pa.Array]:
        """Encode the texts as places among spellings, which are distinct unless few repeat."""
        texts = self.spellings
        sample = arrow.take(texts, np.arange(0, len(texts), len(texts) // _SAMPLE + 1))
        if 20 * len(pc.unique(sample)) >= 19 * len(sample):  # hashing them all would gain nothing
            return np.arange(
                len(texts), dtype=np.int32
            ) if self.codes is None else self.codes, texts
        places, distinct = arrow.encoded(texts)
        return places if self.codes is None else scratch.take(places, self.codes), distinct

    def where(self, test: Callable[[pa.Array], Bools]) -> Bools:
        """Mark the texts that pass the test, which sees a repeated text only once."""
        codes, spellings = self.coded
        passed = test(spellings)
        return (
            scratch.take(passed, codes) if passed.any() else scratch.full(len(codes), False, bool)
        )

    def matching(self, pattern: str) -> Ints:
        if len(self.spellings) == 0:
            return NO_ROWS
        return self.text_rows(self.where(lambda texts: arrow.matches(texts, pattern)))

    def empty(self) -> Bools:
        if self.numbers is None:
            blank = np.diff(arrow.to_bytes(self.spellings)[0]) == 0
            return blank if self.codes is None else scratch.take(blank, self.codes)
        empty = np.isnan(self.numbers)
        empty[self.rows] = False
        return empty

    def at(self, rows: Ints) -> pa.Array:
        """Return the cells of these rows as texts."""
        if self.numbers is None:
            return self.texts_at(rows)
        texts = number_texts(self.numbers[rows])
        return pc.coalesce(texts, arrow.scattered(self.texts, self.rows, rows), arrow.string(""))

    def as_texts(self) -> Cells:
        return self if self.numbers is None else Cells(self.at(np.arange(len(self))))

    def without(self, dropped: Ints) -> Cells:
        """Leave out these rows, which ascend."""
        left = len(self) - len(dropped)
        keep: slice | Bools = slice(left)  # a footer costs no copy
        if len(dropped) and dropped[0] != left:
            keep = np.ones(len(self), bool)
            keep[dropped] = False
        if self.codes is not None:
            return replace(self, codes=self.codes[keep])
        if self.numbers is None:
            return Cells(
                self.texts[keep] if isinstance(keep, slice) else arrow.take(self.texts, keep)
            )
        stay = self.rows < left if isinstance(keep, slice) else keep[self.rows]
        rows = self.rows[stay] - np.searchsorted(dropped, self.rows[stay])
        return replace(
            self, spellings=arrow.take(self.texts, stay), numbers=self.numbers[keep], rows=rows
        )


class TextColumn:
    """Joins a column's blocks of texts, and keeps a text that a block repeats only once."""

    def __init__(self, length: int, among: int = 1) -> None:
        self._codes = scratch.empty(length, np.int32, among)
        self._spellings = [NO_TEXTS]
        self._rows = self._known = 0

    def add(self, cells: Cells) -> None:
        codes, spellings = cells.coded
        end = self._rows + len(codes)
        if end > len(self._codes):
            self._codes = np.resize(self._codes, 2 * end)
        self._codes[self._rows : end] = codes + self._known
        self._spellings.append(spellings)
        self._rows, self._known = end, self._known + len(spellings)

    def finished(self) -> Cells:
        spellings, self._spellings = pa.concat_arrays(self._spellings), []
        return Cells(spellings, codes=self._codes[: self._rows])


def trimmed(texts: pa.Array) -> pa.Array:
    return pc.utf8_trim(texts, PADDING)
