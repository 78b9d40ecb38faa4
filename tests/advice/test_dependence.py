"""Simpson's paradox, seasons, spurious regression, panels and few clusters."""

import numpy as np
import pytest

from linreg_gui.data.dataset import Column, Dataset, Kind, numbers
from linreg_gui.model.formula.parser import parse_formula
from linreg_gui.model.spec import ModelSpec
from linreg_gui.stats.fit import fit
from linreg_gui.stats.inference.coefficients import coefficients
from tests.advice.null_designs import finds_x, follow, panel, treated_clusters, two_series
from tests.advice.simulation import after, by_check, fitted


def independence(result):
    return by_check(result)["independence"]


def labels(finding):
    return [remedy.label for remedy in finding.remedies]


def three_kinds(step):
    """The slope is 1 within each kind. Each kind lies `step` below the one before."""
    random = np.random.default_rng(0)
    kind = random.permutation(np.arange(150) % 3)
    x = 4 * kind + random.normal(size=150)
    y = 30 + x - step * kind + random.normal(size=150)
    return {"y": y, "x": x, "kind": np.array(["p", "q", "r"])[kind]}


def test_a_category_that_reverses_a_slope_is_named_with_both_slopes():
    columns = three_kinds(8)
    result = fitted(columns, "y ~ x")
    found, pooled = independence(result), np.polyfit(columns["x"], columns["y"], 1)[0]
    assert found.verdict == "problem" and "Simpson" in found.consequence
    assert f"−{-pooled:.3g} over all the rows" in found.message and "each kind" in found.message
    last, is_red = follow(result)
    assert last.spec.formula.text == "y ~ x + kind" and not is_red


def test_a_category_that_changes_no_conclusion_is_not_offered():
    assert "Add kind" not in labels(independence(fitted(three_kinds(-1), "y ~ x")))


def test_quarters_are_found_though_neighbours_are_unrelated():
    months = np.datetime64("2000-01") + 3 * np.arange(60)
    days = months.astype("datetime64[D]").astype(float)
    y = np.tile([3, 0, -3, 0], 15) + np.random.default_rng(0).normal(size=60) + days / 1000
    dataset = Dataset((Column("date", Kind.DATE, days), numbers("y", y)))
    result = fit(dataset, ModelSpec(parse_formula("y ~ date")))
    asked = independence(result)
    assert labels(asked) == ["They are in order of date"]
    found = independence(after(result, asked.remedies[0]))
    assert found.verdict == "problem" and "Add quarters" in labels(found)[:2]


def test_a_cycle_in_numbered_periods_is_found():
    t, random = np.arange(140.0), np.random.default_rng(0)
    y = 3 * (t % 7 == 5) + random.normal(size=140)
    found = independence(fitted({"t": t, "y": y}, "y ~ t", order="t"))
    assert found.remedies[0].spec.formula.text == "y ~ t + factor(t %% 7)"


@pytest.mark.parametrize("options", [{}, {"errors": "hac"}, {"order": None}])
def test_unrelated_walks_end_as_unrelated_changes(options):
    result = two_series(3, **options)
    assert finds_x(result) and independence(result).verdict == "problem"
    last, is_red = follow(result)
    assert last.spec.formula.text == "diff(y) ~ diff(x)" and not finds_x(last) and not is_red


def test_a_real_effect_survives_the_changes():
    found = coefficients(follow(two_series(3, effect=0.5))[0].model)
    assert found.low[1] < 0.5 < found.high[1] and found.p[1] < 0.001


def test_newey_west_errors_do_not_allow_for_errors_that_outlast_their_lags():
    found = independence(two_series(0, rho=0.85, n=600, errors="hac"))
    assert found.verdict != "fine" and labels(found)[0] == "Use AR(1) errors"


def test_repeated_times_prompt_a_question_about_the_unit():
    found = independence(panel(0, cluster=None, order="year", errors="hac"))
    answer = found.remedies[0]
    assert found.verdict != "fine" and answer.declares
    assert (answer.spec.cluster, answer.spec.order, answer.spec.errors) == ("unit", "year", "cr2")


def test_a_level_for_each_unit_does_not_excuse_errors_that_follow_one_another():
    found = independence(panel(0))
    assert found.verdict == "problem" and found.remedies[0].spec.errors == "cr2"


def test_clustered_errors_do_not_allow_for_levels_that_make_the_slope():
    result = panel(1, formula="y ~ x", link=1, errors="cluster")
    found = independence(result)
    assert found.verdict == "problem" and labels(found)[0] == "Absorb unit"
    assert finds_x(result) and not finds_x(follow(result)[0])


def test_plain_clustered_errors_are_doubted_where_two_clusters_are_treated():
    result = treated_clusters(0, effect=1)
    result = fit(result.problem.dataset, result.spec.replace(errors="cluster"))
    found = independence(result)
    assert found.verdict == "problem" and labels(found)[0] == "Use CR2 errors"


def test_one_treated_cluster_ends_with_no_p_value_and_says_why():
    last, _ = follow(treated_clusters(0, effect=1, treated=1))
    found = independence(last)
    assert np.isnan(coefficients(last.model).p[1])
    assert found.verdict == "unclear" and found.message == "A single site decides the x slope."
