"""The longest stalls of the window, from its first paint to the last page of the last tab.

Each table gets a fresh process, started as `linreg-gui FILE --formula F`. Give the start of some
tables' names to tour only those. With --all, every page has a line.
"""

import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from tests.benchmarks.measuring import duration, heading, line


def tables():
    from tests.benchmarks import tables

    yield "Standard table", lambda: tables.standard_file(1_000_000), ["y ~ ."], None
    yield "1,000 rows", lambda: tables.standard_file(1000), ["y ~ . + x1:g"], None
    panel = partial(tables.csv_file, "tour-panel", tables.panel)
    yield "Panel, 1M rows", panel, ["y ~ x1 + ns(x2, 4) | unit + year", "--cluster", "unit"], None
    series = partial(tables.csv_file, "tour-series", tables.hourly)
    yield "Series, 200,000 hours", series, ["y ~ x1 + lag(y)", "--order", "time"], None
    yield "30M × 10 in 1 GB", partial(tables.long_file, 30, ".parquet"), ["y ~ ."], 1000


class Tourist:
    """Runs the event loop until all is quiet, and notes how long it waited at the worst."""

    def __init__(self, window):
        self.window, self.stops = window, []

    def visit(self, name, action, done=lambda: True):
        from PySide6.QtCore import QEventLoop, Qt, QTimer

        loop, timer = QEventLoop(), QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        start = last = busy = time.perf_counter()
        stall = 0

        def beat():
            nonlocal last, busy, stall
            now = time.perf_counter()
            stall = max(stall, now - last)
            if now - last > 0.01 or not (self.window.jobs.idle and done()):
                busy = now
            elif now > busy + 0.25:
                loop.quit()
            last = now

        timer.timeout.connect(beat)
        timer.start()
        action()
        loop.exec()
        timer.stop()
        self.stops.append((name, busy - start, stall))

    def visit_pages(self, name):
        from linreg_gui.ui.widgets.segments import Segments

        space = self.window.controller.workspace
        self.visit(name, partial(space.show_tab, name))
        for segments in space.tab(name).findChildren(Segments):
            for button in segments.buttons:
                if button.isVisible() and button.isEnabled() and not button.isChecked():
                    self.visit(f"{name} > {button.accessibleName()}", button.click)


def tour(folder, words):
    from linreg_gui.ui.startup import app

    application = app.Application([])
    window = app.start(application, folder)
    sys.excepthook = sys.__excepthook__
    window.resize(1280, 720)
    application.processEvents()

    def has_verdicts():
        is_built = "controller" in vars(window) and window.controller.session.fit is not None
        return is_built and not window.controller.workspace.cards.stale

    tourist = Tourist(window)
    begin = partial(app.load_behind, window, app._parser().parse_args(words))
    tourist.visit("Start, to the verdicts", begin, has_verdicts)
    from linreg_gui.ui.window.workspace import TABS

    for name in TABS:
        tourist.visit_pages(name)
    window.jobs.stop()
    return tourist.stops


def report(title, stops, every):
    start, *pages = stops
    worst = {max(pages, key=lambda stop: stop[at]) for at in (1, 2)}
    for name, taken, stall in [start, *(stop for stop in pages if every or stop in worst)]:
        line(title, name, duration(taken), duration(stall))


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    every = "--all" in sys.argv
    words = [word for word in sys.argv[1:] if word != "--all"]
    if words[:1] == ["--inside"]:
        with tempfile.TemporaryDirectory() as scratch:
            report(words[1], tour(Path(scratch), words[2:]), every)
        sys.exit()
    heading("Table", "The start, and the worst pages", "Until all is drawn", "Longest stall")
    for title, path, model, megabytes in tables():
        if title.startswith(tuple(words or [""])):
            inside = ["--inside", title, path(), "--formula", *model, *["--all"] * every]
            memory = {"LINREG_MEMORY_MB": str(megabytes)} if megabytes else {}
            command = [sys.executable, "-m", "tests.benchmarks.bench_tour", *inside]
            subprocess.run(command, env=os.environ | memory, check=True)
