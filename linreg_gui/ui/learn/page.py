"""What every lesson's page has: its data, its views, an explanation and some controls."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLayout, QWidget

from linreg_gui.present.learn.scatter import Scatter
from linreg_gui.stats.problem import Problem
from linreg_gui.ui.learn.controls import Explanation
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.arranging import order_tab_stops
from linreg_gui.ui.widgets.basic import column, row

Data = Scatter | Problem | None  # None is the page's own example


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

    def show_data(self, data: Data, edited: bool) -> None:
        """Teach with this. It is `edited` if it differs from the last only by the user's hand."""
        raise NotImplementedError

    def lay_out(self, views: list[QWidget], *below: QWidget | QLayout) -> None:
        line = row(*views, spacing=10)
        for index in range(len(views)):
            line.setStretch(index, 1)
        layout = column(line, *below, self.explanation, spacing=8)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        order_tab_stops(self)
