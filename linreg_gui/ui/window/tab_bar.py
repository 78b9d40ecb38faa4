"""The row of tabs, in which those that teach are set apart."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QTabBar

from linreg_gui.ui.theme import colour

TEACHING = ("Descent", "Learn")
_APART = 12  # pixels added to the tabs on both sides of the dividing line


class TabBar(QTabBar):
    def __init__(self) -> None:
        super().__init__(drawBase=False, expanding=False)

    def tabSizeHint(self, index: int) -> QSize:
        is_beside_line = TEACHING[0] in (self.tabText(index), self.tabText(index + 1))
        return super().tabSizeHint(index) + QSize(_APART if is_beside_line else 0, 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        for box in (
            self.tabRect(at) for at in range(self.count()) if self.tabText(at) == TEACHING[0]
        ):
            inset = box.height() // 4
            with QPainter(self) as painter:
                painter.fillRect(box.left(), inset, 1, box.height() - 2 * inset, colour("outline"))
