"""A report's length, sections and subject, from the dialog and the command."""

import re

import docx
import numpy as np
import pandas as pd
import pytest
from PySide6.QtWidgets import QApplication

from linreg_gui.cli.main import main
from linreg_gui.export.report.blocks import Report, Section
from linreg_gui.export.report.page import Flow, Piece, pieces
from linreg_gui.present.publish.grid import Grid, Line
from linreg_gui.project.editing.edits import rename_column
from linreg_gui.ui.export.pagination import paginate
from tests.ui.driving import choose, click, control, project_of, settle

X = np.arange(30.0)
TABLE = {"y": X + np.sin(X) + np.cos(3 * X), "x": X, "rain": np.cos(3 * X)}


def test_the_dialog_shapes_a_word_report_and_the_project_keeps_it(window, pick, tmp_path):
    session = window.controller.session
    session.open(project_of(TABLE, "y ~ x + rain"))
    settle(window)
    click(window, "Report options")
    dialog = QApplication.activeModalWidget()
    choose(dialog, "Length", "Brief: one page")
    click(dialog, "Methods")
    choose(dialog, "About", "rain")
    control(dialog, "Title").setText("<Rain> & yield")
    control(dialog, "Notes").setPlainText("=1+1\nSecond")
    settle(window)
    click(dialog, "Copy paragraph")
    pick(tmp_path / "r.docx")
    click(dialog, "Save report…")
    settle(window)
    document, styled = docx.Document(tmp_path / "r.docx"), {}
    for paragraph in document.paragraphs:
        styled.setdefault(paragraph.style.name, []).append(paragraph.text)
    assert styled["Title"] == ["<Rain> & yield"]
    assert styled["Heading 1"] == ["Notes", "Estimates", "Methods"]
    lead, results = styled["Normal"][:2]
    assert "unit of rain" in lead and results == QApplication.clipboard().text()
    assert "=1+1" in styled["Normal"] and len(document.inline_shapes) == len(document.tables) == 1
    assert rename_column(session.project, "rain", "mm rain").report.about == "`mm rain`"


@pytest.mark.parametrize(
    ("options", "message"),
    [(["--about", "sun"], "no predictor “sun”"), (["--sections", "plots"], "no section “plots”")],
)
def test_the_command_takes_the_options_and_refuses_unknown_names(
    options, message, tmp_path, capsys, qapp
):
    pd.DataFrame(TABLE).to_csv(tmp_path / "t.csv", index=False)
    report = tmp_path / "r.html"
    words = ["fit", str(tmp_path / "t.csv"), "--formula", "y ~ x", "--report", str(report)]
    assert main([*words, *options]) == 1 and message in capsys.readouterr().err
    assert main([*words, "--sections", "Methods, estimates", "--author", "A & B"]) == 0
    page = report.read_text("utf-8")
    assert re.findall("<h2>(.*)</h2>", page) == ["Estimates", "Methods"] and "A &amp; B" in page


def test_a_long_table_breaks_between_lines_and_fills_its_pages(qapp):
    lines = tuple(Line((f"level {k} " + "long " * 30, "1.0")) for k in range(50))
    report = Report("Title", "", (Section("A", (Grid("T", ("", "B"), (False, True), lines),)),))
    _, placed = paginate(list(pieces(report)), 600)
    texts = [each.document.toPlainText() for each in placed]
    assert re.findall(r"level (\d+)", " ".join(texts)) == list(map(str, range(50)))
    assert "Table 1 (continued)" in texts[-1]
    assert all(450 < each.top + each.part.height() <= 600 / 0.93 for each in placed[2:-1])


def test_text_fills_the_room_that_a_tall_picture_cannot_use(qapp):
    def tall(height, flow):
        style = f"line-height: {height}px; -qt-line-height-type: fixed"
        return Piece(f'<p style="{style}">a<br>{height}</p>', flow)

    parts = [tall(150, Flow.BREAKS), tall(400, Flow.FLOATS), tall(80, Flow.BREAKS)]
    _, placed = paginate(parts, 1000)
    pages = {each.document.toPlainText()[2:]: each.page for each in placed}
    assert pages == {"150": 0, "80": 0, "400": 1}


def test_a_short_last_page_is_saved_or_else_filled(qapp):
    style = "line-height: 39px; -qt-line-height-type: fixed"
    piece = Piece(f'<p style="{style}">a<br>b</p>', Flow.BREAKS)
    for count in range(12, 36):
        scale, placed = paginate([piece] * count, 1000)
        depths = {each.page: (each.top + each.part.height()) * scale for each in placed}
        assert len(placed) == count and all(450 < depth <= 1000 for depth in depths.values())
