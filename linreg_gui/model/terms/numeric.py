"""Arithmetic, the functions of a number or a date, and the summaries of a column."""

from collections.abc import Callable
from typing import Any

import numpy as np

from linreg_gui.arrays import Floats, quantile
from linreg_gui.model.clock import since_1970
from linreg_gui.model.formula.expression import Call, Expr, Number, call
from linreg_gui.model.terms.record import (
    EPOCH,
    Function,
    RowByRow,
    Shorthand,
    Spelling,
    Summary,
    Writer,
)

_ONE_OR_TWO, _TWO = range(1, 3), range(2, 3)
_POSITIVE, _DIVISOR = "values above 0", "a divisor other than 0"
_R_CALENDAR = 'as.POSIXlt(as.Date(floor({0}), origin = "1970-01-01"))'
_PYTHON_CALENDAR = 'pd.DatetimeIndex(pd.to_datetime(np.floor({0}), unit="D"))'


def _log(x: Floats, base: Floats | None = None) -> Floats:
    return np.log(x) if base is None else np.log(x) / np.log(base)


def _round(x: Floats, digits: Floats | float = 0) -> Floats:
    return np.round(x, int(np.clip(np.nan_to_num(np.max(digits)), -15, 15)))


def _rounding(template: str) -> Callable[[Writer, Call], str]:
    """Spell digits as a scaling, since the languages round to digits in different ways."""

    def form(writer: Writer, rounded: Call) -> str:
        x, *digits = rounded.arguments
        if not digits:
            return writer.fill(template, writer.code(x))
        scale = call("^", Number(10), digits[0])
        return writer.operand(call("/", call("round", call("*", x, scale)), scale))

    return form


def _undo_minus(y: Expr, *operands: Number | None) -> Expr:
    if len(operands) == 1:
        return call("-", y)
    left, right = operands
    return call("-", left, y) if left else call("+", y, right or Number(0))


def _undo_power(y: Expr, base: Number | None, power: Number | None) -> Expr | None:
    """Take the root. Below the range of a rising power it is 0, and of a falling one undefined."""
    if power is None:
        return call("log", y, base) if base and base.value > 0 and base.value != 1 else None
    if power.value == 0:
        return None
    root = Number(1 / power.value)
    if power.value % 2 == 1:
        return call("*", call("sign", y), call("^", call("abs", y), root))
    if power.value < 0:
        return call("^", call("sqrt", y), Number(2 / power.value))
    return call("^", call("pmax", y, Number(0)), root)


def _undo_log(y: Expr, x: Number | None, base: Number | None = None) -> Expr | None:
    if x is not None:
        return None
    return call("exp", y) if base is None else call("^", base, y)


def _infix(sign: str) -> Spelling:
    return Spelling(f"{{0}} {sign} {{1}}", f"{{0}} {sign} {{1}}", f"{{0}}{sign}{{1}}")


def _plain(name: str, sheet: str, **more: Any) -> Function:
    """Describe a function of one number that has the same name in R and in numpy."""
    spelling = Spelling(f"{name}({{0}})", f"np.{name}({{0}})", sheet)
    return Function(RowByRow(getattr(np, name)), spelling, **more)


def _sd(x: Floats, counts: Floats | None) -> float:
    """Find the sample SD, in units in which no square overflows or vanishes."""
    cases = len(x) if counts is None else counts.sum()
    if cases <= 1:
        return np.nan
    power = int(np.frexp(np.abs(x).max())[1])
    scaled = np.ldexp(x, -power)
    squares = (scaled - np.average(scaled, weights=counts)) ** 2
    total = squares.sum() if counts is None else squares @ counts
    return float(np.ldexp(np.sqrt(total / (cases - 1)), power))


def _summary(reduce: Callable[..., Any], r: str, python: str, **more: Any) -> Function:
    """Describe a summary. A script computes it once, and a sheet has its value."""
    return Function(Summary(reduce), Spelling(r, python, ""), **more)


def _share_fault(asked: Call) -> str:
    share = asked.arguments[1]
    sound = isinstance(share, Number) and 0 <= share.value <= 1
    return "" if sound else "A quantile's share is a number from 0 to 1, as in quantile(x, 0.9)."


def _centred(x: Expr) -> Expr:
    return call("-", x, call("mean", x))


NUMERIC = {
    "+": Function(RowByRow(np.add), _infix("+"), _TWO, lambda y, a, b: call("-", y, a or b)),
    "-": Function(
        RowByRow(lambda a, b=None: -a if b is None else a - b),
        Spelling(("-{0}", "{0} - {1}"), ("-{0}", "{0} - {1}"), ("-{0}", "{0}-{1}")),
        _ONE_OR_TWO,
        _undo_minus,
    ),
    "*": Function(RowByRow(np.multiply), _infix("*"), _TWO, lambda y, a, b: call("/", y, a or b)),
    "/": Function(
        RowByRow(np.divide),
        _infix("/"),
        _TWO,
        lambda y, a, b: call("/", a, y) if a else call("*", y, b),
        _DIVISOR,
    ),
    "%%": Function(
        RowByRow(np.mod), Spelling("{0} %% {1}", "{0} % {1}", "MOD({0};{1})"), _TWO, None, _DIVISOR
    ),
    "^": Function(
        RowByRow(np.power),
        Spelling("{0}^{1}", "{0} ** {1}", "{0}^{1}"),
        _TWO,
        _undo_power,
        "values for which that power exists",
    ),
    "log": Function(
        RowByRow(_log),
        Spelling(
            "log({all})", ("np.log({0})", "(np.log({0}) / np.log({1}))"), ("LN({0})", "LOG({all})")
        ),
        _ONE_OR_TWO,
        _undo_log,
        _POSITIVE,
        second="base",
    ),
    "log2": _plain(
        "log2", "LOG({0};2)", inverse=lambda y, _: call("^", Number(2), y), needs=_POSITIVE
    ),
    "log10": _plain(
        "log10", "LOG10({0})", inverse=lambda y, _: call("^", Number(10), y), needs=_POSITIVE
    ),
    "log1p": _plain(
        "log1p", "LN(1+{0})", inverse=lambda y, _: call("expm1", y), needs="values above −1"
    ),
    "sqrt": _plain(
        "sqrt",
        "SQRT({0})",
        inverse=lambda y, _: _undo_power(y, None, Number(0.5)),
        needs="values of 0 or more",
    ),
    "exp": _plain("exp", "EXP({0})", inverse=lambda y, _: call("log", y), needs="values below 709"),
    "expm1": _plain(
        "expm1", "(EXP({0})-1)", inverse=lambda y, _: call("log1p", y), needs="values below 709"
    ),
    "abs": _plain("abs", "ABS({0})"),
    "sign": _plain("sign", "SIGN({0})"),
    "sin": _plain("sin", "SIN({0})"),
    "cos": _plain("cos", "COS({0})"),
    "floor": _plain("floor", "INT({0})"),
    "ceiling": Function(
        RowByRow(np.ceil), Spelling("ceiling({0})", "np.ceil({0})", "(-INT(-({0})))")
    ),
    "round": Function(
        RowByRow(_round),
        Spelling(
            _rounding("round({0})"),
            _rounding("np.round({0})"),
            _rounding("IF(MOD({0};1)*2=1;2*ROUND(({0})/2;0);ROUND({0};0))"),  # halves go to even
        ),
        _ONE_OR_TWO,
        second="digits",
    ),
    "pmin": Function(
        RowByRow(np.minimum), Spelling("pmin({all})", "np.minimum({all})", "MIN({all})"), _TWO
    ),
    "pmax": Function(
        RowByRow(np.maximum), Spelling("pmax({all})", "np.maximum({all})", "MAX({all})"), _TWO
    ),
    "year": Function(
        RowByRow(lambda days: since_1970(days, "Y") + 1970),
        Spelling(
            f"({_R_CALENDAR}$year + 1900)",
            f"{_PYTHON_CALENDAR}.year.to_numpy(float)",
            f"YEAR({{0}}+{EPOCH})",
        ),
    ),
    "month": Function(
        RowByRow(lambda days: since_1970(days, "M") % 12 + 1),
        Spelling(
            f"({_R_CALENDAR}$mon + 1)",
            f"{_PYTHON_CALENDAR}.month.to_numpy(float)",
            f"MONTH({{0}}+{EPOCH})",
        ),
    ),
    "weekday": Function(
        RowByRow(lambda days: (np.floor(days) + 3) % 7 + 1),  # Monday is 1
        Spelling(
            "((floor({0}) + 3) %% 7 + 1)", "((np.floor({0}) + 3) % 7 + 1)", "(MOD(INT({0})+3;7)+1)"
        ),
    ),
    "mean": _summary(lambda x, counts: np.average(x, weights=counts), "mean({0})", "{0}.mean()"),
    "sd": _summary(_sd, "sd({0})", "{0}.std()"),
    "median": _summary(lambda x, counts: quantile(x, 0.5, counts), "median({0})", "{0}.median()"),
    "min": _summary(lambda x, _: x.min(), "min({0})", "{0}.min()"),
    "max": _summary(lambda x, _: x.max(), "max({0})", "{0}.max()"),
    "quantile": _summary(
        lambda x, counts, share: quantile(x, share, counts),
        "quantile({0}, {1}, names = FALSE)",
        "{0}.quantile({1})",
        arguments=_TWO,
        fault=_share_fault,
        second="probs",
    ),
    "center": Function(Shorthand(_centred), None),
    "scale": Function(Shorthand(lambda x: call("/", _centred(x), call("sd", x))), None),
    "I": Function(Shorthand(lambda x: x), None, listed=False),
}
