"""The Compare tab: models side by side, a fit for each group, suggested terms, and their table."""

from collections.abc import Iterator
from functools import cached_property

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
        self._session = session
        self._segments, self._stack = Segments(_PAGES, self.show_page), QStackedLayout()
        self.setLayout(column(row(self._segments, None, margins=(12, 8, 12, 0)), self._stack))
        self.models, self.groups = ModelsPage(session), GroupsPage(session)
        self._stack.addWidget(self.models)
        self._stack.addWidget(self.groups)
        self.groups.wanted.connect(lambda: self.show_page(1))
        self.groups.announce()

    @cached_property
    def suggestions(self) -> SuggestPage:
        self._stack.addWidget(page := SuggestPage(self._session))
        page.applied.connect(lambda: self.show_page(0))
        return page

    @cached_property
    def paper(self) -> PaperPage:
        self._stack.addWidget(page := PaperPage(self._session, self.models))
        return page

    def parts(self) -> Iterator[QWidget]:
        """Yield the pages in their order, building each that is not there yet."""
        return (getattr(self, name) for name in ("models", "groups", "suggestions", "paper"))

    def show_page(self, index: int) -> None:
        self._segments.show_index(index)
        self._stack.setCurrentWidget([*self.parts()][index])
