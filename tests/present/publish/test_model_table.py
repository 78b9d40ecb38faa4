"""The table of models and the table of correlations, against statsmodels and pandas."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from msgspec.structs import replace
from scipy import stats

from linreg_gui.model.methods import CovarianceType, Method
from linreg_gui.present.publish.descriptives import descriptive_grid
from linreg_gui.present.publish.model_table import model_grid
from linreg_gui.project.publishing import PRESETS, Convention, Stars, Statistic, TableStyle
from tests.fitting import fitted

APA = PRESETS[Convention.APA]


@pytest.fixture(scope="module")
def table():
    random = np.random.default_rng(5)
    x, z, noise = random.normal(size=(3, 90))
    g, firm = np.tile(["a", "b", "c"], 30), np.repeat([*"pqrstu"], 15)
    y = 2 + x + 0.3 * z + (g == "c") + noise
    return {"y": y, "x": x, "z": z, "g": list(g), "firm": list(firm), "n": 1.0 + (x > 0)}


def grid_of(table, *formulas, style=TableStyle(), **options):  # noqa: B008
    return model_grid({text: fitted(table, text, **options) for text in formulas}, style)


def rows(grid):
    return {line.cells[0]: line.cells[1:] for line in grid.lines}


def test_estimates_errors_and_measures_are_those_of_statsmodels(table):
    small, large = (smf.ols(text, pd.DataFrame(table)).fit() for text in ("y ~ x", "y ~ x + g"))
    grid = grid_of(table, "y ~ x", "y ~ x + g")
    assert [line.cells for line in grid.lines[:4]] == [
        ("x", *(f"{each.params['x']:.3f}***" for each in (small, large))),
        ("", *(f"({each.bse['x']:.3f})" for each in (small, large))),
        ("g", "", ""),
        ("a", "", "Ref."),
    ]
    stars = "*" * sum(large.compare_f_test(small)[1] < level for level in (0.1, 0.05, 0.01))
    assert rows(grid)["ΔR²"] == ("", f"{large.rsquared - small.rsquared:.3f}{stars}")
    assert rows(grid)["Adjusted R²"][1] == f"{large.rsquared_adj:.3f}"
    assert rows(grid)["Observations"] == ("90", "90")


def test_apa_sets_intervals_beside_and_drops_leading_zeros(table):
    oracle = smf.ols("y ~ x", pd.DataFrame(table)).fit(cov_type="HC3", use_t=True)
    style = replace(APA, statistics=(Statistic.CI, Statistic.P), stars=Stars.NONE, decimals=1)
    grid = grid_of(table, "y ~ x", style=style, errors=CovarianceType.HC3)
    low, high = oracle.conf_int().loc["x"]
    assert grid.headings == ("Predictor", "B", "95% CI", "p")
    assert rows(grid)["x"] == (f"{oracle.params['x']:.1f}", f"[{low:.1f}, {high:.1f}]", "<.001")
    assert rows(grid)["R²"][0] == f"{oracle.rsquared:.3f}"[1:]
    assert rows(grid)["Standard errors"][0] == "Robust (HC3)"


@pytest.mark.parametrize(
    "pair",
    [
        ("y ~ x", "y ~ z + g"),
        ("y ~ x", "exp(y) ~ x + z"),
        ("y ~ x", "y ~ x + log(z)"),
        ("y ~ 0 + x", "y ~ x + z"),
    ],
)
def test_there_is_no_change_in_r_squared_between_models_that_do_not_compare(table, pair):
    assert "ΔR²" not in rows(grid_of(table, *pair))


def test_each_estimator_has_its_own_measure(table):
    methods = Method.NORMAL, Method.HUBER, Method.QUANTILE, Method.RIDGE
    found = rows(model_grid({m: fitted(table, "y ~ x", method=m) for m in methods}, TableStyle()))
    filled = {name: [at for at, text in enumerate(found[name]) if text] for name in found}
    assert [filled[f"{kind}R²"] for kind in ("", "Robust ", "Pseudo ")] == [[0, 3], [1], [2]]
    assert filled["Adjusted R²"] == [0] and found["Standard errors"][3] == "None"


def test_hidden_terms_and_absorbed_effects_say_yes_or_no(table):
    style = TableStyle(hidden=("g", "Intercept"))
    found = rows(grid_of(table, "y ~ x + g", "y ~ x | firm", style=style))
    assert (found["g"], found["Fixed effects: firm"]) == (("Yes", "No"), ("No", "Yes"))
    assert not {"b", "Constant"} & found.keys()


def test_estimates_against_different_references_do_not_share_a_line(table):
    other = fitted(table, "y ~ g", references=(("g", "c"),))
    found = rows(model_grid({"a": fitted(table, "y ~ g"), "c": other}, APA))
    assert found["b (vs a)"][3] == found["b (vs c)"][0] == "" and found["c"][3] == "Ref."


def test_a_tiny_coefficient_keeps_its_digits(table):
    found = rows(grid_of(table | {"x": table["x"] * 1e4}, "y ~ x", style=APA))
    slope = np.polyfit(table["x"] * 1e4, table["y"], 1)[0]
    assert float(found["x"][0].rstrip("*")) == pytest.approx(slope, rel=0.06)


def test_correlations_are_of_the_models_own_rows_and_counts(table):
    gapped = table | {"z": np.where(table["z"] > 1, np.nan, table["z"])}
    frame = pd.DataFrame(gapped).dropna()
    frame = frame.loc[frame.index.repeat(frame["n"])]
    grid = descriptive_grid(fitted(gapped, "y ~ x + x^2 + z + g", counts="n"), APA)
    r, p = stats.pearsonr(frame["x"], frame["y"])
    assert p < 0.001
    mean, sd = (f"{value:.2f}".replace("-", "−") for value in (frame.x.mean(), frame.x.std()))
    assert grid.lines[1].cells[:5] == ("2. x", mean, sd, f"{r:.2f}***"[1:], "—")
    assert rows(grid)["5. g [b]"][0] == f"{(frame.g == 'b').mean():.2f}"
    assert grid.note.startswith(f"N = {len(frame)},")


def test_apa_gives_the_coefficients_of_standardised_variables(table):
    scores = pd.DataFrame(table)[["y", "x", "z"]].apply(stats.zscore, ddof=1)
    oracle = smf.ols("y ~ x * z", scores).fit().params
    grid = grid_of(table, "y ~ x * z", style=replace(APA, decimals=4))
    assert grid.headings == ("Predictor", "B", "SE", "β") and rows(grid)["Intercept"][2] == ""
    betas = [float(rows(grid)[name][2].replace("−", "-")) for name in ("x", "z", "x × z")]
    assert betas == pytest.approx(oracle[["x", "z", "x:z"]].tolist(), abs=5e-5)
