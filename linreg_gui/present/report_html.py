"""A report as one page that needs no other file, or as pieces for laying out on paper."""

import re
from base64 import b64encode
from dataclasses import replace
from typing import NamedTuple

from linreg_gui.present.check_tables import verdict_word
from linreg_gui.present.format import shortened
from linreg_gui.present.report import Block, Report
from linreg_gui.present.table import Table
from linreg_gui.present.templating import render

MOST_LINES, MOST_SENTENCES = 60, 20
MOST_COLUMNS = 11  # beyond its first, a wider table goes on in a second one
_DIRECTION_MARKS = re.compile("[\u202a-\u202e\u2066-\u2069]")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]+(?:[ _][\u0590-\u08ff]+)*")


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
    html = render("report_piece.html.j2", {"kind": type(block).__name__, "it": block, **tools})
    # A name in Hebrew or Arabic would otherwise turn round the numbers and signs that follow it.
    return _RIGHT_TO_LEFT.sub("\\g<0>\u200e", _DIRECTION_MARKS.sub("", html))


def _page_sized(table: Table) -> list[Block]:
    most = MOST_LINES if any(field.style for field in table.fields) else MOST_SENTENCES
    if len(table) > most:
        cut = f"These are the first {most} of {len(table):,} lines; the workbook has them all."
        fields = tuple(replace(each, values=each.values[:most]) for each in table.fields)
        table = Table(table.title, fields, f"{table.note} {cut}".strip())
    first, *rest = table.fields
    step = MOST_COLUMNS - 1
    return [
        replace(
            table, title=table.title + ", continued" * (at > 0), fields=(first, *rest[at:][:step])
        )
        for at in range(0, max(len(rest), 1), step)
    ]
