"""Questions about one variable of a formula."""

from linreg_gui.model.formula.expression import ROW, Call, Expr, Name, walk
from linreg_gui.model.terms.functions import COMPARISONS

_TRUTHS = {*COMPARISONS, "&", "|", "!", "%in%", "is.na"}


def inputs_of(variable: Expr) -> tuple[Expr, ...]:
    """The columns, and the row number, that it is made from."""
    return tuple(dict.fromkeys(n for n in walk(variable) if isinstance(n, Name) or n == ROW))


def poly_base(variable: Expr) -> Expr:
    """x for poly(x, k), and any other variable as it is."""
    if isinstance(variable, Call) and variable.function == "poly":
        return variable.arguments[0]
    return variable


def without_factor(variable: Expr) -> Expr:
    while isinstance(variable, Call) and variable.function in ("factor", "relevel"):
        variable = variable.arguments[0]
    return variable


def is_truth(variable: Expr) -> bool:
    """Whether it is 1 where something holds, and otherwise 0."""
    return isinstance(variable, Call) and variable.function in _TRUTHS
