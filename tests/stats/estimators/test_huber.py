import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from linreg_gui.model.spec import Method
from linreg_gui.present.estimators.robust import huber_summary
from linreg_gui.present.estimators.table import method_figures, remarks
from linreg_gui.stats.selection.validation import cross_validate
from tests.stats.made_up import columns_of, fitted, made_up


def peer(x, y):
    def scale(model, residuals):
        return np.median(np.abs(residuals)) / 0.6745

    return sm.RLM(y, x).fit(scale_est=scale, conv="coefs", tol=1e-12, maxiter=1000)


@settings(max_examples=20)
@given(st.integers(0, 10**6), st.integers(25, 80), st.booleans(), st.booleans())
def test_equals_statsmodels(seed, rows, weighted, intercept):
    x, y, w = made_up(rows, 3, seed)
    y[:3] += 20
    formula = "y ~ . - w" + ("" if intercept else " - 1")
    fit = fitted(
        columns_of(x, y, w=w), formula, method=Method.HUBER, weights="w" if weighted else None
    )
    roots = np.sqrt(w) if weighted else np.ones(rows)
    theirs = peer((sm.add_constant(x) if intercept else x) * roots[:, None], y * roots)
    assert_allclose(fit.model.estimates, theirs.params, rtol=1e-6, atol=1e-8)
    assert_allclose(fit.details.weights, theirs.weights, rtol=1e-6)


@pytest.mark.parametrize("wild", [1e3, 1e12, 1e30])
def test_how_wild_a_value_is_makes_no_difference(wild):
    x, y, _ = made_up(40, 2)
    y[6] = 100
    expected = peer(sm.add_constant(x), y).params
    y[6] = wild
    fit = fitted(columns_of(x, y), "y ~ .", method=Method.HUBER)
    assert_allclose(fit.model.estimates, expected, rtol=1e-7)
    assert fit.details.lightest(1) == [6]
    assert "row 7" in method_figures(fit)[0].layers[-1].texts


def test_most_rows_exactly_on_a_line():
    x = np.arange(20.0)
    fit = fitted({"x": x, "y": 1 + 2 * x + 50 * (x == 9)}, "y ~ x", method=Method.HUBER)
    assert_allclose(fit.model.estimates, [1, 2], rtol=1e-9)
    assert huber_summary(fit)["downweighted"] == 1 and "exactly" in remarks(fit)[1]


def test_settles_on_an_ill_conditioned_design_with_a_redundant_column():
    random = np.random.default_rng(1)
    x = random.uniform(20, 22, 200)
    columns = {"x": x, "c": x - 21, "y": np.sin(3 * x) + 0.01 * random.standard_t(2, 200)}
    fit = fitted(columns, "y ~ poly(x, 6) + c", method=Method.HUBER)
    centred = fitted(columns, "y ~ poly(c, 6)", method=Method.HUBER)
    assert huber_summary(fit)["status"] == "converged" and len(fit.model.dropped) == 1
    assert_allclose(fit.fitted, centred.fitted, atol=1e-5)


def test_held_out_error_equals_real_refits():
    x, y, _ = made_up(60, 2)
    y[:4] -= 15
    found = cross_validate(fitted(columns_of(x, y), "y ~ .", method=Method.HUBER).problem)
    x = sm.add_constant(x)
    for held in (found.folds.of_row == fold for fold in range(10)):
        assert_allclose(
            found.predictions[held], x[held] @ peer(x[~held], y[~held]).params, atol=2e-3
        )


@pytest.mark.parametrize("formula", ["y ~ x + c + g", "y ~ g - 1", "y ~ x:g + h"])
def test_many_levels_equal_their_dummies_written_out(formula):
    random, rows = np.random.default_rng(0), np.arange(660)
    x = random.normal(size=660)
    columns = {"y": x + random.standard_t(3, 660), "x": x, "c": rows % 60 * 1.0}
    columns |= {"g": [f"g{k}" for k in rows % 60], "h": [f"h{k}" for k in rows // 12]}
    fit = fitted(columns, formula, method=Method.HUBER)
    dropped = [column.column for column in fit.model.dropped]
    dummies = np.delete(fit.problem.matrix.block(slice(0, 660)), dropped, axis=0).T
    assert_allclose(fit.fitted, peer(dummies, columns["y"]).fittedvalues, atol=1e-6)
