"""Running pyreadstat in a process of its own.

It crashes outright on some damaged files, and holds the GIL while it reads. Apart, it can neither
take unsaved work with it nor freeze the window, and a cancel can end it. `multiprocessing` will not
do, since its child runs the caller's script again.
"""

import os
import subprocess
import sys
from pathlib import Path
from struct import Struct
from typing import IO

import msgspec
import pyarrow as pa

from linreg_gui.data import size_limits
from linreg_gui.errors import LinregError
from linreg_gui.threads import in_background

LENGTH = Struct("<Q")  # of the message that follows
_PROCESS = "linreg_gui.data.read.stat_process"  # a frozen program's launcher knows it too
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
    child, started = _start(str(path), form, encoding or "", str(most_rows or 0)), False

    def received() -> bytes:
        assert child.stdout is not None
        return in_background(_message, child.stdout)

    with child:
        try:
            started = received() == b""
            size_limits.check_table(*msgspec.json.decode(received(), type=tuple[int, int]))
            variables = msgspec.json.decode(received(), type=list[Variable])
            return [(v, pa.ipc.open_stream(received()).read_all().column(0)) for v in variables]
        except (EOFError, OSError, msgspec.MsgspecError) as error:
            raise LinregError(
                f"The {PROGRAMS[form]} file is damaged, cut short, in another encoding or too "
                "large for the memory that is free."
                if started
                else f"The reader of {PROGRAMS[form]} files did not start. Install Linreg again."
            ) from error
        finally:
            child.kill()


def _start(*arguments: str) -> subprocess.Popen[bytes]:
    """Start the process with our own modules, and never with any from the working folder."""
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW
    return subprocess.Popen(
        [sys.executable, "-P", "-m", _PROCESS, *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(_module_folders())},
        creationflags=flags,
    )


def _module_folders() -> list[str]:
    return [*(str(folder) for folder in sys.path if folder), str(Path(__file__).parents[3])]


def _message(pipe: IO[bytes]) -> bytes:
    def exactly(count: int) -> bytes:
        if len(data := pipe.read(count)) < count:
            raise EOFError
        return data

    return exactly(*LENGTH.unpack(exactly(LENGTH.size)))
