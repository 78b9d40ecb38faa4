"""The expression tree shared by formulas, computed columns and filters, and its text."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from linreg_gui.data.dataset import number_text


@dataclass(frozen=True, slots=True)
class Name:
    name: str


@dataclass(frozen=True, slots=True)
class Number:
    value: float


@dataclass(frozen=True, slots=True)
class Text:
    value: str


@dataclass(frozen=True, slots=True)
class Call:
    """A function or an operator. A minus with one argument negates it."""

    function: str
    arguments: tuple[Expr, ...]


Expr = Name | Number | Text | Call

ROW = Call("row", ())  # the row's number: a trend, for a table with no time column

BINDING = {
    "|": 1,
    "&": 2,
    **dict.fromkeys(["==", "!=", "<", "<=", ">", ">="], 4),
    "+": 5,
    "-": 5,
    "*": 6,
    "/": 6,
    "%%": 7,
    "%in%": 7,
    "^": 9,
}
PREFIX_BINDING = {"!": 3, "-": 8}
KEYWORDS = frozenset({"TRUE", "FALSE", "NA", "and", "or", "not"})
PLAIN_NAME = r"(?:[^\W\d]|\.(?!\d))[\w.]*"
_plain = re.compile(PLAIN_NAME)


def call(function: str, *arguments: Expr) -> Call:
    return Call(function, arguments)


def named(option: str, value: Expr) -> Call:
    """Make an argument that is given by name, such as least = 2."""
    return call("=", Text(option), value)


def split_option(expr: Call) -> tuple[tuple[Expr, ...], Expr | None]:
    """Return a call's plain arguments, and the value of its named one if it has one."""
    match expr.arguments:
        case (*plain, Call("=", (_, value))):
            return tuple(plain), value
    return expr.arguments, None


def quoted(name: str) -> str:
    """Write a column's name as it must be typed, between backticks if need be."""
    if _plain.fullmatch(name) and name != "." and name not in KEYWORDS:
        return name
    return _enclose(name, "`")


def source(expr: Expr) -> str:
    """Write text that parses back to the same tree."""
    return _render(expr, quoted, 0)


def label(expr: Expr) -> str:
    """Write text for people, without backticks."""
    return _render(expr, str, 0)


def walk(expr: Expr) -> Iterator[Expr]:
    yield expr
    if isinstance(expr, Call):
        for argument in expr.arguments:
            yield from walk(argument)


def columns_in(expr: Expr) -> tuple[str, ...]:
    if isinstance(expr, Name):
        return (expr.name,)
    return tuple(dict.fromkeys(node.name for node in walk(expr) if isinstance(node, Name)))


def substitute(expr: Expr, old: Expr, new: Expr) -> Expr:
    if expr == old:
        return new
    if isinstance(expr, Call):
        return Call(expr.function, tuple(substitute(inner, old, new) for inner in expr.arguments))
    return expr


def is_operation(expr: Expr) -> bool:
    return isinstance(expr, Call) and (expr.function in BINDING or expr.function == "!")


def _enclose(text: str, quote: str) -> str:
    return quote + text.replace("\\", "\\\\").replace(quote, "\\" + quote) + quote


def _render(expr: Expr, name: Callable[[str], str], outer: int) -> str:
    match expr:
        case Name():
            return name(expr.name)
        case Text():
            return _enclose(expr.value, '"')
        case Number():
            text, binding = number_text(expr.value), PREFIX_BINDING["-"] if expr.value < 0 else 10
        case Call("NA"):
            return "NA"
        case Call("=", (Text(option), value)):
            return f"{option} = {_render(value, name, 0)}"
        case Call("[", (basis, place)):  # one column of a basis, which cannot be typed
            return f"{_render(basis, name, 0)}[{_render(place, name, 0)}]"
        case Call(operator, (only,)) if operator in PREFIX_BINDING:
            binding = PREFIX_BINDING[operator]
            text = operator + _render(only, name, binding)
        case Call(operator, (left, right)) if operator in BINDING:
            binding = BINDING[operator]
            joint = operator if operator in ("^", "/") else f" {operator} "
            rightwards = operator == "^"
            text = _render(left, name, binding + rightwards) + joint
            text += _render(right, name, binding + (not rightwards))
        case Call():
            arguments = ", ".join(_render(inner, name, 0) for inner in expr.arguments)
            return f"{expr.function}({arguments})"
    return f"({text})" if binding < outer else text


def conjuncts(condition: Expr) -> list[Expr]:
    """Split a condition into the parts that & joins."""
    if isinstance(condition, Call) and condition.function == "&":
        return [part for side in condition.arguments for part in conjuncts(side)]
    return [condition]
