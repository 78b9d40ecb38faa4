"""`linreg fit` with --by or cbind, and its twin in Python."""

import json

import numpy as np
import pandas as pd
import pytest

import linreg_gui as linreg
from linreg_gui.cli.main import main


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
