"""Reading a column's texts as dates, and settling the order of their parts."""

import re
from datetime import date
from functools import partial

import numpy as np
from msgspec.structs import replace

from linreg_gui.arrays import Floats
from linreg_gui.data.dataset import Kind
from linreg_gui.data.read.options import Note, ReadOptions
from linreg_gui.data.read.types import dates
from linreg_gui.data.read.types.attempt import Attempt, Context
from linreg_gui.data.read.types.shapes import Shape

_BIRTH_NAME = re.compile(
    r"born|birth|(?<![a-z])(?:dob|d\.o\.b|b(?:date|day))|geburt|geboren|geboorte|naissance|"
    r"nacimiento|nascita|nascimento",
    re.IGNORECASE,
)


def as_dates(name: str, shapes: list[Shape], count: int, context: Context) -> Attempt:
    forms = {shape.form: form for shape in shapes if (form := dates.date_form(shape.form))}
    options = context.options
    # Nobody is born in the future.
    first_year = date.today().year - 99 if _BIRTH_NAME.search(name) else dates.FIRST_SHORT_YEAR
    read = partial(dates.days_of, shapes, count, first_year=first_year)
    attempt = Attempt(Kind.DATE, read(day_first=options.day_first is not False))
    if options.day_first is None and any(form.either_order for form in forms.values()):
        _choose_order(name, attempt, read(day_first=False), forms, context)
    if any(form.short_year for form in forms.values()):
        leading = read(day_first=True, year_first=True)
        attempt = _place_year(name, attempt, leading, first_year, options)
    if any(form.zoned and not text.endswith("Z") for text, form in forms.items()):
        attempt.notes.append(zone_note(name))
    return attempt


def zone_note(name: str) -> Note:
    return Note(f"The times in “{name}” keep their local clock, without its time zone.", name)


def _place_year(
    name: str, last: Attempt, leading: Floats, first_year: int, options: ReadOptions
) -> Attempt:
    """Decide whether 24/03/01 is in 2001 or 2024. `leading` has the dates read year first."""
    ours, theirs = (days[~np.isnan(days)] for days in (last.values, leading))
    possible = len(theirs) >= len(ours) and not np.array_equal(ours, theirs)
    # Dates that lie close together are likelier than the same dates spread over decades.
    doubt = possible and bool(len(theirs) > len(ours) or np.ptp(theirs) < np.ptp(ours))
    first = options.year_first
    if first is None:
        first = doubt and options.day_first is None and _year_leads(ours, theirs)
    attempt = Attempt(Kind.DATE, leading) if first else last
    text = (
        f"In “{name}”, the {'first' if first else 'last'} part of each date was read as a year, "
        f"{first_year} to {first_year + 99}."
    )
    doubt = doubt and options.year_first is None
    note = Note(f"{text} The file is ambiguous here." if doubt else text, name, ambiguous=doubt)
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
    """Return the largest step between the dates, as a multiple of the usual one."""
    steps = np.diff(np.unique(days[~np.isnan(days)]))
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
    # And a logger's readings run on through midnight.
    for both in (np.floor([straight, swapped]), (straight, swapped)) if _in_order(straight) else ():
        jumps = [_largest_jump(days) for days in both]
        if min(jumps) < 1.2 and max(jumps) > 20:
            return jumps[0] < jumps[1]
    # American programs write 3/7/2024 and "PM"; others write 07/03/2024.
    return not any(form.half or re.match(r"9\D|\d+\D9\D", text) for text, form in forms.items())
