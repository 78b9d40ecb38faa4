"""Times, written-out dates, flags, multiples, missing codes and spellings of one level."""

from datetime import date, timedelta

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linreg_gui.data.dataset import Dataset, Kind
from linreg_gui.data.edits import change_kind
from linreg_gui.data.entry import set_cells
from linreg_gui.data.read.options import ReadOptions
from linreg_gui.data.read.reader import read_text

NA = np.nan
MEASURED = "11|25|32|47|58|63|79"
ITS_VALUES = [11, 25, 32, 47, 58, 63, 79]


def read(cells, name="x", **options):
    text = f"g\t{name}\n" + "".join(f"a\t{cell}\n" for cell in cells.split("|"))
    options = {"separator": "\t", "header_row": 1, "keep_all_rows": True} | options
    reading = read_text(text, ReadOptions(**options))
    return reading.dataset[name], reading.notes


def shown(column):
    return "|".join(column.text(row) for row in range(len(column)))


@pytest.mark.parametrize(
    ("name", "cells", "values"),
    [
        ("x", "1:46:30|26:00:01|-0:30:00|NA", [6390, 93601, -1800, NA]),
        ("x", "59:30|1:02:03|58:10.4", [3570, 3723, 3490.4]),
        ("x", "14:30|14:45:10|09:00", [52200, 53110, 32400]),
        ("x", "09:30|17:05", [34200, 61500]),
        ("x", "12:15 AM|9:15 pm", [900, 76500]),
        ("x", "41:10|38:05|DNF|44:00", [2470, 2285, NA, 2640]),
        ("x", "59.87|1:02.53|58.1|57", [59.87, 62.53, 58.1, 57]),
        ("x", "5 kg|7 kg|9 kg|1:30", [5, 7, 9, NA]),
        ("pace", "5:10|4:55", [310, 295]),
        ("x", "0 days 01:00:00|-1 days +23:00:00|1 day, 0:00:01", [3600, -3600, 86401]),
        ("x", "1h 30m|45m|2h 5m 3s|PT1H1S", [5400, 2700, 7503, 3601]),
        ("x", "850K|1.2M|-3B|900", [850e3, 1.2e6, -3e9, 900]),
        ("x", "$45K|$1.5M|$900", [45e3, 1.5e6, 900]),
        ("x", "45k|60k|120k", [45e3, 60e3, 120e3]),
        ("x", "1,5 Mio.|2,25 Mio.", [1.5e6, 2.25e6]),
        ("x", "0.5 M|1.0 M|0.1 M", [0.5, 1, 0.1]),
        ("x", "5m|12m|7m", [5, 12, 7]),
        ("x", "273 K|300 K|310 K", [273, 300, 310]),
        ("Temperature", "273K|300K|310K", [273, 300, 310]),
        ("price", "273K|300K", [273e3, 300e3]),
        ("x", "1.2M|15.0M", [1.2e6, 15e6]),
        ("Concentration", "1.2M|15.0M", [1.2, 15]),
        ("x", "0.1M|1.5M", [0.1, 1.5]),
        ("x", f"{MEASURED}|5 e|6.5 bp|7*|8 (p)|: c", [*ITS_VALUES, 5, 6.5, 7, 8, NA]),
        ("x", f"{MEASURED}|5 kg|<3", [*ITS_VALUES, NA, NA]),
        ("x", f"{MEASURED}|-999|-9999|99999", [*ITS_VALUES, NA, NA, NA]),
        ("x", f"{MEASURED}|-99.9", [*ITS_VALUES, NA]),
        ("x", f"{MEASURED}|999|999", [*ITS_VALUES, NA, NA]),
        ("x", "1|2|3|4|5|99|99", [1, 2, 3, 4, 5, NA, NA]),
        ("x", "0|-2|4000|2500|900|-999", [0, -2, 4000, 2500, 900, NA]),
        ("x", "0:00:01|0:00:02|0:00:03|0:00:04|0:00:05|0:16:39", [1, 2, 3, 4, 5, 999]),
        ("x", f"{MEASURED}|99", [*ITS_VALUES, 99]),
        ("x", "449|649|799|249|899|999", [449, 649, 799, 249, 899, 999]),
        ("x", "-700|-350|20|400|610|-999", [-700, -350, 20, 400, 610, -999]),
        ("x", "1|3|9|30|99|300|999", [1, 3, 9, 30, 99, 300, 999]),
        ("price", "201801|201802|201803", [201801, 201802, 201803]),
        ("Date", "201811|201812|201813", [201811, 201812, 201813]),
    ],
)
def test_numbers(name, cells, values):
    column, _ = read(cells, name)
    assert column.kind is Kind.NUMBER
    np.testing.assert_array_equal(column.values, values)


@pytest.mark.parametrize(
    ("name", "cells", "dates"),
    [
        ("Date", "201812|201901", "2018-12-01|2019-01-01"),
        ("tradeDate", "20231227|NA|20240101", "2023-12-27||2024-01-01"),
        ("TIMESTAMP_START", "202312271430|202312271500", "2023-12-27 14:30:00|2023-12-27 15:00:00"),
        ("x", "2020 JAN|2020 FEB", "2020-01-01|2020-02-01"),
        ("x", "2019-12-03-09-01-24|20000518 1536", "2019-12-03 09:01:24|2000-05-18 15:36:00"),
        ("x", "2020m1|2020m12", "2020-01-01|2020-12-01"),
        ("x", "2024-01-01T00:30:00+01:00", "2024-01-01 00:30:00"),
        ("x", "2023/01/05 8:30:35 PM EST", "2023-01-05 20:30:35"),
        ("x", "2023/01/05 8:30 AM GMT+5:30", "2023-01-05 08:30:00"),
        ("date_of_birth", "23/08/38|15/05/04|13/01/71", "1938-08-23|2004-05-15|1971-01-13"),
        ("due", "23/08/38|15/05/04|13/01/71", "2038-08-23|2004-05-15|1971-01-13"),
    ],
)
def test_dates(name, cells, dates):
    column, _ = read(cells, name)
    assert (column.kind, shown(column)) == (Kind.DATE, dates)


@pytest.mark.parametrize(
    "cells",
    [
        "1:10|1:20|1:40|1:80|1:160",
        "2:1|0:0|10:12",
        "1|2a|2b|3|1|2a|2b|3",
        "1B|2B|3B|1B",
        "AA|Aa|aa",
        "AaBb|AABB|aabb",
        "Co|CO|Cu",
        "ABC|Abc|AbC|abc",
        "5 mM dose|5 MM dose",
    ],
)
def test_codes_stay_as_typed(cells):
    column, _ = read(cells)
    assert (column.kind, shown(column)) == (Kind.CATEGORY, cells)


@pytest.mark.parametrize(
    "cells",
    ["Treated|Treated|treated|TREATED", "No|No|no", "Tokyo|Tokyo|Ｔｏｋｙｏ", "Agree|Agree|agree."],
)
def test_spellings_merge_and_can_be_parted(cells):
    column, [note] = read(cells)
    assert column.level_names() == cells.split("|")[:1]
    assert note.rows == tuple(range(2, len(column))) and note.other.keep_spellings
    assert shown(read(cells, keep_spellings=True)[0]) == cells


def test_quarters_among_months_keep_their_dates_and_get_a_note():
    quarters = [f"2020 Q{quarter}" for quarter in range(1, 5)]
    months = [f"{date(2020, month, 1):%Y-%m}" for month in range(1, 13)]
    column, notes = read("|".join(["2020", *quarters, *months]))
    assert column.gaps().tolist() == [True] + [False] * 16
    assert "quarters as well as months" in notes[0].text


def test_a_missing_code_can_be_brought_back():
    _, [note] = read(f"{MEASURED}|-999999")
    assert "-999999" in note.text and note.rows == (7,) and note.other.keep_codes
    assert read(f"{MEASURED}|-999999", keep_codes=True)[0].values[7] == -999999


def test_changing_a_kind_merges_and_drops_nothing():
    column, _ = read(f"{MEASURED}|-999", keep_codes=True)
    there = change_kind(Dataset((column,)), "x", Kind.CATEGORY)
    assert change_kind(there, "x", Kind.NUMBER)["x"].values[7] == -999


def test_times_and_dates_are_typed_as_they_were_read():
    times, months = read("41:10|38:05")[0], read("201812|201901", "Date")[0]
    edited = set_cells(Dataset((times, months)), [0], 0, [["9:30", "202003"]])
    assert (edited["x"].values[0], edited["Date"].text(0)) == (570, "2020-03-01")


@settings(max_examples=30)
@given(st.lists(st.integers(-(10**7), 10**7), min_size=1, max_size=8))
def test_any_duration_that_python_writes_is_read(seconds):
    column, _ = read("|".join(str(timedelta(seconds=count)) for count in seconds))
    assert column.values.tolist() == seconds


@settings(max_examples=30)
@given(st.lists(st.dates(date(1700, 1, 1), date(2150, 1, 1)), min_size=1, max_size=8))
def test_any_compact_date_is_read(days):
    column, _ = read("|".join(f"{day:%Y%m%d}" for day in days), "Date")
    assert shown(column) == "|".join(map(str, days))
