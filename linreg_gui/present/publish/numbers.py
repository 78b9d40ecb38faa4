"""Numbers and stars as a table's style prints them."""

import math
import re
from collections.abc import Iterable

from linreg_gui.present import format as show
from linreg_gui.project.publishing import MAX_DECIMALS, Convention, Stars, TableStyle

_LEVELS = {Stars.NONE: (), Stars.FROM_5: (0.05, 0.01, 0.001), Stars.FROM_10: (0.1, 0.05, 0.01)}
_USUAL_DECIMALS = {Convention.APA: 2, Convention.ECONOMICS: 3}


def decimals_for(style: TableStyle, sizes: Iterable[float]) -> int | None:
    """Choose one line's decimals: the usual, or enough for two digits of its smallest size.

    Hundreds get one decimal at most, and thousands none. None stands for powers of ten.
    """
    if style.decimals is not None:
        return style.decimals
    usual = _USUAL_DECIMALS[style.convention]
    smallest = min((abs(size) for size in sizes if math.isfinite(size) and size), default=1)
    place = math.floor(math.log10(smallest))
    if not -MAX_DECIMALS < place < 10:
        return None
    return max(1 - place, min(usual, 3 - place), 0)


def rounded(value: float, decimals: int | None) -> str:
    if decimals is None or not abs(value) < 1e15:
        return show.number(value, 3)
    return show.fixed(value, decimals)


def bounded(text: str, style: TableStyle) -> str:
    """Write a number that cannot pass 1, such as p or R². APA drops its leading zero."""
    return re.sub(r"(?<![\d.])0\.", ".", text) if style.convention is Convention.APA else text


def stars(p: float, style: TableStyle) -> str:
    return "*" * sum(p < level for level in _LEVELS[style.stars])


def stars_note(style: TableStyle) -> str:
    levels = enumerate(_LEVELS[style.stars], 1)
    key = ", ".join(f"{'*' * count}\u00a0p\u00a0<\u00a0{_level(at)}" for count, at in levels)
    return key and f"{bounded(key, style)}."


def _level(level: float) -> str:
    return f"{level:.2f}" if level >= 0.01 else f"{level:g}"
