from fractions import Fraction

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linreg_gui.progress import Cancelled, Watcher, watching
from linreg_gui.solvers.doubled import matmul
from linreg_gui.solvers.least_squares import least_squares
from linreg_gui.solvers.matrix import Matrix


def design(seed, rows, closeness, offset):
    """Three columns that differ by 10^-closeness, 10^offset away from 0."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, 1)) + random.normal(size=(rows, 3)) * 10.0**-closeness
    return x + 10.0**offset, x @ [1, -2, 3] + random.normal(size=rows)


def exact_answer(x, y, weights):
    with mpmath.workdps(90):
        a = mpmath.matrix(np.column_stack([np.ones(len(x)), x]).tolist())
        weighted = a.T * mpmath.diag(weights.tolist())
        answer = mpmath.lu_solve(weighted * a, weighted * mpmath.matrix(y.tolist()))
        return [float(each) for each in answer]


@settings(max_examples=30)
@given(st.integers(0, 10**6), st.integers(0, 7), st.integers(0, 4))
def test_small_problems_are_solved_to_the_last_digits(seed, closeness, offset):
    x, y = design(seed, 20, closeness, offset)
    weights = np.random.default_rng(seed).uniform(0.1, 9, 20)
    found = least_squares(Matrix.of(x), y, weights).estimates
    assert found == pytest.approx(exact_answer(x, y, weights), rel=1e-13)


@pytest.mark.parametrize("closeness", [0, 1, 2, 4, 7])
def test_repeating_the_rows_changes_the_route_and_not_the_answer(closeness):
    x, y = design(1, 20, closeness, 2)
    found = least_squares(Matrix.of(np.tile(x, (4000, 1))), np.tile(y, 4000)).estimates
    assert found == pytest.approx(exact_answer(x, y, np.ones(20)), rel=1e-11)


@pytest.mark.parametrize("closeness", [2, 4])
def test_a_second_pass_over_a_long_table_keeps_the_digits_of_a_short_one(closeness):
    (x, y), times = design(1, 20, closeness, 2), 13_000
    weights = np.random.default_rng(0).uniform(0.1, 9, 20)
    long = least_squares(
        Matrix.of(np.tile(x, (times, 1))), np.tile(y, times), np.tile(weights, times)
    )
    assert long.estimates == pytest.approx(exact_answer(x, y, weights), rel=1e-11)
    short = least_squares(Matrix.of(x), y, weights * times)
    errors = [np.linalg.norm(each.factor.original_root, axis=1) for each in (long, short)]
    assert errors[0] == pytest.approx(errors[1], rel=1e-13)
    assert (long.rss, long.explained) == pytest.approx((short.rss, short.explained), rel=1e-12)


def test_a_close_fit_keeps_the_digits_of_its_residual_sum():
    x, _ = design(2, 80_000, 0, 0)
    noise = np.random.default_rng(0).normal(size=len(x)) * 1e-7
    alone = least_squares(Matrix.of(x), noise).rss
    assert least_squares(Matrix.of(x), x @ [1, 2, 3] + noise).rss == pytest.approx(alone, rel=1e-7)


def test_a_wide_table_shared_among_threads_gives_the_plain_products():
    random = np.random.default_rng(0)
    x, weights = random.normal(size=(20_001, 50)), random.uniform(size=20_001)
    matrix, basis = Matrix.of(x, intercept=False), random.normal(size=(50, 3))
    assert matrix.cross(weights) == pytest.approx(x.T * weights @ x)
    assert matrix.cross_in(basis, None) == pytest.approx((x @ basis).T @ (x @ basis))
    assert matrix.squared_norms(basis) == pytest.approx(np.sum((x @ basis) ** 2, axis=1))


def test_doubled_products_are_good_to_far_beyond_a_double():
    a, b = np.random.default_rng(0).normal(size=(2, 1000))
    high, low = matmul((a[None], 0 * a[None]), (b[:, None], 0 * b[:, None]))
    exact = sum(Fraction(p) * Fraction(q) for p, q in zip(a, b, strict=True))
    assert abs(Fraction(high.item()) + Fraction(low.item()) - exact) < 1e-24


def test_a_fit_can_be_cancelled():
    x, y = design(0, 100, 0, 0)
    with watching(Watcher(cancelled=lambda: True)), pytest.raises(Cancelled):
        least_squares(Matrix.of(x), y)
