"""Opening one of the fits as the present model, and going back to them all."""

from collections.abc import Hashable, Sequence

from PySide6.QtCore import QEvent, QModelIndex, QObject, Qt, Slot
from PySide6.QtGui import QKeyEvent

from linreg_gui.present.by_group.lines import Line
from linreg_gui.project import by_group
from linreg_gui.project.project import Project
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.keyboard import ENTER_OR_SPACE
from linreg_gui.ui.widgets.tables import TableView


def inputs_of(project: Project) -> Hashable:
    """Give all that the fits depend on. Opening one of them changes none of it."""
    closed = by_group.closing(project)
    return closed.rows_key, closed.split.by, by_group.specs_of(closed)


def open_line(session: Session, line: Line) -> None:
    project = session.project
    if project is None or line.groups.dataset is not project.dataset:  # its rows may have moved
        return
    if place_of_open(project, [line]) is None:
        session.edit(f"open {line.title}", line.opened_in(project))
        session.tell(f"“{line.title}” is now the model in every tab.")


def close_group(session: Session) -> None:
    if session.project is not None:
        session.edit("return to all groups", by_group.closing(session.project))


def place_of_open(project: Project, lines: Sequence[Line]) -> int | None:
    """Find the line that is the present model, if one is."""
    present = project.spec and project.spec.formula.response, by_group.open_group(project)
    own = ((line.groups.spec.formula.response, line.found.group) for line in lines)
    return next((at for at, pair in enumerate(own) if pair == present), None)


class Opener(QObject):
    """Makes a click or Enter on a table's line open its fit, and marks the line that is open."""

    def __init__(self, session: Session, view: TableView) -> None:
        super().__init__(view)
        self._session, self._view = session, view
        self._lines: Sequence[Line] = ()
        view.setSelectionMode(TableView.SelectionMode.SingleSelection)
        view.clicked.connect(self._open)
        view.installEventFilter(self)
        session.changed.connect(self._mark)

    def follow(self, lines: Sequence[Line]) -> None:
        """Say which fits the table's lines now are, if they are any."""
        self._lines = lines
        cursor = Qt.CursorShape.PointingHandCursor if lines else Qt.CursorShape.ArrowCursor
        self._view.viewport().setCursor(cursor)
        self._mark()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_press = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress
        if is_press and isinstance(event, QKeyEvent) and event.key() in ENTER_OR_SPACE:
            self._open(self._view.currentIndex())
            return True
        return False

    @Slot(QModelIndex)
    def _open(self, index: QModelIndex) -> None:
        if 0 <= index.row() < len(self._lines):
            open_line(self._session, self._lines[index.row()])

    @Slot()
    def _mark(self) -> None:
        project = self._session.project
        place = None if project is None else place_of_open(project, self._lines)
        if place is None:
            self._view.clearSelection()
        else:
            self._view.selectRow(place)
