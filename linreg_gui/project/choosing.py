"""Comparing a project's models, and the edits that choose among them."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace

import numpy as np

from linreg_gui.errors import LinregError
from linreg_gui.model.formula.expression import columns_in
from linreg_gui.model.formula.expression_parser import columns_named
from linreg_gui.project.project import RESULT_LABEL, KeptModel, Project
from linreg_gui.stats.preparation import prepare
from linreg_gui.stats.result import Fit
from linreg_gui.stats.selection.candidates import Among
from linreg_gui.stats.selection.comparison import Comparison, compare, uncommon_rows
from linreg_gui.stats.selection.stepwise import Criterion, Direction, Selection, select

PRESENT = "Present model"
_SELECTED = "Terms chosen by"
FitOf = Callable[[Project], Fit]


def models_of(project: Project) -> dict[str, Project]:
    """Return the kept models by name, and last the present one unless it is among them."""
    models: dict[str, Project] = {}
    for kept in project.kept:
        models[_free(kept.name, models)] = project.showing(kept)
    if project.spec is not None and all(model.key != project.key for model in models.values()):
        models[_free(PRESENT, models)] = project
    return models


def numbered_models(project: Project) -> dict[str, Project]:
    """Return the models as a reader meets them: the present one has the name that Keep gives."""
    return models_of(project.keeping())


def compare_models(project: Project, fit_of: FitOf, common_rows: bool = False) -> Comparison:
    """Fit and compare the models: with `common_rows`, on only the rows that all of them use."""
    fits, failures, refitted = fit_models(models_of(project), fit_of, common_rows)
    return replace(compare(fits, failures), refitted=refitted)


def fit_models(
    models: Mapping[str, Project], fit_of: FitOf, common_rows: bool = False
) -> tuple[dict[str, Fit], dict[str, str], bool]:
    """Give the fits, why each other model failed, and whether they were refitted on common rows."""
    fits, failures = _fit_all(models, fit_of)
    refit = common_rows and share_rows(fits.values())
    if refit and len(uncommon := uncommon_rows(list(fits.values()))):
        fits, more = _fit_all({name: models[name].excluding(uncommon) for name in fits}, fit_of)
        return fits, failures | more, True
    return fits, failures, False


def share_rows(fits: Collection[Fit]) -> bool:
    """Say whether any row is in all the fits, as none is in those of separate groups."""
    rows = [fit.problem.sample.rows for fit in fits]
    return bool(rows) and bool(np.any(np.bincount(np.concatenate(rows)) == len(rows)))


def renaming(project: Project, model: KeptModel, name: str) -> Project:
    name = " ".join(name.split())
    if name in ("", model.name):
        return project
    if name == PRESENT or any(kept.name == name for kept in project.kept):
        raise LinregError(f"The name “{name}” is taken. Give each model a name of its own.")
    renamed = (replace(kept, name=name) if kept is model else kept for kept in project.kept)
    return replace(project, kept=tuple(renamed))


def removing(project: Project, model: KeptModel) -> Project:
    return replace(project, kept=tuple(kept for kept in project.kept if kept is not model))


def suggest(
    project: Project, direction: Direction, criterion: Criterion, among: Among
) -> Selection:
    assert project.spec is not None
    problem = prepare(project.dataset, project.spec, project.omitted)
    own = set(columns_in(project.spec.formula.response))
    return select(problem, direction, criterion, among, _giving_away(project, own) - own)


def was_selected(project: Project) -> bool:
    return any(remedy.startswith(_SELECTED) for remedy in project.remedies)


def applying(project: Project, selection: Selection) -> Project:
    assert project.spec is not None
    spec = project.spec.with_formula(selection.formula)
    note = (
        f"{_SELECTED} {selection.direction} selection on {selection.criterion.upper()}, "
        "so the p-values and intervals are optimistic"
    )
    return replace(keeping_any_terms(project), spec=spec, remedies=(*project.remedies, note))


def keeping_any_terms(project: Project) -> Project:
    """Keep a model that is about to be replaced, if it has any terms."""
    return project.keeping() if project.spec and project.spec.formula.terms else project


def _giving_away(project: Project, response: set[str]) -> set[str]:
    """Find the columns that hold the response in another form, or the results of a fit."""
    sources = {name: columns_named(text) for name, text in project.computed}
    found = response | {
        column.name for column in project.dataset.columns if RESULT_LABEL.match(column.label)
    }
    for name in reversed(sources):
        if name in found and len(sources[name]) == 1:
            found.update(sources[name])
    for name in sources:
        if found.intersection(sources[name]):
            found.add(name)
    return found


def _fit_all(models: Mapping[str, Project], fit_of: FitOf) -> tuple[dict[str, Fit], dict[str, str]]:
    fits, failures = {}, {}
    for name, model in models.items():
        try:
            fits[name] = fit_of(model)
        except LinregError as error:
            failures[name] = str(error)
    return fits, failures


def _free(name: str, taken: Mapping[str, Project]) -> str:
    while name in taken:
        name += "′"
    return name
