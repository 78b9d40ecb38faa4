import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from linreg_gui.model.formula.expression import Name
from linreg_gui.project import by_group
from linreg_gui.project.editing.computed import set_filter
from linreg_gui.project.editing.references import forgetting_columns, renaming
from linreg_gui.stats.prediction.saved_model import saved_model
from linreg_gui.ui.compare.tab import CompareTab
from linreg_gui.ui.model.formula_box import FormulaBox
from linreg_gui.ui.predict.calibration_page import CalibrationPage
from linreg_gui.ui.predict.page import Subject
from tests.ui.driving import choose, click, control, project_of, settle, shown_text


def columns(groups=3):
    random = np.random.default_rng(0)
    code, x = np.tile(np.arange(groups), 12), np.repeat(np.arange(12.0), groups)
    y, other = (code + 1) * x + random.normal(0, 0.2, (2, len(x)))
    return {"x": x, "y": y, "other": -other, "site": [f"s{k:03}" for k in code]}


def shown(qtbot, session, widget):
    qtbot.addWidget(widget)
    widget.resize(900, 600)
    widget.show()
    settle(session)
    return widget


def page_of(qtbot, session, project):
    session.open(project)
    tab = shown(qtbot, session, CompareTab(session))
    click(tab, "Groups and responses")
    settle(session)
    return tab


def click_line(session, view, line):
    at = QPoint(10, view.rowViewportPosition(line) + 4)
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=at)
    settle(session)


def cells(view):
    return {field.heading: field.values for field in view.table.fields}


def test_a_group_opens_in_one_step_and_leaves_the_users_filter(qtbot, session):
    tab = page_of(qtbot, session, set_filter(project_of(columns(), "y ~ x"), "x > 0 | y > 50"))
    page, own_filter = tab.groups, session.project.filter
    click(page, "For each site")
    settle(session)
    assert cells(page.table)["x"] == pytest.approx([1, 2, 3], abs=0.1)
    assert "The slopes differ with site" in shown_text(page)
    assert len({plot.figure.frame for plot in page.grid.plots}) == 1
    before = page.shown
    click_line(session, page.table, 2)
    assert session.fit.model.estimates[1] == pytest.approx(cells(page.table)["x"][2])
    QTest.keyClick(page.table, Qt.Key.Key_Up)
    QTest.keyClick(page.table, Qt.Key.Key_Return)
    settle(session)
    assert (by_group.open_group(session.project), session.fit.n) == ("s001", 11)
    assert page.shown is before
    session.undo()
    assert by_group.open_group(session.project) == "s002"
    click(page, "Back to all groups")
    assert (session.project.filter, session.project.split.by) == (own_filter, "site")
    settle(session)


def test_many_groups_are_checked_and_plotted_only_as_they_are_seen(qtbot, session):
    tab = page_of(qtbot, session, project_of(columns(90), "y ~ x"))
    choose(tab, "Fit for each", "site")
    settle(session)
    checks = cells(tab.groups.table)["Checks"]
    assert checks[0] != checks[-1] == "Not checked yet"
    tab.groups.table.scrollToBottom()
    qtbot.waitUntil(lambda: checks[-1] != "Not checked yet")
    click(tab, "Later plots")
    settle(session)
    assert [plot.figure.title for plot in tab.groups.grid.plots][::5] == [
        "site: s006",
        "site: s011",
    ]


def test_responses_are_ticked_or_typed(qtbot, session):
    tab = page_of(qtbot, session, project_of(columns(1), "y ~ x"))
    box = shown(qtbot, session, FormulaBox(session))
    click(tab, "Responses")
    ticks = control(tab, "Responses to fit")
    QTest.keyClick(ticks, Qt.Key.Key_End)
    QTest.keyClick(ticks, Qt.Key.Key_Space)
    ticks.parent().close()
    settle(session)
    assert box.edit.toPlainText() == "cbind(y, other) ~ x"
    click_line(session, tab.groups.table, 1)
    assert session.formula.text == "other ~ x"
    for text, count in (("cbind(exp(y), other) ~ x ", 2), ("y ~ x ", 0)):
        box.edit.selectAll()
        QTest.keyClicks(box.edit, text)
        QTest.keyClick(box.edit, Qt.Key.Key_Return)
        settle(session)
        assert box.edit.toPlainText() == text.strip()
        assert len(by_group.responses_of(session.project)) == count


def test_an_open_analyte_has_its_own_limits_and_only_its_own_unknowns(qtbot, session):
    table = columns()
    table["x"][-3:] = np.nan
    session.open(by_group.splitting_by(project_of(table, "y ~ x"), "site"))
    page = shown(qtbot, session, CalibrationPage(session))
    page.show_subject(Subject(saved_model(session.fit), session.fit))
    settle(session)
    view = page.analytes.card.view
    assert view.isVisible()
    assert not page.unknowns.isVisible()  # off a curve through all three, they would be wrong
    click_line(session, view, 1)
    page.show_subject(Subject(saved_model(session.fit), session.fit))
    settle(session)
    line = np.polyfit(table["x"][1:-3:3], table["y"][1:-3:3], 1, full=True)
    assert cells(view)["LOD"][1] == pytest.approx(3.3 * np.sqrt(line[1][0] / 9) / line[0][0])
    assert page.unknowns.isVisible()
    assert cells(page.unknowns.view)["Found"] == pytest.approx([11], abs=0.4)


def test_the_choice_follows_renamed_and_deleted_columns():
    project = by_group.splitting_by(project_of(columns(), "y ~ x"), "site")
    project = by_group.with_responses(project, [Name("y"), Name("other")])
    renamed = renaming(renaming(project, "site", "plot"), "other", "z").split
    assert (renamed.by, renamed.responses) == ("plot", ("y", "z"))
    assert not by_group.is_split(forgetting_columns(project, {"site", "other"}))
