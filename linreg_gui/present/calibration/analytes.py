"""Keeping typed unknowns with what they are measurements of."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from linreg_gui.data.dataset import Kind
from linreg_gui.model.formula.expression import columns_in, source
from linreg_gui.project.project import Project


class Analyte(NamedTuple):
    """What is measured. Laboratories give each its own column, sheet or level of a category."""

    columns: tuple[str, ...] = ()  # of the response
    sheet: str | None = None
    conditions: tuple[str, ...] = ()  # those of the filter that are about categories

    @property
    def name(self) -> str:
        sheet = [] if self.sheet is None else [f"sheet {self.sheet}"]
        details = ", ".join([*sheet, *self.conditions])
        return ", ".join(self.columns) + (f" ({details})" if details else "")


class Readings(msgspec.Struct, frozen=True):
    analyte: Analyte
    text: str = ""
    weights: dict[str, str] = msgspec.field(default_factory=dict)


class Shelf:
    """Holds the readings of the analytes that are not in view."""

    def __init__(self, project: Project | None, held: Sequence[Readings] = ()) -> None:
        self._project = project
        self.analyte = analyte_of(project)
        self.held = list(held)

    def follow(self, project: Project | None, text: str, weights: dict[str, str]) -> Readings:
        """Take the readings in view, and return those that belong with the changed project."""
        before, self._project = self._project, project
        typed, self.analyte = Readings(self.analyte, text, weights), analyte_of(project)
        if before and project and before.dataset is not project.dataset:
            renamed = _renamed_columns(before, project)
            self.held = [_renaming(readings, renamed) for readings in self.held]
            typed = _renaming(typed, renamed)
            if typed.analyte[:2] == self.analyte[:2]:  # an edit has reworded the filter, at most
                return Readings(self.analyte, text, weights)
        if text.strip() or weights:
            self.held.append(typed)
        return self.take(self.analyte)

    def take(self, analyte: Analyte) -> Readings:
        found = next((readings for readings in self.held if readings.analyte == analyte), None)
        if found is not None:
            self.held.remove(found)
        return found or Readings(analyte)


def analyte_of(project: Project | None) -> Analyte:
    if project is None or project.spec is None:
        return Analyte()
    categories = {column.name for column in project.dataset.columns if column.kind is Kind.CATEGORY}
    if project.split.opened and project.split.by is not None:  # which may be a column of numbers
        categories.add(project.split.by)
    conditions = (part for part in project.conditions if categories & {*columns_in(part)})
    return Analyte(
        columns_in(project.spec.formula.response),
        project.source.decided.sheet if len(project.source.sheets) > 1 else None,
        tuple(sorted(map(source, conditions))),
    )


def _renamed_columns(old: Project, new: Project) -> dict[str, str]:
    """Find the columns that have only changed their names, and so still share their values."""
    pairs = zip(old.dataset.columns, new.dataset.columns, strict=False)
    return {before.name: after.name for before, after in pairs if before.values is after.values}


def _renaming(readings: Readings, renamed: dict[str, str]) -> Readings:
    columns = tuple(renamed.get(name, name) for name in readings.analyte.columns)
    return msgspec.structs.replace(readings, analyte=readings.analyte._replace(columns=columns))
