"""Finding the table among a file's first rows: its body first, and its header from there."""

import re
from dataclasses import dataclass
from itertools import takewhile

from linreg_gui.data.read.layout.first_rows import (
    JUDGED_COLUMNS,
    FirstRows,
    Row,
    is_comment,
    is_datum,
    is_prose,
    is_rule,
)
from linreg_gui.data.read.types.missing_marks import MISSING, OUT_OF_RANGE

_MIN_ROWS = 3  # of a table that is preferred to a larger one
_SURE_ROWS = 8  # with values, one after another, that are no accident
_MAX_ASIDES = 6  # short lines between names and data; more make the names a line of prose
_DWARFED = 20  # a table with this many times fewer values than the next only describes it


@dataclass(frozen=True)
class Found:
    first: FirstRows
    header: int | None
    data: list[int]  # the rows that are plainly data

    @property
    def top(self) -> int:
        return self.data[0] if self.header is None else self.header


def find_table(rows: list[Row], missing: tuple[str, ...], after: int = -1) -> Found | None:
    """Find the first table below row `after` that is no list of settings. None if all is empty."""
    used = [at for at, row in enumerate(rows) if any(row[:JUDGED_COLUMNS]) and not is_rule(row)]
    if not used:
        return None
    cells = {cell for row in rows for cell in row[:JUDGED_COLUMNS]}
    unmeasured = filter(re.compile(OUT_OF_RANGE, re.IGNORECASE).match, cells)
    search = _Search(rows, used, MISSING.union(missing, unmeasured))
    below = [at for at in used if at > after] or used
    return search.among(below) or search.without_values(below)


class _Search:
    def __init__(self, rows: list[Row], used: list[int], marks: frozenset[str]) -> None:
        self.rows, self.marks = rows, marks
        self.values = {
            at: 0 if is_comment(rows[at]) else sum(map(is_datum, rows[at][:JUDGED_COLUMNS]))
            for at in used
        }

    def among(self, used: list[int]) -> Found | None:
        """Start from the stretch of rows that has the most values, and look to either side."""
        stretches: list[list[int]] = [[]]
        for at in used:
            if self.values[at]:
                stretches[-1].append(at)
            elif stretches[-1] and any(cell not in self.marks for cell in self.rows[at]):
                stretches.append([])
        stretch = max(stretches, key=lambda rows: sum(self.values[at] for at in rows))
        if sum(self.values[at] for at in stretch) < 2 or self._is_among_text(stretch, used):
            return None
        first = FirstRows(self.rows, used, stretch[(len(stretch) + 1) // 3 :], self.marks)
        data = [at for at in first.sample if first.is_data(at)]
        if not data:
            return None
        found = _grown_upward(first, data)
        earlier = self.among([at for at in used if at < found.top])
        if earlier and _comes_first(earlier, found):
            return earlier
        later = self.among([at for at in used if at > data[-1]]) if _are_pairs(found) else None
        return later if later and _are_settings(found, later) else found

    def _is_among_text(self, stretch: list[int], used: list[int]) -> bool:
        """Whether these are a few rows with values, in one unbroken table that is mostly words."""
        if len(stretch) >= _SURE_ROWS or 2 * len(stretch) >= len(used):
            return False
        widths = [sum(map(bool, self.rows[at])) for at in used]
        unbroken = used[-1] - used[0] < len(used)
        return unbroken and 1 < widths[0] == max(widths) and not self.values[used[0]]

    def without_values(self, used: list[int]) -> Found:
        """Take the first row that is as wide as the rest for the header of a table of text."""
        wide = [at for at in used if sum(map(bool, self.rows[at])) > 1]
        wide = wide if 4 * len(wide) >= len(used) or len(wide) > 2 else used
        first = FirstRows(self.rows, used, wide[(len(wide) + 1) // 3 :], self.marks)
        covering = [at for at in used if first.covers(at)] or used
        header = next((at for at in covering if not is_comment(self.rows[at])), covering[0])
        return Found(first, header, [header])


def _grown_upward(first: FirstRows, data: list[int]) -> Found:
    """Take in the rows of data above these, as far as rows that are plainly names."""
    names: list[int] = []  # what could be the header, from the nearest up
    for at in reversed([at for at in first.used if at < data[0]]):
        aloof = first.below(at)[0] != data[0] or _is_setting(first.rows[at])
        if (aloof and first.has_label(at)) or not first.is_data(at):
            if _could_name(first, at):
                names.append(at)
        elif any(_plainly_names(first, row) and not is_comment(first.rows[row]) for row in names):
            break
        else:
            data, names = [at, *data], []
    header = None
    for at in reversed(names):
        if header is None or _outranks(first, at, header, data[0]):
            header = at
    top = data[0]
    if len(data) > 1 and first.is_series(top):
        if header is None or first.follows_gap(top) or _reach(first, header) < _reach(first, top):
            return Found(first, top, data[1:])
    elif header is None and len(data) > 1:
        if len(data) >= _SURE_ROWS and first.lacks_key(top):
            return Found(first, top, data[1:])
        if _starts_with_a_name(first, top):
            header, data = top, data[1:]
    heads = header is not None and _heads(first, header, data[0])
    return Found(first, header if heads else None, data)


def _heads(first: FirstRows, at: int, data: int) -> bool:
    """Whether the best row of words is a header at all, and no setting above bare readings."""
    if first.is_series(at):
        return True
    between = [row for row in first.below(at) if row < data and not first.is_like_data(row)]
    if first.values(at) and (
        between or first.filled(at) < first.usual - 1 + (first.values(at) > 1)
    ):
        return False
    if (
        sum(not first.covers(row) and not is_comment(first.rows[row]) for row in between)
        > _MAX_ASIDES
    ):
        return False
    if between and first.has_label(between[-1]) and first.filled(at) < len(first.columns):
        return first.filled(between[-1]) > 1 or first.filled(at) > 4
    return not _is_setting(first.rows[at]) or first.filled(at) > 3


def _starts_with_a_name(first: FirstRows, at: int) -> bool:
    return first.has_usual_name(at) or (first.words(at) > 0 and not first.is_like_data(at))


def _could_name(first: FirstRows, at: int) -> bool:
    row = first.rows[at]
    if not first.covers(at) or is_prose(row):
        return False
    if is_comment(row):  # only with nothing but units or more names between it and the data
        comments = takewhile(lambda other: is_comment(first.rows[other]), first.below(at - 1))
        written = [c for c in comments if first.rows[c][0] not in "#%" or first.filled(c) > 1]
        return not any(first.values(other) or first.filled(other) < 2 for other in written)
    if first.values(at):  # such as "x,2020", but not the last of several settings
        alone = first.follows_gap(at) or not first.covers(at - 1)
        return alone and _starts_with_a_name(first, at)
    # Numbered rows of text: the only number column is the one that has no name.
    corner = first.judged == first.columns[:1] and not row[first.columns[0]]
    return bool(first.words(at) or corner)


def _plainly_names(first: FirstRows, at: int) -> bool:
    """Whether the row is a header even with data above it, and not a row with stray words."""
    words = 0 if first.has_only_excuses(at) else first.words(at)
    if first.values(at) or 2 * words <= len(first.judged) or first.is_like_data(at):
        return False
    apart = len(first.columns) > 1 and (first.follows_gap(at) or not first.covers(at - 1))
    return words > 1 or apart or first.has_usual_name(at)


def _reach(first: FirstRows, at: int) -> int:
    """How many of the table's columns the row tells apart."""
    columns = first.columns[1:] if len(first.columns) > 3 else first.columns  # past the corner
    return len({first.rows[at][column] for column in columns} - {""})


def _is_setting(row: Row) -> bool:
    """Whether it starts as "Gain: 5" or "Gain = 5" does."""
    key, *rest = filter(None, row)
    assigns = " = " in key and len(rest) < 3
    return assigns or key.endswith((":", "=", "->")) or rest[:1] in ([":"], ["="])


def _outranks(first: FirstRows, at: int, upper: int, data: int) -> bool:
    """Whether a row of words is the names, rather than the row above it."""
    row, names = (list(filter(None, first.rows[row])) for row in (at, upper))
    apart = any(first.follows_gap(row) for row in first.below(upper) if row <= at)
    sentence = names[0].count(" ") > 2 and len("".join(row)) == len(row)  # above names like t, m
    overhangs = len(names) > len(first.columns) and any(map(is_datum, names))
    if overhangs or _is_setting(names) or (is_comment(names) and not is_comment(row)):
        return True
    if is_comment(names) and at > upper + 1:
        return True
    if not apart and (row == names or (first.is_units(at) and len(row) <= len(names))):
        return sentence and len(row) == len(names)
    if first.is_like_data(at) or (is_comment(row) and not is_comment(names)):
        return False
    if apart:
        return first.words(at) > 1 or not first.has_only_excuses(at)
    wider = _reach(first, at) - _reach(first, upper)
    if at == upper + 1 and len(row) > len(names) and -3 * wider < _reach(first, at):
        return True  # the foot of names that are stacked over several rows
    if wider:
        return wider > 0
    # Two full rows: settings above the names, or a survey's short names above their questions.
    last = all(first.is_units(other) for other in first.below(at) if other < data)
    if not last or not _plainly_names(first, at):
        return False
    if not first.rows[upper][first.columns[0]] and at > upper + 1:
        return False  # names over an empty corner, and a description on each row below
    facts = any(map(first.values, range(upper, at)))
    shorter = len("".join(row)) <= len("".join(names))
    return len(first.columns) == 2 or facts or shorter or is_comment(names)


def _are_pairs(found: Found) -> bool:
    """Whether each row is a word and a value."""
    first = found.first
    return first.usual == 2 and not first.numeric[first.columns[0]]


def _are_settings(found: Found, later: Found) -> bool:
    """Whether rows such as "Gain,5" only pass for data, and describe the later table."""
    first = found.first
    if 2 * sum(_is_setting(first.rows[at]) for at in found.data) > len(found.data):
        return True
    if not _are_pairs(found) or (found.header is not None and first.has_usual_name(found.header)):
        return False
    unlike = later.header is not None or not _are_pairs(later)
    if found.header is None or not unlike:
        return unlike
    worded = sum(first.words(at) > 0 for at in first.used if found.header < at < later.top)
    mixed = worded > 1 and 4 * worded >= len(found.data)
    longer = len(later.data) > len(found.data) * (1 + _are_pairs(later))
    return (mixed or longer) and len(later.data) > 1


def _comes_first(earlier: Found, found: Found) -> bool:
    """Whether what stands above a table is a table itself, or the same one's first rows."""
    above, below = earlier.first, found.first
    if found.header is not None and above.rows[earlier.top] == above.rows[found.header]:
        return True
    if _are_settings(earlier, found):
        return False
    if (above.columns, above.judged) == (below.columns, below.judged):
        unbroken = not any(map(above.follows_gap, range(earlier.top + 1, found.top + 1)))
        if unbroken and earlier.header is not None and len(above.judged) > 1:
            return True
    size = len(earlier.data)
    named = not above.values(earlier.top) or above.is_series(earlier.top)
    dwarfed = _DWARFED * size * len(above.judged) <= len(found.data) * len(below.judged)
    return earlier.header is not None and named and size >= _MIN_ROWS and not dwarfed
