"""Deciding what kind a whole column is, and reading it so."""

from collections import Counter
from dataclasses import replace
from functools import partial

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linreg_gui.arrays import Ints
from linreg_gui.data import arrow
from linreg_gui.data.dataset import Column, Kind, Unread
from linreg_gui.data.origin import Origin
from linreg_gui.data.read.cells import NO_TEXTS, Cells
from linreg_gui.data.read.options import Note, ReadOptions, noted
from linreg_gui.data.read.types import dates, numerals
from linreg_gui.data.read.types.attempt import Attempt, Context, Typed, kind_note, tally
from linreg_gui.data.read.types.category_columns import as_category
from linreg_gui.data.read.types.category_signs import ID_NAME, why_category
from linreg_gui.data.read.types.coded_numbers import decoded
from linreg_gui.data.read.types.date_columns import as_dates
from linreg_gui.data.read.types.durations import (
    are_durations,
    are_ratios,
    as_durations,
    duration_form,
)
from linreg_gui.data.read.types.flags import flagged, without_flags
from linreg_gui.data.read.types.missing_marks import (
    ALWAYS_LEVELS,
    MISSING,
    SUPPRESSED,
)
from linreg_gui.data.read.types.multiples import with_multiples
from linreg_gui.data.read.types.number_columns import as_numbers
from linreg_gui.data.read.types.shapes import rough_form, shapes_of
from linreg_gui.data.spelling import cell_texts, guarded, unguarded
from linreg_gui.data.value_labels import as_labelled_category
from linreg_gui.scratch import arrays as scratch
from linreg_gui.words import counted, quoted

_SAMPLE = 400


def typed(name: str, cells: Cells, context: Context, kind: Kind | None = None) -> Typed:
    """Read the cells as `kind`, or else as the kind that most of them are."""
    if kind is Kind.CATEGORY:
        return as_category(name, cells, context, asked=True)
    if cells.numbers is not None and len(cells.texts) == 0 and kind is not Kind.DATE:
        result = Typed(Column(name, Kind.NUMBER, cells.numbers), [], cells.decimal)
        return decoded(result, context.options, dates_too=kind is None)
    is_mark = cells.where(partial(arrow.among, others=MISSING.union(context.options.missing)))
    others = np.empty(0) if cells.numbers is None else cells.numbers[~np.isnan(cells.numbers)]
    marks = tally(cells.texts_at(np.flatnonzero(is_mark)))
    if kind is None and len(others) == 0 and _is_prose(cells, np.flatnonzero(~is_mark), marks):
        return as_category(name, cells, context)
    texts = arrow.take(cells.texts, ~is_mark) if is_mark.any() else cells.texts
    shapes, multiples = with_multiples(name, shapes_of(unguarded(texts)), others)
    shapes, flags = (shapes, []) if ID_NAME.search(name) else without_flags(shapes, others)
    # 2020 JAN would also pass for a number with a unit.
    found = numerals.census([shape for shape in shapes if not dates.date_form(shape.form)])
    found.units[""] += len(others)
    if cells.decimal:
        found.marks[cells.decimal] += len(others)
    elif context.separator is not None:  # in a text file, these are the whole numbers
        found.large_wholes += int(np.count_nonzero(np.abs(others) >= 1000))
        found.small_wholes += int(np.count_nonzero(np.abs(others) < 1000))
    dated = sum(len(shape.places) for shape in shapes if dates.date_form(shape.form))
    if kind is Kind.DATE and not dated:
        return _dates_from_numbers(typed(name, cells, context, Kind.NUMBER), cells)
    if kind is Kind.DATE or (kind is None and dated > found.units.total()):
        attempt = as_dates(name, shapes, len(texts), context)
        if dates.mix_periods(shapes):
            text = f"“{name}” has quarters as well as months. Each is dated by its first day."
            attempt.notes.append(Note(text, name, ambiguous=True))
    elif are_durations(shapes, found):
        attempt = as_durations(name, shapes, len(texts), context.options)
        if kind is None and are_ratios(name, shapes, attempt.values):
            return as_category(name, cells, context)
        found = numerals.Census(others=len(texts))
    else:
        attempt = as_numbers(name, shapes, len(texts), found, others, context)
    attempt.notes += _suffix_notes(name, multiples, flags, context.options)
    if (
        kind is None
        and (why := why_category(name, attempt, texts, shapes, found, others)) is not None
    ):
        result = as_category(name, cells, context)
        if why:
            text = f"“{name}” was read as a category, since {why}."
            result.notes.append(kind_note(text, name, attempt.kind, context.options))
        return result
    result = _assembled(name, cells, attempt, cells.text_rows(~is_mark), texts, context.options)
    result.missing = marks
    return decoded(result, context.options, dates_too=kind is None)


def _suffix_notes(
    name: str, multiples: list[str], flags: list[str], options: ReadOptions
) -> list[Note]:
    said = []
    if multiples:
        meanings = (f"{letter} as {10 ** numerals.POWERS[letter]:,}" for letter in multiples)
        said.append(f"In “{name}”, the numbers were multiplied out: {', '.join(meanings)}.")
    if flags:
        said.append(f"In “{name}”, flags after the numbers were ignored: {quoted(flags, 6)}.")
    return [kind_note(text, name, Kind.CATEGORY, options) for text in said]


def _is_prose(cells: Cells, written: Ints, marks: Counter[str]) -> bool:
    """Whether a sample of the column is nearly all words, which spares a search for numbers."""
    if len(written) == 0:
        return len(marks.keys() - SUPPRESSED) > 1 or not ALWAYS_LEVELS.isdisjoint(marks)
    places = np.linspace(0, len(written) - 1, min(len(written), _SAMPLE)).astype(np.int64)
    forms = [rough_form(text) for text in unguarded(cells.texts_at(written[places])).to_pylist()]
    tests = (numerals.numeral, dates.date_form, duration_form, flagged)
    return 20 * sum(any(test(form) for test in tests) for form in forms) < len(forms)


def _assembled(
    name: str, cells: Cells, attempt: Attempt, rows: Ints, texts: pa.Array, options: ReadOptions
) -> Typed:
    plain = attempt.kind is Kind.NUMBER and not attempt.only_texts
    reuse = cells.numbers is not None and plain
    failed = np.isnan(attempt.values)
    values = (
        cells.numbers if cells.numbers is not None and reuse else scratch.full(len(cells), np.nan)
    )
    if not failed.all():
        values = values.copy() if reuse else values
        values[rows] = attempt.values
    unread_rows = rows[failed]
    unread_texts = arrow.take(texts, failed)
    if cells.numbers is not None and not reuse:  # bare numbers among dates or durations
        unread_rows = np.union1d(unread_rows, np.flatnonzero(~np.isnan(cells.numbers)))
        unread_texts = cells.at(unread_rows)
    unread = Unread(unread_rows, unguarded(unread_texts)) if len(unread_rows) else None
    origin = Origin(minutes_first=attempt.minutes_first)
    column = Column(name, attempt.kind, values, None, unread, origin=origin, unit=attempt.unit)
    notes = attempt.notes + ([_unread_note(column, unread, options)] if unread else [])
    decimal = attempt.decimal or cells.decimal
    return Typed(column, notes, decimal, attempt.day_first, unsettled=attempt.unsettled)


def _unread_note(column: Column, unread: Unread, options: ReadOptions) -> Note:
    count = len(unread.rows)
    examples = quoted(pc.unique(unread.texts[:1000]).to_pylist())
    text = (
        f"In “{column.name}”, {counted(count, 'cell')} could not be read as a {column.kind} and "
        f"{'counts' if count == 1 else 'count'} as missing: {examples}."
    )
    note = kind_note(text, column.name, Kind.CATEGORY, options)
    return msgspec.structs.replace(note, rows=noted(unread.rows))


def _dates_from_numbers(result: Typed, cells: Cells) -> Typed:
    column = result.column
    days, meaning = dates.days_from_numbers(column.values)
    rows = np.flatnonzero(np.isnan(days) & ~np.isnan(column.values))
    rows = np.union1d(rows, column.unread.rows) if column.unread else rows
    unread = Unread(rows, cells.at(rows)) if len(rows) else None
    note = Note(f"The numbers in “{column.name}” were read as {meaning}.", column.name)
    dated = Column(column.name, Kind.DATE, days, None, unread)
    return replace(result, column=dated, notes=[*result.notes, note])


def converted(column: Column, kind: Kind | None, context: Context) -> Typed:
    """Convert a column to another kind. The text of its unread cells is read again."""
    if column.value_labels and column.kind is Kind.NUMBER and kind is Kind.CATEGORY:
        return Typed(as_labelled_category(column))
    column = column.as_numbers()
    if column.value_labels and column.kind is kind:
        return Typed(column)
    if column.kind is Kind.CATEGORY or kind is Kind.CATEGORY:
        texts = cell_texts(column, np.arange(len(column)), guarded)
        cells = Cells(pc.coalesce(texts, arrow.string("")))
    elif column.unread:
        cells = Cells(guarded(column.unread.texts), column.values, column.unread.rows)
    else:
        cells = Cells(NO_TEXTS, column.values)
    options = msgspec.structs.replace(context.options, keep_codes=True, keep_spellings=True)
    result = typed(column.name, cells, replace(context, options=options), kind)
    new = result.column
    origin = msgspec.structs.replace(column.origin, minutes_first=new.origin.minutes_first)
    result.column = replace(new.described_as(column), unit=column.unit or new.unit, origin=origin)
    return result
