from dataclasses import replace

import numpy as np

from linreg_gui.data.dataset import numbers
from linreg_gui.data.edits import replace_column
from linreg_gui.project import history
from linreg_gui.project.cache import FitCache
from linreg_gui.project.history import History
from tests.fitting import mixed_table
from tests.ui.driving import project_of


def rewritten(project, name):
    column = numbers(name, project.dataset[name].values + 1)
    return replace(project, dataset=replace_column(project.dataset, name, column))


def undone(steps):
    labels = []
    while steps.undo_label is not None:
        labels.append(steps.undo_label)
        steps.undo()
    return labels


def test_a_new_edit_drops_what_was_undone_and_a_drag_is_one_step():
    project = project_of(mixed_table(0, 10))
    steps = History(project)
    steps.push("lost", replace(project))
    steps.undo()
    for label in ("drag", "drag", "type"):
        steps.push(label, replace(project), merge=True)
    assert steps.redo_label is None
    assert undone(steps) == ["type", "drag"]
    assert steps.project is project


def test_the_history_is_limited_by_the_bytes_that_only_it_holds(monkeypatch):
    monkeypatch.setattr(history, "MAX_BYTES", 3 * 8000)
    steps = History(project_of(mixed_table(0, 1000)))
    for step in range(9):
        steps.push(str(step), rewritten(steps.project, "a"))
    assert undone(steps) == ["8", "7", "6"]


def test_a_cached_fit_serves_until_one_of_its_inputs_changes():
    project, cache = project_of(mixed_table(0, 30), "y ~ a"), FitCache()
    model, elsewhere = cache.fit(project).model, rewritten(project, "b")
    assert cache.get(elsewhere).model is model
    assert cache.get(elsewhere).problem.dataset is elsewhere.dataset
    changed = (
        rewritten(project, "a"),
        project.excluding(np.array([1])),
        replace(project, filter="b > 1"),
    )
    assert [cache.get(each) for each in changed] == [None] * 3


def test_a_full_cache_drops_results_for_rows_before_it_drops_fits(monkeypatch):
    table, cache = mixed_table(0, 1000), FitCache()
    monkeypatch.setattr("linreg_gui.project.cache.MAX_BYTES", 20_000)  # a fit, but not its rows
    first, second, third = (project_of(table, f"y ~ {name}") for name in "abc")
    fit = cache.fit(first)
    residuals = fit.residuals
    cache.fit(second)
    assert not fit.row_results_held
    assert cache.get(first) is fit
    np.testing.assert_array_equal(fit.residuals, residuals)
    cache.fit(third)
    assert cache.get(second) is None
