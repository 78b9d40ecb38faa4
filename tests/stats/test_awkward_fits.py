import numpy as np
import pytest

from linreg_gui.data.dataset import dataset_of
from linreg_gui.errors import LinregError
from linreg_gui.model.spec import CovarianceType
from linreg_gui.present.notices import fit_notices
from linreg_gui.stats.inference.anova import term_tests
from linreg_gui.stats.inference.coefficients import coefficients
from linreg_gui.stats.prediction.predict import in_original_units, predict
from linreg_gui.stats.problem import Unfittable
from linreg_gui.stats.sample import LeftOut
from tests.fitting import estimates, fitted, mixed_table


@pytest.mark.parametrize("n", [30, 60_000])
def test_the_last_of_a_redundant_set_is_dropped_by_name(n):
    table = mixed_table(0, n)
    table |= {"total": table["a"] + table["b"], "flat": np.full(n, 12.3)}
    result = fitted(table, "y ~ a + flat + b + total + c")
    assert estimates(result) == pytest.approx(estimates(fitted(table, "y ~ a + b + c")), rel=1e-9)
    assert fit_notices(result) == [
        "flat is dropped: it is constant in the rows used.",
        "total is dropped: it is redundant, being a combination of a and b.",
    ]


@pytest.mark.parametrize("n", [30, 60_000])
def test_a_difference_of_timestamps_is_redundant_but_a_timestamp_is_not(n):
    table = mixed_table(0, n)
    table["start"] = 1.7e9 + table["a"]
    table["end"] = table["start"] + table["b"]
    found = estimates(fitted(table, "y ~ start + end + b"))
    assert list(found) == ["Intercept", "start", "end"]
    assert found["end"] == pytest.approx(estimates(fitted(table, "y ~ a + b"))["b"], rel=1e-5)


def test_a_column_that_differs_only_by_rounding_is_constant():
    table = mixed_table(0, 60_000)
    table["flat"] = np.where(table["a"] > 50, 0.1 + 0.2, 0.3)
    assert "flat" not in estimates(fitted(table, "y ~ b + flat"))


def test_a_category_nested_in_another_has_no_test_of_its_own(monkeypatch):
    table = mixed_table(0, 3000, levels=60)
    table["region"] = np.array([f"r{int(name[1:]) % 4}" for name in table["g"]])
    dense = fitted(table, "y ~ a + region + g")
    monkeypatch.setattr("linreg_gui.solvers.least_squares._DENSE_WORK", 0)
    by_index = fitted(table, "y ~ a + region + g")
    assert estimates(by_index) == pytest.approx(estimates(dense), rel=1e-8)
    assert [(test.name, test.df) for test in term_tests(dense)] == [("a", 1), ("g", 56)]


def test_each_row_left_out_has_one_reason():
    table = mixed_table(0, 30)
    table["a"][[1, 2]], table["b"][[2, 3, 4]], table["c"][9] = np.nan, [0, -1, np.inf], np.nan
    result = fitted(table, "y ~ a + log(b)", [LeftOut("excluded by you", np.array([1]))])
    assert fit_notices(result) == [
        "1 row left out: excluded by you (row 2).",
        "1 row left out: a is missing (row 3).",
        "1 row left out: b is infinite (row 5).",
        "1 row left out: log(b) needs values above 0 (row 4).",
    ]
    assert result.n == 26


def test_more_coefficients_than_rows_offers_a_penalty():
    with pytest.raises(Unfittable, match="4 coefficients and only 3 rows") as refusal:
        fitted(mixed_table(0, 3), "y ~ a + b + c")
    assert [spec.method for _, spec in refusal.value.ways_out] == ["ridge", "lasso"]


def test_a_column_of_names_is_blamed_for_too_many_coefficients():
    with pytest.raises(Unfittable, match="g alone takes 19 of them") as refusal:
        fitted(mixed_table(0, 20, levels=20), "y ~ a + g")
    assert refusal.value.ways_out[0][1].formula.text == "y ~ a"


def test_rows_are_not_put_in_the_alphabetical_order_of_their_months():
    table = mixed_table(0, 6) | {"month": ["Jan", "Feb", "Mar", "Apr", "May", "Jun"]}
    with pytest.raises(LinregError, match="which row comes first"):
        fitted(table, "y ~ a", order="month")


def test_as_many_coefficients_as_rows_has_estimates_and_no_tests():
    result = fitted({"x": [1, 3], "y": [2, 8]}, "y ~ x")
    assert estimates(result) == pytest.approx({"Intercept": -1, "x": 3})
    assert np.isnan(coefficients(result.model).p).all()


@pytest.mark.parametrize(
    ("formula", "options", "words"),
    [
        ("g ~ a", {}, "g is a category"),
        ("y ~ g^2", {}, "g is a category"),
        ("y ~ poly(g, 2)", {}, "g is a category"),
        ("y ~ I(0 * a) - 1", {"errors": CovarianceType.HC3}, "Every predictor is 0"),
        ("y ~ 0", {}, "needs a predictor"),
        ("y ~ log(-a)", {}, "Too few rows"),
        ("y ~ exp(10 * a)", {}, "too large"),
        ("y ~ a", {"weights": "c"}, "cannot be negative"),
        ("y ~ a", {"errors": CovarianceType.CLUSTER}, "column that groups"),
        ("y ~ a", {"errors": CovarianceType.HAC, "lags": 99}, "too many"),
    ],
)
def test_refusals_name_the_cause(formula, options, words):
    with pytest.raises(LinregError, match=words):
        fitted(mixed_table(0, 30), formula, **options)


def test_a_reference_level_changes_the_names_and_not_the_fit():
    table = mixed_table(0, 60)
    usual = fitted(table, "y ~ a * g")
    for other in (
        fitted(table, "y ~ a * g", references=(("g", "g002"),)),
        fitted(table, 'y ~ a * relevel(g, ref = "g002")'),
    ):
        assert [name[-6:] for name in estimates(other)][2:4] == ["[g000]", "[g001]"]
        assert other.fitted == pytest.approx(usual.fitted)


def test_new_rows_are_centred_by_the_mean_that_was_learned():
    table, new = mixed_table(0, 60), dataset_of(mixed_table(1, 3))
    plain = predict(fitted(table, "y ~ a + b").model, new)
    scaled = fitted(table, "scale(y) ~ center(a) + scale(b)").model
    assert in_original_units(scaled, predict(scaled, new)).pi_low == pytest.approx(plain.pi_low)


def test_newey_west_follows_the_declared_order():
    table = mixed_table(0, 80)
    ordered = {name: values[np.argsort(table["w"])] for name, values in table.items()}
    errors = [
        coefficients(fitted(each, "y ~ a", errors=CovarianceType.HAC, order=order).model).std_error
        for each, order in ((table, "w"), (ordered, None))
    ]
    assert errors[0] == pytest.approx(errors[1])
