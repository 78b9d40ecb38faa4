"""The scripts are run, and what they find is set against the fit."""

import runpy
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest

from linreg_gui.data.read.options import AUTOMATIC
from linreg_gui.data.read.reader import read_table
from linreg_gui.errors import LinregError
from linreg_gui.export.scripts.save import save_script
from linreg_gui.model.descent_options import DescentOptions
from linreg_gui.model.formula.expression import quoted
from linreg_gui.model.formula.parser import parse_formula
from linreg_gui.model.spec import CovarianceType, Method, ModelSpec
from linreg_gui.project.project import Project, Source
from linreg_gui.stats.inference.coefficients import coefficients
from tests.export.analyses import ODD_NAMES, project_of
from tests.fitting import fitted

needs_r = pytest.mark.skipif(shutil.which("Rscript") is None, reason="R is not installed")


def case(formula, *, excluded=(), filter=None, rtol=1e-7, **options):
    return formula, options, {"excluded": np.array(excluded, int), "filter": filter}, rtol


def descent(**options):
    return DescentOptions(**options)


CASES = {
    "plain": case("y ~ x + z + g"),
    "only an intercept": case("z ~ 1"),
    "reference": case("y ~ x * g + factor(k)", references=(("g", "low"), ("factor(k)", "6"))),
    "relevel": case('y ~ relevel(g, "mid") * poly(x, 2)', level=0.9),
    "no intercept": case("y ~ I(x > 5) + g + g:z - 1"),
    "transforms": case("log(y) ~ log(z) + sqrt(x) + I(1/x) + log(w, 3) + exp(-x) + I((-x)^2)"),
    "centring": case("scale(y) ~ center(x) * scale(log(z)) + I(w / median(w))", excluded=[0, 1, 9]),
    "functions": case("y ~ round(x, 1) + pmax(z, 2) + ceiling(w) + I(k %% 3) + sin(row())"),
    "logic": case(
        'y ~ I(x > 4 & !(z < 2) | g == "low") + ifelse(z > 3, x, 0) + I(k %in% c(4, 7))'
        ' + is.na(site) + ifelse(w > 2, site, "none") + factor(x > 7)'
    ),
    "dates": case(
        'y ~ day + factor(year(day)) + month(day) + weekday(day) + I(day > "2023-01-01")'
    ),
    "filter": case("y ~ center(x) + g", filter='z > mean(z) - 2 & g != "mid"', excluded=[2, 3, 4]),
    "redundant": case("y ~ x + z + I(x + z) + only * g"),
    "one level in full": case("y ~ only + x - 1"),
    "odd names": case("y ~ `@odd` + " + " + ".join(map(quoted, ODD_NAMES)), weights="w"),
    "odd names transformed": case("y ~ " + " + ".join(f"scale({quoted(n)})" for n in ODD_NAMES)),
    "weights": case("y ~ x + g", weights="1/x^2"),
    "counts": case("y ~ scale(x) + g + row()", counts="n", errors=CovarianceType.HC3, weights="w"),
    "hc0": case("y ~ x + g", errors=CovarianceType.HC0),
    "hc3": case("y ~ x + I(2 * x) + g", errors=CovarianceType.HC3, weights="w"),
    "cluster": case("y ~ x + z", errors=CovarianceType.CLUSTER, cluster="site", weights="w"),
    "hac": case("y ~ x + z + row()", errors=CovarianceType.HAC, order="day"),
    "hac by level": case("y ~ x", errors=CovarianceType.HAC, order="g", lags=2, weights="w"),
    "bootstrap": case("y ~ x + g", errors=CovarianceType.BOOTSTRAP, weights="w"),
    "huber": case("y ~ x + I(2 * x) + g", method=Method.HUBER, weights="w", rtol=1e-6),
    "mm": case("y ~ x + I(2 * x) + g", method=Method.MM, weights="w", rtol=1e-5),
    "quantile": case("y ~ x + z", method=Method.QUANTILE, quantile=0.3, weights="w", rtol=1e-5),
    "quantile withheld": case(
        "y ~ x + I(row() == 9)", method=Method.QUANTILE, quantile=0.43, rtol=1e-5
    ),
    "deming": case("y ~ x", method=Method.DEMING, error_ratio=2.5, weights="w"),
    "ridge": case("y ~ x * g + z", method=Method.RIDGE, weights="w"),
    "lasso": case("y ~ x * g + z", method=Method.LASSO, rtol=1e-5),
    "lasso of one": case("y ~ x", method=Method.LASSO, penalty=0.5, rtol=1e-5),
    "net": case("y ~ x + g - 1", method=Method.ELASTIC_NET, penalty=0.3, weights="w", rtol=1e-5),
    "batch": case("y ~ x + g", method=Method.BATCH, errors=CovarianceType.HC1),
    "stochastic": case("y ~ x + g", method=Method.STOCHASTIC, rtol=2e-3),
    "batch cut short": case(
        "y ~ x + z", method=Method.BATCH, descent=descent(learning_rate=0.1, epochs=9), weights="w"
    ),
    "raw steps in order": case(
        "y ~ x",
        method=Method.MINI_BATCH,
        descent=descent(
            learning_rate=0.01, epochs=3, batch_size=7, scaling=False, shuffle=False, start=(1, 2)
        ),
    ),
}


def saved(name, path):
    *arguments, rtol = CASES[name]
    project = project_of(*arguments)
    fit = project.fit()
    save_script(project, fit, path)
    return fit, rtol


def assert_repeats(results, fit, rtol):
    found = coefficients(fit.model)
    np.testing.assert_allclose(results[:, 0], found.estimate, rtol=rtol, atol=rtol / 100)
    if fit.model.covariance is None:
        return
    if fit.spec.errors is CovarianceType.BOOTSTRAP:
        np.testing.assert_allclose(results[:, 1], found.std_error, rtol=0.1)
    else:
        ours = np.column_stack([found.std_error, found.low, found.high])
        np.testing.assert_allclose(results[:, [1, 4, 5]], ours, rtol=rtol * 10, atol=rtol)


@pytest.mark.parametrize("name", CASES)
def test_python_repeats_the_fit(name, tmp_path, capsys):
    fit, rtol = saved(name, tmp_path / "again.py")
    with np.errstate():
        results = runpy.run_path(str(tmp_path / "again.py"))["results"]
    assert tuple(results.index) == coefficients(fit.model).names
    assert_repeats(results.to_numpy(), fit, rtol)
    assert f"Rows used: {fit.cases}\n" in capsys.readouterr().out


@pytest.fixture(scope="module")
def r_runs(tmp_path_factory):
    """One R process serves every case, since it takes longer to start than to fit."""
    folder = tmp_path_factory.mktemp("r scripts")
    fits = {name: saved(name, folder / f"{name}.R") for name in CASES}
    each = """for (file in list.files(commandArgs(TRUE), "[.]R$", full.names = TRUE)) try({
        scope <- new.env(); source(file, scope)
        write.table(scope$results, paste0(file, ".out"), row.names = FALSE, col.names = FALSE,
                    na = "nan")
    })"""
    done = subprocess.run(["Rscript", "-e", each, folder], capture_output=True, check=True)
    return folder, fits, done.stderr.decode(errors="replace")


@needs_r
@pytest.mark.parametrize("name", CASES)
def test_r_repeats_the_fit(name, r_runs):
    folder, fits, errors = r_runs
    assert (folder / f"{name}.R.out").exists(), errors
    assert_repeats(np.loadtxt(folder / f"{name}.R.out", ndmin=2), *fits[name])


@needs_r
def test_r_prints_the_coefficients_from_any_folder_and_locale(tmp_path, monkeypatch):
    (tmp_path / "a b").mkdir()
    fit, _ = saved("odd names", tmp_path / "a b" / "again.R")
    monkeypatch.setenv("LC_ALL", "C")
    done = subprocess.run(
        ["Rscript", tmp_path / "a b" / "again.R"], capture_output=True, check=True
    )
    printed = done.stdout.decode(errors="replace").partition("\nCoefficients\n")[2]
    line = next(line for line in printed.splitlines() if line.startswith("`=1+1`"))
    found = coefficients(fit.model)
    assert float(line.split()[1]) == pytest.approx(found.estimate[found.names.index("=1+1")])


@needs_r
def test_r_takes_more_features_than_rows(tmp_path):
    values = np.random.default_rng(0).normal(size=(151, 40))
    columns = {f"v{k}": each for k, each in enumerate(values)} | {"g": ["a", "b"] * 20}
    fit = fitted(columns, "v0 ~ . + v1:g", method=Method.RIDGE, penalty=0.5)
    save_script(Project(fit.problem.dataset, Source("wide"), fit.spec), fit, tmp_path / "wide.R")
    lines = subprocess.check_output(["Rscript", tmp_path / "wide.R"], text=True).splitlines()
    printed = [float(line.split()[-1]) for line in lines[-len(fit.model.estimates) :]]
    np.testing.assert_allclose(printed, fit.model.estimates, rtol=1e-8)


def test_python_retraces_a_shuffled_descent(tmp_path, capsys):
    options = {"method": Method.STOCHASTIC, "descent": descent(learning_rate=0.05, epochs=2)}
    project = project_of("y ~ x + z", options | {"seed": 3})
    save_script(project, fit := project.fit(), tmp_path / "steps.py")
    runpy.run_path(str(tmp_path / "steps.py"))
    printed = capsys.readouterr().out
    estimates = [float(line.split()[-1]) for line in printed.splitlines()[-3:]]
    np.testing.assert_allclose(estimates, fit.model.estimates, rtol=1e-9)


def test_a_descent_that_cannot_be_retraced_says_so(tmp_path):
    project = project_of("y ~ x", {"method": Method.STOCHASTIC, "descent": descent(epochs=1)})
    save_script(project, fit := project.fit(), tmp_path / "short.py")
    results = runpy.run_path(str(tmp_path / "short.py"))["results"]
    np.testing.assert_array_equal(results["Linreg stopped at"], fit.model.estimates)
    np.testing.assert_allclose(results["estimate"], project_of("y ~ x").fit().model.estimates)


def opened(path, content):
    path.write_bytes(content.encode())
    project = Project.of(read_table(path), path.name, path, AUTOMATIC)
    return replace(project, spec=ModelSpec(parse_formula("y ~ x")))


@pytest.mark.parametrize(
    ("content", "plain"),
    [
        ('x,y,note\n1,2.5,a\n2,NA,"b, c"\n3,4,\n"4",7,d\n', True),
        ("\ufeffx,y\r\n1,2.5\r\n3,4\r\n4,7", True),
        ("x;y\n1;2,5\n3;4\n4;7\n", False),
        ("x,y\n1,2.5\n2,n/a\n3,4\n4,7\n", False),
        ('x,y,note\n1,2.5,5" disk\n3,4,b\n4,7,c\n', False),
        ("Title\n\nx,y\n1,2.5\n3,4\n4,7\n", False),
    ],
)
def test_only_a_repaired_table_is_copied(content, plain, tmp_path):
    project = opened(tmp_path / "table.csv", content)
    copy = save_script(project, fit := project.fit(), tmp_path / "again.py")
    assert copy == (None if plain else tmp_path / "again-data.csv")
    results = runpy.run_path(str(tmp_path / "again.py"))["results"]
    np.testing.assert_allclose(results["estimate"], fit.model.estimates)


def test_a_file_that_has_changed_is_not_relied_on(tmp_path):
    project = opened(tmp_path / "table.csv", "x,y\n1,2.5\n3,4\n4,7\n")
    (tmp_path / "table.csv").write_text("x,y\n1,2.5\n3,4\n4,8\n")
    assert save_script(project, project.fit(), tmp_path / "again.R") == tmp_path / "again-data.csv"


def test_the_copy_takes_no_other_files_place(tmp_path):
    project = opened(tmp_path / "again-data.csv", content := "x;y\n1;2,5\n3;4\n4;7\n")
    for name in ("again.R", "again.py"):
        assert save_script(project, project.fit(), tmp_path / name) == tmp_path / "again-data-2.csv"
    assert (tmp_path / "again-data.csv").read_text() == content
    assert len(list(tmp_path.iterdir())) == 4


def test_another_language_is_refused(tmp_path):
    project = project_of("y ~ x")
    with pytest.raises(LinregError, match=r"\.R or \.py"):
        save_script(project, project.fit(), tmp_path / "again.do")
    assert not list(tmp_path.iterdir())
