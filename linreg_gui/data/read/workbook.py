"""Reading a sheet of an Excel or OpenDocument workbook."""

import datetime
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import python_calamine as calamine

from linreg_gui import progress
from linreg_gui.data import arrow, size_limits
from linreg_gui.data.dataset import number_text
from linreg_gui.data.read.assemble import Grid, from_grid
from linreg_gui.data.read.cells import NO_ROWS, NO_TEXTS, PADDING, Cells, trimmed
from linreg_gui.data.read.layout.first_rows import HEAD_ROWS
from linreg_gui.data.read.layout.header import Layout, find_layout
from linreg_gui.data.read.options import Note, Reading, ReadOptions
from linreg_gui.data.read.types.values import is_value
from linreg_gui.data.spelling import guarded
from linreg_gui.data.write.workbook import CATEGORY_PROPERTY, SHEET_PROPERTY, property_text
from linreg_gui.errors import LinregError
from linreg_gui.threads import in_background
from linreg_gui.words import quoted

_CELLS_A_BLOCK = 40_000
_COVER_ROWS = 40
_LAID_OUT_BYTES = (
    5_000_000  # a larger file is a program's export, not worth a pass for merged cells
)
_PASSWORD = "It is protected by a password. Open it in a spreadsheet, and save a copy without one."
_TOO_LARGE = (
    "The sheet spans more than 100,000,000 cells, which is the limit. Delete any stray cell far "
    "from the table, or save the table as CSV."
)
_DAMAGED = "The workbook is damaged or cut short. Save or download it again."


def read_workbook(path: Path, options: ReadOptions, most_rows: int | None) -> Reading:
    _check_package(path)
    progress.report("Opening the workbook")
    try:
        book, sheet = in_background(lambda name: _open(path, name), options.sheet)
        with book:
            sheets = tuple(
                s.name for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet
            )
            properties = book.workbook_properties.custom_properties
    except calamine.PasswordError as error:
        raise LinregError(_PASSWORD) from error
    except (calamine.CalamineError, OSError) as error:
        raise LinregError(_TOO_LARGE if "Cell limit" in str(error) else _DAMAGED) from error
    marked = {name for key, name in properties.items() if key.startswith(CATEGORY_PROPERTY)}
    grid = _grid(sheet, options, most_rows)
    grid.categories = {
        at for at, name in enumerate(grid.layout.names) if property_text(name) in marked
    }
    grid.keep_empty = properties.get(SHEET_PROPERTY) == sheet.name
    reading = from_grid(grid, options)
    notes = reading.notes
    if len(sheets) > 1 and options.sheet is None:
        others = quoted(name for name in sheets if name != sheet.name)
        notes = (Note(f"Read the sheet “{sheet.name}”. The workbook also has {others}."), *notes)
    decided = msgspec.structs.replace(reading.options, sheet=sheet.name)
    # Formulas, formats, charts and comments are not read, and any workbook may have them.
    return replace(reading, notes=notes, options=decided, sheets=sheets, holds_more=True)


def _check_package(path: Path) -> None:
    with path.open("rb") as file:
        if file.read(2) != b"PK":
            return
    try:
        with zipfile.ZipFile(path) as package:
            parts = package.infolist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise LinregError(_DAMAGED) from error
    if any(part.flag_bits & 1 for part in parts):
        raise LinregError(_PASSWORD)
    if not any(p.filename.lower().startswith("xl") or p.filename == "content.xml" for p in parts):
        raise LinregError("It is a zip archive or a document, not a workbook. Unpack it first.")
    size_limits.check_unpacked(sum(part.file_size for part in parts))
    size_limits.check_memory(2 * max(part.file_size for part in parts))


def _book(path: Path) -> calamine.CalamineWorkbook:
    try:
        with path.open("rb") as file:  # by its content, whatever its name ends in
            return calamine.CalamineWorkbook.from_filelike(file)
    except calamine.CalamineError:  # only by its name does calamine tell that it has a password
        return calamine.CalamineWorkbook.from_path(path)


def _open(path: Path, name: str | None) -> tuple[calamine.CalamineWorkbook, calamine.CalamineSheet]:
    book = _book(path)
    merged = path.stat().st_size <= _LAID_OUT_BYTES
    if name is not None:
        fits = [
            other for other in book.sheet_names if other.strip().lower() == name.strip().lower()
        ]
        if not fits:
            raise LinregError(f"It has no sheet “{name}”, only {quoted(book.sheet_names, 20)}.")
        return book, _sheet(book, name if name in fits else fits[0], merged)
    shown_first = sorted(
        book.sheets_metadata, key=lambda s: s.visible != calamine.SheetVisibleEnum.Visible
    )
    cover = None
    for entry in shown_first:
        if cover and entry.visible != calamine.SheetVisibleEnum.Visible:
            break
        if entry.typ == calamine.SheetTypeEnum.WorkSheet:
            sheet = _sheet(book, entry.name, merged)
            if sheet.start is not None and any(map(any, sheet.iter_rows())):
                if not _is_cover(sheet):
                    return book, sheet
                cover = cover or sheet
    if cover is None:
        raise LinregError("It is empty: none of its sheets holds anything.")
    return book, cover


def _sheet(book: calamine.CalamineWorkbook, name: str, merged: bool) -> calamine.CalamineSheet:
    try:
        return book.get_sheet_by_name(name, load_merged_cells=merged)
    except calamine.MergedCellsNotSupported:
        return book.get_sheet_by_name(name, load_merged_cells=False)


def _is_cover(sheet: calamine.CalamineSheet) -> bool:
    """A few lines of text, with no table among them."""
    if sheet.height > _COVER_ROWS:
        return False
    rows = [[_text(cell) for cell in row if cell != ""] for row in sheet.iter_rows()]
    return all(len(row) < 2 and not any(map(is_value, row)) for row in rows)


def _tall_cells(sheet: calamine.CalamineSheet, start: int) -> list[tuple[int, int, int]]:
    """Cells of the data that are merged down a column: the first row, the last, and the column."""
    try:
        ranges = sheet.merged_cell_ranges
    except (calamine.MergedCellsNotSupported, calamine.MergedCellsNotLoaded):
        return []
    return [(a, b, left) for (a, left), (b, right) in ranges if left == right and start <= a < b]


def _filled_down(
    rows: Iterable[list[Any]], start: int, tall: list[tuple[int, int, int]], end: int
) -> Iterator[list[Any]]:
    """A merged cell is stored in its first row, but stands for all. `end` is the last column."""
    starting = defaultdict(list)
    for first, last, column in tall:
        starting[first].append((last, column - end - 1))
    running: list[tuple[int, int, Any]] = []
    for at, row in enumerate(rows, start):
        running = [cell for cell in running if cell[0] >= at]
        for _, place, value in running:
            row[place] = value
        running += [(last, p, row[p]) for last, p in starting.get(at, ()) if -len(row) <= p < 0]
        yield row


def _grid(sheet: calamine.CalamineSheet, options: ReadOptions, most_rows: int | None) -> Grid:
    if sheet.start is None:
        raise LinregError(f"The sheet “{sheet.name}” is empty.")
    size_limits.check_table(sheet.height, sheet.width)
    rows = sheet.iter_rows(preserve_errors=True, empty_as_none=True)
    top = list(
        islice(rows, sheet.start[0] + max(24, min(HEAD_ROWS, _CELLS_A_BLOCK // sheet.width)))
    )
    layout = _layout(top, options)
    body: Iterator[list[Any]] = chain(top[layout.start :], rows)
    if tall := _tall_cells(sheet, layout.start):
        body = _filled_down(body, layout.start, tall, sheet.start[1] + sheet.width - 1)
        layout.notes.append(Note("Cells that are merged down a column count in all their rows."))
    body = islice(body, most_rows and most_rows + HEAD_ROWS)
    parts: list[list[Cells]] = [[] for _ in top[0]]
    count = 0
    while block := list(islice(body, max(16, _CELLS_A_BLOCK // sheet.width))):
        progress.report("Reading", min(count / sheet.height, 1))
        for column, cells in zip(parts, zip(*block, strict=True), strict=True):
            column.append(_cells(cells, count))
        count += len(block)
    return Grid([_joined(column) for column in parts], layout)


def _layout(top: list[list[Any]], options: ReadOptions) -> Layout:
    head = [[_text(cell).strip(PADDING) for cell in row] for row in top]
    layout = find_layout(head, options)
    if layout.header is None and options.header_row is None:
        first, *below = ({type(cell) for cell in row} - {type(None)} for row in top[layout.start :])
        if first == {str} and below and all(float in row for row in below):  # names such as "1"
            return find_layout(head, msgspec.structs.replace(options, header_row=layout.start + 1))
    return layout


def _cells(cells: tuple[Any, ...], start: int) -> Cells:
    if set(map(type, cells)) <= {float, int, type(None)}:
        return Cells(NO_TEXTS, np.array(cells, float))
    numbers = np.array([cell if type(cell) in (float, int) else None for cell in cells], float)
    places = np.flatnonzero(np.isnan(numbers))
    # Guarded as in a text file, since the columns are typed in the same way.
    texts = trimmed(arrow.strings([_text(cells[at]) for at in places.tolist()]))
    written = ~Cells(texts).empty()
    texts = arrow.take(texts, written)
    apostrophe = pc.starts_with(texts, "'")
    texts = pc.if_else(pc.or_(apostrophe, pc.starts_with(texts, "=")), guarded(texts), texts)
    return Cells(texts, numbers, places[written] + start)


def _joined(parts: list[Cells]) -> Cells:
    return Cells(
        pa.concat_arrays([NO_TEXTS, *(part.texts for part in parts)]),
        np.concatenate([np.empty(0), *(p.numbers for p in parts if p.numbers is not None)]),
        np.concatenate([NO_ROWS, *(part.rows for part in parts)]),
    )


def _text(cell: object) -> str:
    match cell:
        case str():
            return cell
        case None:
            return ""
        case bool():
            return str(cell).upper()
        case float():
            return number_text(cell)
        case calamine.CellError():
            return cell.value
        case datetime.timedelta():
            minutes, seconds = divmod(round(cell.total_seconds(), 3), 60)
            return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
    return str(cell)
