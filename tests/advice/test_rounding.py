"""A fit that is exact up to the response's rounding raises no alarm, and hides none."""

import numpy as np
import pytest

from tests.advice.simulation import findings

X = np.arange(4.0, 15)
ANSCOMBE = {"x": X, "y2": [3.1, 4.74, 6.13, 7.26, 8.14, 8.77, 9.14, 9.26, 9.13, 8.74, 8.1]}


def is_excused(columns, formula="y ~ x"):
    return "rounding" in findings(columns, formula)["normality"].message


def test_anscombes_parabola_is_exact_to_its_two_decimals():
    found = findings(ANSCOMBE, "y2 ~ x + x^2")
    assert found.pop("collinearity").verdict == "fine"
    for each in found.values():
        assert each.verdict == "not_checked" and each.message.endswith("the nearest 0.01.")
    assert findings(ANSCOMBE, "y2 ~ x")["linearity"].verdict == "problem"


@pytest.mark.parametrize("n", [12, 200, 20_000])
@pytest.mark.parametrize("decimals", [-1, 0, 3])
def test_rounding_alone_is_excused_but_not_noise_or_a_slip(n, decimals):
    random, step = np.random.default_rng(n), 10.0**-decimals
    x = random.uniform(0, 100, n)
    y = (7.3 + 31.7 * x) * step
    assert is_excused({"x": x, "y": y.round(decimals)})
    assert not is_excused({"x": x, "y": (y + random.normal(0, step, n)).round(decimals)})
    y[5] += 4 * step
    assert not is_excused({"x": x, "y": y.round(decimals)})


def test_scores_and_small_counts_are_still_judged():
    x = np.linspace(0, 10, 200)
    assert not is_excused({"x": x, "y": x.round()})
    x = np.append(x, 10_000)  # one far row makes any fit near perfect
    assert not is_excused({"x": x, "y": x.round()})
