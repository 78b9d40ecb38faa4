"""A number that was asked for, with its intervals and warnings."""

from collections.abc import Sequence

from PySide6.QtWidgets import QBoxLayout, QLabel, QWidget

from linreg_gui.present.predict.one_case import Answer
from linreg_gui.present.summary import Headline
from linreg_gui.ui.widgets.basic import (
    column,
    panel,
    row,
    selectable,
    show_or_hide,
    text_label,
    tip_text,
)
from linreg_gui.ui.widgets.controls import Banner, ElidedLabel


class Facts(QWidget):
    """Named figures, each over its meaning."""

    def __init__(self, count: int, brief: bool = False) -> None:
        """Make room for `count` figures. If `brief`, their meanings are shown only as tips."""
        super().__init__()
        self._brief = brief
        self._lines = [
            (
                text_label(wrap=True),
                selectable(text_label(role="heading")),
                text_label(role="small", wrap=True),
            )
            for _ in range(count)
        ]
        self._panels = [
            panel(column(_named(name, value), meaning, spacing=0))
            for name, value, meaning in self._lines
        ]
        self.setLayout(column(*self._panels, spacing=1 if brief else 6))

    def show_lines(self, lines: Sequence[Headline]) -> None:
        for labels, line in zip(self._lines, lines, strict=False):
            for label, text in zip(labels, (line.name, line.value, line.meaning), strict=True):
                label.setText(text)
                label.setVisible(bool(text) and not (self._brief and label is labels[2]))
                label.setToolTip(tip_text(line.meaning) if self._brief else "")
        for at, line_panel in enumerate(self._panels):
            line_panel.setVisible(at < len(lines))
        self.setVisible(bool(lines))


class AnswerView(QWidget):
    def __init__(self, wide: bool = False) -> None:
        """Make the view. If `wide`, it is one band, and `notices` is for the caller to place."""
        super().__init__()
        self.answer = Answer("", "")
        self._title, self._value = ElidedLabel(role="muted"), selectable(text_label(role="title"))
        self._facts, self._warning = Facts(3, brief=wide), Banner()
        self._remark = text_label(role="small", wrap=True)
        number = column(self._title, self._value, spacing=0)
        self.notices = column(self._warning, self._remark)
        if wide:
            band = row(column(number, None), column(self._facts, None), spacing=16)
            band.setStretch(0, 4)
            band.setStretch(1, 5)
            self.setLayout(band)
        else:
            self.setLayout(column(number, self._facts, self.notices))

    def show_answer(self, answer: Answer) -> None:
        self.answer = answer
        self._title.setText(answer.title)
        self._value.setText(answer.value)
        self._value.setAccessibleName(f"{answer.title}: {answer.value}")
        self._facts.show_lines(answer.lines)
        self._warning.say(answer.warning, "caution")
        show_or_hide(self._remark, answer.remark)


def _named(name: QLabel, value: QLabel) -> QBoxLayout:
    line = row(name, value)
    line.setStretch(0, 1)
    return line
