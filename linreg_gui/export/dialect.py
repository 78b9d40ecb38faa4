"""An expression in another language: R, Python or a spreadsheet's."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from linreg_gui.data.dataset import Kind, number_text
from linreg_gui.model.formula.expression import Call, Expr, Name, Number, Text, call, is_operation
from linreg_gui.model.terms.evaluate import Evaluator, literal_text, spelled_out
from linreg_gui.model.terms.functions import COMPARISONS, SUMMARIES
from linreg_gui.model.terms.variables import without_factor

ARITHMETIC_FORMS = {sign: f"{{0}} {sign} {{1}}" for sign in "+-*/"} | {"negative": "-{0}"}


@dataclass(frozen=True)
class Dialect:
    """A form has {0}, {1} for its arguments. Where `%in%` has {1}, that is the list."""

    evaluator: Evaluator  # to tell a category or a date from a number
    forms: Mapping[str, str]
    name: Callable[[str], str]
    text: Callable[[str], str]
    summary: Callable[[Call], str]  # of mean(x) and the like
    number: Callable[[float], str] = number_text
    separator: str = ", "

    def code(self, expr: Expr) -> str:
        match expr := self._plainer(expr):
            case Name(name):
                return self.name(name)
            case Text(text):
                return self.text(text)
            case Number(value):
                return self.number(value)
            case Call(function) if function in SUMMARIES:
                return self.summary(expr)
            case Call("c", options):
                return self.separator.join(map(self.code, options))
            case Call("-", (only,)):
                return self.forms["negative"].format(self.operand(only))
            case Call(function, arguments):
                codes = map(self.operand if is_operation(expr) else self.code, arguments)
                return self.forms[function].format(*codes)

    def operand(self, expr: Expr) -> str:
        """Bracketed wherever languages might disagree on what binds first."""
        code = self.code(expr)
        return f"({code})" if is_operation(self._plainer(expr)) or code[:1] == "-" else code

    def level(self, variable: Expr, level: str) -> Expr:
        """The value that a categorical variable's own expression has at a level."""
        return self._like(without_factor(variable), Text(level))

    def _plainer(self, expr: Expr) -> Expr:
        """The same value, by fewer kinds of function, with constants of the kind they meet."""
        match expr:
            case Call("center" | "scale"):
                return spelled_out(expr)
            case Call("factor" | "relevel"):
                return self._plainer(without_factor(expr))
            case Call("log", (inner, base)):
                return call("/", call("log", inner), call("log", base))
            case Call("round", (inner, digits)):
                scale = call("^", Number(10), digits)
                return call("/", call("round", call("*", inner, scale)), scale)
            case Call("%in%", (left, right)):
                is_list = isinstance(right, Call) and right.function == "c"
                options = right.arguments if is_list and isinstance(right, Call) else (right,)
                return call("%in%", left, call("c", *(self._like(left, each) for each in options)))
            case Call(sign, (left, right)) if sign in COMPARISONS:
                return call(sign, self._like(right, left), self._like(left, right))
            case Call("ifelse", (test, yes, no)):
                return call("ifelse", test, self._like(expr, yes), self._like(expr, no))
        return expr

    def _like(self, other: Expr, constant: Expr) -> Expr:
        if not isinstance(constant, Text | Number) or isinstance(other, Text | Number):
            return constant
        kind = self.evaluator.column(without_factor(other)).kind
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
