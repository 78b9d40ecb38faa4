"""Dates as people write them, as days since 1970."""

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats, Ints
from linreg_gui.data.read.types.shapes import Shape
from linreg_gui.scratch import arrays as scratch

SERIAL_OF_1970 = 25_569  # in a spreadsheet's count of days
FIRST_SHORT_YEAR = 1940  # of the hundred that two digits can stand for
_MONTHS = (
    "january januar jänner janvier enero gennaio janeiro januari",
    "february februar février febrero febbraio fevereiro februari",
    "march märz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei maj",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août agosto augustus augusti",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
)
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er)?"
_NAME = r"(?P<name>[^\W\d_]{3,10})"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_GAP = r"(?:[-/., ]{1,2}| de | of )"
_TIME = (
    r"(?:(?:[t_: ]|, | at | - )\s*(?P<hour>\d\d?):(?P<minute>\d\d)"
    r"(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d{1,9}))?)?\s?(?:(?P<half>[ap])\.?m\.?)?"
    r"\s?(?P<zone>(?:z|utc|gmt|[a-z]{1,4}t|msk|mes?z)?\s?(?:[-+]\d\d?:?(?:\d\d)?)?"
    r"(?: ?\[?[a-z]+/[a-z_/]+\]?| [a-z]{2,4}t| utc| \([a-z ]+\))?))?"
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\.?,? )?"
_FORMS = (
    r"(?P<year>\d{4})(?P<by>[-/.]|\. )(?P<month>\d\d?)(?P=by)(?P<day>\d\d?)\.?",
    r"(?P<year>\d{4})[年년] ?(?P<month>\d\d?)[月월](?: ?(?P<day>\d\d?)[日일])?",
    rf"(?P<first>\d\d?)(?P<by>[-/])(?P<next>\d\d?)(?P=by){_YEAR}",
    r"(?P<first>\d\d?)\. ?(?P<next>\d\d?)\. ?(?P<year>\d{4})\.?",
    r"(?P<first>\d\d)\.(?P<next>\d\d)\.(?P<year>\d\d)",  # 1.2.10 would be a version
    rf"{_DAY}{_GAP}?{_NAME}{_GAP}?{_YEAR}",
    rf"{_NAME}{_GAP}{_DAY}{_GAP}{_YEAR}",
    rf"(?P<year>\d{{4}}){_GAP}{_NAME}(?:{_GAP}{_DAY})?",
    r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)(?=[t ]\d\d?:)",
    rf"{_NAME}(?:{_GAP}(?=\d{{4}})|-){_YEAR}",
    r"(?P<year>\d{4})(?:[-/]|[- ]?m)(?P<month>\d\d)",
    r"(?P<year>\d{4})m(?P<month>\d)",
    r"(?P<month>\d\d?)[-/](?P<year>\d{4})",
    r"(?P<year>\d{4})[- ]?q(?P<quarter>\d)",
    r"q(?P<quarter>\d)[- /](?P<year>\d{4})",
)
_TIMED_FORMS = (
    *(form + _TIME for form in _FORMS),
    rf"{_NAME} {_DAY}{_TIME} (?P<year>\d{{4}})",  # as C's ctime writes it
    # Instruments keep colons out, as they would from a file's name.
    r"(?P<year>\d{4})(?P<by>-?)(?P<month>\d\d)(?P=by)(?P<day>\d\d)(?:[t_ :]|(?<=-\d\d)-)"
    r"(?P<hour>\d\d)(?P<and>[-.]?)(?P<minute>\d\d)(?:(?P=and)(?P<second>\d\d))?z?",
)


@dataclass(frozen=True)
class DateForm:
    fields: dict[str, slice]  # where each part is among the digits
    month: int  # if given by name
    half: str  # "a" or "p"
    zoned: bool

    @property
    def either_order(self) -> bool:
        return "first" in self.fields

    @property
    def short_year(self) -> bool:
        return bool(self.fields["year"].stop - self.fields["year"].start == 2)


@lru_cache(maxsize=8192)
def date_form(form: str) -> DateForm | None:
    if not 6 <= len(form) <= 60 or "9" not in form:
        return None
    form = " ".join(form.lower().split())
    matches = (re.fullmatch(_WEEKDAY + pattern, form) for pattern in _TIMED_FORMS)
    if not (found := next(filter(None, matches), None)) or re.search(r"(?![09])\d", form):
        return None
    parts = {name: text for name, text in found.groupdict().items() if text}
    month = _month(parts["name"]) if "name" in parts else 0
    if month is None:
        return None
    fields = {}
    for name, text in parts.items():
        if text.isdigit():
            start = sum(map(str.isdigit, form[: found.start(name)]))
            fields[name] = slice(start, start + len(text))
    return DateForm(fields, month, parts.get("half", ""), "zone" in parts)


def _month(word: str) -> int | None:
    fits = [n for n, names in enumerate(_MONTHS, 1) if f" {word}" in f" {names}"]
    return fits[0] if len(fits) == 1 else None


def mix_periods(shapes: list[Shape]) -> bool:
    """Whether some are quarters, and others months or days."""
    forms = (date_form(shape.form) for shape in shapes)
    return len({"quarter" in form.fields for form in forms if form}) > 1


def are_seasons(shapes: list[Shape]) -> bool:
    """Whether they are like 2009-10, in which the second part is the next year and no month."""
    if not all(re.fullmatch(r"9999[-/][09]9", shape.form) for shape in shapes):
        return False
    pairs = np.concatenate([shape.digits[:, 2:] for shape in shapes]).astype(np.int16) - ord("0")
    first, second = (10 * pairs[:, at] + pairs[:, at + 1] for at in (0, 2))
    return bool(((first + 1) % 100 == second).all() and np.ptp(first))


def days_of(
    shapes: list[Shape],
    count: int,
    *,
    day_first: bool,
    year_first: bool = False,
    first_year: int = FIRST_SHORT_YEAR,
) -> Floats:
    """Return each text's date by its own clock, or NaN if it is none, like 31 February."""
    days = scratch.full(count, np.nan)
    for shape in shapes:
        progress.check()
        if form := date_form(shape.form):
            days[shape.places] = _days(shape, form, day_first, year_first, first_year)
    return days


def _days(
    shape: Shape, form: DateForm, day_first: bool, year_first: bool, first_year: int
) -> Floats:
    def part(name: str, default: int = 0) -> Ints:
        if name not in form.fields:
            return np.full(len(shape.places), default)
        digits = shape.digits[:, form.fields[name]].astype(np.int64) - ord("0")
        return np.asarray(digits @ 10 ** np.arange(digits.shape[1])[::-1])

    year, month, day = part("year"), part("month", form.month), part("day", 1)
    if year_first and form.either_order and form.short_year:
        year, month, day = part("first"), part("next"), year
    elif form.either_order:
        day, month = (part("first"), part("next"))[:: 1 if day_first else -1]
    if "quarter" in form.fields:
        month = 3 * part("quarter") - 2
    if form.short_year:
        year = first_year + (year - first_year) % 100
    hour, minute, second = part("hour"), part("minute"), part("second")
    valid = (hour <= (12 if form.half else 24)) & (minute < 60) & (second <= 60)
    if "day" not in form.fields and not form.either_order:  # 4711-03 is a code
        valid &= (year >= 1600) & (year < 2200)
    if form.half:
        hour = hour % 12 + 12 * (form.half == "p")
    minutes = 60 * hour + minute
    decimals = form.fields.get("fraction", slice(0, 0))
    ticks = 1000 * (60 * minutes + second) + 1000 * part("fraction") / 10 ** (
        decimals.stop - decimals.start
    )
    days = (_calendar_days(year, month, day) * 86_400_000 + ticks) / 86_400_000
    return np.where(valid, days, np.nan)


def _calendar_days(year: Ints, month: Ints, day: Ints | int) -> Floats:
    months = (12 * (year - 1970) + month - 1).astype("datetime64[M]")
    start, end = (m.astype("datetime64[D]").astype(np.int64) for m in (months, months + 1))
    valid = (month >= 1) & (month <= 12) & (day >= 1) & (day <= end - start)
    return np.where(valid, start + day - 1, np.nan)


def days_from_digits(values: Floats, low: float, high: float) -> Floats | None:
    """Read 201812, 20231227 and 202312271430 as dates, if all the numbers are such.

    `low` and `high` are the least and greatest of them.
    """
    width = next((w for w in (2, 4, 6, 8, 10) if 1600 <= low / 10**w <= high / 10**w < 2200), 0)
    known = np.isfinite(values) if width else None
    if known is None or (values[known] % 1).any():
        return None
    year, rest = np.divmod(values[known].astype(np.int64) * 10 ** (10 - width), 10**10)
    month, day, hour, minute, second = (rest // 100**place % 100 for place in range(4, -1, -1))
    found = _calendar_days(year, month, day if width > 2 else 1)
    if np.isnan(found).any() or hour.max() > 24 or max(minute.max(), second.max()) > 59:
        return None
    days = np.full(len(values), np.nan)
    days[known] = (found * 86_400 + 3600 * hour + 60 * minute + second) / 86_400
    return days


def days_from_numbers(values: Floats) -> tuple[Floats, str]:
    """Convert numbers that are meant as dates, and say what they were taken to be."""
    known = np.isfinite(values)
    if not known.any():
        return values, "days since 1970"
    low, high = values[known].min(), values[known].max()
    if (days := days_from_digits(values, low, high)) is not None and low < 1e9:
        return days, "year, month and day" if low > 1e7 else "year and month"
    if low >= 1000 and high < 30_000_000 and (values[known] % 1 == 0).all():
        whole = np.where(known, values, 0).astype(np.int64)
        if high < 3000:
            return _calendar_days(whole, known.astype(np.int64), 1), "years"
        if low >= 10_000_000:
            days = _calendar_days(whole // 10_000, whole // 100 % 100, whole % 100)
            return days, "year, month and day"
    if high > 1e7:
        steps = int(np.clip(np.log10(high / 1e8) // 3, 0, 3))
        unit = ("", "milli", "micro", "nano")[steps]
        return values / (86_400 * 1000**steps), f"{unit}seconds since 1970"
    if high > 29_000:  # as days since 1970, that would be after 2049
        return values - SERIAL_OF_1970, "a spreadsheet's day numbers"
    return values, "days since 1970"
