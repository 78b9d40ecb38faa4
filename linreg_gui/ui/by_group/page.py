"""The same model for each group or response: their plots, their table and the tests."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QTimer, Signal, Slot
from PySide6.QtGui import QShowEvent

from linreg_gui.present.by_group import tables
from linreg_gui.present.by_group.lines import EachFit
from linreg_gui.present.by_group.sentences import conclusion, remarks
from linreg_gui.present.format import shortened
from linreg_gui.present.table import Table
from linreg_gui.project import by_group
from linreg_gui.project.project import Project
from linreg_gui.ui.by_group.choices import Choices, split_by
from linreg_gui.ui.by_group.opening import Opener, inputs_of, place_of_open
from linreg_gui.ui.by_group.plot_grid import PlotGrid
from linreg_gui.ui.jobs import Lane
from linreg_gui.ui.panes import ProjectPane, page_layout
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import Choice, column, row, show_or_hide, text_label
from linreg_gui.ui.widgets.controls import Banner, ElidedLabel, Offer
from linreg_gui.ui.widgets.tables import TableView, copy_button

_INVITATION = (
    "Fit this model separately to each group, such as each site or batch, or to several "
    "responses, such as each analyte."
)
_OFFERED = 3  # columns, on the empty page
_CHECKED_FIRST = 12  # fits, before anything is shown; more than that are checked as they are seen
_TABLE_LINES = 6


class Shown(NamedTuple):
    each: EachFit
    checked: list[str]  # the last column of the first table, filled in as verdicts arrive
    tables: list[Table]
    news: str
    caution: str


class GroupsPage(ProjectPane[Shown]):
    wanted = Signal()  # other groups or responses have been chosen, here or in the formula

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Fitting each group")
        self.shown: Shown | None = None
        self._chosen: object = None
        self._choices, self._news, self.grid = Choices(session), Banner(), PlotGrid(session)
        self.table = TableView(session, whole=_TABLE_LINES)
        self._which = Choice("Table shown", "Which table to show", self._show_table)
        self._which.setMinimumContentsLength(20)
        self._hint, self._note = ElidedLabel(role="small"), text_label(role="small", wrap=True)
        self._opener, self._checking = Opener(session, self.table), Lane(session.jobs, self)
        self._scrolled = QTimer(self, singleShot=True, interval=80)
        top = row(self._which, self._hint, None, self.grid.pager, copy_button(self.table))
        layout = column(self._news, self.grid, top, self.table, self._note, None, spacing=4)
        layout.setStretch(1, 1000)
        self.body.setLayout(layout)
        self.setLayout(page_layout(self._choices, self.content))
        self.table.verticalScrollBar().valueChanged.connect(lambda: self._scrolled.start())
        self._scrolled.timeout.connect(self._check_next)
        self._choices.listed.connect(self._invite)
        session.changed.connect(self._follow_open)
        session.changed.connect(self.announce)
        session.opened.connect(self._drop)

    def inputs(self, project: Project) -> Hashable:
        return None if project.spec is None else inputs_of(project)

    def start(self) -> None:
        self._checking.cancel()
        self._choices.mirror()
        project = self.session.project
        if project is None or project.spec is None or by_group.is_split(project):
            super().start()
        else:
            self._invite()

    @Slot()
    def _invite(self) -> None:
        """Offer the likeliest groups, for as long as there is only one fit."""
        project = self.session.project
        if project is None or project.spec is None or by_group.is_split(project):
            return
        offers: list[Offer] = [
            (f"For each {shortened(name, 20)}", partial(split_by, self.session, name))
            for name in self._choices.columns
            if project.dataset[name].levels is not None or name not in project.spec.columns
        ]
        self.say(
            _INVITATION, [*offers[:_OFFERED], ("Choose responses", self._choices.pick_responses)]
        )

    def job(self, project: Project) -> Callable[[], Shown]:
        return partial(_work, project)

    def present(self, result: Shown) -> None:
        self.shown = result
        role = "caution" if result.caution else "note"
        self._news.say(f"{result.news} {result.caution}".strip(), role)
        self.grid.show_lines(result.each.lines)
        wanted = min(self._which.value or 0, len(result.tables) - 1)
        self._which.offer(((table.title, at) for at, table in enumerate(result.tables)), wanted)
        self._show_table(wanted)
        self._follow_open()

    def _show_table(self, place: int) -> None:
        if self.shown is None:
            return
        table = self.shown.tables[place]
        self.table.show_table(table)
        self._hint.setText("" if place else "Click a line or a plot to open that fit.")
        show_or_hide(self._note, table.note)
        self._opener.follow(() if place else self.shown.each.lines)
        self._check_next()

    @Slot()
    def announce(self) -> None:
        """Ask to be shown, if there are several fits and they are not those of before."""
        before, project = self._chosen, self.session.project
        is_split = project is not None and by_group.is_split(project)
        self._chosen = (project.split.by, project.split.responses) if project and is_split else None
        if self._chosen not in (None, before):
            self.wanted.emit()

    @Slot()
    def _follow_open(self) -> None:
        project, shown = self.session.project, self.shown
        if self.isVisible():
            self._choices.mirror()
        lines = [] if shown is None or self.stale else shown.each.lines
        if project is not None and (place := place_of_open(project, lines)) is not None:
            self.grid.bring_into_view(lines[place])

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._choices.mirror()

    @Slot()
    def _drop(self) -> None:
        self.shown = None
        self._checking.cancel()
        self._opener.follow(())
        self.grid.show_lines(())

    @Slot()
    def _check_next(self) -> None:
        """Check the first waiting fit in view, or any at all if there are few."""
        if (shown := self.shown) is None or self.table.table is not shown.tables[0]:
            return
        top, count = max(self.table.rowAt(0), 0), len(shown.checked)
        wanted = [*range(top, min(top + 2 * _TABLE_LINES, count))]
        wanted += range(count if count <= tables.MAX_CHECKED else 0)
        place = next((at for at in wanted if shown.checked[at] == tables.UNCHECKED), None)
        if place is not None:
            work = partial(tables.verdicts, shown.each.lines[place])
            done = partial(self._take_verdicts, shown, place)
            self._checking.run("Checking each fit", work, done, self.session.fail)

    def _take_verdicts(self, shown: Shown, place: int, said: str) -> None:
        shown.checked[place] = said
        self.table.follow_values()
        self._check_next()


def _work(project: Project) -> Shown:
    each = EachFit.of(project)
    is_quick = len(each.lines) <= _CHECKED_FIRST and len(project.dataset) <= 10_000
    checked = tables.first_verdicts(each, _CHECKED_FIRST if is_quick else 0)
    made = (
        tables.fits_table(each, checked),
        tables.coefficients_table(each),
        tables.tests_table(each),
    )
    made_ones = [table for table in made if table is not None]
    return Shown(each, checked, made_ones, conclusion(each), " ".join(remarks(each)))
