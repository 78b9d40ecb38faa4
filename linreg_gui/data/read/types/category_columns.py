"""Reading a column's texts as levels."""

import re
import unicodedata

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linreg_gui.data import arrow
from linreg_gui.data.dataset import Column, recoded
from linreg_gui.data.read.cells import Cells
from linreg_gui.data.read.options import Note, ReadOptions, noted
from linreg_gui.data.read.types.attempt import Context, Typed, gap_note, tally
from linreg_gui.data.read.types.missing_marks import (
    ALWAYS_LEVELS,
    ALWAYS_MISSING,
    MISSING,
)
from linreg_gui.data.spelling import unguarded
from linreg_gui.words import counted, quoted

ONLY_SPELLING = "differ only in letter case, spaces or punctuation"
_SHORT_WORDS = ("no", "ja", "si", "sí", "ok", "on", "up", "uk", "us")
_LETTERS = re.compile(r"[^\W\d_]+")
_CODE = re.compile(r"(?:(.)\1+)+|[b-df-hj-np-tv-xz]{3}")  # a genotype, or initials


def tidied(spellings: pa.Array) -> pa.Array:
    """Normalise accents and spaces, so that texts which look the same are the same."""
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
    if not context.options.keep_spellings:
        _merge_spellings(result, context.options)
    levels = result.column.levels
    assert levels is not None
    result.unsettled = not asked and bool(arrow.among(levels, MISSING - ALWAYS_LEVELS).any())
    for code in np.flatnonzero(arrow.among(levels, ["NA"])) if result.unsettled else []:
        text = f"In “{name}”, NA was kept as a level, since no number column uses it for missing."
        rows = np.flatnonzero(result.column.values == code)
        result.notes.append(gap_note(text, name, "NA", rows, context.options))
    result.notes += case_notes(result.column)
    return result


def plain_spellings(levels: pa.Array) -> pa.Array:
    """Fold case and punctuation: “High street” meets “high-street.”, but A- does not meet A."""
    plain = pc.utf8_lower(pc.utf8_normalize(levels, "NFKC"))
    for pattern, kept in ((r"(\pL)(?:[-_‐–]+(\pL)|\.$)", r"\1\2"), (r"\s+", "")):
        plain = pc.replace_substring_regex(plain, pattern, kept)
    return plain


def case_variants(column: Column) -> list[list[str]]:
    """List each set of levels with the same `plain_spellings`, the commonest first."""
    levels = column.levels
    # With more levels they are names or remarks, which no model will use.
    if levels is None or len(levels) > max(1000, len(column) // 10):
        return []
    folded = arrow.to_numpy(plain_spellings(levels).dictionary_encode().indices)
    twins = np.flatnonzero(np.bincount(folded)[folded] > 1)
    if len(twins) == 0:
        return []
    counts = np.bincount(column.values + 1, minlength=len(levels) + 1)[twins + 1]
    twins = twins[np.lexsort((-counts, folded[twins]))]
    sets: dict[int, list[str]] = {}
    for key, level in zip(
        folded[twins].tolist(), arrow.take(levels, twins).to_pylist(), strict=True
    ):
        sets.setdefault(key, []).append(level)
    return list(sets.values())


def case_notes(column: Column) -> list[Note]:
    """Tell of the levels that may be spellings of one, and were kept apart."""
    if not (sets := case_variants(column)):
        return []
    text = f"{_differing(column.name, sets)} They were kept apart."
    return [Note(text, column.name, _rarer_rows(column, sets), case_variants=True)]


def _merge_spellings(result: Typed, options: ReadOptions) -> None:
    """Give each word its commonest spelling. Short codes, such as AA and Aa, stay apart."""
    column = result.column
    sets = [words for some in case_variants(column) for words in _same_words(some)]
    if not sets:
        return
    moves = {level: levels[0] for levels in sets for level in levels[1:]}
    spellings = arrow.strings([moves.get(level, level) for level in column.level_names()])
    result.column = recoded(column.name, column.values, spellings)
    text = f"{_differing(column.name, sets)} They were merged under the commonest spelling."
    other = msgspec.structs.replace(options, keep_spellings=True)
    rows = _rarer_rows(column, sets)
    result.notes.append(Note(text, column.name, rows, False, "Keep them apart", other))


def _same_words(levels: list[str]) -> list[list[str]]:
    """Group those that differ only in letter case, width or a last full stop."""
    groups: dict[str, list[str]] = {}
    coded = any(map(_has_odd_case, levels))
    for level in levels:
        narrow = "".join(
            unicodedata.normalize("NFKC", sign) if sign >= "\u3000" else sign for sign in level
        )
        word = " ".join(re.sub(r"(?<=[^\W\d])[.。]$", "", narrow).split())
        groups.setdefault(word.lower() if _is_word(word) and not coded else word, []).append(level)
    return [group for group in groups.values() if len(group) > 1]


def _is_word(text: str) -> bool:
    """Whether its case is a matter of style, unlike that of Co, CHB or aabb."""
    runs = _LETTERS.findall(text.lower())
    return text.lower() in _SHORT_WORDS or any(
        len(run) > 2 and not _CODE.fullmatch(run) for run in runs
    )


def _has_odd_case(text: str) -> bool:
    """Whether a short run of letters mixes its cases on purpose, as AaBb and mM do."""
    runs = (run for run in _LETTERS.findall(text) if len(run) <= 4)
    return any(run not in (run.lower(), run.upper(), run.capitalize()) for run in runs)


def _differing(name: str, sets: list[list[str]]) -> str:
    more = f", as in {counted(len(sets) - 1, 'more set')} of levels" if len(sets) > 1 else ""
    return f"In “{name}”, {quoted(sets[0])} {ONLY_SPELLING}{more}."


def _rarer_rows(column: Column, sets: list[list[str]]) -> tuple[int, ...]:
    rarer = arrow.among(column.levels, [level for levels in sets for level in levels[1:]])
    return noted(np.flatnonzero(np.append(rarer, False)[column.values]))
