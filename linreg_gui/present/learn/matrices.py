"""The normal equation laid out as cells, with where each number came from."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.present import format as show
from linreg_gui.present.learn.normal_equation import ONES, SHOWN_ROWS, NormalEquation
from linreg_gui.present.learn.scatter import cost_line, signed
from linreg_gui.present.summary import Headline, Readout
from linreg_gui.words import subscript

PROMPT = "Point at any number to see where it came from. Then add one column too many."
Cell = tuple[int, int]  # a row and a column


class Origin(NamedTuple):
    """The two runs of cells that were multiplied to give a number, and that sum in words."""

    first: frozenset[Cell]
    second: frozenset[Cell]
    text: str


@dataclass(frozen=True, eq=False)
class Matrices:
    """One grid. X and y stand above, and XᵀX, θ and Xᵀy below, so that their columns line up."""

    equation: NormalEquation

    @property
    def names(self) -> tuple[str, ...]:
        return self.equation.regression.names

    @property
    def width(self) -> int:
        """The columns of X. θ is in the next one, and y in the last."""
        return len(self.names)

    @property
    def data_rows(self) -> int:
        """The rows of X that are shown. Those of XᵀX follow."""
        return min(len(self.equation.regression.y), SHOWN_ROWS)

    @property
    def more(self) -> str:
        hidden = len(self.equation.regression.y) - self.data_rows
        return f"{hidden:,} more" if hidden else ""

    @cached_property
    def row_names(self) -> list[str]:
        rows = self.equation.regression.rows[: self.data_rows]
        return [*(f"row {row + 1:,}" for row in rows), *self.names]

    @cached_property
    def texts(self) -> dict[Cell, str]:
        solved, data, width = self.equation, self.equation.regression, self.width
        cells: dict[Cell, str] = {}
        for row in range(self.data_rows):
            cells |= {(row, k): _text(value) for k, value in enumerate(data.x[row])}
            cells[row, width + 1] = _text(data.y[row])
        for line, row in enumerate(range(self.data_rows, self.data_rows + width)):
            cells |= {(row, k): _text(value) for k, value in enumerate(solved.gram[line])}
            cells[row, width] = "?" if solved.at_fault else show.brief(solved.theta[line], 4)
            cells[row, width + 1] = _text(solved.moments[line])
        return cells

    def origin(self, cell: Cell) -> Origin:
        (row, column), data, width = cell, self.equation.regression, self.width
        line, nothing = row - self.data_rows, frozenset[Cell]()
        if line < 0:
            return Origin(nothing, nothing, self._about_data(row, column))
        if column == width:
            return self._about_theta(line)
        name, other = data.response, data.y
        if column < width:
            name, other = self.names[column], data.x[:, column]
        products = _products(data.x[:, line], other, SHOWN_ROWS)
        text = f"Multiply {self.names[line]} by {name} in each row, and add up:\n"
        first, second = (frozenset((at, k) for at in range(self.data_rows)) for k in (line, column))
        return Origin(first, second, f"{text}{products} = {self.texts[cell]}")

    def explanation(self) -> str:
        data, relation = self.equation.regression, self.equation.relation
        if relation is not None:
            sides = (self._sum(np.maximum(side, 0)) for side in (relation, -relation))
            text = f"In every row, {' = '.join(sides)}.\nSo XᵀX is singular: it has no inverse, "
            return text + "and many θ fit equally well. Leave out one of the red columns."
        text = "θ = (XᵀX)⁻¹ Xᵀy gives the lowest cost in one step, with no learning rate.\n"
        if data.note or not data.dummies:
            return text + data.note
        return (
            text + f"There is no column for {data.reference}: it is where the other dummies are 0."
        )

    def readout(self) -> Readout:
        solved, count = self.equation, len(self.equation.regression.y)
        lines = [Headline("Rows (m)", f"{count:,}", "The rows of X."), cost_line(solved.rss, count)]
        if solved.at_fault:
            return Readout("No single θ: XᵀX is singular", lines)
        pairs = zip(solved.theta[1:], self.names[1:], strict=True)
        terms = (f"{signed(value)} × {name}" for value, name in pairs)
        right = " ".join([show.brief(solved.theta[0], 4), *terms])
        return Readout(f"{solved.regression.response} = {right}", lines)

    def _about_data(self, row: int, column: int) -> str:
        data, value = self.equation.regression, self.texts[row, column]
        if column == 0:
            return f"Every row has a 1 under {ONES}, so that θ₀ is added to every prediction."
        name = self.names[column] if column < self.width else data.response
        if column in data.dummies or name == data.reference:
            return f"{name} is a dummy: 1 in the rows of that level, and 0 in all the others."
        return f"In {self.row_names[row]}, {name} is {value}."

    def _about_theta(self, line: int) -> Origin:
        solved, row, width = self.equation, self.data_rows + line, self.width
        first = frozenset((row, k) for k in (*range(width), width + 1))
        second = frozenset((self.data_rows + k, width) for k in range(width))
        if solved.at_fault:
            return Origin(first, second, self.explanation())
        text = f"θ{subscript(line)} belongs to {self.names[line]}. θ makes every row of XᵀX add "
        text += f"up to its Xᵀy, such as this one:\n{_products(solved.gram[line], solved.theta, 4)}"
        return Origin(first, second, f"{text} = {self.texts[row, width + 1]}")

    def _sum(self, multipliers: Floats) -> str:
        pairs = zip(map(show.brief, multipliers), self.names, strict=True)
        terms = [name if size == "1" else f"{size} × {name}" for size, name in pairs if size != "0"]
        return " + ".join(terms) or "0"


def _text(value: float) -> str:
    return show.brief(value, 5)


def _products(first: Floats, second: Floats, most: int) -> str:
    def factors(values: Iterable[float]) -> Iterable[str]:
        return (f"({_text(value)})" if value < 0 else _text(value) for value in values)

    pairs = zip(factors(first[:most]), factors(second[:most]), strict=True)
    terms = [f"{left}×{right}" for left, right in pairs]
    return " + ".join([*terms, "…"] if len(first) > most else terms)
