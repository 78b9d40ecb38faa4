"""The next step written out, or where the run or race stands."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QHeaderView, QSizePolicy

from linreg_gui.present.descent.update import Update
from linreg_gui.present.table import Table
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import column, panel, row, show_or_hide, text_label
from linreg_gui.ui.widgets.controls import ElidedLabel
from linreg_gui.ui.widgets.tables import TableView

_SIDE_BY_SIDE = 34  # the width that two tables need, in lines of text


class _StepTable(TableView):
    """A table whose names give way to its numbers, so that the last column is always in view."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.heading = ElidedLabel(role="heading")
        self.setMinimumHeight(40)
        self.setWordWrap(False)
        self.setTextElideMode(Qt.TextElideMode.ElideRight)  # each name begins with its own θ
        across = self.horizontalScrollBar()
        across.rangeChanged.connect(lambda _, end: across.setValue(end))

    def show_step(self, table: Table) -> None:
        self.heading.setText(table.title)
        scrolled = self.verticalScrollBar().value()
        self.show_table(table)
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.verticalScrollBar().setValue(scrolled)


class UpdatePanel(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.table, self.shares = _StepTable(session), _StepTable(session)
        self._rule, self._note = ElidedLabel(role="small"), text_label(role="small", wrap=True)
        update = panel(column(self.table.heading, self._rule, self.table, self._note, spacing=2))
        self._by_row = panel(column(self.shares.heading, self.shares, spacing=2))
        self._layout = row(update, self._by_row, spacing=12, margins=(8, 4, 6, 2))
        for part in update, self._by_row:
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setLayout(self._layout)

    def show_update(self, update: Update) -> None:
        self._rule.setText(update.rule)
        show_or_hide(self._note, update.note)
        self.table.show_step(update.table)
        self._by_row.setVisible(update.shares is not None)
        if update.shares is not None:
            self.shares.show_step(update.shares)

    def resizeEvent(self, event: QResizeEvent) -> None:
        is_wide = self.width() >= _SIDE_BY_SIDE * self.fontMetrics().height()
        direction = QBoxLayout.Direction
        self._layout.setDirection(direction.LeftToRight if is_wide else direction.TopToBottom)
        self._layout.setStretch(0, 6 if is_wide else 3)
        self._layout.setStretch(1, 5)
