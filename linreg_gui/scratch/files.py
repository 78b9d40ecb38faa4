"""Private files that have no name, so that the system removes them however the process ends."""

import errno
import mmap
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import IO

from linreg_gui import progress
from linreg_gui.errors import LinregError

_RESERVE = 200_000_000  # bytes of the disk that are left for saving work
_CHUNK = 1 << 22


def folder() -> str:
    """Name the folder for scratch files. Linux often keeps /tmp in memory, but not /var/tmp."""
    if sys.platform == "linux" and "TMPDIR" not in os.environ and os.access("/var/tmp", os.W_OK):
        return "/var/tmp"
    return tempfile.gettempdir()


@contextmanager
def scratch_file(size: int = 0) -> Iterator[IO[bytes]]:
    """Open a file of this size. Its space is claimed now, as a map cannot report a full disk."""
    _allow_many_files()
    try:
        if shutil.disk_usage(folder()).free < size + _RESERVE:
            raise OSError(errno.ENOSPC, "the disk is full")
        with tempfile.TemporaryFile(prefix="linreg-", dir=folder(), buffering=0) as file:
            _claim(file, size)
            yield file
    except OSError as error:
        if error.errno is None:  # Arrow's, on what it was reading
            raise
        if error.errno == errno.ENOMEM:
            raise MemoryError from error
        raise LinregError(
            f"The table is too large for memory, and a scratch file could not be written in "
            f"“{folder()}”: {error.strerror}. Free some space, or set TMPDIR to a folder on "
            "another disk."
        ) from error


def mapped(file: IO[bytes]) -> mmap.mmap:
    """Map a file, which then lasts for as long as the map does."""
    return mmap.mmap(file.fileno(), 0)


def _claim(file: IO[bytes], size: int) -> None:
    """Give a file its space on the disk. Merely lengthening it would leave a hole."""
    if size and hasattr(os, "posix_fallocate"):
        os.posix_fallocate(file.fileno(), 0, size)
        return
    while left := size - file.tell():
        progress.check()
        file.write(bytes(min(left, _CHUNK)))


@cache
def _allow_many_files() -> None:
    """Raise the limit on open files, as each map holds one and a table may have many columns."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            most = 10_240 if hard == resource.RLIM_INFINITY else hard  # the first is macOS's
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, most), hard))
