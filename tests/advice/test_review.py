"""The story that each kind of table gets, and that its remedies work."""

import numpy as np
import pytest

from linreg_gui.advice.remedies.trials import MAX_ROWS
from linreg_gui.data.dataset import Column, Dataset, Kind, numbers
from linreg_gui.model.descent_options import DescentOptions
from linreg_gui.model.formula.parser import parse_formula
from linreg_gui.model.spec import CovarianceType, Method, ModelSpec
from linreg_gui.stats.fit import fit
from tests.advice.simulation import ASSUMPTIONS, FORMULA, after, by_check, findings, fitted, table

N = 200
_random = np.random.default_rng(1)
X, Z, E = _random.uniform(1, 10, N), _random.normal(size=N), _random.normal(size=N)
ROW = np.arange(N)


def labels(finding):
    return [each.label for each in finding.remedies]


def problems(found):
    return {name for name, each in found.items() if each.verdict == "problem" and not each.caveat}


def test_clean_tables_seldom_alarm():
    alarms = [
        any(found[check].verdict == "problem" for check in ASSUMPTIONS)
        for n in (30, 300)
        for found in (findings(table(seed, n), in_order=True) for seed in range(50))
    ]
    assert np.mean(alarms) <= 0.05


def test_a_long_clean_table_is_fine_and_a_short_one_unclear():
    assert {each.verdict for each in findings(table(0, 5000), in_order=True).values()} == {"fine"}
    short = findings(table(0, 20))["linearity"]
    assert short.verdict == "unclear" and short.is_quiet and "only 20 rows" in short.message


@pytest.mark.parametrize(
    ("check", "fault"),
    [
        ("linearity", {"curve": 0.03}),
        ("equal_variance", {"ratio": 1.1}),
        ("normality", {"errors": "t30"}),
        ("independence", {"correlation": 0.02}),
    ],
)
def test_a_trivial_fault_is_detectable_but_fine(check, fault):
    found = findings(table(0, 300_000, **fault), in_order=True)[check]
    assert found.verdict == "fine" and "too small to matter" in found.message


@pytest.mark.parametrize(
    ("y", "formula", "words", "remedy"),
    [
        (6 * np.log(X) + E / 2, "y ~ x + z", "x flattens out", "Use log(x)"),
        (20 - (X - 5.5) ** 2 + E, "y ~ x + z", "x rises and then falls", "Add x^2"),
        (Z**3 + E, "y ~ x + z", "z follows an S-shaped curve", "Use poly(z, 3)"),
        (Z**3 + E, "y ~ poly(z, 2)", "z bends", "Use poly(z, 3)"),
        (np.exp(0.3 * (X + Z + E)), "y ~ x + z", "too low at both ends", "Use log(y)"),
        (X + 3 * Z + 0.6 * X * Z + E, "y ~ x + z", "do not simply add up", "Add x:z"),
        (3 + 5 * X + E / 2, "log10(y) ~ x", "x flattens out", "Use y itself"),
        (3 + 5 * X + E, "y ~ log(x)", "log(x) steepens", "Use x itself"),
        (X**2.5 * np.exp(0.3 * E), "y ~ x", "x steepens", "Use log(y) and log(x)"),
        (9 + X + E, "y ~ x - 1", "forced through zero", "Add an intercept"),
    ],
)
def test_a_curve_is_named_and_the_first_remedy_clears_it(y, formula, words, remedy):
    result = fitted({"x": X, "z": Z, "y": y}, formula)
    found = by_check(result)["linearity"]
    assert found.verdict == "problem" and words in found.message
    assert found.remedies[0].label == remedy
    assert by_check(after(result, found.remedies[0]))["linearity"].verdict != "problem"


def test_a_curve_that_is_steep_only_among_the_farthest_rows_is_still_found():
    def is_found(seed):
        random = np.random.default_rng(seed)
        x, noise = random.normal(size=(2, N))
        found = findings({"x": x, "y": x + 0.55 * np.exp(x) + noise}, "y ~ x")["linearity"]
        return found.verdict == "problem" and "flattens" not in found.message

    assert sum(map(is_found, range(20))) >= 18


@pytest.mark.parametrize("weights", [None, "x"])
def test_a_slope_that_differs_by_group_is_named_though_nothing_bends(weights):
    kind = np.array(["p", "q", "r"])[ROW % 3]
    columns = {"x": X, "z": Z, "kind": kind, "y": X + (ROW % 3 - 1) * Z + E}
    result = fitted(columns, "y ~ kind + x + z", weights=weights)
    found = by_check(result)["linearity"]
    assert (found.verdict, found.message) == ("unclear", "The effect of z depends on kind.")
    assert labels(found) == ["Add kind:z"]
    assert not by_check(after(result, found.remedies[0]))["linearity"].consequence


def test_the_pull_that_chance_gives_in_a_short_table_is_seldom_a_problem():
    verdicts = [findings(table(seed, 15))["influence"].verdict for seed in range(100)]
    assert verdicts.count("problem") <= 9 < verdicts.count("unclear")  # 5%, plus two SEs


def test_neither_a_transform_nor_the_bootstrap_answers_one_wild_row():
    columns = {"x": X[:20], "y": X[:20] + E[:20] + 12 * (ROW[:20] == 3)}
    offered = {label for found in findings(columns, "y ~ x").values() for label in labels(found)}
    assert offered == {"Use a robust (MM) fit"}
    assert (
        findings(columns, "y ~ x", errors=CovarianceType.BOOTSTRAP)["normality"].verdict
        == "problem"
    )


def test_standards_with_a_constant_relative_error_are_offered_weights_first():
    x, offered = np.repeat([0.5, 1, 2, 5, 10, 20, 50], 3), []
    for seed in range(20):
        y = 100 * x * np.random.default_rng(seed).normal(1, 0.025, len(x))
        offered += labels(findings({"x": x, "y": y}, "y ~ x")["equal_variance"])[:1]
    assert offered.count("Weight by 1/x^2") >= 13


@pytest.mark.parametrize("row", [17, Z.argmax(), Z.argmin(), X.argmax()])
def test_every_fault_that_a_code_for_a_gap_causes_names_its_row(row):
    found = findings({"x": X, "z": Z, "y": np.where(row == ROW, -999, X + E)}, "y ~ x + z")
    faults = [each for each in found.values() if each.verdict == "problem"]
    assert len(faults) >= 2 and all(f"row {row + 1}" in each.text.lower() for each in faults)


def test_groups_are_noticed_in_a_shuffled_table():
    random = np.random.default_rng(0)
    school = random.integers(20, size=N)
    columns = {"x": X, "school": [f"s{k}" for k in school], "y": X + E}
    assert findings(columns, "y ~ x")["independence"].verdict == "not_checked"
    columns["y"] = X + E + random.normal(size=20)[school]
    assert labels(findings(columns, "y ~ x")["independence"]) == ["They are grouped by school"]


def test_dependence_that_outlasts_the_curve_is_not_blamed_on_it():
    found = findings(table(0, N, curve=1, correlation=0.7), in_order=True)
    assert problems(found) == {"linearity", "independence"}


def test_a_remedy_for_a_long_table_holds_on_all_its_rows():
    columns = table(0, 3 * MAX_ROWS)
    columns["y"] += 4 * np.log(columns["b"]) - columns["b"]
    assert labels(findings(columns)["linearity"])[0] == "Use log(b)"
    columns["b"][-1] = -0.01
    assert "Use log(b)" not in labels(findings(columns)["linearity"])


def test_a_cycle_is_not_passed_as_fine():
    x = np.random.default_rng(0).uniform(0, 100, 5000)
    found = findings({"x": x, "y": np.sin(x / 2) + np.resize(E, 5000)}, "y ~ x")["linearity"]
    assert found.verdict == "unclear" and "rise and fall along x" in found.message


def test_faults_that_a_curve_can_fake_are_provisional():
    found = findings({"x": X, "z": Z, "y": np.exp(0.3 * (X + Z + E))}, "y ~ x + z")
    assert found["normality"].verdict == "problem" and problems(found) == {"linearity"}


def test_a_fan_is_answered_by_robust_errors_and_cured_by_weights():
    result = fitted({"x": X, "y": 2 * X + X * E}, "y ~ x")
    found = by_check(result)["equal_variance"]
    assert "as wide at high x as at low" in found.message
    assert labels(found) == ["Use robust (HC3) errors", "Weight by 1/x^2"]
    robust, weighted = (by_check(after(result, r))["equal_variance"] for r in found.remedies)
    assert robust.answered and "Prediction intervals still do not" in robust.consequence
    assert weighted.verdict != "problem" and not weighted.answered


def test_unequal_groups_are_named():
    g = np.array(list("abc"))[ROW % 3]
    result = fitted({"g": g, "y": E * np.where(g == "c", 4, np.where(g == "b", 2, 1))}, "y ~ g")
    found = by_check(result)["equal_variance"]
    assert "where g is c as where it is a" in found.message
    assert by_check(after(result, found.remedies[-1]))["equal_variance"].verdict != "problem"


def test_skew_spares_the_estimates_only_with_many_rows():
    many, few = (findings(table(2, n, errors="exponential"))["normality"] for n in (2000, 70))
    assert "skewed" in many.message and "mostly for prediction intervals" in many.consequence
    assert "Use bootstrap intervals" in labels(few) and "only rough" in few.consequence


def test_other_kinds_of_response_are_pointed_to_their_own_models():
    counts = np.random.default_rng(0).poisson(X / 4)
    assert "Logistic" in findings({"x": X, "y": X + 2 * E > 5}, "y ~ x")["normality"].text
    assert "Poisson" in findings({"x": X, "y": counts}, "y ~ x")["normality"].text


def test_file_order_prompts_a_question_and_a_declared_order_a_verdict():
    result = fitted(table(0, N, correlation=0.6), FORMULA)
    asked = by_check(result)["independence"]
    assert asked.verdict == "unclear" and asked.consequence.endswith("time order, or grouped?")
    result = after(result, asked.remedies[0])
    told = by_check(result)["independence"]
    assert told.verdict == "problem" and labels(told) == [
        "Use Newey-West errors",
        "Use AR(1) errors",
    ]
    assert by_check(after(result, told.remedies[0]))["independence"].answered


def test_a_table_sorted_by_its_response_is_not_called_correlated():
    found = findings({"z": Z, "y": np.sort(E)}, "y ~ z")["independence"]
    assert found.verdict == "not_checked" and "sorted by y" in found.message


def test_a_drift_is_offered_a_trend():
    found = findings({"x": X, "y": X + 0.03 * ROW + E}, "y ~ x", in_order=True)["independence"]
    assert found.remedies[0].spec.formula.text == "y ~ x + row()"


def test_dates_are_tried_even_where_the_rows_are_shuffled():
    day = np.random.default_rng(0).permutation(N).astype(float)
    y = numbers("y", X + 2 * np.sin(day / 9) + E)
    dataset = Dataset((Column("day", Kind.DATE, day), numbers("x", X), y))
    found = by_check(fit(dataset, ModelSpec(parse_formula("y ~ x"))))["independence"]
    assert found.remedies[0].spec.order == "day"


def test_groups_are_suggested_and_then_clustered():
    columns = {"x": X, "school": [f"s{k}" for k in ROW // 10], "y": X + Z[ROW // 10] + E}
    result = fitted(columns, "y ~ x")
    result = after(result, by_check(result)["independence"].remedies[0])
    found = by_check(result)["independence"]
    assert found.verdict == "problem" and "same school" in found.message
    assert found.remedies[0].spec.errors is CovarianceType.CR2


def test_an_influential_row_is_named_with_what_it_does():
    columns = {"name": [f"case {k}" for k in ROW], "x": X, "y": X + E}
    columns["y"][worst := int(X.argmax())] -= 40
    result = fitted(columns, "y ~ x")
    found, keep = by_check(result)["influence"], worst != ROW
    rise = np.polyfit(X[keep], columns["y"][keep], 1)[0] / np.polyfit(X, columns["y"], 1)[0] - 1
    assert found.message == f"Without case {worst}, the x slope rises {rise:.0%}."
    assert found.rows.tolist() == [worst]
    assert by_check(after(result, found.remedies[0]))["influence"].answered


@pytest.mark.parametrize("method", [Method.NORMAL, Method.HUBER])
def test_a_mistyped_predictor_is_blamed_for_the_curve_it_makes(method):
    found = findings({"x": np.where(ROW == 5, 999, X), "y": X + E}, "y ~ x", method=method)
    assert problems(found) == {"influence"}
    assert labels(found["influence"]) == ["Use a robust (MM) fit"]
    assert "row 6" in found["linearity"].caveat and not found["linearity"].remedies


def test_a_row_of_leverage_one_matters_for_a_slope_more_than_for_its_own_level():
    lone = {"x": np.where(ROW == 7, 19, 8), "g": np.where(ROW == 7, "rare", "usual"), "y": E}
    slope, level = (findings(lone, formula)["influence"] for formula in ("y ~ x", "y ~ g"))
    assert (slope.verdict, slope.message) == ("problem", "Row 8 alone decides the x slope.")
    assert level.verdict == "unclear"


def test_overlap_names_the_pair_and_a_penalty_answers_it():
    columns = {"x": X, "twin": X + Z / 10, "other": np.roll(Z, 1), "y": X + E}
    result = fitted(columns, "y ~ .")
    found = by_check(result)["collinearity"]
    assert found.verdict == "problem" and "twin" in found.message and "other" not in found.message
    assert all(by_check(after(result, r))["collinearity"].verdict == "fine" for r in found.remedies)
    assert labels(found)[-1] == "Use ridge"


@pytest.mark.parametrize(("vif", "verdict"), [(9.5, "fine"), (10.5, "problem")])
def test_overlap_is_a_problem_from_a_vif_of_ten(vif, verdict):
    _, x, other = np.linalg.qr(np.column_stack([np.ones(N), X, Z])).Q.T
    twin = x + other / np.sqrt(vif - 1)
    assert findings({"x": x, "twin": twin, "y": E}, "y ~ .")["collinearity"].verdict == verdict


def test_a_predictors_own_powers_are_not_collinearity():
    found = findings({"x": X + 5, "z": Z, "y": X * X + E}, "y ~ x + x^2 + z")["collinearity"]
    assert found.verdict == "fine" and labels(found) == ["Centre x"]


def test_a_redundant_column_is_named_with_its_sources():
    found = findings({"x": X, "z": Z, "total": X + Z, "y": E}, "y ~ .")["collinearity"]
    assert found.message.startswith("total follows exactly from x and z")
    assert found.remedies[0].spec.formula.text == "y ~ x + z"


@pytest.mark.parametrize(
    ("columns", "options", "reason"),
    [
        ({"x": X, "y": 2 * X}, {}, "perfect"),
        ({"x": X[:4], "y": E[:4]}, {}, "Too few rows"),
        (
            {f"x{k}": np.roll(Z, k)[:8] for k in range(12)} | {"y": E[:8]},
            {"method": Method.RIDGE, "penalty": 1.0},
            "more rows than coefficients",
        ),
    ],
)
def test_what_cannot_be_checked_says_why(columns, options, reason):
    found = findings(columns, "y ~ .", **options)
    assert all(found[c].verdict == "not_checked" and reason in found[c].text for c in ASSUMPTIONS)


def test_an_unfinished_descent_is_judged_by_the_exact_fit():
    columns, options = table(0, N, curve=0.7), DescentOptions(epochs=1, start=(1.0,) * 6)
    unfinished = findings(columns, method=Method.BATCH, descent=options)["linearity"]
    assert unfinished.evidence[0] == findings(columns)["linearity"].evidence[0]
    assert unfinished.remedies[0].spec.descent.start is None
