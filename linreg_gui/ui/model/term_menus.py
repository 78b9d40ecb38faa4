"""The menus that transform a column, pick its reference level and build interactions."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtWidgets import (
    QInputDialog,
    QMenu,
    QWidget,
)

from linreg_gui.data.dataset import Column, Kind
from linreg_gui.data.row_labels import labels_rows
from linreg_gui.model.formula.edits import (
    AS_CATEGORY,
    FORMS,
    Form,
    absorbing,
    can_absorb,
    forms_by_column,
    interacting,
    reforming,
    releasing,
)
from linreg_gui.model.formula.expression import Expr, Name, columns_in, label
from linreg_gui.model.formula.formula import Formula
from linreg_gui.present.format import shortened
from linreg_gui.project.editing.edits import change_kind
from linreg_gui.ui.model.series_menu import (
    add_calendar_entries,
    add_lag_entries,
    add_response_entries,
)
from linreg_gui.ui.model.smooth_menu import add_smooth_entries
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import add_action, passing_menu
from linreg_gui.ui.widgets.pickers import ask

MANY_LEVELS = 100
_MAX_ENTRIES = 30


def edit_formula(session: Session, what: str, change: Callable[[Formula], Formula]) -> None:
    if (spec := session.spec) is not None:
        session.set_spec(what, spec.with_formula(change(spec.formula)))


def is_unwieldy(column: Column) -> bool:
    return column.level_count > MANY_LEVELS or (column.level_count > 0 and labels_rows(column))


def add_many_levels(
    session: Session,
    parent: QWidget,
    column: Column,
    levels: str,
    change: Callable[[Formula], Formula],
) -> None:
    """Ask what to do with a category of many levels: absorb it, or make the `change` after all."""
    question = (
        f"“{shortened(column.name)}” has {levels} different values. As a category it takes a "
        "coefficient for each of them but one, which says little if it is an ID or a name."
    )
    answers = {"Add it anyway": change}
    if session.formula is not None and can_absorb(session.formula) and _has_groups(column):
        question += " Absorb it to allow for each one's own level, and keep them out of the tables."
        answers = {"Absorb it": partial(absorbing, effect=Name(column.name))} | answers
    if (answer := ask(parent, question, *answers)) is not None:
        edit_formula(session, "tick", answers[answer])


def _has_groups(column: Column) -> bool:
    """Tell whether a column could mark groups: levels or whole numbers that repeat."""
    if column.kind is Kind.CATEGORY:
        return column.level_count < len(column)
    some = column.values[:50_000]
    some = some[np.isfinite(some)]
    is_whole = column.kind is Kind.DATE or bool((some == np.rint(some)).all())
    return is_whole and len(np.unique(some)) < len(some)


def _add_absorb(menu: QMenu, session: Session, formula: Formula, column: Column) -> None:
    is_absorbed = any(column.name in columns_in(effect) for effect in formula.absorbed)
    if not is_absorbed and not _has_groups(column):
        return
    change = (
        partial(releasing, name=column.name)
        if is_absorbed
        else partial(absorbing, effect=Name(column.name))
    )
    act = partial(edit_formula, session, "absorb", change)
    action = add_action(menu, "Absorb (fixed effects)", act, checked=is_absorbed)
    action.setEnabled(is_absorbed or can_absorb(formula))


def response_menu(session: Session, parent: QWidget) -> QMenu:
    menu = passing_menu(parent)
    if session.spec is not None:
        response = session.spec.formula.response
        for form in (form for form in FORMS if form.for_response):
            variable = form.of(Name(columns_in(response)[0]))
            change = partial(Formula.with_response, response=variable)
            act = partial(edit_formula, session, "response transform", change)
            add_action(menu, form.name, act, checked=variable == response)
        add_response_entries(menu, session)
    return menu


def column_menu(session: Session, parent: QWidget, column: Column) -> QMenu:
    assert session.spec is not None
    menu, formula, name = passing_menu(parent), session.spec.formula, column.name
    present = forms_by_column(formula).get(name, [])
    if column.kind is not Kind.CATEGORY:
        add_calendar_entries(menu, session, column)
        for form in FORMS:
            if form is AS_CATEGORY:
                add_smooth_entries(menu, session, name, present)
            act = partial(_reform, session, parent, column, form)
            add_action(menu, form.name, act, checked=present == [form.of(Name(name))])
        menu.addSeparator()
        add_lag_entries(menu, session, column)
    elif column.is_numeric:
        change_to_codes = partial(change_kind, name=name, kind=Kind.NUMBER)
        act = partial(session.edit_in_worker, "change a column's kind", change_to_codes)
        add_action(menu, "Treat as number, by its codes", act)
    _add_absorb(menu, session, formula, column)
    menu.addSeparator()
    if Name(name) not in formula.absorbed:
        _add_references(menu, session, parent, column, present[0] if present else Name(name))
    partners = menu.addMenu("Interact with")
    for other in [other for other in formula.predictors if other != name][:_MAX_ENTRIES]:
        change = partial(interacting, names=[other, name])
        add_action(
            partners, shortened(other), partial(edit_formula, session, "interaction", change)
        )
    partners.setEnabled(not partners.isEmpty() and (bool(present) or not is_unwieldy(column)))
    return menu


def _reform(session: Session, parent: QWidget, column: Column, form: Form) -> None:
    def change(formula: Formula) -> Formula:
        return reforming(releasing(formula, column.name), column.name, form.of(Name(column.name)))

    if form is AS_CATEGORY:
        some = column.values[:: len(column) // 20_000 + 1]
        distinct = len(np.unique(some))
        count = f"{'' if len(some) == len(column) else 'at least '}{distinct:,}"
        many = distinct > min(MANY_LEVELS, max(len(column) / 2, 4))
        if many:
            add_many_levels(session, parent, column, count, change)
            return
    edit_formula(session, "transform", change)


def _add_references(
    menu: QMenu, session: Session, parent: QWidget, column: Column, variable: Expr
) -> None:
    fitted = session.fit and session.fit.model.design.levels_of(variable)
    levels = fitted or (() if is_unwieldy(column) else tuple(column.level_names()))
    if not levels or session.spec is None:
        return
    current = levels[0] if fitted else dict(session.spec.references).get(label(variable), levels[0])

    def choose(level: str) -> None:
        if (spec := session.spec) is not None:
            references = {**dict(spec.references), label(variable): level}
            session.set_spec("reference level", spec.replace(references=tuple(references.items())))

    def choose_from_many() -> None:
        prompt = "Compare the other levels with:"
        level, chosen = QInputDialog.getItem(parent, "Reference level", prompt, levels, 0, False)
        if chosen:
            choose(level)

    if len(levels) > _MAX_ENTRIES:
        add_action(menu, "Reference level…", choose_from_many)
        return
    submenu = menu.addMenu("Reference level")
    for level in levels:
        add_action(submenu, shortened(level), partial(choose, level), checked=level == current)
