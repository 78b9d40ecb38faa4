"""The row of tabs, in which those that teach are set apart, and the tools beside it."""

from PySide6.QtCore import QEvent, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QTabBar, QWidget

from linreg_gui.ui.theme import colour
from linreg_gui.ui.widgets.basic import panel, row, with_role

TEACHING = ("Descent", "Learn")
_PADDING, _MIN_PADDING = 26, 10  # pixels that a tab has beyond its text
_MARGIN = 6


class TabBar(QTabBar):
    def __init__(self) -> None:
        super().__init__(drawBase=False, expanding=False)
        self._padding = _PADDING

    def width_with(self, padding: int) -> int:
        return sum(self._tab_width(at, padding) for at in range(self.count()))

    def squeeze_into(self, room: int) -> None:
        paddings = range(_PADDING, _MIN_PADDING, -2)
        padding = next((size for size in paddings if self.width_with(size) <= room), _MIN_PADDING)
        if padding != self._padding:
            self._padding = padding
            self.setElideMode(self.elideMode())  # which makes Qt lay out the tabs again

    def tabSizeHint(self, index: int) -> QSize:
        return QSize(self._tab_width(index, self._padding), super().tabSizeHint(index).height())

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        names = list(map(self.tabText, range(self.count())))
        box = self.tabRect(names.index(TEACHING[0]))
        inset = box.height() // 4
        with QPainter(self) as painter:
            painter.fillRect(box.left(), inset, 1, box.height() - 2 * inset, colour("outline"))

    def _tab_width(self, at: int, padding: int) -> int:
        is_beside_line = TEACHING[0] in (self.tabText(at), self.tabText(at + 1))
        apart = padding // 2 if is_beside_line else 0
        return self.fontMetrics().horizontalAdvance(self.tabText(at)) + padding + apart


class TabRow(QFrame):
    """Short of room, it first drops the `tools`, which the menus also have, and then closes up."""

    def __init__(self, bar: TabBar, last: QWidget) -> None:
        super().__init__()
        self.tools = row(spacing=2)
        self._bar, self._tools, self._last = bar, panel(self.tools), last
        line = row(bar, None, self._tools, last, spacing=2, margins=(_MARGIN, 0, _MARGIN, 0))
        with_role(self, "tabs").setLayout(line)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            room = self.width() - self._last.sizeHint().width() - 3 * _MARGIN
            beside_tools = room - self._tools.sizeHint().width()
            has_room = self._bar.width_with(2 * _MIN_PADDING) <= beside_tools
            self._tools.setVisible(has_room)
            self._bar.squeeze_into(beside_tools if has_room else room)
        return super().event(event)
