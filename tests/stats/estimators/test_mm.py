import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from linreg_gui.advice.finding import Check, Verdict
from linreg_gui.advice.review import review
from linreg_gui.model.spec import CovarianceType, Method
from linreg_gui.present.estimators.table import own_r_squared
from linreg_gui.present.notices import model_notices
from linreg_gui.stats.inference.anova import term_tests
from linreg_gui.stats.inference.coefficients import coefficients
from linreg_gui.stats.inference.measures import measures
from linreg_gui.stats.problem import Unfittable
from linreg_gui.stats.selection.comparison import compare
from tests.stats.made_up import columns_of, fitted, made_up


def mm_fit(columns, formula="y ~ .", **options):
    return fitted(columns, formula, method=Method.MM, **options)


def spoiled(rows, seed=0, share=0.3):
    """A plane, with a tight group of rows far out in both x and y."""
    x, y, _ = made_up(rows, 2, seed)
    bad = int(rows * share)
    x[:bad, 0] = x[:bad, 0] / 10 + 10 * x[:, 0].std()
    y[:bad] = y[:bad] / 10 - 30
    return x, y, bad


@settings(max_examples=6, derandomize=True)
@given(st.integers(0, 10**6), st.sampled_from([100, 5000]))
def test_a_group_of_far_out_rows_gets_no_weight(seed, rows):
    x, y, bad = spoiled(rows, seed)
    fit, clean = mm_fit(columns_of(x, y)), fitted(columns_of(x[bad:], y[bad:]), "y ~ .").model
    assert not fit.details.weights[:bad].any()
    assert (np.abs(fit.model.estimates - clean.estimates) < clean.covariance.std_errors).all()


def test_on_normal_errors_it_is_nearly_least_squares():
    columns = columns_of(*made_up(5000, 2)[:2])
    usual = fitted(columns, "y ~ .")
    for method in (Method.MM, Method.HUBER):
        fit = fitted(columns, "y ~ .", method=method)
        efficiency = (usual.model.covariance.std_errors / fit.model.covariance.std_errors) ** 2
        assert_allclose(efficiency, 0.95, atol=0.04)
        assert own_r_squared(fit).value == pytest.approx(measures(usual).r_squared, abs=0.005)


@pytest.mark.parametrize("wild", [1e6, 1e10])
def test_how_wild_a_predictor_is_makes_no_difference(wild):
    x, y, _ = made_up(60, 2)
    x[3, 0] = 1e3
    expected = mm_fit(columns_of(x.copy(), y))
    x[3, 0] = wild
    fit = mm_fit(columns_of(x, y))
    assert_allclose(coefficients(fit.model).t, coefficients(expected.model).t, rtol=1e-5)
    assert measures(fit).r_squared < 0 < own_r_squared(fit).value


def test_among_many_levels_none_is_fitted_to_its_outlier():
    random = np.random.default_rng(3)
    level, x = np.arange(200) % 40, random.normal(size=200)
    y = level + x + random.normal(0, 0.3, 200) + 30 * (np.arange(200) < 40)
    fit = mm_fit({"y": y, "x": x, "g": level}, "y ~ x + factor(g)")
    assert fit.details.set_aside.tolist() == list(range(40))


@pytest.mark.parametrize("method", [Method.MM, Method.QUANTILE])
def test_a_level_of_one_row_loses_only_its_own_error(method):
    x, y, _ = made_up(3001, 2)
    columns = columns_of(x, y, g=["a", "b"] * 1500 + ["c"])
    whole = coefficients(fitted(columns, "y ~ .", method=method).model)
    rest = {name: values[:-1] for name, values in columns.items()}
    without = coefficients(fitted(rest, "y ~ .", method=method).model)
    assert_allclose(whole.std_error, [*without.std_error, np.nan], rtol=0.02)


def test_over_half_of_the_rows_on_a_line_give_that_line():
    x = np.arange(40.0)
    fit = mm_fit({"x": x, "y": 0.1 + 0.3 * x + np.sin(x) * (x > 23)})
    assert_allclose(fit.model.estimates, [0.1, 0.3], rtol=1e-10)
    assert fit.model.covariance is None and "exactly" in model_notices(fit)[-1]


def test_errors_that_it_cannot_have_are_not_replaced_by_its_own():
    columns = columns_of(*made_up(40, 2)[:2], g=np.arange(40) // 4)
    fit = mm_fit(columns, "y ~ x0", errors=CovarianceType.CLUSTER, cluster="g")
    assert fit.model.covariance is None
    assert "cannot have clustered errors" in model_notices(fit)[0]


def test_too_many_coefficients_are_refused_with_a_way_out():
    with pytest.raises(Unfittable, match="at most 500") as refusal:
        mm_fit({"y": np.arange(1200.0), "g": np.arange(1200) // 2}, "y ~ factor(g)")
    assert refusal.value.ways_out[0][1].method is Method.HUBER


def test_the_checks_are_of_the_rows_that_it_keeps():
    x, y, bad = spoiled(100, share=0.1)
    found = {finding.check: finding for finding in review(mm_fit(columns_of(x, y)))}
    assert found[Check.LINEARITY].verdict is not Verdict.PROBLEM
    assert found[Check.INFLUENCE].answered
    assert found[Check.INFLUENCE].rows.tolist() == list(range(bad))


def test_comparison_tests_an_added_term_and_ranks_by_absolute_error():
    x, y, _ = made_up(60, 2)
    y[:6] += 80
    columns = columns_of(x, y)
    fits = {"A": mm_fit(columns, "y ~ x0"), "B": mm_fit(columns), "C": fitted(columns, "y ~ .")}
    found = compare(fits, {})
    ((small, large, test),) = found.nested
    assert (small, large) == ("A", "B") and found.best["cv_mae"] == ["B"]
    assert test.f == pytest.approx(coefficients(fits["B"].model).t[2] ** 2)
    assert test.f == pytest.approx(term_tests(fits["B"])[1].f)
