import numpy as np
import pytest

from linreg_gui.data.dataset import dataset_of
from linreg_gui.model.formula.parser import parse_formula
from linreg_gui.model.spec import ModelSpec
from linreg_gui.present.calibration.assessment import calibration_figure
from linreg_gui.present.figure import Axis, Figure, Line, Points, Rule
from linreg_gui.present.fit.figures import fit_figure
from linreg_gui.present.log_axes import is_logged, on_log_axes
from linreg_gui.present.printing.scales import rescaled
from linreg_gui.present.ticks import ticks
from linreg_gui.stats.calibration.curve import curve_of
from linreg_gui.stats.fit import fit
from linreg_gui.stats.prediction.saved_model import saved_model


def test_a_power_law_is_a_straight_line_with_ticks_in_the_variables_own_units():
    x = np.geomspace(0.1, 1000, 30)
    y = 3 * x**0.75 * np.exp(np.random.default_rng(0).normal(0, 0.1, 30))
    spec = ModelSpec(parse_formula("log(y) ~ log2(x)", ["x", "y"]))
    figure = fit_figure(fit(dataset_of({"x": x, "y": y}), spec))
    line = next(layer for layer in figure.layers if isinstance(layer, Line))
    assert np.diff(line.y) / np.diff(line.x) == pytest.approx(np.polyfit(*np.log([x, y]), 1)[0])
    assert (figure.x.title, figure.y.title) == ("x", "y")
    assert dict(ticks(figure.x, *figure.frame[0], 5))[2] == "100"


@pytest.mark.parametrize(
    ("terms", "logged"),
    [("log(x)", True), ("poly(log(x), 2)", True), ("log(x) + x", False), ("log1p(x)", False)],
)
def test_an_axis_is_logged_only_if_every_use_of_its_column_is(terms, logged):
    assert is_logged(parse_formula(f"y ~ {terms}", ["x", "y"]), "x") is logged


def test_what_is_not_above_zero_is_left_off_a_log_axis():
    points = Points(np.array([-1.0, 0, 10, 100]), np.arange(4.0))
    plain = Figure("", Axis("x"), Axis("y"), (points, Rule(x=1000, slope=np.inf)))
    figure = on_log_axes(plain, x=True)
    np.testing.assert_equal(figure.layers[0].x, [np.nan, np.nan, 1, 2])
    assert figure.frame == (pytest.approx((0.92, 3.08)), plain.frame[1])


@pytest.mark.parametrize(
    "draw", [fit_figure, lambda it: calibration_figure(curve_of(saved_model(it)), it, [])]
)
def test_a_straight_fit_has_no_false_kink_when_the_editor_logs_its_axes(draw):
    x = np.repeat(5.0 ** np.arange(1, 7), 2)
    y = (12 + 1.5 * x) * np.tile([0.99, 1.01], 6)
    figure = draw(fit(dataset_of({"x": x, "y": y}), ModelSpec(parse_formula("y ~ x", ["x", "y"]))))
    figure = rescaled(rescaled(figure, 0, True), 1, True)
    line = next(layer for layer in figure.layers if isinstance(layer, Line))
    assert 10 ** np.interp(np.log10(x), line.x, line.y) == pytest.approx(12 + 1.5 * x, 0.002)
