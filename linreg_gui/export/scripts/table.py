"""The table that a script reads: the user's own file if that is plain, or else a cleaned copy."""

import filecmp
import itertools
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linreg_gui import progress
from linreg_gui.data import arrow
from linreg_gui.data.dataset import GAP, Column, Dataset, Kind
from linreg_gui.data.spelling import cell_texts
from linreg_gui.data.write.writer import write_table
from linreg_gui.threads import in_background

# R and pandas part ways over a quote inside a bare cell, and over a line ended by a return alone.
_CELL = r'(?:"(?:[^"\r\x00]|"")*"|[^",\r\n\x00]*)'
_STRICT_CSV = rf"^(?:\xef\xbb\xbf)?{_CELL}(?:(?:,|\r?\n){_CELL})*$"
_MAX_BYTES = 1 << 30


@dataclass(frozen=True)
class ScriptTable:
    path: Path
    header: tuple[str, ...]  # the dataset's name for each of the file's columns
    gaps: tuple[str, ...]  # the texts that stand for one
    cleaned: bool


def script_table(
    dataset: Dataset, used: Sequence[str], source: Path | None, script: Path
) -> ScriptTable:
    """Choose the table that a script reads, and write the cleaned copy if one is needed."""
    columns = [dataset[name] for name in used]
    has_na_level = any(arrow.among(c.levels, ["NA"]).any() for c in columns if c.levels is not None)
    gaps = ("",) if has_na_level else ("", "NA")
    if source is not None and (header := _plain_header(source, columns, gaps)):
        return ScriptTable(source, header, gaps, False)
    return ScriptTable(_write_beside(dataset, script), dataset.names, ("",), True)


def _write_beside(dataset: Dataset, script: Path) -> Path:
    """Write the table under a name that no file has, unless an earlier copy is just the same."""
    endings = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
    earlier = []
    for ending in endings:
        path = script.with_name(f"{script.stem}-data{ending}.csv")
        if not os.path.lexists(path):
            break
        earlier.append(path)
    write_table(Dataset(tuple(replace(each, unread=None) for each in dataset.columns)), path)
    for other in earlier:
        if os.access(other, os.R_OK) and filecmp.cmp(other, path, shallow=False):
            path.unlink()
            return other
    return path


def _plain_header(source: Path, columns: list[Column], gaps: tuple[str, ...]) -> tuple[str, ...]:
    """Give the file's names, if a reader that repairs nothing finds these very columns in it."""
    try:
        if source.suffix.lower() != ".csv" or not source.is_file():
            return ()
        if source.stat().st_size > _MAX_BYTES:
            return ()
        progress.report("Checking the table's file")
        table = in_background(_read_strictly, source)
    except (OSError, pa.ArrowException):
        return ()
    header = () if table is None else tuple(cells[0].as_py() for cells in table.columns)
    for column in columns:
        progress.check()
        if table is None or header.count(column.name) != 1:
            return ()
        if not _holds(arrow.whole(table.column(header.index(column.name))[1:]), column, gaps):
            return ()
    return header


def _read_strictly(source: Path) -> pa.Table | None:
    """Read every cell as text, with the names as the first row."""
    from pyarrow import csv

    content = source.read_bytes()
    whole = arrow.from_bytes(np.array([0, len(content)]), content).view(pa.binary())
    if not pc.match_substring_regex(whole, _STRICT_CSV)[0].as_py():
        return None
    reading = csv.ReadOptions(autogenerate_column_names=True, block_size=1 << 23)
    parsing = csv.ParseOptions(newlines_in_values=True, ignore_empty_lines=False)
    names = csv.open_csv(pa.BufferReader(content), reading, parsing).schema.names
    as_text = csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()))
    return csv.read_csv(pa.BufferReader(content), reading, parsing, as_text)


def _holds(texts: pa.Array, column: Column, gaps: tuple[str, ...]) -> bool:
    if len(texts) != len(column) or not np.array_equal(arrow.among(texts, gaps), column.gaps()):
        return False
    rows = np.flatnonzero(~column.gaps())
    texts = arrow.take(texts, rows)
    if column.kind is Kind.CATEGORY:
        codes = arrow.to_numpy(pc.index_in(texts, value_set=column.levels), GAP)
        return np.array_equal(codes, column.values[rows])
    if column.kind is Kind.DATE:
        return bool(texts.equals(cell_texts(column, rows)))
    try:
        return np.array_equal(arrow.to_numpy(texts.cast(pa.float64())), column.values[rows])
    except pa.ArrowInvalid:
        return False
