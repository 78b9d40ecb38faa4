"""Typed statements about coefficients, such as "a - 2*b = 0, c = d", to rows of L."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.data.dataset import matching_name
from linreg_gui.errors import FormulaError
from linreg_gui.model.formula.expression_parser import Token, mistake
from linreg_gui.words import few

MAX_STATEMENTS = 200
_MAX_DEPTH = 50
_NUMBER = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_QUOTED = re.compile(r"`((?:[^`\\]|\\.)*)`", re.DOTALL)
_SIGN = re.compile(r"==?|[-+*/(),;\n−×]")
_WORD = re.compile(r"(?:\[[^\]]*\]|\([^()]*\)|[^-+*/(),;=\s−×`])+|.", re.DOTALL)
_SAME_SIGN = {"==": "=", "−": "-", "×": "*", ";": ",", "\n": ","}
_ENCLOSED = re.compile(r"\[[^\]]*\]|(?<=\w)\([^()]*\)")


@dataclass(frozen=True, eq=False)
class Statements:
    """Each says that its row times the coefficients, plus its offset, is 0."""

    texts: tuple[str, ...]
    rows: Floats
    offsets: Floats


def parse_statements(text: str, names: Sequence[str]) -> Statements:
    """Parse statements. One with no = is tested against 0, and a = b = c makes two."""
    texts, vectors = zip(*_Parser(text, names).statements(), strict=True)
    return Statements(texts, np.array(vectors)[:, :-1], np.array(vectors)[:, -1])


def typed_name(name: str) -> str:
    """Write a coefficient's name as it is typed, in backticks if it could be read as arithmetic."""
    bare = _ENCLOSED.sub("", name)
    if re.search(r"[-+*/,;=()`\s−×]", bare) or "`" in name or _NUMBER.fullmatch(name):
        return "`" + name.replace("\\", "\\\\").replace("`", "\\`") + "`"
    return name


def with_names_changed(text: str, change: Callable[[str], str], column: str) -> str:
    """Pass each coefficient's name through `change`. `column` is read whole, even with spaces."""
    for token in reversed(list(_tokens(text, [column]))):
        if token.kind == "name" and (name := change(token.text)) != token.text:
            text = text[: token.start] + typed_name(name) + text[token.end :]
    return text


def _tokens(text: str, names: Sequence[str]) -> Iterator[Token]:
    known, at = set(names), 0
    lengths = sorted({len(name) for name in names}, reverse=True)
    while at < len(text):
        if text[at].isspace() and text[at] != "\n":
            at += 1
        else:
            yield (token := _token(text, at, known, lengths))
            at = token.end
    yield Token("end", "", len(text), len(text))


def _token(text: str, at: int, names: set[str], lengths: list[int]) -> Token:
    """Read the longest name that stands here, unless a shorter one and arithmetic also would."""
    if quoted := _QUOTED.match(text, at):
        return Token("name", re.sub(r"\\(.)", r"\1", quoted[1]), at, quoted.end())
    found = [
        name
        for name in (text[at : at + length] for length in lengths)
        if name in names and not re.match(r"[\w.:\[(^′]", text[at + len(name) :][:1])
    ]
    number = _NUMBER.match(text, at)
    if found and not (number and len(number[0]) >= len(found[0])):
        name = next((name for name in found if typed_name(name) == name), found[0])
        return Token("name", name, at, at + len(name))
    if number:
        return Token("number", number[0], at, number.end())
    if sign := _SIGN.match(text, at):
        return Token("sign", _SAME_SIGN.get(sign[0], sign[0]), at, sign.end())
    word = _WORD.match(text, at)
    assert word is not None
    return Token("name", word[0], at, word.end())


class _Parser:
    """Recursive descent. A value is a weight for each coefficient, and last a constant."""

    def __init__(self, text: str, names: Sequence[str]) -> None:
        self._text, self._places = text, {name: place for place, name in enumerate(names)}
        self._tokens = list(_tokens(text, names))[::-1]
        self._end = 0  # of the last token taken

    def statements(self) -> Iterator[tuple[str, Floats]]:
        count = 0
        while self._tokens[-1].kind != "end":
            if self._accept(","):
                continue
            sides = [self._side()]
            while self._accept("="):
                sides.append(self._side())
            if self._tokens[-1].kind != "end" and not self._accept(","):
                raise self._unexpected()
            if len(sides) == 1:
                sides.append((Token("side", "0", self._end, self._end), self._constant(0)))
            for (left, one), (right, other) in pairwise(sides):
                whole = Token("side", f"{left.text} = {right.text}", left.start, right.end)
                if not np.isfinite(one - other).all():
                    raise mistake("A number here is too large.", whole)
                if not (one - other)[:-1].any():
                    raise mistake("This says nothing about any coefficient.", whole)
                if (count := count + 1) > MAX_STATEMENTS:
                    raise mistake(f"A test can have {MAX_STATEMENTS} statements.", whole)
                yield whole.text, one - other
        if not count:
            raise FormulaError("Type a statement about the coefficients, such as a = 2*b.")

    def _side(self) -> tuple[Token, Floats]:
        start = self._tokens[-1].start
        with np.errstate(all="ignore"):
            value = self._sum(0)
        return Token("side", self._text[start : self._end], start, self._end), value

    def _sum(self, depth: int) -> Floats:
        value = self._product(depth)
        while sign := self._accept("+", "-"):
            other = self._product(depth)
            value = value + other if sign.text == "+" else value - other
        return value

    def _product(self, depth: int) -> Floats:
        value = self._operand(depth)
        while sign := self._accept("*", "/"):
            other = self._operand(depth)
            if other[:-1].any() and (sign.text == "/" or value[:-1].any()):
                raise mistake("A coefficient can be multiplied or divided only by a number.", sign)
            if sign.text == "/" and other[-1] == 0:
                raise mistake("This divides by 0.", sign)
            if sign.text == "/":
                value = value / other[-1]
            else:
                value = other * value[-1] if other[:-1].any() else value * other[-1]
        return value

    def _operand(self, depth: int) -> Floats:
        token = self._tokens[-1]
        if depth > _MAX_DEPTH:
            raise mistake("This is nested too deeply.", token)
        if sign := self._accept("+", "-"):
            return self._operand(depth + 1) * (1 if sign.text == "+" else -1)
        if self._accept("("):
            inner = self._sum(depth + 1)
            if not self._accept(")"):
                raise mistake("This bracket is never closed.", token)
            return inner
        if token.kind not in ("name", "number"):
            raise self._unexpected()
        self._end = self._tokens.pop().end
        return self._constant(float(token.text)) if token.kind == "number" else self._named(token)

    def _named(self, token: Token) -> Floats:
        value = self._constant(0)
        with suppress(KeyError):
            value[self._places[matching_name(token.text, self._places)]] = 1
            return value
        if token.text == "`":
            raise mistake("This ` is never closed.", token)
        alike = [name for name in self._places if token.text.lower() in name.lower()]
        offered = few([typed_name(name) for name in alike or self._places], 6)
        raise mistake(f"There is no coefficient “{token.text}”. The model has {offered}.", token)

    def _constant(self, number: float) -> Floats:
        return np.append(np.zeros(len(self._places)), number)

    def _accept(self, *signs: str) -> Token | None:
        if self._tokens[-1].kind != "sign" or self._tokens[-1].text not in signs:
            return None
        self._end = self._tokens[-1].end
        return self._tokens.pop()

    def _unexpected(self) -> FormulaError:
        token = self._tokens[-1]
        if token.kind == "end":
            return mistake("Something is missing at the end.", token)
        if token.text[:1] in ("<", ">", "!"):
            return mistake("Only an equality can be tested. Write =, and read the sign.", token)
        hint = " Put * between a number and a coefficient." if token.kind == "name" else ""
        return mistake(f"“{token.text}” is not expected here.{hint}", token)
