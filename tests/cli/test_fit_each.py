"""`linreg fit` with --by or cbind, and its twin in Python."""

import json

import numpy as np
import pandas as pd
import pytest

import linreg_gui as linreg
from linreg_gui.api.sources import read_project
from linreg_gui.cli.main import main
from linreg_gui.export.report.answers import Asked
from linreg_gui.export.report.by_group import group_blocks
from linreg_gui.export.report.subject import Subject
from linreg_gui.present.calibration.analytes import Analyte, Readings
from linreg_gui.present.table import Table
from linreg_gui.project.project import Project


@pytest.fixture
def frame():
    random = np.random.default_rng(1)
    x, site = random.normal(size=41), ["north", "south"] * 20 + ["lone"]
    a, b = x + random.normal(size=(2, 41))
    return pd.DataFrame({"x": x, "a": a, "b": np.where(x > 1, np.nan, b), "site": site})


@pytest.fixture
def path(frame, tmp_path):
    frame.to_csv(tmp_path / "sites.csv", index=False)
    return str(tmp_path / "sites.csv")


def test_the_command_and_python_give_each_response_in_each_group(frame, path, capsys):
    assert main(["fit", path, "--formula", "cbind(a, b) ~ x", "--by", "site", "--json"]) == 0
    said = json.loads(capsys.readouterr().out)
    fits = linreg.fit_each(frame, "cbind(a, b) ~ x", by="site")
    assert fits.names[:3] == ["a, lone", "a, north", "a, south"]
    assert "one row" in said["fits"][0]["error"] and "could not be fitted" in fits.notices[0]
    rows = frame[frame.site == "south"].dropna()
    slope = pytest.approx(np.polyfit(rows.x, rows.b, 1)[0])
    assert said["fits"][-1]["coefficients"]["x"]["estimate"] == slope
    assert fits.tidy().estimate.iloc[-1] == slope == fits["b, south"].tidy().estimate[1]
    assert fits.tests().f.iloc[-1] == pytest.approx(said["tests"]["b"]["equal_lines"]["f"])
    assert fits.glance().n.iloc[-1] == len(rows) and "Not fitted" in repr(fits)


def test_an_opened_group_keeps_its_lags_where_the_groups_alternate(frame):
    fits = linreg.fit_each(frame[:40], "a ~ lag(a)", by="site", in_order=True)
    north = frame.a[:40:2].to_numpy()
    slope = pytest.approx(np.polyfit(north[:-1], north[1:], 1)[0])
    assert fits.tidy().estimate[1] == slope == fits["north"].tidy().estimate[1]


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["fit", "--formula", "a ~ x", "--by", "site", "--save", "m.json"], "--save is for one"),
        (["fit", "--formula", "cbind(a, b) ~ x", "--script", "m.R"], "--script is for one"),
        (["fit", "--formula", "a ~ x", "--by", "site", "--figure", "f.png"], "--figure is for"),
        (["fit", "--formula", "a ~ x", "--by", "sight"], "no column named"),
        (["fit", "--formula", "a ~ x", "--by", "x"], "None of the fits"),
        (["fit", "--formula", "cbind(a, b) ~ x + b"], "cannot predict itself"),
        (["ask", "--formula", "cbind(a, b) ~ x", "--slope", "x"], "needs one response"),
    ],
)
def test_what_cannot_be_done_for_several_fits_is_refused(path, capsys, words, said):
    assert main([words[0], path, *words[1:]]) == 1
    assert said in capsys.readouterr().err


def test_the_report_has_every_fit_and_each_analytes_typed_unknowns(frame):
    project = read_project(frame, "cbind(a, b) ~ x", {}, several=True)[0]
    asked = Asked(readings="Tap: 0.1", shelved=(Readings(Analyte(("b",)), "Well: 0.2"),))
    subject = Subject(project, project.fit(), asked, Project.fit, lambda _, size: (b"", size))
    blocks = group_blocks(subject)
    tables = {block.title: block for block in blocks if isinstance(block, Table)}
    assert "other sections are of the fit to a." in blocks[0]
    assert len(tables["A fit for each response"]) == len(tables["Limits of each analyte"]) == 2
    slope, intercept = np.polyfit(frame.dropna().x, frame.dropna().b, 1)
    found = {field.heading: field.values for field in tables["Unknowns of b"].fields}
    assert (found["Sample"], found["Found"]) == (
        ["Well"],
        pytest.approx([(0.2 - intercept) / slope]),
    )
    assert tables["Unknowns of a"].fields[0].values == ["Tap"]
