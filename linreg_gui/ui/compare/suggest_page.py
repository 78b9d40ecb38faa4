"""Forward or backward selection, shown step by step before it is applied."""

from collections.abc import Callable, Hashable
from functools import partial

from PySide6.QtCore import Signal

from linreg_gui.present.compare.descriptions import plain_formula
from linreg_gui.present.compare.selection import OPTIMISTIC, against_present, step_table
from linreg_gui.present.format import clipped
from linreg_gui.project.choosing import applying, suggest
from linreg_gui.project.project import Project
from linreg_gui.stats.selection.candidates import Among
from linreg_gui.stats.selection.stepwise import Criterion, Direction, Selection
from linreg_gui.ui.panes import ProjectPane, page_layout
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import (
    Choice,
    button,
    column,
    panel,
    row,
    selectable,
    text_label,
    with_role,
)
from linreg_gui.ui.widgets.controls import Banner
from linreg_gui.ui.widgets.tables import TableCard

_DIRECTIONS = [
    ("Forward, from none", Direction.FORWARD),
    ("Backward, from all", Direction.BACKWARD),
]
_CRITERIA = [("BIC (fewer terms)", Criterion.BIC), ("AIC (more terms)", Criterion.AIC)]
_AMONG = [
    ("This model's terms", Among.MODEL),
    ("All columns", Among.TABLE),
    ("All, with squares and interactions", Among.PAIRS),
]


class SuggestPage(ProjectPane[Selection]):
    applied = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Choosing terms")
        self._selection: Selection | None = None
        self._direction = Choice("Direction", "Add terms one by one, or remove them", self._turn)
        tip = "The score to lower at each step. BIC asks more of a term than AIC does"
        self._criterion = Choice("Criterion", tip, lambda _: self.follow())
        tip = "The terms to try. An interaction or a power comes only with its parts"
        self._among = Choice("Among", tip, lambda _: self.follow())
        self._direction.offer(_DIRECTIONS, Direction.FORWARD)
        self._criterion.offer(_CRITERIA, Criterion.BIC)
        self._among.offer(_AMONG, Direction.FORWARD.usually_among)
        controls = row()
        for choice, share in ((self._direction, 3), (self._criterion, 3), (self._among, 5)):
            controls.addWidget(text_label(choice.accessibleName(), "muted"))
            controls.addWidget(choice, share)
        self._lay_out_results()
        self.setLayout(page_layout(controls, self.content))

    def inputs(self, project: Project) -> Hashable:
        choices = self._direction.value, self._criterion.value, self._among.value
        return None if project.spec is None else (project.key, project.dataset, choices)

    def job(self, project: Project) -> Callable[[], Selection]:
        choices = self._direction.value, self._criterion.value, self._among.value
        return partial(suggest, project, *choices)

    def present(self, result: Selection) -> None:
        assert self.session.spec is not None
        self._selection, present = result, self.session.spec.formula
        new = {*map(frozenset, result.formula.terms)} != {*map(frozenset, present.terms)}
        heading = "Suggested model" if result.formula.terms else "No term earns its place"
        if result.worse:
            heading = "The present model is better than the one that this search found"
        self._heading.setText(heading if new else f"{heading}: this is the present model")
        self._formula.setText(clipped(plain_formula(result.formula), 400))
        self._scores.setText(against_present(result))
        self._scores.setVisible(new and result.present is not None)
        with_role(self._use, "" if result.worse else "primary")
        self._use.setEnabled(new)
        self._steps.show_table(step_table(result, compared=False))

    def _lay_out_results(self) -> None:
        self._heading, self._scores = text_label(role="muted", wrap=True), text_label(wrap=True)
        self._formula = selectable(text_label(role="heading", wrap=True))
        tip = "Fit these terms. The present model is kept, to compare with them"
        self._use = button("Use these terms", tip, self._apply, "primary")
        said = column(self._heading, self._formula, self._scores, spacing=4)
        card = row(said, self._use, spacing=12, margins=10)
        card.setStretch(0, 1)
        warning, self._steps = Banner(), TableCard(self.session, whole=200)
        self.body.setLayout(column(panel(card, "card"), warning, self._steps, None, spacing=10))
        warning.say(OPTIMISTIC, "caution")

    def _turn(self, direction: Direction) -> None:
        self._among.show_value(direction.usually_among)
        self.follow()

    def _apply(self) -> None:
        project, selection = self.session.project, self._selection
        if project is not None and selection is not None and not self.stale:
            self.applied.emit()
            self.session.edit("use the suggested terms", applying(project, selection))
