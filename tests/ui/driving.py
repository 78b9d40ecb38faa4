"""Using the window as a person does: by what its controls are called."""

import time
from contextlib import contextmanager

from PySide6.QtCore import QCoreApplication, QEvent, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QMenu, QMessageBox, QWidget

from linreg_gui.data.dataset import dataset_of
from linreg_gui.model.formula.parser import parse_formula
from linreg_gui.model.spec import ModelSpec
from linreg_gui.project.project import Project, Source
from linreg_gui.ui.checks.card import Card, Fold
from linreg_gui.ui.model.predictor_list import PredictorList
from linreg_gui.ui.widgets.controls import Section

LEFT = Qt.MouseButton.LeftButton


def project_of(columns, formula=None, **options):
    dataset = dataset_of(columns)
    spec = formula and ModelSpec(parse_formula(formula, dataset.names), **options)
    return Project(dataset, Source("table"), spec)


def settle(owner, seconds=60):
    """Run the event loop until the window's or session's jobs, and those they start, are done."""
    deadline, quiet = time.monotonic() + seconds, 0
    while quiet < 3:
        assert time.monotonic() < deadline, [worker.status for worker in owner.jobs.shown]
        QApplication.processEvents()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        quiet = quiet + 1 if owner.jobs.idle else 0
        time.sleep(0.001)


def control(parent, name):
    """Find a control by its name, first opening the section or fold that hides it."""
    named = [widget for widget in parent.findChildren(QWidget) if widget.accessibleName() == name]
    if not any(widget.isVisible() for widget in named):
        for widget in named:
            _unfold(parent, widget)
    found = [widget for widget in named if widget.isVisible()]
    assert found, f"nothing called {name!r} is in view"
    return found[0]


def _unfold(parent, widget):
    for section in parent.findChildren(Section):
        if section.isVisible() and section.isAncestorOf(widget) and not section.unfolded:
            QTest.mouseClick(section.heading, LEFT)
    for fold in parent.findChildren(Fold) if isinstance(widget, Card) else ():
        if fold.isVisible() and not fold.unfolded:
            QTest.mouseClick(fold, LEFT)
    QApplication.processEvents()


def click(parent, name):
    widget = control(parent, name)
    assert widget.isEnabled(), f"{name!r} is disabled"
    corner = widget.rect().center()
    corner.setX(min(corner.x(), 12))  # on a tick box's box
    QTest.mouseClick(widget, LEFT, pos=corner)


def choose(parent, name, text):
    """Open a drop-down list and pick an entry."""
    box = control(parent, name)
    assert box.findText(text) >= 0, [box.itemText(k) for k in range(box.count())]
    QTest.mouseClick(box, LEFT)
    box.view().setCurrentIndex(box.model().index(box.findText(text), 0))
    window = box.window()
    QTest.keyClick(box.view(), Qt.Key.Key_Return)
    window.activateWindow()  # off screen, the closed list would stay the active window


def type_into(parent, name, text):
    field = control(parent, name)
    field.setFocus()
    QTest.keyClick(field, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    QTest.keyClick(field, Qt.Key.Key_Backspace)
    QTest.keyClicks(field, text)
    QTest.keyClick(field, Qt.Key.Key_Return)


def from_menu(menu, *path):
    """Pick an entry of a menu, by the start of its text and of each submenu's on the way."""
    menu = menu or QApplication.activePopupWidget()
    for text in path:
        texts = [action.text().replace("&", "") for action in menu.actions()]
        matches = [k for k, each in enumerate(texts) if each.startswith(text)]
        assert matches, texts
        action = menu.actions()[texts.index(text) if text in texts else matches[0]]
        assert action.isEnabled(), f"{text!r} is disabled"
        inner = [each for each in menu.findChildren(QMenu) if each.menuAction() is action]
        menu.setActiveAction(action)
        QTest.keyClick(menu, Qt.Key.Key_Return)
        menu = inner[0] if inner else None


def from_menu_bar(window, title, *path):
    bar, menu = window.menuBar(), window.menus.menus[title]
    QTest.mouseClick(bar, LEFT, pos=bar.actionGeometry(menu.menuAction()).center())
    from_menu(menu, *path)


def tick(window, text, arrow=False):
    """Click a line of either list of columns, or the arrow that opens its menu."""
    view, index = next(
        (view, index)
        for view in window.findChildren(PredictorList)
        for index in map(view.model().index, range(view.model().rowCount()))
        if index.data() == text
    )
    QApplication.processEvents()
    view.scrollTo(index)
    box = view.visualRect(index)
    at = QPoint(box.right() - 8 if arrow else box.left() + 12, box.center().y())
    QTest.mouseClick(view.viewport(), LEFT, pos=at)


@contextmanager
def answering(answer):
    """Click this button of the next question. Yields a list that gets the question."""
    questions, timer = [], QTimer(interval=5)

    def look():
        if isinstance(box := QApplication.activeModalWidget(), QMessageBox):
            timer.stop()
            questions.append(box.text())
            QTest.mouseClick(next(b for b in box.buttons() if b.text().strip("&") == answer), LEFT)

    timer.timeout.connect(look)
    timer.start()
    yield questions
    timer.stop()
    assert questions, "nothing was asked"


def shown_text(parent):
    return "\n".join(each.text() for each in parent.findChildren(QLabel) if each.isVisible())
