"""Absorbed effects beside fixest, and the growth of plain dummies with HC3 errors.

fixest is timed if the `Rscript` on the PATH has it, or the one that the variable RSCRIPT names.
"""

import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv
from threadpoolctl import threadpool_limits

from linreg_gui.data.dataset import dataset_of
from tests.benchmarks.measuring import LINREG, compared, duration, heading, line, process, seconds
from tests.benchmarks.tables import FOLDER
from tests.fitting import fitted

FORMULA = "y ~ x1 + x2 + x3 + x4 + x5 | firm + period"
PEER = Path(__file__).parent / "peers" / "panel.R"


def panel(rows, firms, periods):
    random = np.random.default_rng(0)
    firm, period = random.integers(0, firms, rows), random.integers(0, periods, rows)
    effects = random.normal(size=firms)[firm] + random.normal(size=periods)[period]
    columns = {f"x{k}": (random.normal(size=rows) + effects / k).round(5) for k in range(1, 6)}
    y = sum(columns.values()) + effects + random.normal(size=rows)
    return columns | {"y": y.round(5), "firm": firm, "period": period}


def peer_rscript():
    rscript = shutil.which(os.environ.get("RSCRIPT", "Rscript"))
    probe = [rscript, "-e", "library(fixest); library(data.table)"]
    found = rscript and subprocess.run(probe, capture_output=True, check=False).returncode == 0
    return rscript if found else None


def absorbed():
    columns, path = panel(1_000_000, 50_000, 1000), FOLDER / "panel.csv"
    if not path.exists():
        FOLDER.mkdir(exist_ok=True)
        csv.write_csv(pa.table(columns), path)
    dataset, options = dataset_of(columns), ("--se", "cluster", "--cluster", "firm", "--json")
    with threadpool_limits(1):  # as the program runs
        alone = seconds(lambda: fitted(dataset, FORMULA, errors="cluster", cluster="firm"))
    whole = process(LINREG, "fit", path, "--formula", FORMULA, *options).seconds
    jobs = "Absorbed and clustered, the fit alone", "The same as a process, with verdicts"
    if (rscript := peer_rscript()) is None:
        for job, ours in zip(jobs, (alone, whole), strict=True):
            line(job, duration(ours), "", "", "")
        return
    theirs = float(subprocess.check_output([rscript, PEER, path, "alone"], text=True))
    compared(jobs[0], alone, "fixest", theirs)
    compared(jobs[1], whole, "fixest's table", process(rscript, PEER, path).seconds)


def dummies():
    formula = "y ~ x1 + x2 + x3 + x4 + x5 + factor(firm)"
    for levels in (500, 5000):
        dataset = dataset_of(panel(200_000, levels, 2))
        with threadpool_limits(1):
            ours = seconds(lambda table=dataset: fitted(table, formula, errors="hc3"))
        line(f"200,000 rows, {levels:,} dummies, HC3", duration(ours), "", "", "")


if __name__ == "__main__":
    heading("Work", "Linreg", "Peer", "Peer's", "Ratio")
    absorbed()
    dummies()
