"""The Descent tab, by clicks and keys."""

import json

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from linreg_gui.model.descent_options import DescentOptions
from linreg_gui.model.formula.parser import parse_formula
from linreg_gui.model.spec import Method
from linreg_gui.present.figure import Band, Line, Points
from linreg_gui.solvers.descent.run import Status
from linreg_gui.stats.estimators.descent import estimate
from linreg_gui.ui.descent.tab import DescentTab
from linreg_gui.ui.window.workspace import TABS
from tests.ui.driving import LEFT, choose, click, control, project_of, settle, shown_text, type_into

_random = np.random.default_rng(1)
X = _random.uniform(5, 25, 60)
Z = X + _random.normal(0, 4, 60)
Y = 4 * X - Z - 17 + _random.normal(0, 8, 60)


@pytest.fixture
def opened(qtbot, session):
    tab = DescentTab(session)
    qtbot.addWidget(tab)
    tab.resize(1020, 560)
    tab.show()

    def open_model(formula="y ~ x", wait=True, **options):
        session.open(project_of({"y": Y, "x": X, "z": Z}, formula, **options))
        if wait:
            settle(session)
        return tab

    return open_model


def run_of(tab):
    settle(tab.session)
    return tab.pane.views.lesson.run


def layers(view, kind):
    return [layer for layer in view.figure.layers if isinstance(layer, kind)]


def click_map(tab, x, y):
    canvas = tab.pane.views.map.canvas
    pixel = canvas.pixel_of(x, y)
    QTest.mouseClick(canvas.viewport(), LEFT, pos=pixel.toPoint())
    return np.array(canvas.values_at(pixel))


def test_a_lesson_runs_at_once_and_leaves_the_model_alone_until_asked(opened, session):
    tab = opened()
    assert "Reached the exact fit in" in shown_text(tab)
    click(tab, "Stochastic")
    assert run_of(tab).plan.batch_size == 1
    assert session.spec.method is Method.NORMAL
    click(tab, "Use as the model's method")
    assert run_of(tab) is session.fit.details
    click(tab, "Mini-batch")
    settle(session)
    session.undo()
    assert session.spec.method is Method.STOCHASTIC
    assert control(tab, "Stochastic").isChecked()


def test_a_step_moves_every_view_by_the_update_that_was_written_out(opened):
    tab = opened()
    views = tab.pane.views
    click(tab, "Standardise")
    type_into(tab, "Learning rate", "0.001")
    settle(tab.session)
    click(tab, "Rewind")
    theta = 0.001 * np.array([Y.mean(), (X * Y).mean()])
    np.testing.assert_allclose(views.step.table.table.fields[-1].values, theta)
    click(tab, "Step")
    head = layers(views.map, Points)[-2]
    np.testing.assert_allclose([*head.x, *head.y], theta)
    line = layers(views.data, Line)[-1]
    np.testing.assert_allclose(line.y, theta[0] + theta[1] * line.x)
    cost = np.mean((theta[0] + theta[1] * X - Y) ** 2) / 2
    assert layers(views.cost, Points)[0].y[0] == pytest.approx(cost)
    choose(tab, "Cost scale", "Cost: log")
    assert layers(views.cost, Points)[0].y[0] == pytest.approx(np.log10(cost))
    click(tab, "Step back")
    assert "Step 0 " in shown_text(tab)


def test_play_pause_and_scrub(opened, qtbot):
    tab = opened()
    scrubber = control(tab, "Position")
    click(tab, "Play")
    qtbot.waitUntil(lambda: 0 < scrubber.value() < scrubber.maximum())
    click(tab, "Pause")
    QTest.keyClick(scrubber, Qt.Key.Key_Home)
    QTest.keyClick(scrubber, Qt.Key.Key_Right)
    assert "Step 1 " in shown_text(tab)
    choose(tab, "Speed", "300 a second")
    click(tab, "Play")
    qtbot.waitUntil(lambda: "At the end" in shown_text(tab))
    assert control(tab, "Play")


def test_the_scaling_switch_turns_a_valley_round(opened):
    tab = opened()

    def flatness():
        ring = layers(tab.pane.views.map, Band)[-1]
        return np.ptp(ring.x) / (ring.high - ring.low).max()

    click(tab, "Standardised θ")
    assert flatness() == pytest.approx(1)
    click(tab, "Standardise")
    settle(tab.session)
    assert flatness() > 10


def test_a_click_on_the_map_moves_the_line_and_can_start_the_descent(opened):
    tab = opened()
    click(tab, "Standardise")
    settle(tab.session)
    theta = click_map(tab, -10, 5)
    line = layers(tab.pane.views.data, Line)[-1]
    np.testing.assert_allclose(line.y, theta[0] + theta[1] * line.x)
    cost = np.mean((theta[0] + theta[1] * X - Y) ** 2) / 2
    assert f"At your point: J = {cost:,.3f}"[:-2] in shown_text(tab)
    click(tab, "Start here")
    np.testing.assert_allclose(run_of(tab).points[0].theta, theta)
    assert control(tab, "Pause")
    wider = tab.session.spec.replace(formula=parse_formula("y ~ x + z", ["y", "x", "z"]))
    tab.session.set_spec("add z", wider)
    assert not run_of(tab).points[0].theta.any()


@pytest.mark.parametrize("held", ["Others as at this step", "Others at their best"])
def test_contours_join_equal_costs_with_the_others_held_as_stated(opened, held):
    tab = opened("y ~ x + z", descent=DescentOptions(scaling=False))
    choose(tab, "Across the map", "θ₂ z")
    choose(tab, "Up the map", "θ₁ x")
    choose(tab, "Other parameters", held)
    control(tab, "Position").setValue(3)
    theta, ring = run_of(tab).points[3].theta, layers(tab.pane.views.map, Band)[0]
    rest = Y - np.outer(ring.x, Z) - np.outer(ring.high, X)
    intercept = theta[0] if "step" in held else rest.mean(axis=1, keepdims=True)
    costs = np.mean((rest - intercept) ** 2, axis=1)
    np.testing.assert_allclose(costs, costs[0])


def test_one_parameter_has_a_parabola_and_its_tangent(opened):
    tab = opened("y ~ x - 1", descent=DescentOptions(scaling=False))
    click(tab, "Rewind")
    curve, tangent = layers(tab.pane.views.map, Line)[:2]
    np.testing.assert_allclose(curve.y, np.mean((np.outer(curve.x, X) - Y) ** 2, axis=1) / 2)
    assert np.diff(tangent.y) / np.diff(tangent.x) == pytest.approx(-np.mean(X * Y))


def test_a_diverged_model_has_no_fit_but_can_be_played(opened, session):
    tab = opened(method=Method.BATCH)
    type_into(tab, "Learning rate", "2.5")
    assert run_of(tab).status is Status.DIVERGED
    assert session.fit is None
    click(tab, "Step back")
    assert "stable limit is 2" in shown_text(tab)
    click(tab, "Use a rate of 1")
    assert run_of(tab) is session.fit.details


def test_the_slider_reaches_each_outcome_and_a_button_mends_it(opened):
    tab = opened()
    slider = control(tab, "Learning rate slider")
    QTest.mouseClick(slider, LEFT, pos=QPoint(slider.width() - 12, 8))
    assert run_of(tab).status is Status.DIVERGED
    assert "stable limit is 2" in shown_text(tab)
    click(tab, "Use a rate of 1")
    assert run_of(tab).status is Status.CONVERGED
    QTest.keyClick(slider, Qt.Key.Key_Home)
    click(tab, "More")
    type_into(tab, "Most epochs", "50")
    assert run_of(tab).status is Status.LIMIT
    assert "too small" in shown_text(tab)
    click(tab, "Choose the rate for me")
    assert run_of(tab).status is Status.CONVERGED


def test_the_folded_settings_reach_the_run(opened):
    tab = opened()
    click(tab, "Mini-batch")
    click(tab, "More")
    choose(tab, "Schedule", "Constant")
    click(tab, "Standardise")
    typed = {"Batch size": "7", "Seed": "5", "Tolerance": "0,001", "Most epochs": "3"}
    for name, text in (typed | {"Start from": "1, -2.5"}).items():
        type_into(tab, name, text)
    click(tab, "Shuffle rows")
    plan = run_of(tab).plan
    assert (plan.batch_size, plan.seed, plan.tolerance, plan.epochs) == (7, 5, 0.001, 3)
    assert (plan.schedule, plan.shuffle, plan.start.tolist()) == ("constant", False, [1, -2.5])
    type_into(tab, "Start from", "1 2 3")
    settle(tab.session)
    click(tab, "Start from 0")
    assert not run_of(tab).plan.start.any()


@pytest.mark.parametrize(("race", "runs"), [("Race modes", 3), ("Race rates", 4)])
def test_a_race_overlays_its_runs_by_epoch(opened, race, runs):
    tab = opened()
    choose(tab, "Race", race)
    settle(tab.session)
    views = tab.pane.views
    for view in views.map, views.cost:
        assert len([line for line in layers(view, Line) if line.name]) == runs
    assert views.cost.figure.x.title == "Epoch"
    assert "Epoch 30" in shown_text(tab)
    click(tab, "End the race")
    assert run_of(tab).status is Status.CONVERGED
    choose(tab, "Race", race)
    settle(tab.session)
    click(tab, "Reset")
    assert run_of(tab).status is Status.CONVERGED
    assert not control(tab, "Reset").isEnabled()


@pytest.mark.parametrize("as_model", [False, True])
def test_the_cost_curve_grows_live_and_the_run_can_be_cancelled(opened, qtbot, session, as_model):
    endless = DescentOptions(learning_rate=0.01, epochs=10**12)
    tab = opened(
        wait=False, method=Method.STOCHASTIC if as_model else Method.NORMAL, descent=endless
    )
    click(tab, "Stochastic")
    views = tab.pane.views
    qtbot.waitUntil(lambda: views.lesson is not None and views.lesson.run.status is None)
    drawn = len(layers(views.cost, Line)[-1].x)
    qtbot.waitUntil(lambda: len(layers(views.cost, Line)[-1].x) > drawn)
    click(tab, "Cancel")
    settle(session)
    assert "not a model" in shown_text(tab)
    click(tab, "Rewind")
    assert "Step 0 " in shown_text(tab)


def test_in_the_window_the_tab_joins_a_run_that_is_under_way(window, qtbot):
    endless = DescentOptions(learning_rate=0.01, epochs=10**12)
    session = window.controller.session
    with qtbot.waitSignal(session.iterated):
        session.open(
            project_of({"y": Y, "x": X}, "y ~ x", method=Method.STOCHASTIC, descent=endless)
        )
    bar = control(window, "Tabs")
    QTest.mouseClick(bar, LEFT, pos=bar.tabRect(list(TABS).index("Descent")).center())
    views = window.findChild(DescentTab).pane.views
    qtbot.waitUntil(lambda: views.lesson is not None)
    assert views.lesson.run.points[0].step == 0
    assert "Descending" in shown_text(window)


def test_a_lesson_is_kept_with_the_view_and_a_damaged_one_is_ignored(opened):
    tab = opened()
    click(tab, "Mini-batch")
    type_into(tab, "Learning rate", "0.02")
    view = json.loads(json.dumps(tab.view_state()))
    opened().restore_view(view | {"seed": -1})
    assert run_of(tab).plan.steps_per_epoch == 1
    tab.restore_view(view)
    assert (run_of(tab).plan.rate, run_of(tab).plan.batch_size) == (0.02, 15)


def test_a_very_wide_model_leaves_out_the_map_and_says_so(opened, monkeypatch):
    monkeypatch.setattr(estimate, "MAX_EXACT_WIDTH", 2)
    tab = opened("y ~ x + z", method=Method.BATCH)
    assert "The cost map is left out" in shown_text(tab)
    assert "estimated" in tab.pane.banner.toolTip()
    assert layers(tab.pane.views.cost, Line)


def test_a_diverged_run_stands_where_its_overshoot_can_still_be_seen(opened):
    tab = opened()
    type_into(tab, "Learning rate", "2.3")
    run, views = run_of(tab), tab.pane.views
    shown = views.lesson.point(views.transport.position)
    assert run.points[0].cost < shown.cost <= views.cost.figure.frame[1][1] < run.last.cost
