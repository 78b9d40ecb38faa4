"""Buttons in a line that wraps."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from linreg_gui.ui.widgets.tab_order import put_in_tab_order

_GAP = 4


class Flow(QWidget):
    """Widgets in a line that wraps. It hides itself while it holds nothing."""

    def __init__(self) -> None:
        super().__init__()
        self.held: Sequence[QWidget] = ()
        self._shown: Sequence[QWidget] = ()
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def hold(self, widgets: Sequence[QWidget]) -> None:
        for widget in self.held:
            widget.hide()
            widget.deleteLater()
        self.held = widgets
        for widget in widgets:
            widget.setParent(self)
        put_in_tab_order([self, *widgets])
        if self.parentWidget() is not None:  # or it would show as a window of its own
            self.setVisible(bool(widgets))
        self.show_first(len(widgets))

    def show_first(self, count: int) -> None:
        self._shown = self.held[:count]
        for index, widget in enumerate(self.held):
            widget.setVisible(index < count)
        self.updateGeometry()
        self._arrange()

    def heightForWidth(self, width: int) -> int:
        return max((place.bottom() + 2 for place in self._places(width)), default=0)

    def sizeHint(self) -> QSize:
        return QSize(1, self.heightForWidth(1 << 20))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        for widget, place in zip(self._shown, self._places(self.width()), strict=True):
            widget.setGeometry(place)

    def _places(self, width: int) -> Iterator[QRect]:
        x, y, bottom = 0, 2, 2
        for widget in self._shown:
            size = widget.sizeHint().boundedTo(QSize(width, 1 << 20))
            if x and x + size.width() > width:
                x, y = 0, bottom + _GAP
            yield QRect(x, y, size.width(), size.height())
            x, bottom = x + size.width() + _GAP, max(bottom, y + size.height())
