"""Standard errors that the data cannot give are withheld, wherever they would show."""

import runpy
import shutil
import subprocess

import numpy as np
import pytest

from linreg_gui.advice.sensitivity import sensitivity
from linreg_gui.data.dataset import dataset_of
from linreg_gui.export.scripts.save import save_script
from linreg_gui.model.formula.expression import Name
from linreg_gui.present.checks.sensitivity import conclusion
from linreg_gui.present.fit.interpretations import interpretations
from linreg_gui.present.fit.tables import coefficient_table
from linreg_gui.present.notices import model_notices
from linreg_gui.present.predict.scored_notices import interval_notice
from linreg_gui.project.files.model_file import load_model, save_model
from linreg_gui.project.project import Project, Source
from linreg_gui.stats.inference.anova import term_tests
from linreg_gui.stats.inference.coefficients import coefficients
from linreg_gui.stats.inference.measures import measures
from linreg_gui.stats.inference.nested import nested_test
from linreg_gui.stats.prediction.scoring import score
from linreg_gui.stats.questions.ask import means_at
from tests.fitting import fitted, mixed_table

BY_ROW = ["hc0", "hc1", "hc2", "hc3", "hac", "bootstrap"]


def with_lone_row(level="z", n=90):
    table = mixed_table(0, n)
    table["g"][5] = level
    return table


def withheld(fit):
    found = coefficients(fit.model)
    lacking = np.isnan([found.std_error, found.t, found.p, found.low, found.high])
    assert (lacking == lacking[0]).all() and np.isfinite(found.estimate).all()
    return [name for name, lacks in zip(found.names, lacking[0], strict=True) if lacks]


@pytest.mark.parametrize("errors", BY_ROW)
def test_a_level_of_one_row_has_no_error(errors):
    assert withheld(fitted(with_lone_row(), "y ~ a + g", errors=errors, weights="w")) == ["g[z]"]
    as_reference = fitted(with_lone_row("a"), "y ~ a + g", errors=errors)
    assert withheld(as_reference) == ["Intercept", "g[g000]", "g[g001]", "g[g002]"]


def test_classical_errors_are_never_withheld():
    assert withheld(fitted(with_lone_row(), "y ~ a + g")) == []


@pytest.mark.parametrize("seed", range(12))
def test_withheld_are_those_that_cannot_be_estimated_without_some_cluster(seed):
    random = np.random.default_rng(seed)
    n, count = [(60, 6), (400, 55), (9000, 3)][seed % 3]
    site = random.permutation(np.arange(n) % count)
    table = mixed_table(seed, n) | {
        "site": site,
        "first": 1.0 * (site == 0),
        "two": 1.0 * (site < 2),
    }
    terms = ["factor(site)", "first + two", "a:first + g", "two + g"][seed % 4]
    fit = fitted(table, f"y ~ b + {terms}", errors="cluster", cluster="site", weights="w")
    matrix = fit.problem.matrix
    x, lost = matrix.block(slice(0, n)).T + matrix.shift, np.zeros(matrix.width, bool)
    for cluster in range(count):
        _, sizes, axes = np.linalg.svd(x[site != cluster], full_matrices=False)
        lost |= (np.abs(axes[sizes < 1e-9 * sizes[0]]) > 1e-7).any(axis=0)
    assert withheld(fit) == [fit.model.design.names[column] for column in np.flatnonzero(lost)]
    assert lost.any() or terms == "two + g"


def test_a_fit_with_no_noise_left_between_clusters_has_no_errors_at_all():
    fit = fitted(mixed_table(0, 60), "y ~ g", errors="cluster", cluster="g")
    assert withheld(fit) == list(fit.model.design.names)


def test_tests_that_involve_one_are_withheld_and_the_rest_are_kept():
    table = with_lone_row()
    fit = fitted(table, "y ~ a + g", errors="hc3")
    assert [np.isnan(test.p) for test in term_tests(fit)] == [False, True]
    assert np.isnan(measures(fit).f_statistic)
    assert np.isnan(nested_test(fitted(table, "y ~ a"), fit).p)
    assert nested_test(fitted(table, "y ~ g"), fit).p == pytest.approx(term_tests(fit)[0].p)


def test_the_reason_is_given_beside_the_numbers():
    fit = fitted(with_lone_row(), "y ~ a + g", errors="hc3")
    for text in (
        model_notices(fit)[0],
        coefficient_table(fit.model).note,
        conclusion(fit, sensitivity(fit, np.empty(0, int))),
    ):
        assert "g[z]" in text and "rests on a single row" in text
    assert "no conclusion changes" in text
    assert "withheld" in interpretations(fit)[-1]


def test_only_the_predictions_that_rest_on_the_row_lose_their_intervals(tmp_path):
    fit = fitted(with_lone_row(), "y ~ a + g", errors="hc3")
    save_model(fit, tmp_path / "model.json")
    saved = load_model(tmp_path / "model.json")
    scored = score(saved, dataset_of({"a": [50.0, 50.0], "g": ["g001", "z"]}))
    found = scored.prediction
    assert np.isfinite(found.fit).all()
    assert np.isnan([found.ci_low, found.pi_high]).tolist() == [[False, True]] * 2
    assert "rests on a single row" in interval_notice(scored)
    assert np.isnan(coefficients(saved.model).p[-1])
    means = means_at(fit, {Name("g"): np.arange(4)})
    assert np.isnan(means.low).tolist() == [False, False, False, True]
    assert np.isfinite(means_at(fit, {Name("a"): np.array([40.0, 50.0])}).low).all()


@pytest.mark.parametrize(
    ("ending", "kind"), [("py", "hc1"), ("py", "hc2"), ("py", "hc3"), ("R", "hc3")]
)
def test_a_script_withholds_the_same(ending, kind, tmp_path):
    if ending == "R" and shutil.which("Rscript") is None:
        pytest.skip("R is not installed")
    fit, path = (
        fitted(with_lone_row(), "y ~ a + g", errors=kind, weights="w"),
        tmp_path / f"again.{ending}",
    )
    save_script(Project(fit.problem.dataset, Source("made up"), fit.spec), fit, path)
    assert "rests on a single row" in path.read_text(encoding="utf-8")
    if ending == "py":
        errors = runpy.run_path(str(path))["results"]["std. error"]
    else:
        code = 'source(commandArgs(TRUE)); cat("ERRORS", results[, 2])'
        done = subprocess.run(["Rscript", "-e", code, path], capture_output=True, check=True)
        errors = np.array(done.stdout.split(b"ERRORS")[1].replace(b"NA", b"nan").split(), float)
    np.testing.assert_allclose(errors, coefficients(fit.model).std_error, rtol=1e-5)
