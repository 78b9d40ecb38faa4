"""How a series counts time: its unit and its step, learned from the values of its time column."""

from enum import StrEnum
from typing import Annotated, Literal

import msgspec
import numpy as np

from linreg_gui.arrays import Floats

_DAY = 86_400_000  # milliseconds
YEARS = 1000, 3000  # a number in this range may be a year
_TWELFTH_ROUNDING = 0.125  # of a month, as in years written to two decimals


class Unit(StrEnum):
    """What a clock's ticks count."""

    NUMBER = "number"
    TWELFTH = "twelfth"  # of a year that is written as a number, such as 1949.083
    DAY = "day"
    WEEKDAY = "weekday"
    MONTH = "month"


class Clock(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    unit: Unit
    step: Annotated[float, msgspec.Meta(gt=0)]  # in ticks
    regular: bool  # every time is a whole number of steps from the others
    first: float  # the earliest time, as its column has it
    month_ends: bool = False

    def ticks(self, times: Floats) -> Floats:
        """Count the units from the first time to each of these."""
        return _ticks(self.unit, times) - _ticks(self.unit, np.array([self.first]))

    def periods(self, times: Floats) -> Floats:
        """Number each time's period from the first. It is NaN for a time between two periods."""
        steps = self.ticks(times) / self.step
        slack = _TWELFTH_ROUNDING if self.unit is Unit.TWELFTH else 1e-4
        return np.where(np.abs(steps - np.rint(steps)) <= slack, np.rint(steps), np.nan)

    def after(self, time: float, count: int) -> Floats:
        """List the next `count` times. Months' last days stay last days."""
        ahead = self.step * np.arange(1, count + 1)
        ticks: Floats = _ticks(self.unit, np.array([time])) + ahead
        match self.unit:
            case Unit.NUMBER:
                return np.round(ticks, 9 - int(np.floor(np.log10(self.step))))
            case Unit.TWELFTH:
                return np.round(np.rint(ticks * 2) / 24, 6)
            case Unit.DAY:
                return np.rint(ticks * _DAY) / _DAY
            case Unit.WEEKDAY:
                return ticks // 5 * 7 + ticks % 5 - 3 + time % 1
            case Unit.MONTH:
                last = _month_start(ticks + 1) - 1 + time % 1
                into = self.first - _month_start(_months(np.array([self.first])))[0]
                return last if self.month_ends else np.minimum(_month_start(ticks) + into, last)

    @property
    def rhythm(self) -> tuple[str, int]:
        """A period's name, and how many periods make a round of seasons: 1 if there are none."""
        monthly = {1: ("month", 12), 3: ("quarter", 4), 6: ("half-year", 2), 12: ("year", 1)}
        match self.unit:
            case Unit.MONTH | Unit.TWELFTH:
                return monthly.get(round(self.step), ("period", 1))
            case Unit.WEEKDAY:
                return "weekday", 5
            case Unit.DAY:
                daily = {30: ("half-hour", 48), 60: ("hour", 24), 1440: ("day", 7)}
                return (daily | {10_080: ("week", 52)}).get(round(self.step * 1440), ("period", 1))
            case Unit.NUMBER:
                is_yearly = self.step == 1 and YEARS[0] < self.first < YEARS[1]
                return "year" if is_yearly else "period", 1


def clock_of(times: Floats, are_dates: bool) -> Clock:
    """Find the unit and the step: the commonest difference between neighbouring times."""
    times = np.unique(times[np.isfinite(times)])
    if len(times) < 2:
        return Clock(Unit.NUMBER, 1.0, True, float(times[0]) if len(times) else 0.0)
    unit, month_ends = _date_unit(times) if are_dates else (_number_unit(times), False)
    gaps = np.diff(_ticks(unit, times))
    if unit is Unit.TWELFTH:
        step = _commonest(np.rint(gaps))
    elif unit is Unit.DAY:
        step = max(_commonest(np.rint(gaps * _DAY)), 1) / _DAY
    else:  # what the times' own rounding leaves of a difference
        digits = 13 - int(np.ceil(np.log10(np.abs(times).max())))
        step = _commonest(np.round(gaps, min(digits, 300))) or _commonest(gaps)
    clock = Clock(unit, step, True, float(times[0]), month_ends)
    return msgspec.structs.replace(clock, regular=bool((np.diff(clock.periods(times)) > 0).all()))


def _commonest(values: Floats) -> float:
    distinct, counts = np.unique(values, return_counts=True)
    return float(distinct[counts.argmax()])


def _date_unit(days: Floats) -> tuple[Unit, bool]:
    if np.ptp(days % 1) > 1e-7:
        return Unit.DAY, False
    months = _months(days)
    month_ends = bool((_months(days + 1) > months).all())
    if month_ends or np.ptp(np.floor(days) - _month_start(months)) == 0:
        return Unit.MONTH, month_ends
    is_daily = _commonest(np.rint(np.diff(days))) == 1
    on_weekdays = ((np.floor(days) + 3) % 7 < 5).all()
    return Unit.WEEKDAY if is_daily and on_weekdays else Unit.DAY, False


def _number_unit(times: Floats) -> Unit:
    if not YEARS[0] < times[0] < times[-1] < YEARS[1]:
        return Unit.NUMBER
    months = (times - times[0]) * 12
    whole = np.rint(months)
    on_months = (np.abs(months - whole) <= _TWELFTH_ROUNDING).all() and np.diff(whole).all()
    return Unit.TWELFTH if on_months and _commonest(np.diff(whole)) in (1, 3) else Unit.NUMBER


def _ticks(unit: Unit, times: Floats) -> Floats:
    match unit:
        case Unit.NUMBER | Unit.DAY:
            return times
        case Unit.TWELFTH:
            return times * 12
        case Unit.WEEKDAY:
            weeks, days = np.divmod(np.floor(times) + 3, 7)  # 1970 began on a Thursday
            return np.where(days < 5, weeks * 5 + days, np.nan)
        case Unit.MONTH:
            return _months(times)


def since_1970(days: Floats, unit: Literal["M", "Y"]) -> Floats:
    """Count the whole months or years from 1970 to each date."""
    known = np.isfinite(days)
    whole = np.floor(np.where(known, days, 0)).astype(np.int64).astype("datetime64[D]")
    return np.where(known, whole.astype(f"datetime64[{unit}]").astype(np.int64), np.nan)


def _months(days: Floats) -> Floats:
    return since_1970(days, "M")


def _month_start(months: Floats) -> Floats:
    starts = months.astype(np.int64).astype("datetime64[M]").astype("datetime64[D]")
    return starts.astype(np.int64).astype(float)
