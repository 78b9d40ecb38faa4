from functools import partial

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from linreg_gui.data.dataset import dataset_of
from linreg_gui.data.read.reader import read_text
from linreg_gui.errors import LinregError
from linreg_gui.model.formula.parser import parse_formula
from linreg_gui.model.spec import Method, ModelSpec
from linreg_gui.present.predict.new_cases import read_cases, unanswered
from linreg_gui.present.predict.one_case import case_answer, contribution_table
from linreg_gui.present.predict.scored_notices import row_notes, scoring_notices
from linreg_gui.present.predict.typed_cases import typed_case, typed_readings
from linreg_gui.stats.fit import fit
from linreg_gui.stats.prediction.saved_model import saved_model
from linreg_gui.stats.prediction.scoring import accuracy, score


def columns(seed, n=60):
    rng = np.random.default_rng(seed)
    x = rng.uniform(1, 10, n)
    g = np.array(["a", "b", "c"])[np.arange(n) % 3]
    y = np.exp(1 + 0.2 * x + 0.3 * (g == "b") + rng.normal(0, 0.2, n))
    near, w = x + rng.normal(0, 0.3, n), rng.uniform(1, 3, n)
    return {"y": y, "x": x, "near": near, "twice": 2 * x + 1, "g": g.tolist(), "w": w}


OLD, NEW = columns(0), columns(1, 20)


def saved(formula, data=OLD, **options):
    return saved_model(fit(dataset_of(data), ModelSpec(parse_formula(formula), **options)))


def notes(model, **data):
    found = row_notes(score(model, dataset_of(data)))
    return [found.text(row) for row in range(len(found))]


def test_intervals_and_errors_agree_with_statsmodels():
    oracle = smf.wls("np.log(y) ~ x * g", pd.DataFrame(OLD), weights=OLD["w"]).fit()
    frame = oracle.get_prediction(pd.DataFrame(NEW), weights=NEW["w"]).summary_frame(0.1)
    expected = np.exp(frame.drop(columns="mean_se").to_numpy().T)
    scored = score(saved("log(y) ~ x * g", weights="w", level=0.9), dataset_of(NEW))
    shown, errors = scored.shown, NEW["y"] - expected[0]
    found = [shown.fit, shown.ci_low, shown.ci_high, shown.pi_low, shown.pi_high]
    np.testing.assert_allclose(found, expected, rtol=1e-10)
    sizes = accuracy(scored)
    assert (sizes.rmse, sizes.bias) == pytest.approx((np.sqrt(np.mean(errors**2)), errors.mean()))
    assert sizes.covered == np.mean((expected[3] <= NEW["y"]) & (NEW["y"] <= expected[4]))


@pytest.mark.parametrize("levels", [4, 70])
def test_a_row_is_predicted_alike_whichever_levels_the_other_rows_have(levels):
    data = columns(2, 280) | {"g": [f"g{row % levels}" for row in range(280)]}
    model = saved("y ~ x * g", data)
    together = score(model, dataset_of(data)).shown
    for row in range(4):
        alone = score(model, dataset_of({key: data[key][row : row + 1] for key in data})).shown
        assert alone.fit[0] == pytest.approx(together.fit[row], rel=1e-12)
        assert alone.pi_low[0] == pytest.approx(together.pi_low[row], rel=1e-10)


def test_a_missing_weight_is_taken_from_the_fitted_rows():
    scored = score(saved("y ~ x", weights="w"), dataset_of({"x": [5.0]}))
    assert scored.shown.pi_low[0] < scored.shown.ci_low[0]
    assert "Without w, a case has the weight of fitted rows" in scoring_notices(scored)[-1]


def test_a_weight_from_the_response_uses_the_prediction():
    oracle = smf.wls("y ~ x", pd.DataFrame(OLD), weights=1 / OLD["y"] ** 2).fit()
    weight = 1 / oracle.predict(pd.DataFrame({"x": [5.0]})).to_numpy() ** 2
    expected = oracle.get_prediction(pd.DataFrame({"x": [5.0]}), weights=weight).conf_int(obs=True)[
        0, 0
    ]
    for extra in ({}, {"y": [100.0]}):
        scored = score(saved("y ~ x", weights="1/y^2"), dataset_of({"x": [5.0]} | extra))
        assert scored.shown.pi_low[0] == pytest.approx(expected)


def test_rows_without_a_number_say_why():
    model, data = saved("y ~ log(x) + g"), {"x": [5, np.nan, -1, 5, 5], "g": [*"aaaz", None]}
    assert np.isnan(score(model, dataset_of(data)).shown.fit).tolist() == [0, 1, 1, 1, 1]
    assert notes(model, **data) == [
        "",
        "No prediction: x is missing.",
        "No prediction: log(x) needs values above 0.",
        "No prediction: the model has not seen “z” in g.",
        "No prediction: g is missing.",
    ]


def test_an_overflow_is_no_prediction():
    assert notes(saved("y ~ poly(x, 2)"), x=[1e200]) == ["No prediction: the result is too large."]


@pytest.mark.parametrize("method", [Method.NORMAL, Method.RIDGE, Method.HUBER])
def test_extrapolation_is_flagged_by_range_and_by_leverage(method):
    model = saved("y ~ x + near", method=method)
    assert not score(model, dataset_of(OLD)).extrapolations
    inside, combined, both = notes(model, x=[5, 2, 20], near=[5, 9, 20])
    assert inside == ""
    assert "combination" in combined
    assert "x is outside" in both and "near is outside" in both
    old, new = (np.c_[np.ones(len(d["x"])), d["x"], d["near"]] for d in (OLD, NEW))
    new[:, 2] += np.linspace(-1, 1, 20)
    hat = [np.einsum("ij,jk,ik->i", z, np.linalg.inv(old.T @ old), z) for z in (old, new)]
    beyond = (hat[1] > hat[0].max()) | ((new < old.min(0)) | (new > old.max(0))).any(axis=1)
    flagged = score(model, dataset_of({"x": new[:, 1], "near": new[:, 2]})).extrapolated
    assert 0 < beyond.sum() < 20
    assert flagged.tolist() == beyond.tolist()


def test_a_row_that_needs_a_dropped_coefficient_is_flagged():
    follows, breaks = notes(saved("y ~ x + twice"), x=[5, 5], twice=[11, 11.1])
    assert follows == ""
    assert "depends on twice" in breaks


def test_every_combination_that_was_never_seen_is_flagged():
    cells = [(a, b) for a in "abcdefg" for b in "abcdefg"]
    seen = [(a, b) for a, b in cells if a == b or "a" in (a, b)] * 3
    data = {"y": np.sin(np.arange(len(seen))), "p": [a for a, _ in seen], "q": [b for _, b in seen]}
    found = notes(saved("y ~ p * q", data), p=[a for a, _ in cells], q=[b for _, b in cells])
    assert [note == "" for note in found] == [cell in seen for cell in cells]


def test_contributions_add_up_to_the_prediction():
    model = saved("log(y) ~ x + g")
    b = smf.ols("np.log(y) ~ x + g", pd.DataFrame(OLD)).fit().params
    _, adds, against = contribution_table(
        score(model, typed_case(model, {"x": "4,5", "g": "b"}))
    ).fields
    total = b["Intercept"] + 4.5 * b["x"] + b["g[T.b]"]
    assert adds.values == pytest.approx([b["Intercept"], 4.5 * b["x"], b["g[T.b]"], total])
    assert against.values[:2] == pytest.approx(
        [np.log(OLD["y"]).mean(), (4.5 - OLD["x"].mean()) * b["x"]]
    )
    assert against.values[:-1].sum() == pytest.approx(total)


@pytest.mark.parametrize(
    ("response", "title"),
    [("y", "y"), ("log(y)", "median y"), ("scale(y)", "y"), ("I(y/w)", "y/w")],
)
def test_only_a_median_is_called_one(response, title):
    model = saved(f"{response} ~ x")
    assert case_answer(score(model, typed_case(model, {}))).title == f"Predicted {title}"


def test_a_percentage_means_what_it_did_in_the_fit():
    old = read_text("y,share\n1,10%\n2,20\n3,30%\n4.1,40%\n").dataset
    model = saved_model(fit(old, ModelSpec(parse_formula("y ~ share"))))
    pasted = read_cases(model, partial(read_text, "share\n25%\n")).dataset
    for cases in (pasted, typed_case(model, {"share": "25%"})):
        assert cases["share"].values.tolist() == [25]


def test_blank_responses_keep_their_row_numbers():
    data = OLD | {"y": np.where(np.arange(60) % 25 == 9, np.nan, OLD["y"])}
    model = saved("y ~ x + row()", data)
    cases, rows = unanswered(dataset_of(data), model)
    frame = pd.DataFrame(data | {"t": np.arange(1, 61)})
    assert rows.tolist() == [9, 34, 59]
    expected = smf.ols("y ~ x + t", frame).fit().predict(frame.iloc[rows])
    np.testing.assert_allclose(score(model, cases).shown.fit, expected)


@pytest.mark.parametrize(
    "text", ["0.5 1.25", "0.5, 1.25,", "0.5,1.25", " 0,5; 1,25;", "0,5\n1,25\n"]
)
def test_readings_as_people_type_them(text):
    assert typed_readings(saved("y ~ x").responses[0], text).tolist() == [0.5, 1.25]


@pytest.mark.parametrize("text", ["99,234", "1,2,3", "0.5 high", "none", ";", "inf"])
def test_a_doubtful_reading_is_refused(text):
    with pytest.raises(LinregError, match=r"not plainly a number|decimals or thousands|no reading"):
        typed_readings(saved("y ~ x").responses[0], text)


@pytest.mark.parametrize(
    ("fitted", "text", "values"),
    [
        ([0.05, 0.5, 1.99], "1,012", [1.012]),
        ([0.05, 0.5, 1.99], "0,987 1,012", [0.987, 1.012]),
        ([800, 5000, 76_000], "4,512", [4512]),
        ([800.5, 5000, 76_000], "4,512", None),
        ([1, 50, 76_000], "4,512", None),
        ([31, 682, 63_021], "12.535", [12_535]),
        ([31, 682, 63_021], "3.184 3.286", [3184, 3286]),
        ([31, 682, 63_021], "12.5350", [12.535]),
        ([31, 682, 63_021], "70.123", None),
        ([30.9, 682.5, 63_020.6], "12.535", None),
        ([800.5, 5000, 76_000], "4.512", None),
        ([0.125, 682.5, 63_020.625], "12.535", [12.535]),
        ([0.05, 0.5, 1.99], "1.012", [1.012]),
        ([0.5, 80, 950.5], "1.234", [1.234]),
    ],
)
def test_a_mark_before_three_digits_is_settled_by_the_fitted_range(fitted, text, values):
    result = fit(dataset_of({"y": fitted, "x": [1, 2, 3]}), ModelSpec(parse_formula("y ~ x")))
    seen = saved_model(result).responses[0]
    if values is None:
        with pytest.raises(LinregError, match=r"could mark decimals or thousands"):
            typed_readings(seen, text)
    else:
        assert typed_readings(seen, text).tolist() == values
