"""Signs that a column which mostly reads as numbers or dates is a category after all."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linreg_gui.arrays import Floats
from linreg_gui.data import arrow
from linreg_gui.data.dataset import Kind
from linreg_gui.data.read.types import dates, numerals
from linreg_gui.data.read.types.attempt import Attempt
from linreg_gui.data.read.types.missing_marks import (
    EXCUSE,
    FURTHER_LEVEL,
    OUT_OF_RANGE,
)
from linreg_gui.data.read.types.shapes import Shape

_FEW_LEVELS = 12
_TIME_PART = re.compile(
    r"year|yr|yy|month|mon?|mm|week|day|dd|dy|doy|hour|hr|hh|minute|min|mn|second|sec|ss", re.I
)
ID_NAME = re.compile(r"(?:^|[ _.])(?:id|subject|patient|station|room|code|icd)$", re.IGNORECASE)


def why_category(
    name: str,
    attempt: Attempt,
    texts: pa.Array,
    shapes: list[Shape],
    found: numerals.Census,
    others: Floats,
) -> str | None:
    """Give the reason for a category: None if there is none, and "" if it is obvious."""
    failed = np.isnan(attempt.values)
    words = int(np.count_nonzero(failed))
    total = len(texts) + len(others)
    if attempt.kind is Kind.DATE:
        # A range such as 2010-11 or a code such as 10-12-7431 can look like a date by chance.
        wrong = sum(failed[s.places].sum() for s in shapes if dates.date_form(s.form))
        chance = attempt.day_first is None and wrong > max(1, total / 10)
        mixed = 2 * (words + len(others)) > total
        return "" if chance or mixed or dates.are_seasons(shapes) else None
    if found.others == 0 and (others == np.rint(others)).all():
        unnamed_time = name.startswith("column") and all(len(s.form) < 3 for s in shapes)
        if found.padded and not (unnamed_time or _TIME_PART.fullmatch(name)):
            return "its numbers have leading zeros, as codes do"
        if _too_long(texts, attempt.values):
            return "its numbers have more digits than can be held exactly"
        if words and _are_levels(arrow.take(texts, failed), np.append(others, attempt.values)):
            return "it has a word among a few small whole numbers"
    coded = arrow.matches(arrow.take(texts, failed), r"^(?:[a-z]{1,3}\d[\d.]*|\d+[a-z])$")
    named_ids = ID_NAME.search(name) and coded.all()  # subject 207a
    if words and (named_ids or (len(others) == 0 and numerals.may_be_codes(shapes))):
        return "it mixes numbers and text"
    named = arrow.matches(arrow.take(texts, failed), FURTHER_LEVEL)
    if words and named.all() and len(np.unique(np.append(others, attempt.values))) <= _FEW_LEVELS:
        return "it has a word among a few numbers"
    if words <= max(1, total / 10) and 2 * words <= total:
        return None
    kinds_of_word = len(pc.unique(arrow.take(texts, failed)))
    kinds_of_number = len(pc.unique(arrow.from_numpy(np.append(others, attempt.values[~failed]))))
    levels = kinds_of_word + kinds_of_number
    repeats = levels <= min(_FEW_LEVELS, total / 2) and words >= 2 * kinds_of_word  # 1, 2, 3+
    measured = kinds_of_number >= 5 * kinds_of_word  # mostly "<LOD", but measured otherwise
    distinct = 0 < kinds_of_number == total - words  # unlike levels such as <1, 1 and 2
    if distinct and arrow.matches(arrow.take(texts, failed), f"{OUT_OF_RANGE}|^x$").all():
        return None
    suffixed = (
        bool(attempt.unit) and attempt.minutes_first is None and 3 * words >= total
    )  # 1m, 2m, 1f, 2f
    tickets = found.others == 0 and not measured and kinds_of_word > 2 * _FEW_LEVELS  # 1759, PC 17
    if not (repeats or suffixed or tickets) and (2 * words <= total or measured):
        return None
    return "it mixes numbers and text" if 4 * (total - words) > total else ""


def _are_levels(words: pa.Array, values: Floats) -> bool:
    """Whether they are levels, like an engine's cylinders: 4, 6, 8 and “rotary”."""
    values = values[~np.isnan(values)]
    if len(values) < 30 or values.min() < 0 or values.max() > _FEW_LEVELS:
        return False
    excuses = arrow.matches(words, f"[^a-z ]|{EXCUSE}")
    return int(np.count_nonzero(np.bincount(values.astype(np.int64)))) <= 6 and not excuses.any()


def _too_long(texts: pa.Array, values: Floats) -> bool:
    large = np.flatnonzero(np.isfinite(values) & (np.abs(values) >= 2**53))[:10_000]
    written = [
        "".join(filter(str.isdecimal, text)) for text in arrow.take(texts, large).to_pylist()
    ]
    return any(int(a) != int(abs(b)) for a, b in zip(written, values[large], strict=True))
