"""Finding the parts of a table that is saved as a folder of Parquet files."""

import os
import re
from pathlib import Path

from linreg_gui import progress
from linreg_gui.errors import LinregError

_SUFFIXES = (".parquet", ".parq", ".pq")
_MAX_ENTRIES = 100_000
_PARTITION = re.compile(r"[^=]+=.*|\d+")  # region=east, or a year


def parts_in(folder: Path) -> list[Path]:
    """List them in order, part-2 before part-10. Names that start with . or _ are not data."""
    parts, seen = list[Path](), 0
    for place, folders, files in os.walk(folder):
        progress.check()
        seen += len(folders) + len(files)
        if seen > _MAX_ENTRIES:
            raise LinregError(f"It is a folder of more than {_MAX_ENTRIES:,} files.")
        folders[:] = [name for name in folders if _PARTITION.fullmatch(name)]
        paths = (Path(place, name) for name in files if not name.startswith((".", "_")))
        parts += filter(_is_part, paths)
    if not parts:
        raise LinregError("It is a folder with no Parquet files in it. Choose a file inside it.")
    return sorted(parts, key=lambda path: re.sub(r"\d+", lambda run: run[0].zfill(20), str(path)))


def _is_part(path: Path) -> bool:
    """Hive gives its parts no ending, so those are known by their first bytes."""
    if not path.is_file() or path.stat().st_size == 0:
        return False
    if path.suffix:
        return path.suffix.lower() in _SUFFIXES
    with path.open("rb") as file:
        return file.read(4) == b"PAR1"
