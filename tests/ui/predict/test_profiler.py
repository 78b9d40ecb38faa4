"""The profiler, the contour plot, the best settings and Solve for x, by clicks and keys."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from linreg_gui.present.figure import Line
from linreg_gui.stats.questions.question import At, Best, Bound, Goal, Reach
from tests.ui.driving import LEFT, choose, click, from_menu, project_of, settle, type_into

A, B, G, NOISE = (x.ravel() for x in np.meshgrid(range(11), range(5), [0, 1], [-0.1, 0.1]))
HILL = {
    "a": A * 1.0,
    "b": B * 1.0,
    "g": ["pq"[k] for k in G],
    "y": 90 - (A - 4) ** 2 + A * B + 2 * G + NOISE,
    "z": 100 - A * (1 + G) + NOISE,
}


def pages_of(window, formula):
    window.controller.session.open(project_of(HILL, formula))
    window.controller.workspace.show_tab("Predict")
    settle(window)
    return window.controller.workspace.tab("Predict").pages


def drag(window, trace, *places):
    trace.repaint()
    QTest.mousePress(trace, LEFT, pos=trace.pixel_of(places[0]).toPoint())
    for place in places:
        QTest.mouseMove(trace, trace.pixel_of(place).toPoint())
    QTest.mouseRelease(trace, LEFT)
    settle(window)


def test_a_drag_in_one_trace_moves_the_others(window):
    case = pages_of(window, "y ~ a * b + I(a^2) + g").case
    traces = case.form.traces
    drag(window, traces["a"], 2, 5, 8)
    drag(window, traces["g"], 1)
    assert (case.form.texts, float(case.answer.answer.value)) == ({"a": "8", "g": "q"}, 92)
    [line] = [layer for layer in traces["b"].figure.layers if isinstance(layer, Line)]
    assert line.y == pytest.approx(76 + 8 * line.x)
    QTest.keyClick(traces["g"], Qt.Key.Key_Left)
    QTest.keyClick(traces["a"], Qt.Key.Key_Left)
    settle(window)
    assert (case.form.fields["g"].value, float(case.answer.answer.value)) == ("p", 95)
    middle = traces["a"].rect().center()
    QApplication.sendEvent(
        traces["a"], QContextMenuEvent(QContextMenuEvent.Keyboard, middle, middle)
    )
    from_menu(None, "Enlarge")
    assert case.large.canvas.isVisible()
    assert case.large.figure.title == "As a changes"


def test_a_drag_is_drawn_before_the_best_settings_are_sought(window, monkeypatch):
    case = pages_of(window, "y ~ a * b + I(a^2) + g").case
    choose(window, "Best settings", "Highest")
    settle(window)
    shown = []
    monkeypatch.setattr(
        case.answer, "show_answer", lambda answer: shown.append(float(answer.value))
    )
    drag(window, case.form.traces["b"], 1)
    assert shown == [94, 96.25]  # with a still at 6, and then at its new best


def test_the_best_settings_follow_what_is_held_and_are_kept(window):
    pages = pages_of(window, "y ~ a * b + I(a^2) + g")
    case = pages.case
    choose(window, "Best settings", "Highest")
    settle(window)
    assert case.form.texts == {"a": "6", "b": "4", "g": "q"}
    assert "on an edge of the data, with b at its highest" in case.verdict.text()
    type_into(window, "b", "1")
    settle(window)
    assert case.form.texts == {"a": "4.5", "b": "1", "g": "q"}
    click(window, "Keep for the report")
    kept = Best(Goal.MAX, None, (At("b", ("1",)),), own_units=True)
    assert window.controller.session.project.questions == (kept,)
    state = pages.view_state()
    click(window, "Reset")
    pages.restore_view(state)
    settle(window)
    assert (case.goal.value, case.form.held, case.keep.isChecked()) == (Goal.MAX, {"b"}, True)
    choose(window, "Best settings", "Target")
    type_into(window, "Target", "80")
    settle(window)
    assert float(case.answer.answer.value) == 80


def test_a_click_in_the_contour_plot_sets_both_values(window):
    case = pages_of(window, "y ~ a * b + I(a^2)").case
    click(window, "Contour")
    settle(window)
    canvas = case.contour.plot.canvas
    QTest.mouseClick(canvas.viewport(), LEFT, pos=canvas.pixel_of(8, 3).toPoint())
    settle(window)
    assert (case.form.texts, float(case.answer.answer.value)) == ({"a": "8", "b": "3"}, 99)


def test_solving_for_x_in_each_group(window):
    page = pages_of(window, "z ~ a * g").solve
    click(window, "Solve for x")
    settle(window)
    type_into(window, "Value to reach", "88")
    settle(window)
    assert page.table.table.fields[1].values == pytest.approx([12, 6])
    assert page.table.table.fields[-1].values == ["Extrapolated", "Within its data"]
    click(window, "Lower bound")
    settle(window)
    assert "lower bound of z first reaches 88 at a = 5.99" in page.sentence.text()
    click(window, "Keep for the report")
    kept = Reach(88, "a", Bound.LOWER, (At("g"),), own_units=True)
    assert window.controller.session.project.questions == (kept,)


@pytest.mark.parametrize(
    ("formula", "more"),
    [("y ~ g", []), ("y ~ a + g", ["Solve for x"]), ("y ~ a", ["Solve for x", "Calibration"])],
)
def test_only_pages_with_a_use_are_offered(window, formula, more):
    buttons = pages_of(window, formula).segments.buttons
    assert [each.text() for each in buttons if each.isVisible()] == ["Profiler", "Many rows", *more]


def test_a_trace_along_a_date_shows_every_season(window, tmp_path):
    noise = np.random.default_rng(0).normal(0, 0.1, 240)
    days = pd.date_range("2000-01-01", periods=240, freq="MS")
    table = {"day": days, "y": noise + 9 * (days.month.to_numpy() == 1)}
    pd.DataFrame(table).to_csv(tmp_path / "series.csv", index=False)
    window.controller.documents.open(tmp_path / "series.csv")
    settle(window)
    type_into(window, "Formula", "y ~ day + months(day)")
    window.controller.workspace.show_tab("Predict")
    settle(window)
    trace = window.controller.workspace.tab("Predict").pages.case.form.traces["day"]
    [line] = (layer for layer in trace.figure.layers if isinstance(layer, Line))
    assert np.count_nonzero(np.diff(line.y) < -5) == 20
