"""A seeded user who does anything at any moment, without waiting for the work to finish.

LINREG_RANDOM_STEPS and LINREG_RANDOM_SEEDS (such as 5,6,7) give a longer or a different run.
"""

import os
import random
import time

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QFileDialog,
    QGraphicsView,
    QLineEdit,
    QMenu,
    QMessageBox,
    QPlainTextEdit,
    QSlider,
    QTabBar,
    QWidget,
)

from linreg_gui.errors import LinregError
from linreg_gui.present.fit.equation import Extent, equation
from linreg_gui.ui.startup.examples import examples
from tests.fitting import mixed_table
from tests.ui.driving import LEFT, settle

STEPS = int(os.environ.get("LINREG_RANDOM_STEPS", "1000"))
SEEDS = [int(each) for each in os.environ.get("LINREG_RANDOM_SEEDS", "0,1").split(",")]
_CONTROLS = (
    *(QAbstractButton, QAbstractItemView, QComboBox, QGraphicsView),
    *(QLineEdit, QPlainTextEdit, QSlider, QTabBar),
)
_TEXTS = ["", "0", "1", "-3", "0,5", "12", "1e9", "word", "<b>", "a > 50", "log(b)", "a * b"]
_FORMULAS = ["y ~ a", "y ~ a + b + g", "log(y) ~ a * g", "y ~ poly(a, 3) - 1", "y ~ 1", "y ~ g"]
_KEYS = [Qt.Key.Key_Space, Qt.Key.Key_Down, Qt.Key.Key_Delete, Qt.Key.Key_Return, Qt.Key.Key_5]
_SKIPPED = ("Quit", "theme", "text")  # the first ends the run, and the others are only slow


class Monkey:
    def __init__(self, window, folder, seed):
        self.window, self.folder, self.random = window, folder, random.Random(seed)
        self.session = window.controller.session
        self.files = [folder / name for name in ("small.csv", "long.csv", "absent.csv")]
        for path, rows in zip(self.files, (40, 6000), strict=False):
            frame = pd.DataFrame(mixed_table(seed, rows))
            frame.loc[3, "b"] = np.nan
            frame.to_csv(path, index=False)

    def to_open(self, *_):
        saved = sorted(self.folder.glob("saved.*"))
        return str(self.random.choice(self.files + saved)), ""

    def to_save(self, parent, title, start, filters):
        suffix = self.random.choice(filters.split(";;")).rstrip(")").split("*")[-1]
        return str(self.folder / f"saved{suffix}"), ""

    def step(self):
        if self.session.project is None or self.random.random() < 0.008:
            self.window.open(self.random.choice([*self.files, *self.files, *examples()]))
            settle(self.window)
            return
        acts = (self.use_a_control, self.use_a_menu, self.type_a_formula, self.session.undo)
        acts += (self.window.jobs.cancel, self.wait)
        self.random.choices(acts, (70, 12, 5, 3, 2, 8))[0]()
        self.use_popups()

    def wait(self):
        deadline = time.monotonic() + 0.3
        while not self.window.jobs.idle and time.monotonic() < deadline:
            QApplication.processEvents()
            time.sleep(0.002)

    def type_a_formula(self):
        box = self.window.controller.workspace.model.formula.edit
        box.setPlainText(self.random.choice(_FORMULAS))
        QTest.keyClick(box, Qt.Key.Key_Return)

    def use_a_menu(self):
        actions = [each for menu in self.window.menus.menus.values() for each in menu.actions()]
        action = self.random.choice([each for each in actions if each.isEnabled()])
        if not any(word in action.text() for word in _SKIPPED):
            action.trigger()

    def use_popups(self):
        while isinstance(menu := QApplication.activePopupWidget(), QWidget):
            if isinstance(menu, QMenu) and menu.actions() and self.random.random() < 0.9:
                at = menu.actionGeometry(self.random.choice(menu.actions())).center()
                QTest.mouseClick(menu, LEFT, pos=at)
            else:
                menu.hide()

    def answer_dialog(self):
        """From a timer, since a dialog does not return until it is closed."""
        if (dialog := QApplication.activeModalWidget()) is None:
            return
        if isinstance(dialog, QMessageBox):
            QTest.mouseClick(self.random.choice(dialog.buttons()), LEFT)
        elif self.random.random() < 0.8:
            self.use_a_control(dialog)
            self.use_popups()
        else:
            dialog.reject()

    def use_a_control(self, parent=None):
        found = (parent or self.window).findChildren(QWidget)
        usable = [w for w in found if isinstance(w, _CONTROLS) and w.isVisible() and w.isEnabled()]
        weights = [4 if isinstance(each, QAbstractItemView | QTabBar) else 1 for each in usable]
        widget = self.random.choices(usable, weights)[0]
        if isinstance(widget, QComboBox):
            QTest.keyClick(widget, self.random.choice([Qt.Key.Key_Down, Qt.Key.Key_Up]))
        elif isinstance(widget, QLineEdit | QPlainTextEdit):
            widget.selectAll()
            QTest.keyClicks(widget, self.random.choice(_TEXTS))
            QTest.keyClick(widget, Qt.Key.Key_Return)
        elif isinstance(widget, QAbstractItemView) and self.random.random() < 0.3:
            QTest.keyClick(widget, self.random.choice(_KEYS))
        else:
            self.click_or_drag(widget.viewport() if hasattr(widget, "viewport") else widget)

    def click_or_drag(self, widget):
        width, height = max(widget.width(), 1), max(min(widget.height(), 220), 1)
        first, second = (
            QPoint(self.random.randrange(width), self.random.randrange(height)) for _ in range(2)
        )
        QTest.mousePress(widget, LEFT, pos=first)
        QTest.mouseRelease(widget, LEFT, pos=second if self.random.random() < 0.3 else first)

    def assert_nothing_is_stale(self):
        session, workspace = self.session, self.window.controller.workspace
        header = workspace.header
        if (fit := session.fit) is None:
            return
        assert fit.spec == session.spec
        assert fit.problem.dataset is session.project.dataset
        if header.isVisible() and not header.stale:
            shown = header.equation.text().replace("\N{NO-BREAK SPACE}", " ")
            whole = equation(fit.model, Extent.of_rows(fit.problem)).line
            formula = " ".join(fit.spec.formula.text.split())
            if readout := getattr(workspace.tab(workspace.tab_name), "readout", None):
                whole = formula = readout.equation  # a tab that teaches shows its own line
            assert shown == whole or formula.startswith(shown.removesuffix("…"))

    def assert_the_fit_is_what_a_fresh_one_gives(self):
        if (fit := self.session.fit) is not None and fit.spec.method == "normal":
            assert np.array_equal(self.session.project.fit().model.estimates, fit.model.estimates)
        elif isinstance(self.session.failure, LinregError):
            with pytest.raises(LinregError):
                self.session.project.fit()


@pytest.mark.timeout(60 + STEPS // 3)
@pytest.mark.parametrize("seed", SEEDS)
def test_no_crash_hang_or_stale_result(window, tmp_path, monkeypatch, seed):
    monkey, timer = Monkey(window, tmp_path, seed), QTimer(interval=5)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", monkey.to_open)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", monkey.to_save)
    timer.timeout.connect(lambda: QTimer.singleShot(0, monkey.answer_dialog))
    timer.start()
    for step in range(STEPS):
        monkey.step()
        QApplication.processEvents()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        monkey.assert_nothing_is_stale()
        if step % 50 == 0:
            monkey.assert_the_fit_is_what_a_fresh_one_gives()
    monkey.type_a_formula()  # so that the window closes in mid-job
    timer.stop()
    window.finish()
    QApplication.clipboard().clear()
    settle(window)
