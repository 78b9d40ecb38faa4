"""The same model for 1,000 groups in 1M rows, as a whole process, beside R's data.table."""

from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv

from tests.benchmarks.bench_panels import peer_rscript
from tests.benchmarks.measuring import LINREG, compared, duration, heading, line, process
from tests.benchmarks.tables import FOLDER

FORMULA = "y ~ x1 + x2 + x3"
PEER = Path(__file__).parent / "peers" / "groups.R"


def table(rows=1_000_000, groups=1000):
    path = FOLDER / "groups.csv"
    if not path.exists():
        random = np.random.default_rng(0)
        site = random.integers(0, groups, rows)
        columns = {f"x{k}": random.normal(size=rows).round(5) for k in (1, 2, 3)}
        y = sum(columns.values()) * random.normal(1, 0.1, groups)[site] + random.normal(size=rows)
        FOLDER.mkdir(exist_ok=True)
        csv.write_csv(pa.table(columns | {"y": y.round(5), "site": site}), path)
    return path


if __name__ == "__main__":
    heading("Work", "Linreg", "Peer", "Peer's", "Ratio")
    path, job = table(), "1,000 groups, with the tests between them"
    ours = process(LINREG, "fit", path, "--formula", FORMULA, "--by", "site", "--json").seconds
    if (rscript := peer_rscript()) is None:
        line(job, duration(ours), "", "", "")
    else:
        for how, peer in (("lm", "data.table, lm"), ("bare", "data.table, .lm.fit")):
            compared(job, ours, peer, process(rscript, PEER, path, FORMULA, how).seconds)
