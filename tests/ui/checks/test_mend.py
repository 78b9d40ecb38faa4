"""Mend it for me, in the whole window."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from linreg_gui.ui.checks.mend import MendPreview
from tests.advice.null_designs import panel, two_series
from tests.advice.test_dependence import three_kinds
from tests.ui.driving import choose, click, control, project_of, settle, shown_text


def columns_of(result):
    return {
        column.name: [column.text(row) for row in range(result.n)]
        if column.levels is not None
        else column.values
        for column in result.problem.dataset.columns
    }


@pytest.fixture
def mending(window):
    def opened(columns, formula):
        window.controller.session.open(project_of(columns, formula))
        settle(window)
        press(window, window.controller.workspace.cards, "Mend it for me")
        return window.controller.session, window.findChild(MendPreview)

    return opened


def press(window, parent, name):
    click(parent, name)
    settle(window)


def test_it_asks_for_the_order_then_mends_in_one_undo(window, mending):
    session, page = mending(columns_of(two_series(3)), "y ~ x")
    before = session.project
    assert "until you say" in shown_text(page) and not control(page, "Apply").isEnabled()
    press(window, page, "They are in order of year")
    assert "1. Model the changes" in shown_text(page) and session.project is before
    QTest.keyClick(control(page, "Apply"), Qt.Key.Key_Return)
    settle(window)
    assert (session.spec.formula.text, session.spec.order) == ("diff(y) ~ diff(x)", "year")
    assert [kept.spec for kept in session.project.kept] == [before.spec]
    assert session.project.remedies[1].startswith("Model the changes (Mend it for me). The errors")
    session.undo()
    assert session.project is before


def test_a_step_that_only_the_user_can_vouch_for_can_be_turned_down(window, mending):
    session, page = mending(three_kinds(8), "y ~ x")
    assert "1. Add kind" in shown_text(page)
    press(window, page, "No: skip step 1")
    assert "Add kind" not in shown_text(page)
    press(window, page, "Forget my answers")
    assert "1. Add kind" in shown_text(page)
    press(window, page, "Cancel")
    assert session.spec.formula.text == "y ~ x" and not session.project.kept


def test_choosing_the_clusters_brings_cr2_errors_and_clearing_them_classical(window):
    session = window.controller.session
    session.open(project_of(columns_of(panel(0)), "y ~ x"))
    window.controller.workspace.model.options.focus_method()
    for text, errors in ("unit", "cr2"), ("None", "classical"):
        settle(window)
        choose(window, "Cluster by", text)
        settle(window)
        assert session.fit.spec.errors == errors
