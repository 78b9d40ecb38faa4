import re

import pytest
from PySide6.QtCore import QMimeData, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from linreg_gui.ui.data.grid import Grid
from linreg_gui.ui.widgets import clipboard
from tests.ui.driving import from_menu_bar, project_of, settle


@pytest.fixture(autouse=True)
def _emptied():
    yield
    QApplication.clipboard().clear()


@pytest.fixture
def grid(window):
    table = {"x": [1.234, 0.00154], "g": ["1.5", "b"]}
    window.controller.session.open(project_of(table))
    window.controller.workspace.show_tab("Data")
    settle(window)
    return window.findChild(Grid)


def control_key(widget, key):
    widget.setFocus()
    QTest.keyClick(widget, key, Qt.KeyboardModifier.ControlModifier)


def copy_in_spreadsheet():
    content = QMimeData()
    content.setText("0.00\n0.01\n")
    content.setHtml('<table><tr><td sdval="0.004">0.00<tr><td sdval="0.008">0.01</table>')
    QApplication.clipboard().setMimeData(content)


def test_copied_cells_keep_their_values_under_a_decimal_comma(grid, window, monkeypatch):
    monkeypatch.setattr(clipboard, "decimal_mark", lambda: ",")
    for key in (Qt.Key.Key_A, Qt.Key.Key_C):
        control_key(grid, key)
        settle(window)
    content = QApplication.clipboard().mimeData()
    assert content.text() == "1,234\t1.5\n0,00154\tb\n"
    assert re.findall('sdval="(.*?)" sdnum="(.*?)"', content.html()) == [
        ("1.234", "1033;0;0.000"),
        ("0.00154", "1033;0;0.00000"),
    ]
    assert clipboard.pasted_cells()() == "1.234\t1.5\n0.00154\tb\n"


def test_the_grid_and_a_new_table_take_a_spreadsheets_values(grid, window):
    session = window.controller.session
    copy_in_spreadsheet()
    grid.go_to(0, 0)
    control_key(grid, Qt.Key.Key_V)
    settle(window)
    assert session.project.dataset["x"].values.tolist() == [0.004, 0.008]
    session.open(None)
    from_menu_bar(window, "File", "Paste")
    settle(window)
    assert session.project.dataset.columns[0].values.tolist() == [0.004, 0.008]


def test_a_box_of_readings_takes_them_too(qtbot):
    qtbot.addWidget(box := clipboard.CellsEdit())
    copy_in_spreadsheet()
    control_key(box, Qt.Key.Key_V)
    assert box.toPlainText() == "0.004\n0.008\n"
