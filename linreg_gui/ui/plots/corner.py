"""The controls in a plot's top right corner."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from linreg_gui.ui.plots.canvas import Canvas
from linreg_gui.ui.widgets.basic import panel, row


class Corner:
    """Controls that stay, and beside them tools that show only under the pointer."""

    def __init__(self, canvas: Canvas, make_tools: Callable[[], Sequence[QWidget]]) -> None:
        self._canvas, self._make_tools = canvas, make_tools
        self._pinned: list[QWidget] = []  # from the right
        self._tools: QWidget | None = None  # made when the pointer first comes

    def pin(self, control: QWidget) -> None:
        self._pinned.insert(0, control)
        control.setParent(self._canvas)

    def show_tools(self, shown: bool) -> None:
        if shown and self._tools is None:
            self._tools = panel(row(*self._make_tools(), spacing=0), "surface")
            self._tools.setParent(self._canvas)
        if self._tools is not None:
            self.arrange()
            self._tools.setVisible(shown)

    def arrange(self) -> None:
        canvas = self._canvas
        right, canvas.pinned = canvas.width() - 4, 0
        for control in self._pinned:
            control.adjustSize()
            canvas.pinned += control.width()
            control.move(right - canvas.pinned, 0)
        if self._tools is not None:
            self._tools.adjustSize()
            self._tools.move(right - canvas.pinned - self._tools.width(), 0)
