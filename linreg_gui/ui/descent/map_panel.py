"""The cost over the parameters, as a map or a bowl, with the choices of how it is shown."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QBoxLayout, QCheckBox, QWidget

from linreg_gui.arrays import Floats
from linreg_gui.present.descent.bowl import Bowl
from linreg_gui.present.descent.cost_map import ContourMap, Held, Parabola, valley_pair
from linreg_gui.present.descent.lesson import Lesson
from linreg_gui.present.descent.trails import with_edge_marks
from linreg_gui.present.figure import Figure
from linreg_gui.ui.descent.bowl_view import HOW, BowlView
from linreg_gui.ui.plots.view import PlotView
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.arranging import Wrapping
from linreg_gui.ui.widgets.basic import Choice, button, check_box, column, panel, row, text_label


class MapPanel(QWidget):
    changed = Signal()  # one of its choices
    start_wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.surface: ContourMap | Parabola | None = None
        self._bowl: Bowl | None = None
        self._lesson: Lesson | None = None
        self._pair_picked = self._presenting = False
        self.plot, self.bowl = PlotView(session, captioned=False, picking=True), BowlView(session)
        self._solid = self._switch("3D", "Show the cost as a bowl that can be turned")
        tip = "Hide the optimum until the descent, or a point that you try, has found it"
        self.hide_optimum = self._switch("Hide optimum", tip)
        tip = "Show θ for the standardised features that the descent sees, not in the data's units"
        self.standardised = self._switch("Standardised θ", tip)
        boxes = panel(row(self._solid, self.hide_optimum, None, spacing=8))
        switches = row(
            Wrapping((boxes, 0), (panel(row(self.standardised, None)), 1)), margins=(8, 0, 0, 2)
        )
        self._caption = text_label(role="small", wrap=True)
        self._pickers = self._make_pickers()
        self.about = panel(
            column(self._caption, self._pickers, None, spacing=4, margins=(8, 0, 8, 2))
        )
        views = column(self.plot, self.bowl, switches, spacing=0)
        self._layout = column(views, self.about, spacing=0)
        self._layout.setStretch(0, 1)
        self.setLayout(self._layout)
        self.bowl.hide()
        tip = "Descend from the point that you have picked on the map"
        self._here = button("Start here", tip, self.start_wanted.emit, "primary")
        self._here.setParent(self.plot.canvas)

    @property
    def pair(self) -> list[int]:
        """The parameters on the map's axes, which are fewer than two if the model has no more."""
        return [box.value for box in (self._across, self._up) if box.value is not None]

    def show_lesson(self, lesson: Lesson) -> None:
        self._lesson = lesson
        is_mapped = lesson.surface.min_eigenvalue is not None
        names = [(lesson.name(k), k) for k in range(lesson.width if is_mapped else 0)]
        pair = self._across.value, self._up.value
        self._pair_picked = self._pair_picked and self._across.count() == len(names)
        if not self._pair_picked:
            pair = valley_pair(lesson.surface)
        self._across.offer(names, pair[0])
        self._up.offer(names, pair[1])
        self._pickers.setVisible(len(names) > 2)
        self.setVisible(is_mapped)
        self.surface = self._bowl = None
        if len(names) == 1:
            self.surface = Parabola(lesson)
        elif names and self._solid.isChecked():
            self.surface = ContourMap(lesson, pair, Held.BEST)
            self._bowl = Bowl(self.surface)
        elif names:
            self.surface = ContourMap(lesson, pair, self._held.value)
        self._held.setVisible(self._bowl is None)
        self.plot.setVisible(self._bowl is None)
        self.bowl.setVisible(self._bowl is not None)
        self._show_switches()

    def show_step(self, position: int, probe: Floats | None, hidden: bool) -> None:
        if self._bowl is not None:
            self.bowl.show_step(self._bowl, position, hidden)
            self._caption.setText(f"{self._bowl.caption} {HOW}".strip())
        elif self.surface is not None:
            figure = self.surface.at(position, probe, hidden)
            show_with_edge_marks(self.plot, figure, isinstance(self.surface, ContourMap))
            self._caption.setText(figure.caption)
        self._here.setVisible(probe is not None)
        if probe is not None:
            self._here.resize(size := self._here.sizeHint())
            self._here.move(self.plot.canvas.width() - size.width() - 18, size.height())

    def set_sideways(self, sideways: bool) -> None:
        """Put the caption and the choice of axes beside the map, or under it."""
        direction = QBoxLayout.Direction
        self._layout.setDirection(direction.LeftToRight if sideways else direction.TopToBottom)
        self._layout.setStretch(1, sideways)

    def set_presenting(self, presenting: bool) -> None:
        self._presenting = presenting
        self._show_switches()

    def _show_switches(self) -> None:
        if (lesson := self._lesson) is not None:
            self._solid.setVisible(lesson.width > 1)
            in_use = self.standardised.isChecked() or not self._presenting
            self.standardised.setVisible(lesson.units.differ and in_use)

    def _switch(self, text: str, tip: str) -> QCheckBox:
        box = check_box(text, tip, lambda _: self.changed.emit())
        box.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # after a click, keys still steer the playback
        return box

    def _make_pickers(self) -> QWidget:
        tip = "The parameter on the horizontal axis"
        self._across = Choice("Across the map", tip, lambda at: self._keep_apart(self._up, at))
        tip = "The parameter on the vertical axis"
        self._up = Choice("Up the map", tip, lambda at: self._keep_apart(self._across, at))
        tip = "How those not on the map are held"
        self._held = Choice("Other parameters", tip, lambda _: self.changed.emit())
        self._held.offer([(held.value, held) for held in Held], Held.CURRENT)
        return panel(column(row(self._across, self._up, spacing=4), self._held, spacing=4))

    def _keep_apart(self, other: Choice, index: int) -> None:
        self._pair_picked = True
        if other.value == index:
            other.show_value(int(index == 0))
        self.changed.emit()


def show_with_edge_marks(plot: PlotView, figure: Figure, is_map: bool = False) -> None:
    """Show a figure, and mark at the plot's edge each run that has left the view."""
    plot.show_figure(figure, keep_view=True)
    if (marked := with_edge_marks(figure, plot.canvas.shown, is_map)) is not figure:
        plot.show_figure(marked, keep_view=True)
