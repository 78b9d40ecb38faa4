"""Reading delimited text: block by block, on several threads, straight into the final arrays."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice

import msgspec
import numpy as np
import pyarrow as pa

from linreg_gui.arrays import Ints
from linreg_gui.data import arrow, size_limits
from linreg_gui.data.dataset import Kind
from linreg_gui.data.read.assemble import Grid, from_grid
from linreg_gui.data.read.cells import trimmed
from linreg_gui.data.read.layout.first_rows import FIRST_ROWS, Row
from linreg_gui.data.read.layout.header import NOTHING_IN_IT, Layout, distinct_names, find_layout
from linreg_gui.data.read.options import Note, Reading, ReadOptions
from linreg_gui.data.read.text import plain
from linreg_gui.data.read.text.dialect import HINT, Dialect, find_dialect
from linreg_gui.data.read.text.gather import Block, BlockReader, gather
from linreg_gui.data.read.text.records import Parser, blocks
from linreg_gui.data.read.text.text_source import TextSource
from linreg_gui.data.read.types.missing_marks import ALWAYS_LEVELS, MISSING
from linreg_gui.data.read.types.values import is_value
from linreg_gui.data.read.unneeded import unneeded
from linreg_gui.errors import LinregError
from linreg_gui.threads import in_parallel
from linreg_gui.words import quoted

_FIRST_BYTES, _BLOCK_BYTES, _LARGEST_BLOCK = 1 << 16, 1 << 21, 1 << 26
_FIRST_LINES, _BLOCK_LINES = 24, 512  # at least, so that a wide table is not all overhead


def read_delimited(source: TextSource, options: ReadOptions, *, top_only: bool = False) -> Reading:
    reading, misjudged = _read(source, options, top_only, frozenset())
    if misjudged:  # numbers at the top, but a category after all: "1.50" must keep its spelling
        reading, _ = _read(source, options, top_only, misjudged)
    pa.default_memory_pool().release_unused()
    return reading


def _read(
    source: TextSource, options: ReadOptions, top_only: bool, as_text: frozenset[str]
) -> tuple[Reading, frozenset[str]]:
    dialect, stream = _open(source, options)
    first = next(stream, b"\n")
    categories = _quoted_columns(source, first, dialect)
    ours = categories is not None and options.header_row is None
    top = _top(first, dialect, msgspec.structs.replace(options, header_row=1) if ours else options)
    layout = top.layout
    size_limits.check_table(0 if top_only else source.lines, top.parser.width, streamed=True)
    names = distinct_names(layout.names)
    wanted = as_text.union(name for name, kind in options.kinds if kind is Kind.CATEGORY)
    spelled = {at for at, name in enumerate(names) if name in wanted}.union(categories or ())
    plans = plain.plans(top.rows, len(top.texts), spelled, options.decimal)
    # The first column shows where the notes and totals are.
    skipped = {at for at in unneeded(names, source.lines, options) if at and plans[at].numbers}
    plans = [replace(plan, skipped=at in skipped) for at, plan in enumerate(plans)]
    rest = in_parallel(BlockReader(top.parser, plans), islice(stream, 1 if top_only else None))
    needed = max((at + 1 for at, name in enumerate(layout.names) if name), default=0)
    opening: Block = ([*plain.split(top.texts, plans)], top.widths)
    columns, short = gather(chain([opening], rest), plans, source.lines, needed)
    height = len(columns[0])
    joined = layout.start + height < source.lines  # line breaks in cells
    style = "," if ours else dialect.separator  # our own decimal mark is always a point
    grid = Grid(columns, layout, style, top.named, short, categories or set(), keep_empty=ours)
    grid.missing = _bare_marks(first)
    reading = from_grid(grid, options)
    if skipped and _depends_on_the_rest(reading, height):
        del reading
        return _read(source, msgspec.structs.replace(options, only_for=None), top_only, as_text)
    fractional = {name for name, plan in zip(names, plans, strict=False) if plan.decimal}
    misjudged = {c.name for c in reading.dataset.columns if c.levels is not None} & fractional
    notes = _swallowed_rows(reading, dialect, top.parser.width) if joined else []
    if not source.encoding.startswith("utf") and not options.encoding:
        advice = "If letters look wrong, choose another encoding."
        notes.insert(0, Note(f"The text was read as {source.encoding}. {advice}"))
    decided = msgspec.structs.replace(
        reading.options, encoding=source.encoding, separator=dialect.separator
    )
    return replace(reading, notes=(*notes, *reading.notes), options=decided), frozenset(misjudged)


def _depends_on_the_rest(reading: Reading, height: int) -> bool:
    """Whether a row was left out or a mark kept as a level, on which other columns have a say."""
    levels = (column.levels for column in reading.dataset.columns if column.levels is not None)
    has_marks = any(arrow.among(some, MISSING - ALWAYS_LEVELS).any() for some in levels)
    return has_marks or len(reading.dataset) < height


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
    size_limits.check_table(0, width)
    texts, widths = Parser(dialect, width).texts(block)
    columns = (trimmed(text[:FIRST_ROWS]).to_pylist() for text in texts)
    first_rows = [list(row) for row in zip(*columns, strict=True)]
    layout = find_layout(first_rows, options)
    start = layout.start
    usual = int(np.bincount(widths[start:]).argmax()) if start < len(widths) else len(texts)
    named = None if layout.header is None else int(widths[layout.header])
    if named and named == usual - 1 and _has_row_names(first_rows[start:], named):
        named += 1
        layout.names, layout.labels = ["", *layout.names[:-1]], ["", *layout.labels[:-1]]
        layout.notes.append(Note("The header has no name for the first column, as R writes it."))
    below = [text[start:] for text in texts]
    return _Top(layout, named, Parser(dialect, usual), below, widths[start:], first_rows[start:])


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
    first = min(max(_FIRST_BYTES, _FIRST_LINES * line), _LARGEST_BLOCK)
    sample = start[:first]
    if len(sample) == first:
        sample = sample[: sample.rfind(b"\n") + 1 or None]
    dialect = find_dialect(sample.decode(errors="ignore"), separator)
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


def _bare_marks(first: bytes) -> frozenset[str]:
    """Find the marks for gaps among text: NA, if all other text is in quotes, as R writes it."""
    if not first.startswith(b'"') or b'"NA"' in first or b"NA" not in first:
        return frozenset()
    body = first.partition(b"\n")[2].decode(errors="ignore")
    bare, quotes = re.subn('"[^"]*"', "", body)
    words = set(re.findall(r"[^\W\d]\w*", bare)) - {"TRUE", "FALSE", "Inf", "NaN", "e"}
    return frozenset(words if quotes and words == {"NA"} else ())


def _quoted_columns(source: TextSource, first: bytes, dialect: Dialect) -> set[int] | None:
    """Find the categories, if the file is as we write it: names and levels quoted, numbers not."""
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
    if '"TIME"' in names and '"Value"' in names:  # the OECD writes as we do, but quotes its periods
        return None
    columns = [list(filter(None, column)) for column in zip(*body, strict=True)]
    inside = {at for at, texts in enumerate(columns) if texts and all(t[0] == '"' for t in texts)}
    bare = [text for at, texts in enumerate(columns) if at not in inside for text in texts]
    # Other programs quote everything, or write decimal commas, or quote a number such as "1,234".
    if not any(map(is_value, bare)) or any("," in text and is_value(text) for text in bare):
        return None
    grouped = {at for at in inside if any("," in t and is_value(t[1:-1]) for t in columns[at])}
    return inside - grouped


def _swallowed_rows(reading: Reading, dialect: Dialect, width: int) -> list[Note]:
    """Warn where two stray quotes, such as ditto marks, made one cell of the rows between them."""
    if not 1 < width < 200:
        return []
    mark = f"\\x{ord(dialect.delimiter):02x}"
    row = rf"(?:[^{mark}\n]*{mark}){{{width - 1}}}"
    # A ditto mark is a whole cell, so what lies between two starts or ends with a separator.
    swallowed = rf"\n{row}[^{mark}\n]*(?:\n|$)|^{row}$|^{mark}.*\n|\n.*{mark}$"
    for column in reading.dataset.columns:
        texts = column.unread.texts if column.unread else column.levels
        if texts is None:
            continue
        for text in arrow.take(texts, arrow.matches(texts, swallowed))[:20].to_pylist():
            cells = re.split(f"[{mark}\r\n]", text)
            if len(cells) >= width and any(map(is_value, cells)):
                note = (
                    f"A cell of “{column.name}” seems to hold whole rows, which are then not in "
                    f"the table. Look for a stray quotation mark near {quoted([text])}."
                )
                return [Note(note, column.name, ambiguous=True)]
    return []
