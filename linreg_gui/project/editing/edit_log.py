"""What was done to a table since it was read: as steps to do again, and as sentences to report."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Ints
from linreg_gui.data.dataset import Column, Dataset
from linreg_gui.model.terms.evaluate import recode
from linreg_gui.project.editing.steps import Compute, Step, Unrepeatable
from linreg_gui.project.project import Project
from linreg_gui.words import counted, few, row_list

MAX_LOGGED = 200
OVERFLOW = "Further edits are not listed"
_MAX_IN_ONE = 6  # cells, columns or levels that one edit lists singly
_LONGEST = 300


def recorded(project: Project, step: Step, *sentences: str) -> Project:
    """Note an edit that was just made: its step for a reload, and its sentences for the report."""
    if not (step == Unrepeatable() and step in project.steps):
        project = replace(project, steps=(*project.steps, step))
    if isinstance(step, Compute):  # the report lists computed columns apart from the edits
        return project
    log = project.edit_log + tuple(" ".join(text[:_LONGEST].split()) for text in sentences)
    log = (*log[:MAX_LOGGED], OVERFLOW) if len(log) > MAX_LOGGED else log
    return replace(project, edit_log=log, edited=True)


def changed_cells(old: Dataset, new: Dataset) -> dict[str, Ints]:
    """Find the rows that differ, by column. The table may have grown downwards and rightwards."""
    found, earlier = {}, {column.name: column for column in old.columns}
    for column in new.columns:
        progress.check()
        before = earlier.get(column.name)
        if before is not column and len(rows := _differences(before, column)):
            found[column.name] = rows
    return found


def cell_sentences(old: Project, new: Dataset, changed: Mapping[str, Ints]) -> list[str]:
    """Describe changed cells, except those first filled in a table that was typed from scratch."""

    def was(name: str, row: int) -> str:
        return old.dataset[name].text(row) if name in old.dataset and row < len(old.dataset) else ""

    total = sum(map(len, changed.values()))
    typed = old.source.path is None and old.source.pasted is None
    if total <= _MAX_IN_ONE:
        return [
            f"{name} in row {row + 1}: {was(name, row) or 'empty'} to "
            f"{new[name].text(row) or 'empty'}"
            for name, rows in changed.items()
            for row in rows.tolist()
            if was(name, row) or not typed
        ]
    if len(changed) > _MAX_IN_ONE:
        return [f"Changed {counted(total, 'cell')} in {few(list(changed))}"]
    return [f"{name}: changed {row_list(rows)}" for name, rows in changed.items()]


def level_sentences(column: Column, new_names: Mapping[str, str]) -> list[str]:
    present = set(column.level_names())
    moves = {
        old: new.strip() for old, new in new_names.items() if old in present and old != new.strip()
    }
    if len(moves) > _MAX_IN_ONE:
        pairs = [f"{old} to {new or 'empty'}" for old, new in moves.items()]
        return [f"{column.name}: renamed or merged {few(pairs)}"]
    taken, said = present - set(moves), []
    for old, new in moves.items():
        how = f"merged {old} into {new}" if new in taken else f"renamed {old} to {new}"
        said.append(f"{column.name}: {how if new else f'made {old} missing'}")
        taken.add(new)
    return said


def _differences(old: Column | None, new: Column) -> Ints:
    differs = ~new.gaps()
    if old is not None and old.kind is new.kind:
        size = len(old)
        values = new.values if old.levels is None else recode(new, old.levels)
        both_empty = old.gaps() & ~differs[:size]
        differs[:size] = ((old.values != values[:size]) | old.gaps()) & ~both_empty
    unread = [side.unread.rows for side in (old, new) if side is not None and side.unread]
    for row in np.concatenate([np.empty(0, int), *unread])[:10_000].tolist():
        differs[row] = new.text(row) != (old.text(row) if old and row < len(old) else "")
    return np.flatnonzero(differs)
