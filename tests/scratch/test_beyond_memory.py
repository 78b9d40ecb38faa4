import json

import numpy as np
import pandas as pd
import pytest

from linreg_gui.cli.main import main
from linreg_gui.data.read.options import AUTOMATIC
from linreg_gui.project.files.opening import open_project
from linreg_gui.project.files.project_file import load_project, save_project
from linreg_gui.scratch.arrays import Mapped


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    random, n = np.random.default_rng(0), 1200
    x, z = random.normal(size=(2, n)).round(4)
    table = pd.DataFrame({"x": x, "z": np.where(random.random(n) < 0.05, np.nan, z)})
    table["y"] = np.exp(x + z / 2 + random.normal(size=n) / 2).round(4)
    table["g"] = random.choice(["low", "middle", "high"], n)
    table["firm"] = random.integers(0, 60, n)
    table["day"] = pd.date_range("2020-01-01", periods=n)
    folder = tmp_path_factory.mktemp("tables")
    table.to_csv(folder / "table.csv", index=False)
    table.astype({"g": "category"}).to_parquet(folder / "table.parquet", row_group_size=500)
    return folder


def leaves(value, path=""):
    if isinstance(value, dict | list):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        return {k: v for key, each in items for k, v in leaves(each, f"{path}/{key}").items()}
    return {path: float(f"{value:.9g}") if isinstance(value, float) else value}


@pytest.mark.parametrize(
    ("name", "formula", "options"),
    [
        ("table.csv", "log(y) ~ x + z + g", "--rows"),
        ("table.parquet", "log(y) ~ ns(x, 3) + z * g", "--weights 1/(1+x^2) --se hc3"),
        ("table.parquet", "y ~ x + z | firm", "--se cluster --cluster firm --filter x>-2"),
        ("table.csv", "log(y) ~ lag(x) + month(day)", "--order day --se hac"),
        ("table.parquet", "y ~ x + g", "--method quantile"),
    ],
)
def test_a_fit_and_its_verdicts_are_the_same(
    name, formula, options, folder, short_of_memory, capsys
):
    def printed():
        words = ["fit", str(folder / name), "--formula", formula, "--json", *options.split()]
        assert main(words) == 0
        return leaves(json.loads(capsys.readouterr().out))

    expected = printed()
    short_of_memory()
    assert printed() == expected


def test_a_project_is_saved_from_scratch_files_and_opened_into_them(folder, short_of_memory):
    expected, _ = open_project(folder / "table.csv", AUTOMATIC)
    short_of_memory()
    project, _ = open_project(folder / "table.csv", AUTOMATIC)
    assert all(isinstance(column.values, Mapped) for column in project.dataset.columns)
    save_project(project, {}, folder / "work.linreg")
    again, _ = load_project(folder / "work.linreg")
    for ours, theirs in zip(again.dataset.columns, expected.dataset.columns, strict=True):
        assert np.array_equal(ours.values, theirs.values, equal_nan=True)
        assert ours.level_names() == theirs.level_names()
