"""Finding the notes and summaries at the foot of a table."""

import re

import numpy as np

from linreg_gui.arrays import Ints
from linreg_gui.data.read.layout import totals
from linreg_gui.data.read.layout.body import Body
from linreg_gui.data.read.layout.first_rows import Row, is_datum, is_rule
from linreg_gui.data.read.layout.totals import is_plain_total, summary_label
from linreg_gui.data.read.options import Note
from linreg_gui.data.read.types.missing_marks import FURTHER_LEVEL, MISSING

_TAIL, _LONG_TAIL = 300, 5000  # rows; the second if the first are all notes
_MAX_UNLABELLED = 4
_NOTE_WORD = r"(?:notes?|sources?|quelle|generated|exported|copyright|end of|data from|printed)\b"
_FOOTNOTE = re.compile(
    rf"[*†‡#©¹²³]|\(?\d+ (?:rows?|records?)|\w+ ?: |{_NOTE_WORD}|(?:\S+ +){{4}}", re.IGNORECASE
)


def footer(body: Body) -> Ints:
    """Find the last rows, for as long as they are notes or summaries."""
    kept = np.flatnonzero(~body.dropped)[1:]
    found = _among_last(body, kept[-_TAIL:])
    return _among_last(body, kept[-_LONG_TAIL:]) if len(found) == _TAIL else found


def _among_last(body: Body, tail: Ints) -> Ints:
    rows = body.rows(tail)

    def reach(end: int, set_apart: bool) -> int:
        while end and _may_follow(body, rows[end - 1], set_apart):
            end -= 1
        return end

    # An empty line sets a footer apart, if no data follow it.
    loose = reach(len(tail), True)
    apart = next((at for at in range(loose, len(tail)) if body.blank[tail[at] - 1]), len(tail))
    first = reach(apart, False)
    while first < len(tail) and not _starts_footer(body, rows[first:], tail[first], first >= apart):
        first += 1
    return np.asarray(tail[_unlabelled_start(body, rows[:first], tail[:first]) :])


def _may_follow(body: Body, row: Row, set_apart: bool) -> bool:
    """Whether the row can be part of a footer, if not its start."""
    if _is_note(body, row, set_apart) or summary_label(body, row) or row[0].startswith("%"):
        return True
    return bool(body.numeric) and bool(row[0]) and not any(row[1:])


def _starts_footer(body: Body, rows: list[Row], at: int, set_apart: bool) -> bool:
    """Whether the rows start a footer. A label is not enough: Max may be a name."""
    if _is_note(body, rows[0], set_apart):
        return True
    if not (label := summary_label(body, rows[0])):
        return False
    if not body.once(rows[0].index(label), label):
        return totals.summarises(body, at, means=False)
    if set_apart or body.words(rows[0]) or totals.summarises(body, at):
        return True
    if label.lower() == "median":
        return totals.summarises(body, at, centre=np.median)
    if is_plain_total(label):
        return totals.passes_for_total(body, at)
    return totals.starts_statistics(body, at, [summary_label(body, row) for row in rows])


def _unlabelled_start(body: Body, rows: list[Row], places: Ints) -> int:
    """Where sums or means with no label start among the last rows, or else how many there are."""
    for first in reversed(range(len(rows) if body.numeric else 0)[-_MAX_UNLABELLED:]):
        at, row = int(places[first]), rows[first]
        labels = [c for c in range(len(row)) if c == 0 or c not in body.numeric]
        nameless = any(
            all(above[c] for above in rows[:first]) and not any(r[c] for r in rows[first:])
            for c in labels
        )
        apart = body.blank[at - 1] and not body.blank[places[0] : at - 1].any()
        summed = nameless and totals.summarises(body, at, means=False)
        if summed or ((nameless or apart) and totals.is_mean(body, at)):
            return first
    return len(rows)


def _is_note(body: Body, row: Row, set_apart: bool) -> bool:
    cells = [cell for cell in row if cell]
    if is_rule(row):
        return True
    inside = any(is_datum(c) and any(r[at] for r in body.first_rows) for at, c in enumerate(row))
    if body.values(row) and (inside or not set_apart):  # "Source: census, 2020"
        among_numbers = 0 in body.numeric and not is_datum(row[0])
        introduced = re.match(f"{_NOTE_WORD}.*: ", row[0], re.IGNORECASE) is not None
        if among_numbers and set_apart and row[0] not in MISSING and row[0][0].isalpha():
            level = re.search(FURTHER_LEVEL, row[0], re.IGNORECASE)
            return not level and (body.values(row) < 3 or row[0].isalpha())  # "Slope,1.02"
        if among_numbers and set_apart and not row[0] and body.words(row):
            return True
        odd = set_apart or among_numbers or introduced
        return odd and row[0] not in MISSING and body.values(row) < 3 and _is_footnote(body, row[0])
    if all(cell in MISSING for cell in cells):
        return False
    if len(row) == 1:
        return bool(body.numeric) and (set_apart or _FOOTNOTE.match(row[0]) is not None)
    if not body.numeric:
        return len(cells) == 1 and set_apart
    if set_apart or (body.words(row) and (len(cells) == 1 if row[0] else 0 in body.numeric)):
        return True
    return _is_footnote(body, row[0])


def _is_footnote(body: Body, text: str) -> bool:
    """Whether it starts as a footnote does, and the first column has no such texts anyway."""
    if not (found := _FOOTNOTE.match(text)):
        return False
    alike = [row[0] for row in body.first_rows if _FOOTNOTE.match(row[0])]
    return not alike or not found[0][0].isalnum() or len(text) > 2 * max(map(len, alike))


def kept_total(body: Body) -> list[Note]:
    if body.context.options.keep_all_rows or not body.numeric or body.dropped.all():
        return []
    last = len(body.dropped) - 1 - int(np.argmin(body.dropped[::-1]))
    [row] = body.rows(np.array([last]))
    label = summary_label(body, row)
    plain = is_plain_total(label) or totals.is_plain_mean(label)
    if not plain or not body.once(row.index(label), label):
        return []
    text = f"The last row is called “{label}” but does not sum up the others, so it was kept."
    return [Note(text, rows=(last - int(np.count_nonzero(body.dropped[:last])),), ambiguous=True)]
