"""Where a table's data start, and what its columns are called."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from itertools import takewhile

from msgspec.structs import replace

from linreg_gui.data.read.layout.first_rows import FirstRows, Row, is_comment, is_datum, is_rule
from linreg_gui.data.read.layout.search import find_table
from linreg_gui.data.read.options import NO_HEADER, Note, ReadOptions
from linreg_gui.data.read.types.missing_marks import MISSING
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
    above: list[Row] = field(default_factory=list)  # the titles, names and units, as written
    written: Row = field(default_factory=list)  # the header among them


def find_layout(rows: list[Row], options: ReadOptions) -> Layout:
    """Find the header and the first row of data. `rows` are trimmed, and of one length."""
    asked = options.header_row
    if asked is not None and not 0 <= asked <= len(rows):
        raise LinregError(f"Row {asked} cannot be the header. Choose an earlier one.")
    found = find_table(rows, options.missing, (asked or 0) - 1)
    if found is None:
        raise LinregError(NOTHING_IN_IT)
    first, blank = found.first, [""] * len(rows[0])
    header = found.header if asked is None else None if asked == NO_HEADER else asked - 1
    layout = Layout(found.top, header, blank, blank, first.numeric)
    if header is None:
        while layout.start - 1 in first.used and _has_only_gaps(first, layout.start - 1):
            layout.start -= 1
        top = layout.start
    else:
        top = _name_columns(first, layout, header, found.data[0], options)
    layout.above = [row for row in rows[: layout.start] if any(row)]
    above = (row for row in rows[:top] if any(row) and not is_rule(row))
    if titles := [" ".join(filter(None, row)) for row in above]:
        text = f"Skipped {counted(len(titles), 'line')} above the table: {quoted(titles, 2)}."
        layout.notes.insert(0, Note(text))
    if asked is None:
        layout.notes += _header_doubts(first, layout, options)
    return layout


def _has_only_gaps(first: FirstRows, at: int) -> bool:
    """Whether it is a row of the table that lacks some or all of its values."""
    return first.is_like_data(at) or (first.covers(at) and not first.words(at))


def _name_columns(
    first: FirstRows, layout: Layout, header: int, data: int, options: ReadOptions
) -> int:
    """Fill in the names and labels, and return the first row that they came from."""
    layout.written, layout.names = first.rows[header], list(first.rows[header])
    stack = _stacked_rows(first, header, data)
    if len(stack) > 1:
        parts = zip(*(first.rows[at] for at in stack), strict=True)
        layout.names = [re.sub(r"(?<=\w)- (?=[a-z])", "", " ".join(filter(None, p))) for p in parts]
        layout.notes.append(Note(f"The column names were put together from {len(stack)} rows."))
        header = stack[-1]
    if is_comment(first.rows[header]):  # as numpy writes the names
        layout.names[0] = re.sub(r"^(?:#(?: (?!of )|$))+", "", layout.names[0])
    layout.names = [re.sub(r"^\*\*(.+)\*\*$", r"\1", name) for name in layout.names]  # Markdown
    below = first.below(header)
    ruled = below and any(map(is_rule, first.rows[header + 1 : below[0]]))
    layout.start = below[0] if ruled else header + 1
    if not options.keep_all_rows:
        between = [*takewhile(lambda at: at < data or first.lacks_key(at), below)]
        between = between if data > header else below[:4]
        _describe_columns(first, layout, between, options)
    upper = header - 1
    if len(stack) > 1 or first.follows_gap(header) or is_comment(first.rows[upper]):
        return stack[0]
    return upper if _join_groups(first, layout, first.rows[upper]) else header


def _stacked_rows(first: FirstRows, header: int, data: int) -> list[int]:
    """The rows over which the names are wrapped, as in a printed table, or else just the header."""

    def continues(at: int) -> bool:
        worded = at in first.used and first.words(at) > 0 and not first.values(at)
        title = first.filled(at) == 1 and bool(first.rows[at][0])
        return worded and not title and not first.is_like_data(at)

    top = header - len(list(takewhile(continues, range(header - 1, -1, -1))))
    end = header + len(list(takewhile(continues, range(header + 1, data))))
    rows, corner = range(top, end + 1), first.columns[0]
    gapped = not all(first.rows[header][column] for column in first.columns)
    ragged = gapped and sum(first.rows[at][corner] not in ("", "#") for at in rows) < 2
    wrapped = len(rows) > 2 or is_comment(first.rows[header])
    wrapped = wrapped and not any(map(first.is_units, range(header + 1, end + 1)))
    return list(rows) if ragged and wrapped and len(first.columns) > 4 else [header]


def _describe_columns(
    first: FirstRows, layout: Layout, between: list[int], options: ReadOptions
) -> None:
    """Take the rows between the names and the data as more names, units or descriptions."""
    corner = first.columns[0]
    described: list[int] = []
    for at in between:
        if at == between[0] and _join_lower(first, layout, at):
            continue
        names = list(filter(None, layout.names))
        further = len(described) > 1 or (first.lacks_key(at) and 2 * len(set(names)) < len(names))
        if not _is_description(first, at, between[-1], further=further):
            break
        layout.start = at + 1
        described.append(at)
    for at in sorted(described, key=lambda at: not first.is_units(at)):
        row = first.rows[at]
        if first.filled(at) > 1 or not row[corner]:
            units = [cell.strip("()[]<>") if cell not in MISSING else "" for cell in row]
            layout.labels = [old or new for old, new in zip(layout.labels, units, strict=True)]
        elif at == described[-1] and (row[corner].isidentifier() or _is_stub_name(first, at)):
            layout.names[corner] = row[corner]  # as pandas names an index
    if described:
        top, end = described[0] + 1, described[-1] + 1
        which = f"Row {top} was" if top == end else f"Rows {top} to {end} were"
        cells = (cell for at in described for cell in first.rows[at] if cell)
        text = f"{which} read as units or descriptions: {quoted(cells)}."
        other = replace(options, keep_all_rows=True)
        layout.notes.append(Note(text, other_label="Keep as data", other=other))


def _is_description(first: FirstRows, at: int, last: int, *, further: bool) -> bool:
    """Whether a row under the names describes them. `last` is the row above the data."""
    row, corner = first.rows[at], first.columns[0]
    if first.is_units(at) or is_comment(row) or first.is_caption(at) or _is_stub_name(first, at):
        return True
    if first.values(at):  # it may be a blank or a control, unless rows of words close the block
        closed = all(map(first.has_label, range(at, last + 1))) and not first.values(last)
        return closed or (further and first.lacks_key(at))
    worded = first.words(at) > 0 and not first.has_only_excuses(at)
    return worded and (further or first.numeric[corner] or first.describes(at))


def _is_stub_name(first: FirstRows, at: int) -> bool:
    """Whether the row only names the first column, as Eurostat's “GEO (Labels)” does."""
    corner = first.rows[at][first.columns[0]]
    return corner.endswith((" (Labels)", " (Codes)")) and not first.values(at)


def _spread(groups: Row) -> Row:
    """Repeat each text over the empty cells after it, which a merged cell leaves."""
    spread = groups[:1]
    for cell in groups[1:]:
        spread.append(cell or spread[-1])
    return spread


def _join_lower(first: FirstRows, layout: Layout, at: int) -> bool:
    """Use the row below the names where it supplies missing ones, or tells repeated ones apart."""
    row, corner = first.rows[at], first.columns[0]
    counts = Counter(layout.names)
    repeat = 2 * len(counts) <= len(layout.names) < 2 * len({*zip(layout.names, row, strict=True)})
    supplied = [c for c in first.columns if row[c] not in first.marks]
    supplied = [c for c in supplied if repeat or not layout.names[c]]
    if not supplied or any(map(is_datum, row)) or first.is_like_data(at):
        return False
    index = first.filled(at) == 1 and at == layout.start  # as pandas writes an index's name
    if not (index if supplied == [corner] else first.words(at) > 1):
        return False
    groups = _spread(layout.names)
    layout.names = [
        f"{group} {cell}".strip() if cell else name
        for group, name, cell in zip(groups, layout.names, row, strict=True)
    ]
    layout.start = at + 1
    layout.notes.append(_JOINED)
    return True


def _join_groups(first: FirstRows, layout: Layout, groups: Row) -> bool:
    """Use the row above the names where they need it: where they repeat, or are missing."""
    counts = Counter(layout.names)
    corner = first.columns[0]
    spread = _spread(groups)
    alone = {name for name, group in zip(layout.names, spread, strict=True) if not group}
    repeated = [c for c, name in enumerate(layout.names) if counts[name] > 1 and name not in alone]
    repeated = [c for c in repeated if layout.names[c]]
    unnamed = [c for c in first.columns if not layout.names[c] and groups[c]]
    if not any(groups[corner + 1 :]) or not (unnamed or len({spread[c] for c in repeated}) > 1):
        return False
    layout.names = [
        f"{spread[c]} {name}".strip() if c in repeated else name or groups[c]
        for c, name in enumerate(layout.names)
    ]
    if _JOINED not in layout.notes:
        layout.notes.append(_JOINED)
    return True


def _header_doubts(first: FirstRows, layout: Layout, options: ReadOptions) -> list[Note]:
    if layout.header is None:
        row = layout.start + 1
        text = f"Row {row} looks like data, not names, so the columns are column1, column2, …"
        other = replace(options, header_row=row)
        return [Note(text, other_label=f"Use row {row} as names", other=other)]
    worded = first.values(layout.header) < max(1, first.words(layout.header))
    if worded or first.has_usual_name(layout.header):
        return []
    text = f"Row {layout.header + 1} was read as the column names, although it holds numbers."
    other = replace(options, header_row=NO_HEADER)
    return [Note(text, ambiguous=True, other_label="Read it as data", other=other)]


def distinct_names(names: Row) -> Row:
    """Make the names distinct: x, x and nothing become x, x_2 and column3."""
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
