"""A DataFrame's dtypes are trusted, its index is kept, and it is neither altered nor shared."""

import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import linreg_gui as linreg

X = np.array([1.0, 2, 4, 5, 7, 8, 11, 12])
Y = np.array([3.1, 4.8, 9.3, 10.7, 15.4, 16.6, 23.5, 24.6])
SLOPE = np.polyfit(X, Y, 1)[0]
DAYS = pd.Timestamp("2020-01-01 23:30") + pd.to_timedelta(X, "D")


def estimates(frame, formula):
    return linreg.fit(frame, formula).tidy().set_index("term").estimate


@pytest.mark.parametrize(
    "values",
    [
        *(pd.Series(X).astype(kind) for kind in ("int8", "float32", "Int64", "Float64", object)),
        pd.Series(X).astype("double[pyarrow]"),
        pd.Series(X).astype("Sparse[float]"),
        pd.Series([Decimal(int(value)) for value in X]),
        *(pd.Series(DAYS.as_unit(unit)) for unit in ("s", "us", "ns")),
        pd.Series(DAYS).astype("timestamp[ms][pyarrow]"),
        pd.Series(DAYS.tz_localize("Asia/Tokyo")),
        pd.Series(DAYS.date),
        pd.Series(DAYS.date).astype("date32[pyarrow]"),
        pd.Series(DAYS.to_period("D")),
        pd.Series(pd.to_timedelta(X, "s")),
        pd.Series([datetime.time(second=int(value)) for value in X]),
    ],
    ids=lambda values: str(values.dtype),
)
@pytest.mark.parametrize("missing", [False, True])
def test_every_kind_of_number_date_and_duration_gives_the_slope(values, missing):
    frame = pd.DataFrame({"x": values, "y": Y})
    if missing:
        frame = frame.reindex(range(9)).fillna({"y": 100})
    assert estimates(frame, "y ~ x")["x"] == pytest.approx(SLOPE)


def test_a_time_with_a_zone_keeps_its_local_clock():
    zoned = pd.DataFrame({"when": DAYS.tz_localize("America/Lima"), "y": Y})
    plain = pd.DataFrame({"when": DAYS, "y": Y})
    assert estimates(zoned, "y ~ when").equals(estimates(plain, "y ~ when"))


@pytest.mark.parametrize(
    ("values", "terms"),
    [
        (pd.Categorical(list("hlhlhlmm"), ["none", "l", "m", "h"], True), ["g[m]", "g[h]"]),
        (pd.Categorical([10, 2, 10, 2, 10, 2, 1, 1]), ["g[2]", "g[10]"]),
        (["1", "2", "1", "2", "1", "2", "NA", "NA"], ["g[2]", "g[NA]"]),
        (["ctrl", "Ctrl"] * 4, ["g[ctrl]"]),
        (pd.Series(["a", "b", None, "b"] * 2, dtype=object), ["g[b]"]),
        (pd.array([True, False, None, True] * 2, "boolean"), ["g[TRUE]"]),
        ([1, "x"] * 4, ["g[x]"]),
    ],
)
def test_levels_stay_as_the_frame_has_them(values, terms):
    assert list(estimates(pd.DataFrame({"g": values, "y": Y}), "y ~ g").index[1:]) == terms


def test_a_far_off_number_is_not_taken_for_a_missing_code():
    frame = pd.DataFrame({"x": [*X[:-1], -999], "y": Y})
    assert linreg.fit(frame, "y ~ x").glance().n[0] == 8


def test_the_index_names_the_rows_of_every_result():
    frame = pd.DataFrame({"x": X, "y": Y, "fitted": 0}, index=list("hgfedcaa"))
    frame.loc["g", "x"] = np.nan
    fit = linreg.fit(frame, "y ~ x")
    rows, oracle = fit.augment(), smf.ols("y ~ x", frame.reset_index()).fit()
    assert list(rows.index) == list("hfedcaa")
    assert list(rows.fitted) == [0] * 7
    assert rows.fitted_.to_numpy() == pytest.approx(oracle.fittedvalues)
    predicted = fit.predict(frame)
    assert predicted.index.equals(frame.index)
    assert list(predicted.fit.isna()) == list(frame.x.isna())


def test_a_named_index_serves_as_a_column():
    frame = pd.DataFrame({"y": Y}, index=DAYS.rename("day"))
    assert estimates(frame, "y ~ day")["day"] == pytest.approx(SLOPE)


def test_the_frame_is_neither_altered_nor_shared():
    values = np.column_stack([X, Y])
    frame = pd.DataFrame(values, columns=["x", "y"], copy=False)
    before, fit = frame.copy(), linreg.fit(frame, "y ~ x")
    for result in (fit.tidy(), fit.augment(), fit.predict(frame)):
        result.iloc[:, 1] = 0.0
    pd.testing.assert_frame_equal(frame, before)
    values[:] = 0
    assert fit.augment().residual.to_numpy() == pytest.approx(
        Y - np.polyval(np.polyfit(X, Y, 1), X)
    )
    assert list(fit.augment().y) == list(Y)
    assert fit.tidy().estimate[1] == pytest.approx(SLOPE)


def test_columns_that_cannot_be_used_are_named():
    frame = pd.DataFrame({"x": X, "y": Y, "tags": [["a"]] * 8, 3: X**2})
    assert "tags" in linreg.fit(frame, "y ~ x + `3`").notices[0]
    with pytest.raises(linreg.LinregError, match="named “x”"):
        linreg.fit(frame[["x", "x", "y"]], "y ~ x")
