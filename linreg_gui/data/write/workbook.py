"""Saving a dataset as an Excel workbook."""

import math
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, BinaryIO

import numpy as np

from linreg_gui import progress
from linreg_gui.data.dataset import Column, Dataset, Kind
from linreg_gui.data.read.types.dates import SERIAL_OF_1970
from linreg_gui.data.spelling import cell_texts
from linreg_gui.errors import LinregError
from linreg_gui.threads import in_background
from linreg_gui.words import xml_safe

CATEGORY_PROPERTY = "Linreg category"  # a document property that names a column of labels
SHEET_PROPERTY = "Linreg sheet"  # and one that names the sheet, whose empty rows are rows of gaps
MAX_ROWS, _MAX_COLUMNS, _MAX_CHARACTERS = 1_048_575, 16_384, 32_767

_EXCEL_DAYS = (61 - SERIAL_OF_1970, 2_958_466 - SERIAL_OF_1970)  # March 1900 to 9999
_CELLS_A_BLOCK = 8000


class AllDigits(float):
    """A float that is written with every digit. XlsxWriter asks for 16, and some need 17."""

    def __format__(self, spec: str) -> str:
        return float.__repr__(self).removesuffix(".0")


@contextmanager
def new_workbook(file: BinaryIO) -> Iterator[Any]:
    """Open a workbook whose rows go to disk at once, so each sheet is written from the top."""
    import xlsxwriter

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        book = xlsxwriter.Workbook(
            file, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        )
        try:
            yield book
            in_background(lambda _: book.close(), None)
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from error
        finally:
            for sheet in book.worksheets():
                sheet.row_data_fh.close()


def write_workbook(dataset: Dataset, file: BinaryIO) -> None:
    _check_fits(dataset)
    with new_workbook(file) as book:
        _fill(book, book.add_worksheet("Data"), dataset)


def _check_fits(dataset: Dataset) -> None:
    way_out = "Save the table as CSV or Parquet instead."
    if len(dataset) > MAX_ROWS or len(dataset.columns) > _MAX_COLUMNS:
        raise LinregError(
            f"An Excel sheet holds {MAX_ROWS:,} rows and {_MAX_COLUMNS:,} columns, and this "
            f"table has {len(dataset):,} and {len(dataset.columns):,}. {way_out}"
        )


def _fill(book: Any, sheet: Any, dataset: Dataset) -> None:
    bold = book.add_format({"bold": True, "text_wrap": True, "valign": "top"})
    sheet.freeze_panes(1, 0)
    book.set_custom_property(SHEET_PROPERTY, sheet.name, "text")
    for place, column in enumerate(dataset.columns):
        sheet.set_column(place, place, _width(column))
        write_text(sheet, 0, place, column.name, bold)
        if column.kind is Kind.CATEGORY:
            key = f"{CATEGORY_PROPERTY} {place + 1}"
            book.set_custom_property(key, property_text(column.name), "text")
    write_columns(sheet, dataset.columns, [_style(book, column) for column in dataset.columns])


def property_text(name: str) -> str:
    """Spell a column's name as a document property can hold it."""
    return xml_safe(name[:255])


def write_columns(sheet: Any, columns: Sequence[Column], styles: Sequence[object]) -> None:
    """Write columns under a sheet's first row, each in its own style. A gap is an empty cell."""
    length, step = len(columns[0]), max(1, _CELLS_A_BLOCK // len(columns))
    for start in range(0, length, step):
        progress.report("Writing the workbook", start / length)
        rows = np.arange(start, min(start + step, length))
        block = zip(*(_cells(column, rows) for column in columns), strict=True)
        for row, cells in enumerate(block, start + 1):
            for place, cell in enumerate(cells):
                if isinstance(cell, float):
                    sheet.write_number(row, place, cell, styles[place])
                elif cell is not None:
                    write_text(sheet, row, place, cell, styles[place])


def _width(column: Column) -> int:
    """Choose a column's width, in characters. A longer heading wraps."""
    some = range(min(len(column), 100) if column.levels else 0)
    longest = max([len(column.name), *(len(column.text(row)) for row in some)])
    return min(max(longest + 2, 19 if column.kind is Kind.DATE else 13), 32)


def write_text(sheet: Any, row: int, place: int, text: str, style: object = None) -> None:
    if len(text) > _MAX_CHARACTERS:
        raise LinregError(
            f"An Excel cell holds {_MAX_CHARACTERS:,} characters, and one in column {place + 1} "
            f"has {len(text):,}. Save the table as CSV or Parquet instead."
        )
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for its own XML
        sheet.write_rich_string(row, place, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, place, text, style)


def _style(book: Any, column: Column) -> object:
    if column.kind is not Kind.DATE:
        return None
    timed = (np.floor(column.values) < column.values).any()
    return book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss" if timed else "yyyy-mm-dd"})


def _cells(column: Column, rows: np.ndarray) -> list[str | float | None]:
    """Give each cell as a number where Excel has one for it, and otherwise as its text."""
    if column.kind is Kind.CATEGORY:
        return list(cell_texts(column, rows).to_pylist())
    low, high = _EXCEL_DAYS if column.kind is Kind.DATE else (-math.inf, math.inf)
    shift = SERIAL_OF_1970 if column.kind is Kind.DATE else 0
    return [
        AllDigits(value + shift) if low < value < high else column.text(row) or None
        for row, value in enumerate(column.values[rows].tolist(), rows[0])
    ]
