"""Doing a project's recorded steps again, on a table that has just been read."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from linreg_gui import progress
from linreg_gui.data.dataset import Kind
from linreg_gui.data.edits import free_name
from linreg_gui.data.reshape.headings import runs_in
from linreg_gui.data.row_keys import LOST, same_cells
from linreg_gui.errors import LinregError
from linreg_gui.project.editing import computed, edits, reshaping, steps
from linreg_gui.project.editing.edit_log import recorded
from linreg_gui.project.editing.losses import absent_levels
from linreg_gui.project.editing.references import with_warning
from linreg_gui.project.editing.replicate_weights import add_spread
from linreg_gui.project.project import Project
from linreg_gui.words import counted, quoted


def replayed(project: Project, recipe: Iterable[steps.Step]) -> Project:
    """Do each step that still fits the table. One that does not leaves a note on the source.

    A step that finds nothing to change stays recorded, since the next file may need it.
    """
    for step in recipe:
        progress.check()
        try:
            done = _REDO[type(step)](project, step)
        except LinregError as error:
            project = with_warning(project, f"An earlier edit could not be done again. {error}")
        else:
            idle = done is project and not isinstance(step, steps.Unrepeatable)
            project = replace(done, steps=(*done.steps, step)) if idle else done
    return project


def _rename_columns(project: Project, step: steps.RenameColumns) -> Project:
    """Rename columns again, except those that the file itself now calls by their new names."""
    names = {old: new for old, new in step.names if old in project.dataset}
    if gone := [old for old, new in step.names if old not in names and new not in project.dataset]:
        project = with_warning(project, f"The file no longer has {quoted(gone)} to rename.")
    for new in names.values():
        if new not in names:
            project = _making_way(project, new)
    return edits.rename_columns(project, names)


def _rename_levels(project: Project, step: steps.RenameLevels) -> Project:
    """Rename levels again, and warn where one merges with a level that is new in the file."""
    levels = set(project.dataset[step.column].level_names())
    taken = levels.intersection(step.coined)
    if joined := {new: None for old, new in step.names if old in levels and new in taken}:
        said = f"“{step.column}” now has a level {quoted(joined)} in the file"
        project = with_warning(project, f"{said}. It is merged with the one that you named so.")
    return edits.rename_levels(project, step.column, dict(step.names))


def _change_kind(project: Project, step: steps.ChangeKind) -> Project:
    return edits.change_kind(project, step.column, step.kind)


def _reorder_levels(project: Project, step: steps.ReorderLevels) -> Project:
    return edits.reorder_levels(project, step.column, step.order)


def _describe(project: Project, step: steps.Describe) -> Project:
    return edits.describe_column(project, step.column, step.label, step.unit)


def _delete_columns(project: Project, step: steps.DeleteColumns) -> Project:
    names = [name for name in step.columns if name in project.dataset]
    return edits.delete_columns(project, names) if names else project


def _compute(project: Project, step: steps.Compute) -> Project:
    name, dataset = step.column, project.dataset
    if name in dict(project.computed):
        return computed.redefine(project, name, step.expression)
    column = computed.evaluated(dataset, name, step.expression)
    if name in dataset and same_cells(dataset[name], column):
        definitions = (*project.computed, (name, step.expression))  # its values were saved there
        return recorded(replace(project, computed=definitions), step)
    return computed.add_computed(_making_way(project, name), name, step.expression)


def _delete_rows(project: Project, step: steps.DeleteRows) -> Project:
    rows = step.rows.found_in(project.dataset)
    if lost := int((rows == LOST).sum()):
        said = f"The file has changed or lost {counted(lost, 'row')} that you had deleted."
        project = with_warning(project, f"{said} Changed rows are back in the table.")
    return edits.delete_rows(project, rows[rows != LOST]) if lost < len(rows) else project


def _set_cells(project: Project, step: steps.SetCells) -> Project:
    rows = dict(enumerate(step.rows.found_in(project.dataset).tolist()))
    cells = [(name, rows.get(place, LOST), text) for name, place, text in step.cells]
    if lost := [name for name, row, _ in cells if row == LOST]:
        project = with_warning(
            project,
            f"Your edit of {counted(len(lost), 'cell')} in {quoted(dict.fromkeys(lost))} no longer "
            "applies, because the row has changed in the file.",
        )
    return edits.correct_cells(project, [cell for cell in cells if cell[1] != LOST])


def _stack(project: Project, step: steps.Stack) -> Project:
    """Stack columns again, with any new one that continues their series, such as another year."""
    dataset, chosen = project.dataset, set(step.columns)
    known = chosen.union(step.others)
    new = [name for name in dataset.names if name not in known]
    for run in runs_in([*step.columns, *new]):
        if chosen.issubset(run):
            chosen.update(run)
    if not step.others:
        chosen.update(name for name in new if dataset[name].kind is Kind.NUMBER)
    names = [name for name in dataset.names if name in chosen]
    if len(names) < 2:
        raise LinregError(f"The file no longer has {quoted(step.columns)} to stack.")
    if left := [name for name in new if name not in chosen]:
        project = with_warning(project, f"New in the file, and not stacked: {quoted(left)}.")
    for name in {step.key, step.value}.intersection(left):
        project = _making_way(project, name)
    return reshaping.stack(project, names, step.key, step.value, step.keep_gaps)


def _summarise(project: Project, step: steps.Summarise) -> Project:
    return reshaping.summarise(
        _choosing(project, step.rows), step.by, step.columns, step.rows.counts
    )


def _spread(project: Project, step: steps.Spread) -> Project:
    if not step.by:
        raise LinregError("The replicates have no column in common.")
    if step.column not in computed.columns_made_by(project, steps.Spread):
        project = _making_way(project, step.column)
    done = add_spread(
        _choosing(project, step.rows), step.column, step.response, step.by, step.rows.counts
    )
    return replace(done, filter=None, excluded=project.excluded)


def _choosing(project: Project, choice: steps.RowChoice) -> Project:
    """Put back the filter and the exclusions under which a step was taken."""
    rows = choice.excluded.found_in(project.dataset)
    if lost := int((rows == LOST).sum()):
        said = f"{counted(lost, 'exclusion')} lapsed in the groups' means and SDs"
        project = with_warning(project, f"{said}: the file no longer has those values.")
    chosen = replace(project, filter=choice.filter).excluding(rows[rows != LOST])
    for absent in absent_levels(chosen):
        chosen = with_warning(chosen, absent)
    return chosen


def _making_way(project: Project, name: str) -> Project:
    """Rename a column that is new in the file, so that it cannot take over the user's name."""
    if name not in project.dataset:
        return project
    other = free_name(project.dataset, name)
    moved = replace(edits.rename_column(project, name, other), steps=project.steps)
    return with_warning(moved, f"The file now has a “{name}” of its own. It is “{other}” here.")


_REDO: dict[type, Callable[[Project, Any], Project]] = {
    steps.RenameColumns: _rename_columns,
    steps.RenameLevels: _rename_levels,
    steps.ChangeKind: _change_kind,
    steps.ReorderLevels: _reorder_levels,
    steps.Describe: _describe,
    steps.DeleteColumns: _delete_columns,
    steps.Compute: _compute,
    steps.KeepValues: lambda project, step: computed.keep_values(project, step.columns),
    steps.DeleteRows: _delete_rows,
    steps.SetCells: _set_cells,
    steps.Stack: _stack,
    steps.Transpose: lambda project, step: reshaping.transpose(project, step.naming),
    steps.FillDown: lambda project, step: reshaping.fill_down(project, step.columns),
    steps.Summarise: _summarise,
    steps.Spread: _spread,
    steps.Unrepeatable: lambda project, step: project,
}
