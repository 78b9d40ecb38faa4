"""Effects against statsmodels: the mean prediction, had every row the same value."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from statsmodels.regression.linear_model import RegressionResults

from linreg_gui.model.spec import CovarianceType, Method
from linreg_gui.present.effects.choices import effect_choices, means_tables
from linreg_gui.present.figure import Band, Labels, Line, Points
from linreg_gui.present.summary import headlines
from linreg_gui.present.ticks import ticks
from tests import fitting
from tests.export.analyses import fit_of


def frame(n=90):
    random = np.random.default_rng(2)
    x, z, w = random.uniform(1, 9, n), random.normal(3, 2, n), random.uniform(0.5, 2, n)
    g, h = random.choice(list("abc"), n, p=[0.5, 0.3, 0.2]), random.choice(list("uv"), n)
    y = np.log(x) * (1 + (g == "b")) + 0.2 * z * x + (h == "v") + random.normal(0, x / 5)
    return pd.DataFrame({"y": y, "x": x, "z": z, "w": w, "g": g, "h": h})


def fitted(formula, data, **options):
    return fitting.fitted({name: list(data[name]) for name in data}, formula, **options)


def figure(fit, group, title):
    return next(c for c in effect_choices(fit) if (c.group, c.title) == (group, title)).build()


def layers(found, kind):
    return [layer for layer in found.layers if isinstance(layer, kind)]


def marginal(theirs, data, **values):
    """The mean prediction and its interval, from statsmodels' own design for the changed rows."""
    design = RegressionResults(theirs.model, np.eye(len(theirs.params)))  # it predicts its design
    test = theirs.t_test(np.asarray(design.predict(data.assign(**values))).mean(axis=0))
    return [test.effect[0], *test.conf_int()[0]]


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("y ~ log(x) + z + g", "y ~ np.log(x) + z + g"),
        ("y ~ poly(x, 2) * g + x:z:h", "y ~ (x + I(x**2)) * g + x:z:C(h)"),
        ("y ~ scale(x) * z + g - 1", "y ~ I((x - 5) / 2) * z + g - 1"),
        ("y ~ x + z + I(x * z)", "y ~ x * z"),
        ("y ~ x + I(x / z) * g + I(x / z):w", "y ~ x + I(x / z) * g + I(x / z):w"),
    ],
)
def test_an_effect_is_the_mean_prediction_with_the_chosen_errors(ours, theirs):
    data = frame()
    fit = fitted(ours, data, errors=CovarianceType.HC3, weights="w")
    reference = smf.wls(theirs, data, weights=data.w).fit(cov_type="HC3", use_t=True)
    found = figure(fit, "Effect", "x")
    (line,), (band,), (points,) = (layers(found, kind) for kind in (Line, Band, Points))
    assert (found.x.title, found.x.log) == ("x", "log(x)" in ours)
    x = 10**line.x if found.x.log else line.x
    np.testing.assert_allclose([x[0], x[-1]], [data.x.min(), data.x.max()])
    for at in (0, 100):
        expected = marginal(reference, data, x=x[at])
        np.testing.assert_allclose([line.y[at], band.low[at], band.high[at]], expected)
    np.testing.assert_allclose(points.y - np.interp(points.x, line.x, line.y), reference.resid)


@pytest.mark.parametrize("term", ["ns(z / x, 3)", "poly(z / x, 2)", "I((z / x)^2)"])
def test_a_term_of_several_columns_is_plotted_against_its_own_value(term):
    data = frame()
    fit = fitted(f"y ~ {term}", data)
    (points,) = layers(effect_choices(fit)[0].build(), Points)
    np.testing.assert_allclose(points.y, data.y, atol=0.01)


def test_adjusted_means():
    data = frame()
    fit = fitted("y ~ g * h + x", data, references=(("g", "c"),))
    reference, table = smf.ols("y ~ g * h + x", data).fit(), means_tables(fit)[0]
    columns = {field.heading: field.values for field in table.fields}
    assert list(columns["g"]) == ["c", "a", "b"]
    assert list(columns["Rows"]) == [sum(data.g == level) for level in "cab"]
    ours = np.column_stack([columns["Adjusted mean"], columns["95% CI from"], columns["to"]])
    np.testing.assert_allclose(ours, [marginal(reference, data, g=level) for level in "cab"])
    np.testing.assert_allclose(layers(figure(fit, "Effect", "g"), Points)[-1].y, ours[:, 0])


def test_adjusted_means_of_a_logarithm_come_back_as_medians():
    columns = {f.heading: f.values for f in means_tables(fit_of("log(y) ~ g + x"))[0].fields}
    np.testing.assert_allclose(columns["Median"], np.exp(columns["Adjusted mean"]))


def test_interactions_of_each_kind():
    data, formula = frame(), "y ~ g * x + x * z + g * h"
    fit, reference = fitted(formula, data), smf.ols(formula, data).fit()
    by_level = layers(figure(fit, "Interaction", "x by g"), Line)[1]
    assert (by_level.name, by_level.x[-1]) == ("g = b", data.x[data.g == "b"].max())
    assert by_level.y[0] == pytest.approx(marginal(reference, data, x=by_level.x[0], g="b")[0])
    high = layers(figure(fit, "Interaction", "x by z"), Line)[-1]
    z = data.z.mean() + data.z.std()
    assert high.y[0] == pytest.approx(marginal(reference, data, x=high.x[0], z=z)[0])
    cells = next(e for e in layers(figure(fit, "Interaction", "g by h"), Line) if e.name == "h = v")
    np.testing.assert_allclose(cells.y, [marginal(reference, data, g=g, h="v")[0] for g in "abc"])


@pytest.mark.parametrize("empty", [("a", "u"), ("c", "v")])
def test_a_combination_that_no_row_has_gets_no_mean(empty):
    data = frame()
    data = data[(data.g != empty[0]) | (data.h != empty[1])]
    fit, missing = fitted("y ~ g * h", data), np.array(list("abc")) == empty[0]
    np.testing.assert_array_equal(np.isnan(means_tables(fit)[0].fields[2].values), missing)
    lines = [each for each in layers(figure(fit, "Interaction", "g by h"), Line) if each.name]
    cells = data.groupby(["h", "g"]).y.mean().unstack()
    np.testing.assert_allclose([line.y for line in lines], cells)


def test_an_effect_that_cannot_be_told_from_another_says_so():
    data = frame().assign(region=lambda rows: np.where(rows.g == "a", "north", "south"))
    (words,) = figure(fitted("y ~ region + g", data), "Effect", "region").layers
    assert isinstance(words, Labels)


def test_added_variable_plots_hold_both_sets_of_residuals():
    data = frame()
    found = figure(fitted("y ~ x + z + g", data, weights="w"), "Added variable", "x")
    (points,), (line,) = layers(found, Points), layers(found, Line)
    for values, name in ((points.x, "x"), (points.y, "y")):
        np.testing.assert_allclose(
            values, smf.wls(f"{name} ~ z + g", data, weights=data.w).fit().resid
        )
    slope = smf.wls("y ~ x + z + g", data, weights=data.w).fit().params["x"]
    np.testing.assert_allclose(line.y, slope * line.x)


def test_the_coefficient_plot():
    data = frame()
    fit, limits = fitted("y ~ x + z", data), smf.ols("y ~ x + z", data).fit().conf_int()
    for title, scale in ("In the data's units", 1), ("Standardised", data.x.std() / data.y.std()):
        found = figure(fit, "Coefficients", title)
        assert found.y.categories == ("z", "x")
        np.testing.assert_allclose(layers(found, Line)[0].x[3:5], limits.loc["x"] * scale)


@pytest.mark.parametrize("method", [method for method in Method if method is not Method.DEMING])
def test_every_method_has_every_plot(method):
    fit = fit_of(
        "log(y) ~ x * g + I(z / w) + factor(k) + day + sin(row())", method=method, in_order=True
    )
    choices = effect_choices(fit)
    assert [c.title for c in choices if c.group == "Effect"][2:] == [
        "z/w",
        "factor(k)",
        "day",
        "row()",
    ]
    assert len({choice.group for choice in choices}) == 4
    figures = [choice.build() for choice in choices]
    assert all(np.isfinite(layers(each, Points)[0].y).all() for each in figures)
    assert bool(layers(figures[0], Band)) == (fit.model.covariance is not None)
    assert figures[4].x.dates


def test_many_levels_and_features_are_cut_down_with_a_word():
    random = np.random.default_rng(0)
    data = pd.DataFrame(random.normal(size=(300, 400))).add_prefix("v")
    data = data.assign(
        y=9 * data.v399 + random.normal(size=300), g=[f"l{k % 50}" for k in range(300)]
    )
    data["y"] += 9 * (data.g == "l7")
    fit = fitted("y ~ .", data, method=Method.RIDGE, penalty=0.1)
    effects = [choice for choice in effect_choices(fit) if choice.group == "Effect"]
    assert (
        len(effects) == 40
        and effects[0].cut == "Only the 40 strongest of 401 predictors are shown."
    )
    assert "v399" in [choice.title for choice in effects]
    assert "20 commonest of the 50 levels" in figure(fit, "Effect", "g").caption


def test_a_logged_response_is_marked_in_its_own_units():
    x = np.arange(1.0, 41)
    columns = {"x": x, "y": np.exp(x / 5 + np.sin(x) / 4)}
    fit = fitted("log(y) ~ x", columns)
    axis = effect_choices(fit)[0].build().y
    marks = {text: at for at, text in ticks(axis, 0, 8, 4)}
    assert (axis.title, marks["100"]) == ("y", pytest.approx(np.log(100)))
    error = next(line.value for line in headlines(fit) if line.name == "Residual SD")
    assert error.endswith(f"or a factor of {np.exp(fit.model.sigma):.3g}")


def test_a_standardised_interval_has_its_own_degrees_of_freedom():
    data = frame().assign(school=np.arange(90) ** 2 // 1200)
    fit = fitted("y ~ x + z", data, errors=CovarianceType.CR2, cluster="school")
    raw, scaled = (
        layers(figure(fit, "Coefficients", title), Line)[0].x.reshape(-1, 3)[:, :2]
        for title in ("In the data's units", "Standardised")
    )
    factors = (data[["z", "x"]].std() / data.y.std()).to_numpy()
    assert scaled == pytest.approx(raw * factors[:, None])
