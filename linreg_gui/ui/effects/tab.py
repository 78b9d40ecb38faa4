"""The Effects tab: pick a predictor, and its answer comes as a sentence, a plot and a table."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import msgspec
from PySide6.QtCore import Slot
from PySide6.QtGui import QResizeEvent

from linreg_gui.errors import FormulaError, LinregError
from linreg_gui.model.design import Design
from linreg_gui.present.effects import topics
from linreg_gui.present.effects.notes import interval_note
from linreg_gui.present.effects.pages import Page, page_of
from linreg_gui.present.figure import Figure
from linreg_gui.project.project import Project
from linreg_gui.stats.questions.predictors import name_of, partners
from linreg_gui.stats.questions.question import Hypothesis, Importance, Question
from linreg_gui.stats.result import Fit
from linreg_gui.ui.effects.question_bar import QuestionBar
from linreg_gui.ui.effects.topic_list import ALL, TEST, Topic, TopicList
from linreg_gui.ui.panes import FitPane
from linreg_gui.ui.plots.view import PlotView
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import (
    column,
    panel,
    row,
    scrolling,
    selectable,
    text_label,
)
from linreg_gui.ui.widgets.controls import Placeholder
from linreg_gui.ui.widgets.keep_box import KeepBox
from linreg_gui.ui.widgets.tables import TableView, copy_button

# The page, its figure and its caption. None while there is nothing to test.
_Answered = tuple[Page, Figure, str] | LinregError | None
_TABLE_LINES = 8
_MIN_WIDTH_WITH_LIST = 44  # in heights of a line of text
_NO_PREDICTOR = "Tick a predictor on the left to see what it does."
_HOW_TO_TEST = (
    "Type a statement about the coefficients above, by their names in the Fit tab. "
    "a = b compares two, a + b = 1 tests a sum, and a = 0, b = 0 tests both at once."
)


class EffectsTab(FitPane[_Answered]):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Answering")
        self.question: Question | None = None  # none until there is a model to suit
        self._topic: Topic | None = None
        self._setting: object = None  # what the topic's predictor was, and interacted with
        self._typed = ""
        self._topics = TopicList()
        self._bar = QuestionBar(self._topics.folded)
        self._sentence, self._unanswered = selectable(text_label(wrap=True)), Placeholder()
        self.plot, self.table = PlotView(session, captioned=False), TableView(session, _TABLE_LINES)
        self._caption, self._note = (text_label(role="small", wrap=True) for _ in range(2))
        self._keep = KeepBox(session)
        self._copy = copy_button(self.table)
        said = column(self._bar, self._sentence, margins=(8, 0, 2, 0))
        answer = column(said, self.plot, self._caption, self._unanswered, spacing=4)
        answer.setStretch(1, 1)
        answer.setStretch(3, 1)
        self._caption.setContentsMargins(10, 0, 2, 0)
        note = row(self._note, self._keep, self._copy, spacing=10)
        note.setStretch(0, 1)
        upper = row(self._topics, answer, spacing=2)
        page = column(upper, self.table, note, spacing=4, margins=(8, 8, 8, 4))
        page.setStretch(0, 1)
        self.body.setLayout(column(scrolling(panel(page))))
        self._topics.picked.connect(self._pick)
        self._bar.asked.connect(self._ask)
        session.changed.connect(self._show_controls)
        session.opened.connect(self._start_afresh)

    def start(self) -> None:
        if self.session.fit is not None and not self.session.fit.model.design.terms:
            self.say(_NO_PREDICTOR)
        else:
            super().start()

    def job(self, fit: Fit) -> Callable[[], _Answered]:
        self.question = self._suited(fit.model.design)
        self._show_controls()
        return partial(_answer, fit, self.question, self.session.project)

    def present(self, result: _Answered) -> None:
        answered = isinstance(result, tuple)
        for part in (self._sentence, self.plot, self._caption, self.table, self._copy):
            part.setVisible(answered)
        self._unanswered.setVisible(not answered)
        self._keep.setEnabled(answered or self._keep.isChecked())
        self._note.clear()
        self._bar.statement.point_at(result if isinstance(result, FormulaError) else None)
        if not isinstance(result, tuple):
            self._unanswered.say(str(result or _HOW_TO_TEST), failed=result is not None)
            return
        page, figure, caption = result
        self._sentence.setText(re.sub(" ([<=]) ", "\N{NBSP}\\1\N{NBSP}", page.sentence))
        self.plot.show_figure(figure)
        self._caption.setText(caption)
        self.table.show_table(page.table)
        self._note.setText(page.table.note)
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def view_state(self) -> dict[str, Any]:
        return {"question": msgspec.to_builtins(self.question)}

    def restore_view(self, view: dict[str, Any]) -> None:
        self._start_afresh()
        with suppress(msgspec.ValidationError):
            self.question = msgspec.convert(view.get("question"), Question | None)
        self._typed = self.question.text if isinstance(self.question, Hypothesis) else ""
        self.refresh()

    @Slot()
    def _start_afresh(self) -> None:
        self.question = self._topic = self._setting = None
        self._typed = ""

    @property
    def _kept(self) -> tuple[Question, ...]:
        return () if self.session.project is None else self.session.project.questions

    def _suited(self, design: Design) -> Question:
        """Keep the question, unless the model has changed what its predictor is or depends on."""
        question, names = self.question, topics.topics(design)
        if question is not None and question == self._topic and question in self._kept:
            return question
        if isinstance(question, Hypothesis | Importance):
            self._topic = TEST if isinstance(question, Hypothesis) else ALL
            return question
        focus = None if question is None else topics.subject(design, question)
        if question is None or focus is None:
            known = isinstance(self._topic, str) and self._topic in names
            focus, question = names[str(self._topic) if known else next(iter(names))], None
        setting = (
            partners(design, focus),
            topics.conditions(design, topics.first_question(design, focus)),
        )
        if question is None or self._setting not in (None, setting):
            question = topics.first_question(design, focus)
        self._topic, self._setting = name_of(focus), setting
        return question

    @Slot()
    def _show_controls(self) -> None:
        fit, question = self.session.fit, self.question
        if fit is None or question is None or self._topic is None or not self.isVisible():
            return
        if isinstance(self._topic, msgspec.Struct) and self._topic not in self._kept:
            self._topic = None  # it was withdrawn, or changed with a column's name
            self.refresh()
            return
        self._topics.offer(list(topics.topics(fit.model.design)), self._kept, self._topic)
        self._bar.show_question(fit.model.design, question)
        self._keep.show_question(question)

    @Slot(object)
    def _pick(self, topic: Topic) -> None:
        self._topic, self._setting = topic, None
        if isinstance(topic, tuple):
            self.question = Importance() if topic == ALL else Hypothesis(self._typed)
        else:
            self.question = None if isinstance(topic, str) else topic
        self.refresh()

    @Slot(object)
    def _ask(self, question: Question) -> None:
        self.question, self._setting = question, None
        if isinstance(question, Hypothesis):
            self._typed = question.text
        self.refresh()

    def _arrange(self) -> None:
        """Fold the list where it would crowd the plot, and leave the plot room for its names."""
        line = self.fontMetrics().height()
        is_narrow = self.width() < _MIN_WIDTH_WITH_LIST * line
        self._topics.setVisible(not is_narrow)
        self._topics.folded.setVisible(is_narrow)
        self._bar.stack(is_narrow)
        self.plot.setMinimumHeight(line * max(len(self.plot.figure.y.categories) + 5, 12))


def _answer(fit: Fit, question: Question, project: Project | None) -> _Answered:
    if isinstance(question, Hypothesis) and not question.text.strip():
        return None
    try:
        page = page_of(fit, question, project.computed if project else ())
    except LinregError as error:
        return error
    figure = page.figure()
    # The table and its note tell of the intervals and the errors.
    return page, figure, " ".join(figure.caption.replace(interval_note(fit), "").split())
