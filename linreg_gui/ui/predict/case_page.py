"""The profiler: one case, a trace for each predictor, the contour plot and the best settings."""

from collections.abc import Callable
from functools import partial

from msgspec import Struct
from PySide6.QtCore import Slot

from linreg_gui.model.formula.expression import Name, source
from linreg_gui.present.figure import Figure
from linreg_gui.present.format import DASH
from linreg_gui.present.predict.contour import contour_inputs
from linreg_gui.present.predict.one_case import Answer
from linreg_gui.present.predict.profiler import Profile, profile
from linreg_gui.present.predict.typed_cases import typical_column
from linreg_gui.stats.prediction.saved_model import SavedModel
from linreg_gui.stats.questions.question import At, Best, Goal
from linreg_gui.ui.plots.view import PlotView
from linreg_gui.ui.predict.answer import AnswerView
from linreg_gui.ui.predict.contour_view import ContourView
from linreg_gui.ui.predict.page import Page, Subject
from linreg_gui.ui.predict.trace_grid import TraceGrid
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import (
    Choice,
    button,
    check_box,
    column,
    panel,
    row,
    scrolling,
    show_or_hide,
    text_label,
)
from linreg_gui.ui.widgets.controls import Section
from linreg_gui.ui.widgets.keep_box import KeepBox
from linreg_gui.ui.widgets.number_edit import NumberEdit
from linreg_gui.ui.widgets.tables import TableCard

_GOALS = {"Off": None, "Highest": Goal.MAX, "Lowest": Goal.MIN, "Target": Goal.TARGET}


class ProfilerView(Struct, frozen=True):
    """What a project saves of the page, beside the case's values."""

    goal: Goal | None = None
    target: float | None = None
    held: tuple[str, ...] = ()
    has_contour: bool = False
    pair: tuple[str, ...] = ()


class CasePage(Page[Profile]):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "")
        self._target: float | None = None
        self._is_behind = False  # the case has moved on since the running job began
        self._is_previewing = False  # a move is drawn first, and the best settings sought after
        self._is_seeking = False  # the running job seeks them
        self.large: PlotView | None = None  # for a trace that fills the window
        self.form, self.answer = TraceGrid(), AnswerView(wide=True)
        self.contour, self.terms = ContourView(session), TableCard(session, whole=12)
        tip = "Find the settings, within the data's range, that give the prediction you want"
        self.goal = Choice("Best settings", tip, self._aim)
        self.goal.offer(_GOALS.items(), None)
        self.target = NumberEdit("Target", "The prediction you want", self._set_target)
        self.target.setPlaceholderText("value")
        self.target.setMaximumWidth(5 * self.fontMetrics().height())
        tip = "Map the prediction over two predictors at once"
        self.contour_box = check_box("Contour", tip, lambda _: self.refresh())
        self.keep, self.verdict = KeepBox(session), text_label(wrap=True)
        self._lay_out()
        self.form.edited.connect(lambda name: self._moved({name}))
        self.form.hold_changed.connect(self.refresh)
        self.form.enlarge_wanted.connect(self._enlarge)
        self.form.rebuilt.connect(self.refresh)
        self.contour.chosen.connect(self.refresh)
        self.contour.moved.connect(self._move_to)
        session.opened.connect(self._start_afresh)

    @property
    def view(self) -> ProfilerView:
        held, has_contour = tuple(sorted(self.form.held)), self.contour_box.isChecked()
        return ProfilerView(self.goal.value, self._target, held, has_contour, self.contour.names)

    def restore(self, texts: dict[str, str], view: ProfilerView) -> None:
        self.form.held = frozenset(view.held)
        self._target, self.contour.names = view.target, view.pair
        self.form.fill(texts)
        self.goal.show_value(view.goal)
        self.target.show_value(view.target)
        self.contour_box.setChecked(view.has_contour)

    def reset(self) -> None:
        self.restore({}, ProfilerView(has_contour=self.view.has_contour, pair=self.contour.names))
        self.refresh()

    def job(self, subject: Subject) -> Callable[[], Profile]:
        saved, goal, self._is_behind = subject.saved, self.goal.value, False
        self.form.show_inputs(saved, saved.predictors + saved.weighting)
        self.form.offer_holding(goal is not None)
        self.target.setVisible(goal is Goal.TARGET)
        self._controls.setVisible(bool(saved.predictors))
        numbers = contour_inputs(saved)
        self.contour.offer(numbers)
        self.contour_box.setVisible(len(numbers) > 1)
        pair = self.contour.pair if len(numbers) > 1 and self.contour_box.isChecked() else ()
        self.contour.setVisible(bool(pair))
        traced = [seen for seen in saved.predictors if seen.name in self.form.traces]
        self._is_previewing &= goal is not None
        question = self._question(saved) if saved.predictors and not self._is_previewing else None
        self._is_seeking = question is not None
        return partial(profile, saved, subject.fit, self.form.texts, traced, pair, question)

    def present(self, result: Profile) -> None:
        self.answer.show_answer(result.answer)
        chosen = {name: text for name, text in result.chosen.items() if name not in self.form.held}
        self.form.show_texts(chosen)
        self.form.show_figures(result.traces)
        if not self._is_previewing:
            show_or_hide(self.verdict, result.verdict)
            has_project = self.subject is not None and self.subject.fit is not None
            self.keep.show_question(result.question if has_project else None)
        if result.terms is not None:
            self.terms.show_table(result.terms)
        self._terms_section.setVisible(result.terms is not None)
        if result.contour is not None:
            self.contour.plot.show_figure(result.contour, keep_view=True)
        self.contour.plot.setEnabled(result.contour is not None)
        if self._is_behind or self._is_previewing:
            self._is_previewing = self._is_behind
            self.refresh()

    def explain(self, error: Exception) -> None:
        self.show_body()
        self._is_previewing = False
        self.present(Profile(Answer("No prediction", DASH, warning=str(error))))

    def _lay_out(self) -> None:
        reset = button("Reset", "Put every input back to its usual value", self.reset, "link")
        aim = text_label("Best settings"), self.goal, self.target, self.keep
        self._controls = panel(row(*aim, None, self.contour_box, reset, spacing=8))
        tip = "How the prediction is made up of the model's terms"
        self._terms_section = Section("Term by term", tip, self.terms)
        inputs = column(self.form, self._terms_section, spacing=2, margins=(0, 0, 2, 0))
        inputs.setStretch(0, 1)
        plots = row(scrolling(panel(inputs)), self.contour, spacing=8)
        plots.setStretch(0, 2)
        plots.setStretch(1, 3)
        # What comes and goes in a drag stands below the plots, so that they stay where they are.
        layout = column(self.answer, self._controls, plots, self.verdict, self.answer.notices)
        layout.setStretch(2, 1)
        self.body.setLayout(layout)
        self.setLayout(self.content)
        self.keep.hide()

    def _question(self, saved: SavedModel) -> Best | None:
        if (goal := self.goal.value) is None:
            return None
        held = (
            At(source(Name(x.name)), (self.form.texts.get(x.name, typical_column(x).text(0)),))
            for x in saved.predictors
            if x.name in self.form.held
        )
        return Best(goal, self._target if goal is Goal.TARGET else None, (*held,), own_units=True)

    def _aim(self, goal: Goal | None) -> None:
        if goal is None:
            self.form.held = frozenset()
        self.refresh()
        if goal is Goal.TARGET:
            self.target.setFocus()

    def _set_target(self, target: float | None) -> None:
        self._target = target
        self.refresh()

    @Slot(object)
    def _enlarge(self, figure: Figure) -> None:
        if self.large is None:
            self.large = PlotView(self.session)
            self.large.setParent(self)
        self.large.show_figure(figure)
        self.large.toggle_enlarged()

    @Slot(object)
    def _move_to(self, texts: dict[str, str]) -> None:
        self.form.show_texts(texts)
        self._moved(set(texts))

    def _moved(self, names: set[str]) -> None:
        """Cancel a search, but let a frame finish, or a steady drag would cancel every one."""
        if self.goal.value is not None:
            self.form.held |= names
            self._is_previewing = True
        if self.lane.busy and not self._is_seeking:
            self._is_behind = True
        else:
            self.refresh()

    @Slot()
    def _start_afresh(self) -> None:
        self.restore({}, ProfilerView())
