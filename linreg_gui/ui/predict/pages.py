"""The ways to use a model, one at a time."""

import re
from collections.abc import Iterator
from functools import cached_property, partial
from typing import Any, TypeVar

import msgspec
from PySide6.QtCore import Slot
from PySide6.QtWidgets import QStackedLayout, QWidget

from linreg_gui.data.dataset import Kind
from linreg_gui.export.report.answers import Asked
from linreg_gui.present.calibration.analytes import Readings, Shelf
from linreg_gui.present.predict.batch import Batch
from linreg_gui.stats.calibration.curve import can_calibrate
from linreg_gui.ui.predict.calibration_page import CalibrationPage
from linreg_gui.ui.predict.case_page import CasePage, ProfilerView
from linreg_gui.ui.predict.forecast_page import ForecastPage
from linreg_gui.ui.predict.page import Subject
from linreg_gui.ui.predict.solve_page import SolvePage, SolveView, can_solve
from linreg_gui.ui.predict.table_page import TablePage
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.banners import Banners
from linreg_gui.ui.widgets.basic import column, row
from linreg_gui.ui.widgets.controls import Banner
from linreg_gui.ui.widgets.segments import Segments


class _View(Asked, frozen=True):
    profiler: ProfilerView = ProfilerView()
    solve: SolveView = SolveView()


_SAVED_AS = (0, 1, 4, 2, 3)  # each page's number in a project file
_PAGES = ("case", "table", "solve", "calibration", "forecast")
P = TypeVar("P", bound=QWidget)


class Pages(QWidget):
    """Each page but the first is built on first need."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.segments = Segments(
            [
                ("Profiler", "Set one case and see its prediction, or find the best settings"),
                ("Many rows", "Predict a file, a pasted block or the rows with a blank response"),
                ("Solve for x", "Where the fit, or its bound, reaches a value: a shelf life"),
                ("Calibration", "From a measured response back to the one predictor"),
                ("Forecast", "The next periods of a series, with a test on its past"),
            ],
            self._turn,
        )
        self._stack, self.caution, self._shelved = QStackedLayout(), Banner(), Banner()
        top = row(self.segments, None)
        self.setLayout(
            column(
                top,
                Banners(self.caution, self._shelved),
                self._stack,
                spacing=8,
                margins=(12, 8, 12, 8),
            )
        )
        self._session, self.case = session, self._added(CasePage(session))
        self._shelf: Shelf | None = None  # none for a model that was opened from its file
        session.opened.connect(self._drop_shelf)
        session.changed.connect(self._follow_response)

    @cached_property
    def table(self) -> TablePage:
        return self._added(TablePage(self._session))

    @cached_property
    def solve(self) -> SolvePage:
        return self._added(SolvePage(self._session))

    @cached_property
    def calibration(self) -> CalibrationPage:
        page = self._added(CalibrationPage(self._session))
        page.readings.textChanged.connect(self._mention_shelved)
        page.weights.edited.connect(self._weights_typed)
        return page

    @cached_property
    def forecast(self) -> ForecastPage:
        return self._added(ForecastPage(self._session))

    def parts(self) -> Iterator[Any]:
        """Yield the pages in their order, building each that is not there yet."""
        return (getattr(self, name) for name in _PAGES)

    def _added(self, page: P) -> P:
        self._stack.addWidget(page)
        return page

    def _show_page(self, index: int) -> None:
        self._stack.setCurrentWidget([*self.parts()][index])
        self._mention_shelved()

    def show_subject(self, subject: Subject | None) -> None:
        for page in self.parts():
            page.show_subject(subject)
        self._offer_pages()

    def view_state(self) -> dict[str, Any]:
        calibration = self.calibration
        readings = calibration.readings.toPlainText()
        typed = self.case.form.texts, readings, calibration.weights.texts
        shelved = () if self._shelf is None else tuple(self._shelf.held)
        view = _View(
            _SAVED_AS[self.segments.index],
            *typed,
            self._batch(),
            forecast=self.forecast.outlook,
            shelved=shelved,
            profiler=self.case.view,
            solve=self.solve.view,
        )
        return dict(msgspec.to_builtins(view))

    def restore_view(self, state: object) -> None:
        try:
            view = msgspec.convert(state, _View)
        except msgspec.ValidationError:
            view = _View()
        self.case.restore(view.values, view.profiler)
        self.solve.restore(view.solve)
        self.calibration.fill(view.readings, view.weights)
        self._shelf = Shelf(self._session.project, view.shelved)
        self.table.batch = view.batch and view.batch.restored()
        self.forecast.restore(view.forecast)
        self.segments.show_index(_SAVED_AS.index(view.page))
        self._show_page(self.segments.index)
        self.show_subject(self.case.subject)

    def _offer_pages(self) -> None:
        """Offer the pages that the model has a use for. The open one stays, and says why not."""
        if (subject := self.case.subject) is None:
            return
        calibrates = can_calibrate(subject.saved) or bool(self.calibration.readings.toPlainText())
        if subject.fit is not None:  # a computed column is calibrated as itself
            calibrates |= [*subject.fit.model.design.kinds.values()] == [Kind.NUMBER]
        uses = True, True, can_solve(subject), calibrates, subject.is_series
        for option, is_useful in zip(self.segments.buttons, uses, strict=True):
            option.setVisible(is_useful or option.isChecked())

    @Slot()
    def _drop_shelf(self) -> None:
        self._shelf = None

    @Slot()
    def _weights_typed(self) -> None:
        if self._shelf is not None:
            self._session.mark_unsaved()

    @Slot()
    def _follow_response(self) -> None:
        """Show the readings of what is now measured, also while the tab is out of view."""
        if self._shelf is not None:
            typed = self.calibration.readings.toPlainText(), self.calibration.weights.texts
            readings = self._shelf.follow(self._session.project, *typed)
            if (readings.text, readings.weights) != typed:
                self._show_readings(readings)
            self._mention_shelved()

    def _show_readings(self, readings: Readings) -> None:
        self.calibration.fill(readings.text, readings.weights)
        self.calibration.refresh()

    @Slot()
    def _mention_shelved(self) -> None:
        """Say where the last readings went, for as long as the box is empty."""
        held = [] if self._shelf is None else [found for found in self._shelf.held if found.text]
        in_view = self._stack.currentWidget() is self.calibration
        if not held or not in_view or self.calibration.readings.toPlainText():
            self._shelved.hide()
            return
        text = f"The unknowns typed for {held[-1].analyte.name} are kept, and come back with it."
        self._shelved.say(text, "note", [("Use them here", partial(self._use_here, held[-1]))])

    def _use_here(self, readings: Readings) -> None:
        self._show_readings(readings)
        self._session.mark_unsaved()
        self._mention_shelved()

    def _batch(self) -> Batch | None:
        """Return the batch, unless it has text that is not Unicode and so cannot be saved."""
        batch = self.table.batch
        return None if batch and re.search("[\ud800-\udfff]", batch.path + batch.pasted) else batch

    def _turn(self, index: int) -> None:
        chosen = self.segments.buttons[index]
        by_keyboard = chosen.hasFocus() and not chosen.underMouse()
        self._show_page(index)
        self._offer_pages()
        if not by_keyboard:
            first = (
                self.case,
                self.table,
                self.solve.value,
                self.calibration.readings,
                self.forecast,
            )
            first[index].setFocus()
