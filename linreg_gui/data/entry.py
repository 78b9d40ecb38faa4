"""Entering typed or pasted text in the cells of a dataset."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linreg_gui import progress
from linreg_gui.arrays import Floats, Ints
from linreg_gui.data import arrow, size_limits
from linreg_gui.data.dataset import Column, Dataset, Kind, Unread
from linreg_gui.data.edits import (
    RowNumbers,
    add_column,
    empty_column,
    free_name,
    insert_rows,
    relevelled,
    unread_where,
)
from linreg_gui.data.read.cells import Cells, trimmed
from linreg_gui.data.read.options import ReadOptions
from linreg_gui.data.read.types import numerals
from linreg_gui.data.read.types.attempt import Context
from linreg_gui.data.read.types.category_columns import tidied
from linreg_gui.data.read.types.date_columns import as_dates
from linreg_gui.data.read.types.dates import days_from_digits, days_of
from linreg_gui.data.read.types.decimal_marks import Sizes, groups_thousands, sizes_of
from linreg_gui.data.read.types.durations import as_durations, duration_form
from linreg_gui.data.read.types.kinds import converted, typed
from linreg_gui.data.read.types.missing_marks import MISSING
from linreg_gui.data.read.types.multiples import with_multiples
from linreg_gui.data.read.types.shapes import Shape, shapes_of
from linreg_gui.data.spelling import unguarded
from linreg_gui.data.value_labels import spelled_as_labels
from linreg_gui.errors import LinregError

_LINES_A_BATCH = 2000


def split_block(text: str) -> Iterator[list[str]]:
    """Split text that was copied from a spreadsheet into cells, a line at a time."""
    lines = partial(csv.reader, delimiter="\t", strict=True)
    rows: Iterable[list[str]] = lines(io.StringIO(text, newline=""))
    try:
        for _ in lines(io.StringIO(text, newline="")) if '"' in text else ():
            progress.check()
    except csv.Error:  # its quotes are ordinary characters
        rows = (line.split("\t") for line in text.splitlines())
    try:
        yield from (row or [""] for row in rows)
    except csv.Error as error:
        raise LinregError("One of the pasted cells is too long to be a value.") from error


def set_cells(
    dataset: Dataset, rows: RowNumbers, first_column: int, block: Iterable[Sequence[str]]
) -> Dataset:
    """Enter block[i] in row rows[i], from `first_column` on. The table grows if need be."""
    widths, entries = _by_column(block)
    if not entries:
        return dataset
    given = np.asarray(rows, np.int64)[: len(widths)]
    end = max(len(dataset), int(given.max(initial=-1)) + 1)
    places = np.append(given, end + np.arange(len(widths) - len(given)))
    length = max(end, int(places.max()) + 1)
    size_limits.check_table(length, first_column + len(entries))
    if length > len(dataset):
        dataset = insert_rows(dataset, len(dataset), length - len(dataset))
    while len(dataset.columns) < first_column + len(entries):
        name = free_name(dataset, f"column{len(dataset.columns) + 1}")
        dataset = add_column(dataset, empty_column(name, length))
    columns = list(dataset.columns)
    for at, pieces in enumerate(entries):
        texts = unguarded(trimmed(pa.concat_arrays(pieces)))
        columns[first_column + at] = _entered(
            columns[first_column + at], places[widths > at], texts
        )
    return Dataset(tuple(columns))


def _by_column(block: Iterable[Sequence[str]]) -> tuple[Ints, list[list[pa.Array]]]:
    """Return each line's width, and each column's texts in Arrow pieces."""
    lines, widths = iter(block), [np.zeros(0, int)]
    entries: list[list[pa.Array]] = []
    while batch := list(islice(lines, _LINES_A_BATCH)):
        widths.append(np.array([len(line) for line in batch]))
        entries += [[] for _ in range(widths[-1].max() - len(entries))]
        for at, pieces in enumerate(entries):
            progress.check()
            pieces.append(arrow.strings([line[at] for line in batch if len(line) > at]))
    return np.concatenate(widths), entries


def clear_cells(dataset: Dataset, rows: RowNumbers, names: Iterable[str]) -> Dataset:
    places = np.asarray(rows, np.int64)
    nothing = arrow.blanks(len(places))
    cleared = {name: _entered(dataset[name], places, nothing) for name in names}
    return Dataset(tuple(cleared.get(column.name, column) for column in dataset.columns))


def entered_column(column: Column, texts: Sequence[str], sizes: Sizes | None) -> Column:
    """Read texts as a number or date column's, as if among values of these sizes."""
    cells = unguarded(trimmed(arrow.strings(texts)))
    empty = replace(column, values=np.zeros(len(texts)), unread=None)
    return _with_values(empty, np.arange(len(texts)), cells, _values(column, cells, lambda: sizes))


def _entered(column: Column, rows: Ints, texts: pa.Array) -> Column:
    progress.check()
    if column.gap_count == len(column) and not column.unread and column.kind is Kind.NUMBER:
        first = typed(column.name, Cells(texts), Context()).column
        if first.kind is not Kind.NUMBER:
            column = converted(column, first.kind, Context()).column
        elif first.origin.minutes_first is not None:
            column = replace(column, unit=first.unit, origin=first.origin)
    if column.levels is not None:
        entered = tidied(texts).dictionary_encode()
        codes = column.values.astype(np.int32)
        codes[rows] = column.level_count + arrow.to_numpy(entered.indices)
        spellings = entered.dictionary
        if column.value_labels:  # a code may be typed for its label
            typed_texts = spellings.to_pylist()
            labels = spelled_as_labels(typed_texts, column.value_labels)
            spellings = arrow.strings([labels.get(text, text) for text in typed_texts])
        return relevelled(column, codes, pa.concat_arrays([column.levels, spellings]))
    sizes = partial(sizes_of, column.values)
    return _with_values(column, rows, texts, _values(column, texts, sizes))


def _with_values(column: Column, rows: Ints, texts: pa.Array, read: np.ndarray) -> Column:
    values = column.values.copy()
    values[rows] = read
    if column.value_labels:  # a label may be typed for its code
        codes, labels = zip(*column.value_labels, strict=True)
        places = arrow.to_numpy(pc.index_in(texts, arrow.strings(labels)), -1)
        worded = (places >= 0) & ~arrow.matches(texts, r"^-?[\d.]+$")
        values[rows] = np.where(worded, np.take(codes, places), read)
    failed = np.isnan(values[rows]) & ~arrow.among(texts, MISSING)
    old = column.unread and unread_where(column.unread, ~np.isin(column.unread.rows, rows))
    unread_rows = np.append(old.rows, rows[failed]) if old else rows[failed]
    unread_texts = pa.concat_arrays([*([old.texts] if old else []), arrow.take(texts, failed)])
    unread_rows, order = np.unique(unread_rows, return_index=True)
    unread = Unread(unread_rows, arrow.take(unread_texts, order)) if len(order) else None
    return replace(column, values=values, unread=unread)


def _values(column: Column, texts: pa.Array, sizes: Callable[[], Sizes | None]) -> np.ndarray:
    """Read the texts, as NaN where one is of another kind or could be read in two ways."""
    shapes = shapes_of(texts)
    if column.kind is Kind.DATE:
        return _dates(column, shapes, len(texts))
    values = _numbers(column, shapes, len(texts), sizes)
    timed = [shape for shape in shapes if duration_form(shape.form)]
    if timed and column.unit == "s":
        options = ReadOptions(minutes_first=column.origin.minutes_first)
        values = np.fmin(values, as_durations(column.name, timed, len(texts), options).values)
    return values


def _dates(column: Column, shapes: list[Shape], count: int) -> Floats:
    attempt = as_dates(column.name, shapes, count, Context())
    days = attempt.values
    if attempt.unsettled:
        one, other = (days_of(shapes, count, day_first=first) for first in (True, False))
        days = np.where(one == other, days, np.nan)
    whole = [shape for shape in shapes if shape.form.isdigit()]
    digits = numerals.numbers_of(whole, count, ".", {""})
    written = (
        days_from_digits(digits, np.fmin.reduce(digits), np.fmax.reduce(digits)) if whole else None
    )
    return days if written is None else np.fmin(days, written)


def _numbers(
    column: Column, shapes: list[Shape], count: int, sizes: Callable[[], Sizes | None]
) -> Floats:
    if column.unit not in numerals.POWERS:
        shapes, _ = with_multiples(column.name, shapes, column.values[:1000])
    found = numerals.census(shapes)
    marks = "".join(mark for mark, _ in found.marks.most_common())
    units = {"", "%", column.unit, *filter(numerals.is_currency, found.units)}
    read = partial(numerals.numbers_of, units=units, hundredths=column.unit != "%")
    if marks:
        return read(shapes, count, marks)
    values = read(shapes, count, ".")
    doubtful = [s for s in shapes if (number := numerals.numeral(s.form)) and number.either_way]
    for mark in ".,":
        if some := [s for s in doubtful if mark in s.form]:
            places = np.concatenate([s.places for s in some])
            small, large = (read(some, count, m) for m in (mark, numerals.OTHER_MARK[mark]))
            usual = sizes()
            # The column's own values, as Linreg shows and copies them, stay what they are.
            own = (
                usual and usual.fine and mark == "." and np.isin(small[places], column.values).all()
            )
            thousands = groups_thousands(
                small[places], mark, usual, "." if own else column.origin.decimal
            )
            values[places] = (
                np.nan if thousands is None else (large if thousands else small)[places]
            )
    return values
