"""The derivative of a variable's design columns by one focus, row by row."""

from dataclasses import replace
from typing import Any

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.data.dataset import Dataset
from linreg_gui.model.formula.expression import Call, Expr, Name, Number, walk
from linreg_gui.model.terms.bases import knots_of
from linreg_gui.model.terms.evaluate import Evaluator
from linreg_gui.model.terms.spline import Spline, locate
from linreg_gui.model.terms.variables import (
    columns_of,
    is_smooth,
    is_truth,
    spelled_out,
    without_basis,
)

_STEP = 1e-5  # near the cube root of the rounding error, where a central difference is best


def derivatives(variable: Expr, along: Expr, evaluator: Evaluator, span: float) -> list[Any]:
    """Give an array, or one number for all rows, for each column. `span` is the focus's range."""
    if isinstance(variable, Call) and is_smooth(variable):
        inner, knots = without_basis(variable), knots_of(variable, evaluator.learned)
        piece, t = locate(knots, evaluator.numbers(inner))
        chain = _derivative(inner, along, evaluator, span)
        splines = (Spline(knots, heights) for heights in np.eye(len(knots))[1:])
        return [spline.slope_at(piece, t) * chain for spline in splines]
    columns = columns_of(variable, evaluator.learned)
    return [_derivative(column, along, evaluator, span) for column in columns]


def _derivative(expr: Expr, along: Expr, evaluator: Evaluator, span: float) -> Any:
    """Differentiate powers and logarithms exactly, and the rest by a central difference."""
    if expr == along:
        return 1.0
    if is_truth(expr) or along not in walk(expr):
        return 0.0
    match spelled_out(expr):
        case Call("^", (base, Number(power))):
            inner = _derivative(base, along, evaluator, span)
            return power * inner * evaluator.numbers(base) ** (power - 1)
        case Call("log", (base,)):
            return _derivative(base, along, evaluator, span) / evaluator.numbers(base)
    return _central_difference(expr, along, evaluator, span)


def _central_difference(expr: Expr, along: Expr, evaluator: Evaluator, span: float) -> Floats:
    """Take a step that shrinks towards 0, where logs and roots bend most.

    A row that sits on a jump, as a whole number does in floor(x), takes the slope beside it.
    """
    x, span = evaluator.numbers(along), span or 1.0
    step = _STEP * np.minimum(np.abs(x), span)
    if x.min() <= 0 <= x.max():
        nearest = np.min(np.abs(x), where=x != 0, initial=1e-2 * span)
        step = np.maximum(step, _STEP * max(nearest, 1e-6 * span))
    here = evaluator.numbers(expr)

    def chord(steps: float) -> Floats:
        there = x + steps * step
        return (_moved(evaluator, along, there).numbers(expr) - here) / (there - x)

    right, left = chord(1), chord(-1)
    slope = (right + left) / 2
    if (uneven := np.abs(right - left) > 0.5 * np.abs(slope)).any():
        # Across a jump, and not across a kink, the chords' gap halves when the step doubles.
        jumps = uneven & (np.abs(np.abs((chord(2) - chord(-2)) / (right - left)) - 0.5) < 0.1)
        slope = np.where(jumps, np.where(np.abs(right) < np.abs(left), right, left), slope)
    return slope


def _moved(evaluator: Evaluator, along: Expr, values: Floats) -> Evaluator:
    column = replace(evaluator.column(along), values=values)
    if not isinstance(along, Name):
        assumed = evaluator.assumed | {along: column}
        return Evaluator(evaluator.dataset, None, evaluator.learned, assumed=assumed)
    columns = (column if old.name == along.name else old for old in evaluator.dataset.columns)
    dataset = Dataset(tuple(columns))
    return Evaluator(dataset, None, evaluator.learned, assumed=evaluator.assumed)
