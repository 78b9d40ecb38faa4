"""Scale scores and bands, made in the Data tab without an expression."""

import numpy as np
import pandas as pd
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
    shown_text,
    type_into,
)

NA = np.nan
SURVEY = {
    "age": [8, 17, 25, 40, 64, 100],
    "q 1": [1, 2, NA, NA, 5, 3],
    "q2": [2, 2, 4, NA, 5, 3],
    "q3": [3, 5, 5, 1, 5, NA],
}


def dialog_from(window, entry, table=SURVEY):
    window.controller.session.open(project_of(table))
    settle(window)
    window.controller.workspace.show_tab("Data")
    from_menu_bar(window, "Data", entry)
    settle(window)
    return QApplication.activeModalWidget()


def tick(window, listing, *lines):
    for at in lines:
        corner = listing.visualRect(listing.model().index(at)).topLeft()
        QTest.mouseClick(listing.viewport(), LEFT, pos=corner + QPoint(10, 10))
    settle(window)


def test_an_item_that_runs_the_other_way_is_named_and_reversed(window):
    answers = {"a": [1, 2, 4, 5, 3, NA], "b": [2, 1, 5, 4, 3, 2], "c": [5, 4, 1, 1, 2, 3]}
    dialog = dialog_from(window, "Add scale score", answers)
    tick(window, control(dialog, "Items"), 0, 1, 2)
    assert "c runs against the others" in shown_text(dialog)
    tick(window, control(dialog, "Reversed"), 2)
    keyed = pd.DataFrame(answers).assign(c=lambda table: 6 - table.c)
    alpha = 3 / 2 * (1 - keyed.dropna().var().sum() / keyed.dropna().sum(axis=1).var())
    assert f"α is {alpha:.2f}, on 5 complete rows. Reversing swaps 1 and 5." in shown_text(dialog)
    click(dialog, "Add column")
    settle(window)
    score = window.controller.session.project.dataset["score"].values
    assert score == pytest.approx(keyed.mean(axis=1))


def test_a_scale_score(window):
    dialog = dialog_from(window, "Add scale score")
    assert not dialog.confirm.isEnabled()
    tick(window, control(dialog, "Items"), 1, 2, 3)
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
