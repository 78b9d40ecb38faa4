"""Reading a project's source again, and carrying the user's work over to the new table."""

from dataclasses import replace

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Ints
from linreg_gui.data.dataset import Column, Dataset, Kind
from linreg_gui.data.read.options import Reading, ReadOptions
from linreg_gui.data.read.reader import read_table, read_text
from linreg_gui.data.row_keys import LOST, places_of, row_keys
from linreg_gui.errors import LinregError
from linreg_gui.model.formula.expression_parser import columns_named
from linreg_gui.model.terms.evaluate import as_category
from linreg_gui.project.editing import steps
from linreg_gui.project.editing.computed import entered_columns, filter_fault
from linreg_gui.project.editing.references import (
    forgetting_columns,
    moving_rows,
    renaming,
    with_warning,
)
from linreg_gui.project.editing.replay import replayed
from linreg_gui.project.project import Project, Source
from linreg_gui.words import row_list


def can_reread(source: Source) -> bool:
    return source.path is not None or source.pasted is not None


def read_source(source: Source, options: ReadOptions, preview_rows: int | None = None) -> Reading:
    if source.path is not None:
        return read_table(source.path, options, preview_rows=preview_rows)
    if source.pasted is not None:
        return read_text(source.pasted, options)
    raise LinregError("This table was typed in, so there is nothing to read again.")


def loses_edits(project: Project) -> bool:
    """Whether the table has edits that a reload cannot do again."""
    return any(isinstance(step, steps.Unrepeatable) for step in project.steps)


def as_saved(project: Project) -> Project:
    """Forget the steps of a table that was saved over its source, which now holds their result."""
    return replace(project, steps=tuple(steps.Compute(*pair) for pair in project.computed))


def reread(project: Project, options: ReadOptions) -> Project:
    """Read the source, do the recorded steps again, and keep the models as far as they fit.

    `losses.losses` tells what could not be kept.
    """
    fresh = _read_and_edited(project, options)
    if len(project.excluded) or any(len(model.excluded) for model in project.kept):
        places = _new_places(project, fresh, options)
        fresh = _noting_coincidence(fresh, places, project.excluded)
        project = moving_rows(project, lambda rows: np.setdiff1d(places[rows], [LOST]))
    project = _following_names(project, fresh.dataset)
    for name, text in project.computed:  # of columns that the file has renamed
        if name not in fresh.dataset and set(columns_named(text)) <= set(fresh.dataset.names):
            fresh = replayed(fresh, [steps.Compute(name, text)])
    project = replace(
        forgetting_columns(project, set(project.dataset.names) - set(fresh.dataset.names)),
        dataset=fresh.dataset,
        source=fresh.source,
        computed=fresh.computed,
        steps=fresh.steps,
        edited=fresh.edited,
        edit_log=fresh.edit_log,
    )
    return project if filter_fault(project) is None else replace(project, filter=None)


def _read_and_edited(project: Project, options: ReadOptions) -> Project:
    source = project.source
    fresh = Project.of(read_source(source, options), source.name, source.path, options)
    fresh = replace(fresh, source=replace(fresh.source, pasted=source.pasted))
    return replayed(fresh, project.steps)


def _new_places(project: Project, fresh: Project, options: ReadOptions) -> Ints:
    """Find where each row now stands, or LOST.

    The file may have changed, and so may the way of reading it. The first is judged strictly, on a
    reading made in the old way. Only the second may change what a row holds.
    """
    if options == project.source.asked or options.sheet != project.source.asked.sheet:
        return _same_content(project, fresh.dataset)
    try:
        as_before = _read_and_edited(project, project.source.asked).dataset
    except LinregError:
        return _same_content(project, fresh.dataset)
    places = _same_content(project, as_before)
    return np.append(_same_lines(as_before, fresh.dataset), LOST)[places]


def _same_content(project: Project, new: Dataset) -> Ints:
    """Match rows on every column that both tables have."""
    old = _following_names(replace(project, spec=None, kept=()), new)
    pairs = [(old.dataset[name], new[name]) for name in entered_columns(old) if name in new]
    lost_numbers, new_numbers = (
        any(column.kind is Kind.NUMBER and column.name not in other for column in one.columns)
        for one, other in ((old.dataset, new), (new, old.dataset))
    )
    if lost_numbers and new_numbers:  # other readings under another name: the rest proves nothing
        pairs = []
    return _matched(pairs, len(old.dataset))


def _same_lines(old: Dataset, new: Dataset) -> Ints:
    """Match the rows of two readings of one file, on the columns that both read alike."""
    if len(old) == len(new):
        return np.arange(len(old))
    pairs = zip(old.columns, new.columns, strict=False)
    return _matched([pair for pair in pairs if _end_alike(*pair)], len(old))


def _matched(pairs: list[tuple[Column, Column]], length: int) -> Ints:
    if not pairs:
        return np.full(length, LOST)
    alike = [pair if pair[0].kind is pair[1].kind else map(as_category, pair) for pair in pairs]
    old_columns, new_columns = zip(*alike, strict=True)
    return places_of(row_keys(old_columns), row_keys(new_columns))


def _noting_coincidence(fresh: Project, places: Ints, excluded: Ints) -> Project:
    """Warn if the table is mostly new, since a row may then equal an excluded one by chance."""
    rows = np.setdiff1d(places[excluded], [LOST])
    if not len(rows) or 2 * (places != LOST).sum() >= min(len(places), len(fresh.dataset)):
        return fresh
    return with_warning(
        fresh,
        f"Most rows are new, but the values that you excluded are there again, "
        f"in {row_list(rows)}, and stay excluded.",
        rows,
    )


def _following_names(project: Project, new: Dataset) -> Project:
    """Follow a column that the file has renamed: one in the same place with the same values."""
    dataset, computed = project.dataset, dict(project.computed)
    columns = list(dataset.columns)
    for at, (old, column) in enumerate(zip(dataset.columns, new.columns, strict=False)):
        progress.check()
        unknown = old.name not in new and column.name not in dataset
        if unknown and old.name not in computed and _end_alike(old, column):
            columns[at] = replace(old, name=column.name)
            project = renaming(project, old.name, column.name)
    return replace(project, dataset=Dataset(tuple(columns)))


def _end_alike(old: Column, new: Column) -> bool:
    """Compare the ends of two columns, which another choice of header does not shift."""
    ends = range(1, min(len(old), len(new), 50) + 1)
    same = sum(old.text(len(old) - back) == new.text(len(new) - back) for back in ends)
    return same > 0.8 * len(ends)
