"""Errors that wander like a random walk, under which unrelated series look related."""

from linreg_gui.advice.case import Case
from linreg_gui.advice.finding import Remedy
from linreg_gui.advice.independence.verdict import adding
from linreg_gui.model.formula.expression import ROW, Expr, Name, call, columns_in
from linreg_gui.model.formula.formula import Formula, Term
from linreg_gui.model.spec import CovarianceType, Method
from linreg_gui.model.terms.variables import base_of, basis_of, lags_in, looks_back

_MIN_RHO, _NEARLY_ONE = 0.35, 0.95
_BOUND, _BOUND_PER_SERIES = 14, 7  # about Phillips and Ouliaris's 5% points for n (1 − ρ)
_MAX_SERIES = 5


def wanders(case: Case, rho: float) -> bool:
    """Tell whether errors with this lag-1 correlation cannot be told from a random walk."""
    series = min(len(case.numbers), _MAX_SERIES)
    is_level = not lags_in([case.spec.formula.response])
    is_near = rho >= _NEARLY_ONE or case.fit.n * (1 - rho) < _BOUND + _BOUND_PER_SERIES * series
    return is_level and rho >= _MIN_RHO and is_near


def has_other_series(case: Case) -> bool:
    """Tell whether any predictor is more than the calendar."""
    return not all(_is_of_time(case, variable) for variable in case.spec.formula.variables)


def in_changes(case: Case) -> Remedy:
    """Relate the changes from period to period. Failing that, hold the last value still."""
    spec, terms = case.spec, [_changed(case, term) for term in case.spec.formula.terms]
    errors = CovarianceType.CLASSICAL if spec.errors is CovarianceType.HAC else spec.errors
    plain = spec.replace(errors=errors, in_order=spec.order is None)
    if spec.method is Method.AR1:
        plain = plain.replace(method=Method.NORMAL)
    response = spec.formula.response
    if None in terms:
        return Remedy("Add the value before", adding(plain, call("lag", response)))
    changes = Formula(call("diff", response), filter(None, terms), True, spec.formula.absorbed)
    return Remedy("Model the changes", plain.replace(formula=changes))


def _changed(case: Case, term: Term) -> Term | None:
    """Give a term's place in a model of changes: empty for a trend, and None if it has none."""
    if all(_is_of_time(case, variable) for variable in term):
        is_trend = len(term) == 1 and base_of(term[0])[0] in (ROW, *_time(case))
        return () if is_trend else term
    if len(term) > 1 or term[0] in case.categories or basis_of(term[0]):
        return None
    if looks_back(term[0]) and columns_in(term[0]) == columns_in(case.spec.formula.response):
        return None
    return (call("diff", term[0]),)


def _time(case: Case) -> tuple[Expr, ...]:
    return () if case.spec.order is None else (Name(case.spec.order),)


def _is_of_time(case: Case, variable: Expr) -> bool:
    return set(columns_in(variable)) <= {case.spec.order}
