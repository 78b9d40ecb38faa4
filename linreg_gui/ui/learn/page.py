"""What every lesson's page has: its data, its views, an explanation and some controls."""

from PySide6.QtCore import QEvent, Signal
from PySide6.QtWidgets import QLayout, QWidget

from linreg_gui.present.learn.scatter import Scatter
from linreg_gui.stats.problem import Problem
from linreg_gui.ui.learn.controls import Explanation
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import column, row

Data = Scatter | Problem | None  # None is the page's own example
_MIN_VIEW_HEIGHT = 10  # lines of text; with less room the page scrolls


class Page(QWidget):
    prompt = ""  # one line on what to try
    example = ""  # the name of its own example, if it has one
    whole_model = False  # of a table, it takes the model and not one predictor
    editable = True  # its points can be moved

    edited = Signal(object)  # the Scatter that the user has made of the one shown
    read_out = Signal(object)  # a Readout for the header

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.explanation = Explanation()
        self._views: list[QWidget] = []

    def show_data(self, data: Data, edited: bool) -> None:
        """Teach with this. It is `edited` if it differs from the last only by the user's hand."""
        raise NotImplementedError

    def lay_out(self, views: list[QWidget], *below: QWidget | QLayout) -> None:
        """Put the views side by side, then the controls, and last the explanation."""
        self._views = views
        line = row(*views, spacing=10)
        for index in range(len(views)):
            line.setStretch(index, 1)
        layout = column(line, *below, self.explanation, spacing=8)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self._size_views()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange and self.layout():
            self._size_views()

    def _size_views(self) -> None:
        for view in self._views:
            view.setMinimumHeight(_MIN_VIEW_HEIGHT * self.fontMetrics().height())
