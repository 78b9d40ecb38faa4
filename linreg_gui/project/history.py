"""Undo and redo, as a list of whole projects that share their unchanged columns."""

from typing import NamedTuple

from linreg_gui.project.project import Project

MOST_STEPS = 500
MOST_BYTES = 1 << 30  # of columns that only the history holds


class Step(NamedTuple):
    label: str  # of the edit that led here
    project: Project


class History:
    def __init__(self, project: Project) -> None:
        self._steps = [Step("", project)]
        self._at = 0

    @property
    def project(self) -> Project:
        return self._steps[self._at].project

    @property
    def undo_label(self) -> str | None:
        return self._steps[self._at].label if self._at else None

    @property
    def redo_label(self) -> str | None:
        return self._steps[self._at + 1].label if self._at + 1 < len(self._steps) else None

    def push(self, label: str, project: Project, merge: bool = False) -> None:
        """With `merge`, it replaces a last step of the same label, so a drag undoes in one."""
        grew = project.dataset is not self.project.dataset or len(project.excluded)
        self._at += not (merge and self.undo_label == label and self.redo_label is None)
        self._steps[self._at :] = [Step(label, project)]
        first = max(len(self._steps) - MOST_STEPS, self._oldest_affordable() if grew else 0)
        del self._steps[:first]
        self._at -= first

    def undo(self) -> None:
        self._at -= self.undo_label is not None

    def redo(self) -> None:
        self._at += self.redo_label is not None

    def _oldest_affordable(self) -> int:
        """The last edit can always be undone, whatever it costs."""
        seen: set[int] = set()
        total = 0
        for index in range(self._at, -1, -1):
            project = self._steps[index].project
            columns = () if id(project.dataset) in seen else project.dataset.columns
            seen.add(id(project.dataset))
            for array in (project.excluded, *(column.values for column in columns)):
                total += array.nbytes if id(array) not in seen and index < self._at else 0
                seen.add(id(array))
            if total > MOST_BYTES:
                return min(index + 1, self._at - 1)
        return 0
