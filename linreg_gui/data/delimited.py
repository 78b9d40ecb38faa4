"""Reading delimited text: block by block, on several threads, straight into the final arrays."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from linreg_gui import progress
from linreg_gui.arrays import Floats, Ints
from linreg_gui.data import arrow, limits, plain
from linreg_gui.data.cells import NO_ROWS, NO_TEXTS, Cells, trimmed
from linreg_gui.data.dataset import Kind
from linreg_gui.data.dialect import HINT, Dialect, find_dialect
from linreg_gui.data.header import HEAD_ROWS, Layout, Row, distinct_names, find_layout
from linreg_gui.data.kinds import is_value
from linreg_gui.data.plain import Plan
from linreg_gui.data.reading import Note, Reading, ReadOptions, counted, quoted
from linreg_gui.data.records import Parser, blocks
from linreg_gui.data.table import Grid, from_grid
from linreg_gui.data.text_source import TextSource
from linreg_gui.data.workers import in_parallel
from linreg_gui.errors import LinregError

_HEAD_BYTES, _BLOCK_BYTES, _LARGEST_BLOCK = 1 << 16, 1 << 21, 1 << 26
_HEAD_LINES, _BLOCK_LINES = 24, 512  # at least, so that a wide table is not all overhead


@dataclass
class _Column:
    """One column as its blocks arrive."""

    plan: Plan
    numbers: Floats | None
    texts: list[pa.Array] = field(default_factory=list)
    rows: list[Ints] = field(default_factory=list)

    def add(self, cells: Cells, start: int) -> None:
        if len(cells.texts):
            self.texts.append(cells.texts)
        if self.numbers is None or cells.numbers is None:
            return
        end = start + len(cells.numbers)
        if end > len(self.numbers):
            self.numbers = np.resize(self.numbers, 2 * end)
        self.numbers[start:end] = cells.numbers
        if len(cells.rows):
            self.rows.append(cells.rows + start)

    def finished(self, count: int) -> Cells:
        texts, self.texts = pa.concat_arrays(self.texts) if self.texts else NO_TEXTS, []
        if self.numbers is None:
            return Cells(texts)
        numbers, self.numbers = self.numbers[:count], None
        return Cells(texts, numbers, np.concatenate([NO_ROWS, *self.rows]), self.plan.decimal)


def read_delimited(source: TextSource, options: ReadOptions, *, head_only: bool = False) -> Reading:
    reading, misjudged = _read(source, options, head_only, frozenset())
    if misjudged:  # numbers at the top, but a category after all: "1.50" must keep its spelling
        reading, _ = _read(source, options, head_only, misjudged)
    pa.default_memory_pool().release_unused()
    return reading


def _read(
    source: TextSource, options: ReadOptions, head_only: bool, as_text: frozenset[str]
) -> tuple[Reading, frozenset[str]]:
    dialect, stream = _open(source, options)
    first = next(stream, b"\n")
    standard = dialect.standard(first) or b"\n"
    counts = Counter(line.count(dialect.delimiter.encode()) for line in standard.splitlines())
    width = counts.most_common(1)[0][0] + 1
    limits.check_table(0 if head_only else source.lines, width)
    texts, widths = Parser(dialect, width).texts(standard)
    head = [
        list(row) for row in zip(*(trimmed(t[:HEAD_ROWS]).to_pylist() for t in texts), strict=True)
    ]
    layout = find_layout(head, options)
    below = widths[layout.start :]
    parser = Parser(dialect, int(np.bincount(below).argmax()) if len(below) else len(texts))
    named = None if layout.header is None else int(widths[layout.header])
    if named and named == parser.width - 1 and _has_row_names(head[layout.start :], named):
        named += 1
        layout.names, layout.labels = ["", *layout.names[:-1]], ["", *layout.labels[:-1]]
        layout.notes.append(Note("The header has no name for the first column, as R writes it."))
    categories = _quoted_columns(source, first, dialect) if layout.start == 1 else set()
    names = distinct_names(layout.names)
    wanted = as_text.union(name for name, kind in options.kinds if kind is Kind.CATEGORY)
    spelled = categories.union(at for at, name in enumerate(names) if name in wanted)
    plans = plain.plans(head[layout.start :], len(texts), spelled, options.decimal)
    top = plain.split([text[layout.start :] for text in texts], plans), below
    rest = in_parallel(_BlockReader(parser, plans), islice(stream, 1 if head_only else None))
    columns, notes = _gather(chain([top], rest), plans, source.lines, layout, named)
    reading = from_grid(Grid(columns, layout, dialect.separator, named, categories), options)
    fractional = {name for name, plan in zip(names, plans, strict=False) if plan.decimal}
    misjudged = {c.name for c in reading.dataset.columns if c.levels is not None} & fractional
    notes += _swallowed_rows(reading, dialect, parser.width)
    if not source.encoding.startswith("utf") and not options.encoding:
        text = f"The text was read as {source.encoding}. If letters look wrong, choose another encoding."
        notes.insert(0, Note(text))
    decided = msgspec.structs.replace(
        reading.options, encoding=source.encoding, separator=dialect.separator
    )
    return replace(reading, notes=(*notes, *reading.notes), options=decided), frozenset(misjudged)


def _open(source: TextSource, options: ReadOptions) -> tuple[Dialect, Iterator[bytes]]:
    pieces = source.pieces()
    start = next(pieces, b"")
    if not start.strip(b" \t\r\n\0"):
        raise LinregError("It is empty: there are no names or values in it.")
    separator = options.separator
    if hint := HINT.match(start):
        # An empty line takes its place, so that rows keep their numbers.
        start = b"\n" + start[hint.end() :]
        separator = hint[1].decode() if separator is None else separator
    line = source.size // max(source.lines, 1)
    first = min(max(_HEAD_BYTES, _HEAD_LINES * line), _LARGEST_BLOCK)
    head = start[:first]
    if len(head) == first:
        head = head[: head.rfind(b"\n") + 1 or None]
    dialect = find_dialect(head.decode(errors="ignore"), separator)
    size = min(max(_BLOCK_BYTES, _BLOCK_LINES * line), _LARGEST_BLOCK)
    return dialect, blocks(chain([start], pieces), dialect, first, size)


def _has_row_names(rows: list[Row], named: int) -> bool:
    rows = [row for row in rows if any(row)]
    names = [row[0] for row in rows]
    if not any(row[named] for row in rows) or len(set(names)) < len(names):
        return False
    if all(name.isascii() and name.isdecimal() and len(name) < 10 for name in names):
        return sorted(names, key=int) == names
    return not any(map(is_value, names)) and all(row[named] for row in rows)


def _quoted_columns(source: TextSource, first: bytes, dialect: Dialect) -> set[int]:
    """The categories of a file that we wrote: it quotes each name and level, and no number."""
    if (
        source.encoding != "utf-8-sig"
        or dialect.separator not in (",", "\t")
        or b"\r\n" not in first
    ):
        return set()
    cell = re.compile(rf'("(?:[^"]|"")*"|[^"{dialect.separator}\r\n]*)({dialect.separator}|\r\n)')
    rows: list[Row] = [[]]
    for text, end in cell.findall(first.decode()):
        rows[-1].append(text)
        if end == "\r\n":
            rows.append([])
    if (
        len(rows) < 3
        or len({len(row) for row in rows[:-1]}) > 1
        or not all(t[:1] == '"' for t in rows[0])
    ):
        return set()
    columns = [list(filter(None, column)) for column in zip(*rows[1:-1], strict=True)]
    inside = {at for at, texts in enumerate(columns) if texts and all(t[0] == '"' for t in texts)}
    if not any(texts for at, texts in enumerate(columns) if at not in inside):
        return set()  # other programs quote everything
    # A number such as "1,234" has its quotes for another reason.
    return {at for at in inside if not any("," in t and is_value(t[1:-1]) for t in columns[at])}


class _BlockReader:
    def __init__(self, parser: Parser, plans: list[Plan]) -> None:
        self.parser, self.plans = parser, plans
        marks = Counter(plan.decimal for plan in plans if plan.decimal and not plan.marked)
        mark = max(".,", key=lambda mark: marks[mark])
        direct = [at for at, plan in enumerate(plans) if plan.decimal == mark and not plan.marked]
        self.convert = csv.ConvertOptions(
            column_types={str(at): pa.float64() for at in direct},
            default_column_type=pa.string(),
            null_values=[""],
            decimal_point=mark,
            check_utf8=False,
        )

    def __call__(self, block: bytes) -> tuple[list[Cells], Ints]:
        block = self.parser.dialect.standard(block) or b"\n"
        try:
            table = self.parser.read(block, self.convert)
            arrays = [arrow.whole(column) for column in table.columns]
            widths: Ints = np.full(len(table), self.parser.width)
        except pa.ArrowInvalid:  # a word among the numbers, or a ragged row
            arrays, widths = self.parser.texts(block)
        return plain.split(arrays, self.plans), widths


def _gather(
    parts: Iterator[tuple[list[Cells], Ints]],
    plans: list[Plan],
    lines: int,
    layout: Layout,
    named: int | None,
) -> tuple[list[Cells], list[Note]]:
    columns = [_Column(plan, np.empty(lines + 1) if plan.numbers else None) for plan in plans]
    count = 0
    short: list[Ints] = [NO_ROWS]
    for cells, widths in parts:
        progress.report("Reading", min(count / max(lines, 1), 1))
        limits.check_memory(sum(part.texts.nbytes for part in cells if len(part.texts)) * 32)
        while len(columns) < len(cells):  # a row that is wider than any before
            columns.append(_Column(plain.TEXT, None, [arrow.blanks(count)]))
        cells += [
            plain.split([arrow.blanks(len(widths))], [c.plan])[0] for c in columns[len(cells) :]
        ]
        for column, part in zip(columns, cells, strict=True):
            column.add(part, count)
        # A line with a single cell is a note or empty, and is dealt with as such.
        short.append(count + np.flatnonzero((widths < (named or 0)) & (widths > 1)))
        count += len(widths)
    finished = [column.finished(count) for column in columns]
    return finished, _short_rows(np.concatenate(short), finished, layout)


def _short_rows(rows: Ints, columns: list[Cells], layout: Layout) -> list[Note]:
    numeric = [cells for cells, flag in zip(columns, layout.numeric, strict=False) if flag][:5]
    texts = zip(*(cells.at(rows[:100]).to_pylist() for cells in numeric), strict=True)
    data = [row for row, cells in zip(rows, texts, strict=False) if any(map(is_value, cells))]
    if not data or not layout.names[-1]:
        return []
    count = len(data) + len(rows[100:])
    text = (
        f"The file has {counted(count, 'row')} with fewer cells than the header, first at row "
        f"{layout.start + data[0] + 1:,}. The last cells were taken to be the missing ones."
    )
    if data == [len(columns[0]) - 1]:
        text += " That is the last row, so the file may be cut short."
    return [Note(text, ambiguous=True)]


def _swallowed_rows(reading: Reading, dialect: Dialect, width: int) -> list[Note]:
    """Two stray quotes, such as ditto marks, make one cell of all the rows between them."""
    if not 1 < width < 200:
        return []
    mark = f"\\x{ord(dialect.delimiter):02x}"
    whole_row = rf"\n(?:[^{mark}\n]*{mark}){{{width - 1}}}[^{mark}\n]*(?:\n|$)"
    for column in reading.dataset.columns:
        texts = column.unread.texts if column.unread else column.levels
        if texts is None or not (arrow.to_bytes(texts)[1] == ord("\n")).any():
            continue
        for text in texts.filter(pc.match_substring_regex(texts, whole_row))[:20].to_pylist():
            if any(map(is_value, text.split("\n")[1].strip().split(dialect.delimiter))):
                note = (
                    f"A cell of “{column.name}” seems to hold whole rows, which are then not in "
                    f"the table. Look for a stray quotation mark near {quoted([text])}."
                )
                return [Note(note, column.name, ambiguous=True)]
    return []
