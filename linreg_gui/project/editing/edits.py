"""Edits to a project's table."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from linreg_gui.arrays import Ints
from linreg_gui.data import edits, entry
from linreg_gui.data.dataset import Column, Dataset, Kind
from linreg_gui.data.read.types.category_columns import case_variants
from linreg_gui.data.read.types.missing_marks import MISSING
from linreg_gui.errors import LinregError
from linreg_gui.project.editing import steps
from linreg_gui.project.editing.computed import filter_fault, following_inputs
from linreg_gui.project.editing.edit_log import (
    cell_sentences,
    changed_cells,
    level_sentences,
    recorded,
)
from linreg_gui.project.editing.references import (
    forgetting_columns,
    moving_rows,
    renaming,
    renaming_levels,
    with_notes,
    without_answered_notes,
)
from linreg_gui.project.editing.row_steps import cell_step, deletion_step
from linreg_gui.project.project import Project
from linreg_gui.words import counted, few, row_list

_UNREPEATABLE = steps.Unrepeatable()


def set_cells(
    project: Project, rows: Ints, first_column: int, block: Iterable[Sequence[str]]
) -> Project:
    """Enter a block of texts, as `data.entry.set_cells` does, but never in a computed column."""
    names = project.dataset.names[first_column:]
    room = min((names.index(name) for name, _ in project.computed if name in names), default=None)

    def checked(line: Sequence[str]) -> Sequence[str]:
        if room is not None and len(line) > room:
            require_plain(project, [names[room]])
        return line

    dataset = entry.set_cells(project.dataset, rows, first_column, map(checked, block))
    return _with_cells(project, dataset)


def correct_cells(project: Project, cells: Sequence[tuple[str, int, str]]) -> Project:
    """Enter texts in cells that are given by their column's name and their row."""
    dataset = project.dataset
    for name in dict.fromkeys(name for name, _, _ in cells):
        texts = {row: [text] for column, row, text in cells if column == name}
        at = dataset.names.index(dataset[name].name)
        dataset = entry.set_cells(dataset, list(texts), at, texts.values())
    return _with_cells(project, dataset)


def paste(project: Project, rows: Ints, first_column: int, block: Iterable[list[str]]) -> Project:
    """Enter a pasted block. Over blank columns, a line of names above numbers heads them."""
    lines = iter(block)
    head = list(islice(lines, 2))
    under = project.dataset.columns[first_column : first_column + max(map(len, head), default=0)]
    fresh = rows[:1].sum() == 0 and all(is_unnamed(old) and is_blank(old) for old in under)
    if not (fresh and len(head) == 2 and look_like_names(*head)):
        return set_cells(project, rows, first_column, chain(head, lines))
    project = set_cells(project, rows, first_column, chain(head[1:], lines))
    for old, new in zip(project.dataset.names[first_column:], head[0], strict=False):
        if new.strip():
            project = rename_column(project, old, edits.free_name(project.dataset, new.strip()))
    return project


def clear_cells(project: Project, rows: Ints, names: Sequence[str]) -> Project:
    """Make cells gaps. Computed columns among others are left to follow their inputs."""
    computed = dict(project.computed)
    plain = [name for name in names if name not in computed]
    require_plain(project, plain or names)
    return _with_cells(project, entry.clear_cells(project.dataset, rows, plain))


def insert_rows(project: Project, at: int, count: int = 1) -> Project:
    dataset = edits.insert_rows(project.dataset, at, count)
    moved = moving_rows(project, lambda rows: rows + count * (rows >= at))
    said = f"Inserted {counted(count, 'row')} at row {at + 1}"
    return with_table(moved, dataset, _UNREPEATABLE, said)


def delete_rows(project: Project, rows: Ints) -> Project:
    staying = np.ones(len(project.dataset), bool)
    staying[rows] = False
    places = np.cumsum(staying) - 1
    moved = moving_rows(project, lambda old: places[old[staying[old]]])
    gone = np.flatnonzero(~staying)
    said = f"Deleted {counted(len(gone), 'row')} ({row_list(gone)})"
    step = deletion_step(project, gone)
    shorter = with_table(moved, edits.delete_rows(project.dataset, rows), step, said)
    return without_answered_notes(shorter, dict.fromkeys(project.dataset.names, gone[:0]))


def add_columns(project: Project, columns: Iterable[Column], at: int | None = None) -> Project:
    """Add columns of values. A name that is taken gets a number."""
    dataset, names = project.dataset, []
    for offset, column in enumerate(columns):
        named = replace(column, name=edits.free_name(dataset, column.name))
        names.append(named.name)
        dataset = edits.add_column(dataset, named, None if at is None else at + offset)
    return with_table(
        project, dataset, steps.Unrepeatable(tuple(names)), f"Added {_columns(names)}"
    )


def add_empty_column(project: Project, at: int | None = None) -> Project:
    dataset = project.dataset
    column = edits.empty_column(f"column{len(dataset.columns) + 1}", len(dataset))
    return add_columns(project, [column], at)


def delete_columns(project: Project, names: Collection[str]) -> Project:
    """Delete columns. What was computed from them keeps its values, and kept models stay."""
    dataset, gone = edits.delete_columns(project.dataset, names), set(names)
    project = with_notes(project, lambda note: None if note.column in gone else note)
    project = replace(forgetting_columns(project, gone), dataset=dataset)
    return recorded(project, steps.DeleteColumns(tuple(names)), f"Deleted {_columns(list(names))}")


def rename_column(project: Project, old: str, new: str) -> Project:
    dataset = edits.rename_column(project.dataset, old, new)
    if dataset is project.dataset:
        return project
    new = dataset.names[project.dataset.names.index(old)]
    project = replace(renaming(project, old, new), dataset=dataset)
    step = steps.RenameColumns(((old, new),))
    return recorded(project, step, f"Renamed the column {old} to {new}")


def rename_columns(project: Project, new_names: Mapping[str, str]) -> Project:
    """Rename columns all at once, so that two may swap their names."""
    waiting = dict(new_names)
    while waiting:
        old = next(iter(waiting))
        new = waiting.pop(old)
        if new in waiting:
            aside = edits.free_name(project.dataset, new)
            project = rename_column(project, new, aside)
            waiting[aside] = waiting.pop(new)
        project = rename_column(project, old, new)
    return project


def change_kind(project: Project, name: str, kind: Kind) -> Project:
    if project.dataset[name].kind is kind:
        return project
    require_plain(project, [name])
    said = f"{name}: changed from {project.dataset[name].kind} to {kind}"
    dataset = edits.change_kind(project.dataset, name, kind)
    changed = with_table(project, dataset, steps.ChangeKind(name, kind), said)
    if (fault := filter_fault(changed)) is not None:
        raise LinregError(f"That would break the filter: {fault} Change or remove it first.")
    return with_notes(changed, lambda note: None if note.column == name else note)


def rename_levels(project: Project, name: str, new_names: Mapping[str, str]) -> Project:
    """Rename or merge levels, in the table and wherever a model or an expression names them."""
    require_plain(project, [name])
    dataset = edits.rename_levels(project.dataset, name, new_names)
    renamed = {old: new.strip() for old, new in new_names.items() if new.strip()}
    said = level_sentences(project.dataset[name], new_names)
    changed = changed_cells(project.dataset, dataset)
    levels = set(project.dataset[name].level_names())
    coined = dict.fromkeys(new for new in renamed.values() if new not in levels)
    step = steps.RenameLevels(name, tuple(new_names.items()), tuple(coined))
    project = with_table(renaming_levels(project, name, renamed), dataset, step, *said)
    return without_answered_notes(project, changed)


def reorder_levels(project: Project, name: str, order: Sequence[str]) -> Project:
    """Put a category's levels in this order. Any that it does not name follow."""
    dataset = edits.reorder_levels(project.dataset, name, order)
    said = f"{name}: put the levels in the order {few(dataset[name].level_names(), 8)}"
    return with_table(project, dataset, steps.ReorderLevels(name, tuple(order)), said)


def describe_column(project: Project, name: str, label: str, unit: str) -> Project:
    """Set a column's variable label and unit."""
    dataset = edits.describe_column(project.dataset, name, label, unit)
    column = dataset[name]
    said = f"{name}: set the label to “{column.label}” and the unit to “{column.unit}”"
    return with_table(project, dataset, steps.Describe(name, column.label, column.unit), said)


def merge_case_variants(project: Project, name: str) -> Project:
    """Give levels that seem to be spellings of one the commonest spelling."""
    sets = case_variants(project.dataset[name])
    return rename_levels(project, name, {level: same[0] for same in sets for level in same[1:]})


def is_unnamed(column: Column) -> bool:
    return re.fullmatch(r"column\d+", column.name) is not None


def is_blank(column: Column) -> bool:
    return column.gap_count == len(column) and not column.unread


def look_like_names(first: Sequence[str], second: Sequence[str]) -> bool:
    """Whether one line of cells is words over numbers, as people head a spreadsheet's columns."""
    number = re.compile(r"\s*[-+−$€£]?[.,]?\d[\d.,eE+\-/: ]*%?\s*").fullmatch
    below = (cell for top, cell in zip(first, second, strict=False) if top.strip() not in MISSING)
    return not any(map(number, first)) and any(map(number, below))


def names_in_first_row(dataset: Dataset) -> bool:
    if len(dataset) < 2 or not all(map(is_unnamed, dataset.columns)):
        return False
    first, second = ([column.text(row) for column in dataset.columns] for row in (0, 1))
    return look_like_names(first, second)


def use_first_row_as_names(project: Project) -> Project:
    """Name the columns by the first row, and enter the rest afresh to find their proper kinds."""
    old, computed = project.dataset, dict(project.computed)
    before, project = project, delete_rows(project, np.array([0]))
    for at, column in enumerate(old.columns):
        if column.name in computed or not (name := column.text(0)):
            continue
        if column.kind is Kind.CATEGORY:
            blank = edits.empty_column(column.name, len(project.dataset))
            dataset = edits.replace_column(project.dataset, column.name, blank)
            block = [[column.text(row)] for row in range(1, len(old))]
            project = following_inputs(
                project, entry.set_cells(dataset, range(len(block)), at, block)
            )
        project = rename_column(project, column.name, edits.free_name(project.dataset, name))
    project = replace(project, edit_log=before.edit_log, steps=before.steps)
    return recorded(project, _UNREPEATABLE, "Used the first row as the columns' names")


def with_table(project: Project, dataset: Dataset, step: steps.Step, *said: str) -> Project:
    """Take an edited dataset, update the computed columns, and record the step."""
    if dataset is project.dataset:
        return project
    return recorded(following_inputs(project, dataset), step, *said)


def _columns(names: Sequence[str]) -> str:
    return f"the {'columns' if len(names) > 1 else 'column'} {few(names)}"


def _with_cells(project: Project, dataset: Dataset) -> Project:
    changed = changed_cells(project.dataset, dataset)
    said = cell_sentences(project, dataset, changed)
    step = cell_step(project, dataset, changed)
    return without_answered_notes(with_table(project, dataset, step, *said), changed)


def require_plain(project: Project, names: Collection[str]) -> None:
    """Refuse to change the values of a computed column."""
    for name, text in project.computed:
        if name in names:
            raise LinregError(
                f"“{name}” is computed as {text}. Change its expression, or choose "
                "“Keep values only” in its heading's menu and then edit it."
            )
