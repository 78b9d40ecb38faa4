"""The Compare tab: models side by side, a fit for each group, suggested terms, and their table."""

from PySide6.QtWidgets import QStackedLayout, QWidget

from linreg_gui.ui.by_group.page import GroupsPage
from linreg_gui.ui.compare.models_page import ModelsPage
from linreg_gui.ui.compare.paper_page import PaperPage
from linreg_gui.ui.compare.suggest_page import SuggestPage
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import column, row
from linreg_gui.ui.widgets.segments import Segments

_PAGES = (
    ("Side by side", "Compare the present model with those that you have kept"),
    ("Groups and responses", "Fit the same model to each group, or to several responses"),
    ("Suggest terms", "Choose terms one at a time, by BIC or AIC"),
    ("Table for a paper", "Set the models in a table for a journal, to copy or save"),
)


class CompareTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.models, self.suggestions = ModelsPage(session), SuggestPage(session)
        self._segments, self._stack = Segments(_PAGES, self.show_page), QStackedLayout()
        self.setLayout(column(row(self._segments, None, margins=(12, 8, 12, 0)), self._stack))
        self._stack.addWidget(self.models)
        self.groups = GroupsPage(session)
        self._stack.addWidget(self.groups)
        self._stack.addWidget(self.suggestions)
        self.paper = PaperPage(session, self.models)
        self._stack.addWidget(self.paper)
        self.groups.wanted.connect(lambda: self.show_page(self._stack.indexOf(self.groups)))
        self.groups.announce()
        self.suggestions.applied.connect(lambda: self.show_page(0))

    def show_page(self, index: int) -> None:
        self._segments.show_index(index)
        self._stack.setCurrentIndex(index)
