"""A report as a workbook: a sheet for each section, each row's results, and a live prediction."""

import math
from typing import Any, BinaryIO

from linreg_gui.arrays import Floats
from linreg_gui.data.dataset import Kind, numbers
from linreg_gui.data.read.types.dates import SERIAL_OF_1970
from linreg_gui.data.row_labels import caption_column
from linreg_gui.data.write.workbook import MAX_ROWS, new_workbook, write_columns
from linreg_gui.errors import LinregError
from linreg_gui.export.excel import spreadsheet
from linreg_gui.export.excel.sheet import Sheet, Styles, format_for, width_for, widths_for
from linreg_gui.export.grid.text import as_table
from linreg_gui.export.report.blocks import Block, Equation, Lead, Pictures, Points, Report
from linreg_gui.model.terms.inverse import invert
from linreg_gui.present.fit.tables import row_table
from linreg_gui.present.publish.grid import Grid
from linreg_gui.present.table import Table
from linreg_gui.stats.result import Fit
from linreg_gui.words import xml_safe

_DATE = "yyyy-mm-dd"
_MAX_FORMATTED = 100_000  # rows; a format on each number costs a sixth of the time


def write_workbook(report: Report, fit: Fit, file: BinaryIO) -> None:
    with new_workbook(file) as book:
        styles = Styles(book)
        for section in report.sections:
            blocks = [as_table(each) if isinstance(each, Grid) else each for each in section.blocks]
            tables = [block for block in blocks if isinstance(block, Table)]
            sheet = Sheet(book, styles, section.title, widths_for(tables))
            if section is report.sections[0]:
                sheet.line(report.title, "title")
                sheet.prose(report.byline, "note")
            for block in blocks:
                _add(sheet, block)
        _add_calculator(book, styles, fit)
        _add_rows(book, styles, fit)


def _add(sheet: Sheet, block: Block) -> None:
    match block:
        case str(text) | Lead(text) | Equation(text):
            sheet.prose(text)
        case Points(lead, items, ordered):
            sheet.prose(lead)
            for number, item in enumerate(items, 1):
                sheet.prose(f"{number}. {item}" if ordered else f"• {item}")
        case Table():
            sheet.line(block.title, "heading")
            sheet.cells(block)
            sheet.prose(block.note, "note")
        case Pictures():
            sheet.pictures(block)
    sheet.row += 1


def _add_rows(book: Any, styles: Styles, fit: Fit) -> None:
    """Add the sheet with a line for each row of the fit."""
    columns = [numbers(field.heading, field.values[:MAX_ROWS]) for field in row_table(fit).fields]
    formats = ["General", *(format_for(column.values) for column in columns[1:])]
    if (naming := caption_column(fit.problem.dataset)) is not None:
        columns.insert(1, naming.at(fit.problem.sample.rows[:MAX_ROWS]))
        formats.insert(1, _DATE if naming.kind is Kind.DATE else "0")
    some = range(min(fit.n, 100))
    widths = [width_for([c.name, *map(c.text, some if c.levels else ())]) for c in columns]
    sheet = Sheet(book, styles, "Rows", widths)
    for place, column in enumerate(columns):
        sheet.text(place, column.name, "left" if column.levels else "right")
    if fit.n > MAX_ROWS:
        sheet.text(len(columns), f"A sheet has room for only the first {MAX_ROWS:,} rows.", "left")
    sheet.sheet.freeze_panes(1, 0)
    looks = [
        styles.get("name") if column.levels else styles.get("number", shown)
        for column, shown in zip(columns, formats, strict=True)
    ]
    if fit.n > _MAX_FORMATTED:
        looks = [
            None if c.kind is Kind.NUMBER else look for c, look in zip(columns, looks, strict=True)
        ]
    write_columns(sheet.sheet, columns, looks)


def _add_calculator(book: Any, styles: Styles, fit: Fit) -> None:
    """Add the sheet that predicts. Its inputs start as those of the first row used."""
    names, row = list(fit.model.design.kinds), int(fit.problem.sample.rows[0])
    columns, answer = [*map(fit.problem.input, names)], f"Predicted {spreadsheet.predicted(fit)}"
    widths = width_for([answer, *names]), width_for([c.text(row) for c in columns])
    sheet = Sheet(book, styles, "Calculator", widths)
    try:
        formula = spreadsheet.formula(fit, {name: f"B{at}" for at, name in enumerate(names, 3)})
    except LinregError as error:
        sheet.prose(str(error))
        return
    sheet.prose("Change the shaded cells. A blank or an unknown level gives #N/A.", "note")
    sheet.row += 1
    for column in columns:
        sheet.text(0, column.name, "name")
        if column.kind is Kind.CATEGORY or not math.isfinite(column.values[row]):
            sheet.text(1, column.text(row), "input")
        elif column.kind is Kind.DATE:
            sheet.number(1, column.values[row] + SERIAL_OF_1970, "input", _DATE)
        else:
            sheet.number(1, column.values[row], "input", "General")
        sheet.row += 1
    sheet.text(0, answer, "left")
    values = _first_values(fit)
    style = styles.get("right", _DATE if spreadsheet.gives_date(fit) else format_for(values))
    # The value is for a program that shows a workbook without calculating it.
    value = float(values[0]) if math.isfinite(values[0]) else "#NUM!"
    sheet.sheet.write_formula(sheet.row, 1, xml_safe(formula), style, value)


def _first_values(fit: Fit) -> Floats:
    """Work out what the formula gives for the first rows."""
    fitted = fit.fitted[:1000]
    undone = invert(fit.spec.formula.response, fitted, fit.model.design.learned)
    return (fitted if undone is None else undone) + SERIAL_OF_1970 * spreadsheet.gives_date(fit)
