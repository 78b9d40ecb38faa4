"""The model read backwards, and the checks that a laboratory makes of its standards."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QLineEdit, QStackedLayout

from linreg_gui.data.dataset import Dataset
from linreg_gui.errors import LinregError
from linreg_gui.present.calibration import (
    calibration_figure,
    estimate_answer,
    quality_lines,
    standards_table,
)
from linreg_gui.present.figure import Figure
from linreg_gui.present.format import DASH
from linreg_gui.present.one_case import Answer
from linreg_gui.present.summary import Headline
from linreg_gui.present.table import Table
from linreg_gui.stats.calibration import Curve, Estimate, curve_of, estimate
from linreg_gui.stats.calibration_checks import Limits, limits
from linreg_gui.stats.new_cases import typed_case, typed_readings
from linreg_gui.ui.controls import ElidedLabel, Placeholder
from linreg_gui.ui.plots.view import PlotView
from linreg_gui.ui.predict.form import CaseForm
from linreg_gui.ui.predict.page import AnswerView, Facts, Page, Subject, failure_text
from linreg_gui.ui.session import Session
from linreg_gui.ui.tables import TableCard
from linreg_gui.ui.widgets import column, described, panel, row, scrolling


class _Assessment(NamedTuple):
    """What does not depend on the readings."""

    curve: Curve
    limits: Limits | None
    quality: tuple[Headline, ...]
    standards: Table | None


class _Result(NamedTuple):
    assessment: _Assessment
    answer: Answer
    figure: Figure


class CalibrationPage(Page[_Result]):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Calibrating")
        self._assessment: _Assessment | None = None
        self._prompt = ElidedLabel(role="heading")
        self.readings = described(
            QLineEdit(placeholderText="One reading, or replicates with spaces between"),
            "Measured response",
            "What was measured for one unknown sample. Type its replicates with spaces between.",
        )
        self.weights, self.answer, self.quality = CaseForm(), AnswerView(), Facts(3)
        self.plot, self.standards = PlotView(session), TableCard(session, whole=8)
        self.placeholder = Placeholder()
        self._lay_out()
        self.readings.textEdited.connect(self.refresh)
        self.weights.edited.connect(self.refresh)
        session.opened.connect(self.readings.clear)
        session.opened.connect(self.weights.reset)

    def show_subject(self, subject: Subject | None) -> None:
        self._assessment = None
        super().show_subject(subject)

    def job(self, subject: Subject) -> Callable[[], _Result]:
        self._prompt.setText(f"Measured {subject.saved.responses[0].name}")
        self.weights.show_inputs(subject.saved, subject.saved.weighting)
        self.weights.setVisible(bool(subject.saved.weighting))
        return partial(_work, subject, self._assessment, self.readings.text(), self.weights.texts)

    def present(self, result: _Result) -> None:
        self._assessment = found = result.assessment
        self._stack.setCurrentIndex(1)
        self.answer.show_answer(result.answer)
        self.quality.show_lines(found.quality)
        self.plot.show_figure(result.figure)
        self.standards.setVisible(found.standards is not None)
        if found.standards is not None and found.standards is not self.standards.view.table:
            self.standards.show_table(found.standards)

    def explain(self, error: Exception) -> None:
        self.placeholder.say(failure_text(error))
        self._stack.setCurrentIndex(0)

    def _lay_out(self) -> None:
        asked = column(self._prompt, self.readings, self.weights, spacing=4)
        left = column(asked, self.answer, None, self.quality, spacing=10, margins=(0, 0, 4, 0))
        right = column(self.plot, self.standards)
        right.setStretch(0, 1)
        both = row(scrolling(panel(left)), right, spacing=18)
        both.setStretch(0, 4)
        both.setStretch(1, 5)
        self._stack = QStackedLayout(self.results)
        self._stack.addWidget(self.placeholder)
        self._stack.addWidget(panel(both))
        self.placeholder.say("Calibrating…")
        self.setLayout(column(self.results))


def _work(
    subject: Subject, known: _Assessment | None, text: str, weights: dict[str, str]
) -> _Result:
    found = known or _assess(subject)
    answer, value = _read_back(found, text, weights)
    return _Result(found, answer, calibration_figure(found.curve, subject.fit, value))


def _assess(subject: Subject) -> _Assessment:
    curve, fit = curve_of(subject.saved), subject.fit
    lowest = limits(curve, fit)
    table = None if fit is None else standards_table(curve, fit)
    return _Assessment(curve, lowest, quality_lines(curve, fit, lowest), table)


def _read_back(
    found: _Assessment, text: str, weights: dict[str, str]
) -> tuple[Answer, Estimate | None]:
    saved, name = found.curve.saved, found.curve.predictor.name
    if not text.strip():
        return Answer(name, DASH, remark="Type a reading above to find the value behind it."), None
    case = typed_case(saved, weights)
    weighting = Dataset(tuple(case[each.name] for each in saved.weighting))
    try:
        value = estimate(found.curve, typed_readings(saved.responses[0], text), weighting)
    except LinregError as error:
        return Answer(name, DASH, warning=str(error)), None
    return estimate_answer(found.curve, value, found.limits), value
