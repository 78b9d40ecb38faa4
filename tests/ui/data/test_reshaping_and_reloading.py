import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.project.editing.test_reload import SITES
from tests.project.editing.test_reshaping import PLATE
from tests.ui.data.test_data_tab import User
from tests.ui.driving import (
    LEFT,
    choose,
    click,
    control,
    from_menu_bar,
    settle,
    shown_text,
    type_into,
)


@pytest.fixture
def opening(window, tmp_path):
    def open_text(text):
        (tmp_path / "t.csv").write_text(text)
        user = User(window)
        user.open(tmp_path / "t.csv")
        return user

    return open_text


def menu(window, *path):
    from_menu_bar(window, *path)
    settle(window)
    return QApplication.activeModalWidget()


def press(window, name, parent=None):
    click(parent or window, name)
    settle(window)


def tick_column(dialog, title, line, held=Qt.KeyboardModifier.NoModifier):
    view = control(dialog, title)
    place = view.visualRect(view.model().index(line)).center()
    QTest.mouseClick(view.viewport(), LEFT, held, place)


def test_a_plate_is_stacked_and_weighted_from_what_is_offered(opening, window):
    user = opening(PLATE)
    assert "look like replicates" in shown_text(window)
    press(window, "Stack columns")
    assert (user.session.formula.text, user.session.fit.n) == ("reading ~ conc", 15)
    menu(window, "Model", "Weight by spread")
    assert user.session.fit.spec.weights == "1/replicate_sd^2"
    menu(window, "View", "Data")
    user.number(13)
    user.context("Exclude")
    press(window, "Update weights")
    assert user.dataset["replicate_sd"].values[12] == pytest.approx(np.std([75, 79], ddof=1))
    for _ in range(4):
        menu(window, "Edit", "Undo")
    assert "look like replicates" in shown_text(window)


def test_a_doubt_about_the_file_does_not_hide_the_offer(opening, window):
    opening("conc,1,2,3\n0,0.05,0.04,0.06\n1,0.21,0.19,0.20\n2,0.41,0.39,0.42\n4,0.8,0.83,0.81\n")
    assert "although it holds numbers" in shown_text(window)
    assert "stack them into one" in shown_text(window)


def test_years_with_flags_are_stacked_and_reloaded(opening, window):
    user = opening("geo,1990,,1991,,1992,\nChad,4.5,e,5.5,p,6.5,e\nPeru,7.5,,8.5,e,9.5,\n")
    press(window, "Stack columns")
    menu(window, "Data", "Reload file")
    assert (user.dataset.names, len(user.dataset)) == (("geo", "year", "flag", "value"), 6)
    assert "not stacked" not in shown_text(window)


def test_the_stack_dialog_previews_each_choice(opening, window):
    user = opening("id,a,b,c\nP,1,2,3\nQ,4,,6\n")
    dialog = menu(window, "Data", "Stack columns")
    assert "Tick two columns" in shown_text(dialog)
    assert not dialog.confirm.isEnabled()
    tick_column(dialog, "Columns", 1)
    tick_column(dialog, "Columns", 3, Qt.KeyboardModifier.ShiftModifier)
    QTest.keyClicks(control(dialog, "Values go to"), "score")
    settle(window)
    assert "5 rows, 3 columns" in shown_text(dialog)
    press(window, "Keep empty cells", dialog)
    assert len(control(dialog, "Preview").cells.dataset) == 6
    press(window, "Stack", dialog)
    assert (user.dataset.names, len(user.dataset)) == (("id", "group", "score"), 6)


def test_filling_down_summarising_and_transposing(opening, window):
    user = opening("dose,y\n10,1\n,2\n,6\n20,4\n,6\n")
    press(window, "Fill down")
    dialog = menu(window, "Data", "Summarise by group")
    tick_column(dialog, "Group by", 0)
    tick_column(dialog, "Summarise", 1)
    settle(window)
    dialog.confirm.click()
    settle(window)
    assert user.dataset["y_mean"].values.tolist() == [3, 5]
    press(window, "Transpose", menu(window, "Data", "Transpose"))
    assert user.dataset["20"].values == pytest.approx([5, 2**0.5, 2])


def test_a_renamed_level_is_still_filtered_after_a_reload(opening, window):
    user = opening(SITES)
    choose(window, "Response", "y")
    menu(window, "Data", "Filter rows")
    type_into(window, "Filter condition", 'site != "N"')
    settle(window)
    user.heading(2, "Rename")
    QTest.keyClicks(window.focusWidget(), "place\r")
    settle(window)
    user.heading(2, "Rename, merge")
    dialog = QApplication.activeModalWidget()
    levels = control(dialog, "Levels").model()
    levels.setData(levels.index(1, 3), "North")
    press(window, "Apply", dialog)
    menu(window, "Data", "Reload file")
    assert (user.session.project.filter, user.session.fit.n) == ('place != "North"', 6)


def test_a_new_run_is_fitted_whole_and_the_lapse_is_told(opening, window, tmp_path):
    user = opening("conc,area\n1,10.1\n2,19.8\n3,55\n4,40.3\n")
    choose(window, "Response", "area")
    menu(window, "View", "Data")
    user.number(2)
    user.context("Exclude")
    (tmp_path / "t.csv").write_text("conc,area\n1,9.9\n2,20.2\n3,30.1\n4,39.8\n")
    menu(window, "Data", "Reload file")
    assert user.session.fit.n == 4
    assert "1 exclusion lapsed" in shown_text(window)


def test_the_weights_box_offers_the_spread_of_replicates(opening, window):
    user = opening(PLATE)
    press(window, "Stack columns")
    box = control(window, "Weights")
    box.showPopup()
    box.view().setCurrentIndex(box.model().index(box.findText("Spread of replicates"), 0))
    QTest.keyClick(box.view(), Qt.Key.Key_Return)
    settle(window)
    assert box.currentText() == user.session.fit.spec.weights == "1/replicate_sd^2"


def test_a_heading_s_menu_fills_its_column_down(opening):
    user = opening("x,y\n1,5\n2,6\n3,\n4,8\n")
    user.heading(1, "Fill down")
    assert user.dataset["y"].values.tolist() == [5, 6, 6, 8]
