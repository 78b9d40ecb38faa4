"""Lags and changes, the seasons of a date, and a date made from its parts."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.data import arrow
from linreg_gui.data.dataset import GAP, Column, Kind
from linreg_gui.errors import LinregError
from linreg_gui.model.formula.expression import Call, Expr, Name, Number, Text, call, label
from linreg_gui.model.terms.record import EPOCH, Function, OfColumns, Spelling, Writer
from linreg_gui.model.timeline import MAX_LAG, taken

if TYPE_CHECKING:
    from linreg_gui.model.terms.evaluate import Evaluator

MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
_NAMED = '''\
def named(places, *names):
    """The name at each place, counted from 1."""
    return pd.Series(places, data.index).map(dict(enumerate(names, 1)))'''
_DATE_OF = '''\
def date_of(year, month):
    """The month's first day, in days since 1970-01-01."""
    parts = pd.DataFrame({"year": year, "month": month, "day": 1}, data.index)
    return (pd.to_datetime(parts, errors="coerce") - pd.Timestamp("1970")).dt.days'''


def periods_back(expr: Call) -> int:
    """Return the k of lag(x, k) or diff(x, k)."""
    periods = expr.arguments[-1]
    return int(periods.value) if expr.arguments[1:] and isinstance(periods, Number) else 1


def _periods_fault(expr: Call) -> str:
    match expr.arguments[1:]:
        case ():
            return ""
        case (Number(periods),) if 1 <= periods <= MAX_LAG and periods == int(periods):
            return ""
    return f"The periods are a whole number from 1 to {MAX_LAG:,}, as in {expr.function}(x, 12)."


def _lag(evaluator: Evaluator, lag: Call) -> Column:
    assert evaluator.timeline is not None
    rows = evaluator.timeline.earlier(periods_back(lag))
    return replace(taken(evaluator.column(lag.arguments[0]), rows), label="")


def _diff(evaluator: Evaluator, diff: Call) -> Floats:
    return evaluator.numbers(diff.arguments[0]) - evaluator.numbers(Call("lag", diff.arguments))


def _looking_back(compute: Callable[[Evaluator, Call], Column | Floats], second: str) -> Function:
    """Describe a function of earlier rows. Without a timeline, it is a column of that name."""

    def value(evaluator: Evaluator, expr: Call) -> Column | Floats:
        if expr in evaluator.assumed:
            return evaluator.assumed[expr]
        if evaluator.timeline is not None:
            return compute(evaluator, expr)
        if label(expr) in evaluator.dataset:
            return evaluator.dataset[label(expr)]
        raise LinregError(
            f"{label(expr)} looks back in time, so it can only be part of a model that has a time "
            "order."
        )

    def as_column(writer: Writer, expr: Call) -> str:
        return writer.code(Name(label(expr)))

    return Function(
        OfColumns(value),
        Spelling(as_column, as_column, as_column),
        range(1, 3),
        fault=_periods_fault,
        second=second,
        listed=False,
        looks_back=True,
    )


def _floor_of(x: Expr, scale: float, slack: float, cycle: int) -> Expr:
    """Count from 1 the part of a cycle that x is in. The slack allows for x's rounding."""
    whole = call("floor", call("+", call("*", x, Number(scale)), Number(slack)))
    return call("+", call("%%", whole, Number(cycle)), Number(1))


def _month(x: Expr, is_date: bool) -> Expr:
    return call("month", x) if is_date else _floor_of(x, 12, 0.07, 12)


def _season(names: Sequence[str], place: Callable[[Expr, bool], Expr], of_years: bool) -> Function:
    """Describe a category whose levels are in calendar order."""

    def place_of(evaluator: Evaluator, season: Call) -> Expr:
        x = season.arguments[0]
        column = evaluator.column(x)
        is_date = column.kind is Kind.DATE
        if not is_date and not (of_years and column.kind is Kind.NUMBER):
            also = ", or a number of years such as 1949.25" if of_years else ""
            raise LinregError(f"{label(season)} needs a date{also}, and {label(x)} is not one.")
        return place(x, is_date)

    def compute(evaluator: Evaluator, season: Call) -> Column:
        places = evaluator.numbers(place_of(evaluator, season))
        codes = np.where(np.isfinite(places), places - 1, GAP).astype(np.int32)
        return Column("", Kind.CATEGORY, codes, arrow.strings(names))

    def form(template: str) -> Callable[[Writer, Call], str]:
        def spell(writer: Writer, season: Call) -> str:
            listed = writer.fill("{all}", *(writer.code(Text(name)) for name in names))
            return writer.fill(template, writer.code(place_of(writer.evaluator, season)), listed)

        return spell

    forms = form("c({1})[{0}]"), form("named({0}, {1})"), form("CHOOSE({0};{1})")
    return Function(OfColumns(compute), Spelling(*forms, python_helper=_NAMED))


def month_number(evaluator: Evaluator, month: Expr) -> Expr:
    """Write a month as a number from 1 to 12, also if its column has English names."""
    column = evaluator.column(month)
    if column.is_numeric:
        return month
    names = {level: level.strip()[:3].title() for level in column.level_names()[:100]}
    if unknown := [level for level, name in names.items() if name not in MONTHS]:
        raise LinregError(f"“{unknown[0]}” in {label(month)} is not the name of a month.")
    number: Expr = Number(0)
    for level, name in names.items():
        is_it = call("==", month, Text(level))
        number = call("+", number, call("*", Number(MONTHS.index(name) + 1), is_it))
    return number


def _date(evaluator: Evaluator, date: Call) -> Column:
    years = evaluator.numbers(date.arguments[0])
    months = evaluator.numbers(month_number(evaluator, date.arguments[1]))
    sound = np.isin(months, range(1, 13)) & (years % 1 == 0) & (years >= 1) & (years <= 9999)
    since = np.where(sound, (years - 1970) * 12 + months - 1, 0).astype(np.int64)
    days = since.astype("datetime64[M]").astype("datetime64[D]").astype(np.int64)
    return Column("", Kind.DATE, np.where(sound, days, np.nan))


def _date_form(template: str) -> Callable[[Writer, Call], str]:
    def spell(writer: Writer, date: Call) -> str:
        parts = date.arguments[0], month_number(writer.evaluator, date.arguments[1])
        return writer.fill(template, *map(writer.code, parts))

    return spell


SEASONS = {
    "months": _season(MONTHS, _month, True),
    "quarters": _season(
        ("Q1", "Q2", "Q3", "Q4"),
        lambda x, is_date: call("ceiling", call("/", _month(x, is_date), Number(3))),
        True,
    ),
    "weekdays": _season(_WEEKDAYS, lambda x, _: call("weekday", x), False),
    "hours": _season(
        [f"{hour:02}:00" for hour in range(24)], lambda x, _: _floor_of(x, 24, 1e-7, 24), False
    ),
}
SERIES = SEASONS | {
    "lag": _looking_back(_lag, "k"),
    "diff": _looking_back(_diff, "lag"),
    "date": Function(
        OfColumns(_date),
        Spelling(
            _date_form("as.numeric(as.Date(ISOdate({all}, 1)))"),
            _date_form("date_of({all})"),
            _date_form(f"(DATE({{all}};1)-{EPOCH})"),
            python_helper=_DATE_OF,
        ),
        range(2, 3),
        needs="a whole year, and a month from 1 to 12",
    ),
}
