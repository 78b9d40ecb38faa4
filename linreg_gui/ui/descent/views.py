"""The linked views of a descent, all at one position in the run."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Slot
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QSplitter, QWidget

from linreg_gui.arrays import Floats
from linreg_gui.present.descent.cost_map import ContourMap, Held, Parabola, telling_pair
from linreg_gui.present.descent.curves import CostCurve, CostScale, Traces, in_sight
from linreg_gui.present.descent.data_view import DataView, Excerpt
from linreg_gui.present.descent.lesson import Lesson
from linreg_gui.present.descent.trails import with_runaways
from linreg_gui.present.descent.words import position_text, update_at, update_for_probe
from linreg_gui.present.figure import Figure
from linreg_gui.present.format import number
from linreg_gui.solvers.descent.cost import MAX_AXES_WIDTH
from linreg_gui.ui.descent.transport import Transport
from linreg_gui.ui.descent.update_panel import UpdatePanel
from linreg_gui.ui.plots.view import PlotView
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.arranging import Wrapping, grouped
from linreg_gui.ui.widgets.basic import Choice, button, column, row, text_label

_NO_MAP = (
    f"The cost map is left out: over {MAX_AXES_WIDTH:,} parameters it is too slow to work out."
)
_KEYS = "Space plays, the arrows step, Home rewinds"
_ROOM_FOR_ALL = (46, 17)  # width and height, in lines of text
_MIN_HEIGHT = 8


class Views(QWidget):
    """`start_from` is given a point on the map, as coefficients in the data's units."""

    def __init__(self, session: Session, start_from: Callable[[Floats], object]) -> None:
        super().__init__()
        self.lesson: Lesson | None = None
        self._start_from = start_from
        self._probe: Floats | None = None  # the point that the user is trying
        self._followed: object = None  # the point that the data view shows
        self._surface: ContourMap | Parabola | None = None
        self._pair_picked = self._few = False
        self.map = PlotView(session, captioned=False, picking=True)
        self.data, self.cost, self.traces = (PlotView(session, captioned=False) for _ in range(3))
        self._plots = self.map, self.data, self.cost, self.traces
        self.step, self.transport = UpdatePanel(session), Transport()
        self._make_map()
        self._views = self._make_splitters()
        self._no_map = text_label(_NO_MAP, "small", wrap=True)
        tip = "The cost curve's scale. “Over best” takes away the best attainable cost first."
        self._scale = Choice("Cost scale", tip, self._rebuild)
        self._scale.offer([(each.value, each) for each in CostScale], CostScale.LINEAR)
        tip = "There is room for one view beside the map"
        self._beside = Choice("Beside the map", tip, self._arrange)
        names = "Data", "Cost", "Update", "Parameters", "Map's axes"
        parts = self.data, self.cost, self.step, self.traces, self._about
        self._beside.offer(zip(names, parts, strict=True), self.data)
        for each in self._scale, self._beside:
            each.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        bar = Wrapping((self.transport, 1), (grouped(row(None, self._scale, self._beside)), 0))
        layout = column(self._views, self._no_map, bar, spacing=4)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        for each in self.findChildren(Choice):  # after a click, the keys still steer the playback
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for plot in self._plots:  # also while one is enlarged
            plot.canvas.installEventFilter(self.transport)
        self.transport.moved.connect(self._leave_probe)
        self.map.picked.connect(self._try)

    def show_lesson(self, lesson: Lesson, excerpt: Excerpt) -> None:
        self.lesson, self._probe, self._data = lesson, None, DataView(lesson, excerpt)
        mapped = lesson.surface.min_eigenvalue is not None
        names = [(lesson.name(k), k) for k in range(lesson.width if mapped else 0)]
        pair = self._across.value, self._up.value
        self._pair_picked = self._pair_picked and self._across.count() == len(names)
        if not self._pair_picked:
            pair = telling_pair(lesson.surface)
        self._across.offer(names, pair[0])
        self._up.offer(names, pair[1])
        self._pickers.setVisible(len(names) > 2)
        self._map_side.setVisible(mapped)
        self._no_map.setVisible(not mapped)
        count = len(lesson.timeline)  # the end of a run that diverged is far out of every view
        self.transport.stand((count if lesson.racing else in_sight(lesson.tracks[0])) - 1, count)
        self._rebuild()

    def _make_splitters(self) -> QSplitter:
        across = Qt.Orientation.Horizontal
        self._top = _split(across, self.data, self.cost, 56)
        self._bottom = _split(across, self.step, self.traces, 56)
        self._right = _split(Qt.Orientation.Vertical, self._top, self._bottom, 50)
        whole = _split(across, self._map_side, self._right, 32)
        whole.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        return whole

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self, *_: object) -> None:
        """With large text or a small window, two views of a usable size take the place of five."""
        line = self.fontMetrics().height()
        few = self.width() < _ROOM_FOR_ALL[0] * line or self.height() < _ROOM_FOR_ALL[1] * line
        self._views.setMinimumHeight(_MIN_HEIGHT * line)
        self._beside.setVisible(few)
        for part in self.data, self.cost, self.step, self.traces, self._about:
            part.setVisible(not few or part is self._beside.value)
        for splitter in self._top, self._bottom, self._right:
            parts = (splitter.widget(0), splitter.widget(1))
            splitter.setVisible(not all(each is None or each.isHidden() for each in parts))
        self._scale.setVisible(not self.cost.isHidden())
        sideways = few and self._beside.value is self._about
        direction = QBoxLayout.Direction
        self._map_layout.setDirection(direction.LeftToRight if sideways else direction.TopToBottom)
        self._map_layout.setStretch(1, sideways)
        if few != self._few:
            self._few = few
            self._views.setSizes([4500, 5500] if few else [3200, 6800])

    def _make_map(self) -> None:
        self._across = Choice(
            "Across the map", "The parameter on the horizontal axis", self._pick_across
        )
        self._up = Choice("Up the map", "The parameter on the vertical axis", self._pick_up)
        self._held = Choice("Other parameters", "How those not on the map are held", self._rebuild)
        self._held.offer([(each.value, each) for each in Held], Held.CURRENT)
        pair = row(self._across, self._up, spacing=4)
        self._pickers = grouped(column(pair, self._held, spacing=4))
        self._caption = text_label(role="small", wrap=True)
        self._about = grouped(
            column(self._caption, self._pickers, None, spacing=4, margins=(8, 0, 8, 2))
        )
        self._map_layout = column(self.map, self._about, spacing=0)
        self._map_layout.setStretch(0, 1)
        self._map_side = grouped(self._map_layout)
        tip = "Descend from the point that you have picked on the map"
        self._here = button("Start here", tip, self._start_here, "primary")
        self._here.setParent(self.map.canvas)

    def _pick_across(self, index: int) -> None:
        self._keep_apart(self._up, index)

    def _pick_up(self, index: int) -> None:
        self._keep_apart(self._across, index)

    def _keep_apart(self, other: Choice, index: int) -> None:
        self._pair_picked = True
        if other.value == index:
            other.show_value(int(index == 0))
        self._rebuild()

    def _rebuild(self, *_: object) -> None:
        if (lesson := self.lesson) is None:
            return
        pair = self._across.value, self._up.value
        if lesson.surface.min_eigenvalue is None:
            self._surface = None
        elif lesson.width == 1:
            self._surface = Parabola(lesson)
        else:
            self._surface = ContourMap(lesson, pair, self._held.value)
        self._cost = CostCurve(lesson, self._scale.value)
        self._traces = Traces(lesson, [each for each in pair if each is not None])
        self._followed = None
        self._leave_probe()
        self._caption.setText("" if self._surface is None else self.map.figure.caption)

    @Slot()
    def _leave_probe(self) -> None:
        self._probe = None
        self._draw()

    @Slot(float, float)
    def _try(self, x: float, y: float) -> None:
        if self._surface is not None:
            self.transport.pause()
            self._probe = self._surface.theta_at(x, y, self.transport.position)
            self._draw()

    def _start_here(self) -> None:
        if self.lesson is not None and self._probe is not None:
            self._start_from(self.lesson.surface.scaling.to_original(self._probe))

    def _draw(self) -> None:
        if (lesson := self.lesson) is None:
            return
        position, probe, surface = self.transport.position, self._probe, self._surface
        _show_marked(self.cost, self._cost.at(position))
        self.traces.show_figure(self._traces.at(position), keep_view=True)
        if surface is not None:
            _show_marked(self.map, surface.at(position, probe))
        if surface is not None and probe is not None:
            self.step.show_update(update_for_probe(lesson, probe, cost := surface.cost(probe)))
            self.transport.status.setText(f"J = {number(cost)} there")
            self._here.resize(size := self._here.sizeHint())
            self._here.move(self.map.canvas.width() - size.width() - 18, size.height())
        else:
            self.step.show_update(update_at(lesson, position))
            self.transport.status.setText(position_text(lesson, position))
        for plot in self._plots:
            plot.show_status(f"{self.transport.status.text()} · {_KEYS}")
        self._here.setVisible(probe is not None)
        followed = lesson.point(position) if probe is None else probe
        if followed is not self._followed:  # in a race, often only the others have moved
            self._followed = followed
            self.data.show_figure(self._data.at(position, probe), keep_view=True)


def _show_marked(plot: PlotView, figure: Figure) -> None:
    plot.show_figure(figure, keep_view=True)
    if (marked := with_runaways(figure, plot.canvas.shown)) is not figure:
        plot.show_figure(marked, keep_view=True)


def _split(orientation: Qt.Orientation, first: QWidget, second: QWidget, percent: int) -> QSplitter:
    """The user can drag the divider to give one view the room."""
    splitter = QSplitter(orientation, handleWidth=1)
    splitter.addWidget(first)
    splitter.addWidget(second)
    splitter.setSizes([100 * percent, 100 * (100 - percent)])
    return splitter
