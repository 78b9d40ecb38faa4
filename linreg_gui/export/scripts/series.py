"""The part of a script that numbers the periods, and makes a column for each lag and change."""

from typing import NamedTuple

from linreg_gui.export.dialect import Dialect
from linreg_gui.model.clock import Clock, Unit
from linreg_gui.model.formula.expression import Call, Expr, Name, Number, call, label
from linreg_gui.model.terms.series import periods_back
from linreg_gui.model.timeline import Timeline


class Periods(NamedTuple):
    """The code from which a template numbers each row's period."""

    time: str  # empty for the order in which the rows stand
    levels: str  # of a time that is a category
    steps: str  # from the first period; empty where the rows are counted instead
    group: str
    spacing: str


def periods(timeline: Timeline, dialect: Dialect) -> Periods:
    time, group = timeline.time, timeline.group
    steps = ""
    if time is not None and time.levels is None and timeline.counts_steps:
        steps = dialect.code(_steps(timeline.clock, Name(time.name)))
    return Periods(
        "" if time is None else dialect.name(time.name),
        "" if time is None else ", ".join(map(dialect.text, time.level_names())),
        steps,
        "" if group is None else dialect.name(group.name),
        f"{timeline.spacing:.0e}",
    )


def lag_line(expr: Call, dialect: Dialect) -> str:
    """Write the statement that adds a lag or a change to the script's table."""
    column, x = dialect.code(Name(label(expr))), dialect.code(expr.arguments[0])
    opened = f"{expr.function}_by_period({x}, {periods_back(expr)}"
    if dialect.language == "r":
        return f"data${column} <- with(data, {opened}, .period))"
    return f"data = data.assign(**{{{dialect.text(label(expr))}: {opened})}})"


def _steps(clock: Clock, time: Expr) -> Expr:
    def ticks(at: Expr) -> Expr:
        match clock.unit:
            case Unit.NUMBER | Unit.DAY:
                return at
            case Unit.TWELFTH:
                return call("*", Number(12), at)
            case Unit.MONTH:
                return call("+", call("*", Number(12), call("year", at)), call("month", at))
            case Unit.WEEKDAY:
                weeks = call("floor", call("/", call("+", at, Number(3)), Number(7)))
                return call("+", call("*", Number(5), weeks), call("weekday", at))

    # Whole ticks are counted from 0. Others are counted from the first, so that they round alike.
    is_whole = clock.unit in (Unit.MONTH, Unit.WEEKDAY)
    since = ticks(time if is_whole else call("-", time, Number(clock.first)))
    return call("floor" if is_whole else "round", call("/", since, Number(clock.step)))
