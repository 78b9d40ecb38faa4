"""What the saved formats share: a name and a version, and clear refusals."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import msgspec

from linreg_gui.data.size_limits import lacked_memory
from linreg_gui.errors import LinregError
from linreg_gui.model.spec import decode_formula

T = TypeVar("T")


class Damaged(LinregError):
    """A fault in a saved file. Its text completes “The file is damaged: …”."""


class Record(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A part of a saved file."""


class Header(msgspec.Struct, frozen=True):
    format: str = ""
    version: int = 0


def require(sound: object, fault: str) -> None:
    if not sound:
        raise Damaged(fault)


def decode(text: bytes, schema: type[T], noun: str, newest: int) -> T:
    """Decode a saved file, judging its header first, since a newer one need not fit the schema."""
    try:
        header = msgspec.json.decode(text, type=Header)
    except (msgspec.MsgspecError, UnicodeError, RecursionError):
        raise LinregError(f"It is not a Linreg {noun}, or it is damaged or cut short.") from None
    if header.format != f"linreg-{noun}" or header.version < 1:
        raise LinregError(f"It is not a Linreg {noun}.")
    if header.version > newest:
        raise LinregError(
            f"It was saved by a newer Linreg, in version {header.version} of the {noun} format, "
            f"and this one reads up to version {newest}. Update Linreg to open it."
        )
    try:
        return msgspec.json.decode(text, type=schema, dec_hook=decode_formula)
    except (msgspec.MsgspecError, LinregError, UnicodeError, RecursionError) as error:
        raise Damaged(str(error)[:300]) from error


@contextmanager
def opening(path: Path) -> Iterator[None]:
    """Name the file in whatever goes wrong with it."""
    try:
        if path.exists() and not path.is_file():
            raise LinregError("It is a folder or a device, not a file.")
        yield
    except (LinregError, OSError, MemoryError) as error:
        raise LinregError(f"Could not open “{path.name}”. {_cause(error)}") from error


def _cause(error: Exception) -> str:
    if lacked_memory(error):
        return "There is not enough memory."
    match error:
        case Damaged():
            return f"The file is damaged: {str(error).rstrip('.')}."
        case FileNotFoundError():
            return "There is no such file. It may have been moved or deleted."
        case OSError():
            return f"{error.strerror or error}."
    return str(error)
