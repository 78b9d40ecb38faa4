"""Saving a dataset as CSV, TSV, a workbook or Parquet, and copying a range of it."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linreg_gui import progress
from linreg_gui.arrays import Ints
from linreg_gui.data import arrow, store
from linreg_gui.data.dataset import Column, Dataset, Kind
from linreg_gui.data.spelling import cell_texts, guarded
from linreg_gui.data.write.atomic import atomic_file
from linreg_gui.data.write.workbook import write_workbook
from linreg_gui.errors import LinregError
from linreg_gui.formats import Format, format_of
from linreg_gui.threads import in_parallel

_CELLS_A_BLOCK = 400_000


def write_table(dataset: Dataset, path: Path) -> None:
    """Save in the format that the ending names. A failure or a cancel leaves the old file whole."""
    write = format_of(path, TABLE_FORMATS).write
    if not dataset.columns:
        raise LinregError(f"Could not save “{path.name}”: the table has no columns.")
    with atomic_file(path) as file:
        write(dataset, file)


def range_text(
    dataset: Dataset,
    rows: Ints | Sequence[int],
    names: Sequence[str],
    *,
    header: bool = False,
    decimal: str = ".",
) -> str:
    """Write cells as tab-separated text, which a spreadsheet pastes."""
    columns = [dataset[name] for name in names]
    if not columns:
        return ""
    lines = [_header(names, "\t", quote_all=False)] if header else []
    lines += _blocks(columns, np.asarray(rows, np.int64), "\t", quote_text=False, decimal=decimal)
    return b"".join(lines).decode().replace("\r\n", "\n")


def _write_text(dataset: Dataset, file: BinaryIO, separator: str) -> None:
    # Excel needs the byte-order mark to read UTF-8. Quotes around names and levels, and never
    # around numbers, tell our reader that a column of 1, 2, 3 is a category.
    file.write(b"\xef\xbb\xbf" + _header(dataset.names, separator, quote_all=True))
    file.writelines(_blocks(dataset.columns, np.arange(len(dataset)), separator, quote_text=True))


def _header(names: Sequence[str], separator: str, *, quote_all: bool) -> bytes:
    cells = _quoted(guarded(arrow.strings(names)), separator, always=quote_all)
    return f"{separator.join(cells.to_pylist())}\r\n".encode()


def _blocks(
    columns: Sequence[Column], rows: Ints, separator: str, *, quote_text: bool, decimal: str = "."
) -> Iterator[bytes]:
    step = max(256, _CELLS_A_BLOCK // len(columns))
    blocks = [rows[start : start + step] for start in range(0, len(rows), step)]
    lines = partial(_lines, columns, separator, quote_text, decimal)
    for done, block in enumerate(in_parallel(lines, blocks)):
        progress.report("Writing", done / len(blocks))
        yield block


def _lines(
    columns: Sequence[Column], separator: str, quote_text: bool, decimal: str, rows: Ints
) -> bytes:
    cells = []
    for column in columns:
        progress.check()
        always = quote_text and column.kind is Kind.CATEGORY
        cells.append(cell_texts(column, rows, partial(_safe, separator, always), decimal))
    lines = pc.binary_join_element_wise(*cells, arrow.string(separator), null_handling="replace")
    ended = pc.binary_join_element_wise(lines, arrow.string(""), arrow.string("\r\n"))
    return arrow.to_bytes(ended)[1].tobytes()


def _safe(separator: str, always: bool, texts: pa.Array) -> pa.Array:
    return _quoted(guarded(texts), separator, always=always)


def _quoted(texts: pa.Array, separator: str, *, always: bool) -> pa.Array:
    nothing = arrow.string("")
    doubled = pc.replace_substring(texts, '"', '""')
    inside = pc.binary_join_element_wise(nothing, doubled, nothing, arrow.string('"'))
    if always:
        return inside
    return pc.if_else(pc.match_substring_regex(texts, f'["\r\n{separator}]'), inside, texts)


TABLE_FORMATS: tuple[Format[Callable[[Dataset, BinaryIO], None]], ...] = (
    Format(".csv", "CSV", partial(_write_text, separator=",")),
    Format(".tsv", "Tab-separated text", partial(_write_text, separator="\t")),
    Format(".xlsx", "Excel workbook", write_workbook),
    Format(".parquet", "Parquet", store.write_parquet),
)
