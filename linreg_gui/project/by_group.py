"""A project's model for each group or response, and the edits that choose and open them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from msgspec.structs import replace as changed

from linreg_gui.arrays import Ints
from linreg_gui.model.formula.expression import (
    Call,
    Expr,
    Name,
    Number,
    Text,
    call,
    columns_in,
    label,
    source,
)
from linreg_gui.model.formula.expression_parser import parse_expression
from linreg_gui.model.spec import ModelSpec
from linreg_gui.model.terms.evaluate import Evaluator
from linreg_gui.project.project import Project
from linreg_gui.stats.by_group.fits import GroupFit, Groups, within_group
from linreg_gui.stats.result import Fit


def responses_of(project: Project) -> tuple[Expr, ...]:
    """List the several responses, or none if the model's own response is not one of them.

    A response that has been transformed since, as by a remedy, keeps its place.
    """
    if project.spec is None:
        return ()
    own, listed = project.spec.formula.response, [*map(parse_expression, project.split.responses)]
    if own not in listed:
        alike = [at for at, other in enumerate(listed) if columns_in(other) == columns_in(own)]
        if not alike:
            return ()
        listed[alike[0]] = own
    return tuple(listed) if len(listed) > 1 else ()


def is_split(project: Project) -> bool:
    return project.spec is not None and (
        project.split.by is not None or bool(responses_of(project))
    )


def is_pooled(project: Project) -> bool:
    """Tell whether the model is fitted by group, and the present fit is of them all together."""
    return project.split.by is not None and not project.split.opened


def groups_of(project: Project) -> list[Groups]:
    """Give the groups of each response. They are fitted when their `fits` are first read."""
    closed = closing(project)
    return [
        Groups(closed.dataset, own, closed.omitted, closed.split.by) for own in specs_of(closed)
    ]


def specs_of(project: Project) -> tuple[ModelSpec, ...]:
    """Give each response's model, as it is fitted within a group."""
    if (spec := project.spec) is None:
        return ()
    by = project.split.by
    formula = spec.formula if by is None else within_group(spec.formula, by)
    responses = responses_of(project) or [formula.response]
    return tuple(spec.with_formula(formula.with_response(response)) for response in responses)


def name_of(groups: Groups, found: GroupFit, several: bool) -> str:
    """Name a fit by its group, and by its response if there are `several`."""
    response = label(groups.spec.formula.response)
    if found.group is None:
        return response
    return f"{response}, {found.group}" if several else found.group


def labelled_fits(project: Project, most: int) -> dict[str, Fit]:
    """Give the first fits by name, without those that failed."""
    every = groups_of(project)
    fitted = [(groups, found) for groups in every for found in groups.fits if found.model]
    return {
        name_of(groups, found, len(every) > 1): groups.fit_of(found)
        for groups, found in fitted[:most]
    }


def splitting_by(project: Project, by: str | None) -> Project:
    project = closing(project)
    return replace(project, split=changed(project.split, by=by))


def with_responses(project: Project, responses: Sequence[Expr]) -> Project:
    """Choose several responses. The first becomes the model's own, unless that is among them."""
    spec = project.spec
    if spec is not None and responses and spec.formula.response not in responses:
        project = project.with_spec(spec.with_formula(spec.formula.with_response(responses[0])))
    texts = tuple(map(source, responses)) if len(responses) > 1 else ()
    return replace(project, split=changed(project.split, responses=texts))


def opening(project: Project, response: Expr, row: int | None = None) -> Project:
    """Make one response the present one and, given one of its rows, one group."""
    assert project.spec is not None
    spec = project.spec.with_formula(project.spec.formula.with_response(response))
    project = with_responses(project, responses_of(project)).with_spec(spec)
    if row is None or (by := project.split.by) is None:
        return project
    if spec.needs_order and spec.cluster is None:  # so that a lag skips other groups' rows
        project = project.with_spec(spec.replace(cluster=by))
    column, (others, _) = project.dataset[by], _parted(project)
    level = Number(float(column.values[row])) if column.levels is None else Text(column.text(row))
    condition = call("==", Name(by), level)
    whole = condition if others is None else call("&", parse_expression(others), condition)
    return replace(project, filter=source(whole), split=changed(project.split, opened=True))


def closing(project: Project) -> Project:
    """Return from one group to the rows of them all."""
    if not project.split.opened:
        return project
    return replace(project, filter=_parted(project)[0], split=changed(project.split, opened=False))


def open_group(project: Project) -> str | None:
    """Name the level that is open as the present model, if one is."""
    level, by = _parted(project)[1], project.split.by
    if isinstance(level, Number) and by is not None and by in project.dataset:
        return replace(project.dataset[by], values=np.array([level.value]), levels=None).text(0)
    return level.value if isinstance(level, Text) else None


def open_rows(project: Project) -> Ints | None:
    """List all the rows of the group that is open, in use or not. None if no group is."""
    level, by = _parted(project)[1], project.split.by
    if level is None or by is None:
        return None
    return np.flatnonzero(Evaluator(project.dataset).numbers(call("==", Name(by), level)) > 0)


def _parted(project: Project) -> tuple[str | None, Expr | None]:
    """Part the filter into the user's own, and the level that opening a group added to it."""
    if project.split.opened and project.filter is not None:
        match parse_expression(project.filter):
            case Call("==", (Name(project.split.by), level)):
                return None, level
            case Call("&", (others, Call("==", (Name(project.split.by), level)))):
                return source(others), level
    return project.filter, None
