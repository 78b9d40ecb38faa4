"""The choice of a lesson's data, and the copies of them that the user has played with."""

from enum import Enum, auto

from PySide6.QtCore import Signal, Slot
from PySide6.QtWidgets import QWidget

from linreg_gui.present.learn.scatter import Scatter, first_points, from_table, numeric_columns
from linreg_gui.stats.problem import Problem
from linreg_gui.ui.learn.page import Data, Page
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import Choice, button, panel, row


class Source(Enum):
    EXAMPLE = auto()
    DRAWN = auto()
    TABLE = auto()


class DataBar(QWidget):
    """The pages share its points. Nothing here writes to the session."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._problem: Problem | None = None
        self._wanted: Source | None = None  # until the user chooses, the table if there is one
        self._drawn, self._copies = first_points(), dict[int, Scatter]()
        tip = "What the lesson works on. Your table is copied, and never changed."
        self._source = Choice("Lesson's data", tip, self._choose)
        self._source.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        tip = "The predictor of your model that is x here"
        self._column = Choice("Lesson's x", tip, lambda _: self.changed.emit())
        self._column.setMinimumContentsLength(10)
        self._clear = button("Clear", "Remove every point", self._clear_points, "link")
        self._reset = button(
            "Reset", "Put the points back as they were", self._reset_points, "link"
        )
        self.choosers = panel(row(self._source, self._column, spacing=4))
        self.setLayout(row(None, self._clear, self._reset, self.choosers, spacing=4))
        session.opened.connect(self._forget)

    def follow_fit(self) -> bool:
        """Take up the session's fit, unless the next is under way. Says whether it is another."""
        session = self._session
        if session.fit is None and session.spec is not None and session.failure is None:
            return False
        problem = None if session.fit is None else session.fit.problem
        if problem is self._problem:
            return False
        self._problem, name = problem, self._column.currentText()
        self._copies.clear()
        columns = [] if problem is None else numeric_columns(problem.design)
        names = {f"x: {problem.design.names[at]}": at for at in columns if problem is not None}
        self._column.offer(names.items(), names.get(name, next(iter(columns), None)))
        return True

    def data_for(self, page: Page) -> Data:
        """Offer the sources that suit a page, and give the one that is chosen."""
        sources = {Source.DRAWN: "Points drawn by hand"}
        if page.example:
            sources = {Source.EXAMPLE: f"Example: {page.example.lower()}"} | sources
        if self._problem is not None and (page.whole_model or self._column.count()):
            sources[Source.TABLE] = "Your table"
        wanted = self._wanted or Source.TABLE
        source = wanted if wanted in sources else next(iter(sources))
        self._source.offer([(text, each) for each, text in sources.items()], source)
        self._source.setVisible(len(sources) > 1)
        self._column.setVisible(
            source is Source.TABLE and not page.whole_model and self._column.count() > 1
        )
        self._clear.setVisible(page.editable and source is Source.DRAWN)
        self._reset.setVisible(page.editable and source is not Source.EXAMPLE)
        if source is not Source.TABLE or self._problem is None:
            return self._drawn if source is Source.DRAWN else None
        if page.whole_model:
            return self._problem
        if self._column.value not in self._copies:
            self._copies[self._column.value] = from_table(self._problem, self._column.value)
        return self._copies[self._column.value]

    def keep(self, scatter: Scatter) -> None:
        """Keep the points in use as the user has edited them."""
        if self._source.value is Source.TABLE:
            self._copies[self._column.value] = scatter
        else:
            self._drawn = scatter

    def _choose(self, source: Source) -> None:
        self._wanted = source
        self.changed.emit()

    def _clear_points(self) -> None:
        self._drawn = self._drawn.removing(slice(None))
        self.changed.emit()

    def _reset_points(self) -> None:
        if self._source.value is Source.TABLE:
            self._copies.clear()
        else:
            self._drawn = first_points()
        self.changed.emit()

    @Slot()
    def _forget(self) -> None:
        self._wanted = self._problem = None
        self._copies.clear()
        self._column.offer([], None)
