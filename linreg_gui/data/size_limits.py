"""The most that is read. Past it, a file is refused before the memory is spent."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from linreg_gui.errors import LinregError

MAX_ROWS = 200_000_000
MAX_COLUMNS = 100_000
MAX_BYTES = 64_000_000_000  # of text, or of a workbook, once unpacked
_SURELY_FITS = 64_000_000


def check_table(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise LinregError(f"The table has more than {MAX_ROWS:,} rows, which is the limit.")
    if columns > MAX_COLUMNS:
        raise LinregError(f"The table has {columns:,} columns, and the limit is {MAX_COLUMNS:,}.")
    check_memory(8 * rows * columns)


def check_unpacked(size: int) -> None:
    if size > MAX_BYTES:
        raise LinregError(f"The file holds more than {MAX_BYTES / 1e9:g} GB, which is the limit.")


def check_memory(needed: int) -> None:
    if needed > _SURELY_FITS and needed > (free := free_memory()):
        raise LinregError(
            f"The table needs about {_amount(needed)} of memory, and {_amount(free)} is "
            "free. Close other programs, or save a copy with fewer rows or columns."
        )


def free_memory() -> int:
    """Return the bytes that this process may still take, under any cap that is set on it."""
    import psutil

    free = [psutil.virtual_memory().available]
    if sys.platform == "linux":
        process = psutil.Process()
        used = process.memory_info()
        for kind, taken in ((psutil.RLIMIT_AS, used.vms), (psutil.RLIMIT_DATA, used.data)):
            if (cap := process.rlimit(kind)[0]) != psutil.RLIM_INFINITY:
                free.append(cap - taken)
        free += _room_in_control_groups()
    return max(int(min(free)), 0)


def lacked_memory(error: BaseException | None) -> bool:
    """Say whether an error comes of running out of memory, whatever it was then taken for."""
    while error is not None and not isinstance(error, MemoryError):
        error = error.__cause__
    return error is not None


def _amount(size: int) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"


def _room_in_control_groups() -> Iterator[int]:
    """Yield what each cap of a container or a login leaves. Cached files count as free."""
    with suppress(OSError):
        own = Path(Path("/proc/self/cgroup").read_text().strip().rpartition("::/")[2])
        for group in (own, *own.parents):
            with suppress(OSError, ValueError, KeyError):  # a group without a cap says “max”
                folder = Path("/sys/fs/cgroup") / group
                use = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
                yield int((folder / "memory.max").read_text()) - int(use["anon"])
