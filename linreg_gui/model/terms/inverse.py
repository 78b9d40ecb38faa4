"""From a transformed response back to the column's own units."""

from collections.abc import Mapping

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.data.dataset import dataset_of
from linreg_gui.model.formula.expression import Call, Expr, Name, call
from linreg_gui.model.terms.evaluate import Evaluator, spelled_out
from linreg_gui.model.terms.functions import ROW_BY_ROW, SUMMARIES


def invert(expr: Expr, values: Floats, learned: Mapping[str, float]) -> Floats | None:
    """The column's values at which `expr` equals `values`, or None if it cannot be undone.

    A value that the transform never takes gives NaN, except below a square root, which gives 0.
    """
    with np.errstate(all="ignore"):
        return _invert(expr, values, Evaluator(dataset_of({"": [0.0]}), None, dict(learned)))


def is_linear(expr: Expr) -> bool:
    """Whether it only moves or rescales its column, so that a mean stays a mean."""
    match expr:
        case Call("center" | "scale" | "-", (inner,)):
            return is_linear(inner)
        case Call("+" | "-" | "*" | "/", (inner, other)) if is_constant(other):
            return is_linear(inner)
        case Call("+" | "-" | "*", (other, inner)) if is_constant(other):
            return is_linear(inner)
    return isinstance(expr, Name)


def is_constant(expr: Expr) -> bool:
    if isinstance(expr, Call):
        fixed = expr.function != "row" and all(map(is_constant, expr.arguments))
        return fixed or expr.function in SUMMARIES
    return not isinstance(expr, Name)


def _invert(expr: Expr, y: Floats, constants: Evaluator) -> Floats | None:
    match expr:
        case Name():
            return y
        case Call("center" | "scale"):
            return _invert(spelled_out(expr), y, constants)
        case Call("-", (inner,)):
            return _invert(inner, -y, constants)
        case Call("log", (inner, base)):
            return _invert(call("/", call("log", inner), call("log", base)), y, constants)
        case Call(function, (inner,)) if function in ROW_BY_ROW:
            inverse = ROW_BY_ROW[function].inverse
            return None if inverse is None else _invert(inner, inverse(y), constants)
        case Call("+" | "-" | "*" | "/" | "^" as sign, (inner, other)) if is_constant(other):
            k = constants.numbers(other)[0]
            root = np.where(y < 0, np.nan, y) if k < 0 else np.maximum(y, 0)
            undone = {"+": y - k, "-": y + k, "*": y / k, "/": y * k, "^": root ** (1 / k)}
            if sign == "^" and k % 2 == 1:
                undone["^"] = np.sign(y) * np.abs(y) ** (1 / k)
            return _invert(inner, undone[sign], constants)
        case Call("+" | "-" | "*" | "/" as sign, (other, inner)) if is_constant(other):
            k = constants.numbers(other)[0]
            return _invert(inner, {"+": y - k, "-": k - y, "*": y / k, "/": k / y}[sign], constants)
    return None
