"""Units change no conclusion, or else the fit is refused."""

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from linreg_gui.advice.review import review
from linreg_gui.errors import LinregError
from linreg_gui.model.spec import CovarianceType, Method
from linreg_gui.stats.inference.coefficients import coefficients
from tests.stats.made_up import columns_of, fitted, made_up

X, Y, W = made_up(60, 2)
TABLE = columns_of(X, Y + X[:, 0] * X[:, 1] / X.std(axis=0).prod(), w=W, g=["a", "b", "c"] * 20)
OPTIONS = [{}, {"weights": "w"}, {"weights": "w", "errors": CovarianceType.HC3}]


def rescaled(powers):
    return TABLE | {name: TABLE[name] * 10.0**power for name, power in powers.items()}


@pytest.mark.filterwarnings("error")
@settings(max_examples=120)
@given(
    st.dictionaries(st.sampled_from(["y", "x0", "w"]), st.integers(-305, 305), min_size=1),
    st.sampled_from(["y ~ x0 + x1", "y ~ poly(x0, 2) + g", "y ~ x0 * g - 1", "y ~ scale(x0)"]),
    st.sampled_from(OPTIONS),
)
@example({"y": -170}, "y ~ x0 + x1", {})
@example({"x0": -170}, "y ~ scale(x0)", {})
@example({"y": 130, "x0": -120}, "y ~ x0 + x1", {})
def test_a_power_of_ten_changes_no_t_or_is_refused(powers, formula, options):
    try:
        found = coefficients(fitted(rescaled(powers), formula, **options).model).t
    except LinregError as error:
        assert max(map(abs, powers.values())) > 40
        assert any(word in str(error) for word in ("too small", "too large", "too much"))
    else:
        assert_allclose(found, coefficients(fitted(TABLE, formula, **options).model).t, 1e-8)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("power", [-125, -90, 90, 100, 125])
@pytest.mark.parametrize("names", [["y"], ["x0"], ["y", "x0", "x1"]])
def test_nor_does_it_change_a_verdict(names, power):
    tables = TABLE, rescaled(dict.fromkeys(names, power))
    plain, scaled = (review(fitted(table, "y ~ x0 + x1")) for table in tables)
    assert [finding.verdict for finding in scaled] == [finding.verdict for finding in plain]


@pytest.mark.parametrize("method", list(Method))
def test_every_method_refuses_tiny_values_by_name(method):
    with pytest.raises(LinregError, match=r"values of x0, about 1e-1\d\d, are too small"):
        fitted(rescaled({"x0": -170}), "y ~ x0", method=method, in_order=True)


def test_one_tiny_value_among_ordinary_ones_is_fitted():
    table = TABLE | {"x0": np.append(1e-300, TABLE["x0"][1:])}
    assert fitted(table, "y ~ x0").rank == 2
