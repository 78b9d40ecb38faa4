"""Cutting a stream of text into blocks of whole records, and parsing a block into columns."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from linreg_gui import progress
from linreg_gui.arrays import Ints
from linreg_gui.data import arrow, size_limits
from linreg_gui.data.read.text.dialect import Dialect
from linreg_gui.errors import LinregError

_LONGEST_RECORD = 1 << 26


def _open_quote(data: bytes, end: int, dialect: Dialect) -> int | None:
    """Where the quoted cell starts that is still open at `end`, if there is one.

    An even run of quotes changes nothing. An odd run that does not start a cell leaves the parser
    outside quotes, whatever came before. So it is enough to look back as far as one of those.
    """
    if dialect.stray:
        return None
    quote = dialect.quote.encode()
    starts = f"{dialect.separator}\r\n{' ' * dialect.padded}".encode()
    opening, inside = None, False
    while (last := data.rfind(quote, 0, end)) >= 0:
        end = last
        while end and data[end - 1] == quote[0]:
            end -= 1
        escaped = bool(dialect.escape) and data[end - 1 : end] == b"\\"
        if (last - end + escaped) % 2:
            continue
        if end and data[end - 1] not in starts:
            break
        opening, inside = end if opening is None else opening, not inside
    return opening if inside else None


def record_end(data: bytes, end: int, dialect: Dialect) -> int:
    """The end of the last whole record before `end`, or 0."""
    while end := data.rfind(b"\n", 0, end) + 1 or data.rfind(b"\r", 0, max(end - 1, 0)) + 1:
        opening = _open_quote(data, end, dialect)
        if opening is None:
            break
        end = opening
    return end


def blocks(pieces: Iterable[bytes], dialect: Dialect, first: int, size: int) -> Iterator[bytes]:
    """Blocks of whole records, the first of about `first` bytes and the rest of about `size`."""
    held: list[bytes] = []
    wanted, count = first, 0
    for piece in pieces:
        progress.check()
        held.append(piece)
        count += len(piece)
        while count > wanted:
            data = b"".join(held)
            end = record_end(data, wanted, dialect)
            held, count = [data[end:]], len(data) - end
            wanted = size if end else 2 * wanted
            if end:
                yield data[:end]
            elif wanted > _LONGEST_RECORD + size:
                _check_closed(data, dialect)
                raise LinregError("It has a line of more than 64 MB, so it is not a table.")
    if data := b"".join(held):
        _check_closed(data, dialect)
        yield data


def _check_closed(data: bytes, dialect: Dialect) -> None:
    if (opening := _open_quote(data, len(data), dialect)) is not None:
        text = data[opening : opening + 40].decode(errors="ignore").splitlines()[0]
        raise LinregError(
            f"The quotation mark in “{text}” is never closed: the file is cut short, or the mark "
            "is a stray one. Remove the mark, or close it."
        )


@dataclass(frozen=True)
class Parser:
    """For records that mostly have `width` cells."""

    dialect: Dialect
    width: int

    def read(self, block: bytes, convert: csv.ConvertOptions, on_ragged: object = None) -> pa.Table:
        return csv.read_csv(
            pa.BufferReader(block),
            csv.ReadOptions(
                column_names=[str(at) for at in range(self.width)],
                use_threads=False,
                block_size=len(block) + 1,
            ),
            csv.ParseOptions(
                delimiter=self.dialect.delimiter,
                quote_char=self.dialect.quote,
                escape_char=self.dialect.escape or False,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=on_ragged,
            ),
            convert,
        )

    def texts(self, block: bytes) -> tuple[list[pa.Array], Ints]:
        """Every cell as text, short rows filled up; and how many cells each row had."""
        ragged: dict[int, list[tuple[int, str]]] = defaultdict(list)

        def set_aside(row: csv.InvalidRow) -> str:
            ragged[row.actual_columns].append((row.number - 1, row.text))
            return "skip"

        convert = csv.ConvertOptions(default_column_type=pa.string(), check_utf8=False)
        tables = [self.read(block, convert, set_aside)]
        widths = np.full(len(tables[0]) + sum(map(len, ragged.values())), self.width)
        if not ragged:
            return [arrow.whole(column) for column in tables[0].columns], widths
        size_limits.check_table(len(widths), max(ragged))
        for width, rows in sorted(ragged.items()):
            progress.check()
            widths[[row for row, _ in rows]] = width
            lines = "".join(f"{text}\n" for _, text in rows).encode()
            tables.append(Parser(self.dialect, width).read(lines, convert))
        stacked = np.argsort(np.where(widths == self.width, 0, widths), kind="stable")
        table = pa.concat_tables(tables, promote_options="default")
        order = arrow.from_numpy(np.argsort(stacked))
        empty = arrow.string("")
        return [pc.coalesce(arrow.whole(c).take(order), empty) for c in table.columns], widths
