import numpy as np
import pytest

from linreg_gui.stats.inference.measures import rmse
from tests.fitting import fitted


@pytest.mark.parametrize("method", ["huber", "mm", "quantile", "deming"])
def test_the_rmse_is_that_of_the_estimators_own_line(method):
    random = np.random.default_rng(0)
    x = random.normal(size=80)
    y = 3 + 2 * x + random.standard_t(3, 80)
    result = fitted({"x": x, "y": y}, "y ~ x", method=method)
    intercept, slope = result.model.estimates
    assert rmse(result) == pytest.approx(np.sqrt(np.mean((y - intercept - slope * x) ** 2)))
