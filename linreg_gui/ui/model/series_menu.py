"""The entries of a column's menu for a series: a trend, seasons, lags and changes."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QMenu

from linreg_gui.data.dataset import Column, Kind
from linreg_gui.model.formula.edits import without_term
from linreg_gui.model.formula.expression import Call, Expr, Name, Number, call, columns_in
from linreg_gui.model.formula.formula import Formula
from linreg_gui.model.methods import Method
from linreg_gui.model.terms.variables import lags_in
from linreg_gui.model.time_columns import is_years
from linreg_gui.project.project import Project
from linreg_gui.project.series import with_calendar, with_series_terms, with_time_order
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import add_action

_SEASONS = {"Month": "months", "Quarter": "quarters", "Weekday": "weekdays", "Hour": "hours"}
_LAGS = (1, 2, 3, 4, 7, 12, 24, 52)


def add_calendar_entries(menu: QMenu, session: Session, column: Column) -> None:
    """Offer a trend and seasons, if the column is a date or holds years."""
    if session.spec is None or not (column.kind is Kind.DATE or is_years(column)):
        return
    variables, name = session.spec.formula.variables, column.name

    def adding(trend: bool, season: str | None) -> Callable[[], None]:
        change = partial(with_calendar, name=name, trend=trend, season=season)
        return partial(_edit, session, "trend" if trend else "seasons", change)

    add_action(menu, "Trend and seasons", adding(True, ""))
    add_action(menu, "Trend", adding(True, None))
    seasons = menu.addMenu("Seasons")
    for text, function in list(_SEASONS.items())[: 4 if column.kind is Kind.DATE else 2]:
        season = call(function, Name(name))
        toggle = partial(_edit_terms, session, "seasons", partial(_toggled, variable=season))
        is_in = season in variables
        add_action(seasons, text, toggle if is_in else adding(False, function), checked=is_in)
    menu.addSeparator()


def add_lag_entries(menu: QMenu, session: Session, column: Column) -> None:
    """Offer a number's lags, beside its present form, and its change, in place of that."""
    if session.spec is None or column.kind is not Kind.NUMBER:
        return
    formula = session.spec.formula
    forms = (_under_lags(v) for v in formula.variables if columns_in(v) == (column.name,))
    x = next((form for form in forms if _is_number(form)), Name(column.name))
    _add_lags(menu.addMenu("Lag"), session, x)
    change = call("diff", x)
    old, new = (change, x) if change in formula.variables else (x, change)
    act = partial(_edit_terms, session, "change", partial(_swapped, old=old, new=new))
    add_action(menu, "Change from the period before", act, checked=old == change)
    menu.addSeparator()


def add_response_entries(menu: QMenu, session: Session) -> None:
    """Offer the response's change, and its own lags as predictors."""
    if session.spec is None:
        return
    response = session.spec.formula.response
    is_change = isinstance(response, Call) and response.function == "diff"
    other = _under_lags(response) if is_change else call("diff", response)
    act = partial(_edit_terms, session, "change", partial(Formula.with_response, response=other))
    menu.addSeparator()
    add_action(menu, "Change from the period before", act, checked=is_change)
    _add_lags(menu.addMenu("Its lag as a predictor"), session, response)


def _add_lags(menu: QMenu, session: Session, x: Expr) -> None:
    assert session.spec is not None
    for periods in _LAGS:
        lag = call("lag", x) if periods == 1 else call("lag", x, Number(periods))
        act = partial(_edit_terms, session, "lag", partial(_toggled, variable=lag))
        text = "The period before" if periods == 1 else f"{periods} periods before"
        add_action(menu, text, act, checked=lag in session.spec.formula.variables)


def _under_lags(variable: Expr) -> Expr:
    is_lag = isinstance(variable, Call) and lags_in([variable]) == (variable,)
    return variable.arguments[0] if isinstance(variable, Call) and is_lag else variable


def _is_number(form: Expr) -> bool:
    """Tell whether a form is one column of numbers, and not a category or a curve."""
    return not isinstance(form, Call) or form.function in ("log", "log10", "log2", "sqrt", "diff")


def _toggled(formula: Formula, variable: Expr) -> Formula:
    is_in = variable in formula.variables
    return without_term(formula, (variable,)) if is_in else formula.adding((variable,))


def _swapped(formula: Formula, old: Expr, new: Expr) -> Formula:
    terms = (
        tuple(new if variable == old else variable for variable in term) for term in formula.terms
    )
    return formula.with_terms(terms).adding((new,))


def _edit_terms(session: Session, what: str, change: Callable[[Formula], Formula]) -> None:
    _edit(session, what, partial(with_series_terms, change=change))


def _edit(session: Session, what: str, change: Callable[[Project], Project]) -> None:
    """Make the edit, and tell of any time order that came with it."""
    before = session.spec

    def done() -> None:
        spec = session.spec
        if spec is not None and spec.needs_order and not spec.is_sequence:
            session.tab_wanted.emit("Fit")  # which asks for the order
        elif before is not None and spec is not None and spec.order != before.order:
            within = "" if spec.cluster is None else f", within each {spec.cluster}"
            session.tell(f"The time order is now that of {spec.order}{within}.")

    session.edit_in_worker(what, change, done)


def choose_method(session: Session, method: Method) -> None:
    """Choose a method that needs a time order, and declare that too where it is plain."""

    def change(project: Project) -> Project:
        if project.spec is None:
            return project
        return with_time_order(replace(project, spec=project.spec.replace(method=method)))

    _edit(session, "method", change)
