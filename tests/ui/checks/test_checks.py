"""The cards, the Checks tab and a remedy's preview, in the whole window."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from linreg_gui.ui.checks.card import Card, Fold
from linreg_gui.ui.checks.preview import RemedyPreview
from linreg_gui.ui.checks.rail import VerdictRail
from linreg_gui.ui.plots.view import PlotView
from linreg_gui.ui.widgets.keyboard import FocusRing
from linreg_gui.ui.widgets.tables import TableView
from tests.advice.simulation import FORMULA, table
from tests.ui.driving import LEFT, choose, click, control, project_of, settle, shown_text


@pytest.fixture
def show(window):
    def opened(columns, formula=FORMULA, **options):
        window.controller.session.open(project_of(columns, formula, **options))
        settle(window)
        return window.controller.session, window.controller.workspace.cards

    return opened


def press(window, parent, name):
    click(parent, name)
    settle(window)


def in_view(window, kind):
    return [each for each in window.findChildren(kind) if each.isVisible()]


def titles(window):
    return [each.figure.title for each in in_view(window, PlotView)]


def with_a_slip():
    columns = table(1, 150) | {"name": [f"<b>plot & {k}" for k in range(150)]}
    columns["y"][worst := int(columns["a"].argmax())] -= 15
    return columns, worst


def test_two_clicks_mend_a_curve_and_one_undo_takes_it_back(window, show):
    columns = table(0, 200)
    columns["y"] += 5 * np.log(columns["b"]) - columns["b"]
    session, cards = show(columns)
    assert "The effect of b flattens out" in shown_text(cards)
    press(window, cards, "Use log(b)")
    assert titles(window) == ["Now: Residuals against b", "After: Residuals against log(b)"]
    assert len({each.figure.frame[1] for each in in_view(window, PlotView)}) == 1
    assert "The linearity check no longer finds a fault." in shown_text(window)
    assert "less error" in shown_text(window) and session.spec.formula.text == FORMULA
    press(window, window, "Apply")
    assert session.spec.formula.text == "y ~ a + log(b) + c + kind"
    assert session.project.remedies == ("Use log(b)",)
    assert [each.spec.formula.text for each in session.project.kept] == [FORMULA]
    assert "flattens out" not in shown_text(cards) and not in_view(window, RemedyPreview)
    session.undo()
    assert session.spec.formula.text == FORMULA and not session.project.kept


@pytest.mark.parametrize(("key", "applied"), [(Qt.Key.Key_Escape, 0), (Qt.Key.Key_Return, 1)])
def test_a_remedy_is_reached_and_settled_from_the_keyboard(window, show, key, applied):
    session, cards = show(table(0, 200, ratio=4))
    control(cards, "Does it matter?").setFocus()
    QTest.keyClick(window.focusWidget(), Qt.Key.Key_Tab)
    assert window.focusWidget() is control(cards, "Equal variance")
    QTest.keyClick(window.focusWidget(), Qt.Key.Key_Tab)
    assert window.focusWidget() is control(cards, "Use robust (HC3) errors")
    QTest.keyClick(window.focusWidget(), Qt.Key.Key_Backtab)
    QTest.keyClick(window.focusWidget(), Qt.Key.Key_Space)
    settle(window)
    tab = window.controller.workspace.tab("Checks")
    QTest.keyClick(control(tab, "Use robust (HC3) errors"), Qt.Key.Key_Space)
    settle(window)
    assert titles(window) == ["Estimates and 95% intervals"]
    QTest.keyClick(window.focusWidget(), key)
    settle(window)
    assert len(session.project.remedies) == applied and not in_view(window, RemedyPreview)
    assert ("errors allow for that" in shown_text(cards)) == applied


def test_each_card_opens_its_plots(window, show):
    _, cards = show(table(0, 200, curve=0.7))
    for card, title in [
        ("Independence", "Autocorrelation"),
        ("Normality", "Histogram of residuals"),
        ("Equal variance", "Scale-location"),
        ("Influential rows", "Residuals against leverage"),
        ("Collinearity", "Variance inflation"),
        ("Does it matter?", "Estimates and 95% intervals"),
        ("Linearity", "Residuals against a"),
    ]:
        press(window, cards, card)
        assert title in titles(window) and in_view(window, TableView)
    choose(window.controller.workspace.tab("Checks"), "Predictor", "kind")
    settle(window)
    assert titles(window)[1] == "Residuals against kind"


def test_flagged_rows_are_shown_and_go_only_when_the_user_says(window, show):
    columns, worst = with_a_slip()
    session, cards = show(columns)
    assert f"Without <b>plot & {worst}," in shown_text(cards)
    press(window, cards, "Show the row")
    assert np.flatnonzero(session.selection).tolist() == [worst] and session.fit.n == 150
    listing = control(window, "Most influential rows")
    values = {each.heading: each.values[0] for each in listing.table.fields}
    assert all(values[name] == columns[name][worst] for name in ("y", "a", "b", "c", "kind"))
    QTest.mouseClick(
        listing.viewport(), LEFT, pos=listing.visualRect(listing.model().index(1, 0)).center()
    )
    assert np.flatnonzero(session.selection).tolist() == [listing.table.rows[1]]
    press(window, window, "Exclude it")
    assert session.project.excluded.tolist() == [worst] and len(session.project.dataset) == 150


def test_the_question_about_order_is_answered_in_one_click(window, show):
    session, cards = show(table(0, 200, correlation=0.6))
    assert "Are the rows in time order, or grouped?" in shown_text(cards)
    press(window, cards, "They are in time order")
    assert session.spec.in_order and "resembles the one before" in shown_text(cards)


def test_all_six_verdicts_are_in_view_with_three_problems(window, show):
    _, cards = show(table(0, 400, ratio=3, errors="exponential", correlation=0.4), in_order=True)
    assert shown_text(cards).split("\n").count("Problem") >= 3
    for card in in_view(cards, Card) + in_view(cards, Fold):
        assert card.visibleRegion().boundingRect() == card.rect()


def test_a_perfect_fit_says_why_there_is_nothing_to_see(window, show):
    show({"x": np.arange(9), "y": np.arange(9) * 2}, "y ~ x")
    window.controller.workspace.show_tab("Checks")
    settle(window)
    assert "The fit is perfect" in shown_text(window.controller.workspace.tab("Checks"))


def test_the_rail_gives_every_verdict_and_opens_its_check(qtbot, session):
    qtbot.addWidget(rail := VerdictRail(session))
    rail.show()
    session.open(project_of(table(0, 200, curve=0.7), FORMULA))
    settle(session)
    assert "Problem. The effect of a" in control(rail, "Linearity").accessibleDescription()
    assert "OK" in control(rail, "Collinearity").accessibleDescription()
    with qtbot.waitSignal(rail.check_opened) as opened:
        click(rail, "Equal variance")
    assert opened.args == ["equal_variance"]
    session.open(project_of(table(0, 200)))
    assert "Not checked. Choose a response" in control(rail, "Linearity").accessibleDescription()


def test_a_missed_interaction_is_drawn_with_a_line_for_each_group(window, show):
    columns = table(0, 200)
    columns["y"] += (columns["kind"] == "q") * 0.5 * (columns["c"] - 5)
    _, cards = show(columns)
    press(window, cards, "Add c:kind")
    assert titles(window) == [f"{side}: Residuals against c, by kind" for side in ("Now", "After")]
    drawn = [each.figure.layers for each in in_view(window, PlotView)]
    now, after = (next(k for k in each if getattr(k, "name", "") == "q") for each in drawn)
    assert now.y[-1] - now.y[0] > 2 > 1 > abs(after.y[-1] - after.y[0])


def test_a_row_that_fakes_other_faults_comes_first_until_it_is_excluded(window, show):
    columns, _ = with_a_slip()
    session, cards = show(columns)
    first, usual = control(cards, "Influential rows"), control(cards, "Linearity")
    assert first.y() < usual.y() and shown_text(cards).split("\n").count("Problem") == 1
    first.setFocus()
    QTest.keyClick(first, Qt.Key.Key_Tab)
    assert window.focusWidget() is control(cards, "Show the row")
    press(window, cards, "Show the row")
    session.exclude_selected()
    settle(window)
    assert usual.y() < first.y()


def test_a_mended_fit_reads_calmly_and_keeps_centring_for_its_page(window, show):
    x = np.linspace(1, 200, 60)
    y = x - x * x / 400 + np.random.default_rng(1).normal(size=60)
    _, cards = show({"x": x, "y": y}, "y ~ x + x^2")
    assert "5 checks are OK" in shown_text(cards) and "Worth a look" not in shown_text(cards)
    assert "Centre x" not in shown_text(cards)
    press(window, cards, "Collinearity")
    assert control(window.controller.workspace.tab("Checks"), "Centre x").isVisible()


def test_the_focus_is_never_left_on_the_name_of_another_page(window, show):
    _, cards = show(table(0, 60))
    press(window, cards, "Linearity")
    tab = window.controller.workspace.tab("Checks")
    control(tab, "Linearity").setFocus()
    window.controller.workspace.show_tab("Fit")
    press(window, cards, "Normality")
    assert window.focusWidget() is control(tab, "Normality")


def test_a_remedy_for_a_long_name_fits_its_button_and_keeps_its_power(window, show):
    columns, name = table(0, 200, curve=1), "Average discount given to WHOLESALE customers"
    _, cards = show({"y": columns["y"], name: columns["a"]}, f"y ~ `{name}`")
    shown = control(cards, f"Add {name}^2")
    assert shown.text().endswith("^2") and shown.width() >= shown.sizeHint().width()


def test_the_page_leads_to_a_flagged_row_in_the_data(window, show):
    columns, worst = with_a_slip()
    session, cards = show(columns)
    press(window, cards, "Influential rows")
    press(window, window.controller.workspace.tab("Checks"), "Show the row")
    assert window.controller.workspace.tab_name == "Data"
    assert np.flatnonzero(session.selection).tolist() == [worst]


def test_a_key_leads_to_the_verdicts_and_a_ring_follows_the_focus(window, show):
    _, cards = show(table(0, 60))

    def ringed(key, modifier=Qt.KeyboardModifier.NoModifier):
        QTest.keyClick(window.focusWidget() or window, key, modifier)
        settle(window)
        return [each.parent().accessibleName() for each in in_view(cards, FocusRing)]

    assert ringed(Qt.Key.Key_9, Qt.KeyboardModifier.ControlModifier) == ["5 checks are OK"]
    assert ringed(Qt.Key.Key_Space) == ["5 checks are OK"]
    assert ringed(Qt.Key.Key_Tab) == ["Linearity"]
    window.controller.workspace.show_tab("Descent")
    assert ringed(Qt.Key.Key_9, Qt.KeyboardModifier.ControlModifier) == []
    assert window.focusWidget() is control(window.controller.workspace.rail, "Linearity")


def test_the_classical_tests_have_a_page(window):
    random = np.random.default_rng(0)
    columns = {"x": random.normal(size=40), "y": random.normal(size=40)}
    window.controller.session.open(project_of(columns, "y ~ x"))
    window.controller.workspace.show_tab("Checks/Tests")
    settle(window)
    assert "Breusch-Pagan" in control(window, "Residual tests").table.fields[0].values
