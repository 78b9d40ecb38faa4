from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.linear_model import ElasticNet, Ridge

from linreg_gui import progress
from linreg_gui.errors import LinregError
from linreg_gui.model.spec import Method
from linreg_gui.present.estimators.penalised import penalty_summary
from linreg_gui.present.estimators.table import method_figures, remarks
from linreg_gui.stats.inference.coefficients import coefficients
from linreg_gui.stats.problem import Unfittable
from linreg_gui.stats.selection.folds import make_folds
from linreg_gui.stats.selection.validation import cross_validate
from tests.stats.made_up import columns_of, fitted, made_up

RATIOS = {Method.RIDGE: 0, Method.LASSO: 1, Method.ELASTIC_NET: 0.5}


def spreads(x, w):
    return np.sqrt(np.average((x - np.average(x, 0, w)) ** 2, 0, w))


def peer(z, y, w, penalty, ratio, intercept=True):
    if ratio == 0:
        return Ridge(penalty * w.sum(), fit_intercept=intercept, solver="svd").fit(z, y, w)
    model = ElasticNet(penalty, l1_ratio=ratio, fit_intercept=intercept, tol=1e-12, max_iter=10**5)
    return model.fit(z, y, w)


@pytest.mark.parametrize(
    ("method", "shape", "weighted", "intercept"),
    list(product(RATIOS, [(60, 6), (15, 40)], [False, True], [True, False])),
)
def test_equals_scikit_learn(method, shape, weighted, intercept):
    x, y, w = made_up(*shape)
    formula = "y ~ . - w" + ("" if intercept else " - 1")
    options = {"method": method, "penalty": 0.2, "weights": "w" if weighted else None}
    fit = fitted(columns_of(x, y, w=w), formula, **options)
    w = w if weighted else np.ones(len(y))
    theirs = peer(x / spreads(x, w), y, w, 0.2, RATIOS[method], intercept)
    expected = [theirs.intercept_] * intercept + list(theirs.coef_ / spreads(x, w))
    assert_allclose(fit.model.estimates, expected, rtol=1e-6, atol=1e-8)
    assert fit.explained + fit.rss == pytest.approx(fit.problem.tss)


@settings(max_examples=60)
@given(
    st.integers(0, 10**6),
    st.integers(3, 30),
    st.integers(2, 40),
    st.sampled_from([0, 0.01, 0.5, 1, 1]),
    st.floats(-5, 1),
    st.sampled_from(["plain", "copy", "sum", "near", "coarse"]),
)
def test_meets_the_conditions_for_a_minimum(seed, rows, width, ratio, log_penalty, quirk):
    x, y, _ = made_up(rows, width, seed)
    extra = {"copy": -x[:, 0], "sum": x[:, 0] + x[:, 1], "near": x[:, 0] + 1e-7 * y}
    x = np.column_stack([x, extra[quirk]]) if quirk in extra else x
    x = 1.0 * (x > np.median(x, 0)) if quirk == "coarse" else x
    penalty = 10**log_penalty
    fit = fitted(
        columns_of(x, y), "y ~ .", method=Method.ELASTIC_NET, penalty=penalty, l1_ratio=ratio
    )
    b = fit.model.estimates[1:] * x.std(0)
    pull = (x - x.mean(0)).T @ fit.residuals / rows / x.std(0) - penalty * (1 - ratio) * b
    assert abs(fit.residuals.mean()) < 1e-9
    assert_allclose(pull[b != 0], penalty * ratio * np.sign(b[b != 0]), atol=1e-8)
    assert (np.abs(pull[b == 0]) <= penalty * ratio + 1e-8).all()


@pytest.mark.parametrize(("method", "shape"), list(product(RATIOS, [(50, 5), (20, 30)])))
def test_the_chosen_penalty_has_the_least_error_of_real_refits(method, shape):
    x, y, w = made_up(*shape)
    fit = fitted(columns_of(x, y, w=w), "y ~ . - w", method=method, weights="w")
    tuning, folds, z = fit.details.tuning, make_folds(fit.problem).of_row, x / spreads(x, w)
    for index in (5, 25):
        predictions = np.empty(len(y))
        for held in (folds == fold for fold in range(10)):
            model = peer(z[~held], y[~held], w[~held], tuning.penalties[index], RATIOS[method])
            predictions[held] = model.predict(z[held])
        assert tuning.mse[index] == pytest.approx(np.average((y - predictions) ** 2, 0, w))
    assert fit.details.penalty == tuning.penalties[tuning.mse.argmin()]
    options = {"method": method, "weights": "w", "penalty": tuning.penalties[25]}
    fixed = fitted(columns_of(x, y, w=w), "y ~ . - w", **options)
    assert_allclose(cross_validate(fixed.problem).predictions, predictions, atol=1e-6)
    assert_allclose(fixed.model.estimates[1:] * spreads(x, w), tuning.path[25], atol=1e-7)


def test_the_lasso_finds_a_few_true_features_among_many():
    random = np.random.default_rng(3)
    x = random.normal(size=(80, 600))
    y = 3 * x[:, 7] - 2 * x[:, 300] + 0.3 * random.normal(size=80)
    fit = fitted(columns_of(x, y), "y ~ .", method=Method.LASSO)
    assert set(np.argsort(-np.abs(fit.model.estimates[1:]))[:2]) == {7, 300}
    assert fit.rank == 1 + penalty_summary(fit)["nonzero"]
    assert cross_validate(fit.problem).rmse < 0.5


@pytest.mark.parametrize("method", RATIOS)
def test_shows_no_p_values_and_says_why(method):
    x, y, _ = made_up(40, 3)
    fit = fitted(columns_of(x, y, same=np.full(40, 0.1)), "y ~ .", method=method)
    assert np.isnan(coefficients(fit.model).p).all()
    assert f"{fit.details.penalty:.4g}" in remarks(fit)[0] and "p-values" in remarks(fit)[0]
    assert [fit.model.design.names[each.column] for each in fit.model.dropped] == ["same"]
    assert [each.title for each in method_figures(fit)] == [
        "Coefficient path",
        "Choosing the penalty",
    ]


@pytest.mark.parametrize(("method", "unit"), list(product(RATIOS, [1e-6, 1e6])))
def test_clear_data_is_hardly_shrunk_whatever_its_units(method, unit):
    x = np.random.default_rng(0).normal(size=(200, 2))
    y = (x @ [2, -1] + 1e-3 * np.sin(np.arange(200))) * unit
    fit = fitted(columns_of(x + 1.7e9, y), "y ~ .", method=method)
    assert_allclose(fit.model.estimates[1:], [2 * unit, -unit], rtol=1e-3)


@pytest.mark.parametrize(("method", "rows"), list(product(RATIOS, [2, 3, 12])))
@pytest.mark.parametrize("formula", ["y ~ 1", "y ~ same", "y ~ .", "y ~ same - 1"])
def test_next_to_nothing_can_still_be_fitted_and_drawn(method, rows, formula):
    x, y, _ = made_up(rows, 2)
    fit = fitted(columns_of(x, y, same=np.ones(rows)), formula, method=method)
    assert fit.rss <= fit.problem.tss * (1 + 1e-12)
    assert all(np.isfinite(figure.frame).all() for figure in method_figures(fit))
    assert np.isfinite(cross_validate(fit.problem).rmse)


def test_ridge_counts_its_effective_coefficients():
    x, y, _ = made_up(30, 50)
    fit = fitted(columns_of(x, y), "y ~ .", method=Method.RIDGE, penalty=2.0)
    z = (x - x.mean(0)) / x.std(0)
    df = 1 + np.trace(z @ np.linalg.solve(z.T @ z + 60 * np.eye(50), z.T))
    assert fit.details.effective_df == pytest.approx(df)
    assert fit.model.sigma == pytest.approx(np.sqrt(fit.rss / (30 - df)))


def test_no_penalty_is_least_squares_where_that_exists():
    columns = columns_of(*made_up(8, 9)[:2])
    fit = fitted(columns, "y ~ x0 + x1", method=Method.LASSO, penalty=0)
    assert_allclose(fit.model.estimates, fitted(columns, "y ~ x0 + x1").model.estimates)
    with pytest.raises(Unfittable, match="penalty of 0"):
        fitted(columns, "y ~ .", method=Method.LASSO, penalty=0)


def test_values_too_large_to_square_are_refused():
    x, y, _ = made_up(20, 2)
    with pytest.raises(LinregError, match="too large"):
        fitted(columns_of(x * 1e200, y), "y ~ .", method=Method.RIDGE)


def test_can_be_cancelled_on_its_path():
    seen = []
    watcher = progress.Watcher(
        lambda: "Choosing the penalty" in seen, lambda text, _: seen.append(text)
    )
    with progress.watching(watcher), pytest.raises(progress.Cancelled):
        fitted(columns_of(*made_up(30, 5)[:2]), "y ~ .", method=Method.LASSO)
    assert seen.count("Choosing the penalty") == 1
