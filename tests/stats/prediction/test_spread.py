"""New cases and unknowns whose weight is not given."""

import numpy as np
import pytest

from linreg_gui.data.dataset import dataset_of
from linreg_gui.present.calibration.samples import typed_unknowns
from linreg_gui.present.predict.typed_cases import typed_case
from linreg_gui.project.files.model_file import load_model, save_model
from linreg_gui.stats.calibration.curve import curve_of
from linreg_gui.stats.prediction.predict import predict
from linreg_gui.stats.prediction.saved_model import saved_model
from linreg_gui.stats.prediction.spread import spread_along
from tests.stats.made_up import fitted

LEVELS, SDS = np.arange(0.0, 60, 10), np.array([0.6, 0.8, 1.0, 1.7, 2.3, 3.1])
X, SD = np.tile(LEVELS, 5), np.tile(SDS, 5)
Y = 3 + 2 * X + SD * np.random.default_rng(0).normal(size=30)


@pytest.fixture(scope="module")
def fit():
    return fitted({"x": X, "y": Y, "sd": SD}, "y ~ x", weights="1/sd^2")


def test_each_unknown_has_the_spread_of_the_standards_near_it(fit):
    (slope, _), covariance = np.polyfit(X, Y, 1, w=1 / SD, cov="unscaled")
    unknowns, _ = typed_unknowns(curve_of(saved_model(fit)), "low: 15\nhigh: 90", {})
    for found in (unknown.found for unknown in unknowns):
        row = np.array([found.x, 1])
        variance = np.interp(found.x, LEVELS, SDS) ** 2 + row @ covariance @ row
        assert found.std_error == pytest.approx(fit.model.sigma * np.sqrt(variance) / slope)


def test_a_saved_model_keeps_it_and_a_case_s_own_weight_comes_first(fit, tmp_path):
    save_model(fit, tmp_path / "m.json")
    saved = load_model(tmp_path / "m.json")
    typed = predict(saved.model, typed_case(saved, {"x": "45"})).pi_high[0]
    found = predict(saved.model, dataset_of({"x": [45] * 3, "sd": [np.nan, 2.7, 9]})).pi_high
    assert typed == pytest.approx(found[0]) == pytest.approx(found[1])
    assert found[2] > typed + 5


def test_weights_that_do_not_follow_the_fit_are_pooled():
    weights = np.random.default_rng(0).uniform(1, 50, 15)
    pooled = spread_along(np.arange(15.0), weights, np.ones(15)).weights_at(np.array([0, 7.5, 14]))
    assert pooled == pytest.approx(np.full(3, 1 / np.mean(1 / weights)))
