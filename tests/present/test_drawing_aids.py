import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from linreg_gui.present import format as show
from linreg_gui.present.density import density
from linreg_gui.present.figure import Axis, Points
from linreg_gui.present.ticks import ticks


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.99996, "1.000"),
        (-1234567.8, "−1,234,568"),
        (1185.2, "1,185"),
        (0.00012, "0.0001200"),
        (3e-7, "3.000e−7"),
    ],
)
def test_numbers(value, text):
    assert show.number(value) == text


def test_an_r_squared_near_one_keeps_its_nines():
    assert [show.fraction(each) for each in (0.8349, 0.999872, 1)] == ["0.835", "0.99987", "1.000"]


@given(st.floats(-1e12, 1e12), st.floats(1e-3, 1e9), st.integers(2, 12))
def test_ticks_lie_in_view_differ_and_say_where_they_are(low, span, most):
    found = ticks(Axis(""), low, low + span, most)
    assert len({text for _, text in found}) == len(found) <= 2 * most
    for value, text in found:
        assert show.parsed(text) == pytest.approx(value, abs=span / 100, rel=1e-15)


@pytest.mark.parametrize(
    ("axis", "low", "high", "texts"),
    [
        (Axis("", dates=True), 19_700, 20_500, ["2024", "2025", "2026"]),
        (Axis("", dates=True), 19_700, 19_800, ["2024-01", "2024-02", "2024-03"]),
        (Axis("", log=True), -2.2, 1.5, ["0.01", "0.1", "1", "10"]),
        (Axis("", ("a", "b")), -3, 9, ["a", "b"]),
    ],
)
def test_other_kinds_of_axis(axis, low, high, texts):
    assert [text for _, text in ticks(axis, low, high, 4)] == texts


def test_a_density_counts_every_point_in_view_and_finds_the_lone_ones():
    x, y = np.random.default_rng(0).normal(size=(2, 200_000))
    x[7], y[7], x[8] = 9, -9, np.nan
    view = ((-1.0, 10.0), (-10.0, 10.0))
    found = density(Points(x, y), view, (600, 400))
    assert np.array_equal(found.counts, np.histogram2d(x, y, (300, 200), view)[0])
    assert 7 in found.lone
    assert list(found.near((8.9, 9.1), (-9.1, -8.9))) == [7]


def test_only_a_perfect_fit_explains_a_hundred_percent():
    shares = [show.explained(each) for each in (0.8071, 0.99962, 0.9999995, 1.0)]
    assert shares == ["80.7%", "99.96%", "over 99.99%", "100.00%"]
