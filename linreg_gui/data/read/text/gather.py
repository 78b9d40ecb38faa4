"""Parsing the blocks of a text file, and joining them into whole columns."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import csv

from linreg_gui import progress
from linreg_gui.arrays import Floats, Ints
from linreg_gui.data import arrow, size_limits
from linreg_gui.data.read.cells import NO_ROWS, NO_TEXTS, Cells, TextColumn
from linreg_gui.data.read.text import plain
from linreg_gui.data.read.text.plain import Plan
from linreg_gui.data.read.text.records import Parser
from linreg_gui.data.read.unneeded import stand_in
from linreg_gui.scratch import arrays as scratch

# A column of a block is bare numbers where Arrow's parser could convert all of it.
Block = tuple[list[Cells | Floats], Ints]  # the columns, and how many cells each row had


class BlockReader:
    def __init__(self, parser: Parser, plans: list[Plan]) -> None:
        self.parser, self.plans = parser, plans
        marks = Counter(plan.decimal for plan in plans if plan.decimal and not plan.marked)
        mark = max(".,", key=lambda mark: marks[mark])
        read = [at for at, plan in enumerate(plans[: parser.width]) if not plan.skipped]
        self.direct = [at for at in read if plans[at].decimal == mark and not plans[at].marked]
        self.others = sorted(set(read).difference(self.direct))
        self.convert = csv.ConvertOptions(
            include_columns=list(map(str, read)),
            column_types=dict.fromkeys(map(str, self.direct), pa.float64()),
            default_column_type=pa.string(),
            null_values=[""],
            decimal_point=mark,
            check_utf8=False,
        )

    def __call__(self, block: bytes) -> Block:
        block = self.parser.dialect.standard(block) or b"\n"
        try:
            table = self.parser.read(block, self.convert)
        except pa.ArrowInvalid:  # a word among the numbers, or a ragged row
            arrays, widths = self.parser.texts(block)
            return [*plain.split(arrays, self.plans)], widths
        texts = [arrow.whole(table.column(str(at))) for at in self.others]
        cells = plain.split(texts, [self.plans[at] for at in self.others])
        found: dict[int, Cells | Floats] = dict(zip(self.others, cells, strict=True))
        if self.direct:  # in one call, since a wide table has thousands of them in every block
            [batch] = table.select(list(map(str, self.direct))).combine_chunks().to_batches()
            numbers = batch.to_tensor(null_to_nan=True, row_major=False).to_numpy()
            found.update(zip(self.direct, numbers.T, strict=True))
        gaps, width = stand_in(len(table)), self.parser.width
        return [found.get(at, gaps) for at in range(len(self.plans[:width]))], np.full(
            len(table), width
        )


@dataclass
class _NumberColumn:
    """A column of numbers as its blocks arrive, with the texts of its other cells."""

    decimal: str
    numbers: Floats
    count: int = 0
    texts: list[pa.Array] = field(default_factory=list)
    rows: list[Ints] = field(default_factory=list)

    def add(self, part: Cells | Floats) -> None:
        numbers = part.numbers if isinstance(part, Cells) else part
        assert numbers is not None
        if isinstance(part, Cells) and len(part.texts):
            self.texts.append(part.texts)
            self.rows.append(part.rows + self.count)
        start, self.count = self.count, self.count + len(numbers)
        if self.count > len(self.numbers):
            self.numbers = np.resize(self.numbers, 2 * self.count)
        self.numbers[start : self.count] = numbers

    def finished(self) -> Cells:
        texts, rows = (
            pa.concat_arrays([NO_TEXTS, *self.texts]),
            np.concatenate([NO_ROWS, *self.rows]),
        )
        return Cells(texts, self.numbers[: self.count], rows, self.decimal)


@dataclass
class _SkippedColumn:
    decimal: str
    count: int = 0

    def add(self, part: Cells | Floats) -> None:
        self.count += len(part)

    def finished(self) -> Cells:
        return Cells(NO_TEXTS, stand_in(self.count), decimal=self.decimal)


def _column(plan: Plan, length: int, among: int) -> Any:
    if plan.skipped:
        return _SkippedColumn(plan.decimal)
    if plan.numbers:
        return _NumberColumn(plan.decimal, scratch.empty(length, among=among))
    return TextColumn(length, among)


def gather(
    blocks: Iterator[Block], plans: list[Plan], lines: int, needed: int
) -> tuple[list[Cells], Ints]:
    """The whole columns, and the rows with fewer than `needed` cells."""
    among = sum(not plan.skipped for plan in plans)
    columns = [_column(plan, lines + 1, among) for plan in plans]
    count = 0
    short: list[Ints] = [NO_ROWS]
    for parts, widths in blocks:
        progress.report("Reading", min(count / max(lines, 1), 1))
        size_limits.check_memory(
            32 * sum(p.spellings.nbytes for p in parts if isinstance(p, Cells))
        )
        while len(columns) < len(parts):  # a row that is wider than any before
            columns.append(TextColumn(lines + 1))
            columns[-1].add(Cells(arrow.blanks(1), codes=np.zeros(count, np.int32)))
            plans = [*plans, plain.TEXT]
        absent = plans[len(parts) :]
        parts += plain.split([arrow.blanks(len(widths))] * len(absent), absent)
        for column, part in zip(columns, parts, strict=True):
            column.add(part)
        # A line with a single cell is a note or empty, and is dealt with as such.
        short.append(count + np.flatnonzero((widths < needed) & (widths > 1)))
        count += len(widths)
    return [column.finished() for column in columns], np.concatenate(short)
