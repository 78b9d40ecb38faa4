"""A verdict's card, and the line into which cards with nothing to say are folded."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QFrame, QPushButton

from linreg_gui.advice.finding import Check, Finding, Verdict
from linreg_gui.ui.checks.verdict import LOOKS, VerdictLine, verdict_tip
from linreg_gui.ui.widgets.basic import column, described, row, text_label, with_role
from linreg_gui.ui.widgets.controls import IconLabel
from linreg_gui.ui.widgets.flow import Flow
from linreg_gui.ui.widgets.keyboard import ENTER_OR_SPACE, FocusRing
from linreg_gui.words import listed

_MAX_BUTTONS = 3
_MARGINS = (9, 7, 9, 7)


def asks(finding: Finding) -> bool:
    """Tell whether a finding puts a question about the rows."""
    return any(remedy.declares for remedy in finding.remedies)


def is_silent(finding: Finding) -> bool:
    """Tell whether a finding has nothing that the user need read."""
    return not finding.consequence and not asks(finding)


def shows_rows(finding: Finding) -> bool:
    """Tell whether a card offers its rows. Others may blame the same, and one button is enough."""
    is_own = finding.check is Check.INFLUENCE and finding.verdict is not Verdict.FINE
    return is_own and len(finding.rows) > 0


class _Pressable(QFrame):
    """A frame that opens on a click, Enter or Space."""

    opened = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def focusInEvent(self, event: QFocusEvent) -> None:
        FocusRing(self)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        is_inside = self.rect().contains(event.position().toPoint())
        if event.button() is Qt.MouseButton.LeftButton and is_inside:
            self.opened.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_OR_SPACE and self.window().focusWidget() is self:
            self.opened.emit()
        else:
            super().keyPressEvent(event)


class Card(_Pressable):
    """One check's verdict, with its remedies. It opens the check's plots and statistics."""

    def __init__(self) -> None:
        super().__init__()
        self.line, self.buttons = VerdictLine(), Flow()
        self._message = text_label(wrap=True)
        self._consequence = text_label(role="small", wrap=True)
        parts = (self.line, self._message, self._consequence, self.buttons)
        self._box = column(*parts, spacing=3, margins=_MARGINS)
        with_role(self, "card").setLayout(self._box)
        self._finding: Finding | None = None

    def show_finding(self, finding: Finding, buttons: list[QPushButton]) -> None:
        self._finding = finding
        with_role(self, "bare" if is_silent(finding) else "card")
        self.line.show_finding(finding)
        with_role(self._message, "" if finding.consequence else "small").setText(finding.message)
        caveat = "" if asks(finding) else finding.caveat
        self._consequence.setText(caveat or finding.consequence)
        self.buttons.hold(buttons)
        described(self, finding.title, verdict_tip(finding))

    def condense(self, level: int) -> None:
        """Save room: level 1 gives up further remedies, and level 2 asides."""
        if (finding := self._finding) is None:
            return
        matters = finding.is_firm or finding.answered or bool(finding.caveat) or asks(finding)
        few = 2 if shows_rows(finding) else 1
        self.buttons.show_first(few if level >= 1 and not asks(finding) else _MAX_BUTTONS)
        self._consequence.setVisible(bool(finding.consequence) and (level < 2 or matters))
        self._box.invalidate()


class Fold(_Pressable):
    """One line that stands for the cards of a verdict, and unfolds them."""

    def __init__(self, verdict: Verdict, heading: str) -> None:
        """Make the line. Its `heading` has a place for the number of checks."""
        super().__init__()
        self._form, self.unfolded = heading, False
        self._heading, self._names = text_label(role="heading"), text_label(role="small", wrap=True)
        self._arrow = IconLabel("right", size=0.9)
        top = row(IconLabel(*LOOKS[verdict], size=1.1), self._heading, None, self._arrow)
        with_role(self, "bare").setLayout(column(top, self._names, spacing=3, margins=_MARGINS))
        self.opened.connect(self._toggle)

    def show_findings(self, findings: Sequence[Finding]) -> None:
        """Name the checks, or give their reason if they all have the same."""
        names = listed([finding.title.lower() for finding in findings]).capitalize()
        reasons = {finding.message for finding in findings}
        self._heading.setText(self._form.format(len(findings)))
        self._names.setText(reasons.pop() if len(reasons) == 1 else f"{names}.")
        tip = "\n".join(f"{finding.title}: {finding.text}" for finding in findings)
        described(self, self._heading.text(), tip)

    def _toggle(self) -> None:
        self.unfolded = not self.unfolded
        self._arrow.show_icon("down" if self.unfolded else "right")
        self._names.setVisible(not self.unfolded)
