"""Reading a project's source again, and carrying the user's work over to the new table."""

from dataclasses import replace

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats, Ints
from linreg_gui.data.dataset import Column, Dataset
from linreg_gui.data.edits import add_column
from linreg_gui.data.read.options import Reading, ReadOptions
from linreg_gui.data.read.reader import read_table, read_text
from linreg_gui.errors import LinregError
from linreg_gui.model.terms.evaluate import recode
from linreg_gui.project.computed import evaluated, filter_fault, inputs
from linreg_gui.project.project import Project, Source
from linreg_gui.project.references import forgetting_columns, moving_rows, renaming
from linreg_gui.words import counted, quoted

_MIXER = np.uint64(0x9E3779B97F4A7C15)


def can_reread(source: Source) -> bool:
    return source.path is not None or source.pasted is not None


def read_source(source: Source, options: ReadOptions, preview_rows: int | None = None) -> Reading:
    if source.path is not None:
        return read_table(source.path, options, preview_rows=preview_rows)
    if source.pasted is not None:
        return read_text(source.pasted, options)
    raise LinregError("This table was typed in, so there is nothing to read again.")


def reread(project: Project, options: ReadOptions) -> Project:
    """Edits to cells are replaced. The rest is kept as far as it fits: see `losses`."""
    source = project.source
    reading = read_source(source, options)
    project = _following_names(replace(project, source=replace(source, notes=())), reading.dataset)
    if len(project.excluded) or any(len(each.excluded) for each in project.kept):
        before, after = _fingerprints(project.dataset, reading.dataset)
        project = moving_rows(project, lambda rows: _found_again(rows, before, after))
    dataset, computed = reading.dataset, []
    for name, text in project.computed:
        try:
            dataset = add_column(dataset, evaluated(dataset, name, text))
        except LinregError:  # an input has gone, or the file now has a column of that name
            continue
        computed.append((name, text))
    fresh = Project.of(reading, source.name, source.path, options).source
    project = replace(
        forgetting_columns(project, set(project.dataset.names) - set(dataset.names)),
        dataset=dataset,
        source=replace(fresh, pasted=source.pasted),
        computed=tuple(computed),
        edited=False,
        edit_log=(),
    )
    return project if filter_fault(project) is None else replace(project, filter=None)


def losses(before: Project, after: Project) -> list[str]:
    """What of the user's work did not survive the loss of columns or a new reading."""
    found = []
    if before.spec is not None and after.spec is None:
        found.append("The response is gone, and the model with it.")
    elif before.spec and after.spec and len(after.spec.columns) < len(before.spec.columns):
        gone = (name for name in before.spec.columns if name not in after.dataset)
        found.append(f"The model no longer uses {quoted(gone)}.")
    if before.filter is not None and after.filter is None:
        found.append("The filter no longer applies, and was removed.")
    # One that has left an edited table was deleted on purpose.
    ended = [name for name, _ in before.computed if name not in dict(after.computed)]
    if ended := [name for name in ended if name in after.dataset or not after.edited]:
        found.append(f"No longer computed: {quoted(ended)}.")
    if (lost := len(before.excluded) - len(after.excluded)) > 0:
        found.append(f"{counted(lost, 'excluded row')} changed or went: check what is excluded.")
    return found


def _following_names(project: Project, new: Dataset) -> Project:
    """A column in the same place with the same values is the same column, whatever its name."""
    specs = (project.spec, *(each.spec for each in project.kept))
    filters = (project.filter, *(model.filter for model in project.kept))
    texts = filter(None, [*filters, *dict(project.computed).values()])
    used = {name for spec in filter(None, specs) for name in spec.columns}.union(
        *map(inputs, texts)
    )
    dataset, computed = project.dataset, dict(project.computed)
    columns = list(dataset.columns)
    for at, (old, column) in enumerate(zip(dataset.columns, new.columns, strict=False)):
        progress.check()
        unknown = old.name not in new and column.name not in dataset
        if unknown and old.name not in computed and _same_cells(old, column):
            columns[at] = replace(old, name=column.name)
            project = renaming(project, old.name, column.name) if old.name in used else project
    return replace(project, dataset=Dataset(tuple(columns)))


def _same_cells(old: Column, new: Column) -> bool:
    """At the end of the column, which another choice of header does not shift."""
    ends = range(1, min(len(old), len(new), 50) + 1)
    same = sum(old.text(len(old) - back) == new.text(len(new) - back) for back in ends)
    return same > 0.8 * len(ends)


def _comparable(column: Column, old: Column) -> Floats:
    values = column.values if column.levels is None else recode(column, old.levels)
    return np.where(np.isnan(values), np.inf, values + 0.0)


def _fingerprints(old: Dataset, new: Dataset) -> tuple[Ints, Ints]:
    """A number for each row, from the columns that are mostly as they were."""
    prints = [np.zeros(len(old), np.uint64), np.zeros(len(new), np.uint64)]
    for column in old.columns:
        progress.check()
        if column.name not in new or new[column.name].kind is not column.kind:
            continue
        before, after = _comparable(column, column), _comparable(new[column.name], column)
        sample = np.unique(before[:: len(before) // 50 + 1])
        if np.isin(sample, after).sum() > len(sample) / 2:
            for mixed, values in zip(prints, (before, after), strict=True):
                mixed[:] = (mixed ^ values.view(np.uint64)) * _MIXER
                mixed ^= mixed >> np.uint64(29)
    return prints[0].view(np.int64), prints[1].view(np.int64)


def _found_again(rows: Ints, before: Ints, after: Ints) -> Ints:
    """The third row with some content becomes the third that has it now, if there is one."""
    if not len(rows) or not before.any():
        return rows[:0]
    old_order, new_order = np.argsort(before, kind="stable"), np.argsort(after, kind="stable")
    rank = np.empty_like(old_order)
    rank[old_order] = np.arange(len(before))
    wanted = before[rows]
    twins_above = rank[rows] - np.searchsorted(before[old_order], wanted)
    places = np.searchsorted(after[new_order], wanted) + twins_above
    inside = places < len(after)
    found = new_order[places[inside]]
    return np.sort(found[after[found] == wanted[inside]])
