"""The grid's menus: of a column, and of the fit's results."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtWidgets import QMenu

from linreg_gui.data.dataset import Column, Kind
from linreg_gui.model.formula.expression import quoted
from linreg_gui.present.fit.tables import ROW_RESULTS
from linreg_gui.project.editing import computed, edits, reshaping
from linreg_gui.project.results import DFBETAS
from linreg_gui.ui.commands import Command
from linreg_gui.ui.data.describing import edit_description
from linreg_gui.ui.data.grid import Select
from linreg_gui.ui.data.levels import edit_levels, pick_levels
from linreg_gui.ui.data.model import Sort
from linreg_gui.ui.data.recoding import ask_bands, ask_score, holds_numbers
from linreg_gui.ui.data.rows_page import RowsPage
from linreg_gui.ui.widgets.basic import add_action, passing_menu
from linreg_gui.ui.window.menus import entry_text

_ANY_METHOD = ("fitted", "residual")


def menu_of(page: RowsPage, *groups: Iterable[Command]) -> QMenu:
    menu = passing_menu(page)
    for group in groups:
        menu.addSeparator()
        for command in group:
            action = add_action(menu, command.text, command.run)
            action.setText(entry_text(command))
            action.setEnabled(command.enabled())
    return menu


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
        selected = selected_columns(page)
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


def selected_columns(page: RowsPage) -> list[str]:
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
