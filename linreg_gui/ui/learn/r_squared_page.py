"""The page on R²."""

import math

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from linreg_gui.present.learn import r_squared as lesson
from linreg_gui.present.learn.r_squared import Shrinking
from linreg_gui.present.learn.scatter import Scatter, first_points
from linreg_gui.ui.learn.controls import NamedSlider, animation
from linreg_gui.ui.learn.page import Data, Page
from linreg_gui.ui.learn.sketch_plot import SketchPlot
from linreg_gui.ui.session import Session
from linreg_gui.ui.theme import colour, faded, look
from linreg_gui.ui.widgets.arranging import Wrapping
from linreg_gui.ui.widgets.basic import button, described, panel, row

_STEPS = 100


class ShareBar(QWidget):
    """All the squares about the mean as one bar, in the part removed and the part left."""

    def __init__(self) -> None:
        super().__init__()
        self._removed, self._texts = math.nan, ("", "")
        described(self, "Share removed", "The whole bar is the sum of the squares about the mean")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def show_shares(self, removed: float, texts: tuple[str, str]) -> None:
        self._removed, self._texts = removed, texts
        self.update()

    def sizeHint(self) -> QSize:
        line = self.fontMetrics().height()
        return QSize(14 * line, line + 12)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        whole, shape = QRectF(self.rect()).adjusted(1, 1, -1, -1), QPainterPath()
        shape.addRoundedRect(whole, 5, 5)
        edge = faded(look().theme.groups[lesson.MEAN_COLOUR], 1)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if not math.isnan(self._removed):
                painter.setClipPath(shape)
                left = whole.adjusted(self._removed * whole.width(), 0, 0, 0)
                painter.fillRect(left, colour("accent", 0.3))
                painter.setClipping(False)
                painter.setPen(colour("text"))
                sides = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight
                for text, side in zip(self._texts, sides, strict=True):
                    place = side | Qt.AlignmentFlag.AlignVCenter
                    painter.drawText(whole.adjusted(8, 0, -8, 0), place, text)
            painter.setPen(edge)
            painter.drawPath(shape)


class RSquaredPage(Page):
    prompt = lesson.PROMPT

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.state = Shrinking(first_points(), 0)
        self.about_mean, self.about_line = SketchPlot(session), SketchPlot(session)
        tip = "From the mean, which ignores x, to the line of least squares"
        self._slider = NamedSlider("Turn the line", tip, self._slide, _STEPS)
        self._turning = animation(self, 1800, self._turn)
        play = button("Play", "Turn the line all the way", self._turning.start, "primary", "play")
        self._bar = ShareBar()
        controls = Wrapping((panel(row(play, self._slider, spacing=14)), 1), (self._bar, 1))
        self.lay_out([self.about_mean, self.about_line], controls)
        for plot in self.about_mean, self.about_line:
            plot.edited.connect(self.edited)

    def show_data(self, data: Data, edited: bool) -> None:
        assert isinstance(data, Scatter)
        self.state = Shrinking(data, self.state.turn)
        self.about_mean.show_sketch(self.state.mean_figure(), data)
        self._turn(self.state.turn)

    def _slide(self, position: int) -> None:
        self._turning.stop()
        self._turn(position / _STEPS)

    def _turn(self, share: float) -> None:
        self.state = state = Shrinking(self.state.scatter, share)
        self.about_line.show_sketch(state.line_figure(), state.scatter)
        self._slider.show_value(round(share * _STEPS), f"{share:.0%}")
        self._bar.show_shares(state.removed, state.shares())
        self.explanation.setText(state.explanation())
        self.read_out.emit(state.readout())
