"""How much memory the process has, and may still take."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from linreg_gui.errors import LinregError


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


def spare_memory() -> int:
    """Return the bytes that long arrays may still take: up to half of all that the process may."""
    return _spare(os.environ.get("LINREG_MEMORY_MB", "").strip(), int(20 * time.monotonic()))


@lru_cache(maxsize=1)
def _spare(megabytes: str, _moment: int) -> int:
    import psutil

    used = psutil.Process().memory_info()
    # Mapped files are not its own. Windows leaves them out of `vms`, and Linux calls them shared.
    # macOS does not tell them apart, so there the arrays go to disk a little early.
    own = int(used.vms if sys.platform == "win32" else used.rss - getattr(used, "shared", 0))
    if megabytes and not megabytes.isdecimal():
        raise LinregError(f"LINREG_MEMORY_MB must be a whole number, and is “{megabytes}”.")
    allowed = 10**6 * int(megabytes) if megabytes else own + free_memory()
    return allowed // 2 - own


def _room_in_control_groups() -> Iterator[int]:
    """Yield what each cap of a container or a login leaves. Cached files count as free."""
    with suppress(OSError):
        own = Path(Path("/proc/self/cgroup").read_text().strip().rpartition("::/")[2])
        for group in (own, *own.parents):
            with suppress(OSError, ValueError, KeyError):  # a group without a cap says “max”
                folder = Path("/sys/fs/cgroup") / group
                use = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
                yield int((folder / "memory.max").read_text()) - int(use["anon"])
