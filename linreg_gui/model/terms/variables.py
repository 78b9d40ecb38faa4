"""Questions about one variable of a formula, answered from the records of its functions."""

import math
from collections.abc import Iterable, Iterator

from linreg_gui.model.formula.expression import ROW, Call, Expr, Name, Number, call, label, walk
from linreg_gui.model.terms.functions import FUNCTIONS
from linreg_gui.model.terms.record import Basis, Function, Learned, Shorthand, Summary
from linreg_gui.model.terms.series import SEASONS


def inputs_of(variable: Expr) -> tuple[Expr, ...]:
    """List what one row needs for a variable: columns, its row number, lags and changes."""
    if isinstance(variable, Name) or variable == ROW or looks_back(variable):
        return (variable,)
    arguments = variable.arguments if isinstance(variable, Call) else ()
    return tuple(dict.fromkeys(found for argument in arguments for found in inputs_of(argument)))


def looks_back(expr: Expr) -> bool:
    """Tell whether an expression is a lag or a change, which reads earlier rows."""
    record = FUNCTIONS.get(expr.function) if isinstance(expr, Call) else None
    return record is not None and record.looks_back


def lags_in(expressions: Iterable[Expr]) -> tuple[Call, ...]:
    """List the outermost lags and changes."""
    found = (part for expr in expressions if isinstance(expr, Call) for part in inputs_of(expr))
    return tuple(dict.fromkeys(p for p in found if isinstance(p, Call) and looks_back(p)))


def is_season(variable: Expr) -> bool:
    return isinstance(variable, Call) and variable.function in SEASONS


def functions_in(expr: Expr) -> Iterator[tuple[Call, Function]]:
    """Yield each call in an expression with its record. A named argument is not a call."""
    for node in walk(expr):
        if isinstance(node, Call) and node.function != "=":
            yield node, FUNCTIONS[node.function]


def basis_of(variable: Expr) -> Basis | None:
    """Return the record of a variable that makes several columns, such as poly(x, 3)."""
    value = FUNCTIONS[variable.function].value if isinstance(variable, Call) else None
    return value if isinstance(value, Basis) else None


def without_basis(variable: Expr) -> Expr:
    """Return x for poly(x, k) or ns(x, k), and any other variable as it is."""
    return variable.arguments[0] if isinstance(variable, Call) and basis_of(variable) else variable


def is_smooth(variable: Expr) -> bool:
    """Tell whether a variable's columns are read together, as one curve."""
    return (basis := basis_of(variable)) is not None and basis.smooth


def columns_of(variable: Expr, learned: Learned) -> tuple[Expr, ...]:
    """Expand a numeric variable into the expressions of its design columns."""
    if isinstance(variable, Call) and (basis := basis_of(variable)):
        return basis.columns(variable, learned)
    return (variable,)


def base_of(variable: Expr) -> tuple[Expr, int]:
    """Return what a variable is a whole power or a curve of, and its degree or flexibility."""
    match variable:
        case Call("[", (basis, _)):
            return base_of(basis)
        case Call(function, (base, Number(size))) if function == "^" or basis_of(variable):
            if size >= 1 and size == int(size):
                return base, int(size)
    return variable, 1


def without_factor(variable: Expr) -> Expr:
    while isinstance(variable, Call) and variable.function in ("factor", "relevel"):
        variable = variable.arguments[0]
    return variable


def is_truth(variable: Expr) -> bool:
    """Tell whether a variable is 1 where something holds, and otherwise 0."""
    return isinstance(variable, Call) and FUNCTIONS[variable.function].truth


def is_summary(expr: Expr) -> bool:
    record = FUNCTIONS.get(expr.function) if isinstance(expr, Call) else None
    return record is not None and isinstance(record.value, Summary)


def spelled_out(expr: Expr) -> Expr:
    """Replace an outermost shorthand, such as center(x), with what it stands for."""
    while isinstance(expr, Call) and expr.function != "=":
        if not isinstance(value := FUNCTIONS[expr.function].value, Shorthand):
            break
        expr = value.expand(*expr.arguments)
    return expr


def summaries_in(expressions: Iterable[Expr]) -> tuple[Call, ...]:
    """List the summaries that the expressions' values need, inner ones first."""
    return tuple(filter(is_summary, across_rows(expressions)))


def across_rows(expressions: Iterable[Expr]) -> tuple[Call, ...]:
    """List the summaries, lags and changes in the expressions, inner ones first."""
    found: dict[Call, None] = {}
    seen: set[Expr] = set()

    def visit(expr: Expr) -> None:
        if isinstance(expr := spelled_out(expr), Call) and expr not in seen:
            seen.add(expr)
            for argument in expr.arguments:
                visit(argument)
            if is_summary(expr) or looks_back(expr):
                found[expr] = None

    for expr in expressions:
        visit(expr)
    return tuple(found)


def learned_by(variable: Expr) -> tuple[Call, ...]:
    """List every summary that a model must keep for a variable, its knots included."""
    if isinstance(variable, Call) and (basis := basis_of(variable)):
        return summaries_in([variable, *basis.learns(variable)])
    return summaries_in([variable])


def required_columns(expr: Expr) -> tuple[str, ...]:
    """List the columns in which a gap always leaves the expression without a value."""
    tolerant = (node for node, record in functions_in(expr) if record.takes_gaps)
    optional = {ROW, *(part for node in tolerant for part in inputs_of(node))}
    return tuple(label(part) for part in inputs_of(expr) if part not in optional)


def logarithm(expr: Expr) -> tuple[Expr, float] | None:
    """Find what an expression is the logarithm of, and the natural log of the base."""
    match expr:
        case Call("log" | "log2" | "log10" as name, (inner,)):
            return inner, {"log": 1.0, "log2": math.log(2), "log10": math.log(10)}[name]
        case Call("log", (inner, Number(base))) if base > 1:
            return inner, math.log(base)
        case Call("log1p", (inner,)):
            return call("+", inner, Number(1)), 1.0
    return None
