"""The main job, by clicks and keys in the whole window."""

import json
import threading

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip
from shiboken6 import isValid

from linreg_gui import progress
from linreg_gui.model.formula.parser import parse_formula
from linreg_gui.model.spec import ModelSpec
from linreg_gui.project.files.model_file import save_model
from linreg_gui.project.project import Project
from linreg_gui.ui.predict.saved_page import SavedModelPage
from tests.fitting import estimates, mixed_table
from tests.ui.driving import (
    LEFT,
    answering,
    choose,
    click,
    control,
    from_menu,
    from_menu_bar,
    settle,
    shown_text,
    tick,
    type_into,
)


@pytest.fixture
def table(tmp_path):
    frame = pd.DataFrame(mixed_table(0, 80)).assign(name=[f"<b>r{k}" for k in range(80)])
    frame.loc[[3, 4], "b"] = np.nan
    frame.to_csv(tmp_path / "trial.csv", index=False)
    return tmp_path / "trial.csv"


@pytest.fixture
def opened(window, table):
    window.open(table)
    settle(window)
    return window


@pytest.fixture
def fitted(opened):
    type_into(opened, "Formula", "y ~ a + b + g")
    settle(opened)
    return opened


def formula(window):
    return control(window, "Formula").toPlainText()


def test_from_a_file_to_a_fit_and_a_saved_model(window, table, pick, tmp_path):
    pick(table)
    click(window, "Open…")
    settle(window)
    choose(window, "Response", "y")
    tick(window, "a")
    settle(window)
    assert "Rows\n80\n" in shown_text(window)
    tick(window, "b")
    tick(window, "g")
    settle(window)

    rows = pd.read_csv(table).dropna()
    x = np.column_stack([np.ones(78), rows.a, rows.b, rows.g == "g001", rows.g == "g002"])
    want = np.linalg.lstsq(x, rows.y)[0]
    assert formula(window) == "y ~ a + b + g"
    assert control(window, "Coefficients").table.fields[1].values == pytest.approx(want)
    assert control(window, "Observed against predicted").figure.layers[0].x == pytest.approx(
        x @ want
    )
    assert "78 of 80" in shown_text(window)
    assert "2 rows left out: b is missing" in shown_text(window)

    pick(tmp_path / "model")
    from_menu_bar(window, "File", "Save model")
    settle(window)
    assert json.loads((tmp_path / "model.json").read_bytes())["version"] == 2
    window.open(tmp_path / "model.json")
    settle(window)
    assert "Saved model: model.json" in shown_text(window)
    click(window, "Back")
    assert formula(window) == "y ~ a + b + g"


def test_a_saved_model_that_was_closed_no_longer_follows_the_session(opened, tmp_path):
    session = opened.controller.session
    session.set_spec("fit", ModelSpec(parse_formula("y ~ a", session.project.dataset.names)))
    save_model(session.project.fit(), tmp_path / "model.json")
    opened.open(tmp_path / "model.json")
    settle(opened)
    (page,) = opened.findChildren(SavedModelPage)
    click(opened, "Back")
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not isValid(page.pages.forecast)
    session.open(None)  # pytest-qt fails the test if a slot raises


def test_the_job_can_be_done_from_the_keyboard(opened):
    def press(*keys):
        for key in keys:
            target = QApplication.activePopupWidget() or QApplication.focusWidget()
            QTest.keyClick(target.focusWidget() or target, key)
        settle(opened)

    press(Qt.Key.Key_End, Qt.Key.Key_Tab)
    while QApplication.focusWidget().accessibleName() != "Other columns":
        press(Qt.Key.Key_Tab)
    press(Qt.Key.Key_Home, Qt.Key.Key_Space, Qt.Key.Key_Return)
    press(Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Return)
    assert formula(opened) == "y ~ a + log(b)"
    assert list(estimates(opened.controller.session.fit)) == ["Intercept", "a", "log(b)"]


def test_a_dropped_file_opens(window, table):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(table)])
    rest = Qt.DropAction.CopyAction, content, LEFT, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(window, QDragEnterEvent(QPointF(9, 9), *rest))
    QApplication.sendEvent(window, QDropEvent(QPointF(9, 9), *rest))
    settle(window)
    assert "trial.csv: 80 rows, 9 columns" in shown_text(window)


def test_an_example_opens_already_fitted(window):
    click(window, "House prices")
    settle(window)
    assert "price_thousands = " in control(window, "Equation").toolTip()
    assert not window.isWindowModified()


def test_pasted_cells_open_as_a_table(window):
    QApplication.clipboard().setText("x\ty\n0,5\t1,1\n1,5\t2,9\n2,5\t5,2\n")
    click(window, "Paste")
    settle(window)
    assert list(window.controller.session.project.dataset["x"].values) == [0.5, 1.5, 2.5]


def test_ticks_mirror_the_formula_and_undo_takes_each_step_back(fitted):
    type_into(fitted, "Formula", "y ~ log(b) * h")
    model = control(fitted, "In the model").model()
    lines = [model.index(k) for k in range(model.rowCount())]
    ticked = [
        k.data() for k in lines if k.data(Qt.ItemDataRole.CheckStateRole) == Qt.CheckState.Checked
    ]
    assert ticked == ["log(b)", "h", "log(b) × h"]
    tick(fitted, "log(b) × h")
    click(fitted, "Intercept")
    assert formula(fitted) == "y ~ log(b) + h - 1"
    for earlier in ("y ~ log(b) + h", "y ~ log(b) + h + log(b):h", "y ~ a + b + g"):
        click(fitted, "Undo")
        assert formula(fitted) == earlier


def test_terms_are_built_from_menus(fitted):
    for column, path in (
        ("a", ["Polynomial of degree 2"]),
        ("g", ["Reference level", "g002"]),
        ("site", ["As a category"]),
        ("g", ["Interact with", "b"]),
    ):
        tick(fitted, column, arrow=True)
        from_menu(None, *path)
        settle(fitted)
    click(fitted, "Transform the response")
    from_menu(None, "Logarithm")
    settle(fitted)
    assert formula(fitted) == "log(y) ~ poly(a, 2) + b + g + factor(site) + b:g"
    assert {"a^2", "b:g[g000]", "factor(site)[16]"} < set(estimates(fitted.controller.session.fit))


def test_an_interaction_of_three(fitted):
    click(fitted, "Interaction…")
    dialog = QApplication.activeModalWidget()
    choices = control(dialog, "Columns that interact")
    for at in range(3):
        choices.setCurrentIndex(choices.model().index(at))
        QTest.keyClick(choices, Qt.Key.Key_Space)
    QTest.keyClick(dialog, Qt.Key.Key_Return)
    assert formula(fitted).endswith("a:b + a:g + b:g + a:b:g")


def test_weights_errors_and_level_are_chosen_by_clicking(fitted):
    choose(fitted, "Weights", "1/b^2")
    choose(fitted, "Standard errors", "Clustered")
    choose(fitted, "Cluster by", "site")
    type_into(fitted, "Confidence level", "90")
    settle(fitted)
    fit = fitted.controller.session.fit
    assert (fit.spec.weights, fit.model.covariance.df) == ("1/b^2", 16)
    assert control(fitted, "Coefficients").table.fields[3].heading == "90% CI from"


def test_the_weights_box_takes_any_expression_and_refuses_a_mistake(fitted):
    session = fitted.controller.session
    for typed, weights in [("1/(b+9)^2", "1/(b + 9)^2"), ("1/nosuch", "1/(b + 9)^2"), ("", None)]:
        type_into(fitted, "Weights", typed)
        settle(fitted)
        assert session.fit.spec.weights == weights
        assert (control(fitted, "Weights").property("role") == "invalid") == ("nosuch" in typed)


def test_counts_are_chosen_by_clicking(window, tmp_path):
    (tmp_path / "tally.csv").write_text("y,x,people\n1,1,30\n3,2,20\n2,3,40\n5,4,10\n4,5,0\n")
    window.open(tmp_path / "tally.csv")
    settle(window)
    type_into(window, "Formula", "y ~ x")
    settle(window)
    choose(window, "Counts", "people")
    settle(window)
    assert window.controller.session.fit.df_residual == 98
    click(window, "All")
    settle(window)
    assert formula(window) == "y ~ x"


def test_the_formula_box_completes_names_and_points_at_a_mistake(fitted):
    box = control(fitted, "Formula")
    type_into(fitted, "Formula", "y ~ a + bb")
    assert box.extraSelections()[0].cursor.selectedText() == "bb"
    assert "Did you mean “b”?" in shown_text(fitted)
    assert fitted.controller.session.formula.text == "y ~ a + b + g"
    QTest.keyClick(box, Qt.Key.Key_Backspace)
    QTest.keyClicks(box, " + si")
    QTest.keyClick(QApplication.activePopupWidget(), Qt.Key.Key_Tab)
    QTest.keyClick(box, Qt.Key.Key_Return)
    assert fitted.controller.session.formula.text == "y ~ a + b + site"


def test_ticking_an_id_column_asks_first(fitted):
    with answering("Cancel") as questions:
        tick(fitted, "name")
    assert "80 different values" in questions[0]
    assert formula(fitted) == "y ~ a + b + g"
    with answering("Add it anyway"):
        tick(fitted, "name")
    settle(fitted)
    assert "only 78 rows" in shown_text(fitted)
    click(fitted, "Use ridge")
    settle(fitted)
    assert fitted.controller.session.fit.spec.method == "ridge"


def test_every_plot_and_table_of_the_fit_is_a_click_away(fitted):
    type_into(fitted, "Formula", "y ~ a * g + b")
    settle(fitted)
    tab = fitted.controller.workspace.tab("Fit")
    plots, tables, which = set(), set(), tab.figure.which
    for text in map(which.itemText, range(which.count())):
        choose(tab.figure, "Which plot", text)
        settle(fitted)
        plots.add(tab.figure.plot.figure.title)
    for button in tab.tables.views.buttons:
        click(tab.tables, button.accessibleName())
        settle(fitted)
        tables.add(tab.tables.table.table.title)
    assert len(plots) == which.count() > 4 and len(tables) == len(tab.tables.views.buttons)


def test_a_point_is_named_selected_excluded_and_brought_back(fitted):
    plot, session = control(fitted, "Observed against predicted"), fitted.controller.session
    points = plot.figure.layers[0]
    top = int(np.argmax(points.y))
    row, at = int(points.rows[top]), plot.pixel_of(points.x[top], points.y[top]).toPoint()
    QTest.mouseMove(plot.viewport(), at)
    assert f"Row {row + 1}: &lt;b&gt;r{row}" in QToolTip.text()
    QTest.mouseClick(plot.viewport(), LEFT, pos=at)
    click(fitted, "Exclude")
    settle(fitted)
    assert row not in session.fit.problem.sample.rows
    assert [list(each.rows) for each in plot.figure.layers if getattr(each, "crossed", 0)] == [
        [row]
    ]
    click(fitted, "Bring back")
    settle(fitted)
    assert session.fit.n == 78


def test_a_drag_on_a_density_image_selects_every_row_under_it(window):
    table = mixed_table(0, 30_000)
    window.controller.documents.open_text(pd.DataFrame(table)[["a", "y"]].to_csv(index=False))
    settle(window)
    type_into(window, "Formula", "y ~ a")
    settle(window)
    plot = control(window, "y against a")
    first, second = plot.pixel_of(45, 8), plot.pixel_of(60, 12)
    QTest.mousePress(plot.viewport(), LEFT, pos=first.toPoint())
    QTest.mouseMove(plot.viewport(), second.toPoint())
    QTest.mouseRelease(plot.viewport(), LEFT, pos=second.toPoint())
    settle(window)
    (left, low), (right, high) = plot.values_at(first), plot.values_at(second)
    inside = (
        (table["a"] >= left) & (table["a"] <= right) & (table["y"] >= low) & (table["y"] <= high)
    )
    assert inside.sum() > 5000
    assert np.array_equal(window.controller.session.selection, inside)


def test_a_plot_zooms_resets_copies_and_saves(fitted, pick, tmp_path):
    plot = control(fitted, "Observed against predicted")
    whole = plot.shown
    QTest.keyClick(plot, Qt.Key.Key_Plus)
    assert np.ptp(plot.shown[0]) == pytest.approx(0.8 * np.ptp(whole[0]))
    QTest.mouseDClick(plot.viewport(), LEFT)
    assert plot.shown == whole
    for entry, name in (("Copy plot", ""), ("Save plot", "p.svg"), ("Save plot", "p.png")):
        if name:
            pick(tmp_path / name)
        QTest.mouseClick(plot.viewport(), Qt.MouseButton.RightButton)
        from_menu(None, entry)
        settle(fitted)
    assert QApplication.clipboard().image().width() == 1339  # 85 mm at 400 dpi
    assert "Observed y" in (tmp_path / "p.svg").read_text()
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")


def test_a_table_copies_for_a_spreadsheet(fitted):
    click(fitted, "Copy table")
    from_menu(None, "Copy table")
    settle(fitted)
    content = QApplication.clipboard().mimeData()
    assert "<table" in content.html()
    assert repr(float(estimates(fitted.controller.session.fit)["a"])) in content.text()
    QApplication.clipboard().clear()


def test_a_bad_file_leaves_the_open_work_untouched(fitted, tmp_path):
    (tmp_path / "empty.csv").touch()
    project = fitted.controller.session.project
    fitted.open(tmp_path / "empty.csv")
    settle(fitted)
    assert "The file is empty" in shown_text(fitted)
    assert fitted.controller.session.project is project


def test_closing_asks_and_a_saved_project_reopens_the_same(fitted, pick, tmp_path, table):
    assert fitted.isWindowModified()
    with answering("Cancel"):
        fitted.close()
    assert fitted.isVisible()
    click(fitted, "ANOVA")
    pick(tmp_path / "work.linreg")
    with answering("Save"):
        from_menu_bar(fitted, "File", "Close project")
    settle(fitted)
    table.unlink()
    click(fitted, "work.linreg")
    settle(fitted)
    assert formula(fitted) == "y ~ a + b + g"
    assert control(fitted, "Analysis of variance")
    assert not fitted.isWindowModified()


@pytest.fixture
def held_fits(monkeypatch):
    """Fits wait, as long ones do, until this is set."""
    release, fit = threading.Event(), Project.fit

    def held(project):
        while not release.wait(0.002):
            progress.report("Fitting", 0.5)
        return fit(project)

    monkeypatch.setattr(Project, "fit", held)
    return release


def test_a_change_in_mid_fit_never_shows_the_earlier_model(fitted, held_fits):
    session, seen = fitted.controller.session, []
    session.fitted.connect(lambda: seen.append(session.fit and session.fit.spec.formula.text))
    tick(fitted, "c")
    assert fitted.controller.workspace.header.stale
    tick(fitted, "a")
    held_fits.set()
    settle(fitted)
    assert seen == [None, None, "y ~ b + g + c"]


def test_a_fit_can_be_cancelled_and_started_again(fitted, held_fits, qtbot):
    tick(fitted, "c")
    qtbot.waitUntil(lambda: "Fitting…" in shown_text(fitted.statusBar()))
    click(fitted, "Cancel")
    settle(fitted)
    assert "The fit was cancelled." in shown_text(fitted)
    held_fits.set()
    click(fitted, "Fit again")
    settle(fitted)
    assert "c" in estimates(fitted.controller.session.fit)


def test_closing_in_mid_fit_stops_the_worker(fitted, held_fits, qtbot):
    tick(fitted, "c")
    with answering("Don't save"):
        fitted.close()
    qtbot.waitUntil(lambda: fitted.jobs.idle and not fitted.isVisible())
