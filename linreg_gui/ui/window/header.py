"""Above the tabs, in two lines of fixed height: the equation, then the figures and notices."""

import re
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from linreg_gui.present.estimators.table import remarks
from linreg_gui.present.fit.equation import Extent, equation
from linreg_gui.present.format import clipped
from linreg_gui.present.notices import model_notices
from linreg_gui.present.standard_errors import errors_used
from linreg_gui.present.summary import Headline, Readout, cost_headline, headlines, short_name
from linreg_gui.progress import Cancelled
from linreg_gui.stats.estimators.descent.estimate import Diverged
from linreg_gui.stats.estimators.table import ESTIMATORS
from linreg_gui.stats.result import Fit
from linreg_gui.ui.panes import NO_RESPONSE, FitPane, ways_out
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import (
    column,
    described,
    panel,
    row,
    selectable,
    show_or_hide,
    text_label,
    tip_text,
)
from linreg_gui.ui.widgets.controls import Offer
from linreg_gui.ui.widgets.notice_line import NoticeLine
from linreg_gui.words import counted

_GAP, _INNER_GAP, _MARGIN = 16, 5, 16  # pixels
_MAX_FIGURES = 9
_MAX_LETTERS = 400
_SHARE_BESIDE_NOTICES = 0.55


class _Summary(NamedTuple):
    equations: list[str]  # the whole equation, and the formula for where that does not fit
    tip: str
    headlines: list[Headline]
    notices: list[str]
    calm: bool  # the notices only tell how an ordinary fit was reached


class _Figures(QWidget):
    """A line of named values. Short of room, the minor ones go, and then the last."""

    def __init__(self) -> None:
        super().__init__()
        self._tiles = [(text_label(role="muted"), text_label()) for _ in range(_MAX_FIGURES)]
        self._frames = [panel(row(*tile, spacing=_INNER_GAP)) for tile in self._tiles]
        self.setLayout(row(*self._frames, spacing=_GAP))
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Preferred)

    def show_lines(self, lines: list[Headline], room: float) -> None:
        width = self.fontMetrics().horizontalAdvance
        texts = [(line.name, line.value.partition(", or ")[0]) for line in lines]
        order = sorted(range(len(lines)), key=lambda at: lines[at].minor)
        ends = accumulate(sum(map(width, texts[at])) + _INNER_GAP + _GAP + 2 for at in order)
        shown = {at for at, end in zip(order, ends, strict=True) if end <= room + _GAP}
        for at, (frame, tile) in enumerate(zip(self._frames, self._tiles, strict=True)):
            frame.setVisible(at in shown)
            if at in shown:
                frame.setToolTip(tip_text(lines[at].meaning))
                for label, text in zip(tile, texts[at], strict=True):
                    show_or_hide(label, text)
        self.setVisible(bool(shown))


class Header(FitPane[_Summary]):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Summarising")
        self._equations, self._lines = [""], list[Headline]()
        self._teaching = self._beside_descent = False
        self._readout: Readout | None = None
        self.equation = selectable(described(text_label(role="large"), "Equation"))
        self.equation.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._figures, self._notices = _Figures(), NoticeLine()
        self._aside = panel(row(self._notices))
        self._second_line = panel(row(self._figures, self._aside, None, spacing=_GAP))
        parts = (self.equation, self._second_line, self._notices.details)
        self.body.setLayout(column(*parts, spacing=2, margins=(_MARGIN, 10, _MARGIN, 2)))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.show_body()

    def stand_over(self, teaching: bool, descent: bool) -> None:
        """Suit the tab in view. Those that teach have the cost; Descent tells of its own run."""
        if (teaching, descent) != (self._teaching, self._beside_descent):
            self._teaching, self._beside_descent = teaching, descent
            self.refresh()

    def show_readout(self, readout: Readout | None) -> None:
        """Show a lesson's own equation and figures, or with None the model's again."""
        if readout != self._readout:
            self._readout = readout
            self._fill()

    def job(self, fit: Fit) -> Callable[[], _Summary]:
        estimator = ESTIMATORS[fit.spec.method]
        said = remarks(fit) if self._beside_descent and estimator.descends else []
        has_cost = self._teaching or estimator.descends

        def work() -> _Summary:
            whole = equation(fit.model, Extent.of_rows(fit.problem))
            equations = [whole.line, clipped(fit.spec.formula.text, _MAX_LETTERS)]
            notices = [notice for notice in model_notices(fit) if notice not in said]
            calm = fit.model.covariance is not None and set(notices) <= set(remarks(fit))
            lines = headlines(fit)
            if has_cost:
                lines.insert(1, cost_headline(fit))
            errors = "" if fit.model.covariance is None else f" {errors_used(fit)}."
            weighted = "" if fit.problem.precisions is None else ", weighted"
            method = short_name(fit.spec.method) + weighted
            lines.append(Headline(method, "", f"{estimator.name}{weighted}.{errors}"))
            return _Summary(equations, whole.text, lines, notices, calm)

        return work

    def present(self, result: _Summary) -> None:
        self._equations, self._lines = result.equations, result.headlines
        self.equation.setToolTip(tip_text(result.tip))
        self._notices.say(result.notices, "note" if result.calm else "caution")
        if not result.notices and (formula := self.session.formula) and not formula.predictors:
            self._notices.say(["So far this is just the mean. Tick the predictors on the left."])
        self._fill()

    def explain_absence(self) -> None:
        failure, project = self.session.failure, self.session.project
        if failure is None and project is not None:
            rows, columns = len(project.dataset), len(project.dataset.columns)
            self.say(f"{project.source.name}: {counted(rows, 'row')}, {counted(columns, 'column')}")
            self._notices.say([NO_RESPONSE])
        elif isinstance(failure, Cancelled):
            self.say("No fit")
            self._notices.say(
                ["The fit was cancelled."], offers=[("Fit again", self.session.refit)]
            )
        elif isinstance(failure, Diverged) and self._beside_descent:
            self.say("No fit: the descent diverged")
        elif failure is not None:
            self.say("No fit")
            self._notices.say([str(failure)], "failure", ways_out(self.session))

    def say(self, text: str, offers: Sequence[Offer] = (), failed: bool = False) -> None:
        """Show a message in the equation's place, so that the header keeps its height."""
        self.show_body()
        self._equations, self._lines = [clipped(text, _MAX_LETTERS)], []
        self.equation.setToolTip(tip_text(text))
        self._notices.say([])
        self._fill()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fill()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FontChange:  # its labels have theirs a little later
            QTimer.singleShot(0, self, self._fill)
        return super().event(event)

    def _fill(self) -> None:
        """Show the first equation that fits whole, or else the start of the last."""
        metrics, room = self.equation.fontMetrics(), self.width() - 2 * _MARGIN
        equations, lines = self._equations, self._lines
        if self._readout is not None:
            equations, lines = [self._readout.equation], self._readout.headlines
        self._aside.setVisible(self._readout is None or self._beside_descent)
        short = (text for text in equations if len(text) <= _MAX_LETTERS)
        whole = next((text for text in short if metrics.horizontalAdvance(text) <= room), None)
        cut = metrics.elidedText(equations[-1], Qt.TextElideMode.ElideRight, room)
        if terms := re.match(".* [+−] ", cut[:-2]):  # so that it ends after a whole term
            cut = f"{terms.group()}…"
        self.equation.setText(whole or cut)
        self.equation.setFixedHeight(metrics.height() + 2)
        self._second_line.setFixedHeight(self.fontMetrics().height() + 8)
        share = _SHARE_BESIDE_NOTICES if self._notices.isVisibleTo(self) else 1
        self._figures.show_lines(lines, room * share)
