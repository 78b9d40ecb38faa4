"""A table of results, the same for the screen, the terminal and a report."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from linreg_gui.arrays import Floats, Ints
from linreg_gui.present.format import level, number, p_value, tail


@dataclass(frozen=True, eq=False)
class Field:
    """One column. Numbers stay numbers until `style` shows them; a text stands as it is."""

    heading: str
    values: Sequence[float | str] | Floats
    style: Callable[[float], str] | None = number  # None for a column of words, set to the left
    tip: str = ""  # what the column means
    pair: str = ""  # a heading for this column and the next, where one can stand over both

    def text(self, row: int) -> str:
        value = self.values[row]
        return value if isinstance(value, str) else (self.style or number)(float(value))

    def tail(self, row: int) -> str:
        """Return the cell's text from its decimal point on, or "" if it is not a number."""
        return "" if isinstance(self.values[row], str) else tail(self.text(row))


def words(heading: str, values: Sequence[str], tip: str = "") -> Field:
    return Field(heading, values, None, tip)


def p_field(values: Sequence[float | str] | Floats) -> Field:
    tip = "How often chance alone would give a result this far from none."
    return Field("p", values, p_value, tip)


def interval_fields(
    confidence: float,
    low: Sequence[float | str] | Floats,
    high: Sequence[float | str] | Floats,
    style: Callable[[float], str] = number,
    tip: str = "",
) -> tuple[Field, Field]:
    """Make the two columns of a confidence interval, headed as in “95% CI”."""
    name = f"{level(confidence)} CI"
    tip = tip or f"The ends of the {level(confidence)} confidence interval."
    return Field(f"{name} from", low, style, tip, name), Field("to", high, style, tip)


@dataclass(frozen=True, eq=False)
class Table:
    title: str
    fields: tuple[Field, ...]
    note: str = ""
    rows: Ints | None = None  # the dataset's row behind each line, where lines are rows

    def __len__(self) -> int:
        return len(self.fields[0].values)

    def head(self, count: int) -> "Table":
        """Keep the first lines."""
        fields = tuple(replace(field, values=field.values[:count]) for field in self.fields)
        return replace(self, fields=fields, rows=None if self.rows is None else self.rows[:count])
