"""Scripts for absorbed effects and two-way clusters repeat the estimates, errors and p-values."""

import runpy
import shutil
import subprocess
from functools import cache

import numpy as np
import pytest

from linreg_gui.data.dataset import dataset_of
from linreg_gui.export.scripts.save import save_script
from linreg_gui.model.formula.parser import parse_formula
from linreg_gui.model.spec import ModelSpec
from linreg_gui.project.project import Project, Source
from linreg_gui.stats.inference.coefficients import coefficients
from tests.stats.test_absorbed import BAR, panel

MODELS = [
    ("y ~ size + x | firm + year", {"weights": "w"}),
    (BAR, {"errors": "hc1", "counts": "times"}),
    (BAR, {"errors": "hc3", "weights": "w"}),
    (BAR, {"errors": "hac", "order": "year"}),
    ("y ~ x + treated | firm + year", {"errors": "cluster", "cluster": "region"}),
    (BAR, {"errors": "cluster", "cluster": "region", "second_cluster": "year"}),
    (BAR, {"errors": "cr2", "cluster": "firm", "weights": "w"}),
    ("y ~ x + z", {"errors": "cluster", "cluster": "firm", "second_cluster": "year"}),
]


@cache
def analysis(place):
    formula, options = MODELS[place]
    columns = panel() | {"firm": ["alone", *panel()["firm"][1:]]}
    project = Project(
        dataset_of(columns), Source("panel"), ModelSpec(parse_formula(formula), **options)
    )
    return project, project.fit()


def assert_repeats(results, place):
    found = coefficients(analysis(place)[1].model)
    wanted = np.column_stack(
        [found.estimate, found.std_error, found.t, found.p, found.low, found.high]
    )
    np.testing.assert_allclose(results, wanted, rtol=1e-6, err_msg=str(MODELS[place]))


@pytest.mark.parametrize("place", range(len(MODELS)))
def test_python_repeats_it(place, tmp_path):
    save_script(*analysis(place), tmp_path / "script.py")
    assert_repeats(runpy.run_path(str(tmp_path / "script.py"))["results"].to_numpy(), place)


@pytest.mark.skipif(shutil.which("Rscript") is None, reason="R is not installed")
def test_r_repeats_each(tmp_path):
    for place in range(len(MODELS)):
        save_script(*analysis(place), tmp_path / f"{place}.R")
    code = """for (file in list.files(commandArgs(TRUE), "[.]R$", full.names = TRUE)) {
        scope <- new.env(); source(file, scope)
        write.table(scope$results, paste0(file, ".out"), na = "nan", row.names = F, col.names = F)
    }"""
    done = subprocess.run(["Rscript", "-e", code, tmp_path], capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode(errors="replace")
    for place in range(len(MODELS)):
        assert_repeats(np.loadtxt(tmp_path / f"{place}.R.out", ndmin=2), place)
