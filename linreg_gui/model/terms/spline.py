"""The natural cubic spline through given points: cubic between knots, and straight beyond them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.model.formula.expression import Expr, Number, call
from linreg_gui.scratch import arrays as scratch


@dataclass(frozen=True, eq=False)
class Spline:
    knots: Floats  # two or more, strictly ascending
    heights: Floats

    @cached_property
    def pieces(self) -> Floats:
        """The coefficients of 1, t, t² and t³ in each piece, where t is x less its first knot.

        The first and last columns are the straight tails, and the first starts from knot 0 too.
        """
        widths = np.diff(self.knots)
        chords = np.diff(self.heights) / widths
        system = np.diag(2 * (widths[:-1] + widths[1:]))
        inner = np.arange(len(system) - 1)
        system[inner, inner + 1] = system[inner + 1, inner] = widths[1:-1]
        bends = np.pad(np.linalg.solve(system, 3 * np.diff(chords)), 1)
        slopes = chords - widths * (2 * bends[:-1] + bends[1:]) / 3
        last_slope = chords[-1] + widths[-1] * bends[-2] / 3
        cubics = [self.heights[:-1], slopes, bends[:-1], np.diff(bends) / (3 * widths)]
        tails = [self.heights[0], slopes[0], 0, 0], [self.heights[-1], last_slope, 0, 0]
        return np.column_stack([tails[0], np.array(cubics), tails[1]])

    def __call__(self, x: Floats) -> Floats:
        return scratch.by_blocks(lambda span: self.at(*locate(self.knots, x[span])), len(x))

    def at(self, piece: np.ndarray, t: Floats) -> Floats:
        """Evaluate at places that `locate` has found."""
        values: Floats = self.pieces[3].take(piece)
        for coefficients in self.pieces[2::-1]:
            values *= t
            values += coefficients.take(piece)
        return values

    def slope_at(self, piece: np.ndarray, t: Floats) -> Floats:
        """Differentiate at places that `locate` has found."""
        _, slopes, bends, twists = self.pieces
        return np.asarray(
            slopes.take(piece) + t * ((2 * bends).take(piece) + t * (3 * twists).take(piece))
        )

    def expression(self, x: Expr) -> Expr:
        """Write it as arithmetic: the sum of its rise along each piece, as far as x goes."""
        _, slopes, bends, twists = ([*map(Number, line)] for line in self.pieces.tolist())
        beyond = [call("-", x, Number(knot)) for knot in self.knots.tolist()]
        rises = [call("*", slopes[0], call("pmin", beyond[0], Number(0)))]
        for piece, width in enumerate(np.diff(self.knots).tolist(), 1):
            t = call("pmin", call("pmax", beyond[piece - 1], Number(0)), Number(width))
            cubic = call("+", bends[piece], call("*", t, twists[piece]))
            rises.append(call("*", t, call("+", slopes[piece], call("*", t, cubic))))
        rises.append(call("*", slopes[-1], call("pmax", beyond[-1], Number(0))))
        start: Expr = Number(float(self.heights[0]))
        return reduce(lambda a, b: call("+", a, b), rises, start)


def locate(knots: Floats, x: Floats) -> tuple[np.ndarray, Floats]:
    """Find each value's piece, and its distance from that piece's first knot."""
    piece = np.zeros(len(x), np.intp)
    for knot in knots:  # quicker than a binary search among so few
        piece += x >= knot
    return piece, x - np.append(knots[0], knots).take(piece)
