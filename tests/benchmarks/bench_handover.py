"""Effect plots and saved tables against their peers, and how long a report holds up the window.

Run as `python -m tests.benchmarks.bench_handover [.html .pdf .xlsx]`.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.api as sm
from threadpoolctl import threadpool_limits

from linreg_gui.data.dataset import dataset_of
from linreg_gui.data.write import write_table
from linreg_gui.present.effect_figures import effect_choices
from tests.benchmarks.measuring import compared, duration, heading, line, seconds
from tests.benchmarks.tables import standard
from tests.ui.driving import project_of, settle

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


def report(window, path):
    """How long it takes, and the longest wait for the event loop meanwhile."""
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QFileDialog

    QFileDialog.getSaveFileName = lambda *_: (str(path), "")
    ticks, timer = [time.perf_counter()], QTimer(interval=1)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    is_workbook = path.suffix == ".xlsx"
    window.menus.action("Export results to Excel" if is_workbook else "Save report").trigger()
    settle(window, 600)
    assert path.exists()
    return duration(ticks[-1] - ticks[0]), duration(np.diff(ticks).max())


def reports(folder, suffixes):
    if sys.platform == "linux":
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtWidgets import QApplication

    from linreg_gui.ui.app import start

    window = start(QApplication([]), folder)
    heading("Report", "Form", "Time", "Longest stall")
    for rows, width in SIZES:
        window.desk.session.open(project_of(standard(rows, width), "y ~ ."))
        settle(window)
        for suffix in suffixes:
            line(f"{rows:,} × {width}", suffix, *report(window, folder / f"{rows}{suffix}"))
    window.finish()


if __name__ == "__main__":
    heading("Job", "Linreg", "Peer", "Its time", "Ratio")
    for size in SIZES:
        added_variable(*size)
    with tempfile.TemporaryDirectory() as scratch, threadpool_limits(1):
        saved_tables(50_000, Path(scratch))
        print()
        reports(Path(scratch), sys.argv[1:] or (".html", ".pdf", ".xlsx"))
