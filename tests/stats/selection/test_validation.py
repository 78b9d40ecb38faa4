import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from linreg_gui.stats.selection.folds import make_folds
from linreg_gui.stats.selection.validation import cross_validate
from tests.stats.made_up import columns_of, fitted, made_up, modelled


def refitted(x, y, w, held):
    roots = np.sqrt(w[~held])
    return x[held] @ np.linalg.lstsq(x[~held] * roots[:, None], y[~held] * roots)[0]


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.integers(9, 70), st.booleans(), st.booleans())
def test_equals_real_refits(seed, rows, weighted, intercept):
    x, y, w = made_up(rows, 3, seed)
    columns = columns_of(x, y, w=w, twice=2 * x[:, 0])
    formula = "y ~ . - w" + ("" if intercept else " - 1")
    found = cross_validate(
        fitted(columns, formula, weights="w" if weighted else None, seed=seed).problem
    )
    x, w = np.column_stack([np.ones(rows), x]) if intercept else x, w ** int(weighted)
    errors = np.empty(rows)
    for held in (found.folds.of_row == fold for fold in range(min(rows, 10))):
        errors[held] = y[held] - refitted(x, y, w, held)
    assert found.rmse == pytest.approx(np.sqrt(np.average(errors**2, weights=w)))
    assert found.rmse_original == pytest.approx(np.sqrt(np.mean(errors**2)))
    held = found.folds.of_row < 2
    errors = y[held] - refitted(x, y, w, held)
    assert found.holdout_rmse == pytest.approx(np.sqrt(np.average(errors**2, weights=w[held])))


def test_keeps_its_digits_on_an_ill_conditioned_design():
    random = np.random.default_rng(0)
    x = random.uniform(-9, -3, 80)
    columns = {"x": x, "c": (x + 6) / 3, "y": np.sin(x) + 0.01 * random.normal(size=80)}
    raw, centred = (cross_validate(fitted(columns, f"y ~ poly({v}, 10)").problem) for v in "xc")
    assert_allclose(raw.predictions, centred.predictions, atol=1e-6)


@pytest.mark.parametrize("levels", [3, 60])
@pytest.mark.parametrize("formula", ["y ~ x + g", "y ~ x + g - 1"])
@pytest.mark.parametrize("rare", ["a", "z"])
def test_a_level_that_training_lacks_counts_as_the_average_level(levels, formula, rare):
    random = np.random.default_rng(0)
    codes, x = np.arange(600) % levels, random.normal(size=600)
    y = 3 * x + codes + random.normal(size=600)
    names = [rare] + [f"g{code}" for code in codes[1:]]
    found = cross_validate(fitted({"x": x, "g": names, "y": y}, formula).problem)
    kept = found.folds.of_row != found.folds.of_row[0]
    b = np.linalg.lstsq(np.column_stack([x, np.eye(levels)[codes]])[kept], y[kept])[0]
    assert found.predictions[0] == pytest.approx(b[0] * x[0] + b[1:][codes[1:]].mean())


def test_folds_are_even_seeded_and_tied_to_the_rows():
    columns = columns_of(*made_up(203, 3)[:2])
    folds = make_folds(fitted(columns, "y ~ x0").problem).of_row
    assert set(np.bincount(folds)) == {20, 21}
    assert_array_equal(folds, make_folds(fitted(columns, "exp(y) ~ x1 + x2").problem).of_row)
    assert (folds != make_folds(fitted(columns, "y ~ x0", seed=1).problem).of_row).mean() > 0.8
    without_first = modelled(columns, "y ~ x0").excluding(np.array([0])).fit()
    assert (make_folds(without_first.problem).of_row != folds[1:]).sum() < 10


def test_groups_are_held_out_whole():
    groups = np.arange(60) % 6
    folds = make_folds(
        fitted(columns_of(*made_up(60, 2)[:2], g=groups), "y ~ x0", cluster="g").problem
    )
    assert (
        folds.count
        == len(set(folds.of_row))
        == len(set(zip(groups, folds.of_row, strict=True)))
        == 6
    )


def test_a_transformed_response_is_also_judged_in_its_own_units():
    x, y, w = made_up(50, 2)
    columns = columns_of(x, np.exp(y / 4), w=w)
    found = cross_validate(fitted(columns, "log(y) ~ x0 + x1").problem)
    errors = columns["y"] - np.exp(found.predictions)
    assert found.rmse_original == pytest.approx(np.sqrt(np.mean(errors**2)))
    assert np.isnan(cross_validate(fitted(columns, "I(y / w) ~ x0").problem).rmse_original)
