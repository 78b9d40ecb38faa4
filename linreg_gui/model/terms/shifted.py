"""Lags rewritten as columns of earlier values, so that a series can be carried on row by row."""

from typing import NamedTuple

from linreg_gui.model.formula.expression import ROW, Call, Expr, Name, Number, call, label, source
from linreg_gui.model.terms.functions import FUNCTIONS
from linreg_gui.model.terms.inverse import RESULT
from linreg_gui.model.terms.record import Learned
from linreg_gui.model.terms.series import periods_back
from linreg_gui.model.terms.variables import inputs_of, is_summary, spelled_out

_MARK = "\0"  # no column's name has it


class Shift(NamedTuple):
    """A column, some periods earlier."""

    column: str
    periods: int

    @property
    def name(self) -> str:
        return f"{self.column}{_MARK}{self.periods}" if self.periods else self.column


def shifted(expr: Expr, learned: Learned, periods: int = 0) -> Expr:
    """Push every lag down to the columns, which are then named as `Shift.name` has it."""
    match expr := spelled_out(expr):
        case _ if isinstance(expr, Name) or expr == ROW:
            return Name(Shift(label(expr), periods).name)
        case Call() if is_summary(expr):
            return Number(learned[source(expr)])
        case Call("lag", (x, *_)):
            return shifted(x, learned, periods + periods_back(expr))
        case Call("diff", (x, *_)):
            before = shifted(x, learned, periods + periods_back(expr))
            return call("-", shifted(x, learned, periods), before)
        case Call(function, arguments):
            return Call(function, tuple(shifted(inner, learned, periods) for inner in arguments))
    return expr


def shifts_in(expr: Expr) -> list[Shift]:
    """List the columns of an expression that `shifted` has made."""
    parts = (label(name).partition(_MARK) for name in inputs_of(expr))
    return [Shift(column, int(periods or 0)) for column, _, periods in parts]


def summed_back(response: Expr) -> tuple[Expr, Expr] | None:
    """Part a shifted response into its level and a formula for that level, in terms of RESULT.

    For diff(log(y)) the level is log(y), and the formula adds the last level to RESULT. It gives
    None if the level cannot be worked out.
    """
    undone: Expr | None = RESULT
    while undone is not None and any(shift.periods for shift in shifts_in(response)):
        if not isinstance(response, Call):
            return None
        function, arguments = response.function, response.arguments
        unknown = [a for a in arguments if any(not shift.periods for shift in shifts_in(a))]
        known = [None if argument in unknown else argument for argument in arguments]
        plain = all(other is None or isinstance(other, Number) for other in known)
        inverse = FUNCTIONS[function].inverse
        if inverse is None or len(unknown) != 1 or not (plain or function in ("+", "-", "*", "/")):
            return None
        response, undone = unknown[0], inverse(undone, *known)
    return None if undone is None else (response, undone)
