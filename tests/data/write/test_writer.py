import csv
import io
from dataclasses import replace

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linreg_gui import progress
from linreg_gui.data import store
from linreg_gui.data.dataset import Column, Dataset, Kind, Unread, categories, dataset_of, numbers
from linreg_gui.data.read.reader import read_table
from linreg_gui.data.write.writer import TABLE_FORMATS, range_text, write_table
from linreg_gui.errors import LinregError

SUFFIXES = [table_format.ending for table_format in TABLE_FORMATS]
TABLE = Dataset(
    (
        numbers("x", [0.1 + 0.2, -1e-300, np.nan, np.inf, 1.234]),
        numbers("three", [1.234, 2.345, 26.454, 4.001, 5.125]),
        numbers("id", [1e15 + 1, 2, 3, 4, 12345678901]),
        Column(
            "dose",
            Kind.NUMBER,
            np.array([1, np.nan, 3, 4, 5]),
            unread=Unread(np.array([1]), pa.array(["=lost, sadly"])),
        ),
        Column("day", Kind.DATE, np.array([19783, np.nan, 0, -40000, 1.0])),
        Column("time", Kind.DATE, np.array([19783.5, 19783.25, 19784, 19785, 19786])),
        categories("code", ["007", "012", None, "130", "007"]),
        categories("rank", ["1", "2", "3", "1", "2"]),
        categories("=text", ["=1+1", "-", "@me", "'=x", 'é, "q"\nnext']),
        categories("marks", ["NA", "None", "NULL", "#N/A", "Total"]),
    )
)


def content(dataset):
    return [(c.name, c.kind, [c.text(row) for row in range(len(c))]) for c in dataset.columns]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_table_reads_back_the_same(tmp_path, suffix):
    write_table(TABLE, tmp_path / f"t{suffix}")
    assert content(read_table(tmp_path / f"t{suffix}").dataset) == content(TABLE)


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize(
    "columns",
    [
        {"2019": [1.5, 2.5], "1": [7, 4]},
        {"unit": ["kg", "g"], "y": [np.nan, 2.5]},
        {"y": [1.234, 2.345]},
        {"y": [1, np.nan, 2, 3]},
        {"a, b; c": ["x y", "z w"]},
    ],
)
def test_our_own_file_is_not_second_guessed(tmp_path, suffix, columns):
    dataset = dataset_of(columns)
    write_table(dataset, tmp_path / f"t{suffix}")
    reading = read_table(tmp_path / f"t{suffix}")
    assert (content(reading.dataset), reading.notes) == (content(dataset), ())


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_an_empty_row_keeps_its_place(tmp_path, suffix):
    dataset = dataset_of({"x": [1, 2, np.nan, 4, 5], "g": ["a", "b", None, "a", "b"]})
    write_table(dataset, tmp_path / f"t{suffix}")
    assert content(read_table(tmp_path / f"t{suffix}").dataset) == content(dataset)


LEVELS = st.text("a1 ,;\t\"'=-é\n", min_size=1, max_size=5).filter(lambda t: t == t.strip())


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(
    st.lists(st.tuples(st.floats(), st.none() | LEVELS), min_size=1, max_size=5),
    st.sampled_from(SUFFIXES),
)
def test_any_table_reads_back_the_same(tmp_path_factory, rows, suffix):
    values, levels = zip((1.0, "a"), *rows, (2.0, "b"), strict=True)
    dataset = Dataset((numbers("x", values), categories("g", levels)))
    path = tmp_path_factory.mktemp("saved") / f"t{suffix}"
    write_table(dataset, path)
    assert content(read_table(path).dataset) == content(dataset)


def test_other_programs_see_text_as_text(tmp_path):
    for suffix in SUFFIXES:
        write_table(TABLE, tmp_path / f"t{suffix}")
    assert (tmp_path / "t.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with (tmp_path / "t.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row[8] for row in csv.reader(file)][:4] == ["'=text", "'=1+1", "'-", "'@me"]
    sheet = openpyxl.load_workbook(tmp_path / "t.xlsx").active
    assert (sheet["I2"].value, sheet["I2"].data_type, sheet["G2"].value) == ("=1+1", "s", "007")
    assert (sheet["A2"].value, str(sheet["F2"].value)) == (0.1 + 0.2, "2024-03-01 12:00:00")
    assert str(pd.read_parquet(tmp_path / "t.parquet")["day"][0]) == "2024-03-01"


def test_refusal_or_cancel_leaves_the_old_file(tmp_path):
    path = tmp_path / "t.xlsx"
    path.write_text("old")
    with pytest.raises(LinregError, match="1,048,575 rows"):
        write_table(dataset_of({"x": np.zeros(1_048_576)}), path)
    with pytest.raises(LinregError, match="32,767 characters"):
        write_table(dataset_of({"x": ["a" * 40_000]}), path)
    with pytest.raises(LinregError, match="end the name"):
        write_table(TABLE, tmp_path / "t.sav")
    for suffix in SUFFIXES:
        with progress.watching(progress.Watcher(lambda: True)), pytest.raises(progress.Cancelled):
            write_table(TABLE, path.with_suffix(suffix))
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("t.xlsx", "old")]


def test_range_text():
    assert range_text(TABLE, [4, 2], ["x", "code"], header=True) == "x\tcode\n1.234\t007\n\t\n"
    assert range_text(TABLE, [0, 4], ["=text"]) == '\'=1+1\n"é, ""q""\nnext"\n'


def test_store_is_exact():
    ordered = Column("size", Kind.CATEGORY, np.array([2, 0, -1, 0, 2]), pa.array(["S", "M", "L"]))
    odd = Column("odd", Kind.DATE, np.array([1e-9, 1e12, np.inf, np.nan, 1 / 3]), label="UTC")
    dataset = Dataset((*TABLE.columns, ordered, odd))
    file = io.BytesIO()
    store.write_parquet(dataset, file)
    back = store.read_parquet(file)
    assert content(back) == content(dataset)
    for old, new in zip(dataset.columns, back.columns, strict=True):
        np.testing.assert_array_equal(new.values, old.values)
        assert (new.level_names(), new.label) == (old.level_names(), old.label)


def test_store_refuses_what_it_did_not_write():
    stray = replace(TABLE["dose"], unread=Unread(np.array([9]), pa.array(["x"])))
    ordered = Column("g", Kind.CATEGORY, np.array([0, 1]), pa.array(["b", "a"]))
    schema = store.to_arrow(Dataset((ordered,))).schema
    for table in (
        pa.table({"x": [1.0]}),
        store.to_arrow(Dataset((stray,))),
        store.to_arrow(Dataset((ordered, ordered))),
        pa.table([pa.array(["c"]).dictionary_encode()], schema=schema),
    ):
        file = io.BytesIO()
        pq.write_table(table, file)
        with pytest.raises(LinregError, match="damaged"):
            store.read_parquet(file)
    with pytest.raises(LinregError, match="damaged"):
        store.read_parquet(io.BytesIO(b"PAR1 not really"))
