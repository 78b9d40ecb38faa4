"""Typed or pasted lines of samples: which part of each is its name, and which its readings."""

import re
from itertools import pairwise
from typing import NamedTuple

from linreg_gui.data.marks import EXCUSE, MISSING
from linreg_gui.data.values import is_date, is_value
from linreg_gui.words import quoted

_LONGEST = 2000  # characters of a line
_NAMES = re.compile(
    r"#|(?:sample|specimen|probe|muestra|[ée]chantillon|campione|id|name|label|code|nr|no|number|"
    r"nummer|well|vial|tube|lab)(?:[ _-]?n?(?:id|name|nr|no|number|nummer))?\b",
    re.IGNORECASE,
)
_NO_READING = re.compile(rf"[<>]|\w\. ?\w\b|(?:bdl|lo[dq]|lloq|blq|ovrflw)\b|{EXCUSE}", re.I)


class Samples(NamedTuple):
    lines: list[tuple[str, str]]  # each name, which may be "", and its readings
    remark: str  # what was decided


def split_samples(text: str) -> Samples:
    lines = [line[:_LONGEST].strip() for line in text.splitlines() if line.strip()]
    headings = _headings(lines[0]) if len(lines) > 1 else []
    body = lines[bool(headings) :]
    if len(headings) > 1 and "\t" not in lines[0]:
        body = [re.sub(r"[;\s]+", "\t", line, count=1) for line in body]
    rows = [line.split("\t") for line in body if "\t" in line]
    headed = len(headings) > 1 and _heads_names(headings, rows)
    numbered = headed or (not _all_alike(headings) and _start_with_names(rows))
    remarks = [f"The first line was read as headings: {quoted(headings, 4)}."] * bool(headings)
    if numbered and any(_is_number(row[0]) for row in rows):
        remarks.append("The first column was read as the samples' names.")
    return Samples([_split(line, headed, numbered) for line in body], " ".join(remarks))


def _split(line: str, headed: bool, numbered: bool) -> tuple[str, str]:
    first, tab, rest = line.partition("\t")
    if not tab and headed and first.isdecimal():  # a sample that has not been measured
        return first, ""
    if not tab or re.search(r":(?: |$)", first):
        name, _, readings = line.rpartition(":")
        return name.strip(), readings
    named = headed or not _is_number(first) or (numbered and first.strip().isdecimal())
    return (first.strip(), rest) if named else ("", line)


def _headings(line: str) -> list[str]:
    """None for a sample, even one whose reading is a word such as n.d."""
    apart = "\t" if "\t" in line else ";" if ";" in line else " " if _NAMES.match(line) else "\t"
    cells = [cell.strip() for cell in line.split(apart) if cell.strip()]
    if not cells or any(_is_number(re.split(r"[ ;]", cell)[0].rstrip(",")) for cell in cells):
        return []
    failed = any(cell in MISSING or _NO_READING.match(cell) for cell in cells[1:] or cells)
    return [] if failed or ":" in line or re.search(r"\d[.,]\d", line) else cells


def _heads_names(headings: list[str], rows: list[list[str]]) -> bool:
    if _NAMES.match(headings[0]):
        return True
    whole = all(row[0].strip().isdecimal() for row in rows)
    return whole and _all_alike(headings[1:]) and not _all_alike(headings)


def _all_alike(headings: list[str]) -> bool:
    """As Area 1 and Area 2 are."""
    return len(headings) > 1 and len({re.sub(r"[\W\d]", "", each) for each in headings}) == 1


def _start_with_names(rows: list[list[str]]) -> bool:
    """Whole numbers are names beside other names, if they count up, or if they are no replicate."""
    firsts = [row[0].strip() for row in rows]
    if not all(map(_is_number, firsts)):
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


def _is_number(cell: str) -> bool:
    return is_value(cell.strip()) and not is_date(cell.strip())
