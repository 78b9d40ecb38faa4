"""Scale scores and bands, made in the Data tab without an expression."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.ui.driving import (
    LEFT,
    click,
    control,
    from_menu_bar,
    project_of,
    settle,
    type_into,
)

NA = np.nan
SURVEY = {
    "age": [8, 17, 25, 40, 64, 100],
    "q 1": [1, 2, NA, NA, 5, 3],
    "q2": [2, 2, 4, NA, 5, 3],
    "q3": [3, 5, 5, 1, 5, NA],
}


def dialog_from(window, entry):
    window.controller.session.open(project_of(SURVEY))
    settle(window)
    window.controller.workspace.show_tab("Data")
    from_menu_bar(window, "Data", entry)
    settle(window)
    return QApplication.activeModalWidget()


def test_a_scale_score(window):
    dialog = dialog_from(window, "Add scale score")
    assert not dialog.confirm.isEnabled()
    items = control(dialog, "Items")
    for at in (1, 2, 3):
        corner = items.visualRect(items.model().index(at)).topLeft()
        QTest.mouseClick(items.viewport(), LEFT, pos=corner + QPoint(10, 10))
    assert control(dialog, "Answers needed").currentText() == "At least 2 of 3"
    click(dialog, "Add column")
    settle(window)
    score = window.controller.session.project.dataset["score"].values
    assert score == pytest.approx([2, 3, 4.5, NA, 5, 3], nan_ok=True)


def test_bands(window):
    dialog = dialog_from(window, "Recode into bands")
    type_into(dialog, "Cut 1", "9")
    type_into(dialog, "Cut 2", "old")
    click(dialog, "Add column")
    assert dialog.isVisible()
    control(dialog, "Cut 2").selectAll()
    QTest.keyClicks(control(dialog, "Cut 2"), "64,5")  # and no Enter
    click(dialog, "Add column")
    settle(window)
    bands = window.controller.session.project.dataset["age_band"]
    assert bands.level_names() == ["under 9", "9 to under 64.5", "64.5 and over"]
    assert bands.values.tolist() == [0, 1, 1, 1, 1, 2]
