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
from linreg_gui.project.computed import filter_fault, following_inputs
from linreg_gui.project.edit_log import cell_sentences, changed_cells, level_sentences, logged
from linreg_gui.project.project import Project
from linreg_gui.project.references import (
    forgetting_columns,
    moving_rows,
    renaming,
    renaming_levels,
    with_notes,
    without_answered_notes,
)
from linreg_gui.words import counted, few, row_list


def set_cells(
    project: Project, rows: Ints, first_column: int, block: Iterable[Sequence[str]]
) -> Project:
    """See `data.entry.set_cells`."""
    names = project.dataset.names[first_column:]
    room = min((names.index(name) for name, _ in project.computed if name in names), default=None)

    def checked(line: Sequence[str]) -> Sequence[str]:
        if room is not None and len(line) > room:
            _require_plain(project, [names[room]])
        return line

    dataset = entry.set_cells(project.dataset, rows, first_column, map(checked, block))
    return _with_cells(project, dataset)


def paste(project: Project, rows: Ints, first_column: int, block: Iterable[list[str]]) -> Project:
    """As `set_cells`, but names that come with their numbers go to the head of blank columns."""
    lines = iter(block)
    head = list(islice(lines, 2))
    under = project.dataset.columns[first_column : first_column + max(map(len, head), default=0)]
    fresh = rows[:1].sum() == 0 and all(is_unnamed(each) and is_blank(each) for each in under)
    if not (fresh and len(head) == 2 and look_like_names(*head)):
        return set_cells(project, rows, first_column, chain(head, lines))
    project = set_cells(project, rows, first_column, chain(head[1:], lines))
    for old, new in zip(project.dataset.names[first_column:], head[0], strict=False):
        if new.strip():
            project = rename_column(project, old, edits.free_name(project.dataset, new.strip()))
    return project


def clear_cells(project: Project, rows: Ints, names: Sequence[str]) -> Project:
    """Computed columns among others are left to follow their inputs."""
    computed = dict(project.computed)
    plain = [name for name in names if name not in computed]
    _require_plain(project, plain or names)
    return _with_cells(project, entry.clear_cells(project.dataset, rows, plain))


def insert_rows(project: Project, at: int, count: int = 1) -> Project:
    dataset = edits.insert_rows(project.dataset, at, count)
    moved = moving_rows(project, lambda rows: rows + count * (rows >= at))
    return _with_table(moved, dataset, f"Inserted {counted(count, 'row')} at row {at + 1}")


def delete_rows(project: Project, rows: Ints) -> Project:
    staying = np.ones(len(project.dataset), bool)
    staying[rows] = False
    places = np.cumsum(staying) - 1
    moved = moving_rows(project, lambda old: places[old[staying[old]]])
    gone = np.flatnonzero(~staying)
    said = f"Deleted {counted(len(gone), 'row')} ({row_list(gone)})"
    shorter = _with_table(moved, edits.delete_rows(project.dataset, rows), said)
    return without_answered_notes(shorter, dict.fromkeys(project.dataset.names, gone[:0]))


def add_columns(project: Project, columns: Iterable[Column], at: int | None = None) -> Project:
    """A name that is taken gets a number."""
    dataset, names = project.dataset, []
    for offset, column in enumerate(columns):
        named = replace(column, name=edits.free_name(dataset, column.name))
        names.append(named.name)
        dataset = edits.add_column(dataset, named, None if at is None else at + offset)
    return _with_table(project, dataset, f"Added {_columns(names)}")


def add_empty_column(project: Project, at: int | None = None) -> Project:
    dataset = project.dataset
    column = edits.empty_column(f"column{len(dataset.columns) + 1}", len(dataset))
    return add_columns(project, [column], at)


def delete_columns(project: Project, names: Collection[str]) -> Project:
    """What was computed from them keeps its values. Kept models stay as they are."""
    dataset, gone = edits.delete_columns(project.dataset, names), set(names)
    project = with_notes(project, lambda note: None if note.column in gone else note)
    project = replace(forgetting_columns(project, gone), dataset=dataset)
    return logged(project, f"Deleted {_columns(list(names))}")


def rename_column(project: Project, old: str, new: str) -> Project:
    dataset = edits.rename_column(project.dataset, old, new)
    if dataset is project.dataset:
        return project
    new = dataset.names[project.dataset.names.index(old)]
    project = replace(renaming(project, old, new), dataset=dataset)
    return logged(project, f"Renamed the column {old} to {new}")


def change_kind(project: Project, name: str, kind: Kind) -> Project:
    if project.dataset[name].kind is kind:
        return project
    _require_plain(project, [name])
    said = f"{name}: changed from {project.dataset[name].kind} to {kind}"
    changed = _with_table(project, edits.change_kind(project.dataset, name, kind), said)
    if (fault := filter_fault(changed)) is not None:
        raise LinregError(f"That would break the filter: {fault} Change or remove it first.")
    return with_notes(changed, lambda note: None if note.column == name else note)


def rename_levels(project: Project, name: str, new_names: Mapping[str, str]) -> Project:
    """Wherever the model, the filter or a computed column names a level, it follows."""
    _require_plain(project, [name])
    dataset = edits.rename_levels(project.dataset, name, new_names)
    renamed = {old: new.strip() for old, new in new_names.items() if new.strip()}
    said = level_sentences(project.dataset[name], new_names)
    changed = changed_cells(project.dataset, dataset)
    project = _with_table(renaming_levels(project, name, renamed), dataset, *said)
    return without_answered_notes(project, changed)


def merge_case_variants(project: Project, name: str) -> Project:
    """Levels that seem to be spellings of one take the commonest spelling."""
    sets = case_variants(project.dataset[name])
    return rename_levels(project, name, {level: each[0] for each in sets for level in each[1:]})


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
    first, second = ([each.text(row) for each in dataset.columns] for row in (0, 1))
    return look_like_names(first, second)


def use_first_row_as_names(project: Project) -> Project:
    """The rest of each column is entered afresh, so that it takes its proper kind."""
    old, computed = project.dataset, dict(project.computed)
    before, project = project.edit_log, delete_rows(project, np.array([0]))
    for at, column in enumerate(old.columns):
        if column.name in computed or not (name := column.text(0)):
            continue
        if column.kind is Kind.CATEGORY:
            blank = edits.empty_column(column.name, len(project.dataset))
            dataset = edits.replace_column(project.dataset, column.name, blank)
            block = [[column.text(row)] for row in range(1, len(old))]
            project = _with_table(project, entry.set_cells(dataset, range(len(block)), at, block))
        project = rename_column(project, column.name, edits.free_name(project.dataset, name))
    return logged(replace(project, edit_log=before), "Used the first row as the columns' names")


def _columns(names: Sequence[str]) -> str:
    return f"the column{'s' * (len(names) > 1)} {few(names)}"


def _with_cells(project: Project, dataset: Dataset) -> Project:
    changed = changed_cells(project.dataset, dataset)
    said = cell_sentences(project, dataset, changed)
    return without_answered_notes(_with_table(project, dataset, *said), changed)


def _with_table(project: Project, dataset: Dataset, *said: str) -> Project:
    if dataset is project.dataset:
        return project
    return logged(following_inputs(project, dataset), *said)


def _require_plain(project: Project, names: Collection[str]) -> None:
    for name, text in project.computed:
        if name in names:
            raise LinregError(
                f"“{name}” is computed as {text}. Change its expression, or choose "
                "“Keep values only” in its heading's menu and then edit it."
            )
