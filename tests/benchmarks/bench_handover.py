"""Effect plots against statsmodels, and how long saving a report holds up the window.

Run as `python -m tests.benchmarks.bench_handover`.
"""

import gc
import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import statsmodels.api as sm

from linreg_gui.present.effect_figures import effect_choices
from tests.ui.driving import project_of, settle

SIZES = [(200, 5), (5_000, 5), (1_000_000, 20)]


def table(rows, width):
    random = np.random.default_rng(0)
    x = random.normal(size=(width, rows))
    columns = {f"x{k}": values for k, values in enumerate(x)}
    return columns | {"y": x.sum(axis=0) + random.normal(size=rows)}, x.T


def seconds(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def added_variable(rows, width):
    columns, x = table(rows, width)
    choices = effect_choices(project_of(columns, "y ~ .").fit())
    ours = seconds(next(each for each in choices if each.group == "Added variable").build)
    others = sm.add_constant(x[:, 1:])
    peer = seconds(lambda: [sm.OLS(each, others).fit().resid for each in (x[:, 0], columns["y"])])
    print(f"| {rows:,} × {width} | {ours:.4f} s | {peer:.4f} s | {peer / ours:.0f}× |")


def report(session, handover, rows, width, path):
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QFileDialog

    session.open(project_of(table(rows, width)[0], "y ~ ."))
    settle(session)
    QFileDialog.getSaveFileName = lambda *_: (str(path), "")
    ticks, timer = [time.perf_counter()], QTimer(interval=1)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    handover[path.suffix == ".xlsx"].run()
    settle(session, 600)
    assert path.exists()
    total, stall = ticks[-1] - ticks[0], np.diff(ticks).max() * 1000
    print(f"| {rows:,} × {width} | {path.suffix} | {total:.1f} s | {stall:.0f} ms |", flush=True)


def main():
    print("| Added-variable plot | Linreg | statsmodels | Ratio |\n|---|--:|--:|--:|")
    for size in SIZES:
        added_variable(*size)
    if sys.platform == "linux":
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtWidgets import QApplication, QWidget

    from linreg_gui.ui.handover.actions import commands
    from linreg_gui.ui.jobs import Jobs
    from linreg_gui.ui.session import Session

    sys.setswitchinterval(0.0005)  # as in the program, which also collects cycles only when idle
    gc.disable()
    application = QApplication([])
    application.setOrganizationName("Linreg tests")
    session, parent = Session(Jobs(application)), QWidget()
    handover = commands(session, parent)
    print("\n| Report | Form | Time | Longest stall |\n|---|---|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for size in SIZES:
            for suffix in sys.argv[1:] or (".html", ".pdf"):
                report(session, handover, *size, Path(folder, f"report{suffix}"))


if __name__ == "__main__":
    main()
