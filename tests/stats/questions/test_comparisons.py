"""Adjusted comparisons and type III tests, against SciPy and statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy import stats
from statsmodels.stats.anova import anova_lm
from statsmodels.stats.multitest import multipletests

from linreg_gui.stats.questions import type_three
from linreg_gui.stats.questions.ask import pairs
from linreg_gui.stats.questions.question import Adjustment, Pairs
from tests.fitting import fitted, mixed_table


def compared(table, adjustment):
    return pairs(fitted(table, "y ~ g"), Pairs("g", adjust=adjustment)).answers


def test_tukeys_p_values_and_intervals():
    table = mixed_table(0, 62, levels=4)
    wanted = stats.tukey_hsd(*(table["y"][table["g"] == level] for level in np.unique(table["g"])))
    found, interval = compared(table, Adjustment.TUKEY), wanted.confidence_interval()
    earlier, later = np.triu_indices(4, 1)
    assert_allclose(found.p, wanted.pvalue[later, earlier], 1e-6)
    assert_allclose(found.low, interval.low[later, earlier], 1e-6)
    assert_allclose(found.high, interval.high[later, earlier], 1e-6)


def test_holms_p_values():
    table = mixed_table(0, 200, levels=6)
    wanted = multipletests(compared(table, Adjustment.NONE).p, method="holm")[1]
    assert_allclose(compared(table, Adjustment.HOLM).p, wanted)


@pytest.mark.parametrize("formula", ["y ~ g * h", "y ~ a * g", "y ~ a * g * h"])
def test_type_three_tests_are_those_of_sum_to_zero_contrasts(formula):
    table = mixed_table(1, 90)
    coded = formula.replace("g", "C(g, Sum)").replace("h", "C(h, Sum)")
    theirs = smf.ols(coded, pd.DataFrame(table).astype({"g": object, "h": object})).fit()
    wanted = anova_lm(theirs, typ=3).drop(["Intercept", "Residual"])
    tests = type_three.tests_of_type(fitted(table, formula), 3)
    found = sorted((test.sum_sq, test.df, test.p) for test in tests)
    assert_allclose(found, wanted[["sum_sq", "df", "PR(>F)"]].sort_values("sum_sq"), 1e-6)
