from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QPushButton

from linreg_gui.data.dataset import Kind, dataset_of
from linreg_gui.data.read.options import AUTOMATIC
from linreg_gui.data.read.reader import read_table
from linreg_gui.model.formula.parser import parse_formula
from linreg_gui.model.spec import ModelSpec
from linreg_gui.project.editing.computed import add_computed
from linreg_gui.project.files.model_file import load_model, save_model
from linreg_gui.project.project import Project, Source
from linreg_gui.ui.predict.saved_page import SavedModelPage
from linreg_gui.ui.predict.tab import PredictTab

X = np.repeat(np.arange(1.0, 11), 2)
# The noise cancels within each pair of rows, so y = 3 + 2x + 5[b] exactly is the fit.
DATA = {
    "y": np.append(3 + 2 * X + 5 * (X % 2 == 0) + np.tile([0.5, -0.5], 10), np.nan),
    "straight": np.append(3 + 2 * X + np.tile([0.5, -0.5], 10), np.nan),
    "x": np.append(X, 4.5),
    "g": [*("b" if x % 2 == 0 else "a" for x in X), "b"],
    "w": np.full(21, 4.0),
}


def project_of(formula, data=DATA, **options):
    return Project(dataset_of(data), Source("t"), ModelSpec(parse_formula(formula), **options))


class Driver:
    def __init__(self, qtbot, session):
        self.qtbot, self.session = qtbot, session

    def show(self, widget):
        self.qtbot.addWidget(widget)
        self.widget, self.pages = widget, widget.pages
        widget.resize(750, 520)
        widget.show()
        self.settle()

    def open(self, *words, **options):
        self.session.open(project_of(*words, **options))
        self.show(PredictTab(self.session))
        return self.pages

    def settle(self):
        self.qtbot.waitUntil(lambda: self.session.jobs.idle, timeout=20_000)

    def click(self, text):
        buttons = self.widget.findChildren(QPushButton)
        [found] = [each for each in buttons if each.text() == text and each.isVisible()]
        self.qtbot.mouseClick(found, Qt.MouseButton.LeftButton)
        self.settle()

    def press(self, widget, *key):
        self.qtbot.keyClick(widget, *key)
        self.settle()

    def type(self, box, text):
        box.selectAll()
        self.qtbot.keyClicks(box, text)
        self.settle()


@pytest.fixture
def user(qtbot, session):
    return Driver(qtbot, session)


def shown(page, heading):
    return next(list(f.values) for f in page.card.view.table.fields if f.heading == heading)


def test_typing_sliding_and_choosing(user):
    case = user.open("y ~ x + g").case
    x, g = case.form.fields.values()
    user.type(x.box, "2,5")
    assert float(case.answer.answer.value) == 8
    assert [line.name for line in case.answer.answer.lines] == [
        "95% prediction interval",
        "95% confidence interval",
    ]
    user.press(g, Qt.Key.Key_Down)
    assert float(case.answer.answer.value) == 13
    assert case.terms.view.table.fields[1].values == pytest.approx([3, 5, 5, 13])
    assert case.form.traces["g"].figure.x.categories == ("a", "b")
    user.press(x.slider, Qt.Key.Key_End)
    assert (x.box.text(), float(case.answer.answer.value)) == ("10", 28)
    user.click("Reset")
    assert case.form.fields["x"].box.text() == "6"


def test_a_doubtful_case_says_why(user):
    case = user.open("y ~ x + g").case
    user.type(case.form.fields["x"].box, "50")
    assert "outside the range" in case.answer.answer.warning
    user.type(case.form.fields["x"].box, "many")
    assert (case.answer.answer.value, case.answer.answer.lines) == ("–", ())
    assert "x is not a number" in case.answer.answer.warning
    assert not case.terms.isVisible()


def test_typed_values_outlast_a_refit_but_not_the_project(user, session):
    case = user.open("y ~ x + g").case
    user.type(case.form.fields["x"].box, "3")
    session.set_spec("log", ModelSpec(parse_formula("log(y) ~ x")))
    user.settle()
    b, a = np.polyfit(X, np.log(DATA["y"][:20]), 1)
    assert case.answer.answer.title == "Predicted median y"
    assert float(case.answer.answer.value) == pytest.approx(np.exp(a + 3 * b), rel=1e-3)
    session.open(project_of("y ~ x"))
    user.settle()
    assert case.form.fields["x"].box.text() == "6"


def test_a_model_with_no_predictor_predicts_the_mean(user):
    assert float(user.open("straight ~ 1").case.answer.answer.value) == 14


def test_a_weighted_model_asks_for_the_weight(user):
    case = user.open("y ~ x", weights="w").case
    narrow = case.answer.answer.lines
    user.type(case.form.fields["w"].box, "1")
    assert case.answer.answer.lines[0] != narrow[0]
    assert case.answer.answer.lines[1] == narrow[1]
    user.type(case.form.fields["w"].box, " ")
    assert case.answer.answer.lines == narrow
    assert "the weight of fitted rows" in case.answer.answer.remark
    user.type(case.form.fields["w"].box, "0")
    assert "needs that case's weight" in case.answer.answer.remark


def test_one_of_many_predictors_is_found_by_name(user):
    values = np.random.default_rng(0).normal(size=(41, 90))
    data = {f"v{at}": column for at, column in enumerate(values)}
    case = user.open("v0 ~ " + " + ".join(list(data)[1:]), data).case
    before = case.answer.answer.value
    user.type(case.form.search, "V40")
    user.type(case.form.fields["v40"].box, "2")
    assert list(case.form.fields) == ["v40"]
    assert case.answer.answer.value != before


def test_blank_responses_a_paste_and_an_export(user, pick, tmp_path):
    page = user.open("y ~ x + g").table
    user.click("Many rows")
    assert (shown(page, "Row"), shown(page, "Predicted")) == ([21], pytest.approx([17]))
    QApplication.clipboard().setText("g\ty\tx\na\t6\t1\nc\t\t2\n")
    user.press(page.card.view, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    assert "RMSE 1," in page.accuracy.label.text()
    assert "has not seen “c”" in page.cautions.label.text()
    pick(tmp_path / "out.csv")
    user.click("Export…")
    np.testing.assert_allclose(pd.read_csv(tmp_path / "out.csv")["Predicted y"], [5, np.nan])
    QApplication.clipboard().setText("g\tz\na\t1\n")
    user.click("Paste")
    assert "no column named “x”" in page.placeholder.label.text()
    assert not page.export_button.isEnabled()
    user.click("Blank responses")
    assert shown(page, "Row") == [21]


def test_a_file_is_scored_again_when_the_model_changes(user, session, pick, tmp_path):
    page = user.open("y ~ x + g").table
    with pd.ExcelWriter(tmp_path / "new.xlsx", engine="xlsxwriter") as book:
        pd.DataFrame({"a": [1, 2, 3], "b": [4, 5, 6]}).to_excel(book, sheet_name="no", index=False)
        pd.DataFrame({"x": [2], "g": ["b"]}).to_excel(book, sheet_name="yes", index=False)
    user.click("Many rows")
    pick(tmp_path / "new.xlsx")
    user.click("Open a file…")
    assert page.sheet.value == "yes"
    assert shown(page, "Predicted") == pytest.approx([12])
    session.set_spec("other", ModelSpec(parse_formula("straight ~ x")))
    user.settle()
    assert shown(page, "Predicted") == pytest.approx([7])
    pick(tmp_path / "new.xlsx")
    user.click("Export…")
    assert list(pd.read_excel(tmp_path / "new.xlsx", None, engine="openpyxl")) == ["no", "yes"]


def test_a_dropped_file_with_doubtful_dates_can_be_read_the_other_way(user, session, tmp_path):
    project = project_of("straight ~ x")
    days = replace(project.dataset["x"], kind=Kind.DATE)
    session.open(
        replace(
            project, dataset=replace(project.dataset, columns=(project.dataset["straight"], days))
        )
    )
    user.show(PredictTab(session))
    user.click("Many rows")
    (tmp_path / "new.csv").write_text("x,id\n01/02/1970,a\n")
    page, content = user.pages.table, QMimeData()
    content.setUrls([QUrl.fromLocalFile(str(tmp_path / "new.csv"))])
    page.dropEvent(
        QDropEvent(
            QPointF(),
            Qt.DropAction.CopyAction,
            content,
            Qt.MouseButton.NoButton,
            Qt.KeyboardModifier.NoModifier,
        )
    )
    user.settle()
    first = shown(page, "Predicted")
    user.click(page.doubt.findChild(QPushButton).text())
    assert sorted(first + shown(page, "Predicted")) == pytest.approx([3 + 2 * 1, 3 + 2 * 31])


def test_calibration(user, session):
    page = user.open("straight ~ x").calibration
    user.click("Calibration")
    assert page.standards.view.table.fields[4].values == pytest.approx(np.ones(10))
    user.type(page.readings, "12.5 13.5")
    assert (page.answer.answer.title, float(page.answer.answer.value)) == (
        "x, from the mean of 2 readings (13)",
        5,
    )
    user.type(page.readings, "4")
    assert "Below the detection limit" in page.answer.answer.warning
    session.set_spec("two", ModelSpec(parse_formula("y ~ x + g")))
    user.settle()
    assert page.placeholder.isVisible()
    assert "exactly one predictor" in page.placeholder.label.text()


def test_unknowns_are_pasted_or_stand_in_the_table(user):
    data = {"id": ["std"] * 20 + ["river"], "y": [*DATA["straight"][:20], 9], "x": [*X, np.nan]}
    page = user.open("y ~ x", data).calibration
    user.click("Calibration")
    QApplication.clipboard().setText("QC\t12,5\t13,5\nblank\t3,2\n9 21\nlost\tnone\n")
    user.press(page.readings, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    table = page.unknowns.view.table
    names, _, signals, found, _, _, flags = (list(field.values) for field in table.fields)
    assert names == ["QC", "blank", "Sample 3", "lost", "river (row 21)"]
    assert signals == pytest.approx([13, 3.2, 15, np.nan, 9], nan_ok=True)
    assert found == pytest.approx([5, 0.1, 6, np.nan, 3], nan_ok=True)
    assert flags == [
        "",
        "< LOD, Outside",
        "Scattered",
        "No value: “none” is not plainly a number.",
        "",
    ]
    assert "below the detection limit" in table.note


def test_typed_readings_are_unsaved_work(user, session):
    pages = user.open("straight ~ x")
    user.click("Calibration")
    pages.restore_view({"page": 2, "readings": "9"})
    assert not session.unsaved
    user.type(pages.calibration.readings, "11")
    assert session.unsaved


def test_a_computed_column_is_predicted_from_its_raw_ones_and_calibrated_as_itself(user, session):
    session.open(add_computed(project_of("straight ~ c"), "c", "x * w"))
    user.show(PredictTab(session))
    case = user.pages.case
    user.type(case.form.fields["x"].box, "3")
    assert (list(case.form.fields), float(case.answer.answer.value)) == (["x", "w"], 9)
    user.click("Calibration")
    user.type(user.pages.calibration.readings, "9")
    assert float(user.pages.calibration.answer.answer.value) == 12


def test_a_saved_model_works_with_no_dataset(user, session, tmp_path):
    save_model(project_of("straight ~ x").fit(), tmp_path / "model.json")
    user.show(SavedModelPage(session, load_model(tmp_path / "model.json")))
    assert user.widget.coefficients.view.table.fields[1].values == pytest.approx([3, 2])
    user.type(user.pages.case.form.fields["x"].box, "4")
    assert float(user.pages.case.answer.answer.value) == 11
    user.click("Many rows")
    QApplication.clipboard().setText("x\n1\n2\n")
    user.click("Paste")
    assert shown(user.pages.table, "Predicted") == pytest.approx([5, 7])
    user.click("Calibration")
    user.type(user.pages.calibration.readings, "11")
    assert float(user.pages.calibration.answer.answer.value) == 4


def test_the_typed_case_and_the_batch_are_saved_with_the_project(window, qtbot, pick, tmp_path):
    controller, path = window.controller, tmp_path / "work.linreg"
    user = Driver(qtbot, controller.session)
    controller.session.open(project_of("y ~ x + g"), unsaved=True)
    controller.workspace.show_tab("Predict")
    user.settle()
    case = controller.workspace.tab("Predict").pages.case
    user.type(case.form.fields["x"].box, "2.5")
    table = controller.workspace.tab("Predict").pages.table
    user.widget = window
    user.click("Many rows")
    QApplication.clipboard().setText("x\tg\n1\ta\n")
    user.click("Paste")
    pick(path)
    controller.saver.save_project()
    user.settle()
    controller.session.open(None)
    window.open(path)
    user.settle()
    assert shown(table, "Predicted") == pytest.approx([5])
    assert not controller.session.unsaved
    user.click("Profiler")
    assert (case.form.fields["x"].box.text(), float(case.answer.answer.value)) == ("2.5", 8)
    controller.workspace.tab("Predict").restore_view({"page": 9, "values": 1})
    assert case.form.fields["x"].box.text() == "6"


def test_a_failed_check_is_told_beside_the_predictions(user, session):
    x = np.linspace(1, 9, 200)
    noise = np.random.default_rng(0).normal(size=200)
    pages = user.open("y ~ x", {"x": x, "y": x**2 + noise})
    assert "missed curve" in pages.caution.label.text() and pages.caution.isVisible()
    session.set_spec("", ModelSpec(parse_formula("y ~ poly(x, 2)")))
    user.settle()
    assert not pages.caution.isVisible()


def test_another_sheet_of_the_fitted_workbook_is_one_click_away(user, session, tmp_path):
    path = tmp_path / "book.xlsx"
    with pd.ExcelWriter(path, engine="xlsxwriter") as book:
        pd.DataFrame(DATA)[:-1].to_excel(book, sheet_name="Old", index=False)
        pd.DataFrame({"x": [2, 3], "g": ["b", "a"]}).to_excel(book, sheet_name="New", index=False)
    project = Project.of(read_table(path), path.name, path, AUTOMATIC)
    session.open(replace(project, spec=ModelSpec(parse_formula("y ~ x + g"))))
    user.show(PredictTab(session))
    user.click("Many rows")
    user.click("Other sheet")
    assert user.pages.table.scored.shown.fit == pytest.approx([12, 9])
