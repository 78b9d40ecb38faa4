"""What is said of simple slopes, against statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from linreg_gui.present.effects.pages import page_of
from linreg_gui.stats.questions.question import At, Slope
from tests.fitting import fitted


@pytest.fixture(scope="module")
def table():
    x, z, u, noise = np.random.default_rng(1).normal(size=(4, 80))
    return {"y": x + 0.15 * x * z + noise, "x": x, "z": z, "u": u}


def test_simple_slopes_are_named_and_tested_for_a_difference(table):
    p = smf.ols("y ~ x * z", pd.DataFrame(table)).fit().pvalues["x:z"]
    page = page_of(fitted(table, "y ~ x * z"), Slope("x", (At("z"),)))
    verdict = "differ" if p < 0.05 else "do not clearly differ"
    assert page.sentence.endswith(f"The slopes {verdict} (p = {p:.3f}).")
    marks = [page.table.fields[0].text(at).partition(" ")[2] for at in range(3)]
    assert marks == ["(−1 SD)", "(mean)", "(+1 SD)"]


def test_an_interval_across_zero_gives_each_end_its_direction(table):
    low, high = smf.ols("y ~ x + u", pd.DataFrame(table)).fit().conf_int().loc["u"]
    sentence = page_of(fitted(table, "y ~ x + u"), Slope("u")).sentence
    assert low < 0 < high and f"{-low:.3g} lower" in sentence and f"{high:.3g} higher" in sentence
