"""Panes: each shows a result that is worked out off the GUI thread, while it is in view."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtCore import Qt, QTimer, Slot
from PySide6.QtGui import QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QBoxLayout, QLayout, QWidget

from linreg_gui.present.format import clipped
from linreg_gui.progress import Cancelled
from linreg_gui.project.project import Project
from linreg_gui.stats.problem import Unfittable
from linreg_gui.stats.result import Fit
from linreg_gui.ui.jobs import Lane
from linreg_gui.ui.session import Session
from linreg_gui.ui.theme import colour
from linreg_gui.ui.widgets.basic import Item, column, panel, scrolling
from linreg_gui.ui.widgets.controls import Offer, Placeholder

T = TypeVar("T")
NO_RESPONSE = "Choose a response on the left: the column that you want to explain."
_DIM_AFTER = 90  # ms; a quick refit then replaces the old result without a flicker
_ANY_SIZE = 30_000  # pixels


def page_layout(controls: Item, content: QLayout) -> QBoxLayout:
    """Lay out a pane's content under controls that stay in view with or without a result."""
    layout = column(controls, content, spacing=10, margins=(12, 2, 12, 8))
    layout.setStretch(1, 1)
    return column(scrolling(panel(layout)))


class _Veil(QWidget):
    """Dims the widget that it covers."""

    def __init__(self, parent: QWidget, tone: str) -> None:
        super().__init__(parent)
        self._tone = tone
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.resize(_ANY_SIZE, _ANY_SIZE)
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
            painter.fillRect(event.rect(), colour(self._tone, 0.65))

    @Slot()
    def _cover(self) -> None:
        self.raise_()
        self.show()


class Pane(QWidget, Generic[T]):
    """A widget that shows a worker's result, or a message in its place.

    Lay out `body`, put `content` in the pane's own layout, and write `start` and `present`.
    Call `refresh` when a control changes. What is out of date is dimmed until the new result comes.
    """

    def __init__(self, session: Session, doing: str, tone: str = "surface") -> None:
        super().__init__()
        self.session, self.body, self.placeholder = session, QWidget(), Placeholder()
        self.content = column(self.placeholder, self.body)
        self.lane = Lane(session.jobs, self)
        self.stale = True  # what `body` shows is not of the current inputs
        self._doing, self._due, self._veil = doing, True, _Veil(self.body, tone)
        self.body.hide()
        session.opened.connect(self._on_opened)

    def start(self) -> None:
        """Begin to bring the pane up to date, by calling `run`, `wait` or `say`."""
        raise NotImplementedError

    def present(self, result: T) -> None:
        raise NotImplementedError

    def explain(self, error: Exception) -> None:
        """Say that the work has failed, or was cancelled."""
        if isinstance(error, Cancelled):
            self.say("This was cancelled.", [("Try again", self.refresh)])
        else:
            self.say(str(error), failed=True)

    @Slot()
    def refresh(self) -> None:
        self.lane.cancel()
        self.stale, self._due = True, not self.isVisible()
        if not self._due:
            self.start()

    def run(self, work: Callable[[], T]) -> None:
        self.wait(self._doing)
        self.lane.run(self._doing, work, self.receive, self.explain)

    def wait(self, doing: str) -> None:
        if self.body.isHidden():
            self.say(doing and f"{doing}…")
        else:
            self._veil.dim(True)

    def receive(self, result: T) -> None:
        self.stale = False
        self.show_body()
        self.present(result)

    def say(self, text: str, offers: Sequence[Offer] = (), failed: bool = False) -> None:
        """Show a message in place of the body."""
        self.placeholder.say(text, offers, failed)
        self._veil.dim(False)
        self.body.hide()
        self.placeholder.show()

    def show_body(self) -> None:
        self._veil.dim(False)
        self.placeholder.hide()
        self.body.show()

    def showEvent(self, event: QShowEvent) -> None:
        if self._due:
            self.refresh()

    @Slot()
    def _on_opened(self) -> None:
        self._forget()  # as a slot that is overridden, PySide would call it on a deleted pane

    def _forget(self) -> None:
        self.lane.cancel()
        self.say("")


class FitPane(Pane[T]):
    """A pane of the current fit. It fills itself, and says why when there is no fit."""

    def __init__(self, session: Session, doing: str, tone: str = "surface") -> None:
        super().__init__(session, doing, tone)
        self.setLayout(self.content)
        session.fitted.connect(self.refresh)

    def job(self, fit: Fit) -> Callable[[], T]:
        """Read the controls here, on the GUI thread, and return the work for the worker."""
        raise NotImplementedError

    def start(self) -> None:
        session = self.session
        if session.spec is None or session.failure is not None:
            self.explain_absence()
        elif session.fit is None:
            self.wait("Fitting")
        else:
            self.run(self.job(session.fit))

    def explain_absence(self) -> None:
        """Say why there is no fit: no response yet, a failure or a cancel."""
        failure = self.session.failure
        if failure is None:
            self.say(NO_RESPONSE)
        elif isinstance(failure, Cancelled):
            self.say("The fit was cancelled.", [("Fit again", self.session.refit)])
        else:
            self.say(str(failure), ways_out(self.session), failed=True)


def ways_out(session: Session) -> list[Offer]:
    """Offer the changes by which a model that has failed could be fitted."""
    ways = session.failure.ways_out if isinstance(session.failure, Unfittable) else ()
    return [(clipped(text), partial(session.set_spec, f"“{text}”", spec)) for text, spec in ways]


class ProjectPane(Pane[T]):
    """A pane of some of the project's inputs. It works again only when those change."""

    def __init__(self, session: Session, doing: str) -> None:
        super().__init__(session, doing)
        self._asked: Hashable = None
        session.changed.connect(self.follow)
        session.fitted.connect(self.follow)

    def inputs(self, project: Project) -> Hashable:
        """Return all that the result depends on, or None if it needs a response and has none."""
        raise NotImplementedError

    def job(self, project: Project) -> Callable[[], T] | None:
        """Return the work for the worker, or None to wait for the present fit."""
        raise NotImplementedError

    @Slot()
    def follow(self) -> None:
        project = self.session.project
        if project is None or self._asked is None or self.inputs(project) != self._asked:
            self._asked = None
            self.refresh()

    def start(self) -> None:
        project = self.session.project
        if project is None or (inputs := self.inputs(project)) is None:
            self.say(NO_RESPONSE)
        elif (work := self.job(project)) is None:
            self.wait("Fitting")
        else:
            self._asked = inputs
            self.run(work)

    def _forget(self) -> None:
        self._asked = None
        super()._forget()
