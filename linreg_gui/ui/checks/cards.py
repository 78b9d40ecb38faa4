"""The verdicts, always in view: the gravest first, and those with nothing to say folded."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal, Slot
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QPushButton, QWidget

from linreg_gui.advice.finding import Check, Finding, Verdict
from linreg_gui.advice.review import reviewed
from linreg_gui.present.checks.sensitivity import TITLE as MATTER_TITLE
from linreg_gui.present.checks.tables import VERDICT_WORDS, shown_verdict
from linreg_gui.stats.result import Fit
from linreg_gui.ui.checks.card import Card, Fold, is_silent, shows_rows
from linreg_gui.ui.checks.tab import MATTER, MATTER_TIP
from linreg_gui.ui.checks.verdict import remedy_button, rows_button
from linreg_gui.ui.panes import FitPane
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import button, column, panel, row, scrolling, text_label
from linreg_gui.ui.widgets.tab_order import put_in_tab_order

MEND_TIP = "Follow the remedies to the simplest model that passes, and preview it"
_GAP = 6
_FOLDS = {Verdict.FINE: "{} checks are OK", Verdict.NOT_CHECKED: "{} not checked"}


def _in_order(findings: tuple[Finding, ...]) -> list[Finding]:
    """Sort the gravest first, and before all the rows that fake other faults.

    Where most checks could not be made, an OK at the top would mislead, so it goes last.
    """
    is_faking, gravity = any(finding.caveat for finding in findings), list(VERDICT_WORDS)
    if sum(shown_verdict(finding) is Verdict.NOT_CHECKED for finding in findings) > len(Check) / 2:
        gravity.sort(key=lambda verdict: verdict is Verdict.FINE)

    def place(finding: Finding) -> tuple[int, bool, bool]:
        leads = is_faking and finding.check is Check.INFLUENCE
        return gravity.index(shown_verdict(finding)), is_silent(finding), not leads

    return sorted(findings, key=place)


class CardsPanel(FitPane[tuple[Finding, ...]]):
    check_opened = Signal(str)
    preview_wanted = Signal(object, object)  # a finding and one of its remedies
    mend_wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Checking the fit", tone="window")
        self._findings: list[Finding] = []
        self._shown: list[Card | Fold] = []
        self.cards = {check: Card() for check in Check}
        self.folds = {verdict: Fold(verdict, heading) for verdict, heading in _FOLDS.items()}
        for check, card in self.cards.items():
            card.opened.connect(partial(self.check_opened.emit, check.value))
        for fold in self.folds.values():
            fold.opened.connect(self._arrange)
        self._pile = column(*self.cards.values(), *self.folds.values(), None, spacing=_GAP)
        self._area = scrolling(panel(self._pile))
        self._matter = button(
            MATTER_TITLE, MATTER_TIP, partial(self.check_opened.emit, MATTER), "link"
        )
        heading = row(text_label("Can I trust this?", "heading"), None, self._matter, spacing=0)
        heading.setContentsMargins(2, 0, 0, 0)
        self._mend = button("Mend it for me", MEND_TIP, self.mend_wanted.emit, "primary")
        parts = heading, self._area, self._mend
        self.body.setLayout(column(*parts, spacing=6, margins=(10, 8, 10, 6)))

    def job(self, fit: Fit) -> Callable[[], tuple[Finding, ...]]:
        return partial(reviewed, fit)

    def present(self, result: tuple[Finding, ...]) -> None:
        self._findings = _in_order(result)
        self._mend.setVisible(any(found.is_firm and found.remedies for found in result))
        for finding in result:
            self.cards[finding.check].show_finding(finding, self._buttons(finding))
        self._arrange()

    def focus_first(self) -> None:
        if self._shown:
            self._shown[0].setFocus()
            self._area.ensureWidgetVisible(self._shown[0])

    def explain_absence(self) -> None:
        """Say what will be here. The middle of the window says why it is not."""
        self.say("Once there is a fit, six checks here say whether to trust it.")

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_in()

    def _buttons(self, finding: Finding) -> list[QPushButton]:
        """Make a card's buttons. A passed check's remedies, or a faked one's, are on its page."""
        remedies = finding.remedies
        if finding.caveat or (finding.verdict is Verdict.FINE and not finding.answered):
            remedies = tuple(remedy for remedy in remedies if remedy.declares)
        buttons = [
            remedy_button(self, finding, remedy, self.preview_wanted.emit) for remedy in remedies
        ]
        if shows_rows(finding):
            show = partial(self.check_opened.emit, finding.check.value)
            buttons.insert(0, rows_button(self, finding, show))
        return buttons

    @Slot()
    def _arrange(self) -> None:
        silent = [found for found in self._findings if is_silent(found)]
        folded = {
            verdict: alike
            for verdict in self.folds
            if len(alike := [found for found in silent if shown_verdict(found) is verdict]) > 1
        }
        shown: list[Card | Fold] = []
        for finding in self._findings:
            alike = folded.get(verdict := shown_verdict(finding), [])
            if alike and finding is alike[0]:
                self.folds[verdict].show_findings(alike)
                shown.append(self.folds[verdict])
            if finding not in alike or self.folds[verdict].unfolded:
                shown.append(self.cards[finding.check])
        if shown != self._shown:
            self._stack(shown)
        self._fit_in()

    def _stack(self, shown: list[Card | Fold]) -> None:
        self._shown = shown
        stops: list[QWidget] = [self._matter]
        for place, part in enumerate(shown):
            self._pile.removeWidget(part)
            self._pile.insertWidget(place, part)
            stops += [part, part.buttons, *part.buttons.held] if isinstance(part, Card) else [part]
        for widget in (*self.cards.values(), *self.folds.values()):
            widget.setVisible(widget in shown)
        put_in_tab_order([*stops, self._mend])

    def _fit_in(self) -> None:
        """Say as much as lets every verdict be seen at once."""
        layout = self.body.layout()
        assert layout is not None
        layout.activate()
        room = self._area.size()
        for level in range(3):
            for card in self.cards.values():
                card.condense(level)
            needed = sum(part.heightForWidth(room.width()) + _GAP for part in self._shown)
            if needed - _GAP <= room.height():
                break
