"""The six verdicts, always in view."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QPushButton

from linreg_gui.advice.finding import Check, Finding, Verdict
from linreg_gui.advice.review import reviewed
from linreg_gui.present.checks.sensitivity import TITLE as MATTER_TITLE
from linreg_gui.stats.result import Fit
from linreg_gui.ui.checks.tab import MATTER, MATTER_TIP
from linreg_gui.ui.checks.verdict import VerdictLine, remedy_button, rows_button, verdict_tip
from linreg_gui.ui.panes import FitPane
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import (
    button,
    column,
    described,
    panel,
    row,
    scrolling,
    text_label,
    with_role,
)
from linreg_gui.ui.widgets.flow import Flow, put_in_tab_order
from linreg_gui.ui.widgets.keyboard import FocusRing

_MAX_BUTTONS = 3
_GAP = 4
_OPENING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)


def _asks(finding: Finding) -> bool:
    return any(each.declares for each in finding.remedies)


def _shows_rows(finding: Finding) -> bool:
    """Other checks may blame the same rows, and one button for them is enough."""
    is_own = finding.check is Check.INFLUENCE and finding.verdict is not Verdict.FINE
    return is_own and len(finding.rows) > 0


def _in_order(findings: tuple[Finding, ...]) -> list[Finding]:
    """The cards keep their places, except that rows which fake other faults come first."""
    is_faking = any(each.caveat for each in findings)
    return sorted(
        findings,
        key=lambda each: not (is_faking and each.check is Check.INFLUENCE and each.is_firm),
    )


class Card(QFrame):
    """A click, Enter or Space opens its plots and statistics."""

    opened = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.line, self.buttons = VerdictLine(), Flow()
        self._message = text_label(wrap=True)
        self._consequence = text_label(role="small", wrap=True)
        parts = (self.line, self._message, self._consequence, self.buttons)
        self._box = column(*parts, spacing=2, margins=(8, 5, 8, 5))
        with_role(self, "card").setLayout(self._box)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._finding: Finding | None = None

    def show_finding(self, finding: Finding, buttons: list[QPushButton]) -> None:
        self._finding = finding
        self.line.show_finding(finding)
        with_role(self._message, "" if finding.consequence else "small").setText(finding.message)
        caveat = "" if _asks(finding) else finding.caveat
        self._consequence.setText(caveat or finding.consequence)
        self.buttons.hold(buttons)
        described(self, finding.title, verdict_tip(finding))

    def condense(self, level: int) -> None:
        """Levels 1 to 3 give up further remedies, then asides, then an all-clear's words."""
        if (finding := self._finding) is None:
            return
        matters = finding.is_firm or finding.answered or _asks(finding)
        few = 1 + _shows_rows(finding)
        self.buttons.show_first(few if level >= 1 and not _asks(finding) else _MAX_BUTTONS)
        self._consequence.setVisible(bool(finding.consequence) and (level < 2 or matters))
        self._message.setVisible(bool(finding.consequence) or level < 3)
        self._box.invalidate()

    def focusInEvent(self, event: QFocusEvent) -> None:
        FocusRing(self)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() is Qt.MouseButton.LeftButton and self.rect().contains(
            event.position().toPoint()
        ):
            self.opened.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _OPENING_KEYS and self.window().focusWidget() is self:
            self.opened.emit()
        else:
            super().keyPressEvent(event)


class CardsPanel(FitPane[tuple[Finding, ...]]):
    check_opened = Signal(str)
    preview_wanted = Signal(object, object)  # a finding and one of its remedies

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Checking the fit", tone="window")
        self.cards = {check: Card() for check in Check}
        for check, card in self.cards.items():
            card.opened.connect(partial(self.check_opened.emit, check.value))
        self._pile = column(*self.cards.values(), None, spacing=_GAP)
        self._area = scrolling(panel(self._pile))
        self._matter = button(
            MATTER_TITLE, MATTER_TIP, partial(self.check_opened.emit, MATTER), "link"
        )
        heading = row(text_label("Can I trust this fit?", "heading"), None, self._matter, spacing=0)
        self.body.setLayout(column(heading, self._area, spacing=4, margins=(8, 6, 8, 4)))

    def job(self, fit: Fit) -> Callable[[], tuple[Finding, ...]]:
        return partial(reviewed, fit)

    def present(self, result: tuple[Finding, ...]) -> None:
        self._arrange([self.cards[each.check] for each in _in_order(result)])
        for finding in result:
            self.cards[finding.check].show_finding(finding, self._buttons(finding))
        self._fit_in()

    def focus_first(self) -> None:
        first = min(self.cards.values(), key=self._pile.indexOf)
        first.setFocus()
        self._area.ensureWidgetVisible(first)

    def explain_absence(self) -> None:
        """The middle of the window says why, and need not be echoed."""
        self.say("Once there is a fit, six checks here say whether to trust it.")

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_in()

    def _buttons(self, finding: Finding) -> list[QPushButton]:
        """The remedies of a provisional or a passed check wait on its page."""
        remedies = finding.remedies
        if finding.caveat or (finding.verdict is Verdict.FINE and not finding.answered):
            remedies = tuple(each for each in remedies if each.declares)
        buttons = [
            remedy_button(self, finding, each, self.preview_wanted.emit) for each in remedies
        ]
        if _shows_rows(finding):
            show = partial(self.check_opened.emit, finding.check.value)
            buttons.insert(0, rows_button(self, finding, show))
        return buttons

    def _arrange(self, cards: list[Card]) -> None:
        if self._pile.indexOf(cards[0]) != 0:
            for place, card in enumerate(cards):
                self._pile.removeWidget(card)
                self._pile.insertWidget(place, card)
            stops = (each for card in cards for each in (card, card.buttons))
            put_in_tab_order([self._matter, *stops])

    def _fit_in(self) -> None:
        """Say as much as lets all six be seen at once."""
        layout = self.body.layout()
        assert layout is not None
        layout.activate()
        room = self._area.size()
        for level in range(4):
            for card in self.cards.values():
                card.condense(level)
            needed = sum(card.heightForWidth(room.width()) + _GAP for card in self.cards.values())
            if needed - _GAP <= room.height():
                break
