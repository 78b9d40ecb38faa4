"""Reading a column's texts as levels."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linreg_gui.data import arrow
from linreg_gui.data.attempt import Context, Typed, gap_note, tally
from linreg_gui.data.cells import Cells
from linreg_gui.data.dataset import Column, recoded
from linreg_gui.data.marks import (
    ALWAYS_LEVELS,
    ALWAYS_MISSING,
    MISSING,
)
from linreg_gui.data.reading import Note, noted
from linreg_gui.data.spelling import unguarded
from linreg_gui.words import quoted


def tidied(spellings: pa.Array) -> pa.Array:
    """Texts that look the same made the same: accents, and the kind of space."""
    if arrow.to_bytes(spellings)[1].max(initial=0) < 128:
        return spellings
    return pc.replace_substring(pc.utf8_normalize(spellings, "NFC"), "\xa0", " ")


def as_category(name: str, cells: Cells, context: Context, *, asked: bool = False) -> Typed:
    codes, written = cells.as_texts().coded
    spellings = tidied(unguarded(written))
    marks = {"", *context.options.missing}
    if not asked:
        marks |= ALWAYS_MISSING | (context.missing - ALWAYS_LEVELS)
        if arrow.among(spellings, ["+"]).any():  # then - is its opposite
            marks -= {"-", "−", "–"}.difference(context.options.missing)
    is_gap = arrow.among(spellings, marks)
    result = Typed(recoded(name, codes, arrow.nulled(spellings, is_gap)))
    if is_gap.any():
        result.missing = tally(arrow.take(spellings, codes[is_gap[codes]]))
    levels = result.column.levels
    assert levels is not None
    result.unsettled = not asked and bool(arrow.among(levels, MISSING - ALWAYS_LEVELS).any())
    for code in np.flatnonzero(arrow.among(levels, ["NA"])) if result.unsettled else []:
        text = f"In “{name}”, NA was kept as a level, since no number column uses it for a gap."
        rows = np.flatnonzero(result.column.values == code)
        result.notes.append(gap_note(text, name, "NA", rows, context.options))
    result.notes += _case_notes(result.column, levels)
    return result


def _case_notes(column: Column, levels: pa.Array) -> list[Note]:
    if len(levels) > max(1000, len(column) // 10):  # names or remarks, which no model will use
        return []
    folded = arrow.to_numpy(pc.utf8_lower(levels).dictionary_encode().indices)
    shared = np.flatnonzero(np.bincount(folded) > 1)
    if len(shared) == 0:
        return []
    twins = np.flatnonzero(folded == shared[0])
    text = (
        f"In “{column.name}”, {quoted(arrow.take(levels, twins).to_pylist())} differ only in "
        "letter case. They were kept apart; merge the levels if they mean the same."
    )
    counts = np.bincount(column.values + 1, minlength=len(levels) + 1)[twins + 1]
    return [Note(text, column.name, noted(np.flatnonzero(column.values == twins[counts.argmin()])))]
