"""A Grid as a Word table: three rules, headings that repeat, and numbers lined up."""

from docx.document import Document
from docx.oxml import parse_xml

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
_MAX_KEPT_WHOLE = 12  # lines; a longer table may run over pages


def grid_document(grid: Grid) -> bytes:
    document = new_document(grid.title, "", "Times New Roman")
    add_grid(document, grid, 1, stretched=False)
    return document_bytes(document)


def add_grid(document: Document, grid: Grid, number: int, stretched: bool = True) -> None:
    for at, part in enumerate(measure.parts(grid, _ROOM)):
        caption = document.add_paragraph(f"Table {number} (continued)" if at else "", CAPTION)
        caption.paragraph_format.keep_with_next = True
        if not at:
            write_caption(caption, "Table", number, grid.title)
        note = document.add_paragraph(style=NOTE)
        note._element.addprevious(parse_xml(_table_xml(part, stretched)))
        if part.note:
            note.add_run("Note. ").italic = True
            note.add_run(clean(part.note))
        else:
            note.paragraph_format.space_after = note.paragraph_format.space_before = 0


def _table_xml(grid: Grid, stretched: bool) -> str:
    """Write the table as XML, which is many times quicker than python-docx's cells."""
    progress.check()
    columns, count = range(len(grid.headings)), len(grid.lines)
    room = _ROOM if stretched else min(_ROOM, measure.natural_width(grid) + 2 * len(columns))
    is_whole = count <= _MAX_KEPT_WHOLE and measure.natural_width(grid) < 2 * _ROOM
    values = {
        "grid": grid,
        "widths": measure.widths(grid, room),
        "margins": [measure.right_margins(grid, column) for column in columns],
        "overhangs": [measure.overhang(grid, column) for column in columns],
        "leads": [is_whole or line.attached for line in grid.lines[1:]] + [bool(grid.note)],
        "twips": lambda ems: round(ems * TABLE_POINTS * 20),
        "clean": clean,
        "symbols": SYMBOLS,
    }
    return render("grid.xml.j2", values)
