"""The best settings against a brute-force grid, and crossings against statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import linreg_gui as linreg
from linreg_gui.data.dataset import Column, Dataset, Kind, numbers
from linreg_gui.errors import LinregError
from linreg_gui.present.effects.pages import page_of
from linreg_gui.present.predict.best import find_best
from linreg_gui.present.predict.contour import isoline
from linreg_gui.project.editing.computed import add_computed
from linreg_gui.stats.prediction.saved_model import saved_model
from linreg_gui.stats.questions.question import At, Best, Bound, Goal, Reach
from tests.fitting import fitted, mixed_table
from tests.ui.driving import project_of

TABLE = mixed_table(1, 120)
TABLE["y"] = TABLE["y"] + 10
FRAME = pd.DataFrame(TABLE)
MODELS = [
    ("y ~ ns(a, 4) * g + b", {}),
    ("log(y) ~ poly(a, 3) * log(b) + g", {"weights": "w"}),
    ("y ~ poly(a, 2) + b | g", {"se": "cluster", "cluster": "site"}),
    ("y ~ sin(a) * b + g", {"method": "huber"}),
    ("y ~ I(a > 50) + b + g", {}),
    ("y ~ poly(a, 2) + b + g", {"method": "ridge", "penalty": 0.1}),
]


@pytest.mark.parametrize(("formula", "options"), MODELS)
def test_no_point_of_a_grid_beats_the_best(formula, options):
    model = linreg.fit(FRAME, formula, **options)
    steps = [np.linspace(FRAME[x].min(), FRAME[x].max(), 60) for x in "ab"] + [FRAME.g.unique()]
    grid = pd.MultiIndex.from_product(steps, names=[*"abg"]).to_frame(index=False)
    heights = model.predict(grid).fit
    assert model.best("max")["fit"] >= heights.max() - 1e-9
    lowest = model.best("min", at={"g": "g001"})
    assert lowest["settings"]["g"] == "g001"
    assert lowest["fit"] <= heights[grid.g == "g001"].min() + 1e-9
    assert model.predict(pd.DataFrame([lowest["settings"]])).fit[0] == pytest.approx(lowest["fit"])
    target = heights.quantile(0.995)
    assert model.best(target)["fit"] == pytest.approx(target)
    assert not model.best(heights.max() + 50)["attained"]


def test_a_falling_transform_is_read_in_the_response_s_own_units():
    fit = fitted(TABLE, "I(1/y) ~ a")
    assert page_of(fit, Best(Goal.MAX, own_units=True)).found.edges == {"a": "highest"}
    own = page_of(fit, Reach(20, bound=Bound.LOWER, own_units=True)).found.first
    assert own == pytest.approx(page_of(fit, Reach(1 / 20, bound=Bound.UPPER)).found.first)


def test_what_the_rows_cannot_tell_is_never_the_best():
    table = {"g": [*"aabbaa"], "h": [*"xxxxyy"], "y": [0, 0.1, 5, 5.1, 4, 4.1]}
    assert page_of(fitted(table, "y ~ g * h"), Best(Goal.MAX)).found.texts == {"g": "b", "h": "x"}
    with pytest.raises(LinregError, match="on its own"):
        page_of(fitted(TABLE | {"c": 2 * TABLE["a"]}, "y ~ a + c"), Best(Goal.MAX))


@pytest.mark.parametrize("at", [{"q": 1}, {"a": "many"}, {"a": [1, 2]}, {"g": "new"}])
def test_a_bad_hold_is_refused(at):
    with pytest.raises(LinregError):
        linreg.fit(FRAME, "y ~ a + g").best("max", at=at)


def test_a_computed_column_moves_with_its_source():
    x = np.arange(9.0)
    table = {"x": x, "y": -((x - 3) ** 2) + 0.01 * (-1) ** x}
    project = add_computed(project_of(table), "square", "x^2")
    project = project.with_spec(project_of(table | {"square": x}, "y ~ x + square").spec)
    best = page_of(project.fit(), Best(Goal.MAX), project.computed).found
    assert best.scored.dataset["x"].values == pytest.approx([3], abs=0.01)
    with pytest.raises(LinregError, match="cannot move without square"):
        page_of(project.fit(), Reach(-4, "x"), project.computed)


def test_a_weighted_bound_is_at_the_value_where_it_is_said_to_be():
    model = linreg.fit(FRAME, "y ~ a * g", weights="w", se="hc1")
    x = model.reach(19, bound="lower", at="g").estimate
    oracle = smf.wls("y ~ a * g", FRAME, weights=FRAME.w).fit(cov_type="HC1", use_t=True)
    cases = pd.DataFrame({"a": x, "g": sorted(FRAME.g.unique())})
    assert oracle.get_prediction(cases).conf_int(alpha=0.1)[:, 0] == pytest.approx([19] * 3)


def test_a_standard_addition_crosses_below_the_data():
    table = {"x": np.arange(0, 31.0, 5), "y": [0.32, 0.41, 0.52, 0.6, 0.7, 0.77, 0.89]}
    page, oracle = (
        page_of(fitted(table, "y ~ x"), Reach(0)),
        smf.ols("y ~ x", pd.DataFrame(table)).fit(),
    )
    assert page.found.below == pytest.approx([-oracle.params.Intercept / oracle.params.x])
    ends = oracle.get_prediction(
        pd.DataFrame({"x": [*page.found.low, *page.found.high]})
    ).conf_int()
    assert [ends[0, 1], ends[1, 0]] == pytest.approx([0, 0], abs=1e-9)
    assert "the sample holds 17.26" in page.sentence
    assert page.figure().frame[0][0] < -17.26


def test_a_pole_is_no_crossing_and_a_bound_may_start_past_the_value():
    x = np.arange(1.0, 9)
    fit = fitted({"x": x, "y": 5 + 1 / (x + 0.3) + 1e-3 * (-1) ** x}, "y ~ I(1/(x + 0.3))")
    assert np.isnan(page_of(fit, Reach(5)).found.x).all()
    assert "already below 9" in page_of(fit, Reach(9, bound=Bound.LOWER)).sentence
    with pytest.raises(LinregError, match="is not held"):
        page_of(fit, Reach(5, at=(At("x", ("2",)),)))


def test_a_cone_s_contour_is_a_closed_circle():
    first, second = isoline(np.hypot(*np.indices((41, 41)) - 20.2), 10)
    assert np.hypot(*(first - 20.2).T) == pytest.approx(10, abs=0.03)
    assert np.hypot(*(first - second).T).sum() == pytest.approx(20 * np.pi, rel=0.005)


@pytest.mark.parametrize(("goal", "choose"), [(Goal.MIN, np.argmin), (Goal.MAX, np.argmax)])
def test_the_best_date_is_a_day_that_gives_the_best_prediction(goal, choose):
    days = pd.Series(pd.date_range("2020-01-01", "2023-12-31"))
    y = 5 * days.dt.month - np.arange(len(days)) / 10 + np.sin(np.arange(len(days)))
    day = Column("day", Kind.DATE, days.to_numpy("datetime64[D]").astype(float))
    fit = fitted(Dataset((day, numbers("y", y))), "y ~ day + month(day)")
    expected = smf.ols("y ~ days.index + days.dt.month", y.to_frame("y")).fit().fittedvalues
    found = find_best(saved_model(fit), Best(goal))
    assert found.texts == {"day": f"{days[choose(expected)]:%Y-%m-%d}"}
    assert found.scored.prediction.fit[0] == pytest.approx(expected[choose(expected)])
