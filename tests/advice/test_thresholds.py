"""The sizes at which a departure counts, and the figures that choose between remedies."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.optimize import brentq
from statsmodels.stats.sandwich_covariance import weights_bartlett

from linreg_gui.advice.case import Case
from linreg_gui.advice.finding import Evidence
from linreg_gui.advice.independence.correlation import Correlation
from linreg_gui.advice.independence.series import _lags_fall_short
from linreg_gui.advice.remedies.robust_fits import huber_gain
from linreg_gui.advice.remedies.trials import Trials
from tests.advice.simulation import findings, fitted, table


def test_each_check_has_the_tolerances_of_the_methods_page():
    found = findings(table(0, 300, correlation=0.4), in_order=True)
    assert {check: {line.tolerance for line in own.evidence} for check, own in found.items()} == {
        "linearity": {0.2},
        "independence": {0.2, 1.2},
        "normality": {1.5, 0.5},
        "equal_variance": {1.5},
        "influence": {0.5, 1},
        "collinearity": {10},
    }


def test_newey_west_lags_fall_short_where_true_errors_are_a_fifth_larger():
    def true_over_estimated(rho):
        covariances = rho ** np.arange(2000)
        seen = 2 * weights_bartlett(6) @ covariances[:7] - 1
        return np.sqrt((2 * covariances.sum() - 1) / seen)

    limit = brentq(lambda rho: true_over_estimated(rho) - 1.2, 0.1, 0.95)
    case = Case(fitted(table(0, 100), "y ~ 1", in_order=True, lags=6))
    near = (Correlation(limit + step, Evidence("", 0, 0, 0)) for step in (-0.01, 0.01))
    assert [_lags_fall_short(case, found) for found in near] == [False, True]


def test_the_gain_from_hubers_fit_is_the_ratio_of_the_variances():
    random = np.random.default_rng(0)
    x = random.normal(size=1000)
    y, design = x + random.standard_t(3, 1000), sm.add_constant(x)
    ratio = sm.OLS(y, design).fit().bse[1] / sm.RLM(y, design).fit().bse[1]
    found = huber_gain(Trials(Case(fitted({"x": x, "y": y}, "y ~ x"))))
    assert found == pytest.approx(ratio**2, rel=0.01)
