from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from linreg_gui.data.dataset import Kind
from linreg_gui.data.read.options import ReadOptions
from linreg_gui.ui.data.import_dialog import choose_reading
from linreg_gui.ui.widgets import clipboard
from tests.ui.driving import (
    LEFT,
    answering,
    choose,
    click,
    control,
    from_menu,
    from_menu_bar,
    project_of,
    settle,
    shown_text,
    tick,
    type_into,
)

FILES = Path(__file__).parents[2] / "data" / "read" / "files"
Key, Held = Qt.Key, Qt.KeyboardModifier
CTRL, SHIFT = Held.ControlModifier, Held.ShiftModifier
TABLE = {
    "x": [3, 1, 4, 1.5, 9, np.nan, 6, 5],
    "y": [7, 2, 9, 4, 20, 11, 12, 1 / 3],
    "g": list("abcabcab"),
}


class User:
    """Works the grid by pointer and keyboard."""

    def __init__(self, window):
        self.window, self.session = window, window.controller.session
        self.grid = window.controller.workspace.tab("Data").rows.grid

    @property
    def dataset(self):
        return self.session.project.dataset

    @property
    def selected(self):
        return np.flatnonzero(self.session.selection).tolist()

    def open(self, source):
        (self.window.controller.documents.open if isinstance(source, Path) else self.session.open)(
            source
        )
        settle(self.window)
        self.window.controller.workspace.show_tab("Data")
        settle(self.window)

    def numbers(self):
        model = self.grid.model()
        return [int(model.headerData(k, Qt.Orientation.Vertical)) for k in range(model.lines)]

    def tip(self, line, at):
        return self.grid.model().index(line, at).data(Qt.ItemDataRole.ToolTipRole)

    def cell(self, line, at, held=Held.NoModifier):
        place = self.grid.visualRect(self.grid.model().index(line, at)).center()
        QTest.mouseClick(self.grid.viewport(), LEFT, held, place)
        return place

    def number(self, line, held=Held.NoModifier):
        place = QPoint(20, self.grid.rowViewportPosition(line) + 8)
        QTest.mouseClick(self.grid.verticalHeader().viewport(), LEFT, held, place)

    def heading(self, at, *menu, act=QTest.mouseClick):
        x = self.grid.columnViewportPosition(at) + (self.grid.columnWidth(at) - 14 if menu else 20)
        act(self.grid.horizontalHeader().viewport(), LEFT, pos=QPoint(x, 12))
        if menu:
            from_menu(None, *menu)
        settle(self.window)

    def context(self, text):
        event = QContextMenuEvent(QContextMenuEvent.Reason.Keyboard, QPoint(9, 9), QPoint(9, 9))
        QApplication.sendEvent(self.grid.viewport(), event)
        from_menu(None, text)
        settle(self.window)

    def press(self, key, held=Held.NoModifier):
        QTest.keyClick(self.window.focusWidget(), key, held)
        settle(self.window)

    def type(self, text):
        """As fast as can be, with no pause for the worker."""
        for letter in text:
            key = {"\t": Key.Key_Tab, "\n": Key.Key_Return}.get(letter, letter)
            QTest.keyClick(self.window.focusWidget(), key)
            QApplication.processEvents()
        settle(self.window)

    def click(self, name, parent=None):
        click(parent or self.window, name)
        settle(self.window)

    def undo(self):
        from_menu_bar(self.window, "Edit", "Undo")
        settle(self.window)


@pytest.fixture
def user(window):
    made = User(window)
    made.open(project_of(TABLE, "y ~ x"))
    return made


def test_sorting_keeps_the_files_row_numbers_and_edits_reach_the_right_row(user):
    user.heading(0)
    assert user.numbers() == [2, 4, 1, 3, 8, 7, 5, 6]
    user.cell(0, 0)
    user.type("100\n")
    assert user.dataset["x"].values[1] == 100
    assert user.numbers()[0] == 2  # it does not jump away from someone typing
    user.heading(0)
    assert user.numbers() == [2, 5, 7, 8, 3, 1, 4, 6]
    user.heading(0)
    assert user.numbers() == list(range(1, 9))


def test_the_selection_is_shared_both_ways(user):
    user.number(1)
    user.number(3, SHIFT)
    user.cell(6, 1, CTRL)
    assert user.selected == [1, 2, 3, 6]
    user.open(project_of({"x": np.arange(5000.0)}))
    user.session.select(np.array([4000, 4500]))
    assert user.grid.rowAt(0) <= 4000 <= user.grid.rowAt(user.grid.viewport().height() - 1)
    user.cell(3999, 0, CTRL)
    assert user.selected == [3999, 4000, 4500]
    choose(user.window, "Rows to show", "Selected rows")
    settle(user.window)
    user.cell(2, 0)
    assert (user.numbers(), user.selected) == ([4000, 4001, 4501], [4500])


def test_rows_left_out_say_why_and_can_be_brought_back(user):
    user.cell(7, 0)
    user.context("Exclude")
    assert user.session.fit.n == 6
    assert "excluded by you" in user.tip(7, 1)
    assert "x is missing" in user.tip(5, 1)
    choose(user.window, "Rows to show", "Rows left out")
    settle(user.window)
    assert user.numbers() == [6, 8]
    user.context("Bring back")
    assert (user.session.fit.n, user.numbers()) == (7, [6])


def test_a_right_click_on_a_row_number_acts_on_the_selection_that_it_is_in(user):
    numbers = user.grid.verticalHeader().viewport()
    for line, excluded in [(2, [0, 2]), (4, [0, 2, 4])]:
        user.session.select(np.array([0, 2]))
        place = QPoint(20, user.grid.rowViewportPosition(line) + 8)
        QTest.mousePress(numbers, Qt.MouseButton.RightButton, pos=place)
        event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, place)
        QApplication.sendEvent(numbers, event)
        from_menu(None, "Exclude")
        QTest.mouseRelease(numbers, Qt.MouseButton.RightButton, pos=place)
        settle(user.window)
        assert user.session.project.excluded.tolist() == excluded


def test_an_edit_refits_and_is_undone_and_a_word_is_kept_as_unread(user):
    before = user.session.fit.rss
    user.cell(7, 1)
    user.press(Key.Key_F2)
    assert user.window.focusWidget().text() == repr(1 / 3)
    user.press(Key.Key_Return)
    assert not user.session.project.edited
    user.cell(7, 1)
    user.type("lost\n")
    assert "could not be read" in user.tip(7, 1)
    assert user.session.fit.n == 6
    user.undo()
    assert user.session.fit.rss == before


def test_a_new_table_is_typed_like_a_spreadsheet_and_fits(window):
    user = User(window)
    window.controller.documents.new_table()
    settle(window)
    user.type(
        "dose\tsite\tyield\n" + "".join(f"{k}\t{'ns'[k % 2]}\t{2 * k + 1}\n" for k in range(5))
    )
    user.click("Use it as names")
    assert user.dataset.names == ("dose", "site", "yield")
    assert user.dataset["dose"].values.tolist() == list(range(5))
    assert user.dataset["site"].level_names() == ["n", "s"]
    choose(window, "Response", "yield")
    tick(window, "dose")
    settle(window)
    assert user.session.fit.model.estimates == pytest.approx([1, 2])


def test_typing_runs_on_past_the_last_row_and_ctrl_tab_leaves_the_grid(user):
    user.open(project_of({"x": np.arange(40.0)}))
    user.heading(0)
    user.cell(0, 0)
    user.press(Key.Key_Down, CTRL)
    user.type("\n-1\n-2\n-3\n")
    assert user.dataset["x"].values[39:].tolist() == [39, -1, -2, -3]
    user.press(Key.Key_Tab, CTRL)
    assert user.window.focusWidget() is not user.grid


def test_a_block_pasted_into_a_new_table_brings_its_names(window):
    user = User(window)
    window.controller.documents.new_table()
    settle(window)
    QApplication.clipboard().setText("a;b\n1,5;2\n3,25;4\n")
    user.press(Key.Key_V, CTRL)
    assert user.dataset["a"].values.tolist() == [1.5, 3.25]


def test_ranges_are_copied_in_full_and_cut_pasted_and_filled_in_the_order_shown(user):
    user.heading(1)
    user.cell(0, 1)
    user.cell(1, 2, SHIFT)
    user.press(Key.Key_X, CTRL)
    assert QApplication.clipboard().text() == f"{1 / 3}\tb\n2\tb\n"
    assert np.isnan(user.dataset["y"].values[[7, 1]]).all()
    user.heading(1, "Back to the file")
    user.cell(7, 1)
    user.press(Key.Key_V, CTRL)
    assert user.dataset["y"].values[7:].tolist() == [1 / 3, 2]
    QApplication.clipboard().setText("0")
    user.heading(0, "Select column")
    user.grid.setFocus()
    user.press(Key.Key_V, CTRL)
    assert user.dataset["x"].values.tolist() == [0] * 9


def test_too_large_a_copy_is_refused_and_cuts_nothing(user, monkeypatch):
    monkeypatch.setattr(clipboard, "MAX_COPIED", 10)
    user.cell(0, 0)
    user.press(Key.Key_A, CTRL)
    user.press(Key.Key_X, CTRL)
    assert "Save table as" in shown_text(user.window)
    assert not user.session.project.edited


def test_rows_are_inserted_and_deleted_while_sorted(user):
    user.heading(0)
    user.number(0)
    user.number(1, SHIFT)
    user.context("Delete selected rows")
    assert user.dataset["y"].values[:3].tolist() == [7, 9, 20]
    assert user.numbers() == [1, 2, 6, 5, 3, 4]
    user.cell(0, 0)
    user.context("Insert row below")
    assert np.isnan(user.dataset["y"].values[1])


def test_a_second_delete_in_flight_takes_no_other_rows(user):
    user.number(0)
    page = user.window.controller.workspace.tab("Data").rows
    page.editor.delete_rows()
    page.editor.delete_rows()
    settle(user.window)
    assert len(user.dataset) == 7


def test_columns_are_renamed_added_retyped_and_deleted(user):
    user.heading(0)
    user.heading(0, act=QTest.mouseDClick)
    user.type("a<b\n")
    assert user.session.spec.formula.text == "y ~ `a<b`"
    user.heading(3, "Empty column")
    user.type("notes\n")
    assert user.dataset.names == ("a<b", "y", "g", "notes")
    user.heading(0, "Treat as category")
    assert user.dataset["a<b"].kind is Kind.CATEGORY
    user.heading(0, "Delete column")
    assert "no longer uses “a<b”" in shown_text(user.window)
    assert user.session.spec.formula.text == "y ~ 1"


def test_levels_are_merged_renamed_and_filtered(user):
    user.heading(2, "Rename, merge")
    dialog = QApplication.activeModalWidget()
    view = control(dialog, "Levels")

    def pick(line, at, held=Held.NoModifier):
        place = view.visualRect(view.model().index(line, at))
        QTest.mouseClick(view.viewport(), LEFT, held, QPoint(place.left() + 10, place.center().y()))

    pick(1, 0)
    pick(2, 0, SHIFT)
    click(dialog, "Merge selected")
    pick(0, 3)
    QTest.keyClick(view, "z")
    user.click("Apply", dialog)
    assert user.dataset["g"].level_names() == ["b", "z"]
    user.heading(2, "Filter by levels")
    dialog = QApplication.activeModalWidget()
    view = control(dialog, "Levels")
    pick(1, 0)
    user.click("Apply", dialog)
    assert user.session.project.filter == 'g %in% c("b")'
    assert "outside the filter" in user.tip(0, 0)


def test_a_filter_shows_its_mistake_then_applies_and_is_removed(user):
    user.click("Filter")
    user.type("xx > 2\n")
    assert "Did you mean “x”" in shown_text(user.window)
    type_into(user.window, "Filter condition", "x > 2")
    settle(user.window)
    assert user.session.fit.n == 5
    user.click("Remove the filter")
    assert user.session.fit.n == 7


def test_a_computed_column_follows_edits_and_can_be_changed(user):
    user.click("Computed column")
    user.type("x * 2\n")
    user.cell(0, 0)
    user.type("10\n")
    assert user.dataset["computed"].values[0] == 20
    user.heading(3, "Change expression")
    user.type(" + 1\n")
    assert user.dataset["computed"].values[0] == 21
    user.cell(0, 3)
    user.type("5\n")
    assert user.grid.model().index(0, 3).data() == "21"


def test_find_walks_through_the_matches(user):
    from_menu_bar(user.window, "Data", "Find")
    user.type("C\n")
    assert user.selected == [2]
    user.type("\n")
    assert user.selected == [5]
    user.click("Find previous")
    assert user.selected == [2]


def test_the_fits_results_become_columns(user):
    user.click("Add results")
    from_menu(None, "Cook")
    settle(user.window)
    assert np.nanargmax(user.dataset["cooks_d"].values) == 4


def test_a_clean_file_shows_no_strip_and_an_ambiguity_takes_one_click(user):
    user.open(FILES / "dates_either_order.csv")
    first = user.dataset["date"].text(0)
    user.click("Read as month first")
    assert user.dataset["date"].text(0) == first[:4] + first[7:] + first[4:7]
    user.undo()
    assert user.dataset["date"].text(0) == first
    user.open(FILES / "clean.csv")
    assert user.window.controller.workspace.tab("Data").rows.strip.isHidden()


def test_a_note_links_to_its_cells(user):
    user.open(FILES / "stray_word.csv")
    user.click("Show", user.window.controller.workspace.tab("Data"))
    column = user.dataset.columns[user.grid.currentIndex().column()]
    assert user.selected == column.unread.rows.tolist()


def test_another_sheet_is_picked(user, tmp_path):
    import xlsxwriter

    with xlsxwriter.Workbook(tmp_path / "two.xlsx") as book:
        for name, values in {"One": [1, 2, 3], "Two": [7, 8]}.items():
            book.add_worksheet(name).write_column(0, 0, ["x", *values])
    user.open(tmp_path / "two.xlsx")
    choose(user.window, "Sheet", "Two")
    settle(user.window)
    assert user.dataset["x"].values.tolist() == [7, 8]


def test_a_changed_file_is_noticed_and_edits_are_not_replaced_unasked(user, tmp_path, qtbot):
    path = tmp_path / "live.csv"
    path.write_text("x,y\n1,2\n2,5\n3,5\n")
    user.open(path)
    choose(user.window, "Response", "y")
    from_menu_bar(user.window, "View", "Data")
    user.cell(0, 0)
    user.type("7\n")
    from_menu_bar(user.window, "Data", "Insert row below")
    path.write_text("x,y\n1,2\n2,5\n3,5\n4,9\n")
    qtbot.waitUntil(lambda: "changed on disk" in shown_text(user.window))
    with answering("Cancel"):
        user.click("Reload")
    assert user.dataset["x"].gap_count == 1
    with answering("Read again"):
        user.click("Reload")
    assert (user.session.fit.n, user.dataset["x"].values[0]) == (4, 7)


def test_the_import_dialog_previews_and_applies_overrides(user, tmp_path):
    (path := tmp_path / "odd.csv").write_text("id,y\n1,2\n2,-5\n3,4\n")
    user.open(path)
    from_menu_bar(user.window, "Data", "Reading options")
    settle(user.window)
    dialog = QApplication.activeModalWidget()
    preview = control(dialog, "Preview")
    QTest.keyClicks(control(dialog, "Missing marks"), "-5")
    QTest.mouseClick(preview.horizontalHeader().viewport(), LEFT, pos=QPoint(20, 12))
    from_menu(None, "Category")
    settle(user.window)
    assert preview.model().index(1, 1).data() == ""
    user.click("Read", dialog)
    assert (user.dataset["id"].kind, user.dataset["y"].gap_count) == (Kind.CATEGORY, 1)


def test_a_reading_is_chosen_for_a_file_that_is_not_open(user, tmp_path):
    (path := tmp_path / "russian.csv").write_bytes("вес,рост\n1,2\n3,4\n".encode("cp1251"))
    seen = []

    def answer():
        dialog = QApplication.activeModalWidget()
        choose(dialog, "Encoding", "Cyrillic (1251)")
        settle(user.window)
        seen.append(control(dialog, "Preview").model().dataset.names)
        click(dialog, "Read")

    QTimer.singleShot(0, answer)
    assert choose_reading(user.session, user.window, path) == ReadOptions(encoding="cp1251")
    assert seen == [("вес", "рост")]


def test_exploring_leads_to_a_term_in_the_model(user):
    user.click("Summary")
    assert control(user.window, "Columns").table.fields[4].values == [1, 0, 0]
    user.click("Correlations")
    assert "Pearson" in shown_text(user.window)
    user.click("Scatter plots")
    user.click("Add g")
    user.click("Remove x")
    assert user.session.spec.formula.text == "y ~ g"


def test_the_sort_is_saved_and_a_damaged_view_is_ignored(user):
    tab = user.window.controller.workspace.tab("Data")
    user.heading(0)
    view = tab.view_state()
    user.open(project_of(TABLE))
    tab.restore_view({"view": "far", "name": "gone", "descending": []})
    settle(user.window)
    assert user.numbers()[0] == 1
    tab.restore_view(view)
    settle(user.window)
    assert user.numbers()[0] == 2
