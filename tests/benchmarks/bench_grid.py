"""The Data tab's longest stalls, on a tall and on a wide table. Or give ROWS and COLUMNS."""

import os
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from linreg_gui.data.dataset import Column, Dataset, Kind, categories, numbers
from linreg_gui.model.formula.parser import parse_formula
from linreg_gui.model.spec import ModelSpec
from linreg_gui.project.project import Project, Source
from linreg_gui.ui.data.grid import Select
from linreg_gui.ui.data.viewer import Showing
from linreg_gui.ui.startup import app
from tests.benchmarks.bench_window import Bench
from tests.benchmarks.measuring import duration, heading, line
from tests.ui.driving import click


def project(rows, width):
    random = np.random.default_rng(0)
    columns = [numbers(f"x{k}", random.normal(size=rows)) for k in range(width - 1)]
    codes, levels = random.integers(3, size=rows, dtype=np.int32), categories("g", "abc").levels
    dataset = Dataset((*columns, Column("g", Kind.CATEGORY, codes, levels)))
    return Project(dataset, Source("table"), ModelSpec(parse_formula("x0 ~ x1")))


def actions(bench, rows):
    session, tab = bench.session, bench.space.tab("Data")
    grid, viewer, editor = tab.rows.grid, tab.rows.viewer, tab.rows.editor
    half = np.random.default_rng(1).random(rows) < 0.5

    def type_a_cell():
        grid.go_to(5, 1)
        QTest.keyClick(grid, "7")
        QTest.keyClick(grid.focusWidget(), Qt.Key.Key_Return)

    def copy_a_column():
        grid.mark(0, 0, min(rows, 1_000_000) - 1, 0, Select.ClearAndSelect)
        editor.copy()

    yield "Scroll to the last cell", partial(grid.go_to, *grid.cells.shape)
    yield "Select all", grid.selectAll
    yield "Select half, scattered", partial(session.select, half)
    yield "Show only those", partial(viewer.show_only, Showing.SELECTED)
    yield "Show all", partial(viewer.show_only, Showing.ALL)
    yield "Sort", partial(viewer.cycle_sort, 0)
    yield "Type in a cell", type_a_cell
    yield "Copy a column, up to 1M cells", copy_a_column
    yield "Paste it", editor.paste
    yield "Select half, sorted", partial(session.select, half)
    yield "Delete them", editor.delete_rows
    yield "Undo", session.undo
    for name in ("Summary", "Correlations", "Scatter plots", "Rows"):
        yield name, partial(click, tab, name)


def main(shapes):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = app.Application([])
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        for rows, width in shapes:
            heading(f"{rows:,} rows × {width:,} columns", "Until all is drawn", "Longest stall")
            table = project(rows, width)
            bench.space.show_tab("Data")
            line("Show", *map(duration, bench.run(partial(bench.session.open, table))))
            for name, action in actions(bench, rows):
                line(name, *map(duration, bench.run(action)))
            print()
        bench.window.finish()
    application.clipboard().clear()  # offscreen, Qt would free its content after Python has gone


if __name__ == "__main__":
    main([tuple(map(int, sys.argv[1:]))] if sys.argv[1:] else [(1_000_000, 20), (500, 12_000)])
