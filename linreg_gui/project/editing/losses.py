"""Telling the user what an edit or a reload has cost them, or has changed the meaning of."""

from collections.abc import Iterator

import numpy as np

from linreg_gui.data import arrow
from linreg_gui.data.row_keys import same_cells
from linreg_gui.model.formula.expression import Name
from linreg_gui.model.formula.expression_parser import parse_expression
from linreg_gui.project.editing.computed import filter_fault, in_filter
from linreg_gui.project.editing.references import named_levels
from linreg_gui.project.editing.row_steps import rows_left_out
from linreg_gui.project.editing.steps import (
    RESHAPES,
    ChangeKind,
    FillDown,
    RenameLevels,
    Step,
    Summarise,
)
from linreg_gui.project.project import Project
from linreg_gui.words import counted, quoted


def losses(before: Project, after: Project) -> list[str]:
    """List in sentences what of the user's work is gone, or no longer means what it did."""
    done = len(before.steps)
    edit = after.steps[done:] if after.steps[:done] == before.steps else ()
    if edit and isinstance(edit[-1], RESHAPES):
        return list(_of_reshaping(before, after, edit[-1]))
    found = [*_of_model(before, after), *_of_rows(before, after), *_of_levels(before, after)]
    ended = [name for name, _ in before.computed if name not in dict(after.computed)]
    if ended := [name for name in ended if name in after.dataset or not edit]:
        found.append(f"No longer computed: {quoted(ended)}.")
    if edit and isinstance(edit[-1], RenameLevels | ChangeKind | FillDown):
        found += _of_meaning(before, after)
    return found + list(_of_kept(before, after))


def _of_reshaping(before: Project, after: Project, step: Step) -> Iterator[str]:
    if before.spec is not None and before.spec.formula.terms:
        if after.spec is None:
            yield "The model is cleared."
        elif after.spec.formula != before.spec.formula:
            yield f"The model becomes {after.spec.formula.text}."
        if after.spec is not None and before.spec.weights and not after.spec.weights:
            yield "Its weights are removed."
    if names := [model.name for model in before.kept]:
        yield f"Kept models are removed, since their rows are gone: {quoted(names)}."
    if before.omitted and isinstance(step, Summarise):
        yield f"The summary leaves out {rows_left_out(before)}."
    elif before.omitted and not after.omitted and after.filter is None:
        yield "No row is excluded or filtered out any longer."
    elif after.filter not in (None, before.filter):
        yield f"The filter becomes {after.filter}, which keeps the same values."
    ended = [name for name, _ in before.computed if name not in dict(after.computed)]
    if ended := [name for name in ended if name in after.dataset]:
        yield f"No longer computed, but kept as values: {quoted(ended)}."


def _of_model(before: Project, after: Project) -> Iterator[str]:
    if before.spec is None:
        return
    if after.spec is None:
        yield "The response is gone, and the model with it."
    elif len(after.spec.columns) < len(before.spec.columns):
        gone = (name for name in before.spec.columns if name not in after.dataset)
        yield f"The model no longer uses {quoted(gone)}."


def _of_rows(before: Project, after: Project) -> Iterator[str]:
    if before.filter is not None and after.filter is None:
        yield f"The filter {before.filter} no longer applies, and was removed."
    if (lapsed := len(before.excluded) - len(after.excluded)) > 0:
        yield (
            f"{counted(lapsed, 'exclusion')} lapsed: the table no longer has the values that you "
            "excluded, and a row with new values is fitted."
        )


def _of_kept(before: Project, after: Project) -> Iterator[str]:
    pairs = zip(before.kept, after.kept, strict=False)
    if lapsed := [new.name for old, new in pairs if len(new.excluded) < len(old.excluded)]:
        yield f"Exclusions lapsed in the kept model {quoted(lapsed)}."
    broken = _unfittable(after) - _unfittable(before)
    if names := [model.name for model in after.kept if model.name in broken]:
        yield f"The kept model {quoted(names)} can no longer be fitted to this table."
    if after.dataset.names != before.dataset.names and (
        revived := _unfittable(before) - _unfittable(after)
    ):
        yield f"The kept model {quoted(sorted(revived))} now uses a new column under an old name."


def _unfittable(project: Project) -> set[str]:
    return {
        model.name
        for model in project.kept
        if any(name not in project.dataset for name in model.spec.columns)
        or filter_fault(project.showing(model)) is not None
    }


def _of_levels(before: Project, after: Project) -> list[str]:
    known = set(absent_levels(before))
    return [said for said in dict.fromkeys(absent_levels(after)) if said not in known]


def absent_levels(project: Project) -> Iterator[str]:
    """Tell of each level that is named but absent. It matches no row, or with `!=` every row."""
    texts = [("The filter", project.filter)]
    texts += [(f"The computed column “{name}”", text) for name, text in project.computed]
    texts += [(f"The filter of “{model.name}”", model.filter) for model in project.kept]
    expressions = [(user, parse_expression(text)) for user, text in texts if text is not None]
    specs = [("The model", project.spec)]
    specs += [(f"The kept model “{model.name}”", model.spec) for model in project.kept]
    named = []
    for user, spec in specs:
        if spec is not None:
            parts = (spec.formula.response, *spec.formula.variables, spec.weight_expression)
            expressions += [(user, part) for part in parts if not isinstance(part, Name | None)]
            named += [(user, *reference) for reference in spec.references]
    named += [(user, *pair) for user, expr in expressions for pair in named_levels(expr)]
    for user, column, level in named:
        levels = project.dataset[column].levels if column in project.dataset else None
        if levels is not None and not arrow.among(levels, [level]).any():
            yield f"{user} names the level “{level}”, which “{column}” no longer has."


def _of_meaning(before: Project, after: Project) -> Iterator[str]:
    """Tell of the conditions that rows have crossed, as merging levels can make them do."""
    models = [("The filter", before, after)] + [
        (f"The filter of “{new.name}”", before.showing(old), after.showing(new))
        for old, new in zip(before.kept, after.kept, strict=False)
    ]
    for user, old_model, new_model in models:
        if filter_fault(old_model) is None and filter_fault(new_model) is None:
            was, now = in_filter(old_model), in_filter(new_model)
            if not np.array_equal(was, now):
                yield f"{user} now keeps {counted(int(now.sum()), 'row')}, not {was.sum():,}."
    for name, _ in after.computed:
        if name in before.dataset and not same_cells(before.dataset[name], after.dataset[name]):
            yield f"The computed column “{name}” has other values now."
