import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

from linreg_gui.model.spec import Method
from linreg_gui.present.estimators.table import remarks
from linreg_gui.stats.inference.agreement import agreement
from linreg_gui.stats.problem import Unfittable
from tests.stats.made_up import fitted


def instruments(seed=0, slope=1.0, rows=30):
    random = np.random.default_rng(seed)
    truth = random.uniform(100, 200, rows)
    return {"x": truth + random.normal(0, 5, rows), "y": slope * truth + random.normal(0, 5, rows)}


def deming_fit(columns, formula="y ~ x", **options):
    return fitted(columns, formula, method=Method.DEMING, **options)


def principal_axis(x, y, ratio):
    """Deming's line is the first principal axis, once both errors have one size."""
    across, up = np.linalg.eigh(np.cov(x, y / np.sqrt(ratio)))[1][:, 1]
    slope = up / across * np.sqrt(ratio)
    return y.mean() - slope * x.mean(), slope


@settings(max_examples=15)
@given(st.integers(0, 10**6), st.sampled_from([-3, 0.2, 1]), st.sampled_from([1e-4, 1, 2.5, 1e4]))
def test_equals_the_principal_axis_and_its_real_jackknife(seed, slope, ratio):
    columns = instruments(seed, slope)
    model, (x, y) = deming_fit(columns, error_ratio=ratio).model, columns.values()
    assert_allclose(model.estimates, principal_axis(x, y, ratio), rtol=1e-7)
    lines = [principal_axis(np.delete(x, row), np.delete(y, row), ratio) for row in range(30)]
    assert_allclose(model.covariance.std_errors, np.std(lines, axis=0) * 29**0.5, rtol=1e-6)


def test_the_bias_is_a_paired_t_test():
    columns = instruments()
    found, differences = agreement(deming_fit(columns)), columns["y"] - columns["x"]
    paired = stats.ttest_rel(columns["y"], columns["x"])
    ours = found.bias.p, found.bias.ci_low, found.bias.ci_high
    assert_allclose(ours, [paired.pvalue, *paired.confidence_interval()])
    assert_allclose(found.upper_limit.estimate, differences.mean() + 1.96 * differences.std(ddof=1))


def test_the_slope_is_tested_against_1():
    assert "Slope 1 and intercept 0 both fit" in remarks(deming_fit(instruments()))[0]
    steep = deming_fit(instruments(slope=1.3))
    assert "The slope differs from 1" in remarks(steep)[0] and agreement(steep).identity_p < 1e-6


@pytest.mark.parametrize("formula", ["y ~ x + z", "y ~ x + z - 1", "y ~ factor(z)", "y ~ 1"])
def test_only_a_straight_line_is_taken(formula):
    with pytest.raises(Unfittable, match="one numeric predictor"):
        deming_fit(instruments() | {"z": np.arange(30) % 2}, formula)


def test_an_upright_line_is_refused():
    with pytest.raises(Unfittable, match="no line"):
        deming_fit({"x": [1.0, 1, 2, 2], "y": [0.0, 9, 0, 9]})


def test_a_limit_of_agreement_has_the_standard_error_of_bland_and_altman():
    """It is 1.71 s / √n, for large n."""
    columns = instruments(rows=2000)
    found, sd = agreement(deming_fit(columns)), np.std(columns["y"] - columns["x"], ddof=1)
    assert found.lower_limit.std_error == pytest.approx(1.71 * sd / 2000**0.5, rel=1e-3)
