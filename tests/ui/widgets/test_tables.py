from itertools import pairwise

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from linreg_gui.present.table import Field, Table, words
from linreg_gui.ui.widgets.basic import column, panel, scrolling
from linreg_gui.ui.widgets.clipboard import MAX_COPIED
from linreg_gui.ui.widgets.tables import TableView
from tests.ui.driving import project_of


class Counting(TableView):
    resizes = 0

    def resizeEvent(self, event):
        self.resizes += 1
        if self.resizes < 100:  # so that a loop fails the test, and does not hang it
            super().resizeEvent(event)


def stacked(qtbot, session, flag, rows):
    numbers = [Field(f"Number {k}", [1234.5] * rows) for k in range(3)]
    view = Counting(session, whole=4)
    area = scrolling(panel(column(view, None)))
    qtbot.addWidget(area)
    view.show_table(Table("Results", (*numbers, words("Flag", [flag] * rows))))
    area.show()
    return area, view


def resize(area, view, width, height):
    view.resizes = 0
    area.resize(width, height)
    for _ in range(6):
        QApplication.processEvents()
    settled = view.resizes
    QApplication.processEvents()
    assert view.resizes == settled < 20, (width, height)


@pytest.mark.parametrize("rows", [3, 6])
@pytest.mark.parametrize("flag", ["< LOD, Outside", "some words that have to be wrapped " * 2])
def test_a_stacked_table_settles_at_every_size_with_its_lines_in_view(qtbot, session, flag, rows):
    area, view = stacked(qtbot, session, flag, rows)
    heights = []
    for width in range(300, 560, 5):
        resize(area, view, width, 900)
        heights.append(tall := view.height())
        for height in (tall + 3, tall - 3, 900):  # about where the area's scroll bar comes and goes
            resize(area, view, width, height)
            assert view.viewport().height() >= sum(map(view.rowHeight, range(min(rows, 4))))
            assert view.verticalScrollBar().isVisible() == (rows > 4)
            hidden = view.horizontalHeader().length() > view.viewport().width()
            assert view.horizontalScrollBar().isVisible() == hidden
    assert all(narrow >= wide for narrow, wide in pairwise(heights))


def test_a_table_too_large_for_the_clipboard_is_refused(qtbot, session):
    view = TableView(session)
    qtbot.addWidget(view)
    view.show_table(Table("Predictions", (Field("y", np.zeros(MAX_COPIED + 1)),)))
    with qtbot.waitSignal(session.warned) as warning:
        view.copy()
    assert "Export" in warning.args[0]


def test_lines_whose_rows_have_gone_select_nothing(qtbot, session):
    session.open(project_of({"y": [1.0, 2.0]}))
    view = TableView(session)
    qtbot.addWidget(view)
    view.show_table(Table("Rows", (Field("y", [2.0, 3.0]),), rows=np.array([1, 2])))
    view.selectAll()
    assert (session.selection.tolist(), session.selected_count) == ([False, True], 1)
