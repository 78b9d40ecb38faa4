"""Numbers, stars and tests as a style prints them."""

import math
import re
from collections.abc import Iterable

from linreg_gui.present import format as show
from linreg_gui.project.publishing import MAX_DECIMALS, Convention, Stars, TableStyle
from linreg_gui.stats.questions.answers import Answers, JointTest

_LEVELS = {Stars.NONE: (), Stars.FROM_5: (0.05, 0.01, 0.001), Stars.FROM_10: (0.1, 0.05, 0.01)}
_USUAL_DECIMALS = {Convention.APA: 2, Convention.ECONOMICS: 3}


def decimals_for(style: TableStyle, errors: Iterable[float]) -> int | None:
    """Choose one line's decimals: the usual, or enough for a digit of its smallest error.

    Tens get two decimals at most, and thousands none. None stands for powers of ten.
    """
    if style.decimals is not None:
        return style.decimals
    usual = _USUAL_DECIMALS[style.convention]
    smallest = min((abs(size) for size in errors if math.isfinite(size) and size), default=1)
    place = math.floor(math.log10(smallest))
    if not -MAX_DECIMALS <= place < 10:
        return None
    return max(-place, min(usual, 3 - place), 0)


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


def degrees(df: float) -> str:
    """Write degrees of freedom without grouping, as a comma parts one from the next."""
    return f"{df:.1f}".removesuffix(".0")


def f_statement(test: JointTest, style: TableStyle) -> str:
    p = bounded(show.p_statement(test.p), style)
    return f"F({test.df}, {degrees(test.df_residual)}) = {rounded(test.f, 2)}, {p}"


def t_statement(found: Answers, at: int, is_coefficient: bool, style: TableStyle) -> str:
    """Write “b = 0.092, SE = 0.007, t(522) = 12.56, p < 0.001”, or as much of it as is known."""
    estimate, error, said = found.estimate[at], found.std_error[at], []
    is_tested = math.isfinite(found.p[at])
    decimals = decimals_for(style, [(error if is_tested else estimate) / 10])
    if is_coefficient:
        said.append(
            f"{'B' if style.convention is Convention.APA else 'b'} = {rounded(estimate, decimals)}"
        )
    if is_coefficient and is_tested:
        said.append(f"SE = {rounded(error, decimals)}")
    if is_tested:
        said.append(f"t({degrees(found.df[at])}) = {rounded(found.t[at], 2)}")
        said.append(bounded(show.p_statement(found.p[at]), style))
    return ", ".join(said)


def _level(level: float) -> str:
    return f"{level:.2f}" if level >= 0.01 else f"{level:g}"
