"""The numbers behind the verdicts, against statsmodels and against refitting."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from statsmodels.stats.outliers_influence import variance_inflation_factor

from linreg_gui.advice.case import Case
from linreg_gui.advice.collinearity.vifs import vifs
from linreg_gui.advice.equal_variance.spreads import spreads
from linreg_gui.advice.finding import UPPER, Evidence, Verdict, decide
from linreg_gui.advice.independence.clustered import design_effect
from linreg_gui.advice.independence.correlation import (
    autocorrelations,
    intraclass_correlation,
    lag1_autocorrelation,
)
from linreg_gui.advice.influence.influential_rows import influential_rows
from linreg_gui.advice.linearity.curves import curves
from linreg_gui.advice.rivals.outliers import find_outliers
from linreg_gui.advice.rivals.rival import adjusted_bic
from linreg_gui.advice.sensitivity import sensitivity
from linreg_gui.model.spec import Method
from tests.advice.simulation import FORMULA, fitted, table


@pytest.mark.parametrize(
    ("size", "upper", "p", "verdict"),
    [
        (0.5, 0.7, 0.001, Verdict.PROBLEM),
        (0.5, 0.9, 0.02, Verdict.UNCLEAR),
        (0.05, 0.06, 1e-30, Verdict.FINE),
        (0.15, 0.25, 0.001, Verdict.UNCLEAR),
    ],
)
def test_a_problem_is_both_large_and_beyond_chance(size, upper, p, verdict):
    assert decide([Evidence("", size, upper, 0.2, p)]) is verdict


@pytest.mark.parametrize("levels", [3, 60])
@pytest.mark.parametrize("weights", [None, "c"])
def test_a_curve_probe_is_the_added_term_with_hc3_errors(weights, levels):
    columns = table(1, 5000, curve=0.5, ratio=3)
    columns["kind"] = [f"k{k % levels}" for k in range(5000)]
    found = curves(Case(fitted(columns, FORMULA, weights=weights)))[0]
    frame = pd.DataFrame(columns)
    w = frame.c if weights else 1.0
    added = smf.wls(FORMULA + " + I(a**2)", frame, weights=w).fit(cov_type="HC3")
    size = np.sqrt((smf.wls(FORMULA, frame, weights=w).fit().ssr - added.ssr) / 5000 / added.scale)
    assert found.evidence.name == "Adding square of a"
    assert found.evidence.size == pytest.approx(size)
    assert found.evidence.upper == pytest.approx(size * (1 + UPPER / added.tvalues["I(a ** 2)"]))


def test_the_spread_ratio_is_that_between_the_10th_and_90th_percentiles():
    found = spreads(Case(fitted(table(0, 50_000, ratio=2), FORMULA)))
    along_a = next(each for each in found if each.evidence.name.endswith("along a"))
    assert (along_a.wider, along_a.evidence.size) == ("high", pytest.approx(2, rel=0.1))


def test_influential_rows_and_outliers_match_statsmodels():
    columns = table(2, 80)
    columns["y"][7] += 9
    ours, theirs = fitted(columns, "y ~ a + b"), smf.ols("y ~ a + b", pd.DataFrame(columns)).fit()
    found, influence = influential_rows(ours), theirs.get_influence()
    assert found.cooks_d == pytest.approx(influence.cooks_distance[0][found.positions])
    assert found.max_dfbetas == pytest.approx(
        np.abs(influence.dfbetas[found.positions, 1:]).max(axis=1)
    )
    outliers = np.flatnonzero(theirs.outlier_test()["bonf(p)"] < 0.01)
    assert find_outliers(Case(ours), 0.01).tolist() == outliers.tolist() == [7]
    p = theirs.outlier_test()["bonf(p)"][7]
    assert [len(find_outliers(Case(ours), p * factor)) for factor in (0.9, 1.1)] == [0, 1]


@pytest.mark.parametrize("formula", ["y ~ a + b + c", "y ~ a * b + c", "y ~ a + b + c - 1"])
def test_inflation_is_that_of_the_main_effects(formula):
    columns = table(3, 100)
    x = sm.add_constant(np.column_stack([columns[name] for name in "abc"]))
    expected = {name: variance_inflation_factor(x, k) for k, name in enumerate("abc", 1)}
    found = vifs(fitted(columns, formula))
    assert {each.name: each.vif for each in found} == pytest.approx(expected)


def test_autocorrelations_follow_the_declared_order():
    columns = table(4, 300, correlation=0.5)
    expected = sm.tsa.acf(smf.ols(FORMULA, pd.DataFrame(columns)).fit().resid, nlags=5)[1:]
    order = np.random.default_rng(0).permutation(300)
    shuffled = {name: values[order] for name, values in columns.items()} | {"time": order}
    case = Case(fitted(shuffled, FORMULA, order="time"))
    assert autocorrelations(case, 5) == pytest.approx(expected)


def test_a_level_for_each_small_group_does_not_fake_a_correlation():
    columns = table(5, 1200) | {"kind": [f"k{k // 3:03}" for k in range(1200)]}
    case = Case(fitted(columns, FORMULA))
    assert autocorrelations(case, 1)[0] < -0.25
    assert abs(lag1_autocorrelation(case, None).correlation) < 0.08


def test_the_intraclass_correlation_is_the_groups_share_of_the_variance():
    groups = np.arange(6000) // 6
    columns = table(6, 6000)
    columns["y"] += np.random.default_rng(0).normal(size=1000)[groups]
    found = intraclass_correlation(Case(fitted(columns, FORMULA)), groups)
    assert found.correlation == pytest.approx(0.5, abs=0.04)


def test_the_adjusted_bic_is_the_likelihood_of_the_column_whatever_its_transform():
    columns = table(7, 100)
    plain, logged = (fitted(columns, f"{left} ~ a") for left in ("y", "log(y)"))
    gap = 100 * np.log(logged.rss / plain.rss) + 2 * np.log(columns["y"]).sum()
    assert adjusted_bic(Case(logged)) - adjusted_bic(Case(plain)) == pytest.approx(gap, abs=0.05)
    assert adjusted_bic(Case(fitted(columns, "log10(y) ~ a"))) == pytest.approx(
        adjusted_bic(Case(logged))
    )


def test_sensitivity_gives_classical_robust_and_refitted_estimates():
    columns = table(8, 60, ratio=3)
    frame, found = (
        pd.DataFrame(columns),
        sensitivity(fitted(columns, "y ~ a + b"), np.array([4, 9])),
    )
    model = smf.ols("y ~ a + b", frame)
    assert found.classical.std_error == pytest.approx(model.fit().bse.values)
    assert found.robust.std_error == pytest.approx(model.fit().HC3_se.values)
    without = smf.ols("y ~ a + b", frame.drop([4, 9])).fit()
    assert found.without.estimate == pytest.approx(without.params.values)
    assert found.without.p == pytest.approx(without.pvalues.values)


def test_under_ar1_errors_the_fit_without_flagged_rows_keeps_them():
    columns, rows = table(9, 80, correlation=0.8), np.array([4, 9])
    found = sensitivity(fitted(columns, "y ~ a + b", method=Method.AR1, in_order=True), rows)
    columns["y"][rows] = np.nan
    wanted = fitted(columns, "y ~ a + b", method=Method.AR1, in_order=True).model
    assert found.without.estimate == pytest.approx(wanted.estimates)
    assert found.without.std_error == pytest.approx(wanted.covariance.std_errors)


def test_the_design_effect_is_the_largest_inflation_under_equal_correlation():
    groups = np.arange(60) // 5
    columns = table(10, 60) | {"site": groups}
    columns["a"] += groups
    projector = np.linalg.pinv(sm.add_constant(np.column_stack([columns["a"], columns["b"]])))
    errors = 0.7 * np.eye(60) + 0.3 * np.equal.outer(groups, groups)
    inflations = np.diag(projector @ errors @ projector.T) / np.diag(projector @ projector.T)
    case = Case(fitted(columns, "y ~ a + b", cluster="site"))
    assert design_effect(case, 0.3) == pytest.approx(inflations[1:].max())
