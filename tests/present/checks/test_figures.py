import re

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from statsmodels.nonparametric.smoothers_lowess import lowess

from linreg_gui.advice.review import review
from linreg_gui.model.formula.expression import Name
from linreg_gui.present.checks.figures import report_figures, residual_figure
from linreg_gui.present.checks.pages import sensitivity_page
from linreg_gui.present.checks.preview import remedy_text
from linreg_gui.present.checks.residuals import Residuals
from linreg_gui.present.checks.shape import histogram_figure
from linreg_gui.present.checks.smoother import smooth
from linreg_gui.present.figure import Band, Bars, Labels, Line, Points
from linreg_gui.present.fit.tables import term_table
from linreg_gui.project.project import EXCLUDED
from linreg_gui.stats.fit import fit
from linreg_gui.stats.sample import LeftOut
from tests.advice.simulation import FORMULA, fitted, table


def layers(figure, kind):
    return [each for each in figure.layers if isinstance(each, kind)]


def test_the_smoother_is_lowess_on_a_short_table():
    random = np.random.default_rng(0)
    x = random.lognormal(size=150)
    y = np.log(x) + random.normal(size=150)
    grid, line = smooth(x, y)
    assert line == pytest.approx(lowess(y, x, frac=0.8, it=0, xvals=grid), abs=0.03)


def test_the_smoother_follows_a_long_table_far_from_zero():
    random = np.random.default_rng(0)
    x = random.uniform(0, 6, 200_000)
    grid, line = smooth(x + 1.7e9, np.sin(x) + random.normal(size=len(x)))
    assert line == pytest.approx(np.sin(grid - 1.7e9), abs=0.08)


def test_every_plot_holds_every_row_and_names_the_worst():
    columns = table(0, 100) | {"name": [f"plot {k}" for k in range(100)]}
    columns["y"][41] += 12
    figures = report_figures(fitted(columns, FORMULA))
    assert len(figures) == 4
    for figure in figures:
        assert sorted(layers(figure, Points)[0].rows) == list(range(100))
        assert "plot 41" in layers(figure, Labels)[0].texts
        assert figure.caption.startswith("If healthy:")


def test_the_envelope_is_that_of_normal_order_statistics():
    band = layers(report_figures(fitted(table(0, 100), FORMULA))[1], Band)[0]
    assert band.high[-1] == pytest.approx(stats.norm.ppf(0.975 ** (1 / 100)))
    assert band.low[-1] == pytest.approx(stats.norm.ppf(0.025 ** (1 / 100)))


def test_cooks_contour_is_where_the_distance_is_a_half():
    result = fitted(table(0, 20), "y ~ a + b")
    contour = layers(report_figures(result)[3], Line)[0]
    h, z = contour.x[-1], contour.y[-1]
    assert z**2 * h / (1 - h) / 3 == pytest.approx(0.5)


def test_the_histogram_counts_every_row():
    residuals = Residuals.of(fitted(table(0, 500, errors="exponential"), FORMULA))
    assert layers(histogram_figure(residuals), Bars)[0].height.sum() == 500


def test_an_excluded_row_is_a_cross_at_its_error_from_the_fit():
    columns = table(0, 50)
    whole = fitted(columns, "y ~ a")
    rest = fit(whole.problem.dataset, whole.spec, [LeftOut(EXCLUDED, np.array([3]))])
    cross = layers(residual_figure(Residuals.of(rest), Name("a")), Points)[-1]
    assert cross.crossed and cross.x == pytest.approx([columns["a"][3]])
    assert cross.y == pytest.approx([whole.residuals[3] / (1 - whole.leverage[3])])


def test_a_perfect_fit_has_no_residual_plots():
    assert report_figures(fitted({"x": np.arange(9), "y": np.arange(9) * 2}, "y ~ x")) == []


def test_does_it_matter_names_the_conclusion_that_rests_on_a_row():
    random = np.random.default_rng(3)
    result = fitted({name: np.append(random.normal(size=30), 9) for name in "xy"}, "y ~ x")
    note = sensitivity_page(result, review(result)).tables[0].note
    assert re.search(r"Without rows? 31[^,]*, the conclusion changes for x\.", note)


def test_does_it_matter_counts_the_intercept():
    x = np.linspace(0, 10, 40)
    result = fitted({"x": x, "y": 3.0 + 5 * x + x * np.resize([1, -1, -1, 1], 40)}, "y ~ x")
    theirs = sm.OLS(result.problem.y, sm.add_constant(x))
    assert theirs.fit().pvalues[0] > 0.05 > theirs.fit(cov_type="HC3", use_t=True).pvalues[0]
    page = sensitivity_page(result, review(result))
    assert page.headline.startswith("With HC3 errors, the conclusion changes for the intercept.")


def test_intervals_fill_their_plot_and_are_given_in_the_datas_units():
    x = np.linspace(0, 10, 200)
    result = fitted({"x": x, "y": 50 * x + x * np.resize([1, -1, -1, 1], 200)}, "y ~ x")
    figure = sensitivity_page(result, review(result)).figures[0]
    low, high = sm.OLS(result.problem.y, sm.add_constant(x)).fit().conf_int()[1]
    assert layers(figure, Labels)[0].texts[0] == f"{low:.3f} to {high:.3f}"
    assert np.ptp(figure.frame[0]) < 10


def test_the_smoother_does_not_stray_in_the_gaps_between_standards():
    x = np.repeat([0, 0.5, 1, 2.5, 5, 10, 25, 50], 3)
    y = np.sqrt(x.clip(max=10)) + np.random.default_rng(0).normal(0, 0.1, len(x))
    assert smooth(x, y)[1].max() <= y.max()


@pytest.mark.parametrize(
    "label", ["Add {0}^2", "Use log({0}) and log({1})", "Weight by 1/({1} + 2)^2"]
)
def test_a_button_shortens_the_names_and_keeps_what_is_done_to_them(label):
    names = "Average discount given to customers (%)", "Average discount"
    text = remedy_text(label.format(*names), names, lambda text: len(text) <= 36)
    pattern = re.sub(r"\\{\d\\}", "Av.*", re.escape(label))
    assert len(text) <= 36 and re.fullmatch(pattern, text)


def test_the_table_of_terms_has_the_vif_of_the_card():
    columns = table(0, 100)
    fit = fitted(columns, "y ~ a + c + c^2")
    field = next(field for field in term_table(fit).fields if field.heading == "VIF")
    powers = np.column_stack([np.ones(100), columns["c"], columns["c"] ** 2])
    vif = 100 * np.var(columns["a"]) / np.linalg.lstsq(powers, columns["a"])[1][0]
    assert list(field.values) == pytest.approx([vif, vif**0.5, vif**0.5])
