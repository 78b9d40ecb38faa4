"""One case, typed in."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, Slot

from linreg_gui.present.figure import Figure
from linreg_gui.present.format import DASH
from linreg_gui.present.predict.new_cases import typed_case
from linreg_gui.present.predict.one_case import (
    Answer,
    case_answer,
    contribution_table,
    profile_figure,
)
from linreg_gui.present.table import Table
from linreg_gui.stats.prediction.saved_model import SavedModel
from linreg_gui.stats.prediction.scoring import score
from linreg_gui.ui.plots.view import PlotView
from linreg_gui.ui.predict.answer import AnswerView
from linreg_gui.ui.predict.form import CaseForm
from linreg_gui.ui.predict.page import Page, Subject
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import button, column, panel, row, scrolling, text_label
from linreg_gui.ui.widgets.tables import TableCard

_PLOT_LINES = 11  # of text, as the least height of the plot


class _Result(NamedTuple):
    answer: Answer
    terms: Table | None = None
    profile: Figure | None = None


class CasePage(Page[_Result]):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "")
        self._moved = ""  # the input last changed, along which the plot runs
        self.form, self.answer = CaseForm(), AnswerView()
        self.plot, self.terms = PlotView(session), TableCard(session, whole=12)
        self.reset_button = button(
            "Reset", "Put every input back to its usual value", self.reset, "link"
        )
        top = row(text_label("Values", "heading"), None, self.reset_button)
        inputs = column(self.form, self.terms, spacing=10, margins=(0, 0, 4, 0))
        inputs.setStretch(0, 1)
        left = column(top, scrolling(panel(inputs)))
        results = column(self.answer, self.plot, None, margins=(0, 0, 4, 0))
        results.setStretch(1, 1000)
        self.body.setLayout(column(scrolling(panel(results))))
        self._size_plot()
        layout = row(left, self.content, spacing=18)
        layout.setStretch(0, 4)
        layout.setStretch(1, 5)
        self.setLayout(layout)
        self.form.edited.connect(self._edited)
        session.opened.connect(self.form.reset)

    def reset(self) -> None:
        self.form.reset()
        self.refresh()

    def job(self, subject: Subject) -> Callable[[], _Result]:
        saved = subject.saved
        self.form.show_inputs(saved, saved.predictors + saved.weighting)
        return partial(_work, saved, self.form.texts, self._moved)

    def present(self, result: _Result) -> None:
        self.answer.show_answer(result.answer)
        self.terms.setVisible(result.terms is not None)
        self.plot.setVisible(result.profile is not None)
        if result.terms is not None:
            self.terms.show_table(result.terms)
        if result.profile is not None:
            self.plot.show_figure(result.profile)

    def explain(self, error: Exception) -> None:
        self.show_body()
        self.present(_Result(Answer("No prediction", DASH, warning=str(error))))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._size_plot()

    def _size_plot(self) -> None:
        self.plot.setMinimumHeight(_PLOT_LINES * self.fontMetrics().lineSpacing())

    @Slot(str)
    def _edited(self, name: str) -> None:
        self._moved = name
        self.refresh()


def _work(saved: SavedModel, texts: dict[str, str], moved: str) -> _Result:
    scored = score(saved, typed_case(saved, texts))
    if scored.prediction.refused or not saved.predictors:
        return _Result(case_answer(scored))
    along = min(saved.predictors, key=lambda seen: (seen.name != moved, bool(seen.levels)))
    return _Result(case_answer(scored), contribution_table(scored), profile_figure(scored, along))
