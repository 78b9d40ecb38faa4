"""Saving and quitting at awkward moments."""

import shutil
import threading
from dataclasses import replace

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from linreg_gui.data.dataset import dataset_of
from linreg_gui.data.write.writer import write_table
from linreg_gui.errors import LinregError
from linreg_gui.project.editing import edits
from linreg_gui.project.files.project_file import load_project, save_project
from linreg_gui.ui.data.grid import Grid
from linreg_gui.ui.predict.table_page import TablePage
from linreg_gui.ui.window import autosave, saving
from linreg_gui.ui.window.main_window import MainWindow
from tests.ui.driving import (
    LEFT,
    answering,
    click,
    control,
    from_menu_bar,
    settle,
    shown_text,
    type_into,
)

TEXT = "My trial\n\nx,y\n1,2\n2,5\n3,5\n4,9\n5,9.5\n"
CONTROL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def source(tmp_path):
    (tmp_path / "trial.csv").write_text(TEXT)
    return tmp_path / "trial.csv"


@pytest.fixture
def home(window, source, pick, tmp_path):
    """The file of the project that the window has just fitted and saved."""
    window.open(source)
    settle(window)
    type_into(window, "Formula", "y ~ x")
    pick(tmp_path / "work.linreg")
    press_save(window)
    return tmp_path / "work.linreg"


def press_save(window):
    QTest.keyClick(window.focusWidget(), Qt.Key.Key_S, CONTROL)
    settle(window)


def reactivate(window):
    """After a dialog, as a desktop does by itself."""
    window.activateWindow()
    assert QTest.qWaitForWindowActive(window)


def start_typing_in_a_cell(window, text):
    window.controller.workspace.show_tab("Data")
    settle(window)
    grid = window.findChild(Grid)
    QTest.mouseClick(grid.viewport(), LEFT, pos=grid.visualRect(grid.model().index(0, 1)).center())
    for letter in text:
        QTest.keyClick(window.focusWidget(), letter)
    return grid


def saved_from_another_window(path):
    project, view = load_project(path)
    save_project(replace(project, filter="x > 1"), view, path)


def test_a_cell_being_typed_is_saved(window, home):
    grid = start_typing_in_a_cell(window, "77")
    press_save(window)
    assert load_project(home)[0].dataset["y"].values[0] == 77
    assert grid.hasFocus() and not window.isWindowModified()


def test_a_formula_being_typed_is_saved(window, home):
    QTest.keyClicks(control(window, "Formula"), " - 1")
    press_save(window)
    assert not load_project(home)[0].spec.formula.intercept


def test_a_filter_and_a_name_being_typed_are_saved(window, home):
    from_menu_bar(window, "Data", "Filter")
    reactivate(window)
    QTest.keyClicks(control(window, "Filter condition"), "x < 5")
    press_save(window)
    window.controller.workspace.show_tab("Compare")
    settle(window)
    click(window, "Keep")
    QTest.keyClicks(window.focusWidget(), "Low")
    press_save(window)
    assert [(model.name, model.filter) for model in load_project(home)[0].kept] == [
        ("Low", "x < 5")
    ]


def test_quitting_waits_for_a_cell_being_typed_and_asks(window, home, monkeypatch):
    release, set_cells = threading.Event(), edits.set_cells
    monkeypatch.setattr(edits, "set_cells", lambda *given: release.wait(9) and set_cells(*given))
    start_typing_in_a_cell(window, "77")
    with answering("Save") as questions:
        window.close()
        window.close()
        QTimer.singleShot(0, release.set)
        settle(window)
    assert len(questions) == 1 and not window.isVisible()
    assert load_project(home)[0].dataset["y"].values[0] == 77


def test_quitting_stops_if_a_save_then_fails(window, home, pick, tmp_path, monkeypatch):
    release = threading.Event()

    def full_disk(dataset, path):
        release.wait(9)
        raise LinregError("No space left on device.")

    monkeypatch.setattr(saving, "write_table", full_disk)
    pick(tmp_path / "copy.csv")
    from_menu_bar(window, "File", "Save table")
    window.close()
    release.set()
    settle(window)
    assert window.isVisible() and "No space left" in shown_text(window)


def test_a_project_changed_on_disk_is_offered_another_name(window, home, pick, tmp_path):
    press_save(window)  # its own saves are no change
    saved_from_another_window(home)
    type_into(window, "Formula", "y ~ log(x)")
    with answering("Cancel") as questions:
        press_save(window)
    assert "has changed on disk" in questions[0] and window.isWindowModified()
    reactivate(window)
    pick(tmp_path / "mine.linreg")
    with answering("Save as…"):
        press_save(window)
    assert load_project(home)[0].filter == "x > 1"
    assert load_project(tmp_path / "mine.linreg")[0].spec.formula.text == "y ~ log(x)"
    assert window.windowTitle().startswith("mine.linreg") and not window.isWindowModified()


def test_replacing_a_changed_project_keeps_the_other_version(window, home):
    window.open(home)
    settle(window)
    saved_from_another_window(home)
    with answering("Replace"):
        press_save(window)
    assert load_project(home)[0].filter is None
    assert load_project(home.with_stem("work (old)"))[0].filter == "x > 1"


def test_saving_the_table_over_its_source_keeps_the_old_file(window, home, source, pick):
    for old in ("trial (old).csv", "trial (old 2).csv"):
        pick(source)
        from_menu_bar(window, "File", "Save table")
        settle(window)
        assert old in shown_text(window.banner)
    assert source.with_stem("trial (old)").read_text() == TEXT
    assert "My trial" not in source.read_text("utf-8")


def test_a_reload_after_saving_over_the_source_does_no_edit_twice(window, home, source, pick):
    session = window.controller.session
    session.edit("rename", edits.rename_column(session.project, "x", "dose"))
    session.edit("rename", edits.rename_column(session.project, "y", "x"))
    window.controller.workspace.show_tab("Data")
    pick(source)
    from_menu_bar(window, "File", "Save table")
    settle(window)
    assert "changed on disk" not in shown_text(window)
    from_menu_bar(window, "Data", "Reload")
    settle(window)
    assert session.project.dataset.names == ("dose", "x") and session.fit is not None


def test_rows_added_to_the_source_since_are_not_lost(window, home, source, pick):
    window.open(home)
    settle(window)
    source.write_text(TEXT + "6,13\n")
    pick(source)
    with answering("Replace") as questions:
        from_menu_bar(window, "File", "Save table")
        settle(window)
    assert "“trial.csv” has changed on disk" in questions[0]
    assert source.with_stem("trial (old)").read_text().endswith("6,13\n")


@pytest.mark.parametrize(
    ("command", "ending"), [("Export results", ".xlsx"), ("Save model", ".json")]
)
def test_no_export_replaces_the_source(window, pick, tmp_path, command, ending):
    book = tmp_path / "book.xlsx"
    write_table(dataset_of({"x": [1.0, 2, 3, 4], "y": [2.0, 5, 5, 9]}), book)
    before, link = book.read_bytes(), tmp_path / f"link{ending}"
    link.hardlink_to(book)
    window.open(book)
    settle(window)
    type_into(window, "Formula", "y ~ x")
    settle(window)
    pick(link)
    from_menu_bar(window, "File", command)
    settle(window)
    assert "holds the data" in shown_text(window.banner) and link.read_bytes() == before


@pytest.mark.parametrize("page", ["Fit", "Predict/Many rows"])
def test_a_drop_with_shift_is_answered_with_copy(window, home, source, page):
    window.controller.workspace.show_tab(page)
    settle(window)
    target, content = window.findChild(TablePage) or window, QMimeData()
    content.setUrls([QUrl.fromLocalFile(str(source))])
    offered = Qt.DropAction.CopyAction | Qt.DropAction.MoveAction
    drag = offered, content, LEFT, Qt.KeyboardModifier.ShiftModifier
    events = [kind(QPointF(9, 9), *drag) for kind in (QDragEnterEvent, QDragMoveEvent)]
    for event in (*events, QDropEvent(QPointF(9, 9), *drag)):
        assert event.proposedAction() == Qt.DropAction.MoveAction
        QApplication.sendEvent(target, event)
        assert event.isAccepted() and event.dropAction() == Qt.DropAction.CopyAction


def test_recovered_work_goes_back_to_its_own_file(window, home, qtbot, tmp_path):
    window.controller.autosave._timer.setInterval(0)
    type_into(window, "Formula", "y ~ log(x)")
    qtbot.waitUntil(lambda: any(tmp_path.glob(".linreg/*/*.json")) and window.jobs.idle)
    shutil.copytree(
        tmp_path / ".linreg",
        tmp_path / "crashed",
        ignore=lambda *found: [name for name in found[1] if name.endswith(".lock")],
    )
    assert [work.name for work in autosave.recoverable(tmp_path / "crashed")] == ["work.linreg"]
    later = MainWindow(tmp_path / "crashed")
    try:
        later.show()
        assert later.controller.session.project is None
        click(later, "Recover")
        settle(later)
        assert later.windowTitle().startswith("work.linreg")
        from_menu_bar(later, "File", "Save project")
        settle(later)
    finally:
        later.finish()
    assert load_project(home)[0].spec.formula.text == "y ~ log(x)"
