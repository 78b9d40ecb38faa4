import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linreg_gui.data import size_limits
from linreg_gui.data.dataset import Kind, dataset_of
from linreg_gui.data.read.options import AUTOMATIC
from linreg_gui.data.read.reader import read_text
from linreg_gui.data.reshape import looks
from linreg_gui.data.reshape.fill import filled_down
from linreg_gui.data.reshape.groups import summarise
from linreg_gui.data.reshape.headings import read_headings
from linreg_gui.data.reshape.stack import stack
from linreg_gui.data.reshape.transpose import MAX_TRANSPOSED_ROWS, transpose
from linreg_gui.errors import LinregError

quickly = settings(derandomize=True, max_examples=30, deadline=None)
number = st.one_of(st.just(np.nan), st.integers(-3, 3).map(float), st.floats(-1e6, 1e6))
level = st.sampled_from([None, "a", "b", "c"])
frames = st.lists(st.tuples(level, number, number, number), max_size=12).map(
    lambda rows: pd.DataFrame([("a", 1.0, 2.0, 3.0), *rows], columns=["g", "p", "q", "r"])
)


def table(*lines):
    return read_text("\n".join(lines) + "\n", AUTOMATIC).dataset


def texts(column):
    return [column.text(row) for row in range(len(column))]


def ours(frame):
    return dataset_of({name: frame[name].to_numpy() for name in frame})


@quickly
@given(frames, st.booleans())
def test_stacking_agrees_with_pandas(frame, keep_gaps):
    long, rows = stack(ours(frame), ["p", "q", "r"], "key", "value", keep_gaps)
    melted = frame.melt("g", ignore_index=False).sort_index(kind="stable")
    melted = melted if keep_gaps else melted.dropna(subset="value")
    assert rows.tolist() == melted.index.tolist()
    assert texts(long["g"]) == melted["g"].fillna("").tolist()
    assert texts(long["key"]) == melted["variable"].tolist()
    np.testing.assert_array_equal(long["value"].values, melted["value"])


@quickly
@given(frames)
def test_transposing_agrees_with_pandas_and_undoes_itself(frame):
    numeric = frame[["p", "q", "r"]]
    turned = transpose(ours(numeric), None)
    np.testing.assert_array_equal(np.array([c.values for c in turned.columns[1:]]).T, numeric.T)
    back = transpose(turned, "name")
    assert back.names[1:] == ("p", "q", "r")
    np.testing.assert_array_equal(np.array([c.values for c in back.columns[1:]]).T, numeric)


@quickly
@given(frames)
def test_filling_down_agrees_with_pandas(frame):
    frame = frame[::-1]
    dataset, filled = ours(frame), frame.ffill()
    assert texts(filled_down(dataset["g"])) == filled["g"].fillna("").tolist()
    np.testing.assert_array_equal(filled_down(dataset["p"]).values, filled["p"])


@quickly
@given(frames, st.sampled_from([["g"], ["g", "q"], ["q"]]))
def test_a_summary_agrees_with_pandas(frame, by):
    summary = summarise(ours(frame), np.arange(len(frame)), by, ["p"])
    expected = frame.groupby(by, dropna=False)["p"].agg(["mean", "std", "count"])
    found = np.array([summary[name].values for name in ("p_mean", "p_sd", "p_n")]).T
    np.testing.assert_allclose(found, expected, rtol=1e-9, atol=1e-9)


def test_a_summary_with_counts_is_that_of_the_repeated_rows():
    frame = pd.DataFrame({"g": [*"aabbb"], "p": [1.0, 4, 2, 3, 9], "n": [3, 2, 1, 0, 5]})
    summary = summarise(dataset_of(frame.to_dict("list")), np.arange(5), ["g"], ["p"], "n")
    expected = frame.loc[frame.index.repeat(frame.n)].groupby("g").p.agg(["mean", "std", "count"])
    found = np.array([summary[name].values for name in ("p_mean", "p_sd", "p_n")]).T
    np.testing.assert_allclose(found, expected)


def test_filling_down_never_overwrites_a_cell_that_could_not_be_read():
    cells = [*map(str, range(11, 31)), "oops", "", "7", "", "8"]
    column = table("g,x", *(f"a,{cell}" for cell in cells))["x"]
    assert column.kind is Kind.NUMBER
    assert texts(filled_down(column))[-5:] == ["oops", "oops", "7", "7", "8"]


@pytest.mark.parametrize(
    ("names", "key", "measure", "values"),
    [
        (["1990", "1995"], "year", "value", [1990, 1995]),
        (["1990 [YR1990]", "1991 [YR1991]"], "year", "value", [1990, 1991]),
        (["X1990", "X2000"], "year", "value", [1990, 2000]),
        (["PM2.5_2019", "PM2.5_2020"], "year", "PM2.5", [2019, 2020]),
        (["week 0", "week 4"], "week", "value", [0, 4]),
        (["0,5 mg", "10 mg"], "level", "value", [0.5, 10]),
        (["1970-01", "1970-02"], "date", "value", [0, 31]),
        (["Rep 9", "Rep 10"], "replicate", "reading", None),
        (["OD rep A", "OD rep B"], "replicate", "OD", None),
        (["OD", "OD_2"], "replicate", "OD", None),
        (["Placebo", "Drug"], "group", "value", None),
    ],
)
def test_headings_become_what_they_stand_for(names, key, measure, values):
    found = read_headings(names)
    assert (found.column.name, found.measure) == (key, measure)
    assert found.column.values.tolist() == values if values else found.column.level_names() == names


@pytest.mark.parametrize(
    ("lines", "dates"),
    [
        (["Year,Jan,Feb", "1969,1,2", "1970,3,"], ["1969-01-01", "1969-02-01", "1970-01-01"]),
        (["Jahr,März,Dez", "2020,1,2"], ["2020-03-01", "2020-12-01"]),
        (["Year,Q1,Q2,Q3,Q4", "2020,1,,3,"], ["2020-01-01", "2020-07-01"]),
        (
            ["Month,2020,2021", "May,1.5,2.5", "June,3.5,"],
            ["2020-05-01", "2021-05-01", "2020-06-01"],
        ),
    ],
)
def test_a_year_and_a_month_give_a_date(lines, dates):
    dataset = table(*lines)
    date = stack(dataset, dataset.names[1:], "key", "value")[0]["date"]
    assert (date.kind, texts(date)) == (Kind.DATE, dates)


def test_a_year_that_stands_on_both_sides_of_the_months_gives_a_date():
    dataset = dataset_of({"Year": [2020], "Jan": [1], "Feb": [2], "Year_2": [2020]})
    assert texts(stack(dataset, ["Jan", "Feb"], "k", "v")[0]["date"]) == [
        "2020-01-01",
        "2020-02-01",
    ]


def test_odd_cells_keep_their_text_and_text_does_not_join_numbers():
    dataset = dataset_of({"a": [1, 2], "b": ["3", "<LOD"], "c": ["yes", "no"], "d": ["no", None]})
    assert texts(stack(dataset, ["a", "b"], "k", "v")[0]["v"]) == ["1", "3", "2", "<LOD"]
    assert texts(stack(dataset, ["c", "d"], "k", "v")[0]["v"]) == ["yes", "no", "no"]
    with pytest.raises(LinregError, match="“c” holds text"):
        stack(dataset, ["a", "c"], "k", "v")


def test_transposed_columns_take_their_own_kinds():
    dataset = dataset_of(
        {"v": ["age", "sex", "age"], "A": ["31", "F", "1"], "B": ["4.5", "M", "2"]}
    )
    turned = transpose(dataset, "v")
    assert turned.names == ("name", "age", "sex", "age_2")
    assert (turned["age"].values.tolist(), texts(turned["sex"])) == ([31, 4.5], ["F", "M"])


def test_each_cell_takes_along_the_flag_beside_it():
    wide = table("geo,1990,,1991,,1992,", "Chad,4.5,e,5.5,,6.5,p", "Peru,7.5,,8.5,,,b")
    long, _ = stack(wide, ["1990", "1991", "1992"], "year", "value")
    assert long.names == ("geo", "year", "flag", "value")
    assert [long["flag"].text(row) for row in range(5)] == ["e", "", "p", "", ""]


def test_an_oversize_result_is_refused(monkeypatch):
    dataset = dataset_of(dict.fromkeys("ab", np.zeros(MAX_TRANSPOSED_ROWS + 1)))
    with pytest.raises(LinregError, match="up to 10,000"):
        transpose(dataset, None)
    monkeypatch.setattr(size_limits, "MAX_ROWS", 20_000)
    with pytest.raises(LinregError, match="which is the limit"):
        stack(dataset, ["a", "b"], "k", "v")


@pytest.mark.parametrize(
    ("lines", "count"),
    [
        (["conc,Rep 1,Rep 2", "0,4,3", "10,22,20"], 2),
        (["conc,A1,A2,A3", "0,4,3,4", "10,22,20,21", "20,44,46,45"], 3),
        (["country,1990,1991,1992", "Chad,4.5,5.5,6.5", "Peru,7.5,8.5,9.5"], 3),
        (["Year,Jan,Feb,Mar,Total", "2001,4,5,6,15", "2002,7,8,9,24"], 3),
        (["geo,1990,,1991,,1992,", "Chad,4.5,e,5.5,p,6.5,e", "Peru,7.5,,8.5,e,9.5,"], 3),
        (["Control,Drug", "4,6", "5,7"], 2),
        (["North,South", "4,6", "5,7", "6,"], 2),
        (["y,x1,x2,x3", "1,4,30,4", "2,9,2,21", "3,1,46,5"], 0),
        (["age,Q1,Q2,Q3,Q4", "31,1,5,2,4", "45,2,3,5,1"], 0),
        (["y,d1990,d1991,d1992", "3,1,0,0", "4,0,1,0"], 0),
        (["id,pop1990,pop2000,pop2010,gdp1990,gdp2000,gdp2010", "a,1,2,3,4,5,6"], 0),
        (["height,weight", "170,66", "181,80"], 0),
    ],
)
def test_stacking_is_offered_only_where_a_table_looks_wide(lines, count):
    assert len(looks.stackable(table(*lines))) == count


@pytest.mark.parametrize(
    ("first", "offered"),
    [
        (["North", None, None, "South", None, None], True),
        ([2020, np.nan, np.nan, 2021, np.nan, np.nan], True),
        ([7.5, np.nan, 3.1, np.nan, 5.2, np.nan], False),
        ([None, "odd", None, None, "late", None], False),
        (["a", "b", None, "a", "b", "a"], False),
    ],
)
def test_filling_down_is_offered_where_groups_are_named_once(first, offered):
    assert looks.fillable(dataset_of({"g": first, "y": range(6)})) == (["g"] if offered else [])
