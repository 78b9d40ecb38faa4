"""Frequency weights, against the same rows really repeated."""

from dataclasses import asdict, is_dataclass

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from linreg_gui.advice.finding import Check
from linreg_gui.advice.review import review
from linreg_gui.advice.sensitivity import sensitivity
from linreg_gui.cli.json.fit import fit_json
from linreg_gui.data.dataset import dataset_of
from linreg_gui.errors import LinregError
from linreg_gui.model.formula.expression import Name
from linreg_gui.model.spec import CovarianceType, Method
from linreg_gui.project.files.model_file import load_model, save_model
from linreg_gui.stats.diagnostics.influence import dfbetas, row_results
from linreg_gui.stats.prediction.predict import predict
from linreg_gui.stats.prediction.saved_model import saved_model
from linreg_gui.stats.prediction.scoring import accuracy, score
from linreg_gui.stats.questions.ask import means_at
from linreg_gui.stats.selection.candidates import Among
from linreg_gui.stats.selection.comparison import compare
from linreg_gui.stats.selection.stepwise import Criterion, Direction, select
from linreg_gui.stats.selection.validation import cross_validate
from tests.stats.made_up import columns_of, fitted, made_up

FORMULAS = ["y ~ x0 + x1 + g", "scale(y) ~ center(x0) * g", "y ~ ns(x0, 3) + x1", "y ~ x0 - 1"]
OPTIONS = [
    {},
    *({"errors": CovarianceType(name)} for name in ("hc0", "hc1", "hc2", "hc3")),
    {"errors": CovarianceType.CLUSTER, "cluster": "site"},
    {"method": Method.HUBER},
    {"method": Method.MM},
    {"method": Method.QUANTILE, "quantile": 0.37},
    {"method": Method.BATCH},
    {"method": Method.RIDGE, "penalty": 0.3},
    {"method": Method.LASSO, "penalty": 0.05},
]


def tables(seed=0, rows=40):
    """The same cases twice: counted, and with a row each."""
    x, y, w = made_up(rows, 2, seed)
    counts = np.random.default_rng(seed).integers(0, 6, rows)
    counts[:12] += 1
    table = columns_of(x, y, w=w, n=counts * 1.0, site=np.arange(rows) % 7.0)
    table["g"] = np.resize(["a", "b", "c"], rows)
    repeated = {name: np.repeat(values, counts) for name, values in table.items()}
    return tuple(own | {"g": own["g"].tolist()} for own in (table, repeated))


def both(formula, seed=0, **options):
    table, repeated = tables(seed)
    return fitted(table, formula, counts="n", **options), fitted(repeated, formula, **options)


def assert_same(found, wanted, place=""):
    if isinstance(found, dict):
        unlike = {"rows_read", "durbin_watson", "breusch_godfrey", "downweighted", "descent"}
        assert found.keys() - unlike == wanted.keys() - unlike
        for key in found.keys() - unlike - {"iterations"}:
            assert_same(found[key], wanted[key], f"{place}/{key}")
    elif isinstance(found, list):
        for pair in zip(found, wanted, strict=True):
            assert_same(*pair, place)
    elif isinstance(found, float):
        assert found == pytest.approx(wanted, rel=1e-6, abs=1e-8, nan_ok=True), place
    elif is_dataclass(found):
        assert_same(asdict(found), asdict(wanted), place)
    elif isinstance(found, msgspec.Struct):
        assert_same(*map(msgspec.structs.asdict, (found, wanted)), place)
    else:
        assert found == wanted, place


@settings(max_examples=60)
@given(st.integers(0, 10**6), st.sampled_from(FORMULAS), st.sampled_from(OPTIONS), st.booleans())
def test_every_result_is_that_of_the_repeated_rows(seed, formula, options, weighted):
    counted, repeated = both(formula, seed, weights="w" if weighted else None, **options)
    assert_same(fit_json(counted), fit_json(repeated))
    counts = counted.problem.counts.astype(int)
    firsts = np.cumsum(counts) - counts
    for name, values in row_results(counted).items():
        assert_allclose(values, row_results(repeated)[name][firsts], 1e-6, 1e-7, err_msg=name)
    if counted.is_least_squares:
        own = dfbetas(counted, np.arange(counted.n))
        assert_allclose(own, dfbetas(repeated, firsts), 1e-6, 1e-7)
    new = dataset_of({"x0": [1.0], "x1": [2.0], "g": ["b"], "w": [2.0]})
    for ask in (
        lambda fit: predict(fit.model, new).pi_high,
        lambda fit: means_at(fit, {Name("x0"): np.array([0.5])}).estimate,
        lambda fit: saved_model(fit).means + fit.model.shift,
    ):
        assert_allclose(ask(counted), ask(repeated), 1e-6, 1e-7)


@pytest.mark.parametrize("formula", ["y ~ x0 + x1 + g", "exp(y) ~ x0", "y ~ I(x0^3)"])
def test_the_verdicts_and_the_chosen_terms_are_too(formula):
    fits = both(formula, cluster="site")
    found, wanted = (review(fit) for fit in fits)
    assert [finding.verdict for finding in found] == [finding.verdict for finding in wanted]
    for own, other in zip(found, wanted, strict=True):
        assert [remedy.label for remedy in own.remedies] == [r.label for r in other.remedies]
        assert all(remedy.spec.counts == "n" for remedy in own.remedies)
        assert len(set(own.rows)) == len(own.rows)
    found, wanted = (
        select(f.problem, Direction.BACKWARD, Criterion.BIC, Among.MODEL) for f in fits
    )
    assert_allclose([step.score for step in found.steps], [step.score for step in wanted.steps])


@pytest.mark.parametrize("options", [{}, {"cluster": "site"}, {"method": Method.LASSO}])
def test_held_out_errors_agree_up_to_the_luck_of_the_folds(options):
    errors = [
        [cross_validate(fit.problem).rmse for fit in both("y ~ x0 * x1 * g", **options | luck)]
        for luck in ({"seed": 1}, {"seed": 2}, {"seed": 3})
    ]
    found, wanted = np.mean(errors, axis=0)
    assert found == pytest.approx(wanted, rel=1e-9 if "cluster" in options else 0.06)


@pytest.mark.parametrize("rows", [40, 2500])
def test_the_bootstrap_draws_cases(rows):
    table, repeated = tables(rows=rows)
    found = fitted(table, "y ~ x0", counts="n", errors=CovarianceType.BOOTSTRAP)
    wanted = fitted(repeated, "y ~ x0", errors=CovarianceType.HC1)
    assert_allclose(found.model.covariance.std_errors, wanted.model.covariance.std_errors, 0.1)


def test_billions_of_cases_cost_no_more_than_thousands():
    table, _ = tables()
    small, large = (fitted(table | {"n": table["n"] * k}, "y ~ x0", counts="n") for k in (1, 1e9))
    assert large.cases == small.cases * 10**9
    assert cross_validate(large.problem).rmse == pytest.approx(large.model.sigma, rel=1e-4)
    assert len(review(large)) == len(Check)
    classical = sensitivity(large, np.empty(0, int)).classical
    assert_allclose(classical.std_error, large.model.covariance.std_errors)


def test_counts_need_not_be_whole(tmp_path):
    table, _ = tables()
    counts = table["w"].round(2)
    fit = fitted(table | {"n": counts}, "y ~ x0", counts="n")
    x = np.column_stack([np.ones(40), table["x0"]])
    inverse = np.linalg.inv(x.T * counts @ x)
    residuals = table["y"] - x @ inverse @ (x.T * counts) @ table["y"]
    variance = counts @ residuals**2 / (counts.sum() - 2)
    assert_allclose(fit.model.covariance.std_errors, np.sqrt(variance * np.diag(inverse)))
    save_model(fit, tmp_path / "m.json")
    assert load_model(tmp_path / "m.json").model.covariance.df == round(counts.sum() - 2, 2)
    assert np.isfinite(cross_validate(fit.problem).rmse)


def test_a_wild_row_of_several_cases_is_named_once():
    table = tables()[0]
    table["y"][3], table["x0"][3], table["n"][3] = 60, 4 * table["x0"].max(), 2
    findings = {finding.check: finding for finding in review(fitted(table, "y ~ x0", counts="n"))}
    assert "2 cases of row 4" in findings[Check.INFLUENCE].text
    assert findings[Check.INFLUENCE].rows.tolist() == [3]
    assert not any("4 and 4" in finding.text for finding in findings.values())


def test_the_accuracy_of_predictions_goes_by_the_counts():
    table, repeated = tables()
    counted, plain = (saved_model(fit) for fit in both("y ~ x0"))
    found, wanted = (
        accuracy(score(counted, dataset_of(table))),
        accuracy(score(plain, dataset_of(repeated))),
    )
    assert_same(found, wanted)


def test_models_that_count_differently_are_not_ranked():
    table = tables()[0]
    table["n"] += 1
    fits = {"a": fitted(table, "y ~ x0", counts="n"), "b": fitted(table, "y ~ x0 + x1")}
    found = compare(fits, {})
    assert not found.best and not found.nested


@pytest.mark.parametrize(
    ("counts", "options", "reason"),
    [
        (-1, {}, "A count lies between 0 and"),
        (0.001, {}, "add up to only"),
        (1, {"in_order": True}, "no order among themselves"),
        (1, {"errors": CovarianceType.HAC}, "no order among themselves"),
        (1, {"method": Method.STOCHASTIC}, "a few cases at a time"),
    ],
)
def test_what_has_no_meaning_with_counts_is_refused(counts, options, reason):
    table = tables()[0]
    with pytest.raises(LinregError, match=reason):
        fitted(table | {"n": table["n"] * counts}, "y ~ x0", counts="n", **options)
