"""A page whose results follow from the project, and need no present fit."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from PySide6.QtCore import Slot
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from linreg_gui.progress import Cancelled
from linreg_gui.project.project import Project
from linreg_gui.ui.controls import Offer, Placeholder
from linreg_gui.ui.jobs import Lane
from linreg_gui.ui.panes import NO_RESPONSE, Veil
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets import Item, column, scrolling

T = TypeVar("T")


class Page(QWidget, Generic[T]):
    """Fill `results`, call `lay_out`, and write `inputs`, `job` and `present`."""

    def __init__(self, session: Session, doing: str) -> None:
        super().__init__()
        self.session, self.results, self.placeholder = session, QWidget(), Placeholder()
        self.result: T | None = None  # never that of other inputs
        self._doing, self._lane, self._veil = doing, Lane(session.jobs, self), Veil(self.results)
        self._asked: Hashable = None
        self.results.hide()
        session.opened.connect(self._forget)
        session.changed.connect(self.refresh)
        session.fitted.connect(self.refresh)

    def lay_out(self, controls: Item) -> None:
        """The controls stay in view whether or not there are results."""
        content = QWidget()
        layout = column(
            controls, self.results, self.placeholder, spacing=10, margins=(12, 2, 12, 8)
        )
        layout.setStretch(1, 1)
        layout.setStretch(2, 1)
        content.setLayout(layout)
        self.setLayout(column(scrolling(content)))

    def inputs(self, project: Project) -> Hashable:
        """All that the result depends on, or None if there is nothing to work on."""
        raise NotImplementedError

    def job(self, project: Project) -> Callable[[], T] | None:
        """None to wait for the present fit."""
        raise NotImplementedError

    def present(self, result: T) -> None:
        raise NotImplementedError

    @Slot()
    def refresh(self) -> None:
        project = self.session.project
        inputs = None if project is None else self.inputs(project)
        if inputs is not None and inputs == self._asked:
            return
        self._lane.cancel()
        self.result = self._asked = None
        if project is None or inputs is None:
            self._say(NO_RESPONSE)
            return
        if self.results.isHidden():
            self._say(f"{self._doing}…")
        self._veil.dim(not self.results.isHidden())
        if self.isVisible() and (work := self.job(project)) is not None:
            self._asked = inputs
            self._lane.run(self._doing, work, self._done, self._failed)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._veil.setGeometry(self.results.rect())

    def _say(self, text: str, *offers: Offer, failed: bool = False) -> None:
        self.placeholder.say(text, offers, failed)
        self.results.hide()
        self.placeholder.show()

    @Slot()
    def _forget(self) -> None:
        self._asked = None
        self._say("")

    def _again(self) -> None:
        self._asked = None
        self.refresh()

    def _done(self, result: T) -> None:
        self.result = result
        self.present(result)
        self._veil.dim(False)
        self.placeholder.hide()
        self.results.show()

    def _failed(self, error: Exception) -> None:
        if isinstance(error, Cancelled):
            self._say("This was cancelled.", ("Try again", self._again))
        else:
            self._say(str(error), failed=True)
