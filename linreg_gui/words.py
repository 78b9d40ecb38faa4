"""Counts, lists and names, as they stand in a sentence."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice

from linreg_gui.arrays import Ints

_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_UNDECODED = re.compile(r"[\ud800-\udfff]")


def encodable(text: str) -> str:
    """Put � for the bytes of a file's name that were not valid in the system's encoding."""
    return _UNDECODED.sub("\ufffd", text)


def xml_safe(text: str) -> str:
    """Replace the characters that no workbook, web page or SVG may hold. A control is a space."""
    return _NOT_IN_XML.sub(" ", encodable(text))


def counted(count: float, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def subscript(number: int) -> str:
    return str(number).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def superscript(number: int) -> str:
    return str(number).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))


def upper_first(text: str) -> str:
    """Begin with a capital, and leave the rest as it is, since it may hold names."""
    return text[:1].upper() + text[1:]


def lower_first(text: str) -> str:
    return text[:1].lower() + text[1:]


def quoted(texts: Iterable[str], most: int = 3) -> str:
    """Quote the first few texts: “a”, “b”, “c”, …"""
    some = [" ".join(text[:200].split()) for text in islice(texts, most + 1)]
    shown = [f"“{text if len(text) <= 40 else text[:39] + '…'}”" for text in some[:most]]
    return ", ".join([*shown, "…"] if len(some) > most else shown)


def row_list(rows: Ints, most: int = 6) -> str:
    """List rows, counted from 1: “rows 3, 7 and 12”."""
    numbers = [str(row + 1) for row in rows[:most]]
    return f"{'row' if len(rows) == 1 else 'rows'} {few(numbers, most, len(rows))}"


def listed(words: Sequence[str], conjunction: str = "and") -> str:
    return f" {conjunction} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def few(names: Sequence[str], most: int = 4, total: int | None = None) -> str:
    """List the first names: “a, b and 7 more”. Give the `total` if `names` is not all of them."""
    rest = (len(names) if total is None else total) - most
    return listed([*names[:most], f"{rest:,} more"] if rest > 0 else names[:most])
