"""The two choices that make several fits of one model: the groups, and the responses."""

from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget, QWidgetAction

from linreg_gui.data.dataset import Column, Kind
from linreg_gui.model.formula.expression import Expr, Name, columns_in, label
from linreg_gui.project import by_group
from linreg_gui.project.project import Project
from linreg_gui.ui.by_group.opening import close_group
from linreg_gui.ui.jobs import Lane
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import Choice, button, passing_menu, pop_up_under, row, text_label
from linreg_gui.ui.widgets.tick_list import TickList

_SAMPLED = 5000  # rows, from which a column is judged to repeat its values
_MAX_OFFERED = 300  # columns of numbers
_LINES = 10  # of the list of responses


def grouping_columns(project: Project) -> list[str]:
    """List the categories, and then the other columns whose values repeat."""
    own = () if project.spec is None else columns_in(project.spec.formula.response)
    columns = [column for column in project.dataset.columns if column.name not in own]
    named = [c.name for c in columns if 1 < c.level_count < len(c)]
    others = [c for c in columns if c.kind is not Kind.CATEGORY][:_MAX_OFFERED]
    return named + [column.name for column in others if _repeats(column)]


def _repeats(column: Column) -> bool:
    some = column.values[:: len(column) // _SAMPLED + 1]
    distinct = np.unique(some[np.isfinite(some)])
    is_whole = bool((distinct % 1 == 0).all())
    return 1 < len(distinct) <= len(some) / (2 if is_whole else 5)


def split_by(session: Session, by: str | None) -> None:
    if (project := session.project) is not None and by != project.split.by:
        step = "one fit for all rows" if by is None else f"fit for each {by}"
        session.edit(step, by_group.splitting_by(project, by))


class Choices(QWidget):
    listed = Signal()  # `columns` is up to date

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._lane = session, Lane(session.jobs, self)
        self._offered_for: object = None
        self.columns: list[str] = []
        tip = "Fit the model separately to the rows of each level of this column"
        self._by = Choice("Fit for each", tip, partial(split_by, session))
        self._by.setMinimumContentsLength(14)
        tip = "Fit the same model to several responses"
        self._responses = button("Responses", tip, self.pick_responses, icon="down")
        tip = "Make the model of all the rows the present one again"
        self._back = button(
            "Back to all groups", tip, partial(close_group, session), "link", "back"
        )
        caption = text_label("Fit for each")
        self.setLayout(row(caption, self._by, self._responses, None, self._back, spacing=8))

    def mirror(self) -> None:
        """Bring the controls into step with the project."""
        project = self._session.project
        self.setEnabled(project is not None and project.spec is not None)
        self._back.setVisible(project is not None and by_group.open_group(project) is not None)
        if project is None or project.spec is None:
            return
        if (key := (project.dataset, project.spec.formula.response)) != self._offered_for:
            self._offered_for = key
            self.columns = [name for name in self.columns if name in project.dataset]
            self._lane.run("", partial(grouping_columns, project), self._list)
        names = dict.fromkeys([*self.columns, *filter(None, [project.split.by])])
        self._by.offer([("No groups", None), *((name, name) for name in names)], project.split.by)
        count = len(by_group.responses_of(project))
        self._responses.setText(f"{count} responses" if count else "Several responses")

    def pick_responses(self) -> None:
        """Drop down a list of the possible responses, each tick in which takes effect at once."""
        project = self._session.project
        if project is None or project.spec is None:
            return
        formula = project.spec.formula
        chosen = by_group.responses_of(project) or (formula.response,)
        taken = {*formula.predictors, project.split.by}
        offered: dict[str, Expr] = {}
        for column in project.dataset.columns:
            if column.kind is Kind.NUMBER and column.name not in taken:
                own = [one for one in chosen if columns_in(one) == (column.name,)]
                offered |= {label(one): one for one in own or [Name(column.name)]}
        offered |= {label(one): one for one in chosen}
        ticks = TickList("Responses to fit", "Tick each response", offered, [*map(label, chosen)])
        height = min(len(offered), _LINES) * ticks.sizeHintForRow(0) + 8
        ticks.setFixedSize(max(self._responses.width(), 14 * self.fontMetrics().height()), height)
        ticks.changed.connect(lambda: self._choose([offered[text] for text in ticks.ticked]))
        menu = passing_menu(self)
        action = QWidgetAction(menu)
        action.setDefaultWidget(ticks)
        menu.addAction(action)
        pop_up_under(self._responses, menu)
        ticks.setFocus()

    def _list(self, columns: list[str]) -> None:
        self.columns = columns
        self.mirror()
        self.listed.emit()

    def _choose(self, responses: list[Expr]) -> None:
        if (project := self._session.project) is not None:
            self._session.edit("choice of responses", by_group.with_responses(project, responses))
