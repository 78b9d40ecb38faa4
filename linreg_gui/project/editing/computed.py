"""Computed columns and the filter: the parts of a project that follow its other columns."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from linreg_gui.arrays import Bools, Ints
from linreg_gui.data import edits
from linreg_gui.data.dataset import Column, Dataset
from linreg_gui.data.origin import UNCHANGED
from linreg_gui.errors import LinregError
from linreg_gui.model.formula.expression import (
    Call,
    Expr,
    Name,
    Number,
    Text,
    call,
    source,
)
from linreg_gui.model.formula.expression_parser import columns_named, parse_expression
from linreg_gui.model.terms.evaluate import Evaluator, literal_text
from linreg_gui.project.editing.edit_log import recorded
from linreg_gui.project.editing.steps import (
    Compute,
    DeleteColumns,
    KeepValues,
    RenameColumns,
    ReorderLevels,
    Spread,
    Summarise,
    Transpose,
    Unrepeatable,
)
from linreg_gui.project.project import EXCLUDED, Project


def entered_columns(project: Project) -> list[str]:
    """Name the columns that came from the source: those by which a row is known on a reload."""
    added = columns_made_by(project, Unrepeatable, Spread) | dict(project.computed).keys()
    return [name for name in project.dataset.names if name not in added]


def columns_made_by(project: Project, *kinds: type[Unrepeatable | Spread]) -> set[str]:
    """Name the columns that steps of these kinds have added, as they are now called."""
    made: set[str] = set()
    for step in project.steps:
        if isinstance(step, kinds):
            made.update(step.added)
        elif isinstance(step, RenameColumns):
            made = {dict(step.names).get(name, name) for name in made}
        elif isinstance(step, Summarise | Transpose):
            made.clear()
        elif isinstance(step, DeleteColumns):
            made.difference_update(step.columns)
    return made


def evaluated(dataset: Dataset, name: str, text: str) -> Column:
    column = Evaluator(dataset).column(parse_expression(text))
    return replace(column, name=name, unread=None, label="", origin=UNCHANGED, counts_cases=False)


def _recomputed(dataset: Dataset, name: str, text: str) -> Dataset:
    """Work out a computed column's values afresh, under the label and unit that it has."""
    old = dataset[name]
    column = replace(evaluated(dataset, name, text), label=old.label, unit=old.unit)
    return edits.replace_column(dataset, name, column)


def add_computed(project: Project, name: str, text: str) -> Project:
    dataset, name = project.dataset, name.strip()
    text = source(parse_expression(text, dataset.names))
    dataset = edits.add_column(dataset, evaluated(dataset, name, text))
    project = replace(project, dataset=dataset, computed=(*project.computed, (name, text)))
    return recorded(project, Compute(name, text))


def redefine(project: Project, name: str, text: str) -> Project:
    """Give a computed column another expression. Those that follow it move behind it."""
    text = source(parse_expression(text, project.dataset.names))
    following = {name}
    for other, definition in project.computed:
        if not following.isdisjoint(columns_named(definition)):
            following.add(other)
    if not following.isdisjoint(columns_named(text)):
        raise LinregError(f"“{name}” cannot be computed from itself, or from a column made of it.")
    definitions = dict(project.computed) | {name: text}
    computed = tuple(sorted(definitions.items(), key=lambda pair: pair[0] in following))
    dataset = _recomputed(project.dataset, name, text)
    project = following_inputs(replace(project, computed=computed), dataset)
    return recorded(project, Compute(name, text))


def keep_values(project: Project, names: Collection[str]) -> Project:
    """Turn computed columns into ordinary ones."""
    computed = tuple((name, text) for name, text in project.computed if name not in names)
    said = (
        f"{name}: kept the values of {text}" for name, text in project.computed if name in names
    )
    return recorded(replace(project, computed=computed), KeepValues(tuple(names)), *said)


def following_inputs(project: Project, dataset: Dataset) -> Project:
    """Give the project this dataset, with its computed columns brought up to date."""
    old = project.dataset
    reordered = any(isinstance(step, ReorderLevels) for step in project.steps)
    for name, text in project.computed:
        if len(old) != len(dataset) or any(
            old[used] is not dataset[used] for used in columns_named(text)
        ):
            try:
                dataset = _recomputed(dataset, name, text)
            except LinregError as error:
                raise LinregError(
                    f"That would break the computed column “{name}”: {error} "
                    "Change its expression first, or keep its values only."
                ) from error
            if reordered and old[name].level_count and dataset[name].level_count:
                dataset = edits.reorder_levels(dataset, name, old[name].level_names())
    return replace(project, dataset=dataset)


def filter_fault(project: Project) -> LinregError | None:
    """Say why the filter cannot be applied to the project's table, if it cannot."""
    try:
        _ = project.omitted
    except LinregError as error:
        return error
    return None


def in_filter(project: Project) -> Bools:
    """Mark the rows that the filter keeps, whether or not they are excluded."""
    kept = np.ones(len(project.dataset), bool)
    for left_out in project.omitted:
        if left_out.reason != EXCLUDED:
            kept[left_out.rows] = False
    return kept


def rows_in_use(project: Project) -> Ints:
    """List the rows that are neither excluded nor outside the filter."""
    used = in_filter(project)
    used[project.excluded] = False
    return np.flatnonzero(used)


def set_filter(project: Project, text: str) -> Project:
    """Set the condition that rows must meet. An empty text removes the filter."""
    condition = source(parse_expression(text, project.dataset.names)) if text.strip() else None
    if condition == project.filter:
        return project
    filtered = replace(project, filter=condition)
    if condition is not None and len(project.dataset) and not in_filter(filtered).any():
        raise LinregError("No row meets that condition. Check its spelling and its limits.")
    return filtered


def filter_levels(project: Project, name: str, levels: Sequence[str]) -> Project:
    """Keep only these levels of a category. The filter's other conditions stay."""
    if not levels:
        raise LinregError("Keep at least one level.")
    conditions = [part for part in project.conditions if _levels(part, name) is None]
    if len(levels) < project.dataset[name].level_count:
        conditions.append(call("%in%", Name(name), call("c", *map(Text, levels))))
    text = source(reduce(lambda a, b: call("&", a, b), conditions)) if conditions else ""
    return set_filter(project, text)


def filtered_levels(project: Project, name: str) -> set[str] | None:
    """Return the levels that the filter keeps, or None if it does not list any."""
    lists = (_levels(condition, name) for condition in project.conditions)
    return next((levels for levels in lists if levels is not None), None)


def _levels(condition: Expr, name: str) -> set[str] | None:
    match condition:
        case Call("%in%", (Name(column), Call("c", options))) if column == name:
            return set(map(literal_text, options))
        case Call("==", (Name(column), Text() | Number() as option)) if column == name:
            return {literal_text(option)}
    return None
