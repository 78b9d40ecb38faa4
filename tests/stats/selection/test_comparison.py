from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from linreg_gui.model.formula.parser import parse_formula
from linreg_gui.model.spec import CovarianceType, Method
from linreg_gui.present.compare.tables import cautions, comparison_tables
from linreg_gui.project.choosing import compare_models
from linreg_gui.project.project import Project
from tests.stats.made_up import columns_of, made_up, modelled


@pytest.fixture
def columns():
    x, y, w = made_up(80, 3)
    gappy = np.where(np.arange(80) < 5, np.nan, np.sin(np.arange(80)))
    return columns_of(x, y + 20, w=w, gappy=gappy, k=np.arange(80) % 4)


def both(columns, first, second, shared=None, **options):
    project = modelled(columns, first, **shared or {}).keeping("A")
    return replace(
        project, spec=project.spec.replace(formula=parse_formula(second), **options)
    ).keeping("B")


@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize(
    ("small", "large", "theirs"),
    [
        ("y ~ x0", "y ~ x0 + x1 + x2", "y ~ x0 + x1 + x2"),
        ("y ~ x0 + k", "y ~ poly(x0, 2) + factor(k)", "y ~ x0 + I(x0**2) + C(k)"),
        ("y ~ I(x0 + x1) - 1", "y ~ x0 + x1", "y ~ x0 + x1"),
    ],
)
def test_the_nested_f_test_equals_statsmodels(columns, small, large, theirs, weights):
    found = compare_models(both(columns, large, small, {"weights": weights}), Project.fit)
    frame, w = pd.DataFrame(columns), columns["w"] if weights else 1
    restricted, full = (smf.wls(formula, frame, weights=w).fit() for formula in (small, theirs))
    ((smaller, larger, test),) = found.nested
    assert (smaller, larger) == ("B", "A")
    assert (test.f, test.p, test.df) == pytest.approx(full.compare_f_test(restricted))
    assert test.r_squared_change == pytest.approx((restricted.ssr - full.ssr) / full.centered_tss)


def test_robust_errors_carry_through_to_the_nested_test(columns):
    project = both(
        columns, "y ~ x0", "y ~ x1 + x0 + x2", {"weights": "w"}, errors=CovarianceType.HC1
    )
    full = smf.wls("y ~ x0 + x1 + x2", pd.DataFrame(columns), weights=columns["w"]).fit(
        cov_type="HC1"
    )
    test = compare_models(project, Project.fit).nested[0][2]
    assert test.f == pytest.approx(float(full.f_test("x1 = 0, x2 = 0").fvalue))


@pytest.mark.parametrize(
    ("second", "options", "ranked"),
    [
        ("y ~ x1 + x2", {}, {"cv_rmse", "holdout_rmse", "aic", "bic"}),
        ("y ~ x0 + x1", {"weights": "w"}, {"cv_rmse", "holdout_rmse", "aic", "bic"}),
        ("y ~ x0 + x1", {"method": Method.LASSO}, {"cv_rmse", "holdout_rmse"}),
        ("log(y) ~ x0 + x1", {}, {"cv_rmse", "holdout_rmse"}),
        ("y ~ x0 + gappy", {}, set()),
        ("w ~ x0 + x1", {}, set()),
        ("I(y / w) ~ x0 + x1", {}, set()),
    ],
)
def test_models_are_ranked_and_tested_only_as_far_as_they_are_alike(
    columns, second, options, ranked
):
    found = compare_models(both(columns, "y ~ x0", second, **options), Project.fit)
    assert set(found.best) == ranked and not found.nested


def test_errors_of_a_transformed_response_are_in_the_columns_units(columns):
    found = compare_models(both(columns, "y ~ x0", "I(y / 100) ~ x0", seed=5), Project.fit)
    assert found.entries[0].cv_rmse == pytest.approx(found.entries[1].cv_rmse)
    assert found.best["cv_rmse"] == ["A", "B"] and "different scales" in cautions(found)[0]


def test_a_report_shows_models_on_different_rows_both_ways(columns):
    said, *tables = comparison_tables(both(columns, "y ~ x0", "y ~ x0 + gappy"), Project.fit)
    by_title = {table.title: table for table in tables}
    assert "cannot be ranked" in said and "Nested models" not in by_title
    assert by_title["Fit and prediction"].fields[1].values == [80, 75]
    assert by_title["Fit and prediction on the common rows"].fields[1].values == [75, 75]
    assert "Nested models on the common rows" in by_title
    assert "refitted on the 75 rows" in said and "best by" in said
    assert not any("Coefficients" in title for title in by_title)  # the table of models has them
    assert comparison_tables(modelled(columns, "y ~ x0").keeping(), Project.fit) == []


def test_a_model_that_cannot_be_fitted_is_named_and_the_rest_go_on(columns):
    found = compare_models(both(columns, "y ~ x0", "y ~ gone"), Project.fit)
    assert [entry.name for entry in found.entries] == ["A"]
    assert cautions(found)[0].startswith("B cannot be fitted. There is no column named “gone”")
