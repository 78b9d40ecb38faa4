"""Every output format, saved from the window, with control characters in each name."""

import re
import shutil
import subprocess
import zipfile
from xml.etree import ElementTree

import numpy as np
import pytest

from linreg_gui.cli.main import main
from linreg_gui.data.read.reader import read_table
from linreg_gui.data.write.writer import TABLE_FORMATS
from linreg_gui.export.scripts.save import SCRIPT_FORMATS
from linreg_gui.ui.export.saving import REPORT_FORMATS
from linreg_gui.ui.plots.export import PLOT_FORMATS
from tests.ui.driving import answering, click, from_menu_bar, project_of, settle

X = np.arange(12.0)
TABLE = {"y\x01": X + np.sin(X), "dose\x1bmg": X, "g\x02\uffff": ["a\x03", "b\ufffe"] * 6}
SIGNS = {
    ".csv": b'"y\x01",',
    ".tsv": b'"y\x01"\t',
    ".xlsx": b"xl/workbook.xml",
    ".parquet": b"PAR1",
    ".html": b"<!DOCTYPE html>",
    ".docx": b"word/document.xml",
    ".pdf": b"%PDF",
    ".R": b"<- ",
    ".py": b"import numpy",
    ".png": b"\x89PNG",
    ".svg": b"<svg",
    ".tif": b"II*\0",
    ".tiff": b"II*\0",
}
COMMANDS = {
    "Save table": TABLE_FORMATS,
    "Save report": REPORT_FORMATS,
    "Export R script": SCRIPT_FORMATS,
    "Save plot": PLOT_FORMATS,
}


@pytest.fixture
def save(window, pick, tmp_path):
    window.controller.session.open(project_of(TABLE, "`y\x01` ~ ."))
    window.controller.workspace.show_tab("Fit")
    settle(window)

    def run(command, name):
        pick(tmp_path / name)
        if command == "Save plot":
            window.controller.workspace.tab("Fit").figure.plot.canvas.entered.emit(True)
            click(window, command)
        else:
            from_menu_bar(window, "File", command)
        settle(window)
        return tmp_path / name

    return run


@pytest.mark.parametrize("command", COMMANDS)
def test_the_typed_ending_decides_the_format_and_the_file_is_well_formed(command, save):
    for ending in (output.ending for output in COMMANDS[command]):
        path = save(command, f"saved{ending}")
        assert SIGNS[ending] in path.read_bytes()
        if ending in (".xlsx", ".docx"):
            with zipfile.ZipFile(path) as book:
                for part in book.namelist():
                    if part.endswith((".xml", ".rels")):
                        ElementTree.fromstring(book.read(part))
        elif ending == ".svg":
            ElementTree.parse(path)
        elif ending == ".html":
            assert not re.search("[\x00-\x08\x0b-\x1f\ufffe\uffff]", path.read_text("utf-8"))
        if command == "Save table":
            assert read_table(path).dataset.names[:2] == ("y\x01", "dose\x1bmg")


@pytest.mark.skipif(shutil.which("pdftotext") is None, reason="Poppler is absent")
def test_a_plot_in_a_pdf_keeps_its_text(save):
    text = subprocess.check_output(["pdftotext", save("Save plot", "fig.PDF"), "-"], text=True)
    assert text.count("\f") == 1 and "10" in text.split()


def test_an_ending_is_added_only_to_a_name_without_one(save, tmp_path):
    save("Save plot", "run 1.2")
    with answering("Save as .png") as questions:
        save("Save plot", "fig.jpg")
    with answering("Cancel"):
        save("Save table", "old.xls")
    assert "but not as .jpg" in questions[0]
    assert {path.name for path in tmp_path.glob("[!.]*")} == {"run 1.2.png", "fig.png"}


def test_the_help_names_every_format(capsys):
    with pytest.raises(SystemExit):
        main(["fit", "--help"])
    said = capsys.readouterr().out
    assert all(output.ending in said for output in (*REPORT_FORMATS, *SCRIPT_FORMATS))
