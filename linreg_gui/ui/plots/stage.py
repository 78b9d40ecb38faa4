"""Where an enlarged plot stands: over all of the window but its menus and status bar."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QWidget

from linreg_gui.ui.widgets.basic import Act, button, column, row, text_label
from linreg_gui.ui.widgets.controls import Cover, ElidedLabel
from linreg_gui.ui.widgets.keyboard import ring_focus


def host_of(plot: QWidget) -> QWidget:
    """Find the part of a plot's window that lies between its menus and its status bar."""
    window = plot.window()
    return (window.centralWidget() if isinstance(window, QMainWindow) else None) or window


class Stage(Cover):
    """Shows a plot enlarged. It borrows `parts` from `home`, and `leave` must take them back."""

    def __init__(self, home: QWidget, parts: Sequence[QWidget], leave: Act) -> None:
        super().__init__(host_of(home), "surface")
        self._home, self._plot, self._leave = home, parts[0], leave
        self._back = button("Back", "Return the plot to its place (Esc)", leave, icon="left")
        self.status = ElidedLabel()
        self.status.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        top = row(self._back, text_label("or press Esc", "small"), self.status, spacing=8)
        top.setStretch(2, 1)
        layout = column(top, *parts, margins=10)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.show()

    def focusNextPrevChild(self, forwards: bool) -> bool:
        """Keep Tab out of the controls underneath."""
        (self._plot if self._back.hasFocus() else self._back).setFocus()
        ring_focus(self)
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._leave()
        else:  # such as Space, which plays a descent
            QApplication.sendEvent(self._home, event)
            event.accept()
