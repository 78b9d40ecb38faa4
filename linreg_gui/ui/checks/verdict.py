"""The parts of a verdict that the cards, the tab and the preview all show."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QPushButton, QWidget

from linreg_gui.advice.finding import Finding, Remedy, Verdict
from linreg_gui.present.checks.preview import remedy_text
from linreg_gui.present.checks.tables import shown_verdict, verdict_word
from linreg_gui.ui.panes import FitPane
from linreg_gui.ui.widgets.basic import Act, button, menu_text, row, text_label, with_role
from linreg_gui.ui.widgets.controls import IconLabel

Previewer = Callable[[Finding, Remedy], object]
_AROUND_LABEL = 66  # pixels: the pane's and the card's margins, and the button's padding
LOOKS = {  # each verdict's icon and tone
    Verdict.FINE: ("fine", "good"),
    Verdict.PROBLEM: ("problem", "bad"),
    Verdict.UNCLEAR: ("unclear", "warn"),
    Verdict.NOT_CHECKED: ("not-checked", "muted"),
}


def verdict_icon(finding: Finding) -> tuple[str, str]:
    return LOOKS[shown_verdict(finding)]


def verdict_tip(finding: Finding) -> str:
    heading = f"{finding.title}: {verdict_word(finding)}."
    return f"{heading} {finding.text}\nClick for plots and statistics."


class VerdictLine(QWidget):
    """An icon, the check's name and the verdict in a word."""

    def __init__(self, role: str = "heading") -> None:
        super().__init__()
        self._icon, self._title = IconLabel("not-checked", size=1.1), text_label(role=role)
        self._word = text_label()
        self.setLayout(row(self._icon, self._title, None, self._word))

    def show_title(self, title: str) -> None:
        """Name a check that has no verdict yet."""
        self._icon.show_icon("not-checked")
        self._title.setText(title)
        self._word.clear()

    def show_finding(self, finding: Finding) -> None:
        icon, tone = verdict_icon(finding)
        self._icon.show_icon(icon, tone)
        self._title.setText(finding.title)
        with_role(self._word, tone).setText(verdict_word(finding))


def remedy_button(
    pane: FitPane[Any], finding: Finding, remedy: Remedy, preview: Previewer
) -> QPushButton:
    """Make a button that previews a remedy, or at once applies an answer about the rows."""
    session = pane.session
    tip = f"{remedy.label}: see the fit before and after, then apply it or not."
    act: Act = partial(preview, finding, remedy)
    if remedy.declares:
        tip = f"{remedy.label}. The check is then made in earnest; no estimate changes."
        act = partial(session.set_spec, f"“{remedy.label}”", remedy.spec)
    made = button(remedy.label, tip, lambda: pane.stale or act())
    columns = remedy.spec.columns + (() if session.spec is None else session.spec.columns)
    measure, room = pane.fontMetrics().horizontalAdvance, pane.width() - _AROUND_LABEL

    def lines(text: str) -> list[str]:
        """Keep a text on one line if it fits, and otherwise break it as evenly as may be."""
        breaks = ([text[:at], text[at + 1 :]] for at, letter in enumerate(text) if letter == " ")
        ways = [[text]] if measure(text) <= room else [[text], *breaks]
        return min(ways, key=lambda way: max(map(measure, way)))

    text = remedy_text(remedy.label, columns, lambda text: max(map(measure, lines(text))) <= room)
    made.setText("\n".join(map(menu_text, lines(text))))
    return made


def rows_button(pane: FitPane[Any], finding: Finding, then: Callable[[], object]) -> QPushButton:
    def select() -> None:
        if not pane.stale:
            pane.session.select(finding.rows)
            then()

    text = "Show the rows" if len(finding.rows) > 1 else "Show the row"
    return button(text, "Select them in every plot and in the data. Nothing is removed.", select)
