"""From a transformed response back to the column's own units."""

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.data.dataset import Dataset, numbers
from linreg_gui.model.formula.expression import ROW, Call, Expr, Name, Number
from linreg_gui.model.terms.evaluate import Evaluator
from linreg_gui.model.terms.functions import FUNCTIONS
from linreg_gui.model.terms.record import Learned
from linreg_gui.model.terms.variables import is_summary, spelled_out

RESULT = Name("")  # in an inverse, the value that is turned back; no column has this name


def inverse_of(expr: Expr, learned: Learned) -> Expr | None:
    """Write the column under `expr` in terms of RESULT, or return None if it cannot be undone.

    A value that the transform never takes gives NaN, except below a root or an even power, where
    it gives 0.
    """
    constants = Evaluator(Dataset((numbers("", [0.0]),)), None, dict(learned))
    undone: Expr | None = RESULT
    while isinstance(expr := spelled_out(expr), Call) and undone is not None:
        unknown = [argument for argument in expr.arguments if not is_constant(argument)]
        inverse = FUNCTIONS[expr.function].inverse
        if inverse is None or len(unknown) != 1:
            return None
        known = (
            None if argument is unknown[0] else Number(float(constants.numbers(argument)[0]))
            for argument in expr.arguments
        )
        expr, undone = unknown[0], inverse(undone, *known)
    return undone if isinstance(expr, Name) else None


def invert(expr: Expr, values: Floats, learned: Learned) -> Floats | None:
    """Find the column's values at which `expr` equals `values`, by `inverse_of`."""
    if (inverse := inverse_of(expr, learned)) is None:
        return None
    results = Dataset((numbers(RESULT.name, np.ravel(values)),))
    return np.require(Evaluator(results).numbers(inverse).reshape(np.shape(values)), None, "W")


def is_linear(expr: Expr) -> bool:
    """Tell whether it only moves or rescales its column, so that a mean stays a mean."""
    match expr := spelled_out(expr):
        case Call("-", (inner,)):
            return is_linear(inner)
        case Call("+" | "-" | "*" | "/", (inner, other)) if is_constant(other):
            return is_linear(inner)
        case Call("+" | "-" | "*", (other, inner)) if is_constant(other):
            return is_linear(inner)
    return isinstance(expr, Name)


def is_constant(expr: Expr) -> bool:
    if isinstance(expr, Call):
        return is_summary(expr) or (expr != ROW and all(map(is_constant, expr.arguments)))
    return not isinstance(expr, Name)
