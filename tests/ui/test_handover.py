"""Reports, workbooks, scripts and the formula, from the window's menus."""

import re
import runpy
import shutil
import subprocess
from dataclasses import replace
from html import unescape

import numpy as np
import openpyxl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from linreg_gui.model.expression import quoted
from linreg_gui.model.formula_parser import parse_formula
from linreg_gui.model.spec import Method
from linreg_gui.present.readings import readings
from linreg_gui.project.project import Source
from linreg_gui.stats.coefficients import coefficients
from tests.present.analyses import project_of
from tests.ui.driving import from_menu, settle

NAMES = ["<b>x</b>", "=1+1", 'a"); stop("', "{{ 7*7 }} {x} %s", "back\\slash\\"]


def analysis():
    """With a kept model, a remedy, a filter, an exclusion and gaps."""
    project = project_of(
        "y ~ z", changes={"excluded": np.array([2]), "filter": "x < 8.9"}
    ).keeping()
    text = "log(y) ~ z + g + " + " + ".join(map(quoted, NAMES))
    spec = project.spec.but(formula=parse_formula(text))
    return replace(project, spec=spec, remedies=("Use log(y)",), source=Source("<i>my</i> table"))


def run(window, menu, entry):
    bar = window.menuBar()
    action = next(each for each in bar.actions() if each.text().replace("&", "") == menu)
    QTest.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.actionGeometry(action).center())
    from_menu(next(m for m in bar.findChildren(QMenu) if m.menuAction() is action), entry)


@pytest.fixture
def opened(window):
    def open_project(project):
        session, news = window.desk.session, []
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
        run(window, "File", entry)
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
        "Remedies applied, in order: (1) Use log(y).",
        f"over {fit.n} rows",
        readings(fit)[1][:40],
    ]
    assert [each for each in wanted if "".join(each.split()) not in text] == []


def test_the_web_page_is_complete_and_needs_nothing_else(opened, save):
    fit, news = opened(analysis())
    page = save("Save report", "report.html").read_text(encoding="utf-8")
    assert news == ["Saved report.html."]
    assert_complete(unescape(re.sub("<[^>]*>", " ", page)), fit)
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
    assert [cell.parent.title for cell in cells if cell.data_type == "f"] == ["Predict"]
    found, lines = coefficients(fit.model), list(book["Estimates"].values)[2:]
    assert [line[:3] for line in lines[: len(found.names)]] == list(
        zip(found.names, found.estimate, found.std_error, strict=True)
    )
    assert [line[1] for line in list(book["Rows"].values)[1:]] == fit.fitted.tolist()


@pytest.mark.parametrize("method", [Method.LASSO, Method.HUBER, Method.STOCHASTIC])
def test_other_methods_show_their_own_plots(method, opened, save):
    opened(project_of("y ~ x", {"method": method}))
    titles = " ".join(re.findall('alt="([^"]*)"', save("Save report", "r.html").read_text("utf-8")))
    word = {Method.LASSO: "penalty", Method.HUBER: "weight", Method.STOCHASTIC: "descent"}[method]
    assert word in titles.lower()


def test_scripts_and_the_formula(window, opened, save):
    fit, news = opened(project_of("y ~ x"))
    results = runpy.run_path(str(save("Export Python", "again.py")))["results"]
    np.testing.assert_allclose(results["estimate"], fit.model.estimates)
    assert "lm(formula" in save("Export R", "again.R").read_text("utf-8")
    run(window, "Model", "Copy as spreadsheet formula")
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
    run(window, "File", "Save report")
    window.jobs.cancel()
    window.jobs.stop()  # it would hang if the worker went on waiting for a figure
    assert news == ["Cancelled."]
    assert [each.read_text() for each in folder.iterdir()] == ["the old one"]
