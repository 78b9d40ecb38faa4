"""The quantile solver, against a general solver of linear programmes."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

from linreg_gui.solvers.quantile.solver import check_loss, quantile_regression
from linreg_gui.solvers.robust.dense import Dense

SHAPES = ["smooth", "tied", "half exact", "rare levels", "wild", "offset"]


def made(shape, seed, rows):
    random = np.random.default_rng(seed)
    x = np.column_stack([np.ones(rows), random.normal(size=(rows, 3))])
    noise = random.standard_t(2, rows) * (1 + x[:, 1] ** 2)
    if shape == "tied":
        x[:, 1:], noise = random.integers(0, 3, (rows, 3)), random.integers(0, 4, rows)
    elif shape == "half exact":
        noise[: rows // 2] = 0
    elif shape == "rare levels":
        x = np.column_stack([x, np.arange(rows) == 0, np.isin(np.arange(rows), [1, 2])])
    elif shape == "wild":
        noise[:3] = 1e5
    y = x.sum(axis=1) + noise + (1e6 if shape == "offset" else 0)
    counts = random.integers(1, 4, rows) if seed % 2 else np.ones(rows)
    return Dense(np.linalg.qr(x)[0].T.copy(), y, counts * 1.0)


def assert_least(data, quantile):
    residuals = data.y - quantile_regression(data, quantile) @ data.x
    x, y = data.x * data.counts, residuals * data.counts
    dual = linprog(-y, A_eq=x, b_eq=(1 - quantile) * x.sum(axis=1), bounds=(0, 1))
    least = check_loss(residuals + dual.eqlin.marginals @ data.x, quantile, data.counts)
    assert check_loss(residuals, quantile, data.counts) <= least * (1 + 1e-9)
    assert np.count_nonzero(np.abs(residuals) < 1e-8) >= data.width


@settings(max_examples=40)
@given(st.sampled_from(SHAPES), st.integers(0, 10**6), st.integers(12, 90), st.integers(1, 19))
def test_ends_on_a_vertex_of_least_loss(shape, seed, rows, twentieths):
    assert_least(made(shape, seed, rows), twentieths / 20)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_long_table_is_solved_exactly_from_part_of_it(shape):
    assert_least(made(shape, 1, 3500), 0.8)
