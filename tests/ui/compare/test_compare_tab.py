import numpy as np
import pytest
from PySide6.QtWidgets import QLabel, QLineEdit

from linreg_gui.model.formula.parser import parse_formula
from linreg_gui.model.spec import Method
from linreg_gui.project.editing.computed import set_filter
from linreg_gui.project.files.project_file import decode_state, encode_state, restored
from linreg_gui.ui.compare.tab import CompareTab
from linreg_gui.ui.widgets.tables import TableView
from tests.stats.made_up import columns_of, made_up
from tests.ui.driving import choose, click, control, project_of, settle, shown_text, type_into


@pytest.fixture
def tab(qtbot, session):
    x, y, _ = made_up(120, 4)
    gappy = np.where(np.arange(120) < 7, np.nan, np.cos(np.arange(120)))
    session.open(project_of(columns_of(x, y, gappy=gappy), "y ~ x0"))
    made = CompareTab(session)
    qtbot.addWidget(made)
    made.resize(960, 600)
    made.show()
    settle(session)
    return made


def model(session, formula):
    session.set_spec("change", session.spec.replace(formula=parse_formula(formula)))
    settle(session)


def press(tab, session, name):
    click(tab, name)
    settle(session)


def tables(tab):
    views = [view for view in tab.findChildren(TableView) if view.isVisible()]
    return {view.table.title: {f.heading: f.values for f in view.table.fields} for view in views}


def test_keeping_naming_going_back_and_removing_can_each_be_undone(tab, session):
    assert "Keep this model" in shown_text(tab)
    press(tab, session, "Keep")
    type_into(tab, "Model name", "a<b> & co")
    model(session, "y ~ x0 + x1")
    assert tables(tab)["Fit and prediction"]["Model"] == ["a<b> & co", "Present model"]
    assert tables(tab)["Nested models"]["p"][0] < 0.001
    assert "Present model is best by CV error" in shown_text(tab)
    press(tab, session, "Make current")
    assert session.spec.formula.text == "y ~ x0"
    press(tab, session, "Remove")
    assert [each.spec.formula.text for each in session.project.kept] == ["y ~ x0 + x1"]
    for _ in range(4):
        session.undo()
    settle(session)
    assert control(tab, "Model name").text() == session.project.kept[0].name == "Model 1"


def test_a_name_that_is_taken_is_refused(tab, session, qtbot):
    press(tab, session, "Keep")
    model(session, "y ~ x1")
    press(tab, session, "Keep")
    with qtbot.waitSignal(session.warned):
        type_into(tab, "Model name", "Model 2")
    assert [each.text() for each in tab.models.findChildren(QLineEdit)] == ["Model 1", "Model 2"]


def test_different_rows_are_not_ranked_until_refitted_on_the_common_ones(tab, session):
    press(tab, session, "Keep")
    model(session, "y ~ x0 + gappy")
    assert "different rows (120 and 113)" in shown_text(tab) and "best" not in shown_text(tab)
    press(tab, session, "Refit on the common rows")
    assert tables(tab)["Fit and prediction on the common rows"]["Rows"] == [113, 113]
    assert "best by" in shown_text(tab) and session.project.common_rows
    press(tab, session, "Use each model's own rows")
    assert tables(tab)["Fit and prediction"]["Rows"] == [120, 113]


def test_kept_models_stay_in_reach_when_the_present_one_fails(tab, session):
    press(tab, session, "Keep")
    model(session, "y ~ gone")
    assert "Present model cannot be fitted" in shown_text(tab)
    press(tab, session, "Make current")
    assert session.fit is not None and "cannot be fitted" not in shown_text(tab)


def test_suggested_terms_are_shown_first_and_applied_in_one_step(tab, session):
    before = session.project
    press(tab, session, "Suggest terms")
    assert tables(tab)["Forward selection by BIC"]["Step"][1:] == ["Add x0", "Add x1"]
    assert "optimistic" in shown_text(tab) and session.project is before
    press(tab, session, "Use these terms")
    assert session.spec.formula.text == "y ~ x0 + x1"
    assert tables(tab)["Fit and prediction"]["Model"] == ["Model 1", "Present model"]
    press(tab, session, "Suggest terms")
    choose(tab, "Direction", "Backward, from all")
    choose(tab, "Criterion", "AIC (more terms)")
    settle(session)
    assert "Backward selection by AIC" in tables(tab)
    assert not control(tab, "Use these terms").isEnabled()
    session.undo()
    assert session.project is before


def test_with_no_response_it_says_what_to_do(tab, session):
    session.set_spec("clear", None)
    settle(session)
    assert "Choose a response" in shown_text(tab) and not tables(tab)


def test_a_suggestion_that_is_worse_than_the_present_model_is_not_urged(tab, session):
    """Only their difference matters, so neither column helps alone."""
    common, apart, noise = np.random.default_rng(0).normal(size=(3, 200))
    columns = {"a": 100 * common + apart, "b": 100 * common, "y": apart + noise / 10}
    session.open(project_of(columns, "y ~ a + b"))
    press(tab, session, "Suggest terms")
    assert "The present model is better" in shown_text(tab) and "so keep the" in shown_text(tab)
    assert control(tab, "Use these terms").property("role") != "primary"


def test_each_model_is_shown_by_how_it_differs_from_the_one_before(tab, session):
    formulas = ["y ~ x0 + x1 + I(x0^2)", "exp(y) ~ x0 + I(x0^2)", "exp(y) ~ x3"]
    for formula in formulas:
        press(tab, session, "Keep")
        model(session, formula)
    press(tab, session, "Keep")
    session.set_spec("change", session.spec.replace(method=Method.LASSO, penalty=0.5))
    settle(session)
    tips = {" ".join(each.text().split()): each.toolTip() for each in tab.findChildren(QLabel)}
    wanted = ["y ~ x0", "+ x1, + x0^2", "exp response; − x1", "exp(y) ~ x3", "Lasso; penalty 0.5"]
    assert [text for text in tips if text in wanted] == wanted
    assert "exp(y) ~ x0 + x0^2" in tips["exp response; − x1"]


def test_a_model_kept_for_one_group_stays_that_groups(tab, session):
    session.edit("filter", set_filter(session.project, "x1 > 0"))
    settle(session)
    slope = session.fit.model.estimates[1]
    press(tab, session, "Keep")
    type_into(tab, "Model name", "High")
    session.edit("filter", set_filter(session.project, "x1 <= 0"))
    settle(session)
    assert tables(tab)["Coefficients side by side"]["High"][1] == slope
    assert "rows where x1 <= 0" in shown_text(tab) and "no rows in common" in shown_text(tab)
    press(tab, session, "Make current")
    assert session.project.filter == "x1 > 0"


def test_the_table_for_a_paper_offers_the_common_rows_and_the_project_keeps_them(tab, session):
    press(tab, session, "Keep")
    model(session, "y ~ x0 + gappy")
    press(tab, session, "Table for a paper")
    assert "ΔR²" not in tab.paper.preview.toPlainText()
    press(tab.paper, session, "Refit on the common rows")
    assert "ΔR²" in tab.paper.preview.toPlainText()
    reopened = restored(decode_state(encode_state(session.project, {})), session.project.dataset)
    assert reopened.common_rows
