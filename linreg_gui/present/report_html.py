"""A report as one page that needs no other file, or as pieces for laying out on paper."""

from base64 import b64encode
from dataclasses import replace
from typing import NamedTuple

from linreg_gui.present.check_tables import verdict_word
from linreg_gui.present.format import shortened
from linreg_gui.present.report import Block, Report
from linreg_gui.present.table import Table
from linreg_gui.present.templating import render

MOST_LINES = 60
MOST_COLUMNS = 11  # beyond its first, a wider table goes on in a second one


class Piece(NamedTuple):
    html: str
    leads: bool  # it belongs on the same page as the next


def as_page(report: Report) -> str:
    return render("report.html.j2", {"title": report.title, "pieces": pieces(report)})


def style_sheet() -> str:
    return render("report.css", {})


def pieces(report: Report) -> list[Piece]:
    """Their HTML keeps to what Qt can lay out, which is why it arranges things in tables."""
    found = [Piece(_html(report), True)]
    for section in report.sections:
        found.append(Piece(_html(section), True))
        for block in section.blocks:
            parts = _page_sized(block) if isinstance(block, Table) else [block]
            found += (Piece(_html(part), isinstance(part, str)) for part in parts)
    return found


def _html(block: object) -> str:
    tools = {"base64": lambda png: b64encode(png).decode(), "word": verdict_word, "cut": shortened}
    return render("report_piece.html.j2", {"kind": type(block).__name__, "it": block, **tools})


def _page_sized(table: Table) -> list[Block]:
    if len(table) > MOST_LINES:
        cut = (
            f"These are the first {MOST_LINES} of {len(table):,} lines; the workbook has them all."
        )
        fields = tuple(replace(each, values=each.values[:MOST_LINES]) for each in table.fields)
        table = Table(table.title, fields, f"{table.note} {cut}".strip())
    first, *rest = table.fields
    step = MOST_COLUMNS - 1
    return [
        replace(
            table, title=table.title + ", continued" * (at > 0), fields=(first, *rest[at:][:step])
        )
        for at in range(0, max(len(rest), 1), step)
    ]
