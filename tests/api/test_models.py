"""Fitting, reading, predicting and saving from Python."""

import json
import runpy
import subprocess
import sys

import msgspec
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import linreg_gui as linreg
from linreg_gui.api.options import FitOptions, option_parser
from linreg_gui.cli.main import main

FORMULA = "log(price) ~ area + district"


@pytest.fixture
def houses():
    random = np.random.default_rng(0)
    area, district = random.uniform(40, 200, 60), np.resize(["east", "north", "west"], 60)
    price = np.exp(4 + area / 100 + 0.3 * (district == "west") + random.normal(0, 0.1, 60))
    return pd.DataFrame({"price": price, "area": area, "district": district}, index=range(100, 160))


@pytest.mark.parametrize(("se", "cov_type"), [("classical", "nonrobust"), ("hc3", "HC3")])
def test_the_results_match_statsmodels(houses, se, cov_type):
    fit = linreg.fit(houses, FORMULA, se=se, level=0.9)
    oracle = smf.ols(f"np.{FORMULA}", houses).fit(cov_type=cov_type, use_t=True)
    tidy = fit.tidy()
    assert list(tidy) == ["term", "estimate", "std_error", "t", "p", "ci_low", "ci_high"]
    expected = oracle.summary2(alpha=0.1).tables[1].to_numpy()[[0, 3, 1, 2]]
    assert tidy.iloc[:, 1:].to_numpy() == pytest.approx(expected)
    [glance] = fit.glance().itertuples()
    assert (glance.n, glance.r_squared) == pytest.approx((60, oracle.rsquared))
    assert fit.augment().leverage.to_numpy() == pytest.approx(
        oracle.get_influence().hat_matrix_diag
    )
    predicted = fit.predict(houses.head().drop(columns="price"))
    bands = oracle.get_prediction(houses.head()).summary_frame(0.1).drop(columns="mean_se")
    assert predicted.iloc[:, :5].to_numpy() == pytest.approx(bands.to_numpy())
    assert predicted.original_fit.to_numpy() == pytest.approx(np.exp(bands["mean"]))


def test_options_do_what_the_commands_do(houses, tmp_path, capsys):
    houses.to_csv(path := tmp_path / "houses.csv", index=False)
    words = "--weights 1/area --reference district=west --exclude 2,5 --filter area>50 --se hac"
    main(["fit", str(path), "--formula", FORMULA, *words.split(), "--lags", "0", "--json"])
    printed = json.loads(capsys.readouterr().out)
    options = {"weights": "1/area", "reference": {"district": "west"}, "exclude": [2, 5]}
    for data in (houses, path, str(path)):
        fit = linreg.fit(data, FORMULA, **options, filter="area>50", se="hac", lags=0)
        for row in fit.tidy().itertuples():
            assert row.std_error == pytest.approx(printed["coefficients"][row.term]["std_error"])
        verdicts = {name: check["verdict"] for name, check in printed["checks"].items()}
        assert dict(zip(fit.checks().check, fit.checks().verdict, strict=True)) == verdicts
        assert len(fit.augment()) == printed["n"]


def test_every_option_of_the_command_is_a_typed_keyword():
    flags = {flag[2:].replace("-", "_") for flag in option_parser()._option_string_actions}
    assert flags == FitOptions.__optional_keys__


@pytest.mark.parametrize(
    ("options", "kind", "words"),
    [
        ({"errors": "classical"}, TypeError, "no option named errors"),
        ({"weight": "area"}, TypeError, "Did you mean weights"),
        ({"weights": np.ones(60)}, TypeError, "put them in a column"),
        ({"se": "hc4"}, linreg.LinregError, "hc4"),
        ({"se": True}, linreg.LinregError, "se"),
        ({"level": 95}, linreg.LinregError, "between 0 and 1"),
        ({"seed": 1.5}, linreg.LinregError, "1.5"),
        ({"in_order": "no"}, linreg.LinregError, "in-order"),
        ({"sheet": "Data"}, linreg.LinregError, "DataFrame"),
    ],
)
def test_a_wrong_option_raises(houses, options, kind, words):
    with pytest.raises(kind, match=words):
        linreg.fit(houses, FORMULA, **options)


def test_false_turns_a_flag_off(tmp_path):
    (path := tmp_path / "days.csv").write_text("day,y\n01/02/2020,1\n01/03/2020,2\n01/05/2020,4\n")
    for day_first, month in ((True, 2), (False, 1)):
        assert linreg.fit(path, "y ~ day", day_first=day_first).augment().day[0].month == month


def test_checks_name_rows_by_the_index(houses):
    houses.loc[130, "price"] *= 1000
    checks = linreg.fit(houses, FORMULA).checks().set_index("check")
    assert checks.rows["influence"][0] == 130


def test_a_saved_model_predicts_the_same(houses, tmp_path):
    fit = linreg.fit(houses, FORMULA, se="hc3")
    fit.save(tmp_path / "model.json")
    loaded = linreg.load(tmp_path / "model.json")
    new = pd.DataFrame({"area": [90, 900, 90], "district": ["west", "east", "south"]}, list("abc"))
    predicted = loaded.predict(new)
    pd.testing.assert_frame_equal(predicted, fit.predict(new), check_exact=True)
    pd.testing.assert_frame_equal(loaded.tidy(), fit.tidy())
    assert list(predicted.extrapolated) == [False, True, False]
    assert np.isnan(predicted.fit["c"])
    assert "district" in predicted.note["c"]
    assert "district[west]" in repr(loaded)
    with pytest.raises(linreg.LinregError, match="district"):
        loaded.predict(new[["area"]])


def test_new_cases_take_the_kinds_that_the_fit_had():
    days = pd.date_range("2021-03-01", periods=12)
    frame = pd.DataFrame({"day": days, "dose": pd.Categorical([1, 2] * 6), "y": np.arange(12) ** 2})
    fit = linreg.fit(frame, "y ~ day + dose")
    typed = pd.DataFrame({"day": ["2021-03-02"], "dose": [2.0]})
    assert fit.predict(typed).fit[0] == pytest.approx(fit.augment().fitted[1])


def test_a_project_carries_its_model_and_rows_both_ways(houses, tmp_path):
    fit = linreg.fit(houses, FORMULA, se="hc1", exclude="3")
    fit.save(path := tmp_path / "work.linreg")
    again = linreg.fit(path)
    pd.testing.assert_frame_equal(again.tidy(), fit.tidy())
    assert 2 not in again.augment().index


def test_saving_never_replaces_the_data(houses, tmp_path):
    houses.to_csv(path := tmp_path / "houses.csv")
    before = path.read_bytes()
    with pytest.raises(linreg.LinregError):
        linreg.fit(path, FORMULA).save(path)
    assert path.read_bytes() == before


def test_a_summary_is_short_and_keeps_text_as_text():
    levels = [f"<b>{number}" for number in range(50)] * 2
    fit = linreg.fit(pd.DataFrame({"g": levels, "y": np.sin(range(100))}), "y ~ g")
    assert "g[<b>1]" in repr(fit)
    assert len(repr(fit).splitlines()) < 45
    assert "g[&lt;b&gt;1]" in fit._repr_html_()
    assert "g[<b>" not in fit._repr_html_()


def test_the_import_is_light_and_a_fit_loads_no_qt():
    script = """
import sys, linreg_gui
assert "numpy" not in sys.modules
import pandas
fit = linreg_gui.fit(pandas.DataFrame({"x": [1, 2, 3, 5], "y": [1, 3, 2, 7]}), "y ~ x")
fit.checks(), fit.glance(), repr(fit)
assert not {"PySide6", "pyqtgraph"} & set(sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_a_figure_is_drawn_at_the_preset_s_width(houses, tmp_path):
    linreg.fit(houses, FORMULA).save_figure(tmp_path / "fit.svg", "slide")
    assert '<svg width="254mm"' in (tmp_path / "fit.svg").read_text("utf-8")


def printed(capsys, *words):
    assert main([*map(str, words), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_the_whole_result_is_the_command_s(houses, tmp_path, capsys):
    houses.to_csv(path := tmp_path / "houses.csv", index=False)
    theirs = printed(capsys, "fit", path, "--formula", FORMULA)
    assert msgspec.json.decode(msgspec.json.encode(linreg.fit(path, FORMULA).to_dict())) == theirs


def test_models_are_compared_as_the_command_compares_them(houses, tmp_path, capsys):
    houses.to_csv(path := tmp_path / "houses.csv", index=False)
    small, ridge = "log(price) ~ area", (FORMULA, {"method": "ridge", "penalty": 1})
    formulas = [f"--formula={formula}" for formula in (small, FORMULA, FORMULA)]
    own = "--with=--method ridge --penalty 1"
    theirs = printed(capsys, "compare", path, *formulas, own, "--filter=area>50")
    found = linreg.compare(houses, small, FORMULA, ridge, filter="area>50")
    assert found.cv_rmse.tolist() == pytest.approx([model["cv_rmse"] for model in theirs["models"]])
    assert found.attrs["best"] == theirs["best"]
    smaller, larger = (smf.ols(f"np.{f}", houses[houses.area > 50]).fit() for f in (small, FORMULA))
    assert found.attrs["nested"][0]["f"] == pytest.approx(larger.compare_f_test(smaller)[0])
    with pytest.raises(linreg.LinregError, match="two or more"):
        linreg.compare(houses, small)


def test_suggested_terms_are_fitted(houses):
    start = linreg.fit(houses.assign(noise=np.cos(np.arange(60))), "log(price) ~ 1")
    found = start.suggest()
    assert found.formula == FORMULA
    assert [step["terms"] for step in found.selection["steps"]] == [[], ["area"], ["district"]]
    with pytest.raises(linreg.LinregError, match="forward or backward"):
        start.suggest("sideways")


def test_a_prediction_with_the_response_says_how_near_it_came(houses):
    found = linreg.fit(houses, "price ~ area").predict(houses)
    errors = smf.ols("price ~ area", houses).fit().resid
    assert found.attrs["accuracy"]["rmse"] == pytest.approx(np.sqrt(np.mean(errors**2)))


def test_a_report_and_a_script_are_written(houses, tmp_path):
    fit = linreg.fit(houses, FORMULA)
    fit.save_report(tmp_path / "r.html", title="-Prices <b>", sections=["estimates", "methods"])
    page = (tmp_path / "r.html").read_text("utf-8")
    assert "-Prices &lt;b&gt;" in page and "Methods" in page and "Verdicts" not in page
    with pytest.raises(TypeError, match="Did you mean title"):
        fit.save_report(tmp_path / "r.html", tilte="Prices")
    assert fit.save_script(tmp_path / "fit.py") == tmp_path / "fit-data.csv"
    results = runpy.run_path(str(tmp_path / "fit.py"))["results"]
    assert results.iloc[:, 0].to_numpy() == pytest.approx(fit.tidy().estimate)
