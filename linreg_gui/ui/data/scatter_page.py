"""Scatter plots of the response against each column that might explain it."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QTimer, Slot
from PySide6.QtWidgets import (
    QGridLayout,
    QLineEdit,
    QSizePolicy,
    QWidget,
)

from linreg_gui.errors import LinregError
from linreg_gui.model.formula.expression import Name
from linreg_gui.present.data.scatter import Candidate, candidates, scatter
from linreg_gui.present.data.scope import Scope
from linreg_gui.present.figure import Figure
from linreg_gui.project.project import Project
from linreg_gui.ui.panes import ProjectPane
from linreg_gui.ui.plots.view import PlotView
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import button, column, described, row, text_label, tool_button

_ACROSS, _A_PAGE = 3, 6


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


class ScatterPage(ProjectPane[_Plots]):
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
        self.setLayout(self.content)
        self._grid.setSpacing(2)
        session.opened.connect(self._start_again)

    def inputs(self, project: Project) -> Hashable:
        return project.spec and (_ranked_by(project), self._first, self._search.text())

    def job(self, project: Project) -> Callable[[], _Plots]:
        key = _ranked_by(project)
        known = self._ranking if self._ranking and self._ranking.key == key else None
        start, text = self._first, self._search.text().casefold()

        def work() -> _Plots:
            ranking = known or _rank(project, key)
            listed = [found for found in ranking.candidates if text in found.name.casefold()]
            first = start if start < len(listed) else 0
            page = listed[first : first + _A_PAGE]
            figures = {found.name: scatter(ranking.scope, found) for found in page}
            return _Plots(ranking, first, len(listed), figures)

        return work

    def present(self, result: _Plots) -> None:
        self._ranking, self._first, count = result.ranking, result.first, len(result.figures)
        last = result.first + count
        place = (
            f"{result.first + 1} to {last} of {result.total:,}, by the variance that each explains"
        )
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
        """Draw one plot in each turn of the event loop, since six at once would hold it up."""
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
        self.follow()

    @Slot()
    def _start_again(self) -> None:
        self._ranking, self._first, self._waiting = None, 0, []
        self._search.clear()


def _ranked_by(project: Project) -> Hashable:
    return project.rows_key, project.spec and project.spec.formula.response


def _rank(project: Project, key: Hashable) -> _Ranking:
    scope = Scope.of(project)
    if scope.response is None:
        raise LinregError("The response is a category. Choose a column of numbers on the left.")
    if not (found := candidates(scope)):
        raise LinregError("No other column has numbers, dates or a few levels to plot against.")
    return _Ranking(key, scope, found)
