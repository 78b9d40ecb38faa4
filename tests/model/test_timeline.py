"""Periods, lags and seasons."""

import numpy as np
import pandas as pd
import pytest

from linreg_gui.data.dataset import Column, Dataset, Kind, dataset_of, date_text
from linreg_gui.errors import LinregError
from linreg_gui.model.clock import clock_of
from linreg_gui.model.formula.expression_parser import parse_expression
from linreg_gui.model.terms.evaluate import Evaluator
from linreg_gui.model.timeline import Timeline


def days(dates):
    return ((pd.DatetimeIndex(dates) - pd.Timestamp("1970")) / pd.Timedelta(days=1)).to_numpy()


def value(text, columns, included=None):
    dataset = dataset_of(columns)
    time, group = (dataset[name] if name in columns else None for name in ("t", "g"))
    timeline = Timeline(len(dataset), time, group, included)
    return Evaluator(dataset, timeline=timeline).column(parse_expression(text))


@pytest.mark.parametrize(
    "frequency", ["MS", "ME", "QS", "QE", "YS", "YE", "W", "D", "B", "h", "30min", "s"]
)
def test_a_calendar_goes_on_as_pandas_does(frequency):
    times = days(pd.date_range("2023-11-03", periods=60, freq=frequency))
    clock = clock_of(np.delete(times[:40], [7, 20]), True)
    assert clock.regular
    assert clock.periods(times).tolist() == list(range(60))
    assert list(map(date_text, clock.after(times[39], 20))) == list(map(date_text, times[40:]))


@pytest.mark.parametrize("decimals", [2, 3, 8])
def test_years_with_decimals_count_in_months(decimals):
    years = np.round(1949 + np.arange(50) / 12, decimals)
    clock = clock_of(np.delete(years, 9), False)
    assert clock.regular and clock.rhythm == ("month", 12)
    assert clock.periods(years).tolist() == list(range(50))
    np.testing.assert_allclose(clock.after(years[-1], 2), 1949 + np.array([50, 51]) / 12, atol=1e-6)
    assert value("months(t)", {"t": years}).values.tolist() == [k % 12 for k in range(50)]


def test_tenths_are_regular_and_an_odd_last_step_is_not():
    assert clock_of(np.arange(300) * 0.1, False).regular
    assert not clock_of(np.append(np.arange(0.0, 21, 2), 21), False).regular


@pytest.mark.parametrize("seed", range(10))
def test_lags_match_a_look_up_by_group_and_time(seed):
    random = np.random.default_rng(seed)
    cells = random.permutation([(g, t) for g in range(4) for t in range(15)])[:48]
    x, included = random.normal(size=48), random.random(48) < 0.9
    lent = {(g, t): v for (g, t), v, lends in zip(cells, x, included, strict=True) if lends}
    columns = {"g": cells[:, 0], "t": cells[:, 1] * 5, "x": x}
    expected = np.array([lent.get((g, t - 2), np.nan) for g, t in cells])
    np.testing.assert_array_equal(value("lag(x, 2)", columns, included).values, expected)
    np.testing.assert_array_equal(value("diff(x, 2)", columns, included).values, x - expected)


def test_a_repeated_time_is_refused_unless_one_row_is_left_out():
    columns = {"t": [1, 2, 2, 3], "x": [1, 2, 3, 4]}
    with pytest.raises(LinregError, match="t is 2 in rows 2 and 3"):
        value("lag(x)", columns)
    assert value("lag(x)", columns, np.array([True, False, True, True])).values[3] == 3


def test_seasons_are_named_in_calendar_order():
    moments = Column("d", Kind.DATE, days(["2024-12-29 23:00", "1969-04-01 07:00"]))
    evaluator = Evaluator(Dataset((moments,)))
    found = [
        [evaluator.column(parse_expression(f"{season}(d)")).text(row) for row in (0, 1)]
        for season in ("months", "quarters", "weekdays", "hours")
    ]
    assert found == [["Dec", "Apr"], ["Q4", "Q2"], ["Sun", "Tue"], ["23:00", "07:00"]]


def test_a_date_is_made_from_a_year_and_a_month_name():
    made = value("date(y, m)", {"y": [2020, 2021, 2021], "m": ["February", "dec", None]})
    assert [made.text(row) for row in range(3)] == ["2020-02-01", "2021-12-01", ""]


@pytest.mark.parametrize("text", ["lag(x, 0)", "lag(x, -1)", "diff(x, 1.5)", "lag(x, x)"])
def test_a_lag_is_a_whole_number_of_periods(text):
    with pytest.raises(LinregError, match="whole number from 1"):
        parse_expression(text)
