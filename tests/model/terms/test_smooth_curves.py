"""ns(x, k): its fit against a textbook basis, its chosen flexibility, and how it is read."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from linreg_gui.advice.review import review
from linreg_gui.advice.sensitivity import sensitivity
from linreg_gui.data.dataset import dataset_of
from linreg_gui.model.formula.expression import Name
from linreg_gui.model.formula.parser import parse_formula
from linreg_gui.model.spec import ModelSpec
from linreg_gui.present.checks.sensitivity import sensitivity_figure
from linreg_gui.present.effects.choices import effect_choices
from linreg_gui.present.fit.interpretations import interpretation_fields
from linreg_gui.present.fit.tables import coefficient_table
from linreg_gui.stats.calibration.curve import back_calculate, curve_of
from linreg_gui.stats.inference.anova import term_tests
from linreg_gui.stats.prediction.predict import predict
from linreg_gui.stats.prediction.saved_model import saved_model
from linreg_gui.stats.selection.flexibility import best_flexibility
from tests.fitting import fitted


def truncated_powers(x, knots):
    """The natural spline basis of Hastie, Tibshirani and Friedman, equation 5.4."""
    cubes = np.maximum(x[:, None] - knots, 0) ** 3
    d = (cubes[:, :-1] - cubes[:, -1:]) / (knots[-1] - knots[:-1])
    return np.column_stack([np.ones(len(x)), x, d[:, :-1] - d[:, -1:]])


def hump(n=200, cycles=0.5, noise=0.1):
    random = np.random.default_rng(0)
    x, z = random.uniform(0, 10, n), random.normal(size=n)
    return {"x": x, "z": z, "y": np.sin(x * cycles * np.pi / 5) + z + random.normal(0, noise, n)}


@pytest.mark.parametrize("k", [1, 2, 5, 9])
def test_it_predicts_as_the_textbook_basis_does_within_and_beyond_the_data(k):
    table, new = hump(), np.linspace(-5, 15, 41)
    knots = np.quantile(table["x"], np.linspace(0, 1, k + 1))
    table["y"][:20] = np.nan  # these rows still place the knots
    theirs = np.linalg.lstsq(truncated_powers(table["x"][20:], knots), table["y"][20:])[0]
    ours = predict(fitted(table, f"y ~ ns(x, {k})").model, dataset_of({"x": new})).fit
    assert_allclose(ours, truncated_powers(new, knots) @ theirs, rtol=1e-8)


def test_knots_that_tie_count_once():
    table = hump()
    table["x"][:130] = 0
    assert [test.df for test in term_tests(fitted(table, "y ~ ns(x, 4)"))] == [2]
    assert len(fitted(table | {"x": np.ones(200)}, "y ~ z + ns(x, 4)").model.dropped) == 1


@pytest.mark.parametrize(
    ("table", "least", "most"),
    [
        (hump(cycles=0), 2, 2),
        (hump(), 2, 3),
        (hump(cycles=3), 7, 12),
        (hump(30_000, cycles=3, noise=2), 7, 15),
        (hump(4), 2, 2),
    ],
)
def test_the_flexibility_follows_the_data(table, least, most):
    spec = ModelSpec(parse_formula("y ~ x + x^2 + z"))
    assert least <= best_flexibility(dataset_of(table), spec, Name("x")) <= most


def test_it_is_read_as_one_term_with_one_test_and_one_plot():
    fit = fitted(hump(), "y ~ ns(x, 4) + z")
    columns = {field.heading: field.values for field in coefficient_table(fit.model, fit).fields}
    assert columns["Term"] == ["Intercept", "ns(x, 4)", "z"]
    assert (columns["Estimate"][1], columns["p"][1]) == ("curve", term_tests(fit)[0].p)
    _, sentences = interpretation_fields(fit)
    assert len(sentences.values) == 3
    assert "highest near x = 4.9," in sentences.values[1]
    plots = [(plot.group, plot.title) for plot in effect_choices(fit) if "x" in plot.title]
    assert plots == [("Effect", "x")]


def test_the_checks_find_a_curve_that_is_too_stiff_and_offer_a_freer_one():
    stiff, ample = (fitted(hump(cycles=1.5), f"y ~ ns(x, {k}) + z") for k in (2, 8))
    assert review(stiff)[0].remedies[0].spec.formula.text == "y ~ ns(x, 6) + z"
    assert review(ample)[0].is_quiet


def test_sensitivity_judges_the_curve_as_a_whole():
    fit = fitted(hump(), "y ~ ns(x, 4) + z")
    found = sensitivity(fit, np.array([0, 1]))
    assert found.names == ("Intercept", "ns(x, 4)", "z")
    assert found.classical.p[1] == pytest.approx(term_tests(fit)[0].p, rel=1e-6, abs=0)
    assert found.robust.sign[1] == found.without.sign[1] == 1
    assert sensitivity_figure(fit, found).y.categories == ("z", "Intercept")


def test_a_rising_curve_is_read_backwards():
    x = np.linspace(0, 10, 40)
    fit = fitted({"x": x, "y": np.log1p(x)}, "y ~ ns(x, 4)")
    assert_allclose(back_calculate(curve_of(saved_model(fit)), fit.fitted[1:]), x[1:], rtol=1e-7)
