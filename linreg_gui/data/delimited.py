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
from linreg_gui.data.head import HEAD_ROWS, Row
from linreg_gui.data.header import NOTHING_IN_IT, Layout, distinct_names, find_layout
from linreg_gui.data.kinds import is_value
from linreg_gui.data.plain import Plan
from linreg_gui.data.reading import Note, Reading, ReadOptions, quoted
from linreg_gui.data.records import Parser, blocks
from linreg_gui.data.table import Grid, from_grid
from linreg_gui.data.text_source import TextSource
from linreg_gui.errors import LinregError
from linreg_gui.threads import in_parallel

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
    categories = _quoted_columns(source, first, dialect)
    ours = categories is not None and options.header_row is None
    top = _top(first, dialect, msgspec.structs.replace(options, header_row=1) if ours else options)
    layout = top.layout
    limits.check_table(0 if head_only else source.lines, top.parser.width)
    names = distinct_names(layout.names)
    wanted = as_text.union(name for name, kind in options.kinds if kind is Kind.CATEGORY)
    spelled = {at for at, name in enumerate(names) if name in wanted}.union(categories or ())
    plans = plain.plans(top.rows, len(top.texts), spelled, options.decimal)
    rest = in_parallel(_BlockReader(top.parser, plans), islice(stream, 1 if head_only else None))
    needed = max((at + 1 for at, name in enumerate(layout.names) if name), default=0)
    parts = chain([(plain.split(top.texts, plans), top.widths)], rest)
    columns, short = _gather(parts, plans, source.lines, needed)
    style = "," if ours else dialect.separator  # our own decimal mark is always a point
    reading = from_grid(
        Grid(columns, layout, style, top.named, short, categories or set()), options
    )
    fractional = {name for name, plan in zip(names, plans, strict=False) if plan.decimal}
    misjudged = {c.name for c in reading.dataset.columns if c.levels is not None} & fractional
    notes = _swallowed_rows(reading, dialect, top.parser.width)
    if not source.encoding.startswith("utf") and not options.encoding:
        advice = "If letters look wrong, choose another encoding."
        notes.insert(0, Note(f"The text was read as {source.encoding}. {advice}"))
    decided = msgspec.structs.replace(
        reading.options, encoding=source.encoding, separator=dialect.separator
    )
    return replace(reading, notes=(*notes, *reading.notes), options=decided), frozenset(misjudged)


@dataclass(frozen=True)
class _Top:
    """The first block, from the first row of data on."""

    layout: Layout
    named: int | None  # how many cells the header has
    parser: Parser
    texts: list[pa.Array]
    widths: Ints
    rows: list[Row]


def _top(first: bytes, dialect: Dialect, options: ReadOptions) -> _Top:
    block = dialect.standard(first) or b"\n"
    counts = Counter(line.count(dialect.delimiter.encode()) for line in block.splitlines())
    width = counts.most_common(1)[0][0] + 1
    limits.check_table(0, width)
    texts, widths = Parser(dialect, width).texts(block)
    columns = (trimmed(text[:HEAD_ROWS]).to_pylist() for text in texts)
    head = [list(row) for row in zip(*columns, strict=True)]
    layout = find_layout(head, options)
    start = layout.start
    usual = int(np.bincount(widths[start:]).argmax()) if start < len(widths) else len(texts)
    named = None if layout.header is None else int(widths[layout.header])
    if named and named == usual - 1 and _has_row_names(head[start:], named):
        named += 1
        layout.names, layout.labels = ["", *layout.names[:-1]], ["", *layout.labels[:-1]]
        layout.notes.append(Note("The header has no name for the first column, as R writes it."))
    below = [text[start:] for text in texts]
    return _Top(layout, named, Parser(dialect, usual), below, widths[start:], head[start:])


def _open(source: TextSource, options: ReadOptions) -> tuple[Dialect, Iterator[bytes]]:
    pieces = source.pieces()
    start = next(pieces, b"")
    if not start.strip(b" \t\r\n\0"):
        raise LinregError(NOTHING_IN_IT)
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
    if not any(row[named] for row in rows) or not 1 < len(set(names)) == len(names):
        return False
    if all(name.isascii() and name.isdecimal() and len(name) < 10 for name in names):
        return sorted(names, key=int) == names
    return not any(map(is_value, names)) and all(row[named] for row in rows)


def _quoted_columns(source: TextSource, first: bytes, dialect: Dialect) -> set[int] | None:
    """The categories, if the file is as we write it: each name and level quoted, and no number."""
    mark = "\t" if dialect.separator == "\t" else ","
    if source.encoding != "utf-8-sig" or not re.match(rb'"[^\n]*"\r\n', first):
        return None
    rows: list[Row] = [[]]
    cell = rf'("(?:[^"]|"")*+"|[^"{mark}\r\n]*+)({mark}|\r\n)|.[^\n]*'
    for found in re.finditer(cell, first.decode(), re.DOTALL):
        if found[2] is None:
            return None
        rows[-1].append(found[1])
        rows += [[]] * (found[2] != mark)
    names, *body = rows[:-1]
    if any(len(row) != len(names) for row in body) or any(name[:1] != '"' for name in names):
        return None
    columns = [list(filter(None, column)) for column in zip(*body, strict=True)]
    inside = {at for at, texts in enumerate(columns) if texts and all(t[0] == '"' for t in texts)}
    bare = [text for at, texts in enumerate(columns) if at not in inside for text in texts]
    # Other programs quote everything, or write decimal commas, or quote a number such as "1,234".
    if not any(map(is_value, bare)) or any("," in text and is_value(text) for text in bare):
        return None
    grouped = {at for at in inside if any("," in t and is_value(t[1:-1]) for t in columns[at])}
    return inside - grouped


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
    needed: int,
) -> tuple[list[Cells], Ints]:
    """The whole columns, and the rows with fewer than `needed` cells."""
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
        short.append(count + np.flatnonzero((widths < needed) & (widths > 1)))
        count += len(widths)
    return [column.finished(count) for column in columns], np.concatenate(short)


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
