"""The entries of a predictor's menu that make it a smooth curve, and set its flexibility."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QMenu

from linreg_gui.model.formula.edits import smoothing
from linreg_gui.model.formula.expression import Expr, Name, columns_in
from linreg_gui.model.terms.variables import base_of, is_smooth
from linreg_gui.project.project import Project
from linreg_gui.stats.selection.flexibility import FLEXIBILITIES, best_flexibility
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import add_action

_HINTS = {2: "2: one bend", 4: "4: a few bends", 10: "10: wavy", 20: "20: very wavy"}


def add_smooth_entries(menu: QMenu, session: Session, name: str, present: Sequence[Expr]) -> None:
    """Offer a smooth curve. `present` is the variables in which the column now appears."""
    curves = [base_of(v) for v in present if is_smooth(v) and columns_in(v) == (name,)]
    x, now = curves[0] if curves else (Name(name), None)
    automatic = partial(_smooth, session, x, None)
    add_action(menu, "Smooth curve", automatic, checked=bool(curves))
    if now is None:
        return
    submenu = menu.addMenu("Flexibility")
    add_action(submenu, "Choose for me", automatic)
    submenu.addSeparator()
    for flexibility in sorted({*FLEXIBILITIES, now}):
        text = _HINTS.get(flexibility, str(flexibility))
        act = partial(_smooth, session, x, flexibility)
        add_action(submenu, text, act, checked=flexibility == now)


def _smooth(session: Session, x: Expr, flexibility: int | None) -> None:
    def change(project: Project) -> Project:
        if (spec := project.spec) is None:
            return project
        chosen = flexibility or best_flexibility(project.dataset, spec, x, project.omitted)
        return replace(project, spec=spec.with_formula(smoothing(spec.formula, x, chosen)))

    session.edit_in_worker("smooth curve", change)
