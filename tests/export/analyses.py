"""A made-up table with every kind of column, and names that other programs might misread."""

import shutil
import subprocess
from dataclasses import replace

import numpy as np
import openpyxl
import pytest

from linreg_gui.data.dataset import Column, Dataset, Kind, categories, dataset_of, numbers
from linreg_gui.model.formula.parser import parse_formula
from linreg_gui.model.spec import ModelSpec
from linreg_gui.project.project import Project, Source

ODD_NAMES = [
    "<b>x</b>",
    "=1+1",
    'a"); stop("',
    "`); stop(`",
    "two\nlines",
    "{{ 7*7 }} {x} %s",
    "back\\slash\\",
    "größe 重さ",
    "...",
    ".",
    "function",
    "data",
    "weight",
    "check.names",
    "a\u202eb",
    "long " * 120,
]
ODD_LEVELS = ["=2+2", "NA", 'say "x"', "a\nb", "\\", "é", "-1", "'=a", "c\r\nd"]


def table():
    random, n = np.random.default_rng(1), 120
    x, z = random.uniform(1, 9, n), random.normal(3, 2, n)
    group = categories("g", random.choice(["low", "mid", "high"], n).tolist())
    ordered = replace(group, levels=group.levels.take([2, 0, 1]))
    y = np.exp(1 + 0.2 * x + 0.1 * z + 0.3 * group.values + random.normal(0, 0.3, n))
    z[[5, 50]] = np.nan
    sites = [None if k == 7 else f"s{k % 11}" for k in range(n)]
    odd = dataset_of({name: random.normal(size=n) for name in ODD_NAMES})
    columns = (
        *dataset_of({"y": y, "x": x, "z": z, "k": random.choice([4, 6, 100_000], n)}).columns,
        ordered,
        categories("site", sites),
        categories("only", ["one"] * n),
        categories("@odd", [ODD_LEVELS[k % len(ODD_LEVELS)] for k in range(n)]),
        Column("day", Kind.DATE, 19_000.0 + random.permutation(n) * 7.5),
        numbers("n", np.append(np.nan, np.arange(1, n) % 4)),
        numbers("w", np.append(0, random.uniform(0.5, 3, n - 1))),
    )
    return Dataset(columns + odd.columns)


def project_of(formula, options=None, changes=None):
    dataset = table()
    spec = ModelSpec(parse_formula(formula, dataset.names), **options or {})
    return Project(dataset, Source("made up"), spec, **changes or {})


def fit_of(formula, **options):
    return project_of(formula, options).fit()


needs_office = pytest.mark.skipif(shutil.which("soffice") is None, reason="LibreOffice is absent")


def through_office(path, how):
    """The cells of a file once LibreOffice has opened it and worked out its formulas."""
    profile = f"-env:UserInstallation={(path.parent / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", f"--infilter={how}", "--convert-to", "xlsx"]
    subprocess.run([*command, "--outdir", path.parent, path], check=True, capture_output=True)
    return list(openpyxl.load_workbook(path.with_suffix(".xlsx"), data_only=True).active.values)
