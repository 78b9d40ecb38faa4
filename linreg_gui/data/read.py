"""Opening a table."""

from pathlib import Path

import pyarrow as pa
import pyarrow.csv

from linreg_gui.data import arrow, store
from linreg_gui.data.dataset import Dataset, numbers
from linreg_gui.data.reading import AUTOMATIC, Reading, ReadOptions
from linreg_gui.errors import LinregError

SUFFIXES = (".csv", ".tsv")


def read_table(
    path: Path, options: ReadOptions = AUTOMATIC, *, preview_rows: int | None = None
) -> Reading:
    return _read(path, options.separator or ("\t" if path.suffix == ".tsv" else ","), preview_rows)


def read_text(text: str, options: ReadOptions = AUTOMATIC) -> Reading:
    return _read(pa.BufferReader(text.encode()), options.separator or "\t", None)


def _read(source: object, separator: str, rows: int | None) -> Reading:
    try:
        table = pa.csv.read_csv(source, parse_options=pa.csv.ParseOptions(delimiter=separator))[
            :rows
        ]
    except (OSError, pa.ArrowException) as error:
        raise LinregError(f"Could not read the table: {error}") from error
    columns = [
        numbers(name, arrow.to_floats(array))
        if pa.types.is_integer(array.type) or pa.types.is_floating(array.type)
        else store.category(name, array.cast(pa.string()))
        for name, array in zip(table.column_names, table.columns, strict=True)
    ]
    return Reading(Dataset(tuple(columns)))
