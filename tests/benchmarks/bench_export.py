"""Effect plots and saved tables against their peers, and how long a report holds up the window.

Run as `python -m tests.benchmarks.bench_export [.html .pdf .xlsx]`.
"""

import gc
import os
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.api as sm
from PySide6.QtWidgets import QApplication
from threadpoolctl import threadpool_limits

from linreg_gui.data.dataset import dataset_of
from linreg_gui.data.write.writer import write_table
from linreg_gui.present.effects.choices import effect_choices
from tests.benchmarks.bench_window import Bench
from tests.benchmarks.measuring import compared, duration, heading, line, seconds
from tests.benchmarks.tables import standard
from tests.ui.driving import project_of

SIZES = [(200, 5), (5_000, 5), (1_000_000, 20)]


def added_variable(rows, width):
    columns = standard(rows, width)
    del columns["g"]
    choices = effect_choices(project_of(columns, "y ~ .").fit())
    with threadpool_limits(1):
        ours = seconds(next(each for each in choices if each.group == "Added variable").build)
    first, *others, y = columns.values()
    x = sm.add_constant(np.column_stack(others))
    theirs = seconds(lambda: [sm.OLS(each, x).fit().resid for each in (first, y)])
    compared(f"Added-variable plot, {rows:,} × {width}", ours, "statsmodels", theirs)


def saved_tables(rows, folder):
    columns = standard(rows)
    dataset, frame = dataset_of(columns), pd.DataFrame(columns)
    for suffix, theirs in ((".csv", frame.to_csv), (".xlsx", frame.to_excel)):
        path = folder / f"table{suffix}"
        ours = seconds(write_table, dataset, path)
        compared(f"Save {rows:,} rows as {suffix}", ours, "pandas", seconds(theirs, path))


def reports(folder, suffixes):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    gc.collect()  # what the peers left is no stall of the window's
    application = QApplication([])
    bench = Bench(folder)
    heading("Report", "Form", "Time", "Longest stall")
    for rows, width in SIZES:
        bench.run(partial(bench.session.open, project_of(standard(rows, width), "y ~ .")))
        for suffix in suffixes:
            command = "Export results to Excel" if suffix == ".xlsx" else "Save report"
            timings = bench.run(partial(bench.saving, f"{rows}{suffix}", command))
            line(f"{rows:,} × {width}", suffix, *map(duration, timings))
    bench.window.finish()
    application.processEvents()


if __name__ == "__main__":
    heading("Job", "Linreg", "Peer", "Its time", "Ratio")
    for size in SIZES:
        added_variable(*size)
    with tempfile.TemporaryDirectory() as scratch, threadpool_limits(1):
        saved_tables(50_000, Path(scratch))
        print()
        reports(Path(scratch), sys.argv[1:] or (".html", ".pdf", ".xlsx"))
