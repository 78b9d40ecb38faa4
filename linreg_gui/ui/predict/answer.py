"""A number that was asked for, with its intervals and warnings."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QLabel, QWidget

from linreg_gui.present.predict.one_case import Answer
from linreg_gui.present.summary import Headline
from linreg_gui.ui.widgets.basic import column, panel, row, text_label
from linreg_gui.ui.widgets.controls import Banner, ElidedLabel


class Facts(QWidget):
    """Named figures, each over its meaning."""

    def __init__(self, most: int) -> None:
        super().__init__()
        self._lines = [
            (text_label(wrap=True), _selectable("heading"), text_label(role="small", wrap=True))
            for _ in range(most)
        ]
        self._panels = [
            panel(column(_named(name, value), meaning, spacing=0))
            for name, value, meaning in self._lines
        ]
        self.setLayout(column(*self._panels))

    def show_lines(self, lines: Sequence[Headline]) -> None:
        for labels, line in zip(self._lines, lines, strict=False):
            for label, text in zip(labels, (line.name, line.value, line.meaning), strict=True):
                label.setText(text)
                label.setVisible(bool(text))
        for at, line_panel in enumerate(self._panels):
            line_panel.setVisible(at < len(lines))
        self.setVisible(bool(lines))


class AnswerView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.answer = Answer("", "")
        self._title, self._value = ElidedLabel(role="muted"), _selectable("title")
        self._facts, self._warning = Facts(2), Banner()
        self._remark = text_label(role="small", wrap=True)
        number = column(self._title, self._value, spacing=0)
        self.setLayout(column(number, self._facts, self._warning, self._remark))

    def show_answer(self, answer: Answer) -> None:
        self.answer = answer
        self._title.setText(answer.title)
        self._value.setText(answer.value)
        self._value.setAccessibleName(f"{answer.title}: {answer.value}")
        self._facts.show_lines(answer.lines)
        self._warning.say(answer.warning, "caution")
        self._remark.setText(answer.remark)
        self._remark.setVisible(bool(answer.remark))


def _named(name: QLabel, value: QLabel) -> QBoxLayout:
    line = row(name, value)
    line.setStretch(0, 1)
    return line


def _selectable(role: str) -> QLabel:
    label = text_label(role=role)
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return label
