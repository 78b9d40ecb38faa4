"""Held-out errors of models that the folds cannot determine, and of series."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from linreg_gui.model.spec import Method
from linreg_gui.stats.estimators.tuning import tune
from linreg_gui.stats.selection.comparison import compare
from linreg_gui.stats.selection.folds import make_folds
from linreg_gui.stats.selection.validation import cross_validate
from tests.stats.made_up import fitted


def wavy():
    x = np.array([1, 2, 3, 4, 5, 6, 6, 7, 8, 8, 9, 10.0])
    return {"x": x, "y": np.sin(x / 2) + np.random.default_rng(1).normal(0, 0.3, 12)}


@pytest.mark.parametrize("degree", range(5, 10))
@pytest.mark.parametrize("seed", range(3))
def test_a_polynomial_has_its_true_error_or_none(degree, seed):
    columns = wavy()
    x, y = columns["x"], columns["y"]
    found = cross_validate(fitted(columns, f"y ~ poly(x, {degree})", seed=seed).problem)
    folds = [found.folds.of_row == fold for fold in range(10)]
    if any(len(set(x[~held])) <= degree for held in folds):
        assert np.isnan(found.rmse)
        return
    errors = [y[h] - np.polynomial.Polynomial.fit(x[~h], y[~h], degree)(x[h]) for h in folds]
    assert found.rmse == pytest.approx(np.sqrt(np.mean(np.concatenate(errors) ** 2)), rel=1e-4)


def test_an_undetermined_model_ranks_last_and_the_others_are_still_ranked():
    found = compare({f"{k}": fitted(wavy(), f"y ~ poly(x, {k})") for k in (3, 5, 9)}, {})
    assert [entry.undetermined for entry in found.entries] == [False, False, True]
    assert found.best["cv_rmse"] == ["3"]


def test_curves_within_small_groups_are_undetermined_but_a_rare_level_or_flag_is_not():
    random = np.random.default_rng(0)
    columns = {"x": random.normal(size=200), "y": random.normal(size=200)}
    columns |= {"four": [f"g{k // 4}" for k in range(200)], "flag": np.arange(200.0) == 7}
    columns |= {"flag": columns["flag"] * 1.0, "rare": ["r", "r"] + ["a", "b"] * 99}
    assert np.isnan(cross_validate(fitted(columns, "y ~ four * poly(x, 3)").problem).rmse)
    for formula in ("y ~ rare * x", "y ~ x + flag"):
        assert 0.8 < cross_validate(fitted(columns, formula).problem).rmse < 1.5


def series(rows=100, seed=0):
    random = np.random.default_rng(seed)
    t = random.permutation(rows).astype(float)
    return {"t": t, "y": 0.1 * t + np.cumsum(random.normal(size=rows))[t.astype(int)]}


@pytest.mark.parametrize("degree", [1, 5])
def test_a_series_is_predicted_from_its_past(degree):
    columns = series()
    t, y = columns["t"], columns["y"]

    def errors(start, stop):
        ahead = (start <= t) & (t < stop)
        return y[ahead] - np.polynomial.Polynomial.fit(t[t < start], y[t < start], degree)(t[ahead])

    found = cross_validate(fitted(columns, f"y ~ poly(t, {degree})", order="t").problem)
    rolled = np.concatenate([errors(start, start + 10) for start in range(50, 100, 10)])
    assert found.rmse == pytest.approx(np.sqrt(np.mean(rolled**2)))
    assert found.holdout_rmse == pytest.approx(np.sqrt(np.mean(errors(80, 100) ** 2)))


def test_one_model_with_an_order_sets_the_folds_of_all():
    fits = {"5": fitted(series(), "y ~ poly(t, 5)"), "1": fitted(series(), "y ~ t", order="t")}
    found = compare(fits, {})
    assert all(entry.folds.rolling for entry in found.entries)
    assert found.best["cv_rmse"] == found.best["holdout_rmse"] == ["1"]


@pytest.mark.parametrize("order", [{"order": "year"}, {"in_order": True}])
def test_a_panel_is_cut_by_period_across_its_groups(order):
    columns = series(120) | {"firm": np.arange(120) // 20, "year": np.arange(120) % 20}
    folds = make_folds(fitted(columns, "y ~ t", cluster="firm", **order).problem)
    assert folds.rolling
    assert_allclose(folds.of_row, columns["year"] // 2)


def test_groups_that_follow_one_another_stay_whole():
    columns = series(91)
    columns["batch"] = 20 - columns["t"] // 7
    folds = make_folds(fitted(columns, "y ~ t", cluster="batch", order="t").problem)
    assert len(set(zip(columns["batch"], folds.of_row, strict=True))) == 13
    assert (np.diff(folds.of_row[np.argsort(columns["t"])]) >= 0).all()


def test_before_and_after_are_not_a_series():
    columns = series(40) | {"wave": np.arange(40) % 2}
    assert not make_folds(fitted(columns, "y ~ t", order="wave").problem).rolling


def test_the_penalty_of_a_series_is_chosen_by_forecasts():
    columns = series()
    t, y = columns["t"], columns["y"]
    problem = fitted(columns, "y ~ t", order="t", method=Method.RIDGE).problem
    tuning = tune(problem, make_folds(problem))[0]
    z, squares = t / t.std(), []
    for start in range(50, 100, 10):
        past, ahead = t < start, (start <= t) & (t < start + 10)
        slopes = np.cov(z[past], y[past], ddof=0)[0, 1] / (z[past].var() + tuning.penalties)
        squares.append(
            (y[ahead] - y[past].mean() - np.outer(slopes, z[ahead] - z[past].mean())) ** 2
        )
    assert_allclose(tuning.mse, np.hstack(squares).mean(axis=1))


def test_a_penalised_forecast_does_not_see_the_future():
    columns = series()
    changed = columns | {"y": np.where(columns["t"] >= 90, columns["y"][::-1], columns["y"])}
    first, second = (
        cross_validate(fitted(table, "y ~ t", order="t", method=Method.RIDGE).problem).predictions
        for table in (columns, changed)
    )
    assert np.isfinite(first[columns["t"] >= 50]).all()
    assert_allclose(first, second, rtol=0.02, atol=0.05)
