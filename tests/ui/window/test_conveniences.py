"""What spares the user clicks and puzzles, in the whole window."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QStyleOptionComboBox

from linreg_gui.model.spec import CovarianceType, Method
from linreg_gui.present.format import clipped, shortened
from linreg_gui.project.editing.edits import insert_rows
from linreg_gui.ui.widgets.basic import Choice
from linreg_gui.ui.widgets.keyboard import FocusRing
from linreg_gui.ui.window.help import Manual
from tests.ui.driving import (
    choose,
    click,
    control,
    from_menu_bar,
    project_of,
    settle,
    shown_text,
    type_into,
)

X = np.arange(60.0) % 13
NOISE = np.random.default_rng(0).normal(size=(30, 60))
PAIR = {"Store ID": np.arange(60) + 1001, "x": X, "y": 2 * X + NOISE[0]}
MANY = {f"x{k}": NOISE[k] for k in range(1, 30)} | {"y": NOISE[0] + 9 * NOISE[29]}


def show(window, columns, formula=None, **options):
    controller = window.controller
    controller.session.open(project_of(columns, formula, **options))
    controller.workspace.restore_view({})
    settle(window)
    return controller.session


def press(window, key):
    QTest.keyClick(window.focusWidget() or window, key)
    settle(window)


def test_the_only_other_column_is_ticked_with_the_response(window):
    session = show(window, PAIR)
    choose(window, "Response", "y")
    assert (session.formula.text, window.controller.workspace.tab_name) == ("y ~ x", "Fit")
    choose(window, "Response", "x")
    assert session.formula.text == "x ~ y"
    click(window, "Undo")
    assert session.formula.text == "x ~ 1"


@pytest.mark.parametrize(("rows", "tab"), [(2, "Data"), (6, "Fit")])
def test_a_typed_table_goes_to_its_fit_once_there_are_values(window, rows, tab):
    session = show(window, {"x": X[:rows], "y": NOISE[0, :rows]})
    session.edit("typing", insert_rows(session.project, 0))
    choose(window, "Response", "y")
    assert window.controller.workspace.tab_name == tab


def test_all_leaves_out_what_labels_the_rows(window):
    session = show(window, PAIR | {"n": np.arange(60), "z": NOISE[1]}, "y ~ 1")
    click(window, "All")
    settle(window)
    assert session.formula.text == "y ~ x + z"
    assert "“Store ID”, “n”" in shown_text(window)


def test_merged_spellings_part_and_merge_in_one_click_each(window, tmp_path):
    levels = ["West", "west", "West", "EAST", "East", "East"] * 10
    pd.DataFrame({"region": levels, "y": X}).to_csv(tmp_path / "t.csv", index=False)
    window.open(tmp_path / "t.csv")
    settle(window)
    assert window.controller.session.project.dataset["region"].level_names() == ["East", "West"]
    click(window, "Keep them apart")
    settle(window)
    click(window, "Merge")
    settle(window)
    assert window.controller.session.project.dataset["region"].level_names() == ["East", "West"]
    assert "letter case" not in shown_text(window)
    click(window, "Undo")
    settle(window)
    assert "letter case" in shown_text(window)


def test_an_enlarged_plot_is_live_and_goes_back(window):
    session = show(window, PAIR, "y ~ x")
    plot = window.controller.workspace.tab("Fit").figure.plot
    size = plot.canvas.size()
    press(window, Qt.Key.Key_F11)
    assert plot.canvas.width() > window.width() - 40
    session.edit("exclude", session.project.excluding(np.array([3])))
    settle(window)
    assert "Excluded (1)" in [layer.name for layer in plot.figure.layers]
    press(window, Qt.Key.Key_Escape)
    assert plot.canvas.size() == size
    plot.canvas.entered.emit(True)
    click(window, "Enlarge")
    assert plot.enlarged
    from_menu_bar(window, "View", "Data")
    assert not plot.enlarged


def test_every_dot_is_named_and_a_long_equation_gives_way_to_the_formula(window):
    show(window, MANY, "y ~ .")
    pane = window.controller.workspace.tab("Fit").figure
    assert control(window, "Equation").text().startswith("y ~ x1 + x2 + ")
    settle(window)
    choose(pane, "Which plot", "Coefficients: Standardised")
    named = []
    for _ in range(2):  # as it opens, and enlarged
        settle(window)
        ticks = pane.plot.canvas.left.marking.texts
        assert tuple(ticks) == pane.plot.figure.y.categories
        named.append(len(ticks))
        press(window, Qt.Key.Key_F11)
    assert named[0] < named[1]
    assert pane.plot.figure.title == "Standardised coefficients"


def test_the_lasso_names_what_it_drops(window):
    show(window, MANY, "y ~ x1 + x2 + x29", method=Method.LASSO, penalty=2.0)
    assert "It drops 2 of 3 slopes: x1 and x2." in shown_text(window)


def test_a_weight_that_fails_at_zero_says_so(window):
    show(window, PAIR, "y ~ x", weights="1/x^2")
    assert "the weight 1/x^2 cannot be worked out where x is 0" in shown_text(window)


def test_nothing_of_the_last_project_stays(window):
    session = show(window, PAIR, "y ~ x", errors=CovarianceType.HC3)
    assert control(window, "Standard errors").currentText() == "Robust (HC3)"
    session.tell("Old news.")
    show(window, PAIR)
    assert control(window, "Standard errors").currentText() == "Classical"
    assert "Old news." not in shown_text(window)


def test_a_bad_number_says_what_is_wanted_until_it_is_mended(window):
    show(window, PAIR, "y ~ x")
    type_into(window, "Confidence level", "950")
    assert "Type a number from 1 up to 99.9999." in shown_text(window)
    type_into(window, "Confidence level", "90")
    assert "Type a number" not in shown_text(window)


def test_enter_presses_a_button_and_tab_rings_a_table(window):
    control(window, "Crop yield").setFocus()
    press(window, Qt.Key.Key_Return)
    tables = window.controller.workspace.tab("Fit").tables
    control(tables, "Estimates").setFocus()
    press(window, Qt.Key.Key_Right)
    assert window.focusWidget() is control(tables, "In words")
    assert tables.views.index == 1
    control(tables, "Copy table").setFocus()
    press(window, Qt.Key.Key_Tab)
    assert window.findChild(FocusRing).parent() is tables.table
    press(window, Qt.Key.Key_Tab)
    assert tables.table.findChild(FocusRing) is None


def test_the_fit_leads_to_calibration_and_f1_to_its_heading(window):
    show(window, PAIR, "y ~ x")
    click(window, "Read off unknowns")
    settle(window)
    assert window.controller.workspace.page_names == ["Calibration"]
    assert window.focusWidget().accessibleName() == "Measured response"
    press(window, Qt.Key.Key_F1)
    browser = window.findChild(Manual).browser
    assert browser.cursorForPosition(QPoint(40, 22)).block().text() == "Calibration"


def test_a_name_keeps_its_end_and_a_sentence_its_start():
    assert shortened("Average discount given^2", 12) == "Average…en^2"
    assert clipped("Average discount given^2", 12) == "Average dis…"


def test_an_empty_list_with_no_room_has_no_value_to_name(qtbot):
    choice, option = Choice("Which plot", "", print), QStyleOptionComboBox()
    qtbot.addWidget(choice)
    choice.brief = lambda value: value[0]
    choice.resize(1, 20)
    choice.initStyleOption(option)
    assert option.currentText == ""
