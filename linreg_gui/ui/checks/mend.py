"""Mend it for me: the steps that it would take, what they do, and a button to apply them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLayout, QWidget

from linreg_gui.advice.finding import Finding, Remedy
from linreg_gui.advice.mend.search import NEITHER, Mending, Step, mend
from linreg_gui.advice.review import reviewed
from linreg_gui.model.spec import ModelSpec
from linreg_gui.present.checks.mending import TITLE, Effects, effects, outcome, recorded
from linreg_gui.present.checks.preview import SIDES
from linreg_gui.stats.result import Fit
from linreg_gui.ui.checks.preview import PreviewPage, Side, side_by_side
from linreg_gui.ui.panes import FitPane
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import button, column, panel, row, scrolling, text_label
from linreg_gui.ui.widgets.flow import Flow
from linreg_gui.ui.widgets.tables import TableCard

_MARGINS = (10, 6, 10, 6)
_TABLE_LINES = 12


@dataclass(frozen=True, eq=False)
class _Found:
    spec: ModelSpec
    findings: tuple[Finding, ...]
    mending: Mending
    effects: Effects | None  # None if there is no step


class MendPreview(PreviewPage):
    def __init__(self, session: Session) -> None:
        self.plan = _Plan(session)
        super().__init__(session, TITLE, self.plan)
        self._apply.setEnabled(False)
        self.plan.ready.connect(self._offer)

    def change(self) -> tuple[str, ModelSpec, tuple[str, ...]] | None:
        mending = self.plan.mending
        if mending is None or self.plan.stale or not mending.steps:
            return None
        return TITLE, mending.spec, recorded(mending)

    def _offer(self) -> None:
        self._apply.setEnabled(self.change() is not None)
        if self._apply.isEnabled():
            self._apply.setFocus()
        else:
            self.setFocus()


class _Plan(FitPane[_Found]):
    ready = Signal()  # there is a new plan, or none while one is sought

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Looking for a sound model")
        self.mending: Mending | None = None
        self._answer: Remedy | None = None
        self._declined: frozenset[str] = frozenset()
        self._area = scrolling(QWidget())
        self.body.setLayout(column(self._area))

    def job(self, fit: Fit) -> Callable[[], _Found]:
        project, fits = self.session.project, self.session.fits
        answer, declined = self._answer, self._declined
        assert project is not None

        def work() -> _Found:
            mending = mend(fit, answer, declined)
            if not mending.steps:
                return _Found(fit.spec, reviewed(fit), mending, None)
            after = fits.fit(replace(project, spec=mending.spec))  # kept, for applying it
            return _Found(fit.spec, reviewed(fit), mending, effects(fit, after))

        return work

    def present(self, result: _Found) -> None:
        self.mending = mending = result.mending
        layout = column(text_label(outcome(mending), "heading", wrap=True), spacing=8)
        if mending.question is not None:
            layout.addWidget(self._question(mending.question))
        if mending.steps:
            first = 0 if mending.steps[0].remedy.declares else 1  # an answer is not counted
            lines = (self._step(k, step) for k, step in enumerate(mending.steps, first))
            layout.addWidget(panel(column(*lines, spacing=6, margins=_MARGINS), "card"))
        for finding in () if mending.is_waiting else mending.remaining:
            layout.addWidget(text_label(f"{finding.title}: {finding.text}", wrap=True))
        if result.effects is not None:
            table = TableCard(self.session, _TABLE_LINES)
            table.show_table(result.effects.conclusions)
            if len(result.effects.conclusions):
                layout.addWidget(table)
            layout.addWidget(text_label(result.effects.summary, wrap=True))
            layout.addLayout(_sides(result, result.effects))
        if self._answer is not None or self._declined:
            again = button("Forget my answers", "Start the search again", self._start_over, "link")
            layout.addLayout(row(again, None))
        layout.addStretch()
        self._area.takeWidget().deleteLater()
        self._area.setWidget(panel(layout))
        self.ready.emit()

    def _question(self, question: Finding) -> QWidget:
        tip = "Search again with this answer"
        answers = [button(r.label, tip, partial(self._go_on, r, "")) for r in question.remedies]
        flow = Flow()
        flow.hold([*answers, button("Neither", tip, partial(self._go_on, None, NEITHER))])
        text = text_label(f"{question.message} {question.consequence}", wrap=True)
        return panel(column(text, flow, spacing=4, margins=_MARGINS), "card")

    def _step(self, number: int, step: Step) -> QWidget:
        remedy = step.remedy
        parts = column(
            text_label(
                f"{number}. {remedy.label}" if number else remedy.label, "heading", wrap=True
            ),
            text_label(step.reason, "small", wrap=True),
            spacing=1,
        )
        if remedy.asks:
            refuse = partial(self._go_on, self._answer, remedy.asks)
            no = button(f"No: skip step {number}", "Search again without this step", refuse)
            asked = row(text_label(f"{remedy.asks} This assumes so.", wrap=True), no)
            asked.setStretch(0, 1)
            parts.addLayout(asked)
        return panel(parts)

    def _go_on(self, answer: Remedy | None, declined: str) -> None:
        self._answer, self._declined = answer, self._declined | set(filter(None, [declined]))
        self.refresh()
        self.ready.emit()

    def _start_over(self) -> None:
        self._declined = frozenset()
        self._go_on(None, "")


def _sides(found: _Found, done: Effects) -> QLayout:
    specs = found.spec, found.mending.spec
    sides = [Side(title, spec.formula.text) for title, spec in zip(SIDES, specs, strict=True)]
    both = found.findings, found.mending.findings
    for side, findings, error in zip(sides, both, done.errors, strict=True):
        side.show(findings, error)
    return side_by_side(sides)
