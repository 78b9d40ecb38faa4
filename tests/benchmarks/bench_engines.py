"""Whole processes beside the fastest engines, on the standard table and beyond memory.

A peer is timed if it is installed: fixest, biglm and arrow for the R that RSCRIPT names, and
polars-ols and DuckDB for the Python that PEER_PYTHON names.
"""

import os
import sys
from pathlib import Path

import numpy as np

from tests.benchmarks.measuring import LINREG, compared, duration, heading, line, process, succeeds
from tests.benchmarks.tables import csv_file, long_file, standard_file

PEERS = Path(__file__).parent / "peers"
R, PYTHON = os.environ.get("RSCRIPT", "Rscript"), os.environ.get("PEER_PYTHON", sys.executable)
COMMANDS = {
    "fixest": (R, PEERS / "fixest.R"),
    "biglm": (R, PEERS / "biglm.R"),
    "polars-ols": (PYTHON, PEERS / "engines.py", "polars"),
    "DuckDB": (PYTHON, PEERS / "engines.py", "duckdb"),
}


def race(title, path, peers, megabytes=None):
    if megabytes:
        os.environ["LINREG_MEMORY_MB"] = str(megabytes)
    commands = {name: (*COMMANDS[name], path) for name in peers}
    theirs = {name: process(*words) for name, words in commands.items() if succeeds(*words)}
    for job, more in (("`--brief`", ["--brief"]), ("with verdicts", [])):
        ours = process(LINREG, "fit", path, "--formula", "y ~ .", "--json", *more, patience=20)
        work = f"{title}, {job} ({ours.own_megabytes:,.0f} MB)"
        for name, cost in theirs.items():
            compared(work, ours.seconds, name, cost.seconds)
        if not theirs:
            line(work, duration(ours.seconds), "", "", "")


def wide():
    columns = np.random.default_rng(0).normal(size=(5000, 200))
    y = np.linspace(1, -1, 10) @ columns[:10] + np.random.default_rng(1).normal(size=200)
    return {"y": y.round(5)} | {f"x{k}": x.round(5) for k, x in enumerate(columns)}


def ridge():
    path, options = csv_file("ridge", wide), ("--method", "ridge", "--json", "--brief")
    ours = process(LINREG, "fit", path, "--formula", "y ~ .", *options)
    theirs = process(sys.executable, PEERS / "ridge.py", path)
    work = f"Ridge at 200 × 5,000, `--brief` ({ours.own_megabytes:,.0f} MB)"
    compared(work, ours.seconds, "RidgeCV", theirs.seconds)


if __name__ == "__main__":
    heading("Work (and Linreg's own memory)", "Linreg", "Peer", "Its bare table", "Ratio")
    race("Standard table", standard_file(1_000_000), ["fixest", "polars-ols"])
    ridge()
    race("10M × 10, CSV", long_file(10, ".csv"), ["biglm", "DuckDB"], 600)
    race("30M × 10, Parquet", long_file(30, ".parquet"), ["biglm", "DuckDB"], 1000)
