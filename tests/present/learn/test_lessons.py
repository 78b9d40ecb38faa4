"""The lessons' numbers, against numpy, scikit-learn and statsmodels."""

import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from linreg_gui.advice.finding import Check, Verdict
from linreg_gui.present.checks.tables import shown_verdict
from linreg_gui.present.figure import Band
from linreg_gui.present.learn import line_and_cost, overfitting
from linreg_gui.present.learn.assumptions import SLIDERS, Coverage, Target
from linreg_gui.present.learn.line_and_cost import Hypothesis
from linreg_gui.present.learn.matrices import Matrices
from linreg_gui.present.learn.normal_equation import Extra, NormalEquation, Regression
from linreg_gui.present.learn.overfitting import Polynomials
from linreg_gui.present.learn.r_squared import Shrinking
from linreg_gui.present.learn.scatter import Scatter, first_points, from_table
from linreg_gui.present.learn.simulation import Population, Simulation
from tests.ui.driving import project_of

POINTS = first_points()


def simulation(check=None, seed=0):
    return Simulation(Population.example(), {each: float(each is check) for each in SLIDERS}, seed)


def test_the_own_ring_on_the_cost_map_has_the_own_cost():
    own = Hypothesis(POINTS, np.array([4.0, 0]))
    ring = [layer for layer in line_and_cost.cost_map(own, False).layers if type(layer) is Band][-1]
    squares = (ring.x[:, None] + np.outer(ring.high, POINTS.x) - POINTS.y) ** 2
    np.testing.assert_allclose(squares.sum(axis=1), np.sum((POINTS.y - 4) ** 2))
    assert "35.02 / 16 = 2.189" in line_and_cost.explanation(own, False)


def test_the_share_removed_ends_at_the_squared_correlation():
    assert Shrinking(POINTS, 0).removed == 0
    assert Shrinking(POINTS, 1).removed == pytest.approx(np.corrcoef(POINTS.x, POINTS.y)[0, 1] ** 2)


def test_years_are_measured_from_a_round_origin():
    years = np.arange(1993.0, 2020)
    scatter = from_table(project_of({"y": years**0.5, "year": years}, "y ~ year").fit().problem, 1)
    assert (scatter.x_title, scatter.x[0]) == ("year − 1990", 3)


def test_the_last_dummy_and_a_redundant_column_are_blamed_with_their_partners():
    flats = Regression.example()
    plain, trap, doubled = (Matrices(NormalEquation.of(flats.adding(extra))) for extra in Extra)
    np.testing.assert_allclose(plain.equation.theta, np.linalg.lstsq(flats.x, flats.y)[0])
    assert plain.origin((7, 3)).text.endswith("1×0 + 3×0 + 2×0 + 4×0 + 3×1 + 5×1 = 8")
    assert [each.equation.at_fault for each in (plain, trap, doubled)] == [[], [0, 2, 3, 4], [1, 4]]
    assert "town[B] + town[C] + town[A] = ones" in trap.explanation()
    assert "doubled = 2 × rooms" in doubled.explanation()


def test_a_wide_model_is_narrowed_and_says_so_and_its_sums_are_over_all_rows():
    random = np.random.default_rng(0)
    columns = {f"x{k}": random.normal(size=50) for k in range(9)}
    columns |= {"g": random.choice(list("abc"), 50), "y": random.normal(size=50)}
    matrices = Matrices(
        NormalEquation.of(Regression.of(project_of(columns, "y ~ .").fit().problem))
    )
    assert matrices.names == ("ones", "x0", "x1", "x2", "x3", "g[b]", "g[c]")
    assert matrices.equation.moments[1] == pytest.approx(columns["x0"] @ columns["y"])
    assert matrices.more == "44 more" and "room for" in matrices.explanation()


@pytest.mark.parametrize("penalty", [0, 0.01])
def test_each_degree_s_errors_are_those_of_a_separate_fit(penalty):
    wave = overfitting.wave(3)
    training = overfitting.split(wave, 20, 3)
    errors = Polynomials(wave, training, penalty).errors
    for degree in 1, 4, 9:
        powers = np.vander(wave.x / 5 - 1, degree + 1)[:, :-1]
        peer = make_pipeline(StandardScaler(), Ridge(20 * penalty, solver="svd"))
        misses = peer.fit(powers[training], wave.y[training]).predict(powers) - wave.y
        expected = [np.sqrt(np.mean(misses[part] ** 2)) for part in (training, ~training)]
        np.testing.assert_allclose(errors[:, degree], expected, rtol=1e-6)


@pytest.mark.parametrize(
    ("degree", "penalty", "word"),
    [(1, 0, "Under"), (3, 0, "A good"), (9, 0, "Over"), (9, 5, "Under")],
)
def test_the_fit_is_named(degree, penalty, word):
    wave = overfitting.wave(0)
    assert word in Polynomials(wave, overfitting.split(wave, 16, 0), penalty).explanation(degree)


@pytest.mark.parametrize("penalty", [0, 0.1])
def test_points_at_one_x_can_be_fitted_by_their_mean(penalty):
    stacked = Scatter(np.full(4, 3.0), np.array([1.0, 2, 6, 9]))
    errors = Polynomials(stacked, np.arange(4) < 3, penalty).errors
    np.testing.assert_allclose(errors[1], 6)


def test_an_interval_is_that_of_statsmodels():
    drawn = simulation(Check.EQUAL_VARIANCE)
    peer = sm.OLS(drawn.samples[:, 7], drawn.population.design).fit()
    slope, end = (np.array(Coverage(drawn, target).ends)[:, 7] for target in Target)
    np.testing.assert_allclose(slope, peer.conf_int()[1])
    np.testing.assert_allclose(end, peer.get_prediction().conf_int()[-1])


@pytest.mark.parametrize(
    ("check", "target", "low", "high"),
    [
        (None, Target.SLOPE, 0.94, 0.96),
        (Check.NORMALITY, Target.SLOPE, 0.93, 0.97),
        (Check.INDEPENDENCE, Target.SLOPE, 0.3, 0.45),
        (Check.LINEARITY, Target.END, 0, 0.01),
    ],
)
def test_the_manual_s_coverages_are_true(check, target, low, high):
    held = [Coverage(simulation(check, seed), target).holds for seed in range(30)]
    assert low <= np.mean(held) <= high


@pytest.mark.parametrize("check", SLIDERS)
def test_each_slider_breaks_its_own_assumption(check):
    assert shown_verdict(simulation().verdicts()[check]) is Verdict.FINE
    assert simulation(check).verdicts()[check].verdict is Verdict.PROBLEM
