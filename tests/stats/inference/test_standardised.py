"""Standardised estimates are those of the same model fitted to standardised variables."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

from linreg_gui.stats.inference.standardised import standardised, standardised_errors
from tests.fitting import fitted, mixed_table


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("poly(a, 3)", "a + I(a**2) + I(a**3)"),
        ("a + b + a^2 + b^2 + a:b", "a + b + I(a**2) + I(b**2) + a:b"),
        ("a + b + I(a * b)", "a + b + a:b"),
        ("a + h + b + a:h + a:b + h:b + a:h:b", "a + h + b + a:h + a:b + h:b + a:h:b"),
        ("a + I(center(a)^2)", "a + I(a**2)"),
    ],
)
def test_variables_are_standardised_before_terms_are_formed(ours, theirs):
    table = mixed_table(5, 90)
    numbers = {name: table[name] for name in "yab"} | {"h": 1.0 * (table["h"] == "h1")}
    scaled = pd.DataFrame(numbers).apply(lambda v: (v - v.mean()) / v.std())
    fit, oracle = fitted(table, f"y ~ {ours}"), smf.ols(f"y ~ {theirs}", scaled).fit()
    assert_allclose(standardised(fit)[1:], oracle.params.iloc[1:], rtol=1e-8)
    assert_allclose(standardised_errors(fit)[1:], oracle.bse.iloc[1:], rtol=1e-8)


def test_they_do_not_depend_on_origins_or_units_under_weights():
    table = mixed_table(6, 90)
    moved = table | {"a": 1000 + 3 * table["a"], "b": table["b"] / 7 - 20}
    before, after = (fitted(t, "y ~ poly(a, 2) * g + a:b + b", weights="w") for t in (table, moved))
    assert_allclose(standardised(after), standardised(before), rtol=1e-7)


def test_a_lone_power_is_a_variable_of_its_own():
    table = mixed_table(7, 50)
    r = np.corrcoef(table["a"] ** 2, table["y"])[0, 1]
    assert standardised(fitted(table, "y ~ a^2"))[1] == pytest.approx(r)
