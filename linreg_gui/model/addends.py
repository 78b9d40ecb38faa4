"""A fitted model as a sum to write out, with a smooth term's columns joined into one curve."""

from typing import NamedTuple

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.model.design import Design, Part
from linreg_gui.model.formula.expression import Call, Expr
from linreg_gui.model.terms.bases import basis_column, knots_of
from linreg_gui.model.terms.spline import Spline


class Curve(NamedTuple):
    x: Expr
    spline: Spline


class Addend(NamedTuple):
    """The product of an estimate, parts and curves. With a curve, the estimate is in it."""

    estimate: float
    parts: tuple[Part, ...]
    curves: tuple[Curve, ...] = ()


def addends(design: Design, estimates: Floats) -> list[Addend]:
    """List what a prediction is the sum of, in the order of the columns and without zeros."""
    found: list[Addend] = []
    heights_of: dict[tuple[Call, tuple[Part, ...]], Floats] = {}

    def curve(smooth: Call, place: int, height: float) -> Curve:
        knots = knots_of(smooth, design.learned)
        return Curve(smooth.arguments[0], Spline(knots, height * np.eye(len(knots))[place]))

    for column in np.flatnonzero(estimates):
        estimate, parts = float(estimates[column]), design.parts[column]
        splines = {part: split for part in parts if (split := basis_column(part.variable))}
        if not splines:
            found.append(Addend(estimate, parts))
            continue
        (first, (smooth, place)), *others = splines.items()
        key = smooth, tuple(part for part in parts if part != first)
        if key not in heights_of:
            curves = curve(smooth, place, 0), *(curve(*split, 1) for _, split in others)
            heights_of[key] = curves[0].spline.heights
            found.append(Addend(1, tuple(part for part in parts if part not in splines), curves))
        heights_of[key][place] = estimate
    return found
