"""A plot whose points, and perhaps a line, can be moved with the mouse or the keys."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent

from linreg_gui.arrays import Floats
from linreg_gui.present.figure import Figure, Points, Tone
from linreg_gui.present.learn.line_and_cost import Hypothesis
from linreg_gui.present.learn.scatter import Scatter, first_points
from linreg_gui.ui.plots.view import PlotView
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.keyboard import ARROWS, ENTER

MOUSE = "Click to add a point, drag to move it, and right-click to remove it."
KEYS = "Space picks the next point, the arrows move it, Enter adds one and Delete removes it."
_POINT_RADIUS, _LINE_RADIUS = 11, 7  # pixels from the pointer within which one is meant
_LINE = -1  # in place of a grip's index
_BY_TAB = Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason
_KEY_STEP = 0.01  # of the frame


class SketchPlot(PlotView):
    """Its grips are the line's two handles, if there is a line, and then the points."""

    edited = Signal(object)  # a Scatter
    line_moved = Signal(object)  # a Hypothesis
    hinted = Signal(str)  # how to use the mouse, or the keys once they are in use

    def __init__(self, session: Session) -> None:
        super().__init__(session, captioned=False, picking=True, editable=False)
        self._scatter, self._plain = first_points(), self.figure
        self._line: Hypothesis | None = None
        self._held: int | None = None  # by the mouse
        self._chosen: int | None = None  # by the keys
        self.canvas.installEventFilter(self)
        self.canvas.viewport().installEventFilter(self)

    def show_sketch(self, figure: Figure, scatter: Scatter, line: Hypothesis | None = None) -> None:
        self._scatter, self._line, self._plain = scatter, line, figure
        grips = self._grips()
        if self._chosen is not None and self._chosen < grips.shape[1]:
            x, y = grips[:, [self._chosen]]
            marks = (
                Points(x, y, colour=Tone.INK, size=2.4),
                Points(x, y, colour=Tone.MODEL, size=1.6),
            )
            figure = replace(figure, layers=(*figure.layers, *marks))
        self.show_figure(figure, keep_view=True)
        self.hinted.emit(MOUSE if self._chosen is None else KEYS)
        self.canvas.setAccessibleDescription(f"{MOUSE} {KEYS}")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and watched is not self.canvas:
            return self.canvas.mode != "pan" and self._use_mouse(event)
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            return self._use_key(event)
        if isinstance(event, QFocusEvent) and watched is self.canvas:
            self._choose(0 if event.gotFocus() and event.reason() in _BY_TAB else None)
        return False

    @property
    def _first_point(self) -> int:
        return 0 if self._line is None else len(self._line.handles.x)

    def _grips(self) -> Floats:
        points = np.array([self._scatter.x, self._scatter.y])
        if self._line is None:
            return points
        return np.hstack([[self._line.handles.x, self._line.handles.y], points])

    def _grip_at(self, pixel: QPointF) -> int | None:
        x, y = self.canvas.values_at(pixel)
        scale = np.array(self.canvas.pixels) / np.ptp(self.canvas.shown, axis=1)
        scale /= self.canvas.magnified
        distances = np.hypot(*((self._grips().T - (x, y)) * scale).T)
        if len(near := np.flatnonzero(distances <= _POINT_RADIUS)):
            is_handle = near[0] < self._first_point  # which a crowd of points must not hide
            return int(near[0] if is_handle else distances.argmin())
        if self._line is not None:
            above = (y - self._line.at(np.array(x))) * scale[1]
            if abs(above) <= _LINE_RADIUS * np.hypot(1, self._line.theta[1] * scale[1] / scale[0]):
                return _LINE
        return None

    def _use_mouse(self, event: QMouseEvent) -> bool:
        place, kind = self.canvas.values_at(event.position()), event.type()
        if kind == QEvent.Type.MouseButtonRelease:
            held, self._held = self._held, None
            return held is not None
        if kind == QEvent.Type.MouseMove and self._held is not None:
            self._move(self._held, *place)
            return True
        grip = self._grip_at(event.position())
        if kind == QEvent.Type.MouseMove:
            shape = Qt.CursorShape.CrossCursor if grip is None else Qt.CursorShape.OpenHandCursor
            self.canvas.viewport().setCursor(shape)
            return False
        if event.button() is Qt.MouseButton.RightButton:
            return grip is not None and self._remove(grip)
        in_view = all(
            low <= at <= high for at, (low, high) in zip(place, self.canvas.shown, strict=True)
        )
        if event.button() is not Qt.MouseButton.LeftButton or (grip is None and not in_view):
            return False
        self._chosen, self._held = None, self._add(*place) if grip is None else grip
        return True

    def _use_key(self, event: QKeyEvent) -> bool:
        key, count = Qt.Key(event.key()), self._grips().shape[1]
        shifted = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        chosen = self._chosen if self._chosen is not None and self._chosen < count else None
        if key in (*ENTER, Qt.Key.Key_Insert):
            self._choose(self._add(*np.mean(self.canvas.shown, axis=1)))
        elif key not in (*ARROWS, Qt.Key.Key_Space, Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            return False
        elif chosen is None:
            self._choose(0 if count else None)
        elif key == Qt.Key.Key_Space:
            self._choose((chosen + (-1 if shifted else 1)) % count)
        elif key in ARROWS:
            step = _KEY_STEP * (5 if shifted else 1) * np.ptp(self.canvas.shown, axis=1)
            self._move(chosen, *(self._grips()[:, chosen] + step * ARROWS[key]))
        else:
            self._chosen = min(chosen, count - 2) if count > 1 else None
            self._remove(chosen)
        return True

    def _choose(self, grip: int | None) -> None:
        self._chosen = grip
        self.show_sketch(self._plain, self._scatter, self._line)

    def _add(self, x: float, y: float) -> int:
        grip = self._grips().shape[1]
        self.edited.emit(self._scatter.adding(x, y))
        return int(grip)

    def _move(self, grip: int, x: float, y: float) -> None:
        if self._line is None or grip >= self._first_point:
            if grip - self._first_point < len(self._scatter):
                self.edited.emit(self._scatter.moving(grip - self._first_point, x, y))
        elif grip == _LINE:
            self.line_moved.emit(self._line.through(x, y))
        else:
            self.line_moved.emit(self._line.turned(grip, y))

    def _remove(self, grip: int) -> bool:
        if grip >= self._first_point:
            self.edited.emit(self._scatter.removing(grip - self._first_point))
        return grip >= self._first_point


class PickPlot(PlotView):
    """A plot on which a place is picked by a click or a drag, and `nudged` by the arrows."""

    nudged = Signal(int, int)

    def __init__(self, session: Session) -> None:
        super().__init__(session, captioned=False, picking=True, editable=False)
        self.canvas.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        if (arrow := ARROWS.get(Qt.Key(event.key()))) is not None:
            self.nudged.emit(*arrow)
        return arrow is not None
