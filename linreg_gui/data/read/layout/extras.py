"""Finding the rows below the header that are not observations: totals, footnotes and the like."""

import re

import numpy as np
import pyarrow.compute as pc
from msgspec.structs import replace

from linreg_gui import progress
from linreg_gui.arrays import Ints
from linreg_gui.data import arrow
from linreg_gui.data.read.cells import NO_ROWS, Cells
from linreg_gui.data.read.layout.body import Body
from linreg_gui.data.read.layout.first_rows import Row, is_comment, is_datum, is_rule
from linreg_gui.data.read.layout.footer import footer, kept_total
from linreg_gui.data.read.layout.header import Layout
from linreg_gui.data.read.layout.totals import group_means, subtotals, unnamed_totals
from linreg_gui.data.read.options import Note, noted
from linreg_gui.data.read.types.attempt import Context
from linreg_gui.data.read.types.missing_marks import EXCUSE, MISSING
from linreg_gui.errors import LinregError
from linreg_gui.scratch import arrays as scratch
from linreg_gui.words import counted, quoted

_MAX_BREAKS = 200
_MAX_PERIODS = 20_000  # rows; a longer table is not one series
_TITLE_ROWS = 8  # at most, from a break to the next table's data
_YEAR = r"^(?:1[6-9]|2[01])\d\d"
_PERIODS = (
    rf"{_YEAR}$",
    rf"{_YEAR}[- ]?Q[1-4]$",
    rf"{_YEAR}(?:(?:[- ]?M|-)(?:0[1-9]|1[0-2])| [A-Z]{{3}})$",
)
_PAGE_NUMBER = re.compile(
    r"\b(?:page|seite|p\.) *\d+(?: *(?:of|von|/) *\d+)?|\(?cont(?:inue)?d\)?", re.I
)


def find_extras(
    columns: list[Cells],
    layout: Layout,
    context: Context,
    named: int | None,
    short: Ints,
    keep_empty: bool,
) -> tuple[Ints, list[Note]]:
    """Find the rows to leave out, and say why.

    A text file's header has `named` cells, and its `short` rows fewer.
    """
    blank = scratch.full(len(columns[0]), not keep_empty, bool)
    for cells in columns:
        if blank.any():
            progress.check()
            blank &= cells.empty()
    body = Body(columns, layout, context, blank, blank.copy())
    notes = []
    steps = [
        (_second_table, "that seem to be another table", True),
        (_coarser_periods, "for longer periods than the rest", False),
        (_repeated_headers, "where the column names repeat", False),
        (_comments, "of comment among the data", False),
        (group_means, "of means and other statistics", False),
        (footer, "of totals or notes below the data", False),
        (subtotals, "of totals", False),
        (unnamed_totals, "that is the sum of all the others", False),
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
    """The row's words, or its values if it has nothing else."""
    cells = list(filter(None, row))
    return " ".join([cell for cell in cells if not is_datum(cell)] or cells)


def _repeated_headers(body: Body) -> Ints:
    """Find what stands above the data again, as on each page or where files were joined."""
    names = _in_used_columns(body, body.layout.written)
    if not body.numeric and sum(map(bool, names)) < 2:
        return NO_ROWS
    found = _rows_like(body, names)
    if len(found) == 0:
        return found
    near = (found[:_MAX_BREAKS, None] + np.arange(-_TITLE_ROWS, _TITLE_ROWS)).ravel()
    near = np.unique(near.clip(0, len(body.blank) - 1))
    titles = {_title(_in_used_columns(body, row)) for row in body.layout.above[-20:]} | {""}
    repeated = [_title(row) in titles and any(row) for row in body.rows(near)]
    return np.union1d(found, near[repeated])


def _in_used_columns(body: Body, row: Row) -> Row:
    return [row[at] if at < len(row) else "" for at in body.used]


def _rows_like(body: Body, row: Row) -> Ints:
    """Find the rows that have this one's words."""
    places = [place for place, cell in enumerate(row) if cell and not is_datum(cell)]
    places.sort(key=lambda place: place not in body.numeric)  # those have few texts to search
    if not places:
        return NO_ROWS
    cells = body.columns[body.used[places[0]]]
    rows = cells.text_rows(cells.where(lambda texts: arrow.among(texts, [row[places[0]]])))
    for place in [place for place, cell in enumerate(row) if cell][:4]:
        rows = rows[arrow.among(body.columns[body.used[place]].at(rows), [row[place]])]
    return rows


def _title(row: Row) -> str:
    """The row's text without its spacing and page number."""
    return re.sub(r"[\W_]", "", _PAGE_NUMBER.sub("", " ".join(row)))


def _second_table(body: Body) -> Ints:
    """Find the rows from where other names, or the same under another title, head more data."""
    kept = ~body.dropped
    breaks = np.flatnonzero(body.blank[:-1] & kept[1:])[:_MAX_BREAKS] + 1
    # A lone word that labels observations above is one more of them, with its numbers missing.
    levels, titled = {row[0] for row in body.first_rows if body.values(row)}, body.titles()
    titled = np.compress([row[0] not in levels for row in body.rows(titled)], titled)[:_MAX_BREAKS]
    # The first name again may head the next table, alone or under a title.
    names = _in_used_columns(body, body.layout.written)
    again = _rows_like(body, names[: 1 if 0 in body.numeric else 2])[:_MAX_BREAKS]
    starts = np.unique(np.concatenate([breaks, titled, again - 1, again]))
    starts = starts[starts > np.argmax(kept)]
    near = np.unique((starts[:, None] + np.arange(_TITLE_ROWS)).clip(max=len(kept) - 1))
    texts = dict(zip(near.tolist(), body.rows(near), strict=False))
    known = {_title(row) for row in body.layout.above} | {""}
    for start in starts.tolist():
        rows = [texts[at] for at in range(start, start + _TITLE_ROWS) if any(texts.get(at, ()))]
        if _starts_table(body, rows, known) or _starts_narrower_table(body, rows, start):
            return np.arange(start, len(kept))
    return NO_ROWS


def _starts_table(body: Body, rows: list[Row], known: set[str]) -> bool:
    """Whether the rows are titles, names and data. `known` are those above the first table."""
    own_title = False
    for place, names in enumerate(rows):
        cells = set(names) - {""}
        setting = names[0].endswith(":") and (
            4 * len(cells) <= len(names) if body.values(names) else len(cells) == 2
        )
        if setting and own_title:
            return True
        if body.values(names) and not (own_title and _title(names) in known):
            return False
        if setting or len(cells) < 2:
            own_title |= _title(names) not in known and not is_comment(names)
        elif not any(is_datum(cell) for row in rows[place + 1 :] for cell in row):
            return False
        elif _title(names) in known:
            if own_title:
                return True
        else:
            # One word may be a stray, unless a title or our own first name goes with it.
            backed = place > 0 or (bool(names[0]) and names[0] in body.layout.names)
            excuses = sum(bool(re.match(EXCUSE, cell, re.I)) for cell in names)
            if body.words(names) > (0 if backed else max(1, excuses)):
                return True
    return False


def _starts_narrower_table(body: Body, rows: list[Row], start: int) -> bool:
    """Whether lines of words lead to values that leave most columns of numbers empty for good."""
    titles = sum(bool(row[0]) and not is_datum(row[0]) for row in rows)
    if (
        0 not in body.numeric
        or titles < 2
        or is_datum(rows[0][0])
        or not any(map(body.values, rows))
    ):
        return False
    ended = (body.columns[body.used[place]].empty()[start:].all() for place in body.numeric)
    return 2 * sum(map(bool, ended)) > len(body.numeric)


def _coarser_periods(body: Body) -> Ints:
    """Find the years and quarters of a series that gives the same time by quarter or month too."""
    cells = body.columns[body.used[0]]
    if len(cells) > _MAX_PERIODS or len(cells.matching("|".join(_PERIODS[1:]))) < 4:
        return NO_ROWS
    *coarser, finest = filter(len, map(cells.as_texts().matching, _PERIODS))
    rows = np.sort(np.concatenate([NO_ROWS, *coarser]))
    years, fine_years = ({text[:4] for text in cells.at(r).to_pylist()} for r in (rows, finest))
    restated = 2 * len(years & fine_years) >= len(fine_years)
    return rows if restated and 1 < len(rows) < len(finest) else NO_ROWS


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
    """Find rows that an unquoted separator split once too often, which shifts their values."""
    if named is None or not (extra := [at for at in body.used if at >= named]):
        return NO_ROWS
    cells = body.columns[extra[0]]
    rows = np.flatnonzero(~cells.empty() & ~body.dropped)
    spilled = cells.at(rows)
    shifted = np.array([is_datum(text) for text in spilled[:10_000].to_pylist()], bool)
    shifted = np.append(shifted, np.full(len(rows) - len(shifted), shifted.any()))
    # A remark at the end of a row shifts nothing, but a level of the last column is no remark.
    shifted |= arrow.to_numpy(pc.is_in(spilled, body.columns[named - 1].texts))
    for place in body.numeric:
        if body.used[place] < named:
            some = body.columns[body.used[place]].at(rows[:10_000]).to_pylist()
            shifted[:10_000] |= np.array([c not in MISSING and not is_datum(c) for c in some], bool)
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
