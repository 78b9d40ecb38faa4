"""What can be done with the grid, as commands for the menu bar and for a right click."""

from functools import partial

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu

from linreg_gui.ui.commands import Command, Keys
from linreg_gui.ui.data.menus import column_menu, menu_of, results_menu, selected_columns
from linreg_gui.ui.data.recoding import ask_bands, ask_score
from linreg_gui.ui.data.rows_page import RowsPage
from linreg_gui.ui.data.viewer import Showing


def cell_commands(page: RowsPage) -> list[Command]:
    """List the commands on cells. Their keys are the grid's, so a plot can still copy itself."""
    editor, session = page.editor, page.session
    on_cells = partial(Command, "Edit", section=2, enabled=lambda: session.selected_count > 0)
    anywhere = partial(Command, "Edit", section=2, enabled=lambda: session.project is not None)
    return [
        on_cells(_keyed("Cut cells", Keys.Cut), "Copy the cells and empty them", editor.cut),
        on_cells(_keyed("Copy cells", Keys.Copy), "Copy the cells for a spreadsheet", editor.copy),
        on_cells("Copy with names", "Copy the cells under their names", partial(editor.copy, True)),
        anywhere(_keyed("Paste into cells", Keys.Paste), "Paste at the cursor", editor.paste),
        on_cells(_keyed("Clear cells", Keys.Delete), "Make the values missing", editor.clear),
        anywhere(_keyed("Select all rows", Keys.SelectAll), "Every row shown", page.grid.selectAll),
    ]


def row_commands(page: RowsPage) -> list[Command]:
    editor, session = page.editor, page.session
    anywhere = partial(Command, "Data", section=4, enabled=lambda: session.project is not None)
    on_rows = partial(anywhere, enabled=lambda: session.selected_count > 0)
    below = partial(editor.insert_rows, True)
    only = partial(page.viewer.show_only, Showing.SELECTED)
    return [
        anywhere("Insert row above", "An empty row above the cursor", editor.insert_rows),
        anywhere("Insert row below", "An empty row below the cursor", below),
        on_rows("Delete selected rows", "Take them out of the table", editor.delete_rows),
        on_rows("Show only selected rows", "Hide the others. The fit stays as it is", only),
    ]


def table_commands(page: RowsPage) -> list[Command]:
    session, strip = page.session, page.strip
    data = partial(Command, "Data", section=1, enabled=lambda: session.project is not None)
    columns = partial(data, section=2)
    source = partial(data, section=6)

    def on_disk() -> bool:
        return session.project is not None and session.project.source.path is not None

    def open_results() -> None:
        results_menu(page).popup(page.grid.headings.foot(0))

    def open_score() -> None:
        ask_score(page, selected_columns(page))

    def open_bands() -> None:
        current = page.grid.cells.column_at(page.grid.place[1])
        ask_bands(page, current.name if current else "")

    def open_column() -> None:
        at = page.grid.place[1]
        column_menu(page, at).popup(page.grid.headings.foot(at))

    return [
        data("Find a value…", "Search the cells", lambda: page.find_bar.open(), Keys.Find),
        data("Filter rows…", "Fit only some rows", page.filter_bar.open, "Ctrl+Shift+L"),
        columns("Add computed column…", "From an expression", lambda: page.compute_bar.open()),
        columns("Add scale score…", "Each row's mean or sum of some columns", open_score),
        columns("Recode into bands…", "Cut a number into ordered groups", open_bands),
        columns("Add empty column", "A column to type into", page.editor.add_column),
        columns(
            "Add the fit's results…",
            "Fitted values, residuals and influence, as columns",
            open_results,
            enabled=lambda: session.fit is not None,
        ),
        columns("This column…", "Sort, rename, change kind, delete", open_column, "Ctrl+Shift+M"),
        source(
            "Reload file", "Read it again, and keep the model", strip.reload, "F5", enabled=on_disk
        ),
        source(
            "Reading options…",
            "Choose the encoding, separator, header row, missing marks and more",
            strip.choose_options,
            enabled=lambda: strip.rereadable,
        ),
    ]


def context_menu(page: RowsPage) -> QMenu:
    session = page.session
    rows = partial(Command, "Edit", tip="", enabled=lambda: session.selected_count > 0)
    fit = [
        rows("Exclude from the fit", run=session.exclude_selected),
        rows("Bring back into the fit", run=session.include_selected),
    ]
    return menu_of(page, fit, cell_commands(page), row_commands(page))


def _keyed(text: str, key: Keys) -> str:
    return f"{text}\t{QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText)}"
