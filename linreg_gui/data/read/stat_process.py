"""The process that reads one SPSS, Stata or SAS file, and writes it to its standard output."""

import math
import os
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Literal

import msgspec
import pyarrow as pa
import pyreadstat

from linreg_gui.data.read.stat_files import LENGTH, Variable


def main(path: str, form: str, encoding: str, most_rows: str) -> None:
    """Send each message after its length. A failure just ends the output."""
    with os.fdopen(os.dup(1), "wb") as pipe:
        os.dup2(2, 1)  # what the library prints must not get among the messages
        for message in _messages(Path(path), form, encoding, int(most_rows)):
            pipe.writelines([LENGTH.pack(len(message)), message])
            pipe.flush()


def _messages(path: Path, form: str, encoding: str, most_rows: int) -> Iterator[bytes]:
    """Give a sign of life, the table's size, its variables, and then each column."""
    yield b""
    read = getattr(pyreadstat, f"read_{form}")
    settings = {"encoding": encoding} if encoding and form != "por" else {}
    _, about = _tolerating(read, str(path), metadataonly=True, **settings)
    rows = about.number_rows or 0
    yield msgspec.json.encode([min(rows, most_rows or rows), about.number_columns])
    # Its own conversion knows only some date formats, and wraps durations at 24 hours.
    frame, about = _tolerating(
        read, str(path), row_limit=most_rows, disable_datetime_conversion=True, **settings
    )
    yield msgspec.json.encode(_variables(about, path, form))
    for name in about.column_names:
        values = pa.array(frame[name], from_pandas=True)
        if about.readstat_variable_types.get(name) == "float":
            values = values.cast(pa.float32())
        table, sink = pa.table([values], names=["values"]), pa.BufferOutputStream()
        with pa.ipc.new_stream(sink, table.schema) as stream:
            stream.write_table(table)
        yield sink.getvalue()


def _tolerating(read: Callable[..., Any], path: str, **settings: Any) -> Any:
    """Read a file even if SPSS has cut a text at its width, in the middle of a character."""
    try:
        return read(path, **settings)
    except pyreadstat.ReadstatError:
        frame, about = read(path, **settings | {"encoding": "latin1"})
    encoding = settings.get("encoding", "utf-8")

    def decoded(value: Any) -> Any:
        if isinstance(value, dict):
            return {decoded(key): decoded(entry) for key, entry in value.items()}
        if isinstance(value, list):
            return list(map(decoded, value))
        if not isinstance(value, str) or value.isascii():
            return value
        return value.encode("latin1").decode(encoding, "replace")

    vars(about).update(decoded(vars(about)))
    frame.columns = about.column_names
    for name in frame.select_dtypes(exclude="number"):
        frame[name] = frame[name].map(decoded)
    return frame, about


def _variables(about: Any, path: Path, form: str) -> list[Variable]:
    labels = about.variable_value_labels
    if form == "sas7bdat" and (catalog := _catalog(path)):
        formats = pyreadstat.read_sas7bcat(str(catalog))[1].value_labels
        labels = {name: formats.get(key, {}) for name, key in about.variable_to_label.items()}
    weight = _weight(path, about) if form == "sav" else None
    variables = []
    for name, label in zip(about.column_names, about.column_labels, strict=True):
        named = [(code, text.strip()) for code, text in labels.get(name, {}).items() if text]
        numeric = [(code, text) for code, text in named if not isinstance(code, str)]
        variables.append(
            Variable(
                name,
                label or "",
                about.original_variable_types.get(name) or "",
                [(float(code), text) for code, text in numeric if math.isfinite(code)],
                [(code.strip(), text) for code, text in named if isinstance(code, str) and text],
                about.variable_measure.get(name) == "nominal",
                name == weight,
            )
        )
    return variables


def _weight(path: Path, about: Any) -> str | None:
    """Find the variable that a .sav file's header names, by its place among slots of 8 bytes."""
    with path.open("rb") as file:
        header = file.read(80)
    order: Literal["little", "big"] = "little" if header[64] in (2, 3) else "big"
    wanted, slot = int.from_bytes(header[76:80], order), 1
    for name in about.column_names:
        is_text = about.readstat_variable_types[name] == "string"
        if slot == wanted and not is_text:
            return str(name)
        slot += _text_slots(about.original_variable_types[name]) if is_text else 1
    return None


def _text_slots(display: str) -> int:
    """A text of more than 255 bytes is stored in segments of 32 slots, for 252 bytes each."""
    width = int(re.sub(r"\D", "", display) or 8) // (2 if display.startswith("AHEX") else 1)
    whole = 0 if width <= 255 else (width - 1) // 252
    return 32 * whole + math.ceil((width - 252 * whole) / 8)


def _catalog(path: Path) -> Path | None:
    """SAS keeps value labels in a file of their own."""
    beside = (path.with_suffix(".sas7bcat"), path.with_name("formats.sas7bcat"))
    return next((catalog for catalog in beside if catalog.is_file()), None)


if __name__ == "__main__":
    main(*sys.argv[1:])
