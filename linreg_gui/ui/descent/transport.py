"""Play, pause, step and scrub along a run."""

import time
from functools import partial

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, QTimer, Signal, Slot
from PySide6.QtGui import QFocusEvent, QHideEvent, QKeyEvent
from PySide6.QtWidgets import QSizePolicy, QSlider, QWidget

from linreg_gui.ui.widgets.basic import Act, Choice, button, described, row, tool_button
from linreg_gui.ui.widgets.controls import ElidedLabel
from linreg_gui.ui.widgets.icons import set_icon

_SPEEDS = (1, 3, 10, 30, 100, 300)  # kept steps a second
_FRAME = 25  # ms
_PLAIN = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.KeypadModifier


class PlaybackPage(QWidget):
    """A page that passes its focus to Play, as soon as that can have it."""

    def __init__(self) -> None:
        super().__init__(focusPolicy=Qt.FocusPolicy.ClickFocus)
        self.play_button: QWidget | None = None

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.pass_focus()

    def pass_focus(self) -> None:
        play = self.play_button
        if self.hasFocus() and play is not None and play.isVisible() and play.isEnabled():
            play.setFocus()


class Transport(QWidget):
    """The playback controls. As an event filter on a widget, it takes that widget's keys."""

    moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._timer = QTimer(self, interval=_FRAME, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._due = self._ticked = 0.0
        self.play_button = button("Play", "", self._toggle, "primary")
        self.play_button.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.play_button.installEventFilter(self)
        self._keys: dict[Qt.Key, Act] = {
            Qt.Key.Key_Space: self._toggle,
            Qt.Key.Key_Left: partial(self._step, -1),
            Qt.Key.Key_Right: partial(self._step, 1),
            Qt.Key.Key_Home: self.rewind,
            Qt.Key.Key_End: lambda: self._step(self._scrubber.maximum()),
        }
        start, back, step = (
            tool_button(icon, name, tip, self._keys[key])
            for icon, name, tip, key in (
                ("reload", "Rewind", "Go to the start (Home)", Qt.Key.Key_Home),
                ("back", "Step back", "Go back a step (left arrow)", Qt.Key.Key_Left),
                ("step", "Step", "Take a step (right arrow)", Qt.Key.Key_Right),
            )
        )
        for each in back, step:
            each.setAutoRepeat(True)
        tip = "Drag through the run. It keeps every early step, and ever fewer of the later ones."
        self._scrubber: QSlider = described(QSlider(Qt.Orientation.Horizontal), "Position", tip)
        self._scrubber.valueChanged.connect(self.moved)
        self._scrubber.actionTriggered.connect(self.pause)
        self._speed = Choice("Speed", "Steps shown each second", lambda speed: None)
        self._speed.offer([(f"{speed} a second", speed) for speed in _SPEEDS], 10)
        self._speed.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.status = ElidedLabel()
        self.status.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        buttons = row(self.play_button, start, back, step, spacing=2)
        layout = row(buttons, self._scrubber, self.status, self._speed, spacing=10)
        layout.setStretch(1, 1)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self._set_widths()
        self.pause()

    @property
    def position(self) -> int:
        return self._scrubber.value()

    def stand(self, position: int, count: int) -> None:
        """Stop at one of `count` positions, without a signal."""
        self.pause()
        with QSignalBlocker(self._scrubber):
            self._scrubber.setRange(0, count - 1)
            self._scrubber.setValue(position)

    def set_presenting(self, presenting: bool) -> None:
        self.status.setVisible(not presenting)  # the header has it

    def rewind(self) -> None:
        self._step(-self.position)

    def play(self) -> None:
        if self.position == self._scrubber.maximum():
            self._scrubber.setValue(0)
        self._due, self._ticked = 0.0, time.monotonic()
        self._timer.start()
        self._offer("Pause", "Pause the run (Space)")

    @Slot()
    def pause(self) -> None:
        self._timer.stop()
        self._offer("Play", "Play the run step by step (Space)")

    def hideEvent(self, event: QHideEvent) -> None:
        self.pause()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.StyleChange) and self.layout():
            self._set_widths()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        act = self._keys.get(Qt.Key(event.key()))
        if (
            act is None
            or event.modifiers() not in _PLAIN
            or not (self.isVisible() and self.isEnabled())
        ):
            return False
        if not (event.isAutoRepeat() and event.key() == Qt.Key.Key_Space):
            act()
        event.accept()
        return True

    def _set_widths(self) -> None:
        """Fix the widths for any text, so that nothing shifts in playback."""
        metrics = self.fontMetrics()
        self.play_button.setFixedWidth(metrics.horizontalAdvance("Pause") + metrics.height() + 34)
        self.status.setMinimumWidth(metrics.horizontalAdvance("Step 1,000"))

    def _offer(self, name: str, tip: str) -> None:
        self.play_button.setText(name)
        set_icon(described(self.play_button, name, tip), name.lower(), "white")

    def _toggle(self) -> None:
        (self.pause if self._timer.isActive() else self.play)()

    def _step(self, by: int) -> None:
        self.pause()
        self._scrubber.setValue(self.position + by)

    @Slot()
    def _tick(self) -> None:
        """Advance by the clock, so that a slow frame skips steps and the speed stays true."""
        now = time.monotonic()
        steps, self._due = divmod(self._due + (now - self._ticked) * self._speed.value, 1)
        self._ticked = now
        self._scrubber.setValue(self.position + int(steps))
        if self.position == self._scrubber.maximum():
            self.pause()
