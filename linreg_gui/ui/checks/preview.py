"""A remedy tried out: the fit before and after it, and a button to apply it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QLayout, QWidget

from linreg_gui.advice.finding import Check, Finding, Remedy
from linreg_gui.advice.review import reviewed
from linreg_gui.model.spec import ModelSpec
from linreg_gui.present.checks.preview import SIDES, Contrast, contrast, verdict_change
from linreg_gui.present.format import number
from linreg_gui.stats.result import Fit
from linreg_gui.ui.checks.verdict import VerdictLine
from linreg_gui.ui.panes import FitPane
from linreg_gui.ui.plots.view import PlotView
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import button, column, described, panel, row, text_label
from linreg_gui.ui.widgets.controls import ElidedLabel
from linreg_gui.ui.widgets.keyboard import ENTER

_ERROR_TIP = (
    "The root mean square error on rows held out from the fit, over ten folds, in the response "
    "column's own units."
)


@dataclass(frozen=True, eq=False)
class _Tried:
    contrast: Contrast
    findings: tuple[tuple[Finding, ...], tuple[Finding, ...]]


class PreviewPage(QWidget):
    """A page over the tabs. Enter applies its change, and Escape leaves the model as it is."""

    finished = Signal()

    def __init__(self, session: Session, title: str, content: QWidget) -> None:
        super().__init__()
        self._session, self._spec = session, session.spec
        tip = "Make this the model. Undo takes it back, and the present model stays in Compare."
        self._apply = button("Apply", tip, self.apply, "primary")
        cancel = button("Cancel", "Leave the model as it is", self.finished.emit)
        top = row(ElidedLabel(title, "large"), cancel, self._apply)
        top.setStretch(0, 1)
        self.setLayout(column(top, content, margins=(12, 8, 12, 8)))
        self.setAccessibleName("Preview")

    def change(self) -> tuple[str, ModelSpec, tuple[str, ...]] | None:
        """Give the change's name, its model, and the remedies to record. None if there is none."""
        raise NotImplementedError

    def apply(self) -> None:
        session, project, change = self._session, self._session.project, self.change()
        self.finished.emit()
        if project is not None and project.spec == self._spec and change is not None:
            name, spec, remedies = change
            session.edit(f"“{name}”", project.remedied(spec, remedies))
            session.tell(f"Applied “{name}”. The earlier model is in Compare.")

    def showEvent(self, event: QShowEvent) -> None:
        (self._apply if self._apply.isEnabled() else self).setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.finished.emit()
        elif event.key() in ENTER and self.focusWidget() is self._apply:
            self.apply()
        else:
            super().keyPressEvent(event)


class RemedyPreview(PreviewPage):
    def __init__(self, session: Session, finding: Finding, remedy: Remedy) -> None:
        super().__init__(session, f"Preview: {remedy.label}", _Sides(session, finding, remedy))
        self._remedy = remedy

    def change(self) -> tuple[str, ModelSpec, tuple[str, ...]]:
        return self._remedy.label, self._remedy.spec, (self._remedy.label,)


class Side:
    """A model's six verdicts and its held-out error, on a card."""

    def __init__(self, title: str, formula: str) -> None:
        top = row(text_label(title, "heading"), ElidedLabel(formula, "muted"), spacing=8)
        top.setStretch(1, 1)
        self.lines = [VerdictLine(role="") for _ in Check]
        self.error = text_label(role="heading")
        name = described(text_label("Cross-validated error"), "Cross-validated error", _ERROR_TIP)
        bottom = row(name, None, self.error)
        self.card = panel(
            column(top, *self.lines, bottom, spacing=3, margins=(10, 6, 10, 6)), "card"
        )

    def show(self, findings: tuple[Finding, ...], error: float) -> None:
        for line, finding in zip(self.lines, findings, strict=True):
            line.show_finding(finding)
            described(line, finding.title, finding.text)
        self.error.setText(number(error))


def side_by_side(sides: Sequence[Side]) -> QLayout:
    cards = row(*(each.card for each in sides), spacing=10)
    for index in range(len(sides)):
        cards.setStretch(index, 1)
    return cards


class _Sides(FitPane[_Tried]):
    def __init__(self, session: Session, finding: Finding, remedy: Remedy) -> None:
        super().__init__(session, "Trying the remedy")
        self._finding, self._remedy = finding, remedy
        now = "" if session.spec is None else session.spec.formula.text
        self._sides = list(map(Side, SIDES, (now, remedy.spec.formula.text)))
        self._plots = [PlotView(session, captioned=False) for _ in self._sides]
        self._summary = text_label(wrap=True)
        cards = side_by_side(self._sides)
        layout = column(self._summary, row(*self._plots, spacing=10), cards, spacing=8)
        layout.setStretch(1, 1)
        self.body.setLayout(layout)

    def job(self, fit: Fit) -> Callable[[], _Tried]:
        assert self.session.project is not None
        project = replace(self.session.project, spec=self._remedy.spec)
        fits, finding = self.session.fits, self._finding

        def work() -> _Tried:
            after = fits.fit(project)  # kept, so that applying it is instant
            return _Tried(contrast(fit, after, finding), (reviewed(fit), reviewed(after)))

        return work

    def present(self, result: _Tried) -> None:
        found = result.contrast
        change = verdict_change(self._finding.check, *result.findings)
        self._summary.setText(f"{change} {found.summary}".strip())
        self._plots[1].setVisible(len(found.figures) > 1)
        for plot, figure in zip(self._plots, found.figures, strict=False):
            plot.show_figure(figure)
        for side, findings, error in zip(self._sides, result.findings, found.errors, strict=True):
            side.show(findings, error)
