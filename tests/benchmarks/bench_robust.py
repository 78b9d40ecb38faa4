"""MM and quantile fits against R's robustbase and quantreg, and Huber's fit with many levels.

R is `Rscript` on the PATH, or the program that the environment variable RSCRIPT names. It needs
data.table as well.
"""

import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from linreg_gui.data.dataset import dataset_of
from linreg_gui.model.formula.parser import parse_formula
from linreg_gui.model.spec import Method, ModelSpec
from linreg_gui.stats.fit import fit
from tests.benchmarks.measuring import LINREG, compared, duration, heading, line, process, seconds
from tests.benchmarks.tables import csv_file, standard

PEER = Path(__file__).with_name("peers") / "robust.R"
JOBS = [
    (Method.QUANTILE, 1_000_000, "Median regression", "quantreg, `pfn`"),
    (Method.MM, 100_000, "MM", "robustbase, `lmrob`"),
]


def heavy_tailed(rows):
    columns = standard(rows, 10)
    del columns["g"]
    noise = np.random.default_rng(1).standard_t(3, rows)
    return columns | {"y": (columns["y"] + noise).round(5)}


def fit_time(columns, method):
    dataset = dataset_of(columns)
    with threadpool_limits(1):  # as the program runs
        return seconds(fit, dataset, ModelSpec(parse_formula("y ~ .", dataset.names), method))


def against_r(rscript):
    heading("Job, with standard errors", "Linreg", "Peer", "Its time", "Ratio")
    for method, rows, name, peer in JOBS:
        columns, job = heavy_tailed(rows), f"{name}, {rows:,} × 10"
        path = csv_file(f"heavy-tailed-{rows}", columns.copy)
        theirs = rscript, PEER, method, path
        alone = float(subprocess.check_output(theirs, stderr=subprocess.DEVNULL))
        compared(f"{job}: the fit", fit_time(columns, method), peer, alone)
        ours = process(LINREG, "fit", path, "--formula", "y ~ .", "--method", method, "--json")
        compared(f"{job}: whole process", ours.seconds, peer, process(*theirs).seconds)


def many_levels():
    heading("100,000 rows, 5 numbers and a category", "Huber's fit", "Least squares")
    for levels in (50, 500, 5000):
        columns = standard(100_000, 5, levels)
        columns["g"] = columns["g"].tolist()
        times = (fit_time(columns, method) for method in (Method.HUBER, Method.NORMAL))
        line(f"{levels:,} levels", *map(duration, times))


if __name__ == "__main__":
    if rscript := shutil.which(os.environ.get("RSCRIPT", "Rscript")):
        against_r(rscript)
        print()
    many_levels()
