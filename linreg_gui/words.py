"""Counts and lists, as they stand in a sentence."""

from collections.abc import Iterable, Sequence
from itertools import islice

from linreg_gui.arrays import Ints


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def quoted(texts: Iterable[str], most: int = 3) -> str:
    """A few texts for a sentence: “a”, “b”, “c”, …"""
    some = [" ".join(text[:200].split()) for text in islice(texts, most + 1)]
    shown = [f"“{text if len(text) <= 40 else text[:39] + '…'}”" for text in some[:most]]
    return ", ".join(shown + ["…"] * (len(some) > most))


def row_list(rows: Ints, most: int = 6) -> str:
    """Row numbers as people count them: “rows 3, 7 and 12”."""
    numbers = [str(row + 1) for row in rows[:most]]
    return f"{'row' if len(rows) == 1 else 'rows'} {few(numbers, most, len(rows))}"


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def few(names: Sequence[str], most: int = 4, total: int | None = None) -> str:
    """“a, b and 7 more”. Give the `total` if the names are only the first of them."""
    rest = (len(names) if total is None else total) - most
    return listed([*names[:most], *[f"{rest:,} more"] * (rest > 0)])
