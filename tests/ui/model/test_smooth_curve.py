"""A smooth curve, from a predictor's menu."""

import numpy as np

from tests.ui.driving import control, from_menu, project_of, settle, tick


def test_a_curve_is_chosen_adjusted_and_undone(window):
    x = np.linspace(0, 12, 150)
    y = np.sin(x) + np.random.default_rng(0).normal(0, 0.2, 150)
    session = window.controller.session
    session.open(project_of({"x": x, "y": y}, "y ~ x + x^2"))
    settle(window)
    tick(window, "x, x^2", arrow=True)
    from_menu(None, "Smooth curve")
    settle(window)
    chosen = session.formula.text
    assert np.abs(session.fit.fitted - np.sin(x)).max() < 0.25
    assert control(window, "Equation").text().endswith("curve(x)")
    tick(window, chosen.removeprefix("y ~ "), arrow=True)
    from_menu(None, "Flexibility", "3")
    settle(window)
    assert session.formula.text == "y ~ ns(x, 3)"
    session.undo()
    assert session.formula.text == chosen
