"""What a quick pass over a sheet finds before its cells are loaded."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from linreg_gui.arrays import Ints
from linreg_gui.errors import LinregError

_SMALL_SPAN = 5_000_000  # cells; calamine takes 32 bytes for each, written or not
_MIN_DENSITY = 0.02
LONG_TEXT = 200  # bytes
Merge = tuple[int, int, int]  # a cell merged down a column: its first row, last row and column


@dataclass
class Survey:
    """Rows and columns count from 0."""

    cells: int = 0  # that hold something
    top_left: tuple[int, int] = (2**31, 2**31)
    lowest: tuple[int, int] = (0, 0)
    rightmost: tuple[int, int] = (0, 0)
    text_bytes: int = 0  # of long texts that are stored once for many cells
    hidden_rows: int = 0
    uncalculated: int = 0  # formulas that have no result
    merges: list[Merge] = field(default_factory=list)
    percents: Counter[int] = field(default_factory=Counter)  # cells so formatted, by column

    def add(self, rows: Ints, columns: Ints) -> None:
        """Count the cells at these places."""
        if len(rows) == 0:
            return
        self.cells += len(rows)
        top, left = self.top_left
        self.top_left = min(top, int(rows.min())), min(left, int(columns.min()))
        low, right = np.argmax(rows), np.argmax(columns)
        self.lowest = max(self.lowest, (int(rows[low]), int(columns[low])))
        if columns[right] >= self.rightmost[1]:
            self.rightmost = int(rows[right]), int(columns[right])

    @property
    def span(self) -> int:
        """How many cells the smallest rectangle around the written ones has."""
        if not self.cells:
            return 0
        return (self.lowest[0] - self.top_left[0] + 1) * (self.rightmost[1] - self.top_left[1] + 1)


def check_spans(surveys: dict[str, Survey]) -> None:
    """Refuse sheets, to be loaded together, that a stray cell makes huge and almost empty."""
    sparse = {name: s for name, s in surveys.items() if s.cells < _MIN_DENSITY * s.span}
    if sum(survey.span for survey in sparse.values()) > _SMALL_SPAN:
        name, survey = max(sparse.items(), key=lambda item: item[1].span)
        far = " and ".join(dict.fromkeys(map(_address, (survey.lowest, survey.rightmost))))
        raise LinregError(
            f"The sheet “{name}” reaches as far as {far}, and is almost empty on the way. Delete "
            "the stray cell far from the table, or save the table as CSV."
        )


def _address(cell: tuple[int, int]) -> str:
    letters, column = "", cell[1] + 1
    while column:
        column, letter = divmod(column - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"{letters}{cell[0] + 1}"
