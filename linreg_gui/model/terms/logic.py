"""Conditions, choices and categories. Truth is 1 or 0, and a gap stays a gap."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from typing import TYPE_CHECKING, Any

import numpy as np

from linreg_gui.errors import LinregError
from linreg_gui.model.formula.expression import Call, Expr, Name, Number, call, label
from linreg_gui.model.terms.record import Function, OfColumns, Spelling, Writer

if TYPE_CHECKING:
    from linreg_gui.model.terms.evaluate import Evaluator

COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "==": np.equal,
    "!=": np.not_equal,
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
}
_TWO = range(2, 3)

_COMPARE = '''\
import operator
def compare(a, test, b):
    """1 or 0, and a gap where either side has one."""
    return np.where(pd.isna(a) | pd.isna(b), np.nan, test(a, b))'''
_NEGATED = """\
def negated(a):
    return 1 - np.abs(np.sign(a))"""
_BOTH = """\
def both(a, b):
    return np.where((a == 0) | (b == 0), 0, np.abs(np.sign(a * b)))"""
_EITHER = """\
def either(a, b):
    return np.where((np.abs(a) > 0) | (np.abs(b) > 0), 1, a + b)"""
_AMONG = """\
def among(values, options):
    return pd.Series(values).isin(options).to_numpy(float)"""
_CHOOSE = """\
def choose(test, yes, no):
    yes, no = pd.Series(yes, data.index), pd.Series(no, data.index)
    return yes.where(test != 0, no).where(pd.notna(test))"""


def options_of(listed: Expr) -> tuple[Expr, ...]:
    """Return the members of c(a, b), or a single value as a list of one."""
    return listed.arguments if isinstance(listed, Call) and listed.function == "c" else (listed,)


def gap_in_sheet(writer: Writer, expr: Expr) -> str:
    """Spell the test for a gap. A sheet would take a blank cell in arithmetic for 0."""
    tests = writer.blanks(expr)
    if isinstance(expr, Name):
        return tests[0]
    return writer.fill("OR({all})", *tests, f"ISERROR({writer.code(expr)})")


def _both(evaluator: Evaluator, both: Call) -> Any:
    a, b = map(evaluator.truth, both.arguments)
    return np.where((a == 0) | (b == 0), 0.0, a * b)


def _either(evaluator: Evaluator, either: Call) -> Any:
    a, b = map(evaluator.truth, either.arguments)
    return np.where((a == 1) | (b == 1), 1.0, a + b)


def _misplaced(_: Evaluator, listed: Call) -> Any:
    raise LinregError(f"{label(listed)} cannot be used there.")


def _among_in_sheet(writer: Writer, among: Call) -> str:
    """Count the matches, since each locale writes a list in its own way."""
    left, listed = among.arguments
    matches: list[Expr] = [call("==", left, option) for option in options_of(listed)]
    return writer.code(call(">", reduce(lambda a, b: call("+", a, b), matches), Number(0)))


def _comparison(sign: str, operator: str, sheet: str) -> Function:
    return Function(
        OfColumns(lambda evaluator, test: evaluator.compare(sign, *test.arguments)),
        Spelling(
            f"{{0}} {sign} {{1}}",
            f"compare({{0}}, operator.{operator}, {{1}})",
            sheet,
            python_helper=_COMPARE,
        ),
        _TWO,
        truth=True,
    )


_AS_CATEGORY = OfColumns(lambda evaluator, factor: evaluator.category(factor.arguments[0]))

LOGIC = {
    # In a sheet, = would overlook case, and take the number 1 for another thing than the level 1.
    "==": _comparison("==", "eq", "1*EXACT({0};{1})"),
    "!=": _comparison("!=", "ne", "1-EXACT({0};{1})"),
    "<": _comparison("<", "lt", "1*({0}<{1})"),
    "<=": _comparison("<=", "le", "1*({0}<={1})"),
    ">": _comparison(">", "gt", "1*({0}>{1})"),
    ">=": _comparison(">=", "ge", "1*({0}>={1})"),
    "&": Function(
        OfColumns(_both),
        Spelling("{0} & {1}", "both({all})", "1*AND({all})", python_helper=_BOTH),
        _TWO,
        truth=True,
    ),
    "|": Function(
        OfColumns(_either),
        Spelling("{0} | {1}", "either({all})", "1*OR({all})", python_helper=_EITHER),
        _TWO,
        truth=True,
    ),
    "!": Function(
        OfColumns(lambda evaluator, negation: 1 - evaluator.truth(negation.arguments[0])),
        Spelling("!{0}", "negated({0})", "1*NOT({0})", python_helper=_NEGATED),
        truth=True,
    ),
    "%in%": Function(
        OfColumns(
            lambda evaluator, test: evaluator.among(
                test.arguments[0], options_of(test.arguments[1])
            )
        ),
        Spelling("{0} %in% {1}", "among({all})", _among_in_sheet, python_helper=_AMONG),
        _TWO,
        truth=True,
    ),
    "c": Function(OfColumns(_misplaced), Spelling("c({all})", "[{all}]", ""), range(1, 100_000)),
    "is.na": Function(
        OfColumns(lambda evaluator, test: evaluator.column(test.arguments[0]).gaps().astype(float)),
        Spelling(
            "is.na({0})",
            "(1.0 * pd.isna({0}))",
            lambda writer, test: f"(1*({gap_in_sheet(writer, test.arguments[0])}))",
        ),
        takes_gaps=True,
        truth=True,
    ),
    "ifelse": Function(
        OfColumns(lambda evaluator, choice: evaluator.choose(*choice.arguments)),
        Spelling("ifelse({all})", "choose({all})", "IF({all})", python_helper=_CHOOSE),
        range(3, 4),
    ),
    "NA": Function(
        OfColumns(lambda *_: np.float64(np.nan)),
        Spelling("NA", "np.nan", "NA()"),
        range(1),
        listed=False,
    ),
    "row": Function(
        OfColumns(lambda evaluator, _: evaluator.row_numbers()),
        Spelling(
            lambda writer, _: writer.row,
            "(data.index.to_numpy() + 1.0)",
            lambda writer, _: writer.row,
        ),
        range(1),
    ),
    "factor": Function(_AS_CATEGORY, None),
    "relevel": Function(_AS_CATEGORY, None, _TWO, second="ref", listed=False),
}
