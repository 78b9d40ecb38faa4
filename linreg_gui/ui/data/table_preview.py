"""The table that a dialog would give, before it is confirmed."""

from PySide6.QtWidgets import QStackedWidget, QTableView, QWidget

from linreg_gui.data.dataset import Dataset
from linreg_gui.ui.data.grid import Grid
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import with_role
from linreg_gui.ui.widgets.controls import Placeholder


class TablePreview(QStackedWidget):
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
