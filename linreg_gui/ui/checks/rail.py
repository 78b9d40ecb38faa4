"""The six verdicts in a slim column, for when the cards are folded away."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSizePolicy

from linreg_gui.advice.finding import Check, Finding, Verdict
from linreg_gui.advice.review import reviewed
from linreg_gui.stats.result import Fit
from linreg_gui.ui.checks.verdict import verdict_icon, verdict_tip
from linreg_gui.ui.panes import FitPane
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import column, described, tool_button, with_role
from linreg_gui.ui.widgets.controls import Offer
from linreg_gui.ui.widgets.icons import set_icon

_SHORT_NAMES = ("Lin.", "Indep.", "Norm.", "Var.", "Infl.", "Coll.")


class VerdictRail(FitPane[tuple[Finding, ...]]):
    check_opened = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Checking the fit", tone="window")
        self._buttons = {}
        for check, name in zip(Check, _SHORT_NAMES, strict=True):
            opened = partial(self.check_opened.emit, check.value)
            made = self._buttons[check] = tool_button("not-checked", name, act=opened)
            with_role(made, "small").setText(name)
            made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            made.setSizePolicy(QSizePolicy.Policy.Minimum, QSizePolicy.Policy.Fixed)
        self.body.setLayout(column(*self._buttons.values(), None, spacing=4, margins=(2, 8, 2, 2)))
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        self.say("")

    def job(self, fit: Fit) -> Callable[[], tuple[Finding, ...]]:
        return partial(reviewed, fit)

    def present(self, result: tuple[Finding, ...]) -> None:
        for finding in result:
            shown = described(self._buttons[finding.check], finding.title, verdict_tip(finding))
            set_icon(shown, *verdict_icon(finding))

    def focus_first(self) -> None:
        self._buttons[Check.LINEARITY].setFocus()

    def say(self, text: str, offers: Sequence[Offer] = (), failed: bool = False) -> None:
        """Put the message in the tips, since the rail has no room for words."""
        self.present(tuple(Finding(check, Verdict.NOT_CHECKED, text) for check in Check))
        self.show_body()
