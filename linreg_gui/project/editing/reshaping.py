"""Reshaping a project's table, with what then becomes of its models, exclusions and filter."""

from collections.abc import Sequence
from dataclasses import replace

import msgspec
import numpy as np

from linreg_gui.arrays import Ints
from linreg_gui.data import edits as table_edits
from linreg_gui.data.dataset import Dataset, Kind
from linreg_gui.data.read.options import Note
from linreg_gui.data.reshape import groups
from linreg_gui.data.reshape.fill import filled_down
from linreg_gui.data.reshape.headings import Series, read_headings
from linreg_gui.data.reshape.stack import stack as stack_table
from linreg_gui.data.reshape.transpose import transpose as transpose_table
from linreg_gui.data.row_keys import same_cells
from linreg_gui.errors import LinregError
from linreg_gui.model.formula.expression import Name, columns_in, quoted
from linreg_gui.model.formula.expression_parser import columns_named
from linreg_gui.model.formula.formula import Formula
from linreg_gui.model.spec import ModelSpec
from linreg_gui.project.by_group import closing
from linreg_gui.project.editing import computed, edits, steps
from linreg_gui.project.editing.edit_log import recorded
from linreg_gui.project.editing.references import spec_without, split_without, with_notes
from linreg_gui.project.editing.row_steps import row_choice, rows_left_out
from linreg_gui.project.project import Project
from linreg_gui.words import counted, few

_NO_ROWS = np.empty(0, np.int64)


def stack(
    project: Project, names: Sequence[str], key: str = "", value: str = "", keep_gaps: bool = False
) -> Project:
    """Stack columns into `value`, with their headings in `key`. An empty name is chosen to suit.

    An excluded or filtered row's values stay out. A computed column that would change keeps its
    values instead, and a model of one of the columns becomes a model of them all.
    """
    usual_key, usual_value = stacked_names(project.dataset, names)
    key, value = key.strip() or usual_key, value.strip() or usual_value
    dataset, rows = stack_table(project.dataset, names, key, value, keep_gaps)
    chosen = {*names, *(name for name in project.dataset.names if name not in dataset)}  # flags too
    if not _filter_carries_over(project, dataset, rows, chosen):
        project = _with_filter_as_column(project)
        dataset, rows = stack_table(project.dataset, names, key, value, keep_gaps)
    changing = [
        name
        for name, text in project.computed
        if not (chosen.isdisjoint((name, *columns_named(text))) and _holds(dataset, name, text))
    ]
    if changing:
        project = computed.keep_values(project, changing)
    others = tuple(name for name in project.dataset.names if name not in names)
    step = steps.Stack(tuple(names), others, key, value, keep_gaps)
    said = f"Stacked {few(names)} into {value}, with their headings in {key}"
    if empty := len(project.dataset) * len(names) - len(dataset):
        said += f", leaving out {counted(empty, 'empty cell')}"
    if made := [name for name in dataset.names if name not in {*others, key, value}]:
        said += f", and made the column {made[0]}"
    excluded = np.flatnonzero(np.isin(rows, project.excluded))
    spec = _stacked_spec(project.spec, dataset, step, chosen)
    return _reshaped(replace(project, excluded=excluded), dataset, spec, step, said)


def stacked_names(dataset: Dataset, names: Sequence[str]) -> tuple[str, str]:
    """Suggest names for the column of headings and the column of values."""
    if not names:
        return "group", "value"
    headings, chosen = read_headings(names), set(names)
    others = Dataset(tuple(column for column in dataset.columns if column.name not in chosen))
    key = table_edits.free_name(others, headings.column.name)
    return key, table_edits.free_name(
        others, "value" if headings.measure == key else headings.measure
    )


def transpose(project: Project, naming: str | None) -> Project:
    """Turn every row into a column. Nothing that named the old rows or columns can stay."""
    dataset = transpose_table(project.dataset, naming)
    said = "Transposed the table" + (f", with names from {naming}" if naming else "")
    return _reshaped(_bare(project), dataset, None, steps.Transpose(naming), said)


def fill_down(project: Project, names: Sequence[str]) -> Project:
    """Fill each gap of these columns with the value above it."""
    if not names:
        raise LinregError("Tick a column to fill down.")
    edits.require_plain(project, names)
    dataset = project.dataset
    for name in names:
        dataset = table_edits.replace_column(dataset, name, filled_down(dataset[name]))
    filled = sum(project.dataset[name].gap_count - dataset[name].gap_count for name in names)
    said = f"Filled {counted(filled, 'empty cell')} in {few(names)} with the value above"
    return edits.with_table(project, dataset, steps.FillDown(tuple(names)), said)


def summarise(
    project: Project, by: Sequence[str], names: Sequence[str], counts: str | None = None
) -> Project:
    """Reduce the rows in use to one for each group. The model is then fitted to the means."""
    rows = computed.rows_in_use(project)
    dataset = groups.summarise(project.dataset, rows, by, names, counts)
    step = steps.Summarise(tuple(by), tuple(names), row_choice(project, counts))
    said = (
        f"Summarised {few(names)} by {few(by)} as mean, SD and count, "
        f"from {counted(len(rows), 'row')} to {len(dataset):,}"
    )
    if counts is not None:
        said += f", counting each row {counts} times"
    left_out = [f"Left out of that summary: {rows_left_out(project)}"] if project.omitted else []
    means = dict(zip(names, dataset.names[len(by) :: 3], strict=True))
    spec = project.spec and project.spec.replace(weights=None, counts=None)
    spec = spec and spec_without(spec, set(project.dataset.names) - {*by, *names})
    for name, mean in means.items():
        spec = spec.renaming(name, mean) if spec and name not in by else spec
    if spec is None or not set(columns_in(spec.formula.response)) <= set(means.values()):
        spec = ModelSpec(Formula(Name(means[names[0]])))
    return _reshaped(_bare(project), dataset, spec, step, said, *left_out)


def _bare(project: Project) -> Project:
    return replace(closing(project), excluded=_NO_ROWS, filter=None, computed=())


def _reshaped(
    project: Project, dataset: Dataset, spec: ModelSpec | None, step: steps.Step, *said: str
) -> Project:
    """Take a table of other rows. Kept models go, as their rows are no longer there."""

    def unplaced(note: Note) -> Note:
        column = note.column if note.column in dataset else None
        variants = note.case_variants and column is not None
        return msgspec.structs.replace(note, column=column, rows=(), case_variants=variants)

    project = with_notes(project, unplaced)
    split = split_without(project.split, set(project.dataset.names) - set(dataset.names))
    project = replace(project, dataset=dataset, spec=spec, split=split, kept=(), remedies=())
    return recorded(project, step, *said)


def _holds(dataset: Dataset, name: str, text: str) -> bool:
    return same_cells(dataset[name], computed.evaluated(dataset, name, text))


def _filter_carries_over(project: Project, long: Dataset, rows: Ints, names: set[str]) -> bool:
    if project.filter is None:
        return True
    if not names.isdisjoint(columns_named(project.filter)):
        return False
    carried = computed.in_filter(replace(project, dataset=long, excluded=_NO_ROWS))
    return np.array_equal(carried, computed.in_filter(project)[rows])


def _with_filter_as_column(project: Project) -> Project:
    """Keep the filter's verdict on each row as a column, and filter by that."""
    assert project.filter is not None
    name = table_edits.free_name(project.dataset, "in_filter")
    project = computed.keep_values(computed.add_computed(project, name, project.filter), [name])
    return computed.set_filter(project, f"{quoted(name)} != 0")


def _stacked_spec(
    old: ModelSpec | None, long: Dataset, step: steps.Stack, gone: set[str]
) -> ModelSpec | None:
    """Model the stacked values on the old terms, or else on the one obvious predictor."""
    if not long[step.value].is_numeric:
        return None
    spec, responses = None, columns_in(old.formula.response) if old else ()
    if old is not None and len(responses) == 1 and responses[0] in step.columns:
        spec = old.with_formula(old.formula.without_columns(gone))
        spec = spec_without(spec.renaming(responses[0], step.value), gone - {step.value})
    counts = old.counts if old and old.counts in step.others else long.counts
    spec = spec or ModelSpec(Formula(Name(step.value)), counts=counts)
    if spec.formula.terms:
        return spec
    series = read_headings(step.columns).series
    numeric = [name for name in step.others if name in long and long[name].kind is Kind.NUMBER]
    if not step.others and series is not Series.REPLICATES:
        return spec.with_formula(spec.formula.adding((Name(step.key),)))
    if len(numeric) == 1 and series in (Series.REPLICATES, Series.NUMBERED):
        return spec.with_formula(spec.formula.adding((Name(numeric[0]),)))
    return spec
