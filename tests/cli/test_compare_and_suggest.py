import json

import numpy as np
import pandas as pd
import pytest

from linreg_gui.cli.main import main
from linreg_gui.project.files.project_file import save_project
from tests.stats.made_up import columns_of, made_up, modelled

COLUMNS = columns_of(
    *made_up(100, 4)[:2], gappy=np.where(np.arange(100) < 4, np.nan, 1 / np.arange(1, 101))
)


@pytest.fixture
def linreg(tmp_path, capsys):
    pd.DataFrame(COLUMNS).to_csv(tmp_path / "t.csv", index=False)

    def run(command, *words, data="t.csv"):
        status = main([command, str(tmp_path / data), *words])
        out, error = capsys.readouterr()
        return error if status else json.loads(out) if "--json" in words else out

    return run


def test_compare_ranks_only_on_common_rows(linreg):
    models = ["--formula", "y ~ x0", "--formula", "y ~ x0 + x1 + gappy"]
    found = linreg("compare", *models, "--json")
    assert not found["same_rows"] and found["best"] == {} and found["nested"] == []
    assert "--common-rows" in linreg("compare", *models)
    found = linreg("compare", *models, "--common-rows", "--json")
    assert [each["n"] for each in found["models"]] == [96, 96]
    assert found["best"]["bic"] == ["Model 2"] and found["nested"][0]["df"] == 2


def test_compare_takes_options_for_all_models_and_for_one(linreg):
    models = ["--formula", "y ~ x0", "--with", "--method ridge --penalty 1", "--formula", "y ~ x1"]
    found = linreg("compare", *models, "--exclude", "1-3", "--json")["models"]
    assert [(each["method"], each["n"]) for each in found] == [("ridge", 97), ("normal", 97)]


def test_compare_reads_a_projects_kept_models(linreg, tmp_path):
    save_project(modelled(COLUMNS, "y ~ x0").keeping("Simple"), {}, tmp_path / "p.linreg")
    found = linreg("compare", "--formula", "y ~ x0 + x1", "--json", data="p.linreg")
    assert [each["name"] for each in found["models"]] == ["Simple", "Model 2"]


def test_compare_says_what_is_wrong(linreg):
    assert "two or more" in linreg("compare", "--formula", "y ~ x0")
    assert "no column" in linreg("compare", "--formula", "y ~ x0", "--formula", "y ~ zz")
    assert "after the --formula" in linreg("compare", "--with", "--seed 1")


@pytest.mark.parametrize(("formula", "direction"), [("y ~ 1", "forward"), ("y ~ .", "backward")])
def test_suggest(linreg, formula, direction):
    words = ["--formula", formula, "--direction", direction]
    found = linreg("suggest", *words, "--json")
    assert found["formula"] == "y ~ x0 + x1" and found["n"] == 96
    assert found["steps"][-1]["bic"] < found["steps"][0]["bic"]
    assert "optimistic" in linreg("suggest", *words, "--criterion", "AIC")
