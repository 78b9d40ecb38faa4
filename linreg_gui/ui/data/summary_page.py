"""Each column's summary, with its histogram."""

from collections.abc import Callable, Hashable
from functools import partial

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from linreg_gui.present.data.summary import FIRST_STATISTIC, SHAPE, Overview, overview
from linreg_gui.project.project import Project
from linreg_gui.ui.panes import ProjectPane
from linreg_gui.ui.session import Session
from linreg_gui.ui.theme import colour
from linreg_gui.ui.widgets.basic import column
from linreg_gui.ui.widgets.item_views import LEFT, Index
from linreg_gui.ui.widgets.tables import TableCard


class _Histograms(QStyledItemDelegate):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.counts: list[tuple[int, ...]] = []

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        counts, room = self.counts[index.row()], QRectF(option.rect).adjusted(5, 3, -5, -3)
        step, tallest = room.width() / max(len(counts), 4), max(counts, default=0)
        for at, count in enumerate(counts):
            height = count and max(room.height() * count / tallest, 1)
            bar = QRectF(room.left() + at * step, room.bottom() - height, step - (step > 4), height)
            painter.fillRect(bar, colour("accent", 0.75))


class _Levels(QStyledItemDelegate):
    """A category has no mean or quartiles, so its levels take their place."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.texts: list[str] = []

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if levels := self.texts[index.row()]:
            option.text = "  " + levels
            option.displayAlignment = LEFT


class SummaryPage(ProjectPane[Overview]):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Summarising")
        self._card, self._histograms = TableCard(session), _Histograms(self)
        self._levels = _Levels(self)
        self.body.setLayout(column(self._card, margins=(6, 0, 2, 6)))
        self.setLayout(self.content)

    def inputs(self, project: Project) -> Hashable:
        return project.rows_key

    def job(self, project: Project) -> Callable[[], Overview]:
        return partial(overview, project)

    def present(self, result: Overview) -> None:
        self._histograms.counts, self._levels.texts = result.histograms, result.levels
        view, headings = self._card.view, [field.heading for field in result.table.fields]
        first = headings.index(FIRST_STATISTIC)
        view.setItemDelegateForColumn(headings.index(SHAPE), self._histograms)
        view.setItemDelegateForColumn(first, self._levels)
        view.clearSpans()
        self._card.show_table(result.table)
        for line, levels in enumerate(result.levels):
            if levels:
                view.setSpan(line, first, 1, len(headings) - first)
