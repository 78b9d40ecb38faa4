"""The three ways to use a model, one at a time."""

import re
from typing import Any

import msgspec
from PySide6.QtWidgets import QStackedLayout, QWidget

from linreg_gui.export.report.answers import Asked
from linreg_gui.present.predict.batch import Batch
from linreg_gui.ui.predict.calibration_page import CalibrationPage
from linreg_gui.ui.predict.case_page import CasePage
from linreg_gui.ui.predict.page import Subject
from linreg_gui.ui.predict.table_page import TablePage
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import column, row
from linreg_gui.ui.widgets.controls import Banner, Segments


class Pages(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.case, self.table = CasePage(session), TablePage(session)
        self.calibration = CalibrationPage(session)
        self._pages = self.case, self.table, self.calibration
        self.segments = Segments(
            [
                ("One case", "Type values, or move sliders, and see the prediction"),
                ("Many rows", "Predict a file, a pasted block or the rows with a blank response"),
                ("Calibration", "From a measured response back to the one predictor"),
            ],
            self._turn,
        )
        self._stack, self.caution = QStackedLayout(), Banner()
        top = row(self.segments, None)
        self.setLayout(column(top, self.caution, self._stack, spacing=8, margins=(12, 8, 12, 8)))
        for page in self._pages:  # only now, or the first would open as a window of its own
            self._stack.addWidget(page)

    def show_subject(self, subject: Subject | None) -> None:
        for page in self._pages:
            page.show_subject(subject)

    def view_state(self) -> dict[str, Any]:
        calibration = self.calibration
        readings = calibration.readings.toPlainText()
        typed = self.case.form.texts, readings, calibration.weights.texts
        return dict(msgspec.to_builtins(Asked(self.segments.index, *typed, self._batch())))

    def restore_view(self, state: object) -> None:
        try:
            view = msgspec.convert(state, Asked)
        except msgspec.ValidationError:
            view = Asked()
        self.case.form.fill(view.values)
        self.calibration.fill(view.readings, view.weights)
        self.table.batch = view.batch and view.batch.restored()
        self.segments.show_index(view.page)
        self._stack.setCurrentIndex(view.page)
        self.show_subject(self.case.subject)

    def _batch(self) -> Batch | None:
        """A name or text that is not Unicode is forgotten, or the project could not be saved."""
        batch = self.table.batch
        return None if batch and re.search("[\ud800-\udfff]", batch.path + batch.pasted) else batch

    def _turn(self, index: int) -> None:
        by_keyboard = self.segments.buttons[index].hasFocus()
        self._stack.setCurrentIndex(index)
        if not by_keyboard:
            (self.case, self.table, self.calibration.readings)[index].setFocus()
