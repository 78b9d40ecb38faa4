"""Reading a column's texts as numbers, or as dates, and saying what had to be decided."""

import re
from collections import Counter
from dataclasses import dataclass, field

import numpy as np
from msgspec.structs import replace

from linreg_gui.arrays import Floats
from linreg_gui.data import dates, numerals
from linreg_gui.data.dataset import Kind
from linreg_gui.data.numerals import OTHER_MARK, Census
from linreg_gui.data.reading import AUTOMATIC, Note, ReadOptions
from linreg_gui.data.shapes import Shape

MARK_NAMES = {".": "point", ",": "comma"}


@dataclass(frozen=True)
class Context:
    """What the user, the file and its other columns say about how to read a column."""

    options: ReadOptions = AUTOMATIC
    separator: str | None = None
    decimals: Counter[str] = field(default_factory=Counter)  # how many columns show each mark
    day_first: bool | None = None
    missing: frozenset[str] = frozenset()  # the marks that number and date columns use


@dataclass
class Attempt:
    kind: Kind
    values: Floats  # one for each text, NaN where it could not be read
    notes: list[Note] = field(default_factory=list)
    label: str = ""
    decimal: str = ""  # where the column itself shows it
    day_first: bool | None = None  # likewise
    unsettled: bool = False  # other columns may know better


def as_numbers(
    name: str, shapes: list[Shape], count: int, found: Census, others: Floats, context: Context
) -> Attempt:
    """`others` are the column's cells that were numbers already. `found` counts them too."""
    attempt = Attempt(Kind.NUMBER, np.empty(0))
    units = _units(found)
    marks = _marks(name, found, context, attempt)
    attempt.values = numerals.numbers_of(shapes, count, marks, units)
    unit = next((unit for unit, _ in found.units.most_common() if unit and unit in units), "")
    if unit == "%":
        bare = np.append(others, numerals.numbers_of(shapes, count, marks, {""}))
        fraction = context.options.percent_as_fraction
        if fraction is None:  # a bare 12 beside 13% was typed without its sign
            fraction = not (np.abs(bare) > 1).any()
        if fraction:
            attempt.values = numerals.numbers_of(shapes, count, marks, units, hundredths=True)
        attempt.label = "" if fraction else "%"
        attempt.notes.append(_percent_note(name, fraction, context.options))
    elif unit:
        attempt.label = unit
        text = f"“{name}” was read as numbers, without the “{unit}” in its cells."
        attempt.notes.append(kind_note(text, name, Kind.CATEGORY, context.options))
    if len(others) == 0 and numerals.may_be_codes(shapes):
        text = f"In “{name}”, cells like 2E3 were read as numbers (2000), but may be codes."
        note = kind_note(text, name, Kind.CATEGORY, context.options)
        attempt.notes.append(replace(note, ambiguous=True))
    if any(numerals.CITATION.search(shape.form) for shape in shapes):
        attempt.notes.append(Note(f"In “{name}”, footnote marks such as [1] were ignored.", name))
    return attempt


def kind_note(text: str, name: str, other: Kind, options: ReadOptions) -> Note:
    label = "Read as a category" if other is Kind.CATEGORY else f"Read as {other}s"
    return Note(text, name, other_label=label, other=options.with_kind(name, other))


def _units(found: Census) -> set[str]:
    """The one unit that the column is in. A cell in another unit is not read, lest 2 kg be 2 g."""
    named = [unit for unit, _ in found.units.most_common() if unit]
    if not named:
        return {""}
    same = {unit for unit in named if unit.removesuffix("s") == named[0].removesuffix("s")}
    if named[0] == "%" or numerals.is_currency(named[0]):
        return {"", named[0]}
    usual = 2 * sum(found.units[unit] for unit in same) >= found.units.total()
    known = numerals.KNOWN_UNIT.fullmatch(named[0]) or len(same) == len(named)
    return {"", *same} if usual and known else {""}


def _percent_note(name: str, fraction: bool, options: ReadOptions) -> Note:
    taken, other = ("0.125", "12.5") if fraction else ("12.5", "0.125")
    return Note(
        f"“{name}” holds percentages: a cell like 12.5% was read as {taken}.",
        name,
        other_label=f"Read 12.5% as {other}",
        other=replace(options, percent_as_fraction=not fraction),
    )


def _marks(name: str, found: Census, context: Context, attempt: Attempt) -> str:
    """The decimal marks to try, in order."""
    if context.options.decimal:
        return context.options.decimal
    if found.marks:
        mark = attempt.decimal = found.marks.most_common(1)[0][0]
        if len(found.marks) == 2:
            text = f"“{name}” mixes decimal points and decimal commas. Both were read as decimal"
            if found.either_way[OTHER_MARK[mark]]:
                # In such a column 1,234 could be anything, so the minority is left unread.
                text = f"“{name}” mixes decimal points and decimal commas, so it is ambiguous."
                attempt.notes.append(_mark_note(name, text, mark, True, context.options))
                return mark
            attempt.notes.append(Note(f"{text} marks.", name))
        elif found.either_way[other := OTHER_MARK[mark]] and context.separator != ",":
            attempt.notes.append(_grouping_note(name, other, mark, False, context.options))
        return mark + OTHER_MARK[mark]
    if not found.either_way:
        return "."
    attempt.unsettled = True
    seen = found.either_way.most_common(1)[0][0]
    mark, ambiguous = _likely_mark(seen, found, context)
    if ambiguous or mark != seen:
        attempt.notes.append(_grouping_note(name, seen, mark, ambiguous, context.options))
    return mark


def _likely_mark(seen: str, found: Census, context: Context) -> tuple[str, bool]:
    """For a column whose every mark is like that in 1,234: the decimal mark, and if in doubt."""
    # Beside 803, the mark in 5,829 groups thousands: decimals would seldom all have three places.
    grouped = found.small_wholes > 0 and found.large_wholes == 0 and found.either_way[seen] > 1
    if context.decimals:
        mark = context.decimals.most_common(1)[0][0]
        doubt = grouped and mark == seen and context.separator != ","
        return mark, len(context.decimals) > 1 or doubt
    if context.separator == ",":
        return ".", False
    if found.large_wholes:
        return seen, True
    if grouped or any(map(numerals.is_currency, found.units)):
        return OTHER_MARK[seen], True
    return seen if context.separator == ";" else ".", True


def _grouping_note(name: str, seen: str, mark: str, ambiguous: bool, options: ReadOptions) -> Note:
    meaning = "a decimal mark (1.234)" if seen == mark else "a thousands separator (1234)"
    text = f"In “{name}”, the {MARK_NAMES[seen]} in numbers like 1{seen}234 was read as {meaning}."
    return _mark_note(
        name, text + " The file is ambiguous here." * ambiguous, mark, ambiguous, options
    )


def _mark_note(name: str, text: str, mark: str, ambiguous: bool, options: ReadOptions) -> Note:
    other = OTHER_MARK[mark]
    label = f"Read with decimal {MARK_NAMES[other]}s"
    return Note(text, name, (), ambiguous, label, replace(options, decimal=other))


def as_dates(name: str, shapes: list[Shape], count: int, context: Context) -> Attempt:
    forms = {shape.form: form for shape in shapes if (form := dates.date_form(shape.form))}
    options = context.options
    attempt = Attempt(
        Kind.DATE, dates.days_of(shapes, count, day_first=options.day_first is not False)
    )
    if options.day_first is None and any(form.either_order for form in forms.values()):
        _choose_order(name, attempt, dates.days_of(shapes, count, day_first=False), forms, context)
    if any(form.short_year for form in forms.values()):
        leading = dates.days_of(shapes, count, day_first=True, year_first=True)
        attempt = _place_year(name, attempt, leading, options)
    if any("zone_hour" in form.fields for form in forms.values()):
        attempt.notes.append(Note(f"The times in “{name}” were converted to UTC.", name))
    return attempt


def _place_year(name: str, last: Attempt, leading: Floats, options: ReadOptions) -> Attempt:
    """24/03/01 is in 2001 or in 2024. `leading` has the dates with their first part as the year."""
    ours, theirs = (days[~np.isnan(days)] for days in (last.values, leading))
    possible = len(theirs) >= len(ours) and not np.array_equal(ours, theirs)
    # Dates that lie close together are likelier than the same dates spread over decades.
    doubt = possible and bool(len(theirs) > len(ours) or np.ptp(theirs) < np.ptp(ours))
    first = options.year_first
    if first is None:
        first = doubt and options.day_first is None and _year_leads(ours, theirs)
    attempt = Attempt(Kind.DATE, leading) if first else last
    century = 1900 + dates.CENTURY_TURN
    text = (
        f"In “{name}”, the {'first' if first else 'last'} part of each date was read as a year, "
        f"{century} to {century + 99}."
    )
    doubt = doubt and options.year_first is None
    note = Note(text + " The file is ambiguous here." * doubt, name, ambiguous=doubt)
    if doubt or first:
        label = f"Read the year {'last' if first else 'first'}"
        note = replace(note, other_label=label, other=replace(options, year_first=not first))
    attempt.notes.append(note)
    return attempt


def _year_leads(last: Floats, leading: Floats) -> bool:
    if len(leading) > len(last):
        return 10 * len(last) < 9 * len(leading)  # and not for the sake of one slip
    # A yearly series, such as 31/12/19, 31/12/20, is dated at the start or end of a month.
    days = last.astype("datetime64[D]")
    at_turn = (days - 1).astype("datetime64[M]") != (days + 1).astype("datetime64[M]")
    return len(last) > 2 and _in_order(leading) and not at_turn.all()


def _in_order(days: Floats) -> bool:
    steps = np.diff(days[~np.isnan(days)])
    return bool((steps >= 0).all() or (steps <= 0).all())


def _largest_jump(days: Floats) -> float:
    """As a multiple of the usual step."""
    steps = np.diff(np.unique(np.floor(days[~np.isnan(days)])))
    return float(steps.max() / np.median(steps)) if len(steps) else 1.0


def _choose_order(
    name: str, attempt: Attempt, swapped: Floats, forms: dict[str, dates.DateForm], context: Context
) -> None:
    straight = attempt.values
    only_day_first = np.count_nonzero(np.isnan(swapped) & ~np.isnan(straight))
    only_month_first = np.count_nonzero(np.isnan(straight) & ~np.isnan(swapped))
    doubt = ""
    if only_day_first or only_month_first:
        day_first = attempt.day_first = bool(only_day_first >= only_month_first)
        if only_day_first and only_month_first:
            doubt = "It mixes both orders, so it is ambiguous."
    elif np.array_equal(straight, swapped, equal_nan=True):
        return
    elif context.day_first is not None:
        day_first = context.day_first
    else:
        attempt.unsettled = True
        day_first = _likely_day_first(straight, swapped, forms, context)
        doubt = "No part is above 12, so the order is ambiguous."
    attempt.values = straight if day_first else swapped
    if doubt or attempt.day_first is None:
        taken, other = ("day", "month") if day_first else ("month", "day")
        doubt_or_reason = doubt or "The file's other dates are in that order."
        text = f"The dates in “{name}” were read {taken} first. {doubt_or_reason}"
        options = replace(context.options, day_first=not day_first)
        attempt.notes.append(Note(text, name, (), bool(doubt), f"Read as {other} first", options))


def _likely_day_first(
    straight: Floats, swapped: Floats, forms: dict[str, dates.DateForm], context: Context
) -> bool:
    if context.separator == ";" or context.decimals[","] or any("." in f[:3] for f in forms):
        return True
    if _in_order(straight) != _in_order(swapped):
        return _in_order(straight)
    # The first of each month is likelier than the first twelve days of each January.
    jumps = [_largest_jump(days) for days in (straight, swapped)]
    if _in_order(straight) and min(jumps) < 1.2 and max(jumps) > 20:
        return jumps[0] < jumps[1]
    # American programs write 3/7/2024 and "PM"; others write 07/03/2024.
    return not any(form.half or re.match(r"9\D|\d+\D9\D", text) for text, form in forms.items())
