"""Dates and durations in SPSS, Stata and SAS files, which are numbers with a display format."""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.data.dataset import Kind

_DAY = 86_400  # seconds
_SPSS_EPOCH = -141_428  # 14 October 1582, in days since 1970
_EPOCH_1960 = -3653
_MAX_PERIODS = 1e9
# Stata's %tC counts the leap second that was added before each of these months.
_LEAP_MONTHS = (
    "1972-07 1973-01 1974-01 1975-01 1976-01 1977-01 1978-01 1979-01 1980-01 1981-07 1982-07 "
    "1983-07 1985-07 1988-01 1990-01 1991-01 1992-07 1993-07 1994-07 1996-01 1997-07 1999-01 "
    "2006-01 2009-01 2012-07 2015-07 2017-01"
)


class TimeFormat(NamedTuple):
    pattern: str
    kind: Kind
    convert: Callable[[Floats], Floats]  # to days since 1970, or to seconds


def _first_days(months: Floats) -> Floats:
    """Convert months since January 1960."""
    known = np.abs(months) < _MAX_PERIODS
    whole = np.floor(np.where(known, months, 0)).astype(np.int64) - 120
    days = whole.astype("datetime64[M]").astype("datetime64[D]").astype(np.int64)
    return np.where(known, days, np.nan)


def _weeks(weeks: Floats) -> Floats:
    """Convert Stata's weeks, of which every year has 52, the first from 1 January."""
    return np.asarray(_first_days(12 * (weeks // 52)) + 7 * np.floor(weeks % 52))


def _milliseconds(ticks: Floats) -> Floats:
    return (ticks + _EPOCH_1960 * _DAY * 1000) / (_DAY * 1000)


def _with_leap_seconds(ticks: Floats) -> Floats:
    days = np.array(_LEAP_MONTHS.split(), "datetime64[D]").astype(np.int64) - _EPOCH_1960
    leaps = 1000 * (days * _DAY + np.arange(1, len(days) + 1))
    return _milliseconds(ticks - 1000 * np.searchsorted(leaps, ticks, side="right"))


_SPSS = (
    TimeFormat(
        r"(?:[AEJS]?DATE|DATETIME|YMDHMS|QYR|MOYR|WKYR)[\d.]*",
        Kind.DATE,
        lambda seconds: (seconds + _SPSS_EPOCH * _DAY) / _DAY,
    ),
    TimeFormat(r"[DM]?TIME[\d.]*", Kind.NUMBER, lambda seconds: seconds),
)
_STATA = (
    # A format with no part of a date shows a time of day, or a duration.
    TimeFormat(
        r"%-?t[cC](?:HH|Hh|hH|hh|MM|mm|SS|ss|[aApP]\.?[mM]\.?|\.s+|[-:._+])+",
        Kind.NUMBER,
        lambda ticks: np.where(np.abs(ticks) > 1e10, ticks % (_DAY * 1000), ticks) / 1000,
    ),
    TimeFormat(r"%-?tc.*", Kind.DATE, _milliseconds),
    TimeFormat(r"%-?tC.*", Kind.DATE, _with_leap_seconds),
    TimeFormat(r"%-?t?d.*", Kind.DATE, lambda days: days + _EPOCH_1960),
    TimeFormat(r"%-?tw.*", Kind.DATE, _weeks),
    TimeFormat(r"%-?tm.*", Kind.DATE, _first_days),
    TimeFormat(r"%-?tq.*", Kind.DATE, lambda quarters: _first_days(3 * quarters)),
    TimeFormat(r"%-?th.*", Kind.DATE, lambda halves: _first_days(6 * halves)),
)
_SAS = (
    TimeFormat(
        r"(?i:DATETIME|DATEAMPM|MDYAMPM|DT[A-Z]+|(?:[BE]|IS)8601(?:D[NTXZ]|LX)|NLDATM[A-Z]*|"
        r"[A-Z]{3}DFDT)[\d.]*",
        Kind.DATE,
        lambda seconds: (seconds + _EPOCH_1960 * _DAY) / _DAY,
    ),
    TimeFormat(
        r"(?i:TIME|TIMEAMPM|TOD|HHMM|HOUR|MMSS|(?:[BE]|IS)8601(?:T[MXZ]|LZ)|NLTIM(?:E|AP))[\d.]*",
        Kind.NUMBER,
        lambda seconds: seconds,
    ),
    TimeFormat(
        r"(?i:DATE|DAY|DOWNAME|JULDAY|JULIAN|MINGUO|MONNAME|MONTH|MONYY|NENGO|QTRR?|WEEKDAT[EX]|"
        r"WEEKDAY|WEEK[UVW]|WORDDAT[EX]|YEAR|YYMON|YYWEEK[UVW]|(?:[BE]|IS)8601DA|NLDATE[A-Z]*|"
        r"(?:DDMMYY|MMDDYY|YYMMDD|MMYY|YYMM|YYQR?)[BCDNPS]?|"
        r"[A-Z]{3}DF(?:D[DEN]|DWN|M[NY]|WDX|WKX))[\d.]*",
        Kind.DATE,
        lambda days: days + _EPOCH_1960,
    ),
)
_FORMATS = {"SPSS": _SPSS, "Stata": _STATA, "SAS": _SAS}


def time_format(program: str, display: str) -> TimeFormat | None:
    """Look up a variable's display format. None means a plain number."""
    return next((form for form in _FORMATS[program] if re.fullmatch(form.pattern, display)), None)
