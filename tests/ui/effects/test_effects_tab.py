"""The Effects tab, used by clicks and keys."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from statsmodels.stats.anova import anova_lm
from statsmodels.stats.multicomp import pairwise_tukeyhsd

from linreg_gui.project.files.project_file import save_project
from linreg_gui.stats.questions.question import Pairs
from linreg_gui.ui.effects.tab import EffectsTab
from tests.ui.driving import (
    LEFT,
    choose,
    click,
    control,
    from_menu_bar,
    project_of,
    settle,
    shown_text,
    type_into,
)

RANDOM = np.random.default_rng(0)
DATA = pd.DataFrame({"x": RANDOM.normal(size=60), "z": RANDOM.normal(size=60), "g": [*"abc"] * 20})
DATA["y"] = 9 + DATA.x * DATA.z + (DATA.g == "b") + RANDOM.normal(size=60)


@pytest.fixture
def opened(qtbot, session):
    def open_tab(formula, data=DATA, width=900):
        qtbot.addWidget(tab := EffectsTab(session))
        tab.resize(width, 600)
        tab.show()
        session.open(project_of({name: data[name].tolist() for name in data}, formula))
        settle(session)
        return tab

    return open_tab


def ask_about(tab, text):
    topics = control(tab, "Ask about")
    (item,) = topics.findItems(text, Qt.MatchFlag.MatchExactly)
    QTest.mouseClick(topics.viewport(), LEFT, pos=topics.visualItemRect(item).center())
    settle(tab.session)


def shown(tab, heading):
    settle(tab.session)
    return next(field.values for field in tab.table.table.fields if field.heading == heading)


def test_a_category_has_means_and_tukey_differences_which_can_be_kept(opened, session):
    tab = opened("y ~ g")
    np.testing.assert_allclose(shown(tab, "Adjusted mean"), DATA.groupby("g").y.mean())
    click(tab, "Differences")
    np.testing.assert_allclose(shown(tab, "p"), pairwise_tukeyhsd(DATA.y, DATA.g).pvalues, 1e-4)
    click(tab, "Keep for the report")
    assert session.project.questions == (Pairs("g"),)
    ask_about(tab, "All predictors")
    ask_about(tab, "Differences by g")
    click(tab, "Keep for the report")
    assert session.project.questions == ()


def test_a_slope_is_given_at_usual_or_typed_values_of_its_partner(opened):
    tab, b = opened("y ~ x * z"), smf.ols("y ~ x * z", DATA).fit().params
    usual = DATA.z.mean() + DATA.z.std() * np.array([-1, 0, 1])
    np.testing.assert_allclose(shown(tab, "Slope"), b["x"] + b["x:z"] * usual)
    type_into(tab, "At values", "0, 2")
    np.testing.assert_allclose(shown(tab, "Slope"), [b["x"], b["x"] + 2 * b["x:z"]])
    click(tab, "Johnson-Neyman")
    assert list(shown(tab, "Slope of x")) == ["Below 0", "Not clear of 0", "Above 0"]


def test_a_typed_test_is_answered_and_a_mistake_is_explained(opened):
    tab = opened("y ~ x + z")
    ask_about(tab, "Type a test")
    type_into(tab, "Statement to test", "x = 2*z + 1")
    wanted = smf.ols("y ~ x + z", DATA).fit().t_test("x = 2*z + 1").pvalue
    assert shown(tab, "p")[0] == pytest.approx(wanted)
    type_into(tab, "Statement to test", "x = 2*weight")
    settle(tab.session)
    assert "weight" in shown_text(tab)
    assert not tab.table.isVisible()


def test_an_empty_cell_is_said_to_have_no_estimate(opened):
    data = DATA.assign(h=np.where((DATA.z > 0) & (DATA.g != "c"), "v", "u"))
    tab = opened("y ~ g * h", data)
    assert np.isnan(shown(tab, "Adjusted mean")).tolist() == [False] * 5 + [True]
    assert "cannot be estimated" in shown_text(tab)


def test_long_level_names_run_down_the_plot_by_what_tells_them_apart(opened):
    names = {level: f"Regional distribution centre in {level * 30}" for level in "abc"}
    tab = opened("y ~ g", DATA.assign(g=DATA.g.map(names)))
    figure = tab.plot.figure
    assert figure.y.categories == tuple(f"…{level * 30}" for level in "cba")
    np.testing.assert_allclose(figure.layers[-1].x, DATA.groupby("g").y.mean())
    np.testing.assert_array_equal(figure.layers[-1].y, [2, 1, 0])


def test_a_narrow_tab_offers_its_topics_in_a_drop_down(opened):
    tab = opened("y ~ x + z", width=300)
    choose(tab, "Ask about", "All predictors")
    assert sum(shown(tab, "Share of R²")) == pytest.approx(
        smf.ols("y ~ x + z", DATA).fit().rsquared
    )


def test_shares_are_mean_gains_and_type_three_tests_use_sum_contrasts(opened):
    tab = opened("y ~ x * g")
    ask_about(tab, "All predictors")
    click(tab, "Type III")
    wanted = anova_lm(smf.ols("y ~ x * C(g, Sum)", DATA).fit(), typ=3).F
    tests = dict(zip(shown(tab, "Term"), shown(tab, "F"), strict=True))
    assert [tests["g"], tests["x"]] == pytest.approx([wanted["C(g, Sum)"], wanted["x"]])
    x, g, both = (smf.ols(f"y ~ {terms}", DATA).fit().rsquared for terms in ("x", "g", "x + g"))
    shares = dict(zip(shown(tab, "Term"), shown(tab, "Share of R²"), strict=True))
    assert shares["x"] == pytest.approx((x + both - g) / 2)


def test_long_names_give_way_so_that_the_numbers_stay_in_view(opened):
    tab = opened("y ~ g", DATA.assign(g=DATA.g * 90), width=1100)
    click(tab, "Differences")
    assert list(shown(tab, "Minus")) == [level * 90 for level in "aab"]
    assert tab.table.horizontalScrollBar().maximum() == 0


def test_a_kept_question_is_there_on_reopening_and_goes_into_the_report(window, pick, tmp_path):
    session, workspace = window.controller.session, window.controller.workspace
    session.open(project_of({name: DATA[name].tolist() for name in DATA}, "y ~ g + x"))
    workspace.show_tab("Effects")
    for name in ("Differences", "Keep for the report"):
        settle(window)
        click(window, name)
    save_project(session.project, workspace.view_state(), tmp_path / "kept.linreg")
    session.open(None)
    window.controller.documents.open(tmp_path / "kept.linreg")
    settle(window)
    assert control(window, "Keep for the report").isChecked()
    assert control(window, "Differences between levels of g")
    pick(tmp_path / "report.html")
    from_menu_bar(window, "File", "Save report")
    settle(window)
    assert "Differences by g" in (tmp_path / "report.html").read_text("utf-8")
