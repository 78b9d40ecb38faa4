import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from linreg_gui.cli.main import main

FRAME = pd.DataFrame(
    {
        "y": np.exp(np.sin(np.arange(24))),
        "x": np.arange(24) % 7 + 0.5,
        "code": ["007", "4", "NA", "rotary"] * 6,
        "day": pd.date_range("2024-01-01", periods=24, freq="5D"),
    }
)
ORACLE = smf.ols("np.log(y) ~ x + code + t", FRAME.assign(t=np.arange(24) * 5)).fit()


def expected(x=2.0, code="4", t=14):
    return pytest.approx(ORACLE.predict(pd.DataFrame({"x": [x], "code": [code], "t": [t]}))[0])


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    FRAME.to_csv(folder / "old.csv", index=False)
    words = ["fit", str(folder / "old.csv"), "--formula", "log(y) ~ x + code + day"]
    assert main([*words, "--save", str(folder / "model.json")]) == 0
    return folder / "model.json"


@pytest.fixture
def run(model, tmp_path, capsys):
    def run(text, *words):
        (tmp_path / "new.csv").write_text(text, "utf-8")
        capsys.readouterr()
        status = main(["predict", str(model), str(tmp_path / "new.csv"), *words])
        out, err = capsys.readouterr()
        assert bool(status) == bool(err)
        return json.loads(out)["rows"] if "--json" in words else out + err

    return run


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("x,code,day\n2,4,2024-01-15\n", "4"),
        ("day,other,code,x\n2024-01-15,a,007,2", "007"),
        ("x,code,day\n2,NA,2024-01-15\n", "NA"),
        ("x,code,day\n2,4.0,2024-01-15\n", "4"),
        ("x;code;day;y\n2,0; rotary ;15.01.2024;\n", "rotary"),
    ],
)
def test_one_row_is_read_in_the_models_terms(run, text, code):
    [row] = run(text, "--json")
    assert row["fit"] == expected(code=code)
    assert row["original"]["fit"] == pytest.approx(np.exp(row["fit"]))


def test_each_row_has_a_number_or_a_reason(run):
    lines = ["2,4,2024-01-15", "lost,4,2024-01-15", "NA,4,2024-01-15", "2,7,2024-01-15", "2,4,soon"]
    rows = run(
        "\n".join(["x,code,day", *lines, "2,N/A,2024-01-15", "70,4,2024-01-15", "2,,"]), "--json"
    )
    assert [row["fit"] for row in rows] == [expected(), *[None] * 5, expected(x=70), None]
    assert [row["note"] and row["note"].split(": ")[1] for row in rows] == [
        None,
        "x is not a number.",
        "x is missing.",
        "the model has not seen “7” in code.",
        "day is not a date.",
        "code is missing.",
        "x is outside the range fitted, 0.5 to 6.5.",
        "code is missing.",
    ]


@pytest.mark.parametrize("line", [",4,2024-01-15", "2,,2024-01-15", "2,4,"])
def test_a_blank_column(run, line):
    rows = run(f"x,code,day\n{line}\n{line}\n", "--json")
    assert [(row["fit"], "is missing" in row["note"]) for row in rows] == [(None, True)] * 2


def test_an_empty_row_keeps_its_place(run):
    rows = run("x,code,day\n2,4,2024-01-15\n,,\n2,4,2024-01-15\n", "--json")
    assert [row["fit"] for row in rows] == [expected(), None, expected()]


def test_a_missing_column_is_named(run):
    said = run("xx,code\n2,4\n")
    assert "no column named “x”. Did you mean “xx”?" in said
    assert "also needs “day”" in said


def test_the_saved_table_keeps_its_columns(run, tmp_path):
    said = run(
        "fit,x,code,day,y\n01,2,4,2024-01-15,3\n02,2,new,2024-01-15,\n",
        "--out",
        str(tmp_path / "out.csv"),
    )
    out = pd.read_csv(tmp_path / "out.csv", dtype={"fit": str})
    assert out["fit"].tolist() == ["01", "02"]
    assert out["fit_2"][0] == expected()
    assert out["error"][0] == pytest.approx(3 - out["original_fit"][0])
    assert "“new”" in out["note"][1]
    assert "Error on the 1 row" in said


def test_plain_text_calls_a_median_one(run):
    assert "Predicted median y" in run("x,code,day\n2,4,2024-01-15\n")
