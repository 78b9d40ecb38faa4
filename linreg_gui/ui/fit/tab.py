"""The Fit tab: a plot of the fit over its tables. Each has its own worker, so neither waits."""

from collections.abc import Callable
from functools import partial
from operator import itemgetter
from typing import Any

from PySide6.QtCore import Qt, Signal, Slot
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter

from linreg_gui.data.dataset import Kind
from linreg_gui.present.effects.choices import COEFFICIENTS, MAX_CHOICES, FigureChoice
from linreg_gui.present.figure import Figure
from linreg_gui.present.fit.views import FIGURE_GROUPS, TABLE_VIEWS, figure_choices
from linreg_gui.present.table import Table
from linreg_gui.stats.result import Fit
from linreg_gui.ui.panes import FitPane
from linreg_gui.ui.plots.view import PlotView
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import Choice, button, column, row, text_label, with_role
from linreg_gui.ui.widgets.controls import ElidedLabel
from linreg_gui.ui.widgets.segments import Segments
from linreg_gui.ui.widgets.tables import TableView, copy_button

_Drawn = tuple[list[FigureChoice], FigureChoice, Figure]
_TABLE_SHARE, _SHARE_UNDER_CHOSEN_PLOT = 0.66, 0.36  # of the height, at the most
_MIN_PLOT_LINES = 9
# A project of format 1 names its plot by its place here.
_FORMER_GROUPS = ("Overview", "Effect", "Interaction", "Added variable", "Coefficients", "Method")


class _FigurePane(FitPane[_Drawn]):
    filled = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Drawing")
        self.wanted = "", ""  # the group and the title of the plot last chosen
        self.group = ""  # of the plot in view
        self.which = with_role(Choice("Which plot", "Choose another plot", self._choose), "link")
        self.which.brief = itemgetter(1)
        self.plot = PlotView(session)
        self.plot.pin(self.which)
        self.plot.canvas.box.sigResized.connect(self._refit_dots)
        self._dots = 0  # in the coefficient plot
        self.body.setLayout(column(self.plot, margins=(6, 6, 4, 0)))

    def job(self, fit: Fit) -> Callable[[], _Drawn]:
        self._dots = dots = self._room_for_dots()
        group, title = self.wanted

        def work() -> _Drawn:
            choices = figure_choices(fit, dots)
            alike = [choice for choice in choices if choice.group == group] or choices
            chosen = next((choice for choice in alike if choice.title == title), alike[0])
            return choices, chosen, chosen.build()

        return work

    def present(self, result: _Drawn) -> None:
        choices, chosen, figure = result
        groups = list(FIGURE_GROUPS)
        keys = sorted(((c.group, c.title) for c in choices), key=lambda key: groups.index(key[0]))
        texts = (title if group == groups[0] else f"{group}: {title}" for group, title in keys)
        self.group = chosen.group
        self.which.offer(zip(texts, keys, strict=True), (chosen.group, chosen.title))
        self._size_chooser()
        self.plot.show_figure(figure)
        self.filled.emit()
        self._refit_dots()
        if chosen.cut:
            self.session.tell(chosen.cut)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._size_chooser()

    def _size_chooser(self) -> None:
        metrics = self.which.fontMetrics()
        needed = metrics.horizontalAdvance(self.which.currentText()) + metrics.height() * 5 // 2
        self.which.setFixedWidth(min(needed, self.width() // 3))

    def _choose(self, key: tuple[str, str]) -> None:
        self.wanted = key
        self.refresh()

    def _room_for_dots(self) -> int:
        most = min(self.session.fit.model.design.width if self.session.fit else 0, MAX_CHOICES)
        return max(min(self.plot.canvas.names_down, most), 3)

    def _refit_dots(self, *_: object) -> None:
        if self.group == COEFFICIENTS and self._dots != self._room_for_dots():
            self.refresh()


class _TablePane(FitPane[list[Table]]):
    filled = Signal()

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
        tip = "Go from a measured response back to the predictor, in the Predict tab"
        calibrate = partial(session.tab_wanted.emit, "Predict/Calibration")
        self._calibrate = button("Read off unknowns", tip, calibrate, "link")
        self._calibrate.hide()
        top = row(self.views, None, self._calibrate, self._which, copy_button(self.table))
        layout = column(top, self.table, self._none, self._note, spacing=2, margins=(8, 4, 8, 4))
        layout.setStretchFactor(self._none, 1)
        self.body.setLayout(layout)

    def job(self, fit: Fit) -> Callable[[], list[Table]]:
        view, design = TABLE_VIEWS[self.views.index], fit.model.design
        one_number = [*design.kinds.values()] == [Kind.NUMBER] and not design.levels
        self._calibrate.setVisible(one_number and fit.spec.counts is None)
        return lambda: [table for table in view.build(fit) if table is not None]

    def present(self, result: list[Table]) -> None:
        self._tables = result
        titles = [table.title for table in result]
        shown = self._which.currentText() if self._which.count() > 1 else None  # else no choice
        chosen = titles.index(shown) if shown in titles else 0
        self._which.offer(((title, at) for at, title in enumerate(titles)), chosen)
        self._which.setVisible(len(result) > 1)
        self.table.setVisible(bool(result))
        self._none.setVisible(not result)
        self._none.setText(TABLE_VIEWS[self.views.index].absent)
        self._note.setText("")
        if result:
            self._show(chosen)
        self.filled.emit()

    @property
    def needed_height(self) -> int:
        """Find the height at which the whole table is in view."""
        layout = self.body.layout()
        assert layout is not None
        around = layout.minimumSize().height() - self.table.minimumSizeHint().height()
        return around + self.table.whole_height if self._tables else 0

    def explain_absence(self) -> None:
        self.say("The coefficients will be here.")

    def _show(self, at: int) -> None:
        self.table.show_table(self._tables[at])
        self._note.setText(self._tables[at].note)
        self.filled.emit()


class FitTab(QSplitter):
    def __init__(self, session: Session) -> None:
        super().__init__(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=1)
        self.tables = _TablePane(session)  # made first, so that its job starts first
        self.figure = _FigurePane(session)
        self.addWidget(self.figure)
        self.addWidget(self.tables)
        self.setSizes([6400, 3600])
        self._dragged = False
        self.splitterMoved.connect(lambda: setattr(self, "_dragged", True))
        for signal in (self.tables.filled, self.figure.filled):
            signal.connect(self._share)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share()

    @Slot()
    def _share(self) -> None:
        """Give the table the room that its lines need, until the user drags the divider."""
        if self._dragged:
            return
        height, line = self.height(), self.fontMetrics().height()
        is_usual = self.figure.group in ("", next(iter(FIGURE_GROUPS)))
        most = (_TABLE_SHARE if is_usual else _SHARE_UNDER_CHOSEN_PLOT) * height
        most = min(most, height - _MIN_PLOT_LINES * line)
        table = round(min(max(self.tables.needed_height, 7 * line), most))
        self.setSizes([height - table, table])

    def view_state(self) -> dict[str, Any]:
        return {"plot": list(self.figure.wanted), "table": self.tables.views.index}

    def restore_view(self, view: dict[str, Any]) -> None:
        match view.get("plot"):
            case [str(group), str(title)]:
                self.figure.wanted = group, title
            case int(at) if at in range(len(_FORMER_GROUPS)):
                self.figure.wanted = _FORMER_GROUPS[at], ""
            case _:
                self.figure.wanted = "", ""
        table, views = view.get("table"), self.tables.views
        views.show_index(table if type(table) is int and table in range(len(views.buttons)) else 0)
