"""The views for exploring: column summaries, a correlation heat map, and scatter plots."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from PySide6.QtCore import QRectF, Qt, QTimer, Slot
from PySide6.QtGui import QPainter, QShowEvent
from PySide6.QtWidgets import (
    QGridLayout,
    QLineEdit,
    QSizePolicy,
    QStackedLayout,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from linreg_gui.errors import LinregError
from linreg_gui.model.expression import Name
from linreg_gui.present import explore
from linreg_gui.present.explore import Candidate, HeatMap, Overview, Scope
from linreg_gui.present.figure import Figure
from linreg_gui.progress import Cancelled
from linreg_gui.project.project import Project
from linreg_gui.ui.controls import ElidedLabel, Placeholder
from linreg_gui.ui.jobs import Lane
from linreg_gui.ui.panes import NO_RESPONSE, Veil
from linreg_gui.ui.plots.view import PlotView
from linreg_gui.ui.session import Session
from linreg_gui.ui.tables import Index, TableCard
from linreg_gui.ui.theme import colour
from linreg_gui.ui.widgets import button, column, described, row, text_label, tool_button

T = TypeVar("T")
_ACROSS, _A_PAGE = 3, 6


class _Page(QWidget, Generic[T]):
    """Shows something of the table, worked out off the GUI thread and only while it is in view."""

    def __init__(self, session: Session, doing: str) -> None:
        super().__init__()
        self.session, self.body, self._placeholder = session, QWidget(), Placeholder()
        self._doing, self._lane = doing, Lane(session.jobs, self)
        self._wanted: Hashable = None
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self._placeholder)
        self._stack.addWidget(self.body)
        self._veil = Veil(self)
        session.changed.connect(self.refresh)
        session.opened.connect(self._forget)

    def depends_on(self, project: Project) -> Hashable:
        """Whatever the page shows that is not in the rows."""
        return None

    def job(self, project: Project) -> Callable[[], T]:
        raise NotImplementedError

    def present(self, result: T) -> None:
        raise NotImplementedError

    @Slot()
    def refresh(self) -> None:
        if (project := self.session.project) is None or not self.isVisible():
            return
        if (key := (_rows_key(project), self.depends_on(project))) != self._wanted:
            self._wanted = key
            self._placeholder.say(f"{self._doing}…")
            self._veil.dim(self._stack.currentWidget() is self.body)
            self._lane.run(self._doing, self.job(project), self._done, self._failed)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    @Slot()
    def _forget(self) -> None:
        self._lane.cancel()
        self._wanted = None
        self._veil.dim(False)
        self._stack.setCurrentWidget(self._placeholder)

    def _done(self, result: T) -> None:
        self._veil.dim(False)
        self._stack.setCurrentWidget(self.body)
        self.present(result)

    def _failed(self, error: Exception) -> None:
        self._forget()
        if isinstance(error, Cancelled):
            self._placeholder.say("This was cancelled.", [("Try again", self.refresh)])
        else:
            self._placeholder.say(str(error))


def _rows_key(project: Project) -> Hashable:
    return project.dataset, project.filter, project.excluded.tobytes()


class _Histograms(QStyledItemDelegate):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.counts: list[tuple[int, ...]] = []

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        counts, room = self.counts[index.row()], QRectF(option.rect).adjusted(5, 3, -5, -3)
        step, tallest = room.width() / max(len(counts), 4), max(counts, default=0)
        for at, count in enumerate(counts):
            height = count and max(room.height() * count / tallest, 1)
            bar = QRectF(room.left() + at * step, room.bottom() - height, step - (step > 4), height)
            painter.fillRect(bar, colour("accent", 0.75))


class _Levels(QStyledItemDelegate):
    """A category has no mean or quartiles, so its levels take their place."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.texts: list[str] = []

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if levels := self.texts[index.row()]:
            option.text = "  " + levels
            option.displayAlignment = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class SummaryPage(_Page[Overview]):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Summarising")
        self._card, self._histograms = TableCard(session), _Histograms(self)
        self._levels = _Levels(self)
        self.body.setLayout(column(self._card, margins=(10, 0, 8, 6)))

    def job(self, project: Project) -> Callable[[], Overview]:
        return partial(explore.overview, project)

    def present(self, result: Overview) -> None:
        self._histograms.counts, self._levels.texts = result.histograms, result.levels
        view, headings = self._card.view, [field.heading for field in result.table.fields]
        first = headings.index(explore.FIRST_STATISTIC)
        view.setItemDelegateForColumn(headings.index(explore.SHAPE), self._histograms)
        view.setItemDelegateForColumn(first, self._levels)
        view.clearSpans()
        self._card.show_table(result.table)
        for line, levels in enumerate(result.levels):
            if levels:
                view.setSpan(line, first, 1, len(headings) - first)


class CorrelationsPage(_Page[HeatMap]):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Correlating")
        self._plot, self._pair = PlotView(session, picking=True), ElidedLabel()
        self._map: HeatMap | None = None
        self._plot.picked.connect(self._pick)
        self.body.setLayout(column(self._plot, row(self._pair, margins=(10, 0, 10, 6)), spacing=0))

    def depends_on(self, project: Project) -> Hashable:
        return project.spec and project.spec.formula

    def job(self, project: Project) -> Callable[[], HeatMap]:
        return partial(explore.heat_map, project)

    def present(self, result: HeatMap) -> None:
        self._map = result
        self._pair.setText("")
        self._plot.show_figure(result.figure)

    @Slot(float, float)
    def _pick(self, x: float, y: float) -> None:
        if self._map is not None:
            self._pair.setText(self._map.pair_at(x, y))


class _Ranking(NamedTuple):
    key: Hashable
    scope: Scope
    candidates: list[Candidate]


class _Plots(NamedTuple):
    ranking: _Ranking
    first: int
    total: int
    figures: dict[str, Figure]


class _Tile(QWidget):
    """One scatter plot, over a button that puts its column into the model or takes it out."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._name = session, ""
        self._plot = PlotView(session, captioned=False)
        self._toggle = button(
            "Add to model", "Put this column in, or take it out", self._use, "link"
        )
        self.setLayout(column(self._plot, row(None, self._toggle, None), spacing=0))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        session.changed.connect(self._follow)

    def show_plot(self, name: str, figure: Figure) -> None:
        self._name = name
        self._plot.show_figure(figure)
        self._follow()

    @Slot()
    def _follow(self) -> None:
        spec = self._session.spec
        used = spec is not None and self._name in spec.formula.predictors
        self._toggle.setText("In the model: remove" if used else "Add to model")
        self._toggle.setAccessibleName(f"{'Remove' if used else 'Add'} {self._name}")

    def _use(self) -> None:
        if (spec := self._session.spec) is None:
            return
        formula, name = spec.formula, self._name
        used = name in formula.predictors
        formula = formula.without_columns([name]) if used else formula.adding((Name(name),))
        self._session.set_spec(f"{'remove' if used else 'add'} {name}", spec.with_formula(formula))


class ScatterPage(_Page[_Plots]):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Plotting")
        self._first = 0
        self._ranking: _Ranking | None = None
        self._tiles: list[_Tile] = []
        self._waiting: list[tuple[int, tuple[str, Figure]]] = []
        self._across, self._drawing = _ACROSS, QTimer(self, singleShot=True, interval=0)
        self._drawing.timeout.connect(self._draw_next)
        self._grid, self._place = QGridLayout(), text_label(role="muted")
        self._search = described(QLineEdit(placeholderText="Search columns"), "Search columns")
        self._search.setMaximumWidth(self.fontMetrics().height() * 12)
        self._search.textChanged.connect(lambda: self._turn(-self._first))
        self._back = tool_button("left", "Previous plots", act=partial(self._turn, -_A_PAGE))
        self._on = tool_button("right", "Next plots", act=partial(self._turn, _A_PAGE))
        top = row(self._place, None, self._search, self._back, self._on, margins=(6, 0, 0, 0))
        layout = column(top, self._grid, spacing=2, margins=(6, 0, 8, 4))
        layout.setStretch(1, 1)
        self.body.setLayout(layout)
        self._grid.setSpacing(2)
        session.opened.connect(self._start_again)

    def depends_on(self, project: Project) -> Hashable:
        return project.spec and project.spec.formula.response, self._first, self._search.text()

    def job(self, project: Project) -> Callable[[], _Plots]:
        key = _rows_key(project), project.spec and project.spec.formula.response
        known = self._ranking if self._ranking and self._ranking.key == key else None
        start, text = self._first, self._search.text().casefold()

        def work() -> _Plots:
            ranking = known or _rank(project, key)
            listed = [each for each in ranking.candidates if text in each.name.casefold()]
            first = start if start < len(listed) else 0
            page = listed[first : first + _A_PAGE]
            figures = {each.name: explore.scatter(ranking.scope, each) for each in page}
            return _Plots(ranking, first, len(listed), figures)

        return work

    def present(self, result: _Plots) -> None:
        self._ranking, self._first, count = result.ranking, result.first, len(result.figures)
        last = result.first + count
        place = f"{result.first + 1} to {last} of {result.total:,}, the most closely related first"
        self._place.setText(place if count else "No column has that in its name.")
        self._back.setEnabled(result.first > 0)
        self._on.setEnabled(last < result.total)
        self._across = 2 if count == 4 else _ACROSS
        self._waiting = list(enumerate(result.figures.items()))
        for tile in self._tiles:
            tile.hide()
        for at in range(_ACROSS):
            self._grid.setColumnStretch(at, at < min(count, self._across))
        for at in range(_A_PAGE // _ACROSS):
            self._grid.setRowStretch(at, at * self._across < count)
        self._draw_next()

    @Slot()
    def _draw_next(self) -> None:
        """One plot to each turn of the event loop: six at once would hold it up."""
        if not self._waiting:
            return
        at, plot = self._waiting.pop(0)
        if at == len(self._tiles):
            self._tiles.append(_Tile(self.session))
        self._grid.addWidget(self._tiles[at], *divmod(at, self._across))
        self._tiles[at].show_plot(*plot)
        self._tiles[at].show()
        self._drawing.start()

    def _turn(self, step: int) -> None:
        self._first = max(self._first + step, 0)
        self.refresh()

    @Slot()
    def _start_again(self) -> None:
        self._ranking, self._first, self._waiting = None, 0, []
        self._search.clear()


def _rank(project: Project, key: Hashable) -> _Ranking:
    scope = Scope.of(project)
    if scope.response is None:
        raise LinregError(NO_RESPONSE)
    if not (candidates := explore.candidates(scope)):
        raise LinregError("No other column has numbers, dates or a few levels to plot against.")
    return _Ranking(key, scope, candidates)
