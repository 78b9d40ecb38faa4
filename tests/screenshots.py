"""Make the manual's pictures by using the window: `python -m tests.screenshots`."""

import os
import sys
import tempfile
from pathlib import Path

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from linreg_gui.bundle import MANUAL
from linreg_gui.ui import preferences
from linreg_gui.ui.startup import app
from tests.ui.driving import choose, click, control, settle, tick, type_into


def take_all(window):
    def example(title):
        session = window.controller.session
        session.open(None)
        settle(window)
        click(window, title)
        settle(window)

    def tab(name):
        window.controller.workspace.show_tab(name)
        settle(window)

    def press(*names):
        for name in names:
            click(window, name)
            settle(window)

    def picture(name, part=window, width=None):
        settle(window)
        QTest.qWait(300)
        settle(window)
        if (focused := QApplication.focusWidget()) is not None:
            focused.clearFocus()
        image = window.grab(QRect(part.mapTo(window, QPoint()), part.size())).toImage()
        if width is not None:
            image = image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        image = image.convertToFormat(QImage.Format.Format_RGB888)
        assert image.save(str(MANUAL / "images" / f"{name}.png"), quality=0)

    def lesson(name):
        picture(f"learn-{name}", window.controller.workspace.tab("Learn").page, 700)

    example("House prices")
    picture("fit")
    example("Crop yield")
    picture("verdicts")
    press("Add nitrogen_kg_per_ha^2")
    picture("remedy")
    press("Apply")
    tab("Predict")
    type_into(window, "nitrogen_kg_per_ha", "150")
    picture("predict")
    example("Calibration line")
    press("Read off unknowns")
    control(window, "Measured response").setPlainText("Well 1: 0.212 0.218\nWell 2: 0.46 0.47")
    picture("calibration")
    example("Delivery times")
    tab("Descent")
    type_into(window, "Learning rate", "0.3")
    settle(window)
    press("Rewind", "Step", "Step", "Step")
    picture("descent")
    type_into(window, "Learning rate", "")
    choose(window, "Race", "Race modes")
    settle(window)
    press("Standardised θ", "3D")
    picture("descent-race")
    window.controller.session.open(None)
    window.resize(980, 620)
    press("Learn how regression works", "Show the best line")
    control(window, "θ₁").setValue(205)
    lesson("line")
    press("R²")
    control(window, "Turn the line").setValue(100)
    lesson("r-squared")
    press("Normal equation", "Add the last dummy")
    lesson("normal-equation")
    press("Over-fitting")
    control(window, "Degree").setValue(9)
    lesson("overfitting")
    press("Assumptions", "Draw 100 samples")
    control(window, "Break independence").setValue(35)
    QTest.qWait(1600)
    lesson("assumptions")
    window.resize(1280, 720)
    preferences.set_theme("Dark")
    example("House prices")
    tick(window, "district")
    tick(window, "age_years")
    tab("Checks")
    picture("checks")


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    (MANUAL / "images").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        main = app.start(QApplication([]), Path(scratch))
        sys.excepthook = sys.__excepthook__
        main.resize(1280, 720)
        try:
            take_all(main)
        finally:
            main.finish()
