"""The mouse and keys on a plot: zoom and pan here, and signals for the rest."""

from PySide6.QtCore import QEvent, QPointF, QRect, Qt, Signal
from PySide6.QtGui import QEnterEvent, QKeyEvent, QKeySequence, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QRubberBand

from linreg_gui.ui.plots.canvas import Canvas
from linreg_gui.ui.theme import Theme
from linreg_gui.ui.widgets.keyboard import ARROWS

_SLACK = 4  # pixels that a click may move
_ADDING = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier


class LiveCanvas(Canvas):
    """A canvas on which a left drag brushes, picks or pans, by `mode`. Other buttons pan."""

    hovered = Signal(QPointF)
    tapped = Signal(QPointF, bool)  # and whether to add to the selection
    brushed = Signal(QPointF, QPointF, bool)
    picked = Signal(QPointF)
    menu_wanted = Signal(QPointF)
    copy_wanted = Signal()
    entered = Signal(bool)  # or left
    corner = 125

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.mode = "brush"
        self._pressed: QPointF | None = None
        self._last, self._dragging = QPointF(), False
        self._band = QRubberBand(QRubberBand.Shape.Rectangle, self)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setAcceptDrops(False)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self._last = event.position()
        self._dragging = False
        if self.mode == "pick" and event.button() is Qt.MouseButton.LeftButton:
            self._pick(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        if self._pressed is None:
            self.hovered.emit(at)
            return
        self._dragging |= (at - self._pressed).manhattanLength() > _SLACK
        mode = self.mode if event.buttons() & Qt.MouseButton.LeftButton else "pan"
        if mode == "pick":
            self._pick(at)
        elif mode == "brush" and self._dragging:
            self._band.setGeometry(QRect(self._pressed.toPoint(), at.toPoint()).normalized())
            self._band.show()
        elif self._dragging:
            move, (width, height) = at - self._last, self.pixels
            self._pan(-move.x() / max(width, 1), move.y() / max(height, 1))
            self._last = at

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, self._pressed = self._pressed, None
        self._band.hide()
        if pressed is None:
            return
        at, adding = event.position(), bool(event.modifiers() & _ADDING)
        moved = self._dragging or (at - pressed).manhattanLength() > _SLACK
        if event.button() is Qt.MouseButton.RightButton and not moved:
            self.menu_wanted.emit(at)
        elif event.button() is Qt.MouseButton.LeftButton and self.mode != "pick":
            if not moved:
                self.tapped.emit(at, adding)
            elif self.mode == "brush":
                self.brushed.emit(pressed, at, adding)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.reset_view()

    def wheelEvent(self, event: QWheelEvent) -> None:
        centre = self.box.mapSceneToView(self.mapToScene(event.position().toPoint()))
        self.box.scaleBy([0.9985 ** event.angleDelta().y()] * 2, centre)

    def enterEvent(self, event: QEnterEvent) -> None:
        self.entered.emit(True)

    def leaveEvent(self, event: QEvent) -> None:
        """End the hover, bypassing pyqtgraph's own."""
        self.entered.emit(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in ARROWS:
            self._pan(*(step / 10 for step in ARROWS[key]))
        elif key in (Qt.Key.Key_Plus, Qt.Key.Key_Equal, Qt.Key.Key_Minus):
            self.box.scaleBy([1.25 if key == Qt.Key.Key_Minus else 0.8] * 2)
        elif key in (Qt.Key.Key_0, Qt.Key.Key_Home):
            self.reset_view()
        elif key == Qt.Key.Key_Menu:
            self.menu_wanted.emit(QPointF(self.rect().center()))
        elif event.matches(QKeySequence.StandardKey.Copy):
            self.copy_wanted.emit()
        else:
            event.ignore()

    def _pick(self, at: QPointF) -> None:
        if self.box.sceneBoundingRect().contains(self.mapToScene(at.toPoint())):
            self.picked.emit(at)

    def _pan(self, right: float, up: float) -> None:
        """Move the view by shares of its width and height."""
        view = self.box.viewRect()
        self.box.translateBy(x=right * view.width(), y=up * view.height())
