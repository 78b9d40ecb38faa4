"""Running pyreadstat in a process of its own.

It crashes outright on some damaged files, and holds the GIL while it reads. Apart, it can neither
take unsaved work with it nor freeze the window, and a cancel can end it. A frozen program has to
call `multiprocessing.freeze_support()` first thing.
"""

import math
import multiprocessing
import re
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, Literal

import msgspec
import pyarrow as pa

from linreg_gui import progress
from linreg_gui.data import size_limits
from linreg_gui.errors import LinregError

PROGRAMS = {"sav": "SPSS", "por": "SPSS", "dta": "Stata", "sas7bdat": "SAS", "xport": "SAS"}


class Variable(msgspec.Struct, frozen=True):
    name: str
    label: str
    format: str  # for display, which says whether a number is a date
    value_labels: list[tuple[float, str]]
    text_labels: list[tuple[str, str]]  # of a text variable's values
    nominal: bool
    is_weight: bool


def load(
    path: Path, form: str, encoding: str | None, most_rows: int | None
) -> list[tuple[Variable, pa.ChunkedArray]]:
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe(duplex=False)
    child = context.Process(
        target=_send, args=(theirs, path, form, encoding, most_rows), daemon=True
    )
    child.start()
    theirs.close()

    def received() -> bytes:
        progress.check()
        while not ours.poll(0.05):
            progress.check()
        return ours.recv_bytes()

    try:
        size_limits.check_table(*msgspec.json.decode(received(), type=tuple[int, int]))
        variables = msgspec.json.decode(received(), type=list[Variable])
        return [(v, pa.ipc.open_stream(received()).read_all().column(0)) for v in variables]
    except (EOFError, OSError, msgspec.MsgspecError) as error:
        raise LinregError(
            f"The {PROGRAMS[form]} file is damaged, cut short, in another encoding or too large "
            "for the memory that is free."
        ) from error
    finally:
        child.kill()
        child.join()
        ours.close()


def _send(
    pipe: Connection, path: Path, form: str, encoding: str | None, most_rows: int | None
) -> None:
    """Send the table's size, its variables, and then each column. A failure closes the pipe."""
    import pyreadstat

    read = getattr(pyreadstat, f"read_{form}")
    settings = {"encoding": encoding} if encoding and form != "por" else {}
    with pipe, suppress(Exception):
        _, about = _tolerating(read, str(path), metadataonly=True, **settings)
        rows = about.number_rows or 0
        pipe.send_bytes(msgspec.json.encode([min(rows, most_rows or rows), about.number_columns]))
        # Its own conversion knows only some date formats, and wraps durations at 24 hours.
        frame, about = _tolerating(
            read, str(path), row_limit=most_rows or 0, disable_datetime_conversion=True, **settings
        )
        pipe.send_bytes(msgspec.json.encode(_variables(about, path, form)))
        for name in about.column_names:
            values = pa.array(frame[name], from_pandas=True)
            if about.readstat_variable_types.get(name) == "float":
                values = values.cast(pa.float32())
            table, sink = pa.table([values], names=["values"]), pa.BufferOutputStream()
            with pa.ipc.new_stream(sink, table.schema) as stream:
                stream.write_table(table)
            pipe.send_bytes(sink.getvalue())


def _tolerating(read: Callable[..., Any], path: str, **settings: Any) -> Any:
    """Read a file even if SPSS has cut a text at its width, in the middle of a character."""
    import pyreadstat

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
    import pyreadstat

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
