"""What can be done with the grid: as commands for the menu bar, and as the grid's own menus."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu

from linreg_gui.data.dataset import Column, Kind
from linreg_gui.model.formula.expression import quoted
from linreg_gui.present.fit.tables import ROW_RESULTS
from linreg_gui.project.editing import computed, edits, reshaping
from linreg_gui.project.results import DFBETAS
from linreg_gui.ui.commands import Command, Keys
from linreg_gui.ui.data.describing import edit_description
from linreg_gui.ui.data.grid import Select
from linreg_gui.ui.data.levels import edit_levels, pick_levels
from linreg_gui.ui.data.model import Sort
from linreg_gui.ui.data.recoding import ask_bands, ask_score, holds_numbers
from linreg_gui.ui.data.rows_page import RowsPage
from linreg_gui.ui.data.viewer import Showing
from linreg_gui.ui.widgets.basic import add_action, passing_menu
from linreg_gui.ui.window.menus import entry_text

_ANY_METHOD = ("fitted", "residual")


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
    below, only = (
        partial(editor.insert_rows, True),
        partial(page.viewer.show_only, Showing.SELECTED),
    )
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
        ask_score(page, _selected_columns(page))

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


def menu_of(page: RowsPage, *groups: Iterable[Command]) -> QMenu:
    menu = passing_menu(page)
    for group in groups:
        menu.addSeparator()
        for command in group:
            action = add_action(menu, command.text, command.run)
            action.setText(entry_text(command))
            action.setEnabled(command.enabled())
    return menu


def context_menu(page: RowsPage) -> QMenu:
    session = page.session
    rows = partial(Command, "Edit", tip="", enabled=lambda: session.selected_count > 0)
    fit = [
        rows("Exclude from the fit", run=session.exclude_selected),
        rows("Bring back into the fit", run=session.include_selected),
    ]
    return menu_of(page, fit, cell_commands(page), row_commands(page))


def results_menu(page: RowsPage) -> QMenu:
    menu, fit, add = passing_menu(page), page.session.fit, page.editor.add_results
    for key, name in (ROW_RESULTS | {DFBETAS: "DFBETAS, for each coefficient"}).items():
        known = fit is not None and (key in _ANY_METHOD or fit.is_least_squares)
        add_action(menu, name, partial(add, [key])).setEnabled(known)
    menu.addSeparator()
    add_action(menu, "All but DFBETAS", partial(add, list(ROW_RESULTS))).setEnabled(fit is not None)
    return menu


def column_menu(page: RowsPage, at: int) -> QMenu:
    menu, grid, editor = passing_menu(page), page.grid, page.editor
    add: Callable[..., object] = partial(add_action, menu)
    if (column := grid.cells.column_at(at)) is None:
        add("Empty column", editor.add_column)
        add("Computed column…", lambda: page.compute_bar.open())
        add("Scale score…", partial(ask_score, page))
        add("Bands of a number…", partial(ask_bands, page))
        return menu
    name, last = column.name, max(grid.cells.lines - 1, 0)
    _add_sorts(menu, page, name)
    menu.addSeparator()
    if column.kind is Kind.CATEGORY:
        add("Filter by levels…", partial(pick_levels, page.session, page, column))
    else:
        add("Filter by this column…", partial(page.filter_bar.open, f"{quoted(name)} > "))
    add("Select column", partial(grid.mark, 0, at, last, at, Select.ClearAndSelect))
    if grid.cells.missing.get(column.token):
        add("Select rows where it is missing", partial(page.session.select_in_worker, column.gaps))
    if column.unread is not None:
        add("Select unread cells", partial(page.viewer.reveal, column.unread.rows, name))
    menu.addSeparator()
    add("Rename", partial(grid.headings.start_naming, at))
    add("Label and unit…", partial(edit_description, editor, page, column))
    _add_changes(menu, page, column)
    if holds_numbers(column):
        selected = _selected_columns(page)
        add("Recode into bands…", partial(ask_bands, page, name))
        add("Add scale score…", partial(ask_score, page, selected if name in selected else [name]))
    menu.addSeparator()
    add("Insert column to the left", partial(editor.add_column, at))
    add("Insert column to the right", partial(editor.add_column, at + 1))
    add("Delete column", partial(editor.delete_columns, [name]))
    marked = [grid.cells.dataset.names[place] for place in grid.marked_columns()]
    if name in marked and 1 < len(marked) < len(grid.cells.dataset.columns):
        add(f"Delete the {len(marked):,} selected columns", partial(editor.delete_columns, marked))
    return menu


def _selected_columns(page: RowsPage) -> list[str]:
    """Name the marked columns, unless the selection is of whole rows."""
    names, marked = page.grid.cells.dataset.names, page.grid.marked_columns()
    return [names[at] for at in marked] if len(marked) < len(names) else []


def _add_sorts(menu: QMenu, page: RowsPage, name: str) -> None:
    now, sort_by = page.grid.cells.sorting, page.viewer.sort_by
    for text, sort in (("ascending", Sort(name, False)), ("descending", Sort(name, True))):
        add_action(menu, f"Sort {text}", partial(sort_by, sort), now == sort)
    if now is not None:
        add_action(menu, "Back to the file's order", partial(sort_by, None))


def _add_changes(menu: QMenu, page: RowsPage, column: Column) -> None:
    name, apply = column.name, page.editor.apply
    if name in page.grid.cells.computed:
        add_action(menu, "Change expression…", lambda: page.compute_bar.open(name))
        keep = partial(computed.keep_values, names=[name])
        add_action(menu, "Keep values only", partial(apply, "keep values only", keep))
        return
    if column.kind is Kind.CATEGORY:
        levels = partial(edit_levels, page.session, page.editor, page, column)
        add_action(menu, "Rename, merge or reorder levels…", levels)
    if 0 < page.grid.cells.missing.get(column.token, 0) < len(column):
        fill = partial(reshaping.fill_down, names=[name])
        add_action(menu, "Fill down", partial(page.editor.apply_reporting, "fill down", fill))
    for kind in Kind:
        change = partial(edits.change_kind, name=name, kind=kind)
        act = partial(page.editor.apply_reporting, "change a column's kind", change)
        add_action(menu, f"Treat as {kind}", act, column.kind is kind)


def _keyed(text: str, key: Keys) -> str:
    return f"{text}\t{QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText)}"
