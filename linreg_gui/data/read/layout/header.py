"""Finding where a table starts among titles, and what its columns are called."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field

from msgspec.structs import replace

from linreg_gui.data.read.layout.first_rows import Head, Row, is_comment, is_rule, settings_end
from linreg_gui.data.read.options import NO_HEADER, Note, ReadOptions
from linreg_gui.data.read.types.missing_marks import MISSING
from linreg_gui.data.read.types.values import is_value
from linreg_gui.errors import LinregError
from linreg_gui.words import counted, quoted

NOTHING_IN_IT = "It is empty: there are no names or values in it."
_JOINED = Note("The column names were put together from two rows.")


@dataclass
class Layout:
    start: int  # the first row of data
    header: int | None  # the row of names
    names: Row  # as written: may be empty or repeat
    labels: Row
    numeric: list[bool]  # whether each column seems to hold numbers or dates
    notes: list[Note] = field(default_factory=list)


def find_layout(rows: list[Row], options: ReadOptions) -> Layout:
    """`rows` are the first rows of the file, trimmed and of one length."""
    blank = [""] * len(rows[0]) if rows else []
    settings = settings_end(rows) if options.header_row is None else 0
    head = Head([blank] * settings + rows[settings:], options.missing)
    if not head.used:
        raise LinregError(NOTHING_IN_IT)
    covering = [at for at in head.used if head.covers(at)] or head.used
    first = next((at for at in covering if not is_comment(rows[at])), covering[0])
    if options.header_row is None:
        header = _find_header(head, covering, first)
    elif 0 <= options.header_row <= len(rows):
        header = None if options.header_row == NO_HEADER else options.header_row - 1
    else:
        raise LinregError(f"Row {options.header_row} cannot be the header. Choose an earlier one.")
    layout = Layout(first, header, blank, blank, head.numeric)
    top = first if header is None else _name_columns(head, layout, header, options)
    above = (row for row in rows[:top] if any(row) and not is_rule(row))
    if titles := [" ".join(filter(None, row)) for row in above]:
        text = f"Skipped {counted(len(titles), 'line')} above the table: {quoted(titles, 2)}."
        layout.notes.insert(0, Note(text))
    if options.header_row is None:
        layout.notes += _header_doubts(head, layout, options)
    return layout


def _find_header(head: Head, covering: list[int], first: int) -> int | None:
    """The first row that could be names, unless a later one shows that it was a title."""
    data = [at for at in covering if head.is_data(at)]
    if not data:
        return first
    worded = head.words(first) > (head.values(first) if head.is_like_data(first) else 0)
    # Numbered rows of text: the only number column is the one that has no name.
    corner = head.judged == head.columns[:1] and not head.rows[first][head.columns[0]]
    if worded or (corner and not head.is_like_data(first)) or head.is_series(first):
        header: int | None = first
    else:  # no names, unless they are in a comment
        header = next((at for at in covering if at == first - 1 and not head.values(at)), None)
    for at in covering[: len(covering) * 2 // 3 + 1]:
        between = [row for row in data if row < at]
        if at <= first or (not _is_names(head, at, between)):
            continue
        if _are_settings(head, between, at) if between else _outranks(head, at, header):
            header = at
    return header


def _is_names(head: Head, at: int, data_above: list[int]) -> bool:
    if head.values(at):
        return len(data_above) < 30 and head.is_series(at)
    return 2 * head.words(at) > len(head.judged) and not head.is_like_data(at)


def _are_settings(head: Head, rows: list[int], names: int) -> bool:
    """Whether rows such as "Gain,5" only pass for data, and the table starts at `names`."""
    apart = not head.filled[names - 1]
    if head.filled[names] > max(head.filled[:names]):
        return apart or head.words(names) > 1
    first = head.columns[0]
    pairs = all(head.filled[at] == 2 and not is_value(head.rows[at][first]) for at in rows)
    unbroken = all(head.filled[names : names + 2 * len(rows) + 2])
    return pairs and apart and unbroken and len(head.rows) > names + 2 * len(rows) + 1


def _outranks(head: Head, at: int, upper: int | None) -> bool:
    """Whether a row of words is the names, rather than units, descriptions or odd data."""
    if upper is None or is_comment(head.rows[upper]):
        return True
    row, names = (list(filter(None, head.rows[row])) for row in (at, upper))
    between = [other for other in head.used if upper < other < at]
    under_names = head.filled[at - 1] and not head.values(at - 1) and len(row) <= len(names)
    sentence = names[0].count(" ") > 2 and len("".join(row)) == len(row)  # above names like t, m
    if names[0].endswith((":", "=")) and any(map(is_value, names)):  # "Run:,12,Date:,2024-01-02"
        return True
    if row == names or (under_names and head.is_units(at) and not sentence):
        return False
    if not head.filled[at - 1] or head.is_series(at):
        return not between or head.words(at) > 1 or len(row) > len(names)
    if len(row) > len(names) or (any(map(is_value, names)) and not head.is_series(upper)):
        return True
    if between:  # settings such as "Gain,5" have a word where the table has numbers
        return all(not is_value(head.rows[other][head.columns[0]]) for other in between) and (
            head.words(at) > 1 and head.values(at - 1) > 0
        )
    if len(set(names)) < len(names) or names[0].endswith((":", "=")):
        return True
    if head.words(at) < 2 or len(set(row)) < len(names):
        return False
    # Two full rows: metadata above the names, or a survey's short names above their questions.
    return len(head.columns) == 2 or len("".join(row)) <= len("".join(names))


def _name_columns(head: Head, layout: Layout, header: int, options: ReadOptions) -> int:
    """Fill in the names and labels, and return the first row that they came from."""
    layout.names = list(head.rows[header])
    layout.names[0] = re.sub(r"^# (?=\S+$)", "", layout.names[0])  # as numpy writes a header
    layout.names = [re.sub(r"^\*\*(.+)\*\*$", r"\1", name) for name in layout.names]  # Markdown
    below = [at for at in head.used if at > header][:4]
    ruled = below and any(map(is_rule, head.rows[header + 1 : below[0]]))
    layout.start = below[0] if ruled else header + 1
    for at in [] if options.keep_all_rows else below:
        row = head.rows[at]
        if at == header + 1 and _join_lower(head, layout, at):
            continue
        if not (head.is_units(at) or head.describes(at)):
            break
        units = [cell.strip("()[]<>") if cell not in MISSING else "" for cell in row]
        layout.labels = [old or new for old, new in zip(layout.labels, units, strict=True)]
        layout.start = at + 1
        text = f"Row {at + 1} was read as units or descriptions: {quoted(filter(None, row))}."
        other = replace(options, keep_all_rows=True)
        layout.notes.append(Note(text, other_label="Keep it as data", other=other))
    upper = header - 1
    if upper < 0 or not head.filled[upper] or is_comment(head.rows[upper]):
        return header
    return upper if _join_groups(head, layout, head.rows[upper]) else header


def _spread(groups: Row) -> Row:
    """A merged cell has its text in its first column only."""
    spread = groups[:1]
    for cell in groups[1:]:
        spread.append(cell or spread[-1])
    return spread


def _join_lower(head: Head, layout: Layout, at: int) -> bool:
    """Use the row below the names where it supplies those that are missing."""
    row, first = head.rows[at], head.columns[0]
    supplied = [c for c in head.columns if row[c] not in head.marks and not layout.names[c]]
    if not supplied or any(map(is_value, row)) or head.is_like_data(at) or head.is_units(at):
        return False
    index = head.filled[at] == 1 and supplied == [first]  # as pandas writes an index's name
    if not index and (head.words(at) < 2 or supplied == [first]):
        return False
    groups = _spread(layout.names)
    layout.names = [
        f"{group} {cell}".strip() if cell else name
        for group, name, cell in zip(groups, layout.names, row, strict=True)
    ]
    layout.start = at + 1
    layout.notes.append(_JOINED)
    return True


def _join_groups(head: Head, layout: Layout, groups: Row) -> bool:
    """Use the row above the names where they need it: where they repeat, or are missing."""
    counts = Counter(layout.names)
    first = head.columns[0]
    spread = _spread(groups)
    repeated = [c for c, name in enumerate(layout.names) if name and counts[name] > 1]
    unnamed = [c for c in head.columns if not layout.names[c] and groups[c]]
    if not any(groups[first + 1 :]) or not (unnamed or len({spread[c] for c in repeated}) > 1):
        return False
    layout.names = [
        f"{spread[c]} {name}".strip() if c in repeated else name or groups[c]
        for c, name in enumerate(layout.names)
    ]
    layout.notes += [_JOINED] * (_JOINED not in layout.notes)
    return True


def _header_doubts(head: Head, layout: Layout, options: ReadOptions) -> list[Note]:
    if layout.header is None:
        row = layout.start + 1
        text = f"Row {row} looks like data, not names, so the columns are column1, column2, …"
        other = replace(options, header_row=row)
        return [Note(text, other_label=f"Use row {row} as names", other=other)]
    worded = head.values(layout.header) < max(1, head.words(layout.header))
    if worded or head.has_usual_name(layout.header):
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
