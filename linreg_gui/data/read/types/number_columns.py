"""Reading a column's texts as numbers, and settling their decimal mark and unit."""

import numpy as np
from msgspec.structs import replace

from linreg_gui.arrays import Floats
from linreg_gui.data.dataset import Kind
from linreg_gui.data.read.options import Note, ReadOptions
from linreg_gui.data.read.types import numerals
from linreg_gui.data.read.types.attempt import Attempt, Context, kind_note
from linreg_gui.data.read.types.numerals import OTHER_MARK, Census
from linreg_gui.data.read.types.shapes import Shape

MARK_NAMES = {".": "point", ",": "comma"}


def as_numbers(
    name: str, shapes: list[Shape], count: int, found: Census, others: Floats, context: Context
) -> Attempt:
    """Read texts as numbers. `others` were numbers already, and `found` counts them too."""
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
        attempt.unit = "" if fraction else "%"
        attempt.notes.append(_percent_note(name, fraction, context.options))
    elif unit:
        attempt.unit = unit
        text = f"“{name}” was read as numbers, without the “{unit}” in its cells."
        attempt.notes.append(kind_note(text, name, Kind.CATEGORY, context.options))
    if len(others) == 0 and numerals.may_be_codes(shapes):
        text = f"In “{name}”, cells like 2E3 were read as numbers (2000), but may be codes."
        note = kind_note(text, name, Kind.CATEGORY, context.options)
        attempt.notes.append(replace(note, ambiguous=True))
    if any(numerals.CITATION.search(shape.form) for shape in shapes):
        attempt.notes.append(Note(f"In “{name}”, footnote marks such as [1] were ignored.", name))
    return attempt


def _units(found: Census) -> set[str]:
    """Choose the column's one unit. A cell in another is not read, lest 2 kg be 2 g."""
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
    """Return the decimal marks to try, in order."""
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
    """Guess the decimal mark where all are like that in 1,234, and say if it is in doubt."""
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
    if ambiguous:
        text += " The file is ambiguous here."
    return _mark_note(name, text, mark, ambiguous, options)


def _mark_note(name: str, text: str, mark: str, ambiguous: bool, options: ReadOptions) -> Note:
    other = OTHER_MARK[mark]
    label = f"Read with decimal {MARK_NAMES[other]}s"
    return Note(text, name, (), ambiguous, label, replace(options, decimal=other))
