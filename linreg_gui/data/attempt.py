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
    asked = context.options.day_first
    attempt = Attempt(Kind.DATE, dates.days_of(shapes, count, day_first=asked is not False))
    if asked is None and any(form.either_order for form in forms.values()):
        _choose_order(name, attempt, dates.days_of(shapes, count, day_first=False), forms, context)
    if any(form.short_year for form in forms.values()):
        first = 1900 + dates.CENTURY_TURN
        text = (
            f"In “{name}”, the last part of each date was read as a year, {first} to {first + 99}."
        )
        doubt = any(f.either_order for f in forms.values()) and _year_may_lead(shapes, attempt)
        text += " The year may come first instead; if so, write it in full." * doubt
        attempt.notes.append(Note(text, name, ambiguous=doubt))
    if any("zone_hour" in form.fields for form in forms.values()):
        attempt.notes.append(Note(f"The times in “{name}” were converted to UTC.", name))
    return attempt


def _year_may_lead(shapes: list[Shape], attempt: Attempt) -> bool:
    """As in 24/03/01, 24/03/02, where the last part changes more often than the first."""
    padded = [shape.digits for shape in shapes if shape.digits.shape[1] >= 6]
    if not padded or attempt.day_first is False:
        return False
    digits = np.concatenate([some[:1000, :6] for some in padded])
    firsts, lasts = (len(np.unique(digits[:, at : at + 2], axis=0)) for at in (0, 4))
    return firsts < lasts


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
    steps = [np.diff(days[~np.isnan(days)]) for days in (straight, swapped)]
    in_order = [bool((step >= 0).all() or (step <= 0).all()) for step in steps]
    if in_order[0] != in_order[1]:
        return in_order[0]
    # American programs write 3/7/2024 and "PM"; others write 07/03/2024.
    return not any(form.half or re.match(r"9\D|\d+\D9\D", text) for text, form in forms.items())
