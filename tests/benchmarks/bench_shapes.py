"""Tables and options unlike the standard ones, against pandas and statsmodels."""

import shutil
import sys

import numpy as np
import pandas as pd
import statsmodels.api as sm
from threadpoolctl import threadpool_limits

from linreg_gui.data.dataset import dataset_of
from linreg_gui.model.spec import CovarianceType
from linreg_gui.stats.inference.bootstrap import RESAMPLES
from tests.benchmarks.bench_core import PEERS
from tests.benchmarks.measuring import LINREG, compared, duration, heading, line, process, seconds
from tests.benchmarks.tables import (
    FOLDER,
    csv_file,
    near_collinear,
    standard,
    standard_file,
    text_heavy,
    with_gaps,
)
from tests.fitting import fitted

MILLION = 1_000_000


def semicolons():
    path = FOLDER / "semicolon.csv"
    if not path.exists():
        text = standard_file(MILLION).read_bytes()
        path.write_bytes(text.translate(bytes.maketrans(b",.", b";,")))
    return path


def workbook():
    path = FOLDER / "workbook.xlsx"
    if not path.exists():
        pd.DataFrame(standard(200_000, 8)).to_excel(path, index=False)
    return path


def files():
    """Each with a formula, if it is not all the columns."""
    yield "2,000 levels, 20,000 rows", csv_file("levels", lambda: standard(20_000, 5, 2000))
    yield "500 columns, 50,000 rows", csv_file("wide", lambda: standard(50_000, 500))
    yield "3% gaps in each column, 1M rows", csv_file("gaps", with_gaps)
    yield "Two columns of free text, 1M rows", csv_file("text", text_heavy), "y ~ x1 + x2 + x3 + g"
    yield "Semicolons and decimal commas, 1M rows", semicolons()
    yield "A workbook of 200,000 rows", workbook()
    yield "Near-collinear columns, 1M rows", csv_file("collinear", near_collinear)


def standard_errors():
    columns = standard(MILLION) | {"site": np.random.default_rng(1).integers(5000, size=MILLION)}
    dataset, formula = dataset_of(columns), "y ~ . - g - site"
    x = sm.add_constant(np.column_stack([columns[f"x{k}"] for k in range(1, 21)]))
    peers = {
        CovarianceType.HC3: ("HC3", None),
        CovarianceType.CLUSTER: ("cluster", {"groups": columns["site"]}),
        CovarianceType.HAC: ("HAC", {"maxlags": 10}),
    }

    def ours(errors):
        return fitted(dataset, formula, errors=errors, cluster="site", lags=10)

    def theirs(name="nonrobust", settings=None):
        return sm.OLS(columns["y"], x).fit(cov_type=name, cov_kwds=settings)

    for errors, peer in peers.items():
        job = f"Fit with {peer[0]} errors, 1M rows"
        with threadpool_limits(1):  # as the program runs
            mine = seconds(ours, errors)
        compared(job, mine, "statsmodels", seconds(theirs, *peer))


def bootstrap(rows):
    columns, random = standard(rows, 5), np.random.default_rng(0)
    del columns["g"]
    dataset, y = dataset_of(columns), columns.pop("y")
    x = sm.add_constant(np.column_stack(list(columns.values())))

    def theirs():
        draws = (random.integers(rows, size=rows) for _ in range(RESAMPLES))
        return np.std([np.linalg.lstsq(x[at], y[at])[0] for at in draws], axis=0)

    with threadpool_limits(1):
        ours = seconds(lambda: fitted(dataset, "y ~ .", errors=CovarianceType.BOOTSTRAP))
    compared(f"Bootstrap, {rows:,} rows", ours, "a loop of numpy fits", seconds(theirs))


def selection(rows):
    path = standard_file(rows)
    ours = process(LINREG, "suggest", path, "--formula", "y ~ 1", "--json", patience=3)
    theirs = process("Rscript", PEERS / "step.R", path, patience=3)
    compared(f"`linreg suggest`, {rows:,} rows", ours.seconds, "R's step", theirs.seconds)


if __name__ == "__main__":
    heading("Work", "Linreg", "Peer", "Peer's", "Ratio")
    for name, path, *formula in files():
        mine = process(
            LINREG, "fit", path, "--json", "--formula", *formula or ["y ~ ."], patience=3
        )
        peer = process(sys.executable, PEERS / "fit.py", path, *formula, patience=3)
        compared(name, mine.seconds, "pandas, statsmodels", peer.seconds)
    path = csv_file("levels-long", lambda: standard(MILLION, 20, 2000))
    mine = process(LINREG, "fit", path, "--json", "--formula", "y ~ .", patience=3)
    line("2,000 levels, 1M rows", duration(mine.seconds), "(its matrix alone is 16 GB)", "", "")
    standard_errors()
    for rows in (100, 50_000):
        bootstrap(rows)
    for rows in (100, 100_000) if shutil.which("Rscript") else ():
        selection(rows)
