"""The Descent tab's units, bowl, hidden optimum, rows' shares and header."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from linreg_gui.model.descent_options import DescentOptions
from linreg_gui.model.spec import Method
from linreg_gui.present.descent.bowl import Bowl
from linreg_gui.present.descent.cost_map import ContourMap, Held
from linreg_gui.present.descent.data_view import Excerpt
from linreg_gui.present.descent.lesson import Lesson
from linreg_gui.present.descent.update import update_at
from linreg_gui.present.figure import Line, Points, Rule
from tests.ui.descent.test_descent_tab import X, Y, Z, click_map, layers, run_of
from tests.ui.descent.test_descent_tab import opened as opened
from tests.ui.driving import (
    LEFT,
    click,
    control,
    from_menu,
    project_of,
    settle,
    shown_text,
    type_into,
)


def lesson_of(formula, rows=60, method=Method.BATCH, **options):
    columns = {"y": Y[:rows], "x": X[:rows], "z": Z[:rows]}
    fit = project_of(columns, formula, method=method, **options).fit()
    return Lesson.of(fit.problem, {"": fit.details})


def test_the_textbook_s_parabola_bottoms_at_1(opened, session):
    tab = opened()
    session.open(project_of({"x": [1, 2, 3], "y": [1, 2, 3]}, "y ~ x - 1"))
    settle(session)
    views = tab.pane.views
    curve = layers(views.map, Line)[0]
    np.testing.assert_allclose(curve.y, 14 / 6 * (curve.x - 1) ** 2, atol=1e-12)
    click(tab, "Rewind")
    assert views.step.shares.table.fields[-1].values == pytest.approx([-1 / 3, -4 / 3, -3, -14 / 3])
    click(tab, "Standardised θ")
    assert layers(views.map, Points)[0].x[0] == pytest.approx(np.sqrt(14 / 3))


@pytest.mark.parametrize(
    ("formula", "options"),
    [
        ("y ~ x + z", {}),
        ("y ~ x + z - 1", {"weights": "1/x"}),
        ("y ~ x + z", {"descent": DescentOptions(scaling=False, epochs=50)}),
        ("y ~ x + x^2 + x^3", {"method": Method.MINI_BATCH}),  # which is decorrelated
    ],
)
def test_the_rows_shares_add_up_to_the_gradient_and_the_new_theta_comes_next(formula, options):
    lesson = lesson_of(formula, 10, **options)
    excerpt = Excerpt.of(lesson.problem)
    now, after = (update_at(lesson, excerpt, position) for position in (0, 1))
    columns = {field.heading: field.values for field in now.table.fields}
    sums = [np.sum(field.values[:-1]) for field in now.shares.fields[2:]]
    np.testing.assert_allclose(sums, columns["Gradient"], rtol=1e-7)
    np.testing.assert_allclose(after.table.fields[1].values, columns["New θ"], rtol=1e-7)
    estimates = lesson.surface.scaling.to_original(lesson.point(1).theta)
    np.testing.assert_allclose(columns["New θ"], estimates, rtol=1e-7)


@pytest.mark.parametrize("held", Held)
def test_a_contour_in_the_data_s_units_joins_equal_costs(held):
    lesson = lesson_of("y ~ x + z")
    contour_map, design = ContourMap(lesson, (0, 2), held), np.array([np.ones(60), X, Z]).T
    ring, costs = contour_map.at(2).layers[0], []
    for place in zip(ring.x, ring.high, strict=True):
        theta = lesson.surface.scaling.to_original(contour_map.theta_at(*place, 2))
        np.testing.assert_allclose(theta[[0, 2]], place)
        costs.append(np.mean((design @ theta - Y) ** 2))
    np.testing.assert_allclose(costs, costs[0])


def test_the_path_on_the_bowl_is_as_high_as_its_cost():
    lesson = lesson_of("y ~ x", descent=DescentOptions(learning_rate=1.7))
    (trail,) = Bowl(ContourMap(lesson, (0, 1), Held.BEST)).trails(5)
    excess = lesson.tracks[0].excess[:6]
    np.testing.assert_allclose(trail.points[:, 2] / trail.points[0, 2], excess / excess[0])


def test_overshooting_steps_are_straight_and_the_bowl_turns(opened):
    tab = opened()
    type_into(tab, "Learning rate", "1.9")
    steps = len(run_of(tab).points)
    assert len(layers(tab.pane.views.map, Line)[-1].x) == steps
    click(tab, "3D")
    bowl = control(tab, "Cost bowl")
    before = bowl.grab().toImage()
    QTest.mousePress(bowl, LEFT, pos=QPoint(50, 50))
    QTest.mouseMove(bowl, QPoint(90, 60))
    QTest.mouseRelease(bowl, LEFT)
    assert bowl.grab().toImage() != before
    camera = bowl.camera
    QTest.keyClick(bowl, Qt.Key.Key_Up, Qt.KeyboardModifier.ShiftModifier)
    assert bowl.camera.elevation > camera.elevation
    QTest.keyClick(bowl, Qt.Key.Key_Home)
    assert "Step 0 " in shown_text(tab)


def test_the_bowl_is_copied_and_saved_as_a_picture(opened, pick, tmp_path):
    tab = opened()
    click(tab, "3D")
    bowl = control(tab, "Cost bowl")
    QTest.keyClick(bowl, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    copied = QApplication.clipboard().image()
    pick(tmp_path / "bowl")
    QApplication.sendEvent(bowl, QContextMenuEvent(QContextMenuEvent.Keyboard, QPoint(), QPoint()))
    from_menu(None, "Save plot")
    settle(tab.session)
    saved = QImage(tmp_path / "bowl.png")
    middle = saved.rect().center()
    assert max(saved.width(), saved.height()) == 1600
    assert saved.pixel(middle) == copied.pixel(middle) != saved.pixel(0, 0)


def test_the_optimum_is_hidden_until_it_is_found(opened):
    tab = opened()
    views = tab.pane.views

    def signs():
        crosses = [points for points in layers(views.map, Points) if points.crossed]
        headings = [field.heading for field in views.step.table.table.fields]
        return bool(crosses), bool(layers(views.cost, Rule)), "Exact" in headings

    click(tab, "Hide optimum")
    assert views.transport.position == 0
    click_map(tab, 0, 1)
    assert signs() == (False, False, False)
    click_map(tab, *np.polyfit(X, Y, 1)[::-1])
    assert signs() == (True, True, True)


def test_the_header_follows_the_step_and_present_leaves_two_views(window):
    window.controller.session.open(project_of({"y": Y, "x": X}, "y ~ x"))
    workspace = window.controller.workspace
    workspace.show_tab("Descent")
    settle(window)
    click(window, "Rewind")
    assert workspace.header.equation.text().startswith("y = 0")
    assert f"{np.mean(Y**2) / 2:.1f}" in shown_text(workspace.header)
    QTest.keyClick(window, Qt.Key.Key_F9)
    settle(window)
    views = workspace.tab("Descent").pane.views
    parts = views.map, views.data, views.cost, views.step, workspace.model, workspace.bar
    assert [part.isVisible() for part in parts] == [True, True, False, False, False, False]
    assert views.map.canvas.magnified > 1.3
    QTest.keyClick(window.focusWidget(), Qt.Key.Key_Escape)
    settle(window)
    assert workspace.model.isVisible() and views.map.canvas.magnified == 1
    workspace.show_tab("Fit")
    assert f"{np.polyfit(X, Y, 1)[0]:.2f}"[:-1] in workspace.header.equation.text()
