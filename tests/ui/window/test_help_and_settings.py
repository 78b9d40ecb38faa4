"""Names and tips, help, remembered settings, faults, and starting from the command line."""

import re
import subprocess
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QScrollBar,
    QTabBar,
    QTableView,
    QWidget,
)

from linreg_gui import __version__
from linreg_gui.bundle import MANUAL
from linreg_gui.ui import preferences
from linreg_gui.ui.startup.examples import examples
from linreg_gui.ui.startup.faults import FaultDialog, FaultHandler
from linreg_gui.ui.theme import DARK, look
from linreg_gui.ui.window.help import PAGES, Manual
from linreg_gui.ui.window.workspace import TABS
from tests.ui.driving import click, control, from_menu_bar, settle, shown_text
from tests.ui.window.test_autosave import crash

_CONTROLS = (
    QAbstractButton,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
)


@pytest.fixture
def example(window):
    window.open(examples()[-1])
    settle(window)
    return window


def test_every_control_has_a_name_and_a_tip_and_every_tab_fits_a_small_screen(example):
    for name in TABS:
        example.controller.workspace.show_tab(name)
        settle(example)
        buttons = example.controller.workspace.tab(name).findChildren(QPushButton)
        for each in [each for each in buttons if each.property("role") == "segment"]:
            if each.isVisible():
                each.click()
                settle(example)
                tab = example.controller.workspace.tab(name)
                assert tab.minimumSizeHint().width() <= tab.width(), each.text()
    qt_parts = (QComboBox, QAbstractSpinBox, QTabBar, QTableView, QLineEdit)
    controls = [
        each
        for each in example.centralWidget().findChildren(QWidget)
        if isinstance(each, _CONTROLS)
        and not isinstance(each, QScrollBar)
        and not isinstance(each.parent(), qt_parts)
    ]
    assert example.isActiveWindow()  # no stray window came up on the way
    assert len(controls) > 100
    assert [each for each in controls if not (each.accessibleName() and each.toolTip())] == []


def test_no_two_commands_share_a_shortcut(example):
    actions = [each for menu in example.menus.menus.values() for each in menu.actions()]
    keys = [key.toString() for action in actions for key in action.shortcuts()]
    assert sorted(keys) == sorted(set(keys))


def test_help_opens_at_the_page_for_the_tab(example):
    number = list(TABS).index("Predict") + 1
    QTest.keyClick(example, str(number), Qt.KeyboardModifier.ControlModifier)
    QTest.keyClick(example, Qt.Key.Key_F1)
    manual = example.findChild(Manual)
    assert manual.browser.source().fileName() == "predicting.md"
    assert "prediction interval" in manual.browser.toPlainText().lower()
    manual.close()


def test_the_manual_has_its_pages_and_its_links_lead_somewhere():
    assert set(TABS) < set(PAGES)
    assert {path.name for path in MANUAL.glob("*.md")} == {*PAGES.values(), "architecture.md"}
    for page in [*MANUAL.glob("*.md"), MANUAL.parent / "README.md"]:
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"


def test_about_gives_the_versions(example):
    from_menu_bar(example, "Help", "About")
    box = QApplication.activeModalWidget()
    assert all(word in box.text() for word in (__version__, "PySide6 6.", "numpy 2."))
    box.close()


def test_the_theme_and_text_size_are_remembered(example):
    height = example.fontMetrics().height()
    from_menu_bar(example, "View", "Dark theme")
    from_menu_bar(example, "View", "Larger text")
    assert look().theme is DARK
    assert example.controller.workspace.model.fontMetrics().height() > height
    assert (preferences.theme_name(), preferences.text_size()) == ("Dark", 115)


def test_a_fault_is_shown_and_logged_and_the_work_can_be_saved(
    example, tmp_path, monkeypatch, pick
):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    FaultHandler(example, tmp_path / "log.txt").install()
    monkeypatch.setattr("linreg_gui.project.project.fit", lambda *_: 1 / 0)
    click(example, "Intercept")
    settle(example)
    dialog = example.findChild(FaultDialog)
    click(dialog, "Copy details")
    click(dialog, "Carry on")
    assert "ZeroDivisionError" in QApplication.clipboard().text()
    assert "ZeroDivisionError" in (tmp_path / "log.txt").read_text()
    pick(tmp_path / "work.linreg")
    from_menu_bar(example, "File", "Save project")
    settle(example)
    assert "Saved work.linreg" in shown_text(example)


_START = """
import sys
from PySide6.QtCore import QTimer
from linreg_gui.ui.startup import app
start, folder = app.start, app.Path(sys.argv.pop())

def watched(application, _):
    window = start(application, folder)
    print("numpy" in sys.modules)
    def look():
        if "controller" in vars(window) and (fit := window.controller.session.fit):
            print(fit.spec.formula.text, fit.spec.errors)
            window.finish()
            timer.stop()
    timer = QTimer(window, interval=20)
    timer.timeout.connect(look)
    timer.start()
    return window

app.start = watched
sys.exit(app.main())
"""


def test_the_program_shows_before_numpy_loads_and_then_fits_the_file_given(tmp_path):
    options = ["--formula", "y1 ~ x", "--se", "hc3", str(tmp_path)]
    command = [sys.executable, "-c", _START, str(examples()[1].path), *options]
    said = subprocess.run(command, capture_output=True, text=True, timeout=90, check=True)
    assert said.stdout.splitlines() == ["False", "y1 ~ x hc3"]


def test_work_lost_in_a_crash_is_offered_whatever_is_opened_next(window, tmp_path):
    crash(tmp_path / ".linreg")
    window.open(examples()[0])
    settle(window)
    click(window, "Recover")
    settle(window)
    assert window.controller.session.project.filter == "x > 4"
    assert window.isWindowModified()


@pytest.mark.parametrize("word", ["heteroscedasticity", "Heteroskedastic", "multi-collinearity"])
def test_a_search_of_the_manual_finds_the_textbooks_words(example, word):
    from_menu_bar(example, "Help", "Search the manual")
    manual = example.findChild(Manual)
    QTest.keyClicks(manual.search, word)
    assert control(manual, "Sections found").count() > 0
    marked = [mark.cursor.selectedText().lower() for mark in manual.browser.extraSelections()]
    assert marked and marked[0] in ("heteroscedastic", "multicollinear")
    QTest.keyClicks(manual.search, "zzz")
    assert "Nothing found" in shown_text(manual) and control(manual, "Pages")
    manual.close()
