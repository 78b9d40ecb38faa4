"""Saving a dataset as an Excel workbook."""

import math
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import numpy as np

from linreg_gui import progress
from linreg_gui.data.dataset import Column, Dataset, Kind
from linreg_gui.data.read.types.dates import SERIAL_OF_1970
from linreg_gui.data.spelling import cell_texts
from linreg_gui.errors import LinregError
from linreg_gui.threads import in_background

CATEGORY_PROPERTY = "Linreg category"  # a document property that names a column of labels
SHEET_PROPERTY = "Linreg sheet"  # and one that names the sheet, whose empty rows are rows of gaps
MAX_ROWS, _MAX_COLUMNS, _MAX_CHARACTERS = 1_048_575, 16_384, 32_767

_EXCEL_DAYS = (61 - SERIAL_OF_1970, 2_958_466 - SERIAL_OF_1970)  # March 1900 to 9999
_CELLS_A_BLOCK = 8000


class AllDigits(float):
    """XlsxWriter formats numbers to 16 digits, and some need 17."""

    def __format__(self, spec: str) -> str:
        return float.__repr__(self).removesuffix(".0")


@contextmanager
def new_workbook(file: BinaryIO) -> Iterator[Any]:
    """Its sheets go to disk as they are written, so each is written from the top down."""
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
            book.set_custom_property(f"{CATEGORY_PROPERTY} {place + 1}", column.name[:255], "text")
    writers = [_cell_writer(book, sheet, column) for column in dataset.columns]
    step = max(1, _CELLS_A_BLOCK // len(dataset.columns))
    for start in range(0, len(dataset), step):
        progress.report("Saving", start / len(dataset))
        rows = np.arange(start, min(start + step, len(dataset)))
        block = zip(*(_cells(column, rows) for column in dataset.columns), strict=True)
        for row, cells in enumerate(block, start + 1):
            for place, cell in enumerate(cells):
                if isinstance(cell, str):
                    write_text(sheet, row, place, cell)
                elif cell is not None:
                    writers[place](row, place, cell)


def _width(column: Column) -> int:
    """In characters. A longer heading wraps."""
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


def _cell_writer(book: Any, sheet: Any, column: Column) -> Callable[[int, int, float], object]:
    style, shift = None, 0
    if column.kind is Kind.DATE:
        timed = (np.floor(column.values) < column.values).any()
        style = book.add_format({"num_format": "yyyy-mm-dd" + " hh:mm:ss" * bool(timed)})
        shift = SERIAL_OF_1970
    return lambda row, place, value: sheet.write_number(row, place, AllDigits(value + shift), style)


def _cells(column: Column, rows: np.ndarray) -> list[str | float | None]:
    """A number where Excel has one for the cell, and otherwise its text."""
    if column.kind is Kind.CATEGORY:
        return list(cell_texts(column, rows).to_pylist())
    low, high = _EXCEL_DAYS if column.kind is Kind.DATE else (-math.inf, math.inf)
    return [
        value if low < value < high else column.text(row) or None
        for row, value in enumerate(column.values[rows].tolist(), rows[0])
    ]
