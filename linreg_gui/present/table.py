"""A table of results, the same for the screen, the terminal and a report."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from linreg_gui.arrays import Floats, Ints
from linreg_gui.present.format import number


@dataclass(frozen=True, eq=False)
class Field:
    """One column. Numbers stay numbers until `style` shows them; a text stands as it is."""

    heading: str
    values: Sequence[float | str] | Floats
    style: Callable[[float], str] | None = number  # None for a column of words, set to the left
    tip: str = ""  # what the column means

    def text(self, row: int) -> str:
        value = self.values[row]
        return value if isinstance(value, str) else (self.style or number)(float(value))


def words(heading: str, values: Sequence[str], tip: str = "") -> Field:
    return Field(heading, values, None, tip)


@dataclass(frozen=True, eq=False)
class Table:
    title: str
    fields: tuple[Field, ...]
    note: str = ""
    rows: Ints | None = None  # the dataset's row behind each line, where lines are rows

    def __len__(self) -> int:
        return len(self.fields[0].values)
