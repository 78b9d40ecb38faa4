"""Each mode against the plain update rule, and the defaults against numpy's least squares."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linreg_gui import progress
from linreg_gui.data.dataset import dataset_of
from linreg_gui.errors import LinregError
from linreg_gui.model.descent_options import DescentOptions
from linreg_gui.model.formula.parser import parse_formula
from linreg_gui.model.spec import Method, ModelSpec
from linreg_gui.present.estimators.descent import descent_summary
from linreg_gui.present.estimators.table import remarks
from linreg_gui.solvers.descent import cost, updates
from linreg_gui.solvers.descent.run import Status
from linreg_gui.solvers.matrix import Matrix
from linreg_gui.stats.estimators.descent import estimate
from linreg_gui.stats.estimators.descent.estimate import Diverged
from linreg_gui.stats.fit import fit
from linreg_gui.stats.problem import Unfittable

MODES = [Method.BATCH, Method.MINI_BATCH, Method.STOCHASTIC]


def table(rows=103, seed=0):
    random = np.random.default_rng(seed)
    a, b = random.normal(2, 1, rows), random.normal(-1, 2, rows)
    y = 3 + 2 * a - b + random.normal(size=rows)
    return {"y": y, "a": a, "b": b, "w": random.uniform(0.5, 2, rows)}


def descended(columns, method=Method.BATCH, formula="y ~ a + b", weights=None, seed=0, **options):
    dataset = dataset_of(columns)
    spec = ModelSpec(parse_formula(formula, dataset.names), method, weights=weights, seed=seed)
    return fit(dataset, spec.replace(descent=DescentOptions(**options)))


def design(columns, intercept=True):
    return np.column_stack([np.ones(len(columns["y"]))] * intercept + [columns["a"], columns["b"]])


def textbook(x, y, w, rate, epochs, size, random=None, start=None):
    """θ after every step."""
    path = [np.zeros(x.shape[1]) if start is None else np.array(start)]
    for _ in range(epochs):
        order = random.permutation(len(y)) if random else np.arange(len(y))
        for first in range(0, len(y), size):
            rows = order[first : first + size]
            errors = w[rows] * (x[rows] @ path[-1] - y[rows])
            path.append(path[-1] - rate * x[rows].T @ errors / len(rows))
    return np.array(path)


@settings(max_examples=40)
@given(
    method=st.sampled_from(MODES),
    rows=st.integers(5, 300),
    size=st.integers(1, 70),
    epochs=st.integers(1, 12),
    intercept=st.booleans(),
    weighted=st.booleans(),
    shuffle=st.booleans(),
)
def test_a_given_rate_is_followed_step_for_step(
    method, rows, size, epochs, intercept, weighted, shuffle
):
    columns = table(rows, seed=rows)
    x, y, w = design(columns, intercept), columns["y"], columns["w"] ** weighted
    found = descended(
        columns, method, "y ~ a + b" + " - 1" * (not intercept), "w" if weighted else None, seed=7,
        learning_rate=0.004, epochs=epochs, batch_size=size, scaling=False, shuffle=shuffle,
    )  # fmt: skip
    size = {Method.BATCH: rows, Method.STOCHASTIC: 1}.get(method, size)
    path = textbook(x, y, w, 0.004, epochs, size, np.random.default_rng(7) if shuffle else None)
    np.testing.assert_allclose(found.model.estimates, path[-1], rtol=1e-10)
    early = min(len(path), 100)
    assert [point.step for point in found.details.points[:early]] == list(range(early))
    for point in found.details.points:
        np.testing.assert_allclose(point.theta, path[point.step], rtol=1e-10, atol=1e-14)
        assert point.cost == pytest.approx(w @ (x @ point.theta - y) ** 2 / (2 * rows))
    for point in found.details.points[:-1]:
        written = point.theta - point.rate * point.gradient
        np.testing.assert_allclose(written, path[point.step + 1], rtol=1e-10, atol=1e-14)


def test_a_long_table_is_shuffled_ahead_in_the_same_orders():
    columns = table(60_000)
    options = {"learning_rate": 0.004, "epochs": 3, "batch_size": 500, "scaling": False}
    found = descended(columns, Method.MINI_BATCH, seed=7, **options)
    ones, random = np.ones(60_000), np.random.default_rng(7)
    path = textbook(design(columns), columns["y"], ones, 0.004, 3, 500, random)
    np.testing.assert_allclose(found.model.estimates, path[-1], rtol=1e-10)


def test_a_valley_that_could_never_be_crossed_is_given_up_early():
    columns = table(40)
    found = descended(columns | {"a": columns["a"] * 1e5}, Method.STOCHASTIC, scaling=False)
    assert (found.details.status, found.details.epochs) == (Status.LIMIT, 1000)
    assert "very different scales" in remarks(found)[0]


@pytest.mark.parametrize("share", [0.002, 0.9999])
def test_steps_that_are_not_kept_are_still_taken(share):
    columns = table()
    x, start = design(columns), (1.0, -2.0, 0.5)
    rate = share * 2 / np.linalg.eigvalsh(x.T @ x / len(x))[-1]
    found = descended(columns, learning_rate=rate, epochs=5001, scaling=False, start=start)
    path = textbook(x, columns["y"], np.ones(len(x)), rate, 5001, len(x), start=start)
    assert len(found.details.points) < 1000
    np.testing.assert_allclose(found.model.estimates, path[-1], rtol=1e-9)


def test_a_given_rate_applies_to_the_standardised_features():
    columns = table()
    x = design(columns)
    mean, spread = x[:, 1:].mean(axis=0), x[:, 1:].std(axis=0)
    x[:, 1:] = (x[:, 1:] - mean) / spread
    theta = textbook(x, columns["y"], np.ones(len(x)), 0.1, 9, len(x))[-1]
    found = descended(columns, learning_rate=0.1, epochs=9)
    slopes = theta[1:] / spread
    np.testing.assert_allclose(found.model.estimates, [theta[0] - mean @ slopes, *slopes])
    summary = descent_summary(found)
    assert (summary["status"], summary["epochs"], summary["learning_rate"]) == ("limit", 9, 0.1)
    assert summary["stable_rate"] == pytest.approx(2 / np.linalg.eigvalsh(x.T @ x / len(x))[-1])


@pytest.mark.parametrize("method", MODES)
@pytest.mark.parametrize(
    ("formula", "weights"),
    [
        ("y ~ a + b", "w"),
        ("y ~ a + b - 1", None),
        ("y ~ poly(year, 3) + a * b", None),
        ("y ~ 1", None),
    ],
)
def test_the_defaults_reach_the_exact_fit(method, formula, weights):
    columns = table() | {"year": np.arange(1900.0, 2003)}
    exact = descended(columns, Method.NORMAL, formula, weights)
    found = descended(columns, method, formula, weights)
    errors = exact.model.covariance.std_errors
    off = np.abs(found.model.estimates - exact.model.estimates) / errors
    assert found.details.status is Status.CONVERGED
    assert off.max() < (1e-8 if method is Method.BATCH else 0.01)
    assert found.rss == pytest.approx(found.problem.sum_of_squares(found.residuals))
    np.testing.assert_allclose(found.model.covariance.std_errors, errors)


@pytest.mark.parametrize("method", MODES)
def test_a_perfect_fit_far_from_the_origin_converges(method):
    a = 1.7e9 + np.arange(40.0)
    found = descended({"y": 2 * a + 5, "a": a}, method, "y ~ a")
    assert found.details.status is Status.CONVERGED
    assert found.model.estimates[1] == pytest.approx(2, rel=1e-6)


def test_redundant_and_constant_columns_are_dropped_as_in_the_exact_fit():
    columns = table()
    columns |= {"c": columns["a"] - columns["b"], "k": np.full(103, 4.0)}
    found = descended(columns, formula="y ~ k + a + b + c")
    assert [found.model.design.names[each.column] for each in found.model.dropped] == ["k", "c"]
    best = np.linalg.lstsq(design(columns), columns["y"])[0]
    np.testing.assert_allclose(found.model.estimates, [best[0], 0, *best[1:], 0])


def test_tiny_steps_are_not_taken_for_convergence():
    found = descended(table(), learning_rate=1e-14)
    assert found.details.status is Status.LIMIT
    assert not found.is_least_squares
    assert found.model.covariance is None
    assert "too small" in remarks(found)[0]
    assert "no standard errors" in remarks(found)[1]


@pytest.mark.parametrize(
    ("method", "rate", "epochs"),
    [(Method.BATCH, 2.5, 2), (Method.BATCH, 1e300, None), (Method.STOCHASTIC, 1.5, None)],
)
def test_a_diverged_run_is_no_model_and_its_ways_out_work(method, rate, epochs):
    with pytest.raises(Diverged) as raised:
        descended(table(), method, learning_rate=rate, epochs=epochs)
    run = raised.value.run
    assert f"learning rate {rate:g} " in str(raised.value)
    assert f"stable limit is {run.surface.stable_rate:.4g}" in str(raised.value)
    for _, spec in raised.value.ways_out:
        assert fit(dataset_of(table()), spec).details.status is not Status.DIVERGED


def test_a_run_of_any_length_keeps_and_announces_few_points():
    columns, heard = table(), []
    columns["b"] *= 1e5
    with progress.watching(progress.Watcher(on_iteration=heard.append)):
        run = descended(columns, scaling=False).details
    assert run.status is Status.CONVERGED
    assert run.epochs > 1e11
    assert [each.run.last for each in heard] == list(run.points)
    assert len(heard) < 5000


def test_an_endless_run_can_be_cancelled():
    heard = []
    watcher = progress.Watcher(lambda: len(heard) > 200, on_iteration=heard.append)
    with progress.watching(watcher), pytest.raises(progress.Cancelled):
        descended(table(), Method.STOCHASTIC, learning_rate=0.01, epochs=10**12)
    assert heard[-1].run.status is None


@pytest.mark.parametrize("method", MODES)
@pytest.mark.parametrize("held", [True, False])
def test_a_very_wide_model_descends_on_the_rows_alone(method, held, monkeypatch):
    columns = table(600) | {"g": np.arange(600.0) % 50, "k": np.full(600, 0.1)}
    formula = "y ~ a + b + k + factor(g)"
    exact = descended(columns, Method.NORMAL, formula, "w")
    stable = descent_summary(descended(columns, formula=formula, weights="w"))["stable_rate"]
    monkeypatch.setattr(estimate, "MAX_EXACT_WIDTH", 10)
    monkeypatch.setattr(updates, "_ALWAYS_HELD_BYTES", 1e9 * held)
    monkeypatch.delattr(Matrix, "cross")
    found = descended(
        columns, method, formula, "w", tolerance=None if method is Method.BATCH else 0.005
    )
    assert found.details.status is Status.CONVERGED
    assert found.rss == pytest.approx(exact.rss, rel=1e-10 if method is Method.BATCH else 1e-3)
    assert descent_summary(found)["stable_rate"] == pytest.approx(stable, rel=5e-3)
    assert [each.column for each in found.model.dropped] == [3]
    assert found.model.covariance is None
    assert "left out" in remarks(found)[-1]


def test_a_bowl_too_large_for_its_axes_is_descended_with_an_adaptive_rate(monkeypatch):
    monkeypatch.setattr(cost, "MAX_AXES_WIDTH", 1)
    columns = table()
    found = descended(columns, scaling=False)
    assert descent_summary(found)["schedule"] == "adaptive"
    best = np.linalg.lstsq(design(columns), columns["y"])[0]
    np.testing.assert_allclose(found.model.estimates, best, rtol=1e-7)


@pytest.mark.parametrize(
    "options",
    [
        {"learning_rate": 0},
        {"learning_rate": np.nan},
        {"epochs": 0},
        {"batch_size": -1},
        {"tolerance": 2},
    ],
)
def test_senseless_settings_are_refused(options):
    with pytest.raises(LinregError):
        DescentOptions(**options)


def test_a_start_of_the_wrong_length_has_a_way_out():
    with pytest.raises(Unfittable, match="2 values") as raised:
        descended(table(), start=(1.0, 2.0))
    assert raised.value.ways_out[0][1].descent.start is None
