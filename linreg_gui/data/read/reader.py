"""Opening a table, from a file of any supported format or from pasted text."""

import zlib
from dataclasses import replace
from gzip import BadGzipFile
from pathlib import Path

import msgspec
import numpy as np
import pyarrow as pa

from linreg_gui.data.edits import delete_rows
from linreg_gui.data.read.delimited import read_delimited
from linreg_gui.data.read.options import AUTOMATIC, Reading, ReadOptions
from linreg_gui.data.read.text import text_source
from linreg_gui.data.size_limits import lacked_memory
from linreg_gui.errors import LinregError

TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".tab", ".dat", ".prn", ".gz")
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_LABELLED = {
    ".sav": "sav",
    ".zsav": "sav",
    ".por": "por",
    ".dta": "dta",
    ".sas7bdat": "sas7bdat",
    ".xpt": "xport",
}
SUFFIXES = (*TEXT_SUFFIXES, *WORKBOOK_SUFFIXES, ".parquet", *_LABELLED)
# A file's first bytes outrank its name: many an ".xls" is text, and many a ".csv" a workbook.
_SIGNATURES = {
    b"PK\x03\x04": "workbook",
    b"\xd0\xcf\x11\xe0": "workbook",
    b"PAR1\x15": "parquet",
    b"$FL2": "sav",
    b"$FL3": "sav",
    b"<stata_dta>": "dta",
    b"HEADER RECORD*******LIB": "xport",
    text_source.GZIP: "gzip",
}


def read_table(
    path: Path, options: ReadOptions = AUTOMATIC, *, preview_rows: int | None = None
) -> Reading:
    """Read a file's table. With `preview_rows`, only the start of the file is read and judged."""
    try:
        reading = _read(path, _checked(options), preview_rows)
    except (LinregError, OSError, EOFError, zlib.error, MemoryError, pa.ArrowException) as error:
        raise LinregError(f"Could not open “{path.name}”. {_cause(error, path)}") from error
    return reading if preview_rows is None else _first_rows(reading, preview_rows)


def read_text(text: str, options: ReadOptions = AUTOMATIC) -> Reading:
    """A block pasted from a spreadsheet, a web page or a text file."""
    try:
        return read_delimited(text_source.from_text(text), _checked(options))
    except LinregError as error:
        raise LinregError(f"Could not read the pasted text. {error}") from error


def _checked(options: ReadOptions) -> ReadOptions:
    if options.decimal not in (None, ".", ","):
        raise LinregError(f"The decimal mark is a point or a comma, not “{options.decimal}”.")
    return options


def _read(path: Path, options: ReadOptions, most_rows: int | None) -> Reading:
    if path.is_dir():
        from linreg_gui.data.read.parquet import read_parquet

        return read_parquet(path, options, most_rows)
    if path.exists() and not path.is_file():
        raise LinregError("It is a device or a pipe. Save its content to a file first.")
    with path.open("rb") as file:
        start = file.read(64)
    if not start:
        raise LinregError("The file is empty.")
    if start.startswith(b"PARE") or start[36:45] == b"ENCRYPTED":
        raise LinregError("It is protected by a password. Save a copy without one.")
    by_name = {**_LABELLED, ".parquet": "parquet"}.get(path.suffix.lower(), "text")
    form = next((form for mark, form in _SIGNATURES.items() if start.startswith(mark)), by_name)
    if form == "dta" and not start.startswith(b"<") and min(start[:4]) >= ord("\t"):
        form = "text"  # as instruments write; Stata's older files start with a 1 or 2
    if form == "workbook":
        from linreg_gui.data.read.workbook.sheet import read_workbook

        return read_workbook(path, options, most_rows)
    if form == "parquet":
        from linreg_gui.data.read.parquet import read_parquet

        return read_parquet(path, options, most_rows)
    if form in _LABELLED.values():
        from linreg_gui.data.read.labelled import read_labelled

        return read_labelled(path, form, options, most_rows)
    top_only = most_rows is not None
    source = text_source.from_file(path, options.encoding, packed=form == "gzip", top_only=top_only)
    return read_delimited(source, options, top_only=top_only)


def _cause(error: Exception, path: Path) -> str:
    if lacked_memory(error):
        return "There is not enough memory. Save a copy with fewer rows or columns."
    match error:
        case FileNotFoundError():
            return f"There is no such file in “{path.parent}”. It may have been moved or deleted."
        case PermissionError():
            return "Permission to read it was denied. Another program may have it locked."
        case BadGzipFile() | EOFError() | zlib.error():
            return "The compressed file is damaged or cut short."
        case pa.ArrowException():
            return (
                f"It is damaged, or has more than 2 GB of text in one column ({str(error)[:100]})."
            )
        case OSError():
            return f"{error.strerror or error}."
    return str(error)


def _first_rows(reading: Reading, count: int) -> Reading:
    dataset = delete_rows(reading.dataset, np.arange(count, len(reading.dataset)))
    notes = (
        msgspec.structs.replace(note, rows=tuple(row for row in note.rows if row < count))
        for note in reading.notes
    )
    return replace(reading, dataset=dataset, notes=tuple(notes))
