"""The sheet with a line for each row of the fit, written fast enough for a million."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linreg_gui import progress
from linreg_gui.arrays import Ints
from linreg_gui.data.dataset import Column, Kind, numbers
from linreg_gui.data.spelling import cell_texts
from linreg_gui.data.write.workbook import MAX_ROWS
from linreg_gui.export.excel.sheet import Sheet, Styles, format_for, width_for
from linreg_gui.present.fit.tables import row_table
from linreg_gui.stats.result import Fit
from linreg_gui.stats.selection.candidates import naming_column

_ROWS_A_BLOCK = 5000
_LONGEST_NAME = 255
_ESCAPES = (
    ("&", "&amp;"),
    ("<", "&lt;"),
    (">", "&gt;"),
    ("_(x[0-9a-fA-F]{4}_)", r"_x005F_\1"),  # Excel reads these as codes
    (r"[\x00-\x1f\x{fffe}\x{ffff}]", " "),
)


def write_rows(book: Any, styles: Styles, fit: Fit) -> None:
    rows = fit.problem.sample.rows[:MAX_ROWS]
    columns = [numbers(each.heading, each.values[:MAX_ROWS]) for each in row_table(fit).fields]
    formats = ["General", *(format_for(each.values) for each in columns[1:])]
    if (naming := naming_column(fit.problem)) is not None:
        columns.insert(1, naming.at(rows))
        formats.insert(1, "0")
    some = range(min(len(rows), 100))
    texts = ([each.text(row) for row in some] if each.levels else [] for each in columns)
    widths = [width_for([each.name, *own]) for each, own in zip(columns, texts, strict=True)]
    sheet = Sheet(book, styles, "Rows", widths)
    for place, column in enumerate(columns):
        sheet.text(place, column.name, "left" if column.levels else "right")
    if fit.n > MAX_ROWS:
        sheet.text(len(columns), f"A sheet has room for only the first {MAX_ROWS:,} rows.", "left")
    sheet.sheet.freeze_panes(1, 0)
    write_columns(sheet, columns, formats)


def write_columns(sheet: Sheet, columns: Sequence[Column], formats: Sequence[str]) -> None:
    """The rest of a sheet, under its headings. After the first column, gaps leave cells empty.

    XlsxWriter takes 5 µs a cell, so only the last row goes through it. It holds that row back
    until the book is closed, and the others are put in its file meanwhile.
    """
    last = sheet.row = len(columns[0])
    for place, (column, shown) in enumerate(zip(columns, formats, strict=True)):
        if column.kind is Kind.CATEGORY:
            sheet.text(place, column.text(last - 1)[:_LONGEST_NAME], "name")
        elif np.isfinite(column.values[-1]):
            sheet.number(place, column.values[-1], "number", shown)
    styles = [
        sheet.styles.get("name") if each.levels else sheet.styles.get("number", shown)
        for each, shown in zip(columns, formats, strict=True)
    ]
    for start in range(0, last - 1, _ROWS_A_BLOCK):
        progress.report("Writing the workbook", start / last)
        block = np.arange(start, min(start + _ROWS_A_BLOCK, last - 1))
        sheet.sheet.row_data_fh.write(_rows_xml(block, columns, styles))


def _rows_xml(block: Ints, columns: Sequence[Column], styles: Sequence[Any]) -> str:
    from xlsxwriter.utility import xl_col_to_name

    rows, cells = pa.array(block + 2).cast(pa.string()), []
    for place, (column, style) in enumerate(zip(columns, styles, strict=True)):
        opening = f'<c r="{xl_col_to_name(place)}', rows, f'" s="{style._get_xf_index()}"'
        cells.append(pc.binary_join_element_wise(*opening, *_content(column, block), ""))
    parts = '<row r="', rows, '">', *cells, "</row>"
    return "".join(pc.binary_join_element_wise(*parts, "", null_handling="replace").to_pylist())


def _content(column: Column, block: Ints) -> tuple[str, pa.Array, str]:
    if column.kind is Kind.CATEGORY:
        texts = cell_texts(column, block, _escaped)
        return ' t="inlineStr"><is><t xml:space="preserve">', texts, "</t></is></c>"
    values = column.values[block]
    return "><v>", pa.array(values, mask=~np.isfinite(values)).cast(pa.string()), "</v></c>"


def _escaped(texts: pa.Array) -> pa.Array:
    texts = pc.utf8_slice_codeunits(texts, 0, _LONGEST_NAME)
    for pattern, replacement in _ESCAPES:
        texts = pc.replace_substring_regex(texts, pattern, replacement)
    return texts
