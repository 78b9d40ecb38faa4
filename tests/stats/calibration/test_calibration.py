import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.anova import anova_lm

from linreg_gui.data.dataset import Dataset, dataset_of
from linreg_gui.errors import LinregError
from linreg_gui.model.formula.parser import parse_formula
from linreg_gui.model.spec import ModelSpec
from linreg_gui.present.calibration.samples import typed_unknowns
from linreg_gui.stats.calibration.curve import back_calculate, curve_of, estimate, height
from linreg_gui.stats.calibration.detection_limits import Noise, limits
from linreg_gui.stats.calibration.standards import standards
from linreg_gui.stats.diagnostics.lack_of_fit import lack_of_fit
from linreg_gui.stats.fit import fit
from linreg_gui.stats.prediction.saved_model import saved_model

X = np.repeat([1.0, 2, 5, 10, 20, 40], 3)
NOISE = np.random.default_rng(3).normal(size=len(X))
Y = 0.3 + 2 * X - 0.01 * X**2 + 0.2 * NOISE
NOTHING = Dataset(())


def calibrated(formula="y ~ x", y=Y, x=X, weights=None):
    dataset = dataset_of({"x": x, "y": y, "w": 1 / (1 + x), "z": np.cos(x)})
    result = fit(dataset, ModelSpec(parse_formula(formula), weights=weights))
    return curve_of(saved_model(result)), result


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("readings", [[30.0], [12.0, 12.4, 11.9]])
def test_a_line_follows_the_textbook_and_fieller(readings, sign):
    line, n, m = stats.linregress(X, Y), len(X), len(readings)
    s = np.sqrt(np.sum((Y - line.intercept - line.slope * X) ** 2) / (n - 2))
    sxx, t = np.sum((X - X.mean()) ** 2), stats.t.ppf(0.975, n - 2)
    x = (np.mean(readings) - line.intercept) / line.slope
    error = s / line.slope * np.sqrt(1 / m + 1 / n + (x - X.mean()) ** 2 / sxx)
    g = (t * s / line.slope) ** 2 / sxx
    reach = t * s / line.slope * np.sqrt((1 - g) * (1 / m + 1 / n) + (x - X.mean()) ** 2 / sxx)
    found = estimate(calibrated(y=sign * Y)[0], sign * np.array(readings), NOTHING)
    assert (found.x, found.std_error) == pytest.approx((x, error), rel=1e-8)
    assert found.interval == pytest.approx((x - t * error, x + t * error), rel=1e-8)
    fieller = X.mean() + (x - X.mean() + np.array([-reach, reach])) / (1 - g)
    assert found.exact == pytest.approx(fieller, rel=1e-8)


@pytest.mark.parametrize(
    ("weights", "of_rows", "of_sample"),
    [
        ("1/x^2", 1 / X**2, lambda x: 1 / x**2),
        ("1/y", 1 / Y, lambda x: 1 / 30),
        ("w", 1 / (1 + X), lambda x: 0.25),
    ],
)
def test_a_weighted_curve_agrees_with_statsmodels(weights, of_rows, of_sample):
    oracle = smf.wls("y ~ x + I(x**2)", pd.DataFrame({"x": X, "y": Y}), weights=of_rows).fit()
    a, b, c = oracle.params
    x = (-b + np.sqrt(b**2 - 4 * c * (a - 30))) / (2 * c)
    variance = (
        oracle.get_prediction(pd.DataFrame({"x": [x]}), weights=1).var_pred_mean[0]
        + oracle.scale / of_sample(x) / 2
    )
    curve, _ = calibrated("y ~ poly(x, 2)", weights=weights)
    found = estimate(curve, np.array([29.0, 31]), dataset_of({"w": [0.25]}))
    assert found.x == pytest.approx(x, rel=1e-10)
    assert found.std_error == pytest.approx(np.sqrt(variance) / (b + 2 * c * x), rel=1e-7)


def test_a_log_log_curve_averages_the_logs():
    b, a = np.polyfit(np.log(X), np.log(Y), 1)
    found = estimate(calibrated("log(y) ~ log(x)")[0], np.array([0.01, 0.04]), NOTHING)
    assert found.x == pytest.approx(np.exp((np.log(0.02) - a) / b), rel=1e-9)


@settings(max_examples=25)
@given(
    st.sampled_from(["y ~ x", "y ~ x - 1", "y ~ poly(x, 3)", "y ~ sqrt(x)", "log(y) ~ log(x)"]),
    st.sampled_from([1e-9, 1, 1e9]),
    st.floats(1, 40),
)
def test_reading_back_undoes_the_curve(formula, unit, x):
    curve, _ = calibrated(formula, x=X * unit)
    back = back_calculate(curve, height(curve.saved, np.array([x * unit])))
    assert back[0] == pytest.approx(x * unit, rel=1e-9, abs=0)


def test_a_flat_line_has_no_bounds():
    found = estimate(calibrated(y=NOISE + 0.001 * X)[0], np.array([0.0]), NOTHING)
    assert found.exact == (-np.inf, np.inf)


def test_what_cannot_be_read_back_says_why():
    hill, _ = calibrated("y ~ poly(x, 2)", y=900 - (X - 30) ** 2 + NOISE)
    assert estimate(hill, np.array([500.0]), NOTHING).x == pytest.approx(10, abs=0.1)
    with pytest.raises(LinregError, match="more than one x"):
        estimate(hill, np.array([850.0]), NOTHING)
    with pytest.raises(LinregError, match="never reaches"):
        estimate(hill, np.array([950.0]), NOTHING)
    with pytest.raises(LinregError, match="undefined"):
        estimate(calibrated("log(y) ~ x")[0], np.array([-1.0]), NOTHING)
    for formula in ("y ~ x + z", "y ~ factor(x)", "y ~ 1"):
        with pytest.raises(LinregError, match="exactly one predictor"):
            calibrated(formula)


@pytest.mark.parametrize("weights", [None, "w"])
def test_lack_of_fit_is_the_test_against_a_mean_for_each_standard(weights):
    frame, w = pd.DataFrame({"x": X, "y": Y}), 1 / (1 + X) if weights else 1.0
    oracle = anova_lm(*(smf.wls(f, frame, weights=w).fit() for f in ("y ~ x", "y ~ C(x)"))).iloc[1]
    test = lack_of_fit(calibrated(weights=weights)[1])
    assert (test.df, test.df_pure) == (4, 12)
    assert (test.f, test.p) == pytest.approx((oracle["F"], oracle["Pr(>F)"]), rel=1e-8)
    assert lack_of_fit(calibrated(x=X[::3], y=Y[::3])[1]) is None


def test_recovery_and_limits():
    curve, result = calibrated(x=X - 1)
    oracle = smf.ols("y ~ x", pd.DataFrame({"x": X - 1, "y": Y})).fit()
    a, b = oracle.params
    back, found = ((Y - a) / b).reshape(6, 3), standards(curve, result)
    np.testing.assert_allclose(found.found, back.mean(axis=1))
    np.testing.assert_allclose(found.recovery, [np.nan, *back.mean(axis=1)[1:] / (X[3::3] - 1)])
    np.testing.assert_allclose(found.relative_sd[2:], stats.variation(back, axis=1, ddof=1)[2:])
    lowest = limits(curve, result)[-1]
    assert lowest.source is Noise.FIT
    assert (lowest.detection, lowest.quantitation) == pytest.approx(
        np.array([3.3, 10]) * np.sqrt(oracle.scale) / b
    )


def test_weighted_limits_use_the_spread_at_the_lowest_standard():
    oracle = smf.wls("y ~ x", pd.DataFrame({"x": X, "y": Y}), weights=1 / (1 + X)).fit()
    expected = 3.3 * np.sqrt(2 * oracle.scale) / oracle.params["x"]
    for weights in ("w", "1/(1 + x)"):
        assert limits(*calibrated(weights=weights))[-1].detection == pytest.approx(expected)


@pytest.mark.parametrize(
    ("line", "name", "readings"),
    [
        ("12 12,5", "Sample 1", [12, 12.5]),
        ("1.2e1\t12.5", "Sample 1", [12, 12.5]),
        ("Well 3: 12", "Well 3", [12]),
        ("Diluted 1:10: 12", "Diluted 1:10", [12]),
        ("Diluted 1:10\t12", "Diluted 1:10", [12]),
        ("2024-017\t12", "2024-017", [12]),
        ("QC 2\t12\t\t12.5\t", "QC 2", [12, 12.5]),
    ],
)
def test_a_line_holds_a_name_and_replicates(line, name, readings):
    curve = calibrated()[0]
    [unknown], _ = typed_unknowns(curve, f"\n{line}\n\n", {})
    assert (unknown.name, unknown.found.readings) == (name, len(readings))
    assert unknown.found.x == estimate(curve, np.array(readings, float), NOTHING).x


@pytest.mark.parametrize(
    ("cells", "readings"),
    [
        ("12,48\tn.a.", (12.48,)),
        ("-\t12\t#N/A", (12,)),
        ("12\t<LOD", ()),
        ("12\tn.d.", ()),
        ("12 - 13", ()),
    ],
)
def test_a_missing_replicate_is_skipped_but_a_censored_one_is_not(cells, readings):
    [unknown], hint = typed_unknowns(calibrated()[0], f"QC 10\t{cells}", {})
    assert (unknown.readings, unknown.skipped) == (readings, bool(readings))
    assert ("bias" in hint) == ("d" in cells.lower())


def test_weights_do_not_shrink_the_noise_below_that_at_the_lowest_standard():
    curve = calibrated(weights="1/x^2")[0]
    oracle = smf.wls("y ~ x", pd.DataFrame({"x": X, "y": Y}), weights=1 / X**2).fit()
    a, b = oracle.params
    variance = oracle.scale * X.min() ** 2 + np.array([1, 0.1]) @ oracle.cov_params() @ [1, 0.1]
    found = estimate(curve, np.array([a + 0.1 * b]), NOTHING)
    assert found.std_error == pytest.approx(np.sqrt(variance) / b)


def test_a_faulty_line_leaves_the_others_alone():
    curve, result = calibrated()
    (first, second), hint = typed_unknowns(curve, "Well 3 12\n7 30", {})
    assert first.found is None and first.fault == "“Well” is not plainly a number."
    assert "colon" in hint
    assert second.found.scatter == pytest.approx(np.std([7, 30], ddof=1) / result.model.sigma)
