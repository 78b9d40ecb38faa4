"""Forecasts, against closed forms, simulation and R."""

import shutil
import subprocess

import numpy as np
import pytest

from linreg_gui.data.dataset import dataset_of, numbers
from linreg_gui.errors import LinregError
from linreg_gui.model.formula.parser import parse_formula
from linreg_gui.model.spec import ModelSpec
from linreg_gui.stats.fit import fit
from linreg_gui.stats.forecast.backtest import backtest
from linreg_gui.stats.forecast.forecast import forecast
from linreg_gui.stats.forecast.future import future_of
from linreg_gui.stats.inference.distributions import t_critical


def autoregressive(random, n, rho):
    values = random.normal(size=n + 50)
    for at in range(1, len(values)):
        values[at] += rho * values[at - 1]
    return values[50:]


def fitted(formula, columns, **options):
    columns = {"t": np.arange(len(columns["y"]))} | columns
    return fit(dataset_of(columns), ModelSpec(parse_formula(formula), order="t", **options))


def ahead(result, steps):
    return forecast(result, future_of(result, steps))


def sds(result, found):
    """The SDs due to the estimates, and to the errors still to come."""
    critical = t_critical(0.95, result.df_residual)
    mean, case = ((end - found.fit) / critical for end in (found.ci_high, found.pi_high))
    return mean, np.sqrt(case**2 - mean**2)


def test_a_lagged_response_is_fed_forward():
    y = 10 + autoregressive(np.random.default_rng(0), 90, 0.7)
    result = fitted("y ~ lag(y) + lag(y, 3)", {"y": y})

    def path(b, shock=0.0):
        values = list(y)
        for step in range(8):
            values.append(b[0] + b[1] * values[-1] + b[2] * values[-3] + shock * (step == 0))
        return np.array(values[90:])

    b, found = result.model.estimates, ahead(result, 8).prediction
    np.testing.assert_allclose(found.fit, path(b), rtol=1e-10)
    root = result.factor.original_root * result.model.sigma
    slopes = np.array([(path(b + 1e-6 * way) - path(b - 1e-6 * way)) / 2e-6 for way in root.T])
    of_estimates, of_errors = sds(result, found)
    np.testing.assert_allclose(of_estimates, np.linalg.norm(slopes, axis=0), rtol=1e-5)
    responses = path(b, 1.0) - path(b)
    np.testing.assert_allclose(of_errors, result.model.sigma * np.cumsum(responses**2) ** 0.5)


def test_a_change_in_logs_is_summed_back():
    logs = np.cumsum(np.random.default_rng(1).normal(0.02, 0.1, 60))
    result, steps = fitted("diff(log(y)) ~ 1", {"y": np.exp(logs)}), np.arange(1, 7)
    found, changes = ahead(result, 6), np.diff(logs)
    np.testing.assert_allclose(found.prediction.fit, changes.mean())
    np.testing.assert_allclose(np.log(found.original.fit), logs[-1] + steps * changes.mean())
    half = t_critical(0.95, 58) * changes.std(ddof=1) * np.sqrt(steps + steps**2 / 59)
    np.testing.assert_allclose(np.log(found.original.pi_high / found.original.fit), half, rtol=1e-6)
    np.testing.assert_allclose(found.mean, np.exp(logs[-1]) * np.exp(changes).mean() ** steps)


@pytest.mark.skipif(shutil.which("Rscript") is None, reason="R is not installed")
def test_ar1_errors_carry_on_as_in_predict_arima():
    y = 3 + 0.1 * np.arange(70) + autoregressive(np.random.default_rng(2), 70, 0.6)
    result = fitted("y ~ t", {"y": y}, method="ar1")
    fixed = ", ".join(map(str, [result.model.rho, *result.model.estimates]))
    code = f"""m <- arima(c({", ".join(map(str, y))}), c(1, 0, 0), xreg = 0:69, fixed = c({fixed}),
        transform.pars = FALSE); p <- predict(m, 6, newxreg = 70:75)
        cat(format(c(p$pred, p$se / sqrt(m$sigma2)), digits = 12))"""
    done = subprocess.run(["Rscript", "-"], input=code, capture_output=True, text=True, check=True)
    theirs, found = np.array(done.stdout.split(), float), ahead(result, 6).prediction
    np.testing.assert_allclose(found.fit, theirs[:6], rtol=1e-8)
    np.testing.assert_allclose(sds(result, found)[1] / result.model.sigma, theirs[6:], rtol=1e-8)


@pytest.mark.parametrize(
    ("formula", "method", "summed"),
    [("y ~ lag(y)", "normal", False), ("y ~ t", "ar1", False), ("diff(y) ~ 1", "ar1", True)],
)
def test_the_bands_cover(formula, method, summed):
    """Each fit is scored on its true chance of covering, so that few series are needed."""
    from scipy.special import ndtr

    random, rho, chances = np.random.default_rng(3), 0.6, []
    powers = rho ** np.arange(9)
    for _ in range(40):
        u = autoregressive(random, 150, rho)
        y, centre, responses = u, u[-1] * powers[1:], powers[:-1]
        if summed:
            y, centre, responses = np.cumsum(u), u.sum() + np.cumsum(centre), np.cumsum(responses)
        found = ahead(fitted(formula, {"y": y}, method=method), 8).shown
        ends = (np.array([found.pi_low, found.pi_high]) - centre) / np.cumsum(responses**2) ** 0.5
        chances.append(ndtr(ends[1]) - ndtr(ends[0]))
    np.testing.assert_allclose(np.mean(chances, axis=0), 0.95, atol=0.02)


def test_other_predictors_are_asked_for_only_as_far_as_they_are_needed():
    x, z, y = np.random.default_rng(4).normal(size=(3, 40))
    columns = {"y": y, "x": x, "z": z, "q": list("abcd") * 10}
    result = fitted("y ~ diff(x) + lag(z, 3) + q", columns)
    future = future_of(result, 3)
    assert (future.lacking(), future.continued) == (["x"], ("q",))
    assert future_of(result, 5).asked == {"x": 5, "z": 2}
    b = result.model.estimates
    expected = b[0] + b[1] * np.diff([x[-1], 1, 2, 4]) + b[2] * z[-3:] + [0, b[3], b[4]]
    found = forecast(result, future.given([numbers("x", [1, 2, 4])]))
    np.testing.assert_allclose(found.prediction.fit, expected)


def test_trailing_rows_give_the_future_values():
    x, y = np.random.default_rng(5).normal(size=(2, 30))
    result = fitted("y ~ x", {"y": np.append(y[:27], [np.nan] * 3), "x": x})
    found = ahead(result, 3)
    assert found.paths.future.times.tolist() == [27, 28, 29]
    np.testing.assert_allclose(
        found.prediction.fit, np.polyval(np.polyfit(x[:27], y[:27], 1), x[27:])
    )


@pytest.mark.parametrize("formula", ["y ~ lag(y) + g", "y ~ lag(y) | g"])
def test_each_series_of_a_panel_goes_on_from_its_own_last_value(formula):
    random = np.random.default_rng(6)
    y = np.concatenate([level + autoregressive(random, 30, 0.5) for level in (0, 5, 9)])
    columns = {"y": y[:-1], "g": np.repeat(list("abc"), 30)[:-1], "t": np.tile(range(30), 3)[:-1]}
    found = ahead(fitted(formula, columns, cluster="g"), 2)
    a, slope, b, _ = fitted("y ~ lag(y) + g", columns, cluster="g").model.estimates
    first = np.array([a, a + b]) + slope * y[[29, 59]]
    expected = np.stack([first, np.array([a, a + b]) + slope * first], axis=1)
    np.testing.assert_allclose(found.prediction.fit, expected.ravel())
    assert found.paths.future.ended == 1 and np.isfinite(found.prediction.pi_low).all()


def test_the_back_test_sees_nothing_of_the_last_fifth():
    y = 10 + autoregressive(np.random.default_rng(7), 51, 0.8)
    test = backtest(fitted("y ~ lag(y)", {"y": y}))
    expected = ahead(fitted("y ~ lag(y)", {"y": y[:41]}), 10).prediction.fit
    np.testing.assert_allclose(test.predicted, expected)
    assert test.rmse == pytest.approx(np.mean((y[41:] - expected) ** 2) ** 0.5)
    assert test.naive_rmse == pytest.approx(np.mean((y[41:] - y[40]) ** 2) ** 0.5)


def test_a_response_that_cannot_be_turned_back_is_not_fed_forward():
    x, y = np.random.default_rng(8).uniform(1, 2, (2, 30))
    with pytest.raises(LinregError, match="cannot be fed"):
        ahead(fitted("I(y / x) ~ lag(y)", {"y": y, "x": x}), 3)


def test_rows_taken_as_they_stand_are_numbered_on():
    y = autoregressive(np.random.default_rng(0), 30, 0.5)
    result = fit(dataset_of({"y": y}), ModelSpec(parse_formula("y ~ lag(y)"), in_order=True))
    assert future_of(result, 3).times.tolist() == [31, 32, 33]
