"""Finding the rows below the header that are not observations: totals, footnotes and the like."""

import re
from itertools import pairwise

import numpy as np
import pyarrow.compute as pc
from msgspec.structs import replace

from linreg_gui import progress
from linreg_gui.arrays import Ints
from linreg_gui.data import arrow
from linreg_gui.data.read.cells import NO_ROWS, Cells
from linreg_gui.data.read.layout.body import Body
from linreg_gui.data.read.layout.first_rows import Row, is_comment, is_rule
from linreg_gui.data.read.layout.footer import footer, kept_total
from linreg_gui.data.read.layout.header import Layout
from linreg_gui.data.read.layout.totals import group_means, subtotals
from linreg_gui.data.read.options import Note, noted
from linreg_gui.data.read.types.attempt import Context
from linreg_gui.data.read.types.missing_marks import EXCUSE, MISSING
from linreg_gui.data.read.types.values import is_value
from linreg_gui.errors import LinregError
from linreg_gui.words import counted, quoted


def find_extras(
    columns: list[Cells],
    layout: Layout,
    context: Context,
    named: int | None,
    short: Ints,
    keep_empty: bool,
) -> tuple[Ints, list[Note]]:
    """The rows to leave out, and why.

    A text file's header has `named` cells, and its `short` rows fewer.
    """
    blank = np.full(len(columns[0]), not keep_empty)
    for cells in columns:
        if blank.any():
            progress.check()
            blank &= cells.empty()
    body = Body(columns, layout, context, blank, blank.copy())
    notes = []
    steps = [
        (_repeated_headers, "where the column names repeat", False),
        (_second_table, "that seem to be another table", True),
        (_comments, "of comment among the data", False),
        (group_means, "of means and other statistics", False),
        (footer, "of totals or notes below the data", False),
        (subtotals, "of totals", False),
        (lambda body: _overflowing(body, named), "with more cells than the header", True),
    ]
    for find, what, doubt in steps if body.used and not context.options.keep_all_rows else []:
        if len(rows := (found := find(body))[~body.dropped[found]]):
            body.dropped[rows] = True
            notes.append(_note(body, rows, what, doubt))
    # In a lone column, an empty line is a gap, unless the whole file is double-spaced.
    empties = context.options.keep_all_rows or context.options.keep_empty_rows
    if (len(body.used) == 1 or empties) and not body.dropped.all():
        kept = np.flatnonzero(~body.dropped)
        if len(kept) < 4 or (np.diff(kept) == 1).any():
            first = 0 if empties else kept[0]
            body.dropped[first : kept[-1]] &= ~blank[first : kept[-1]]
    return np.flatnonzero(body.dropped), notes + _short_rows(body, short) + kept_total(body)


def _short_rows(body: Body, rows: Ints) -> list[Note]:
    rows = rows[~body.dropped[rows]]
    if len(rows) == 0:
        return []
    text = (
        f"The file has {counted(len(rows), 'row')} with fewer cells than the header, first at row "
        f"{body.layout.start + rows[0] + 1:,}. The last cells were taken to be the missing ones."
    )
    if rows[0] == len(body.blank) - 1:
        text += " That is the last row, so the file may be cut short."
    places = rows - np.cumsum(body.dropped)[rows]
    return [Note(text, rows=noted(places), ambiguous=True)]


def _note(body: Body, rows: Ints, what: str, doubt: bool) -> Note:
    texts = [_gist(row) for row in body.rows(rows[:3])]
    what = what.replace("seem", "seems") if len(rows) == 1 else what
    text = (
        f"Left out {counted(len(rows), 'row')} {what}, {'at' if len(rows) == 1 else 'from'} row "
        f"{body.layout.start + rows[0] + 1:,} of the file: {quoted(texts, 2)}."
    )
    other = replace(body.context.options, keep_all_rows=True)
    return Note(text, ambiguous=doubt, other_label="Keep every row", other=other)


def _gist(row: Row) -> str:
    """Its words; or its values, if it has nothing else."""
    cells = list(filter(None, row))
    return " ".join([cell for cell in cells if not is_value(cell)] or cells)


def _repeated_headers(body: Body) -> Ints:
    """As where several files were joined end to end."""
    names = body.layout.names
    named = [at for at in body.used if at < len(names) and names[at] and not is_value(names[at])]
    numeric = [at for at in named if body.layout.numeric[at]]
    if not numeric and len(named) < 2:
        return NO_ROWS
    first = body.columns[(numeric or named)[0]]
    rows = first.text_rows(arrow.among(first.texts, [names[(numeric or named)[0]]]))
    for at in named[:4]:
        rows = rows[arrow.among(body.columns[at].at(rows), [names[at]])]
    return rows


def _second_table(body: Body) -> Ints:
    starts = np.flatnonzero(body.blank[:-1] & ~body.dropped[1:])[:20] + 1
    for start in starts[starts > np.argmin(body.dropped)]:
        rows = body.rows(start + np.flatnonzero(~body.dropped[start : start + 5]))
        for place, (names, below) in enumerate(pairwise(rows)):
            if body.values(names):
                break
            # One word may be a stray, unless a title or our own first name goes with it.
            same = bool(names[0]) and names[0] in body.layout.names
            excuses = sum(bool(re.match(f"[<>]|{EXCUSE}", cell, re.I)) for cell in names)
            stray = not place and not same and excuses >= body.words(names)
            worded = not stray and body.words(names) > (0 if place or same else 1)
            if worded and len(set(names) - {""}) > 1 and any(map(is_value, below)):
                return np.arange(start, len(body.blank))
    return NO_ROWS


def _comments(body: Body) -> Ints:
    rows = body.columns[body.used[0]].matching(r"^(?:# |##|// |#[a-z]+ |[-=_:+]{3})")
    rows = rows[~body.dropped[rows]]
    if len(rows) > max(20, len(body.blank) // 4):
        return NO_ROWS
    found = [
        is_rule(row) or (is_comment(row) and (0 in body.numeric or not any(row[1:])))
        for row in body.rows(rows)
    ]
    return np.compress(found, rows)


def _overflowing(body: Body, named: int | None) -> Ints:
    """Rows that an unquoted separator split once too often, so that their values are shifted."""
    if named is None or not (extra := [at for at in body.used if at >= named]) or named < 1:
        return NO_ROWS
    cells = body.columns[extra[0]]
    rows = np.flatnonzero(~cells.empty() & ~body.dropped)
    spilled = cells.at(rows)
    shifted = np.array([is_value(text) for text in spilled[:10_000].to_pylist()], bool)
    shifted = np.append(shifted, np.full(len(rows) - len(shifted), shifted.any()))
    # A remark at the end of a row shifts nothing, but a level of the last column is no remark.
    shifted |= arrow.to_numpy(pc.is_in(spilled, body.columns[named - 1].texts))
    for place in body.numeric:
        if body.used[place] < named:
            some = body.columns[body.used[place]].at(rows[:10_000]).to_pylist()
            shifted[:10_000] |= np.array([c not in MISSING and not is_value(c) for c in some], bool)
    rows = rows[shifted]
    if len(rows) <= max(1, int(np.count_nonzero(~body.dropped)) // 5):
        return np.asarray(rows)
    if body.context.options.header_row is not None:
        return NO_ROWS
    raise LinregError(
        f"Row {body.layout.start + rows[0] + 1:,} and {counted(len(rows) - 1, 'other')} have more "
        f"cells than the {named} that the header names, so values would land in the wrong columns. "
        "Put quotes around cells that contain the separator (such as 1,5), name every column, or "
        "set the header row to read the file as it is."
    )
