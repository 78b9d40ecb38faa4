"""The linked views of a descent, all at one position in the run."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Slot
from PySide6.QtWidgets import QLayout, QSplitter, QWidget

from linreg_gui.arrays import Floats
from linreg_gui.present.descent_curves import CostCurve, CostScale, Traces, in_sight
from linreg_gui.present.descent_data import DataView, Excerpt
from linreg_gui.present.descent_lesson import Lesson
from linreg_gui.present.descent_map import ContourMap, Held, Parabola
from linreg_gui.present.descent_words import Update, position_text, update_at, update_for_probe
from linreg_gui.solvers.descent_bowl import MAX_AXES_WIDTH
from linreg_gui.ui.controls import ElidedLabel
from linreg_gui.ui.descent.transport import Transport
from linreg_gui.ui.plots.view import PlotView
from linreg_gui.ui.session import Session
from linreg_gui.ui.tables import TableView
from linreg_gui.ui.widgets import Choice, button, column, panel, row, text_label

_NO_MAP = (
    f"The cost map is left out: over {MAX_AXES_WIDTH:,} parameters it is too slow to work out."
)


class Views(QWidget):
    """`start_from` is given a point on the map, as coefficients in the data's units."""

    def __init__(self, session: Session, start_from: Callable[[Floats], object]) -> None:
        super().__init__()
        self.lesson: Lesson | None = None
        self._start_from = start_from
        self._probe: Floats | None = None  # the point that the user is trying
        self._followed: object = None  # the point that the data and the update show
        self._surface: ContourMap | Parabola | None = None
        self.map = PlotView(session, captioned=False, picking=True)
        self.data, self.cost, self.traces = (PlotView(session, captioned=False) for _ in range(3))
        self.transport = Transport()
        tip = "The cost curve's scale. “Over best” takes away the best attainable cost first."
        self._scale = Choice("Cost scale", tip, self._rebuild)
        self._scale.offer([(each.value, each) for each in CostScale], CostScale.LINEAR)
        self._scale.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        top = _split(Qt.Orientation.Horizontal, self.data, self.cost)
        bottom = _split(Qt.Orientation.Horizontal, self._make_update(session), self.traces)
        bottom.setSizes([5500, 4500])
        top.setSizes([5500, 4500])
        right = _split(Qt.Orientation.Vertical, top, bottom)
        self._map_side, self._no_map = self._make_map(), text_label(_NO_MAP, "small", wrap=True)
        whole = _split(Qt.Orientation.Horizontal, self._map_side, right)
        whole.setSizes([3300, 6700])
        layout = column(whole, self._no_map, row(self.transport, self._scale), spacing=4)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.transport.moved.connect(self._leave_probe)
        self.map.picked.connect(self._try)

    def show_lesson(self, lesson: Lesson, excerpt: Excerpt) -> None:
        self.lesson, self._probe, self._data = lesson, None, DataView(lesson, excerpt)
        mapped = lesson.terrain.gentlest is not None
        names = [(lesson.name(k), k) for k in range(lesson.width if mapped else 0)]
        pair = self._across.value, self._up.value
        if None in pair or max(pair) >= len(names):
            pair = 0, 1
        self._across.offer(names, pair[0])
        self._up.offer(names, pair[1])
        self._pickers.setVisible(len(names) > 2)
        self._map_side.setVisible(mapped)
        self._no_map.setVisible(not mapped)
        count = len(lesson.timeline)  # the end of a run that diverged is far out of every view
        self.transport.stand((count if lesson.racing else in_sight(lesson.tracks[0])) - 1, count)
        self._rebuild()

    def _make_map(self) -> QWidget:
        self._across = Choice(
            "Across the map", "The parameter on the horizontal axis", self._pick_across
        )
        self._up = Choice("Up the map", "The parameter on the vertical axis", self._pick_up)
        self._held = Choice("Other parameters", "How those not on the map are held", self._rebuild)
        self._held.offer([(each.value, each) for each in Held], Held.CURRENT)
        self._pickers = _boxed(
            column(
                row(self._across, self._up, spacing=4), self._held, spacing=4, margins=(8, 0, 8, 2)
            )
        )
        self._caption = text_label(role="small", wrap=True)
        self._caption.setContentsMargins(8, 0, 8, 4)
        layout = column(self.map, self._caption, self._pickers, spacing=0)
        layout.setStretch(0, 1)
        return _boxed(layout)

    def _make_update(self, session: Session) -> QWidget:
        self._heading, self._rule = ElidedLabel(role="heading"), ElidedLabel(role="small")
        self._line, self.table = ElidedLabel(), TableView(session)
        self.table.setMinimumHeight(40)
        tip = "Descend from the point that you have picked on the map"
        self._here = button("Start here", tip, self._start_here, "primary")
        top = row(column(self._heading, self._rule, spacing=1), self._here)
        top.setStretch(0, 1)
        return _boxed(column(top, self.table, self._line, spacing=2, margins=(8, 4, 6, 2)))

    def _pick_across(self, index: int) -> None:
        self._keep_apart(self._up, index)

    def _pick_up(self, index: int) -> None:
        self._keep_apart(self._across, index)

    def _keep_apart(self, other: Choice, index: int) -> None:
        if other.value == index:
            other.show_value(int(index == 0))
        self._rebuild()

    def _rebuild(self, *_: object) -> None:
        if (lesson := self.lesson) is None:
            return
        pair = self._across.value, self._up.value
        if lesson.terrain.gentlest is None:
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
            self._start_from(self.lesson.terrain.scaling.to_original(self._probe))

    def _draw(self) -> None:
        if (lesson := self.lesson) is None:
            return
        position, probe, surface = self.transport.position, self._probe, self._surface
        self.transport.status.setText(position_text(lesson, position))
        self.cost.show_figure(self._cost.at(position), keep_view=True)
        if surface is not None:
            self.map.show_figure(surface.at(position, probe), keep_view=True)
        followed = lesson.point(position) if probe is None else probe
        if followed is self._followed:  # in a race, it is often only the others that have moved
            return
        self._followed = followed
        self.data.show_figure(self._data.at(position, probe), keep_view=True)
        self.traces.show_figure(self._traces.at(position), keep_view=True)
        self._here.setVisible(probe is not None)
        if surface is not None and probe is not None:
            self._show_update(update_for_probe(lesson, probe, surface.cost(probe)))
        else:
            self._show_update(update_at(lesson, position))

    def _show_update(self, update: Update) -> None:
        self._heading.setText(update.heading)
        self._rule.setText(update.rule)
        self._line.setText(update.line)
        scrolled = self.table.verticalScrollBar().value()
        self.table.show_table(update.table)
        self.table.verticalScrollBar().setValue(scrolled)


def _boxed(layout: QLayout) -> QWidget:
    return panel(layout, "surface")


def _split(orientation: Qt.Orientation, *parts: QWidget) -> QSplitter:
    """Equal shares, which the user can drag to give one view the room."""
    splitter = QSplitter(orientation, handleWidth=1)
    for part in parts:
        splitter.addWidget(part)
    splitter.setSizes([5000] * len(parts))
    return splitter
