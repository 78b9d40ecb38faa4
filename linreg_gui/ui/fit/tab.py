"""The Fit tab: a plot of the fit over its tables. Each has its own worker, so neither waits."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Slot
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter

from linreg_gui.data.dataset import Kind
from linreg_gui.present.effects.choices import COEFFICIENTS, MAX_CHOICES
from linreg_gui.present.figure import Figure
from linreg_gui.present.fit.views import FIGURE_GROUPS, TABLE_VIEWS, FigureChoice, figure_choices
from linreg_gui.present.table import Table
from linreg_gui.stats.inference.lines import line_count
from linreg_gui.stats.result import Fit
from linreg_gui.ui.panes import FitPane
from linreg_gui.ui.plots.view import PlotView
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import Choice, button, column, row, text_label
from linreg_gui.ui.widgets.controls import ElidedLabel, Segments
from linreg_gui.ui.widgets.tables import TableView, copy_button

_Drawn = tuple[list[FigureChoice], FigureChoice, Figure]


class _FigurePane(FitPane[_Drawn]):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Drawing")
        self._wanted: dict[str, str] = {}  # the title last chosen in each group
        self.groups = Segments(list(FIGURE_GROUPS.items()), lambda _: self.refresh())
        self._which = Choice("Which plot", "Which plot of this kind to show", self._choose)
        self._which.setMinimumContentsLength(16)
        self.plot = PlotView(session)
        self.plot.canvas.box.sigResized.connect(self._refit_dots)
        self._dots = 0  # in the coefficient plot
        tip = "Go from a measured response back to the predictor, in the Predict tab"
        calibrate = partial(session.tab_wanted.emit, "Predict/Calibration")
        self._calibrate = button("Read off unknowns", tip, calibrate, "link")
        top = row(self.groups, None, self._calibrate, self._which, margins=(8, 6, 10, 0))
        self.body.setLayout(column(top, self.plot, spacing=0))

    @property
    def group(self) -> str:
        return list(FIGURE_GROUPS)[self.groups.index]

    def job(self, fit: Fit) -> Callable[[], _Drawn]:
        group, self._dots = self.group, self._room_for_dots()
        title, dots, design = self._wanted.get(group), self._dots, fit.model.design
        one_number = [*design.kinds.values()] == [Kind.NUMBER] and not design.levels
        self._calibrate.setVisible(one_number and fit.spec.counts is None)

        def work() -> _Drawn:
            choices = figure_choices(fit, dots)
            alike = [choice for choice in choices if choice.group == group] or choices
            chosen = next((choice for choice in alike if choice.title == title), alike[0])
            return choices, chosen, chosen.build()

        return work

    def present(self, result: _Drawn) -> None:
        choices, chosen, figure = result
        for name, segment in zip(FIGURE_GROUPS, self.groups.buttons, strict=True):
            segment.setVisible(any(choice.group == name for choice in choices))
        self.groups.show_index(list(FIGURE_GROUPS).index(chosen.group))
        titles = [choice.title for choice in choices if choice.group == chosen.group]
        self._which.offer(((title, title) for title in titles), chosen.title)
        self._which.setVisible(len(titles) > 1)
        self.plot.show_figure(figure)
        if chosen.cut:
            self.session.tell(chosen.cut)

    def _choose(self, title: str) -> None:
        self._wanted[self.group] = title
        self.refresh()

    def _room_for_dots(self) -> int:
        most = min(self.session.fit.model.design.width if self.session.fit else 0, MAX_CHOICES)
        return max(min(self.plot.canvas.names_down, most), 3)

    def _refit_dots(self, *_: object) -> None:
        if self.group == COEFFICIENTS and self._dots != self._room_for_dots():
            self.refresh()


class _TablePane(FitPane[list[Table]]):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Tabulating")
        self._tables: list[Table] = []
        self.views = Segments(
            [(view.name, view.tip) for view in TABLE_VIEWS], lambda _: self.refresh()
        )
        self._which = Choice("Which table", "Which table of this kind to show", self._show)
        self._which.setMinimumContentsLength(12)
        self.table, self._note = TableView(session), ElidedLabel(role="small")
        self._none = text_label(role="muted", wrap=True)
        self._none.setAlignment(Qt.AlignmentFlag.AlignCenter)
        top = row(self.views, None, self._which, copy_button(self.table))
        layout = column(top, self.table, self._none, self._note, spacing=2, margins=(8, 4, 8, 4))
        layout.setStretchFactor(self._none, 1)
        self.body.setLayout(layout)

    def job(self, fit: Fit) -> Callable[[], list[Table]]:
        view = TABLE_VIEWS[self.views.index]
        return lambda: [table for table in view.build(fit) if table is not None]

    def present(self, result: list[Table]) -> None:
        self._tables = result
        self._which.offer(((table.title, at) for at, table in enumerate(result)), 0)
        self._which.setVisible(len(result) > 1)
        self.table.setVisible(bool(result))
        self._none.setVisible(not result)
        self._none.setText(TABLE_VIEWS[self.views.index].absent)
        self._note.setText("")
        if result:
            self._show(0)

    def explain_absence(self) -> None:
        self.say("The coefficients will be here.")

    def _show(self, at: int) -> None:
        self.table.show_table(self._tables[at])
        self._note.setText(self._tables[at].note)


class FitTab(QSplitter):
    def __init__(self, session: Session) -> None:
        super().__init__(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=1)
        self.tables = _TablePane(session)  # made first, so that its job starts first
        self.figure = _FigurePane(session)
        self.addWidget(self.figure)
        self.addWidget(self.tables)
        self.setSizes([6400, 3600])
        self._session, self._dragged = session, False
        self.splitterMoved.connect(lambda: setattr(self, "_dragged", True))
        for signal in (session.fitted, self.figure.groups.changed):
            signal.connect(self._share)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share()

    @Slot()
    def _share(self) -> None:
        """Give the table room for its estimates, until the user drags the divider."""
        fit, height = self._session.fit, self.height()
        if self._dragged or (fit is None and self._session.spec is not None):
            return
        lines = 0 if fit is None else line_count(fit.model.design)
        needed = (lines + 3.5) * (self.fontMetrics().height() + 7)
        most = {"Overview": 0.55, COEFFICIENTS: 0.3}.get(self.figure.group, 0.42)
        table = round(min(max(needed, 0.36 * height), most * height))
        self.setSizes([height - table, table])

    def view_state(self) -> dict[str, Any]:
        return {"plot": self.figure.groups.index, "table": self.tables.views.index}

    def restore_view(self, view: dict[str, Any]) -> None:
        for key, segments in (("plot", self.figure.groups), ("table", self.tables.views)):
            at = view.get(key)
            segments.show_index(at if type(at) is int and at in range(len(segments.buttons)) else 0)
