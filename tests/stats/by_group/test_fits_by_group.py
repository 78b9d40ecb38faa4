"""Each group's fit and the tests between them, against statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.anova import anova_lm

from linreg_gui.data.dataset import dataset_of
from linreg_gui.model.formula.parser import parse_formula, parse_with_responses
from linreg_gui.model.spec import Method, ModelSpec
from linreg_gui.stats.by_group import equality as tests
from linreg_gui.stats.by_group.equality import equality
from linreg_gui.stats.by_group.fits import Groups, within_group
from linreg_gui.stats.fit import fit
from linreg_gui.stats.inference.coefficients import coefficients
from linreg_gui.stats.sample import LeftOut


def table(groups, size=14):
    random = np.random.default_rng(groups)
    g = random.permutation(np.repeat(np.arange(groups), size))
    x, z = random.normal(size=(2, len(g)))
    y = g + (1 + g % 3 / 4) * x - z + random.normal(size=len(g))
    w = random.integers(1, 4, len(g)).astype(float)
    return pd.DataFrame({"g": g, "x": x + 100 * g, "z": z, "y": y, "w": w})


def groups_of(frame, formula="y ~ x + z", omitted=(), **options):
    dataset = dataset_of({name: frame[name].to_numpy() for name in frame})
    return Groups(dataset, ModelSpec(parse_formula(formula), **options), omitted, "g")


@pytest.mark.parametrize(
    ("formula", "options"),
    [("y ~ x + z", {}), ("y ~ x + z", {"weights": "w"}), ("y ~ z - 1", {"counts": "w"})],
)
def test_many_groups_solved_together_agree_with_a_fit_of_each(formula, options):
    frame = table(45)
    frame.loc[::17, "y"] = np.nan
    found = groups_of(frame, formula, (LeftOut("excluded", np.array([1, 2])),), **options)
    assert list(found._fit_at_once()) == list(range(45))
    frame = frame.drop(index=[1, 2])
    if "counts" in options:
        frame = frame.loc[frame.index.repeat(frame.w)].reset_index()
    for own in found.fits[::11]:
        rows = frame[frame.g == int(own.group)]
        oracle = smf.wls(formula, rows, weights=rows.w if "weights" in options else 1.0).fit()
        ours = coefficients(own.model)
        assert ours.estimate == pytest.approx(oracle.params.to_numpy(), rel=1e-7)
        assert ours.p == pytest.approx(oracle.pvalues.to_numpy(), rel=1e-6)
        assert (own.cases, own.r_squared) == pytest.approx((oracle.nobs, oracle.rsquared))
        assert found.fit_of(own).rss == pytest.approx(own.rss)


@pytest.mark.filterwarnings("ignore:The design matrix is rank-deficient")
def test_a_group_that_fails_says_why_and_spoils_neither_the_others_nor_the_tests():
    frame = table(45)
    frame.loc[frame.g == 0, "y"] = 3.0
    frame.loc[frame.g == 1, "z"] = 0.1
    frame.loc[frame.g == 2, "y"] = np.nan
    frame.loc[frame.index[frame.g == 3][1:], "g"] = np.nan
    frame = frame.assign(x=frame.x - 100 * frame.g.fillna(0))
    found = groups_of(frame)
    failures = {own.group: own.failure for own in found.fits if own.model is None}
    assert list(failures) == ["0", "2", "3"]
    assert "same value" in failures["0"] and "y is missing" in failures["2"]
    assert coefficients(found.fits[1].model).names == ("Intercept", "x")
    rest = frame[frame.g.notna() & ~frame.g.isin([0, 2, 3])]
    free = smf.ols("y ~ (x + z) * C(g)", rest).fit()
    made = equality(found)
    for test, formula in ((made.slopes, "y ~ x + z + C(g)"), (made.lines, "y ~ x + z")):
        oracle = anova_lm(smf.ols(formula, rest).fit(), free).iloc[1]
        assert test[:3] == pytest.approx((oracle.F, oracle.df_diff, oracle.df_resid))


def test_a_failure_names_the_rows_of_the_whole_table():
    frame = table(3)
    frame.loc[30, "w"] = -1
    failures = [own.failure for own in groups_of(frame, weights="w").fits if own.failure]
    assert len(failures) == 1 and "row 31" in failures[0]


@pytest.mark.parametrize("width", [400, 0], ids=["one model", "own covariances"])
def test_robust_tests_are_the_wald_tests_of_one_model(monkeypatch, width):
    monkeypatch.setattr(tests, "_MAX_JOINT_WIDTH", width)
    frame = table(3)
    made = equality(groups_of(frame, errors="hc3", weights="w"))
    assert made.separate == (width == 0)
    root = np.sqrt(frame.w.to_numpy())
    design = smf.ols("y ~ (x + z) * C(g)", frame)
    free = type(design)(design.endog * root, design.exog * root[:, None]).fit(cov_type="HC3")
    for test, mark in ((made.slopes, ":"), (made.lines, "C(g)")):
        picked = np.eye(9)[[mark in name for name in design.exog_names]]
        assert test[:3] == pytest.approx((free.f_test(picked).fvalue, len(picked), 33), rel=1e-5)


@pytest.mark.parametrize("method", Method)
def test_every_estimator_gives_each_group_the_fit_of_its_own_rows(method):
    frame = table(2, 25)
    options = {"method": method, "in_order": method is Method.AR1, "penalty": 0.1}
    found = groups_of(frame, "y ~ z", **options)
    for own in found.fits:
        alone = groups_of(frame[frame.g == int(own.group)], "y ~ z", **options)
        assert own.model.estimates == pytest.approx(fit(alone.dataset, alone.spec).model.estimates)
    made = equality(found)
    is_penalised = method in (Method.RIDGE, Method.LASSO, Method.ELASTIC_NET)
    assert (
        "penalised" in made.obstacle if is_penalised else (made.slopes.df, made.lines.df) == (1, 2)
    )


def test_the_grouping_column_leaves_the_formula():
    for given, left in (
        ("y ~ x * g", "y ~ x"),
        ("y ~ g + x:g - 1", "y ~ x"),
        ("y ~ x | g", "y ~ x"),
    ):
        assert within_group(parse_formula(given), "g").text == left


def test_a_dot_leaves_out_every_response_of_cbind():
    formula, responses = parse_with_responses("cbind(log(a), b) ~ .", ["a", "b", "x"])
    assert (formula.text, len(responses)) == ("log(a) ~ x", 2)
