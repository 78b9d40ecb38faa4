"""Absorbing categories and choosing clustered errors, by clicks."""

import numpy as np

from tests.ui.driving import answering, choose, from_menu, project_of, settle, shown_text, tick


def opened(window):
    random, worker = np.random.default_rng(0), np.arange(480) // 4
    x = random.normal(size=480)
    columns = {"pay": x + worker % 7 + random.normal(size=480), "x": x, "year": np.arange(480) % 4}
    session = window.controller.session
    session.open(project_of(columns | {"worker": [f"w{k}" for k in worker]}, "pay ~ x"))
    settle(window)
    return session


def test_a_category_of_many_levels_is_offered_absorbing_and_a_year_has_it_in_its_menu(window):
    session = opened(window)
    with answering("Absorb it"):
        tick(window, "worker")
    tick(window, "year", arrow=True)
    from_menu(None, "Absorb")
    settle(window)
    assert session.formula.text == "pay ~ x | worker + year"
    said = shown_text(window).replace("\N{NO-BREAK SPACE}", " ")
    assert "Within R²" in said and "effect(worker) + effect(year)" in said
    tick(window, "year (absorbed)", arrow=True)
    from_menu(None, "Absorb")
    assert session.formula.text == "pay ~ x | worker"


def test_cr2_is_chosen_and_descent_says_why_it_cannot_absorb(window):
    session = opened(window)
    with answering("Absorb it"):
        tick(window, "worker")
    choose(window, "Cluster by", "worker")
    choose(window, "Standard errors", "Clustered (CR2)")
    settle(window)
    assert 20 < session.fit.model.covariance.dfs[1] < 119
    window.controller.workspace.show_tab("Descent")
    settle(window)
    assert "cannot absorb effects" in shown_text(window)
