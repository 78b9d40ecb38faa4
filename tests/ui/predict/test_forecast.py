"""From a series to its forecast, by clicking."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from statsmodels.datasets import co2

from linreg_gui.data.read.reader import read_table
from linreg_gui.export.report.answers import Asked, forecast_blocks
from linreg_gui.present.figure import Band
from linreg_gui.project.project import Project, Source
from linreg_gui.ui.predict.forecast_page import ForecastPage
from tests.ui.driving import (
    LEFT,
    choose,
    click,
    control,
    from_menu,
    project_of,
    settle,
    shown_text,
    tick,
    type_into,
)


def opened(window, project):
    window.controller.session.open(project)
    settle(window)
    return window.controller.session


def to_forecast(window):
    bar = window.controller.workspace.bar
    at = next(at for at in range(bar.count()) if bar.tabText(at) == "Predict")
    QTest.mouseClick(bar, LEFT, pos=bar.tabRect(at).center())
    settle(window)
    click(window, "Forecast")
    settle(window)
    return window.findChild(ForecastPage)


@pytest.mark.parametrize("time", ["date", "decimal years", "year and month"])
def test_a_monthly_series_is_forecast_in_six_clicks(time, window, tmp_path):
    """Keeling's CO2 at Mauna Loa, as statsmodels has it."""
    monthly = co2.load_pandas().data["co2"]["1985":].resample("MS").mean()
    dates = monthly.index
    times = {
        "date": {"date": dates},
        "decimal years": {"year": np.round(dates.year + (dates.month - 1) / 12, 3)},
        "year and month": {"year": dates.year, "month": dates.strftime("%b")},
    }[time]
    pd.DataFrame(times | {"co2": monthly.to_numpy()}).to_csv(tmp_path / "co2.csv", index=False)
    opened(window, Project(read_table(tmp_path / "co2.csv").dataset, Source("co2")))
    choose(window, "Response", "co2")  # two clicks
    settle(window)
    tick(window, next(iter(times)), arrow=True)
    from_menu(None, "Trend and seasons")
    settle(window)
    found = to_forecast(window).outcome  # two clicks
    assert found.figure.title == "co2: the next 12 months"
    assert any(isinstance(layer, Band) for layer in found.figure.layers)
    assert found.table.fields[0].values[0] in ("2002-01-01", "2002")
    assert found.forecast.shown.fit.argmax() == 4  # May
    assert 0 < found.forecast.shown.fit.mean() - monthly["2001"].mean() < 3
    assert "Repeating the last value gave" in shown_text(window)


def test_future_values_are_pasted_held_kept_and_reported(window):
    x, y = np.random.default_rng(0).normal(size=(2, 30))
    session = opened(window, project_of({"year": range(1990, 2020), "x": x, "y": y}, "y ~ x"))
    page = to_forecast(window)
    click(window, "Order by year")
    settle(window)
    type_into(window, "Periods ahead", "3")
    settle(window)
    assert "needs the future values of x, from 2020" in shown_text(window)
    QGuiApplication.clipboard().setText("year\tx\n2020\t0.5\n2021\tabc\n")
    QTest.keyClick(
        control(window, "Future values"), Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier
    )
    settle(window)
    assert "“abc” is not a number, for x in 2021" in shown_text(window)
    page.grid.setCurrentIndex(page.grid.values.index(1, 0))
    QTest.keyClick(page.grid, Qt.Key.Key_Delete)
    click(window, "Hold the last values")
    settle(window)
    expected = np.polyval(np.polyfit(x, y, 1), [0.5, x[-1], x[-1]])
    np.testing.assert_allclose(page.outcome.forecast.shown.fit, expected)
    tab, outlook = window.controller.workspace.tab("Predict"), page.outlook
    state = tab.view_state()
    tab.restore_view({})
    assert page.outlook is None
    tab.restore_view(state)
    assert page.outlook == outlook
    table = forecast_blocks(session.fit, (), Asked(forecast=outlook))[-1]
    np.testing.assert_allclose(table.fields[1].values, expected)


def test_a_lag_finds_the_order_and_the_series_of_a_panel(window):
    x, y = np.random.default_rng(0).normal(size=(2, 30))
    columns = {"firm": np.repeat(list("abc"), 10), "year": np.tile(range(2000, 2010), 3)}
    session = opened(window, project_of(columns | {"x": x, "y": y}, "y ~ 1"))
    tick(window, "x", arrow=True)
    from_menu(None, "Lag", "The period before")
    settle(window)
    assert (session.spec.order, session.spec.cluster, session.fit.n) == ("year", "firm", 27)


def test_a_lag_asks_for_the_order_where_it_is_not_plain(window):
    x, y = np.random.default_rng(0).normal(size=(2, 30))
    session = opened(window, project_of({"x": x, "y": y}, "y ~ x"))
    click(window, "Transform the response")
    from_menu(None, "Its lag as a predictor", "The period before")
    settle(window)
    click(window, "Use the rows' own order")
    settle(window)
    assert session.fit.spec.formula.text == "y ~ x + lag(y)"
