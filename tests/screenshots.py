"""Make the manual's pictures by using the window: `python -m tests.screenshots`."""

import os
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from linreg_gui.bundle import MANUAL
from linreg_gui.ui import preferences
from linreg_gui.ui.export.report_dialog import ReportDialog
from linreg_gui.ui.plots.editor.editor import FigureEditor
from linreg_gui.ui.startup import app
from tests.ui.driving import (
    choose,
    click,
    control,
    from_menu,
    from_menu_bar,
    settle,
    tick,
    type_into,
)

IMAGES = MANUAL / "images"
MESSY_FILE = """Greenhouse trial
Exported 4 March 2024, all benches

Plant;Treatment;Dose;Height
;;mg;cm
"""


def with_palette(image):
    """Keep 256 colours, for a third of the size. Each is the one that was worst served before."""
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    colours, counts = np.unique(np.frombuffer(image.constBits(), np.uint32), return_counts=True)
    channels = colours.view(np.uint8).reshape(-1, 4).astype(float)
    distances, palette = np.full(len(colours), 1e6), []
    for _ in range(256):
        worst = np.argmax(counts * distances)
        palette.append(int(colours[worst]))
        distances = np.minimum(distances, ((channels - channels[worst]) ** 2).sum(axis=1))
    return image.convertToFormat(QImage.Format.Format_Indexed8, palette)


class Tour:
    def __init__(self, window, folder):
        self.window, self.folder = window, folder

    def start_page(self):
        self.window.controller.session.open(None)
        settle(self.window)

    def example(self, title):
        self.start_page()
        self.press(title)

    def open(self, name, text):
        self.start_page()
        (self.folder / name).write_text(text, encoding="utf-8")
        self.window.controller.documents.open(self.folder / name)
        settle(self.window)

    def tab(self, name):
        self.window.controller.workspace.show_tab(name)
        settle(self.window)

    def do(self, gesture, *arguments):
        gesture(self.window, *arguments)
        settle(self.window)

    def press(self, *names):
        for name in names:
            self.do(click, name)

    def column_menu(self, column, entry):
        tick(self.window, column, arrow=True)
        from_menu(None, entry)
        settle(self.window)

    def picture(self, name, part=None):
        QTest.qWait(300)
        settle(self.window)
        if (focused := QApplication.focusWidget()) is not None:
            focused.clearFocus()
        image = (part or self.window).grab().toImage()
        assert with_palette(image).save(str(IMAGES / f"{name}.png"), quality=0)


def tutorial(tour):
    tour.example("Crop yield")
    tour.picture("verdicts")
    tour.press("Add nitrogen_kg_per_ha^2")
    tour.picture("remedy")
    tour.press("Apply")
    tour.tab("Predict")
    tour.do(type_into, "nitrogen_kg_per_ha", "150")
    tour.picture("predict")


def messy_file(tour):
    random, lines = np.random.default_rng(1), []
    for plant in range(1, 25):
        treatment = "treated" if plant == 4 else ("Treated", "Control")[plant % 2]
        dose = 5 * (1 + plant // 2)
        height = "-999" if plant == 6 else f"{random.normal(20 + dose / 3, 2):.1f}"
        lines.append(f"P{plant};{treatment};{dose};{height.replace('.', ',')}")
    tour.open("greenhouse.csv", MESSY_FILE + "\n".join(lines))
    tour.picture("opening")


def houses(tour):
    tour.example("House prices")
    tour.picture("fit")
    tour.tab("Effects")
    QTest.keyClick(control(tour.window, "Ask about"), Qt.Key.Key_Down)
    tour.picture("effects")
    tour.tab("Compare")
    tour.press("Keep")
    tour.do(tick, "age_years")
    tour.picture("compare")
    tour.tab("Predict")
    tour.picture("profiler")
    tour.tab("Data")
    tour.press("Filter")
    tour.do(type_into, "Filter condition", "age_years < 50")
    tour.picture("data")


def report(tour):
    tour.example("House prices")
    tour.do(from_menu_bar, "File", "Report options")
    dialog = tour.window.findChild(ReportDialog)
    tour.picture("report", dialog)
    dialog.reject()


def panel(tour):
    random = np.random.default_rng(2)
    firm, year = np.divmod(np.arange(320), 8)
    level = random.normal(size=40)[firm]
    research = 5 + level + random.normal(size=320)
    sales = 30 + 2 * research + 6 * level + year + random.normal(0, 2, 320)
    names = [f"Firm {each + 1}" for each in firm]
    table = pd.DataFrame({"firm": names, "year": 2015 + year, "research": research, "sales": sales})
    tour.open("firms.csv", table.round(2).to_csv(index=False))
    tour.do(type_into, "Formula", "sales ~ research | firm + year")
    tour.press("Formula section")
    tour.do(choose, "Cluster by", "firm")
    tour.tab("Fit")
    tour.picture("panel")
    tour.press("Method, errors section")


def forecast(tour):
    tour.example("Monthly gas use")
    tour.do(tick, "temperature_C")
    tour.column_menu("month", "Trend and seasons")
    tour.tab("Predict")
    tour.press("Forecast")
    tour.picture("forecast")


def robust_fit(tour):
    tour.example("Anscombe’s quartet")
    tour.do(choose, "Method", "Huber (robust)")
    tour.picture("robust")
    tour.press("Method, errors section")


def calibration(tour):
    tour.example("Calibration line")
    tour.press("Edit figure")
    for name in "Equation", "R²", "Fill":
        click(tour.window.findChild(FigureEditor), name)
    tour.picture("figure")
    tour.press("Back", "Read off unknowns")
    unknowns = "Well 1: 0.212 0.218\nWell 2: 0.46 0.47"
    control(tour.window, "Measured response").setPlainText(unknowns)
    tour.picture("calibration")


def descent(tour):
    tour.example("Delivery times")
    tour.tab("Descent")
    tour.do(type_into, "Learning rate", "0.3")
    tour.press("Rewind", "Step", "Step", "Step")
    tour.picture("descent")
    tour.do(type_into, "Learning rate", "")
    tour.do(choose, "Race", "Race modes")
    tour.press("Standardised θ", "3D")
    tour.picture("descent-race")


def lessons(tour):
    tour.start_page()
    tour.press("Learn how regression works", "Show the best line")
    control(tour.window, "θ₁").setValue(205)
    tour.picture("learn-line")
    tour.press("R²", "Play")
    QTest.qWait(4000)
    tour.picture("learn-r-squared")
    tour.press("Normal equation", "Add the last dummy")
    tour.picture("learn-normal-equation")
    tour.press("Over-fitting")
    control(tour.window, "Degree").setValue(9)
    tour.picture("learn-overfitting")
    tour.press("Assumptions", "Draw 100 samples")
    control(tour.window, "Break independence").setValue(35)
    QTest.qWait(1600)
    tour.picture("learn-assumptions")


def checks(tour):
    preferences.set_theme("Dark")
    tour.example("Delivery times")
    tour.tab("Checks")
    tour.picture("checks")


SCENES = (
    *(tutorial, messy_file, houses, report, panel, forecast),
    *(robust_fit, calibration, descent, lessons, checks),
)

if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        main = app.start(QApplication([]), Path(scratch))
        sys.excepthook = sys.__excepthook__
        main.resize(1280, 720)
        try:
            for scene in SCENES:
                scene(Tour(main, Path(scratch)))
        finally:
            main.finish()
