"""The time of one frame while dragging in the Learn tab, on 200 points at 1280 × 720.

Run as `python -m tests.benchmarks.bench_learn`. It is CPU time, from the event to the painting.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from linreg_gui.ui.startup import app
from tests.benchmarks.measuring import compared, heading
from tests.ui.driving import LEFT, click, control, settle

FRAMES = 60


def frames(name, move):
    times = []
    for frame in range(FRAMES):
        start = time.thread_time()
        move(frame)
        for _ in range(2):  # the layout, and then the painting
            QApplication.processEvents()
        times.append(time.thread_time() - start)
    compared(name, float(np.median(times)), "60 a second", 1 / 60)


def drag(name, widget, start):
    QTest.mousePress(widget, LEFT, pos=start)
    frames(name, lambda frame: QTest.mouseMove(widget, start + QPoint(frame, -frame - 1)))
    QTest.mouseRelease(widget, LEFT)


def drag_in(name, plot, x, y):
    drag(name, plot.canvas.viewport(), plot.canvas.pixel_of(x, y).toPoint())


def slide(name, slider):
    frames(name, lambda frame: slider.setValue((frame + 1) % slider.maximum()))


def measure(window):
    def page(name):
        click(window, name)
        settle(window)
        return window.controller.workspace.tab("Learn").page

    shown = page("Line and cost")
    points, handles = shown.line.scatter, shown.line.handles
    assert len(points) == 200
    drag_in("The line", shown.plot, handles.x[1], handles.y[1])
    drag_in("The place on the cost map", shown.map, *shown.line.theta)
    drag_in("A point", shown.plot, points.x[0], points.y[0])
    shown = page("R²")
    slide("R²: the line", control(window, "Turn the line"))
    drag_in("R²: a point", shown.about_line, points.x[1], points.y[1])
    shown = page("Over-fitting")
    slide("Over-fitting: the degree", control(window, "Degree"))
    drag_in("Over-fitting: a point", shown.plot, points.x[2], points.y[2])
    page("Assumptions")
    slide("Assumptions: a slider", control(window, "Break independence"))
    click(window, "Draw 100 samples")
    QTest.qWait(1600)
    slide("Assumptions: 100 samples", control(window, "Break equal variance"))
    window.controller.workspace.show_tab("Descent")
    settle(window)
    drag_in(
        "Descent: the cost map", window.controller.workspace.tab("Descent").pane.views.map, 9, 1
    )
    click(window, "3D")
    drag("Descent: the bowl", control(window, "Cost bowl"), QPoint(100, 100))


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as scratch:
        main = app.start(QApplication([]), Path(scratch))
        sys.excepthook = sys.__excepthook__
        main.resize(1280, 720)
        try:
            click(main, "Delivery times")
            settle(main)
            main.controller.workspace.show_tab("Learn")
            if "present" in sys.argv:
                main.controller.workspace.toggle_presenting()
            heading("Dragging", "One frame", "Aim", "Its time", "Ratio")
            measure(main)
        finally:
            main.finish()
