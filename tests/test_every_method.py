"""Every estimator and kind of standard error, through fitting, validation, report and scripts.

A new member is taken through them all without being listed here. It fails if a part is missing,
or if it gives the numbers of another member.
"""

import runpy
import shutil
import subprocess
from functools import cache
from itertools import combinations

import numpy as np
import pytest

from linreg_gui.cli.json.fit import fit_json
from linreg_gui.data.dataset import dataset_of
from linreg_gui.errors import LinregError
from linreg_gui.export.report.answers import Asked
from linreg_gui.export.report.content import build_report
from linreg_gui.export.scripts.save import save_script
from linreg_gui.model.formula.parser import parse_formula
from linreg_gui.model.methods import CovarianceType, Method
from linreg_gui.model.spec import ModelSpec
from linreg_gui.present.estimators.table import PRESENTATIONS
from linreg_gui.present.fit.tables import fit_tables
from linreg_gui.present.fit.views import figure_choices
from linreg_gui.present.standard_errors import ERROR_PRESENTATIONS
from linreg_gui.project.project import Project, Source
from linreg_gui.stats.estimators.table import ESTIMATORS
from linreg_gui.stats.fit import fit
from linreg_gui.stats.inference.coefficients import coefficients
from linreg_gui.stats.inference.covariance import COVARIANCES
from linreg_gui.stats.sample import LeftOut
from linreg_gui.stats.selection.validation import cross_validate

# A value for each option that a record names and that should not be left at its default.
SETTINGS = {"penalty": 0.4, "cluster": "site", "order": "time"}
MEMBERS = [(method, CovarianceType.CLASSICAL) for method in Method] + [
    (Method.NORMAL, errors) for errors in CovarianceType if errors is not CovarianceType.CLASSICAL
]
MEMBERS.append((Method.QUANTILE, CovarianceType.CLUSTER))
every_member = pytest.mark.parametrize("member", MEMBERS, ids="-".join)


@cache
def table():
    """A line with skewed, uneven and correlated errors, on which any two members differ."""
    random, n = np.random.default_rng(2), 80
    x = random.lognormal(0, 0.7, n)
    noise = np.convolve(random.exponential(1, n + 1), [1, 0.8], "valid") * (1 + x)
    return dataset_of({"y": 2 + 3 * x + noise, "x": x, "site": np.arange(n) // 4, "time": range(n)})


@cache
def analysis(member):
    method, errors = member
    options = ESTIMATORS[method].options + COVARIANCES[errors].needs
    settings = {name: SETTINGS[name] for name in options if name in SETTINGS}
    spec = ModelSpec(parse_formula("y ~ x"), method, errors=errors, **settings)
    project = Project(table(), Source("made up"), spec)
    return project, project.fit()


def has_errors(method):
    return bool(ESTIMATORS[method].covariances or ESTIMATORS[method].own_errors)


def slope(method):
    return analysis((method, CovarianceType.CLASSICAL))[1].model.estimates[1]


def assert_repeats(results, member):
    """Descents on a few rows stop near least squares, and R draws other resamples."""
    found, (method, errors) = coefficients(analysis(member)[1].model), member
    rtol = 5e-3 if ESTIMATORS[method].descends else 1e-5
    np.testing.assert_allclose(results[:, 0], found.estimate, rtol=rtol)
    if has_errors(method):
        rtol = 0.08 if "seed" in COVARIANCES[errors].needs else rtol
        np.testing.assert_allclose(results[:, 1], found.std_error, rtol=rtol)


def test_every_name_has_its_records():
    assert set(ESTIMATORS) == set(PRESENTATIONS) == set(Method)
    assert set(COVARIANCES) == set(ERROR_PRESENTATIONS) == set(CovarianceType)
    named = [record.options for record in ESTIMATORS.values()]
    named += [record.needs for record in COVARIANCES.values()]
    assert {name for names in named for name in names} <= set(ModelSpec.__struct_fields__)


def test_only_estimators_of_least_squares_agree():
    for one, other in combinations(Method, 2):
        both = ESTIMATORS[one].least_squares and ESTIMATORS[other].least_squares
        assert (slope(one) == pytest.approx(slope(other), rel=2e-3)) == both, (one, other)


def test_no_two_kinds_of_standard_error_agree():
    errors = [analysis((Method.NORMAL, kind))[1].model.covariance for kind in CovarianceType]
    for one, other in combinations(errors, 2):
        assert one.std_errors != pytest.approx(other.std_errors, rel=1e-3)


@every_member
def test_the_fit_is_what_its_record_says(member):
    (_, result), estimator = analysis(member), ESTIMATORS[member[0]]
    assert result.is_least_squares == estimator.least_squares
    assert (result.model.covariance is not None) == has_errors(member[0])
    content = fit_json(result)
    assert (content["method"], content["se"]) == member


@every_member
def test_cross_validation_equals_a_real_refit(member):
    project, result = analysis(member)
    found = cross_validate(result.problem)
    fold = found.folds.count - 1
    held = np.flatnonzero(found.folds.of_row == fold)

    def refitted(spec):
        intercept, slope = fit(table(), spec, [LeftOut("held out", held)]).model.estimates
        return intercept + slope * table()["x"].values[held]

    expected, ours = refitted(project.spec), found.predictions[held]
    if ESTIMATORS[member[0]].penalised:  # its folds are standardised as the whole table is
        least_squares = refitted(ModelSpec(project.spec.formula))
        assert np.linalg.norm(ours - expected) < 0.3 * np.linalg.norm(least_squares - expected)
    else:
        np.testing.assert_allclose(ours, expected, rtol=5e-3)


@every_member
def test_the_report_names_it(member):
    project, result = analysis(member)
    report = build_report(project, result, Asked(), Project.fit, lambda _, size: (b"", size), "")
    (methods,) = (section for section in report.sections if section.title == "Methods")
    text = " ".join(block for block in methods.blocks if isinstance(block, str))
    assert f"by {ESTIMATORS[member[0]].phrase}" in text
    own = ESTIMATORS[member[0]].own_errors if member[1] is CovarianceType.CLASSICAL else None
    errors = own or COVARIANCES[member[1]]
    assert (f"{errors.label} standard errors" in text) == has_errors(member[0])


@pytest.mark.parametrize("method", [Method.HUBER, Method.MM, Method.QUANTILE])
def test_a_robust_fit_of_several_terms_tests_each_and_draws_every_plot(method):
    formula = parse_formula("y ~ ns(x, 2) + time * I(site > 9) + I(2 * time)")
    result = fit(table(), ModelSpec(formula, method))
    (terms,) = (found for found in fit_tables(result) if found.title == "Type II tests")
    assert len(terms) == 4
    assert all(choice.build().layers for choice in figure_choices(result))


@every_member
def test_python_repeats_it(member, tmp_path):
    save_script(*analysis(member), tmp_path / "again.py")
    assert_repeats(runpy.run_path(str(tmp_path / "again.py"))["results"].to_numpy(), member)


@pytest.mark.skipif(shutil.which("Rscript") is None, reason="R is not installed")
def test_r_repeats_each(tmp_path):
    for place, member in enumerate(MEMBERS):
        save_script(*analysis(member), tmp_path / f"{place}.R")
    code = """for (file in list.files(commandArgs(TRUE), "[.]R$", full.names = TRUE)) {
        scope <- new.env(); source(file, scope)
        write.table(scope$results, paste0(file, ".out"), row.names = FALSE, col.names = FALSE)
    }"""
    done = subprocess.run(["Rscript", "-e", code, tmp_path], capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode(errors="replace")
    for place, member in enumerate(MEMBERS):
        assert_repeats(np.loadtxt(tmp_path / f"{place}.R.out", ndmin=2), member)


def test_a_string_names_its_own_member_or_is_refused():
    spec = ModelSpec(parse_formula("y ~ x"), "huber", errors="classical")
    assert spec.method is Method.HUBER and spec.errors is CovarianceType.CLASSICAL
    assert spec.replace(errors="hc1").errors is CovarianceType.HC1
    for wrong in ({"errors": "HC1"}, {"method": "hc3"}, {"method": None}):
        with pytest.raises(LinregError, match="must be one of"):
            spec.replace(**wrong)
