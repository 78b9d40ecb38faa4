"""Gradient descent against the textbook loop and scikit-learn, and the tab's frame rate.

Run as `python -m tests.benchmarks.bench_descent`. Add `wide` for 20,000 × 12,000 (about 4 GB).
"""

import os
import sys
import time

import numpy as np
from sklearn.linear_model import SGDRegressor
from threadpoolctl import threadpool_limits

from linreg_gui.model.descent_options import DescentOptions
from linreg_gui.model.spec import Method
from linreg_gui.present.estimators.table import remarks
from linreg_gui.solvers.descent.solver import descend
from linreg_gui.stats.estimators.descent.estimate import yardstick
from linreg_gui.stats.estimators.descent.plan import make_plan, survey
from linreg_gui.stats.preparation import prepare
from tests.benchmarks.measuring import compared, heading, seconds
from tests.benchmarks.tables import standard
from tests.ui.driving import choose, click, control, project_of, settle

RATE = 0.001  # so small that no run ends early


def table(rows, width):
    """The standard table without its category, as a matrix too."""
    columns = standard(rows, width)
    del columns["g"]
    return np.column_stack([columns[f"x{k + 1}"] for k in range(width)]), columns["y"], columns


def project(columns, method, epochs):
    options = DescentOptions(learning_rate=RATE, epochs=epochs, scaling=False)
    return project_of(columns, "y ~ .", method=method, descent=options)


def textbook(x, y, steps):
    theta = np.zeros(x.shape[1])
    for _ in range(steps):
        theta -= RATE * x.T.dot(x @ theta - y) / len(y)


@threadpool_limits.wrap(limits=1)
def without_set_up(asked):
    """The seconds that the steps themselves take."""
    problem = prepare(asked.dataset, asked.spec)
    surface, lines = survey(problem, asked.spec, yardstick(problem))
    return seconds(descend, surface, make_plan(surface, lines, asked.spec), lines)


@threadpool_limits.wrap(limits=1)  # as the program runs
def with_set_up(asked):
    return seconds(asked.fit)


def microseconds(value):
    return f"{value * 1e6:,.0f} µs"


def solvers():
    x, y, columns = table(1_000_000, 20)
    step = seconds(textbook, np.column_stack([np.ones(len(y)), x]), y, 20) / 20
    for rows in 1_000, 1_000_000:
        some = {name: values[:rows] for name, values in columns.items()}
        ours = without_set_up(project(some, Method.BATCH, 250)) / 250  # each one is taken and kept
        theirs = seconds(textbook, x[:rows], y[:rows], 20) / 20
        compared(f"One batch step, {rows:,} × 20", ours, "textbook loop", theirs, microseconds)
    ours = with_set_up(project(columns, Method.BATCH, 1000))
    compared("1,000 batch steps with set-up", ours, "textbook loop (20 steps × 50)", 1000 * step)
    peer = SGDRegressor(penalty=None, learning_rate="constant", eta0=RATE, max_iter=5, tol=None)
    theirs, five = seconds(peer.fit, x, y), project(columns, Method.STOCHASTIC, 5)
    compared("One stochastic epoch, of five", without_set_up(five) / 5, "SGDRegressor", theirs / 5)
    compared("Five stochastic epochs with set-up", with_set_up(five), "SGDRegressor", theirs)
    return columns


@threadpool_limits.wrap(limits=1)
def playback(columns):
    if sys.platform == "linux":
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtWidgets import QApplication

    from linreg_gui.ui.descent.tab import DescentTab
    from linreg_gui.ui.jobs import Jobs
    from linreg_gui.ui.session import Session

    application, jobs = QApplication([]), Jobs()
    tab = DescentTab(session := Session(jobs, jobs))
    tab.resize(1020, 560)
    tab.show()
    session.open(project_of(columns, "y ~ ."))

    def frames(name):
        settle(session)
        scrubber, start = control(tab, "Position"), time.perf_counter()
        for position in np.linspace(0, scrubber.maximum(), 60).astype(int).tolist():
            scrubber.setValue(position)
            application.processEvents()
        compared(f"One frame, {name}", (time.perf_counter() - start) / 60, "30 a second", 1 / 30)

    frames("batch")
    click(tab, "Stochastic")
    frames("stochastic")
    choose(tab, "Race", "Race modes")
    frames("a race")
    jobs.stop()


@threadpool_limits.wrap(limits=1)
def wide():
    asked = project_of(standard(20_000, 12_000), "y ~ .", method=Method.BATCH)
    start = time.perf_counter()
    ending = remarks(asked.fit())[0]
    print(f"\n20,000 × 12,000 took {time.perf_counter() - start:.0f} s. {ending}")


if __name__ == "__main__":
    heading("Job, at 1,000,000 × 20 unless stated", "Linreg", "Peer", "Its time", "Ratio")
    playback(solvers())
    if "wide" in sys.argv:
        wide()
