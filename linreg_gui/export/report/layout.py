"""A report made ready for paper: cut to its length, numbered, and no wider than the page."""

import math
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count, groupby

from linreg_gui.export.grid import measure
from linreg_gui.export.grid.text import FONT_PIXELS, ROOM, page_parts
from linreg_gui.export.report.blocks import (
    WIDE,
    Block,
    Equation,
    Lead,
    Pictures,
    Points,
    Report,
    Section,
)
from linreg_gui.present.publish.grid import Grid, Line, grid_of
from linreg_gui.present.table import Table
from linreg_gui.project.publishing import Length

MAX_LINES, MAX_SENTENCES = 60, 20
_MIN_LINES, _SHORT_TABLE = 4, 16
# The pixels that a length may fill. A page has up to 1,000, and some are lost where it breaks.
_BUDGETS = {Length.BRIEF: 950, Length.STANDARD: 2680}
_PROSE_EMS = 1.12 * WIDE[0] / 13  # as `measure.ems` overstates running text


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class NumberedGrid:
    grid: Grid
    number: int


Element = Heading | str | Lead | Points | Equation | NumberedGrid | Pictures
_Printed = str | Lead | Points | Equation | Grid | Pictures


def elements(report: Report) -> Iterator[Element]:
    """List what is printed. The longest tables and lists are cut until it has its length."""
    is_full = report.length is Length.FULL
    sections = [[_printed(block, is_full) for block in each.blocks] for each in report.sections]
    if not is_full:
        sections = _fitted(sections, _BUDGETS[report.length])
    tables, figures = count(1), count(1)
    for section, blocks in zip(report.sections, sections, strict=True):
        if _is_headed(section):
            yield Heading(section.title)
        for block in blocks:
            if isinstance(block, Grid):
                yield NumberedGrid(block, next(tables))
            elif isinstance(block, Pictures):
                yield Pictures(tuple(replace(p, number=next(figures)) for p in block.pictures))
            else:
                yield block


def _is_headed(section: Section) -> bool:
    return not isinstance(section.blocks[0], Lead)


def _printed(block: Block, is_full: bool) -> _Printed:
    """Set a table in text. The data are given whole or not at all."""
    if not isinstance(block, Table):
        return _cut(block, 2 * MAX_LINES) if is_full and isinstance(block, Grid) else block
    most = MAX_LINES if any(field.style for field in block.fields) else MAX_SENTENCES
    if block.rows is not None or len(block) <= most:
        return grid_of(block)
    grid = grid_of(block.head(most))
    return replace(grid, lines=(*grid.lines, _gap(grid, len(block) - most, "the workbook")))


def _fitted(sections: list[list[_Printed]], budget: float) -> list[list[_Printed]]:
    """Cut long tables, then give up the last plots, and only then cut short tables."""

    def cut(most: int) -> list[list[_Printed]]:
        return [[_cut(block, most) for block in blocks] for blocks in sections]

    def height(most: int) -> float:
        return 30 + sum(32 + sum(map(_height, blocks)) for blocks in cut(most))

    for blocks in reversed(sections[1:]):
        # A plot that opens its section is all that the section is for.
        for at in reversed(range(1, len(blocks))):
            if isinstance(blocks[at], Pictures) and height(_SHORT_TABLE) > budget:
                del blocks[at]
    limits = range(_MIN_LINES, MAX_LINES)
    return cut(limits[max(bisect_right(limits, budget, key=height) - 1, 0)])


def _cut(block: _Printed, most: int) -> _Printed:
    if isinstance(block, Points) and len(block.items) > most + 1:
        rest = f"And {len(block.items) - most:,} more, which are in the full record."
        return replace(block, items=[*block.items[:most], rest])
    return _shortened(block, most) if isinstance(block, Grid) else block


def _shortened(grid: Grid, most: int) -> Grid:
    """Cut the lines above any rule: first the levels of the longest categories, then the end."""
    end = measure.foot_of(grid)
    if end <= most + 3:
        return grid
    where = "the workbook" if end > MAX_LINES else "the full record"
    entries: list[list[Line]] = []  # each line with those that go under it
    for line in grid.lines[:end]:
        if line.attached and not line.cells[0]:
            entries[-1].append(line)
        else:
            entries.append([line])
    runs = [list(run) for _, run in groupby(entries, key=lambda entry: entry[0].indented)]

    def with_levels(levels: int) -> list[list[Line]]:
        kept = []
        for run in runs:
            rest = len(run) - levels
            is_cut = run[0][0].indented and rest > 1
            kept += [*run[:levels], [_gap(grid, rest, where, True)]] if is_cut else run
        return kept

    offers = (with_levels(levels) for levels in range(most, 1, -1))
    kept = next((offer for offer in offers if sum(map(len, offer)) <= most), with_levels(2))
    lines: list[Line] = []
    for at, entry in enumerate(kept):
        if len(lines) >= most and not entry[0].indented and len(kept) - at > 1:
            lines.append(_gap(grid, None, where))
            break
        lines += entry
    return replace(grid, lines=(*lines, *grid.lines[end:]))


def _gap(grid: Grid, missing: int | None, where: str, indented: bool = False) -> Line:
    more = "more" if missing is None else f"{missing:,} more"
    return Line((f"… {more} in {where}", *[""] * (len(grid.headings) - 1)), indented)


def _prose_height(text: str, size: float = 1) -> float:
    return math.ceil(measure.ems(text) * size / _PROSE_EMS) * 17.5 * size


def _height(block: _Printed) -> float:
    """Estimate a block's height in pixels, with the gap under it."""
    match block:
        case Lead(text) | Equation(text):
            return _prose_height(text, 1.15) + 30
        case Points(lead, items):
            return sum(_prose_height(text, 1.05) + 3 for text in (lead, *items)) + 10
        case Pictures(pictures):
            captions = (
                f"Figure 1. {each.title}. {each.caption}" * len(pictures) for each in pictures
            )
            tallest = max(picture.size[1] for picture in pictures)
            return tallest + max(_prose_height(text, 0.88) for text in captions) + 16
        case Grid():
            return sum(map(_grid_height, page_parts(block)))
    return _prose_height(block) + 10


def _grid_height(grid: Grid) -> float:
    rooms = [1.05 * (width - measure.GUTTER) for width in measure.widths(grid, ROOM)]
    wraps = [
        max(math.ceil(measure.ems(text) / room) for text, room in zip(cells, rooms, strict=True))
        for cells in (grid.headings, *(line.cells for line in grid.lines))
    ]
    body = sum(wraps) * FONT_PIXELS * 1.25 + 3 * len(wraps)
    return 40 + 20 * bool(grid.spanners) + body + _prose_height(grid.note, 0.85)
