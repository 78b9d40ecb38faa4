"""SPSS, Stata and Parquet files: their labels, weights, dates and parts."""

import subprocess
import sys
from datetime import UTC, date, datetime, time

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest

from linreg_gui.data.dataset import Kind, date_text
from linreg_gui.data.read import stat_files
from linreg_gui.data.read.reader import read_table
from linreg_gui.data.read.stat_dates import time_format
from linreg_gui.errors import LinregError


def cells(column):
    return [column.text(row) for row in range(len(column))]


def test_an_spss_file_keeps_its_codes_order_and_weight(tmp_path):
    frame = pd.DataFrame(
        {
            "remark": ["é" * 150, "cut é", "", "fine"],
            "effort": [3.0, 1, 2, 1],
            "region": [1.0, 2, 5, 2],
            "scale": [1.0, 4, 7, 3],
            "twice": [1.0, 2, 1, 2],
            "years": [8.0, 12, 8, 12],
            "sex": ["M", "F", "M", ""],
            "cases": [2.0, 3, 1, 4],
        }
    )
    labels = {
        "effort": {1: "Low", 2: "Medium", 3: "High", 4: "Unused"},
        "region": {1: "South", 2: "North"},
        "scale": {1: "Never", 7: "Always"},
        "twice": {1: "Other", 2: "Other"},
        "years": {8: "8", 12: "12"},
        "sex": {"F": "Woman", "M": "Man"},
    }
    path = tmp_path / "survey.sav"
    measures = {"region": "nominal"}
    pyreadstat.write_sav(
        frame,
        path,
        "",
        {"effort": "Effort é"},
        False,
        False,
        None,
        labels,
        variable_measure=measures,
    )
    content = bytearray(path.read_bytes().replace("cut é".encode(), b"cu\xc3 t "))
    content[76:80] = (32 + 6 + 6 + 1).to_bytes(4, "little")  # 300 bytes of text take 38 slots
    path.write_bytes(content)
    reading = read_table(path)
    dataset = reading.dataset
    assert dataset["effort"].level_names() == ["Low", "Medium", "High"]
    assert dataset["effort"].label == "Effort é"
    assert dataset["region"].level_names() == ["South", "North", "5"]
    assert dataset["twice"].level_names() == ["Other (1)", "Other (2)"]
    assert dataset["sex"].level_names() == ["Woman", "Man"]
    assert dataset["scale"].kind is dataset["years"].kind is Kind.NUMBER
    assert cells(dataset["remark"])[:2] == ["é" * 150, "cu� t"]
    for name in ("effort", "region", "scale", "twice"):
        assert dataset[name].as_numbers().values.tolist() == frame[name].tolist()
    assert dataset.counts == "cases" and "WEIGHT BY cases" in reading.notes[0].text


def test_a_script_without_a_main_guard_runs_once_and_no_file_beside_the_data_runs(tmp_path):
    pyreadstat.write_sav(pd.DataFrame({"x": [1.0, 2, 3], "y": [2.0, 4, 7]}), tmp_path / "t.sav")
    (tmp_path / "pyreadstat.py").write_text("raise SystemExit")
    script = tmp_path / "scripts" / "job.py"
    script.parent.mkdir()
    script.write_text(
        "from pathlib import Path\n"
        "from linreg_gui.data.read.reader import read_table\n"
        "print(len(read_table(Path('t.sav')).dataset))"
    )
    done = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.split() == ["3"], done.stderr


@pytest.mark.parametrize(
    ("output", "message"), [(b"", "did not start"), (bytes(8), "SPSS file is damaged")]
)
def test_a_reader_that_dies_leaves_a_message(output, message, tmp_path, monkeypatch):
    (tmp_path / "t.sav").write_bytes(b"$FL2")
    command = [sys.executable, "-c", f"import os; os.write(1, {output!r}); os._exit(139)"]
    monkeypatch.setattr(
        stat_files, "_start", lambda *_: subprocess.Popen(command, stdout=subprocess.PIPE)
    )
    with pytest.raises(LinregError, match=message):
        read_table(tmp_path / "t.sav")


SPSS_SECONDS = (date(2021, 3, 1) - date(1582, 10, 14)).days * 86_400
DAYS_FROM_1960 = (date(2021, 3, 1) - date(1960, 1, 1)).days


@pytest.mark.parametrize(
    ("program", "display", "stored", "expected"),
    [
        ("SPSS", "MOYR8", SPSS_SECONDS, "2021-03-01"),
        ("SPSS", "YMDHMS19.2", SPSS_SECONDS + 61, "2021-03-01 00:01:01"),
        ("SPSS", "DTIME11", 200_000, 200_000),
        ("SPSS", "F8.2", 1, None),
        ("SPSS", "WKDAY9", 1, None),
        ("Stata", "%tdDD/NN/CCYY", DAYS_FROM_1960, "2021-03-01"),
        ("Stata", "%tc", DAYS_FROM_1960 * 86_400_000, "2021-03-01"),
        ("Stata", "%tC", DAYS_FROM_1960 * 86_400_000 + 27_000, "2021-03-01"),
        ("Stata", "%tC", 14_610 * 86_400_000 + 22_000, "2000-01-01"),
        ("Stata", "%tcHH:MM", 90_000, 90),
        ("Stata", "%tw", 61 * 52 + 1, "2021-01-08"),
        ("Stata", "%tm", -1, "1959-12-01"),
        ("Stata", "%tq", 61 * 4 + 1, "2021-04-01"),
        ("Stata", "%th", 61 * 2 + 1, "2021-07-01"),
        ("Stata", "%ty", 2021, None),
        ("SAS", "YYMMN6", DAYS_FROM_1960, "2021-03-01"),
        ("SAS", "E8601DT19", DAYS_FROM_1960 * 86_400, "2021-03-01"),
        ("SAS", "TIME8", 100_000, 100_000),
        ("SAS", "DOLLAR8", 1, None),
    ],
)
def test_a_display_format_says_what_a_number_is(program, display, stored, expected):
    form = time_format(program, display)
    value = form and form.convert(np.array([stored], float))[0]
    assert (date_text(value) if form and form.kind is Kind.DATE else value) == expected


def test_parquet_types_keep_their_meaning(tmp_path):
    eve = datetime(2023, 12, 31, 23, tzinfo=UTC)
    grades = pd.Categorical(["high", "low"] * 2, ["low", "medium", "high"], ordered=True)
    table = {
        "grade": pa.array(grades),
        "dose": pa.array([0.3, 0.1] * 2, pa.float32()),
        "version": ["1.1", "1.10"] * 2,
        "start": pa.array([eve] * 4, pa.timestamp("us", "Europe/Berlin")),
        "clock": [time(1, 0, 5)] * 4,
    }
    pq.write_table(pa.table(table), tmp_path / "t.parquet")
    dataset = read_table(tmp_path / "t.parquet").dataset
    assert dataset["grade"].level_names() == ["low", "high"]
    assert dataset["version"].level_names() == ["1.1", "1.10"]
    assert [column.text(0) for column in dataset.columns] == [
        *("high", "0.3", "1.1", "2024-01-01", "3605")
    ]


def test_int96_times_do_not_wrap_round(tmp_path):
    table = pa.table({"ends": pa.array([datetime(2999, 1, 1)], pa.timestamp("ms"))})
    pq.write_table(table, tmp_path / "t.parquet", use_deprecated_int96_timestamps=True)
    assert read_table(tmp_path / "t.parquet").dataset["ends"].text(0) == "2999-01-01"


def test_a_table_of_lists_is_not_called_empty(tmp_path):
    pq.write_table(pa.table({"x": [[1], [2]]}), tmp_path / "t.parquet")
    with pytest.raises(LinregError, match="lists, records or bytes: “x”"):
        read_table(tmp_path / "t.parquet")


def test_a_folder_of_parts_is_one_table(tmp_path):
    parts = {
        "site=New%20York/part-10.parquet": {"x": [3.5], "g": ["c"]},
        "site=New%20York/part-2.parquet": {"g": pa.array(["b"]).dictionary_encode(), "x": [2]},
        "site=__HIVE_DEFAULT_PARTITION__/000000_0": {"x": [4]},
        "site=Bath/.hidden.parquet": {"x": [9], "g": ["z"]},
        "_delta_log/checkpoint.parquet": {"other": [1]},
    }
    for name, columns in parts.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        pq.write_table(pa.table(columns), tmp_path / name)
    (tmp_path / "_SUCCESS").touch()
    dataset = read_table(tmp_path).dataset
    assert {column.name: cells(column) for column in dataset.columns} == {
        "g": ["b", "c", ""],
        "x": ["2", "3.5", "4"],
        "site": ["New York", "New York", ""],
    }
    assert len(read_table(tmp_path, preview_rows=2).dataset) == 2
    pq.write_table(pa.table({"a": [1], "b": [2]}), tmp_path / "other.parquet")
    with pytest.raises(LinregError, match="different columns"):
        read_table(tmp_path)


@pytest.mark.parametrize(("saved", "now"), [("%", ("", "%")), ("Age now", ("Age now", ""))])
def test_a_label_saved_by_the_first_release_may_be_a_unit(saved, now, tmp_path):
    extras = {"linreg": f'{{"kind": "number", "label": "{saved}"}}'}
    table = pa.table([[1.5]], pa.schema([pa.field("x", pa.float64(), metadata=extras)]))
    pq.write_table(table, tmp_path / "t.parquet")
    column = read_table(tmp_path / "t.parquet").dataset["x"]
    assert (column.label, column.unit) == now
