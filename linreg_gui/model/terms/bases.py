"""The terms that make several columns of one number: polynomials and smooth curves.

ns(x, k) spans the same curves as R's splines::ns(x, k). Its column j is the natural spline that is
1 at knot j and 0 at the others, so a coefficient is the curve's height above that at knot 0.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.model.formula.expression import Call, Expr, Number, call, source
from linreg_gui.model.terms.record import Basis, Function, Learned, OfColumns, Spelling, Writer
from linreg_gui.model.terms.spline import Spline

if TYPE_CHECKING:
    from linreg_gui.model.terms.evaluate import Evaluator

MAX_DEGREE = 20
MAX_FLEXIBILITY = 30

_R_HELPER = """\
# The curves of splines::ns(), with its knots at quantiles of x. In this basis, a coefficient is
# the curve's height at a knot, less its height at the first.
natural_spline <- function(x, knots) {
  sapply(knots[-1], function(knot) splinefun(knots, as.numeric(knots == knot), "natural")(x))
}"""
_PYTHON_HELPER = '''\
from scipy.interpolate import CubicSpline
def natural_spline(x, knots):
    """The curves of R's splines::ns(), with its knots at quantiles of x.

    In this basis, a coefficient is the curve's height at a knot, less its height at the first.
    """
    return CubicSpline(knots, np.eye(len(knots))[:, 1:], bc_type="natural")(x)'''


def knots_of(curve: Call, learned: Learned) -> Floats:
    """Return the distinct knots of ns(x, k). Where x never varies, one is added to make a line."""
    knots: Floats = np.unique([learned[source(quantile)] for quantile in _quantiles(curve)])
    apart = np.diff(knots, prepend=-np.inf) > 1e-9 * (knots[-1] - knots[0])
    if np.count_nonzero(apart) > 1:
        return np.compress(apart, knots)
    return np.array([knots[0], knots[0] + max(abs(knots[0]), 1)])


def basis_column(variable: Expr) -> tuple[Call, int] | None:
    """Split ns(x, 4)[2] into its curve and its knot's place. Anything else gives None."""
    match variable:
        case Call("[", (Call() as curve, Number(place))):
            return curve, int(place)
    return None


def _size(basis: Call) -> int:
    size = basis.arguments[1]
    assert isinstance(size, Number)
    return int(size.value)


def _size_fault(noun: str, most: int) -> Callable[[Call], str]:
    def fault(basis: Call) -> str:
        size = basis.arguments[1]
        sound = isinstance(size, Number) and size.value in range(1, most + 1)
        return "" if sound else f"The {noun} must be a whole number from 1 to {most}."

    return fault


def _powers(poly: Call, _: Learned) -> tuple[Expr, ...]:
    x = poly.arguments[0]
    return x, *(call("^", x, Number(power)) for power in range(2, _size(poly) + 1))


def _quantiles(curve: Call) -> tuple[Call, ...]:
    x, size = curve.arguments[0], _size(curve)
    return tuple(call("quantile", x, Number(place / size)) for place in range(size + 1))


def _spline_columns(curve: Call, learned: Learned) -> tuple[Expr, ...]:
    return tuple(call("[", curve, Number(at)) for at in range(1, len(knots_of(curve, learned))))


def _column_values(evaluator: Evaluator, column: Call) -> Floats:
    found = basis_column(column)
    assert found is not None
    curve, place = found
    for quantile in _quantiles(curve):
        evaluator.summary(quantile)
    knots = knots_of(curve, evaluator.learned)
    return Spline(knots, np.eye(len(knots))[place])(evaluator.numbers(curve.arguments[0]))


def _spline_in_script(writer: Writer, curve: Call) -> str:
    knots = map(Number, knots_of(curve, writer.evaluator.learned).tolist())
    return f"natural_spline({writer.code(curve.arguments[0])}, {writer.code(call('c', *knots))})"


_TWO = range(2, 3)

BASES = {
    "poly": Function(
        Basis(_powers, lambda _: (), smooth=False),
        Spelling("poly({0}, {1}, raw = TRUE)", "", ""),  # only R takes a term whole
        _TWO,
        fault=_size_fault("degree", MAX_DEGREE),
        second="degree",
        listed=False,
    ),
    "ns": Function(
        Basis(_spline_columns, _quantiles, smooth=True),
        Spelling(_spline_in_script, _spline_in_script, "", _R_HELPER, _PYTHON_HELPER),
        _TWO,
        fault=_size_fault("flexibility", MAX_FLEXIBILITY),
        second="df",
        listed=False,
    ),
    "[": Function(
        OfColumns(_column_values),
        Spelling("", "{0}[:, {1} - 1]", ""),  # a sheet has the whole curve, from `addends`
        _TWO,
    ),
}
