"""What ticks and menus do to a formula."""

from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

from linreg_gui.model.formula.expression import Expr, Name, Number, call, columns_in, quoted
from linreg_gui.model.formula.formula import MAX_ABSORBED, Formula, Term
from linreg_gui.model.terms.variables import base_of, is_season, lags_in, without_factor

_MAX_SPELLED_OUT = 30


class Form(NamedTuple):
    """A way for a column of numbers to enter a model."""

    name: str
    of: Callable[[Expr], Expr]
    for_response: bool = True


def _polynomial(degree: int) -> Callable[[Expr], Expr]:
    return lambda x: call("poly", x, Number(degree))


AS_CATEGORY = Form("As a category", lambda x: call("factor", x), False)
FORMS = (
    Form("As it is", lambda x: x),
    Form("Logarithm", lambda x: call("log", x)),
    Form("Square root", lambda x: call("sqrt", x)),
    Form("Reciprocal", lambda x: call("/", Number(1), x)),
    Form("Exponential", lambda x: call("exp", x)),
    Form("Square", lambda x: call("^", x, Number(2))),
    Form("Centred", lambda x: call("center", x)),
    Form("Standardised", lambda x: call("scale", x)),
    *(Form(f"Polynomial of degree {k}", _polynomial(k), False) for k in (2, 3, 4)),
    AS_CATEGORY,
)


def forms_by_column(formula: Formula) -> dict[str, list[Expr]]:
    """List the variables in which each column appears."""
    found: dict[str, list[Expr]] = {}
    for variable in formula.variables:
        for name in columns_in(variable):
            found.setdefault(name, []).append(variable)
    return found


def ticking(formula: Formula, names: Iterable[str]) -> Formula:
    used = set(formula.predictors)
    return formula.adding(*((Name(name),) for name in names if name not in used))


def reforming(formula: Formula, name: str, variable: Expr) -> Formula:
    """Put a column in a new form, in its interactions too, or add it if it is absent."""
    forms = (form for form in formula.variables if not is_season(form) and not lags_in([form]))
    old = {form for form in forms if columns_in(form) == (name,)}
    if not old:
        return formula.adding((variable,))
    return formula.with_terms(
        tuple(variable if form in old else form for form in term) for term in formula.terms
    )


def smoothing(formula: Formula, x: Expr, flexibility: int) -> Formula:
    """Put a smooth curve in x in place of its column's present forms, or add one."""
    curve, names = call("ns", x, Number(flexibility)), columns_in(x)
    if len(names) == 1:
        return reforming(formula, names[0], curve)
    terms = (tuple(curve if base_of(v)[0] == x else v for v in term) for term in formula.terms)
    return formula.with_terms(terms).adding((curve,))


def interacting(formula: Formula, names: Sequence[str]) -> Formula:
    """Add the columns' interaction and all the terms within it, in their present forms."""
    absorbed = {name: [call("factor", e)] for e in formula.absorbed for name in columns_in(e)}
    present = absorbed | forms_by_column(formula)
    variables = [present.get(name, [Name(name)])[0] for name in names]
    terms = (term for size in range(len(variables)) for term in combinations(variables, size + 1))
    return formula.adding(*(term for term in terms if list(term) not in absorbed.values()))


def without_term(formula: Formula, term: Term) -> Formula:
    """Remove a term and the interactions that contain it."""
    return formula.with_terms(kept for kept in formula.terms if not set(kept) >= set(term))


def absorbing(formula: Formula, effect: Expr) -> Formula:
    """Move a category behind the bar. Its interactions stay, as slopes that differ by level."""
    effect = without_factor(effect)
    terms = (t for t in formula.terms if len(t) > 1 or without_factor(t[0]) != effect)
    return formula.with_terms(terms).with_absorbed((*formula.absorbed, effect))


def can_absorb(formula: Formula) -> bool:
    return len(formula.absorbed) < MAX_ABSORBED


def releasing(formula: Formula, name: str) -> Formula:
    """Stop absorbing a column."""
    return formula.with_absorbed(e for e in formula.absorbed if name not in columns_in(e))


def with_new_response(formula: Formula | None, name: str) -> Formula:
    if formula is None:
        return Formula(Name(name))
    return formula.without_columns([name]).with_response(Name(name))


def brief_text(formula: Formula, names: Sequence[str], responses: Sequence[Expr] = ()) -> str:
    """Write the formula, with a dot in place of a long list of most of the table's columns."""
    if responses:
        formula = formula.with_response(call("cbind", *responses))
    plain = {term[0].name for term in formula.terms if len(term) == 1 and isinstance(term[0], Name)}
    absent = [name for name in names if name not in plain]
    if len(plain) <= _MAX_SPELLED_OUT or len(absent) > len(plain):
        return formula.text
    bar = formula.text.removeprefix((formula := formula.with_absorbed(())).text)
    rest = formula.with_terms(t for t in formula.terms if len(t) > 1 or not isinstance(t[0], Name))
    left = Formula(formula.response).text.removesuffix(" 1")
    own = columns_in(formula.response)
    removed = "".join(f" - {quoted(name)}" for name in absent if name not in own)
    added = " + " + rest.with_intercept(True).text[len(left) + 1 :] if rest.terms else ""
    return f"{left} .{removed}{added}{'' if formula.intercept else ' - 1'}{bar}"
