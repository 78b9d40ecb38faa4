"""Computed columns and the filter: the parts of a project that follow its other columns."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import reduce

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
    columns_in,
    source,
)
from linreg_gui.model.formula.expression_parser import parse_expression
from linreg_gui.model.terms.evaluate import Evaluator, literal_text
from linreg_gui.project.edit_log import logged
from linreg_gui.project.project import EXCLUDED, Project


def inputs(text: str) -> tuple[str, ...]:
    return columns_in(parse_expression(text))


def evaluated(dataset: Dataset, name: str, text: str) -> Column:
    column = Evaluator(dataset).column(parse_expression(text))
    return replace(column, name=name, unread=None, label="", origin=UNCHANGED, counts_cases=False)


def add_computed(project: Project, name: str, text: str) -> Project:
    dataset, name = project.dataset, name.strip()
    text = source(parse_expression(text, dataset.names))
    dataset = edits.add_column(dataset, evaluated(dataset, name, text))
    return replace(project, dataset=dataset, computed=(*project.computed, (name, text)))


def redefine(project: Project, name: str, text: str) -> Project:
    """Another expression for a computed column. Those that follow it move behind it."""
    text = source(parse_expression(text, project.dataset.names))
    following = {name}
    for other, definition in project.computed:
        if not following.isdisjoint(inputs(definition)):
            following.add(other)
    if not following.isdisjoint(inputs(text)):
        raise LinregError(f"“{name}” cannot be computed from itself, or from a column made of it.")
    definitions = dict(project.computed) | {name: text}
    computed = tuple(sorted(definitions.items(), key=lambda each: each[0] in following))
    column = evaluated(project.dataset, name, text)
    dataset = edits.replace_column(project.dataset, name, column)
    return following_inputs(replace(project, computed=computed), dataset)


def keep_values(project: Project, names: Collection[str]) -> Project:
    """The computed columns become ordinary ones."""
    computed = tuple(each for each in project.computed if each[0] not in names)
    said = (
        f"{name}: kept the values of {text}" for name, text in project.computed if name in names
    )
    return logged(replace(project, computed=computed), *said)


def following_inputs(project: Project, dataset: Dataset) -> Project:
    """With this dataset, its computed columns brought up to date."""
    old = project.dataset
    for name, text in project.computed:
        if len(old) != len(dataset) or any(old[each] is not dataset[each] for each in inputs(text)):
            try:
                dataset = edits.replace_column(dataset, name, evaluated(dataset, name, text))
            except LinregError as error:
                raise LinregError(
                    f"That would break the computed column “{name}”: {error} "
                    "Change its expression first, or keep its values only."
                ) from error
    return replace(project, dataset=dataset)


def filter_fault(project: Project) -> LinregError | None:
    """Why the filter cannot be applied to the project's table, if it cannot."""
    try:
        _ = project.omitted
    except LinregError as error:
        return error
    return None


def set_filter(project: Project, text: str) -> Project:
    """An empty text removes the filter."""
    condition = source(parse_expression(text, project.dataset.names)) if text.strip() else None
    if condition == project.filter:
        return project
    filtered = replace(project, filter=condition)
    for each in filtered.omitted:
        if each.reason != EXCLUDED and len(each.rows) == len(project.dataset):
            raise LinregError("No row meets that condition. Check its spelling and its limits.")
    return filtered


def filter_levels(project: Project, name: str, levels: Sequence[str]) -> Project:
    """Keep only these levels of a category. The filter's other conditions stay."""
    if not levels:
        raise LinregError("Keep at least one level.")
    conditions = [each for each in _conditions(project.filter) if _levels(each, name) is None]
    if len(levels) < project.dataset[name].level_count:
        conditions.append(call("%in%", Name(name), call("c", *map(Text, levels))))
    text = source(reduce(lambda a, b: call("&", a, b), conditions)) if conditions else ""
    return set_filter(project, text)


def filtered_levels(project: Project, name: str) -> set[str] | None:
    """The levels that the filter keeps, or None if it does not list any."""
    lists = (_levels(each, name) for each in _conditions(project.filter))
    return next((each for each in lists if each is not None), None)


def _conditions(text: str | None) -> list[Expr]:
    found, waiting = [], [] if text is None else [parse_expression(text)]
    while waiting:
        expr = waiting.pop()
        if isinstance(expr, Call) and expr.function == "&":
            waiting += reversed(expr.arguments)
        else:
            found.append(expr)
    return found


def _levels(condition: Expr, name: str) -> set[str] | None:
    match condition:
        case Call("%in%", (Name(column), Call("c", options))) if column == name:
            return set(map(literal_text, options))
        case Call("==", (Name(column), Text() | Number() as option)) if column == name:
            return {literal_text(option)}
    return None
