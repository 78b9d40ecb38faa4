"""Undo and redo, as a list of whole projects that share their unchanged columns."""

from typing import NamedTuple

from linreg_gui.project.project import Project

MAX_STEPS = 500
MAX_BYTES = 1 << 30  # of columns that only the history holds


class _Entry(NamedTuple):
    label: str  # of the edit that led here
    project: Project
    replaced: int = 0  # the bytes that the step before holds, and this one does not


class History:
    def __init__(self, project: Project) -> None:
        self._entries = [_Entry("", project)]
        self._at = 0

    @property
    def project(self) -> Project:
        return self._entries[self._at].project

    @property
    def undo_label(self) -> str | None:
        return self._entries[self._at].label if self._at else None

    @property
    def redo_label(self) -> str | None:
        return self._entries[self._at + 1].label if self._at + 1 < len(self._entries) else None

    def push(self, label: str, project: Project, merge: bool = False) -> None:
        """Add a step. With `merge` it replaces a last one of its label, so a drag undoes in one."""
        if not (merge and self.undo_label == label and self.redo_label is None):
            self._at += 1
        replaced = _bytes_only_in(self._entries[self._at - 1].project, project)
        self._entries[self._at :] = [_Entry(label, project, replaced)]
        held = sum(entry.replaced for entry in self._entries[1:])
        # The last edit can always be undone, whatever it costs.
        while self._at > 1 and (held > MAX_BYTES or self._at > MAX_STEPS):
            del self._entries[0]
            held -= self._entries[0].replaced
            self._at -= 1

    def undo(self) -> None:
        if self.undo_label is not None:
            self._at -= 1

    def redo(self) -> None:
        if self.redo_label is not None:
            self._at += 1


def _bytes_only_in(old: Project, new: Project) -> int:
    total = 0 if old.excluded is new.excluded else old.excluded.nbytes
    if old.dataset is not new.dataset:
        kept = {id(column.values) for column in new.dataset.columns}
        total += sum(
            column.values.nbytes for column in old.dataset.columns if id(column.values) not in kept
        )
    return total
