"""Rows as people know them."""

from collections.abc import Iterable

import numpy as np

from linreg_gui.advice.naming import row_names
from linreg_gui.arrays import Floats, Ints
from linreg_gui.data.dataset import Dataset, Kind
from linreg_gui.present.format import brief, shortened


def row_description(dataset: Dataset, row: int, columns: Iterable[str]) -> str:
    """Describe a row for a tooltip: its name, and a line for each of the first few columns."""
    (name,) = row_names(dataset, np.array([row]))
    own = f"row {row + 1}"
    lines = [f"Row {row + 1}" + ("" if name == own else f": {name.removesuffix(f' ({own})')}")]
    for column in [dataset[shown] for shown in columns if shown in dataset][:8]:
        plain = column.kind is Kind.NUMBER and column.text(row) and not column.unread
        value = brief(column.values[row], 7) if plain else shortened(column.text(row))
        lines.append(f"{shortened(column.name)}: {value or 'missing'}")
    return "\n".join(lines)


def nudges(rows: Ints) -> Floats:
    """Give each row its own fixed jitter from −0.5 to 0.5, spread evenly by the golden ratio."""
    return np.asanyarray(rows * 0.6180339887 % 1 - 0.5)
