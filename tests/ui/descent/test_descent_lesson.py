"""The Descent tab in the whole window, as a class meets it."""

import re

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from linreg_gui.model.descent_options import DescentOptions
from linreg_gui.model.spec import Method
from linreg_gui.present.figure import Labels, Line, Points
from linreg_gui.ui import preferences
from tests.ui.descent.test_descent_tab import X, Y, layers
from tests.ui.driving import choose, click, control, project_of, settle, shown_text, type_into

Key = Qt.Key
LONG = "nitrogen_in_kilograms_per_hectare"


@pytest.fixture
def opened(window):
    def open_tab(formula=None, **options):
        if formula is None:
            click(window, "Delivery times")
        else:
            window.controller.session.open(project_of({"y": Y, LONG: X}, formula, **options))
        settle(window)
        window.controller.workspace.show_tab("Descent")
        settle(window)
        return window.controller.workspace.tab("Descent")

    window.resize(1280, 720)
    return open_tab


def do(tab, act, *arguments):
    act(tab, *arguments)
    settle(tab.session)
    return shown_text(tab)


def places(tab):
    return list(tab.pane.views.step.table.table.fields[0].values)


def test_the_manual_s_lesson_is_true(opened):
    tab = opened()
    assert "Reached the exact fit in 84 steps." in shown_text(tab)
    assert "overshoots the bottom" in do(tab, type_into, "Learning rate", "1.9")
    do(tab, click, "Reset")
    assert " in 92," in do(tab, click, "Standardise")
    do(tab, click, "Reset")
    do(tab, click, "Stochastic")
    assert "wandering" in do(tab, type_into, "Learning rate", "0.1")
    assert "Came close" in do(tab, click, "Let the rate decay")
    assert control(tab, "More").text() == "More (1 set)"
    do(tab, click, "Reset")
    assert control(tab, "More").text() == "More"
    assert "Batch wins" in do(tab, choose, "Race", "Race modes")
    assert places(tab)[0] == "1. Batch"
    timeline = tab.pane.views.lesson.timeline
    control(tab, "Position").setValue(int(np.searchsorted(timeline, 1)) - 1)
    assert places(tab)[2] == "3. Batch"


def test_a_runner_keeps_its_colour_and_its_cost_until_its_step_is_made(opened):
    tab, colours = opened(), []
    do(tab, choose, "Race", "Race modes")
    for mode in "Mini-batch", "Stochastic":
        do(tab, click, mode)
        lines = {line.name: line for line in layers(tab.pane.views.cost, Line)}
        colours.append({name: line.colour for name, line in lines.items()})
    assert colours[0] == colours[1]
    batch = lines["Batch"]
    assert np.interp(np.log10(0.99), batch.x, batch.y) == batch.y[0] > batch.y[2]


def test_batch_descent_marks_no_rows_and_names_a_decay_that_stops_it(opened):
    tab = opened(f"y ~ {LONG}", descent=DescentOptions(schedule="decaying", learning_rate=1e-9))
    assert "set to decay" in shown_text(tab)
    click(tab, "Rewind")
    assert len(layers(tab.pane.views.data, Points)) == 1


def test_keys_steer_the_playback_but_not_from_a_text_box(opened, window):
    tab = opened()
    transport = tab.pane.views.transport

    def press(*keys):
        for key in keys:
            QTest.keyClick(window.focusWidget(), key)
        return transport.position

    assert window.focusWidget() is control(tab, "Play")
    assert press(Key.Key_Home, Key.Key_Right, Key.Key_Right, Key.Key_Left) == 1
    control(tab, "Learning rate").setFocus()
    assert press(Key.Key_Home, Key.Key_Right, Key.Key_Space) == 1
    assert control(tab, "Play")
    click(tab, "Stochastic")
    settle(window)
    assert press(Key.Key_Home, Key.Key_Right) == 1
    tab.pane.views.map.toggle_enlarged()
    assert press(Key.Key_Right) == 2
    press(Key.Key_Space)
    assert control(tab, "Pause")


def test_tab_goes_from_the_settings_to_the_banner_and_ends_on_the_playback(opened, window):
    tab, names = opened(), []
    control(tab, "More").setFocus()
    while "Play" not in names:
        QTest.keyClick(window.focusWidget(), Key.Key_Tab)
        names.append(window.focusWidget().accessibleName())
    assert names[:4] == ["Use as the model's method", "Cost map", "3D", "Hide optimum"]
    assert names[-2] == "Parameters"


def test_the_valley_is_mapped_the_new_theta_is_in_view_and_a_jump_is_told(opened):
    tab = opened(f"y ~ {LONG} + I({LONG}^2)")
    assert [control(tab, each).value for each in ("Across the map", "Up the map")] == [1, 2]
    do(tab, click, "Standardise")
    views = tab.pane.views
    control(tab, "Position").setValue(400)
    settle(tab.session)
    table = views.step.table
    assert table.columnViewportPosition(3) + table.columnWidth(3) <= table.viewport().width()
    assert f"Step jumps to {views.lesson.point(401).step:,}" in shown_text(tab)
    control(tab, "Position").setValue(4)
    assert "jumps" not in shown_text(tab)


def test_divergence_moves_nothing_and_is_marked_when_it_leaves_the_view(opened, window):
    tab = opened(f"y ~ {LONG}", method=Method.BATCH)
    before = tab.mapTo(window, QPoint())
    assert "stable limit" in do(tab, type_into, "Learning rate", "2.5")
    assert tab.mapTo(window, QPoint()) == before
    assert not layers(tab.pane.views.map, Labels)
    QTest.keyClick(control(tab, "Position"), Key.Key_End)
    assert layers(tab.pane.views.map, Labels)[0].texts == ("out of view",)


def test_beside_another_loss_the_descent_is_said_to_be_of_least_squares(opened):
    assert "least squares" in shown_text(opened(f"y ~ {LONG}", method=Method.HUBER))


def test_large_text_leaves_whole_controls_and_two_usable_views(opened, window):
    tab = opened()
    try:
        preferences.step_text_size(3)
        window.setFixedHeight(30 * QFontMetrics(QApplication.font()).height())
        settle(window)
        views, mode = tab.pane.views, control(tab, "Mini-batch")
        assert mode.width() >= mode.sizeHint().width()
        assert min(views.map.canvas.pixels + views.data.canvas.pixels) > 100
        do(tab, choose, "Beside the map", "Update")
        assert views.step.isVisible()
        assert not views.data.isVisible()
    finally:
        preferences.step_text_size(0)


def test_the_keys_return_to_the_player_once_a_rate_is_set(opened, window):
    tab = opened()
    do(tab, type_into, "Learning rate", "fast")
    assert window.focusWidget() is control(tab, "Learning rate")
    do(tab, type_into, "Learning rate", "0.3")
    assert window.focusWidget() is control(tab, "Play")
    do(tab, click, "Learning rate slider")
    assert window.focusWidget() is control(tab, "Play")


def test_a_race_that_nobody_finishes_has_no_winner(opened, window):
    click(window, "Crop yield")
    settle(window)
    window.controller.workspace.show_tab("Descent")
    settle(window)
    tab = window.controller.workspace.tab("Descent")
    do(tab, click, "Standardise")
    said = do(tab, choose, "Race", "Race modes")
    assert "No runner gets near the bottom" in said and "wins" not in said
    view = tab.pane.views.data
    assert layers(view, Line)[-1].y.max() <= view.figure.frame[1][1]
    assert "wins" in do(tab, click, "Standardise the features")


def test_the_time_axes_reach_the_step_of_a_diverged_run(opened, window):
    tab = opened()
    do(tab, type_into, "Learning rate", "3.7")
    QTest.keyClick(window.focusWidget(), Key.Key_End)
    views = tab.pane.views
    step = views.lesson.run.last.step
    assert min(views.cost.figure.frame[0][1], views.traces.figure.frame[0][1]) > step > 5
    assert layers(views.cost, Labels)[0].x[0] == pytest.approx(step, rel=0.02)


def test_an_enlarged_view_tells_the_step_and_the_keys(opened, window):
    opened().pane.views.map.toggle_enlarged()
    for key in Key.Key_Home, Key.Key_Right:
        QTest.keyClick(window.focusWidget(), key)
    assert re.search("Step 1 · J = .* · Space plays", shown_text(window))


def test_a_long_equation_is_cut_between_its_terms(opened, window):
    opened(f"y ~ {LONG} + I({LONG}^2) + I({LONG}^3)")
    said = shown_text(window.controller.workspace.header)
    assert re.search("^y = .* [+−] …$", said, re.MULTILINE)
