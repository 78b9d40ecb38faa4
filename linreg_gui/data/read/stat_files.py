"""Running pyreadstat in a process of its own.

It crashes outright on some damaged files, and holds the GIL while it reads. Apart, it can neither
take unsaved work with it nor freeze the window, and a cancel can end it. A frozen program has to
call `multiprocessing.freeze_support()` first thing.
"""

import multiprocessing
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import msgspec
import pyarrow as pa

from linreg_gui import progress
from linreg_gui.data import size_limits
from linreg_gui.data.dataset import number_text
from linreg_gui.errors import LinregError

_PROGRAMS = {"sav": "SPSS", "por": "SPSS", "dta": "Stata", "sas7bdat": "SAS", "xport": "SAS"}


class Variable(msgspec.Struct, frozen=True):
    name: str
    label: str
    value_labels: dict[str, str]  # by the value's text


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
            f"The {_PROGRAMS[form]} file is damaged, cut short or in another encoding."
        ) from error
    finally:
        child.kill()
        child.join()
        ours.close()


def _send(
    pipe: Connection, path: Path, form: str, encoding: str | None, most_rows: int | None
) -> None:
    """The table's size, its variables, and then each column. Any failure just closes the pipe."""
    import pyreadstat

    read = getattr(pyreadstat, f"read_{form}")
    settings = {"encoding": encoding} if encoding and form != "por" else {}
    with pipe, suppress(Exception):
        _, about = read(str(path), metadataonly=True, **settings)
        rows = about.number_rows or 0
        pipe.send_bytes(msgspec.json.encode([min(rows, most_rows or rows), about.number_columns]))
        frame, about = read(str(path), row_limit=most_rows or 0, **settings)
        labels = about.variable_value_labels
        if form == "sas7bdat" and (catalog := _catalog(path)):
            formats = pyreadstat.read_sas7bcat(str(catalog))[1].value_labels
            labels = {name: formats.get(key, {}) for name, key in about.variable_to_label.items()}
        variables = [
            Variable(name, label or "", _by_text(labels.get(name, {})))
            for name, label in zip(about.column_names, about.column_labels, strict=True)
        ]
        pipe.send_bytes(msgspec.json.encode(variables))
        for name in about.column_names:
            table = pa.table([pa.array(frame[name], from_pandas=True)], names=["values"])
            sink = pa.BufferOutputStream()
            with pa.ipc.new_stream(sink, table.schema) as stream:
                stream.write_table(table)
            pipe.send_bytes(sink.getvalue())


def _by_text(labels: dict[Any, str]) -> dict[str, str]:
    return {
        value.strip() if isinstance(value, str) else number_text(value): label
        for value, label in labels.items()
        if label
    }


def _catalog(path: Path) -> Path | None:
    """SAS keeps value labels in a file of their own."""
    beside = (path.with_suffix(".sas7bcat"), path.with_name("formats.sas7bcat"))
    return next((catalog for catalog in beside if catalog.is_file()), None)
