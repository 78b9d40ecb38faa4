"""A pane that shows something of the current fit, worked out off the GUI thread."""

from collections.abc import Callable
from typing import Generic, TypeVar

from PySide6.QtCore import Qt, QTimer, Slot
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QStackedLayout, QWidget

from linreg_gui.progress import Cancelled
from linreg_gui.stats.result import Fit
from linreg_gui.ui.controls import Offer, Placeholder
from linreg_gui.ui.jobs import Lane
from linreg_gui.ui.session import Session
from linreg_gui.ui.theme import colour

T = TypeVar("T")
NO_RESPONSE = "Choose a response on the left: the column that you want to explain."
_DIM_AFTER = 90  # ms; a quick refit then replaces the old result without a flicker


class Veil(QWidget):
    """Dims the widget that it covers."""

    def __init__(self, parent: QWidget, tone: str = "surface") -> None:
        super().__init__(parent)
        self._tone = tone
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._timer = QTimer(self, singleShot=True, interval=_DIM_AFTER)
        self._timer.timeout.connect(self._cover)
        self.hide()

    def dim(self, dimmed: bool) -> None:
        if not dimmed:
            self._timer.stop()
            self.hide()
        elif not self._timer.isActive():
            self._timer.start()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colour(self._tone, 0.65))

    @Slot()
    def _cover(self) -> None:
        if (parent := self.parentWidget()) is not None:
            self.setGeometry(parent.rect())
        self.raise_()
        self.show()


class FitPane(QWidget, Generic[T]):
    """Lay out `body`, and write `job` and `present`. Call `refresh` when a control changes.

    It works only while it is in view, dims what is out of date, and says why when there is no fit.
    """

    def __init__(self, session: Session, doing: str, tone: str = "surface") -> None:
        super().__init__()
        self.session, self.body, self.placeholder = session, QWidget(), Placeholder()
        self.lane = Lane(session.jobs, self)
        self.stale = True  # what `body` shows is not of the current fit and controls
        self._doing, self._due = doing, True
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self.placeholder)
        self._stack.addWidget(self.body)
        self._veil = Veil(self, tone)
        session.opened.connect(self._forget)
        session.fitted.connect(self.refresh)

    def job(self, fit: Fit) -> Callable[[], T]:
        """Read the controls here, on the GUI thread, and return the work for the worker."""
        raise NotImplementedError

    def present(self, result: T) -> None:
        raise NotImplementedError

    def explain_absence(self) -> None:
        """There is no response yet, or the fit has failed or was cancelled."""
        failure = self.session.failure
        if failure is None:
            self.say(NO_RESPONSE)
        elif isinstance(failure, Cancelled):
            self.say("The fit was cancelled.", [("Fit again", self.session.refit)])
        else:
            self.say("There is no fit to show. The message above says why.")

    def say(self, text: str, offers: list[Offer] | None = None, failed: bool = False) -> None:
        """Show a message in place of the body."""
        self.placeholder.say(text, offers or (), failed)
        self._stack.setCurrentWidget(self.placeholder)
        self.undim()

    def undim(self) -> None:
        self._veil.dim(False)

    def only_body(self) -> None:
        """For a pane that overrides `say`, and so has no use for the placeholder."""
        self._stack.removeWidget(self.placeholder)

    @Slot()
    def refresh(self) -> None:
        self.lane.cancel()
        self.stale, self._due = True, not self.isVisible()
        session = self.session
        if self._due:
            return
        if session.spec is None or session.failure is not None:
            self.explain_absence()
            return
        if self._stack.currentWidget() is self.body:
            self._veil.dim(True)
        else:
            self.say("Fitting…" if session.fit is None else f"{self._doing}…")
        if session.fit is not None:
            self.lane.run(self._doing, self.job(session.fit), self._done, self._failed)

    def showEvent(self, event: QShowEvent) -> None:
        if self._due:
            self.refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._veil.setGeometry(self.rect())

    @Slot()
    def _forget(self) -> None:
        self.say("")

    def _done(self, result: T) -> None:
        self.stale = False
        self._stack.setCurrentWidget(self.body)
        self._veil.dim(False)
        self.present(result)

    def _failed(self, error: Exception) -> None:
        if isinstance(error, Cancelled):
            self.say("This was cancelled.", [("Try again", self.refresh)])
        else:
            self.say(str(error), failed=True)
