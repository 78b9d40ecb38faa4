"""Reading a sheet of an Excel or OpenDocument workbook."""

import datetime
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
from linreg_gui.data.read.layout.first_rows import FIRST_ROWS
from linreg_gui.data.read.layout.header import Layout, find_layout
from linreg_gui.data.read.options import Note, Reading, ReadOptions
from linreg_gui.data.read.workbook.book import open_sheet
from linreg_gui.data.read.workbook.survey import Merge, Survey
from linreg_gui.data.spelling import guarded
from linreg_gui.data.write.workbook import CATEGORY_PROPERTY, SHEET_PROPERTY
from linreg_gui.errors import LinregError
from linreg_gui.threads import in_background
from linreg_gui.words import counted, quoted

_CELLS_A_BLOCK = 40_000


def read_workbook(path: Path, options: ReadOptions, most_rows: int | None) -> Reading:
    progress.report("Opening the workbook")
    opened = in_background(lambda name: open_sheet(path, name), options.sheet)
    sheet, sheets, properties = opened.sheet, opened.sheets, opened.properties
    marked = {name for key, name in properties.items() if key.startswith(CATEGORY_PROPERTY)}
    grid = _grid(sheet, opened.survey, options, most_rows)
    grid.categories = {at for at, name in enumerate(grid.layout.names) if name[:255] in marked}
    grid.keep_empty = properties.get(SHEET_PROPERTY) == sheet.name
    reading = from_grid(grid, options)
    notes = reading.notes
    if len(sheets) > 1 and options.sheet is None:
        others = quoted(name for name in sheets if name != sheet.name)
        notes = (Note(f"Read the sheet “{sheet.name}”. The workbook also has {others}."), *notes)
    decided = msgspec.structs.replace(reading.options, sheet=sheet.name)
    # Formulas, formats, charts and comments are not read, and any workbook may have them.
    return replace(reading, notes=notes, options=decided, sheets=sheets)


def _survey_notes(survey: Survey, names: dict[int, str]) -> Iterator[Note]:
    """Say where the table differs from what the spreadsheet shows. `names` are by sheet column."""
    if survey.uncalculated:
        text = (
            f"The sheet has {counted(survey.uncalculated, 'formula')} that no spreadsheet has "
            "calculated, stored as 0 or as missing. Open it in a spreadsheet, and save it again."
        )
        yield Note(text, ambiguous=True)
    if survey.hidden_rows:
        text = (
            f"The sheet hides {counted(survey.hidden_rows, 'row')}, by a filter or by hand. "
            "Hidden rows were read like the others: filter here to leave them out."
        )
        yield Note(text, ambiguous=True)
    height = survey.lowest[0] - survey.top_left[0]
    mostly = sorted(at for at, count in survey.percents.items() if 2 * count > height)
    if percents := [names[at] for at in mostly if names.get(at)]:
        yield Note(f"Percentages were read as fractions, so 12% is 0.12, in {quoted(percents)}.")


def _filled_down(
    rows: Iterable[list[Any]], start: int, tall: list[Merge], end: int
) -> Iterator[list[Any]]:
    """Copy each merged cell from its first row to the others. `end` is the last column."""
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


def _grid(
    sheet: calamine.CalamineSheet, survey: Survey, options: ReadOptions, most_rows: int | None
) -> Grid:
    if sheet.start is None:
        raise LinregError(f"The sheet “{sheet.name}” is empty.")
    size_limits.check_table(sheet.height, sheet.width)
    rows = sheet.iter_rows(preserve_errors=True, empty_as_none=True)
    top = list(
        islice(rows, sheet.start[0] + max(24, min(FIRST_ROWS, _CELLS_A_BLOCK // sheet.width)))
    )
    layout = _layout(top, options)
    body: Iterator[list[Any]] = chain(top[layout.start :], rows)
    end = sheet.start[1] + sheet.width
    layout.notes += _survey_notes(survey, dict(enumerate(layout.names, end - len(layout.names))))
    if tall := [merge for merge in survey.merges if layout.start <= merge[0] < merge[1]]:
        body = _filled_down(body, layout.start, tall, end - 1)
        layout.notes.append(Note("Cells that are merged down a column count in all their rows."))
    body = islice(body, most_rows and most_rows + FIRST_ROWS)
    parts: list[list[Cells]] = [[] for _ in top[0]]
    count = 0
    while block := list(islice(body, max(16, _CELLS_A_BLOCK // sheet.width))):
        progress.report("Reading", min(count / sheet.height, 1))
        for column, cells in zip(parts, zip(*block, strict=True), strict=True):
            column.append(_cells(cells, count))
        count += len(block)
    return Grid([_joined(column) for column in parts], layout)


def _layout(top: list[list[Any]], options: ReadOptions) -> Layout:
    rows = [[_text(cell).strip(PADDING) for cell in row] for row in top]
    layout = find_layout(rows, options)
    if layout.header is None and options.header_row is None:
        first, *below = ({type(cell) for cell in row} - {type(None)} for row in top[layout.start :])
        if first == {str} and below and all(float in row for row in below):  # names such as "1"
            return find_layout(rows, msgspec.structs.replace(options, header_row=layout.start + 1))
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
            minutes, seconds = divmod(abs(round(cell.total_seconds(), 3)), 60)
            text = f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
            return f"-{text}" if cell.days < 0 else text
    return str(cell)
