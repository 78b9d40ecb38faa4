"""What Qt leaves out for those who work from the keyboard."""

from collections.abc import Mapping

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QGraphicsView,
    QPushButton,
    QTabBar,
    QTableView,
    QToolButton,
    QWidget,
)

from linreg_gui.ui.widgets.basic import Act
from linreg_gui.ui.widgets.controls import Cover

ENTER = Qt.Key.Key_Return, Qt.Key.Key_Enter
ENTER_OR_SPACE = *ENTER, Qt.Key.Key_Space
ARROWS = {  # as steps to the right and up
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}


class FocusRing(Cover):
    """Outlines a widget until it loses the focus."""

    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget, "ring")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut:
            self.hide()
            self.deleteLater()
        return super().eventFilter(watched, event)


def ring_focus(window: QWidget) -> None:
    """Outline the widget that Tab has reached, unless its own border shows the focus."""
    if isinstance(widget := window.focusWidget(), QGraphicsView | QTableView | QTabBar):
        FocusRing(widget)


def enter_presses(window: QWidget, event: QKeyEvent) -> bool:
    """Press the button that has the focus, if the key is Enter. Says whether it did."""
    button = window.focusWidget()
    entered = event.key() in ENTER and not event.isAutoRepeat()
    if entered and isinstance(button, QPushButton | QToolButton):
        button.click()
        return True
    return False


def claim_keys(event: QEvent, acts: Mapping[QKeySequence.StandardKey, Act]) -> bool:
    """Act on keys that would otherwise be the window's shortcuts. Says whether it is one."""
    kinds = QEvent.Type.ShortcutOverride, QEvent.Type.KeyPress
    if not isinstance(event, QKeyEvent) or event.type() not in kinds:
        return False
    if (key := next(filter(event.matches, acts), None)) is None:
        return False
    event.accept()
    if event.type() == QEvent.Type.KeyPress:
        acts[key]()
    return True
