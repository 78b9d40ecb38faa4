"""Present: a teaching tab alone in the window, in text that can be read across a room."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QApplication, QWidget

from linreg_gui.ui.theme import look
from linreg_gui.ui.widgets.basic import button, row

KEY = "F9"
TIP = "Show only this tab, large enough for a class"
_SCALE = 1.45  # of the usual text size


class PresentBar(QWidget):
    """The buttons beside the header on the tabs that teach."""

    toggled = Signal()
    left = Signal()  # for the start page

    def __init__(self) -> None:
        super().__init__()
        self._present = button("Present", f"{TIP} ({KEY})", self.toggled.emit, icon="frame")
        self._leave = button("Leave", f"Stop presenting (Esc or {KEY})", self.toggled.emit, "link")
        self._back = button("Start page", "Go back to the start page", self.left.emit, icon="left")
        self.setLayout(row(self._back, self._present, self._leave, margins=(0, 4, 12, 0)))

    def show_state(self, presenting: bool, has_project: bool) -> None:
        self._present.setVisible(not presenting)
        self._leave.setVisible(presenting)
        self._back.setVisible(not (presenting or has_project))


def enlarge_text(widgets: Sequence[QWidget], enlarged: bool) -> None:
    """Enlarge the text in those widgets, unless the user's own is larger. Plots follow it."""
    points = QApplication.font().pointSizeF() * max(_SCALE / look().scale, 1)
    sheet = f"* {{ font-size: {points:.1f}pt; }} "
    sheet += f'QLabel[role="large"] {{ font-size: {1.25 * points:.1f}pt; }}'
    for widget in widgets:
        if widget.styleSheet() != (wanted := sheet if enlarged else ""):
            widget.setStyleSheet(wanted)
