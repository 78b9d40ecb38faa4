"""Recording edits to particular rows, which a reload must find again by their content."""

from collections.abc import Mapping

import numpy as np

from linreg_gui.arrays import Ints
from linreg_gui.data.dataset import Column, Dataset, Kind
from linreg_gui.data.row_keys import KnownRows
from linreg_gui.project.editing import steps
from linreg_gui.project.editing.computed import entered_columns
from linreg_gui.project.project import Project
from linreg_gui.words import row_list

# Past these, an edit is not recorded row by row, and a reload asks before it replaces the edit.
_MAX_RECORDED_CELLS = 1000
_MAX_RECORDED_ROWS = 100_000
_MAX_TABLE_CELLS = 2_000_000  # each correction of a cell hashes the whole table


def known_rows(project: Project, rows: Ints) -> KnownRows:
    """Describe rows by their content, for a step that must find them again."""
    return KnownRows.of(project.dataset, entered_columns(project) or project.dataset.names, rows)


def row_choice(project: Project, counts: str | None) -> steps.RowChoice:
    """Describe the rows in use, for a step that works on them alone."""
    return steps.RowChoice(project.filter, known_rows(project, project.excluded), counts)


def rows_left_out(project: Project) -> str:
    """Say which rows are not in use, as the end of a sentence."""
    parts = [f"the rows outside the filter {project.filter}"] if project.filter else []
    if len(project.excluded):
        parts.append(f"the excluded {row_list(project.excluded)}")
    return ", and ".join(parts)


def deletion_step(project: Project, rows: Ints) -> steps.Step:
    if len(rows) > _MAX_RECORDED_ROWS:
        return steps.Unrepeatable()
    return steps.DeleteRows(known_rows(project, rows))


def cell_step(project: Project, new: Dataset, changed: Mapping[str, Ints]) -> steps.Step:
    """Record changed cells as corrections, if they are few and the table has not grown."""
    old, source = project.dataset, project.source
    if (
        (source.path is None and source.pasted is None)
        or (len(new), new.names) != (len(old), old.names)
        or len(old) * len(old.columns) > _MAX_TABLE_CELLS
        or sum(map(len, changed.values())) > _MAX_RECORDED_CELLS
    ):
        return steps.Unrepeatable(new.names[len(old.names) :])
    rows = np.unique(np.concatenate([np.empty(0, np.int64), *changed.values()]))
    cells = tuple(
        (name, int(np.searchsorted(rows, row)), _exact_text(new[name], row))
        for name in changed
        for row in changed[name].tolist()
    )
    return steps.SetCells(known_rows(project, rows), cells)


def _exact_text(column: Column, row: int) -> str:
    """Write a fraction with an exponent, so that its point cannot be read as a thousands mark."""
    text = column.text(row)
    is_number = column.kind is Kind.NUMBER and np.isfinite(column.values[row])
    return f"{text}e0" if is_number and "." in text and "e" not in text else text
