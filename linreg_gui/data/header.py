"""Finding where a table starts among titles, and what its columns are called."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from msgspec.structs import replace

from linreg_gui.data.kinds import is_value
from linreg_gui.data.marks import MISSING
from linreg_gui.data.numerals import KNOWN_UNIT
from linreg_gui.data.reading import NO_HEADER, Note, ReadOptions, counted, quoted
from linreg_gui.errors import LinregError

Row = list[str]
HEAD_ROWS = 600
_JUDGED_COLUMNS = 100
_RULE = re.compile(r"[-=_:+|~*─ ]*[-=_─]{3}[-=_:+|~*─ ]*|```\w*")
_UNIT = re.compile(r"[(\[].*[)\]]|.{0,8}[/%°µ²³$€£].{0,8}|[-1#KCFNMA]|units?:?|count|n|yyyy.*")


@dataclass
class Layout:
    start: int  # the first row of data
    header: int | None  # the row of names
    names: Row  # as written: may be empty or repeat
    labels: Row
    numeric: list[bool]  # whether each column seems to hold numbers or dates
    notes: list[Note] = field(default_factory=list)
    skipped: bool = False  # something above the data is not in the dataset


class _Head:
    """The first rows, each cell judged to be a value, a word or nothing."""

    def __init__(self, rows: list[Row], options: ReadOptions) -> None:
        self.rows = rows
        self.marks = MISSING.union(options.missing)
        self.filled = [0 if is_rule(row) else sum(map(bool, row[:_JUDGED_COLUMNS])) for row in rows]
        self.used = [at for at, count in enumerate(self.filled) if count]
        wide = [at for at in self.used if self.filled[at] > 1 and not is_comment(rows[at])]
        wide = wide if 4 * len(wide) >= len(self.used) or len(wide) > 2 else self.used
        self.body = [rows[at] for at in wide[len(wide) // 3 :]]
        columns = list(zip(*self.body, strict=True))
        self.numeric = [self._is_numeric(column) for column in columns]
        self.columns = [at for at, column in enumerate(columns[:_JUDGED_COLUMNS]) if any(column)]
        self.judged = [at for at in self.columns if self.numeric[at]]
        self.usual = Counter(self.filled[at] for at in wide[len(wide) // 3 :]).most_common(1)[0][0]

    def _is_numeric(self, column: tuple[str, ...]) -> bool:
        cells = [cell for cell in column if cell not in self.marks]
        some = cells[:: max(1, len(cells) // 10)]
        return bool(some) and 2 * sum(map(is_value, some)) >= len(some)

    def values(self, at: int) -> int:
        return sum(is_value(self.rows[at][column]) for column in self.judged)

    def words(self, at: int) -> int:
        cells = (self.rows[at][column] for column in self.judged)
        return sum(cell not in self.marks and not is_value(cell) for cell in cells)

    def covers(self, at: int) -> bool:
        """Whether the row reaches over the table as a header does, and a title does not."""
        count = sum(bool(self.rows[at][column]) for column in self.columns)
        corner = len(self.columns) == 2 and count == 1 and not self.rows[at][self.columns[0]]
        return 2 * count > min(len(self.columns), self.usual) or corner

    def is_data(self, at: int) -> bool:
        row = self.rows[at]
        return self.values(at) > self.words(at) and self.covers(at) and not is_comment(row)

    def repeats_a_level(self, at: int) -> bool:
        row = self.rows[at]
        texts = [c for c in self.columns if not self.numeric[c] and row[c] not in self.marks]
        others = [other for other in self.body if other != row]
        return any(row[c] == other[c] for c in texts for other in others)

    def is_names(self, at: int) -> bool:
        worded = self.words(at) > 0 and self.words(at) >= self.values(at)
        return self.covers(at) and (worded or self.is_series(at))

    def is_series(self, at: int) -> bool:
        """Names that are numbers: years, 0 1 2, wavelengths, doses."""
        cells = [cell for c in self.judged if is_value(cell := self.rows[at][c])]
        below = [self.rows[row] for row in self.used if row > at][:3]
        return _rises(cells) and not any(
            _rises([cell for c in self.judged if is_value(cell := row[c])], loosely=True)
            for row in below
        )


def _rises(cells: Row, *, loosely: bool = False) -> bool:
    if not all(re.fullmatch(r"\d{1,9}([.,]\d+)?", cell) for cell in cells):
        return len(cells) > 3 and all(a < b and len(a) == len(b) > 6 for a, b in pairwise(cells))
    numbers = [float(cell.replace(",", ".")) for cell in cells]
    steps = [round(b - a, 9) for a, b in pairwise(numbers)]
    if not steps or min(steps) <= 0:
        return False
    whole = all(map(str.isdecimal, cells))
    years = whole and numbers[0] >= 1800 and numbers[-1] <= 2200
    counting = whole and numbers[0] == 0 and set(steps) == {1} and len(steps) > 1
    even = len(steps) > 3 and len(set(steps)) == 1
    return years or counting or even or len(steps) > (2 if loosely else 7)


def is_comment(row: Row) -> bool:
    return row[0].startswith(("#", "//")) and row[0] not in MISSING and not row[0][1:].isalnum()


def is_rule(row: Row) -> bool:
    cells = [cell for cell in row[:_JUDGED_COLUMNS] if cell]
    return any(map(_RULE.fullmatch, cells)) and not any(
        cell.strip("-=_:+|~*─ ") and not _RULE.fullmatch(cell) for cell in cells
    )


def find_layout(rows: list[Row], options: ReadOptions) -> Layout:
    """`rows` are the first rows of the file, trimmed and of one length."""
    if all(is_rule(row) or not any(row[:_JUDGED_COLUMNS]) for row in rows):
        raise LinregError("It is empty: there are no names or values in it.")
    head = _Head(rows, options)
    blank = [""] * len(rows[0])
    if options.header_row is None:
        header, start = _find_header(head)
    elif options.header_row == NO_HEADER:
        header, start = None, next((at for at in head.used if head.covers(at)), 0)
    elif 0 < options.header_row <= len(rows):
        header, start = options.header_row - 1, options.header_row
    else:
        raise LinregError(f"Row {options.header_row} cannot be the header: the table is shorter.")
    layout = Layout(start, header, blank, blank, head.numeric)
    top = start if header is None else _name_columns(head, layout, header, options)
    if titles := [" ".join(filter(None, rows[at])) for at in head.used if at < top]:
        text = f"Skipped {counted(len(titles), 'line')} above the table: {quoted(titles, 2)}."
        layout.notes.insert(0, Note(text))
        layout.skipped = True
    if options.header_row is None:
        layout.notes += _header_doubts(head, layout, options)
    return layout


def _find_header(head: _Head) -> tuple[int | None, int]:
    """The row of names, if any, and the row after it."""
    covering = [at for at in head.used if head.covers(at)] or head.used
    data = _first_data(head, covering)
    if data is None:
        plain = [at for at in covering if not is_comment(head.rows[at])] or covering
        return plain[0], plain[0] + 1
    if head.is_series(data):
        return data, data + 1
    above = [at for at in covering if at < data and head.is_names(at)]
    while len(above) > 1 and _belongs_below(head, above[-1], above[-2]):
        above.pop()
    if above:
        return above[-1], above[-1] + 1
    first = next((at for at in covering if not is_comment(head.rows[at])), data)
    if head.words(first) and not head.repeats_a_level(first):
        return first, first + 1  # id, 1, 2, 3
    return None, first


def _first_data(head: _Head, covering: list[int]) -> int | None:
    """Where three rows of data first follow each other, or as many as there are."""
    data = [at for at in covering if head.is_data(at)]
    place = {at: place for place, at in enumerate(head.used)}
    runs = (a for a, c in zip(data, data[2:], strict=False) if place[c] == place[a] + 2)
    first = next(runs, data[0] if data else None)
    if first is None:
        return None
    # Settings such as "Gain,5" can pass for data. The table then starts after an empty line.
    for at in covering[: len(covering) // 2]:
        if at > first and not head.filled[at - 1] and head.is_names(at) and not head.values(at):
            named = any(row < first and head.is_names(row) for row in covering)
            if not named or head.filled[at] > max(head.filled[: at - 1]):
                return next((row for row in data if row > at), first)
    return first


def _belongs_below(head: _Head, at: int, upper: int) -> bool:
    """Whether a worded row is units, descriptions or data under the names in row `upper`."""
    row, names = head.rows[at], head.rows[upper]
    if is_comment(names) or head.is_series(at):
        return False
    if head.repeats_a_level(at):
        return True
    if not all(head.filled[upper:at]):
        return False
    if _is_units(head, at):
        return True
    full = all(names[c] for c in head.columns) and len(set(filter(None, names))) == sum(
        map(bool, names)
    )
    if not full or any(name.endswith((":", "=")) for name in names) or head.values(upper):
        return False
    if head.values(at) or len(set(filter(None, row))) < sum(map(bool, row)):
        return True
    # Two full rows: a survey's short names with their questions below, or else metadata above.
    return len(head.columns) > 2 and len("".join(names)) < len("".join(row))


def _is_units(head: _Head, at: int) -> bool:
    row = head.rows[at]
    cells = [cell for cell in row[:_JUDGED_COLUMNS] if cell]
    if any(is_value(row[c]) and row[c] != "1" for c in head.judged) or head.repeats_a_level(at):
        return False
    units = [c for c in cells if (KNOWN_UNIT.fullmatch(c) or _UNIT.fullmatch(c))]
    if all(cell in MISSING or cell == "1" for cell in units):
        # Unknown units stand only under the number columns, and under all of them.
        texts = [row[c] for c in head.columns if not head.numeric[c]]
        return bool(texts) and not any(texts) and head.words(at) == len(head.judged) > 1
    return 2 * len(units) >= len(cells)


def _name_columns(head: _Head, layout: Layout, header: int, options: ReadOptions) -> int:
    """Fill in the names and labels, and return the first row that they came from."""
    names = list(head.rows[header])
    names[0] = re.sub(r"^# (?=\S+$)", "", names[0])  # as numpy writes a header
    layout.names = names
    below = [at for at in head.used if at > header][:3]
    for at in below if head.judged and not options.keep_all_rows else []:
        described = head.words(at) == len(head.judged) > 1 and not head.repeats_a_level(at)
        if not (_is_units(head, at) or described):
            break
        row = head.rows[at]
        units = [cell.strip("()[]") if cell not in MISSING else "" for cell in row]
        layout.labels = [old or new for old, new in zip(layout.labels, units, strict=True)]
        layout.start, layout.skipped = at + 1, True
        text = f"Row {at + 1} was read as units or descriptions, not data: {quoted(filter(None, row))}."
        other = replace(options, keep_all_rows=True)
        layout.notes.append(Note(text, other_label="Keep it as data", other=other))
    upper = header - 1
    if upper < 0 or not head.filled[upper] or is_comment(head.rows[upper]):
        return header
    return upper if _join_groups(head, layout, head.rows[upper]) else header


def _join_groups(head: _Head, layout: Layout, groups: Row) -> bool:
    """Use the row above the names where they need it: where they repeat, or are missing."""
    counts = Counter(layout.names)
    first = head.columns[0]
    spread = list(accumulate(groups, lambda last, cell: cell or last))
    repeated = [c for c, name in enumerate(layout.names) if name and counts[name] > 1]
    unnamed = [c for c in head.columns if not layout.names[c] and groups[c]]
    if not any(groups[first + 1 :]) or not (unnamed or len({spread[c] for c in repeated}) > 1):
        return False
    layout.names = [
        f"{spread[c]} {name}".strip() if c in repeated else name or groups[c]
        for c, name in enumerate(layout.names)
    ]
    layout.notes.append(Note("The column names were put together from two rows."))
    layout.skipped = True
    return True


def _header_doubts(head: _Head, layout: Layout, options: ReadOptions) -> list[Note]:
    if layout.header is None:
        row = layout.start + 1
        text = f"Row {row} looks like data, not names, so the columns are column1, column2, …"
        other = replace(options, header_row=row)
        return [Note(text, other_label=f"Use row {row} as names", other=other)]
    if head.values(layout.header) <= head.words(layout.header):
        return []
    text = f"Row {layout.header + 1} was read as the column names, although it holds numbers."
    other = replace(options, header_row=NO_HEADER)
    return [Note(text, ambiguous=True, other_label="Read it as data", other=other)]


def distinct_names(names: Row) -> Row:
    """x, x, and nothing become x, x_2 and column3."""
    tidy = [re.sub(r" *[\r\n\t\xa0]+ *", " ", unicodedata.normalize("NFC", n)) for n in names]
    written, given, last = set(tidy), set(), Counter[str]()
    for place, name in enumerate(tidy):
        stem = new = name or f"column{place + 1}"
        while new in given or (new != name and new in written):
            last[stem] += 1
            new = f"{stem}_{last[stem] + 1}"
        given.add(new)
        tidy[place] = new
    return tidy
