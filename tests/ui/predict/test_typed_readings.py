"""Unknowns stay with the analyte for which they were typed."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtTest import QTest

from linreg_gui.project.editing.computed import set_filter
from linreg_gui.project.editing.edits import rename_column
from tests.ui.driving import (
    choose,
    click,
    control,
    from_menu_bar,
    project_of,
    settle,
    shown_text,
    type_into,
)

CONC = np.tile(np.arange(6.0), 2)
NOISE = np.repeat([0.01, -0.01], 6)
TABLE = {"conc": CONC, "Pb": CONC + NOISE, "Cd": 2 * CONC + NOISE, "run": ["a"] * 6 + ["b"] * 6}


@pytest.fixture
def session(window):
    """With 3 typed as a reading of Pb."""
    window.controller.session.open(project_of(TABLE, "Pb ~ conc"))
    window.controller.workspace.show_tab("Predict/Calibration")
    settle(window)
    QTest.keyClicks(control(window, "Measured response"), "3")
    settle(window)
    return window.controller.session


def typed(window):
    window.controller.workspace.show_tab("Predict/Calibration")
    settle(window)
    return control(window, "Measured response").toPlainText()


def test_each_response_has_its_own_unknowns(window, session):
    choose(window, "Response", "Cd")
    assert typed(window) == "" and "typed for Pb are kept" in shown_text(window)
    QTest.keyClicks(control(window, "Measured response"), "8")
    type_into(window, "Formula", "sqrt(Pb + 1) ~ conc")
    assert typed(window) == "3"
    session.undo()
    assert typed(window) == "8"


def test_they_can_be_carried_over_on_purpose(window, session):
    choose(window, "Response", "Cd")
    settle(window)
    click(window, "Use them here")
    assert typed(window) == "3"
    assert (
        float(window.controller.workspace.tab("Predict").pages.calibration.answer.answer.value)
        == 1.5
    )


def test_a_reopened_project_does_not_report_them_for_another_response(
    window, session, pick, tmp_path
):
    window.controller.workspace.show_tab("Fit")
    choose(window, "Response", "Cd")
    settle(window)
    pick(tmp_path / "work.linreg")
    from_menu_bar(window, "File", "Save project")
    settle(window)
    window.open(tmp_path / "work.linreg")
    settle(window)
    assert window.controller.workspace.tab("Predict").view_state()["readings"] == ""
    session.edit("rename", rename_column(session.project, "Pb", "Lead"))
    choose(window, "Response", "Lead")
    assert typed(window) == "3"


def test_they_stay_with_their_level_and_sheet_but_outlast_a_narrower_range(window, session):
    for condition, expected in (("conc < 5", "3"), ('run == "b" & conc < 5', ""), ("", "3")):
        session.edit("filter", set_filter(session.project, condition))
        assert typed(window) == expected
    source = session.project.source
    other = replace(source, sheets=("a", "b"), decided=type(source.decided)(sheet="b"))
    session.edit("sheet", replace(session.project, source=other))
    assert typed(window) == ""


def test_remedies_are_forgotten_with_their_response(window, session):
    session.edit("remedy", replace(session.project, remedies=("Use log(Pb)",)))
    type_into(window, "Formula", "Pb ~ conc + run")
    assert session.project.remedies
    type_into(window, "Formula", "Cd ~ conc")
    assert not session.project.remedies
