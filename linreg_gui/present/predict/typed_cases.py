"""Values that are typed for a model's inputs, read as the fitted table had them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from linreg_gui.arrays import Floats
from linreg_gui.data import arrow
from linreg_gui.data.dataset import (
    Column,
    Dataset,
    Kind,
    categories,
    numbers,
)
from linreg_gui.data.edits import rename_levels
from linreg_gui.data.entry import entered_column
from linreg_gui.data.read.types import decimal_marks
from linreg_gui.data.read.types.missing_marks import MISSING
from linreg_gui.data.value_labels import spelled_as_labels
from linreg_gui.errors import LinregError
from linreg_gui.model.formula.expression import Name, call
from linreg_gui.stats.prediction.saved_model import SavedModel
from linreg_gui.stats.prediction.scope import Input
from linreg_gui.words import quoted

_MAX_LISTED = 5000  # absorbed levels that are numbers; more are typed


def choices(saved: SavedModel, seen: Input) -> tuple[str, ...]:
    """List the values that an input may take, if it has a list: levels, or those of factor(x)."""
    absorbed = saved.model.levels and saved.model.levels.seen.get(Name(seen.name))
    if absorbed and not seen.levels and len(absorbed) <= _MAX_LISTED:
        return tuple(map(absorbed.text, range(len(absorbed))))
    return seen.levels or saved.model.design.levels_of(call("factor", Name(seen.name))) or ()


def typical_column(seen: Input) -> Column:
    """Make one row with the column's usual value."""
    if seen.kind is not Kind.CATEGORY:
        return _described(Column(seen.name, seen.kind, np.array([seen.typical])), seen)
    level = seen.levels[int(seen.typical)] if seen.levels else ""
    return _described(categories(seen.name, arrow.strings([level])), seen)


def _described(column: Column, seen: Input) -> Column:
    return replace(
        column, label=seen.label, origin=seen.origin, unit=seen.unit, value_labels=seen.value_labels
    )


def typed_column(seen: Input, texts: Sequence[str], *, listed: bool = False) -> Column:
    """Read texts as the grid reads typed cells, unless Linreg itself `listed` them."""
    if seen.kind is Kind.CATEGORY:
        return with_known_spellings(categories(seen.name, arrow.strings(texts)), seen)
    return entered_column(typical_column(seen), texts, None if listed else usual_sizes(seen))


def typed_readings(seen: Input, text: str) -> Floats:
    """Read numbers apart by spaces, semicolons or commas. In 0,52 it is a decimal comma."""
    pieces = re.split(r"[;\s]+", re.sub(r",(?=\s|$)", " ", text).strip("; \t\r\n").strip())
    cells = [
        cell for piece in pieces for cell in (piece.split(",") if piece.count(".") > 1 else [piece])
    ]
    sizes = usual_sizes(seen)
    column = entered_column(typical_column(seen), cells, sizes and replace(sizes, blanks=True))
    for cell, value in zip(cells, column.values, strict=True):
        if not np.isfinite(value):
            plain = f"{quoted([cell])} is not plainly a number."
            raise LinregError(
                decimal_marks.doubt(cell) or plain if cell else "There is no reading."
            )
    return column.values


def typed_case(saved: SavedModel, texts: Mapping[str, str]) -> Dataset:
    """Make one row. A predictor with no text has its usual value, and a weight's column a gap."""
    texts = {seen.name: "" for seen in saved.weighting} | dict(texts)
    columns = tuple(
        _typed_value(seen, texts[seen.name], bool(choices(saved, seen)))
        if seen.name in texts
        else typical_column(seen)
        for seen in saved.predictors + saved.weighting
    )
    return Dataset(columns or (numbers("", np.zeros(1)),))  # with no column it would have no row


@lru_cache(256)
def _typed_value(seen: Input, text: str, listed: bool) -> Column:
    """Read one input's text once, since a drag changes only one of them in each frame."""
    return typed_column(seen, [text], listed=listed)


def usual_sizes(seen: Input) -> decimal_marks.Sizes | None:
    if (sizes := decimal_marks.sizes_of(np.array([seen.low, seen.high, seen.typical]))) is None:
        return None
    least = 0 if seen.low <= 0 <= seen.high else sizes.least
    # Three values cannot rule out that Linreg shows others with three decimals.
    fine = sizes.fine or (seen.origin.decimal == "," and not seen.whole)
    return replace(sizes, least=least, whole=seen.whole, fine=fine)


def with_known_spellings(column: Column, seen: Input) -> Column:
    """Take NA and the like for gaps unless they were levels, and 4.0 for 4 or its label."""
    known = set(seen.levels)
    spellings = spelled_as_labels(set(column.level_names()) - known, seen.value_labels)
    for level in set(column.level_names()) - known - set(spellings):
        if level in MISSING:
            spellings[level] = ""
        elif (whole := level.removesuffix(".0")) in known and whole.lstrip("-").isdecimal():
            spellings[level] = whole
    renamed = rename_levels(Dataset((column,)), column.name, spellings)[column.name]
    return replace(renamed, value_labels=seen.value_labels) if seen.value_labels else renamed
