"""Typed or pasted lines of samples: which part of each is its name, and which its readings."""

import re
from itertools import pairwise
from typing import NamedTuple

from linreg_gui.data.read.typed_headings import (
    NAMES,
    all_alike,
    headings_of,
    is_number,
    reading_columns,
)
from linreg_gui.words import quoted

_LONGEST = 2000  # characters of a line
_NAMED = re.compile(r"[^\t;]*:(?: |\t|$)")
# Headings of what differs between replicates too.
_OF_A_RUN = re.compile(r"#|(?:nr|no|rt|vial|run|time|zeit)\b|inj|rep|ret", re.IGNORECASE)


class Samples(NamedTuple):
    lines: list[tuple[str, str]]  # each name, which may be "", and its readings
    remark: str  # what was decided


class _Line(NamedTuple):
    name: str
    readings: str
    others: tuple[str, ...] = ()  # such as a dilution, which tells samples of one name apart


def split_samples(text: str, response: str) -> Samples:
    """Lines with the same name are one sample's replicates."""
    lines = [line[:_LONGEST].strip(" ") for line in text.splitlines() if line.strip()]
    headings = headings_of(lines[0], response) if len(lines) > 1 else []
    if len(headings) > 1:
        found, remarks = _under_headings(headings, lines[1:], "\t" in lines[0], response)
    else:
        found, remarks = _unheaded([line.strip() for line in lines[bool(headings) :]])
        remarks += [f"{quoted(headings)} was read as a heading."] * bool(headings)
    pooled: dict[object, list[_Line]] = {}
    for at, line in enumerate(found):
        pooled.setdefault((line.name, line.others) if line.name else at, []).append(line)
    if len(pooled) < len(found):
        remarks.append("Lines with the same name were pooled as replicates.")
    joined = [(some[0].name, "\t".join(e.readings for e in some)) for some in pooled.values()]
    return Samples(joined, " ".join(remarks))


def _unheaded(lines: list[str]) -> tuple[list[_Line], list[str]]:
    rows = [line.split("\t") for line in lines if "\t" in line]
    numbered = _start_with_names(rows)
    told = numbered and any(is_number(row[0]) for row in rows)
    remarks = ["The first column was read as names."] * told
    return [_split(line, numbered) for line in lines], remarks


def _split(line: str, numbered: bool) -> _Line:
    first, tab, rest = line.partition("\t")
    if not tab or re.search(r":(?: |$)", first):
        name, _, readings = line.rpartition(":")
        return _Line(name.strip(), readings)
    named = not is_number(first) or (numbered and first.strip().isdecimal())
    return _Line(first.strip(), rest) if named else _Line("", line)


def _under_headings(
    headings: list[str], lines: list[str], tabs: bool, response: str
) -> tuple[list[_Line], list[str]]:
    table = [_cells(line, tabs) for line in lines]
    rows = [row for row in table if row]
    headings = _one_for_each(headings, rows)
    places = range(len(headings))
    numeric = [at for at in places if any(is_number(_cell(row, at)) for row in rows)]
    named = _heads_names(headings, rows)
    wanted = reading_columns(headings, [at for at in numeric if at or not named], response)
    spare = [at for at in places if at not in wanted]
    texts = [at for at in spare if at not in numeric and any(_cell(row, at) for row in rows)]
    titled = [at for at in texts + spare if NAMES.match(headings[at])]
    naming = (titled + [0] * (named and 0 in spare) + texts)[:1]
    ignored = [at for at in spare if at not in naming]
    telling = [at for at in ignored if not _OF_A_RUN.match(headings[at])]
    found = [
        _Line(
            "".join(_cell(row, at) for at in naming),
            "\t".join(row[at] for at in wanted if at < len(row)),
            tuple(_cell(row, at) for at in telling),
        )
        if row
        else _split(line, False)
        for line, row in zip(lines, table, strict=True)
    ]
    roles = {"Names": naming, "Readings": wanted, "Ignored": ignored}
    titles = {
        role: {headings[at]: 0 for at in some if headings[at]} for role, some in roles.items()
    }
    return found, [f"{role}: {quoted(some, 4)}." for role, some in titles.items() if some]


def _cells(line: str, tabs: bool) -> list[str]:
    """None for a line that was typed below the table."""
    if "\t" not in line and (_NAMED.match(line) or (tabs and not line.isdecimal())):
        return []
    cells = line.rstrip().split("\t" if "\t" in line else ";" if ";" in line else None)
    return [cell.strip() for cell in cells]


def _cell(row: list[str], at: int) -> str:
    return row[at] if at < len(row) else ""


def _one_for_each(headings: list[str], rows: list[list[str]]) -> list[str]:
    """A column with no heading is under the one before, as if that cell were merged."""
    spare = max(map(len, rows), default=0) - len(headings)
    if spare > 0 and all_alike(headings) and not all(is_number(row[0]) for row in rows):
        headings, spare = ["", *headings], spare - 1  # the names have none
    filled = headings[:1]
    for heading in headings[1:] + [""] * spare:
        filled.append(heading or filled[-1])
    return filled


def _heads_names(headings: list[str], rows: list[list[str]]) -> bool:
    if not headings[0] or NAMES.match(headings[0]):
        return True
    whole = all(row[0].isdecimal() for row in rows)
    return not all_alike(headings) and (
        (whole and all_alike(headings[1:])) or _start_with_names(rows)
    )


def _start_with_names(rows: list[list[str]]) -> bool:
    """Whole numbers are names beside other names, if they count up, or if they are no replicate."""
    firsts = [row[0].strip() for row in rows]
    if not all(map(is_number, firsts)):
        return True
    if len(rows) < 2 or not all(first.isdecimal() and len(first) < 16 for first in firsts):
        return False
    if all(int(later) - int(earlier) == 1 for earlier, later in pairwise(firsts)):
        return True
    strays = sum(not _near(int(row[0]), row[-1]) for row in rows)
    return len(set(firsts)) > 1 and 2 * strays > len(rows)


def _near(number: int, reading: str) -> bool:
    """Under either decimal mark."""
    wholes = (re.match(r"\d{0,15}", reading.strip().replace(mark, "")) for mark in ".,")
    return any(
        each and each[0] and abs(int(each[0]) - number) <= 1 + 0.3 * number for each in wholes
    )
