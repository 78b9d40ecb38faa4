"""The Learn tab: five lessons, on the user's table or on points drawn by hand."""

from PySide6.QtCore import Signal, Slot
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedLayout, QWidget

from linreg_gui.present.learn.scatter import Scatter
from linreg_gui.present.summary import Readout
from linreg_gui.ui.learn.assumptions_page import AssumptionsPage
from linreg_gui.ui.learn.data_bar import DataBar
from linreg_gui.ui.learn.line_page import LinePage
from linreg_gui.ui.learn.normal_equation_page import NormalEquationPage
from linreg_gui.ui.learn.overfitting_page import OverfittingPage
from linreg_gui.ui.learn.page import Page
from linreg_gui.ui.learn.r_squared_page import RSquaredPage
from linreg_gui.ui.learn.sketch_plot import MOUSE, SketchPlot
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.arranging import Wrapping
from linreg_gui.ui.widgets.basic import column, panel, row, scrolling, text_label
from linreg_gui.ui.widgets.controls import ElidedLabel
from linreg_gui.ui.widgets.segments import Segments
from linreg_gui.ui.widgets.tab_order import order_tab_stops

PAGES: dict[str, tuple[type[Page], str]] = {
    "Line and cost": (LinePage, "What makes one line better than another"),
    "R²": (RSquaredPage, "How much of the scatter a line removes"),
    "Normal equation": (NormalEquationPage, "The best line in one step, and the dummy trap"),
    "Over-fitting": (OverfittingPage, "Training error against test error"),
    "Assumptions": (AssumptionsPage, "What goes wrong when each of the four is broken"),
}


class LearnTab(QWidget):
    wide = True  # the verdict cards make way for it
    read_out = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.readout: Readout | None = None
        self._session, self._built = session, dict[int, Page]()
        self._index, self._presenting = 0, False
        self._segments = Segments([(name, tip) for name, (_, tip) in PAGES.items()], self._turn_to)
        self._data = DataBar(session)
        self._prompt = text_label(role="heading", wrap=True)
        self._how = ElidedLabel(MOUSE, "small")
        self._stack = QStackedLayout()
        top = Wrapping((panel(row(self._segments, None)), 1), (self._data, 0))
        prompts = column(self._prompt, self._how, spacing=0, margins=(9, 0, 0, 0))
        layout = column(top, prompts, self._stack, spacing=6, margins=(10, 6, 12, 10))
        layout.setStretch(2, 1)
        self._content = panel(layout)
        self.setLayout(column(scrolling(self._content)))
        self._data.changed.connect(self._show_data)
        session.fitted.connect(self._follow)

    @property
    def page(self) -> Page:
        """The page in view, which is built when it is first needed."""
        if self._index not in self._built:
            page = self._built[self._index] = list(PAGES.values())[self._index][0](self._session)
            page.edited.connect(self._edit)
            page.read_out.connect(self._read_out)
            for plot in page.findChildren(SketchPlot):
                plot.hinted.connect(self._how.setText)
            self._stack.addWidget(page)
        return self._built[self._index]

    def set_presenting(self, presenting: bool) -> None:
        self._presenting = presenting
        self._arrange()

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self._data.follow_fit()
            self._turn_to(self._index)

    def _turn_to(self, index: int) -> None:
        self._index = index
        self._stack.setCurrentWidget(self.page)
        self.setFocusProxy(self._segments.buttons[index])
        self._prompt.setText(self.page.prompt)
        self._arrange()
        self._show_data()
        order_tab_stops(self._content)

    def _arrange(self) -> None:
        self._how.setVisible(self.page.editable and not self._presenting)
        self._data.choosers.setVisible(not self._presenting)

    @Slot()
    def _follow(self) -> None:
        if self.isVisible() and (self._data.follow_fit() or self._session.project is None):
            self._show_data()

    @Slot()
    def _show_data(self) -> None:
        self.page.show_data(self._data.data_for(self.page), edited=False)

    @Slot(object)
    def _edit(self, scatter: Scatter) -> None:
        self._data.keep(scatter)
        self.page.show_data(scatter, edited=True)

    @Slot(object)
    def _read_out(self, readout: Readout) -> None:
        if self.sender() is self.page:
            self.readout = readout
            self.read_out.emit()
