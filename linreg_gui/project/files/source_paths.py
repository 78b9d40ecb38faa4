"""Finding a project's source again, after the folder has been moved, copied or sent elsewhere."""

import os
from contextlib import suppress
from pathlib import Path, PureWindowsPath

_MAX_DEPTH = 8  # of folders between a project and a source that is searched for


def relative_path(source: Path, folder: Path) -> str | None:
    """Return the way from the project's folder to its source, or None if there is none."""
    try:
        return Path(os.path.relpath(source, folder)).as_posix()
    except ValueError:  # they are on different drives
        return None


def locate(path: str, relative: str | None, folder: Path) -> tuple[Path, tuple[Path, ...]]:
    """Return where the source now is, and any other files that may be it or a copy of it.

    The relative path comes first, so that a copied folder uses its own data. A path on the network
    is not looked at, since that would sign in to a host that the project's author chose.
    """
    recorded = Path(path)
    if relative is not None and not PureWindowsPath(relative).anchor:
        moved = Path(os.path.normpath(folder / relative))
        if _exists(moved):
            return moved, () if moved == recorded else (recorded,)
    within, above = _same_ending(path, folder), _same_ending(path, folder.parent)
    lost = not recorded.drive.startswith("\\\\") and not _exists(recorded)
    if relative is not None and not lost:
        return recorded, ()
    found = within[0] if within and lost else recorded
    return found, tuple(other for other in (*within, *above) if other != found)


def _same_ending(path: str, folder: Path) -> list[Path]:
    """List the files under a folder whose paths end as this one does, the closest match first."""
    parts = PureWindowsPath(path).parts[-_MAX_DEPTH:]  # it splits at either kind of slash
    endings = (Path(*parts[start:]) for start in range(len(parts)))
    inside = (folder / ending for ending in endings if not ending.anchor)
    return [candidate for candidate in inside if _exists(candidate)]


def _exists(path: Path) -> bool:
    with suppress(OSError):  # a folder that may not be entered, or a name that is too long
        return path.exists()
    return False
