"""Above the tabs: the equation, the headline figures, and what must be said of the fit."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from linreg_gui.present.estimators.table import remarks
from linreg_gui.present.fit.equation import Extent, equation
from linreg_gui.present.format import DASH, clipped
from linreg_gui.present.notices import model_notices
from linreg_gui.present.summary import Headline, headlines
from linreg_gui.progress import Cancelled
from linreg_gui.stats.estimators.descent.estimate import Diverged
from linreg_gui.stats.estimators.table import ESTIMATORS
from linreg_gui.stats.problem import Unfittable
from linreg_gui.stats.result import Fit
from linreg_gui.ui.panes import NO_RESPONSE, FitPane
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import column, described, row, text_label, tip_text
from linreg_gui.ui.widgets.controls import Banner, Offer
from linreg_gui.words import counted

_MAX_NOTICES = 2
_GAP = 20


class _Summary(NamedTuple):
    equations: list[str]  # the whole equation, and the formula for where that does not fit
    tip: str
    headlines: list[Headline]
    notices: list[str]
    calm: bool  # the notices only tell how an ordinary fit was reached


class _Figures(QWidget):
    """Each value over its name. Short of room, the glosses go, and then the last figures."""

    def __init__(self) -> None:
        super().__init__()
        self._lines: list[Headline] = []
        self._tiles = [(text_label(role="heading"), text_label(role="small")) for _ in range(6)]
        self.setLayout(row(*(column(*tile, spacing=0) for tile in self._tiles), None, spacing=_GAP))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_lines(self, lines: list[Headline]) -> None:
        self._lines = lines
        self._fill()
        self.show()

    def show_blanks(self) -> None:
        self.show_lines([line._replace(value=DASH, gloss="") for line in self._lines])

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fill()

    def _fill(self) -> None:
        large, small = (label.fontMetrics() for label in self._tiles[0])

        def ends(names: list[str]) -> list[int]:
            pairs = zip(self._lines, names, strict=True)
            sizes = (
                max(large.horizontalAdvance(a.value), small.horizontalAdvance(b)) for a, b in pairs
            )
            return list(accumulate(size + _GAP for size in sizes))

        names = [": ".join(filter(None, (line.name, line.gloss))) for line in self._lines]
        if max(ends(names), default=0) > self.width() + _GAP:
            names = [line.name for line in self._lines]
        shown = sum(end <= self.width() + _GAP for end in ends(names))
        for index, (value, name) in enumerate(self._tiles):
            if index < shown:
                value.setText(self._lines[index].value)
                name.setText(names[index])
            for label in (value, name):
                label.setVisible(index < shown)
                label.setToolTip(tip_text(self._lines[index].meaning) if index < shown else "")


class Header(FitPane[_Summary]):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Summarising")
        self._equations = [""]
        self._beside_descent = False
        self.equation = described(text_label(role="large", wrap=True), "Equation")
        self.equation.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._figures = _Figures()
        self._notices = Banner()
        content = column(self.equation, self._figures, self._notices, margins=(14, 10, 14, 6))
        self.body.setLayout(content)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.show_body()

    def stand_beside_descent(self, beside: bool) -> None:
        """Leave out how a descent ended while the Descent tab, which tells that, is in view."""
        changed, self._beside_descent = beside != self._beside_descent, beside
        if changed:
            self.body.setMinimumHeight(0)
        if (
            changed
            and self.session.spec is not None
            and ESTIMATORS[self.session.spec.method].descends
        ):
            self.refresh()

    def job(self, fit: Fit) -> Callable[[], _Summary]:
        said = remarks(fit) if self._beside_descent and ESTIMATORS[fit.spec.method].descends else []

        def work() -> _Summary:
            whole = equation(fit.model, Extent.of_rows(fit.problem), space="\N{NO-BREAK SPACE}")
            equations = [whole.line, clipped(fit.spec.formula.text, 400)]
            notices = [notice for notice in model_notices(fit) if notice not in said]
            calm = fit.model.covariance is not None and set(notices) <= set(remarks(fit))
            return _Summary(equations, whole.text, headlines(fit), notices, calm)

        return work

    def present(self, result: _Summary) -> None:
        self.body.setMinimumHeight(0)
        self._show_equation(result.equations)
        self.equation.setToolTip(tip_text(result.tip))
        self._figures.show_lines(result.headlines)
        notices = result.notices
        more = len(notices) - _MAX_NOTICES
        rest = [f"({more:,} more: point here to read them.)"] if more > 0 else []
        self._notices.say(
            " ".join(notices[:_MAX_NOTICES] + rest), "note" if result.calm else "caution"
        )
        self._notices.setToolTip(tip_text("\n".join(notices)))
        if not notices and self.session.formula is not None and not self.session.formula.terms:
            self._notices.say("So far this is just the mean. Tick the predictors on the left.")

    def explain_absence(self) -> None:
        failure, project = self.session.failure, self.session.project
        if failure is None and project is not None:
            rows, columns = len(project.dataset), len(project.dataset.columns)
            self.say(f"{project.source.name}: {counted(rows, 'row')}, {counted(columns, 'column')}")
            self._notices.say(NO_RESPONSE)
        elif isinstance(failure, Cancelled):
            self.say("No fit")
            self._notices.say("The fit was cancelled.", offers=[("Fit again", self.session.refit)])
        elif isinstance(failure, Diverged) and self._beside_descent:
            # The rate slider is under the pointer, so nothing may move.
            if not self._figures.isHidden():
                self.body.setMinimumHeight(self.body.height())
            self.say("No fit: the descent diverged")
            self._figures.show_blanks()
        elif failure is not None:
            self.say("No fit")
            ways = failure.ways_out if isinstance(failure, Unfittable) else ()
            change = self.session.set_spec
            offers = [(clipped(text), partial(change, f"“{text}”", spec)) for text, spec in ways]
            self._notices.say(str(failure), "failure", offers)

    def say(self, text: str, offers: Sequence[Offer] = (), failed: bool = False) -> None:
        """Show a message in the equation's place, so that the header stays low."""
        self.show_body()
        self._show_equation([text])
        self.equation.setToolTip(tip_text(text))
        self._figures.hide()
        self._notices.say("")
        self._notices.setToolTip("")

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._show_equation(self._equations)

    def _show_equation(self, equations: list[str]) -> None:
        """Show the first that fits in two lines, or else the start of the last."""
        self._equations, metrics = equations, self.equation.fontMetrics()
        room = QRect(0, 0, self.width() - 32, 0)

        def fits(text: str) -> bool:
            needed = metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, text)
            return needed.height() < 2.5 * metrics.lineSpacing()

        starts = (clipped(equations[-1], length) for length in range(200, 20, -20))
        self.equation.setText(next(filter(fits, [*equations, *starts]), clipped(equations[-1], 20)))
