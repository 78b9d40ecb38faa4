"""The model read backwards, and the checks that a laboratory makes of its standards."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, QSignalBlocker, Slot

from linreg_gui.present.calibration.assessment import Assessment, assess, calibration_figure
from linreg_gui.present.calibration.detection_limits import limits_caution, limits_table
from linreg_gui.present.calibration.samples import typed_unknowns
from linreg_gui.present.calibration.unknowns import unknown_answer, unknowns_table
from linreg_gui.present.figure import Figure
from linreg_gui.present.predict.one_case import Answer
from linreg_gui.present.table import Table
from linreg_gui.progress import Cancelled
from linreg_gui.project.by_group import is_pooled, open_rows
from linreg_gui.project.project import Project
from linreg_gui.stats.prediction.saved_model import saved_model
from linreg_gui.ui.by_group.analytes import Analytes
from linreg_gui.ui.plots.view import PlotView
from linreg_gui.ui.predict.answer import AnswerView, Facts
from linreg_gui.ui.predict.form import CaseForm
from linreg_gui.ui.predict.page import Page, Subject
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import (
    column,
    described,
    panel,
    row,
    scrolling,
    show_or_hide,
    text_label,
)
from linreg_gui.ui.widgets.clipboard import CellsEdit
from linreg_gui.ui.widgets.controls import Banner, ElidedLabel
from linreg_gui.ui.widgets.tables import TableCard

_LINES = 7  # of readings in view
_PLOT_LINES = 14  # of text, as the least height of the plot
_TABLE_LINES = 200
_HOW = "Type or paste a line for each sample: its name, if any, and its replicates."
_OWN_WEIGHTS = "Each sample is weighted as the standards near it were."
_ONE_WEIGHT = "Every typed sample has the weight below. Clear it to go by the standards near each."


class _Result(NamedTuple):
    assessment: Assessment
    figure: Figure
    shown: Answer | Table | None  # for one typed sample, for several, or for none
    hint: str  # how the typed lines were read, or how to mend them


class CalibrationPage(Page[_Result]):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Calibrating")
        self._assessment: Assessment | None = None
        self._prompt, self._hint = ElidedLabel(role="heading"), text_label(role="small", wrap=True)
        self.readings = described(
            CellsEdit(placeholderText="Well 3: 0.52 0.54", tabChangesFocus=True),
            "Measured response",
            _HOW,
        )
        self.weights, self.answer, self.quality = CaseForm(), AnswerView(), Facts(3)
        self.plot, self.caution = PlotView(session), Banner()
        self.unknowns, self.limits, self.standards = (
            TableCard(session, _TABLE_LINES) for _ in range(3)
        )
        self.analytes = Analytes(session)
        self._lay_out()
        self.readings.textChanged.connect(self._typed)
        self.weights.edited.connect(self.refresh)

    def show_subject(self, subject: Subject | None) -> None:
        self._assessment = None
        super().show_subject(subject)

    def job(self, subject: Subject) -> Callable[[], _Result]:
        self._prompt.setText(f"Measured {subject.saved.responses[0].name} of the unknowns")
        text = self.readings.toPlainText()
        self.analytes.setVisible(subject.fit is not None)
        project = self.session.project if subject.fit is not None else None
        pooled = project is not None and is_pooled(project)  # its curve would be no analyte's
        self._one_curve.setVisible(not pooled)
        self.analytes.set_alone(pooled)
        known = self._assessment or partial(_assess, subject, project)
        return partial(_work, subject, known, text, self.weights.texts)

    def present(self, result: _Result) -> None:
        self._assessment, shown = result.assessment, result.shown
        found, saved = result.assessment, result.assessment.curve.saved
        self.weights.show_inputs(saved, saved.weighting)
        self.weights.setVisible(bool(saved.weighting))
        blanks = f" Rows of the table with a blank {found.curve.predictor.name} are read off too."
        how = _HOW if found.standards is None else _HOW + blanks
        show_or_hide(self._hint, how if shown is None else result.hint)
        self.answer.setVisible(isinstance(shown, Answer))
        self.unknowns.setVisible(isinstance(shown, Table))
        if isinstance(shown, Answer):
            self.answer.show_answer(shown)
        elif shown is not None:
            self.unknowns.show_table(shown)
        self.quality.show_lines(found.quality)
        self.caution.say(limits_caution(found.curve.predictor, found.limits), "caution")
        self.limits.setVisible(bool(found.limits))
        if found.limits:
            self.limits.show_table(limits_table(found.curve.predictor, found.limits))
        self.plot.show_figure(result.figure)
        self.standards.setVisible(found.standards is not None)
        if found.standards is not None and found.standards is not self.standards.view.table:
            self.standards.show_table(found.standards)

    def explain(self, error: Exception) -> None:
        """Say why the model cannot be read backwards, as a message and not a failure."""
        super().explain(error) if isinstance(error, Cancelled) else self.say(str(error))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._size_parts()

    def fill(self, readings: str, weights: dict[str, str]) -> None:
        with QSignalBlocker(self.readings):
            self.readings.setPlainText(readings)
        self.weights.fill(weights)

    def _forget(self) -> None:
        self.fill("", {})
        super()._forget()

    @Slot()
    def _typed(self) -> None:
        """Refresh, and mark the project unsaved, since readings are kept with it."""
        if self.subject and self.subject.fit:
            self.session.mark_unsaved()
        self.refresh()

    def _size_parts(self) -> None:
        line = self.fontMetrics().lineSpacing()
        self.readings.setFixedHeight(_LINES * line + 18)
        self.plot.setMinimumHeight(_PLOT_LINES * line)

    def _lay_out(self) -> None:
        """Lay out the page with one scroll bar, and the tables at its whole width."""
        asked = column(self._prompt, self.readings, self._hint, self.weights, spacing=4)
        top = row(column(asked, self.answer, self.quality, None, spacing=10), self.plot, spacing=18)
        top.setStretch(0, 5)
        top.setStretch(1, 6)
        below = self.unknowns, self.caution, self.limits, self.standards
        self._one_curve = panel(column(top, *below, spacing=10))
        whole = column(self.analytes, self._one_curve, None, spacing=10, margins=(0, 0, 4, 0))
        self.body.setLayout(column(scrolling(panel(whole))))
        self.setLayout(self.content)
        self._size_parts()


def _work(
    subject: Subject,
    known: Assessment | Callable[[], Assessment],
    text: str,
    weights: dict[str, str],
) -> _Result:
    found = known if isinstance(known, Assessment) else known()
    typed, hint = typed_unknowns(found.curve, text, weights)
    if typed and found.curve.saved.model.spread is not None:
        given = any(weights.get(seen.name, "").strip() for seen in found.curve.saved.weighting)
        hint = f"{hint} {_ONE_WEIGHT if given else _OWN_WEIGHTS}".strip()
    unknowns = typed + found.unknowns
    figure = calibration_figure(found.curve, subject.fit, unknowns)
    if len(typed) == len(unknowns) == 1:
        return _Result(found, figure, unknown_answer(found.curve, typed[0], found.used), hint)
    table = unknowns_table(found.curve, unknowns, found.used) if unknowns else None
    return _Result(found, figure, table, hint)


def _assess(subject: Subject, project: Project | None) -> Assessment:
    """Assess the calibration. A computed concentration is read off as itself."""
    saved, fit = subject.saved, subject.fit
    rewritten = fit is not None and fit.spec != saved.model.spec
    among = open_rows(project) if fit and project else None
    return assess(saved_model(fit) if fit and rewritten else saved, fit, among)
