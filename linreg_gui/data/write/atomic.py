"""Writing a file so that a crash or a full disk leaves the old one whole. Every save comes here."""

import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain, count
from pathlib import Path
from typing import BinaryIO

from linreg_gui import progress
from linreg_gui.data.write.guard import current_guard, stamp_of
from linreg_gui.errors import LinregError

_CHUNK = 1 << 22


@contextmanager
def atomic_file(path: Path) -> Iterator[BinaryIO]:
    """Yield a file beside `path`, which takes its place only once it is complete and on disk."""
    guard = current_guard()
    target = path.resolve()  # through a link, to the file that the user means
    try:
        guard.check(path)
        if target.exists() and not os.access(target, os.W_OK):
            raise LinregError(f"Could not save “{path.name}”: the file is read-only.")
        with _draft_of(target) as draft:
            with _writing(draft, target) as file:
                yield file
            guard.check(path)  # again, as writing may have taken long
            stamp = stamp_of(draft)
            if guard.keep_old and target.is_file():
                guard.old_copy = _copy_beside(target)
            draft.replace(target)
            if stamp is not None:
                guard.stamps[target] = stamp
    except OSError as error:
        raise LinregError(f"Could not save “{path.name}”: {error.strerror or error}.") from error


def write_bytes(path: Path, content: bytes) -> None:
    with atomic_file(path) as file:
        file.write(content)


@contextmanager
def _draft_of(target: Path) -> Iterator[Path]:
    """Yield a hidden name beside the target, and delete whatever is left under it."""
    draft = target.parent / f".linreg-{secrets.token_hex(6)}.part"
    try:
        yield draft
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def _writing(draft: Path, like: Path) -> Iterator[BinaryIO]:
    """Create a file that the same people may use as `like`, and flush it to disk at the end."""
    with draft.open("xb") as file:
        if like.is_file():
            _copy_ownership(like, draft)
            shutil.copymode(like, draft)
        yield file
        file.flush()
        os.fsync(file.fileno())


def _copy_ownership(old: Path, new: Path) -> None:
    """Copy the group and the owner, each as far as this user is allowed to."""
    if sys.platform != "win32":
        status = old.stat()
        for owner, group in ((-1, status.st_gid), (status.st_uid, -1)):
            with suppress(OSError):
                os.chown(new, owner, group)


def _copy_beside(path: Path) -> Path:
    """Copy “a.csv” to “a (old).csv”, or to the first of “a (old 2).csv”, … that is free."""
    with _draft_of(path) as draft:
        with path.open("rb") as old, _writing(draft, path) as new:
            while chunk := old.read(_CHUNK):
                progress.check()
                new.write(chunk)
        with suppress(OSError):
            shutil.copystat(path, draft)
        marks = chain(["old"], (f"old {number}" for number in count(2)))
        names = (path.with_stem(f"{path.stem} ({mark})") for mark in marks)
        return draft.rename(next(name for name in names if not os.path.lexists(name)))
