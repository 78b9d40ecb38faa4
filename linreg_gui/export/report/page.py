"""A report as one page that needs no other file, or as pieces for laying out on paper."""

from base64 import b64encode
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from linreg_gui.export.grid import measure
from linreg_gui.export.grid.text import grid_html, page_parts, safe_html
from linreg_gui.export.report.blocks import Pictures, Report
from linreg_gui.export.report.layout import Heading, NumberedGrid, elements
from linreg_gui.export.templating import render
from linreg_gui.words import xml_safe

_MIN_ROWS, _MAX_ROWS_A_PAGE = 3, 64


class Flow(Enum):
    """How a piece goes on paper."""

    LEADS = auto()  # it belongs on the same page as the next
    BREAKS = auto()  # it may run over pages
    FLOATS = auto()  # it stays whole, and later pieces may fill the room that it cannot use


class Piece(NamedTuple):
    html: str
    flow: Flow
    table: NumberedGrid | None = None
    rows: range = range(0)  # those of the table that it holds
    is_continued: bool = False


def as_page(report: Report) -> str:
    values = {"title": xml_safe(report.title), "pieces": list(pieces(report))}
    return render("report.html.j2", values)


def style_sheet() -> str:
    return render("report.css", {})


def pieces(report: Report) -> Iterator[Piece]:
    """Split a report into pieces of HTML, arranged in tables so that Qt can lay them out."""
    yield Piece(_html(report), Flow.LEADS)
    for element in elements(report):
        if isinstance(element, NumberedGrid):
            for at, part in enumerate(page_parts(element.grid)):
                yield _table_piece(replace(element, grid=part), range(len(part.lines)), at > 0)
        else:
            flows = {Heading: Flow.LEADS, Pictures: Flow.FLOATS}
            yield Piece(_html(element), flows.get(type(element), Flow.BREAKS))


def split_table(piece: Piece, fits: Callable[[str], bool]) -> tuple[Piece, Piece] | None:
    """Split a table between lines: as many as fit, and the rest. None if too few would fit."""
    table, rows = piece.table, piece.rows
    if table is None:
        return None
    inner = rows[_MIN_ROWS : 1 - _MIN_ROWS]
    cuts = [row for row in inner if not table.grid.lines[row].attached]

    def head(cut: int) -> Piece:
        return _table_piece(table, range(rows.start, cut), piece.is_continued)

    count = bisect_left(cuts[:_MAX_ROWS_A_PAGE], True, key=lambda cut: not fits(head(cut).html))
    if not count:
        return None
    return head(cuts[count - 1]), _table_piece(table, range(cuts[count - 1], rows.stop), True)


def _table_piece(table: NumberedGrid, rows: range, is_continued: bool) -> Piece:
    number = f"Table {table.number}{' (continued)' if is_continued else ''}."
    html = grid_html(table.grid, number, stretched=True, rows=rows)
    return Piece(html, Flow.BREAKS, table, rows, is_continued)


def _html(element: object) -> str:
    tools = {"base64": lambda png: b64encode(png).decode(), "breakable": measure.breakable}
    values = {"kind": type(element).__name__, "it": element, **tools}
    return safe_html(render("report_piece.html.j2", values))
