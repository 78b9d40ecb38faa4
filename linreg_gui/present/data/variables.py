"""A table of what a model's variables are: their labels, units and codes."""

import math
from collections.abc import Sequence

from linreg_gui.data.dataset import Column, number_text
from linreg_gui.present.table import Table, words
from linreg_gui.words import few

_MAX_CODES = 12


def variables_table(columns: Sequence[Column]) -> list[Table]:
    """Tabulate the columns that have a label, a unit or labelled codes, if any have."""
    columns = [column for column in columns if column.label or column.unit or column.value_labels]
    details = {
        "Label": [column.label for column in columns],
        "Unit": [column.unit for column in columns],
        "Codes": [codes_text(column) for column in columns],
    }
    fields = [words(heading, texts) for heading, texts in details.items() if any(texts)]
    names = words("Variable", [column.name for column in columns])
    return [Table("Variables", (names, *fields))] if columns else []


def codes_text(column: Column) -> str:
    """List a labelled column's codes, as in “1 = Low, 2 = High”."""
    pairs = [f"{number_text(code)} = {label}" for code, label in sorted(column.value_labels)]
    return ", ".join(pairs) if len(pairs) <= _MAX_CODES else few(pairs, _MAX_CODES)


def other_form(column: Column, row: int) -> str:
    """Return a labelled cell's code if it shows its label, and its label if it shows its code."""
    value = column.values[row]
    if not column.value_labels:
        return ""
    if column.levels is None:
        return dict(column.value_labels).get(float(value), "")
    code = column.level_codes[value] if value >= 0 else float("nan")
    return "" if math.isnan(code) else f"Code {number_text(code)}"
