"""R's formula syntax to a Formula. Unlike in R, a bare x^2 is a square and 1/x a reciprocal."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from linreg_gui.errors import FormulaError
from linreg_gui.model.formula.expression import (
    BINDING,
    ROW,
    Expr,
    Name,
    Number,
    call,
    columns_in,
    label,
    walk,
)
from linreg_gui.model.formula.expression_parser import Parser, Token, mistake
from linreg_gui.model.formula.formula import MAX_ABSORBED, Formula, Term
from linreg_gui.model.terms.variables import without_basis, without_factor

MAX_TERMS = 50_000
_SEVERAL = re.compile(r"\s*cbind\s*\(")


def parse_formula(
    text: str, columns: Collection[str] | None = None, counts: str | None = None
) -> Formula:
    """Parse a formula. With `columns`, names are checked, and a dot stands for the unused ones.

    A column of `counts` is in use, as the response's is.
    """
    formula, responses = parse_with_responses(text, columns, counts)
    if len(responses) > 1:
        raise FormulaError("This needs one response, and cbind gives several.", 0, text.index("~"))
    return formula


def parse_with_responses(
    text: str, columns: Collection[str] | None = None, counts: str | None = None
) -> tuple[Formula, tuple[Expr, ...]]:
    """Parse a formula that may begin with cbind(a, b): the first response's, and them all."""
    parser = _FormulaParser(text, columns)
    parser.counts = counts
    if "~" not in text or parser.sees("~"):
        raise FormulaError(
            "A formula is the response, a ~ and the predictors, as in y ~ x + z.", 0, len(text)
        )
    return parser.formula(), parser.responses


@dataclass
class _Terms:
    """Terms by their set of variables, and what was said of the intercept."""

    terms: dict[frozenset[Expr], Term] = field(default_factory=dict)
    intercept: bool | None = None

    def add(self, term: Term) -> None:
        self.terms.setdefault(frozenset(term), tuple(dict.fromkeys(term)))

    def merge(self, other: "_Terms") -> "_Terms":
        for key, term in other.terms.items():
            self.terms.setdefault(key, term)
        self.intercept = self.intercept if other.intercept is None else other.intercept
        return self

    def remove(self, other: "_Terms") -> None:
        for key in other.terms:
            self.terms.pop(key, None)
        self.intercept = self.intercept if other.intercept is None else not other.intercept

    def joined(self) -> "_Terms":
        return _only(*(variable for term in self.terms.values() for variable in term))


def _only(*variables: Expr) -> _Terms:
    result = _Terms()
    if variables:
        result.add(variables)
    return result


def _interact(left: _Terms, right: _Terms, sign: Token) -> _Terms:
    if not left.terms or not right.terms:
        raise mistake(f"Here {sign.text} joins columns. For arithmetic, use I(…).", sign)
    if len(left.terms) * len(right.terms) > 2 * MAX_TERMS:
        raise mistake(f"This makes more than {MAX_TERMS:,} terms.", sign)
    result = _Terms()
    for first in left.terms.values():
        for second in right.terms.values():
            result.add(first + second)
    return result


class _FormulaParser(Parser):
    responses: tuple[Expr, ...]
    counts: str | None = None

    def formula(self) -> Formula:
        self.responses = self._responses()
        tilde = self.peek()
        if not self.accept("~"):
            raise self.unexpected()
        if not all(map(columns_in, self.responses)):
            raise FormulaError("The response must use a column.", 0, tilde.start)
        right = self._sum()
        absorbed = self._absorbed() if self.sees("|") else []
        self.finish()
        if len(right.terms) > MAX_TERMS:
            raise FormulaError(f"This makes more than {MAX_TERMS:,} terms.", 0, len(self.text))
        intercept = right.intercept is not False
        return Formula(self.responses[0], right.terms.values(), intercept, absorbed)

    def _responses(self) -> tuple[Expr, ...]:
        if not _SEVERAL.match(self.text):
            return (self.expression(),)
        self.take()
        bracket, responses = self.take(), [self.expression()]
        while self.accept(","):
            responses.append(self.expression())
        self.close(bracket)
        return tuple(dict.fromkeys(responses))

    def _absorbed(self) -> list[Expr]:
        """Parse the bar and the categories after it."""
        bar = self.take()
        effects = self._sum()
        terms = list(effects.terms.values())
        if not terms or effects.intercept is not None or any(len(term) > 1 for term in terms):
            raise mistake(
                "After the bar come the categories to absorb, as in y ~ x | firm + year. To absorb "
                "each combination of two, first make a column of it.",
                bar,
            )
        absorbed = list(dict.fromkeys(without_factor(term[0]) for term in terms))
        if len(absorbed) > MAX_ABSORBED:
            raise mistake(f"A model can absorb up to {MAX_ABSORBED} categories.", bar)
        if any(without_basis(effect) != effect for effect in absorbed):
            raise mistake("A curve cannot be absorbed. Put it before the bar.", bar)
        return absorbed

    def _sum(self) -> _Terms:
        with self.nested():
            result = _Terms() if self.sees("+", "-") else self._product()
            while self.sees("+", "-"):
                adding = self.take().text == "+"
                if self.accept("-"):
                    adding = not adding
                if adding:
                    result.merge(self._product())
                else:
                    result.remove(self._product())
            return result

    def _product(self) -> _Terms:
        result = self._interaction()
        while self.sees("*", "/"):
            sign = self.take()
            right = self._interaction()
            if sign.text == "*":
                both = _interact(result, right, sign)
                result.merge(right).merge(both)
            else:
                result.merge(_interact(result.joined(), right, sign))
        return result

    def _interaction(self) -> _Terms:
        result = self._power()
        while self.sees(":", "%in%"):
            sign = self.take()
            right = self._power()
            result = _interact(result, right if sign.text == ":" else right.joined(), sign)
        return result

    def _power(self) -> _Terms:
        base = self._group()
        sign = self.peek()
        if not self.accept("^"):
            return base
        power = self.expression(BINDING["^"] - 1)
        terms = list(base.terms.values())
        if columns_in(power) or not terms:
            raise mistake("A power here is a column, a ^ and a number, as in x^2.", sign)
        if len(terms) == 1:
            if len(terms[0]) > 1:
                raise mistake("To raise a product to a power, use I((a * b)^2).", sign)
            return _only(terms[0][0] if power == Number(1) else call("^", terms[0][0], power))
        if not (isinstance(power, Number) and power.value.is_integer() and power.value >= 1):
            raise mistake("Interactions go up to a whole number, as in (a + b + c)^2.", sign)
        result = _Terms().merge(base)
        for _ in range(min(int(power.value), len(terms)) - 1):
            result.merge(_interact(result, base, sign))
        return result

    def _group(self) -> _Terms:
        token = self.peek()
        if self.accept("("):
            inner = self._sum()
            self.close(token)
            return inner
        if token[:2] == ("name", "."):
            return self._all_others(self.take())
        variable = self.atom()
        if variable == Number(1) and self.accept("/"):
            variable = call("/", variable, self.expression(BINDING["/"] + 1))
        if variable in (Number(0), Number(1)):
            return _Terms(intercept=variable == Number(1))
        if variable in self.responses:
            raise mistake(f"{label(variable)} is the response, so it cannot predict itself.", token)
        if not columns_in(variable) and ROW not in walk(variable):
            hint = "A name goes between backticks, and arithmetic in I(…)."
            raise self._unquoted(token) or mistake(f"A term must use a column. {hint}", token)
        return _only(variable)

    def _all_others(self, dot: Token) -> _Terms:
        if self.columns is None:
            raise mistake("A dot stands for the other columns, so it needs a table.", dot)
        result, used = _Terms(), (*columns_in(call("c", *self.responses)), self.counts)
        for name in self.columns:
            if name not in used:
                result.add((Name(name),))
        return result
