"""Solve for x: where the fit, or a one-sided bound, reaches a value."""

from collections.abc import Callable
from functools import partial

from msgspec import Struct
from msgspec.structs import replace
from PySide6.QtCore import Slot
from PySide6.QtWidgets import QButtonGroup, QRadioButton

from linreg_gui.data.dataset import Kind
from linreg_gui.errors import LinregError
from linreg_gui.model.formula.expression import Expr
from linreg_gui.present.effects import pages
from linreg_gui.present.figure import Figure
from linreg_gui.present.predict.predicted import predicted_kind
from linreg_gui.stats.prediction.predict import is_invertible
from linreg_gui.stats.prediction.raw_inputs import Computed
from linreg_gui.stats.questions.predictors import find_focus, foci, name_of, partners, text_of
from linreg_gui.stats.questions.question import At, Bound, Reach
from linreg_gui.stats.questions.reach import MAX_GROUPS, solvable
from linreg_gui.stats.result import Fit
from linreg_gui.ui.plots.view import PlotView
from linreg_gui.ui.predict.page import Page, Subject
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import (
    Choice,
    column,
    described,
    panel,
    row,
    selectable,
    text_label,
)
from linreg_gui.ui.widgets.keep_box import KeepBox
from linreg_gui.ui.widgets.number_edit import NumberEdit
from linreg_gui.ui.widgets.tables import TableView, copy_button

_CURVES = {
    None: ("Fit", "Where the fitted line itself reaches the value, as in a standard addition"),
    Bound.LOWER: ("Lower bound", "The one-sided confidence bound, as for a potency's shelf life"),
    Bound.UPPER: ("Upper bound", "The one-sided confidence bound, as for an impurity's limit"),
}
_MAX_GROUPS_UNASKED = 12
_Solved = tuple[Reach, pages.Page, Figure]


class SolveView(Struct, frozen=True):
    """What the user has chosen. The model decides whatever is None, or does not suit it."""

    value: float | None = None
    bound: Bound | None = None
    predictor: str | None = None
    group: str | None = None  # empty for all rows together


class SolvePage(Page[_Solved]):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Solving")
        self.view = SolveView()
        self.value = NumberEdit(
            "Value to reach", "In the response's own units", lambda x: self._change(value=x)
        )
        self.value.setMaximumWidth(5 * self.fontMetrics().height())
        self._curves = QButtonGroup(self)
        for at, (text, tip) in enumerate(_CURVES.values()):
            self._curves.addButton(described(QRadioButton(text), text, tip), at)
        self._curves.idClicked.connect(lambda at: self._change(bound=list(_CURVES)[at]))
        self._along = Choice("Solve for", "The x to find", lambda x: self._change(predictor=x))
        self._group = Choice("Groups", "Solve for each level", lambda x: self._change(group=x))
        self.keep, self.sentence = KeepBox(session), selectable(text_label(wrap=True))
        self.plot, self.table = PlotView(session, captioned=False), TableView(session, whole=4)
        self._note = text_label(role="small", wrap=True)
        self._lay_out()
        session.opened.connect(self._start_afresh)

    def restore(self, view: SolveView) -> None:
        self.view = view
        self.value.show_value(view.value)

    def job(self, subject: Subject) -> Callable[[], _Solved]:
        fit, view, project = subject.fit, self.view, self.session.project
        self.keep.show_question(None)
        self._controls.setVisible(can_solve(subject))
        if fit is None or project is None or not can_solve(subject):
            return _refuse
        numbers = {text_of(focus): name_of(focus) for focus in solvable(fit)}
        along = view.predictor if view.predictor in numbers else next(iter(numbers))
        self._along.offer(((f"Solve for {name}", text) for text, name in numbers.items()), along)
        self._along.setVisible(len(numbers) > 1)
        group = self._offer_groups(fit, find_focus(fit.model.design, along or ""))
        bound = view.bound if fit.model.covariance is not None else None
        self._bounds.setVisible(fit.model.covariance is not None)
        self._curves.button(list(_CURVES).index(bound)).setChecked(True)
        response = subject.saved.responses[0]
        usual = response.rounded(response.typical)
        if not is_invertible(fit.model):
            usual = float(f"{fit.fitted[:1000].mean():.3g}")
        self.value.setPlaceholderText(f"{usual:.12g}")
        value = usual if view.value is None else view.value
        question = Reach(value, along or "", bound, (At(group),) if group else (), own_units=True)
        return partial(_solve, fit, question, project.computed)

    def present(self, result: _Solved) -> None:
        question, page, figure = result
        self.keep.show_question(question)
        self.sentence.setText(page.sentence)
        self.plot.show_figure(figure)
        self.table.show_table(page.table)
        self._note.setText(f"{figure.caption} {page.table.note}".strip())
        self._lines.setVisible(len(page.table) > 1)

    def _offer_groups(self, fit: Fit, along: Expr) -> str:
        """Unless told, go by a category that x interacts with, or that is the only other term."""
        design = fit.model.design
        sizes = {focus: len(design.levels_of(focus) or ()) for focus in foci(design)}
        groups = {text_of(x): name_of(x) for x, size in sizes.items() if 1 < size <= MAX_GROUPS}
        likely = sizes if len(sizes) == 2 else partners(design, along)
        small = (text_of(x) for x in likely if 1 < sizes[x] <= _MAX_GROUPS_UNASKED)
        group = self.view.group if self.view.group in ("", *groups) else next(small, "")
        options = ((f"For each {name}", text) for text, name in groups.items())
        self._group.offer([("On average", ""), *options], group)
        self._group.setVisible(bool(groups))
        return group or ""

    def _lay_out(self) -> None:
        for choice in (self._along, self._group):
            choice.setMinimumContentsLength(13)
        self._bounds = panel(row(*self._curves.buttons(), spacing=8))
        asked = row(text_label("Reach"), self.value, self._bounds, None, self.keep, spacing=8)
        self._controls = panel(column(asked, row(self._along, self._group, None), spacing=4))
        lines = row(self.table, column(copy_button(self.table), None))
        lines.setStretch(0, 1)
        self._lines = panel(lines)
        results = column(self.sentence, self.plot, self._lines, self._note, spacing=4)
        results.setStretch(1, 1)
        self.body.setLayout(results)
        layout = column(self._controls, self.content)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def _change(self, **changes: object) -> None:
        self.view = replace(self.view, **changes)
        self.refresh()

    @Slot()
    def _start_afresh(self) -> None:
        self.restore(SolveView())


def can_solve(subject: Subject) -> bool:
    is_number = predicted_kind(subject.saved) is Kind.NUMBER
    return subject.fit is not None and is_number and bool(solvable(subject.fit))


def _refuse() -> _Solved:
    raise LinregError("Solving for x needs numbers on both sides. Tick a numeric predictor.")


def _solve(fit: Fit, question: Reach, computed: Computed) -> _Solved:
    page = pages.page_of(fit, question, computed)
    return question, page, page.figure()
