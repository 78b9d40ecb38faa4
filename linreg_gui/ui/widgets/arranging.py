"""Bars of controls that wrap."""

from collections.abc import Iterator

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from linreg_gui.ui.widgets.basic import column, row

_GAP = 8


class Wrapping(QWidget):
    """Parts side by side, or on more lines where they would be squeezed. Each has its stretch."""

    def __init__(self, *parts: tuple[QWidget, int]) -> None:
        super().__init__()
        self._parts, self._places = parts, [0] * len(parts)
        self._lines = [row(spacing=_GAP) for _ in parts]
        self.setLayout(column(*self._lines, spacing=4))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._fill()

    def event(self, event: QEvent) -> bool:
        changed = event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest)
        if changed and (places := list(self._wrapped())) != self._places:
            self._places = places
            self._fill()
        return super().event(event)

    def _wrapped(self) -> Iterator[int]:
        line = used = 0
        for part, _ in self._parts:
            width = part.minimumWidth() or part.minimumSizeHint().width()
            if used and used + width > self.width():
                line, used = line + 1, 0
            used += width + _GAP
            yield line

    def _fill(self) -> None:
        for (part, stretch), place in zip(self._parts, self._places, strict=True):
            for line in self._lines:
                line.removeWidget(part)
            self._lines[place].addWidget(part, stretch, Qt.AlignmentFlag.AlignVCenter)
