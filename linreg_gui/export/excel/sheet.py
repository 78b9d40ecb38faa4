"""One sheet of a workbook, with columns as wide as what they hold."""

import io
import math
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from linreg_gui import progress
from linreg_gui.arrays import Floats
from linreg_gui.data.write.workbook import AllDigits, write_text
from linreg_gui.export.report.blocks import Pictures
from linreg_gui.present import format as show
from linreg_gui.present.table import Field, Table
from linreg_gui.words import encodable, xml_safe

_WIDTH, _WIDEST = 13, 70  # of a column, in characters
_PAGE = 110  # the least width of a paragraph
_MIN_FOR_WORDS = 60  # and of a table's last column, if it holds sentences
_LINE_POINTS, _LINE_PIXELS = 15, 20
_LONGEST_TEXT = 32_000
_FIXED = ["#,##0" + f".{'0' * decimals}".rstrip(".") for decimals in range(9)]
_SCIENTIFIC, _PERCENT = "0.000E+00", "0.0%"
_SHADE = {"bold": True, "bottom": 1, "bg_color": "#e9f0fd"}
_INPUT = {"bg_color": "#fdf4dd", "border": 1, "border_color": "#dfe3ea", "align": "right"}
_STYLES: dict[str, dict[str, object]] = {
    "title": {"bold": True, "font_size": 16},
    "heading": {"bold": True, "font_size": 12},
    "left": _SHADE | {"indent": 1},
    "right": _SHADE | {"align": "right"},
    "prose": {"text_wrap": True, "valign": "top"},
    "note": {"text_wrap": True, "valign": "top", "font_color": "#5b6678"},
    "words": {"text_wrap": True, "valign": "top", "align": "left", "indent": 1},
    "name": {"indent": 1},
    "number": {"valign": "top", "align": "right"},
    "input": _INPUT,
}


class Styles:
    """A workbook's formats, each made when it is first wanted."""

    def __init__(self, book: Any) -> None:
        self._book = book
        self._made: dict[tuple[str, str], Any] = {}

    def get(self, name: str, numbers: str = "General") -> Any:
        if (name, numbers) not in self._made:
            style = _STYLES[name] | {"num_format": numbers}
            self._made[name, numbers] = self._book.add_format(style)
        return self._made[name, numbers]


class Sheet:
    """A worksheet that is written from the top down, since its rows are not kept in memory."""

    def __init__(self, book: Any, styles: Styles, title: str, widths: Sequence[int]) -> None:
        self.sheet, self.styles, self.row = book.add_worksheet(title), styles, 0
        self._widths = [*widths, *[_WIDTH] * math.ceil(_PAGE / _WIDTH)]
        for place, width in enumerate(self._widths):
            self.sheet.set_column(place, place, width)
        self.sheet.set_landscape()
        self.sheet.fit_to_pages(1, 0)

    def line(self, text: str, style: str) -> None:
        self.text(0, text, style)
        self.row += 1

    def text(self, place: int, text: str, style: str) -> None:
        write_text(
            self.sheet, self.row, place, encodable(text[:_LONGEST_TEXT]), self.styles.get(style)
        )

    def number(self, place: int, value: float, style: str, numbers: str) -> None:
        self.sheet.write_number(self.row, place, AllDigits(value), self.styles.get(style, numbers))

    def prose(self, text: str, style: str = "prose") -> None:
        if text:
            self._set_height(self._spread(0, text, style, _PAGE))
            self.row += 1

    def cells(self, table: Table) -> None:
        for place, field in enumerate(table.fields):
            self.text(place, field.heading, "right" if field.style else "left")
        for at in range(len(table)):
            self.row += 1
            if at % 200 == 0:
                progress.report("Writing the workbook", at / len(table))
            self._set_height(
                max(self._cell(table, place, at) for place in range(len(table.fields)))
            )
        self.row += 1

    def pictures(self, block: Pictures) -> None:
        left = 0
        for picture in block.pictures:
            # The picture's own dots per inch bring it back to its size.
            how = {"image_data": io.BytesIO(picture.png), "description": xml_safe(picture.title)}
            self.sheet.insert_image(self.row, 0, "plot.png", how | {"x_offset": left})
            left += picture.size[0] + 16
        self.row += math.ceil(max(picture.size[1] for picture in block.pictures) / _LINE_PIXELS)
        for picture in block.pictures:
            self.prose(picture.caption and f"{picture.title}. {picture.caption}", "note")

    def _cell(self, table: Table, place: int, at: int) -> int:
        """Write one cell of a table, and return how many lines it takes."""
        field = table.fields[place]
        value = field.values[at]
        if not isinstance(value, str):
            if math.isfinite(value):
                self.number(place, value, "number", _format_in(field, value))
        elif field.style:
            self.text(place, value, "number")
        else:
            runs_on = _runs_on(table, field) and len(value) + 3 > self._widths[place]
            return self._spread(place, value, "words", _MIN_FOR_WORDS if runs_on else 0)
        return 1

    def _spread(self, place: int, text: str, style: str, least: int) -> int:
        """Write text over enough columns to be `least` wide, and return its lines."""
        sums = enumerate(accumulate(self._widths[place:]), place)
        last, width = next((end, total) for end, total in sums if total >= least)
        if last > place:
            self.sheet.merge_range(self.row, place, self.row, last, "", self.styles.get(style))
        self.text(place, text, style)
        return math.ceil(len(text) / (width - 3))

    def _set_height(self, lines: int) -> None:
        """Make the row tall enough, since a merged cell does not grow to hold its text."""
        if lines > 1:
            self.sheet.set_row(self.row, min(_LINE_POINTS * lines + 2, 409))


def widths_for(tables: Sequence[Table]) -> list[int]:
    widths = [_WIDTH] * max((len(table.fields) for table in tables), default=0)
    for table in tables:
        for place, field in enumerate(table.fields):
            if not _runs_on(table, field):
                texts = () if field.style else map(str, field.values)
                widths[place] = max(widths[place], width_for([field.heading, *texts]))
    return widths


def width_for(texts: Sequence[str]) -> int:
    return min(max([_WIDTH, *(len(text) + 3 for text in texts)]), _WIDEST)


def format_for(values: Floats) -> str:
    """Choose one number format for a column, so that its points line up."""
    sizes = np.abs(values[:1000])
    sizes = sizes[np.isfinite(sizes)]
    return _number_format(float(np.quantile(sizes, 0.9))) if len(sizes) else "General"


def _number_format(value: float) -> str:
    """Choose the number format that shows five digits of a value."""
    size = abs(value)
    if size >= 1e10 or 0 < size < 1e-4:
        return _SCIENTIFIC
    return _FIXED[max(4 - math.floor(math.log10(size)), 0) if size else 0]


def _format_in(field: Field, value: float) -> str:
    """Choose a cell's number format. A number with few digits stands as it is."""
    if field.style in (show.p_value, show.percent):
        return show.P_VALUE_FORMAT if field.style is show.p_value else _PERCENT
    return "General" if float(f"{value:.9g}") == value else _number_format(value)


def _runs_on(table: Table, field: Field) -> bool:
    """Say whether a field's words may spread over the empty columns to its right."""
    return field is table.fields[-1] and not field.style
