"""The typed, immutable table that everything else reads."""

from __future__ import annotations

import itertools
import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from enum import StrEnum
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike, NDArray

from linreg_gui.arrays import Bools, Floats, Ints
from linreg_gui.data import arrow
from linreg_gui.data.origin import UNCHANGED, Origin
from linreg_gui.errors import LinregError
from linreg_gui.scratch import arrays as scratch

GAP = -1  # a category's code for a missing value
_MILLISECONDS_A_DAY = 86_400_000
_tokens = itertools.count()

ValueLabels = tuple[tuple[float, str], ...]  # codes and their names, both distinct, in level order


class Kind(StrEnum):
    NUMBER = "number"
    CATEGORY = "category"
    DATE = "date"


@dataclass(frozen=True, eq=False)
class Unread:
    """Cells that did not fit their column's kind. They count as gaps, but their text is kept."""

    rows: Ints  # ascending
    texts: pa.Array

    def at(self, row: int) -> str | None:
        place = int(np.searchsorted(self.rows, row))
        if place < len(self.rows) and self.rows[place] == row:
            return str(self.texts[place].as_py())
        return None


@dataclass(frozen=True, eq=False)
class Column:
    """One column. Its values are never written to, so edited datasets share their other columns.

    A number is a float64, NaN for a gap. A date is the same, in days since 1970-01-01. A category
    is an integer code into `levels`, which are distinct and in the order that models use.

    A labelled column has `value_labels` both as a category and as a number, so that it turns from
    one to the other without loss.
    """

    name: str
    kind: Kind
    values: NDArray[Any]
    levels: pa.Array | None = None
    unread: Unread | None = None
    label: str = ""  # a description, such as a survey's question
    origin: Origin = UNCHANGED
    unit: str = ""
    value_labels: ValueLabels = ()
    counts_cases: bool = False  # the file weights its rows by it, as SPSS's WEIGHT BY does
    token: int = field(default_factory=lambda: next(_tokens), init=False)

    def __len__(self) -> int:
        return len(self.values)

    def gaps(self) -> Bools:
        gaps: Bools = self.values == GAP if self.kind is Kind.CATEGORY else np.isnan(self.values)
        return gaps

    def at(self, rows: Ints) -> Column:
        """Take these rows. A cell that was not read becomes a plain gap."""
        return replace(self, values=self.values[rows], unread=None)

    @cached_property
    def gap_count(self) -> int:
        return int(np.count_nonzero(self.gaps()))

    @cached_property
    def complete(self) -> bool:
        """Whether every row has a value that a model can use: no gap and no infinity."""
        if self.kind is Kind.CATEGORY:
            return self.gap_count == 0
        return bool(np.isfinite(self.values).all())

    @property
    def level_count(self) -> int:
        return 0 if self.levels is None else len(self.levels)

    def level_names(self) -> list[str]:
        return [] if self.levels is None else list(self.levels.to_pylist())

    @cached_property
    def level_codes(self) -> Floats:
        """Each level's code, or NaN. A level without a label is named by its code."""
        codes = {name: code for code, name in self.value_labels}
        return np.array([codes.get(name, _number_or_nan(name)) for name in self.level_names()])

    @cached_property
    def is_numeric(self) -> bool:
        """Whether it can serve as a number: it is no category, or its levels all have codes."""
        if self.kind is not Kind.CATEGORY:
            return True
        return bool(self.value_labels) and not np.isnan(self.level_codes).any()

    def as_numbers(self) -> Column:
        """Return a labelled category as its codes, and any other column as it is."""
        return self._by_codes if self.levels is not None and self.value_labels else self

    @cached_property
    def _by_codes(self) -> Column:
        values = scratch.take(np.append(self.level_codes, np.nan), self.values)
        rows = np.flatnonzero(np.isnan(values) & ~self.gaps())
        unread = Unread(rows, arrow.take(self.levels, self.values[rows])) if len(rows) else None
        return replace(self, kind=Kind.NUMBER, values=values, levels=None, unread=unread)

    def described_as(self, other: Column) -> Column:
        """Return these cells with all that `other` says about its own, apart from its name."""
        return replace(
            other,
            name=self.name,
            kind=self.kind,
            values=self.values,
            levels=self.levels,
            unread=self.unread,
        )

    def text(self, row: int) -> str:
        """Write a cell in full, as it would be typed. A gap is empty."""
        value = self.values[row]
        if self.levels is not None:
            return "" if value == GAP else str(self.levels[int(value)].as_py())
        if np.isnan(value):
            return (self.unread and self.unread.at(row)) or ""
        return date_text(value) if self.kind is Kind.DATE else number_text(value)


@dataclass(frozen=True, eq=False)
class Dataset:
    """Columns of one length, with distinct names."""

    columns: tuple[Column, ...]

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    def __contains__(self, name: object) -> bool:
        return name in self._by_name

    def __getitem__(self, name: str) -> Column:
        if name not in self._by_name:
            raise LinregError(no_such_column(name, self.names))
        return self._by_name[name]

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(self._by_name)

    @property
    def counts(self) -> str | None:
        """The column that the file names as its frequency weights, which a new model takes up."""
        marked = (column for column in self.columns if column.counts_cases and column.is_numeric)
        return next((column.name for column in marked), None)


def matching_name(name: str, names: Collection[str]) -> str:
    """Return the one name that differs from this only in letter case, or else this one."""
    if name in names:
        return name
    alike = [other for other in names if other.casefold() == name.casefold()]
    return alike[0] if len(alike) == 1 else name


def no_such_column(name: str, names: Iterable[str]) -> str:
    folded = {other.casefold(): other for other in names}
    close = get_close_matches(name.casefold(), folded, n=1)
    hint = f" Did you mean “{folded[close[0]]}”?" if close else ""
    return f"There is no column named “{name}”.{hint}"


def _number_or_nan(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def number_text(value: float) -> str:
    """Write the shortest text that reads back as the same number."""
    return repr(float(value) + 0.0).removesuffix(".0")


def date_text(days: float) -> str:
    """Write a date in ISO 8601, with the time only where there is one."""
    if not abs(days) < 1e9:
        return number_text(days)
    moment = str(np.datetime64(round(days * _MILLISECONDS_A_DAY), "ms"))
    return moment.removesuffix(".000").removesuffix("T00:00:00").replace("T", " ")


def numbers(name: str, values: ArrayLike) -> Column:
    return Column(name, Kind.NUMBER, np.require(np.atleast_1d(values), np.float64, "C"))


def categories(
    name: str,
    texts: pa.Array | pa.ChunkedArray | Iterable[str | None],
    order: list[str] | None = None,
) -> Column:
    """Make a category, with levels in `order` or else in code-point order. None is a gap."""
    if not isinstance(texts, pa.Array | pa.ChunkedArray):
        cells = list(texts)
        gaps = np.array([not isinstance(cell, str) for cell in cells], bool)
        written = arrow.strings([cell if isinstance(cell, str) else "" for cell in cells])
        return recoded(name, np.where(gaps, GAP, np.arange(len(cells))), written, order)
    codes, spellings = arrow.encoded(texts)
    return recoded(name, codes, spellings.cast(pa.string()), order)


def recoded(name: str, codes: Ints, spellings: pa.Array, order: list[str] | None = None) -> Column:
    """Make a category of codes into `spellings`, which may repeat, go unused or be null."""
    used = np.zeros(len(spellings) + 1, bool)
    used[codes] = True
    present = np.flatnonzero(used[:-1] & arrow.to_numpy(spellings.is_valid()))
    texts = spellings if len(present) == len(spellings) else arrow.take(spellings, present)
    code_of = np.full(len(spellings) + 1, GAP, np.int32)
    if order is None:
        ranked = arrow.to_numpy(pc.sort_indices(texts))
        texts = arrow.take(texts, ranked)
        new = np.ones(len(texts), bool)
        new[1:] = arrow.to_numpy(pc.not_equal(texts[1:], texts[:-1]))
        levels = texts if new.all() else arrow.take(texts, new)
        code_of[present[ranked]] = np.cumsum(new) - 1
    elif len(set(order)) == len(order) and arrow.among(texts, order).all():
        levels = arrow.strings(order)
        code_of[present] = arrow.to_numpy(pc.index_in(texts, levels))
    else:
        raise ValueError("the levels do not match the rows")
    return Column(name, Kind.CATEGORY, scratch.take(code_of, codes), levels)


def dataset_of(columns: Mapping[str, Any]) -> Dataset:
    """Make a dataset from sequences of numbers or of text, by name."""
    return Dataset(
        tuple(
            numbers(name, values)
            if np.asarray(values).dtype.kind in "biuf"
            else categories(name, values)
            for name, values in columns.items()
        )
    )
