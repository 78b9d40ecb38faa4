"""Telling the user what an edit or a reload has cost them, or has changed the meaning of."""

from collections.abc import Iterator

import numpy as np

from linreg_gui.data import arrow
from linreg_gui.data.row_keys import row_keys
from linreg_gui.model.formula.expression import Name
from linreg_gui.model.formula.expression_parser import parse_expression
from linreg_gui.project.computed import filter_fault, in_filter
from linreg_gui.project.project import Project
from linreg_gui.project.references import named_levels
from linreg_gui.project.steps import ChangeKind, RenameLevels
from linreg_gui.words import counted, quoted


def losses(before: Project, after: Project) -> list[str]:
    """List in sentences what of the user's work is gone, or no longer means what it did."""
    found = [*_of_model(before, after), *_of_rows(before, after), *_of_levels(before, after)]
    ended = [name for name, _ in before.computed if name not in dict(after.computed)]
    edit = (
        after.steps[len(before.steps) :] if after.steps[: len(before.steps)] == before.steps else ()
    )
    if ended := [name for name in ended if name in after.dataset or not edit]:
        found.append(f"No longer computed: {quoted(ended)}.")
    if any(isinstance(step, RenameLevels | ChangeKind) for step in edit):
        found += _of_meaning(before, after)
    return found + list(_of_kept(before, after))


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


def _unfittable(project: Project) -> set[str]:
    return {
        model.name
        for model in project.kept
        if any(name not in project.dataset for name in model.spec.columns)
        or filter_fault(project.showing(model)) is not None
    }


def _of_levels(before: Project, after: Project) -> Iterator[str]:
    """A level that is named but absent matches no row, which `!=` turns into every row."""
    absent_before = set(_absent_levels(before))
    for user, column, level in dict.fromkeys(_absent_levels(after)):
        if (user, column, level) not in absent_before:
            yield f"{user} names the level “{level}”, which “{column}” no longer has."


def _absent_levels(project: Project) -> Iterator[tuple[str, str, str]]:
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
            yield user, column, level


def _of_meaning(before: Project, after: Project) -> Iterator[str]:
    """Merging levels, or a change of kind, can move rows across a condition."""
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
        if name in before.dataset and before.dataset[name] is not after.dataset[name]:
            old_keys, new_keys = (row_keys([side.dataset[name]]) for side in (before, after))
            if not np.array_equal(old_keys, new_keys):
                yield f"The computed column “{name}” has other values now."
