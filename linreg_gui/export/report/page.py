"""A report as one page that needs no other file, or as pieces for laying out on paper."""

from base64 import b64encode
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from linreg_gui.export.grid import measure
from linreg_gui.export.grid.text import ROOM, grid_html, safe_html
from linreg_gui.export.report.blocks import Pictures, Report
from linreg_gui.export.report.layout import Heading, NumberedGrid, elements
from linreg_gui.export.templating import render
from linreg_gui.words import xml_safe


class Flow(Enum):
    """How a piece goes on paper."""

    LEADS = auto()  # it belongs on the same page as the next
    BREAKS = auto()  # it may run over pages
    FLOATS = auto()  # it stays whole, and later pieces may fill the room that it cannot use


class Piece(NamedTuple):
    html: str
    flow: Flow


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
            for at, part in enumerate(measure.parts(element.grid, ROOM)):
                number = f"Table {element.number}{' (continued)' if at else ''}."
                yield Piece(grid_html(part, number, stretched=True), Flow.BREAKS)
        else:
            flows = {Heading: Flow.LEADS, Pictures: Flow.FLOATS}
            yield Piece(_html(element), flows.get(type(element), Flow.BREAKS))


def _html(element: object) -> str:
    tools = {"base64": lambda png: b64encode(png).decode(), "breakable": measure.breakable}
    values = {"kind": type(element).__name__, "it": element, **tools}
    return safe_html(render("report_piece.html.j2", values))
