"""The dialog that adds an interaction of any order."""

from functools import partial

from PySide6.QtWidgets import QWidget

from linreg_gui.model.formula.edits import interacting
from linreg_gui.ui.model.term_menus import edit_formula
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import column, text_label
from linreg_gui.ui.widgets.dialog import Dialog
from linreg_gui.ui.widgets.tick_list import TickList

_MAX_ORDER = 8
_HINT = "Tick the columns whose effects depend on each other. Their lower-order terms come too."


def ask_interaction(session: Session, parent: QWidget) -> None:
    """Ask for an interaction among the model's columns, and add it."""
    assert session.spec is not None
    dialog = Dialog(parent, "Add an interaction", "Add", "Put this interaction in the model")
    names = session.spec.formula.predictors
    proposed = names if len(names) == 2 else ()
    choices = TickList("Columns that interact", "Tick two columns or more", names, proposed)

    def allow() -> None:
        dialog.confirm.setEnabled(2 <= len(choices.ticked) <= _MAX_ORDER)

    def add() -> None:
        edit_formula(session, "interaction", partial(interacting, names=choices.ticked))

    hint = text_label(_HINT, wrap=True)
    dialog.setLayout(column(hint, choices, dialog.buttons, spacing=10, margins=14))
    choices.changed.connect(allow)
    dialog.accepted.connect(add)
    allow()
    choices.setFocus()
    dialog.open()
