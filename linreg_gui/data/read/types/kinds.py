"""Deciding what kind a whole column is, and reading it so."""

import re
from collections import Counter
from dataclasses import replace
from functools import partial

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linreg_gui.arrays import Floats, Ints
from linreg_gui.data import arrow
from linreg_gui.data.dataset import Column, Kind, Unread
from linreg_gui.data.origin import Origin
from linreg_gui.data.read.cells import NO_TEXTS, Cells
from linreg_gui.data.read.options import Note, ReadOptions, noted
from linreg_gui.data.read.types import dates, numerals
from linreg_gui.data.read.types.attempt import Attempt, Context, Typed, kind_note, tally
from linreg_gui.data.read.types.category_columns import as_category
from linreg_gui.data.read.types.coded_numbers import decoded
from linreg_gui.data.read.types.date_columns import as_dates
from linreg_gui.data.read.types.durations import are_ratios, as_durations, duration_form
from linreg_gui.data.read.types.flags import flagged, without_flags
from linreg_gui.data.read.types.missing_marks import (
    ALWAYS_LEVELS,
    EXCUSE,
    FURTHER_LEVEL,
    MISSING,
)
from linreg_gui.data.read.types.multiples import with_multiples
from linreg_gui.data.read.types.number_columns import as_numbers
from linreg_gui.data.read.types.shapes import Shape, rough_form, shapes_of
from linreg_gui.data.spelling import cell_texts, guarded, unguarded
from linreg_gui.data.value_labels import as_labelled_category
from linreg_gui.words import counted, quoted

_SAMPLE = 400
_FEW_LEVELS = 12
_ID_NAME = re.compile(r"(?:^|[ _.])(?:id|subject|patient|station|room|code|icd)$", re.IGNORECASE)


def typed(name: str, cells: Cells, context: Context, kind: Kind | None = None) -> Typed:
    """Read the cells as `kind`, or else as the kind that most of them are."""
    if kind is Kind.CATEGORY:
        return as_category(name, cells, context, asked=True)
    if cells.numbers is not None and len(cells.texts) == 0 and kind is not Kind.DATE:
        result = Typed(Column(name, Kind.NUMBER, cells.numbers), [], cells.decimal)
        return decoded(result, context.options, dates_too=kind is None)
    is_mark = cells.where(partial(arrow.among, others=MISSING.union(context.options.missing)))
    texts = arrow.take(cells.texts, ~is_mark) if is_mark.any() else cells.texts
    others = np.empty(0) if cells.numbers is None else cells.numbers[~np.isnan(cells.numbers)]
    marks = tally(arrow.take(cells.texts, is_mark))
    if kind is None and len(others) == 0 and _is_prose(texts, marks):
        return as_category(name, cells, context)
    shapes, multiples = with_multiples(name, shapes_of(unguarded(texts)), others)
    shapes, flags = (shapes, []) if _ID_NAME.search(name) else without_flags(shapes, others)
    # 2020 JAN would also pass for a number with a unit.
    found = numerals.census([shape for shape in shapes if not dates.date_form(shape.form)])
    found.units[""] += len(others)
    if cells.decimal:
        found.marks[cells.decimal] += len(others)
    elif context.separator is not None:  # in a text file, these are the whole numbers
        found.large_wholes += int(np.count_nonzero(np.abs(others) >= 1000))
        found.small_wholes += int(np.count_nonzero(np.abs(others) < 1000))
    dated = sum(len(shape.places) for shape in shapes if dates.date_form(shape.form))
    timed = sum(len(shape.places) for shape in shapes if duration_form(shape.form))
    if kind is Kind.DATE and not dated:
        return _dates_from_numbers(typed(name, cells, context, Kind.NUMBER), cells)
    if kind is Kind.DATE or (kind is None and dated > found.units.total()):
        attempt = as_dates(name, shapes, len(texts), context)
    elif timed and timed >= found.units[""]:
        attempt = as_durations(name, shapes, len(texts), context.options)
        if kind is None and are_ratios(name, shapes, attempt.values):
            return as_category(name, cells, context)
        found = numerals.Census(others=timed)
    else:
        attempt = as_numbers(name, shapes, len(texts), found, others, context)
    if multiples:
        meanings = (f"{letter} as {10 ** numerals.POWERS[letter]:,}" for letter in multiples)
        text = f"In “{name}”, the numbers were multiplied out: {', '.join(meanings)}."
        attempt.notes.append(kind_note(text, name, Kind.CATEGORY, context.options))
    if flags:
        text = f"In “{name}”, flags after the numbers were ignored: {quoted(flags, 6)}."
        attempt.notes.append(kind_note(text, name, Kind.CATEGORY, context.options))
    if (
        kind is None
        and (why := _why_category(name, attempt, texts, shapes, found, others)) is not None
    ):
        result = as_category(name, cells, context)
        if why:
            text = f"“{name}” was read as a category, since {why}."
            result.notes.append(kind_note(text, name, attempt.kind, context.options))
        return result
    result = _assembled(name, cells, attempt, cells.text_rows(~is_mark), texts, context.options)
    result.missing = marks
    return decoded(result, context.options, dates_too=kind is None)


def _is_prose(texts: pa.Array, marks: Counter[str]) -> bool:
    """Judged from a sample of the whole column, to spare text the search for numbers."""
    if len(texts) == 0:
        return len(marks) > 1 or not ALWAYS_LEVELS.isdisjoint(marks)
    places = np.linspace(0, len(texts) - 1, min(len(texts), _SAMPLE)).astype(np.int64)
    forms = [rough_form(text) for text in unguarded(arrow.take(texts, places)).to_pylist()]
    tests = (numerals.numeral, dates.date_form, duration_form, flagged)
    return 20 * sum(any(test(form) for test in tests) for form in forms) < len(forms)


def _why_category(
    name: str,
    attempt: Attempt,
    texts: pa.Array,
    shapes: list[Shape],
    found: numerals.Census,
    others: Floats,
) -> str | None:
    """None if the attempt stands. Otherwise the reason, or nothing if it goes without saying."""
    failed = np.isnan(attempt.values)
    words = int(np.count_nonzero(failed))
    total = len(texts) + len(others)
    if attempt.kind is Kind.DATE:
        # A range such as 2010-11 or a code such as 10-12-7431 can look like a date by chance.
        wrong = sum(failed[s.places].sum() for s in shapes if dates.date_form(s.form))
        chance = attempt.day_first is None and wrong > max(1, total / 10)
        mixed = 2 * (words + len(others)) > total
        return "" if chance or mixed or dates.are_seasons(shapes) else None
    if found.others == 0 and (others == np.rint(others)).all():
        if found.padded:
            return "its numbers have leading zeros, as codes do"
        if _too_long(texts, attempt.values):
            return "its numbers have more digits than can be held exactly"
        if words and _are_levels(arrow.take(texts, failed), np.append(others, attempt.values)):
            return "it has a word among a few small whole numbers"
    coded = arrow.matches(arrow.take(texts, failed), r"^(?:[a-z]{1,3}\d[\d.]*|\d+[a-z])$")
    named_ids = _ID_NAME.search(name) and coded.all()  # subject 207a
    if words and (named_ids or (len(others) == 0 and numerals.may_be_codes(shapes))):
        return "it mixes numbers and text"
    named = arrow.matches(arrow.take(texts, failed), FURTHER_LEVEL)
    if words and named.all() and len(np.unique(np.append(others, attempt.values))) <= _FEW_LEVELS:
        return "it has a word among a few numbers"
    if words <= max(1, total / 10) and 2 * words <= total:
        return None
    kinds_of_word = len(pc.unique(arrow.take(texts, failed)))
    kinds_of_number = len(pc.unique(arrow.from_numpy(np.append(others, attempt.values[~failed]))))
    levels = kinds_of_word + kinds_of_number
    repeats = levels <= min(_FEW_LEVELS, total / 2) and words >= 2 * kinds_of_word  # 1, 2, 3+
    measured = kinds_of_number >= 5 * kinds_of_word  # mostly "<LOD", but measured otherwise
    suffixed = (
        bool(attempt.unit) and attempt.minutes_first is None and 3 * words >= total
    )  # 1m, 2m, 1f, 2f
    tickets = found.others == 0 and not measured and kinds_of_word > 2 * _FEW_LEVELS  # 1759, PC 17
    if not (repeats or suffixed or tickets) and (2 * words <= total or measured):
        return None
    return "it mixes numbers and text" if 4 * (total - words) > total else ""


def _are_levels(words: pa.Array, values: Floats) -> bool:
    """Like an engine's cylinders: 4, 6, 8 and "rotary"."""
    values = values[~np.isnan(values)]
    if len(values) < 30 or values.min() < 0 or values.max() > _FEW_LEVELS:
        return False
    excuses = arrow.matches(words, f"[^a-z ]|{EXCUSE}")
    return int(np.count_nonzero(np.bincount(values.astype(np.int64)))) <= 6 and not excuses.any()


def _too_long(texts: pa.Array, values: Floats) -> bool:
    large = np.flatnonzero(np.isfinite(values) & (np.abs(values) >= 2**53))[:10_000]
    written = [
        "".join(filter(str.isdecimal, text)) for text in arrow.take(texts, large).to_pylist()
    ]
    return any(int(a) != int(abs(b)) for a, b in zip(written, values[large], strict=True))


def _assembled(
    name: str, cells: Cells, attempt: Attempt, rows: Ints, texts: pa.Array, options: ReadOptions
) -> Typed:
    plain = attempt.kind is Kind.NUMBER and attempt.minutes_first is None
    reuse = cells.numbers is not None and plain
    failed = np.isnan(attempt.values)
    values = cells.numbers if cells.numbers is not None and reuse else np.full(len(cells), np.nan)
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
