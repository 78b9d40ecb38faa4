"""How a table of results is painted: numbers on their points, and a heading over an interval."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from linreg_gui.present.table import Table
from linreg_gui.ui.theme import colour
from linreg_gui.ui.widgets.item_views import RIGHT, Index

MARGIN = 7  # pixels at each side of a cell's text


class OnThePoint(QStyledItemDelegate):
    """Sets numbers so that their decimal points line up."""

    table: Table | None = None
    tails: tuple[int, ...] = ()  # in each column, the pixels from the point to the right margin

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        field = None if self.table is None else self.table.fields[index.column()]
        if field is None or field.style is None or isinstance(field.values[index.row()], str):
            super().paint(painter, option, index)
            return
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, colour("selection"))
        text, width = field.text(index.row()), option.fontMetrics.horizontalAdvance
        short_by = max(self.tails[index.column()] - width(field.tail(index.row())), 0)
        room = option.rect.adjusted(0, 0, -MARGIN - short_by, 0)
        room.setRight(max(room.right(), min(room.left() + width(text), option.rect.right())))
        painter.setFont(option.font)
        painter.setPen(colour("text"))
        painter.drawText(room, RIGHT, text)


class Headings(QHeaderView):
    """Column headings, of which some stand over two columns."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.pairs: dict[int, tuple[str, int]] = {}  # first column: heading, width of its numbers

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            painter.setPen(colour("muted"))
            for first, (text, filled) in self.pairs.items():
                left = self.sectionViewportPosition(first + 1) - MARGIN - filled
                right = self.sectionViewportPosition(first + 1) + self.sectionSize(first + 1)
                box = QRect(left, 0, right - MARGIN - left, self.height() - 1)
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
                painter.fillRect(box.left(), box.height(), box.width(), 1, colour("faint"))
