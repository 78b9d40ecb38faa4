"""The headings above pasted samples, and which of their columns hold the readings."""

import re
from collections.abc import Sequence

from linreg_gui.data.read.types.missing_marks import EXCUSE, MISSING
from linreg_gui.data.read.types.values import is_date, is_value
from linreg_gui.errors import LinregError
from linreg_gui.words import quoted

NAMES = re.compile(
    r"#|(?:sample|specimen|probe|muestra|[ée]chantillon|campione|id|name|label|code|nr|no|number|"
    r"nummer|well|vial|tube|lab)(?:[ _-]?n?(?:id|name|nr|no|number|nummer))?\b",
    re.IGNORECASE,
)
_NO_READING = re.compile(rf"[<>]|\w\. ?\w\b|(?:bdl|lo[dq]|lloq|blq|ovrflw)\b|{EXCUSE}", re.I)
_BRACKETS = re.compile(r"[(\[][^)\]]*[)\]]")


def headings_of(line: str, response: str) -> list[str]:
    """None for a sample, even one whose reading is a word such as n.d."""
    apart = "\t" if "\t" in line else ";" if ";" in line else " " if NAMES.match(line) else "\t"
    cells = [cell.strip() for cell in line.rstrip().split(apart) if cell or apart != " "]
    written = [cell for cell in cells if cell]
    if not written or any(is_number(re.split(r"[ ;]", cell)[0].rstrip(",")) for cell in written):
        return []
    failed = all(cell in MISSING or _NO_READING.match(cell) for cell in written[1:] or written)
    sample = failed or re.search(r"\d[.,]\d|: *[-\d<]|^[^\t;]*:", line)
    return cells if not sample or any(_is_of(cell, response) for cell in written[1:]) else []


def reading_columns(headings: Sequence[str], numeric: Sequence[int], response: str) -> list[int]:
    """Those named as the response is, or else the `numeric` ones, if they are replicates."""
    places = range(len(headings))
    named = [at for at in places if _is_of(headings[at], response)]
    in_its_unit = [at for at in named if _stem(headings[at]) == _stem(response)]
    found = in_its_unit or named or numeric or places[-1:]
    if len(found) > 1 and not all_alike([headings[at] for at in found]):
        raise LinregError(
            f"It is not clear which of {quoted((headings[at] for at in found), 4)} holds the "
            f"readings. Head each column of readings {quoted([response])}, or leave the others out."
        )
    return (
        list(found)
        if named
        else [at for at in places if _stem(headings[at]) == _stem(headings[found[0]])]
    )


def all_alike(headings: Sequence[str]) -> bool:
    """As Area 1 and Area 2 are, but not A260 and A280."""
    return len(headings) > 1 and len(set(map(_stem, headings))) == 1


def is_number(cell: str) -> bool:
    return is_value(cell.strip()) and not is_date(cell.strip())


def _is_of(heading: str, response: str) -> bool:
    """Whatever its unit and its number as a replicate."""
    name = _plain(_BRACKETS.sub("", response))
    numbered = rf"{re.escape(name)}(?:rep(?:licate)?)?\d{{0,2}}"
    return bool(name and re.fullmatch(numbered, _plain(_BRACKETS.sub("", heading))))


def _stem(heading: str) -> str:
    return _plain(re.sub(r"(?<!\d)\d\d?(?!\d)", "", heading))


def _plain(text: str) -> str:
    return re.sub(r"[^\w%]|_", "", text.casefold())
