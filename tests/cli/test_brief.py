import json

import numpy as np
import pandas as pd
import pytest

from linreg_gui.cli.main import main
from linreg_gui.data.read import unneeded
from linreg_gui.data.read.options import ReadOptions
from linreg_gui.data.read.reader import read_table


@pytest.fixture
def table(monkeypatch):
    monkeypatch.setattr(unneeded, "MIN_ROWS", 10)
    random = np.random.default_rng(0)
    names = ["first", "x", "x1", "Net pay", "spare", "y"]
    table = pd.DataFrame(random.uniform(1, 9, (9000, 6)).round(4), columns=names)
    return table.assign(
        g=random.choice(["north", "south"], 9000), count=random.integers(1, 9, 9000)
    )


def printed(capsys, path, *words):
    assert main(["fit", str(path), "--json", *words]) == 0
    return json.loads(capsys.readouterr().out)


def assert_brief_agrees(capsys, path, *words):
    whole, brief = printed(capsys, path, *words), printed(capsys, path, *words, "--brief")
    assert not {"checks", "tests", "anova"} & set(brief)
    for name, numbers in brief.pop("coefficients").items():
        assert numbers.items() <= whole["coefficients"][name].items()
    assert brief.items() <= whole.items()
    assert {"n", "r_squared", "sigma", "rmse", "aic"} < set(brief)


@pytest.mark.parametrize("name", ["table.csv", "table.parquet"])
@pytest.mark.parametrize(
    "words",
    [
        ["--formula", "Y ~ log(x1) + g", "--weights", "1/`Net pay`", "--filter", "count>2"],
        ["--formula", "y ~ . - x"],
    ],
)
def test_it_gives_the_numbers_of_the_whole_command(table, tmp_path, capsys, name, words):
    path = tmp_path / name
    table.to_csv(path, index=False) if name.endswith("csv") else table.to_parquet(path)
    assert_brief_agrees(capsys, path, *words)


def test_only_the_named_numbers_are_read(table, tmp_path):
    table.to_csv(tmp_path / "table.csv", index=False)
    dataset = read_table(tmp_path / "table.csv", ReadOptions(only_for="y ~ x1")).dataset
    assert dataset.names == tuple(table)
    assert [c.name for c in dataset.columns if not c.gap_count] == ["first", "x1", "y", "g"]


def test_unread_columns_still_say_what_is_missing_and_how_rows_count(table, tmp_path, capsys):
    table = table.astype({"spare": object})
    table.loc[8000, ["spare"]] = "NA"
    table.loc[8100:8200, "g"] = "NA"
    table.to_csv(tmp_path / "marks.csv", index=False)
    assert_brief_agrees(capsys, tmp_path / "marks.csv", "--formula", "y ~ x + g")
    table["g"] = "north"
    table.loc[5000, ["first", "x", "y", "g"]] = None
    table.to_csv(tmp_path / "blank.csv", index=False)
    assert_brief_agrees(capsys, tmp_path / "blank.csv", "--formula", "y ~ x", "--exclude", "6000")


def test_a_misspelt_name_is_still_matched_and_more_is_refused(table, tmp_path, capsys):
    table.to_parquet(path := tmp_path / "table.parquet")
    assert main(["fit", str(path), "--brief", "--formula", "y ~ spair"]) == 1
    assert "Did you mean “spare”" in capsys.readouterr().err
    assert main(["fit", str(path), "--brief", "--rows", "--formula", "y ~ x"]) == 1
    assert main(["fit", str(path), "--brief", "--formula", "y ~ x"]) == 0
    assert "Std. error" in capsys.readouterr().out
