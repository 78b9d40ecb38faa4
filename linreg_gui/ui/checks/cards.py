"""The six verdicts, always in view."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QPushButton

from linreg_gui.advice.finding import Check, Finding, Remedy, Verdict
from linreg_gui.present.check_sensitivity import TITLE as MATTER_TITLE
from linreg_gui.present.check_tables import verdict_word
from linreg_gui.stats.result import Fit
from linreg_gui.ui.checks.flow import Flow
from linreg_gui.ui.checks.preview import Preview
from linreg_gui.ui.checks.reviews import reviewed
from linreg_gui.ui.checks.tab import MATTER, MATTER_TIP
from linreg_gui.ui.checks.verdict import VerdictLine, remedy_button, rows_button
from linreg_gui.ui.panes import FitPane
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets import (
    button,
    column,
    described,
    panel,
    row,
    scrolling,
    text_label,
    with_role,
)

_SHOWN_REMEDIES = 3
_OPENING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)


class Card(QFrame):
    """A click, Enter or Space opens its plots and statistics."""

    opened = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.line, self.buttons = VerdictLine(), Flow()
        self._message = text_label(wrap=True)
        self._consequence = text_label(role="small", wrap=True)
        parts = (self.line, self._message, self._consequence, self.buttons)
        with_role(self, "card").setLayout(column(*parts, spacing=2, margins=(8, 5, 8, 5)))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._is_quiet = self._is_problem = False

    def show_finding(self, finding: Finding, buttons: list[QPushButton]) -> None:
        self.line.show_finding(finding)
        self._message.setText(finding.message)
        asks = any(each.declares for each in finding.remedies)
        self._consequence.setText(
            finding.consequence if asks else finding.caveat or finding.consequence
        )
        self._is_problem = (
            asks or finding.answered or (finding.verdict is Verdict.PROBLEM and not finding.caveat)
        )
        self._is_quiet = not finding.consequence
        with_role(self._message, "small" if self._is_quiet else "")
        self.buttons.hold(buttons)
        tip = (
            f"{verdict_word(finding).capitalize()}. {finding.text}\nClick for plots and statistics."
        )
        described(self, finding.title, tip)

    def condense(self, level: int) -> None:
        """At 1, only a firm problem keeps its consequence. At 2, a quiet card is one line."""
        self._message.setVisible(level < 2 or not self._is_quiet)
        self._consequence.setVisible(not self._is_quiet and (level < 1 or self._is_problem))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() is Qt.MouseButton.LeftButton and self.rect().contains(
            event.position().toPoint()
        ):
            self.opened.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _OPENING_KEYS and self.hasFocus():
            self.opened.emit()
        else:
            super().keyPressEvent(event)


class CardsPanel(FitPane[tuple[Finding, ...]]):
    check_opened = Signal(str)
    preview_wanted = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Checking the fit", tone="window")
        self.cards = {check: Card() for check in Check}
        for check, card in self.cards.items():
            card.opened.connect(partial(self.check_opened.emit, check.value))
        self._stack_of_cards = panel(column(*self.cards.values(), None, spacing=4))
        self._area = scrolling(self._stack_of_cards)
        matter = button(MATTER_TITLE, MATTER_TIP, partial(self.check_opened.emit, MATTER), "link")
        heading = row(text_label("Can I trust this fit?", "heading"), None, matter, spacing=0)
        self.body.setLayout(column(heading, self._area, spacing=4, margins=(8, 6, 8, 4)))

    def job(self, fit: Fit) -> Callable[[], tuple[Finding, ...]]:
        return partial(reviewed, fit)

    def present(self, result: tuple[Finding, ...]) -> None:
        for finding in result:
            self.cards[finding.check].show_finding(finding, self._buttons(finding))
        self._fit_in()

    def explain_absence(self) -> None:
        """The middle of the window says why, and need not be echoed."""
        self.say("Once there is a fit, six checks here say whether to trust it.")

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_in()

    def _buttons(self, finding: Finding) -> list[QPushButton]:
        """A provisional finding's remedies wait on its page, so that the cause is mended first."""
        remedies = finding.remedies[:_SHOWN_REMEDIES]
        if finding.caveat:
            remedies = tuple(each for each in remedies if each.declares)
        buttons = [remedy_button(self, finding, each, self._preview) for each in remedies]
        if len(finding.rows) and finding.verdict is not Verdict.FINE:
            show = partial(self.check_opened.emit, finding.check.value)
            buttons.insert(0, rows_button(self, finding, show))
        return buttons

    def _preview(self, finding: Finding, remedy: Remedy) -> None:
        self.preview_wanted.emit(Preview(self.session, finding, remedy))

    def _fit_in(self) -> None:
        """Say as much as lets all six be seen at once."""
        layout = self.body.layout()
        assert layout is not None
        layout.activate()
        room = self._area.size()
        for level in range(3):
            for card in self.cards.values():
                card.condense(level)
            if self._stack_of_cards.heightForWidth(room.width()) <= room.height():
                break
