"""Seeded tables for the benchmarks."""

import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

FOLDER = Path(tempfile.gettempdir()) / "linreg-benchmarks"


def standard(rows, width=20, levels=5, seed=0):
    """Numbers to five decimals, a category and a response."""
    random = np.random.default_rng(seed)
    columns = {f"x{k + 1}": random.normal(size=rows).round(5) for k in range(width)}
    codes = random.integers(levels, size=rows)
    y = sum(x * (k % 5 - 2) / 4 for k, x in enumerate(columns.values())) + codes % 5 / 2
    names = np.array([chr(97 + k) if levels < 27 else f"site {k}" for k in range(levels)])
    return columns | {"g": names[codes], "y": (y + random.normal(size=rows)).round(5)}


def csv_file(name, make):
    """The file of the columns that `make` gives, written the first time it is asked for."""
    path = FOLDER / f"{name}.csv"
    if not path.exists():
        FOLDER.mkdir(exist_ok=True)
        table = pa.table({k: pa.array(v, from_pandas=True) for k, v in make().items()})
        options = pa.csv.WriteOptions(quoting_style="none", quoting_header="none")
        pa.csv.write_csv(table, path.with_suffix(".part"), options)
        path.with_suffix(".part").rename(path)
    return path


def standard_file(rows):
    return csv_file(f"standard-{rows}", lambda: standard(rows))


def long_file(millions, suffix):
    """Ten predictors and a response, written a million rows at a time."""
    path = FOLDER / f"long-{millions}{suffix}"
    if not path.exists():
        FOLDER.mkdir(exist_ok=True)
        parts = (pa.table(standard(10**6, 10, 1, seed)).drop("g") for seed in range(millions))
        first = next(parts)
        kind = pa.csv.CSVWriter if suffix == ".csv" else pa.parquet.ParquetWriter
        with kind(path.with_suffix(".part"), first.schema) as writer:
            writer.write(first)
            for part in parts:
                writer.write(part)
        path.with_suffix(".part").rename(path)
    return path


def panel(rows=1_000_000):
    """Twenty years of each unit, with a level for each."""
    columns, unit = standard(rows, 5), np.arange(rows) // 20
    levels = np.random.default_rng(1).normal(size=unit[-1] + 1)[unit]
    year = 2000 + np.arange(rows) % 20
    return columns | {"unit": unit, "year": year, "y": (columns["y"] + levels).round(5)}


def hourly(rows=200_000):
    columns, hours = standard(rows, 2), np.arange(rows)
    time = np.datetime64("2000-01-01T00:00:00") + hours * np.timedelta64(3600, "s")
    return columns | {"time": time, "y": (columns["y"] + np.sin(hours * np.pi / 12)).round(5)}


def with_gaps(rows=1_000_000):
    columns, random = standard(rows), np.random.default_rng(1)
    for k in range(1, 21):
        columns[f"x{k}"][random.random(rows) < 0.03] = np.nan
    return columns


def text_heavy(rows=1_000_000):
    words = np.array(["late", "repeated", "by hand", "as planned", "cold", "see the log"])
    picks = np.random.default_rng(1).choice(words, (2, rows)).astype(object)
    ids = np.char.add("sample-", np.arange(rows).astype(str)).astype(object)
    return standard(rows, 3) | {"id": ids, "note": picks[0] + " then " + picks[1] + " " + ids}


def near_collinear(rows=1_000_000):
    columns = standard(rows)
    return columns | {"x2": columns["x1"] + 1e-4 * columns["x2"]}
