"""The Checks tab: residual plots at a glance, and a page for each check."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from linreg_gui.advice.finding import Check, Finding
from linreg_gui.advice.review import reviewed
from linreg_gui.model.formula.expression import Expr, label
from linreg_gui.present.checks.pages import (
    Page,
    check_page,
    classical_tests_page,
    overview_page,
    sensitivity_page,
)
from linreg_gui.present.checks.sensitivity import TITLE as MATTER_TITLE
from linreg_gui.present.figure import Figure
from linreg_gui.present.table import Table
from linreg_gui.stats.result import Fit
from linreg_gui.ui.checks.verdict import Previewer, VerdictLine, remedy_button, rows_button
from linreg_gui.ui.panes import FitPane
from linreg_gui.ui.plots.view import PlotView
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import (
    Choice,
    button,
    column,
    panel,
    row,
    scrolling,
    show_or_hide,
    text_label,
)
from linreg_gui.ui.widgets.flow import Flow
from linreg_gui.ui.widgets.segments import Segments
from linreg_gui.ui.widgets.tables import TableCard

OVERVIEW, TESTS, MATTER = "overview", "tests", "matter"
MATTER_TIP = "Compare the estimates under classical errors, robust errors and without flagged rows"
_PAGES = {
    OVERVIEW: ("Overview", "The four classic residual plots"),
    Check.LINEARITY: ("Linearity", "Residuals against the fitted values and each predictor"),
    Check.INDEPENDENCE: ("Independence", "Residuals in order, and their autocorrelation"),
    Check.NORMALITY: ("Normality", "The Q-Q plot and the histogram of the residuals"),
    Check.EQUAL_VARIANCE: ("Variance", "The spread of the residuals"),
    Check.INFLUENCE: ("Influence", "Leverage, Cook's distance and the most influential rows"),
    Check.COLLINEARITY: ("Collinearity", "How much the predictors overlap"),
    TESTS: ("Tests", "The classical tests on the residuals"),
    MATTER: (MATTER_TITLE, MATTER_TIP),
}
_TABLE_LINES = 12
_MIN_PLOT_WIDTH = 17  # in heights of a line of text


class ChecksTab(QWidget):
    preview_wanted = Signal(object, object)  # a finding and one of its remedies

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._keys = list(_PAGES)
        self.pane = _PagePane(session, self.preview_wanted.emit)
        self._segments = Segments(list(_PAGES.values()), lambda k: self.show_check(self._keys[k]))
        page = column(row(self._segments, None, margins=(6, 4, 6, 0)), self.pane)
        page.setStretch(1, 1)
        self.setLayout(page)

    def show_check(self, key: str) -> None:
        self._segments.show_index(self._keys.index(key))
        self.pane.show_page(key)

    def view_state(self) -> dict[str, Any]:
        return {"page": str(self.pane.key)}

    def restore_view(self, state: dict[str, Any]) -> None:
        if state.get("page") in self._keys:
            self.show_check(state["page"])


class _PagePane(FitPane[Page]):
    def __init__(self, session: Session, preview: Previewer) -> None:
        super().__init__(session, "Drawing the checks")
        self.key: str = OVERVIEW
        self._preview = preview
        self._against: Expr | None = None
        self.plots = [PlotView(session) for _ in range(4)]
        self.tables: list[TableCard] = []
        self._line, self._text, self._buttons = VerdictLine(), text_label(wrap=True), Flow()
        parts = (row(self._line, None), self._text, self._buttons)
        self._verdict = panel(column(*parts, spacing=3, margins=(10, 6, 10, 6)), "card")
        self._note = text_label(role="small", wrap=True)
        self._choice = Choice("Predictor", "The predictor for the second plot", self._draw_against)
        self._choice.setMinimumContentsLength(16)
        self._chooser = panel(row(None, text_label("Plot against", "muted"), self._choice))
        self._grid, self._table_box = QGridLayout(), column(spacing=10)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._plot_box, self._plot_count, self._across = panel(self._grid), 0, 0
        self._arrange_plots()
        content = column(
            self._verdict, self._note, self._chooser, self._plot_box, self._table_box, None,
            margins=(10, 0, 10, 6),
        )  # fmt: skip
        content.setStretch(3, 1000)
        self._area = scrolling(panel(content))
        self.body.setLayout(column(self._area))

    def show_page(self, key: str) -> None:
        if key != self.key:
            self.key, self._against = key, None
            self._area.verticalScrollBar().setValue(0)
            self.refresh()

    def job(self, fit: Fit) -> Callable[[], Page]:
        key, against = self.key, self._against
        if key == OVERVIEW:
            return partial(overview_page, fit)
        if key == TESTS:
            return partial(classical_tests_page, fit)
        if key == MATTER:
            return lambda: sensitivity_page(fit, reviewed(fit))
        return lambda: check_page(fit, reviewed(fit)[list(Check).index(Check(key))], against)

    def present(self, result: Page) -> None:
        if result.finding is None and not result.figures and not result.tables:
            self.say(result.note)
            return
        self._verdict.setVisible(result.finding is not None or bool(result.headline))
        self._line.setVisible(result.finding is not None)
        if result.finding is not None:
            self._show_finding(result.finding)
        else:
            self._text.setText(result.headline)
            self._buttons.hold([])
        show_or_hide(self._note, result.note)
        self._chooser.setVisible(len(result.predictors) > 1)
        self._choice.offer(((label(each), each) for each in result.predictors), result.against)
        self._show_figures(list(result.figures))
        said = (replace(t, note="") if t.note == result.headline else t for t in result.tables)
        self._show_tables(list(said))

    def _draw_against(self, predictor: Expr) -> None:
        self._against = predictor
        self.refresh()

    def _show_finding(self, finding: Finding) -> None:
        self._line.show_finding(finding)
        self._text.setText(finding.text)
        buttons = [remedy_button(self, finding, each, self._preview) for each in finding.remedies]
        if len(finding.rows):
            tip = "Fit without them. They stay in the table, and Undo brings them back."
            text = "Exclude " + ("them" if len(finding.rows) > 1 else "it")
            exclude = button(text, tip, partial(self._exclude_rows, finding))
            show = rows_button(self, finding, partial(self.session.tab_wanted.emit, "Data"))
            show.setText(f"{show.text()} in Data")
            buttons = [show, *buttons, exclude]
        self._buttons.hold(buttons)

    def _exclude_rows(self, finding: Finding) -> None:
        if not self.stale:
            self.session.select(finding.rows)
            self.session.exclude_selected()

    def _show_figures(self, figures: list[Figure]) -> None:
        for index, plot in enumerate(self.plots):
            plot.setVisible(index < len(figures))
            if index < len(figures):
                plot.show_figure(figures[index])
        self._plot_count = len(figures)
        self._plot_box.setVisible(bool(figures))
        self._arrange_plots()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange_plots()

    def _arrange_plots(self) -> None:
        """Set the plots two abreast, or one under another where their text would not fit."""
        line = self.fontMetrics().height()
        across = 2 if self.width() >= 2 * _MIN_PLOT_WIDTH * line else 1
        if across != self._across:
            self._across = across
            for index, plot in enumerate(self.plots):
                self._grid.addWidget(plot, *divmod(index, across))
        self._grid.setColumnStretch(0, 1)
        self._grid.setColumnStretch(1, int(min(self._plot_count, across) > 1))
        down = math.ceil(self._plot_count / across)
        self._plot_box.setMinimumHeight(line * max(13 * down, 17))

    def _show_tables(self, tables: list[Table]) -> None:
        while len(self.tables) < len(tables):
            self.tables.append(TableCard(self.session, _TABLE_LINES))
            self._table_box.addWidget(self.tables[-1])
        for index, card in enumerate(self.tables):
            card.setVisible(index < len(tables))
            if index < len(tables):
                card.show_table(tables[index])
