"""Notes and options, large files, and files that cannot be read."""

import datetime
import decimal
import gzip
import subprocess
import sys
import zipfile
from pathlib import Path

import msgspec
import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest

from linreg_gui import progress
from linreg_gui.data import size_limits
from linreg_gui.data.dataset import Kind
from linreg_gui.data.read import delimited
from linreg_gui.data.read.options import NO_HEADER, Note, ReadOptions
from linreg_gui.data.read.reader import read_table
from linreg_gui.errors import LinregError

FILES = Path(__file__).parent / "files"


def saved(tmp_path, content, name="table.csv"):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def texts(column):
    return [column.text(row) for row in range(len(column))]


def test_clean_file_has_no_notes_and_needs_no_heavy_library():
    reading = read_table(FILES / "clean.csv")
    assert reading.notes == ()
    assert reading.options == ReadOptions(None, "utf-8", ",", ".", 1)
    script = (
        "import sys, pathlib; from linreg_gui.data.read.reader import read_table;"
        "read_table(pathlib.Path(sys.argv[1]));"
        "print({'pandas', 'chardet', 'clevercsv', 'scipy'} & set(sys.modules))"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", script, FILES / "clean.csv"]).strip()
        == b"set()"
    )


@pytest.mark.parametrize(
    ("name", "column", "first", "second"),
    [
        ("comma_either_way.tsv", "output", "8279", "8.279"),
        ("dates_either_order.csv", "date", "2024-08-05", "2024-05-08"),
    ],
)
def test_ambiguity_is_noted_with_the_other_reading(name, column, first, second):
    reading = read_table(FILES / name)
    note = msgspec.json.decode(msgspec.json.encode(reading.notes[0]), type=Note)
    assert note.ambiguous
    assert reading.dataset[column].text(0) == first
    other = read_table(FILES / name, note.other)
    assert other.dataset[column].text(0) == second
    assert not any(note.ambiguous for note in other.notes)


def test_options_override_each_decision():
    def read(name, **options):
        return read_table(FILES / name, ReadOptions(**options)).dataset

    assert len(read("sum_line_at_end.csv", keep_all_rows=True)) == 25
    assert len(read("clean.csv", header_row=NO_HEADER)) == 25
    assert read("no_header.csv", header_row=1).names == ("12.44", "1.8", "a")
    assert read("clean.csv", separator=";").names == ("response,dose,group",)
    assert read("windows_1252.csv", encoding="cp1251").names[0] == "GrцЯe"
    assert read("clean.csv", missing=("9.30", "c"))["dose"].text(0) == ""
    assert read("clean.csv", missing=("c",))["group"].level_names() == ["a", "b"]
    assert read("leading_zeros.csv", kinds=(("clinic", Kind.NUMBER),))["clinic"].values[0] == 7
    assert "8.0" in read("gaps.csv", kinds=(("dose", Kind.CATEGORY),))["dose"].level_names()
    assert read("labels.dta", kinds=(("hours", Kind.CATEGORY),))["hours"].text(0) == "60 or more"
    assert read("percent_signs.csv", percent_as_fraction=False)["actual"].values[0] == 34.4


@pytest.mark.parametrize("name", ["clean.csv", "typed_columns.parquet", "german_locale.ods"])
def test_preview_is_the_top_of_the_table(name):
    whole, top = (read_table(FILES / name, preview_rows=rows).dataset for rows in (None, 5))
    assert [texts(c) for c in top.columns] == [texts(c)[:5] for c in whole.columns]


@pytest.mark.parametrize(("rows", "at"), [(30_000, 25_000), (400_000, 390_000)])
def test_word_far_down_costs_one_cell(tmp_path, rows, at):
    lines = [f"{row}.5,{row % 97}.25\n" for row in range(rows)]
    lines[at] = f"{at}.5,spilled\n"
    reading = read_table(saved(tmp_path, "y,x\n" + "".join(lines)))
    expected = np.arange(rows) % 97 + 0.25
    expected[at] = np.nan
    np.testing.assert_array_equal(reading.dataset["x"].values, expected)
    [note] = reading.notes
    assert (note.column, note.rows) == ("x", (at,))
    assert "spilled" in note.text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("rows", [30_000, 150_000])
def test_accent_in_the_last_row_survives(tmp_path, encoding, rows):
    text = "y,city\n" + "1.5,Bonn\n" * rows + "2.5,Köln\n"
    dataset = read_table(saved(tmp_path, text.encode(encoding))).dataset
    assert dataset["city"].level_names() == ["Bonn", "Köln"]


@pytest.mark.parametrize(
    ("usual", "late", "expected"),
    [
        ("12", "007", "007"),
        ("12", "12345678901234567891", "12345678901234567891"),
        ("12", "2.5", "2.5"),
        ("12", '"1,234"', "1234"),
        ("1.25", '"1,234.5"', "1234.5"),
        ("1.25", "(3.5)", "-3.5"),
        ("1.25", "NA", ""),
        ("", "word", "word"),
        ("03/04/2024", "04/13/2024", "2024-04-13"),
    ],
)
def test_first_rows_do_not_decide_for_the_last(tmp_path, usual, late, expected):
    text = "y,x\n" + f"0.5,{usual}\n" * 20_000 + f"0.5,{late}\n"
    assert read_table(saved(tmp_path, text)).dataset["x"].text(20_000) == expected


def test_category_that_starts_as_numbers_keeps_its_spelling(tmp_path):
    text = "y,x\n" + "1,1.10\n2,1.1\n" * 400 + "3,beta\n" * 3000
    assert read_table(saved(tmp_path, text)).dataset["x"].level_names() == ["1.1", "1.10", "beta"]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_blocks_are_cut_between_records(tmp_path, monkeypatch, end):
    monkeypatch.setattr(delimited, "_BLOCK_LINES", 3)
    monkeypatch.setattr(delimited, "_BLOCK_BYTES", 50)
    monkeypatch.setattr(delimited, "_FIRST_BYTES", 300)
    written = ['"two\nlines"', '5" disk', '"a,""b"""', '"\n,"', "plain", '"""\nx"']
    meant = ["two\nlines", '5" disk', 'a,"b"', ",", "plain", '"\nx']
    lines = ["y,text", *(f"{row}.5,{written[row % 6]}" for row in range(300))]
    dataset = read_table(saved(tmp_path, end.join(lines))).dataset
    assert texts(dataset["text"]) == meant * 50
    np.testing.assert_array_equal(dataset["y"].values, np.arange(300) + 0.5)


def test_late_ragged_rows_keep_their_places(tmp_path):
    text = "a,b,c\n" + "0.5,1.5,2.5\n" * 9000 + "7.5,8.5\n1.5,2.5,3.5,check\n\n4.5,5.5,6.5\n"
    reading = read_table(saved(tmp_path, text))
    assert [texts(column)[-3:] for column in reading.dataset.columns] == [
        ["7.5", "1.5", "4.5"],
        ["8.5", "2.5", "5.5"],
        ["", "3.5", "6.5"],
        ["", "check", ""],
    ]
    assert reading.notes[0].rows == (9000,)


def test_late_gap_in_aligned_text_shifts_nothing(tmp_path):
    text = "   a     b     c\n" + " 0.5   1.5   2.5\n" * 9000 + " 7.5         8.5\n"
    assert [c.text(9000) for c in read_table(saved(tmp_path, text)).dataset.columns] == [
        "7.5",
        "",
        "8.5",
    ]


def test_content_outranks_the_name(tmp_path):
    workbook = saved(tmp_path, (FILES / "numbers_as_text.xlsx").read_bytes(), "really.csv")
    text = saved(tmp_path, gzip.compress(b"y\tx\n1\t2\n"), "really.xls")
    assert (len(read_table(workbook).dataset), len(read_table(text).dataset)) == (24, 1)


def test_workbook_cells_of_every_type(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "Hidden"
    book.active["A1"] = "lookup"
    book.active.sheet_state = "hidden"
    sheet = book.create_sheet("Data")
    sheet.append(["when", "ok", "code", "amount", 2020])
    sheet.append([datetime.datetime(2024, 3, 1, 12), True, "007", 1.25, 1])
    sheet.append(["13/03/2024", False, 12, "1,234", 2])
    sheet.append([datetime.date(2024, 3, 2), True, 130, 2.5, 3])
    book.save(tmp_path / "book.xlsx")
    reading = read_table(tmp_path / "book.xlsx")
    assert reading.sheets == ("Hidden", "Data")
    assert {column.name: texts(column) for column in reading.dataset.columns} == {
        "when": ["2024-03-01 12:00:00", "2024-03-13", "2024-03-02"],
        "ok": ["TRUE", "FALSE", "TRUE"],
        "code": ["007", "12", "130"],
        "amount": ["1.25", "1234", "2.5"],
        "2020": ["1", "2", "3"],
    }
    assert any(note.ambiguous and note.column == "amount" for note in reading.notes)
    with pytest.raises(LinregError, match="no sheet “Other”, only “Hidden”, “Data”"):
        read_table(tmp_path / "book.xlsx", ReadOptions(sheet="Other"))


def test_stray_cell_in_the_far_corner_is_named(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save(tmp_path / "book.xlsx")
    with pytest.raises(LinregError, match="stray cell"):
        read_table(tmp_path / "book.xlsx")


def test_parquet_columns_of_every_type(tmp_path):
    columns = {
        "id": pa.array([2**62 + 1, 2**62 + 2]),
        "price": pa.array([decimal.Decimal("0.10"), None]),
        "ok": pa.array([True, None]),
        "list": pa.array([[1], [2, 3]]),
        "when": pa.array([0, 43_200 * 10**9], pa.timestamp("ns", "UTC")),
        "took": pa.array([1500, 2000], pa.duration("ms")),
        "name": pa.array([" a", "b"], pa.large_string()),
        "small": pa.array([0.5, 2], pa.float32()),
    }
    pq.write_table(pa.table(columns), tmp_path / "t.parquet")
    reading = read_table(tmp_path / "t.parquet")
    assert {column.name: texts(column) for column in reading.dataset.columns} == {
        "id": [str(2**62 + 1), str(2**62 + 2)],
        "price": ["0.1", ""],
        "ok": ["TRUE", ""],
        "when": ["1970-01-01", "1970-01-01 12:00:00"],
        "took": ["1.5", "2"],
        "name": ["a", "b"],
        "small": ["0.5", "2"],
    }
    assert "“list”" in reading.notes[0].text


@pytest.mark.parametrize(("form", "suffix"), [("xport", "xpt"), ("sav", "sav")])
def test_statistics_formats(tmp_path, form, suffix):
    frame = pd.DataFrame(
        {"X": [1.5, np.nan], "G": ["a", ""], "D": [datetime.date(2024, 3, 1), None]}
    )
    path = tmp_path / f"t.{suffix}"
    getattr(pyreadstat, f"write_{form}")(frame, str(path), column_labels=["Height", "", ""])
    dataset = read_table(path).dataset
    assert [texts(c) for c in dataset.columns] == [["1.5", ""], ["a", ""], ["2024-03-01", ""]]
    assert dataset["X"].label == "Height"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf\r\n", "is empty"),
        (b",,\n,,\n", "is empty"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 20, "binary"),
        (np.random.default_rng(1).bytes(5000), "binary"),
        (b"%PDF-1.7\n1 0 obj\n", "document"),
        (b"<html><table><tr><td>1", "web page"),
        (b'[{"a": 1}]', "JSON"),
        (b'y,x\n1,2\n3,"cut', "never closed"),
        (b"y,x,z\n1,5,2,3\n2,5,4,1\n1,7,3,3\n", "more cells"),
        (gzip.compress(b"y,x\n1,2\n" * 99)[:-9], "cut short"),
        (b"PARE" + bytes(20), "password"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unreadable_file_gets_its_own_message(tmp_path, content, cause):
    with pytest.raises(LinregError, match=f"table.csv.*{cause}"):
        read_table(saved(tmp_path, content))


@pytest.mark.parametrize(
    "name",
    ["table_at_c5.xlsx", "german_locale.ods", "typed_columns.parquet", "labels.sav", "labels.dta"],
)
def test_truncated_file_is_refused(tmp_path, name):
    content = (FILES / name).read_bytes()
    with pytest.raises(LinregError, match="cut short"):
        read_table(saved(tmp_path, content[: len(content) * 4 // 5], name))


def test_vanished_file_folder_and_archive(tmp_path):
    with pytest.raises(LinregError, match="no such file"):
        read_table(tmp_path / "gone.csv")
    with pytest.raises(LinregError, match="folder"):
        read_table(tmp_path)
    with zipfile.ZipFile(tmp_path / "t.zip", "w") as archive:
        archive.writestr("a.csv", "y,x")
    with pytest.raises(LinregError, match="Unpack"):
        read_table(tmp_path / "t.zip")


@pytest.mark.parametrize("name", ["clean.csv", "typed_columns.parquet", "table_at_c5.xlsx"])
@pytest.mark.parametrize(
    ("limit", "cause"),
    [("MAX_ROWS", "rows"), ("MAX_COLUMNS", "columns"), ("_SURELY_FITS", "memory")],
)
def test_limits(monkeypatch, name, limit, cause):
    monkeypatch.setattr(size_limits, limit, 2)
    monkeypatch.setattr(size_limits, "free_memory", lambda: 10)
    with pytest.raises(LinregError, match=cause):
        read_table(FILES / name)


def test_reading_reports_progress_and_can_be_cancelled(tmp_path):
    path = saved(tmp_path, "y,x\n" + "1.5,2.5\n" * 50_000)
    seen = []
    watcher = progress.Watcher(lambda: "Reading" in seen, lambda label, _: seen.append(label))
    with progress.watching(watcher), pytest.raises(progress.Cancelled):
        read_table(path)
    assert seen.count("Reading") == 1
