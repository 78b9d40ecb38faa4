"""Reports, workbooks, scripts and the formula, from the window's menus."""

import re
import runpy
import shutil
import subprocess
from dataclasses import replace
from html import unescape
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from PySide6.QtCore import QEvent, QObject
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QTabBar, QWidget

from linreg_gui.model.formula.expression import quoted
from linreg_gui.model.formula.parser import parse_formula
from linreg_gui.model.spec import Method
from linreg_gui.present.fit.interpretations import interpretations
from linreg_gui.project.project import Source
from linreg_gui.project.publishing import Length, ReportOptions
from linreg_gui.stats.inference.coefficients import coefficients
from tests.export.analyses import project_of
from tests.ui.driving import (
    LEFT,
    click,
    control,
    from_menu_bar,
    settle,
    shown_text,
    tick,
    type_into,
)
from tests.ui.driving import project_of as table_of

FULL = ReportOptions(Length.FULL)
NAMES = ["<b>x</b>", "=1+1", 'a"); stop("', "{{ 7*7 }} {x} %s", "back\\slash\\"]


def analysis():
    """With a kept model, a remedy, a filter, an exclusion and gaps."""
    project = project_of(
        "y ~ z", changes={"excluded": np.array([2]), "filter": "x < 8.9"}
    ).keeping()
    text = "log(y) ~ z + g + " + " + ".join(map(quoted, NAMES))
    spec = project.spec.replace(formula=parse_formula(text))
    source = Source("<i>my</i> table")
    return replace(project, spec=spec, remedies=("Use log(y)",), source=source, report=FULL)


@pytest.fixture
def opened(window):
    def open_project(project):
        session, news = window.controller.session, []
        session.open(project)
        settle(window)
        session.told.connect(news.append)
        session.warned.connect(lambda text, _: news.append(text))
        return session.fit, news

    return open_project


@pytest.fixture
def save(window, pick, tmp_path):
    def save_as(entry, name):
        pick(tmp_path / name)
        from_menu_bar(window, "File", entry)
        settle(window)
        return tmp_path / name

    return save_as


def assert_complete(text, fit):
    text = "".join(text.split())
    wanted = [
        *NAMES,
        "<i>my</i> table",
        "Linearity",
        "Models compared",
        "excluded by the analyst (row 3)",
        "outside the filter x < 8.9",
        "z is missing (rows 6 and 51)",
        "do not allow for: 1. Use log(y).",
        f"(N = {fit.n};",
        interpretations(fit)[1][:40],
    ]
    assert [each for each in wanted if "".join(each.split()) not in text] == []


def test_the_web_page_is_complete_and_needs_nothing_else(opened, save):
    fit, news = opened(analysis())
    page = save("Save report", "report.html").read_text(encoding="utf-8")
    assert news == ["Saved report.html."]
    assert_complete(unescape(re.sub("<[^>]*>", " ", page)), fit)
    assert 'alt="Standardised coefficients"' in page
    assert "<i>" not in page and "<b>x" not in page
    sources = re.findall(r'(?:src|href)="([^,"]*)', page)
    assert len(sources) > 10 and set(sources) == {"data:image/png;base64"}


@pytest.mark.skipif(shutil.which("pdftotext") is None, reason="Poppler is not installed")
def test_the_pdf_is_complete(opened, save):
    fit, _ = opened(analysis())
    path = save("Save report", "report.pdf")
    text = subprocess.check_output(["pdftotext", "-raw", path, "-"], encoding="utf-8")
    assert_complete(text, fit)
    assert f"Page 1 of {text.count(chr(12))}" in text


def test_the_workbook_has_every_digit_and_one_formula(opened, save):
    fit, _ = opened(analysis())
    book = openpyxl.load_workbook(save("Export results", "results.xlsx"))
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert_complete(" ".join(cell.value for cell in cells if cell.data_type == "s"), fit)
    assert [cell.parent.title for cell in cells if cell.data_type == "f"] == ["Calculator"]
    found, lines = coefficients(fit.model), list(book["Estimates"].values)[2:]
    assert [line[:3] for line in lines[: len(found.names)]] == list(
        zip(found.names, found.estimate, found.std_error, strict=True)
    )
    assert [line[1] for line in list(book["Rows"].values)[1:]] == fit.fitted.tolist()
    sheet = book["Estimates"]
    assert sheet.column_dimensions["A"].width > max(map(len, found.names))
    assert sheet["G2"].value == "p" and "<0.001" in sheet["G3"].number_format
    assert list(book["Calculator"].rows)[-1][1].number_format.startswith("#,##0.0")


@pytest.mark.parametrize("names", [[f"site {k}" for k in range(30)], [*range(9000, 9030)]])
def test_the_workbook_names_each_row(names, opened, save):
    x = np.arange(30.0) ** 2
    opened(table_of({"x": x, "Site ID": names, "y": np.sin(x)}, "y ~ x").excluding(np.array([1])))
    rows = list(openpyxl.load_workbook(save("Export results", "results.xlsx"))["Rows"].values)
    assert [row[1] for row in rows] == ["Site ID", names[0], *names[2:]]


def test_a_long_sheet_of_rows_keeps_every_digit_without_formats(opened, save, monkeypatch):
    monkeypatch.setattr("linreg_gui.export.excel.workbook._MAX_FORMATTED", 10)
    x = np.arange(30.0) ** 2
    opened(project := table_of({"x": x, "y": np.sin(x)}, "y ~ x"))
    cells = openpyxl.load_workbook(save("Export results", "results.xlsx"))["Rows"]["B"][1:]
    assert [cell.value for cell in cells] == project.fit().fitted.tolist()
    assert {cell.number_format for cell in cells} == {"General"}


def test_a_lab_report_gives_its_name_weights_edits_and_values(window, opened, save):
    x = np.repeat([1.0, 2, 5, 10], 2)
    columns = {"vial": [*"ABCDEFGH"], "x": x, "y": 2 * x + np.tile([0.125, -0.25], 4), "pin": -x}
    project = table_of(columns, "y ~ x").excluding(np.array([2]))
    spec, log = project.spec.replace(weights="1/x"), ("y in row 1: 21.25 to 2.125",)
    opened(replace(project, spec=spec, edited=True, edit_log=log, report=FULL))
    window.controller.saver.path = Path("Lead in water.linreg")
    text = page_text(save("Save report", "report.html"))
    summary = text[: text.index("Estimates")]
    assert "Lead in water ·" in summary and "weights 1/x" in summary and "at weight 1" in summary
    assert "1. y in row 1: 21.25 to 2.125." in text
    assert "Row vial x y Left out 1 A 1 2.125 2 B 1 1.75 3 C 2 4.125 excluded by the" in text


@pytest.mark.parametrize("method", [Method.LASSO, Method.HUBER, Method.STOCHASTIC])
def test_other_methods_show_their_own_plots(method, opened, save):
    opened(project_of("y ~ x", {"method": method}, changes={"report": FULL}))
    titles = " ".join(re.findall('alt="([^"]*)"', save("Save report", "r.html").read_text("utf-8")))
    word = {Method.LASSO: "penalty", Method.HUBER: "weight", Method.STOCHASTIC: "descent"}[method]
    assert word in titles.lower()


def test_scripts_and_the_formula(window, opened, save):
    fit, news = opened(project_of("y ~ x"))
    results = runpy.run_path(str(save("Export Python", "again.py")))["results"]
    np.testing.assert_allclose(results["estimate"], fit.model.estimates)
    assert "lm(formula" in save("Export R", "again.R").read_text("utf-8")
    from_menu_bar(window, "Model", "Copy as spreadsheet formula")
    settle(window)
    assert f"{float(fit.model.estimates[1])!r}*B2" in QApplication.clipboard().text()
    assert news[0] == "Saved again.py, and its table as again-data.csv."
    assert "It reads x from B2" in news[2]


def test_the_datas_own_file_is_not_saved_over(opened, save, tmp_path):
    (path := tmp_path / "data.xlsx").write_text("the data")
    _, news = opened(replace(project_of("y ~ x"), source=Source(path.name, path)))
    assert save("Export results", path.name).read_text() == "the data"
    assert "holds the data" in news[0]


def test_cancelling_leaves_the_old_report_whole(window, opened, pick, tmp_path):
    (folder := tmp_path / "out").mkdir()
    (path := folder / "report.pdf").write_text("the old one")
    _, news = opened(analysis())
    pick(path)
    from_menu_bar(window, "File", "Save report")
    window.jobs.cancel()
    window.jobs.stop()  # it would hang if the worker went on waiting for a figure
    assert news == ["Cancelled."]
    assert [each.read_text() for each in folder.iterdir()] == ["the old one"]


def page_text(path):
    return " ".join(unescape(re.sub("<[^>]*>", " ", path.read_text("utf-8"))).split())


class Tally(QObject):
    """Counts the clicks, and notes each dialog that appears."""

    def __init__(self):
        super().__init__()
        self.clicks, self.dialogs = 0, []

    def eventFilter(self, target, event):
        if event.type() == QEvent.Type.MouseButtonPress and event.spontaneous():
            self.clicks += isinstance(target, QWidget)
        elif event.type() == QEvent.Type.Show and isinstance(target, QDialog):
            self.dialogs.append(target.windowTitle())
        return False


def click_line(view, text):
    """In a list or a row of tabs."""
    if isinstance(view, QTabBar):
        [at] = [at for at in range(view.count()) if view.tabText(at) == text]
        QTest.mouseClick(view, LEFT, pos=view.tabRect(at).center())
    else:
        lines = view.view()
        QTest.mouseClick(view, LEFT)
        QTest.qWait(QApplication.doubleClickInterval() + 20)  # a list ignores a click any sooner
        place = lines.visualRect(view.model().index(view.findText(text), 0)).center()
        QTest.mouseMove(lines.viewport(), place)
        QTest.mouseClick(lines.viewport(), LEFT, pos=place)


def test_from_a_file_to_a_report_in_at_most_15_clicks(window, qapp, pick, tmp_path):
    random = np.random.default_rng(0)
    dose, rain = random.uniform(1, 60, (2, 200)).round(2)
    crop = (5 * np.log(dose) + 0.1 * rain + random.normal(0, 0.5, 200)).round(3)
    rows = np.column_stack([dose, rain, crop])
    np.savetxt(tmp_path / "trial.csv", rows, "%g", ",", header="dose,rain,crop", comments="")
    pick(tmp_path / "trial.csv")
    pick(tmp_path / "report.html")
    steps = [
        lambda: click(window, "Open…"),
        lambda: click_line(control(window, "Response"), "crop"),
        lambda: tick(window, "dose"),
        lambda: tick(window, "rain"),
        lambda: click(window, "Use log(dose)"),
        lambda: click(window, "Apply"),
        lambda: click_line(control(window, "Tabs"), "Predict"),
        *(lambda: click(window, "dose"), lambda: type_into(window, "dose", "20")),
        *(lambda: click(window, "rain"), lambda: type_into(window, "rain", "30")),
        lambda: QTest.mouseClick(report_button(window), LEFT),
    ]
    qapp.installEventFilter(tally := Tally())
    try:
        for step in steps:
            step()
            settle(window)
    finally:
        qapp.removeEventFilter(tally)
    in_pickers = 3  # the file and Open, and then Save
    assert tally.clicks == 11 and tally.clicks + in_pickers <= 15
    assert tally.dialogs == []
    line = np.linalg.lstsq(np.column_stack([np.ones(200), np.log(dose), rain]), crop)[0]
    predicted, text = f"{line @ [1, np.log(20), 30]:.2f}", page_text(tmp_path / "report.html")
    assert predicted in shown_text(window)
    assert f"Predicted crop {predicted}" in text and "1. Use log(dose)" in text


def report_button(window):
    buttons = window.findChildren(QAbstractButton)
    return next(each for each in buttons if each.text() == "Report" and each.isVisible())


def test_a_calibration_is_reported_with_its_unknowns(window, opened, save):
    x = np.repeat([1.0, 2, 5, 10], 2)
    opened(table_of({"x": x, "y": 3 + 2 * x + np.tile([0.1, -0.1], 4)}, "y ~ x"))
    window.controller.workspace.show_tab("Predict")
    settle(window)
    click(window, "Calibration")
    settle(window)
    type_into(window, "Measured response", "<b>river</b>: 16,9 17,1")
    text = page_text(save("Save report", "report.html"))
    limit = 3.3 * np.sqrt(0.08 / 6) / 2
    assert "<b>river</b> 2 17.00 7.000" in text and f"Detection limit (LOD) {limit:.3f}" in text
    assert f"from 1 to 10. The detection limit (LOD) is {limit:.3f}" in text
    assert "x ± t √(s²/m + v)" in text and "associations" not in text
    assert "Recovery of the standards" in text and "Lack of fit" in text
