"""The page of an open project: the model on the left, tabs in the middle, verdicts on the right."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

from PySide6.QtCore import Qt, Signal, Slot
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QPushButton, QStackedLayout, QWidget

from linreg_gui.advice.finding import Finding, Remedy
from linreg_gui.ui.checks.cards import CardsPanel
from linreg_gui.ui.checks.preview import PreviewPage, RemedyPreview
from linreg_gui.ui.checks.rail import VerdictRail
from linreg_gui.ui.checks.tab import ChecksTab
from linreg_gui.ui.compare.tab import CompareTab
from linreg_gui.ui.data.tab import DataTab
from linreg_gui.ui.descent.tab import DescentTab
from linreg_gui.ui.effects.tab import EffectsTab
from linreg_gui.ui.fit.tab import FitTab
from linreg_gui.ui.model.panel import ModelPanel
from linreg_gui.ui.predict.tab import PredictTab
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import column, described, panel, row, scrolling, tool_button
from linreg_gui.ui.widgets.segments import Segments
from linreg_gui.ui.window.columns import Columns
from linreg_gui.ui.window.header import Header
from linreg_gui.ui.window.presenting import PresentBar, enlarge_text
from linreg_gui.ui.window.tab_bar import TEACHING, TabBar, TabRow


def _learn_tab(session: Session) -> QWidget:
    from linreg_gui.ui.learn.tab import LearnTab

    return LearnTab(session)


# Each tab's class and tip. A tab is built when it is first needed.
TABS: dict[str, tuple[Callable[[Session], QWidget], str]] = {
    "Data": (DataTab, "The rows: look, sort, edit, filter and explore"),
    "Fit": (FitTab, "The fit, its coefficients and its tests"),
    "Checks": (ChecksTab, "The residual plots behind each verdict"),
    "Effects": (EffectsTab, "What each predictor does: means, differences, slopes and tests"),
    "Predict": (PredictTab, "Predict new cases, find the best settings, or solve for x"),
    "Compare": (CompareTab, "Keep models side by side, and suggest terms"),
    "Descent": (DescentTab, "Watch gradient descent find the fit"),
    "Learn": (_learn_tab, "Play with the ideas: cost, R², the normal equation and more"),
}


class Workspace(Columns):
    lessons_opened = Signal()  # with no project, so that Learn stands alone

    def __init__(self, session: Session, pages: QStackedLayout) -> None:
        super().__init__()
        pages.addWidget(self)  # first, since Qt styles all that it holds again when it moves
        self.session = session
        self._tabs: dict[str, Any] = {}
        self._builders: dict[str, Iterator[object]] = {}
        self._views: dict[str, Any] = {}
        self._preview: QWidget | None = None
        self._awaits_first_predictor = self.presenting = False
        self.model, self.header = ModelPanel(session), Header(session)
        self.bar = described(TabBar(), "Tabs", f"Ctrl+1 to Ctrl+{len(TABS)}")
        for name, (_, tip) in TABS.items():
            self.bar.setTabToolTip(self.bar.addTab(name), tip)
        tip = "Fold or unfold the verdicts"
        self._fold = tool_button("sidebar", "Verdicts", tip, self.toggle_right)
        self._tab_row, self.present_bar = TabRow(self.bar, self._fold), PresentBar()
        self.tools = self._tab_row.tools
        self._pages = QStackedLayout()
        top = row(self.header, self.present_bar, spacing=0)
        top.setStretch(0, 1)
        middle = column(top, self._tab_row, self._pages, spacing=0)
        middle.setStretch(2, 1)
        self.cards, self.rail = CardsPanel(session), VerdictRail(session)
        self.hold(scrolling(self.model), panel(middle, "surface"), self.cards, self.rail)
        self._connect()

    def _connect(self) -> None:
        self.bar.currentChanged.connect(self._show_current)
        self.bar.tabBarClicked.connect(self._close_preview)
        self.cards.check_opened.connect(self._show_check)
        self.rail.check_opened.connect(self._show_check)
        self.cards.preview_wanted.connect(self._show_preview)
        self.cards.mend_wanted.connect(self.show_mending)
        self.session.tab_wanted.connect(self.show_tab)
        self.session.changed.connect(self._follow)
        self.session.opened.connect(self._stop_presenting)
        self.present_bar.toggled.connect(self.toggle_presenting)

    @property
    def tab_name(self) -> str:
        return self.bar.tabText(self.bar.currentIndex())

    def tab(self, name: str) -> Any:
        if name not in self._tabs:
            deque(self.building(name), 0)
        return self._tabs[name]

    def building(self, name: str) -> Iterator[object]:
        """Return the steps that are left of building a tab, each short enough for one turn."""
        return self._builders.setdefault(name, self._build(name))

    def _build(self, name: str) -> Iterator[object]:
        self._pages.addWidget(tab := TABS[name][0](self.session))
        if hasattr(tab, "parts"):
            yield tab
            yield from tab.parts()
        self._tabs[name] = tab
        if isinstance(tab, ChecksTab):
            tab.preview_wanted.connect(self._show_preview)
        if name in TEACHING:
            self._tabs[name].read_out.connect(self._show_readout)
        self._restore(name)
        yield tab

    @Slot(str)
    def show_tab(self, name: str) -> None:
        """Show a tab, or one of its pages, as in "Predict/Calibration"."""
        name, _, page = name.partition("/")
        self.bar.setCurrentIndex(list(TABS).index(name))
        self._show_current()
        if name == "Learn" and self.session.project is None:
            self.lessons_opened.emit()
            self.tab(name).setFocus()
        for page_button in self._page_buttons() if page else ():
            if page_button.accessibleName() == page:
                self.bar.setFocus()  # off the row of pages, so that the page may take it
                page_button.click()

    @Slot()
    def toggle_presenting(self) -> None:
        """Present the teaching tab that is in view, or else Learn; or stop."""
        if not self.isVisible() or self.tab_name not in TEACHING:
            self.show_tab("Learn")
        self.presenting = not self.presenting
        self._arrange()
        self.tab(self.tab_name).setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.presenting and event.key() == Qt.Key.Key_Escape:
            self.toggle_presenting()
        else:
            super().keyPressEvent(event)

    def focus_verdicts(self) -> None:
        (self.rail if self.cards.isHidden() else self.cards).focus_first()

    @property
    def page_names(self) -> list[str]:
        """The names of the pages that are open within the tab."""
        chosen = (
            page_button
            for page_button in self._page_buttons()
            if page_button.isChecked() and page_button.isVisible()
        )
        return [page_button.accessibleName() for page_button in chosen]

    def _page_buttons(self) -> list[QPushButton]:
        rows = self.tab(self.tab_name).findChildren(Segments)
        return [page_button for segments in rows for page_button in segments.buttons]

    def view_state(self) -> dict[str, Any]:
        built = {k: tab.view_state() for k, tab in self._tabs.items() if hasattr(tab, "view_state")}
        return {"tab": self.tab_name, "tabs": self._views | built}

    def restore_view(self, view: dict[str, Any]) -> None:
        """Restore the tabs from a view, which may come from a file and so is not trusted."""
        tabs, name, spec = view.get("tabs"), view.get("tab"), self.session.spec
        self._views = tabs if isinstance(tabs, dict) else {}
        for built in self._tabs:
            self._restore(built)
        if "Predict" in self._views:  # what was typed there must follow edits, in view or not
            self.tab("Predict")
        self._awaits_first_predictor = spec is None
        project = self.session.project
        in_doubt = project is not None and any(note.ambiguous for note in project.source.notes)
        usual = "Data" if spec is None or in_doubt else "Fit"
        self.show_tab(name if name in list(TABS) else usual)
        if spec is None:
            self.model.response.setFocus()

    def _restore(self, name: str) -> None:
        view = self._views.get(name)
        if hasattr(self._tabs[name], "restore_view"):
            self._tabs[name].restore_view(view if isinstance(view, dict) else {})

    @Slot()
    def _follow(self) -> None:
        self._close_preview()
        spec, project = self.session.spec, self.session.project
        if self._awaits_first_predictor and project and spec and spec.formula.terms:
            self._awaits_first_predictor = False
            used = (project.dataset[name] for name in spec.columns[:8] if name in project.dataset)
            unfinished = (len(found) - found.gap_count < 3 for found in used)
            if self.tab_name == "Data" and not (project.edited and any(unfinished)):
                self.show_tab("Fit")

    @Slot()
    def _show_current(self) -> None:
        self._pages.setCurrentWidget(tab := self.tab(self.tab_name))
        self.header.stand_over(self.tab_name in TEACHING, isinstance(tab, DescentTab))
        self.widen_middle(getattr(tab, "wide", False))
        self._close_preview()
        self.presenting = self.presenting and self.tab_name in TEACHING
        self._arrange()
        self._show_readout()

    @Slot()
    def _stop_presenting(self) -> None:
        self.presenting = False
        self._arrange()

    def _arrange(self) -> None:
        """Leave out all but the tab while presenting, and while there is no project."""
        has_project = self.session.project is not None
        self.hide_sides(self.presenting or not has_project)
        self._tab_row.setVisible(has_project and not self.presenting)
        self.present_bar.setVisible(self.tab_name in TEACHING)
        self.present_bar.show_state(self.presenting, has_project)
        teaching = [self._tabs[name] for name in TEACHING if name in self._tabs]
        enlarge_text([self.header, *teaching], self.presenting)
        for tab in teaching:
            tab.set_presenting(self.presenting)

    @Slot()
    def _show_readout(self) -> None:
        teaches = self.tab_name in TEACHING
        self.header.show_readout(self.tab(self.tab_name).readout if teaches else None)

    @Slot(str)
    def _show_check(self, key: str) -> None:
        self.show_tab("Checks")  # first, so that the focus which it gets back follows the page
        self.tab("Checks").show_check(key)

    @Slot(object, object)
    def _show_preview(self, finding: Finding, remedy: Remedy) -> None:
        self._lay_over_tabs(RemedyPreview(self.session, finding, remedy))

    @Slot()
    def show_mending(self) -> None:
        from linreg_gui.ui.checks.mend import MendPreview

        self._lay_over_tabs(MendPreview(self.session))

    def _lay_over_tabs(self, preview: PreviewPage) -> None:
        self._close_preview()
        self._preview = preview
        preview.finished.connect(self._close_preview)
        self._pages.addWidget(preview)
        self._pages.setCurrentWidget(preview)

    @Slot()
    def _close_preview(self) -> None:
        if (preview := self._preview) is not None:
            self._preview = None
            self._pages.setCurrentWidget(self.tab(self.tab_name))
            self._pages.removeWidget(preview)
            preview.deleteLater()
