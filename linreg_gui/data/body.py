"""Finding the rows below the header that are not observations: totals, footnotes and the like."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import pyarrow.compute as pc
from msgspec.structs import replace

from linreg_gui import progress
from linreg_gui.arrays import Bools, Floats, Ints
from linreg_gui.data import arrow
from linreg_gui.data.attempt import Context
from linreg_gui.data.cells import NO_ROWS, Cells
from linreg_gui.data.dataset import Kind
from linreg_gui.data.head import JUDGED_COLUMNS, Row, is_comment, is_rule
from linreg_gui.data.header import Layout
from linreg_gui.data.kinds import is_value, typed
from linreg_gui.data.marks import MISSING
from linreg_gui.data.reading import Note, counted, noted, quoted
from linreg_gui.errors import LinregError

_TAIL = 100
_SUMS = (
    r"(?:grand |sub-? ?|column |overall )?(?:totals?|totale|totaal|totalt|totaux|sum|summe|summa|"
    r"suma|soma|somme|gesamt\w*|insgesamt|zwischensumme|razem|celkem|итого|всего|合計|合计|总计|"
    r"総計|小計|計|합계|σ)"
)
_TOTAL = rf"^{_SUMS}(?:$|[ :(])| {_SUMS}:?$"
_STATISTIC = re.compile(
    r"(?:mean|average|avg|median|min|max|minimum|maximum|s\.?d|std\.? ?(?:dev\w*|err\w*)?|stdev|"
    r"standard (?:deviation|error)|sem?|variance|count|n|all|overall|mittelwert|durchschnitt|"
    r"moyenne|media|promedio|平均)[.:]?",
    re.IGNORECASE,
)
_FOOTNOTE = re.compile(
    r"[*†‡#©¹²³]|\(?\d+ (?:rows?|records?)|\w+ ?: |(?:notes?|sources?|quelle|generated|exported|"
    r"copyright|end of|data from|printed)\b|(?:\S+ ){4}",
    re.IGNORECASE,
)


@dataclass
class _Body:
    columns: list[Cells]
    layout: Layout
    context: Context
    blank: Bools
    dropped: Bools  # so far, the blank rows included

    @cached_property
    def used(self) -> list[int]:
        return [
            at for at, cells in enumerate(self.columns[:JUDGED_COLUMNS]) if not cells.empty().all()
        ]

    @cached_property
    def numeric(self) -> list[int]:
        """Places in `used`, as in the result of `rows`."""
        flags = self.layout.numeric
        return [place for place, at in enumerate(self.used) if at < len(flags) and flags[at]]

    def rows(self, rows: Ints) -> list[Row]:
        progress.check()
        cells = [self.columns[at].at(rows).to_pylist() for at in self.used]
        return [list(row) for row in zip(*cells, strict=True)]

    def values(self, row: Row) -> int:
        return sum(is_value(row[place]) for place in self.numeric)

    def words(self, row: Row) -> int:
        return sum(row[place] not in MISSING and not is_value(row[place]) for place in self.numeric)

    def numbers(self) -> Iterator[Floats]:
        for place in self.numeric[:8]:
            values = typed(
                "", self.columns[self.used[place]], self.context, Kind.NUMBER
            ).column.values
            yield np.where(np.isfinite(values) & ~self.dropped, values, np.nan)

    def once(self, place: int, text: str) -> bool:
        """Whether no other cell of the column has this text."""
        return int(arrow.among(self.columns[self.used[place]].texts, [text]).sum()) <= 1


def find_extras(
    columns: list[Cells], layout: Layout, context: Context, named: int | None, short: Ints
) -> tuple[Ints, list[Note]]:
    """The rows to leave out, and why.

    A text file's header has `named` cells, and its `short` rows fewer.
    """
    blank = np.ones(len(columns[0]), bool)
    for cells in columns:
        if blank.any():
            progress.check()
            blank &= cells.empty()
    body = _Body(columns, layout, context, blank, blank.copy())
    notes = []
    steps = [
        (_repeated_headers, "where the column names repeat", False),
        (_second_table, "that seem to be another table", True),
        (_comments, "of comment among the data", False),
        (_footer, "of totals or notes below the data", False),
        (_subtotals, "of totals", False),
        (lambda body: _overflowing(body, named), "with more cells than the header", True),
    ]
    for find, what, doubt in steps if body.used and not context.options.keep_all_rows else []:
        if len(rows := (found := find(body))[~body.dropped[found]]):
            body.dropped[rows] = True
            notes.append(_note(body, rows, what, doubt))
    # In a lone column, an empty line is a gap, unless the whole file is double-spaced.
    if (len(body.used) == 1 or context.options.keep_all_rows) and not body.dropped.all():
        kept = np.flatnonzero(~body.dropped)
        if len(kept) < 4 or (np.diff(kept) == 1).any():
            first = 0 if context.options.keep_all_rows else kept[0]
            body.dropped[first : kept[-1]] &= ~blank[first : kept[-1]]
    return np.flatnonzero(body.dropped), notes + _short_rows(body, short)


def _short_rows(body: _Body, rows: Ints) -> list[Note]:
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


def _note(body: _Body, rows: Ints, what: str, doubt: bool) -> Note:
    texts = [" ".join(filter(None, row)) for row in body.rows(rows[:3])]
    what = what.replace("seem", "seems") if len(rows) == 1 else what
    text = (
        f"Left out {counted(len(rows), 'row')} {what}, {'at' if len(rows) == 1 else 'from'} row "
        f"{body.layout.start + rows[0] + 1:,} of the file: {quoted(texts, 2)}."
    )
    other = replace(body.context.options, keep_all_rows=True)
    return Note(text, ambiguous=doubt, other_label="Keep every row", other=other)


def _repeated_headers(body: _Body) -> Ints:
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


def _second_table(body: _Body) -> Ints:
    starts = np.flatnonzero(body.blank[:-1] & ~body.dropped[1:])[:20] + 1
    for start in starts[starts > np.argmin(body.dropped)]:
        rows = body.rows(start + np.flatnonzero(~body.dropped[start : start + 5]))
        for place, (names, below) in enumerate(pairwise(rows)):
            if body.values(names):
                break
            # One word may be a stray, unless a title or our own first name goes with it.
            same = bool(names[0]) and names[0] in body.layout.names
            worded = body.words(names) > (0 if place or same else 1)
            if worded and len(set(names) - {""}) > 1 and any(map(is_value, below)):
                return np.arange(start, len(body.blank))
    return NO_ROWS


def _comments(body: _Body) -> Ints:
    rows = body.columns[body.used[0]].matching(r"^(?:# |##|// |#[a-z]+ |[-=_:+]{3})")
    rows = rows[~body.dropped[rows]]
    if len(rows) > max(20, len(body.blank) // 4):
        return NO_ROWS
    found = [
        is_rule(row) or (is_comment(row) and (0 in body.numeric or not any(row[1:])))
        for row in body.rows(rows)
    ]
    return np.compress(found, rows)


def _footer(body: _Body) -> Ints:
    """The last rows, for as long as they are notes or summaries."""
    tail = np.flatnonzero(~body.dropped)[1:][-_TAIL:]
    rows = body.rows(tail)

    def reach(end: int, set_apart: bool) -> int:
        while end and (
            _is_note(body, rows[end - 1], set_apart) or _summary_label(body, rows[end - 1])
        ):
            end -= 1
        return end

    # An empty line sets a footer apart, if no data follow it.
    loose = reach(len(tail), True)
    apart = next((at for at in range(loose, len(tail)) if body.blank[tail[at] - 1]), len(tail))
    first = reach(apart, False)
    while first < len(tail) and not _starts_footer(body, rows[first:], tail[first], first >= apart):
        first += 1
    if first and body.numeric and _is_unlabelled_total(body, rows[first - 1], tail[first - 1]):
        first -= 1
    return np.asarray(tail[first:])


def _starts_footer(body: _Body, rows: list[Row], at: int, set_apart: bool) -> bool:
    """Max may be a name and Average a grade, so a label alone does not make a summary."""
    if _is_note(body, rows[0], set_apart):
        return True
    if not (label := _summary_label(body, rows[0])):
        return False
    if not body.once(rows[0].index(label), label):
        return _summarises(body, at, 1, means=False)
    labels = {_summary_label(body, row) for row in rows}
    several = bool(_STATISTIC.fullmatch(label)) and 1 < len(labels - {""}) <= at
    plain = re.fullmatch(f"{_SUMS}:?", label, re.IGNORECASE)
    return bool(set_apart or several or body.words(rows[0]) or plain) or _summarises(body, at, 1)


def _is_note(body: _Body, row: Row, set_apart: bool) -> bool:
    cells = [cell for cell in row if cell]
    if is_rule(row):
        return True
    if body.values(row):  # "Source: census, 2020"
        among_numbers = 0 in body.numeric and not is_value(row[0])
        odd = set_apart or among_numbers or (len(cells) < len(row) and ": " in row[0])
        odd = odd and row[0] not in MISSING and body.values(row) < 3
        return bool(odd and _FOOTNOTE.match(row[0])) and not _has_remarks(body)
    if all(cell in MISSING for cell in cells):
        return False
    if len(row) == 1:
        return bool(body.numeric) and (set_apart or _FOOTNOTE.match(row[0]) is not None)
    if not body.numeric:
        return len(cells) == 1 and set_apart
    if set_apart or (len(cells) == 1 and body.words(row) and row[0]):
        return True
    return bool(_FOOTNOTE.match(row[0])) and not _has_remarks(body)


def _has_remarks(body: _Body) -> bool:
    """Whether the first column has texts like footnotes anyway."""
    kept = np.flatnonzero(~body.dropped)
    return any(_FOOTNOTE.match(row[0]) for row in body.rows(kept[: min(len(kept) // 2, 50)]))


def _summary_label(body: _Body, row: Row) -> str:
    label = next((cell for cell in row if cell and not is_value(cell)), "")
    found = _STATISTIC.fullmatch(label) or re.search(_TOTAL, label, re.IGNORECASE)
    return label if found and body.values(row) else ""


@np.errstate(all="ignore")
def _summarises(body: _Body, row: int, needed: int, *, means: bool = True) -> bool:
    """Whether the row holds the sum or mean of those above, in most of its number columns."""
    hits = misses = 0
    for values in body.numbers():
        above = values[:row][~np.isnan(values[:row])]
        if np.isnan(values[row]) or len(above) < 3 or above.min() == above.max():
            continue
        decimals = len(repr(float(values[row])).partition(".")[2])
        mean = means and abs(above.mean() - values[row]) <= 0.51 * 10.0**-decimals
        hit = mean or _adds_up(above.sum(), values[row])
        hits, misses = hits + bool(hit), misses + (not hit)
        if misses > hits + 1:
            return False
    return hits >= max(needed, misses)


def _adds_up(sums: Floats | float, totals: Floats | float) -> Bools:
    return np.asarray((np.abs(sums - totals) <= 1e-4 * np.abs(totals)) & (totals != 0))


def _is_unlabelled_total(body: _Body, row: Row, at: int) -> bool:
    texts = [cell for place, cell in enumerate(row) if place not in body.numeric]
    nameless = (bool(texts) and not any(texts)) or not row[0]
    if not nameless and (at < 5 or at > 50_000):
        return False
    return _summarises(body, at, 1 if nameless else 2, means=False)


@np.errstate(all="ignore")
def _subtotals(body: _Body) -> Ints:
    """Rows called a total that do add up: the rows since the last such, or all the other rows."""
    texts = [at for place, at in enumerate(body.used) if place == 0 or place not in body.numeric]
    rows = np.unique(np.concatenate([body.columns[at].matching(_TOTAL) for at in texts[:3]]))
    rows = rows[~body.dropped[rows]]
    if len(rows) == 0:
        return NO_ROWS
    best = np.zeros(len(rows), bool)
    for values in body.numbers():
        totals, parts = values[rows], np.nan_to_num(values)
        parts[rows] = 0
        running = np.append(0, np.cumsum(parts))
        between = np.diff(running[np.concatenate([[0], rows, [len(parts)]])])
        fits = [_adds_up(sums, totals) for sums in (between[:-1], between[1:], running[-1])]
        best = max(best, np.logical_or.reduce(fits), key=np.count_nonzero)
    return rows if 3 * np.count_nonzero(best) >= 2 * len(rows) else NO_ROWS


def _overflowing(body: _Body, named: int | None) -> Ints:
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
