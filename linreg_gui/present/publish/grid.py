"""A table as it is printed: every cell is text already."""

from dataclasses import dataclass
from typing import NamedTuple

from linreg_gui.present.table import Table


class Spanner(NamedTuple):
    """A heading over several columns' own."""

    text: str
    columns: int


class Line(NamedTuple):
    cells: tuple[str, ...]
    indented: bool = False
    ruled: bool = False  # a rule stands above it
    attached: bool = False  # it goes with the line above, and stays on its page


@dataclass(frozen=True)
class Grid:
    title: str
    headings: tuple[str, ...]
    numeric: tuple[bool, ...]  # for each column, whether it is set to the right
    lines: tuple[Line, ...]
    note: str = ""
    spanners: tuple[Spanner, ...] = ()  # over all the columns but the first, if there are any

    def column(self, at: int) -> list[str]:
        return [line.cells[at] for line in self.lines]

    def flat_headings(self) -> list[str]:
        """Join each heading to its spanner, for a format that has one line of headings."""
        if not self.spanners:
            return list(self.headings)
        above = ["", *(span.text for span in self.spanners for _ in range(span.columns))]
        return [": ".join(filter(None, pair)) for pair in zip(above, self.headings, strict=True)]


def grid_of(table: Table) -> Grid:
    """Set a table in text. The two ends of an interval share a column."""
    headings, numeric, columns = [], [], []
    fields, rows = iter(table.fields), range(len(table))
    for field in fields:
        texts = [field.text(row) for row in rows]
        if field.pair:
            upper = next(fields)
            texts = [interval_text(texts[row], upper.text(row)) for row in rows]
        headings.append(field.pair or field.heading)
        numeric.append(field.style is not None)
        columns.append(texts)
    lines = tuple(map(Line, zip(*columns, strict=True)))
    return Grid(table.title, tuple(headings), tuple(numeric), lines, table.note)


def interval_text(low: str, high: str) -> str:
    """Put an interval in brackets. Ends that are both blank or both a dash give just that."""
    return low if low == high and not low[-1:].isdigit() else f"[{low}, {high}]"
