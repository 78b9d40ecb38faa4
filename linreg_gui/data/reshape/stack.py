"""Stacking columns: their cells go into one column, and their headings into another."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linreg_gui import progress
from linreg_gui.arrays import Floats, Ints
from linreg_gui.data import arrow, size_limits, store
from linreg_gui.data.dataset import GAP, Column, Dataset, Kind, Unread, recoded
from linreg_gui.data.edits import add_column, change_kind, free_name, relevelled
from linreg_gui.data.origin import Origin
from linreg_gui.data.reshape.headings import YEARS, Series, month_of, read_headings
from linreg_gui.data.row_keys import same_cells
from linreg_gui.errors import LinregError

_YEAR_NAME = re.compile("year|yr|yyyy|jahr|année|annee|año|anno|ano|jaar|år|rok", re.IGNORECASE)


def stack(
    dataset: Dataset, names: Sequence[str], key: str, value: str, keep_gaps: bool = False
) -> tuple[Dataset, Ints]:
    """Stack the named columns, and repeat the others. Also return each new row's old row.

    Cells come row by row, or column by column if there is no other column. Months or quarters
    that meet a year also give a date. Flags that stand beside the cells are stacked with them.
    """
    if len(names) < 2:
        raise LinregError("Tick two columns or more to stack.")
    flags = _flags_beside(dataset, names)
    chosen = {*names, *(flag.name for flag in flags)}
    others = [column for column in dataset.columns if column.name not in chosen]
    gaps = 0 if keep_gaps else sum(_empty_count(dataset[name]) for name in names)
    if not (length := len(dataset) * len(names) - gaps):
        raise LinregError("Those columns are empty, so there is nothing to stack.")
    size_limits.check_table(length, len(others) + 6)  # with room to work in
    columns = _of_one_kind([dataset[name] for name in names])
    wanted = np.ones((len(columns), len(dataset)), bool)
    for at, column in enumerate(() if keep_gaps else columns):
        wanted[at] = ~column.gaps()
        if column.unread:
            wanted[at, column.unread.rows] = True
    rows, which = np.nonzero(wanted.T) if others else np.nonzero(wanted)[::-1]
    headings = read_headings(names)
    long = Dataset(tuple(rows_of(column, rows) for column in others))
    long = add_column(long, replace(rows_of(headings.column, which), name=key))
    taken = Dataset((*long.columns, replace(long[key], name=value)))
    if (days := _dates(long, key, headings.series)) is not None:
        long = add_column(long, Column(free_name(taken, "date"), Kind.DATE, days))
    places = which * len(dataset) + rows
    if flags:
        marks = rows_of(_end_to_end(flags), places)
        long = add_column(long, replace(marks, name=free_name(taken, "flag")))
    cells = rows_of(_end_to_end(columns), places)
    long = add_column(long, replace(cells, name=value))
    return Dataset(tuple(map(without_unused_levels, long.columns))), rows


def without_unused_levels(column: Column) -> Column:
    used = np.zeros(column.level_count + 1, bool)
    if column.levels is not None:
        used[column.values] = True
    if used[:-1].all():
        return column
    return relevelled(column, column.values, column.levels)


def rows_of(column: Column, rows: Ints) -> Column:
    """Take these rows, in any order and with repeats, and keep the text of unread cells."""
    progress.check()
    taken = column.at(rows)
    if column.unread is None:
        return taken
    places = np.flatnonzero(np.isin(rows, column.unread.rows))
    texts = arrow.scattered(column.unread.texts, column.unread.rows, rows[places])
    return replace(taken, unread=Unread(places, texts) if len(places) else None)


def year_column(columns: Sequence[Column]) -> Column | None:
    """Find the column of years: by its name, or else as the only one whose values all could be."""
    found = []
    for column in columns:
        if column.kind is Kind.NUMBER and column.gap_count < len(column):
            values = column.values[~column.gaps()]
            if values.min() >= YEARS[0] and values.max() <= YEARS[-1] and not (values % 1).any():
                found.append(column)
    found = [column for column in found if _YEAR_NAME.search(column.name)] or found
    return found[0] if found and all(same_cells(found[0], other) for other in found) else None


def _flags_beside(dataset: Dataset, names: Sequence[str]) -> list[Column]:
    """Give the unnamed text column that follows each of these, if several have one."""
    chosen = set(names)
    found = {
        left.name: right
        for left, right in pairwise(dataset.columns)
        if left.name in chosen and right.name not in chosen and right.kind is Kind.CATEGORY
        if re.fullmatch(r"column\d+", right.name)
    }
    if len(found) < 2:
        return []
    unflagged = recoded("", np.full(len(dataset), GAP), arrow.strings([]))
    return [found.get(name, unflagged) for name in names]


def _empty_count(column: Column) -> int:
    return column.gap_count - (len(column.unread.rows) if column.unread else 0)


def _of_one_kind(columns: list[Column]) -> list[Column]:
    """Among numbers or dates, a column of text is read as they are, and keeps its odd cells."""
    kinds = {column.kind for column in columns if _empty_count(column) < len(column)}
    if {Kind.NUMBER, Kind.DATE} <= kinds:
        raise LinregError("Dates and numbers cannot share a column. Untick one kind.")
    kind = next(iter(kinds - {Kind.CATEGORY}), Kind.CATEGORY)
    alike = [change_kind(Dataset((old,)), old.name, kind).columns[0] for old in columns]
    for old, new in zip(columns, alike, strict=True):
        if old.gap_count < len(old) == new.gap_count and old.kind is Kind.CATEGORY:
            raise LinregError(f"“{old.name}” holds text, and the others {kind}s. Untick it.")
    return alike


def _end_to_end(columns: list[Column]) -> Column:
    """Join columns of one kind. A unit or value labels stay if all of them share it."""
    first = columns[0]
    if first.kind is Kind.CATEGORY:
        spellings = pa.concat_arrays([column.levels for column in columns])
        starts = np.cumsum([0, *(column.level_count for column in columns[:-1])])
        pairs = zip(columns, starts, strict=True)
        codes = np.concatenate([np.where(c.gaps(), GAP, c.values + start) for c, start in pairs])
        in_order = all(store.is_sorted(column.levels) for column in columns)
        joined = recoded(
            "", codes, spellings, None if in_order else pc.unique(spellings).to_pylist()
        )
    else:
        odd = [(at * len(first), c.unread) for at, c in enumerate(columns) if c.unread]
        joined = Column("", first.kind, np.concatenate([column.values for column in columns]))
        if odd:
            rows = np.concatenate([start + unread.rows for start, unread in odd])
            texts = pa.concat_arrays([unread.texts for _, unread in odd])
            joined = replace(joined, unread=Unread(rows, texts))
    if all((c.unit, c.value_labels) == (first.unit, first.value_labels) for c in columns):
        joined = replace(joined, unit=first.unit, value_labels=first.value_labels)
    return replace(joined, origin=Origin(decimal=first.origin.decimal))


def _dates(long: Dataset, key: str, series: Series) -> Floats | None:
    """Give the first day of each row's month or quarter, if the headings complete one."""
    if any(column.kind is Kind.DATE for column in long.columns):
        return None
    if series is Series.YEARS:
        years, periods = long[key], [column for column in long.columns if _holds_months(column)]
    elif series in (Series.MONTHS, Series.QUARTERS) and (found := year_column(long.columns)):
        years, periods = found, [long[key]]
    else:
        return None
    if len(periods) != 1:
        return None
    names = periods[0].level_names()
    months = [1, 4, 7, 10] if series is Series.QUARTERS else [month_of(name) for name in names]
    count = 12 * (years.values - 1970) + np.array([*months, np.nan])[periods[0].values] - 1
    days = np.nan_to_num(count).astype("datetime64[M]").astype("datetime64[D]").astype(float)
    return np.where(np.isnan(count), np.nan, days)


def _holds_months(column: Column) -> bool:
    return 1 < column.level_count <= 12 and all(map(month_of, column.level_names()))
