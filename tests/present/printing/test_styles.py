"""A style applied to a figure: means of replicates, scales, ranges and notes."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from linreg_gui.present.figure import Band, Line, Points
from linreg_gui.present.fit.figures import fit_figure, observed_against_predicted
from linreg_gui.present.printing.options import options
from linreg_gui.present.printing.styled import plot_key, styled
from linreg_gui.project.figure_style import AxisStyle, ErrorBars, FigureStyle, PlotStyle
from tests.fitting import fitted

RANDOM = np.random.default_rng(3)
DOSE = np.repeat([1.0, 2, 5, 10], [3, 4, 2, 1])
TABLE = {"dose": DOSE, "y": 20 + 3 * DOSE + RANDOM.normal(size=10), "k": np.arange(10) % 3 + 1}


def style_for(figure, **settings):
    return FigureStyle().with_plot(PlotStyle(plot_key(figure), **settings))


def drawn(figure, **settings):
    return styled(figure, style_for(figure, **settings))


def layers(figure, kind):
    return [layer for layer in figure.layers if isinstance(layer, kind)]


@pytest.mark.parametrize("counts", [None, "k"])
@pytest.mark.parametrize("bars", ErrorBars)
def test_means_and_error_bars_are_those_of_pandas(bars, counts):
    figure = drawn(fit_figure(fitted(TABLE, "y ~ dose", counts=counts)), means=bars, points=False)
    frame = pd.DataFrame(TABLE)
    sets = frame.loc[frame.index.repeat(frame.k if counts else 1)].groupby("dose").y
    half = sets.std() if bars is ErrorBars.SD else sets.sem()
    if bars is ErrorBars.CI:
        half *= stats.t.ppf(0.975, sets.size() - 1)
    (means,) = layers(figure.figure, Points)
    (line,) = (each for each in layers(figure.figure, Line) if each.capped)
    assert means.y == pytest.approx(sets.mean().values)
    ends = np.concatenate([sets.mean() + half, sets.mean() - half])
    assert line.y[1::3] == pytest.approx(ends, nan_ok=True)
    low, high = figure.figure.frame[1]
    assert low < np.nanmin(ends) and np.nanmax(ends) < high


def test_a_logged_variable_can_be_drawn_in_its_own_units_and_a_plain_one_logged():
    figure = fit_figure(fitted(TABLE, "y ~ log(dose)"))
    swapped = drawn(figure, x=AxisStyle(log=False), y=AxisStyle(log=True, high=1000)).figure
    (points,) = layers(swapped, Points)
    assert points.x == pytest.approx(DOSE) and points.y == pytest.approx(np.log10(TABLE["y"]))
    assert (swapped.x.title, swapped.y.title) == ("dose", "y (log scale)")
    assert swapped.frame[1][1] == pytest.approx(3)


def test_the_line_of_perfect_prediction_bends_with_the_scale():
    figure = observed_against_predicted(fitted(TABLE, "y ~ dose"))
    (line,) = layers(drawn(figure, y=AxisStyle(log=True)).figure, Line)
    assert 10**line.y == pytest.approx(line.x)


def test_a_setting_that_would_lose_data_is_refused_or_counted():
    figure = fit_figure(fitted(TABLE | {"dose": DOSE - 1}, "y ~ dose"))
    style = style_for(figure, x=AxisStyle(log=True, high=2), y=AxisStyle(low=9, high=1))
    result = styled(figure, style).figure
    assert not result.x.log and result.frame[1] == figure.frame[1]
    caution = options(figure, style).caution
    assert "at or below 0" in caution and "Y range" in caution and "leave out 3 " in caution


def test_the_notes_are_of_the_figure_s_own_fit():
    figure = fit_figure(fitted(TABLE, "y ~ dose"))
    result = drawn(figure, equation=True, r_squared=True, n=True, bands=False)
    line = stats.linregress(DOSE, TABLE["y"])
    equation, measures = (" ".join(note.split()) for note in result.notes)
    assert f"{line.intercept:.2f}" in equation and f"{line.slope:.3f}" in equation
    assert measures == f"R² = {line.rvalue**2:.3f}, n = 10"
    assert not layers(result.figure, Band)


def test_a_style_follows_its_axes_and_no_others():
    style = FigureStyle().with_plot(PlotStyle(("a", "x", "y"), "Mine", y=AxisStyle("Yield")))
    grouped, other = style.of_plot(("a, by g", "x", "y")), style.of_plot(("a", "x", "z"))
    assert (grouped.title, grouped.y.title, other.y.title) == ("", "Yield", "")


def test_long_names_turn_the_plot_on_its_side_with_each_mean_by_its_name():
    names = [f"Northern health district number {k}" for k in range(8)]
    table = {"site": np.repeat(names, 2), "y": np.repeat(np.arange(8.0), 2) + [0.1, -0.1] * 8}
    figure = drawn(fit_figure(fitted(table, "y ~ site")), means=ErrorBars.SD, points=False).figure
    (means,) = layers(figure, Points)
    assert [figure.y.categories[round(at)] for at in means.y] == names
    assert means.x == pytest.approx(np.arange(8)) and figure.y.categories[-1] == names[0]
