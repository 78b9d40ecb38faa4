"""AR(1) errors, and scripts for models that look back."""

import runpy
import shutil
import subprocess

import numpy as np
import pytest
import statsmodels.api as sm

from linreg_gui.advice.judged import judged
from linreg_gui.data.dataset import dataset_of
from linreg_gui.export.scripts.save import save_script
from linreg_gui.model.formula.parser import parse_formula
from linreg_gui.model.spec import ModelSpec
from linreg_gui.present.fit.tables import term_table
from linreg_gui.project.project import Project, Source
from linreg_gui.stats.inference.coefficients import coefficients
from linreg_gui.stats.problem import Unfittable
from linreg_gui.stats.selection.validation import cross_validate


def project_of(formula, rows=slice(None), **options):
    """Three series of thirty periods."""
    x, z, errors = np.random.default_rng(0).normal(size=(3, 90))
    y = 2 + x + np.convolve(errors, 0.7 ** np.arange(20))[:90]
    columns = {"y": y, "x": x, "z": z, "g": np.arange(90) // 30, "t": np.arange(90) % 30}
    dataset = dataset_of({name: values[rows] for name, values in columns.items()})
    spec = ModelSpec(parse_formula(formula), order="t", cluster="g", **options)
    return Project(dataset, Source("made up"), spec)


def test_it_is_generalised_least_squares_at_its_own_rho():
    fit = project_of("y ~ x + z", method="ar1").fit()
    data, rho, at = fit.problem.dataset, fit.model.rho, np.arange(30)
    within = rho ** np.abs(at[:, None] - at) / (1 - rho**2)
    x = sm.add_constant(np.column_stack([data["x"].values, data["z"].values]))
    oracle, found = (
        sm.GLS(fit.problem.y, x, np.kron(np.eye(3), within)).fit(),
        coefficients(fit.model),
    )
    np.testing.assert_allclose([found.estimate, found.std_error], [oracle.params, oracle.bse])
    e = oracle.resid.reshape(3, 30)
    assert rho == pytest.approx((e[:, 1:] * e[:, :-1]).sum() / (e[:, :-1] ** 2).sum())
    np.testing.assert_allclose(judged(fit).weighted_residuals, oracle.wresid, atol=1e-9)
    assert len(term_table(fit)) >= 2


def test_errors_that_grow_are_refused_with_a_way_out():
    dataset = dataset_of({"y": 1.2 ** np.arange(40), "x": np.arange(40) % 2})
    spec = ModelSpec(parse_formula("y ~ x - 1"), "ar1", in_order=True)
    with pytest.raises(Unfittable, match="rho reaches 1") as caught:
        Project(dataset, Source("made up"), spec).fit()
    assert caught.value.ways_out[0][1].formula.text == "diff(y) ~ x - 1"


def test_a_change_is_cross_validated_in_the_units_of_its_column():
    change, level = (project_of(f"{left} ~ lag(y) + x").fit() for left in ("diff(y)", "y"))
    found = cross_validate(change.problem).rmse_original
    assert found == pytest.approx(cross_validate(level.problem).rmse)


@pytest.mark.parametrize("ending", ["py", "R"])
def test_a_script_repeats_a_shuffled_panel_with_gaps(ending, tmp_path):
    rows = np.random.default_rng(1).permutation(90)[:80]
    options = {"method": "ar1", "weights": "1 + z^2"}
    project = project_of("y ~ lag(x, 2) + diff(z)", rows, **options).excluding(np.array([3, 9]))
    save_script(project, fit := project.fit(), path := tmp_path / f"again.{ending}")
    if ending == "py":
        with np.errstate():
            theirs = runpy.run_path(str(path))["results"].to_numpy()[:, :2].T.ravel()
    elif shutil.which("Rscript") is None:
        pytest.skip("R is not installed")
    else:
        code = "source(commandArgs(TRUE)); cat('=', format(results[, 1:2], digits = 12))"
        done = subprocess.run(["Rscript", "-e", code, path], capture_output=True, text=True)
        theirs = np.array(done.stdout.rpartition("=")[2].split(), float)
    found = coefficients(fit.model)
    np.testing.assert_allclose(theirs, [*found.estimate, *found.std_error], rtol=1e-7)
