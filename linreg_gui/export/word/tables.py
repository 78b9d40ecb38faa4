"""A Grid as a Word table: three rules, headings that repeat, and numbers lined up."""

from docx.document import Document
from docx.enum.section import WD_ORIENT
from docx.oxml import parse_xml
from docx.shared import Mm

from linreg_gui import progress
from linreg_gui.export.grid import measure
from linreg_gui.export.grid.text import SYMBOLS
from linreg_gui.export.templating import render
from linreg_gui.export.word.document import (
    CAPTION,
    NOTE,
    TABLE_POINTS,
    TEXT_WIDTH,
    clean,
    document_bytes,
    new_document,
    write_caption,
)
from linreg_gui.present.publish.grid import Grid

_ROOM = TEXT_WIDTH.pt / TABLE_POINTS  # in ems
_LANDSCAPE_ROOM = Mm(261).pt / TABLE_POINTS
_MIN_AT_AN_END = 4  # lines that a break leaves on either page
_MAX_KEPT_WHOLE = 12  # lines; a longer table may run over pages


def grid_document(grid: Grid) -> bytes:
    """Write a document that holds the one table, on its side if that keeps the table whole."""
    document, room = new_document(grid.title, "", "Times New Roman"), _ROOM
    if measure.least_width(grid) > room * 1.1:
        page = document.sections[0]
        page.page_width, page.page_height = page.page_height, page.page_width
        page.orientation, room = WD_ORIENT.LANDSCAPE, _LANDSCAPE_ROOM
    add_grid(document, grid, 1, room)
    return document_bytes(document)


def add_grid(document: Document, grid: Grid, number: int, room: float | None = None) -> None:
    """Add a captioned table. Given no room, it stretches across an upright page."""
    for at, part in enumerate(measure.parts(grid, (room or _ROOM) * measure.MAX_SQUEEZE)):
        width = _ROOM if room is None else min(room, measure.own_width(part, room))
        caption = document.add_paragraph(f"Table {number} (continued)" if at else "", CAPTION)
        caption.paragraph_format.keep_with_next = True
        if not at:
            write_caption(caption, "Table", number, grid.title)
        note = document.add_paragraph(style=NOTE)
        note._element.addprevious(parse_xml(_table_xml(part, width)))
        if part.note:
            note.add_run("Note. ").italic = True
            note.add_run(clean(part.note))
        else:
            note.paragraph_format.space_after = note.paragraph_format.space_before = 0


def _table_xml(grid: Grid, room: float) -> str:
    """Write the table as XML, which is many times quicker than python-docx's cells."""
    progress.check()
    columns, count = range(len(grid.headings)), len(grid.lines)
    is_whole = count <= _MAX_KEPT_WHOLE and measure.natural_width(grid) < 2 * _ROOM
    is_held = [  # to the line above
        is_whole or line.attached or not _MIN_AT_AN_END <= at <= count - _MIN_AT_AN_END
        for at, line in enumerate(grid.lines[1:], 1)
    ]
    half_points = measure.type_size(grid, room, 2 * TABLE_POINTS)
    values = {
        "size": None if half_points == 2 * TABLE_POINTS else half_points,
        "grid": grid,
        "widths": measure.widths(grid, room * 2 * TABLE_POINTS / half_points),
        "margins": [measure.right_margins(grid, column) for column in columns],
        "overhangs": [measure.overhang(grid, column) for column in columns],
        "leads": [*is_held, bool(grid.note)],
        "twips": lambda ems: round(ems * half_points * 10),
        "clean": clean,
        "symbols": SYMBOLS,
    }
    return render("grid.xml.j2", values)
