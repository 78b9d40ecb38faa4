"""A report as one page that needs no other file, or as pieces for laying out on paper."""

import re
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from linreg_gui.export.report.content import WIDE, Report
from linreg_gui.export.templating import render
from linreg_gui.present.checks.tables import shown_verdict, verdict_word
from linreg_gui.present.compare.tables import STANDARD_ERROR
from linreg_gui.present.format import shortened
from linreg_gui.present.table import Field, Table
from linreg_gui.words import xml_safe

MAX_LINES, MAX_SENTENCES = 60, 20
_LETTER, _PADDING = 7, 12  # pixels for a letter or digit, and for a cell's margins
_NARROW = re.compile(r"[\s.,()ijltr-]")  # about half as wide
_MIN_FIRST, _MIN_WORDS = 20, 12  # the letters that a column of words keeps on a line
_LONG_NAME, _SENTENCE = 28, 80
_DIRECTION_MARKS = re.compile("[\u202a-\u202e\u2066-\u2069]")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]+(?:[ _][\u0590-\u08ff]+)*")


class Piece(NamedTuple):
    html: str
    leads: bool  # it belongs on the same page as the next


class _Column(NamedTuple):
    field: Field
    under: Field | None = None  # on paper, a standard error stands under its estimate

    def pixels(self, least: int) -> float:
        """Estimate the least width at which no number or word is broken."""
        texts = _texts(self.field) + (_texts(self.under) if self.under else [])
        whole = texts if self.field.style else [text[:least] for text in texts]
        whole += self.field.heading[:60].split()
        letters = (len(text) - len(_NARROW.findall(text)) / 2 for text in whole)
        return max(letters, default=0) * _LETTER + _PADDING


class Grid(NamedTuple):
    """A table, or as many of its columns as a page has room for."""

    title: str
    columns: list[_Column]
    note: str

    @property
    def first_width(self) -> str:
        """Give the first column's width, if long names would crowd the sentences."""
        first, *rest = (max(map(len, _texts(column.field)), default=0) for column in self.columns)
        return "28%" if first > _LONG_NAME and max(rest, default=0) > _SENTENCE else ""


def as_page(report: Report) -> str:
    return render("report.html.j2", {"title": xml_safe(report.title), "pieces": pieces(report)})


def style_sheet() -> str:
    return render("report.css", {})


def pieces(report: Report) -> list[Piece]:
    """Split a report into pieces of HTML, arranged in tables so that Qt can lay them out."""
    found = [Piece(_html(report), True)]
    for section in report.sections:
        found.append(Piece(_html(section), True))
        for block in section.blocks:
            parts: Sequence[object] = _page_sized(block) if isinstance(block, Table) else [block]
            found += (Piece(_html(part), isinstance(part, str)) for part in parts)
    return found


def _html(block: object) -> str:
    tools = {"base64": lambda png: b64encode(png).decode(), "cut": shortened}
    tools |= {"word": verdict_word, "verdict": shown_verdict}
    html = render("report_piece.html.j2", {"kind": type(block).__name__, "it": block, **tools})
    # A name in Hebrew or Arabic would otherwise turn round the numbers and signs that follow it.
    return _RIGHT_TO_LEFT.sub("\\g<0>\u200e", _DIRECTION_MARKS.sub("", xml_safe(html)))


def _page_sized(table: Table) -> list[Grid]:
    """Split a table that is too wide into several, each with its first column."""
    table = _cut(table)
    first, *rest = _columns(table)
    room = WIDE[0] - first.pixels(_MIN_FIRST)
    parts: list[list[_Column]] = [[]]
    used = 0.0
    for column in rest:
        used += (width := column.pixels(_MIN_WORDS))
        if used > room and parts[-1]:
            parts.append([])
            used = width
        parts[-1].append(column)
    return [
        Grid(
            f"{table.title}, continued" if at else table.title,
            [first, *part],
            table.note if part is parts[-1] else "",
        )
        for at, part in enumerate(parts)
    ]


def _cut(table: Table) -> Table:
    most = MAX_LINES if any(field.style for field in table.fields) else MAX_SENTENCES
    if len(table) <= most or table.rows is not None:  # the data are given whole or not at all
        return table
    cut = f"These are the first {most} of {len(table):,} lines; the workbook has them all."
    fields = tuple(replace(field, values=field.values[:most]) for field in table.fields)
    return Table(table.title, fields, f"{table.note} {cut}".strip())


def _columns(table: Table) -> list[_Column]:
    columns = [_Column(table.fields[0])]
    for field in table.fields[1:]:
        if field.heading == STANDARD_ERROR:
            columns[-1] = columns[-1]._replace(under=field)
        else:
            columns.append(_Column(field))
    return columns


def _texts(field: Field) -> list[str]:
    return [field.text(row) for row in range(len(field.values))]
