"""Faults that only a rival model shows, and remedies that must do no harm."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.anova import anova_lm

from linreg_gui.advice.case import Case
from linreg_gui.advice.finding import Remedy
from linreg_gui.advice.rivals.rival import Rival
from linreg_gui.model.spec import Method
from linreg_gui.present.fit.tables import anova_table
from tests.advice import simulation
from tests.advice.simulation import after, by_check, findings, fitted

N = 200
_random = np.random.default_rng(2)
X, Z, E = _random.uniform(1, 10, N), _random.normal(size=N), _random.normal(size=N)


def labels(found):
    return [remedy.label for finding in found.values() for remedy in finding.remedies]


def problems(found):
    return [name for name, finding in found.items() if finding.verdict == "problem"]


def design():
    """A central composite design with five centre points, on a dome."""
    a = np.array([-1, -1, 1, 1, -1.414, 1.414, 0, 0, 0, 0, 0, 0, 0])
    b = np.array([-1, 1, -1, 1, 0, 0, -1.414, 1.414, 0, 0, 0, 0, 0])
    return {"a": a, "b": b, "y": 80 + a + b / 2 - 1.5 * a * a - b * b + E[:13] / 5}


@pytest.mark.parametrize("seed", range(4))
def test_a_power_law_along_a_very_skewed_x_reaches_both_logs(seed):
    result = fitted(simulation.power_law(seed, 60), "y ~ x")
    found = by_check(result)
    remedy = found[problems(found)[0]].remedies[0]
    assert remedy.spec.formula.text == "log(y) ~ log(x)"
    assert after(result, remedy).model.estimates[1] == pytest.approx(0.75, abs=0.1)


@pytest.mark.parametrize("n", [50, 3000])
def test_outliers_that_hide_each_other_are_named_and_no_curve_is_bent_through_them(n):
    result = fitted(simulation.masked_group(0, n), "y ~ a + b")
    found = by_check(result)
    assert set(found["influence"].rows) == set(range(round(0.12 * n)))
    assert [r.label for name in problems(found) for r in found[name].remedies] == [
        "Use a robust (MM) fit"
    ]
    robust = after(result, found["influence"].remedies[0])
    assert robust.spec.method is Method.MM and not problems(by_check(robust))
    assert robust.model.estimates[1] == pytest.approx(2, abs=0.3)


def test_a_row_that_decides_a_conclusion_is_a_problem():
    x, y = np.append(np.repeat(Z[:9], 2), 9), np.append(E[:18], 6)
    y[:18:2] = -0.8 * y[1:18:2]  # so that the other rows have next to no slope
    with_it, without = (
        smf.ols("y ~ x", pd.DataFrame({"x": x, "y": y})[:n]).fit() for n in (19, 18)
    )
    assert with_it.pvalues["x"] < 0.05 and without.pvalues["x"] > 0.3
    found = findings({"x": x, "y": y}, "y ~ x")["influence"]
    assert found.verdict == "problem" and found.rows[0] == 18
    assert found.message.endswith(f"to {without.pvalues['x']:.2f}.")


def test_a_curve_that_no_cubic_follows_gets_a_spline():
    found = findings({"x": X, "y": 3 * np.sin(1.3 * X) + E / 2}, "y ~ x")["linearity"]
    assert found.remedies[0].label == "Use a smooth curve in x"
    assert not any("^4" in r.label or "4)" in r.label for r in found.remedies)


def test_six_standards_are_judged_by_mandels_test():
    tables = [simulation.standards(seed, 6, droop=0.07) for seed in range(30)]
    curved = [columns for columns in tables if simulation.mandel_p(columns) < 0.01]
    assert len(curved) >= 3
    for columns in curved:
        found = findings(columns, "y ~ x")["linearity"]
        assert found.verdict == "problem" and "poly" not in found.remedies[0].label


def test_lack_of_fit_in_two_predictors_is_a_problem_that_both_squares_mend():
    found = findings(design(), "y ~ a + b")["linearity"]
    assert found.verdict == "problem" and found.remedies[0].label == "Add a^2 and b^2"


def test_the_analysis_of_variance_splits_the_residual_where_there_are_replicates():
    frame = pd.DataFrame(design())
    frame["run"] = frame["a"].astype(str) + frame["b"].astype(str)
    plane, cells = (smf.ols(formula, frame).fit() for formula in ("y ~ a + b", "y ~ run"))
    test = anova_lm(plane, cells).iloc[1]
    fields = anova_table(fitted(design(), "y ~ a + b")).fields
    lines = {name: rest for name, *rest in zip(*(field.values for field in fields), strict=True)}
    assert lines["Lack of fit"] == pytest.approx(
        [6, test["ss_diff"], test["ss_diff"] / 6, test["F"], test["Pr(>F)"]]
    )
    assert lines["Pure error"][:2] == pytest.approx([4, cells.ssr])
    plain = anova_table(fitted({"x": X, "y": E}, "y ~ x"))
    assert list(plain.fields[0].values) == ["Model", "Residual", "Total"]


def test_a_predictor_is_not_dropped_if_the_difference_is_what_predicts():
    twin = X + Z / 10
    found = findings({"x": X, "twin": twin, "y": 30 * (twin - X) + E}, "y ~ x + twin")
    assert not problems(found) and "precise all the same" in found["collinearity"].text
    assert not labels(found)


def test_a_rating_scale_is_not_transformed_and_gets_no_red_card():
    rating = np.clip(np.round(4.2 + Z / 2 + E), 1, 5)
    found = findings({"z": Z, "y": rating}, "y ~ z")
    assert "normality" not in problems(found)
    assert all(r.spec.formula.text.startswith("y ~") for f in found.values() for r in f.remedies)


def test_a_transform_that_would_bend_a_straight_line_is_not_offered_for_a_fan():
    found = findings({"x": X, "y": 2 + 6 * X + np.sqrt(X) * E}, "y ~ x")
    assert found["equal_variance"].is_firm and "linearity" not in problems(found)
    assert all(r.spec.formula.text == "y ~ x" for r in found["equal_variance"].remedies)


@pytest.mark.parametrize(
    ("name", "values", "remedy"),
    [("sd", X, "Weight by 1/sd^2"), ("count", np.ceil(X), "Use count as counts")],
)
def test_a_column_misused_as_weights_is_offered_its_right_use(name, values, remedy):
    found = findings({"z": Z, name: values, "y": Z + X * E}, "y ~ z", weights=name)
    assert found["equal_variance"].remedies[0].label == remedy


def test_a_held_out_prediction_that_overflows_rules_out_no_rival():
    table = {"x": np.append(X, 1e5), "y": np.append(np.exp(0.3 * X + 0.1 * E), 30)}
    before, rival = (Case(fitted(table, f"log(y) ~ {x}")) for x in ("x", "log(x)"))
    assert not Rival(Remedy("Take the log", rival.spec), before, rival).predicts_worse
