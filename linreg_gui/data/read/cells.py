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

PADDING = " \t\r\n\0\x0b\x0c\x1a\xa0\u2002\u2003\u2007\u2009\u200b\u200e\u200f\u202f\u3000\ufeff"
_SAMPLE = 4096
NO_TEXTS = arrow.strings([])
NO_ROWS = np.empty(0, np.int64)


@dataclass(frozen=True, eq=False)
class Cells:
    """Either a text for every row, or numbers, with the texts of the other cells at `rows`."""

    texts: pa.Array  # trimmed, and never null
    numbers: Floats | None = None
    rows: Ints = field(default_factory=lambda: NO_ROWS)
    decimal: str = ""  # the mark that `numbers` were written with, where that was plain to see

    def __len__(self) -> int:
        return len(self.texts if self.numbers is None else self.numbers)

    def text_rows(self, chosen: Bools) -> Ints:
        """Return the rows of the chosen texts."""
        return np.flatnonzero(chosen) if self.numbers is None else self.rows[chosen]

    @cached_property
    def coded(self) -> tuple[Ints, pa.Array]:
        """Encode the texts as places among spellings, which are distinct unless few repeat."""
        sample = arrow.take(self.texts, np.arange(0, len(self.texts), len(self) // _SAMPLE + 1))
        if 20 * len(pc.unique(sample)) >= 19 * len(sample):  # hashing them all would gain nothing
            return np.arange(len(self.texts), dtype=np.int32), self.texts
        encoded = self.texts.dictionary_encode()
        return arrow.to_numpy(encoded.indices), encoded.dictionary

    def where(self, test: Callable[[pa.Array], Bools]) -> Bools:
        """Mark the texts that pass the test, which sees a repeated text only once."""
        codes, spellings = self.coded
        passed = test(spellings)
        return passed[codes] if passed.any() else np.zeros(len(codes), bool)

    def matching(self, pattern: str) -> Ints:
        if len(self.texts) == 0:
            return NO_ROWS
        return self.text_rows(self.where(lambda texts: arrow.matches(texts, pattern)))

    def empty(self) -> Bools:
        if self.numbers is None:
            return np.asarray(np.diff(arrow.to_bytes(self.texts)[0]) == 0)
        empty = np.isnan(self.numbers)
        empty[self.rows] = False
        return empty

    def at(self, rows: Ints) -> pa.Array:
        """Return the cells of these rows as texts."""
        if self.numbers is None:
            return arrow.take(self.texts, rows)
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
        if self.numbers is None:
            return Cells(
                self.texts[keep] if isinstance(keep, slice) else arrow.take(self.texts, keep)
            )
        stay = self.rows < left if isinstance(keep, slice) else keep[self.rows]
        rows = self.rows[stay] - np.searchsorted(dropped, self.rows[stay])
        return replace(
            self, texts=arrow.take(self.texts, stay), numbers=self.numbers[keep], rows=rows
        )


def trimmed(texts: pa.Array) -> pa.Array:
    return pc.utf8_trim(texts, PADDING)
