"""The Learn tab, by clicks and keys."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from linreg_gui.ui.learn.tab import PAGES
from tests.ui.driving import LEFT, choose, click, control, project_of, settle, shown_text

Key = Qt.Key
_random = np.random.default_rng(2)
COLUMNS = {"x": _random.uniform(0, 50, 30), "z": _random.normal(size=30), "g": list("abc") * 10}
COLUMNS["y"] = 3 * COLUMNS["x"] + _random.normal(0, 20, 30)


def opened(window, formula=None):
    if formula is None:
        click(window, "Learn how regression works")
    else:
        window.controller.session.open(project_of(COLUMNS, formula))
        QTest.keyClick(window, Key.Key_8, Qt.KeyboardModifier.ControlModifier)
    settle(window)
    return window.controller.workspace.tab("Learn")


def turn_to(window, name):
    click(window, name)
    settle(window)
    return window.controller.workspace.tab("Learn").page


def drag(plot, start, end=None, button=LEFT):
    viewport, pixel_of = plot.canvas.viewport(), plot.canvas.pixel_of
    QTest.mousePress(viewport, button, pos=pixel_of(*start).toPoint())
    if end is not None:
        QTest.mouseMove(viewport, pixel_of(*end).toPoint())
    QTest.mouseRelease(viewport, button, pos=pixel_of(*(end or start)).toPoint())


def test_points_and_the_line_are_dragged_with_no_table_open(window, qtbot):
    page = opened(window).page
    drag(page.plot, (1, 9))
    drag(page.plot, (1, 9), (2, 8))
    drag(page.plot, (1.5, 2), button=Qt.MouseButton.RightButton)
    points = page.line.scatter
    assert (len(points), points.x[0]) == (8, 2.5)
    assert (points.x[-1], points.y[-1]) == pytest.approx((2, 8), abs=0.05)
    drag(page.plot, (8, 4), (8, 7))
    assert page.line.theta == pytest.approx([3, 0.5], abs=0.05)
    drag(page.plot, (0.5, 3.25), (0.5, 1.25))
    assert page.line.theta == pytest.approx([1, 0.5], abs=0.05)
    drag(page.map, (6, -0.5))
    theta = page.line.theta
    assert theta == pytest.approx([6, -0.5], abs=0.06)
    cost = np.mean((theta[0] + theta[1] * points.x - points.y) ** 2) / 2
    assert f"{cost:.3f}" in shown_text(window.controller.workspace.header)
    click(window, "Show the best line")
    click(window, "Go to it")
    qtbot.waitUntil(lambda: "no other has a lower cost" in shown_text(page))
    assert page.line.theta[::-1] == pytest.approx(np.polyfit(points.x, points.y, 1), abs=1e-3)
    click(window, "Start page")
    assert window.start.isVisible()


def test_the_keys_alone_edit_the_points_and_go_through_the_matrices(window):
    page = opened(window).page
    while window.focusWidget() is not page.plot.canvas:
        QTest.keyClick(window.focusWidget(), Key.Key_Tab)
    assert "the arrows move it" in shown_text(window)
    for key in (
        Key.Key_Up,
        Key.Key_Space,
        Key.Key_Space,
        Key.Key_Delete,
        Key.Key_Return,
        Key.Key_Right,
    ):
        QTest.keyClick(window.focusWidget(), key)
    assert page.line.theta[1] < 0
    assert page.line.scatter.x[[0, -1]] == pytest.approx([2.5, 5.1])
    view = turn_to(window, "Normal equation").view
    view.setFocus()
    QTest.keyClick(view, Key.Key_Right)
    assert "Multiply ones by rooms" in shown_text(window)


def test_playing_with_a_table_leaves_it_alone(window):
    tab, session = opened(window, "y ~ x + z + g"), window.controller.session
    project, page = session.project, tab.page
    first = COLUMNS["x"][0], COLUMNS["y"][0]
    drag(page.plot, first, (5, 140))
    assert page.line.scatter.y[0] == pytest.approx(140, abs=1)
    assert session.project is project and not session.unsaved
    np.testing.assert_array_equal(session.fit.problem.y, COLUMNS["y"])
    click(window, "Reset")
    choose(window, "Lesson's x", "x: z")
    turn_to(window, "R²")
    QTest.keyClick(control(window, "Turn the line"), Key.Key_End)
    assert f"= {np.corrcoef(COLUMNS['z'], COLUMNS['y'])[0, 1] ** 2:.3f}:" in shown_text(tab)
    view = turn_to(window, "Normal equation").view
    np.testing.assert_allclose(view.matrices.equation.theta, session.fit.model.estimates)
    QTest.mouseMove(view, QPoint(1, 1))
    QTest.mouseMove(view, view.centre_of((7, 6)).toPoint())
    assert "Multiply x by y" in shown_text(tab)
    click(window, "Add the last dummy")
    settle(window)
    assert "XᵀX is singular" in shown_text(window.controller.workspace.header)


def test_the_degree_the_split_and_the_sample_change_the_fit(window):
    opened(window)
    page = turn_to(window, "Over-fitting")
    drag(page.errors, (9, 1))
    assert "Over-fitting: " in shown_text(page)
    QTest.keyClick(control(page, "Training points"), Key.Key_Home)
    assert (page.fits.training.sum(), control(page, "Degree").value()) == (2, 1)
    before = page.fits.scatter
    click(page, "New sample")
    assert not np.array_equal(page.fits.scatter.y, before.y)


def test_a_broken_assumption_gets_its_verdict_and_loses_its_intervals(window, qtbot):
    opened(window)
    page = turn_to(window, "Assumptions")
    QTest.keyClick(control(page, "Break independence"), Key.Key_End)
    qtbot.waitUntil(lambda: "Independence: Problem" in shown_text(page))
    click(page, "Draw 100 samples")
    qtbot.waitUntil(lambda: "where 95% were promised" in shown_text(page))


def test_every_page_says_what_to_do_with_too_few_points(window):
    opened(window)
    click(window, "Clear")
    turn_to(window, "Normal equation")
    choose(window, "Lesson's data", "Points drawn by hand")
    for name in PAGES:
        text = turn_to(window, name).explanation.text()
        assert "add points" in text or "first page" in text


def test_the_points_can_be_cleared_while_presenting(window):
    window.controller.workspace.show_tab("Learn")
    settle(window)
    QTest.keyClick(window, Qt.Key.Key_F9)
    settle(window)
    assert window.controller.workspace.presenting
    click(window, "Clear")
    settle(window)
    assert window.controller.workspace.tab("Learn").readout.headlines[0].value == "0"
