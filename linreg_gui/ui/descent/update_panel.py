"""The next step written out, or where the run or race stands."""

import re

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QHeaderView, QSizePolicy

from linreg_gui.present.descent.words import Update
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import column, text_label, tip_text
from linreg_gui.ui.widgets.controls import ElidedLabel
from linreg_gui.ui.widgets.tables import TableView


class _Equation(ElidedLabel):
    """It is cut between terms, since a part of a number would read as another number."""

    def __init__(self) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def setText(self, text: str) -> None:
        self._whole, measure = text, self.fontMetrics().horizontalAdvance
        cuts = (f"{text[: each.end()]}…" for each in re.finditer(" [=+−] ", text))
        fitting = [each for each in (*cuts, text) if measure(each) <= self.width()]
        super().setText(fitting[-1] if fitting else text)
        self.setToolTip(tip_text(text))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.setText(self._whole)


class UpdatePanel(QFrame):
    """The names give way to the numbers, so that the last column is always in view."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._heading, self._rule = ElidedLabel(role="heading"), ElidedLabel(role="small")
        self._note, self._line = text_label(role="warn", wrap=True), _Equation()
        self.table = TableView(session)
        self.table.setMinimumHeight(40)
        self.table.setWordWrap(False)
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        across = self.table.horizontalScrollBar()
        across.rangeChanged.connect(lambda _, end: across.setValue(end))
        parts = self._heading, self._rule, self.table, self._note, self._line
        self.setLayout(column(*parts, spacing=2, margins=(8, 4, 6, 2)))

    def show_update(self, update: Update) -> None:
        self._heading.setText(update.heading)
        self._rule.setText(update.rule)
        self._note.setText(update.note)
        self._note.setVisible(bool(update.note))
        self._line.setText(update.line)
        scrolled = self.table.verticalScrollBar().value()
        self.table.show_table(update.table)
        self.table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.table.verticalScrollBar().setValue(scrolled)
