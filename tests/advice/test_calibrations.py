"""Standards with replicates, blanks and slips: what is blamed, and which weights are offered."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats
from statsmodels.stats.anova import anova_lm

from linreg_gui.model.spec import CovarianceType, Method
from tests.advice.simulation import after, by_check, findings, fitted

X = np.repeat([0, 0.5, 1, 2.5, 5, 10, 25, 50], 3)


def standards(seed, x=X):
    """The SD is 15 at a blank, and 1.2% of the signal far above it."""
    return {
        "x": x,
        "y": 40 + 1250 * x + 15 * (x + 1) * np.random.default_rng(seed).normal(size=len(x)),
    }


@pytest.mark.parametrize("options", [{}, {"errors": CovarianceType.HC3}])
def test_a_fan_with_blanks_is_offered_weights_that_keep_them_and_find_their_spread(options):
    spreads = []
    for seed in range(20):
        result = fitted(standards(seed), "y ~ x", **options)
        for remedy in by_check(result)["equal_variance"].remedies[:1]:
            if remedy.label.startswith("Weight by 1/(x + "):
                weighted = after(result, remedy)
                assert weighted.n == len(X)
                spreads.append(weighted.model.sigma / np.sqrt(weighted.problem.weights[0]))
    assert len(spreads) >= 14 and np.median(spreads) == pytest.approx(15, rel=0.3)


@pytest.mark.parametrize(("shift", "power"), [(-20, 1), (1000, 1), (0, -1)])
def test_weights_suit_a_predictor_of_any_origin_and_a_spread_that_falls(shift, power):
    random = np.random.default_rng(0)
    x = np.append(0, random.uniform(0, 40, 299))
    y = x + (x + 2) ** power * random.normal(size=300)
    result = fitted({"x": x + shift, "y": y}, "y ~ x")
    remedy = next(each for each in by_check(result)["equal_variance"].remedies if each.spec.weights)
    weights = after(result, remedy).problem.weights
    assert np.std(np.log(weights * (x + 2) ** (2 * power))) < 0.3


def test_one_slip_is_the_only_firm_problem_even_in_a_fan():
    columns = standards(0)
    columns["y"][13] *= 10
    found = findings(columns, "y ~ x")
    assert [name for name, each in found.items() if each.is_firm] == ["influence"]
    for each in (found["normality"], found["equal_variance"]):
        assert "row 14" in each.text.lower() and each.caveat
        assert not each.remedies


def test_the_top_of_a_long_tail_is_not_taken_for_a_slip():
    x = np.linspace(0, 1, 40)
    noise = stats.norm.ppf((np.random.default_rng(0).permutation(40) + 0.5) / 40)
    found = findings({"x": x, "y": np.exp(x + 2 * noise)}, "y ~ x")["normality"]
    assert found.remedies[0].label == "Use log(y)"


def test_a_fault_that_comes_from_a_discounted_row_is_answered_by_hubers_fit():
    x = np.arange(4.0, 15)
    y = 4 + 0.346 * x + 4.2 * (x == 13) + np.resize([0.003, -0.003], 11)
    found = findings({"x": x, "y": y}, "y ~ x", method=Method.HUBER)
    assert found["equal_variance"].answered and "row 10" in found["equal_variance"].consequence
    assert not any(each.remedies or "p-values" in each.text for each in found.values())


def test_a_row_flagged_by_cooks_distance_is_described_by_it():
    columns = standards(1, X[3:])
    columns["y"] = 1250 * X[3:] * (1 + 0.02 * np.resize([1, 0, -1], 21))
    columns["y"][0] *= 1.025
    found = findings(columns, "y ~ x", weights="1/x^2")["influence"]
    scaled = pd.DataFrame({"y": columns["y"] / X[3:], "inverse": 1 / X[3:]})
    theirs = smf.ols("y ~ inverse", scaled).fit().get_influence()
    assert found.verdict == "unclear" and found.message == (
        f"Without row 1, the intercept moves by {theirs.dfbetas[0, 1]:.1f} standard errors "
        f"(Cook's distance {theirs.cooks_distance[0][0]:.2f})."
    )


def test_replicates_add_the_test_of_lack_of_fit():
    frame = pd.DataFrame({"x": X, "y": X + np.random.default_rng(0).normal(size=len(X))})
    test = anova_lm(*(smf.ols(each, frame).fit() for each in ("y ~ x", "y ~ C(x)"))).iloc[1]
    found = findings({name: frame[name].to_numpy() for name in frame}, "y ~ x")["linearity"]
    line = found.evidence[-1]
    assert line.p == pytest.approx(test["Pr(>F)"]) and f"p = {line.p:.3f}" in found.message
    assert stats.ncf.cdf(test["F"], 6, 16, len(X) * line.upper**2) == pytest.approx(0.05, abs=1e-4)


def test_a_standard_that_was_made_up_wrongly_shows_as_lack_of_fit():
    y = X + 2 * (X == 2.5) + np.random.default_rng(0).normal(0, 0.2, len(X))
    found = findings({"x": X, "y": y}, "y ~ x")["linearity"]
    assert not found.is_quiet and "replicates' means stray" in found.message


@pytest.mark.parametrize("row", [0, -1])
def test_neither_weights_nor_a_transform_explain_away_a_slip_at_one_end(row):
    blamed = 0
    for seed in range(20):
        random = np.random.default_rng(seed)
        x = np.sort(random.uniform(1, 10, 24))
        y = 20 + 3 * x + random.normal(size=24)
        y[row] *= (10, 0.1, 2, 1.4)[seed % 4]
        blamed += findings({"x": x, "y": y}, "y ~ x")["influence"].is_firm
    assert blamed == 20


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("weights", ["1/x", "x > 4"])
def test_new_weights_suit_the_rows_that_the_old_ones_left_out(weights):
    x = np.repeat(np.arange(21.0), 10)
    y = 3 * x + np.exp(x / 6) * np.random.default_rng(1).normal(size=len(x))
    result = fitted({"x": x, "y": y}, "y ~ x", weights=weights)
    remedies = by_check(result)["equal_variance"].remedies
    assert remedies and all(after(result, each).n >= result.n for each in remedies)
