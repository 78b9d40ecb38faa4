"""How sentences and plots refer to rows, coefficients and ratios."""

import numpy as np

from linreg_gui.arrays import Ints
from linreg_gui.data.dataset import Column, Dataset
from linreg_gui.data.row_labels import counts_rows, label_column
from linreg_gui.model.design import Design
from linreg_gui.words import few, row_list


def row_names(dataset: Dataset, rows: Ints) -> list[str]:
    """Name rows: “minister”, “id 1017”, “Smith (row 9)” for a name that is shared, or “row 6”."""
    column = _naming_column(dataset)
    return [_row_name(column, row) for row in rows.tolist()]


def rows_text(dataset: Dataset, rows: Ints, most: int = 3) -> str:
    """List rows in a sentence: “minister and conductor”, or “rows 3 and 7”.

    A row with a count may come several times, which gives “2 cases of row 3”.
    """
    if len(distinct := without_repeats(rows)) < len(rows):
        return f"{len(rows):,} cases of {rows_text(dataset, distinct, most)}"
    if _naming_column(dataset) is None:
        return row_list(rows, most)
    return few(row_names(dataset, rows[:most]), most, len(rows))


def without_repeats(rows: Ints) -> Ints:
    """Keep the first mention of each row, in the order given."""
    return rows[np.sort(np.unique(rows, return_index=True)[1])]


def _naming_column(dataset: Dataset) -> Column | None:
    """Find the rows' labels, unless they only repeat the row numbers."""
    column = label_column(dataset)
    return None if column is None or counts_rows(column) else column


def _row_name(column: Column | None, row: int) -> str:
    name = "" if column is None else " ".join(column.text(row).split())
    if column is None or not name:
        return f"row {row + 1}"
    if name.isdigit():
        name = f"{column.name} {name}"
    if len(name) > 32:
        name = f"{name[:31]}…"
    distinct = column.level_count == len(column)
    if distinct or np.count_nonzero(column.values == column.values[row]) == 1:
        return name
    return f"{name} (row {row + 1})"


def opening(text: str) -> str:
    """Capitalise “row” to open a sentence. A name from the data keeps its own case."""
    return text[0].upper() + text[1:] if text.startswith(("row ", "rows ", "one case ")) else text


def coefficient(design: Design, column: int) -> str:
    parts = design.parts[column]
    if not parts:
        return "the intercept"
    is_slope = len(parts) == 1 and parts[0].level is None
    return f"the {design.names[column]} {'slope' if is_slope else 'estimate'}"


def multiple(ratio: float) -> str:
    """Write a ratio of noisy things to the precision that it deserves."""
    if not np.isfinite(ratio) or ratio >= 1e6:
        return "over a million"
    return f"{ratio:.1f}" if ratio < 9.95 else f"{float(f'{ratio:.2g}'):,.0f}"
