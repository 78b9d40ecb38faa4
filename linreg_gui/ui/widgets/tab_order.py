"""The order in which Tab visits controls."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QSplitter, QWidget


def order_tab_stops(widget: QWidget) -> None:
    """Make Tab visit the controls as they are laid out. Qt goes by when they were made."""
    for before, after in pairwise(_stops(widget)):
        QWidget.setTabOrder(before, after)


def _stops(part: QWidget | QLayout | None) -> Iterator[QWidget]:
    if isinstance(part, QLayout):
        for item in filter(None, map(part.itemAt, range(part.count()))):
            yield from _stops(item.widget() or item.layout())
    elif isinstance(part, QSplitter):
        for index in range(part.count()):
            yield from _stops(part.widget(index))
    elif part is not None and part.layout() is not None and part.focusProxy() is None:
        yield from _stops(part.layout())
    elif part is not None and part.focusPolicy() & Qt.FocusPolicy.TabFocus:
        yield part


def put_in_tab_order(widgets: Sequence[QWidget]) -> None:
    """Make Tab visit the widgets in this order, whenever each was made."""
    policies = [widget.focusPolicy() for widget in widgets]
    for widget in widgets:
        widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # Qt orders only what can take the focus
    for previous, widget in pairwise(widgets):
        QWidget.setTabOrder(previous, widget)
    for widget, policy in zip(widgets, policies, strict=True):
        widget.setFocusPolicy(policy)
