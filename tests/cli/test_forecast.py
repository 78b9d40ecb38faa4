"""`linreg forecast`, its twin in Python, and saved models that look back or are logged."""

import json

import numpy as np
import pandas as pd
import pytest

import linreg_gui
from linreg_gui.cli.main import main
from linreg_gui.errors import LinregError


@pytest.fixture
def frame():
    random = np.random.default_rng(0)
    price = random.uniform(1, 2, 48)
    dates = pd.date_range("2020-01-31", periods=48, freq="ME")
    sales = np.exp(3 - price + random.normal(0, 0.3, 48))
    return pd.DataFrame({"date": dates, "price": price, "sales": sales})


def test_the_command_and_python_agree_on_given_values(frame, tmp_path, capsys):
    formula = "log(sales) ~ lag(log(sales)) + price"
    frame.to_csv(tmp_path / "sales.csv", index=False)
    (tmp_path / "plan.csv").write_text("Date,price\n2024-02-29,1.8\n2024-01-31,1.2\n")
    words = ["forecast", str(tmp_path / "sales.csv"), "--formula", formula, "--order", "date"]
    words += ["--steps", "2"]
    assert main(words) == 1
    assert "future values of price, from 2024-01-31" in capsys.readouterr().err
    assert main([*words, "--future", str(tmp_path / "plan.csv"), "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert [row["when"] for row in printed["rows"]] == ["2024-01-31", "2024-02-29"]
    model = linreg_gui.fit(frame, formula, order="date")
    found = model.forecast(2, pd.DataFrame({"price": [1.2, 1.8]}))
    means = [row["original"]["mean"] for row in printed["rows"]]
    np.testing.assert_allclose(found["original_mean"], means)
    assert found.attrs["backtest"] == pytest.approx(printed["backtest"])


def test_a_saved_model_finds_its_lags_by_the_periods_of_its_fit(frame, tmp_path):
    model = linreg_gui.fit(frame, "sales ~ lag(sales) + diff(price)", order="date")
    model.save(tmp_path / "model.json")
    loaded = linreg_gui.load(tmp_path / "model.json")
    found = loaded.predict(frame[::-1])["fit"]
    np.testing.assert_allclose(found[::-1][1:], model.augment()["fitted"])
    assert loaded.predict(frame[::3])["fit"].isna().all()  # a quarter apart is not a month
    given = pd.DataFrame({"lag(sales)": [2.0], "diff(price)": [0.5]})
    assert loaded.predict(given)["fit"][0] == pytest.approx(model.tidy()["estimate"] @ [1, 2, 0.5])
    with pytest.raises(LinregError, match="looks back in time"):
        loaded.predict(frame[["price", "sales"]])


@pytest.mark.parametrize("response", ["log(sales)", "log10(sales)", "log(sales / 7, 3)"])
def test_a_logged_response_gets_its_mean_by_smearing(response, frame, tmp_path):
    linreg_gui.fit(frame, f"{response} ~ price").save(tmp_path / "model.json")
    found = linreg_gui.load(tmp_path / "model.json").predict(frame)
    median = np.exp(np.polyval(np.polyfit(frame.price, np.log(frame.sales), 1), frame.price))
    np.testing.assert_allclose(found["original_mean"], median * np.mean(frame.sales / median))
