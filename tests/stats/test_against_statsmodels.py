import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats
from statsmodels.stats import diagnostic, stattools
from statsmodels.stats.anova import anova_lm
from statsmodels.stats.outliers_influence import variance_inflation_factor
from statsmodels.stats.sandwich_covariance import cov_hac

from linreg_gui.data.dataset import dataset_of
from linreg_gui.model.spec import CovarianceType
from linreg_gui.stats.diagnostics.collinearity import variance_inflation
from linreg_gui.stats.diagnostics.influence import dfbetas, influence
from linreg_gui.stats.diagnostics.residual_tests import residual_tests
from linreg_gui.stats.diagnostics.shapiro import shapiro_wilk
from linreg_gui.stats.inference.anova import term_tests
from linreg_gui.stats.inference.coefficients import (
    coefficients,
    partial_correlations,
    semi_partial_correlations,
)
from linreg_gui.stats.inference.measures import error_sizes, measures
from linreg_gui.stats.inference.standardised import standardised
from linreg_gui.stats.prediction.predict import predict
from tests.fitting import fitted, mixed_table

FORMULAS = [
    "y ~ a",
    "y ~ a + b + c",
    "y ~ a + log(b) + g",
    "y ~ a * g + h",
    "y ~ g * h + a:b",
    "y ~ a * g * h",
    "y ~ a + I(a^2) + sqrt(b)",
    "y ~ g + g:a",
    "y ~ a + b - 1",
    "y ~ a + g - 1",
]
designs = st.tuples(st.integers(0, 10**6), st.integers(70, 300), st.sampled_from(FORMULAS))


def their_fit(table, formula, weighted=False, **options):
    text = formula.replace("^", "**").replace("log", "np.log").replace("sqrt", "np.sqrt")
    frame = pd.DataFrame(table).astype({"g": object, "h": object})
    model = smf.wls(text, frame, weights=frame.w) if weighted else smf.ols(text, frame)
    return model.fit(method="qr", use_t=True, **options)


def matched(ours, theirs):
    """Their coefficients' places, in our order."""

    def key(name):
        plain = name.replace("T.", "").replace("np.", "").replace("I(a ** 2)", "a^2")
        return frozenset(plain.split(":"))

    places = {key(name): at for at, name in enumerate(theirs.params.index)}
    return [places[key(name)] for name in coefficients(ours.model).names]


def assert_same_inference(ours, theirs, rtol=1e-7):
    found, at = coefficients(ours.model), matched(ours, theirs)
    assert_allclose(found.estimate, theirs.params.to_numpy()[at], rtol)
    assert_allclose(found.std_error, theirs.bse.to_numpy()[at], rtol)
    assert_allclose(found.p, theirs.pvalues.to_numpy()[at], 1e-5, atol=1e-250)
    assert_allclose(np.column_stack([found.low, found.high]), theirs.conf_int().iloc[at], 1e-6)


@settings(max_examples=40)
@given(designs, st.booleans())
def test_estimates_measures_and_predictions(design, weighted):
    seed, n, formula = design
    table, new = mixed_table(seed, n), mixed_table(seed + 1, 13)
    ours = fitted(table, formula, weights="w" if weighted else None)
    theirs = their_fit(table, formula, weighted)
    assert_same_inference(ours, theirs)
    found = measures(ours)
    assert found.sigma**2 == pytest.approx(theirs.scale)
    assert found.aic == pytest.approx(theirs.aic + 2)  # R counts sigma as a parameter
    if ours.spec.formula.intercept:
        want = theirs.rsquared, theirs.rsquared_adj, theirs.fvalue
        assert (found.r_squared, found.adj_r_squared, found.f_statistic) == pytest.approx(want)
    frame = pd.DataFrame(new).astype({"g": object, "h": object})
    want = theirs.get_prediction(frame, weights=new["w"] if weighted else None).summary_frame()
    got = predict(ours.model, dataset_of(new))
    assert_allclose([got.ci_low, got.ci_high], [want.mean_ci_lower, want.mean_ci_upper], 1e-7)
    assert_allclose([got.pi_low, got.pi_high], [want.obs_ci_lower, want.obs_ci_upper], 1e-7)


def test_error_sizes_are_weighted_as_the_fit_is():
    table = mixed_table(5, 80)
    sizes, weights = error_sizes(fitted(table, "y ~ a + g", weights="w")), table["w"]
    errors = their_fit(table, "y ~ a + g", weighted=True).resid
    assert sizes.mae == pytest.approx(np.average(np.abs(errors), weights=weights))
    assert sizes.rmse**2 == pytest.approx(np.average(errors**2, weights=weights))


@pytest.mark.parametrize("n", [40, 100, 700])
def test_the_default_newey_west_lags_are_those_of_statsmodels(n):
    table = mixed_table(6, n)
    wanted = cov_hac(their_fit(table, "y ~ a + b"))
    found = coefficients(fitted(table, "y ~ a + b", errors=CovarianceType.HAC).model)
    assert_allclose(found.std_error**2, np.diag(wanted))


@settings(max_examples=40)
@given(designs, st.sampled_from(["hc0", "hc1", "hc2", "hc3", "cluster", "hac"]), st.booleans())
def test_robust_errors(design, kind, weighted):
    seed, n, formula = design
    table, lags = mixed_table(seed, n), seed % 7
    settings = {
        "cluster": {"groups": table["site"]},
        "hac": {"maxlags": lags, "use_correction": True},
    }
    weights = "w" if weighted else None
    ours = fitted(
        table, formula, errors=CovarianceType(kind), cluster="site", lags=lags, weights=weights
    )
    name = kind if kind == "cluster" else kind.upper()
    theirs = their_fit(table, formula, weighted, cov_type=name, cov_kwds=settings.get(kind))
    assert_same_inference(ours, theirs, 1e-6)


@pytest.mark.parametrize("kind", ["classical", "hc3", "cluster", "hac"])
@pytest.mark.parametrize("levels", [3, 60])
def test_tables_of_many_blocks_and_many_levels(kind, levels, monkeypatch):
    monkeypatch.setattr("linreg_gui.solvers.least_squares._DENSE_WORK", 0)
    table, formula = mixed_table(1, 9000, levels), "y ~ a + b * g + h"
    table["a"][[5, 8000]] = np.nan
    ours = fitted(table, formula, errors=CovarianceType(kind), cluster="site", lags=5, weights="w")
    complete = {name: values[~np.isnan(table["a"])] for name, values in table.items()}
    options = {
        "classical": {},
        "hc3": {"cov_type": "HC3"},
        "cluster": {"cov_type": "cluster", "cov_kwds": {"groups": complete["site"]}},
        "hac": {"cov_type": "HAC", "cov_kwds": {"maxlags": 5, "use_correction": True}},
    }
    assert_same_inference(ours, their_fit(complete, formula, True, **options[kind]), 1e-6)


@settings(max_examples=12)
@given(st.integers(0, 10**6), st.sampled_from(FORMULAS[:4] + FORMULAS[5:7]))
def test_type_two_tests(seed, formula):
    table = mixed_table(seed, 90)
    want = anova_lm(their_fit(table, formula), typ=2).drop("Residual")
    got = sorted((test.sum_sq, test.df, test.p) for test in term_tests(fitted(table, formula)))
    assert_allclose(got, sorted(zip(want.sum_sq, want.df, want["PR(>F)"], strict=True)), 1e-6)


def test_a_term_test_follows_the_chosen_errors():
    table = mixed_table(2, 200)
    theirs = their_fit(table, "y ~ a + g", cov_type="HC3")
    ours = fitted(table, "y ~ a + g", errors=CovarianceType.HC3)
    assert term_tests(ours)[1].f == pytest.approx(theirs.f_test(np.eye(4)[1:3]).fvalue)
    assert measures(ours).f_statistic == pytest.approx(theirs.fvalue)


@pytest.mark.parametrize("kind", ["classical", "hc1"])
def test_a_category_that_is_most_of_the_model(kind):
    table, formula = mixed_table(2, 3000, 150), "y ~ a + b + g"
    ours = fitted(table, formula, errors=CovarianceType(kind))
    theirs = their_fit(table, formula, cov_type="HC1" if kind == "hc1" else "nonrobust")
    own = np.flatnonzero(theirs.params.index.str.startswith("g["))
    expected = theirs.f_test(np.eye(len(theirs.params))[own]).fvalue
    assert term_tests(ours)[-1].f == pytest.approx(expected, rel=1e-9)
    r, block = np.corrcoef(theirs.model.exog[:, 1:], rowvar=False), slice(0, len(own))
    rest = slice(len(own), None)
    gvif = np.linalg.det(r[block, block]) * np.linalg.det(r[rest, rest]) / np.linalg.det(r)
    assert variance_inflation(ours)["g"] == pytest.approx(gvif, rel=1e-9)


@pytest.mark.filterwarnings("ignore::FutureWarning")
@settings(max_examples=5)
@given(st.integers(0, 10**6))
def test_influence_and_residual_tests(seed):
    table, formula = mixed_table(seed, 60), "y ~ g + a + b"
    ours, theirs = fitted(table, formula), their_fit(table, formula)
    got, want, x = influence(ours), theirs.get_influence(), theirs.model.exog
    assert_allclose(got.leverage, want.hat_matrix_diag)
    assert_allclose(got.student_residual, want.resid_studentized_external)
    assert_allclose(got.cooks_d, want.cooks_distance[0])
    assert_allclose(got.dffits, want.dffits[0])
    assert_allclose(dfbetas(ours, np.arange(60)).T, want.dfbetas, 1e-6)
    assert error_sizes(ours).press == pytest.approx(want.ess_press)
    assert variance_inflation(ours)["b"] == pytest.approx(variance_inflation_factor(x, 4))
    tests, e = residual_tests(ours), theirs.resid
    assert tests["breusch_pagan"].p == pytest.approx(diagnostic.het_breuschpagan(e, x)[1])
    assert tests["durbin_watson"].statistic == pytest.approx(stattools.durbin_watson(e))
    assert tests["jarque_bera"].p == pytest.approx(stattools.jarque_bera(e)[1])
    assert tests["breusch_godfrey"].p == pytest.approx(
        diagnostic.acorr_breusch_godfrey(theirs, 1)[1]
    )
    assert tests["reset"].p == pytest.approx(diagnostic.linear_reset(theirs, 3, use_f=True).pvalue)


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize("order", [None, "b"])
def test_residual_tests_run_across_blocks(order):
    table, formula = mixed_table(1, 300_000), "y ~ g + a + b"
    ours = fitted(table, formula, order=order)
    ordered = pd.DataFrame(table).sort_values(order, kind="stable") if order else table
    theirs = their_fit(ordered, formula)
    tests, e = residual_tests(ours), theirs.resid
    expected = {
        "breusch_pagan": diagnostic.het_breuschpagan(e, theirs.model.exog)[0],
        "durbin_watson": stattools.durbin_watson(e),
        "jarque_bera": stattools.jarque_bera(e)[0],
        "breusch_godfrey": diagnostic.acorr_breusch_godfrey(theirs, 1)[0],
        "reset": diagnostic.linear_reset(theirs, 3, use_f=True).statistic,
    }
    assert {name: test.statistic for name, test in tests.items()} == pytest.approx(expected)
    assert error_sizes(ours).mae == pytest.approx(e.abs().mean())


@pytest.mark.parametrize("n", [3, 4, 5, 6, 11, 12, 100, 5000])
def test_shapiro_wilk(n):
    values = np.random.default_rng(n).standard_t(20, n)
    assert shapiro_wilk(values) == pytest.approx(tuple(stats.shapiro(values)), rel=2e-5)


def test_standardised_estimates_and_partial_correlations():
    table = mixed_table(3, 80)
    ours = fitted(table, "y ~ a + b")
    scaled = their_fit(table | {k: stats.zscore(table[k]) for k in "yab"}, "y ~ a + b")
    assert_allclose(standardised(ours)[1:], scaled.params.iloc[1:])
    left = [their_fit(table, f"{name} ~ b").resid for name in "ya"]
    assert partial_correlations(ours)[1] == pytest.approx(np.corrcoef(left)[0, 1])
    semi_partial = np.corrcoef(table["y"], left[1])[0, 1]
    assert semi_partial_correlations(ours)[1] == pytest.approx(semi_partial)


@pytest.mark.parametrize("n", [300, 20_000])
def test_the_bootstrap_is_seeded_and_agrees_with_the_sandwich(n):
    table = mixed_table(4, n)
    errors = [
        coefficients(fitted(table, "y ~ a + b + g", errors=kind, seed=seed).model).std_error
        for kind, seed in [(CovarianceType.BOOTSTRAP, 1)] * 2
        + [(CovarianceType.BOOTSTRAP, 2), (CovarianceType.HC1, 0)]
    ]
    assert np.array_equal(errors[0], errors[1])
    assert not np.array_equal(errors[0], errors[2])
    assert_allclose(errors[0], errors[3], 0.12)
