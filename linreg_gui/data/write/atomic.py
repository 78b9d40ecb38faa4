"""Writing a file so that a crash or a full disk leaves the old one whole."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from linreg_gui.errors import LinregError


@contextmanager
def atomic_file(path: Path) -> Iterator[BinaryIO]:
    """Yield a file beside `path`, which takes its place only once it is complete and on disk."""
    target = path.resolve()  # through a link, to the file that the user means
    draft = target.parent / f".linreg-{secrets.token_hex(6)}.part"
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise LinregError(f"Could not save “{path.name}”: the file is read-only.")
        with draft.open("xb") as file:
            if target.is_file():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise LinregError(f"Could not save “{path.name}”: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def write_bytes(path: Path, content: bytes) -> None:
    with atomic_file(path) as file:
        file.write(content)
