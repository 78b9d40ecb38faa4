"""The rows of a first look at a table: those that are neither excluded nor filtered out."""

from dataclasses import dataclass

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Ints
from linreg_gui.data.dataset import Column
from linreg_gui.model.terms.evaluate import Evaluator
from linreg_gui.project.project import Project
from linreg_gui.stats.sample import included_rows


@dataclass(frozen=True, eq=False)
class Scope:
    """The rows to explore, and the response on all rows, if there is one and it is numbers."""

    project: Project
    rows: Ints
    response: Column | None

    @staticmethod
    def of(project: Project) -> "Scope":
        included, response = included_rows(len(project.dataset), project.omitted), None
        if project.spec is not None:
            response = Evaluator(project.dataset, included).column(project.spec.formula.response)
            response = response.as_numbers()
        numeric = response is not None and response.levels is None
        return Scope(project, np.flatnonzero(included), response if numeric else None)

    def taken(self, column: Column) -> Column:
        progress.check()
        return column if len(self.rows) == len(column) else column.at(self.rows)

    @property
    def note(self) -> str:
        total = len(self.project.dataset)
        if len(self.rows) == total:
            return ""
        return f"Of the {len(self.rows):,} rows in {total:,} that are not excluded or filtered out."
