"""How sentences and plots refer to rows, coefficients and ratios."""

import numpy as np

from linreg_gui.arrays import Ints
from linreg_gui.data.dataset import Column, Dataset, Kind
from linreg_gui.model.design import Design
from linreg_gui.words import few, row_list


def name_column(dataset: Dataset) -> Column | None:
    """The first column of text that tells nearly all the rows apart."""
    texts = (column for column in dataset.columns if column.kind is Kind.CATEGORY)
    return next((column for column in texts if column.level_count >= 0.9 * len(dataset)), None)


def row_names(dataset: Dataset, rows: Ints) -> list[str]:
    """“minister”, “id 1017” where a name is a bare number, or “row 6” where there is none."""
    column, names = name_column(dataset), []
    for row in rows.tolist():
        name = "" if column is None else " ".join(column.text(row).split())
        if column is not None and name.isdigit():
            name = f"{column.name} {name}"
        names.append(f"{name[:31]}…" if len(name) > 32 else name or f"row {row + 1}")
    return names


def rows_text(dataset: Dataset, rows: Ints, most: int = 3) -> str:
    """“minister and conductor”, or “rows 3 and 7”."""
    if name_column(dataset) is None:
        return row_list(rows, most)
    return few(row_names(dataset, rows[:most]), most, len(rows))


def opening(text: str) -> str:
    """For the start of a sentence. A name from the data keeps its own case."""
    return "R" + text[1:] if text.startswith(("row ", "rows ")) else text


def coefficient(design: Design, column: int) -> str:
    parts = design.parts[column]
    if not parts:
        return "the intercept"
    is_slope = len(parts) == 1 and parts[0].level is None
    return f"the {design.names[column]} {'slope' if is_slope else 'estimate'}"


def multiple(ratio: float) -> str:
    """To the precision that a ratio of noisy things deserves."""
    if not np.isfinite(ratio) or ratio >= 1e6:
        return "over a million"
    return f"{ratio:.1f}" if ratio < 9.95 else f"{float(f'{ratio:.2g}'):,.0f}"
