"""The window: how soon results appear, and the longest that the event loop waits.

It uses the offscreen platform unless QT_QPA_PLATFORM says otherwise. Give a number of rows to run
only the actions, on a standard table of that length.
"""

import os
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import psutil
from PySide6.QtCore import QEventLoop, QPointF, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QTableView
from threadpoolctl import threadpool_limits

from linreg_gui.ui.compare.tab import CompareTab
from linreg_gui.ui.startup import app
from tests.benchmarks.measuring import compared, duration, heading, line, process, seconds
from tests.benchmarks.tables import standard_file
from tests.ui.driving import LEFT, click, control, tick, type_into

_BARE = """
import pyqtgraph as pg
application = pg.mkQApp()
plot = pg.plot([1, 3, 2])
application.processEvents()
"""
_OURS = """
import os, pathlib, sys
from linreg_gui.ui.startup import app
application = app.Application([])
window = app.start(application, pathlib.Path(sys.argv[1]))
application.processEvents()
if sys.argv[2:]:
    window.controller
    application.processEvents()
"""


class Bench:
    def __init__(self, folder):
        self.folder, self.window = folder, app.start(QApplication.instance(), folder)
        sys.excepthook = sys.__excepthook__
        self.window.resize(1280, 720)
        app.load_behind(self.window)
        self.run(lambda: None, lambda: self.window.findChild(CompareTab))
        self.session, self.space = self.window.controller.session, self.window.controller.workspace

    def run(self, action, done=None):
        """Seconds until `done`, or until all is quiet, and the longest stall until all is quiet."""
        loop, timer = QEventLoop(), QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        beats, reached, busy = [time.perf_counter()], [], [0]

        def beat():
            beats.append(time.perf_counter())
            if done is not None and not reached and done():
                reached.append(len(beats))
            if not self.window.jobs.idle or (done is not None and not reached):
                busy[0] = len(beats)
            elif len(beats) > busy[0] + 60:
                loop.quit()

        action()
        timer.timeout.connect(beat)
        timer.start()
        loop.exec()
        timer.stop()
        return beats[(reached or busy)[0] + 1] - beats[0], np.diff(beats).max()

    def load(self, rows):
        if self.session.project is not None:
            self.session.mark_saved(self.session.project)
        return self.run(partial(self.window.open, standard_file(rows)))

    def saving(self, name, command):
        QFileDialog.getSaveFileName = lambda *_: (str(self.folder / name), "")
        self.window.menus.action(command).trigger()

    def coefficients_shown(self):
        return not self.space.tab("Fit").tables.stale

    def brush(self):
        plot = control(self.window, "Observed against predicted")
        first, second = (
            QPointF(0.3 * plot.width(), 80),
            QPointF(0.6 * plot.width(), plot.height() - 70),
        )
        QTest.mousePress(plot.viewport(), LEFT, pos=first.toPoint())
        QTest.mouseRelease(plot.viewport(), LEFT, pos=second.toPoint())

    def actions(self):
        window, show = self.window, self.space.show_tab
        yield "Untick a predictor", partial(tick, window, "x3")
        yield "Undo", partial(click, window, "Undo")
        yield "Zoom", lambda: QTest.keyClick(control(window, "Observed against predicted"), "+")
        yield "Brush", self.brush
        yield "Exclude the brushed rows", partial(click, window, "Exclude")
        yield "Undo that", partial(click, window, "Undo")
        for name in ("Checks", "Descent", "Predict", "Compare", "Data"):
            yield f"Switch to {name}", partial(show, name)
        grid = next(
            each for each in self.space.tab("Data").findChildren(QTableView) if each.isVisible()
        )
        yield (
            "Sort",
            partial(
                QTest.mouseClick,
                grid.horizontalHeader().viewport(),
                LEFT,
                pos=QPointF(25, 10).toPoint(),
            ),
        )
        yield "Scroll to the end", grid.scrollToBottom
        yield "Select all", partial(QTest.keyClick, grid, "a", Qt.KeyboardModifier.ControlModifier)
        yield "Switch to Fit", partial(show, "Fit")
        yield "Save the project", partial(self.saving, "work.linreg", "Save project as")
        yield "Save a report", partial(self.saving, "report.html", "Save report")
        yield "Save a PDF report", partial(self.saving, "report.pdf", "Save report")

    def every_action(self, rows):
        heading(f"Action at {rows:,} rows", "Until all is drawn", "Longest stall")
        line("Load", *map(duration, self.load(rows)))
        fit = partial(type_into, self.window, "Formula", "y ~ .")
        timings = self.run(fit, lambda: not self.space.cards.stale)  # the autosave may go on longer
        line("Fit `y ~ .`, to the verdicts", *map(duration, timings))
        for name, action in self.actions():
            line(name, *map(duration, self.run(action)))
        peak = next(x for x in Path("/proc/self/status").read_text().splitlines() if "VmHWM" in x)
        print(f"\nPeak memory: {int(peak.split()[1]) * 1024 / 1e6:,.0f} MB\n")

    def refits(self, rows, done):
        """The median over ticks that give a model not seen before."""
        self.load(rows)
        self.run(partial(type_into, self.window, "Formula", "y ~ ."))
        names = [f"x{k}" for k in (1, 2, 3, 4, 1, 2, 5, 3, 6)]
        return np.median([self.run(partial(tick, self.window, name), done)[0] for name in names])

    def cancelling(self):
        """The longest that a job goes on after Cancel."""
        starts = [
            partial(self.window.open, standard_file(1_000_000)),
            partial(self.saving, "work.linreg", "Save project as"),
            partial(self.saving, "table.csv", "Save table"),
        ]
        spec = self.session.spec
        for changes in (
            {"errors": "bootstrap"},
            *({"method": m} for m in ("stochastic", "lasso", "huber")),
        ):
            typed = {name: type(getattr(spec, name))(value) for name, value in changes.items()}
            starts.append(partial(self.session.set_spec, "", spec.replace(**typed)))
        longest = 0
        for start in starts:
            start()
            time.sleep(0.08)
            longest = max(longest, self.run(self.window.jobs.cancel)[0])
        return longest

    def growth(self):
        """Megabytes gained over a thousand refits, once the history and caches have filled."""
        self.load(1000)
        self.run(partial(type_into, self.window, "Formula", "y ~ ."))
        sizes, random = [], np.random.default_rng(0)
        for count in (600, 1000):
            for _ in range(count):
                tick(self.window, f"x{random.integers(1, 21)}")
                while not self.window.jobs.idle:
                    QTest.qWait(1)
                    time.sleep(0.002)
            sizes.append(psutil.Process().memory_info().rss / 1e6)
        return sizes[1] - sizes[0]

    def first_draw(self):
        import pyqtgraph as pg

        from linreg_gui.present.figure import Axis, Figure, Points
        from linreg_gui.ui.plots.view import PlotView

        x, y = np.random.default_rng(0).normal(size=(2, 1_000_000))
        view, theirs = PlotView(self.session), pg.PlotWidget()
        for each in (view, theirs):
            each.resize(800, 500)
            each.show()

        def scatter():
            theirs.clear()
            theirs.addItem(pg.ScatterPlotItem(x, y, size=3, pen=None))
            theirs.grab()

        def ours():
            view.show_figure(Figure("", Axis("x"), Axis("y"), (Points(x, y),)))

        mine = np.median([self.run(ours)[0] for _ in range(5)])
        compared("First draw of 1M points", mine, "pyqtgraph's scatter", seconds(scatter))
        view.close()
        theirs.close()


def main(folder, rows):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    threadpool_limits(1)  # as the program does, but here numpy has been imported already
    application = QApplication([])
    bench = Bench(folder)
    bench.every_action(rows or 1_000_000)
    if not rows:
        heading("Work", "Linreg", "Peer", "Peer's", "Ratio")
        bare = process(sys.executable, "-c", _BARE).seconds
        for job, more in (
            ("Start to the start page", []),
            ("Start with the workspace loaded", ["all"]),
        ):
            ours = process(sys.executable, "-c", _OURS, folder, *more).seconds
            compared(job, ours, "a bare pyqtgraph window", bare)
        tick_time = bench.refits(1_000_000, bench.coefficients_shown)
        line("A tick at 1M rows, to new coefficients", duration(tick_time), "", "", "")
        line("Cancel, at the slowest", duration(bench.cancelling()), "", "", "")
        line("A tick at 1,000 rows, to all redrawn", duration(bench.refits(1000, None)), "", "", "")
        line("Memory gained in 1,000 refits", f"{bench.growth():.1f} MB", "", "", "")
        bench.first_draw()
    bench.window.finish()
    application.processEvents()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else None)
