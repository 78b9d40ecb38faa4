"""Text to an expression tree. Nothing here or later hands the text to Python."""

import math
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from linreg_gui.data.dataset import matching_name, no_such_column
from linreg_gui.errors import FormulaError
from linreg_gui.model.formula.expression import (
    BINDING,
    PLAIN_NAME,
    PREFIX_BINDING,
    Call,
    Expr,
    Name,
    Number,
    Text,
    call,
    columns_in,
    named,
    quoted,
    split_option,
)
from linreg_gui.model.terms.functions import FUNCTIONS, NAMES, SYNONYMS

MAX_DEPTH = 120

_TOKEN = re.compile(
    rf"""\s*(?:
      (?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    | (?P<name>{PLAIN_NAME})
    | `(?P<quoted>(?:[^`\\]|\\.)*)`
    | (?P<text>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|“[^”]*”)
    | (?P<sign>%in%|%%|\*\*|&&|\|\||[=!<>]=|\S)
    )""",
    re.VERBOSE | re.DOTALL,
)
_SAME_SIGN = {"**": "^", "&&": "&", "||": "|", "−": "-", "×": "*", "≤": "<=", "≥": ">=", "≠": "!="}
_WORD_SIGNS = {"and": "&", "or": "|", "not": "!"}
_CONSTANTS: dict[str, Expr] = {"TRUE": Number(1), "FALSE": Number(0), "NA": call("NA")}


class Token(NamedTuple):
    kind: str  # number, name, quoted, text, sign or end
    text: str
    start: int
    end: int


def parse_expression(text: str, columns: Collection[str] | None = None) -> Expr:
    """Parse an expression. With `columns`, a name that is not among them is a mistake."""
    parser = Parser(text, columns)
    expr = parser.expression()
    parser.finish()
    return expr


def columns_named(text: str | None) -> tuple[str, ...]:
    """List the columns that an expression's text uses, if there is a text."""
    return () if text is None else columns_in(parse_expression(text))


def _tokens(text: str) -> Iterator[Token]:
    for match in _TOKEN.finditer(text.rstrip()):
        kind = match.lastgroup or "sign"
        word, start = match[kind], match.start(kind) - (kind == "quoted")
        if kind in ("text", "quoted"):
            word = re.sub(r"\\([\\`'\"])", r"\1", word[1:-1] if kind == "text" else word)
        elif kind == "sign" or word in _WORD_SIGNS:
            kind, word = "sign", _SAME_SIGN.get(word) or _WORD_SIGNS.get(word, word)
        yield Token(kind, word, start, match.end())
    yield Token("end", "", len(text), len(text))


class Parser:
    """Precedence climbing over the tokens. The formula grammar builds on it."""

    def __init__(self, text: str, columns: Collection[str] | None) -> None:
        self.text = text
        self.columns = columns
        self._known = None if columns is None else frozenset(columns)
        self._tokens = list(_tokens(text))
        self._at = 0
        self._depth = 0

    def peek(self, ahead: int = 0) -> Token:
        return self._tokens[min(self._at + ahead, len(self._tokens) - 1)]

    def take(self) -> Token:
        token = self.peek()
        self._at += 1
        return token

    def sees(self, *signs: str, ahead: int = 0) -> bool:
        token = self.peek(ahead)
        return token.kind == "sign" and token.text in signs

    def accept(self, sign: str) -> bool:
        found = self.sees(sign)
        self._at += found
        return found

    def close(self, opening: Token) -> None:
        if self.peek().kind == "end":
            raise mistake("This bracket is never closed.", opening)
        if not self.accept(")"):
            raise self.unexpected()

    def finish(self) -> None:
        if self.peek().kind != "end":
            raise self.unexpected()

    def unexpected(self) -> FormulaError:
        token = self.peek()
        if token.kind == "end":
            return mistake("Something is missing at the end.", token)
        if self.sees("`", '"', "'", "“"):
            return mistake(f"This {token.text} is never closed.", token)
        return self._unquoted(token) or mistake(f"“{token.text}” is not expected here.", token)

    @contextmanager
    def nested(self) -> Iterator[None]:
        depth = self._depth
        self._deepen()
        yield
        self._depth = depth

    def expression(self, outer: int = 0) -> Expr:
        with self.nested():
            left = self._operand()
            while self.peek().kind == "sign":
                operator = "==" if self.sees("=") else self.peek().text
                if BINDING.get(operator, 0) <= outer:
                    break
                self.take()
                self._deepen()
                right = self.expression(BINDING[operator] - (operator == "^"))
                left = call(operator, left, right)
            return left

    def atom(self) -> Expr:
        """Parse a number, a text, a column, a call, or an expression in brackets."""
        token = self.peek()
        if self.accept("("):
            inner = self.expression()
            self.close(token)
            return inner
        if token.kind in ("sign", "end"):
            raise self.unexpected()
        self.take()
        if token.kind == "number":
            if not math.isfinite(float(token.text)):
                raise mistake("This number is too large.", token)
            return Number(float(token.text))
        if token.kind == "text":
            return Text(token.text)
        if token.kind == "name" and self.sees("("):
            return self._call(token)
        if token.kind == "name" and token.text in _CONSTANTS:
            return _CONSTANTS[token.text]
        if self._known is not None and token.text not in self._known:
            if token.text == "pi":
                return Number(math.pi)
            if (name := matching_name(token.text, self._known)) in self._known:
                return Name(name)
            raise self._unquoted(token) or mistake(no_such_column(token.text, self._known), token)
        return Name(token.text)

    def _deepen(self) -> None:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise mistake("This is too long or nested too deeply.", self.peek())

    def _operand(self) -> Expr:
        while self.accept("+"):
            pass
        if not self.sees(*PREFIX_BINDING):
            return self.atom()
        operator = self.take().text
        inner = self.expression(PREFIX_BINDING[operator])
        if operator == "-" and isinstance(inner, Number):
            return Number(-inner.value)
        return call(operator, inner)

    def _call(self, name: Token) -> Expr:
        function = SYNONYMS.get(name.text, name.text)
        if function not in NAMES:
            known = ", ".join(sorted(NAMES, key=str.lower))
            message = f"There is no function “{name.text}”. The functions are {known}."
            raise self._unquoted(name) or mistake(message, name)
        opening, arguments, options = self.take(), [], {}
        while not self.sees(")") and self.peek().kind != "end":
            if function != "ifelse" and self.peek().kind == "name" and self.sees("=", ahead=1):
                option = self.take()
                self.take()
                options[option.text] = self._option(function, option)
            else:
                arguments.append(self.expression())
            if not self.accept(","):
                break
        self.close(opening)
        record = FUNCTIONS[function]
        if record.second in options:
            arguments.append(options[record.second])
        if record.option in options:
            arguments.append(named(record.option, options[record.option]))
        if function == "scale" and options.get("scale") == Number(0):
            function = "center"
        return _checked(Call(function, tuple(arguments)), name)

    def _option(self, function: str, option: Token) -> Expr:
        """Parse a named argument's value. Some of R's are accepted where they change nothing."""
        value = Number(1) if self._accept_word("T") else None
        given = value or (Number(0) if self._accept_word("F") else self.expression())
        harmless = option.text in ("raw", "center", "na.rm") and not FUNCTIONS[function].option
        flags = [Number(1)] if harmless else []
        if (function, option.text) == ("scale", "scale"):
            flags = [Number(0), Number(1)]
        record = FUNCTIONS[function]
        if option.text in (record.second, record.option) or given in flags:
            return given
        hint = f"It takes “{record.option}”." if record.option else "To compare, use ==."
        raise mistake(f"{function}() does not take this “{option.text}”. {hint}", option)

    def _accept_word(self, word: str) -> bool:
        found = self.peek()[:2] == ("name", word)
        self._at += found
        return found

    def _unquoted(self, token: Token) -> FormulaError | None:
        """Explain a mistake that comes from typing a name without the backticks that it needs."""
        for name in sorted(self.columns or (), key=len, reverse=True):
            start = self.text.find(name, max(token.end - len(name), 0), token.start + len(name))
            if start >= 0 and quoted(name) != name and token.kind != "quoted":
                message = f"Put this name between backticks: {quoted(name)}"
                return FormulaError(message, start, start + len(name))
        return None


def mistake(message: str, token: Token) -> FormulaError:
    return FormulaError(message, token.start, token.end)


def _checked(expr: Call, name: Token) -> Expr:
    record = FUNCTIONS[expr.function]
    counts = record.arguments
    if len(split_option(expr)[0]) not in counts:
        wanted = (
            " or ".join(map(str, counts)) if len(counts) <= 2 else f"{counts[0]} to {counts[-1]:,}"
        )
        noun = "argument" if wanted == "1" else "arguments"
        raise mistake(f"{name.text}() takes {wanted} {noun}.", name)
    if record.fault is not None and (fault := record.fault(expr)):
        raise mistake(fault, name)
    return expr.arguments[0] if expr.function == "I" else expr
