"""A list of names, each with a tick box."""

from collections.abc import Container, Iterable

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from linreg_gui.ui.widgets.basic import described, with_role

_TICKED, _UNTICKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class TickList(QListWidget):
    def __init__(self, name: str, tip: str, texts: Iterable[str], ticked: Container[str]) -> None:
        super().__init__()
        with_role(described(self, name, tip), "card").setUniformItemSizes(True)
        size = QSize(40, self.fontMetrics().height() + 8)
        for text in texts:
            item = QListWidgetItem(text, self)
            item.setSizeHint(size)
            item.setCheckState(_TICKED if text in ticked else _UNTICKED)

    def ticked(self) -> list[str]:
        items = map(self.item, range(self.count()))
        return [item.text() for item in items if item.checkState() is _TICKED]
