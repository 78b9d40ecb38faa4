"""A forecast and its back-test."""

from typing import Any

import numpy as np

from linreg_gui.cli.json.records import records
from linreg_gui.data.dataset import Kind
from linreg_gui.present.forecast.forecast import tested
from linreg_gui.present.forecast.future_values import series_column, when_column
from linreg_gui.present.predict.scored import prediction_columns
from linreg_gui.stats.forecast.forecast import Forecast


def backtest_json(found: Forecast) -> dict[str, float] | None:

    if isinstance(test := found.paths.fit.memo(tested), str):
        return None
    naive = {"naive_rmse": test.naive_rmse, "seasonal_naive_rmse": test.seasonal_rmse}
    return {"rmse": test.rmse, "count": len(test.rows), **naive}


def forecast_rows(found: Forecast) -> list[Any]:

    fit, future = found.paths.fit, found.paths.future
    when, rows = when_column(fit, future), range(len(future))
    times: list[object] = [int(time) if time % 1 == 0 else time for time in when.values.tolist()]
    if when.kind is Kind.DATE:
        times = list(map(when.text, rows))
    columns: dict[str, Any] = {"when": np.array(times, object)}
    if (series := series_column(fit, future)) is not None:
        columns["group"] = np.array(list(map(series.text, rows)), object)
    columns |= prediction_columns(found.prediction)
    if found.original is not None:
        own = records(prediction_columns(found.original, found.mean))
        columns["original"] = np.fromiter(own, object)
    return records(columns)
