"""Unsaved work in a folder of its own, kept so that a crash at any moment leaves a whole copy.

Each table has a number, and the state with the same number belongs to it. A state is written only
after its table, and the older pair goes only after that.
"""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import msgspec
import pyarrow as pa

from linreg_gui.data import store
from linreg_gui.data.write.atomic import atomic_file, write_bytes
from linreg_gui.data.write.guard import Stamp
from linreg_gui.errors import LinregError
from linreg_gui.project.files.project_file import View, decode_state, encode_state, restored
from linreg_gui.project.files.saved_format import opening
from linreg_gui.project.project import Project

_HOME = "home"  # the key that a draft adds to the view


class Home(NamedTuple):
    """A project's own file, with its stamp when the project was last opened or saved."""

    path: Path
    stamp: Stamp | None


@dataclass
class Draft:
    """Writes a project again and again, but its table only when that has changed."""

    folder: Path
    _number: int = 0
    _tokens: tuple[int, ...] | None = None

    def write(self, project: Project, view: View, home: Home | None = None) -> None:
        if home is not None:  # the path as bytes, since it need not be Unicode
            view = view | {_HOME: (os.fsencode(home.path), home.stamp)}
        state = encode_state(project, view)
        tokens = tuple(column.token for column in project.dataset.columns)
        if tokens != self._tokens or not self._path(".parquet").exists():
            self._number, self._tokens = self._number + 1, None
            with atomic_file(self._path(".parquet")) as file:
                store.write_parquet(project.dataset, file)
            self._tokens = tokens
        write_bytes(self._path(".json"), state)
        for pattern in ("*.json", "*.parquet"):
            for path in self.folder.glob(pattern):
                if path.stem != self._path("").name:
                    path.unlink(missing_ok=True)

    def _path(self, suffix: str) -> Path:
        return self.folder / f"{self._number:08}{suffix}"


def latest_state(folder: Path) -> Path | None:
    return max(folder.glob("*.json"), default=None)


def split_home(view: View) -> tuple[View, Home | None]:
    """Part a draft's view from the project's file that is noted in it."""
    rest = {key: value for key, value in view.items() if key != _HOME}
    try:
        path, stamp = msgspec.convert(view.get(_HOME), tuple[bytes, Stamp | None])
    except msgspec.ValidationError:
        return rest, None
    return rest, Home(Path(os.fsdecode(path)), stamp)


def read_draft(folder: Path) -> tuple[Project, View]:
    if (path := latest_state(folder)) is None:
        raise LinregError("That work is no longer there. Another window may have recovered it.")
    with opening(path):
        state = decode_state(path.read_bytes())
        with pa.OSFile(str(path.with_suffix(".parquet"))) as table:
            return restored(state, store.read_parquet(table)), state.view
