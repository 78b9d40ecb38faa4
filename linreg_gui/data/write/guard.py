"""The rules on which files a save may replace. `atomic_file` asks the guard that is in force."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from linreg_gui.errors import LinregError


class Stamp(NamedTuple):
    """What tells one state of a file from another, without reading it."""

    size: int
    modified_ns: int


class ChangedOnDisk(LinregError):
    """Something else has written to the file since it was read."""


@dataclass
class Guard:
    spared: list[Path] = field(default_factory=list)  # files that the data came from
    # Each file as it was last read or written, by its resolved path. Saving keeps it up to date.
    stamps: dict[Path, Stamp] = field(default_factory=dict)
    read_as: Stamp | None = None  # another state in which the target is known
    keep_old: bool = False  # copy the file that is replaced to a new name beside it
    old_copy: Path | None = None  # that copy, once it is made

    def check(self, path: Path) -> None:
        """Raise if an existing file at `path` may not be replaced."""
        if (stamp := stamp_of(path)) is None:
            return
        if is_among(path, self.spared):
            raise LinregError(
                f"“{path.name}” holds the data, which saving would destroy. Give another name."
            )
        known = {self.read_as, self.stamps.get(path.resolve())} - {None}
        if known and stamp not in known:
            raise ChangedOnDisk(f"“{path.name}” has changed on disk since Linreg read or saved it.")


_in_force: ContextVar[Guard | None] = ContextVar("guard", default=None)


@contextmanager
def guarding(guard: Guard) -> Iterator[None]:
    """Put a guard in force for whatever this thread writes."""
    token = _in_force.set(guard)
    try:
        yield
    finally:
        _in_force.reset(token)


def current_guard() -> Guard:
    """Return the guard in force, or else one that allows anything."""
    return _in_force.get() or Guard()


def spare(*paths: Path) -> None:
    """Tell the guard in force that data have been read from these files."""
    current_guard().spared.extend(paths)


def stamp_of(path: Path) -> Stamp | None:
    """Return the file's stamp, or None if there is no file to be seen."""
    with suppress(OSError):
        status = path.stat()
        return Stamp(status.st_size, status.st_mtime_ns)
    return None


def is_among(path: Path, sources: Sequence[Path]) -> bool:
    """Say whether a file is one of the sources, or lies in a folder that was read as one table."""
    places = (path, *path.resolve().parents)
    return any(same_file(place, source) for source in sources for place in places)


def same_file(one: Path, other: Path) -> bool:
    """Say whether both exist and are one file, also through a link or another spelling."""
    with suppress(OSError):
        return one.samefile(other)
    return False
