"""The tick that keeps a question with the project."""

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QCheckBox

from linreg_gui.stats.questions.question import Question
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import described

_TEXT = "Keep for the report"


class KeepBox(QCheckBox):
    def __init__(self, session: Session) -> None:
        super().__init__(_TEXT)
        self._session = session
        self._question: Question | None = None
        tip = "Save this question with the project, and put its answer in the report and scripts"
        described(self, _TEXT, tip)
        self.clicked.connect(self._toggle)
        session.changed.connect(self._follow)

    def show_question(self, question: Question | None) -> None:
        """Offer to keep a question, or hide if there is none."""
        self._question = question
        self.setVisible(question is not None)
        self._follow()

    @Slot()
    def _follow(self) -> None:
        project = self._session.project
        self.setChecked(project is not None and self._question in project.questions)

    @Slot()
    def _toggle(self) -> None:
        project, question = self._session.project, self._question
        if project is None or question is None:
            return
        if question in project.questions:
            self._session.edit("drop the question", project.withdrawing(question))
        else:
            self._session.edit("keep the question", project.asking(question))
