"""The contour plot, with the choice of its two predictors."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from linreg_gui.present.predict.traces import picked_text
from linreg_gui.stats.prediction.scope import Input
from linreg_gui.ui.plots.view import PlotView
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import Choice, column, panel, row, text_label


class ContourView(QWidget):
    chosen = Signal()  # another pair
    moved = Signal(object)  # the case: the texts of its two values, by name

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.names: tuple[str, ...] = ()  # across and up; they outlast a model that lacks them
        self.pair: tuple[Input, ...] = ()
        self.plot = PlotView(session, captioned=False, picking=True)
        self._across = Choice("Across", "The predictor along the bottom", lambda x: self._put(0, x))
        self._up = Choice("Up", "The predictor up the side", lambda x: self._put(1, x))
        axes = row(text_label("Across"), self._across, text_label("Up"), self._up)
        axes.setStretch(1, 1)
        axes.setStretch(3, 1)
        self._axes = panel(axes)
        layout = column(self.plot, self._axes, spacing=2)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.plot.picked.connect(self._pick)

    def offer(self, numbers: Sequence[Input]) -> None:
        known = {seen.name: seen for seen in numbers}
        names = [*dict.fromkeys(name for name in (*self.names, *known) if name in known)][:2]
        self.pair = tuple(known[name] for name in names)
        for choice, name in zip((self._across, self._up), names, strict=False):
            choice.offer(((text, text) for text in known), name)
        self._axes.setVisible(len(numbers) > 2)

    def _put(self, axis: int, name: str) -> None:
        names = [seen.name for seen in self.pair]
        if name == names[1 - axis]:
            names.reverse()
        names[axis] = name
        self.names = tuple(names)
        self.chosen.emit()

    def _pick(self, x: float, y: float) -> None:
        places = zip(self.pair, (self.plot.figure.x, self.plot.figure.y), (x, y), strict=False)
        self.moved.emit({seen.name: picked_text(seen, axis, at) for seen, axis, at in places})
