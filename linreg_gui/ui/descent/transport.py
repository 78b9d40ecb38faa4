"""Play, pause, step and scrub along a run."""

import time

from PySide6.QtCore import Qt, QTimer, Signal, Slot
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QSlider, QWidget

from linreg_gui.ui.controls import ElidedLabel
from linreg_gui.ui.icons import set_icon
from linreg_gui.ui.widgets import Choice, described, row, tool_button

_SPEEDS = (1, 3, 10, 30, 100, 300)  # kept steps a second
_FRAME = 25  # ms


class Transport(QWidget):
    moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._timer = QTimer(self, interval=_FRAME, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._due = self._ticked = 0.0
        self._play = tool_button("play", "Play", act=self._toggle)
        back = tool_button("back", "Step back", "Go back one step", lambda: self._step(-1))
        step = tool_button("step", "Step", "Take one step", lambda: self._step(1))
        start = tool_button(
            "reload", "Rewind", "Go to the start", lambda: self._step(-self.position)
        )
        for each in back, step:
            each.setAutoRepeat(True)
        tip = "Drag through the run. It keeps every early step, and ever fewer of the later ones."
        self._scrubber = described(QSlider(Qt.Orientation.Horizontal), "Position", tip)
        self._scrubber.valueChanged.connect(self.moved)
        self._scrubber.actionTriggered.connect(self.pause)
        self._speed = Choice("Speed", "Steps shown each second", lambda speed: None)
        self._speed.offer([(f"{speed} a second", speed) for speed in _SPEEDS], 10)
        self._speed.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.status = ElidedLabel()
        longest = "Iteration 100,000 · epoch 1,000 · J = 1,000,000"
        self.status.setFixedWidth(self.fontMetrics().horizontalAdvance(longest))
        buttons = row(start, back, self._play, step, spacing=0)
        self.setLayout(row(buttons, self._scrubber, self.status, self._speed, spacing=10))
        self.pause()

    @property
    def position(self) -> int:
        return self._scrubber.value()

    def stand(self, position: int, count: int) -> None:
        """At one of so many positions, without a signal."""
        self.pause()
        self._scrubber.blockSignals(True)
        self._scrubber.setRange(0, count - 1)
        self._scrubber.setValue(position)
        self._scrubber.blockSignals(False)

    def play(self) -> None:
        if self.position == self._scrubber.maximum():
            self._scrubber.setValue(0)
        self._due, self._ticked = 0.0, time.monotonic()
        self._timer.start()
        set_icon(described(self._play, "Pause", "Pause the run"), "pause", "accent")

    @Slot()
    def pause(self) -> None:
        self._timer.stop()
        set_icon(described(self._play, "Play", "Play the run step by step"), "play", "accent")

    def hideEvent(self, event: QHideEvent) -> None:
        self.pause()

    def _toggle(self) -> None:
        (self.pause if self._timer.isActive() else self.play)()

    def _step(self, by: int) -> None:
        self.pause()
        self._scrubber.setValue(self.position + by)

    @Slot()
    def _tick(self) -> None:
        """By the clock, so that a slow frame skips steps and the speed stays true."""
        now = time.monotonic()
        steps, self._due = divmod(self._due + (now - self._ticked) * self._speed.value, 1)
        self._ticked = now
        self._scrubber.setValue(self.position + int(steps))
        if self.position == self._scrubber.maximum():
            self.pause()
