"""An expression in another language: R, Python or a spreadsheet's."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial, reduce
from typing import Literal

import numpy as np

from linreg_gui.data.dataset import Kind, number_text
from linreg_gui.model.codes import constant_beside, has_codes, takes_numbers
from linreg_gui.model.formula.expression import Call, Expr, Name, Number, Text, call, is_operation
from linreg_gui.model.terms.evaluate import Evaluator, literal_text
from linreg_gui.model.terms.functions import FUNCTIONS
from linreg_gui.model.terms.logic import COMPARISONS, options_of
from linreg_gui.model.terms.record import Form, Spelling
from linreg_gui.model.terms.variables import (
    is_summary,
    required_columns,
    spelled_out,
    without_factor,
)


@dataclass(frozen=True)
class Dialect:
    """Writes expressions in one language, by the spellings in their functions' records."""

    evaluator: Evaluator  # to tell a category or a date from a number
    language: Literal["r", "python", "sheet"]
    name: Callable[[str], str]
    text: Callable[[str], str]
    summary: Callable[[Call], str]  # of mean(x) and the like
    row: str = ""  # the row's number, where the language leaves its name to the caller
    number: Callable[[float], str] = number_text
    separator: str = ", "
    cell: Callable[[str], str] = str  # in a sheet, where a column's value is
    _spelled: dict[str, Spelling] = field(default_factory=dict)

    def code(self, expr: Expr) -> str:
        match expr := self._plainer(expr):
            case Name(name):
                return self.name(name)
            case Text(text):
                return self.text(text)
            case Number(value):
                return self.number(value)
            case Call() if is_summary(expr):
                return self.summary(expr)
            case Call(_, arguments):
                if callable(form := self._form(expr)):
                    return form(self, expr)
                template = form if isinstance(form, str) else form[len(arguments) - 1]
                codes = map(self.operand if is_operation(expr) else self.code, arguments)
                return self.fill(template, *codes)

    def fill(self, template: str, *codes: str) -> str:
        return template.replace(";", self.separator).format(*codes, all=self.separator.join(codes))

    def summarising(self, summary: Call) -> str:
        """Return a script's code for a summary, with {0} for the values that it is of."""
        form = self._form(summary)
        assert isinstance(form, str)
        return self.fill(form, "{0}", *map(self.code, summary.arguments[1:]))

    def blanks(self, expr: Expr) -> list[str]:
        """Return a sheet's tests for the blank cells that would leave `expr` without a value."""
        return [f'{self.cell(name)}=""' for name in required_columns(expr)]

    def helpers(self) -> list[str]:
        """Return the definitions that the code written so far needs."""
        needed = (getattr(used, f"{self.language}_helper") for used in self._spelled.values())
        return list(dict.fromkeys(filter(None, needed)))

    def operand(self, expr: Expr) -> str:
        """Write an operand, in brackets wherever languages might disagree on what binds first."""
        code = self.code(expr)
        return f"({code})" if is_operation(self._plainer(expr)) or code[:1] == "-" else code

    def level(self, variable: Expr, level: str) -> Expr:
        """Give the value that a categorical variable's own expression has at a level."""
        return self._like(without_factor(variable), Text(level))

    def _form(self, expr: Call) -> Form:
        spelling = FUNCTIONS[expr.function].spelling
        form: Form | None = getattr(spelling, self.language, None)
        assert spelling and form, f"{expr.function} has no spelling in {self.language}"
        self._spelled[expr.function] = spelling
        return form

    def _plainer(self, expr: Expr) -> Expr:
        """Spell out shorthands, and give constants the kind of the columns that they meet."""
        match expr := self._by_codes(spelled_out(expr)):
            case Call("factor" | "relevel"):
                return self._plainer(without_factor(expr))
            case Call("%in%", (left, right)):
                options = (self._like(left, option) for option in options_of(right))
                return call("%in%", left, call("c", *options))
            case Call(sign, (left, right)) if sign in COMPARISONS:
                return call(sign, self._like(right, left), self._like(left, right))
            case Call("ifelse", (test, yes, no)):
                return call("ifelse", test, self._like(expr, yes), self._like(expr, no))
        return expr

    def _by_codes(self, expr: Expr) -> Expr:
        """Spell out the codes of any labelled category that a function takes as a number."""
        dataset = self.evaluator.dataset
        if not isinstance(expr, Call) or not takes_numbers(expr, dataset):
            return expr

        arguments = expr.arguments
        for name in (argument for argument in expr.arguments if isinstance(argument, Name)):
            if name.name in dataset and has_codes(column := dataset[name.name]):
                pairs = zip(column.level_codes.tolist(), column.level_names(), strict=True)
                parts = (call("*", Number(code), call("==", name, Text(t))) for code, t in pairs)
                codes = reduce(partial(call, "+"), parts)
                arguments = tuple(
                    codes if other == name else constant_beside(column.as_numbers(), other)
                    for other in arguments
                )
        return Call(expr.function, arguments)

    def _like(self, other: Expr, constant: Expr) -> Expr:
        if not isinstance(constant, Text | Number) or isinstance(other, Text | Number):
            return constant
        column = self.evaluator.column(without_factor(other))
        kind, constant = column.kind, constant_beside(column, constant)
        assert isinstance(constant, Text | Number)
        if kind is Kind.CATEGORY:
            return Text(literal_text(constant))
        if isinstance(constant, Number):
            return constant
        if kind is Kind.DATE:
            return Number(int(np.datetime64(constant.value, "ms").astype(np.int64)) / 86_400_000)
        try:
            return Number(float(constant.value))
        except ValueError:  # a level that no number has
            return constant
