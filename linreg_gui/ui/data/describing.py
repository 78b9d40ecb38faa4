"""The dialog for a column's variable label and unit."""

from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from linreg_gui.data.dataset import Column, Kind
from linreg_gui.present.format import shortened
from linreg_gui.project.editing.edits import describe_column
from linreg_gui.ui.data.editor import Editor
from linreg_gui.ui.widgets.basic import column, described, text_label
from linreg_gui.ui.widgets.dialog import Dialog

_MAX_LABEL = 1000  # characters
_MAX_UNIT = 40


def edit_description(editor: Editor, parent: QWidget, variable: Column) -> None:
    title = f"Label and unit of {shortened(variable.name)}"
    dialog = Dialog(parent, title, "Apply", "Make the change. It can be undone")
    label = described(QLineEdit(variable.label), "Label", "What the column holds, in words")
    unit = described(QLineEdit(variable.unit), "Unit", "It only names the values' unit")
    label.setPlaceholderText("such as Body weight")
    unit.setPlaceholderText("such as kg")
    label.setMaxLength(max(_MAX_LABEL, len(variable.label)))
    unit.setMaxLength(max(_MAX_UNIT, len(variable.unit)))
    label.setCursorPosition(0)
    advice = "Axes and reports show the label and unit. Formulas use the column's name."
    fields = [column(text_label("Label", "small"), label, spacing=2)]
    if variable.kind is Kind.NUMBER or variable.unit:
        fields.append(column(text_label("Unit", "small"), unit, spacing=2))
    else:
        unit.setParent(dialog)
        unit.hide()
    advice_label = text_label(advice, "muted", wrap=True)
    dialog.setLayout(column(advice_label, *fields, None, dialog.buttons, spacing=10, margins=14))
    dialog.setMinimumWidth(dialog.fontMetrics().height() * 28)

    def apply() -> None:
        change = partial(describe_column, name=variable.name, label=label.text(), unit=unit.text())
        editor.apply("change a label", change)

    dialog.accepted.connect(apply)
    label.setFocus()
    dialog.open()
