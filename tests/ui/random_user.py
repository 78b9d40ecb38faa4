"""A seeded user who does anything at any moment, and prefers what it has tried least."""

import random
import time
from collections import Counter
from pathlib import Path

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QEnterEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QGraphicsView,
    QLineEdit,
    QMenu,
    QMessageBox,
    QPlainTextEdit,
    QSlider,
    QTabBar,
    QWidget,
)

from linreg_gui.model.methods import CovarianceType, Method
from linreg_gui.ui.data.headers import Headings
from linreg_gui.ui.model.predictor_list import PredictorList
from linreg_gui.ui.startup.examples import examples
from linreg_gui.ui.window.workspace import TABS
from tests.ui.driving import LEFT, settle
from tests.ui.random_tables import formula_for, write_tables

_TYPED_INTO = QLineEdit | QPlainTextEdit | QAbstractSpinBox
_WITH_PARTS = QAbstractItemView | QGraphicsView
_CONTROLS = QAbstractButton | QComboBox | QSlider | QTabBar | _TYPED_INTO | _WITH_PARTS
_NUMBERS = ["0", "1", "2", "-3", "0,5", "12", "50", "1e9"]
_TEXTS = [*_NUMBERS, *_NUMBERS, "", "word", "<b>", "a > 50", "log(b)", "a * b", "a = b", "1 2 3"]
_KEYS = [
    *(Qt.Key.Key_Space, Qt.Key.Key_Delete, Qt.Key.Key_Return, Qt.Key.Key_5, Qt.Key.Key_Escape),
    *(Qt.Key.Key_Down, Qt.Key.Key_Up, Qt.Key.Key_Left, Qt.Key.Key_Right),
]
_SKIPPED = ("Quit", "theme", "text")  # the first ends the run, and the others are only slow


class RandomUser:
    def __init__(self, window, folder, seed):
        self.window, self.folder, self.random = window, folder, random.Random(seed)
        self.session, self.workspace = window.controller.session, window.controller.workspace
        self.files = write_tables(folder, seed)
        self.tried = Counter()

    def least_tried(self, options, name=str):
        """Pick one, the likelier the fewer times that one of its name has been picked."""
        options = list(options)
        names = [name(option) for option in options]
        alike = Counter(names)
        weights = [1 / alike[each] / (1 + self.tried[each]) ** 1.5 for each in names]
        [at] = self.random.choices(range(len(options)), weights)
        self.tried[names[at]] += 1
        return options[at]

    def to_open(self, *_):
        return str(self.least_tried([*self.files, *sorted(self.folder.glob("saved.*"))])), ""

    def to_save(self, parent, title, start, filters):
        suffix = self.least_tried(filters.split(";;")).rstrip(")").split("*")[-1]
        return str(self.folder / f"saved{suffix}"), ""

    def step(self):
        if self.session.project is None and self.random.random() < 0.5:
            self.open_a_table()
            return
        acts = {
            self.use_a_control: 56,
            self.use_a_menu: 11,
            self.use_a_context_menu: 6,
            self.visit_a_tab: 5,
            self.type_a_formula: 4,
            self.choose_a_method: 2,
            self.recover_a_fit: 4,
            self.session.undo: 2,
            self.window.jobs.cancel: 1,
            self.wait: 8,
            self.open_a_table: 1,
        }
        self.random.choices(list(acts), list(acts.values()))[0]()
        self.use_popups()

    def wait(self, seconds=0.3):
        deadline = time.monotonic() + seconds
        while not self.window.jobs.idle and time.monotonic() < deadline:
            QApplication.processEvents()
            time.sleep(0.002)

    def open_a_table(self):
        is_example = self.random.random() < 0.2
        self.window.open(self.least_tried(examples()) if is_example else Path(self.to_open()[0]))
        self.wait(5)
        self.window.jobs.cancel()  # a bootstrap may rightly take minutes, but must stop when told
        settle(self.window)
        if self.session.spec is None and self.random.random() < 0.8:
            self.type_a_formula()

    def visit_a_tab(self):
        if self.session.project is not None:
            self.workspace.show_tab(self.least_tried(TABS))
            self.wait()

    def type_a_formula(self):
        if self.session.project is not None and self.session.project.dataset.names:
            box = self.workspace.model.formula.edit
            box.setPlainText(formula_for(self.session.project.dataset, self.random))
            QTest.keyClick(box, Qt.Key.Key_Return)

    def choose_a_method(self):
        """Least squares half of the time, since most pages have nothing to show for the others."""
        if (spec := self.session.spec) is None:
            return
        if spec.method is not Method.NORMAL:
            spec = spec.replace(method=Method.NORMAL, errors=self.least_tried(CovarianceType))
        else:
            spec = spec.replace(method=self.least_tried(Method))
        self.session.set_spec("change of method", spec)

    def recover_a_fit(self):
        """Leave a model that has failed, or little else would be reached."""
        if self.session.failure is not None:
            self.session.set_spec("fresh start", None)
            self.type_a_formula()
            self.wait()

    def use_a_menu(self):
        self.window.menus.refresh()
        actions = [each for menu in self.window.menus.menus.values() for each in menu.actions()]
        actions = [each for each in actions if each.isEnabled() and each.text()]
        action = self.least_tried(actions, lambda each: each.toolTip())
        if not any(word in action.text() for word in _SKIPPED):
            action.trigger()

    def use_a_context_menu(self):
        if views := _usable(self.window, _WITH_PARTS | QSlider):
            has_long_menus = [view for view in views if isinstance(view, Headings | PredictorList)]
            self.right_click(self.random.choice(views + 4 * has_long_menus))

    def use_popups(self):
        while isinstance(menu := QApplication.activePopupWidget(), QWidget):
            actions = menu.actions() if isinstance(menu, QMenu) else []
            if actions and self.random.random() < 0.9:
                action = self.least_tried(actions, lambda each: each.text())
                QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
            else:
                menu.hide()

    def answer_dialog(self):
        """From a timer, since a dialog does not return until it is closed."""
        if (dialog := QApplication.activeModalWidget()) is None:
            return
        if isinstance(dialog, QMessageBox):
            QTest.mouseClick(self.random.choice(dialog.buttons()), LEFT)
        elif self.random.random() < 0.92:
            self.use_a_control(dialog)
            self.use_popups()
        else:
            dialog.reject()

    def use_a_control(self, parent=None):
        usable = _usable(parent or self.window, _CONTROLS)
        # One with many parts has several names, so that it is used as much as several buttons.
        parts = [(w, k) for w in usable for k in range(3 if isinstance(w, _WITH_PARTS) else 1)]
        widget, _ = self.least_tried(parts, lambda part: (_name_of(part[0]), part[1]))
        if isinstance(widget, QComboBox):
            self.pick_from(widget)
        elif isinstance(widget, _TYPED_INTO):
            widget.selectAll()
            QTest.keyClicks(widget, self.random.choice(_TEXTS))
            QTest.keyClick(widget, Qt.Key.Key_Return)
        elif isinstance(widget, _WITH_PARTS):
            gestures = (
                self.click_or_drag,
                self.press_a_key,
                self.double_click,
                self.point_and_scroll,
            )
            self.random.choices(gestures, (5, 3, 1, 1))[0](widget)
        elif isinstance(widget, QAbstractButton):
            QTest.mouseClick(widget, LEFT, pos=QPoint(8, widget.height() // 2))
        else:
            self.click_or_drag(widget)

    def pick_from(self, box):
        if box.count():
            box.showPopup()
            at = self.least_tried(range(box.count()), lambda k: (_name_of(box), box.itemText(k)))
            box.view().setCurrentIndex(box.model().index(at, 0))
            QTest.keyClick(box.view(), Qt.Key.Key_Return)

    def press_a_key(self, widget):
        if self.random.random() < 0.3:
            QTest.keyClick(widget, self.random.choice("acv"), Qt.KeyboardModifier.ControlModifier)
        else:
            QTest.keyClick(widget, self.random.choice(_KEYS))

    def click_or_drag(self, widget):
        surface, start = self.somewhere_on(widget)
        end = self.somewhere_on(widget)[1] if self.random.random() < 0.4 else start
        QTest.mousePress(surface, LEFT, pos=start)
        QTest.mouseMove(surface, end)
        QTest.mouseRelease(surface, LEFT, pos=end)

    def double_click(self, widget):
        surface, at = self.somewhere_on(widget)
        QTest.mouseDClick(surface, LEFT, pos=at)

    def point_and_scroll(self, widget):
        surface, at = self.somewhere_on(widget)
        QApplication.sendEvent(widget, QEnterEvent(at, at, at))
        QTest.mouseMove(surface, at)
        turn = QPoint(0, self.random.choice([-600, -120, 120, 600]))
        held = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
        wheel = QWheelEvent(at, at, QPoint(), turn, *held, Qt.ScrollPhase.NoScrollPhase, False)
        QApplication.sendEvent(surface, wheel)

    def right_click(self, widget):
        surface, at = self.somewhere_on(widget)
        QTest.mouseClick(surface, Qt.MouseButton.RightButton, pos=at)
        event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, surface.mapToGlobal(at))
        QApplication.sendEvent(surface, event)

    def somewhere_on(self, widget):
        """Pick a point. In a list or table it is near the top, where the lines are."""
        surface = widget.viewport() if isinstance(widget, _WITH_PARTS) else widget
        height = min(surface.height(), 220 if isinstance(widget, QAbstractItemView) else 2000)
        x, y = (self.random.randrange(max(size, 1)) for size in (surface.width(), height))
        return surface, QPoint(x, y)


def _usable(parent, kinds):
    found = (widget for widget in parent.findChildren(QWidget) if isinstance(widget, kinds))
    return [widget for widget in found if widget.isVisible() and widget.isEnabled()]


def _name_of(widget):
    return type(widget).__name__, widget.accessibleName()
