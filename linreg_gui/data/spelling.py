"""Whole columns as text, and keeping text from being taken for a spreadsheet's formula."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linreg_gui.arrays import Floats, Ints
from linreg_gui.data import arrow
from linreg_gui.data.dataset import GAP, Column, Kind, date_text


def cell_texts(
    column: Column,
    rows: Ints,
    escape: Callable[[pa.Array], pa.Array] = lambda texts: texts,
    decimal: str = ".",
) -> pa.Array:
    """Write texts that read back as these cells, null for a gap. `escape` gets users' text."""
    values = column.values[rows]
    if column.levels is not None:
        codes = arrow.from_numpy(values, values == GAP)
        if column.level_count < len(rows):
            return escape(column.levels).take(codes)
        return escape(column.levels.take(codes))
    texts = _date_texts(values) if column.kind is Kind.DATE else number_texts(values)
    if decimal != "." and column.kind is Kind.NUMBER:
        texts = pc.replace_substring(texts, ".", decimal)
    if column.unread is None:
        return texts
    unread = arrow.scattered(column.unread.texts, column.unread.rows, rows)
    return pc.coalesce(texts, escape(unread))


def number_texts(values: Floats) -> pa.Array:
    gaps = np.isnan(values)
    texts = arrow.from_numpy(values + 0.0, gaps).cast(pa.string())
    # Arrow would write an ID of 11 digits with an exponent.
    long = (np.abs(values) >= 1e9) & (np.abs(values) < 2**53) & (values == np.rint(values))
    if not long.any():
        return texts
    digits = arrow.from_numpy(np.where(long, values, 0).astype(np.int64), ~long)
    return pc.coalesce(digits.cast(pa.string()), texts)


def _date_texts(days: Floats) -> pa.Array:
    usual = np.abs(days) < 1e6
    ticks = np.rint(np.where(usual, days, 0) * 86_400_000).astype(np.int64)
    texts = arrow.from_numpy(ticks, ~usual).view(pa.timestamp("ms")).cast(pa.string())
    if not (ticks % 1000).any():
        texts = pc.utf8_slice_codeunits(texts, 0, -4 if (ticks % 86_400_000).any() else -13)
    if not (far := ~usual & ~np.isnan(days)).any():
        return texts
    others = arrow.strings([date_text(day) for day in days[far]])
    return pc.replace_with_mask(texts, arrow.from_numpy(far), others)


def guarded(texts: pa.Array) -> pa.Array:
    """Put an apostrophe before what a spreadsheet would run as a formula."""
    return pc.replace_substring_regex(texts, r"^('*[=+\-@\t\r])", r"'\1")


def unguarded(texts: pa.Array) -> pa.Array:
    """Undo `guarded`, and the ="007" by which other programs keep leading zeros."""
    if not arrow.to_numpy(pc.or_(pc.starts_with(texts, "'"), pc.starts_with(texts, '="'))).any():
        return texts
    return pc.replace_substring_regex(texts, r"""^'('*[=+\-@\t\r])|^="([^"]*)"$""", r"\1\2")
