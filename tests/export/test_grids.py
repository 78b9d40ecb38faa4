"""A printed table in each format, and a report's length and numbering."""

import re
import shutil
import subprocess
from dataclasses import replace
from html import unescape

import docx
import numpy as np
import pandas as pd
import pytest

import linreg_gui as linreg
from linreg_gui.cli.main import main
from linreg_gui.export.grid import measure
from linreg_gui.export.grid.latex import grid_latex
from linreg_gui.export.grid.text import ROOM
from linreg_gui.export.report.blocks import Picture, Pictures, Report, Section
from linreg_gui.export.report.layout import NumberedGrid, elements
from linreg_gui.present.publish.grid import Grid, Line, Spanner
from linreg_gui.project.publishing import Length

NAMES = ["<b>x</b> & co", "\\input{a} 5% $_#", "=1+1 | *β*", "{{ 7*7 }}"]


@pytest.fixture(scope="module")
def frame():
    return pd.DataFrame(np.random.default_rng(0).normal(size=(30, 5)), columns=["y", *NAMES])


def test_names_stay_text_in_every_format(frame, tmp_path):
    table = linreg.model_table(
        {"A & <B>": linreg.fit(frame, "y ~ .")} | {"b": linreg.fit(frame, "y ~ 1")}
    )
    for ending in ("docx", "html", "tex", "md"):
        table.save(tmp_path / f"t.{ending}")
    (word,) = docx.Document(tmp_path / "t.docx").tables
    assert set(NAMES) <= {cell.text for cell in word.columns[0].cells}
    assert word.cell(0, 1).text == "A & <B>"
    html, latex, markdown = (
        (tmp_path / f"t.{e}").read_text("utf-8") for e in ("html", "tex", "md")
    )
    assert "<b>x" not in html and all(name in unescape(html) for name in NAMES)
    assert r"\textbackslash{}input\{a\} 5\% \$\_\#" in latex and r"$\beta$" in latex
    assert latex.isascii() and r"| =1+1 \| \*β\* |" in markdown


def test_the_command_writes_both_tables_and_spares_its_source(frame, tmp_path, capsys):
    frame.set_axis([*"yabcd"], axis=1).to_csv(data := tmp_path / "data.md", index=False)
    words = ["compare", str(data), "--formula", "y ~ a", "--formula", "y ~ a + b", "--style", "apa"]
    tables = tmp_path / "t.md", tmp_path / "d.md"
    assert main([*words, "--table", str(tables[0]), "--descriptives", str(tables[1])]) == 0
    assert "| Model 2: B | Model 2: SE | Model 2: β |" in tables[0].read_text("utf-8")
    assert "| Variable | M | SD | 1 | 2 |" in tables[1].read_text("utf-8")
    assert main([*words, "--table", str(data)]) == 1 and data.read_text().startswith("y,a")
    assert main([*words, "--table", str(tmp_path / "t.pdf")]) == 1
    assert ".docx, .tex, .html or .md" in capsys.readouterr().err


def test_a_wrong_choice_in_python_says_so(frame):
    fit = linreg.fit(frame, "y ~ 1")
    with pytest.raises(linreg.LinregError, match="decimals"):
        linreg.model_table(fit, decimals=40)
    with pytest.raises(TypeError, match="digits"):
        linreg.model_table(fit, digits=2)


def test_a_wide_table_splits_between_models_and_loses_no_cell():
    cells = tuple(f"−1,234,{k:03}.5" for k in range(16))
    spanners = tuple(Spanner(f"Model {k}", 2) for k in range(8))
    lines = (Line(("Local marketing spend", *cells)),)
    grid = Grid("Wide", ("", *["B", "SE"] * 8), (False, *[True] * 16), lines, "Note", spanners)
    parts = measure.parts(grid, ROOM)
    assert all(measure.least_width(part) <= ROOM for part in parts)
    assert all(len(part.headings) == 1 + 2 * len(part.spanners) for part in parts)
    assert tuple(cell for part in parts for cell in part.lines[0].cells[1:]) == cells
    assert grid_latex(grid).count("Note.") == 1


def test_a_short_report_gives_up_levels_before_it_gives_up_terms():
    levels = (Line((f"level {k}", "1.0"), indented=True) for k in range(100))
    lines = (Line(("site", "")), *levels, Line(("dose", "2.0")), Line(("N", "9"), ruled=True))
    grid = Grid("Long", ("", "B"), (False, True), lines)
    report = Report("", "", (Section("A", (grid, "Text", replace(grid, lines=lines[:3]))),))
    first, second = (
        each
        for each in elements(replace(report, length=Length.BRIEF))
        if type(each) is NumberedGrid
    )
    *shown, gap, dose, count = first.grid.column(0)
    assert (first.number, second.number, dose, count) == (1, 2, "dose", "N")
    assert 10 < len(shown) < 45 and len(shown) - 1 + int(re.search(r"\d+", gap)[0]) == 100
    assert NumberedGrid(grid, 1) in elements(report)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
@pytest.mark.parametrize("count", [1, 4, 6])
def test_latex_keeps_six_models_in_one_table_within_the_line(count, tmp_path):
    lines = (
        Line(("Years of schooling completed", *["−0.166***"] * count)),
        Line(("", *["(0.009)"] * count), attached=True),
        Line(("Standard errors", *["Clustered by firm"] * count), ruled=True),
    )
    grid = Grid("Wages", ("", *["Model"] * count), (False, *[True] * count), lines, "A note.")
    latex = grid_latex(grid)
    (tmp_path / "paper.tex").write_text(
        "\\documentclass{article}\\begin{document}"
        + latex.replace("\\end{table}", "\\typeout{Width \\tablewidth}\\end{table}")
        + "\\end{document}"
    )
    command = ["pdflatex", "-interaction=nonstopmode", "paper.tex"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    (width,) = re.findall(r"Width ([\d.]+)", log)
    assert float(width) <= 345 and "Overfull" not in log


def test_a_report_gives_up_its_last_plots_before_it_cuts_a_short_table():
    grid = Grid("T", ("", "B"), (False, True), tuple(Line((f"x{k}", "1.0")) for k in range(14)))
    plots = [Pictures((Picture(title, "", (680, 600), b""),)) for title in "abcd"]
    sections = Section("A", (plots[0], grid)), Section("B", (grid, *plots[1:]))
    printed = list(elements(Report("", "", sections, Length.STANDARD)))
    assert [each.grid for each in printed if type(each) is NumberedGrid] == [grid, grid]
    assert [each.pictures[0].title for each in printed if type(each) is Pictures] == ["a", "b", "c"]
