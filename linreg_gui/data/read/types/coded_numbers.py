"""Numbers that stand for something else: a gap, as -999 does, or a date, as 201812 does."""

import re
from dataclasses import replace

import msgspec
import numpy as np

from linreg_gui.arrays import Bools, Floats
from linreg_gui.data import arrow
from linreg_gui.data.dataset import Kind, number_text
from linreg_gui.data.read.options import Note, ReadOptions, noted
from linreg_gui.data.read.types import dates, numerals
from linreg_gui.data.read.types.attempt import Typed, gap_note, kind_note
from linreg_gui.data.read.types.shapes import shapes_of
from linreg_gui.words import counted

_NINES = re.compile(r"-?9{2,}(?:\.9+)?|-9\.9{2,}")
# A survey's reasons for a gap, and the ends of an integer's range.
_OTHER_CODE = re.compile(r"-?(?:([678])\1+(?:\.\1+)?|9+[78]|3276[78]|214748364[78])|-999\.25|65535")
_FILL_VALUE = re.compile(r"-?(?:1\.00|9\.9\d|3\.40|1\.70|1\.80)e\+(?:[2-9]\d|\d{3})")  # to 3 digits
_DATE_NAME = re.compile(
    r"dat(?:e|um|a\b)|day|when|time|fecha|month|monat|\bmois|\bmes\b|period|year|yyyy|ymd|born|birth|"
    r"(?<![a-z])(?:dt|ym|dob|tag|jour|week)(?![a-z])|日付|日期|年月",
    re.IGNORECASE,
)
_UNNAMED = re.compile(r"column\d+|Unnamed: \d+")
_FULL_SCALE = (32_767, 32_768, 65_535)  # what a saturated detector reads, as well as a code
_SMALL_CODES = (-1, -9, -0.99)
_JUDGED = 10_000  # rows
_FEW = 5  # other values, below which nothing is far from them


def decoded(result: Typed, options: ReadOptions, *, dates_too: bool) -> Typed:
    """Turn plain numbers' missing codes into gaps, and their written-out dates into dates."""
    column = result.column
    if column.kind is not Kind.NUMBER or column.origin.minutes_first is not None or not len(column):
        return result
    for mark in options.missing:
        code = numerals.numbers_of(shapes_of(arrow.strings([mark])), 1, ".,", {""})[0]
        if (coded := result.column.values == code).any():
            _make_gaps(result, coded)
            result.missing[mark] += int(np.count_nonzero(coded))
    low, high = _ends(result.column.values)
    kept: set[float] = set()
    taken: list[float] = []
    # From the outside in, as a column may hold both -9999 and -999.
    while codes := [end for end in {low, high} - kept if is_missing_code(end)]:
        code = max(codes, key=abs)
        if _take_for_gaps(result, code, taken, options):
            taken.append(code)
            low, high = _ends(result.column.values)
        else:
            kept.add(code)
    if low in _SMALL_CODES:
        _note_lone_negative(result, low, options)
    if dates_too:
        _take_for_dates(result, low, high, options)
    return result


def is_missing_code(value: float) -> bool:
    """Whether it is written like -99, 8888 or -1e30, as codes for a missing value often are."""
    text = number_text(value)
    return bool(
        _NINES.fullmatch(text) or _OTHER_CODE.fullmatch(text) or _FILL_VALUE.match(f"{value:.2e}")
    )


def _ends(values: Floats) -> tuple[float, float]:
    return float(np.fmin.reduce(values)), float(np.fmax.reduce(values))


def _make_gaps(result: Typed, coded: Bools) -> None:
    result.column = replace(result.column, values=np.where(coded, np.nan, result.column.values))


def _take_for_gaps(result: Typed, code: float, taken: list[float], options: ReadOptions) -> bool:
    """Make a code a gap if it can hardly be a value, or note it if it is only suspect."""
    name, values = result.column.name, result.column.values
    coded, mark = values == code, number_text(code)
    rest = _without_outer_codes(values[~coded & np.isfinite(values)], code)
    if len(rest) < (1 if code <= -9999 and _NINES.fullmatch(mark) else _FEW):
        return False
    repeated, (low, high) = int(np.count_nonzero(coded)) > 1, _ends(rest)
    far, suspect = _distance(code, low, high, repeated=repeated)
    if not _is_unmistakable(code, low, high, repeated=repeated) and not any(
        other * code > 0 and abs(other) < 2 * abs(code) for other in taken
    ):  # 97 and 98 are codes beside 99, and otherwise as likely outliers
        far, suspect = False, far
    rows = np.flatnonzero(coded)
    if far and not options.keep_codes:
        _make_gaps(result, coded)
        text = (
            f"In “{name}”, {mark} is far from all other values, and was read as a code for "
            f"missing in {counted(len(rows), 'cell')}."
        )
        other = msgspec.structs.replace(options, keep_codes=True)
        result.notes.append(Note(text, name, noted(rows), False, "Keep as numbers", other))
        return True
    if far or suspect:
        text = (
            f"“{name}” holds {mark}, far from its other values. It was read as a number, but may "
            "be a code for missing."
        )
        result.notes.append(gap_note(text, name, mark, rows, options))
    return False


def _note_lone_negative(result: Typed, code: float, options: ReadOptions) -> None:
    """Tell of a repeated -1 among many measurements that are never below zero."""
    name, values = result.column.name, result.column.values
    some = values[:: len(values) // _JUDGED + 1]
    rest = np.unique(some[some > code])
    measured = len(rest) > 20 and rest[0] >= 0 and (rest[-1] > 100 or (rest % 1).any())
    if measured and len(rows := np.flatnonzero(values == code)) > 1:
        mark = number_text(code)
        text = f"{mark} is the only value below zero in “{name}”, and may be a code for missing."
        result.notes.append(gap_note(text, name, mark, rows, options))


def _distance(code: float, low: float, high: float, *, repeated: bool) -> tuple[bool, bool]:
    """Whether the code is far from values of this range, and whether it is at least suspect."""
    size = max(abs(low), abs(high))
    if abs(code) > 1e19:  # the Sun's mass among the planets' is no code
        return abs(code) > 1e9 * size, False
    if code > 0:
        times = 10 if not repeated else 6 if code < 999 else 4
        return code > times * size, code > 4 * size
    # Where little or nothing else is below zero, it need not be far by the column's spread.
    suspect = code <= -99 and code < 10 * low
    distant = low - code > (high - low) / 2
    far = suspect and (repeated or code <= -999 or distant)
    return far or low - code > 2 * max(high - low, -low), suspect


def _is_unmistakable(code: float, low: float, high: float, *, repeated: bool) -> bool:
    """Whether no measurement would be spelled so. One firm's 88 repeats in each of its years."""
    if _NINES.fullmatch(number_text(code)):
        return code < 0 or low < high  # 0 or 999 may be two settings
    if code < 0:
        return code <= -666 or (repeated and low >= 0)
    return code > 1e19 or (repeated and code > 999 and code not in _FULL_SCALE)


def _without_outer_codes(values: Floats, code: float) -> Floats:
    """Leave out the other codes that a column may have, such as -999 beside -9999 or 9999."""
    while len(values):
        codes = [end for end in _ends(values) if abs(end) <= abs(code) and is_missing_code(end)]
        if not codes:
            break
        values = values[~np.isin(values, codes)]
    return values


def _take_for_dates(result: Typed, low: float, high: float, options: ReadOptions) -> None:
    column = result.column
    named = _DATE_NAME.search(re.sub("(?<=[a-z])(?=[A-Z])", " ", column.name))
    if low > 29_000 and high < 60_000 and named and "year" not in column.name.lower():
        text = f"“{column.name}” was read as numbers, but may hold a spreadsheet's day numbers."
        result.notes.append(kind_note(text, column.name, Kind.DATE, options))
    if not (named or _UNNAMED.fullmatch(column.name)) or column.unit or column.value_labels:
        return
    if (days := dates.days_from_digits(column.values, low, high)) is None:
        return
    known = np.isfinite(days)
    if not named and not _is_calendar(days[known]):
        return
    row = int(known.argmax())
    result.column = replace(column, kind=Kind.DATE, values=days)
    text = f"“{column.name}” was read as dates: {column.text(row)} is {result.column.text(row)}."
    result.notes.append(kind_note(text, column.name, Kind.NUMBER, options))


def _is_calendar(days: Floats) -> bool:
    """Whether they run in order over the turn of a year, which plain counting would not do."""
    steps = np.diff(days)
    years = days[[0, -1]].astype("datetime64[D]").astype("datetime64[Y]")
    in_order = (steps >= 0).all() or (steps <= 0).all()
    return bool(len(days) > 12 and in_order and years[0] != years[1])
