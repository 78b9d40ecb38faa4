"""Choosing the robust, quantile and Deming fits by clicking."""

import numpy as np

from tests.ui.driving import choose, project_of, settle, shown_text, type_into


def opened(window, method):
    random = np.random.default_rng(0)
    x = random.uniform(10, 20, 60)
    y = x + random.normal(0, 0.5, 60) + 25 * (np.arange(60) < 2)
    window.controller.session.open(project_of({"new": y, "old": x}, "new ~ old"))
    settle(window)
    window.controller.workspace.show_tab("Fit")
    choose(window, "Method", method)
    settle(window)
    return window.controller.session


def test_mm_names_the_rows_that_it_sets_aside(window):
    opened(window, "MM (very robust)")
    assert "sets aside rows 1 and 2" in shown_text(window) and "Robust R²" in shown_text(window)


def test_a_quantile_is_typed_and_drawn_among_the_others(window):
    session = opened(window, "Quantile regression")
    type_into(window, "Quantile", "0.75")
    settle(window)
    assert abs(np.mean(session.fit.residuals < 0) - 0.75) < 0.04
    choose(window, "Which plot", "Quantiles: old by quantile")
    settle(window)
    assert "the same effect on low and high responses" in shown_text(window)


def test_deming_takes_a_ratio_and_shows_the_agreement(window):
    session = opened(window, "Deming (two instruments)")
    slope = session.fit.model.estimates[1]
    type_into(window, "Error ratio", "50")
    settle(window)
    assert abs(session.fit.model.estimates[1]) < abs(slope)
    choose(window, "Which plot", "Agreement: Bland-Altman plot")
    settle(window)
    assert "limits of agreement. Shading" in shown_text(window)
    assert "Slope 1 and intercept 0 together" in shown_text(window)
