"""A heat map of how the columns of numbers go together."""

from collections.abc import Callable, Hashable
from functools import partial

from PySide6.QtCore import Slot

from linreg_gui.present.data.correlations import HeatMap, heat_map
from linreg_gui.project.project import Project
from linreg_gui.ui.panes import ProjectPane
from linreg_gui.ui.plots.view import PlotView
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import column, row
from linreg_gui.ui.widgets.controls import ElidedLabel


class CorrelationsPage(ProjectPane[HeatMap]):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Correlating")
        self._plot, self._pair = PlotView(session, picking=True), ElidedLabel()
        self._map: HeatMap | None = None
        self._plot.picked.connect(self._pick)
        self.body.setLayout(column(self._plot, row(self._pair, margins=(10, 0, 10, 6)), spacing=0))
        self.setLayout(self.content)

    def inputs(self, project: Project) -> Hashable:
        return project.rows_key, project.spec and project.spec.formula

    def job(self, project: Project) -> Callable[[], HeatMap]:
        return partial(heat_map, project)

    def present(self, result: HeatMap) -> None:
        self._map = result
        self._pair.setText("")
        self._plot.show_figure(result.figure)

    @Slot(float, float)
    def _pick(self, x: float, y: float) -> None:
        if self._map is not None:
            self._pair.setText(self._map.pair_at(x, y))
