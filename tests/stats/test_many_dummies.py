"""The quick route for one category of very many levels gives what the general one does."""

import pytest
from numpy.testing import assert_allclose

from linreg_gui.solvers import least_squares, matrix
from linreg_gui.stats.inference.anova import term_tests
from linreg_gui.stats.inference.measures import measures
from tests.fitting import fitted, mixed_table


@pytest.mark.parametrize(
    "formula", ["y ~ a + g + b + h", "y ~ g + c", "y ~ g + a - 1", "y ~ a + a:g"]
)
@pytest.mark.parametrize("lone", [None, "zz", "aa"])
def test_it_agrees_with_the_dense_route(formula, lone, monkeypatch):
    table = mixed_table(0, 1200, levels=140)
    table["g"][0] = lone or table["g"][0]
    dense = fitted(table, formula, errors="hc3", weights="w")
    monkeypatch.setattr(matrix, "_MOSTLY_DUMMIES", 100)
    monkeypatch.setattr(least_squares, "_DENSE_WORK", 0)
    quick = fitted(table, formula, errors="hc3", weights="w")
    assert quick.factor.bordered is not None and dense.factor.bordered is None
    assert_allclose(quick.model.estimates, dense.model.estimates, rtol=1e-7)
    assert_allclose(quick.leverage, dense.leverage, rtol=1e-7)
    assert_allclose(quick.model.covariance.std_errors, dense.model.covariance.std_errors, rtol=1e-7)
    assert_allclose([t.f for t in term_tests(quick)], [t.f for t in term_tests(dense)], rtol=1e-7)
    assert_allclose(measures(quick).f_statistic, measures(dense).f_statistic, rtol=1e-7)
