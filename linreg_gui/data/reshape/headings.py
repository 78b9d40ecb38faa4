"""What a run of headings stands for, such as years, months or replicates, and its values."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from linreg_gui.data import arrow
from linreg_gui.data.dataset import Column, Kind, categories, numbers
from linreg_gui.data.read.cells import Cells
from linreg_gui.data.read.types.attempt import Context
from linreg_gui.data.read.types.dates import date_form
from linreg_gui.data.read.types.kinds import typed
from linreg_gui.data.read.types.shapes import rough_form

YEARS = range(1500, 2201)
_NUMBER = re.compile(r"(?:^-)?\d+(?:[.,]\d+)?")
_BLANK = "\0"  # in a pattern, where the headings differ
_MONTH, _DATE = f"{_BLANK}month", f"{_BLANK}date"
_QUARTER = re.compile(rf"(?:q|qtr|quarter)\W?{_BLANK}")
_REPEAT = "rep|repl|replicate|replica|repeat|run|trial|read|reading|well|measurement|inj|injection"
_LETTERED = re.compile(rf"(.*\b(?:{_REPEAT})[ _.-]+)[a-z]", re.IGNORECASE)
_REPEATS = re.compile(rf"(?<![^\W\d_])(?:{_REPEAT})(?![^\W\d_])", re.IGNORECASE)
_TIMES = re.compile(r"time|t|day|week|wk|month|hour|hr|h|min|visit|wave|age|dose", re.IGNORECASE)
_YEAR_WORDS = re.compile(r"x|y|f|yr|fy|year", re.IGNORECASE)


class Series(StrEnum):
    """Each value is the usual name of the column that the headings become."""

    YEARS = "year"
    DATES = "date"
    MONTHS = "month"
    QUARTERS = "quarter"
    REPLICATES = "replicate"
    TIMES = "time"  # week 1, week 2
    AMOUNTS = "level"  # 400, 410, or 5 mg, 10 mg
    NUMBERED = "item"  # x1, x2
    GROUPS = "group"


@dataclass(frozen=True)
class Headings:
    series: Series
    column: Column  # a row for each heading, under a fitting name
    measure: str = "value"  # a fitting name for the cells beneath them


def pattern_of(name: str) -> str:
    """Blank out the part of a heading that would differ along a series."""
    if month_of(name):
        return _MONTH
    if date_form(rough_form(name)):
        return _DATE
    if lettered := _LETTERED.fullmatch(name):
        return lettered[1].casefold() + _BLANK
    number = _number_in(name)
    return _NUMBER.sub(lambda found: _BLANK if found[0] == number else found[0], name.casefold())


def month_of(name: str) -> int:
    """Return the number of the month that a word names, or 0."""
    word = name.rstrip(".")
    form = date_form(f"{word} 9999") if word.isalpha() else None
    return form.month if form else 0


def runs_in(names: Sequence[str]) -> list[list[str]]:
    """Group headings that follow one pattern, the longest run first."""
    runs: dict[str, list[str]] = {}
    for name in names:
        runs.setdefault(pattern_of(name), []).append(name)
    for pattern, run in runs.items():
        if pattern.endswith(f"_{_BLANK}"):  # a repeated heading is read as OD, OD_2, OD_3
            run[:0] = runs.get(pattern[:-2], [])
    return sorted((run for run in runs.values() if len(run) > 1), key=len, reverse=True)


def read_headings(names: Sequence[str]) -> Headings:
    """Turn headings into values: years and amounts as numbers, dates as dates, the rest levels."""

    def levels(series: Series, measure: str = "value") -> Headings:
        return Headings(series, categories(str(series), names, list(names)), measure)

    patterns = set(map(pattern_of, names))
    if patterns == {_MONTH}:
        return Headings(Series.MONTHS, categories("month", names, sorted(names, key=month_of)))
    if patterns == {_DATE}:
        dates = typed("date", Cells(arrow.strings(names)), Context(), Kind.DATE).column
        return Headings(Series.DATES, dates) if dates.complete else levels(Series.GROUPS)
    if patterns == {names[0].casefold(), f"{names[0].casefold()}_{_BLANK}"}:
        return levels(Series.REPLICATES, names[0])
    if len(patterns) > 1 or _BLANK not in (pattern := patterns.pop()):
        return levels(Series.GROUPS)
    if _REPEATS.search(pattern):
        return levels(Series.REPLICATES, _stem(_REPEATS.split(names[0])[0]) or "reading")
    values = [float(_number_in(name).replace(",", ".")) for name in names]
    if _QUARTER.fullmatch(pattern) and values == [1, 2, 3, 4]:
        return levels(Series.QUARTERS)
    stem, column = _stem(names[0]), numbers("", values)
    if all(value.is_integer() and int(value) in YEARS for value in values):
        measure = stem if stem and not _YEAR_WORDS.fullmatch(stem) else "value"
        return Headings(Series.YEARS, replace(column, name="year"), measure)
    if _TIMES.fullmatch(stem):
        return Headings(Series.TIMES, replace(column, name=stem if len(stem) > 2 else "time"))
    if stem and (np.diff(values) == 1).all():
        return levels(Series.NUMBERED, "value" if stem == "column" else stem)
    return Headings(Series.AMOUNTS, replace(column, name="level"))


def _number_in(name: str) -> str:
    """Pick the number that varies along a series: a year if there is one, or else the last."""
    found: list[str] = _NUMBER.findall(name)
    years = [text for text in found if len(text) == 4 and text.isdecimal() and int(text) in YEARS]
    return (years or found or [""])[-1]


def _stem(name: str) -> str:
    """Strip a heading of its varying number, and of the punctuation around that."""
    stem = name.replace(number, " ") if (number := _number_in(name)) else name
    return " ".join(re.sub(r"[\[(]\s*(?:YR)?\s*[\])]", "", stem).strip(" _.-#:").split())
