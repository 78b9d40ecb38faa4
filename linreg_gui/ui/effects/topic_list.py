"""The list of what there is to ask about, and of the questions that are kept."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal, Slot
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QSizePolicy

from linreg_gui.present.effects.pages import title_of
from linreg_gui.present.format import shortened
from linreg_gui.stats.questions.question import Question
from linreg_gui.ui.widgets.basic import Choice, described, tip_text, with_role

ALL, TEST = ("all",), ("test",)
_TIP = "Pick a predictor to see what it does"
Topic = str | tuple[str] | Question  # a predictor's name, ALL, TEST or a kept question
_Line = tuple[str, str, Topic | None]  # its text, its tip, and None for a heading


class TopicList(QListWidget):
    picked = Signal(object)  # by the user

    def __init__(self) -> None:
        super().__init__()
        self._lines: list[_Line] = []
        with_role(described(self, "Ask about", _TIP), "topics")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setWordWrap(True)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)
        self.currentRowChanged.connect(self._pick)
        self.folded = Choice("Ask about", _TIP, self.picked.emit)  # for where the list has no room
        self.folded.setMinimumContentsLength(10)

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().height() * 10, 1)

    def offer(self, names: Sequence[str], kept: Sequence[Question], current: Topic) -> None:
        lines: list[_Line] = [
            ("All predictors", "Each one's share of R², and its effect size", ALL),
            ("Type a test", "Any linear combination of coefficients, or a joint test", TEST),
            ("One predictor", "", None),
            *((name, name, name) for name in names),
        ]
        if kept:
            lines.append(("Kept for the report", "These go into the report and the scripts", None))
            lines += [(title_of(question), title_of(question), question) for question in kept]
        self.folded.offer(((text, topic) for text, _, topic in lines if topic is not None), current)
        with QSignalBlocker(self):
            if lines != self._lines:
                self._lines, place = lines, self.verticalScrollBar().value()
                self.clear()
                for line in lines:
                    self.addItem(self._item(*line))
                self.verticalScrollBar().setValue(place)
            self.setCurrentRow(
                next((at for at, line in enumerate(lines) if line[2] == current), -1)
            )

    def _item(self, text: str, tip: str, topic: Topic | None) -> QListWidgetItem:
        item = QListWidgetItem(shortened(text, 60))
        item.setToolTip(tip_text(tip))
        if topic is None:
            item.setFlags(Qt.ItemFlag.NoItemFlags)
            item.setTextAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignBottom)
            item.setSizeHint(QSize(1, self.fontMetrics().height() * 2))
        return item

    @Slot(int)
    def _pick(self, row: int) -> None:
        if row >= 0 and (topic := self._lines[row][2]) is not None:
            self.picked.emit(topic)
