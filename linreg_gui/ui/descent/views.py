"""The linked views of a descent, all at one position in the run."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Qt, Signal, Slot
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QSplitter, QWidget

from linreg_gui.arrays import Floats
from linreg_gui.present.descent import update
from linreg_gui.present.descent.curves import CostCurve, CostScale, Traces, points_in_view
from linreg_gui.present.descent.data_view import DataView, Excerpt
from linreg_gui.present.descent.lesson import Lesson
from linreg_gui.present.format import number
from linreg_gui.solvers.descent.cost import MAX_AXES_WIDTH
from linreg_gui.ui.descent.map_panel import MapPanel, show_with_edge_marks
from linreg_gui.ui.descent.transport import Transport
from linreg_gui.ui.descent.update_panel import UpdatePanel
from linreg_gui.ui.plots.view import PlotView
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.arranging import Wrapping
from linreg_gui.ui.widgets.basic import Choice, column, panel, row, text_label

_NO_MAP = (
    f"The cost map is left out: over {MAX_AXES_WIDTH:,} parameters it is too slow to work out."
)
_KEYS = "Space plays, the arrows step, Home rewinds"
_ROOM_FOR_ALL = (46, 17)  # width and height, in lines of text
_MIN_HEIGHT = 8


class Views(QWidget):
    """`start_from` is given a point on the map, as coefficients in the data's units."""

    read_out = Signal(object)  # a Readout of what is shown

    def __init__(self, session: Session, start_from: Callable[[Floats], object]) -> None:
        super().__init__()
        self.lesson: Lesson | None = None
        self._start_from = start_from
        self._probe: Floats | None = None  # the point that the user is trying
        self._followed: object = None  # the point that the data view shows
        self._two_views = self._presenting = False
        self.map_panel, self.step = MapPanel(session), UpdatePanel(session)
        self.map, self.transport = self.map_panel.plot, Transport()
        self.data, self.cost, self.traces = (PlotView(session, captioned=False) for _ in range(3))
        self._plots = self.map, self.data, self.cost, self.traces
        self._others = self.data, self.cost, self.step, self.traces, self.map_panel.about
        self._views = self._make_splitters()
        self._no_map = text_label(_NO_MAP, "small", wrap=True)
        tip = "The cost curve's scale. “Over best” takes away the best attainable cost first."
        self._scale = Choice("Cost scale", tip, self._rebuild)
        self._scale.offer([(scale.value, scale) for scale in CostScale], CostScale.LINEAR)
        tip = "There is room for one view beside the map"
        self._beside = Choice("Beside the map", tip, self._arrange)
        names = "Data", "Cost", "Update", "Parameters", "Map's axes"
        self._beside.offer(zip(names, self._others, strict=True), self.data)
        for box in self._scale, self._beside:
            box.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        bar = Wrapping((self.transport, 1), (panel(row(None, self._scale, self._beside)), 0))
        layout = column(self._views, self._no_map, bar, spacing=4)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self._connect()

    def show_lesson(self, lesson: Lesson, excerpt: Excerpt) -> None:
        self.lesson, self._excerpt, self._data = lesson, excerpt, DataView(lesson, excerpt)
        self._no_map.setVisible(lesson.surface.min_eigenvalue is None)
        count = len(lesson.timeline)  # the end of a run that diverged is far out of every view
        last = (count if lesson.racing else points_in_view(lesson.tracks[0])) - 1
        self.transport.stand(0 if self.map_panel.hide_optimum.isChecked() else last, count)
        self._arrange()
        self._rebuild()

    def set_presenting(self, presenting: bool) -> None:
        self._presenting = presenting
        self.map_panel.set_presenting(presenting)
        self.transport.set_presenting(presenting)
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _connect(self) -> None:
        for box in self.findChildren(Choice):  # after a click, the keys still steer the playback
            box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for plot in self._plots:  # also while one is enlarged
            plot.canvas.installEventFilter(self.transport)
        self.map_panel.bowl.installEventFilter(self.transport)
        self.transport.moved.connect(self._leave_probe)
        self.map.picked.connect(self._try)
        self.map_panel.changed.connect(self._rebuild)
        self.map_panel.start_wanted.connect(self._start_here)
        self.map_panel.hide_optimum.clicked.connect(self._rewind_to_hide)

    def _make_splitters(self) -> QSplitter:
        across = Qt.Orientation.Horizontal
        self._top = _split(across, self.data, self.cost, 61)
        self._bottom = _split(across, self.step, self.traces, 61)
        self._right = _split(Qt.Orientation.Vertical, self._top, self._bottom, 50)
        whole = _split(across, self.map_panel, self._right, 36)
        whole.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        return whole

    def _arrange(self, *_: object) -> None:
        """Show two views in place of five while presenting, or where the room is short."""
        line = self.fontMetrics().height()
        cramped = self.width() < _ROOM_FOR_ALL[0] * line or self.height() < _ROOM_FOR_ALL[1] * line
        two_views = cramped or self._presenting
        shown = {self._beside.value} if two_views else {*self._others}
        if not two_views and self.lesson is not None and update.has_shares(self.lesson):
            shown.remove(self.traces)  # the rows' shares take their place
        self._views.setMinimumHeight(_MIN_HEIGHT * line)
        self._beside.setVisible(two_views)
        for part in self._others:
            part.setVisible(part in shown)
        for splitter in self._top, self._bottom, self._right:
            parts = (splitter.widget(0), splitter.widget(1))
            splitter.setVisible(not all(part is None or part.isHidden() for part in parts))
        self._scale.setVisible(self.cost in shown)
        self.map_panel.set_sideways(shown == {self.map_panel.about})
        if two_views != self._two_views:
            self._two_views = two_views
            self._views.setSizes([4700, 5300] if two_views else [3600, 6400])

    def _rebuild(self, *_: object) -> None:
        if (lesson := self.lesson) is None:
            return
        if (standardised := self.map_panel.standardised.isChecked()) != lesson.standardised:
            self.lesson = lesson = replace(lesson, standardised=standardised)
        self.map_panel.show_lesson(lesson)
        self._cost = CostCurve(lesson, self._scale.value)
        self._traces = Traces(lesson, self.map_panel.pair)
        self._followed = None
        self._leave_probe()

    @Slot(bool)
    def _rewind_to_hide(self, hiding: bool) -> None:
        if hiding:
            self.transport.rewind()

    @Slot()
    def _leave_probe(self) -> None:
        self._probe = None
        self._draw()

    @Slot(float, float)
    def _try(self, x: float, y: float) -> None:
        if (surface := self.map_panel.surface) is not None:
            self.transport.pause()
            self._probe = surface.theta_at(x, y, self.transport.position)
            self._draw()

    @Slot()
    def _start_here(self) -> None:
        if self.lesson is not None and self._probe is not None:
            self._start_from(self.lesson.surface.scaling.to_original(self._probe))

    def _draw(self) -> None:
        if (lesson := self.lesson) is None:
            return
        position, probe, surface = self.transport.position, self._probe, self.map_panel.surface
        point = lesson.point(position)
        cost = point.cost if probe is None or surface is None else surface.cost(probe)
        hidden = self.map_panel.hide_optimum.isChecked() and not lesson.is_optimal(cost)
        show_with_edge_marks(self.cost, self._cost.at(position, hidden))
        self.traces.show_figure(self._traces.at(position, hidden), keep_view=True)
        self.map_panel.show_step(position, probe, hidden)
        if probe is None:
            step = update.update_at(lesson, self._excerpt, position, hidden)
            status = update.position_text(lesson, position)
        else:
            step = update.update_for_probe(lesson, self._excerpt, probe, cost, hidden)
            status = f"J = {number(cost)} there"
        self.step.show_update(step)
        self.transport.status.setText(status)
        for plot in self._plots:
            plot.show_status(f"{status} · {_KEYS}")
        followed = point if probe is None else probe
        if followed is not self._followed:  # in a race, often only the others have moved
            self._followed = followed
            self.data.show_figure(self._data.at(position, probe), keep_view=True)
            theta, number_of_step = (point.theta, point.step) if probe is None else (probe, None)
            self.read_out.emit(update.readout(lesson, self._excerpt, theta, cost, number_of_step))


def _split(orientation: Qt.Orientation, first: QWidget, second: QWidget, percent: int) -> QSplitter:
    """Put two views either side of a divider, which the user can drag."""
    splitter = QSplitter(orientation, handleWidth=1)
    splitter.addWidget(first)
    splitter.addWidget(second)
    splitter.setSizes([100 * percent, 100 * (100 - percent)])
    return splitter
