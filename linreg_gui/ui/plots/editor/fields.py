"""The fields that the editor's two forms share."""

from collections.abc import Callable

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from linreg_gui.ui.widgets.basic import described, text_label, tip_text, with_role
from linreg_gui.ui.widgets.number_edit import NumberEdit

Change = Callable[..., None]  # takes a style's fields by name


class TextEdit(QLineEdit):
    """A line of plain text. `act` is called when the user has finished changing it."""

    def __init__(self, name: str, tip: str, act: Callable[[str], object]) -> None:
        super().__init__(maxLength=300)
        self._act = act
        described(self, name, tip)
        self.editingFinished.connect(self._finish)

    def show_text(self, text: str, usual: str) -> None:
        self.setPlaceholderText(usual)
        if not self.isModified() and text != self.text():
            self.setText(text)
            self.setCursorPosition(0)
            self.mark("")

    def mark(self, mistake: str) -> None:
        with_role(self, "invalid" if mistake else "")
        self.setToolTip(tip_text(mistake or self.accessibleDescription()))

    def _finish(self) -> None:
        if self.isModified():
            self.setModified(False)
            self._act(self.text().strip())


def show_number(field: NumberEdit, value: float | None, usual: str) -> None:
    """Show a value, unless the user is typing another."""
    field.setPlaceholderText(usual)
    if not field.isModified():
        field.show_value(value)


def form_on(widget: QWidget) -> QFormLayout:
    form = QFormLayout(widget)
    form.setContentsMargins(0, 0, 2, 0)
    form.setSpacing(6)
    form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    return form


def add_heading(form: QFormLayout, text: str) -> None:
    heading = text_label(text, "heading")
    heading.setContentsMargins(0, 8 if form.rowCount() else 0, 0, 0)
    form.addRow(heading)
