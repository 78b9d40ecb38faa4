"""A dialog that confirms or cancels."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QBoxLayout, QDialog, QWidget

from linreg_gui.ui.widgets.basic import button, described, row
from linreg_gui.ui.widgets.keyboard import enter_presses


class Dialog(QDialog):
    """Lay it out with `buttons` at the foot."""

    def __init__(self, parent: QWidget, title: str, verb: str, tip: str) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        described(self, title).setToolTip("")
        self.confirm = button(verb, tip, self.accept, "primary")
        self.confirm.setDefault(True)
        cancel = button("Cancel", "Close this, and change nothing", self.reject)
        self.buttons: QBoxLayout = row(None, cancel, self.confirm)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not enter_presses(self, event):
            super().keyPressEvent(event)
