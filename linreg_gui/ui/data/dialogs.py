"""What the Data tab's dialogs share."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QBoxLayout, QDialog, QStackedWidget, QTableView, QWidget

from linreg_gui.data.dataset import Dataset
from linreg_gui.ui.data.grid import Grid
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import button, described, row, with_role
from linreg_gui.ui.widgets.controls import Placeholder
from linreg_gui.ui.widgets.keyboard import enter_presses


class Dialog(QDialog):
    """A dialog that confirms or cancels. Lay it out with `buttons` at the foot."""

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


class Preview(QStackedWidget):
    """A table to look at, or the reason why there is none."""

    def __init__(self, session: Session, dialog: QWidget) -> None:
        super().__init__()
        # A session of its own, so that nothing here selects rows of the open table.
        self.grid, self._message = Grid(Session(session.jobs, dialog)), Placeholder()
        self.grid.setAccessibleName("Preview")
        self.grid.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
        self.grid.setTabKeyNavigation(False)
        self.grid.cells.advice = ""
        with_role(self, "card").setContentsMargins(4, 4, 4, 4)
        self.addWidget(self._message)
        self.addWidget(self.grid)
        self._message.say("Working…")

    def show_table(self, dataset: Dataset, at: int = 0) -> None:
        """Show a table, scrolled so that this column is in view."""
        self.grid.cells.show(dataset, None)
        self.grid.measure()
        self.setCurrentWidget(self.grid)
        self.grid.scrollTo(self.grid.cells.index(0, at))

    def show_message(self, text: str, failed: bool = False) -> None:
        self._message.say(text, failed=failed)
        self.setCurrentWidget(self._message)
