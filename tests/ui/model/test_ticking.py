"""Ticking a column from the search box, and ticking a date."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from linreg_gui.data.dataset import Column, Dataset, Kind
from tests.ui.driving import control, project_of, settle


def tick_by_search(window, project, *names):
    window.controller.session.open(project)
    settle(window)
    for name in names:
        QTest.keyClicks(control(window, "Search columns"), name)
        QTest.keyClick(control(window, "Search columns"), Qt.Key.Key_Return)
        settle(window)
    return window.controller.session.spec


def wide_table():
    names = ["y", *(f"q{number}" for number in range(13, 0, -1))]
    return dict(zip(names, np.random.default_rng(0).normal(size=(14, 24)), strict=True))


def test_enter_ticks_the_column_of_that_name_and_clears_the_search(window):
    spec = tick_by_search(window, project_of(wide_table(), "y ~ 1"), "q1", "Q7", "none such")
    assert list(spec.formula.predictors) == ["q1", "q7"]


@pytest.mark.parametrize(("months", "order"), [(np.arange(24), "when"), (np.arange(24) // 5, None)])
def test_a_ticked_date_is_the_time_order_if_it_tells_the_rows_apart(window, months, order):
    when = (np.datetime64("2020-01") + months).astype("datetime64[D]")
    project = project_of(wide_table(), "y ~ 1")
    dated = Dataset((*project.dataset.columns, Column("when", Kind.DATE, when.astype(float))))
    spec = tick_by_search(window, replace(project, dataset=dated), "when")
    assert list(spec.formula.predictors) == ["when"] and spec.order == order
