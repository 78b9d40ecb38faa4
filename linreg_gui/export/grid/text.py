"""A Grid as HTML, Markdown and plain text. In each, a user's text stays text."""

import re

from linreg_gui.export.grid import measure
from linreg_gui.export.table_text import as_markdown, as_tsv, markdown_text
from linreg_gui.export.templating import render
from linreg_gui.present.publish.grid import Grid
from linreg_gui.present.table import Field, Table, words
from linreg_gui.words import xml_safe

FONT_PIXELS = 12
ROOM = 680 / FONT_PIXELS  # in ems
SYMBOLS = {"B", "SE", "M", "SD", "N", "F", "df", "p", "t", "R²"}  # set in italics
_DIRECTION_MARKS = re.compile("[\u202a-\u202e\u2066-\u2069]")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]+(?:[ _][\u0590-\u08ff]+)*")


def safe_html(html: str) -> str:
    """Keep a name in Hebrew or Arabic from turning round the numbers and signs that follow it."""
    return _RIGHT_TO_LEFT.sub("\\g<0>\u200e", _DIRECTION_MARKS.sub("", xml_safe(html)))


def page_parts(grid: Grid) -> list[Grid]:
    return measure.parts(grid, ROOM * measure.MAX_SQUEEZE)


def grid_html(
    grid: Grid, number: str = "", stretched: bool = False, rows: range | None = None
) -> str:
    """Write a captioned table whose styles are all its own, so that it pastes as it looks.

    If it is `stretched`, it has a page's width. Given some `rows`, it has the widths of the whole.
    """
    columns = range(len(grid.headings))
    size = measure.type_size(grid, ROOM, FONT_PIXELS) if stretched else FONT_PIXELS
    room = ROOM * FONT_PIXELS / size if stretched else measure.own_width(grid, ROOM)
    values = {
        "rows": range(len(grid.lines)) if rows is None else rows,
        "size": size,
        "grid": grid,
        "number": number,
        "width": "100%" if stretched else round(room * FONT_PIXELS),
        "shares": [f"{100 * width / room:.1f}%" for width in measure.widths(grid, room)],
        "margins": [measure.right_margins(grid, column) for column in columns],
        "overhangs": [measure.overhang(grid, column) for column in columns],
        "pixels": lambda ems: round((ems + measure.GUTTER / 2) * size),
        "is_unbroken": measure.is_unbroken,
        "breakable": measure.breakable,
        "symbols": SYMBOLS,
    }
    return safe_html(render("grid.html.j2", values))


def grid_page(grid: Grid) -> str:
    """Write a web page that holds the one table."""
    return render("grid_page.html.j2", {"title": xml_safe(grid.title), "table": grid_html(grid)})


def as_table(grid: Grid, indent: str = "") -> Table:
    columns = [grid.column(at) for at in range(len(grid.headings))]
    columns[0] = [indent + line.cells[0] if line.indented else line.cells[0] for line in grid.lines]
    described = zip(grid.flat_headings(), columns, grid.numeric, strict=True)
    fields = (Field(h, texts) if numeric else words(h, texts) for h, texts, numeric in described)
    return Table(grid.title, tuple(fields), grid.note)


def grid_tsv(grid: Grid) -> str:
    return as_tsv(as_table(grid))


def grid_markdown(grid: Grid) -> str:
    table = as_markdown(as_table(grid, indent="· "))
    note = f"\n*Note.* {markdown_text(grid.note)}\n" if grid.note else ""
    return f"**{markdown_text(grid.title)}**\n\n{table}{note}"
