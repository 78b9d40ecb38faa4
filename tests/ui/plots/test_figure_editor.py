"""The figure editor, and the files that it and the command write."""

import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QColorDialog

from linreg_gui.cli.main import main
from linreg_gui.present.figure import Axis, Figure, Points
from linreg_gui.present.fit.figures import fit_figure
from linreg_gui.present.printing.styled import plot_key, styled
from linreg_gui.project.editing.edits import rename_column
from linreg_gui.project.figure_style import DEFAULT_STYLE, FigureStyle, PlotStyle, Preset
from linreg_gui.project.files.project_file import save_project
from linreg_gui.ui.plots.canvas import Canvas
from linreg_gui.ui.plots.editor.editor import FigureEditor
from linreg_gui.ui.plots.export import figure_pdf, figure_svg, printed_size
from linreg_gui.ui.plots.picture import figure_picture
from linreg_gui.ui.theme import LIGHT
from tests.fitting import fitted
from tests.ui.driving import choose, click, project_of, settle, type_into

DOSE = np.repeat([1.0, 2, 5, 10], 3)
TABLE = {"dose": DOSE, "y": 3 * DOSE + np.random.default_rng(0).normal(size=12)}
SITES = [f"Northern {kind} clinic of district {k}" for k in range(15) for kind in ("day", "night")]
HOSTILE = "<b>Dose</b> & more"


def texts_in(svg):
    found = ElementTree.fromstring(svg).iterfind(".//{*}text")
    return [" ".join(element.text.split()) for element in found]


def test_a_figure_is_edited_follows_a_refit_is_undone_and_is_saved(
    window, pick, tmp_path, monkeypatch
):
    session = window.controller.session
    session.open(project_of(TABLE, "y ~ dose"))
    window.controller.workspace.show_tab("Fit")
    settle(window)
    click(window, "Edit figure")
    settle(window)
    editor = window.findChild(FigureEditor)
    type_into(editor, "X axis title", HOSTILE)
    click(editor, "n")
    choose(editor, "Replicates", "Mean ± SEM")
    monkeypatch.setattr(QColorDialog, "getColor", lambda *_: QColor("#aa0011"))
    click(editor, "Colour: Line")
    session.edit("exclude rows", session.project.excluding(np.array([0])))
    click(editor, "Greyscale")
    session.undo()
    settle(window)
    assert editor.preview.styled.notes == ("n\xa0=\xa011",)
    pick(tmp_path / "figure.svg")
    click(editor, "Save figure…")
    settle(window)
    svg = (tmp_path / "figure.svg").read_bytes()
    assert {HOSTILE, "n = 11", "Mean ± SEM"} <= set(texts_in(svg)) and b"#aa0011" in svg

    for _ in range(40):
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        assert editor.isAncestorOf(QApplication.focusWidget())
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Escape)
    settle(window)
    assert window.findChild(FigureEditor) is None

    save_project(session.project, {}, tmp_path / "work.linreg")
    assert main(["fit", str(tmp_path / "work.linreg"), "--figure", str(tmp_path / "c.svg")]) == 0
    assert texts_in((tmp_path / "c.svg").read_bytes()) == texts_in(svg)


@pytest.mark.parametrize("ending", ["png", "tiff"])
def test_a_picture_has_its_size_and_records_its_resolution(tmp_path, ending):
    (tmp_path / "t.csv").write_text("x,y\n1,2\n2,3\n3,5\n4,4\n")
    path = tmp_path / f"f.{ending}"
    assert main(["fit", str(tmp_path / "t.csv"), "--formula", "y ~ x", "--figure", str(path)]) == 0
    image = QImage(str(path))
    assert image.width() == round(85 / 25.4 * 600)
    assert round(image.dotsPerMeterX() * 0.0254) == 600


@pytest.mark.parametrize(("preset", "width", "points"), [("column", 85, 8), ("slide", 254, 16)])
def test_drawings_have_their_printed_width_and_size_of_text(preset, width, points):
    figure = styled(fit_figure(fitted(TABLE, "y ~ dose")), FigureStyle(Preset(preset)))
    page = re.search(rb"/MediaBox \[0 0 ([\d.]+)", figure_pdf(figure))
    assert float(page[1]) / 72 * 25.4 == pytest.approx(width, abs=0.2)
    root = ElementTree.fromstring(figure_svg(figure))
    unit = float(root.get("width").removesuffix("mm")) / float(root.get("viewBox").split()[2])
    texts = root.findall(".//{*}text")
    smallest = min(float(text.get("font-size")) for text in texts)
    assert smallest * unit / 25.4 * 72 == pytest.approx(points, rel=1e-3)
    assert {text.get("fill") for text in texts} == {"#000000"}


def test_an_svg_has_plain_strokes_and_no_text_is_clipped_away():
    svg = figure_svg(styled(fit_figure(fitted(TABLE, "y ~ dose")), DEFAULT_STYLE))
    root = ElementTree.fromstring(svg)
    stroked = [
        group for group in root.iterfind(".//{*}g[@stroke]") if group.get("stroke") != "none"
    ]
    assert {shape.get("vector-effect") for group in stroked for shape in group} <= {"none", None}
    for group in root.iterfind(".//{*}g[@clip-path]"):
        if group.find(".//{*}text") is not None:
            clip = root.find(f".//*[@id='{group.get('clip-path')[5:-1]}']/*")
            assert clip.get("d").startswith("M0,0 ")


def test_thirty_long_names_read_differently_on_screen_and_on_paper(qtbot):
    table = {"site": np.repeat(SITES, 2), "y": np.arange(60.0) % 7}
    figure, canvas = fit_figure(fitted(table, "y ~ site")), Canvas(LIGHT)
    qtbot.addWidget(canvas)
    canvas.show()
    canvas.draw(figure)
    for size in ((900, 500), (700, 200), (250, 200)):
        canvas.resize(*size)
        texts = canvas.bottom.marking.texts
        assert len(set(texts)) == len(texts) > 1
    assert printed_size(styled(figure, DEFAULT_STYLE)).height() > 100
    picture = figure_picture(figure, DEFAULT_STYLE, (160, 80), lambda draw: draw(), dpi=100)
    assert 100 < picture.height <= 201


def test_a_million_points_make_a_small_file():
    x, y = np.random.default_rng(0).normal(size=(2, 1_000_000))
    figure = styled(Figure("Many", Axis("x"), Axis("y"), (Points(x, y),)), DEFAULT_STYLE)
    assert len(figure_pdf(figure)) < 500_000 and len(figure_svg(figure)) < 500_000


@pytest.mark.parametrize("formula", ["y ~ dose", "log(y) ~ log(dose)"])
@pytest.mark.parametrize("renamed", ["dose", "y"])
def test_a_plots_edits_follow_a_renamed_column(formula, renamed):
    project = project_of(TABLE, formula)
    edited = PlotStyle(plot_key(fit_figure(project.fit())), title="Mine")
    project = replace(project, figure_style=DEFAULT_STYLE.with_plot(edited))
    project = rename_column(project, renamed, "new name")
    assert project.figure_style.of_plot(plot_key(fit_figure(project.fit()))).title == "Mine"
