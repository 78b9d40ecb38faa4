"""The record that describes one function or operator. `functions.FUNCTIONS` has them all."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

from linreg_gui.model.formula.expression import Call, Expr

if TYPE_CHECKING:
    from linreg_gui.model.terms.evaluate import Evaluator

Learned = Mapping[str, float]  # each summary's value, by its source text
EPOCH = "DATE(1970;1;1)"  # in a sheet, whichever year its workbook counts from


@dataclass(frozen=True)
class RowByRow:
    """Numbers in and a number out. `apply` takes an array or a scalar for each argument."""

    apply: Callable[..., Any]


@dataclass(frozen=True)
class Summary:
    """One number from a column's finite values. A model learns it, so new rows get the same."""

    reduce: Callable[..., Any]  # takes the values, their counts or None, and any settings


@dataclass(frozen=True)
class Shorthand:
    """Another expression, from which it takes its value, its inverse and its spellings."""

    expand: Callable[..., Expr]


@dataclass(frozen=True)
class OfColumns:
    """A value that needs more than a row's numbers: levels, gaps or other rows.

    `compute` takes the Evaluator and the call, and gives a Column or an array.
    """

    compute: Callable[[Evaluator, Call], Any]


@dataclass(frozen=True)
class Basis:
    """Several design columns made from the first argument. It has no single value."""

    columns: Callable[[Call, Learned], tuple[Expr, ...]]
    learns: Callable[[Call], tuple[Call, ...]]  # the summaries that its columns rest on
    smooth: bool  # its columns are read together as one curve, and not one by one


class Writer(Protocol):
    """What a spelling may ask of the dialect that is writing it."""

    @property
    def evaluator(self) -> Evaluator: ...
    @property
    def row(self) -> str: ...
    def code(self, expr: Expr) -> str: ...
    def operand(self, expr: Expr) -> str: ...
    def fill(self, template: str, *codes: str) -> str: ...
    def blanks(self, expr: Expr) -> list[str]: ...


# A template has {0} and {1} for the arguments, {all} for the list of them, and in a sheet a
# semicolon between arguments. A tuple has a template for each count of arguments.
Form = str | tuple[str, ...] | Callable[[Writer, Call], str]


@dataclass(frozen=True)
class Spelling:
    """A function's code in each language. A helper is a definition that the script needs.

    A form is empty where that language is never asked for it.
    """

    r: Form
    python: Form
    sheet: Form
    r_helper: str = ""
    python_helper: str = ""


@dataclass(frozen=True)
class Function:
    """A function or an operator of the formula language."""

    value: RowByRow | Summary | Shorthand | OfColumns | Basis
    spelling: Spelling | None  # None where it is rewritten before it is spelled
    arguments: range = range(1, 2)
    # From the result and the arguments, where None is the unknown one and the rest are numbers,
    # to an expression for the unknown. It gives None where there is none.
    inverse: Callable[..., Expr | None] | None = None
    needs: str = ""  # its domain, in words
    fault: Callable[[Call], str] | None = None  # what is wrong with its arguments, or ""
    second: str = ""  # the name by which its second argument may be given
    option: str = ""  # an argument that is only given by name, and comes last
    takes_gaps: bool = False  # it can have a value where an argument has none
    looks_back: bool = False  # it reads earlier rows, so a prediction takes it as an input
    truth: bool = False  # it is 1 where something holds, and otherwise 0
    listed: bool = True  # it is offered for computed columns and filters


def spelled_as(rewrite: Callable[..., Expr]) -> Callable[[Writer, Call], str]:
    """Make a form that spells another expression of the same arguments."""
    return lambda writer, call: writer.operand(rewrite(*call.arguments))
