"""From a file to the verdicts as a whole process, and the fit alone."""

import shutil
import sys
from pathlib import Path

import numpy as np
from sklearn.linear_model import LinearRegression
from threadpoolctl import threadpool_limits

from linreg_gui.data.dataset import dataset_of
from tests.benchmarks.measuring import LINREG, compared, heading, process, seconds
from tests.benchmarks.tables import FOLDER, standard, standard_file
from tests.fitting import fitted

PEERS = Path(__file__).parent / "peers"


def peer_commands(path):
    yield "pandas, statsmodels", (sys.executable, PEERS / "fit.py", path)
    if shutil.which("Rscript"):
        yield "R with fread", ("Rscript", PEERS / "fit.R", path)
    if shutil.which("gretlcli"):
        script = FOLDER / "fit.inp"
        script.write_text((PEERS / "fit.inp").read_text().replace("TABLE", str(path)))
        yield "gretl", ("gretlcli", "-b", script)


def whole_process():
    path = standard_file(1_000_000)
    ours = process(LINREG, "fit", path, "--formula", "y ~ .", "--json")
    peers = [(name, process(*command)) for name, command in peer_commands(path)]
    for name, theirs in peers:
        compared("`linreg fit --json`, standard table", ours.seconds, name, theirs.seconds)
    for name, theirs in peers:
        compared("Its peak memory", ours.megabytes, name, theirs.megabytes, "{:,.0f} MB".format)
    small = process(LINREG, "fit", standard_file(100), "--formula", "y ~ .", "--json").seconds
    importing = process(sys.executable, "-c", "import statsmodels.formula.api").seconds
    compared("The same on 100 rows", small, "`import statsmodels.formula.api`", importing)


def fit_alone(rows, width):
    columns = standard(rows, width)
    del columns["g"]
    dataset, y = dataset_of(columns), columns.pop("y")
    x, job = np.column_stack(list(columns.values())), f"The fit alone, {rows:,} × {width}"
    with threadpool_limits(1):  # as the program runs
        ours = seconds(fitted, dataset, "y ~ .")
    compared(job, ours, "scikit-learn", seconds(LinearRegression().fit, x, y))
    compared(job, ours, "a bare `X.T @ X`", seconds(lambda: x.T @ x))


if __name__ == "__main__":
    heading("Work", "Linreg", "Peer", "Peer's", "Ratio")
    whole_process()
    fit_alone(1_000_000, 20)
    fit_alone(100_000, 200)
