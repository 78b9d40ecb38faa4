"""Every analyte's limits, over the calibration of the one that is open."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial

from linreg_gui.present.by_group.calibration import MAX_ANALYTES, assess_each, limits_table
from linreg_gui.present.by_group.lines import EachFit, Line
from linreg_gui.present.table import Table
from linreg_gui.project.by_group import is_split
from linreg_gui.project.project import Project
from linreg_gui.ui.by_group.opening import Opener, inputs_of
from linreg_gui.ui.panes import ProjectPane
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import column
from linreg_gui.ui.widgets.controls import Offer
from linreg_gui.ui.widgets.tables import TableCard

_HOW = "Click an analyte for its curve and its unknowns."
_LINES_OVER_CURVE = 5


class Analytes(ProjectPane[tuple[list[Line], Table]]):
    """It takes no room unless the model is fitted to several responses or groups."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Calibrating each analyte")
        self.card = TableCard(session, whole=_LINES_OVER_CURVE)
        self._opener = Opener(session, self.card.view)
        self.body.setLayout(column(self.card, margins=(0, 0, 0, 8)))
        self.setLayout(self.content)
        self.placeholder.hide()

    def set_alone(self, alone: bool) -> None:
        """Show every line while there is no curve below."""
        self.card.view.set_whole(MAX_ANALYTES if alone else _LINES_OVER_CURVE)

    def say(self, text: str, offers: Sequence[Offer] = (), failed: bool = False) -> None:
        """Show nothing: the Compare tab says why there are no fits."""
        self.body.hide()
        self.placeholder.hide()
        self._opener.follow(())

    def inputs(self, project: Project) -> Hashable:
        return inputs_of(project) if is_split(project) else None

    def job(self, project: Project) -> Callable[[], tuple[list[Line], Table]]:
        return partial(_work, project)

    def present(self, result: tuple[list[Line], Table]) -> None:
        lines, table = result
        self.card.show_table(table)
        self._opener.follow(lines)


def _work(project: Project) -> tuple[list[Line], Table]:
    each = EachFit.of(project)
    table = limits_table(each, assess_each(each))
    note = f"{_HOW} {table.note}".strip()
    return each.lines[: len(table)], replace(table, note=note)
