"""What the Predict tab's pages share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from PySide6.QtCore import Qt, Slot
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLabel, QWidget

from linreg_gui.present.one_case import Answer
from linreg_gui.present.summary import Headline
from linreg_gui.stats.result import Fit
from linreg_gui.stats.saved_model import SavedModel
from linreg_gui.ui.controls import Banner, ElidedLabel
from linreg_gui.ui.jobs import Lane
from linreg_gui.ui.panes import Veil
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets import column, panel, row, text_label

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Subject:
    saved: SavedModel
    fit: Fit | None = None  # none for a model that was opened from a file


class Page(QWidget, Generic[T]):
    """Like a FitPane, but of a model that may have no fit, and with controls that stay in view."""

    def __init__(self, session: Session, doing: str) -> None:
        super().__init__()
        self.session, self.results = session, QWidget()
        self.subject: Subject | None = None
        self.stale = True  # `results` is not of the current model and controls
        self._doing, self._lane, self._veil = doing, Lane(session.jobs, self), Veil(self.results)

    def job(self, subject: Subject) -> Callable[[], T]:
        """Bring the controls into step with the model, and return the work for the worker."""
        raise NotImplementedError

    def present(self, result: T) -> None:
        raise NotImplementedError

    def explain(self, error: Exception) -> None:
        raise NotImplementedError

    def show_subject(self, subject: Subject | None) -> None:
        self.subject = subject
        self.refresh()

    @Slot()
    def refresh(self) -> None:
        self._lane.cancel()
        self.stale = True
        if self.subject is not None and self.isVisible():
            self._veil.dim(True)
            self._lane.run(self._doing, self.job(self.subject), self._done, self._failed)

    def showEvent(self, event: QShowEvent) -> None:
        if self.stale:
            self.refresh()

    def _done(self, result: T) -> None:
        self.stale = False
        self._veil.dim(False)
        self.present(result)

    def _failed(self, error: Exception) -> None:
        self._veil.dim(False)
        self.explain(error)


class Facts(QWidget):
    """Named figures, each over its meaning."""

    def __init__(self, most: int) -> None:
        super().__init__()
        self._lines = [
            (text_label(), _selectable("heading"), text_label(role="small", wrap=True))
            for _ in range(most)
        ]
        self._panels = [
            panel(column(row(name, None, value), meaning, spacing=0))
            for name, value, meaning in self._lines
        ]
        self.setLayout(column(*self._panels))

    def show_lines(self, lines: Sequence[Headline]) -> None:
        for labels, line in zip(self._lines, lines, strict=False):
            for label, text in zip(labels, (line.name, line.value, line.meaning), strict=True):
                label.setText(text)
        for at, each in enumerate(self._panels):
            each.setVisible(at < len(lines))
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


def failure_text(error: Exception) -> str:
    return str(error) or "This was cancelled."


def _selectable(role: str) -> QLabel:
    label = text_label(role=role)
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return label
