"""A report as a workbook: a sheet for each section, each row's results, and a live prediction."""

import io
import math
from typing import Any, BinaryIO

import numpy as np

from linreg_gui import progress
from linreg_gui.data.dataset import Kind
from linreg_gui.data.dates import SERIAL_OF_1970
from linreg_gui.data.write_workbook import (
    MOST_ROWS,
    AllDigits,
    new_workbook,
    write_numbers,
    write_text,
)
from linreg_gui.errors import LinregError
from linreg_gui.model.inverse import invert
from linreg_gui.present import spreadsheet
from linreg_gui.present.check_tables import verdict_word
from linreg_gui.present.fit_tables import row_table
from linreg_gui.present.report import Equation, Headlines, Pictures, Report, Verdicts
from linreg_gui.present.table import Table, words
from linreg_gui.stats.result import Fit

_FIRST_WIDTH, _WIDTH, _PROSE_COLUMNS = 30, 14, 7  # widths in characters
_LINE_POINTS, _LINE_PIXELS = 15, 20
_LONGEST_TEXT = 32_000
_FIXED = ["#,##0" + f".{'0' * decimals}".rstrip(".") for decimals in range(9)]
_SCIENTIFIC = "0.000E+00"
_STYLES = {
    "title": {"bold": True, "font_size": 16},
    "heading": {"bold": True, "font_size": 12},
    "left": {"indent": 1, "bold": True, "bottom": 1, "bg_color": "#e9f0fd"},
    "right": {"bold": True, "bottom": 1, "bg_color": "#e9f0fd", "align": "right"},
    "prose": {"text_wrap": True, "valign": "top"},
    "note": {"text_wrap": True, "valign": "top", "font_color": "#5b6678"},
    "words": {"indent": 1},
    "input": {"bg_color": "#fdf4dd", "border": 1, "border_color": "#dfe3ea"},
    "date": {"bg_color": "#fdf4dd", "num_format": "yyyy-mm-dd"},
} | {each: {"num_format": each} for each in (*_FIXED, _SCIENTIFIC)}


def write_workbook(report: Report, fit: Fit, file: BinaryIO) -> None:
    with new_workbook(file) as book:
        styles = {name: book.add_format(style) for name, style in _STYLES.items()}
        for section in report.sections:
            sheet = _Sheet(book, styles, section.title)
            if section is report.sections[0]:
                sheet.line(report.title, "title")
                sheet.prose(report.byline, "note")
            for block in section.blocks:
                sheet.add(block)
        _calculator(_Sheet(book, styles, "Predict"), fit)
        _rows(_Sheet(book, styles, "Rows", first_width=_WIDTH, width=20), row_table(fit))


class _Sheet:
    """Written from the top down, as a sheet that is not kept in memory must be."""

    def __init__(
        self,
        book: Any,
        styles: dict[str, Any],
        title: str,
        first_width: int = _FIRST_WIDTH,
        width: int = _WIDTH,
    ) -> None:
        self.sheet, self.styles, self.row = book.add_worksheet(title), styles, 0
        self.sheet.set_column(0, 0, first_width)
        self.sheet.set_column(1, 40, width)
        self.sheet.set_landscape()
        self.sheet.fit_to_pages(1, 0)

    def add(self, block: object) -> None:
        match block:
            case str(text) | Equation(text):
                self.prose(text, "prose")
            case Headlines(lines):
                self.cells(Table("", tuple(words(line.name, [line.value]) for line in lines)))
            case Verdicts(findings):
                for finding in findings:
                    self.line(f"{finding.title}: {verdict_word(finding)}", "heading")
                    self.prose(finding.text, "prose")
            case Table():
                self.line(block.title, "heading")
                self.cells(block)
                self.prose(block.note, "note")
            case Pictures():
                self._pictures(block)
        self.row += 1

    def line(self, text: str, style: str) -> None:
        self.text(0, text, style)
        self.row += 1

    def text(self, place: int, text: str, style: str = "") -> None:
        write_text(self.sheet, self.row, place, text[:_LONGEST_TEXT], self.styles.get(style))

    def prose(self, text: str, style: str) -> None:
        """A merged cell does not grow to hold its text, so its height is set."""
        if text:
            lines = math.ceil(len(text) / (_FIRST_WIDTH + _WIDTH * (_PROSE_COLUMNS - 1)))
            self.sheet.set_row(self.row, min(_LINE_POINTS * lines + 2, 409))
            self.sheet.merge_range(
                self.row, 0, self.row, _PROSE_COLUMNS - 1, "", self.styles[style]
            )
            self.line(text, style)

    def cells(self, table: Table) -> None:
        for place, field in enumerate(table.fields):
            self.text(place, field.heading, "right" if field.style else "left")
        for values in zip(*(field.values for field in table.fields), strict=True):
            self.row += 1
            if self.row % 200 == 0:
                progress.report("Writing the workbook", min(self.row / len(table), 1))
            for place, value in enumerate(values):
                if isinstance(value, str):
                    self.text(place, value, "words")
                elif math.isfinite(value):
                    style = self.styles[_number_format(value)]
                    self.sheet.write_number(self.row, place, AllDigits(value), style)
        self.row += 1

    def _pictures(self, block: Pictures) -> None:
        left = 0
        for picture in block.pictures:
            # The picture's own dots per inch bring it back to its size.
            how = {"image_data": io.BytesIO(picture.png), "description": picture.title}
            self.sheet.insert_image(self.row, 0, "plot.png", how | {"x_offset": left})
            left += picture.size[0] + 16
        self.row += math.ceil(max(each.size[1] for each in block.pictures) / _LINE_PIXELS)
        for picture in block.pictures:
            self.prose(picture.caption and f"{picture.title}. {picture.caption}", "note")


def _number_format(value: float) -> str:
    """Five digits are shown. The cell holds them all."""
    size = abs(value)
    if size >= 1e10 or 0 < size < 1e-4:
        return _SCIENTIFIC
    return _FIXED[0 if size % 1 == 0 else max(4 - math.floor(math.log10(size)), 0)]


def _rows(sheet: _Sheet, table: Table) -> None:
    for place, field in enumerate(table.fields):
        sheet.text(place, field.heading, "right")
    if len(table) > MOST_ROWS:
        sheet.text(len(table.fields), f"A sheet has room for only the first {MOST_ROWS:,} rows.")
    sheet.sheet.freeze_panes(1, 0)
    write_numbers(
        sheet.sheet, 1, [np.asarray(each.values[:MOST_ROWS], float) for each in table.fields]
    )


def _calculator(sheet: _Sheet, fit: Fit) -> None:
    """The inputs start as those of the first row used."""
    names, row = list(fit.model.design.kinds), int(fit.problem.sample.rows[0])
    try:
        formula = spreadsheet.formula(fit, {name: f"B{at}" for at, name in enumerate(names, 3)})
    except LinregError as error:
        sheet.prose(str(error), "prose")
        return
    sheet.prose("Change the shaded cells. A blank or an unknown level gives #N/A.", "note")
    sheet.row += 1
    for column in map(fit.problem.input, names):
        sheet.text(0, column.name)
        if column.kind is Kind.CATEGORY or not math.isfinite(column.values[row]):
            sheet.text(1, column.text(row), "input")
        else:
            is_date = column.kind is Kind.DATE
            value = AllDigits(column.values[row] + SERIAL_OF_1970 * is_date)
            sheet.sheet.write_number(
                sheet.row, 1, value, sheet.styles["date" if is_date else "input"]
            )
        sheet.row += 1
    sheet.text(0, f"Predicted {spreadsheet.predicted(fit)}", "left")
    sheet.sheet.write_formula(sheet.row, 1, formula, sheet.styles["right"], _first_value(fit))


def _first_value(fit: Fit) -> float | str:
    """What the formula gives, for a program that shows a workbook without calculating it."""
    response = fit.spec.formula.response
    undone = invert(response, fit.fitted[:1], fit.model.design.learned)
    value = float((fit.fitted if undone is None else undone)[0])
    return value + SERIAL_OF_1970 * spreadsheet.gives_date(fit) if math.isfinite(value) else "#NUM!"
