"""Parsing the blocks of a text file, and joining them into whole columns."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
from pyarrow import csv

from linreg_gui import progress
from linreg_gui.arrays import Floats, Ints
from linreg_gui.data import arrow, size_limits
from linreg_gui.data.read.cells import NO_ROWS, NO_TEXTS, Cells
from linreg_gui.data.read.text import plain
from linreg_gui.data.read.text.plain import Plan
from linreg_gui.data.read.text.records import Parser

# A column of a block is bare numbers where Arrow's parser could convert all of it.
Block = tuple[list[Cells | Floats], Ints]  # the columns, and how many cells each row had


class BlockReader:
    def __init__(self, parser: Parser, plans: list[Plan]) -> None:
        self.parser, self.plans = parser, plans
        marks = Counter(plan.decimal for plan in plans if plan.decimal and not plan.marked)
        mark = max(".,", key=lambda mark: marks[mark])
        direct = [plan.decimal == mark and not plan.marked for plan in plans[: parser.width]]
        self.direct = [at for at, fits in enumerate(direct) if fits]
        self.others = [at for at, fits in enumerate(direct) if not fits]
        self.convert = csv.ConvertOptions(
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
        texts = [arrow.whole(table.column(at)) for at in self.others]
        cells = plain.split(texts, [self.plans[at] for at in self.others])
        found: dict[int, Cells | Floats] = dict(zip(self.others, cells, strict=True))
        if self.direct:  # in one call, since a wide table has thousands of them in every block
            [batch] = table.select(self.direct).combine_chunks().to_batches()
            numbers = batch.to_tensor(null_to_nan=True, row_major=False).to_numpy()
            found.update(zip(self.direct, numbers.T, strict=True))
        return [found[at] for at in range(len(found))], np.full(len(table), self.parser.width)


@dataclass
class _Column:
    """One column as its blocks arrive."""

    plan: Plan
    numbers: Floats | None
    texts: list[pa.Array] = field(default_factory=list)
    rows: list[Ints] = field(default_factory=list)

    def add(self, part: Cells | Floats, start: int) -> None:
        numbers = part.numbers if isinstance(part, Cells) else part
        if isinstance(part, Cells) and len(part.texts):
            self.texts.append(part.texts)
            self.rows.append(part.rows + start)
        if self.numbers is None or numbers is None:
            return
        end = start + len(numbers)
        if end > len(self.numbers):
            self.numbers = np.resize(self.numbers, 2 * end)
        self.numbers[start:end] = numbers

    def finished(self, count: int) -> Cells:
        texts, self.texts = pa.concat_arrays(self.texts) if self.texts else NO_TEXTS, []
        if self.numbers is None:
            return Cells(texts)
        numbers, self.numbers = self.numbers[:count], None
        return Cells(texts, numbers, np.concatenate([NO_ROWS, *self.rows]), self.plan.decimal)


def gather(
    blocks: Iterator[Block], plans: list[Plan], lines: int, needed: int
) -> tuple[list[Cells], Ints]:
    """The whole columns, and the rows with fewer than `needed` cells."""
    columns = [_Column(plan, np.empty(lines + 1) if plan.numbers else None) for plan in plans]
    count = 0
    short: list[Ints] = [NO_ROWS]
    for parts, widths in blocks:
        progress.report("Reading", min(count / max(lines, 1), 1))
        size_limits.check_memory(32 * sum(p.texts.nbytes for p in parts if isinstance(p, Cells)))
        while len(columns) < len(parts):  # a row that is wider than any before
            columns.append(_Column(plain.TEXT, None, [arrow.blanks(count)]))
        absent = [column.plan for column in columns[len(parts) :]]
        parts += plain.split([arrow.blanks(len(widths))] * len(absent), absent)
        for column, part in zip(columns, parts, strict=True):
            column.add(part, count)
        # A line with a single cell is a note or empty, and is dealt with as such.
        short.append(count + np.flatnonzero((widths < needed) & (widths > 1)))
        count += len(widths)
    return [column.finished(count) for column in columns], np.concatenate(short)
