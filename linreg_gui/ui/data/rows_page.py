"""The grid, with the strips and bars that stand over it."""

from functools import cached_property
from typing import TypeVar

from PySide6.QtCore import QTimer, Slot
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from linreg_gui.project.editing import edits
from linreg_gui.project.editing.reread import can_reread
from linreg_gui.ui.data.bars import ComputeBar, FilterBar, FindBar
from linreg_gui.ui.data.editor import Editor
from linreg_gui.ui.data.grid import Grid
from linreg_gui.ui.data.offer_strip import OfferStrip
from linreg_gui.ui.data.source_strip import SourceStrip
from linreg_gui.ui.data.viewer import Showing, Viewer
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import column
from linreg_gui.ui.widgets.controls import Banner

W = TypeVar("W", bound=QWidget)
_TYPED_ROWS = 10_000  # a longer table was not typed, and needs no advice on typing
_HOW_TO_TYPE = (
    "Type or paste your values: Tab moves across and Enter moves down. "
    "Double-click a heading to name its column."
)


class RowsPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.grid = session, Grid(session)
        self.viewer, self.editor = Viewer(session, self.grid), Editor(session, self.grid)
        self.filter_bar = FilterBar(session, self.grid)
        self._advice, self._losses = Banner(), Banner(closable=True)
        banners = self._losses, OfferStrip(self.editor), self._advice
        self.strip = SourceStrip(session, self.editor, *banners)
        self._above = column(self.strip, self.filter_bar, spacing=4, margins=(8, 0, 8, 4))
        layout = column(self._above, self.grid, spacing=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.grid)
        self.filter_bar.follow()
        self.grid.headings.tapped.connect(self.viewer.cycle_sort)
        self.grid.headings.double_tapped.connect(self._rename)
        self.strip.cells_wanted.connect(self.viewer.reveal)
        self.editor.lost.connect(self._tell_losses)
        self.viewer.shown.connect(self._advise)
        session.changed.connect(self._losses.hide)
        session.opened.connect(lambda: QTimer.singleShot(0, self, self._invite_typing))

    @cached_property
    def find_bar(self) -> FindBar:
        return self._added(FindBar(self.grid, self.viewer))

    @cached_property
    def compute_bar(self) -> ComputeBar:
        return self._added(ComputeBar(self.session, self.grid, self.editor))

    def showEvent(self, event: QShowEvent) -> None:
        self.viewer.refresh()

    def _added(self, bar: W) -> W:
        self._above.addWidget(bar)
        return bar

    @Slot(int)
    def _rename(self, at: int) -> None:
        self.viewer.take_back_sort()
        self.grid.headings.start_naming(at)

    @Slot(str)
    def _tell_losses(self, text: str) -> None:
        self._losses.say(text, "caution", [("Undo", self.session.undo)])

    def _is_new(self) -> bool:
        """Tell whether the table was begun empty, and its columns still have no names."""
        project, dataset = self.session.project, self.grid.cells.dataset
        typed = project is not None and not can_reread(project.source)
        return typed and len(dataset) < _TYPED_ROWS and all(map(edits.is_unnamed, dataset.columns))

    def _invite_typing(self) -> None:
        if self.isVisible() and self._is_new():
            self.grid.go_to(0, 0, select=False)
            self.grid.setFocus()

    @Slot()
    def _advise(self) -> None:
        cells = self.grid.cells
        if not cells.lines and self.viewer.showing is not Showing.ALL:
            offer = ("Show all rows", lambda: self.viewer.show_only(Showing.ALL))
            self._advice.say(f"There are no {self.viewer.showing.value.lower()}.", offers=[offer])
        elif not self._is_new():
            self._advice.hide()
        elif edits.names_in_first_row(cells.dataset):
            offer = ("Use it as names", self.use_first_row)
            self._advice.say("The first row looks like column names.", "caution", [offer])
        else:
            self._advice.say(_HOW_TO_TYPE)

    def use_first_row(self) -> None:
        self.editor.apply("use the first row as names", edits.use_first_row_as_names)
