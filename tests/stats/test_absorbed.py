"""Absorbed effects, held to the same model with a dummy for each level."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from statsmodels.stats.sandwich_covariance import cov_cluster

from linreg_gui.data.dataset import dataset_of
from linreg_gui.errors import FormulaError, LinregError
from linreg_gui.model.formula.edits import absorbing, interacting, ticking
from linreg_gui.model.formula.parser import parse_formula
from linreg_gui.model.spec import Method, ModelSpec
from linreg_gui.present.notices import fit_notices
from linreg_gui.project.files.model_file import load_model, save_model
from linreg_gui.solvers.absorb import hat
from linreg_gui.solvers.absorb.absorber import Absorber
from linreg_gui.stats.diagnostics.influence import influence
from linreg_gui.stats.diagnostics.residual_tests import residual_tests
from linreg_gui.stats.fit import fit
from linreg_gui.stats.groups import numbered
from linreg_gui.stats.inference.anova import term_tests
from linreg_gui.stats.inference.coefficients import coefficients
from linreg_gui.stats.inference.measures import measures, within_r_squared
from linreg_gui.stats.inference.nested import nested_test
from linreg_gui.stats.prediction.predict import predict
from linreg_gui.stats.prediction.saved_model import saved_model
from linreg_gui.stats.prediction.scoring import score
from linreg_gui.stats.problem import Unfittable
from linreg_gui.stats.selection.candidates import Among
from linreg_gui.stats.selection.stepwise import Criterion, Direction, select
from linreg_gui.stats.selection.validation import cross_validate

BAR, DUMMIES = "y ~ x + z + kind | firm + year", "y ~ x + z + kind + firm + factor(year)"


@cache
def panel():
    random, n = np.random.default_rng(0), 300
    firm, year = random.integers(0, 24, n), random.integers(2000, 2007, n)
    x = random.normal(size=n) + firm / 8
    return {
        "y": 2 * x + np.sin(firm) * 3 + year % 3 + random.normal(size=n),
        "x": x,
        "z": random.normal(size=n),
        "kind": random.choice(["a", "b", "c"], n),
        "firm": [f"f{k:02}" for k in firm],
        "year": year,
        "region": firm // 4,
        "size": np.sqrt(firm),
        "age": year - firm,
        "twin": x + firm,
        "treated": (firm == 3) * (year > 2003) * 1.0,
        "w": random.uniform(0.5, 2, n),
        "times": random.integers(1, 4, n),
    }


def fitted(formula, columns=None, **options):
    return fit(dataset_of(columns or panel()), ModelSpec(parse_formula(formula), **options))


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.integers(0, 10**6), st.lists(st.integers(1, 14), min_size=1, max_size=3))
def test_any_levels_give_the_projection_and_rank_of_their_dummies(seed, sizes):
    random, n = np.random.default_rng(seed), 25
    drawn = [numbered(random.integers(0, size, n)) for size in sizes]
    codes, sizes = zip(*sorted(drawn, key=lambda pair: -pair[1]), strict=True)
    weights, line = random.uniform(0.1, 5, n), random.normal(size=n)
    root = np.sqrt(weights)
    dummies = np.hstack([np.eye(size)[own] for own, size in drawn]) * root[:, None]
    projection = dummies @ np.linalg.pinv(dummies, rcond=1e-10)
    absorber = Absorber(codes, sizes, weights)
    assert hat.Hat(absorber).rank == np.linalg.matrix_rank(dummies)
    assert_allclose(absorber.within(line), line - projection @ (line * root) / root, atol=1e-8)
    assert_allclose(hat.Hat(absorber).variances * weights, np.diag(projection), atol=1e-8)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"weights": "w", "errors": "hc3"},
        {"counts": "times", "weights": "w", "errors": "hc2"},
        {"errors": "hac", "order": "year"},
        {"errors": "cr2", "cluster": "region", "weights": "w"},
        {"errors": "cr2", "cluster": "year"},
    ],
    ids=str,
)
def test_it_has_the_results_of_the_dummies(options):
    ours, theirs = fitted(BAR, **options), fitted(DUMMIES, **options)
    found, wanted = coefficients(ours.model), coefficients(theirs.model)
    assert found.names == wanted.names[1:5] and ours.df_residual == theirs.df_residual
    for name in ("estimate", "std_error", "p", "df"):
        assert_allclose(getattr(found, name), getattr(wanted, name)[1:5], rtol=1e-7)
    for name in ("r_squared", "adj_r_squared", "sigma", "aic"):
        assert_allclose(getattr(measures(ours), name), getattr(measures(theirs), name))
    assert_allclose(ours.fitted, theirs.fitted, atol=1e-9)
    assert_allclose(influence(ours).cooks_d, influence(theirs).cooks_d, atol=1e-10)
    assert_allclose([t.p for t in term_tests(ours)], [t.p for t in term_tests(theirs)[:3]], 1e-6)


def test_leverages_are_the_same_when_each_level_meets_few_others():
    random = np.random.default_rng(0)
    columns = {name: random.integers(0, 70, 400) for name in "bc"} | {"a": np.arange(400) // 4}
    columns |= {"x": random.normal(size=400), "y": random.normal(size=400)}
    ours = fitted("y ~ x | a + b + c", columns)
    kept = {name: values[ours.problem.sample.rows] for name, values in columns.items()}
    theirs = fitted("y ~ x + factor(a) + factor(b) + factor(c)", kept)
    assert_allclose(ours.leverage, theirs.leverage, rtol=1e-8)


def test_within_r_squared_reset_and_nested_tests_allow_for_the_effects():
    ours, effects = fitted(BAR), fitted("y ~ firm + factor(year)")
    assert_allclose(within_r_squared(ours), 1 - ours.rss / effects.rss)
    assert_allclose(measures(ours).f_statistic, nested_test(effects, fitted(DUMMIES)).f)
    assert_allclose(residual_tests(ours)["reset"].p, residual_tests(fitted(DUMMIES))["reset"].p)
    test = nested_test(fitted("y ~ x | firm"), ours)
    assert_allclose(test.f, nested_test(fitted("y ~ x + firm"), fitted(DUMMIES)).f)
    assert nested_test(fitted("y ~ x | year"), fitted("y ~ x + z | firm")) is None


def test_what_the_effects_account_for_is_dropped_by_name():
    result = fitted("y ~ size + x + age + twin | firm + year + region")
    assert coefficients(result.model).names == ("x",)
    assert result.rank == fitted("y ~ x | firm + year").rank
    said = " ".join(fit_notices(result))
    assert "size is dropped: the effects of firm, year and region account" in said
    assert "twin is dropped: it is redundant, being a combination of x and the absorbed" in said
    with pytest.raises(Unfittable, match="does not vary within"):
        fitted("size ~ x | firm")


def test_singletons_go_until_none_is_left_unless_they_are_counted():
    columns = {
        "a": [1, 1, 2, 2, 1, 2, 3, 3, 4, 4],
        "b": [1, 2, 1, 2, 1, 2, 2, 3, 3, 4],
        "x": [3, 1, 4, 1, 5, 9, 2, 6, 5, 3],
        "y": [2, 7, 1, 8, 2, 8, 1, 8, 2, 8],
        "times": [2] * 10,
    }
    assert fitted("y ~ x | a + b", columns).problem.sample.rows.tolist() == [0, 1, 2, 3, 4, 5]
    assert fitted("y ~ x | a + b", columns, counts="times").n == 10


@pytest.mark.parametrize("options", [{"errors": "cluster"}, {"errors": "cr2"}], ids=str)
def test_one_treated_firm_has_no_clustered_error(options):
    found = coefficients(fitted("y ~ x + treated | firm + year", cluster="firm", **options).model)
    assert np.isnan(found.std_error).tolist() == [False, True]


def test_a_saved_model_predicts_for_the_levels_that_it_has_seen(tmp_path):
    save_model(fitted(BAR, weights="w"), tmp_path / "model.json")
    new = {"x": [0, 1, 2], "z": [1, 1, 1], "kind": ["a", "b", "c"], "w": [1, 2, 1]}
    new = dataset_of(new | {"firm": ["f07", "f01", "other"], "year": [2001, 2006, 2001]})
    found = score(load_model(tmp_path / "model.json"), new).prediction
    wanted = predict(fitted(DUMMIES, weights="w").model, new)
    for name in ("fit", "ci_low", "pi_high"):
        assert_allclose(getattr(found, name), getattr(wanted, name))
    assert found.refused[0].reason == "the model has not seen “other” in firm"
    clustered = saved_model(fitted(BAR, weights="w", errors="cluster", cluster="firm"))
    robust = score(clustered, new).prediction
    assert_allclose(robust.fit, wanted.fit)
    assert np.isnan(robust.ci_low).all()


def test_levels_that_no_rows_link_get_no_prediction():
    model = saved_model(fitted("y ~ x | firm + region")).model
    found = predict(model, dataset_of({"x": [1, 1], "firm": ["f01", "f01"], "region": [0, 1]}))
    assert np.isnan(found.fit).tolist() == [False, True]
    assert "no rows link" in found.refused[0].reason


def test_cross_validation_and_selection_keep_the_effects():
    ours, theirs = (cross_validate(fitted(formula).problem) for formula in (BAR, DUMMIES))
    assert_allclose(ours.predictions, theirs.predictions, atol=1e-8)
    for direction in Direction:
        found = select(fitted(BAR).problem, direction, Criterion.BIC, Among.MODEL)
        assert found.formula.text == "y ~ x | firm + year"
        assert_allclose(found.steps[-1].score, measures(fitted(found.formula.text)).bic)


def test_approximate_leverages_add_up_and_are_announced(monkeypatch):
    exact = fitted(BAR).leverage
    monkeypatch.setattr(hat, "MAX_MINOR_LEVELS", 3)
    rough = fitted(BAR)
    assert_allclose(rough.leverage.sum(), rough.rank)
    assert_allclose(rough.leverage, exact, rtol=0.1)
    assert "leverages are approximate" in " ".join(fit_notices(rough))
    with pytest.raises(Unfittable, match="exact leverages"):
        fitted(BAR, errors="hc3")


@pytest.mark.parametrize("method", [Method.HUBER, Method.BATCH, Method.LASSO])
def test_other_methods_say_why_not_and_offer_ways_out(method):
    with pytest.raises(Unfittable, match="cannot absorb") as refusal:
        fitted("y ~ x | firm", method=method)
    assert [spec.formula.text for _, spec in refusal.value.ways_out] == [
        "y ~ x | firm",
        "y ~ x + factor(firm)",
    ]


@pytest.mark.parametrize("levels", [10_500, 51_000])
def test_a_model_that_is_too_wide_is_offered_absorbing(levels):
    x = np.random.default_rng(0).normal(size=2 * levels)
    columns = {"y": x**2, "x": x, "id": np.arange(2 * levels) // 2}
    with pytest.raises(LinregError) as refusal:
        fitted("y ~ x + factor(id)", columns)
    text, spec = refusal.value.ways_out[0]
    assert (text, spec.formula.text) == ("Absorb id", "y ~ x | id")


def test_the_bar_is_read_written_and_kept_by_edits():
    formula = parse_formula("y ~ . - 1 | factor(b) + `c d`", ["y", "a", "b", "c d"])
    assert formula.text == "y ~ a | b + `c d`" and parse_formula(formula.text) == formula
    assert ticking(formula, ["b", "e"]).text == "y ~ a + e | b + `c d`"
    assert formula.without_columns(["b"]).text == "y ~ a | `c d`"
    assert interacting(formula, ["a", "b"]).text == "y ~ a + a:factor(b) | b + `c d`"
    assert absorbing(formula, formula.variables[0]).text == "y ~ 1 | b + `c d` + a"
    assert ModelSpec(formula).renaming("b", "k").formula.text == "y ~ a | k + `c d`"
    for wrong in ("y ~ x |", "y ~ x | a:b", "y ~ x | 1", "y ~ x | a + b + c + d", "y ~ x | y"):
        with pytest.raises(FormulaError):
            parse_formula(wrong)


@pytest.mark.parametrize(
    ("formula", "cluster", "uncounted"),
    [
        ("y ~ x + z | firm", "firm", 23),
        ("y ~ x + z | firm + year", "region", 23),
        ("y ~ x + z | firm", "year", 0),
    ],
)
def test_levels_nested_in_clusters_cost_no_degrees_of_freedom(formula, cluster, uncounted):
    frame = pd.DataFrame(panel())
    dummies = smf.ols(formula.replace("|", "+").replace("year", "C(year)"), frame).fit()
    groups = pd.factorize(frame[cluster])[0]
    scale = dummies.df_resid / (dummies.df_resid + uncounted)
    wanted = np.diag(cov_cluster(dummies, groups))[-2:] * scale
    found = coefficients(fitted(formula, errors="cluster", cluster=cluster).model)
    assert_allclose(found.std_error**2, wanted)
