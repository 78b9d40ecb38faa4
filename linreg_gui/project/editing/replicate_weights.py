"""Weighting each row by the spread of its replicates: the rows with the same predictors."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from linreg_gui.arrays import Floats, Ints
from linreg_gui.data import edits as table_edits
from linreg_gui.data.dataset import Column, numbers
from linreg_gui.data.reshape.groups import Groups, cases_of
from linreg_gui.data.row_keys import same_cells
from linreg_gui.errors import LinregError
from linreg_gui.model.formula.expression import Expr, Name, label, quoted, source
from linreg_gui.model.formula.expression_parser import columns_named, parse_expression
from linreg_gui.model.terms.evaluate import Evaluator
from linreg_gui.project.editing import computed, edits, steps
from linreg_gui.project.editing.row_steps import row_choice, rows_left_out
from linreg_gui.project.project import Project
from linreg_gui.words import few

_INSTEAD = "Choose weights such as 1/x² instead."


def weight_by_spread(project: Project) -> Project:
    """Add each row's replicate SD as a column, and weight the model by 1/SD².

    A mean from a summary by group is weighted by n/SD².
    """
    spec, dataset = project.spec, project.dataset
    if spec is None or not spec.formula.predictors:
        raise LinregError("Choose a response and a predictor first. Replicates share a predictor.")
    response = spec.formula.response
    if isinstance(response, Name) and response.name.endswith("_mean"):
        sd, count = (response.name.removesuffix("mean") + ending for ending in ("sd", "n"))
        if sd in dataset and count in dataset:
            rows = computed.rows_in_use(project)
            rows = rows[dataset[count].values[rows] > 0]
            _require_spread(project, spec.formula.predictors, rows, dataset[sd].values[rows])
            return _weighted(project, f"{quoted(count)}/{quoted(sd)}^2")
    renewable = computed.columns_made_by(project, steps.Spread).difference(
        *(model.spec.columns for model in project.kept)  # a kept model keeps its weights
    )
    earlier = [name for name in dataset.names if name in renewable]
    name = earlier[-1] if earlier else table_edits.free_name(dataset, "replicate_sd")
    project = add_spread(project, name, source(response), spec.formula.predictors, spec.counts)
    return _weighted(project, f"1/{quoted(name)}^2")


def add_spread(
    project: Project, name: str, response: str, by: Sequence[str], counts: str | None
) -> Project:
    """Add or renew the column that has, on each row, the SD of its replicates that are in use."""
    expr, dataset = parse_expression(response), project.dataset
    column = replace(_spread(project, expr, by, counts), name=name)
    if name in dataset:
        dataset = table_edits.replace_column(dataset, name, column)
    else:
        dataset = table_edits.add_column(dataset, column)
    said = f"{name}: the SD of {label(expr)} among the rows with the same {few(by)}"
    if project.omitted:
        said += f", leaving out {rows_left_out(project)}"
    step = steps.Spread(name, response, tuple(by), row_choice(project, counts))
    return edits.with_table(project, dataset, step, said)


def has_stale_weights(project: Project) -> bool:
    """Whether the rows, values or model have changed since the weights' SDs were taken."""
    name, spec = _spread_in_use(project), project.spec
    if name is None or spec is None or not spec.formula.predictors:
        return False
    try:
        fresh = _spread(project, spec.formula.response, spec.formula.predictors, spec.counts)
    except LinregError:
        return True
    rows = computed.rows_in_use(project)
    return not same_cells(fresh.at(rows), project.dataset[name].at(rows))


def _spread_in_use(project: Project) -> str | None:
    weights = project.spec.weights if project.spec else None
    used = columns_named(weights)
    made = computed.columns_made_by(project, steps.Spread)
    return next((name for name in used if name in made and name in project.dataset), None)


def _spread(project: Project, response: Expr, by: Sequence[str], counts: str | None) -> Column:
    dataset = project.dataset
    usable = np.zeros(len(dataset), bool)
    usable[computed.rows_in_use(project)] = True
    values = Evaluator(dataset, usable.copy()).numbers(response)
    usable &= np.isfinite(values)
    for name in by:
        usable &= ~dataset[name].gaps()
    groups = Groups.of([dataset[name] for name in by])
    _, sds, sizes = groups.moments(np.where(usable, values, np.nan), cases_of(dataset, counts))
    _require_spread(project, by, groups.firsts[sizes > 0], sds[sizes > 0])
    return replace(
        numbers("", sds[groups.codes]), label=f"SD of the replicates of {label(response)}"
    )


def _require_spread(project: Project, by: Sequence[str], rows: Ints, sds: Floats) -> None:
    """Refuse a group that would get no weight, or all of it."""
    if np.isnan(sds).all():
        raise LinregError(f"No two rows have the same {few(by)}, so there are no replicates.")
    if len(unusable := np.flatnonzero(~(sds > 0))):
        row = int(rows[unusable[0]])
        where = few([f"{name} = {project.dataset[name].text(row)}" for name in by])
        why = "the replicates are all equal" if sds[unusable[0]] == 0 else "there is only one value"
        raise LinregError(f"At {where} {why}, so there is no spread to weight by. {_INSTEAD}")


def _weighted(project: Project, weights: str) -> Project:
    assert project.spec is not None
    return replace(project, spec=project.spec.replace(weights=weights))
