"""The results paragraph's numbers against statsmodels, and its words for each kind of model."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import linreg_gui as linreg
from linreg_gui.model.methods import Method


@pytest.fixture(scope="module")
def frame():
    random = np.random.default_rng(3)
    x, idle = random.uniform(1, 9, (2, 120))
    g, dose = np.tile(["a", "b"], 60), np.repeat([1, 2, 4], 40)
    y = 20 - x + 1.5 * x * (g == "b") + dose + random.normal(size=120)
    bent = 30 - (x - 6) ** 2 + random.normal(size=120)
    return pd.DataFrame({"y": y, "x": x, "idle": idle, "g": g, "dose": dose, "bent": bent})


def numbers(pattern, text):
    found = re.search(pattern.replace("#", r"(−?[\d.]*\d)"), text)
    assert found, text
    return [float(each.replace("−", "-")) for each in found.groups()]


def interval(oracle, contrast):
    test = oracle.t_test(contrast)
    return np.array([test.effect[0], *test.conf_int()[0]])


def test_a_logged_response_is_told_in_percent_with_its_test(frame):
    oracle = smf.ols("np.log(y) ~ x + dose", frame).fit(cov_type="HC3", use_t=True)
    text = linreg.fit(frame, "log(y) ~ x + dose", se="hc3").paragraph("dose")
    pattern = r"y was #% higher for each extra unit of dose \(95% CI #% to #%; .* t\(117\) = #,"
    expected = [*100 * np.expm1(interval(oracle, "dose")), oracle.tvalues["dose"]]
    assert numbers(pattern, text) == pytest.approx(expected, abs=0.051)
    assert "Robust (HC3) standard errors" in text and f"R² = {oracle.rsquared:.3f}" in text


def test_an_interaction_is_tested_and_told_for_each_level(frame):
    oracle = smf.ols("y ~ x * g + dose", frame).fit()
    text = linreg.fit(frame, "y ~ x * g + dose").paragraph("x")
    first = numbers(r"# lower where g = a \(95% CI # to # lower\)", text)
    second = numbers(r"# higher where g = b \(95% CI # to #\)", text)
    assert first == pytest.approx(-interval(oracle, "x")[[0, 2, 1]], abs=0.0051)
    assert second == pytest.approx(interval(oracle, "x + x:g[T.b]"), abs=0.0051)
    assert f"depended on g, F(1, 115) = {oracle.tvalues['x:g[T.b]'] ** 2:.2f}" in text


def test_a_number_used_as_a_category_is_tested_as_one(frame):
    test = smf.ols("y ~ x * g + C(dose)", frame).fit().f_test("C(dose)[T.2], C(dose)[T.4]")
    text = linreg.fit(frame, "y ~ x * g + factor(dose)").paragraph("dose")
    assert f"differed among the 3 levels of dose, F(2, 114) = {test.fvalue:.2f}" in text


def test_a_curve_is_told_between_quartiles_with_its_turn(frame):
    oracle = smf.ols("bent ~ x + I(x**2)", frame).fit()
    low, high = frame.x.quantile([0.25, 0.75])
    text = linreg.fit(frame, "bent ~ x + x^2").paragraph()
    expected = interval(oracle, [0, high - low, high**2 - low**2])
    assert numbers(r"# higher at x = .*? CI # to #;", text) == pytest.approx(expected, abs=0.06)
    assert numbers("highest near x = #", text) == pytest.approx([6], abs=0.15)


def test_a_slope_leaves_alone_a_category_made_from_its_column(frame):
    text = linreg.fit(frame, "bent ~ log(x) + factor(x > 3)").paragraph("x")
    oracle = smf.ols("bent ~ np.log(x) + high", frame.assign(high=frame.x > 3)).fit()
    assert numbers(r"t\(117\) = #", text) == pytest.approx([oracle.tvalues.iloc[2]], abs=0.006)


def test_no_association_is_claimed_where_the_interval_holds_zero(frame):
    text = linreg.fit(frame, "y ~ x * g + dose + idle").paragraph("idle")
    assert re.search(r"no clear association with idle: .* CI [\d.]+ lower to [\d.]+ higher", text)


def test_absorbed_effects_are_named_and_r_squared_is_within_them(frame):
    fit = linreg.fit(frame, "y ~ x | dose")
    within = frame[["x", "y"]] - frame.groupby("dose")[["x", "y"]].transform("mean")
    text = fit.paragraph()
    assert "with fixed effects for dose" in text
    assert f"within R² = {within.corr().iloc[0, 1] ** 2:.3f}" in text


@pytest.mark.parametrize("method", Method)
def test_every_estimator_gives_its_own_estimate_and_an_interval_only_if_it_has_one(frame, method):
    fit = linreg.fit(frame[:40], "y ~ x", method=method, in_order=True)
    slope, text = fit.tidy().iloc[1], fit.paragraph()
    if slope.estimate:
        assert numbers("b = #", text) == pytest.approx([slope.estimate], abs=0.0006)
    assert ("95% CI" in text) == np.isfinite(slope.ci_low) and "nan" not in text
    assert ("R² =" in text) == (method not in ("huber", "mm", "quantile", "deming"))


def test_the_luckiest_of_many_idle_predictors_is_not_made_the_finding(frame):
    noise = pd.DataFrame(np.random.default_rng(1).normal(size=(120, 41))).add_prefix("v")
    fit = linreg.fit(noise, "v0 ~ .")
    assert fit.tidy().p[1:].min() < 0.05
    assert "the 40 predictors showed no clear association" in fit.paragraph()
    assert "singled out dose after" in linreg.fit(frame, "y ~ idle + dose").paragraph()
